"""Close combat: the defender's choices, battle back and First Strike."""

from dataclasses import replace

from hexwar_core.api import FOUGHT, EventType, Modifier, Offers, override, rule, stock

from .blows import BATTLE_BACK, CHASE, FIRE, FIRST_STRIKE, PARTHIAN_SHOT, Blow, Occasion, blow_on
from .components import Game
from .hands import DECK, holding
from .pieces import Piece, is_leader
from .retreats import evasion
from .tokens import has_token, spend_token
from .verbs import EVADE, PASS, PLAY, SPEND, STAND, STRIKE

ATTACKED = EventType("attacked", "{unit} {verb} {target} in {hex}")
ANSWERED = EventType("answered", "{unit} {verb}", 2)
REACTED = EventType("reacted", "{side:title} plays {card}", 2)


@rule(
    "base.battle_bonus",
    "For a token, declared before the roll, a melee or a battle back gains a die",
    ruling="Once for each roll. A First Strike and an Ambush count as melees.",
)
def battle_bonus(game: Game, side: str) -> Modifier:
    spend_token(game, side, "a Battle Bonus", "base.battle_bonus")
    return Modifier(1, "Battle Bonus", "base.battle_bonus")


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
    "Light bow cavalry and Turcopoles shoot two dice as they evade, for class symbols only",
    provenance="public",
    ruling="A unit that the attack destroys does not shoot.",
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
