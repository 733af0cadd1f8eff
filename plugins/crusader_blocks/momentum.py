"""The advance part, and the game's own rules that hold in any advance."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hexwar_core.api import (
    ADVANCED,
    SELECT,
    TARGET,
    Hex,
    HexSet,
    Part,
    Var,
    cite,
    local_rule,
    override,
    rule,
    stock,
)

from .blows import AMBUSH, Blow, blow_on
from .combat import ATTACKED, react
from .components import Game
from .ground import bars_fighting, leader_in, stopping_terrain, units
from .hands import holding
from .pieces import Piece, is_mounted
from .turn import RESTRICTED
from .verbs import PASS, PLAY

_MAY_FIGHT_ON = Var("may_fight_on", False, "phase")
"""The unit that last advanced is still in its new hex, and the terrain there lets it fight."""
_AMBUSHER: Var[Piece | None] = Var("ambusher", None, "phase")


@override(stock.advance_length)
@rule(
    "base.momentum", "The victor may enter the hex, and after its first melee cavalry go one more"
)
def advance_length(game: Game, unit: Piece, combat: Blow) -> int:
    goes_on = is_mounted(unit) and combat.first
    return 1 + game.charts.bonuses.cavalry_extra_hexes * goes_on


@rule(
    "base.knights",
    "A knight's extra hex of momentum cannot be the hex that it attacked from, or one beside that",
    provenance="public",
)
def too_near(game: Game, unit: Piece, origin: Hex) -> HexSet:
    return game.board.within(origin, 1) if unit.troop.headlong else game.board.none


@override(stock.advance_hexes)
def advance_hexes(game: Game, unit: Piece, path: stock.Path) -> HexSet:
    hexes = stock.next_hexes(game, [unit], path, "base.momentum")
    near = too_near(game, unit, path[0]) if len(path) > 1 else game.board.none
    return hexes.unless(near, "base.knights", "is too near where the knights began")


def has_bonus_melee(game: Game, unit: Piece) -> bool:
    if game[RESTRICTED] and not game.options.skirmish_bonus_melee:
        return False
    return is_mounted(unit) or leader_in(game, game.hex(unit)) is not None


@override(stock.advance_after)
@rule(
    "base.momentum",
    "Cavalry, or foot with a leader, may then make one bonus melee and advance once again",
)
async def press_on(game: Game, combat: Blow, firm: Sequence[Piece]) -> None:
    board, unit, cited = game.board, combat.attackers[0], "base.momentum"
    if unit in firm:
        vacated = stock.emptied(game, unit.side, board.set(combat.targets))
        await stock.advance_into(game, combat, [unit], vacated)
    may_fight, ambusher = game[_MAY_FIGHT_ON], game[_AMBUSHER]
    game[_MAY_FIGHT_ON], game[_AMBUSHER] = False, None
    if not (may_fight and combat.first and has_bonus_melee(game, unit)):
        return
    hexes = game.enemy_hexes(unit.side).only(
        board.ring(game.hex(unit), 1), cited, "is not adjacent"
    )
    hexes = hexes.only(stock.attackable(game, unit, hexes), "base.combat", "may not be attacked")
    if ambusher is not None:
        sprung = board.set([game.hex(ambusher)])
        hexes = hexes.only(sprung, "card.ambush", "is not where the ambush came from")
    choice = await game.choose(
        unit.side, "bonus melee", lambda: [TARGET.among(hexes), PASS], rule=cited, unit=unit
    )
    if choice.verb is TARGET:
        await stock.launch(game, replace(stock.combat_for(game, [choice.hex], [unit]), first=False))


ADVANCE = Part(
    "advance",
    advance_length,
    not_lent="its bonus melee is a second attack in one phase, which other games forbid",
)


@local_rule(stock.advance_hexes)
def unless_stopped(
    inner: Callable[..., HexSet], game: Game, unit: Piece, path: stock.Path
) -> HexSet:
    if len(path) > 1 and path[-1] in stopping_terrain(game, unit):
        return game.board.none
    return inner(game, unit, path)


@rule(
    "card.ambush",
    "Ambush: after an enemy's momentum a unit beside it attacks with two more dice, and any bonus "
    "melee must be against that unit",
    provenance="public",
    ruling="It follows any extra hex. It cannot be evaded or answered, and gives no momentum.",
)
async def ambush(game: Game, victim: Piece) -> Piece | None:
    """The unit that sprang it, if one did."""
    side, cited, hex = game.opponent(victim.side), "card.ambush", game.hex(victim)
    beside = units(game, side) & game.units_in(game.board.ring(hex, 1))
    if not (beside := game.group(stock.able_to_attack(game, beside, hex))):
        return None
    card = await game.choose(
        side, "ambush", lambda: [PASS, PLAY.among(holding(game, side, "ambush"))],
        rule=cited, always_ask=game.options.fog.enabled, target=victim,
    )  # fmt: skip
    if card.verb is PASS:
        return None
    react(game, side, card.argument)
    choice = await game.choose(
        side, "ambusher", lambda: [SELECT.among(beside)], rule=cited, target=victim
    )
    unit: Piece = choice.argument
    game.emit(ATTACKED, cited, unit=unit, verb="ambushes", target=victim, hex=hex)
    await stock.fight(game, blow_on(game, unit, victim, AMBUSH))
    return unit


@override(stock.make_advance)
async def advance_into_danger(game: Game, unit: Piece, path: stock.Path) -> None:
    stock.go(game, [unit], path, cite(game, stock.advance_length), ADVANCED)
    game[_AMBUSHER] = await ambush(game, unit)
    game[_MAY_FIGHT_ON] = game.where(unit) == path[-1] and not bars_fighting(game, unit, path[-1])
