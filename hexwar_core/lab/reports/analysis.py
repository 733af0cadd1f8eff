"""The result of `analyse`, and its report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from hexwar_core.engine.formatting import counted, title_case
from hexwar_core.lab.reports.figures import hex_map, point
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.reports.wording import duration, percent
from hexwar_core.lab.results import dataframe
from hexwar_core.lab.stats.course import DECIDED, Course, Turn
from hexwar_core.lab.stats.intervals import UNKNOWN, Estimate, proportion
from hexwar_core.render import charts
from hexwar_core.render.report import Block, Figure, Section, Table

_DECISION_SECONDS, _ROLL_SECONDS = 6, 12
_FEWEST_GAMES = 30
_METHOD = (
    "A game is decided once its result can be told 9 times in 10, from the other games that stood "
    "most alike in points and strength. Ranges are 95% intervals. The playing time allows "
    f"{_DECISION_SECONDS} seconds for a decision and {_ROLL_SECONDS} for a roll, and leaves out "
    "the set-up."
)


@dataclass(frozen=True, kw_only=True)
class Analysis(StudyResult):
    """The results of `analyse`.

    Attributes:
        games: A `Course` for each game.
        bots: Who played each side of each game.
    """

    games: list[Course]
    bots: dict[str, dict[str, str]]

    def to_dataframe(self) -> Any:
        """A pandas table with a row for each game and turn."""
        return dataframe(
            {"game": game.game, **vars(turn), "known": turn.known.mean}
            for game in self.games
            for turn in game.turns
        )

    def _findings(self) -> Iterator[str]:
        if not self.games:
            yield "No game reached an end."
        elif all(game.n < _FEWEST_GAMES for game in self.games):
            yield f"It takes at least {_FEWEST_GAMES} games to say when a game is decided."
        elif len(self.games) > 1:
            yield "; ".join(f"{game.game} is decided {_when(game)}" for game in self.games) + "."
        else:
            (game,) = self.games
            times = game.lead_changes and game.lead_changes.mean
            lead = "" if times is None else f", and the lead changes {times:.1f} times a game"
            yield f"{game.game} is decided {_when(game)}{lead}."

    def _sections(self) -> Iterator[Section]:
        if not self.games:
            return
        yield Section("", [*self._charts(), self._table(), _METHOD])
        arms = {arm.game.name: (n, arm.game) for n, arm in enumerate(self._study.arms)}
        for course in self.games:
            (number, game), where = arms[course.game], f" in {course.game}" * (len(self.games) > 1)
            maps = [
                *hex_map(game, course.combats, "Attacks a game", f"attacks{number}"),
                *hex_map(game, course.losses, "Strength lost a game", f"losses{number}"),
            ]
            yield Section(f"Where the fighting and the losses fall{where}", maps)
            yield Section(f"What never matters{where}", list(_idle(course)), not where, bool(where))

    def _charts(self) -> Iterator[Figure]:
        alone = len(self.games) == 1
        across = "Turn" if alone else "Share of the game's turns played, %"

        def place(game: Course, turn: int) -> float:
            return turn if alone else 100 * (turn + 1 - game.turns[0].turn) / len(game.turns)

        def line(game: Course, value: Callable[[Turn], float]) -> list[charts.Point]:
            return [charts.Point(place(game, each.turn), value(each)) for each in game.turns]

        known = {
            "" if alone else game.game: [
                charts.Point(place(game, game.turns[0].turn - 1), 100 * game.foregone),
                *(
                    point(place(game, t.turn), t.known.mean, t.known if alone else UNKNOWN)
                    for t in game.turns
                ),
            ]
            for game in self.games
        }
        title = "Games whose result can be told, %"
        caption = "At the start, and after each turn. Above the dashes, the game is decided."
        yield Figure(partial(charts.curves, known, across, title, 100 * DECIDED), caption)
        work = {game.game: line(game, lambda t: t.decisions + t.rolls) for game in self.games}
        if alone:
            work = {name: line(self.games[0], attrgetter(name)) for name in ("decisions", "rolls")}
        caption = "How busy the players are, in the games that reach each turn."
        yield Figure(partial(charts.curves, work, across, "Decisions and rolls a turn"), caption)

    def _table(self) -> Table:
        figures: dict[str, Callable[[Course], object]] = {
            "Wins": lambda g: ", ".join(
                f"{title_case(k)} {n / g.n:.0%}" for k, n in g.wins.items()
            ),
            "Decided": _when,
            "Lead changes a game": lambda g: _estimate(g.lead_changes, 1),
            "Decisions a turn": lambda g: _estimate(g.decisions_a_turn, 0),
            "Rolls a turn": lambda g: _estimate(g.rolls_a_turn, 0),
            "Playing time, all turns": _playing_time,
            "Rules that never fire": lambda g: len(g.idle_rules),
            "Units that do nothing": lambda g: len(g.idle_units),
            "Columns never read": lambda g: len(g.idle_columns),
        }
        rows = [[name, *map(figure, self.games)] for name, figure in figures.items()]
        return Table(["Measure", *(game.game for game in self.games)], rows)


def _when(game: Course) -> str:
    first, last = game.turns[0].turn, game.turns[-1].turn
    if game.n < _FEWEST_GAMES:
        return "on a turn that so few games cannot show"
    if game.decided_turn is None:
        return f"before it starts ({game.foregone:.0%} of games end alike)"
    if game.decided_turn >= last:
        return f"only on its last turn ({last})"
    return f"on turn {game.decided_turn} of {last if first == 1 else f'turns {first} to {last}'}"


def _estimate(found: Estimate | None, places: int) -> str:
    if found is None:
        return "no running score"
    ends = "" if found.low is None else f" ({found.low:.{places}f} to {found.high:.{places}f})"
    return f"{found.mean:.{places}f}{ends}"


def _playing_time(game: Course) -> str:
    seconds = (_DECISION_SECONDS * t.decisions + _ROLL_SECONDS * t.rolls for t in game.turns)
    return f"about {duration(sum(seconds))}"


def _idle(game: Course) -> Iterator[Block]:
    if game.idle_rules:
        yield Table(["Rule that never fired", "It says"], list(game.idle_rules.items()))
    if game.idle_units:
        yield f"Units that never moved, fought or suffered: {', '.join(game.idle_units)}."
    for table, columns in groupby(game.idle_columns, lambda name: name.rpartition(": ")[0]):
        yield f"Columns of {table} never read: {', '.join(c.rpartition(': ')[2] for c in columns)}."
    if not (game.idle_rules or game.idle_units or game.idle_columns):
        yield "Every rule, unit and table column came into play."
        return
    yield (
        f"What these bots never met in {counted(game.n, 'game')} could still come up in "
        f"{percent(proportion(0, game.n).high)} of games, or when people play. A unit may matter "
        "just by standing where it is."
    )
