"""The state of the railways: whose they are, and what obstructs them."""

from hexwar_core.api import EventType, Hex, HexMarker, HexSet, cached, rule

from .components import Game
from .counters import BRITISH
from .units import enemy, ground_hexes
from .zones import either_bank, zones_against

LIGHT_CUT, HEAVY_CUT = HexMarker("light_cut"), HexMarker("heavy_cut")
INTERDICTED, CONVERTED = HexMarker("interdicted"), HexMarker("converted")
LINE = EventType("line", "the railway at {hex} {state}", 2)
_STATES = ("is whole again", "has a light cut", "has a heavy cut")


@rule("4.8.1", "The British own the rails south of 0445 west of the Jordan, and the Turks the rest")
def own_rails(game: Game, army: str) -> HexSet:
    british = game.charts.land.british_rails | game.marked(CONVERTED)
    return british if army == BRITISH else game.charts.land.rails - british


def cuts(game: Game) -> HexSet:
    return game.marked(LIGHT_CUT) | game.marked(HEAVY_CUT)


def cut_level(game: Game, hex: Hex) -> int:
    return 2 if hex in game.marked(HEAVY_CUT) else int(hex in game.marked(LIGHT_CUT))


def set_cut(game: Game, hex: Hex, level: int, cited: str) -> None:
    level = min(max(level, 0), 2)
    game.mark(hex, LIGHT_CUT, level == 1)
    game.mark(hex, HEAVY_CUT, level == 2)
    game.emit(LINE, cited, hex=hex, state=_STATES[level])


def broken(game: Game) -> HexSet:
    return cuts(game) | game.marked(INTERDICTED)


@cached
@rule(
    "4.8.4",
    "Enemy units and zones, cuts and interdiction stop trains, which unload before them",
    ruling=(
        "A friendly unit does not clear a zone for a train, but a train may load in a zone and "
        "leave it. The railway gun only halts."
    ),
)
def obstacles(game: Game, army: str) -> HexSet:
    zones = either_bank(zones_against(game, army))
    return (broken(game) | ground_hexes(game, enemy(army)) | zones) & game.charts.land.rails
