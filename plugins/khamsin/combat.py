"""The part `combat`, which rolls every attack, and the reference fight for `hexwar combat`."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from fractions import Fraction

from hexwar_core.api import (
    Engagement,
    Hex,
    HexwarError,
    NotApplicable,
    Part,
    Points,
    Var,
    override,
    stock,
)

from .artillery import Barrage, barrage_effect
from .casualties import Effect, is_finished, resolve, roll_shots
from .components import Game
from .counters import AXIS, BRITISH, FACING, MOVED, TANK, Piece
from .fire import Assault, roll_assault
from .gunnery import AIMED, RAPID, Shot, Volley, best_weapon, to_hit, volley_of
from .hits import DESTROY, IMMOBILISE, LASTING
from .sightings import targets_in

_SAMPLES = 200
"""A multiple of 100, so that each face of an attack's first d100 comes up equally often."""

COMBAT = Part(
    "combat",
    to_hit,
    about="Each shot rolls a d100 to hit, and then for its effect; all fire is simultaneous (B7)",
    not_lent="it needs each unit's weapon, armour and facing",
    not_borrowed="its units have weapons and armour, and no combat strengths",
)


@override(stock.combat_for)
def combat_for(
    game: Game, targets: Sequence[Hex], attackers: Sequence[Piece], supporters: Sequence[Piece] = ()
) -> stock.Combat[Piece]:
    """Only the enemies that the attackers' side knows of are in it."""
    side = attackers[0].side if attackers else game.side
    return stock.Combat(tuple(targets), tuple(attackers), targets_in(game, side, targets))


def _aimed_shots(game: Game, combat: stock.Combat[Piece]) -> list[Shot]:
    """With no orders, each attacker aims its best weapon at the first defender that it can hit."""
    shots: dict[Piece, Shot] = {}
    for firer in combat.attackers:
        for target in combat.defenders:
            if weapon := best_weapon(game, firer, target):
                shots.setdefault(firer, Shot(firer, target, weapon, AIMED))
    return list(shots.values())


@override(stock.roll_result)
async def roll_result(game: Game, combat: stock.Combat[Piece]) -> Effect:
    if isinstance(combat, Barrage):
        return await barrage_effect(game, combat.attackers[0], combat.target)
    if isinstance(combat, Assault):
        return await roll_assault(game, combat)
    shots = [combat.shot] if isinstance(combat, Volley) else _aimed_shots(game, combat)
    return await roll_shots(game, combat, shots)


@override(stock.forecast)
def forecast(game: Game, combat: stock.Combat[Piece]) -> dict[stock.Outcome, Fraction]:
    """It is sampled, since the dice of one shot at armour can fall in a million ways."""
    chances: dict[stock.Outcome, Fraction] = defaultdict(Fraction)
    for each, chance in stock.sampled_forecast(game, combat, _SAMPLES).items():
        chances[stock.Outcome(each.code, each.attacker, each.defender)] += chance
    return dict(chances)


@override(stock.bare_odds)
async def bare_odds(
    game: Game, attack: Points, defence: Points, shift: int
) -> tuple[str, stock.Outcome]:
    raise NotApplicable("khamsin does not resolve combat from bare strengths.")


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
