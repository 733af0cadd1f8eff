"""The combat phase of a game in which units gather round a target: who attacks whom."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.caching import hexes_with
from hexwar_core.engine.pieces import HexMarker, Marker, UnitSet
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import END, JOIN, RESOLVE, TARGET
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.combat import fight
from hexwar_core.rules.parts import Game, cite, is_patched
from hexwar_core.rules.units import printed_attack

COMMITTED = Marker("committed", until="phase")
"""Is on each unit that has attacked or given support in this phase."""

ATTACKED = HexMarker("attacked", until="phase")
"""Is on each hex that has been attacked in this phase."""

_FARTHEST = 6


def touches(game: Game, unit: Any, target: Hex) -> bool:
    """Whether a unit is next to a hex."""
    return target in game.hex(unit).neighbours


@rule("combat.contact", "A unit may attack an adjacent hex, unless terrain forbids it")
def may_attack(game: Game, unit: Any, target: Hex) -> bool:
    """Whether a unit may attack a hex. A patch may let it reach up to six hexes."""
    return touches(game, unit, target) and printed_attack(game, unit) > 0


@rule("combat.distance", "Attacks are made from the next hex", idle=1)
def attack_range(game: Game) -> int:
    """How far off a hex is worth asking `may_attack` about."""
    return _FARTHEST if is_patched(game, may_attack) else 1


def attackable(game: Game, unit: Any, hexes: HexSet, farthest: int = 1) -> HexSet:
    """Those of some hexes that a unit may attack. `farthest` is its range, unless patched."""
    near = hexes & game.board.within(game.hex(unit), max(farthest, attack_range(game)))
    return game.board.set([hex for hex in near if may_attack(game, unit, hex)])


def able_to_attack(game: Game, units: UnitSet[Any], target: Hex) -> Iterable[Any]:
    """Those of some units that may attack a hex."""
    far = attack_range(game)
    hexes = (target, *target.neighbours) if far == 1 else game.board.within(target, far)
    near = (unit for hex in hexes for unit in game.stack(hex) if unit in units)
    return (unit for unit in near if may_attack(game, unit, target))


@rule("combat.units", "Each of the phasing side's units may attack once in a phase")
def ready_units(game: Game) -> UnitSet[Any]:
    """The units that may still attack."""
    cited = cite(game, attack)
    units = game.counters.only(game.units(game.side), cited, "is not one of your units on the map")
    return units.unless(game.marked(COMMITTED), cited, "has already fought")


@rule("combat.targets", "Each enemy hex may be attacked once in a phase")
def open_targets(game: Game) -> HexSet:
    """The hexes that may still be attacked, whether or not anybody is near."""
    cited = cite(game, attack)
    hexes = game.board.all.only(game.enemy_hexes(game.side), cited, "holds no enemy unit")
    return hexes.unless(game.marked(ATTACKED), cited, "has already been attacked")


def targets_in_contact(game: Game) -> HexSet:
    """The open targets that some unit may attack."""
    hexes, ready = open_targets(game), ready_units(game)
    near = hexes & game.board.within(game.hexes_of(ready), attack_range(game))
    able = hexes_with(game, able_to_attack, ready, near)
    return hexes.only(
        able, cite(game, may_attack), "is not in reach and sight of a unit that can attack it"
    )


@rule("combat.obligation", "No rule obliges a unit to attack")
def obligation(game: Game) -> str | None:
    """The id of the rule that makes attacks compulsory, if one does. Refusals then cite it."""
    return None


@rule("combat.declare", "The phasing side names a target, or ends the phase")
def target_offers(game: Game) -> Offers:
    """The actions of the decision `target`."""
    return [TARGET.among(targets_in_contact(game)), END]


@rule("combat.join", "Any unit that may attack the target may join the attack")
def attacker_offers(game: Game, combat: Any) -> Offers:
    """The actions of the decision `attackers`, for a combat that is being gathered."""
    units = ready_units(game).unless(
        game.group(combat.attackers), cite(game, attack), "has already joined"
    )
    able = game.group(able_to_attack(game, units, combat.target))
    units = units.only(able, cite(game, may_attack), "cannot attack the target")
    return [JOIN.among(units), RESOLVE if combat.attackers else None]


@rule("combat.forces", "All the units in the hexes attacked defend")
def combat_for(
    game: Game, targets: Sequence[Hex], attackers: Sequence[Any], supporters: Sequence[Any] = ()
) -> Any:
    """The `Combat` in which some units would attack some hexes."""
    defenders = tuple(unit for hex in targets for unit in game.stack(hex))
    return Combat(tuple(targets), tuple(attackers), defenders, tuple(supporters))


@rule("combat.role", "A unit that joins an attack is one of its attackers")
def joined_by(game: Game, combat: Any, unit: Any) -> Any:
    """A combat with one more unit in it."""
    return replace(combat, attackers=(*combat.attackers, unit))


async def _gather(game: Game, target: Hex) -> Combat[Any]:
    combat: Combat[Any] = combat_for(game, [target], ())
    while True:
        choice = await game.choose(
            game.side, "attackers", partial(attacker_offers, game, combat),
            rule=obligation(game) or cite(game, attack),
            targets=combat.targets, attackers=combat.attackers, supporters=combat.supporters,
        )  # fmt: skip
        if choice.verb is JOIN:
            combat = joined_by(game, combat, choice.argument)
        elif choice.verb is TARGET:
            targets = [*combat.targets, choice.hex]
            combat = combat_for(game, targets, combat.attackers, combat.supporters)
        else:
            return combat


@rule("combat.launch", "An attack is fought as soon as it is declared")
async def launch(game: Game, combat: Any) -> None:
    """Is awaited with each attack that has been gathered."""
    await fight(game, combat)


@step_id("attack")
@rule("combat", "Each unit may attack once in a phase, and each hex may be attacked once")
async def attack(game: Game) -> bool:
    """A step to `Repeat`. It gathers one attack, and launches it."""
    offers, cited = partial(target_offers, game), obligation(game) or cite(game, attack)
    choice = await game.choose(game.side, "target", offers, rule=cited, always_ask=True)
    if choice.verb is END:
        return False
    combat = await _gather(game, choice.hex)
    game.mark(combat.attackers + combat.supporters, COMMITTED)
    game.mark(combat.targets, ATTACKED)
    await launch(game, combat)
    return True
