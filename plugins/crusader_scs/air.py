"""Air power (1.11, 1.12b)."""

from typing import Any

from hexwar_core.api import D6, EventType, Var, Verb, rule, step_id

from .components import Game

_MOST = 20

AIR = Verb("air", range(_MOST + 1))
AIR_POINTS = Var("air", 0, until="turn")

AIR_ROLLED = EventType(
    "air",
    "{side:title} air: roll {roll} with {modifier:+} (chart.air) gives {points} "
    "{points:point|points}",
)
EXTRA_AIR = EventType("extra_air", "and {points} extra", 2)


@rule("chart.air", "The turn track modifies each side's air roll", provenance="reconstructed")
def air_modifier(game: Game, side: str) -> int:
    """A turn beyond the track counts as the nearest one on it."""
    track = game.charts.air
    return track[min(track, key=lambda turn: abs(turn - game.turn))][side]


@step_id("roll_air_points")
@rule("1.11", "Each turn a side rolls for one or more air points, to use once and not to save")
async def roll_air_points(game: Game) -> None:
    for side in game.sides:
        roll, modifier = await game.roll(D6, "air", side), air_modifier(game, side)
        points = max(game.options.minimum_air, roll + modifier)
        game.emit(AIR_ROLLED, "1.11", side=side, roll=roll, modifier=modifier, points=points)
        if extra := extra_air_points(game, side):
            game.emit(EXTRA_AIR, "1.12b", side=side, points=extra)
        game[AIR_POINTS.of(side)] = points + extra


@rule("1.12b", "Up to two extra air points a side can tilt the balance")
def extra_air_points(game: Game, side: str) -> int:
    points: int = getattr(game.options.extra_air, side)
    return points


async def commit_air(
    game: Game, side: str, kind: str, rule: str, least: int = 0, **context: Any
) -> int:
    """Ask a side how many air points it spends, and spend them."""
    left = game[AIR_POINTS.of(side)]
    amounts = range(least, min(left, _MOST) + 1)
    choice = await game.choose(side, kind, lambda: [AIR.among(amounts)], rule=rule, **context)
    spent: int = choice.argument
    game[AIR_POINTS.of(side)] = left - spent
    return spent
