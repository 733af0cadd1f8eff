"""`Sample`: the games of one arm as plain data, which is all that any analysis is given."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from hexwar_core.lab.metrics import WIN_SHARE, is_rate, is_share, standard
from hexwar_core.lab.stats.intervals import Estimate, mean, proportion, skewed_mean

Row: TypeAlias = dict[str, Any]
"""One game: its `seed`, and either its `error` or its `winner`, `level`, `digest` and metrics."""

Tally: TypeAlias = dict[tuple[str, str], float]
"""Counts from one game, by their kind and subject, such as `("taken", "dig")`."""

BASELINE = "baseline"


class ArmKey(NamedTuple):
    """What tells an arm from the others of its study."""

    game: str
    variant: str
    repeat: str = ""


@dataclass(frozen=True)
class Sample:
    """The games of one arm.

    Attributes:
        key: The arm.
        teams: For each side, the first side of its team, by which a result names the team.
        bots: The name of each side's bot.
        metrics: The names of the metrics in each row.
        rows: A row for each seed, in order.
        fights: The number of combats in each hex.
        tallies: By seed, the further counts of a game that has any.
        seconds: In a tournament, each side's CPU time in each finished game.
    """

    key: ArmKey
    teams: Mapping[str, str]
    bots: Mapping[str, str]
    metrics: Sequence[str]
    rows: list[Row] = field(default_factory=list)
    fights: Counter[str] = field(default_factory=Counter)
    tallies: dict[int, Tally] = field(default_factory=dict)
    seconds: list[Mapping[str, float]] = field(default_factory=list)

    @property
    def first_side(self) -> str:
        return next(iter(self.teams))

    @property
    def team_names(self) -> list[str]:
        return list(dict.fromkeys(self.teams.values()))

    def finished(self) -> list[Row]:
        """The games that reached an end."""
        return [row for row in self.rows if "error" not in row]

    def values(self, metric: str) -> list[float | None]:
        """A metric on each seed; `None` where the game failed, or gave it no value."""
        if metric != WIN_SHARE:
            return [row.get(metric) for row in self.rows]
        won = f"win_rate.{self.first_side}"
        return [None if "error" in row else row[won] + row["draw_rate"] / 2 for row in self.rows]

    def totals(self, kind: str) -> dict[str, float]:
        """The tallies of one kind by their subject, added up over the games."""
        found: dict[str, float] = {}
        for tally in self.tallies.values():
            for (each, name), count in tally.items():
                if each == kind:
                    found[name] = found.get(name, 0) + count
        return found

    def wins(self) -> dict[str, int]:
        """How many games each side won, alone or with its team."""
        return {
            side: sum(row[f"win_rate.{side}"] for row in self.finished()) for side in self.teams
        }

    def levels(self) -> dict[str, int]:
        """How many games ended at each level, from the first side's best to its worst."""
        rows = sorted(self.finished(), key=lambda row: level_order(row, self.first_side))
        return dict(Counter(row["level"] for row in rows))

    def estimates(self) -> dict[str, Estimate]:
        return {name: estimate(name, self.rows) for name in self.metrics}

    def fights_a_game(self) -> dict[str, float] | None:
        """The mean number of combats in each hex; `None` if some games' combats are missing."""
        games = self.finished()
        if not games or self.fights.total() != sum(row["combats"] for row in games):
            return None
        return {hex: count / len(games) for hex, count in self.fights.items()}


def level_order(row: Row, side: str) -> tuple[int, float]:
    """A key that sorts a side's wins first, then draws, then losses, each by margin."""
    return 0 if row["winner"] == side else 1 if row["winner"] is None else 2, -row["margin"]


def are_early(rows: Sequence[Row]) -> bool:
    """Whether release 0.2.0 or an earlier one stored these games. They keep their intervals."""
    return any("play" not in row and "error" not in row for row in rows)


def estimate(name: str, rows: Sequence[Row]) -> Estimate:
    """One metric over many games, each game counting once."""
    values = [value for row in rows if (value := row.get(name)) is not None]
    if is_rate(name, values):
        return proportion(round(sum(values)), len(values))
    found, metric = (mean if are_early(rows) else skewed_mean)(values), standard(name)
    if found.low is None or found.high is None or metric is None or metric.kind == "number":
        return found
    capped = is_share(name) and max(values) <= 1
    return Estimate(found.mean, max(found.low, 0), min(found.high, 1) if capped else found.high)
