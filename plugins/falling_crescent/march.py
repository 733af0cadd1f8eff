"""One unit's move: on foot, by rail, with prisoners, or off the map."""

from functools import partial
from typing import Any

from hexwar_core.api import DONE, MOVE, Action, EventType, Hex, Offers, Var, Verb, override, stock

from . import restraints
from .casualties import ESCORTING, assign, can_escort, hand_over, prisoners_of, spare_hands, to_pile
from .cavalry import NO_RECON, THIRSTY, may_reconnoitre
from .components import Game
from .counters import (
    EAST_BANK,
    ENTRAINED,
    GUARD,
    MOVED,
    RECONNOITRED,
    TURKISH,
    Counter,
    is_arab,
    is_british_mounted,
    is_ship,
)
from .destinations import (
    MARCH,
    NIGHT_RIDE,
    March,
    march_of,
    on_foot,
    on_train,
    open_banks,
    points_left,
    store,
    way_to,
    waypoints,
    ways_off,
)
from .fog import is_unseen
from .ground import bank_after, halting
from .land import BANKS, EAST
from .network import obstacles
from .panics import EXIT, leave_north
from .places import BY_RAIL
from .railways import RODE, may_entrain
from .stacking import ENTERED
from .units import set_bank, special_rules, troops
from .zones import zones_for

VIA, BANK = Verb("via", "hex"), Verb("bank", BANKS)
RECON, ENTRAIN, DETRAIN = Verb("recon"), Verb("entrain"), Verb("detrain")
TAKE, HAND = Verb("take", "unit"), Verb("hand", "unit")

ACTED = EventType("acted", "{unit} {deed}")

_OPENINGS = {RECON.name, ENTRAIN.name, DETRAIN.name}
"""A unit that has used one of these verbs may no longer reconnoitre or entrain."""

LEFT_FROM = Var[Hex | None]("left_from", None)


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
        None if goal or is_ship(unit) else VIA.among(waypoints(game, march, ends)),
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


async def _go(game: Game, march: March, hex: Hex) -> March:
    unit, land, side = march.unit, game.charts.land, await _bank_at(game, march, hex)
    cost, path = way_to(game, march, hex, side if hex in land.split else None)
    stopped = hex in halting(game, zones_for(game, unit), side)
    if on_train(game, unit):
        game.mark(unit, RODE)
        stock.go(game, [unit], path, "4.8.3", BY_RAIL)
    else:
        cited = "4.6" if is_ship(unit) else "5.2" if is_british_mounted(unit) else "4.2"
        stock.go(game, [unit], path, cited)
    set_bank(game, unit, side)
    march = march._replace(
        spent=march.spent + cost, visited=march.visited + path[1:], banks=(*march.banks, side),
        halted=stopped and not game.has(unit, NIGHT_RIDE),
    )  # fmt: skip
    if stopped:
        game.mark(unit, NIGHT_RIDE, False)
    if game.has(unit, THIRSTY) and game.board.set(path[1:]) & land.water:
        game.mark(unit, THIRSTY, False)
    ahead = land.railway.beside(hex) - game.board.set(path) if game.has(unit, ENTRAINED) else None
    blocked = ahead and ahead <= obstacles(game, unit.army)
    return _change_train(game, march, False, "4.8.4") if blocked else march


def _change_train(game: Game, march: March, boards: bool, cited: str) -> March:
    """To entrain or to detrain costs a point."""
    game.mark(march.unit, RODE)
    game.mark(march.unit, ENTRAINED, boards)
    game.emit(ACTED, cited, unit=march.unit, deed="entrains" if boards else "detrains")
    return march._replace(spent=march.spent + min(1, points_left(game, march)))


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
            always_ask=march.is_fresh or is_arab(unit), unit=unit, hex=game.hex(unit), **left,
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
    if restraints.is_rationed(game, unit) and not march.is_fresh:
        for side in sorted(set(march.banks)):
            restraints.count_move(game, side)
    if choice.verb is EXIT:
        _exit(game, unit)
    elif len(march.visited) > 1:
        game.mark(game.hex(unit), ENTERED)
