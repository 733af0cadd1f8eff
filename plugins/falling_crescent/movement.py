"""The three movement phases: who may move, who must, and what interrupts."""

from functools import partial

from hexwar_core.api import (
    DONE,
    END,
    SELECT,
    Action,
    Hex,
    HexMarker,
    Offers,
    Part,
    Var,
    numbered,
    override,
    rule,
    stock,
)

from . import restraints, titles
from .cards import PLAY
from .components import Game, Units
from .counters import BRITISH, ENTRAINED, MOVED, PANICKED, TURKISH, Counter
from .march import carry_out, in_reach, march_of, store
from .morale import ABANDON, abandon, flee, may_abandon
from .places import claim
from .reinforcements import RISEN, bring_substitute, rise
from .scenarios import arab_side, frozen
from .supply import NO_RECON, check_water, left_out, must_check
from .units import clear, nearest

ENDED = Var("ended", False, "phase")
_RELIEVED = HexMarker("relieved", "phase")


@override(stock.moving_side)
def acting_side(game: Game) -> str | None:
    """Allies take their part of a phase one after the other."""
    for side in game.team(game.side):
        if not game[ENDED.of(side)]:
            return side
    return None


def in_turn(game: Game) -> str:
    """The side whose part of the phase it is."""
    return stock.moving_side(game) or game.side


async def interrupt(game: Game) -> bool:
    """Settle one thing that the last move or combat has set off, and say whether there was one."""
    if await claim(game) or await rise(game) or await bring_substitute(game):
        return True
    if not (risen := game.marked(RISEN) & game.units()):
        return False
    choice = await game.choose(
        arab_side(game), "uprising", lambda: [DONE, SELECT.among(risen)], rule="11.1.1"
    )
    if choice.verb is DONE:
        clear(game, RISEN)
    else:
        game.mark(choice.argument, RISEN, False)
        await stock.move_unit(game, choice.argument)
    return True


@rule("5.4", "Cavalry-type units, Arab leaders and dummies may move in either British phase")
def _exploiters(game: Game) -> Units:
    return game.such_that(Counter.moves_in_either_phase)


@override(stock.movers)
@rule("5.4.1", "A unit moves in only one phase of a turn, and to stay put is not to move")
def movers(game: Game) -> Units:
    side, (waiting, cited) = in_turn(game), frozen(game, game.side)
    units = (
        game.counters.only(game.units(side), "4.2", "is not one of your units on the map")
        .unless(
            game.marked(MOVED), "5.4.1" if game.side == BRITISH else "4.2", "has moved this turn"
        )
        .unless(game.marked(stock.SELECTED), "4.2", "has had its move in this phase")
        .unless(waiting, cited, "may not move yet")
        .unless(left_out(game), "5.1.2", "stayed out of its stack's roll for water")
    )
    if game.phase == "Cavalry movement":
        return units.only(_exploiters(game), "5.4", "moves only in the Infantry Movement phase")
    if side == TURKISH:
        units = units.unless(restraints.pinned_sanders(game), "12.1.3", "has not been alarmed")
        units = units.unless(restraints.held_back(game), "12.3.3", "is held back")
    return units


def obliged(game: Game) -> Units:
    """Units in panic, short of water or ordered east must move before the phase ends."""
    return game.marked(PANICKED) | game.marked(NO_RECON) | restraints.still_to_cross(game)


@override(stock.mover_offers)
def mover_offers(game: Game) -> Offers:
    side, units = in_turn(game), stock.movers(game)
    return [
        None if units & obliged(game) else END,
        SELECT.among(units),
        ABANDON.among(may_abandon(game) & units) if side == TURKISH else None,
        PLAY.among(titles.playable(game, side)),
    ]


@override(stock.give_order)
async def give_order(game: Game, choice: Action) -> bool:
    """`end` ends only one ally's part of the phase."""
    if choice.verb is END:
        game[ENDED.of(in_turn(game))] = True
    elif choice.verb is PLAY:
        await titles.play(game, in_turn(game), choice.argument)
    elif choice.verb is ABANDON:
        abandon(game, choice.argument)
    else:
        await stock.move_unit(game, choice.argument)
    return True


@override(stock.move_unit)
async def move_unit(game: Game, unit: Counter) -> bool:
    start = game.hex(unit)
    if must_check(game, unit):
        await check_water(game, unit, list(stock.movers(game)))
    game.mark(unit, stock.SELECTED)
    if game.has(unit, PANICKED):
        game.mark(unit, MOVED)
        await flee(game, unit)
    else:
        await carry_out(game, unit)
    return game.where(unit) != start


def _relief_offers(game: Game, units: Units, trench: Hex) -> Offers:
    able = game.group(unit for unit in units if trench in in_reach(game, march_of(game, unit)))
    able = able or units & game.units_in(nearest(game, trench, game.hexes_of(units)))
    return [SELECT.among(units.only(able, "12.3.3", "is too far from the empty trench"))]


async def _relieve(game: Game, trench: Hex) -> None:
    """12.3.3: send a unit to a front trench that has been emptied."""
    game.mark(trench, _RELIEVED)
    unfit = game.marked(PANICKED) | game.marked(ENTRAINED) | game.such_that(Counter.is_railway_gun)
    if units := stock.movers(game) - unfit:
        offers = partial(_relief_offers, game, units, trench)
        choice = await game.choose(
            TURKISH, "relief", offers, rule="12.3.3", always_ask=True, hex=trench
        )
        store(game, march_of(game, choice.argument)._replace(trench=trench))
        await stock.move_unit(game, choice.argument)


@override(stock.interruption)
async def interruption(game: Game) -> bool:
    if await interrupt(game):
        return True
    if due := restraints.empty_trenches(game) - game.marked(_RELIEVED):
        await _relieve(game, due[0])
    return bool(due)


move = numbered(stock.move, "4.2", "Units move one at a time, and pay for each hex that they enter")

MOVEMENT = Part(
    "movement",
    move,
    about="Units walk, ride trains or flee; lack of supply, water or order halves a move",
    not_lent="its moves run by the Jordan's banks, and by its own rails and wells",
    not_borrowed="trains, water, prisoners and flight are part of its moves",
)
