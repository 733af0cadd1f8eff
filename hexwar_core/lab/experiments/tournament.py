"""`tournament`: every pair of bots, on both sides of the same seeds."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from hexwar_core.bots.forfeits import forfeiter
from hexwar_core.bots.lookup import BotSpec, bot_name
from hexwar_core.errors import HexwarError
from hexwar_core.lab.experiments.sweep import teams_of
from hexwar_core.lab.reports.wording import counted, listed, percent, percents
from hexwar_core.lab.results import StudyResult, as_json, common, timeout_flag
from hexwar_core.lab.runner.study import Notify, Progress, Study, check_count, dataframe
from hexwar_core.lab.runner.study_arm import Arm, Row, batch_bots
from hexwar_core.lab.stats import intervals
from hexwar_core.lab.stats.intervals import Estimate, Verdict
from hexwar_core.match.setup import GameSpec, Setup, repeated
from hexwar_core.plugin.game import Game

if TYPE_CHECKING:
    from hexwar_core.render.report import Document


@dataclass(frozen=True)
class Rating:
    """How one bot did against all the others. A win scores 1, a draw 1/2 and a loss 0.

    Attributes:
        bot: Its name.
        score: Its mean score, with every opponent and side counting equally.
        low: The lower end of its 95% interval.
        high: The upper end.
        n: The seeds on which none of its games failed.
        by_side: Its score on each side, with a 95% interval. A team goes by its first side.
    """

    bot: str
    score: float | None
    low: float | None
    high: float | None
    n: int
    by_side: dict[str, Estimate]


@dataclass(frozen=True)
class Pairing:
    """How one bot did against one other, with the sides swapped on each seed.

    Attributes:
        bot: The bot whose score this is.
        opponent: The other, whose score is 1 less it.
        score: The mean score.
        low: The lower end of its interval. The pairs' intervals hold together, 19 times in 20.
        high: The upper end.
        verdict: `higher` or `lower` if the whole interval is on that side of 1/2, else `unclear`.
        n: The seeds on which none of their games failed.
        wins: The games won on those seeds, forfeits included.
        draws: The games drawn.
        losses: The games lost.
        by_side: The score on each side, with a 95% interval.
    """

    bot: str
    opponent: str
    score: float | None
    low: float | None
    high: float | None
    verdict: Verdict
    n: int
    wins: int
    draws: int
    losses: int
    by_side: dict[str, Estimate]


@dataclass(frozen=True, kw_only=True)
class Tournament(StudyResult):
    """The results of `tournament`. A forfeit is a loss, and does not count as `failed`.

    Attributes:
        game: The game's name.
        scenario: The scenario's name.
        n: How many seeds each pair played, on each side.
        ratings: A `Rating` for each bot, the best first.
        pairs: A `Pairing` for each two bots, in the order in which they were given.
        cpu_seconds: Each bot's CPU time for a game. It varies, so no JSON or page holds it.
    """

    game: str
    scenario: str
    n: int
    ratings: list[Rating]
    pairs: list[Pairing]
    cpu_seconds: dict[str, float] = field(repr=False, compare=False)

    def to_dataframe(self) -> Any:
        """A pandas table of `ratings`."""
        return dataframe(as_json(self.ratings))

    def _document(self) -> Document:
        from hexwar_core.lab.reports.tournament import of_tournament

        return of_tournament(self)


class _Table(NamedTuple):
    """One arm from one bot's chair: the arm's number, and the teams that the bot plays."""

    arm: int
    bot: str
    opponent: str
    teams: tuple[str, ...]


def tournament(
    game: GameSpec,
    bots: Iterable[BotSpec],
    n: int = 100,
    *,
    scenario: str | None = None,
    seed: int = 1,
    bot_timeout: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
    notify: Notify | None = None,
) -> Tournament:
    """Play every pair of bots on both sides of the same seeds, and rate them.

    The arguments that are not listed here are those of `simulate`.

    Args:
        game: A loaded game, or its name or path.
        bots: Two or more, each as for `play`. A bot plays all the sides of its team.
        n: How many seeds. Each pair plays each seed once on each side.
    """
    check_count(n)
    recipe, entrants = Setup.of(game), _entrants(bots)
    loaded = game if isinstance(game, Game) else recipe.load()
    name, teams = loaded.scenario(scenario).name, teams_of(loaded)
    if len(teams) < 2:
        raise HexwarError(f"A tournament needs two opposed sides, and {loaded.name} has one.")
    arms: list[tuple[Arm, Setup]] = []
    tables: list[_Table] = []
    for first, second in combinations(entrants, 2):
        for own, others in _splits(teams):
            names = {s: first if loaded.team(s)[0] in own else second for s in loaded.sides}
            specs = batch_bots(loaded, {side: entrants[bot] for side, bot in names.items()})
            title = ", ".join(f"{team}: {names[team]}" for team in teams)
            tables += [
                _Table(len(arms), first, second, own),
                _Table(len(arms), second, first, others),
            ]
            arm = Arm(loaded, name, specs, variant=title, timeout=bot_timeout, entrants=names)
            arms.append((arm, recipe))
    with Study(
        arms, seed, workers=workers, scheduler=scheduler, out=out, progress=progress, notify=notify
    ) as study:
        study.extend(n)
    alpha = intervals.share_of_alpha(len(entrants) * (len(entrants) - 1) // 2)
    pairs = [
        _pairing(study, [t for t in tables if (t.bot, t.opponent) == two], alpha)
        for two in combinations(entrants, 2)
    ]
    ratings = [_rating(study, [t for t in tables if t.bot == bot]) for bot in entrants]
    words: list[str | None] = ["tournament", recipe.name, "--bots"]
    words += [spec if isinstance(spec, str) else bot for bot, spec in entrants.items()]
    words += [*recipe.game_flags(), *repeated("--scenario", [scenario] if scenario else [])]
    shared = common(study, [*words, *timeout_flag(study), "-n", str(n)])
    shared["failed"] -= sum(shared["forfeits"].values())
    return Tournament(
        game=loaded.name,
        scenario=name,
        n=n,
        ratings=sorted(ratings, key=lambda rating: 1 if rating.score is None else -rating.score),
        pairs=pairs,
        cpu_seconds=_cpu_seconds(study, tables),
        finding="\n".join(_findings(pairs)),
        **shared,
    )


def _entrants(bots: Iterable[BotSpec]) -> dict[str, BotSpec]:
    """The bots by name. Two that differ but share a name are told apart by their place."""
    specs: list[BotSpec] = list(bots) if isinstance(bots, Iterable) else []
    if isinstance(bots, str | Mapping) or len(specs) < 2:
        raise HexwarError("A tournament needs a list of two bots or more, as in --bots A B.")
    if twice := [spec for spec in specs if specs.count(spec) > 1]:
        raise HexwarError(f"The bot {shlex.quote(bot_name(twice[0]))} is named twice.")
    names = list(map(bot_name, specs))
    return {
        name if names.count(name) == 1 else f"{name} #{place}": spec
        for place, (name, spec) in enumerate(zip(names, specs, strict=True), 1)
    }


def _splits(teams: Sequence[str]) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Each team against the rest, both ways round."""
    alone = [((team,), tuple(other for other in teams if other != team)) for team in teams]
    return list(dict.fromkeys([*alone, *((rest, one) for one, rest in alone)]))


def _score(game: Game, row: Row, teams: Sequence[str]) -> float | None:
    if loser := forfeiter(row, game.sides):
        return float(game.team(loser)[0] not in teams)
    if "error" in row:
        return None
    return 0.5 if row["winner"] is None else float(game.team(row["winner"])[0] in teams)


def _scores(study: Study, tables: Sequence[_Table]) -> list[tuple[float, ...]]:
    """For each seed, the score at each table. A failed game takes its seed's others with it."""
    game = study.arms[0].game
    columns = [
        [_score(game, row, table.teams) for row in study.rows[table.arm]] for table in tables
    ]
    return [scores for scores in zip(*columns, strict=True) if None not in scores]


def _by_side(tables: Sequence[_Table], seeds: Sequence[Sequence[float]]) -> dict[str, Estimate]:
    places: dict[str, list[int]] = {}
    for place, table in sorted(enumerate(tables), key=lambda each: each[1].teams):
        if len(table.teams) == 1:
            places.setdefault(table.teams[0], []).append(place)
    return {
        team: intervals.score([fmean(scores[place] for place in own) for scores in seeds])
        for team, own in places.items()
    }


def _rating(study: Study, tables: Sequence[_Table]) -> Rating:
    seeds = _scores(study, tables)
    found = intervals.score(list(map(fmean, seeds)))
    sides = _by_side(tables, seeds)
    return Rating(tables[0].bot, found.mean, found.low, found.high, len(seeds), sides)


def _pairing(study: Study, tables: Sequence[_Table], alpha: float) -> Pairing:
    seeds = _scores(study, tables)
    found = intervals.score(list(map(fmean, seeds)), alpha)
    games = Counter(score for scores in seeds for score in scores)
    return Pairing(
        tables[0].bot, tables[0].opponent, found.mean, found.low, found.high,
        intervals.verdict(found, 0.5), len(seeds), games[1], games[0.5], games[0],
        _by_side(tables, seeds),
    )  # fmt: skip


def _cpu_seconds(study: Study, tables: Iterable[_Table]) -> dict[str, float]:
    game = study.arms[0].game
    spent: dict[str, list[float]] = {}
    for table in tables:
        for seconds in study.seconds[table.arm]:
            own = sum(time for side, time in seconds.items() if game.team(side)[0] in table.teams)
            spent.setdefault(table.bot, []).append(own)
    return {bot: fmean(times) for bot, times in spent.items()}


def _findings(pairs: Sequence[Pairing]) -> Iterator[str]:
    for pair in pairs:
        both = listed([pair.bot, pair.opponent])
        if pair.score is None or pair.low is None or pair.high is None:
            yield f"{both} cannot be judged: no seed's games all reached an end."
            continue
        bot, other, score, low, high = pair.bot, pair.opponent, pair.score, pair.low, pair.high
        if score < 0.5:
            bot, other, score, low, high = other, bot, 1 - score, 1 - high, 1 - low
        claim = f"{both} cannot be told apart: {bot}"
        if pair.verdict != "unclear":
            claim = f"{bot} is stronger than {other}: it"
        yield (
            f"{claim} scores {percent(score)} ({percents(low, high)}) over "
            f"{counted(pair.n, 'seed')}, with sides swapped."
        )
