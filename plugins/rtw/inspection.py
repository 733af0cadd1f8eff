"""What a player is told of the game's standing, and what must hold at every decision."""

from collections.abc import Iterator

from hexwar_core.api import held_by, stock

from .charts import OPERATIONS
from .components import Game, opening
from .counters import HOLDING, POOL, RUSSIA, TURKEY, is_hq
from .ground import FORTRESS, WORKS, enemy_fortresses, is_winter
from .operations import SPENT, markers_left
from .politics import CUPS, will_level
from .sieges import walls
from .transport import EXITS, RAILED, SHIPPED
from .will import WILL


def status(game: Game) -> dict[str, str]:
    points, needs = stock.scores(game), opening(game)
    score = f"{points[RUSSIA] - points[TURKEY]}"
    if not game.scenario.is_from_file:
        score += f"; Russia wins at {needs.russia_wins_at} or more"
        score += f", Turkey at {needs.turkey_wins_at} or less"
    lines = {
        "Season": "winter" if is_winter(game) else "campaigning",
        "National Will": ", ".join(
            f"{side.title()} {game[WILL.of(side)]} ({will_level(game, side)})"
            for side in game.sides
        ),
        "Score": score,
        "Fortresses": ", ".join(f"{hex.name} {walls(game, hex)}" for hex in game.marked(FORTRESS)),
        "Works": " ".join(map(str, game.marked(WORKS))),
    }
    for side in game.sides:
        held = ", ".join(CUPS[side].hand(game, side))
        lines[f"{side.title()}'s political markers"] = held or str(CUPS[side].hand_size(game, side))
        for box in (HOLDING, POOL):
            units = [unit.id for unit in game.in_box(box) if unit.side == side]
            lines[f"{side.title()}'s {box}"] = " ".join(units)
    return {label: text for label, text in lines.items() if text}


def invariants(game: Game) -> Iterator[str]:
    numbers = game.charts.numbers
    for hex in held_by(game, RUSSIA) & held_by(game, TURKEY):
        yield f"{hex} has two holders"
    for hq in game.such_that(is_hq):
        if game[SPENT.of(hq)] > hq.rating:
            yield f"{hq.name} has played more markers than his rating"
    for side in game.sides:
        for hex in game.occupied(side) & enemy_fortresses(game, side):
            yield f"{side} is inside the enemy fortress in {hex}"
        if not 0 <= game[WILL.of(side)] <= numbers.most_will:
            yield f"{side}'s National Will is off its track"
        if any(markers_left(game, side, marker) < 0 for marker in OPERATIONS):
            yield f"{side} has played more operations markers than it has"
        limits = {EXITS: numbers.exit_limit, RAILED: numbers.rail_cf, SHIPPED: numbers.naval_cf}
        for used, limit in limits.items():
            if game[used.of(side)] > limit:
                yield f"{side} is over its limit of {limit} CF ({used})"
