"""A position to start from: typed in a file, or taken from a record."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from hexwar_core.data.edits import Text
from hexwar_core.data.maps import place_or_zone
from hexwar_core.engine.actions import Action
from hexwar_core.engine.pieces import Var
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.state import State
from hexwar_core.errors import HexwarError, located, unknown
from hexwar_core.plugin import scenario_rules
from hexwar_core.plugin.options import flatten
from hexwar_core.rules import deployment, stacking
from hexwar_core.rules.parts import Game, cite

VERSION = 1


def _quoted(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError('put a hex in quotes, as in "0101", so that it keeps its zeros')
    if isinstance(value, dict):
        raise ValueError('put a name that has a dot in quotes, as in "27.23" = "axis"')
    return value


_Words = Annotated[str, BeforeValidator(_quoted)]


class Due(BaseModel, extra="forbid"):
    """A unit that is still to arrive."""

    turn: int
    where: _Words
    steps: Annotated[int, Field(ge=1)] | None = None


class PositionFile(BaseModel, extra="forbid"):
    """The file as it is written. It is a stored format, which `docs/positions.md` describes."""

    version: Annotated[int, Field(ge=1, le=VERSION)] = VERSION
    game: str | None = None
    scenario: str | None = None
    turn: int | None = None
    phase: str | None = None
    side: str | None = None
    units: dict[str, _Words]
    due: dict[str, Due] = {}
    holders: dict[str, _Words] = {}
    variables: dict[str, Any] = {}
    dice: list[int | str] = []
    actions: list[str] = []
    answers: dict[str, Text] = {}


class StartingPosition(PositionFile):
    """A position file, or a record's moment.

    That is the `snapshot` of the table as a `step` began, and the `actions` and `dice` since.
    """

    step: str = ""
    snapshot: dict[str, Any] = {}


def variables_in(
    game: Game, wanted: Mapping[str, Any], declared: Mapping[str, Var[Any]]
) -> Iterator[tuple[Var[Any], Any]]:
    """The variables that a file names, each with its value."""
    for name, value in flatten(wanted).items():
        stem, _, owner = (name, "", "") if name in declared else name.partition(".")
        if stem not in declared:
            raise HexwarError(unknown("variable", stem, declared, game._ruleset.name))
        variable = declared[stem]
        value = tuple(value) if isinstance(value, list) else value
        if variable.default is not None and type(value) is not type(variable.default):
            like = variable.default
            raise HexwarError(f'The variable "{name}" holds values like {like!r}, not {value!r}.')
        if owner:
            variable = variable.of(owner if owner in game.sides else game.unit(owner))
        yield variable, value


def stage_due(game: Game, id: str, due: Due, has_turn_track: bool) -> None:
    """Put a unit on the turn track if `where` is an entry area, and else expect it in that zone."""
    unit, last = game.unit(id), game.scenario.last_turn
    if game.on_map(unit):
        raise HexwarError(f"{unit.id} is both on the map and due.")
    if not game.turn <= due.turn <= last:
        raise HexwarError(f"{unit.id} must be due on turn {game.turn} to {last}, not {due.turn}.")
    if (steps := due.steps or unit.steps) > unit.steps:
        raise HexwarError(f"{unit.id} has only {unit.steps} steps.")
    with suppress(KeyError):
        if has_turn_track and deployment.entry_area(game, unit, due.where):
            return deployment.schedule(game, unit, due.turn, due.where, steps)
    with located(f'"due.{id}"'):
        zone = place_or_zone(game.board, due.where)
    return scenario_rules.expect(game, deployment.Deployment(unit, zone, steps), due.turn)


def overstacks(game: Game) -> Iterator[str]:
    for hex in stacking.overstacked(game):
        units = game.stack(hex)
        yield (
            f"{hex} is overstacked: its units count for {stacking.load(game, units)}, and the "
            f"limit is {stacking.limit_for(game, units[0])} "
            f"(rule {cite(game, stacking.stacking_limit)})"
        )


class Opening:
    """Makes a position's moves. It observes the runner, to skip those that answer themselves."""

    def __init__(self, position: StartingPosition) -> None:
        self._left = deque(position.actions)

    def answering(self, runner: Runner, request: Decision | Roll, answer: Any, asked: bool) -> None:
        is_forced = isinstance(answer, Action) and not asked
        if is_forced and self._left and runner.game._ruleset.action(self._left[0]) == answer:
            self._left.popleft()

    def play(self, state: State) -> None:
        while self._left:
            state.apply(self._left.popleft())
        state.decisions, state._answered, state._undo = 0, {}, None
