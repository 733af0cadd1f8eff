"""The reference battle for `hexwar combat`."""

from fractions import Fraction
from math import ceil

from hexwar_core.api import Engagement, HexwarError, stock

from .components import Game
from .counters import CLASSES, RUSSIA, TURKEY, Counter

_PROFESSIONAL = CLASSES.index("P")
_DEFENCE, _ROOM_TO_RETREAT = 4, 3


def _raise(game: Game, side: str, strength: int) -> dict[Counter, int]:
    """Professional infantry of exactly this strength, the largest units first."""
    force = {}
    for unit in sorted(game.counters, key=lambda unit: -unit.cf):
        if strength and (unit.side, unit.type, unit.rank) == (side, "infantry", _PROFESSIONAL):
            force[unit] = min(unit.cf, strength)
            strength -= force[unit]
    if strength:
        raise HexwarError(f"{side.title()} has too little Professional infantry for the reference.")
    return force


def reference(game: Game, ratio: Fraction) -> Engagement:
    board = game.board
    features = board.all - board.terrain("clear") | game.charts.map.banks
    features |= board.set(hex for hex in board.all if len(hex.neighbours) < 6)
    plain = board.all - board.within(features, _ROOM_TO_RETREAT - 1) - game.charts.map.towns
    if not plain:
        raise HexwarError("The map has no open plain for the reference engagement.")
    target = plain[0]
    origin = target.neighbours[0]
    ours, theirs = _raise(game, RUSSIA, ceil(ratio * _DEFENCE)), _raise(game, TURKEY, _DEFENCE)
    for force, hex in ((ours, origin), (theirs, target)):
        for unit, steps in force.items():
            game.put(unit, hex, steps)

    async def attack(game: Game) -> None:
        await stock.fight(game, stock.combat_for(game, [target], list(ours)))

    about = (
        f"{sum(ours.values())} CF of Russian infantry attack {_DEFENCE} CF of Turkish in clear "
        "terrain. All are Professional, there is no HQ, and the defender fires first."
    )
    return Engagement(about=about, attacker=RUSSIA, hex=target, steps=[attack])
