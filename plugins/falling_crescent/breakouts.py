"""7.4.8: Turks who are ringed may try to break out before the British attack."""

from functools import partial

from hexwar_core.api import (
    DONE,
    END,
    MOVE,
    EventType,
    Hex,
    HexMarker,
    HexSet,
    Offers,
    Var,
    Verb,
    rule,
    step_id,
    stock,
)

from .cards import chart_modifiers, offer_title, roll_on, serves, told
from .components import Game
from .counters import BRITISH, BROKE_OUT, ENTRAINED, TURKISH, Counter
from .fog import show, turn_down
from .morale import morale_of, steady_roll
from .odds import Battle
from .results import surrender
from .scenarios import is_dash
from .units import (
    bank,
    disordered,
    forces,
    ground_hexes,
    has_guns,
    in_good_order,
    strip_guns,
    troops,
)
from .zones import beside, is_in, touches, zones_of

BREAK = Verb("break", "hex")
TRIED = EventType("breakout", "{unit} tries to break out, {roll}: {result}")
ESCAPED = EventType("escaped", "{units} slips through to {hex}", 2)

_TRIED = HexMarker("breakout_tried", "phase")
_BREAKING = Var[Hex | None]("breaking_out", None, "phase")


def _is_british_horse(unit: Counter) -> bool:
    return unit.type == "cavalry" and unit.is_regular()


@rule(
    "7.4.8",
    "A Turkish stack ringed by zones, with a vacant hex and no friend beside it, may break out",
    ruling=(
        "Cavalry bars it by being adjacent or by closing the ring; see `ac_blocks_breakout`. "
        "Units that fail with no regular within two hexes are eliminated. A stack with room to "
        "retreat may not try, as clause 1 says and the note after clause 11 denies."
    ),
)
def ringed(game: Game) -> HexSet:
    blockers = game.such_that(
        Counter.is_swift if game.options.ac_blocks_breakout else _is_british_horse
    )
    british = ground_hexes(game, BRITISH)
    zones = zones_of(game, stock.exerting_against(game, TURKISH) - blockers)
    hexes = game.hexes_of(forces(game, TURKISH) - disordered(game) - game.marked(BROKE_OUT))
    found = []
    for hex in (hexes & game.board.within(british, 2)) - game.marked(_TRIED):
        unit = troops(game, hex)[0]
        side = bank(game, unit)
        around = beside(game, game.group([unit]))[side]
        vacant = around - british
        closed = vacant and vacant <= zones[side] and not around & ground_hexes(game, TURKISH)
        if closed and not is_in(game, unit, beside(game, blockers)):
            found.append(hex)
    return game.board.all.only(game.board.set(found), "7.4.8", "holds no stack that may break out")


async def _escapes(game: Game, unit: Counter, slipping: bool) -> bool:
    if unit.is_german() and is_dash(game):
        fails, roll = await steady_roll(game, unit, "breakout")
    else:
        conditions = morale_of(game, unit) | {
            "guns or wagons": has_guns(game, unit) or unit.is_wagon(),
            "Slip Away": slipping and serves(game, "Slip Away", [unit]),
        }
        modifiers = chart_modifiers(game, "breakout", conditions)
        outcome = await roll_on(game, "breakout", unit, modifiers=modifiers)
        fails, roll = outcome.result == "S", told(outcome)
    game.emit(TRIED, "7.4.8", unit=unit, roll=roll, result="it fails" if fails else "it succeeds")
    return not fails


def _escape_offers(game: Game, unit: Counter, path: stock.Path) -> Offers:
    """An escape is of one hex or two, and only its last must be free of the enemy."""
    open_ = stock.entry(game, unit) - game.board.set(path)
    hexes = stock.steps(game, unit, path)
    if len(path) > 1:
        return [DONE if path[-1] in stock.entry(game, unit) else None, MOVE.among(hexes & open_)]
    leading = game.board.set(
        h for h in hexes if h in open_ or stock.steps(game, unit, (*path, h)) & open_
    )
    return [None if leading else DONE, MOVE.among(leading)]


async def _get_away(game: Game, unit: Counter) -> None:
    if unit.is_railway_gun():
        await stock.eliminate(game, unit, "4.8.3")
        return
    strip_guns(game, unit)
    game.mark(unit, BROKE_OUT)
    game.mark(unit, ENTRAINED, False)
    path: stock.Path = (game.hex(unit),)
    while len(path) <= 2:
        offers = partial(_escape_offers, game, unit, path)
        choice = await game.choose(unit.side, "escape", offers, rule="7.4.8", unit=unit)
        if choice.verb is DONE:
            break
        path += (choice.hex,)
    if len(path) > 1:
        stock.go(game, [unit], path, "7.4.8", ESCAPED)


async def _try(game: Game, hex: Hex) -> None:
    units = sorted((u for u in troops(game, hex) if in_good_order(game, u)), key=Counter.is_staff)
    titles = ["Slip Away"] if not all(map(Counter.is_german, units)) else []
    slipping = bool(await offer_title(game, TURKISH, titles, "reaction", hex=hex))
    failed = []
    for unit in units:
        if await _escapes(game, unit, slipping):
            await _get_away(game, unit)
        else:
            failed.append(unit)
    if failed:
        near = game.units_in(game.board.within(hex, 2)) & forces(game, BRITISH)
        adjacent = [unit for unit in near if touches(game, unit, failed)]
        captors = list(filter(Counter.is_regular, adjacent or near))
        # 12.1.3: Arabs cannot take Von Sanders, so he stays where he is.
        if lost := [unit for unit in failed if captors or not unit.is_von_sanders()]:
            await surrender(game, lost, captors, step_in=True)
        capture = Battle((hex,), tuple(captors), (), after_breakout=True)
        await stock.advance_into(game, capture, captors, game.board.set([hex]))


@step_id("break_out")
async def break_out(game: Game) -> bool:
    if (hex := game[_BREAKING]) is not None:
        game[_BREAKING] = None
        await _try(game, hex)
        turn_down(game)
        return True
    choice = await game.choose(
        TURKISH, "breakout", lambda: [END, BREAK.among(ringed(game))], rule="7.4.8"
    )
    if choice.verb is END:
        return False
    game.mark(choice.hex, _TRIED)
    game[_BREAKING] = choice.hex
    near = game.units_in(game.board.within(choice.hex, 2)) & game.such_that(Counter.is_regular)
    show(game, [*troops(game, choice.hex), *near])
    return True
