"""Ice that the battle breaks, and a sliding retreat that other games can borrow."""

from pathlib import Path

from hexwar_core.api import (
    D6,
    EventType,
    HexMarker,
    cite,
    classic_game,
    hookimpl,
    override,
    rule,
    stock,
    wrap_rule,
)

CRACKED = HexMarker("cracked")
OPEN_WATER = HexMarker("open_water")
CRACKS = EventType("cracks", "The ice cracks at {hex}", 2)
BREAKS = EventType("breaks", "The ice breaks at {hex}", 2)
SLIDES = EventType("slides", "{units} {units:slides|slide} a hex farther on a roll of {roll}", 2)


@rule("3.1", "A combat cracks the ice under all who fight, and cracked ice breaks")
async def strain(game, hex):
    if hex not in game.marked(CRACKED):
        game.mark(hex, CRACKED)
        game.emit(CRACKS, "3.1", hex=hex)
        return
    game.mark(hex, CRACKED, on=False)
    game.mark(hex, OPEN_WATER)
    game.emit(BREAKS, "3.1", hex=hex)
    for unit in list(game.stack(hex)):
        await fall_in(game, unit)


@rule("3.2", "When the ice breaks, a heavy unit drowns and any other retreats")
async def fall_in(game, unit):
    if unit.row.flag("heavy"):
        await stock.eliminate(game, unit, "3.2")
    else:
        await stock.retreat(game, unit, 1)


@rule("3.3", "No unit enters open water")
def open_water(game):
    return game.marked(OPEN_WATER)


@wrap_rule(stock.fight)
async def on_thin_ice(inner, game, combat):
    hexes = dict.fromkeys([*combat.targets, *map(game.hex, combat.attackers)])
    await inner(game, combat)
    for hex in hexes:
        if hex.terrain == "ice":
            await strain(game, hex)


@wrap_rule(stock.entry)
def not_into_water(inner, game, unit):
    return inner(game, unit).unless(open_water(game), "3.3", "is open water")


@override(stock.retreat_length)
@rule("4", "A beaten force slides a hex farther on a roll of 4 or more")
async def slide(game, units, hexes):
    if (roll := await game.roll(D6, "slide")) < 4:
        return hexes
    game.emit(SLIDES, cite(game, stock.retreat_length), units=units, roll=roll)
    return hexes + 1


@hookimpl
def hexwar_game():
    file = Path(__file__).parent / "data" / "game.toml"
    return classic_game(file, patches=[on_thin_ice, not_into_water])
