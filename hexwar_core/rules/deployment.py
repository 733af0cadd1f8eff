"""Setting units up, and bringing reinforcements on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import DESTROYED, U, Var
from hexwar_core.engine.play import Play
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import PLACE
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import stacking
from hexwar_core.rules.ground import entry, take_hexes
from hexwar_core.rules.parts import Game, cite

ARRIVING = "arriving"
"""The box of units that are due on a turn to come."""

DELAYED = EventType("delayed", "{unit} cannot enter, and waits a turn")

_DUE: Var[tuple[int, str] | None] = Var("due", None)
_PLACED = Var("placed", 0, until="phase")


@dataclass(frozen=True)
class Deployment(Generic[U]):
    """One unit's place in a scenario's set-up.

    Attributes:
        unit: The unit.
        zone: The hexes that its owner may choose from.
        steps: The steps that it starts with.
        overstacked: Whether the scenario puts it there whatever the stacking limit.
    """

    unit: U
    zone: HexSet
    steps: int
    overstacked: bool = False


def smallest_first(deployments: Iterable[Deployment[U]]) -> dict[str, list[Deployment[U]]]:
    """Each side's deployments, in the usual order: those with the least choice first."""
    by_side: dict[str, list[Deployment[U]]] = {}
    for each in sorted(deployments, key=lambda each: (len(each.zone), each.overstacked)):
        by_side.setdefault(each.unit.side, []).append(each)
    return by_side


@rule("setup.units", "The scenario lists the units that each side sets up")
def deployments(game: Game, side: str) -> Sequence[Deployment[Any]]:
    """A side's deployments, in the order in which it makes them."""
    return ()


@rule("setup.order", "The sides set up in their order of play")
def set_up_order(game: Game) -> Sequence[str]:
    """The sides as they set up. Give it to `PlayerTurns` as its `order`."""
    return game.sides


@rule("setup.hexes", "A unit sets up in its zone, or as near to a full zone as there is room")
def set_up_hexes(game: Game, deployment: Deployment[Any]) -> HexSet:
    """Where a unit may be placed. It may not take room that a later zone needs."""
    cited, zone, unit = cite(game, set_up), deployment.zone, deployment.unit
    while True:
        hexes = entry(game, unit).only(zone, cited, "is outside this unit's set-up zone")
        if not deployment.overstacked:
            hexes = stacking.with_room(game, [unit], hexes)
        if hexes or zone == (zone := game.board.within(zone, 1)):
            break
    needed = _needed_later(game, deployment) if len(hexes) > 1 else game.board.none
    return hexes.unless(needed, cited, "is needed by units still to set up") or hexes


def _needed_later(game: Game, now: Deployment[Any]) -> HexSet:
    """The hexes where a unit would leave some other zone too little room."""
    side, order = game.side, list(set_up_order(game))
    later = [*deployments(game, side)[game[_PLACED] + 1 :]]
    later += [each for rival in order[order.index(side) + 1 :] for each in deployments(game, rival)]
    rivals: dict[tuple[HexSet, str], list[Any]] = {}
    for each in later:
        if each.zone & now.zone and (each.zone, each.unit.side) != (now.zone, side):
            rivals.setdefault((each.zone, each.unit.side), []).append(each.unit)
    needed, size = game.board.none, stacking.load(game, [now.unit])
    for (zone, rival), units in rivals.items():
        open_, load = entry(game, units[0]) & zone, stacking.load(game, units)
        if (len(open_ - game.occupied()) - 1) * stacking.limit_for(game, units[0]) < load:
            room = {hex: max(0, stacking.room(game, units[0], hex)) for hex in open_}
            spare = sum(room.values()) - load
            taken = {hex: size if rival == side else room[hex] for hex in room}
            needed |= game.board.set(hex for hex in room if taken[hex] > spare)
    return needed


@rule("setup.place", "A unit that comes on to the map takes its hex")
async def place(game: Game, unit: Any, hex: Hex, cited: str, verb: str) -> None:
    """Put a unit on the map. `verb` is the log's word for it, such as `sets up` or `arrives`."""
    game.enter(unit, hex, cited, verb)
    take_hexes(game, [unit], [hex])


@rule("setup.secret", "Everybody sees where a unit is placed")
def places_in_secret(game: Game, unit: Any) -> bool:
    """Whether the decisions `set-up` and `arrival` are kept from the other sides."""
    return False


async def choose_place(game: Game, unit: Any, kind: str, offers: Any, cited: str) -> Hex:
    """Ask where a unit is placed. `offers` is a function that gives the hexes."""

    def places() -> Offers:
        return [PLACE.among(offers())]

    secret = places_in_secret(game, unit)
    return (await game.choose(unit.side, kind, places, rule=cited, secret=secret, unit=unit)).hex


@rule("setup.next", "A side places its units in the order of its list")
def next_deployment(game: Game) -> Deployment[Any] | None:
    """The phasing side's next deployment, or `None` if it has made them all."""
    own = deployments(game, game.side)
    return own[game[_PLACED]] if game[_PLACED] < len(own) else None


@rule("setup.unit", "A unit is placed in the hex that its owner chooses")
async def deploy(game: Game, deployment: Deployment[Any]) -> None:
    """Make one deployment, so that `next_deployment` goes on to another."""
    unit, cited = deployment.unit, cite(game, set_up)
    hex = await choose_place(game, unit, "set-up", lambda: set_up_hexes(game, deployment), cited)
    game[_PLACED] += 1
    game.put(unit, ARRIVING, deployment.steps)
    await place(game, unit, hex, cited, "sets up")


@step_id("set_up")
@rule("setup", "Each unit starts in its hex, or where its owner likes in its zone")
async def set_up(game: Game) -> bool:
    """A step to `Repeat`, in a player turn. It places the phasing side's next unit."""
    if deployment := next_deployment(game):
        await deploy(game, deployment)
    return deployment is not None


@rule("reinforcement.schedule", "A reinforcement waits on the turn track")
def schedule(game: Game, unit: Any, turn: int, area: str, steps: int | None = None) -> None:
    """Put a unit on the turn track, at full strength unless `steps` is given."""
    game.put(unit, ARRIVING, unit.steps if steps is None else steps)
    game[_DUE.of(unit)] = (turn, area)


def cancel_arrival(game: Game, unit: Any, box: str) -> None:
    """Take a unit off the turn track, and put it in a box."""
    game.put(unit, box, 0 if box == DESTROYED else None)
    game[_DUE.of(unit)] = None


def turn_track(game: Play[U]) -> dict[U, tuple[int, str]]:
    """Each unit on the turn track, with its turn and the name of its entry area."""
    return {unit: due for unit in game.in_box(ARRIVING) if (due := game[_DUE.of(unit)])}


@rule("reinforcement.area", "An entry area is a region of the map")
def entry_area(game: Game, unit: Any, name: str) -> HexSet:
    """The hexes of the entry area that has this name."""
    return game.board.regions[name]


@rule("reinforcement.hexes", "A reinforcement needs a hex of its area that has room")
def arrival_hexes(game: Game, unit: Any, area: HexSet) -> HexSet:
    """Where in an area a unit may arrive."""
    hexes = entry(game, unit).only(area, cite(game, arrive), "is not an entry hex")
    return stacking.with_room(game, [unit], hexes)


@rule("reinforcement.next", "The units on the turn track come on as they fall due")
def next_arrival(game: Game) -> tuple[Any, str] | None:
    """The phasing side's next unit that is due, with the name of its entry area."""
    for unit in game.in_box(ARRIVING) & game.friends(game.side):
        if (due := game[_DUE.of(unit)]) and due[0] <= game.turn:
            return unit, due[1]
    return None


@step_id("arrive")
@rule("reinforcement", "A reinforcement enters in its area on its turn, or waits until it can")
async def arrive(game: Game) -> bool:
    """A step to `Repeat`. It places the phasing side's next unit that is due."""
    if (due := next_arrival(game)) is None:
        return False
    (unit, area), cited = due, cite(game, arrive)
    if hexes := arrival_hexes(game, unit, entry_area(game, unit, area)):
        hex = await choose_place(game, unit, "arrival", lambda: hexes, cited)
        game[_DUE.of(unit)] = None
        await place(game, unit, hex, cited, "arrives")
    else:
        game[_DUE.of(unit)] = (game.turn + 1, area)
        game.emit(DELAYED, cited, unit=unit)
    return True
