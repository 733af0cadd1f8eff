"""The March Table, and marches over land."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from hexwar_core.api import EventType, Hex, Modifier, rule, stock

from .charts import FORCED, MODES, NORMAL, SEA
from .components import Force, Game
from .counters import CLASSES, ENEMY, Counter, is_guerrilla
from .fog import conceal, confide, only
from .ground import WORKS, clear_harbour, is_winter, over_the_danube, room_for
from .morale import cf, shake, total
from .routes import Outlook, outlook_of
from .totals import steady

ORDERED = EventType("ordered", "{units}, {mode} march to {hex}: {roll}, {result}")
HALTED = EventType("halted", "the march halts in {hex}", 2)

_RESULTS = {
    "N": "N, a normal march",
    "X": "X, no move",
    "F": "F, a forced march",
    "FD": "FD, a forced march with straggling",
    "B": "B, fall back",
    "I": "I, impetuous",
    "S": "S, sea movement",
}


def _main_class(game: Game, force: Force) -> int:
    """The class with the most CF, or the lowest of those that tie."""
    ranks = sorted({unit.rank for unit in force})
    return max(ranks, key=lambda rank: total(game, [u for u in force if u.rank == rank]))


@rule("base.march", "A force rolls on the March Table, modified by its main class and by winter")
async def consult_table(game: Game, force: Force, mode: str, goal: Hex, bought: str = "") -> str:
    """The result, which is `bought` if a marker has paid for one."""
    result, side, roll, modifiers = bought, game.side, 0, {}
    if not bought:
        # With the roll in the open, the way that a force then moves would betray its class.
        table, place = game.charts.march, game.where(force[0])
        roll = await game.roll(table.dice, "march", side, place, seen_by=only(game, side))
        if mode != SEA:
            rank = _main_class(game, force)
            modifiers[f"class {CLASSES[rank]}"] = game.charts.march_modifiers[rank]
            modifiers["winter"] = -game.charts.effects.winter_march * is_winter(game)
        result = table.cell(MODES.index(mode), roll + sum(modifiers.values()))
    if game.listening(ORDERED):
        listed = [str(Modifier(amount, why, None)) for why, amount in modifiers.items() if amount]
        told = "no roll" if bought else " ".join([f"roll {roll}", *listed])
        facts = {"mode": mode, "hex": goal, "roll": told, "result": _RESULTS[result]}
        confide(game, side, ORDERED, "base.march", units=tuple(force), **facts)
    return result


@rule("base.overrun", "A stack with no CF outside a fortress is eliminated when it is entered")
def overrun(game: Game, side: str, hex: Hex) -> None:
    if hex in game.occupied(ENEMY[side]):
        clear_harbour(game, hex)
        for unit in game.stack(hex):
            game.destroy(unit, "base.overrun")
        game.mark(hex, WORKS, False)


def _legs(game: Game, force: Force, path: Sequence[Hex]) -> list[Sequence[Hex]]:
    """The path, cut where a border eliminates a guerrilla. Any other cut would give it away."""
    if not any(map(is_guerrilla, force)):
        return [tuple(path)]
    borders = [n for n, hex in enumerate(path) if n and hex in game.charts.map.borders]
    spare_lives = {len(steady(game, [unit])) for unit in force if is_guerrilla(unit)}
    cuts = {0, len(path) - 1, *(borders[n] for n in spare_lives if n < len(borders))}
    return [tuple(path[first : last + 1]) for first, last in pairwise(sorted(cuts))]


def travel(game: Game, force: Force, path: Sequence[Hex], cited: str) -> None:
    """Move, and turn face down."""
    conceal(game, force)
    for leg in _legs(game, force, path):
        if force := stock.survivors(game, force):
            overrun(game, force[0].side, leg[-1])
            stock.go(game, force, tuple(leg), cited)


def _walk(
    game: Game, outlook: Outlook, goal: Hex, ordered: str, pace: str, drops: Mapping[Counter, Hex]
) -> None:
    """Follow the route of a march in one mode, at the pace of another."""
    force: Force = outlook.force
    path = outlook.route(game, goal, ordered)
    way = outlook.covered(game, path, ordered, pace)
    stops = [n for n, hex in enumerate(way[:-1]) if n and hex in drops.values()]
    for first, last in pairwise([0, *stops, len(way) - 1]):
        if first:
            force = [unit for unit in stock.survivors(game, force) if drops.get(unit) != way[first]]
        if last > first and (total(game, force) or way[last] not in game.enemy_hexes(game.side)):
            travel(game, force, way[first : last + 1], "base.move")
    if len(way) < len(path):
        game.reveal()
        confide(game, game.side, HALTED, "base.move", hex=way[-1])


@rule(
    "21.2c",
    "A Fall Back result demoralizes the force, even on a normal march",
    provenance="rulebook",
    ruling="It steps one hex toward the nearest supply source, if it can without crossing water.",
)
def fall_back(game: Game, force: Force) -> None:
    shake(game, force, "21.2c")
    start = game.where(force[0])
    if not isinstance(start, Hex):
        return
    homes = game.board.map_of(start) & (stock.supply_sources(game, game.side) or game.board.none)
    steps = room_for(
        game, force, stock.steps(game, force[0], (start,)) - over_the_danube(game, start)
    )
    if homes and steps:
        home = min(homes, key=start.distance)
        hex = min(steps, key=home.distance)
        if home.distance(hex) < home.distance(start):
            travel(game, force, (start, hex), "base.move")


@rule(
    "base.impetuous",
    "An impetuous force marches at the nearest enemy stack until it is next to it or spent",
)
def rush(game: Game, force: Force) -> bool:
    start, outlook = game.hex(force[0]), outlook_of(game, force[0])
    enemies = game.enemy_hexes(game.side) & game.board.map_of(start) & game.charts.map.land
    hexes = outlook.destinations(game, NORMAL) - enemies
    if not enemies or not hexes:
        return False
    foe = min(enemies, key=start.distance)
    goal = min(hexes, key=lambda hex: (foe.distance(hex), start.distance(hex)))
    if foe.distance(goal) >= foe.distance(start):
        return False
    _walk(game, outlook, goal, NORMAL, NORMAL, {})
    return True


async def march(
    game: Game, outlook: Outlook, goal: Hex, mode: str, bought: str, drops: Mapping[Counter, Hex]
) -> None:
    force = outlook.force
    result = await consult_table(game, force, mode, goal, bought)
    if result == "B":
        fall_back(game, force)
    elif result == "I":
        rush(game, force)
    elif result != "X":
        _walk(game, outlook, goal, mode, NORMAL if result == "N" else FORCED, drops)
    if result == "FD" and (left := stock.survivors(game, force)):
        shake(game, [max(left, key=lambda unit: cf(game, unit))], "base.march")
