"""The reference fight for `hexwar combat`: one turn's fire between tanks in the open."""

from collections.abc import Awaitable, Callable
from fractions import Fraction

from hexwar_core.api import Engagement, HexwarError, Var, stock

from .casualties import is_finished, resolve
from .components import Game
from .counters import AXIS, BRITISH, FACING, MOVED, TANK, Piece
from .gunnery import AIMED, RAPID, Shot, volley_of
from .hits import DESTROY, IMMOBILISE, LASTING

_RANGE, _NORTH, _SOUTH = 5, 0, 3
_DEFENDER = "PzIIIG"

_HARMS: Var[tuple[str, ...]] = Var("harms", (), secret=True)


def _firing(shot: Shot) -> Callable[[Game], Awaitable[None]]:
    async def fire(game: Game) -> None:
        # Only what decides a tank's survival is kept, so that few positions differ.
        harms = _HARMS.of(shot.target)
        if DESTROY not in game[harms]:
            volley = await resolve(game, volley_of(game, shot))
            effects = [*game[harms], *(rolled.outcome for _, rolled in volley.harms)]
            if is_finished(game, shot.target, effects):
                game[harms] = (DESTROY,)
            elif volley.code in LASTING:
                game[harms] = (IMMOBILISE,)

    return fire


async def _take_effect(game: Game) -> None:
    for unit in game.units():
        if game[_HARMS.of(unit)] == (DESTROY,):
            await stock.eliminate(game, unit, "B8")


def reference(game: Game, ratio: Fraction) -> Engagement:
    tanks = [unit for unit in game.counters if unit.kind == TANK and unit.weapon]
    attackers = [unit for unit in tanks if unit.side == BRITISH][: ratio.numerator]
    axis = sorted((u for u in tanks if u.side == AXIS), key=lambda unit: unit.model != _DEFENDER)
    defenders = axis[: ratio.denominator]
    if len(attackers) + len(defenders) < ratio.numerator + ratio.denominator:
        raise HexwarError(f"forces.csv has too few tanks for a fight at {ratio} to 1.")
    open_, rows = game.charts.hard_pan, game.charts.rows.of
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
        steps=[*map(_firing, shots), _take_effect],
    )
