"""Battles for `hexwar odds` and `hexwar combat`."""

from fractions import Fraction
from math import ceil

from hexwar_core.api import Engagement, HexwarError, Modifier, Points, largest_total

from .aftermath import Toll, is_stalemate, qualifies
from .battle import POINTS_A_NOTCH
from .combat import resolve
from .components import Game
from .counters import CLASSES, RUSSIA, SIDES, TURKEY, Counter
from .fire import LOSSES, Attack, disorder, draw_marker, exposes, percentage

_PROFESSIONAL = CLASSES.index("P")
_DEFENCE, _ROOM_TO_RETREAT = 4, 3


async def bare_odds(game: Game, attack: Points, defence: Points, shift: int) -> tuple[str, str]:
    """One Professional unit attacks another in clear terrain, and the defender fires first."""
    if attack != int(attack) or defence != int(defence):
        raise HexwarError("Strengths in this game are whole numbers of CF.")
    start = int(attack), int(defence)
    left, shaken = list(start), [False, False]
    edge = Modifier(POINTS_A_NOTCH * (shift + game.options.combat.shift), "shift", None)
    for firer, target in ((1, 0), (0, 1)):
        if left[firer]:
            chit = await draw_marker(game, SIDES[firer])
            modifiers = [disorder(game, shaken[firer]), *([] if firer else [edge])]
            loss = LOSSES.due(percentage(game, chit, modifiers), left[firer])
            left[target] = max(0, left[target] - loss)
            fits = largest_total([left[target]], left[firer]) > 0
            shaken[target] = fits and exposes(game, chit.letter, _PROFESSIONAL)
    ours, theirs = (
        Toll(start[n], start[n] - left[n], left[n] * shaken[n], shaken[n]) for n in (0, 1)
    )
    won, lost = qualifies(game, ours, theirs), qualifies(game, theirs, ours)
    verdict = "attacker wins" if won else "defender wins" if lost else "no victory"
    verdict = "stalemate" if is_stalemate(game, won, lost) else verdict
    return f"{attack} CF to {defence}", f"{verdict}, A{ours.lost} D{theirs.lost}"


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
        await resolve(game, Attack(origin, target, tuple(ours), tuple(theirs)))

    about = (
        f"{sum(ours.values())} CF of Russian infantry attack {_DEFENCE} CF of Turkish in clear "
        "terrain. All are Professional, there is no HQ, and the defender fires first."
    )
    return Engagement(about=about, attacker=RUSSIA, hex=target, steps=[attack])
