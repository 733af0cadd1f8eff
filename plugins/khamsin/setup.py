"""Setting up in secret, and the Germans' entry."""

from hexwar_core.api import (
    OUT,
    PLACE,
    TWO_D6,
    EventType,
    Hex,
    HexSet,
    HexwarError,
    Offers,
    Var,
    rule,
    step_id,
)

from .components import Game, taking_part
from .contact import NOTHING, after_step, encounter
from .counters import (
    AXIS,
    BRITISH,
    DIRECTIONS,
    EMPLACED,
    FACE,
    FACING,
    MOVED,
    SQUAD,
    Piece,
    is_crew,
)
from .driving import blunder, feel_the_ground, runs_into_enemy, tell_of_hammada
from .ground import entry, spend, terrain_cost
from .hammada import ROCKS, discovers, lay
from .plots import ROUNDS
from .sightings import UNSEEN, witnesses
from .transport import LOAD, cargo, stow

SET_UP_ORDER = (AXIS, BRITISH)

STARTED = Var("started", False)
"""False in a staged position, which has no reinforcements."""

SUPPLIED = EventType("rounds", "{unit} has {rounds} anti-tank {rounds:round|rounds}")


def prepare(game: Game) -> None:
    """Hide every unit, and lay the hammada where the chart has it."""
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


def _places(game: Game, unit: Piece) -> HexSet:
    zone = taking_part(game)[unit]
    return entry(game, unit, game.board.all.only(zone, "B14", "is outside this unit's zone"))


async def choose_facing(game: Game, unit: Piece, hex: Hex) -> int | None:
    if unit.kind == SQUAD:
        return None
    choice = await game.choose(
        unit.side, "facing", lambda: [FACE.among(DIRECTIONS)], rule="B1", secret=True, unit=unit,
        hex=hex,
    )  # fmt: skip
    return DIRECTIONS.index(choice.argument)


@step_id("set_up")
@rule(
    "B14",
    "The Italians and then the British set up in secret, squads and guns emplaced or aboard",
    ruling="Vehicles are placed first.",
)
async def set_up(game: Game) -> bool:
    side = game.side
    zones = taking_part(game)
    waiting = [u for u in game.in_box(OUT) if u.side == side and not u.arrives and u in zones]
    if not waiting:
        return False
    unit = min(waiting, key=is_crew)

    def places() -> Offers:
        empty = [u for u in game.units(side) if u.carrier and not cargo(game, u) and is_crew(unit)]
        hexes = _places(game, unit)
        if not hexes and not empty:
            file = "forces.csv" if zones[unit] is unit.zone else "setup_small.csv"
            raise HexwarError(f"{file} gives {unit.id} a zone that has no room for it.")
        return [PLACE.among(hexes), LOAD.among([u for u in empty if game.hex(u) in zones[unit]])]

    choice = await game.choose(side, "set-up", places, rule="B14", secret=True, unit=unit)
    if choice.verb is LOAD:
        _embark(game, choice.argument, unit)
    elif runs_into_enemy(game, unit, choice.hex):
        blunder(game, unit, choice.hex)
    else:
        FACING.turn(game, unit, await choose_facing(game, unit, choice.hex))
        game.mark(unit, EMPLACED, is_crew(unit))
        game.enter(unit, choice.hex, "B14", "sets up", seen_by=witnesses(game, unit))
        if discovers(game, unit, choice.hex):
            game.reveal()
            tell_of_hammada(game, unit)
    return True


def _embark(game: Game, truck: Piece, unit: Piece) -> None:
    verb = f"is aboard {truck.name}"
    game.enter(unit, game.hex(truck), "B14", verb, seen_by=witnesses(game, unit))
    stow(game, truck, unit)


def next_arrival(game: Game, side: str) -> Piece | None:
    for unit in game.such_that(_drives_on) - game.units():
        due = unit.side == side and unit.arrives <= game.turn and game.where(unit) == OUT
        if due and game[STARTED] and unit in taking_part(game) and _places(game, unit):
            return unit
    return None


def _drives_on(unit: Piece) -> bool:
    return unit.arrives > 0 and not unit.rides_in


def open_play(game: Game) -> None:
    game[STARTED] = True


@rule(
    "B14",
    "The Germans enter from the west edge on the first two turns of play",
    ruling="Entering is the first hex of a unit's move. One that finds no room waits.",
)
async def arrive(game: Game, unit: Piece) -> None:
    choice = await game.choose(
        unit.side, "arrival", lambda: [PLACE.among(_places(game, unit))], rule="B14", secret=True,
        unit=unit,
    )  # fmt: skip
    hex = choice.hex
    if runs_into_enemy(game, unit, hex):
        return blunder(game, unit, hex)
    FACING.turn(game, unit, await choose_facing(game, unit, hex))
    game.enter(unit, hex, "B14", seen_by=witnesses(game, unit))
    for passenger in game.in_box(OUT):
        if passenger.rides_in == unit.id:
            _embark(game, unit, passenger)
    game.mark(unit, MOVED)
    spend(game, unit, terrain_cost(game, unit, hex, game.marked(ROCKS)), 1)
    if feel_the_ground(game, unit):
        tell_of_hammada(game, unit)
    after_step(game, unit, NOTHING, encounter(game, unit))
    return None
