"""Weather and supply."""

from collections import Counter as Tally

from hexwar_core.engine.chance import Dice
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Marker, Var
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.ground import blocking_zones
from hexwar_core.gamefile.settings import WeatherEffect
from hexwar_core.grid.board import HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.mechanics.supply import trace_network

WEATHER = Var("weather", "")
"""This turn's weather; empty in a game that has none."""

UNSUPPLIED = Marker("unsupplied")
"""Is on each unit that was out of supply at the last check."""

_FORECAST = EventType("weather", "The weather is {weather}")
_CUT_OFF = EventType("cut_off", "{units} {units:is|are} out of supply")
_RESUPPLIED = EventType("resupplied", "{units} {units:is|are} back in supply")


@step_id("set_weather")
@rule("weather", "Each turn has its weather, fixed or rolled")
async def set_weather(game: Game) -> None:
    """A step."""
    assert game.charts.settings.weather is not None
    turns = game.charts.settings.weather.by_turn
    faces = Tally(turns[min(game.turn, len(turns)) - 1])
    kind = await game.roll(Dice(faces), "weather") if len(faces) > 1 else next(iter(faces))
    game[WEATHER] = kind
    game.emit(_FORECAST, "weather", weather=kind.replace("_", " "))


def weather_effect(game: Game) -> WeatherEffect | None:
    weather = game.charts.settings.weather
    return weather.effects.get(game[WEATHER]) if weather else None


def supplied_hexes(game: Game, unit: Counter) -> HexSet:
    """Where a unit would be in supply. For a side with no sources, that is everywhere."""
    supply, board = game.charts.settings.supply, game.board
    if supply is None or unit.side not in supply.sources:
        return board.all
    clear = board.all - game.enemy_hexes(unit.side) - blocking_zones(game, unit.side)
    clear |= game.hexes_of(game.group([unit]))
    heads = game.charts.zones[supply.sources[unit.side]] & clear
    if supply.along:
        routes = game.charts.mobility["", tuple(supply.along)]
        heads = trace_network(routes, heads, board.all, clear)
    return game.charts.mobility[unit.type, ()].flood(heads, clear, supply.range)


@rule("supply.trace", "A unit traces supply to a source, clear of enemy units and their zones")
def in_supply(game: Game, unit: Counter) -> bool:
    """Whether a unit can trace supply now."""
    return game.hex(unit) in supplied_hexes(game, unit)


@rule("supply", "Units out of supply are marked, and are weaker and slower until the next check")
def check_supply(game: Game) -> None:
    """A step. It checks every side's units; attrition falls on the phasing side's."""
    supply = game.charts.settings.supply
    if supply is None or not game.options.supply.enabled:
        return
    before = game.marked(UNSUPPLIED)
    cut_off = game.group(unit for unit in game.units() if not in_supply(game, unit))
    game.mark(before, UNSUPPLIED, on=False)
    game.mark(cut_off, UNSUPPLIED)
    for event, units in ((_CUT_OFF, cut_off - before), (_RESUPPLIED, before - cut_off)):
        if units:
            game.emit(event, "supply", units=tuple(units))
    for unit in cut_off & game.units(game.side) if supply.attrition else ():
        game.lose_step(unit, "supply")


def supply_factor(game: Game, unit: Counter, value: str) -> Points:
    """What being out of supply does to a unit's `attack`, `defence` or `move`."""
    supply = game.charts.settings.supply
    factor: Points = getattr(supply, value) if supply and game.has(unit, UNSUPPLIED) else 1
    return factor
