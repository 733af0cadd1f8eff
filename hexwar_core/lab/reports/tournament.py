"""The result of `tournament`, and its report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from hexwar_core.engine.formatting import counted, title_case
from hexwar_core.lab.reports.figures import point
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.reports.wording import listed, percent, percents
from hexwar_core.lab.results import as_json, dataframe
from hexwar_core.lab.stats.intervals import Estimate
from hexwar_core.lab.stats.ratings import Pairing, Rating
from hexwar_core.render import charts
from hexwar_core.render.report import Figure, Section, Table

_RATINGS = (
    "A score counts a win as 1 and a draw as 1/2, with every opponent and side weighing the same. "
    "Each interval is a 95% one. A rating is relative to this field of bots."
)
_PAIRS = "The score is the first bot's. These intervals hold together 19 times in 20."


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

    def _findings(self) -> Iterator[str]:
        for pair in self.pairs:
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

    def _title(self) -> str:
        return f"{self.game}, {self.scenario}: {self._seeds()} for each seating"

    def _sections(self) -> Iterator[Section]:
        teams = {team: f"As {title_case(team)}" for team in self._study.samples[0].team_names}
        sides = [f">{heading}" for heading in teams.values()]
        scores = [point(r.bot, r.score, r) for r in self.ratings]
        chart = Figure(
            partial(charts.intervals, scores, "Score, %", 50), "Each bot against the rest."
        )
        rows = [
            [r.bot, percent(r.score), percents(r.low, r.high),
             *(_with_interval(r.by_side[team]) for team in teams), self.forfeits.get(r.bot, 0)]
            for r in self.ratings
        ]  # fmt: skip
        table = Table(["Bot", ">Score", ">Interval", *sides, ">Forfeits"], rows)
        yield Section("", [chart, table, _RATINGS])
        rows = [
            [p.bot, p.opponent, f"{p.wins}-{p.draws}-{p.losses}",
             *(percent(p.by_side[team].mean) for team in teams),
             percent(p.score), percents(p.low, p.high), p.verdict]
            for p in self.pairs
        ]  # fmt: skip
        headings = ["Bot", "Against", ">Won-drawn-lost", *sides, ">Score", ">Interval", "Verdict"]
        yield Section("Head to head", [Table(headings, rows), _PAIRS])


def _with_interval(score: Estimate) -> str:
    return f"{percent(score.mean)} ({percents(score.low, score.high)})"
