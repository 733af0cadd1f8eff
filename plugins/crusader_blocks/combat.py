"""The combat phase: one ordered unit at a time fires or melees, and the defender answers."""

from dataclasses import replace

from hexwar_core.api import (
    END,
    FOUGHT,
    SELECT,
    TARGET,
    EventType,
    Hex,
    HexSet,
    Modifier,
    Offers,
    UnitSet,
    override,
    rule,
    step_id,
    stock,
)

from .blows import BATTLE_BACK, CHASE, FIRE, FIRST_STRIKE, PARTHIAN_SHOT, Blow, Occasion, blow_on
from .components import Game
from .ground import in_sight, touching_enemy
from .hands import DECK, has_token, holding, spend_token
from .pieces import Piece, is_leader, is_unit
from .retreats import evasion
from .skirmish import darkened_shots, melee_is_barred, range_lost
from .turn import ARMY_ACTION, ATTACKERS, QUARRIES, SPENT, manoeuvre, ordered
from .verbs import EVADE, PASS, PLAY, SPEND, STAND, STRIKE

ATTACKED = EventType("attacked", "{unit} {verb} {target} in {hex}")
ANSWERED = EventType("answered", "{unit} {verb}", 2)
REACTED = EventType("reacted", "{side:title} plays {card}", 2)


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

    def offers() -> Offers:
        return [SELECT.among(stock.ready_units(game)), END]

    choice = await game.choose(side, "combat", offers, rule=cited, always_ask=True)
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


@rule(
    "base.battle_bonus",
    "For a token, declared before the roll, a melee or a battle back gains a die",
    ruling="Once for each roll. A First Strike and an Ambush count as melees.",
)
def battle_bonus(game: Game, side: str) -> Modifier:
    spend_token(game, side, "a Battle Bonus", "base.battle_bonus")
    return Modifier(game.charts.bonuses.battle_bonus_dice, "Battle Bonus", "base.battle_bonus")


@override(stock.commit_support)
async def strike_or_spend(game: Game, combat: Blow) -> Blow:
    """A unit that declines to battle back leaves the blow with no attacker."""
    unit, side, occasion = combat.attackers[0], combat.side, combat.occasion
    if occasion in (FIRE, PARTHIAN_SHOT):
        return combat
    optional = occasion == BATTLE_BACK
    choice = await game.choose(
        side,
        "strike",
        lambda: [STRIKE, SPEND if has_token(game, side) else None, PASS if optional else None],
        rule=occasion.rule, unit=unit, target=combat.defenders[0], occasion=occasion.purpose,
    )  # fmt: skip
    if choice.verb is PASS:
        return replace(combat, attackers=())
    if optional:
        game.emit(ANSWERED, occasion.rule, unit=unit, verb="battles back")
    return replace(combat, bought=(battle_bonus(game, side),)) if choice.verb is SPEND else combat


async def _answer(game: Game, unit: Piece, attacker: Piece, occasion: Occasion) -> None:
    """A defender's roll. It is not an attack, so it is not counted and earns no advance."""
    blow = await stock.commit_support(game, blow_on(game, unit, attacker, occasion))
    if blow.attackers:
        await stock.apply_result(game, blow, await stock.roll_result(game, blow))
        stock.forget_retreats(game)


@rule(
    "base.evade",
    "Light troops may evade any attacker, medium cavalry foot or heavy, and heavy cavalry foot",
)
def may_evade(game: Game, unit: Piece, attacker: Piece) -> bool:
    return unit.troop.evades(attacker) and evasion(game, unit) is not None


@rule(
    "base.parthian",
    "Light bow cavalry shoots two dice as it evades, for class symbols only",
    provenance="public",
    ruling="So do Turcopoles: see `troops.csv`. A unit that the attack destroys does not shoot.",
)
def has_parthian_shot(game: Game, unit: Piece) -> bool:
    # Range would not tell bows from the light cavalry's javelins, but the system's codes do.
    has_bows = unit.troop.code.endswith("BC")
    return unit.troop.parthian or (has_bows and game.options.parthian == "all_bow_cavalry")


@rule(
    "base.evade",
    "Only class symbols hit an evader, which then moves two hexes back, or one if it must",
    provenance="public",
    ruling="Evading is the defender's choice, so an attack that it escapes is not a success.",
)
async def evade(game: Game, blow: Blow) -> None:
    attacker, unit = blow.attackers[0], blow.defenders[0]
    game.emit(ANSWERED, "base.evade", unit=unit, verb="evades")
    await stock.fight(game, replace(blow, occasion=CHASE))
    if not game.on_map(unit):
        return
    if has_parthian_shot(game, unit):
        game.emit(ANSWERED, "base.parthian", unit=unit, verb="shoots as it rides off")
        await _answer(game, unit, attacker, PARTHIAN_SHOT)
    if order := evasion(game, unit):
        await stock.fall_back(game, order)


def react(game: Game, side: str, title: str) -> None:
    DECK.discard(game, side, title)
    game.emit(REACTED, game.charts.cards[title].rule, side=side, card=title)


@rule(
    "card.first_strike",
    "First Strike: the defender rolls first instead of battling back, and an attacker that dies or "
    "retreats does not roll",
    ruling="Played on one's own turn it orders nothing. It cannot be joined to an evasion.",
)
async def first_strike(game: Game, attacker: Piece, unit: Piece, title: str) -> bool:
    """Whether the attack goes ahead."""
    origin = game.hex(attacker)
    react(game, unit.side, title)
    await _answer(game, unit, attacker, FIRST_STRIKE)
    return game.where(attacker) == origin


@rule(
    "base.battle_back",
    "A defender that is still in its hex may battle back, which cannot be evaded or answered",
)
async def battle_back(game: Game, unit: Piece, attacker: Piece) -> None:
    await _answer(game, unit, attacker, BATTLE_BACK)


@rule(
    "base.melee",
    "A unit attacks an adjacent enemy, who may stand, evade or play First Strike",
    ruling="While hands are secret the defender is always asked, so the asking tells nothing.",
)
async def melee(game: Game, blow: Blow) -> None:
    attacker, unit, hex = blow.attackers[0], blow.defenders[0], blow.target
    verb, cited = ("attacks", "base.melee") if blow.first else ("presses on to", "base.momentum")
    game.emit(ATTACKED, cited, unit=attacker, verb=verb, target=unit, hex=hex)
    if is_leader(unit):
        return await stock.fight(game, blow)

    def defences() -> Offers:
        cards = holding(game, unit.side, "first_strike")
        return [STAND, EVADE if may_evade(game, unit, attacker) else None, PLAY.among(cards)]

    choice = await game.choose(
        unit.side, "defence", defences, rule="base.melee",
        always_ask=game.options.fog.enabled, unit=unit, attacker=attacker,
    )  # fmt: skip
    if choice.verb is EVADE:
        return await evade(game, blow)
    if choice.verb is PLAY and not await first_strike(game, attacker, unit, choice.argument):
        return game.emit(FOUGHT, None, side=blow.side, hex=hex, success=False)
    origin = game.hex(attacker)
    await stock.fight(game, blow)
    if choice.verb is STAND and (game.where(attacker), game.where(unit)) == (origin, hex):
        await battle_back(game, unit, attacker)
    return None
