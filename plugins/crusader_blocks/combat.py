"""The combat phase: one ordered unit at a time fires or attacks."""

from hexwar_core.api import (
    END,
    SELECT,
    TARGET,
    Hex,
    HexSet,
    UnitSet,
    override,
    rule,
    step_id,
    stock,
)

from .blows import FIRE, Blow
from .components import Game
from .ground import in_sight, touching_enemy
from .melee import ATTACKED, melee
from .pieces import Piece, is_unit
from .skirmish import darkened_shots, melee_is_barred, range_lost
from .turn import ARMY_ACTION, ATTACKERS, QUARRIES, SPENT, manoeuvre, ordered
from .verbs import PASS


def fire_range(game: Game, unit: Piece) -> int:
    return unit.troop.range - range_lost(game, unit)


def shots(game: Game, unit: Piece) -> int:
    orders = manoeuvre(game, unit)
    return darkened_shots(game, orders.shots) if orders.effect == "darken_the_sky" else orders.shots


@override(stock.may_attack)
@rule("base.combat", "A unit may attack an adjacent hex, or fire on one in range and sight")
def may_attack(game: Game, unit: Piece, target: Hex) -> bool:
    hex = game.hex(unit)
    if target in hex.neighbours:
        return True
    in_range = hex.distance(target) <= fire_range(game, unit)
    return in_range and target in in_sight(game, hex, game.board.set([target]))


def _permitted(game: Game, unit: Piece) -> HexSet:
    """The enemy hexes that a unit's orders and situation let it attack, if it can reach them."""
    board, hex, orders = game.board, game.hex(unit), manoeuvre(game, unit)
    beside = board.within(hex, 1)
    hexes = board.all.only(game.enemy_hexes(unit.side), "base.combat", "holds no enemy")
    if not orders.melee:
        hexes = hexes.unless(beside, orders.rule, "cannot be attacked in melee under these orders")
    elif hexes & beside and melee_is_barred(game):
        hexes = hexes.unless(beside, "shaizar.skirmish", "would be one melee too many this turn")
    if not shots(game, unit):
        return hexes.only(beside, orders.rule, "cannot be fired on under these orders")
    if hex in touching_enemy(game, unit.side):
        return hexes.only(beside, "base.fire", "cannot be fired on with an enemy unit adjacent")
    return hexes


def within_reach(game: Game, unit: Piece) -> HexSet:
    """The adjacent hexes that a unit may attack, and the farther ones that it may fire on."""
    return stock.attackable(game, unit, _permitted(game, unit), unit.troop.range)


def targets(game: Game, unit: Piece) -> HexSet:
    """The same hexes, with the reason why each of the others is refused."""
    board, hex, hexes = game.board, game.hex(unit), _permitted(game, unit)
    able, beside = stock.attackable(game, unit, hexes, unit.troop.range), board.within(hex, 1)
    printed, reduced = (board.within(hex, n) for n in (unit.troop.range, fire_range(game, unit)))
    return (
        hexes.only(able | beside | printed, "base.fire", "is out of range")
        .only(able | beside | reduced, "shaizar.crossbows", "is beyond the crossbows' range here")
        .only(able | beside, "base.sight", "is out of sight")
        .only(able, "base.combat", "may not be attacked")
    )


def _fire_rule(game: Game, unit: Piece) -> str:
    if manoeuvre(game, unit).effect == "darken_the_sky" and not game[ARMY_ACTION]:
        return "shaizar.darken"
    return "shaizar.crossbows" if range_lost(game, unit) else "base.fire"


@rule(
    "base.fire",
    "A unit that fires makes one roll, and its target cannot evade or reply",
    ruling=(
        "It rolls two dice, or one after moving: see `numbers.csv`. Only the class symbol hits, "
        "and flags count. It cannot fire with an enemy unit adjacent."
    ),
)
async def fire(game: Game, blow: Blow) -> None:
    unit, target, hex = blow.attackers[0], blow.defenders[0], blow.target
    game.emit(ATTACKED, _fire_rule(game, unit), unit=unit, verb="fires on", target=target, hex=hex)
    if manoeuvre(game, unit).effect == "fire_and_close":
        game[QUARRIES] += ((unit, target, hex),)
    await stock.fight(game, blow)


@override(stock.launch)
async def launch(game: Game, combat: Blow) -> None:
    if combat.occasion != FIRE and combat.first:
        game[ATTACKERS] += combat.attackers
    await (fire if combat.occasion == FIRE else melee)(game, combat)


@override(stock.ready_units)
@rule(
    "base.combat",
    "Only an ordered unit that has not fought, nor moved too far, can attack",
    provenance="public",
)
def ready(game: Game) -> UnitSet[Piece]:
    able = (
        game.counters.only(ordered(game), "base.orders", "has no order")
        .only(game.such_that(is_unit), "base.combat", "is a leader, and cannot attack")
        .unless(game.marked(SPENT), "base.combat", "has fought, or moved too far to fight")
    )
    armed = game.group([unit for unit in able if within_reach(game, unit)])
    if melee_is_barred(game):
        held = game.units_in(game.board.within(game.enemy_hexes(game.side), 1)) - armed
        able = able.unless(held, "shaizar.skirmish", "would make one melee too many this turn")
    return able.only(armed, "base.combat", "has no target")


@step_id("fight")
@rule(
    "base.combat",
    "After all moves, each ordered unit in turn may fire or melee once, against one target",
    provenance="public",
    ruling="A second shot follows the first at once, at the same target or another.",
)
async def fight(game: Game) -> bool:
    if not ordered(game):
        return False
    side, cited = game.side, "base.combat"
    choice = await game.choose(
        side,
        "combat",
        lambda: [SELECT.among(stock.ready_units(game)), END],
        rule=cited,
        always_ask=True,
    )
    if choice.verb is END:
        return False
    unit: Piece = choice.argument
    aim = await game.choose(
        side, "target", lambda: [TARGET.among(targets(game, unit))], rule=cited, unit=unit
    )
    game.mark(unit, SPENT)
    blow = stock.combat_for(game, [aim.hex], [unit])
    await stock.launch(game, blow)
    for _ in range(shots(game, unit) - 1 if blow.occasion == FIRE else 0):
        aim = await game.choose(
            side,
            "target",
            lambda: [TARGET.among(targets(game, unit) - game.board.ring(game.hex(unit), 1)), PASS],
            rule=cited, unit=unit,
        )  # fmt: skip
        if aim.verb is PASS:
            break
        await stock.launch(game, stock.combat_for(game, [aim.hex], [unit]))
    return True
