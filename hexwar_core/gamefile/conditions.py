"""Weather and supply."""

from collections import Counter as Tally
from collections.abc import Callable

from hexwar_core.engine.chance import Dice
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Var
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.settings import Conditions, WeatherEffect
from hexwar_core.grid.board import HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.rules import supply
from hexwar_core.rules.parts import local_rule, override
from hexwar_core.rules.supply import UNSUPPLIED

WEATHER = Var("weather", "")
"""This turn's weather; empty in a game that has none."""

_FORECAST = EventType("weather", "The weather is {weather}")


def _faces(game: Game) -> Tally[str]:
    """The kinds of weather that this turn may have, each with its faces of the die."""
    turns = weather.by_turn if (weather := game.charts.settings.weather) else [[""]]
    return Tally(turns[min(game.turn, len(turns)) - 1])


def assume_weather(game: Game) -> None:
    """Give a position that starts after the roll for weather its turn's likeliest."""
    game[WEATHER] = _faces(game).most_common(1)[0][0]


@step_id("set_weather")
@rule("weather", "Each turn has its weather, fixed or rolled")
async def set_weather(game: Game) -> None:
    """A step."""
    faces = _faces(game)
    kind = await game.roll(Dice(faces), "weather") if len(faces) > 1 else next(iter(faces))
    game[WEATHER] = kind
    game.emit(_FORECAST, "weather", weather=kind.replace("_", " "))


def weather_effect(game: Game) -> WeatherEffect | None:
    weather = game.charts.settings.weather
    return weather.effects.get(game[WEATHER]) if weather else None


@override(supply.supply_sources)
def supply_sources(game: Game, side: str) -> HexSet | None:
    settings = game.charts.settings.supply
    return (
        game.charts.zones[settings.sources[side]] if settings and side in settings.sources else None
    )


@local_rule(supply.check_supply)
def with_attrition(inner: Callable[[Game], None], game: Game) -> None:
    inner(game)
    settings = game.charts.settings.supply
    if settings and settings.attrition:
        for unit in game.marked(UNSUPPLIED) & game.units(game.side):
            game.lose_step(unit, "supply")


def supply_factor(game: Game, unit: Counter, value: str) -> Points:
    """What being out of supply does to a unit's `attack`, `defence` or `move`."""
    settings = game.charts.settings.supply
    factor: Points = getattr(settings, value) if settings and game.has(unit, UNSUPPLIED) else 1
    return factor


def conditions_hold(game: Game, terms: Conditions) -> bool:
    """Whether it is the turn, the weather, the scenario and the option that a table asks for."""
    name = terms.option.removeprefix("not_")
    return (
        (not terms.turns or game.turn in terms.turns)
        and (not terms.weather or game[WEATHER] in terms.weather)
        and (not terms.scenarios or game.scenario.base in terms.scenarios)
        and (not name or getattr(game.options, name) == (name == terms.option))
    )
