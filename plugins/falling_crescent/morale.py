"""Turkish panic, its tests and its flight (4.7), and recovery from disorder (chapter 9)."""

from collections.abc import Callable, Sequence

from hexwar_core.api import (
    D6,
    MOVE,
    EventType,
    Hex,
    HexMarker,
    HexSet,
    Marker,
    Offers,
    Verb,
    cached_briefly,
    rule,
    step_id,
    stock,
)

from .cards import card_on_roll, chart_modifiers, offer_title, roll_on, told
from .casualties import EXITED, to_pile
from .components import Game, Units
from .counters import BRITISH, DISRUPTED, MOVED, PANICKED, TURKISH, Counter
from .ground import Routes, banks_for, find_routes, halting, voluntary_entry
from .land import EAST, northing
from .leaders import near_hqs
from .railways import obstacles, repair
from .scenarios import is_dash, special_rules
from .supply import note_who_rested
from .units import (
    bank,
    disordered,
    forces,
    ground_hexes,
    guns,
    panic,
    regular_hexes,
    set_bank,
    troops,
)
from .zones import is_in, zones_for

EXIT = Verb("exit", "hex")
ABANDON = Verb("abandon", "unit")
TESTED = EventType("panic_test", "{unit} tests for panic, {roll}: {result}")
FLED = EventType("fled", "{units} flees from {origin} to {hex}")
HELD_FAST = EventType("held_fast", "{unit} has nowhere to flee")
LEFT_MAP = EventType("exited", "{unit} leaves the map to the north")

_TESTED = HexMarker("panic_tested", "phase")
"""It is on the hex, since a guess at a closed stack loses the markers of its units."""
ABANDONED = Marker("abandoned", "turn")
_ABANDON_RANGE = 2
REAR_GUARD = "rear guard"
"""What a card decision calls a German's roll in scenarios 1 and 2."""

RECOVERED = EventType("recovered", "{units} {units:recovers|recover} from {state}")


@rule(
    "4.7.1",
    "A hex's rear area is the arc to its north",
    ruling="Its north, north-east and north-west neighbours. See `rear_arc_depth`.",
)
def rear_area(game: Game, hex: Hex) -> HexSet:
    return game.charts.land.rear_arc(hex, game.options.rear_arc_depth)


@rule("4.7.4", "Leaders and HQs take no panic test, though air strikes and combat can panic them")
def _tests(game: Game, unit: Counter) -> bool:
    return not unit.is_staff() and not game.has(unit, PANICKED)


@step_id("test_bypassed")
@rule(
    "4.7",
    "Before the Turks move, each stack with British units in its rear area tests for panic",
    ruling="A dummy does too, since it is face down. See `arabs_cause_panic`.",
)
async def test_bypassed(game: Game) -> bool:
    british = ground_hexes(game, BRITISH) if game.options.arabs_cause_panic else regular_hexes(game)
    near = game.board.within(british, game.options.rear_arc_depth)
    for hex in (near & ground_hexes(game, TURKISH)) - game.marked(_TESTED):
        units = [unit for unit in troops(game, hex) if _tests(game, unit)]
        game.mark(hex, _TESTED)
        if units and rear_area(game, hex) & british:
            await test_stack(game, units)
            return True
    return False


async def test_stack(game: Game, units: Sequence[Counter]) -> None:
    turks = [unit for unit in units if not unit.is_german()]
    if turks and await offer_title(game, TURKISH, ["Stand Fast"], "card", units=tuple(turks)):
        units = [unit for unit in units if unit not in turks]
    for unit in units:
        await _test(game, unit)


def morale_of(game: Game, unit: Counter) -> dict[str, bool]:
    """The conditions that the Panic and Break Out charts share."""
    others = (other for other in troops(game, game.hex(unit)) if other is not unit)
    return {
        "German": unit.is_german(),
        "leader or HQ": any(map(Counter.is_staff, others)),
        "out of supply": not stock.in_supply(game, unit),
    }


@rule(
    "12.1.3",
    "Germans fail a panic test or a breakout only on a 6, whatever the chart's modifiers",
    ruling="A German card still modifies the panic roll. Combat results apply in full.",
)
async def steady_roll(game: Game, unit: Counter, purpose: str) -> tuple[bool, str]:
    """Whether a German fails, and the roll in words."""
    card = await card_on_roll(game, [unit], REAR_GUARD)
    roll = await game.roll(D6, purpose, unit)
    card = card or await card_on_roll(game, [unit], REAR_GUARD, roll=roll)
    modifiers = card[1] if card else []
    fails = roll + sum(modifier.amount for modifier in modifiers) >= max(D6.faces)
    return fails, ", ".join([f"roll {roll}", *map(str, modifiers), "and only a 6 fails (12.1.3)"])


@rule("4.7.2", "Each unit rolls on the Panic Chart, unless it is in panic already")
async def _test(game: Game, unit: Counter) -> None:
    if unit.is_german() and is_dash(game):
        fails, roll = await steady_roll(game, unit, "panic")
    else:
        conditions = morale_of(game, unit) | {"disrupted": game.has(unit, DISRUPTED)}
        modifiers = chart_modifiers(game, "panic", conditions)
        outcome = await roll_on(game, "panic", unit, [unit], modifiers=modifiers)
        fails, roll = outcome.result == "P", told(outcome)
    game.emit(TESTED, "4.7.2", unit=unit, roll=roll, result="it fails" if fails else "it holds")
    if fails:
        panic(game, unit, "4.7.2")


@rule(
    "4.7.5",
    "Artillery with British regulars within two hexes may abandon its guns and flee",
    ruling="The choice is made in the Turkish Movement phase, before the unit moves.",
)
def may_abandon(game: Game) -> Units:
    able = (guns(game) & game.units(TURKISH)) - game.marked(PANICKED) - game.marked(MOVED)
    near = game.board.within(regular_hexes(game), _ABANDON_RANGE)
    return able & game.units_in(game.hexes_of(able) & near)


def abandon(game: Game, unit: Counter) -> None:
    game.mark(unit, ABANDONED)
    panic(game, unit, "4.7.5")


@cached_briefly
def _ways_of_flight(game: Game, unit: Counter) -> tuple[Routes, HexSet]:
    """Where a fleeing unit's points lead, and the hexes by which it must leave its own."""
    here, through = game.hex(unit), voluntary_entry(game, unit)
    if unit.is_railway_gun():
        through -= obstacles(game, TURKISH)
    steps = stock.minimum_move(game, unit) & through
    north = steps & game.charts.land.rear_arc(here, 1)
    first = north - zones_for(game, unit)[bank(game, unit)] or north or steps
    through -= game.board.set(here.neighbours) - first
    points, banks = stock.allowance(game, unit), banks_for(game, unit)
    return find_routes(game, unit, points, first and through, banks), first


@rule(
    "4.7.3",
    "A panicked unit flees as far north as it can",
    ruling=(
        "It ends in any northernmost hex in reach that has room. Where only water or the map bars "
        "its way north, it stays."
    ),
)
def flight_ends(game: Game, unit: Counter) -> HexSet:
    here, (routes, first) = game.hex(unit), _ways_of_flight(game, unit)
    ends = (routes.hexes | first) - game.board.set([here])
    ends = stock.with_room(game, [unit], ends) or ends
    top = min(map(northing, ends), default=0)
    is_driven = game.charts.land.rear_arc(here, 1) & ground_hexes(game, BRITISH)
    farthest = (hex for hex in ends if northing(hex) == top and (top < northing(here) or is_driven))
    return game.board.all.only(
        game.board.set(farthest), "4.7.3", "is not as far north as it can flee"
    )


def flight_paths(game: Game, unit: Counter) -> Callable[[Hex], stock.Path]:
    """A flight keeps to its own bank if it can."""
    here, side, routes = game.hex(unit), bank(game, unit), _ways_of_flight(game, unit)[0]
    return lambda hex: (routes.to(hex, side) or routes.to(hex) or (0, (here, hex)))[1]


@rule("4.7.3", "It leaves the north edge if it can, and then surrenders")
async def flee(game: Game, unit: Counter) -> None:
    here, routes = game.hex(unit), _ways_of_flight(game, unit)[0]
    edge = (routes.hexes - halting(game, routes.zones, EAST)) | game.board.set([here])
    ways = {hex: routes.to(hex) for hex in edge & game.charts.land.north_edge}
    exits = game.board.set(
        h for h, way in ways.items() if way and way[0] < stock.allowance(game, unit)
    )
    may_hold = special_rules(game) == "damascus"

    def offers() -> Offers:
        ends = stock.destinations(game, unit) or game.board.set([here])
        return [MOVE.among(ends) if may_hold or not exits else None, EXIT.among(exits)]

    choice = await game.choose(TURKISH, "flight", offers, rule="4.7.3", unit=unit, hex=here)
    path = tuple(stock.paths(game, unit)(choice.hex)) if choice.hex != here else (here,)
    leaves = choice.verb is EXIT and path[-1] == choice.hex
    if len(path) > 1:
        side, banks = bank(game, unit), routes.banks(path[-1])
        stock.go(game, [unit], path, "4.7.3", FLED)
        if banks:
            set_bank(game, unit, side if side in banks else banks[0])
    elif not leaves:
        game.emit(HELD_FAST, "4.7.3", unit=unit)
    if leaves and may_hold and choice.hex in game.board.regions["north_exits"]:
        leave_north(game, unit, "12.4.3")
    elif leaves:
        to_pile(game, unit, "4.7.3")


def leave_north(game: Game, unit: Counter, cited: str) -> None:
    game.emit(LEFT_MAP, cited, unit=unit)
    game.put(unit, EXITED)


def _shed_disruption(game: Game, cited: str) -> None:
    if units := game.marked(DISRUPTED) & game.friends(game.side):
        game.mark(units, DISRUPTED, False)
        game.emit(RECOVERED, cited, units=tuple(units), state="disruption")


@rule("9.1", "Disrupted British units recover by themselves")
def british_recovery(game: Game) -> None:
    _shed_disruption(game, "9.1")
    note_who_rested(game)


@rule(
    "9.2.1",
    "Panic ends with a steady leader in the hex or a steady HQ within three, and so on in a chain",
)
def _rallied(game: Game) -> Units:
    steady = forces(game, TURKISH) - disordered(game)
    extra = game.charts.card_numbers.extra_rally_range
    near = near_hqs(game, game.charts.numbers.rally_range, extra)
    led = game.hexes_of(steady & game.such_that(Counter.is_leader))
    fleeing = (game.marked(PANICKED) & game.units()) - game.marked(ABANDONED)
    return game.group(u for u in fleeing if game.hex(u) in led or is_in(game, u, near))


def rally(game: Game) -> None:
    while units := _rallied(game):
        game.mark(units, PANICKED, False)
        game.emit(RECOVERED, "9.2.1", units=tuple(units), state="panic")


@rule("9.2", "The Turks shed disruption, rally from panic and mend the railway")
def turkish_recovery(game: Game) -> None:
    _shed_disruption(game, "9.2.1")
    rally(game)
    repair(game)
