"""Overruns: attacks made in the course of a move."""

from collections.abc import Sequence
from dataclasses import replace

from hexwar_core.api import MOVE, Hex, HexSet, Marker, Points, Reach, Verb, override, rule, stock

from .components import Game
from .counters import DG, Counter, is_hq, is_rommel
from .odds import Assault, assault
from .units import can_attack

OVERRUN = Verb("overrun", "hex")

PINNED = Marker("pinned", until="phase")
"""On units that began the phase in an enemy zone of control, unless they were with Rommel."""


def _hindrance(game: Game, stack: Sequence[Counter]) -> tuple[str, str] | None:
    units = game.group(stack)
    if units & game.marked(DG):
        return "1.9a", "cannot be overrun by a DG unit"
    if units & game.marked(PINNED):
        return "scs.overrun", "cannot be overrun by a unit that began the phase in an enemy zone"
    if not can_attack(game, stack):
        return "scs.overrun", "cannot be overrun by units with no attack strength"
    if sum(map(is_hq, stack)) > 1:
        return "1.4c", "cannot be overrun by two HQs together"
    return None


def launch_hexes(game: Game, stack: Sequence[Counter], reach: Reach, points: Points) -> HexSet:
    """The hexes next to the enemy that the stack can reach with enough points left, and room."""
    hexes = game.board.within(game.enemy_hexes(stack[0].side), 1) & reach.hexes
    hexes = hexes and hexes & reach.within(points - game.charts.numbers.overrun_cost)
    return hexes and stock.with_room(game, stack, hexes)


def overrun_targets(game: Game, stack: Sequence[Counter], reach: Reach, points: Points) -> HexSet:
    hexes = game.board.all.only(game.enemy_hexes(stack[0].side), "scs.overrun", "holds no enemy")
    if hindrance := _hindrance(game, stack):
        return hexes.unless(hexes, *hindrance)
    launch = launch_hexes(game, stack, reach, points)
    return hexes.unless(
        game.marked(stock.ATTACKED), "scs.overrun", "has already been overrun in this phase"
    ).only(
        launch and game.charts.overrun_steps.beside(launch),
        "scs.overrun",
        "is too far or too hard to enter, or there is no room beside it",
    )


@rule(
    "scs.overrun",
    "A stack that began outside enemy zones may pay 2 points to attack easy ground as it moves",
    provenance="reconstructed",
    ruling="The overrun ends its move. If the hex empties, the stack must advance.",
)
async def overrun(
    game: Game, stack: Sequence[Counter], target: Hex, reach: Reach, points: Points, cited: str
) -> None:
    def approaches() -> HexSet:
        steps = game.charts.overrun_steps
        beside = game.board.set(hex for hex in target.neighbours if steps.connects(hex, target))
        return game.board.all.only(beside, "scs.overrun", "is no easy step from the target").only(
            launch_hexes(game, stack, reach, points), "scs.overrun", "is too far, or has no room"
        )

    choice = await game.choose(
        game.side,
        "approach",
        lambda: [MOVE.among(approaches())],
        rule="scs.overrun",
        target=target,
        units=tuple(stack),
    )
    if choice.hex != game.hex(stack[0]):
        stock.go(game, stack, reach.path(choice.hex), cited)
    attackers = tuple(unit for unit in stack if not is_rommel(unit))
    combat = assault(game, [target], attackers)
    game.mark(target, stock.ATTACKED)
    await stock.fight(game, replace(combat, overrun=True, passes_rommel=attackers == tuple(stack)))


@override(stock.must_advance)
def must_advance(game: Game, combat: Assault) -> bool:
    return combat.overrun
