"""The combat phase: one ordered unit at a time fires or attacks."""

from hexwar_core.api import END, SELECT, TARGET, Hex, HexSet, Modifier, UnitSet, rule, step_id

from .blows import Blow, strike
from .components import Game
from .ground import defender_in, fire_terrain, in_sight, touching_enemy
from .melee import ATTACKED, close_combat
from .pieces import Piece, is_unit
from .skirmish import darkened_shots, melee_is_barred, range_lost
from .turn import ARMY_ACTION, MOVED, QUARRIES, SPENT, manoeuvre, ordered
from .verbs import PASS
from .victory import open_attack, settle_attack


def fire_range(game: Game, unit: Piece) -> int:
    return unit.troop.range - range_lost(game, unit)


def shots(game: Game, unit: Piece) -> int:
    orders = manoeuvre(game, unit)
    return darkened_shots(game, orders.shots) if orders.effect == "darken_the_sky" else orders.shots


def targets(game: Game, unit: Piece) -> HexSet:
    """The adjacent hexes that a unit may attack, and the farther ones that it may fire on."""
    board, hex, orders = game.board, game.hex(unit), manoeuvre(game, unit)
    beside = board.within(hex, 1)
    hexes = board.all.only(game.enemy_hexes(unit.side), "base.combat", "holds no enemy")
    if not orders.melee:
        hexes = hexes.unless(beside, orders.rule, "cannot be attacked in melee under these orders")
    elif hexes & beside and melee_is_barred(game):
        hexes = hexes.unless(beside, "shaizar.skirmish", "would be one melee too many this turn")
    hexes = hexes.only(board.within(hex, max(1, unit.troop.range)), "base.fire", "is out of range")
    if not hexes - beside:
        return hexes
    if not shots(game, unit):
        return hexes.only(beside, orders.rule, "cannot be fired on under these orders")
    if hex in touching_enemy(game, unit.side):
        return hexes.only(beside, "base.fire", "cannot be fired on with an enemy unit adjacent")
    reach = board.within(hex, max(1, fire_range(game, unit)))
    hexes = hexes.only(reach, "shaizar.crossbows", "is beyond the crossbows' range here")
    return hexes.only(in_sight(game, hex, hexes), "base.sight", "is out of sight")


def _fire_rule(game: Game, unit: Piece) -> str:
    if manoeuvre(game, unit).effect == "darken_the_sky" and not game[ARMY_ACTION]:
        return "shaizar.darken"
    return "shaizar.crossbows" if range_lost(game, unit) else "base.fire"


@rule(
    "base.fire",
    "A unit with no enemy unit adjacent fires two dice, or one after moving, at a target in range "
    "and sight; only its class symbol hits, flags count, and it cannot evade or reply",
)
async def fire(game: Game, unit: Piece, hex: Hex) -> None:
    target, orders, numbers = defender_in(game, hex), manoeuvre(game, unit), game.charts.numbers
    game.emit(ATTACKED, _fire_rule(game, unit), unit=unit, verb="fires on", target=target, hex=hex)
    if orders.effect == "fire_and_close":
        game[QUARRIES] += ((unit, target, hex),)
    dice = numbers.fire_dice_after_moving if game.has(unit, MOVED) else numbers.fire_dice
    bonus = Modifier(orders.fire_dice, orders.effect.replace("_", " "), orders.rule)
    modifiers = (*fire_terrain(game, dice, game.hex(unit), hex), bonus)
    open_attack(game, unit.side, hex)
    await strike(game, Blow(unit, target, "fire", "base.fire", dice, modifiers, attack=True))
    settle_attack(game, success=False)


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
    armed = game.group([unit for unit in able if targets(game, unit)])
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
        side, "combat", lambda: [SELECT.among(ready(game)), END], rule=cited, always_ask=True
    )
    if choice.verb is END:
        return False
    unit: Piece = choice.argument
    aim = await game.choose(
        side, "target", lambda: [TARGET.among(targets(game, unit))], rule=cited, unit=unit
    )
    game.mark(unit, SPENT)
    if aim.hex in game.hex(unit).neighbours:
        await close_combat(game, unit, aim.hex)
        return True
    await fire(game, unit, aim.hex)
    for _ in range(shots(game, unit) - 1):
        aim = await game.choose(
            side,
            "target",
            lambda: [TARGET.among(targets(game, unit) - game.board.ring(game.hex(unit), 1)), PASS],
            rule=cited, unit=unit,
        )  # fmt: skip
        if aim.verb is PASS:
            break
        await fire(game, unit, aim.hex)
    return True
