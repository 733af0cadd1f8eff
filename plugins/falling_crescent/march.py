"""One unit's move: on foot, by rail, with prisoners, or off the map."""

from fractions import Fraction
from typing import Any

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
    rule,
)

from . import restraints
from .cards import in_effect
from .casualties import (
    ESCORTING,
    assign,
    can_escort,
    hand_over,
    prisoners_in,
    prisoners_of,
    spare_hands,
    to_pile,
)
from .cavalry import NO_RECON, THIRSTY, is_halved, may_reconnoitre, towards_water
from .components import Game
from .counters import (
    DISRUPTED,
    EAST_BANK,
    ENTRAINED,
    FRENCH,
    GUARD,
    MOVED,
    RECONNOITRED,
    STRIPPED,
    TURKISH,
    Counter,
    is_arab,
    is_british_mounted,
    is_railway_gun,
    is_ship,
)
from .fog import unseen
from .ground import (
    WITHDRAWING,
    Routes,
    banks_for,
    feuding_hexes,
    halts,
    is_locked,
    steps_from,
    voluntary_entry,
)
from .land import BANKS, EAST, WEST
from .network import obstacles, own_rails
from .panics import EXIT, leave_north
from .places import go, prizes
from .railways import RODE, carries_prisoners, has_seats, may_entrain
from .stacking import ENTERED
from .supply import moves_unsupplied
from .units import bank, in_good_order, special_rules, troops
from .zones import either_bank, zones_for

VIA, BANK = Verb("via", "hex"), Verb("bank", BANKS)
RECON, ENTRAIN, DETRAIN = Verb("recon"), Verb("entrain"), Verb("detrain")
TAKE, HAND = Verb("take", "unit"), Verb("hand", "unit")

BY_RAIL = EventType("railed", "{units} goes by rail from {origin} to {hex}")
ACTED = EventType("acted", "{unit} {deed}")

HURRIED, LORRIES = Marker("hurried", "turn"), Marker("lorries", "turn")
NIGHT_RIDE = Marker("night_ride", "turn")
LEFT_FROM = Var[Hex | None]("left_from", None)


@rule("4.9", "A disrupted unit moves at half its allowance, and no less if also out of supply")
def _slowed(game: Game, unit: Counter) -> bool:
    if is_british_mounted(unit):
        return is_halved(game, unit)
    return game.has(unit, DISRUPTED) or moves_unsupplied(game, unit)


def allowance(game: Game, unit: Counter) -> int:
    points = unit.recon if game.has(unit, RECONNOITRED) else unit.move
    if game.has(unit, STRIPPED):
        points = game.charts.numbers.stripped_allowance
    if _slowed(game, unit):
        points //= 2
    points += 2 * game.has(unit, HURRIED) + 4 * game.has(unit, LORRIES)
    if is_arab(unit):
        return points + 3 * in_effect(game, "Desert Ride")
    french_horse = unit.nation == FRENCH and unit.type == "cavalry"
    return points + 3 * (french_horse and in_effect(game, "Chasseurs"))


class March:
    """A move in progress. `via` goes part of the way, and `move` the rest."""

    def __init__(self, game: Game, unit: Counter) -> None:
        self.game, self.unit, self.points = game, unit, allowance(game, unit)
        self.spent: Points = 0
        self.visited = [game.hex(unit)]
        self.banks = {bank(game, unit)}
        self.halted = is_locked(game, unit)
        self.thirsty = game.has(unit, THIRSTY)
        self.withdrawing = game.has(unit, WITHDRAWING) and bank(game, unit) == WEST
        self.used: set[Verb] = set()
        self._routes: Routes | None = None

    @property
    def fresh(self) -> bool:
        return len(self.visited) == 1 and not self.spent

    @property
    def on_train(self) -> bool:
        return self.game.has(self.unit, ENTRAINED) or is_railway_gun(self.unit)

    @property
    def left(self) -> Points:
        points = self.points
        if self.game.has(self.unit, GUARD):
            points = min(points, self.game.charts.numbers.guard_allowance)
        return points - self.spent

    def is_stuck(self) -> bool:
        game, unit = self.game, self.unit
        if self.halted:
            return True
        if not game.has(unit, GUARD):
            return is_railway_gun(unit) and not has_seats(game, unit)
        tired = any(game.has(prisoner, MOVED) for prisoner in prisoners_of(game, unit))
        no_train = self.on_train and not (carries_prisoners(game) and has_seats(game, unit))
        return tired or no_train or not can_escort(unit) or not in_good_order(game, unit)

    def through(self) -> HexSet:
        game, unit = self.game, self.unit
        hexes = voluntary_entry(game, unit)
        if restraints.is_rationed(game, unit):
            land = game.charts.land
            for side, far in ((WEST, land.west), (EAST, land.east)):
                if side not in self.banks and not restraints.has_quota(game, side):
                    hexes = hexes.unless(far | land.jordan, "12.3.3", "is beyond the bank's quota")
        if self.on_train:
            hexes = hexes.only(own_rails(game, unit.army), "4.8.1", "is not on a friendly railway")
            hexes = hexes.unless(obstacles(game, unit.army), "4.8.4", "is obstructed")
        return hexes

    def routes(self) -> Routes:
        if self._routes is None:
            self._routes = Routes(self.game, self.unit, self.left, self.through())
        return self._routes

    def forget_routes(self) -> None:
        self._routes = None

    def rail_rate(self) -> int:
        return 1 if is_railway_gun(self.unit) else self.game.charts.numbers.rail_hexes_per_point

    def way_to(self, hex: Hex, side: str | None = None) -> tuple[Points, tuple[Hex, ...]]:
        here = self.game.hex(self.unit)
        if hex == here:
            return 0, (here,)
        if self.on_train:
            path = _by_rail(self.game, self).path(hex)
            return Fraction(len(path) - 1, self.rail_rate()), path
        routes = self.routes()
        if hex in routes.hexes and (side is None or side in routes.banks(hex)):
            return routes.to(hex, side)
        return self.left, (here, hex)


@rule(
    "4.8.3",
    "A unit that starts on a friendly rail pays a point to entrain or detrain, and a fifth a hex",
    ruling="The railway gun moves ten rail hexes, and is lost if it must leave the track.",
)
def _by_rail(game: Game, march: March) -> Reach:
    hexes = march.left * march.rail_rate()
    return game.charts.land.railway.reach(game.hex(march.unit), hexes, march.through())


@rule("4.2", "A unit pays for each hex that it enters, but may always move one hex")
def _on_foot(game: Game, march: March) -> HexSet:
    hexes, unit = march.routes().hexes, march.unit
    if not march.fresh:
        return hexes
    steps = steps_from(game, unit, game.hex(unit), bank(game, unit))
    return hexes | game.board.set(hex for hex, _ in steps)


def _in_reach(game: Game, march: March) -> HexSet:
    unit, cited = march.unit, "4.8.3" if march.on_train else "4.2"
    here = game.board.set([game.hex(unit)])
    if march.is_stuck():
        cited = "7.5.4" if game.has(unit, GUARD) and not march.halted else "6.2"
        return game.board.all.only(game.board.none, cited, "cannot be reached: the unit is halted")
    reach = _by_rail(game, march).hexes if march.on_train else _on_foot(game, march)
    return march.through().only(reach - here, cited, "is out of reach")


def _ends(game: Game, march: March, hexes: HexSet) -> HexSet:
    """Those of the hexes in reach in which the move may end."""
    unit = march.unit
    if march.withdrawing:
        return restraints.eastward(game, unit, hexes)
    if unit.army == TURKISH:
        return restraints.rear_guard(game, unit, hexes)
    if game.has(unit, GUARD):
        room = game.charts.numbers.prisoners_per_hex - len(prisoners_of(game, unit))
        camps = game.hexes_of(game.marked(GUARD))
        full = game.board.set(hex for hex in camps if len(prisoners_in(game, hex)) > room)
        hexes = hexes.unless(full, "7.5.4", "would hold too many prisoners")
    hexes = hexes.unless(feuding_hexes(game, unit), "14.0", "holds another tribe")
    return towards_water(game, unit, hexes) if march.thirsty else hexes


def _waypoints(game: Game, march: March, ends: HexSet) -> HexSet:
    """The hexes that it can matter to pass through."""
    unit = march.unit
    if is_ship(unit) or march.withdrawing:
        return game.board.none
    useful = game.board.all if march.on_train else prizes(game, unit)
    if is_arab(unit):
        # A cheapest path through Damascus can cost 25 points (13.1.1), so they may steer round it.
        useful |= game.board.within(game.board.regions["damascus"], 1)
    if march.thirsty:
        useful |= game.charts.land.water
    if can_escort(unit) and game.marked(GUARD):
        useful |= game.hexes_of(game.marked(GUARD))
        if game.has(unit, GUARD):
            useful |= game.occupied(unit.side)
    if game.has(unit, NIGHT_RIDE):
        useful |= either_bank(zones_for(game, unit))
    ends = ends.only(useful, "4.2", "is no reason to pause: use `move`")
    return ends.unless(game.board.set(march.visited), "4.2", "has been passed already")


def _exits(game: Game, march: March, hexes: HexSet) -> HexSet:
    unit, land, rules = march.unit, game.charts.land, special_rules(game)
    if game.has(unit, GUARD):
        edge = land.rear_edges
    elif unit.army == TURKISH and rules == "damascus":
        edge = game.board.regions["north_exits"]
    elif unit.army == TURKISH and rules == "campaign" and in_good_order(game, unit):
        edge = land.north_edge if game.turn >= game.charts.numbers.exit_turn else game.board.none
    else:
        return game.board.none
    if march.is_stuck():
        return game.board.none
    here, zones = game.hex(unit), zones_for(game, unit)
    step = Fraction(1, march.rail_rate()) if march.on_train else 1
    return game.board.set(
        hex
        for hex in (hexes | game.board.set([here])) & edge
        if march.way_to(hex)[0] + step <= march.left
        and (hex == here or not halts(game, zones, hex, EAST))
    )


def _transfers(game: Game, march: March) -> Offers:
    unit = march.unit
    others = [other for other in troops(game, game.hex(unit)) if other is not unit]
    takes = can_escort(unit) and spare_hands(game, unit) and TAKE not in march.used
    hands = game.has(unit, GUARD) and HAND not in march.used
    return [
        TAKE.among(game.group(o for o in others if takes and game.has(o, GUARD))),
        HAND.among(
            game.group(o for o in others if hands and can_escort(o) and spare_hands(game, o))
        ),
    ]


def _offers(game: Game, march: March) -> Offers:
    unit, hexes = march.unit, _in_reach(game, march)
    ends, entrained = _ends(game, march, hexes), game.has(unit, ENTRAINED)
    free = march.fresh and not march.halted and not march.used & {ENTRAIN, DETRAIN, RECON}
    must_go = march.thirsty or march.withdrawing or (march.fresh and game.has(unit, NO_RECON))
    return [
        None if ends and must_go else DONE,
        MOVE.among(ends),
        VIA.among(_waypoints(game, march, ends)),
        EXIT.among(_exits(game, march, hexes)),
        RECON if free and may_reconnoitre(game, unit) else None,
        ENTRAIN if free and march.left >= 1 and not entrained and may_entrain(game, unit) else None,
        DETRAIN if entrained and march.left >= 1 else None,
        *(_transfers(game, march) if game.marked(GUARD) else ()),
    ]


async def _bank_at(game: Game, march: March, hex: Hex) -> str:
    unit, land = march.unit, game.charts.land
    if hex not in land.jordan:
        return WEST if hex in land.west else EAST
    if hex in land.crossings:
        sides = list(banks_for(game, unit))
    else:
        steps = dict(steps_from(game, unit, game.hex(unit), bank(game, unit)))
        sides = (not march.on_train and march.routes().banks(hex)) or [steps.get(hex, EAST)]
    choice = await game.choose(unit.side, "bank", lambda: [BANK.among(sides)], rule="4.5", hex=hex)
    return str(choice.argument)


async def _travel(game: Game, march: March, hex: Hex) -> None:
    unit, land = march.unit, game.charts.land
    if hex == game.hex(unit):
        return
    side = await _bank_at(game, march, hex)
    cost, path = march.way_to(hex, side if hex in land.split else None)
    stopped = halts(game, zones_for(game, unit), hex, side)
    if march.on_train:
        game.mark(unit, RODE)
        go(game, unit, path, side, "4.8.3", BY_RAIL)
    else:
        cited = "4.6" if is_ship(unit) else "5.2" if is_british_mounted(unit) else "4.2"
        go(game, unit, path, side, cited)
    march.spent += cost
    march.visited += path[1:]
    march.banks.add(side)
    march.thirsty = march.thirsty and not game.board.set(path[1:]) & land.water
    march.halted = stopped and not game.has(unit, NIGHT_RIDE)
    if stopped:
        game.mark(unit, NIGHT_RIDE, False)
    ahead = land.railway.beside(hex) - game.board.set(path) if game.has(unit, ENTRAINED) else None
    if ahead and ahead <= obstacles(game, unit.army):
        _detrain(game, march, "4.8.4")


def _detrain(game: Game, march: March, cited: str) -> None:
    march.spent += min(1, march.left)
    game.mark(march.unit, RODE)
    game.mark(march.unit, ENTRAINED, False)
    game.emit(ACTED, cited, unit=march.unit, deed="detrains")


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


def _act(game: Game, march: March, choice: Action) -> None:
    unit = march.unit
    march.used.add(choice.verb)
    if choice.verb is RECON:
        game.mark(unit, RECONNOITRED)
        march.points = allowance(game, unit)
        game.emit(ACTED, "5.4.2", unit=unit, deed="reconnoitres")
    elif choice.verb is ENTRAIN:
        march.spent += 1
        game.mark(unit, ENTRAINED)
        game.mark(unit, RODE)
        game.emit(ACTED, "4.8.3", unit=unit, deed="entrains")
    elif choice.verb is DETRAIN:
        _detrain(game, march, "4.8.3")
    elif choice.verb is TAKE:
        hand_over(game, choice.argument, unit)
    else:
        hand_over(game, unit, choice.argument)


async def carry_out(game: Game, unit: Counter) -> None:
    march, escorted = March(game, unit), []
    while True:
        # A hidden unit's allowance would tell what it is.
        hidden = unit in unseen(game, game.opponent(unit.side))
        points: dict[str, Any] = {} if hidden else {"points": march.left}
        choice = await game.choose(
            unit.side, "move", lambda: _offers(game, march),
            rule="4.2", always_ask=march.fresh or is_arab(unit),
            unit=unit, hex=game.hex(unit), **points,
        )  # fmt: skip
        if choice.verb in (MOVE, VIA, EXIT):
            escorted += prisoners_of(game, unit)
            await _travel(game, march, choice.hex)
        elif choice.verb is not DONE:
            _act(game, march, choice)
        if choice.verb in (DONE, MOVE, EXIT):
            break
        march.forget_routes()
    game.mark(escorted, MOVED)
    game.mark(game.hex(unit), ENTERED)
    if restraints.is_rationed(game, unit) and not march.fresh:
        for side in sorted(march.banks):
            restraints.count_move(game, side)
    if choice.verb is EXIT:
        _exit(game, unit)
