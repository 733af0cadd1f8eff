"""The Combat Phase, and the game's own rules that hold in any attack or overrun."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from hexwar_core.api import (
    JOIN,
    RESOLVE,
    Hex,
    Offers,
    UnitSet,
    local_rule,
    numbered,
    override,
    rule,
    stock,
)

from . import rommel
from .air import commit_air
from .components import Game
from .counters import REVEALED, Counter, is_hq, is_mobile, is_rommel
from .odds import Assault, hexside_factor

attack = numbered(
    stock.attack,
    "scs.combat",
    "Adjacent units may attack one hex; each unit attacks, and each hex is attacked, once a phase",
    provenance="reconstructed",
    ruling="An HQ takes part by joining the attack, and then shares its losses and its advance.",
)


@override(stock.may_attack)
def may_attack(game: Game, unit: Counter, target: Hex) -> bool:
    """Whether a unit may lead an attack. One with no attack strength may only join it."""
    return _faces(game, unit, target) and stock.printed_attack(game, unit) > 0


def _faces(game: Game, unit: Counter, target: Hex) -> bool:
    return stock.touches(game, unit, target) and bool(hexside_factor(game, game.hex(unit), target))


def may_join(game: Game, combat: Assault) -> UnitSet[Counter]:
    target, hqs, joined = combat.target, game.such_that(is_hq), game.group(combat.attackers)
    units = (
        stock.ready_units(game)
        .unless(game.such_that(is_rommel), "3.0b", "helps his stack without joining it")
        .unless(joined, "scs.combat", "has already joined")
    )
    leading = game.group(stock.able_to_attack(game, units, target))
    beside = (units - leading) & game.units_in(game.board.within(target, 1))
    facing = [unit for unit in beside if _faces(game, unit, target)]
    unarmed = [unit for unit in facing if not stock.printed_attack(game, unit)]
    units = (
        units.only(leading | beside, "scs.combat", "is not next to the target")
        .only(leading | game.group(facing), "scs.terrain", "cannot attack across that hexside")
        .only(leading | game.group(unarmed), "scs.combat", "may not attack it")
    )
    if not joined:
        return units.only(leading, "scs.combat", "cannot lead an attack")
    if hqs & joined:
        return units.unless(hqs, "1.4c", "would be a second HQ in this combat")
    apart = hqs - game.units_in(game.hexes_of(joined))
    return units.unless(apart, "1.4c", "is not stacked with an attacking unit")


@override(stock.attacker_offers)
def attacker_offers(game: Game, combat: Assault) -> Offers:
    return [JOIN.among(may_join(game, combat)), RESOLVE if combat.attackers else None]


@override(stock.commit_support)
async def commit_air_points(game: Game, combat: Assault) -> Assault:
    side, target = combat.side, combat.target
    game.mark([*combat.attackers, *combat.defenders], REVEALED)
    facts = {"target": target, "attackers": combat.attackers, "overrun": combat.overrun}
    defending = await commit_air(game, game.opponent(side), "defensive air", "1.11a", 0, **facts)
    attacking = await commit_air(game, side, "air support", "1.11a", 0, **facts, against=defending)
    return replace(combat, air=(attacking, defending))


@local_rule(stock.suffer)
async def rommel_follows_the_defence(
    inner: Callable[..., Awaitable[None]],
    game: Game,
    combat: Assault,
    force: Sequence[Counter],
    fate: stock.Fate,
) -> None:
    await inner(game, combat, force, fate)
    if force == combat.defenders and rommel.rommel_in(game, combat.targets):
        await rommel.follow(game, combat.rommels_stack)


@local_rule(stock.fight)
async def rommel_follows_the_attack(
    inner: Callable[..., Awaitable[None]], game: Game, combat: Assault
) -> None:
    led = rommel.rommel_in(game, map(game.hex, combat.attackers))
    await inner(game, combat)
    if led and not combat.passes_rommel:
        await rommel.follow(game, combat.rommels_stack)


@rule("1.4e", "A unit that cannot move is destroyed if it has to retreat")
def is_immobile(game: Game, unit: Counter) -> bool:
    return not is_mobile(unit)


@local_rule(stock.retreat)
async def unless_abandoned(
    inner: Callable[..., Awaitable[None]], game: Game, unit: Counter, hexes: int
) -> None:
    if is_immobile(game, unit):
        await stock.eliminate(game, unit, "1.4e")
    else:
        await inner(game, unit, hexes)


@local_rule(stock.advance_length)
def unless_immobile(inner: Callable[..., int], game: Game, unit: Counter, combat: Assault) -> int:
    return 0 if is_immobile(game, unit) else inner(game, unit, combat)
