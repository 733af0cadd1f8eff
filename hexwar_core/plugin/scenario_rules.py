"""The rules by which any game plays a scenario file, in place of its own set-up and victory."""

from collections.abc import Callable, Sequence
from typing import Any

from hexwar_core.engine.pieces import OUT, HexMarker, Marker, Result, Var
from hexwar_core.errors import HexwarError
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.plugin.patches import wrap_rule
from hexwar_core.plugin.scenario_file import Arrival, FileScenario
from hexwar_core.rules import deployment, ground, movement, stacking, victory
from hexwar_core.rules.control import HELD, capture
from hexwar_core.rules.deployment import ARRIVING, Deployment
from hexwar_core.rules.fog.concealment import UnseenUnits
from hexwar_core.rules.parts import Game, cite

_Inner = Callable[..., Any]
_WAITS = Marker("waits", until="turn", secret=True)
_EXPECTED: Var[tuple[int, tuple[Hex, ...]] | None] = Var("expected", None)


def _file(game: Game) -> FileScenario | None:
    return game.scenario if isinstance(game.scenario, FileScenario) else None


def _held(game: Game, side: str) -> HexMarker:
    """A hex that changed hands would give an unseen unit away, so then only the referee knows."""
    if isinstance(game._ruleset._secrets, UnseenUnits):
        return HexMarker(f"held_by_{side}", secret=True)
    return HELD.of(side)


def _hold(game: Game, side: str, hexes: HexSet) -> None:
    for each in game.sides:
        game.mark(hexes, _held(game, each), each == game.team(side)[0])


def _take(game: Game, side: str, hexes: Sequence[Hex]) -> None:
    taken = game.board.set(hex for hex in hexes if hex in game.scenario.victory_hexes)
    if _held(game, side).secret:
        _hold(game, side, taken)
    else:
        capture(game, side, taken, cite(game, ground.take_hexes))


def prepare(game: Game) -> None:
    """Give each victory hex its first holder."""
    for hex, side in scenario.holders.items() if (scenario := _file(game)) else ():
        _hold(game, side, game.board.set([hex]))


def _is_fixed(each: Deployment[Any]) -> bool:
    return len(each.zone) == 1


def _open_hexes(game: Game, unit: Any, zone: HexSet) -> HexSet:
    hexes = ground.entry(game, unit).only(zone, cite(game, deployment.set_up), "is out of its zone")
    return stacking.with_room(game, [unit], hexes)


def check(game: Game) -> None:
    """Refuse a unit that has no place, by trying the fixed hexes on an empty table."""
    assert isinstance(game.scenario, FileScenario)
    for each in (*(each for _, each in game.scenario.arrivals), *game.scenario.deployments):
        if not (hexes := _open_hexes(game, each.unit, each.zone)):
            why = hexes.why_not(each.zone[0])
            cause = why.reason if why else "is closed to it"
            raise HexwarError(f'"setup.{each.unit.id}": {each.zone[0]} {cause}.')
        if _is_fixed(each) and each in game.scenario.deployments:
            game.put(each.unit, each.zone[0], each.steps)


async def _place(game: Game, each: Deployment[Any], hexes: HexSet, rule: _Inner) -> None:
    kind, verb = ("set-up", "sets up") if rule is deployment.set_up else ("arrival", "arrives")
    hex = await deployment.choose_place(game, each.unit, kind, lambda: hexes, cite(game, rule))
    game.put(each.unit, OUT, each.steps)
    await deployment.place(game, each.unit, hex, cite(game, rule), verb)
    if game.on_map(each.unit):
        _take(game, game.team(each.unit.side)[0], [hex])
    elif game.where(each.unit) == OUT:  # an unseen enemy was in the way
        game.put(each.unit, ARRIVING)


@wrap_rule(deployment.set_up)
async def set_up(inner: _Inner, game: Game) -> Any:
    if (scenario := _file(game)) is None:
        return await inner(game)
    for _, each in scenario.arrivals:
        deployment.cancel_arrival(game, each.unit, ARRIVING)
        game.put(each.unit, ARRIVING, each.steps)
    for each in scenario.deployments:
        # The last side to set up also places the units of any side that has no turn to.
        is_due = _is_fixed(each) or each.unit.side == game._position.side
        zone = each.zone
        while (is_due or not game._position.waiting) and not game.on_map(each.unit):
            if hexes := _open_hexes(game, each.unit, zone):
                await _place(game, each, hexes, deployment.set_up)
            elif zone == (zone := game.board.within(zone, 1)):
                break
    return False


@wrap_rule(deployment.schedule)
def schedule(
    inner: _Inner, game: Game, unit: Any, turn: int, area: str, steps: int | None = None
) -> None:
    """The base scenario's turn track does not take a unit that the file has placed or timed."""
    waits = game.where(unit) == ARRIVING and unit not in deployment.turn_track(game)
    if not (_file(game) and (waits or game.on_map(unit))):
        inner(game, unit, turn, area, steps)


@wrap_rule(deployment.next_arrival)
def next_arrival(inner: _Inner, game: Game) -> Any:
    """The base scenario's reinforcements stay away, but the file's units may return."""
    while (due := inner(game)) and (scenario := _file(game)):
        if any(due[0] is each.unit for each in scenario.forces):
            break
        deployment.cancel_arrival(game, due[0], OUT)
    return due


def expect(game: Game, each: Deployment[Any], turn: int) -> None:
    """Have a unit of a typed position come on as a scenario file's reinforcements do."""
    game.put(each.unit, ARRIVING, each.steps)
    game[_EXPECTED.of(each.unit)] = turn, tuple(each.zone)


def _arrivals(game: Game) -> list[Arrival]:
    expected = [
        Arrival(due[0], Deployment(unit, game.board.set(due[1]), game.steps(unit)))
        for unit in game.in_box(ARRIVING)
        if (due := game[_EXPECTED.of(unit)])
    ]
    return [*expected, *(scenario.arrivals if (scenario := _file(game)) else ())]


@wrap_rule(movement.move)
async def move(inner: _Inner, game: Game) -> Any:
    """Reinforcements come on as their side's first movement phase begins."""
    for turn, each in _arrivals(game):
        unit, waits = each.unit, _WAITS.of(each.unit.side)
        is_due = turn <= game.turn and game.where(unit) == ARRIVING and not game.has(unit, waits)
        is_moving = game._position.side in (None, *game.team(unit.side))
        if is_due and is_moving and unit not in deployment.turn_track(game):
            game.mark(unit, waits)
            if hexes := _open_hexes(game, each.unit, each.zone):
                await _place(game, each, hexes, deployment.arrive)
            return True
    return await inner(game)


@wrap_rule(ground.take_hexes)
def take_hexes(inner: _Inner, game: Game, units: Sequence[Any], hexes: Sequence[Hex]) -> None:
    inner(game, units, hexes)
    _take(game, game.team(units[0].side)[0], hexes)


@wrap_rule(victory.score)
def score(inner: _Inner, game: Game, side: str) -> Points:
    if (scenario := _file(game)) is None:
        points: Points = inner(game, side)
        return points
    return sum(scenario.points.get(hex, 0) for hex in game.marked(_held(game, side)))


@wrap_rule(victory.outright_result)
def outright_result(inner: _Inner, game: Game, when: str) -> Any:
    return None if _file(game) else inner(game, when)


@wrap_rule(victory.log_score)
def log_score(inner: _Inner, game: Game) -> None:
    if not _file(game):
        inner(game)


@wrap_rule(victory.final_result)
def final_result(inner: _Inner, game: Game) -> Result:
    scenario = _file(game)
    result: Result = (
        victory.by_lead(game, scenario.levels, scenario.tie) if scenario else inner(game)
    )
    return result


PATCHES = (
    set_up, schedule, next_arrival, move, take_hexes, score, outright_result, log_score,
    final_result,
)  # fmt: skip
