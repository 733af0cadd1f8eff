"""The Movement segment: declaring a force and giving it one order."""

from dataclasses import dataclass, field

from hexwar_core.api import (
    D10,
    DONE,
    END,
    JOIN,
    LEAVE,
    PLACE,
    SELECT,
    Action,
    EventType,
    Hex,
    Marker,
    Offers,
    UnitSet,
    rule,
    step_id,
)

from . import transport
from .charts import BOLD_ACTION, FORCED, NORMAL, STAFF
from .components import Force, Game
from .counters import DEMORALIZED, HOLDING, Counter, is_fleet, is_hq, is_riverine, is_ship
from .fog import ask, confide, only, pick
from .ground import WORKS, room_for
from .marches import Outlook, march
from .morale import total
from .operations import (
    beside,
    gather_intelligence,
    in_play,
    intelligence_offers,
    pick_sponsor,
    spend,
    sponsors,
)
from .reorganization import army_of, has_army, part
from .verbs import ARMY, DROP, ENTRENCH, FORCE, HOLD, MARCH, PLAY, PROBE, RAIL, SAIL, SPY, STACK

MOVED = Marker("moved", "phase")

DUG = EventType("dug", "{units} {units:digs|dig} at {hex}: {roll}, and {needs} is needed")
ENTRENCHED = EventType("entrenched", "Works are thrown up in {hex}")

_BUYS = {"": "", STAFF: "N", BOLD_ACTION: "F"}


@dataclass
class _Order:
    """A force while it is being declared. A unit joins or leaves once, so declaring ends."""

    force: list[Counter]
    is_army: bool
    settled: set[Counter] = field(default_factory=set)
    marker: str = ""
    sponsor: Counter | None = None
    surveyed: Outlook | None = None

    def outlook(self, game: Game) -> Outlook:
        self.surveyed = self.surveyed or Outlook(game, self.force)
        return self.surveyed


def _at_sea(game: Game, unit: Counter) -> bool:
    return game.on_map(unit) and game.hex(unit).terrain == "sea"


def ready(game: Game, own: UnitSet[Counter]) -> UnitSet[Counter]:
    """Those of a side's units in play that may start a force."""
    units = (
        game.counters.only(own, "base.move", "is not yours to move")
        .unless(game.marked(MOVED) & own, "base.move", "has moved")
        .unless(transport.too_strong_to_leave(game, ()), "27.2a", "would exceed the exit limit")
    )
    if afloat := game.occupied(game.side) & game.board.terrain("sea"):
        aboard = game.units_in(afloat) & game.such_that(is_hq)
        return units.unless(aboard, "base.fleet", "sails only with the fleet")
    return units


def _mixes(lead: Counter, unit: Counter) -> bool:
    if is_fleet(lead):
        return is_fleet(unit) or "admiral" in unit.special
    return is_riverine(unit) if is_riverine(lead) else not is_ship(unit)


def _joiners(game: Game, order: _Order, there: Force) -> UnitSet[Counter]:
    force, lead, settled = order.force, order.force[0], order.settled
    free = [u for u in there if u not in force and u not in settled and _mixes(lead, u)]
    unmoved = game.group(free) - game.marked(MOVED)
    units = game.counters.only(unmoved, "base.move", "cannot join this force")
    if order.is_army:
        return units.only(game.group(()), "base.army", "is not in the army, which collects nobody")
    if game.on_map(lead):
        return units
    barred = transport.too_strong_to_leave(game, force)
    return units.unless(barred, "27.2a", "would exceed the exit limit")


def _may_entrench(game: Game, force: Force) -> bool:
    diggers = [u for u in force if u.type == "infantry" and not game.has(u, DEMORALIZED)]
    enough = bool(diggers) and total(game, diggers) >= max(1, game.charts.numbers.entrench_cf)
    return enough and game.hex(force[0]) not in game.marked(WORKS)


def _offers(game: Game, order: _Order) -> Offers:
    force, lead, marker = order.force, order.force[0], order.marker
    changes: Offers = []
    if not marker:
        useful = () if is_fleet(lead) else (STAFF, BOLD_ACTION) if game.on_map(lead) else (STAFF,)
        fixed = len(force) == 1 or _at_sea(game, lead)
        spare = [] if fixed else [u for u in force[1:] if u not in order.settled]
        there = beside(game, lead)
        staff = [unit for unit in there if unit.rating]
        changes = [
            JOIN.among(_joiners(game, order, there)),
            LEAVE.among(spare),
            PLAY.among([m for m in useful if staff and sponsors(game, staff, m)]),
        ]
    if game.where(lead) == HOLDING:
        return [DONE, *changes, MARCH.among(transport.exits(game, force))]
    if is_fleet(lead):
        return [DONE, *changes, SAIL.among(transport.anchorages(game, force))]
    outlook = order.outlook(game)
    # The longer search comes first, since the shorter can be read off it.
    forced = FORCE.among(outlook.destinations(FORCED)) if marker != STAFF else None
    return [
        DONE,
        *changes,
        MARCH.among(outlook.destinations(NORMAL)) if marker != BOLD_ACTION else None,
        forced,
        ENTRENCH if marker != BOLD_ACTION and _may_entrench(game, force) else None,
        None if marker else RAIL.among(transport.railheads(game, force)),
        None if marker else SAIL.among(transport.landings(game, force)),
        HOLD if not marker and transport.may_withdraw(game, force) else None,
    ]


async def _declare(game: Game, order: _Order) -> Action:
    while True:
        context = {"force": tuple(order.force), "marker": order.marker}
        choice = await ask(
            game, game.side, "order", lambda: _offers(game, order), "base.move", **context
        )
        if choice.verb is PLAY:
            order.marker = choice.argument
            order.sponsor = await pick_sponsor(game, beside(game, order.force[0]), order.marker)
        elif choice.verb in (JOIN, LEAVE):
            (order.force.append if choice.verb is JOIN else order.force.remove)(choice.argument)
            order.settled.add(choice.argument)
            order.surveyed = None
        else:
            return choice


@rule("base.army", "An army may drop units along its way, unless it falls back or is impetuous")
async def plan_drops(game: Game, army: Force, goal: Hex, mode: str) -> dict[Counter, Hex]:
    drops: dict[Counter, Hex] = {}
    way = Outlook(game, army).route(goal, mode)[1:-1]
    stops = [hex for hex in way if room_for(game, army[:1], game.board.set([hex]))]

    def offers() -> Offers:
        return [DONE, DROP.among([unit for unit in army[1:] if unit not in drops])]

    while stops and len(drops) < len(army) - 1:
        choice = await ask(game, game.side, "drop", offers, "base.army", way=way)
        if choice.verb is DONE:
            break
        unit = choice.argument
        drops[unit] = await pick(game, "drop at", PLACE, stops, "base.army", unit=unit)
    return drops


@rule("base.entrench", "2 CF of good-order infantry may entrench instead of moving, on 6 or more")
async def entrench(game: Game, force: Force, bought: bool) -> None:
    side, hex, needs = game.side, game.hex(force[0]), game.charts.numbers.entrench_roll
    if not bought:
        roll = await game.roll(D10, "entrench", hex, seen_by=only(game, side))
        facts = {"hex": hex, "roll": f"roll {roll}", "needs": needs}
        confide(game, side, DUG, "base.entrench", units=tuple(force), **facts)
        if roll < needs:
            return
    game.mark(hex, WORKS)
    game.emit(ENTRENCHED, "base.entrench", hex=hex)


async def _carry_out(game: Game, order: _Order, choice: Action) -> None:
    force, verb, bought = order.force, choice.verb, _BUYS[order.marker]
    mode, drops = FORCED if verb is FORCE else NORMAL, {}
    if order.is_army and verb in (MARCH, FORCE):
        drops = await plan_drops(game, force, choice.hex, mode)
    if order.sponsor and verb is not DONE:
        spend(game, order.sponsor, order.marker)
    if verb is MARCH and not game.on_map(force[0]):
        await transport.leave_holding_area(game, force, choice.hex, bought)
    elif verb in (MARCH, FORCE):
        await march(game, order.outlook(game), choice.hex, mode, bought, drops)
    elif verb is RAIL:
        transport.go_by_rail(game, force, choice.hex)
    elif verb is SAIL:
        await transport.sail(game, force, choice.hex)
    elif verb is HOLD:
        transport.enter_holding_area(game, force)
    elif verb is ENTRENCH:
        await entrench(game, force, bool(bought))


def _first_force(game: Game, choice: Action) -> list[Counter]:
    if choice.verb is SELECT:
        unit = choice.argument
        # An admiral at sea has nowhere else to be.
        aboard = beside(game, unit) if _at_sea(game, unit) else ()
        return [unit, *(other for other in aboard if other is not unit)]
    if choice.verb is ARMY:
        units = army_of(game, choice.argument)
    else:
        units = [unit for unit in game.stack(choice.hex) if not is_ship(unit)]
    return [unit for unit in units if not game.has(unit, MOVED)]


@step_id("move_force")
async def move_force(game: Game) -> bool:
    def offers() -> Offers:
        own = in_play(game, game.side)
        units = ready(game, own)
        troops = (units & game.units()) - game.such_that(is_ship)
        armies = [hq for hq in troops & game.such_that(is_hq) if has_army(game, hq)]
        starts = [SELECT.among(units), STACK.among(game.hexes_of(troops)), ARMY.among(armies)]
        return [END, *starts, *intelligence_offers(game, own)]

    choice = await ask(game, game.side, "movement", offers, "base.move")
    if choice.verb in (SPY, PROBE):
        await gather_intelligence(game, choice)
    elif choice.verb is not END:
        order = _Order(_first_force(game, choice), choice.verb is ARMY)
        neighbours = beside(game, order.force[0])
        await _carry_out(game, order, await _declare(game, order))
        game.mark([unit for unit in order.force if game.steps(unit)], MOVED)
        part(game, neighbours)
    return choice.verb is not END
