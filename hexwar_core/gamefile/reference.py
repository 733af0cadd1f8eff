"""A game file's reference engagement, for `hexwar combat`."""

from collections.abc import Sequence
from fractions import Fraction
from statistics import mode

from hexwar_core.errors import NotApplicable
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points
from hexwar_core.plugin.definition import Engagement
from hexwar_core.rules.attacks import combat_for
from hexwar_core.rules.combat import fight
from hexwar_core.rules.stacking import stacking_limit

_ATTACKING_HEXES = 3


def _open_ground(game: Game) -> Hex:
    """The hex with the most plain ground around it."""
    board, mobility = game.board, game.charts.mobility["", ()]
    plain = board.none
    for name, each in game.charts.terrain.items():
        if (each.attack, each.defence, each.shift, each.modifier, each.zoc) == (1, 1, 0, 0, True):
            plain |= board.terrain(name) & mobility.passable
    plain -= board.set(hex for pair in board.hexsides for hex in pair)
    if not plain:
        raise NotApplicable("The map has no open ground for the reference engagement.")
    return max(plain, key=lambda hex: [len(board.within(hex, n) & plain) for n in (1, 2, 3)])


def _force(units: Sequence[Counter], strength: Points) -> list[Counter]:
    """The fewest units that attack with this strength or the least above it; else all."""
    forces: dict[Points, list[Counter]] = {0: []}
    for unit in units:
        for total, force in list(forces.items()):
            known = forces.get(total + unit.attack[-1])
            if total < strength and (known is None or len(known) > len(force) + 1):
                forces[total + unit.attack[-1]] = [*force, unit]
    return forces[min((total for total in forces if total >= strength), default=max(forces))]


def _commonest(units: Sequence[Counter]) -> list[Counter]:
    """The units of one type, so that no other type's special rule comes in at some ratios."""
    usual = mode(unit.type for unit in units)
    return [unit for unit in units if unit.type == usual]


def reference(game: Game, ratio: Fraction) -> Engagement:
    """The first side attacks one unit of the second: the most typical that gives this ratio."""
    attacker, target = game.sides[0], _open_ground(game)
    ours = [unit for unit in game.counters if unit.side == attacker and unit.attack[-1]]
    theirs = [unit for unit in game.counters if unit.side == game.sides[1] and unit.defence[-1]]
    if not ours or not theirs:
        raise NotApplicable(
            f"{attacker.title()} has no attack to make for the reference engagement."
        )
    ours, theirs = _commonest(ours), _commonest(theirs)
    usual = sorted(unit.defence[-1] for unit in theirs)[len(theirs) // 2]

    def misfit(unit: Counter) -> tuple[Points, Points]:
        total = sum(each.attack[-1] for each in _force(ours, ratio * unit.defence[-1]))
        return abs(Fraction(total, unit.defence[-1]) - ratio), abs(
            Fraction(unit.defence[-1] - usual)
        )

    defender = min({unit.defence[-1]: unit for unit in reversed(theirs)}.values(), key=misfit)
    attackers = _force(ours, ratio * defender.defence[-1])
    game.put(defender, target)
    front = min(_ATTACKING_HEXES, len(target.neighbours))
    for number, unit in enumerate(attackers):
        game.put(unit, target.neighbours[number // stacking_limit(game) % front])

    async def attack(game: Game) -> None:
        await fight(game, combat_for(game, [target], attackers))

    total = sum(unit.attack[-1] for unit in attackers)
    about = (
        f"{', '.join(unit.name for unit in attackers)} against {defender.name} in the open, "
        f"{float(total):g} to {float(defender.defence[-1]):g}. "
        "Each choice takes its first action."
    )
    return Engagement(about=about, attacker=attacker, hex=target, steps=[attack])
