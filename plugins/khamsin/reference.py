"""The reference fight for `hexwar combat`: one turn's fire between tanks in the open."""

from collections.abc import Awaitable, Callable
from fractions import Fraction

from hexwar_core.api import Engagement, HexwarError, Var

from .casualties import Attack, count_the_cost, is_finished, take_toll
from .components import Game
from .counters import AXIS, BRITISH, FACING, MOVED, TANK, Piece
from .gunnery import AIMED, RAPID, Shot, shots_fired
from .hits import DESTROY, IMMOBILISE, LASTING, one_shot

_RANGE, _NORTH, _SOUTH = 5, 0, 3
_DEFENDER = "PzIIIG"

_HARMS: Var[tuple[str, ...]] = Var("harms", (), secret=True)


def _firing(shot: Shot) -> Callable[[Game], Awaitable[None]]:
    async def fire(game: Game) -> None:
        # Only what decides a tank's survival is kept, so that few positions differ.
        harms = _HARMS.of(shot.target)
        if DESTROY not in game[harms]:
            outcome = (await one_shot(game, shot)).outcome
            if is_finished(game, shot.target, (*game[harms], outcome)):
                game[harms] = (DESTROY,)
            elif outcome in LASTING:
                game[harms] = (IMMOBILISE,)

    return fire


async def _take_effect(game: Game) -> None:
    attacks = [
        Attack(unit, game.hex(unit), tuple((unit, harm) for harm in game[_HARMS.of(unit)]))
        for unit in game.units()
    ]
    take_toll(game, await count_the_cost(game, attacks), "B8")


def reference(game: Game, ratio: Fraction) -> Engagement:
    tanks = [unit for unit in game.counters if unit.kind == TANK and unit.weapon]
    attackers = [unit for unit in tanks if unit.side == BRITISH][: ratio.numerator]
    axis = sorted((u for u in tanks if u.side == AXIS), key=lambda unit: unit.model != _DEFENDER)
    defenders = axis[: ratio.denominator]
    if len(attackers) + len(defenders) < ratio.numerator + ratio.denominator:
        raise HexwarError(f"forces.csv has too few tanks for a fight at {ratio} to 1.")
    open_, rows = game.charts.hard_pan, game.charts.survey.rows
    hex = max(open_, key=lambda h: len(open_ & game.board.within(h, _RANGE)))
    for unit in defenders:
        game.put(unit, hex)
        FACING.turn(game, unit, _SOUTH)
    line = sorted(game.board.ring(hex, _RANGE), key=rows(hex)[_SOUTH][_RANGE - 1].distance)
    for unit, place in zip(attackers, line, strict=False):
        game.put(unit, place)
        game.mark(unit, MOVED)
        FACING.turn(game, unit, _NORTH)

    def shot(firer: Piece, target: Piece, manner: str) -> Shot:
        assert firer.weapon is not None
        return Shot(firer, target, firer.weapon, manner)

    shots = [shot(unit, defenders[0], AIMED) for unit in attackers]
    shots += [shot(unit, attackers[0], RAPID) for unit in defenders]
    return Engagement(
        about=(
            "British cruiser tanks drive up to range 5 and fire a shot each at one Panzer III, "
            "front to front. The defenders fire rapidly at the first of them."
        ),
        attacker=BRITISH,
        hex=hex,
        steps=[*(_firing(s) for s in shots for _ in range(shots_fired(game, s))), _take_effect],
    )
