"""Setting up in secret, the Germans' entry, and staged positions."""

from collections.abc import Iterable, Sequence

from hexwar_core.api import (
    OUT,
    PLACE,
    TWO_D6,
    Deployment,
    EventType,
    Hex,
    HexSet,
    HexwarError,
    Offers,
    StagingRules,
    Var,
    cached,
    numbered,
    override,
    step_id,
    stock,
)

from .components import Game, entry_turn, taking_part
from .contact import NOTHING, after_step, encounter
from .counters import (
    ABOARD,
    AXIS,
    BRITISH,
    DIRECTIONS,
    EMPLACED,
    FACE,
    FACING,
    MOVED,
    SQUAD,
    Piece,
    is_carrier,
    is_crew,
)
from .driving import blunder, feel_the_ground, runs_into_enemy, settle, tell_of_hammada
from .forces import SMALL
from .gunnery import ROUNDS
from .hammada import ROCKS, lay
from .legs import spend, stride, terrain_cost
from .sightings import UNSEEN, witnesses
from .storm import CONTACT
from .transport import LOAD, cargo, stow
from .victory import TAKEN, occupy

STARTED = Var("started", False)
"""False in a staged position, which has no reinforcements."""

SUPPLIED = EventType("rounds", "{unit} has {rounds} anti-tank {rounds:round|rounds}")


def prepare(game: Game) -> None:
    """Hide every unit, and lay the hammada where the chart has it. The raid opens in contact."""
    if game.scenario.base == SMALL:
        game[CONTACT] = game.scenario.first_turn
    for side in game.sides if game.options.fog.enabled else ():
        game.mark([unit for unit in taking_part(game) if unit.side != side], UNSEEN.of(side))
    lay(game, [centre for centre, _ in game.charts.patches])


@step_id("issue_rounds")
async def issue_rounds(game: Game) -> None:
    guns, boxes = [unit for unit in taking_part(game) if unit.artillery], game.options.boxes_per_gun
    rounds = dict.fromkeys(guns, 0)
    for gun in guns:
        for _ in range(boxes):
            rounds[gun] += await game.roll(TWO_D6, "rounds", gun, seen_by=[gun.side])
    for gun in guns:
        game[ROUNDS.of(gun)] = rounds[gun]
        game.emit(SUPPLIED, "K15", seen_by=[gun.side], unit=gun, rounds=rounds[gun])


async def choose_facing(game: Game, unit: Piece, hex: Hex) -> int | None:
    if unit.kind == SQUAD:
        return None
    choice = await game.choose(
        unit.side, "facing", lambda: [FACE.among(DIRECTIONS)], rule="B1", secret=True, unit=unit,
        hex=hex,
    )  # fmt: skip
    return DIRECTIONS.index(choice.argument)


set_up = numbered(
    stock.set_up,
    "B14",
    "The Italians and then the British set up in secret, squads and guns emplaced or aboard",
    ruling="Vehicles are placed first. The referee shifts each patch of hammada up to 2 hexes.",
)

arrive = numbered(
    stock.arrive,
    "B14",
    "The Germans enter from the west edge on the first two turns of play",
    ruling="Entering is the first hex of a unit's move. One that finds no room waits.",
)


@override(stock.set_up_order)
def set_up_order(game: Game) -> Sequence[str]:
    return AXIS, BRITISH


@override(stock.deployments)
@cached
def deployments(game: Game, side: str) -> Sequence[Deployment[Piece]]:
    zones = taking_part(game)
    units = [unit for unit in zones if unit.side == side and not unit.arrives]
    units.sort(key=lambda unit: (is_crew(unit), unit.index))
    return [Deployment(unit, zones[unit], unit.steps) for unit in units]


@override(stock.next_deployment)
def next_deployment(game: Game) -> Deployment[Piece] | None:
    """A unit that was ordered into a hidden enemy's hex is asked about again."""
    waiting = game.in_box(OUT)
    return next((each for each in stock.deployments(game, game.side) if each.unit in waiting), None)


@override(stock.set_up_hexes)
def set_up_hexes(game: Game, deployment: Deployment[Piece]) -> HexSet:
    hexes = stock.entry(game, deployment.unit)
    hexes = hexes.only(deployment.zone, "B14", "is outside this unit's zone")
    return stock.with_room(game, [deployment.unit], hexes)


@override(stock.deploy)
async def deploy(game: Game, deployment: Deployment[Piece]) -> None:
    unit, zone = deployment.unit, deployment.zone

    def places() -> Offers:
        trucks = game.units(unit.side) & game.such_that(is_carrier) if is_crew(unit) else ()
        empty = [truck for truck in trucks if not cargo(game, truck) and game.hex(truck) in zone]
        if not (hexes := stock.set_up_hexes(game, deployment)) and not empty:
            file = "forces.csv" if zone is unit.zone else "setup_small.csv"
            raise HexwarError(f"{file} gives {unit.id} a zone that has no room for it.")
        return [PLACE.among(hexes), LOAD.among(empty)]

    choice = await game.choose(unit.side, "set-up", places, rule="B14", secret=True, unit=unit)
    if choice.verb is LOAD:
        _embark(game, choice.argument, unit)
    else:
        await stock.place(game, unit, choice.hex, "B14", "sets up")


def _embark(game: Game, truck: Piece, unit: Piece) -> None:
    verb = f"is aboard {truck.name}"
    game.enter(unit, game.hex(truck), "B14", verb, seen_by=witnesses(game, unit))
    stow(game, truck, unit)


@override(stock.places_in_secret)
def places_in_secret(game: Game, unit: Piece) -> bool:
    return True


@override(stock.place)
async def place(game: Game, unit: Piece, hex: Hex, cited: str, verb: str) -> None:
    if runs_into_enemy(game, unit, hex):
        return blunder(game, unit, hex)
    FACING.turn(game, unit, await choose_facing(game, unit, hex))
    arrives = entry_turn(game, unit)
    game.mark(unit, EMPLACED, is_crew(unit) and not arrives)
    game.enter(unit, hex, cited, verb, seen_by=witnesses(game, unit))
    return _drive_in(game, unit) if arrives else settle(game, unit)


def open_play(game: Game) -> None:
    game[STARTED] = True


@override(stock.next_arrival)
def next_arrival(game: Game) -> tuple[Piece, str] | None:
    """Nobody is put off to a later turn, since an entry hex may be cleared in this one."""
    if not game[STARTED] or game.scenario.is_from_file:
        return None
    for unit in game.in_box(OUT) & game.friends(game.side):
        due = 0 < unit.arrives <= game.turn and not unit.rides_in and unit in taking_part(game)
        if due and stock.arrival_hexes(game, unit, stock.entry_area(game, unit, unit.convoy)):
            return unit, unit.convoy
    return None


@override(stock.entry_area)
def entry_area(game: Game, unit: Piece, name: str) -> HexSet:
    return taking_part(game)[unit]


def _drive_in(game: Game, unit: Piece) -> None:
    for passenger in game.in_box(OUT):
        if passenger.rides_in == unit.id and not game.scenario.is_from_file:
            _embark(game, unit, passenger)
    game.mark(unit, MOVED)
    hex, rocks = game.hex(unit), game.marked(ROCKS)
    spend(game, unit, terrain_cost(game, unit, hex, rocks), stride(game, unit, hex, rocks))
    if feel_the_ground(game, unit):
        tell_of_hammada(game, unit)
    after_step(game, unit, NOTHING, encounter(game, unit))


def _may_stand(game: Game, unit: Piece, hex: Hex) -> bool:
    return game.has(unit, ABOARD) or hex in stock.mobility(game, unit).passable


def _give(game: Game, side: str, hexes: Iterable[Hex]) -> None:
    """Both sides know of it."""
    given = game.board.set(hexes)
    for marker in (TAKEN, *map(TAKEN.of, game.sides)):
        game.mark(given, marker, side == BRITISH)


STAGING = StagingRules(may_stand=_may_stand, occupy=occupy, give=_give)
