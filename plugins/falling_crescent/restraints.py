"""The scenarios' special limits on Turkish movement (12.1.3, 12.2.3, 12.3.3)."""

from hexwar_core.api import EventType, Hex, HexSet, Var, rule, step_id

from .components import Game, Units
from .counters import BRITISH, MOVED, PANICKED, TURKISH, WITHDRAWING, Counter
from .ground import mobility
from .land import EAST, WEST
from .places import SANDERS_ALARMED
from .scenarios import is_dash, special_rules
from .units import bank, forces, ground_hexes, on_west_bank, pick, troops

ORDERED_EAST = EventType("ordered_east", "{unit} is ordered to the east bank")

_ORDERED = Var("ordered_east", 0, "phase")
_MOVES = Var("moves", 0, "phase")
_EARLY_TURNS, _EARLY_QUOTA, _QUOTA = 5, 2, 4
_FAR = 200


def pinned_sanders(game: Game) -> Units:
    return game.group(()) if game[SANDERS_ALARMED] else game.such_that(Counter.is_von_sanders)


@rule(
    "12.1.3",
    "Germans withdraw no more than three hexes from the enemy; Von Sanders waits for the alarm",
    ruling=(
        "A German who is already farther off may get no farther. Von Sanders and Germans in panic "
        "are not held back."
    ),
)
def rear_guard(game: Game, unit: Counter, hexes: HexSet) -> HexSet:
    if not is_dash(game) or not unit.is_german() or unit.is_von_sanders():
        return hexes
    if not (british := game.enemy_hexes(TURKISH)):
        return hexes
    here = game.hex(unit)
    leash = max(game.charts.numbers.rear_guard_range, min(map(here.distance, british)))
    return hexes.only(game.board.within(british, leash), "12.1.3", "is too far from the enemy")


@step_id("order_withdrawal")
@rule(
    "12.2.3",
    "Each turn two more Turkish units leave for the east bank, and stay there",
    ruling=(
        "They get as near to it as they can each turn, Germans within the limit of 12.1.3. On "
        "turns 1 and 2 no other Turk west of the Jordan moves, unless he flees."
    ),
)
async def order_withdrawal(game: Game) -> bool:
    if special_rules(game) != "without_lawrence":
        return False
    able = forces(game, TURKISH) - game.marked(WITHDRAWING) - game.marked(PANICKED)
    able -= pinned_sanders(game) | game.such_that(Counter.is_railway_gun)
    units = list(able & on_west_bank(game))
    if not units or game[_ORDERED] >= game.charts.numbers.withdrawals:
        return False
    unit = await pick(game, TURKISH, "withdrawal", units, "12.2.3")
    game[_ORDERED] += 1
    game.mark(unit, WITHDRAWING)
    game.emit(ORDERED_EAST, "12.2.3", unit=unit)
    return True


def still_to_cross(game: Game) -> Units:
    marked = game.marked(WITHDRAWING)
    return marked and marked & on_west_bank(game)


def goal(game: Game, unit: Counter, trench: Hex | None) -> HexSet:
    """Where a unit is under orders to go, if anywhere."""
    if trench is not None:
        return game.board.set([trench])
    land, ordered = game.charts.land, game.has(unit, WITHDRAWING) and bank(game, unit) == WEST
    return land.east & land.dry if ordered else game.board.none


def towards(game: Game, unit: Counter, goal: HexSet, hexes: HexSet) -> HexSet:
    best = mobility(game, unit, WEST).reach(goal, _FAR).nearest(hexes)
    if is_rationed(game, unit):
        return hexes.only(best, "12.3.3", "is not the shortest way to the empty trench") or hexes
    return hexes.only(best, "12.2.3", "is not the shortest way east") or hexes


def has_quota(game: Game, side: str) -> bool:
    early = game.turn - game.scenario.first_turn < _EARLY_TURNS
    return game[_MOVES.of(side)] < (_EARLY_QUOTA if early and side == WEST else _QUOTA)


def is_rationed(game: Game, unit: Counter) -> bool:
    return unit.army == TURKISH and special_rules(game) == "lawrence_alone"


def holds_the_line(game: Game, unit: Counter) -> bool:
    hex = game.hex(unit)
    in_trench = is_rationed(game, unit) and hex in game.board.regions["front_line"]
    return in_trench and all(o is unit or game.has(o, PANICKED) for o in troops(game, hex))


@rule(
    "12.3.3",
    "The Turks man every front trench, and move only a few units on each bank",
    ruling=(
        "The last unit in a trench may not leave by choice. Before any other move, an empty trench "
        "is filled by a unit that can reach it, or else the nearest makes for it. Flight uses no "
        "quota."
    ),
)
def held_back(game: Game) -> Units:
    if special_rules(game) != "lawrence_alone":
        return game.group(())
    units = forces(game, TURKISH) - game.marked(PANICKED) - game.marked(MOVED)
    spent = [side for side in (WEST, EAST) if not has_quota(game, side)]
    return game.group(u for u in units if bank(game, u) in spent or holds_the_line(game, u))


def empty_trenches(game: Game) -> HexSet:
    if game.side != TURKISH or special_rules(game) != "lawrence_alone":
        return game.board.none
    manned = game.hexes_of(forces(game, TURKISH)) | ground_hexes(game, BRITISH)
    return game.board.regions["front_line"] - manned


def count_move(game: Game, side: str) -> None:
    game[_MOVES.of(side)] += 1
