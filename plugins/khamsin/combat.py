"""The part `combat`: every volley, barrage and assault is a `Combat`, and is rolled here."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from hexwar_core.api import Hex, NotApplicable, Part, Points, override, stock

from .artillery import Barrage, roll_barrage
from .casualties import Effect
from .components import Game
from .counters import Piece
from .fire import Assault, roll_assault
from .gunnery import AIMED, Shot, Volley, best_weapon, to_hit
from .sightings import targets_in
from .volleys import roll_shots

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
        return await roll_barrage(game, combat.attackers[0], combat.target)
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
async def bare_odds(game: Game, attack: Points, defence: Points, shift: int) -> tuple[str, str]:
    raise NotApplicable("khamsin does not resolve combat from bare strengths.")
