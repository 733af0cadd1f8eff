"""The reference engagement for `hexwar combat`: infantry against infantry in open desert."""

from collections.abc import Sequence
from fractions import Fraction

from hexwar_core.api import Engagement, Hex, HexwarError, stock

from .components import Game
from .counters import ALLIED, AXIS, Counter

_ROOM_TO_RETREAT = 3


def _open_desert(game: Game) -> Hex:
    """The first hex with nothing but open ground, and no hexside, for some way around."""
    board = game.board
    rough = board.set(hex for pair in board.hexsides for hex in pair)
    rough |= board.set(hex for hex in board.all if hex.terrain != "open" or len(hex.neighbours) < 6)
    for hex in board.all - board.within(rough, _ROOM_TO_RETREAT):
        return hex
    raise HexwarError("The map has no stretch of open desert for the reference engagement.")


def _infantry(game: Game, side: str) -> list[Counter]:
    return [u for u in game.counters if u.side == side and u.type == "infantry" and u.steps == 2]


def _force(units: Sequence[Counter], strength: Fraction) -> list[Counter]:
    """The fewest battalions that attack with this strength, or as near to it as any do."""
    forces: dict[int, list[Counter]] = {0: []}
    for unit in units:
        for total, force in list(forces.items()):
            known = forces.get(total + unit.attack[-1])
            if known is None or len(known) > len(force) + 1:
                forces[total + unit.attack[-1]] = [*force, unit]
    return forces[min(filter(None, forces), key=lambda total: (abs(total - strength), -total))]


def reference(game: Game, ratio: Fraction) -> Engagement:
    """Each choice takes its first action, so a force retreats rather than pay steps."""
    target = _open_desert(game)
    defender = _infantry(game, AXIS)[0]
    defence = defender.defence[-1]
    attackers = tuple(_force(_infantry(game, ALLIED), ratio * defence))
    game.put(defender, target)
    for number, unit in enumerate(attackers):
        game.put(unit, target.neighbours[number // game.charts.numbers.stacking_limit % 6])

    async def attack(game: Game) -> None:
        await stock.fight(game, stock.combat_for(game, [target], attackers))

    about = (
        f"{len(attackers)} Allied infantry battalions attack an Axis one in open desert, "
        f"{sum(unit.attack[-1] for unit in attackers)} to {defence}, with no air and no HQ."
    )
    return Engagement(about=about, attacker=ALLIED, hex=target, steps=[attack])
