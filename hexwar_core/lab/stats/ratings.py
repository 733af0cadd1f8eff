"""The analysis of a tournament: each bot's score against each other bot, and against them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from hexwar_core.bots.forfeits import forfeiter
from hexwar_core.lab.stats import intervals
from hexwar_core.lab.stats.intervals import Estimate, Verdict
from hexwar_core.lab.stats.samples import Row, Sample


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


def rating(samples: Sequence[Sample], bot: str) -> Rating:
    own = [sample for sample in samples if bot in sample.bots.values()]
    seeds = _scores(own, bot)
    found = intervals.score(list(map(fmean, seeds)))
    return Rating(bot, found.mean, found.low, found.high, len(seeds), _by_side(own, bot, seeds))


def pairing(samples: Sequence[Sample], bot: str, opponent: str, alpha: float) -> Pairing:
    own = [sample for sample in samples if set(sample.bots.values()) == {bot, opponent}]
    seeds = _scores(own, bot)
    found = intervals.score(list(map(fmean, seeds)), alpha)
    games = Counter(score for scores in seeds for score in scores)
    return Pairing(
        bot, opponent, found.mean, found.low, found.high, intervals.verdict(found, 0.5),
        len(seeds), games[1], games[0.5], games[0], _by_side(own, bot, seeds),
    )  # fmt: skip


def cpu_seconds(samples: Sequence[Sample]) -> dict[str, float]:
    """Each bot's mean CPU time for a finished game, on all the sides that it played."""
    spent: dict[str, list[float]] = {}
    for sample in samples:
        for bot in dict.fromkeys(sample.bots.values()):
            sides = [side for side, player in sample.bots.items() if player == bot]
            for seconds in sample.seconds:
                spent.setdefault(bot, []).append(sum(seconds[side] for side in sides))
    return {bot: fmean(times) for bot, times in spent.items()}


def _score(sample: Sample, row: Row, bot: str) -> float | None:
    if loser := forfeiter(row, sample.bots):
        return float(sample.bots[loser] != bot)
    if "error" in row:
        return None
    return 0.5 if row["winner"] is None else float(sample.bots[row["winner"]] == bot)


def _scores(samples: Sequence[Sample], bot: str) -> list[tuple[float, ...]]:
    """For each seed, the bot's score in each arm. A seed with a failed game is left out."""
    columns = [[_score(sample, row, bot) for row in sample.rows] for sample in samples]
    return [scores for scores in zip(*columns, strict=True) if None not in scores]


def _by_side(
    samples: Sequence[Sample], bot: str, seeds: Sequence[Sequence[float]]
) -> dict[str, Estimate]:
    """The bot's score as each team, from the arms in which it played that team alone."""
    places: dict[str, list[int]] = {}
    for place, sample in enumerate(samples):
        teams = [team for team in sample.team_names if sample.bots[team] == bot]
        if len(teams) == 1:
            places.setdefault(teams[0], []).append(place)
    return {
        team: intervals.score([fmean(scores[place] for place in places[team]) for scores in seeds])
        for team in sorted(places)
    }
