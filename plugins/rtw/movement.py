"""The part for movement: declaring a force, and giving it one order."""

from dataclasses import dataclass, field
from functools import partial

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
    HexSet,
    Offers,
    Part,
    UnitSet,
    Var,
    override,
    rule,
    stock,
)

from . import transport
from .charts import BOLD_ACTION, FORCED, NORMAL, STAFF
from .components import Force, Game
from .counters import DEMORALIZED, SIDES, Counter, is_fleet, is_hq, is_riverine, is_ship
from .fog import ask, confide, only, pick
from .ground import MARCHING, WORKS, force_of, room_for
from .marches import march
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
from .routes import allowance, outlook_of
from .verbs import ARMY, DROP, ENTRENCH, FORCE, HOLD, MARCH, PLAY, PROBE, RAIL, SAIL, SPY, STACK

MOVEMENT = Part(
    "movement",
    allowance,
    not_lent="its forces roll on the March Table, by their class of troops",
    not_borrowed="its railways, sea routes and holding areas are part of its moves",
)

_AS_ARMY = {side: Var("as_army", False, "phase", secret=True).of(side) for side in SIDES}

DUG = EventType("dug", "{units} {units:digs|dig} at {hex}: {roll}, and {needs} is needed")
ENTRENCHED = EventType("entrenched", "Works are thrown up in {hex}")

_BUYS = {"": "", STAFF: "N", BOLD_ACTION: "F"}


@dataclass
class _Order:
    """What has been declared so far. A unit joins or leaves once, so declaring ends."""

    settled: set[Counter] = field(default_factory=set)
    marker: str = ""
    sponsor: Counter | None = None


@override(stock.moves_in_secret)
def moves_in_secret(game: Game) -> bool:
    return game.options.fog.enabled


def _at_sea(game: Game, unit: Counter) -> bool:
    return game.on_map(unit) and game.hex(unit).terrain == "sea"


@override(stock.movers)
def movers(game: Game) -> UnitSet[Counter]:
    """The units that may start a force, on the map or in the holding area."""
    units = (
        game.counters.only(in_play(game, game.side), "base.move", "is not yours to move")
        .unless(game.marked(stock.SELECTED), "base.move", "has moved")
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


def _joiners(game: Game, force: Force, others: Force) -> UnitSet[Counter]:
    lead, units = force[0], game.counters
    if game[_AS_ARMY[lead.side]]:
        return units.unless(units, "base.army", "is not in the army, which collects nobody")
    able = game.group([unit for unit in others if _mixes(lead, unit)])
    if able := able - game.marked(stock.SELECTED):
        if not game.on_map(lead):
            barred = transport.too_strong_to_leave(game, force) & able
            units = units.unless(barred, "27.2a", "would exceed the exit limit")
        able &= stock.movers(game)
    return units.only(able, "base.move", "cannot join this force")


@override(stock.destinations)
@rule("36.2b", "Riverines, like troops, may use normal or forced march", provenance="rulebook")
def destinations(game: Game, unit: Counter) -> HexSet:
    """Where a unit and its force may be sent: by a forced march or, for a fleet, sail."""
    force = force_of(game, unit)
    if is_fleet(force[0]):
        return transport.anchorages(game, force)
    if not game.on_map(unit):
        return transport.exits(game, force)
    return outlook_of(game, force[0]).destinations(game, FORCED)


def _may_entrench(game: Game, force: Force) -> bool:
    diggers = [u for u in force if u.type == "infantry" and not game.has(u, DEMORALIZED)]
    enough = total(game, diggers) >= max(1, game.charts.numbers.entrench_cf)
    return enough and game.hex(force[0]) not in game.marked(WORKS)


def _changes(game: Game, force: Force, order: _Order) -> Offers:
    """Who may join or leave a force, and which markers may be played on it."""
    lead, there = force[0], beside(game, force[0])
    if len(there) == 1 and not lead.rating:
        return []
    free = [unit for unit in there if unit is not lead and unit not in order.settled]
    staff, markers = [unit for unit in there if unit.rating], []
    if staff and not is_fleet(lead):
        useful = (STAFF, BOLD_ACTION) if game.on_map(lead) else (STAFF,)
        markers = [marker for marker in useful if sponsors(game, staff, marker)]
    return [
        JOIN.among(_joiners(game, force, [unit for unit in free if unit not in force])),
        LEAVE.among([unit for unit in force if unit in free and not _at_sea(game, unit)]),
        PLAY.among(markers),
    ]


def _offers(game: Game, force: Force, order: _Order) -> Offers:
    lead, marker = force[0], order.marker
    changes = [] if marker else _changes(game, force, order)
    hexes = stock.destinations(game, lead)
    if is_fleet(lead) or not game.on_map(lead):
        return [DONE, *changes, (SAIL if is_fleet(lead) else MARCH).among(hexes)]
    return [
        DONE,
        *changes,
        MARCH.among(outlook_of(game, lead).near(game, hexes, NORMAL))
        if marker != BOLD_ACTION
        else None,
        FORCE.among(hexes) if marker != STAFF else None,
        ENTRENCH if marker != BOLD_ACTION and _may_entrench(game, force) else None,
        None if marker else RAIL.among(transport.railheads(game, force)),
        None if marker else SAIL.among(transport.landings(game, force)),
        HOLD if not marker and transport.may_withdraw(game, force) else None,
    ]


async def _declare(game: Game, lead: Counter, order: _Order) -> Action:
    while True:
        force = force_of(game, lead)
        choice = await ask(
            game, lead.side, "destination", partial(_offers, game, force, order), "base.move",
            unit=lead, units=force, marker=order.marker,
        )  # fmt: skip
        if choice.verb is PLAY:
            order.marker = choice.argument
            order.sponsor = await pick_sponsor(game, beside(game, lead), order.marker)
        elif choice.verb in (JOIN, LEAVE):
            unit = choice.argument
            others = tuple(other for other in force if other is not unit)
            game[MARCHING[lead.side]] = (*others, unit) if choice.verb is JOIN else others
            order.settled.add(unit)
        else:
            return choice


@rule("base.army", "An army may drop units along its way, unless it falls back or is impetuous")
async def plan_drops(game: Game, army: Force, goal: Hex, mode: str) -> dict[Counter, Hex]:
    drops: dict[Counter, Hex] = {}
    way = outlook_of(game, army[0]).route(game, goal, mode)[1:-1]
    roomy = room_for(game, army[:1], game.board.set(way))
    stops = [hex for hex in way if hex in roomy]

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


async def _carry_out(game: Game, force: Force, order: _Order, choice: Action) -> None:
    verb, bought = choice.verb, _BUYS[order.marker]
    mode, drops = FORCED if verb is FORCE else NORMAL, {}
    if verb in (MARCH, FORCE) and game[_AS_ARMY[game.side]]:
        drops = await plan_drops(game, force, choice.hex, mode)
    if order.sponsor and verb is not DONE:
        spend(game, order.sponsor, order.marker)
    if verb is MARCH and not game.on_map(force[0]):
        await transport.leave_holding_area(game, force, choice.hex, bought)
    elif verb in (MARCH, FORCE):
        await march(game, outlook_of(game, force[0]), choice.hex, mode, bought, drops)
    elif verb is RAIL:
        transport.go_by_rail(game, force, choice.hex)
    elif verb is SAIL:
        await transport.sail(game, force, choice.hex)
    elif verb is HOLD:
        transport.enter_holding_area(game, force)
    elif verb is ENTRENCH:
        await entrench(game, force, bool(bought))


@override(stock.move_unit)
async def move_force(game: Game, unit: Counter) -> bool:
    order, start, neighbours = _Order(), game.where(unit), beside(game, unit)
    choice = await _declare(game, unit, order)
    force = force_of(game, unit)
    await _carry_out(game, force, order, choice)
    game.mark(filter(game.steps, force), stock.SELECTED)
    part(game, neighbours)
    return game.where(unit) != start


@override(stock.mover_offers)
def mover_offers(game: Game) -> Offers:
    units = stock.movers(game)
    troops = (units & game.units()) - game.such_that(is_ship)
    armies = [hq for hq in troops & game.such_that(is_hq) if has_army(game, hq)]
    starts = [SELECT.among(units), STACK.among(game.hexes_of(troops)), ARMY.among(armies)]
    return [END, *starts, *intelligence_offers(game)]


def _first_force(game: Game, choice: Action) -> tuple[Counter, ...]:
    if choice.verb is SELECT:
        unit = choice.argument
        # An admiral at sea has nowhere else to be.
        aboard = beside(game, unit) if _at_sea(game, unit) else ()
        return (unit, *(other for other in aboard if other is not unit))
    units = army_of(game, choice.argument) if choice.verb is ARMY else game.stack(choice.hex)
    free = stock.movers(game) if len(units) > 1 else units
    return tuple(unit for unit in units if unit in free and not is_ship(unit))


@override(stock.give_order)
async def give_order(game: Game, choice: Action) -> bool:
    if choice.verb in (SPY, PROBE):
        await gather_intelligence(game, choice)
    elif choice.verb is not END:
        force, as_army = MARCHING[game.side], _AS_ARMY[game.side]
        game[force], game[as_army] = _first_force(game, choice), choice.verb is ARMY
        await stock.move_unit(game, game[force][0])
        game[force], game[as_army] = (), False
    return choice.verb is not END
