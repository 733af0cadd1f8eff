"""Victory (2.0)."""

from collections.abc import Iterator
from typing import NamedTuple

from hexwar_core.api import EventType, Hex, Part, Result, held_by, override, rule, stock

from .air import AIR_POINTS
from .components import Game, opening
from .counters import ALLIED, AXIS
from .reinforcements import CALLED
from .supply import hq_supply, working_sources

SCORED = EventType("scored", "{side:title} {points:+} for {reason}")


class Award(NamedTuple):
    points: int
    reason: object
    rule: str


@rule("chart.victory", "Each victory hex has a worth in points", provenance="reconstructed")
def hex_points(game: Game, hex: Hex) -> int:
    return opening(game).objectives[hex]


@rule("2.0", "A scenario may give one side free points")
def handicap(game: Game, side: str) -> int:
    return opening(game).handicap.get(side, 0)


@rule("2.0b", "Each emergency group called costs a point")
def emergency_cost(game: Game, side: str) -> int:
    return len(game[CALLED.of(side)]) * game.charts.numbers.emergency_cost


@rule(
    "2.0c",
    "The Allies gain two points if they hold Tobruk and can supply all its garrison from outside",
    ruling="The HQ's path has no detour. See `tobruk_trace_off_road`.",
)
def tobruk_relieved(game: Game) -> int:
    charts = game.charts
    if charts.tobruk not in held_by(game, ALLIED) - game.enemy_hexes(ALLIED):
        return 0
    outside = [
        source for source in working_sources(game, ALLIED) if not source.hexes & charts.fortress
    ]
    detour = charts.numbers.off_road_hexes if game.options.tobruk_trace_off_road else 0
    # Tobruk's own hex stands in for a garrison, or an empty fortress would count as relieved.
    garrison = (game.occupied(ALLIED) & charts.fortress) or game.board.set([charts.tobruk])
    relieved = garrison <= hq_supply(game, ALLIED, outside, detour)
    return charts.numbers.tobruk_trace_points if relieved else 0


@rule("2.0d", "The Axis gains two points if it holds Tobruk at the end")
def tobruk_captured(game: Game) -> int:
    taken = game.charts.tobruk in held_by(game, AXIS)
    return game.charts.numbers.tobruk_capture_points if taken else 0


def awards(game: Game, side: str) -> Iterator[Award]:
    held = tuple(hex for hex in opening(game).objectives if hex in held_by(game, side))
    yield Award(sum(hex_points(game, hex) for hex in held), held, "chart.victory")
    yield Award(handicap(game, side), "the scenario's handicap", "2.0")
    yield Award(-emergency_cost(game, side), "emergency reinforcements", "2.0b")
    if opening(game).tobruk_scores and side == ALLIED:
        yield Award(tobruk_relieved(game), "relieving Tobruk", "2.0c")
    elif opening(game).tobruk_scores:
        yield Award(tobruk_captured(game), "taking Tobruk", "2.0d")


@override(stock.score)
def score(game: Game, side: str) -> int:
    return sum(award.points for award in awards(game, side))


@override(stock.final_result)
@rule("2.0e", "A lead of two points is a minor victory, and a lead of four a major one")
def final_result(game: Game) -> Result:
    numbers = game.charts.numbers
    levels = {"major victory": numbers.major_victory, "minor victory": numbers.minor_victory}
    return stock.by_lead(game, levels)


VICTORY = Part(
    "victory",
    final_result,
    not_lent="its objectives are hexes of its own map",
    not_borrowed="another game's objectives are not on its map",
)


@override(stock.log_score)
def log_score(game: Game) -> None:
    for side in game.sides:
        for points, reason, cited in awards(game, side):
            if points:
                game.emit(SCORED, cited, side=side, points=points, reason=reason)


def status(game: Game) -> dict[str, str]:
    totals = stock.scores(game)
    return {
        "Victory points": ", ".join(f"{side.title()} {totals[side]}" for side in game.sides),
        "Air points": ", ".join(f"{s.title()} {game[AIR_POINTS.of(s)]}" for s in game.sides),
    }
