"""One unit's move, on foot, by rail, with prisoners or off the map: where it may lead, and how."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from hexwar_core.api import (
    DONE,
    MOVE,
    Action,
    EventType,
    Hex,
    HexSet,
    Marker,
    Offers,
    Points,
    Reach,
    Var,
    Verb,
    cached_briefly,
    numbered,
    override,
    rule,
    stock,
)

from . import restraints
from .cards import in_effect
from .casualties import (
    ESCORTING,
    assign,
    can_escort,
    can_move_prisoners,
    crowded_camps,
    hand_over,
    prisoners_of,
    spare_hands,
    to_pile,
)
from .components import Game
from .counters import (
    ATTACKED,
    DISRUPTED,
    EAST_BANK,
    ENTRAINED,
    FRENCH,
    GUARD,
    MOVED,
    PANICKED,
    RECONNOITRED,
    STRIPPED,
    TURKISH,
    Counter,
)
from .fog import is_unseen
from .ground import (
    Routes,
    bank_after,
    banks_for,
    feuding_hexes,
    find_routes,
    halting,
    kept_apart,
    mobility,
    voluntary_entry,
)
from .land import BANKS, EAST, WEST
from .morale import EXIT, flight_ends, flight_paths, leave_north
from .places import BY_RAIL, pitfalls, prizes
from .railways import RODE, carries_prisoners, has_seats, may_entrain, obstacles, own_rails
from .scenarios import special_rules
from .stacking import ENTERED
from .supply import NO_RECON, PARCHED, THIRSTY, moves_unsupplied, towards_water
from .units import bank, in_good_order, set_bank, troops
from .zones import either_bank, zones_for

HURRIED, LORRIES = Marker("hurried", "turn"), Marker("lorries", "turn")
NIGHT_RIDE = Marker("night_ride", "turn")

MARCH: Var[tuple[Any, ...]] = Var("march", (), "phase", secret=True)
"""Its copy `of` a side is that side's `March`, while one of its units is moving."""

VIA, BANK = Verb("via", "hex"), Verb("bank", BANKS)
RECON, ENTRAIN, DETRAIN = Verb("recon"), Verb("entrain"), Verb("detrain")
TAKE, HAND = Verb("take", "unit"), Verb("hand", "unit")

ACTED = EventType("acted", "{unit} {deed}")

_OPENINGS = {RECON.name, ENTRAIN.name, DETRAIN.name}
"""A unit that has used one of these verbs may no longer reconnoitre or entrain."""

LEFT_FROM = Var[Hex | None]("left_from", None)


@rule("5.4.3", "Disrupted cavalry moves at half its allowance, and thirst does not halve it again")
def is_halved(game: Game, unit: Counter) -> bool:
    return game.has(unit, DISRUPTED) or game.has(unit, PARCHED)


@rule(
    "5.4.2",
    "British cavalry in good order may move eleven points, if it does not attack that turn",
)
def may_reconnoitre(game: Game, unit: Counter) -> bool:
    barred = (DISRUPTED, NO_RECON, ATTACKED, GUARD)
    return unit.recon > 0 and not any(game.has(unit, marker) for marker in barred)


@rule("4.9", "A disrupted unit moves at half its allowance, and no less if also out of supply")
def _slowed(game: Game, unit: Counter) -> bool:
    if unit.is_british_mounted():
        return is_halved(game, unit)
    return game.has(unit, DISRUPTED) or moves_unsupplied(game, unit)


@override(stock.allowance)
def allowance(game: Game, unit: Counter) -> int:
    points = unit.recon if game.has(unit, RECONNOITRED) else unit.move
    if game.has(unit, STRIPPED):
        points = game.charts.numbers.stripped_allowance
    if _slowed(game, unit):
        points //= 2
    cards, french_horse = game.charts.card_numbers, unit.nation == FRENCH and unit.type == "cavalry"
    points += cards.hurried_points * game.has(unit, HURRIED)
    points += cards.lorries_points * game.has(unit, LORRIES)
    points += cards.desert_ride_points * (unit.is_arab() and in_effect(game, "Desert Ride"))
    return points + cards.chasseurs_points * (french_horse and in_effect(game, "Chasseurs"))


class March(NamedTuple):
    """A move in progress. `via` goes part of the way, and `move` the rest.

    Its `points` are fixed as it starts. `used` names the verbs of what the unit has done on the
    way, and `trench` is the hex that it is sent to man, if it is.
    """

    unit: Counter
    points: Points
    visited: tuple[Hex, ...]
    banks: tuple[str, ...]
    halted: bool
    spent: Points = 0
    used: tuple[str, ...] = ()
    trench: Hex | None = None

    @property
    def is_fresh(self) -> bool:
        return len(self.visited) == 1 and not self.spent


def march_of(game: Game, unit: Counter) -> March:
    """The move that a unit is making, or else the one that it would begin now."""
    if (stored := game[MARCH.of(unit.side)]) and stored[0] is unit:
        return March(*stored)
    points, locked = stock.allowance(game, unit), stock.is_locked(game, unit)
    return March(unit, points, (game.hex(unit),), (bank(game, unit),), locked)


def store(game: Game, march: March) -> None:
    game[MARCH.of(march.unit.side)] = tuple(march)


def points_left(game: Game, march: March) -> Points:
    most = game.charts.numbers.guard_allowance if game.has(march.unit, GUARD) else march.points
    return max(0, min(march.points, most) - march.spent)


def on_train(game: Game, unit: Counter) -> bool:
    return game.has(unit, ENTRAINED) or unit.is_railway_gun()


def _is_stuck(game: Game, unit: Counter) -> bool:
    if not game.has(unit, GUARD):
        return unit.is_railway_gun() and not has_seats(game, unit)
    tired = any(game.has(prisoner, MOVED) for prisoner in prisoners_of(game, unit))
    no_train = on_train(game, unit) and not (carries_prisoners(game) and has_seats(game, unit))
    return tired or no_train or not can_move_prisoners(game, unit)


def open_banks(game: Game, march: March) -> Sequence[str]:
    banks = banks_for(game, march.unit)
    if not restraints.is_rationed(game, march.unit):
        return banks
    return [side for side in banks if side in march.banks or restraints.has_quota(game, side)]


def _open_hexes(game: Game, march: March) -> HexSet:
    unit, land, hexes = march.unit, game.charts.land, voluntary_entry(game, march.unit)
    if restraints.is_rationed(game, unit):
        for side, far in ((WEST, land.west), (EAST, land.east)):
            if side not in open_banks(game, march):
                hexes = hexes.unless(far, "12.3.3", "is beyond the bank's quota")
    if on_train(game, unit):
        hexes = hexes.only(own_rails(game, unit.army), "4.8.1", "is not on a friendly railway")
        hexes = hexes.unless(obstacles(game, unit.army), "4.8.4", "is obstructed")
    return hexes


@cached_briefly
def on_foot(game: Game, march: March) -> Routes:
    through, banks = _open_hexes(game, march), open_banks(game, march)
    return find_routes(game, march.unit, points_left(game, march), through, banks)


minimum_move = numbered(stock.minimum_move, "4.2", "A unit may always move one hex")


def _rail_rate(game: Game, unit: Counter) -> int:
    return 1 if unit.is_railway_gun() else game.charts.numbers.rail_hexes_per_point


@rule(
    "4.8.3",
    "A train covers five hexes of friendly rail for a point",
    ruling="The railway gun moves ten rail hexes, and is lost if it must leave the track.",
)
def _by_rail(game: Game, unit: Counter, points: Points, through: HexSet) -> Reach:
    return game.charts.land.trains(_rail_rate(game, unit)).reach(game.hex(unit), points, through)


def ways(game: Game, march: March) -> Callable[[Hex, str | None], tuple[Points, stock.Path]]:
    """The cost and the hexes of a cheapest way from here to a hex, on one bank if that is given."""
    unit, here, points = march.unit, game.hex(march.unit), points_left(game, march)
    if on_train(game, unit):
        ride = _by_rail(game, unit, points, _open_hexes(game, march))
        return lambda hex, _: (
            (ride.cost(hex), ride.path(hex)) if hex in ride.hexes else (points, (here, hex))
        )
    routes = on_foot(game, march)
    return lambda hex, side: routes.to(hex, side) or (points, (here, hex))


def _must_unload(game: Game, unit: Counter, path: stock.Path) -> bool:
    """Whether a train that has come by this path stands before an obstacle."""
    if not game.has(unit, ENTRAINED):
        return False
    ahead = game.charts.land.railway.beside(path[-1]) - game.board.set(path)
    return bool(ahead) and ahead <= obstacles(game, unit.army)


def _stations(game: Game, march: March) -> HexSet:
    """Where a ride may end."""
    unit, through, points = march.unit, _open_hexes(game, march), points_left(game, march)
    ride = _by_rail(game, unit, points, through)
    hexes = ride.hexes - game.board.set([game.hex(unit)])
    last = hexes - ride.within(points - 1)
    stranded = game.board.set(hex for hex in last if _must_unload(game, unit, ride.path(hex)))
    hexes = through.only(hexes, "4.8.3", "is out of reach")
    return hexes.unless(stranded, "4.8.4", "leaves no point to detrain before the obstacle")


def in_reach(game: Game, march: March) -> HexSet:
    unit = march.unit
    if march.halted or _is_stuck(game, unit):
        cited = "7.5.4" if game.has(unit, GUARD) and not march.halted else "6.2"
        return game.board.all.only(game.board.none, cited, "cannot be reached: the unit is halted")
    if on_train(game, unit):
        return _stations(game, march)
    routes = on_foot(game, march)
    hexes = routes.hexes | stock.minimum_move(game, unit) if march.is_fresh else routes.hexes
    return routes.through.only(hexes - game.board.set([game.hex(unit)]), "4.2", "is out of reach")


@override(stock.destinations)
def destinations(game: Game, unit: Counter) -> HexSet:
    """A move may end in a hex that is overstacked."""
    if game.has(unit, PANICKED):
        return flight_ends(game, unit)
    march = march_of(game, unit)
    hexes = in_reach(game, march)
    if unit.army == TURKISH:
        hexes = restraints.rear_guard(game, unit, hexes)
        goal = restraints.goal(game, unit, march.trench)
        return restraints.towards(game, unit, goal, hexes) if goal else hexes
    hexes = hexes.unless(crowded_camps(game, unit), "7.5.4", "would hold too many prisoners")
    hexes = hexes.unless(kept_apart(game, unit), "4.3", "would put Arabs and prisoners together")
    hexes = hexes.unless(feuding_hexes(game, unit), "14.0", "holds another tribe")
    return towards_water(game, unit, hexes) if game.has(unit, THIRSTY) else hexes


@override(stock.reach)
def reach(game: Game, unit: Counter, points: Points, *, under_way: bool = False) -> Reach:
    """On foot, by either bank of the Jordan, or else along the rails."""
    march = march_of(game, unit)
    zoned = stock.stops_moves(game) and stock.is_in_zone(game, unit, (game.hex(unit),))
    through = game.board.none if march.halted or (under_way and zoned) else _open_hexes(game, march)
    if on_train(game, unit):
        return _by_rail(game, unit, points, through)
    return find_routes(game, unit, points, through, open_banks(game, march))


@override(stock.paths)
def paths(game: Game, unit: Counter) -> Callable[[Hex], Sequence[Hex]]:
    if game.has(unit, PANICKED):
        return flight_paths(game, unit)
    way_to = ways(game, march_of(game, unit))
    return lambda hex: way_to(hex, None)[1]


def waypoints(game: Game, march: March, ends: HexSet) -> HexSet:
    """Those of a unit's destinations that it can matter to pass through."""
    unit, avoided = march.unit, pitfalls(game, march.unit)
    steers = on_train(game, unit) or (avoided and avoided & in_reach(game, march))
    useful = game.board.all if steers else prizes(game, unit)
    if game.has(unit, THIRSTY):
        useful |= game.charts.land.water
    if (guards := game.marked(GUARD)) and can_escort(unit):
        useful |= game.occupied(unit.side) if unit in guards else game.hexes_of(guards)
    if game.has(unit, NIGHT_RIDE):
        useful |= either_bank(zones_for(game, unit))
    ends = ends.only(useful, "4.2", "is no reason to pause: use `move`")
    return ends.unless(game.board.set(march.visited), "4.2", "has been passed already")


def _exit_edge(game: Game, unit: Counter) -> HexSet:
    land, rules = game.charts.land, special_rules(game)
    if unit.army != TURKISH:
        return land.rear_edges if game.has(unit, GUARD) else game.board.none
    if rules == "damascus":
        return game.board.regions["north_exits"]
    is_time = rules == "campaign" and game.turn >= game.charts.numbers.exit_turn
    return land.north_edge if is_time and in_good_order(game, unit) else game.board.none


def ways_off(game: Game, march: March) -> HexSet:
    """The hexes from which a unit could step off the map."""
    unit, edge = march.unit, _exit_edge(game, march.unit)
    if not edge or march.halted or _is_stuck(game, unit) or game.has(unit, THIRSTY):
        return game.board.none
    step = Fraction(1, _rail_rate(game, unit)) if on_train(game, unit) else 1
    hexes = in_reach(game, march) - halting(game, zones_for(game, unit), EAST)
    way_to = ways(game, march)
    return game.board.set(
        hex
        for hex in (hexes | game.board.set([game.hex(unit)])) & edge
        if way_to(hex, None)[0] + step <= points_left(game, march)
    )


def _transfers(game: Game, march: March) -> Offers:
    unit = march.unit
    if not (others := [other for other in troops(game, game.hex(unit)) if other is not unit]):
        return []
    takes = can_escort(unit) and spare_hands(game, unit) and TAKE.name not in march.used
    hands = game.has(unit, GUARD) and HAND.name not in march.used
    return [
        TAKE.among(game.group(o for o in others if takes and game.has(o, GUARD))),
        HAND.among(
            game.group(o for o in others if hands and can_escort(o) and spare_hands(game, o))
        ),
    ]


@override(stock.destination_offers)
def destination_offers(game: Game, unit: Counter) -> Offers:
    march, ends = march_of(game, unit), stock.destinations(game, unit)
    entrained, has_a_point = game.has(unit, ENTRAINED), points_left(game, march) >= 1
    free = march.is_fresh and not march.halted and not _OPENINGS & set(march.used)
    boards = free and has_a_point and not entrained and march.trench is None
    goal = restraints.goal(game, unit, march.trench)
    must_go = goal or game.has(unit, THIRSTY) or (march.is_fresh and game.has(unit, NO_RECON))
    return [
        None if ends and must_go else DONE,
        MOVE.among(ends),
        None if goal or unit.is_ship() else VIA.among(waypoints(game, march, ends)),
        EXIT.among(ways_off(game, march)),
        RECON if free and may_reconnoitre(game, unit) else None,
        ENTRAIN if boards and may_entrain(game, unit) else None,
        DETRAIN if entrained and has_a_point else None,
        *(_transfers(game, march) if game.marked(GUARD) else ()),
    ]


async def _bank_at(game: Game, march: March, hex: Hex) -> str:
    unit, land, here = march.unit, game.charts.land, game.hex(march.unit)
    if hex in land.banks:
        return land.banks[hex]
    if hex in land.crossings:
        sides = open_banks(game, march)
    elif on_train(game, unit) or not (sides := on_foot(game, march).banks(hex)):
        sides = [bank_after(game, unit, (here, hex)) if hex in here.neighbours else EAST]
    choice = await game.choose(unit.side, "bank", lambda: [BANK.among(sides)], rule="4.5", hex=hex)
    return str(choice.argument)


def _cost_of(game: Game, march: March, path: stock.Path) -> Points:
    """What a path costs step by step. A prohibited step takes all the points that are left."""
    unit, left = march.unit, points_left(game, march)
    if on_train(game, unit):
        return Fraction(len(path) - 1, _rail_rate(game, unit))
    banks = (bank_after(game, unit, path[:count]) for count in range(1, len(path)))
    steps = zip(banks, pairwise(path), strict=True)
    costs = (mobility(game, unit, side).cost(*step) for side, step in steps)
    return sum(left if cost is None else cost for cost in costs)


async def _way(game: Game, march: March, hex: Hex) -> tuple[Points, stock.Path, str]:
    """The cost, path and final bank of a move. A patch may have given it a path of its own."""
    path, way_to = tuple(stock.paths(game, march.unit)(hex)), ways(game, march)
    cost, cheapest = way_to(hex, None)
    if path != cheapest:
        return _cost_of(game, march, path), path, bank_after(game, march.unit, path)
    side = await _bank_at(game, march, hex)
    return (*way_to(hex, side), side) if hex in game.charts.land.split else (cost, path, side)


async def _go(game: Game, march: March, goal: Hex) -> March:
    cost, path, side = await _way(game, march, goal)
    if len(path) < 2:
        return march._replace(halted=True)
    unit, land, hex = march.unit, game.charts.land, path[-1]
    stopped = hex in halting(game, zones_for(game, unit), side)
    if on_train(game, unit):
        game.mark(unit, RODE)
        stock.go(game, [unit], path, "4.8.3", BY_RAIL)
    else:
        cited = "4.6" if unit.is_ship() else "5.2" if unit.is_british_mounted() else "4.2"
        stock.go(game, [unit], path, cited)
    set_bank(game, unit, side)
    march = march._replace(
        spent=march.spent + cost, visited=march.visited + path[1:], banks=(*march.banks, side),
        halted=hex != goal or (stopped and not game.has(unit, NIGHT_RIDE)),
    )  # fmt: skip
    if stopped:
        game.mark(unit, NIGHT_RIDE, False)
    if game.has(unit, THIRSTY) and game.board.set(path[1:]) & land.water:
        game.mark(unit, THIRSTY, False)
    return _change_train(game, march, False, "4.8.4") if _must_unload(game, unit, path) else march


def _change_train(game: Game, march: March, boards: bool, cited: str) -> March:
    """To entrain or to detrain costs a point."""
    game.mark(march.unit, RODE)
    game.mark(march.unit, ENTRAINED, boards)
    game.emit(ACTED, cited, unit=march.unit, deed="entrains" if boards else "detrains")
    return march._replace(spent=march.spent + 1)


def _exit(game: Game, unit: Counter) -> None:
    if unit.army == TURKISH:
        leave_north(game, unit, "12.4.3" if special_rules(game) == "damascus" else "13.1.1")
        game.mark(unit, ENTRAINED, False)
        return
    prisoners = prisoners_of(game, unit)
    game.emit(ACTED, "7.5.4", unit=unit, deed="escorts its prisoners off the map")
    assign(game, prisoners, None)
    for prisoner in prisoners:
        to_pile(game, prisoner, "7.5.4")
    game[LEFT_FROM.of(unit)] = game.hex(unit)
    game.mark(unit, ENTRAINED, False)
    game.mark(unit, EAST_BANK, False)
    game.put(unit, ESCORTING)
    game.mark(unit, MOVED)


@override(stock.travel)
async def travel(game: Game, unit: Counter, choice: Action) -> None:
    march = march_of(game, unit)
    if choice.verb is RECON:
        game.mark(unit, RECONNOITRED)
        march = march._replace(points=stock.allowance(game, unit))
        game.emit(ACTED, "5.4.2", unit=unit, deed="reconnoitres")
    elif choice.verb in (ENTRAIN, DETRAIN):
        march = _change_train(game, march, choice.verb is ENTRAIN, "4.8.3")
    elif choice.verb is TAKE:
        hand_over(game, choice.argument, unit)
    elif choice.verb is HAND:
        hand_over(game, unit, choice.argument)
    elif choice.hex != game.hex(unit):
        march = await _go(game, march, choice.hex)
    store(game, march._replace(used=(*march.used, choice.verb.name)))


async def carry_out(game: Game, unit: Counter) -> None:
    store(game, march := march_of(game, unit))
    offers, escorted = partial(stock.destination_offers, game, unit), []
    while True:
        # A hidden unit's allowance would tell what it is.
        left: dict[str, Any] = {} if is_unseen(game, unit) else {"points": points_left(game, march)}
        choice = await game.choose(
            unit.side, "destination", offers, rule="4.2",
            always_ask=march.is_fresh or unit.is_arab(), unit=unit, hex=game.hex(unit), **left,
        )  # fmt: skip
        if choice.verb in (MOVE, VIA, EXIT):
            escorted += prisoners_of(game, unit)
        if choice.verb is not DONE:
            await stock.travel(game, unit, choice)
        march = march_of(game, unit)
        if choice.verb in (DONE, MOVE, EXIT):
            break
    game[MARCH.of(unit.side)] = ()
    game.mark(escorted, MOVED)
    if not march.is_fresh or game.has(unit, RECONNOITRED) or game.has(unit, NO_RECON):
        game.mark(unit, MOVED)
    if restraints.is_rationed(game, unit) and not march.is_fresh:
        for side in sorted(set(march.banks)):
            restraints.count_move(game, side)
    if choice.verb is EXIT and game.hex(unit) == choice.hex:
        _exit(game, unit)
    elif len(march.visited) > 1:
        game.mark(game.hex(unit), ENTERED)
