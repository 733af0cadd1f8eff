"""Close combat: the defender's choices, battle back, momentum and the two reaction cards."""

from hexwar_core.api import (
    ADVANCED,
    SELECT,
    TARGET,
    EventType,
    Hex,
    HexSet,
    Modifier,
    Offers,
    rule,
)

from .blows import Blow, strike
from .components import Game
from .ground import (
    bars_fighting,
    defender_in,
    leader_in,
    melee_terrain,
    room_for,
    stopping_terrain,
    units,
    with_leader,
)
from .hands import DECK, holding
from .pieces import Piece, is_leader, is_mounted
from .retreats import fall_back, ways_back
from .tokens import has_token, spend_token
from .turn import ATTACKERS, RESTRICTED, manoeuvre
from .verbs import ADVANCE, EVADE, PASS, PLAY, SPEND, STAND, STRIKE
from .victory import open_attack, settle_attack

ATTACKED = EventType("attacked", "{unit} {verb} {target} in {hex}")
ANSWERED = EventType("answered", "{unit} {verb}", 2)
REACTED = EventType("reacted", "{side:title} plays {card}", 2)


def order_bonus(game: Game, unit: Piece, *, first: bool) -> list[Modifier]:
    """The melee dice that an attacker gains from its orders."""
    orders = manoeuvre(game, unit)
    if orders.effect == "clash_of_shields" and not first:
        return []
    if orders.effect == "mounted_charge" and not unit.troop.charges:
        return []
    return [Modifier(orders.melee_dice, orders.effect.replace("_", " "), orders.rule)]


@rule(
    "base.battle_bonus",
    "For a token, declared before the roll, a melee or a battle back gains a die",
    ruling="Once for each roll. A First Strike and an Ambush count as melees.",
)
def battle_bonus(game: Game, side: str) -> Modifier:
    spend_token(game, side, "a Battle Bonus", "base.battle_bonus")
    return Modifier(1, "Battle Bonus", "base.battle_bonus")


@rule("base.melee", "It rolls its own dice, capped by terrain, and any from a card or a token")
async def roll_melee(
    game: Game,
    roller: Piece,
    target: Piece,
    occasion: tuple[str, str],
    bonuses: tuple[Modifier, ...] = (),
    *,
    attack: bool = False,
    evading: bool = False,
    optional: bool = False,
) -> None:
    (purpose, cited), side = occasion, roller.side
    choice = await game.choose(
        side,
        "strike",
        lambda: [STRIKE, SPEND if has_token(game, side) else None, PASS if optional else None],
        rule=cited, unit=roller, target=target, occasion=purpose,
    )  # fmt: skip
    if choice.verb is PASS:
        return
    if optional:
        game.emit(ANSWERED, cited, unit=roller, verb="battles back")
    if choice.verb is SPEND:
        bonuses += (battle_bonus(game, side),)
    modifiers = (*melee_terrain(game, roller, game.hex(roller), game.hex(target)), *bonuses)
    blow = Blow(
        roller, target, purpose, cited, roller.troop.melee, modifiers,
        close=not evading, flags=not evading, attack=attack,
    )  # fmt: skip
    await strike(game, blow)


@rule(
    "base.evade",
    "Light troops may evade any attacker, medium cavalry foot or heavy, and heavy cavalry foot",
)
def may_evade(game: Game, unit: Piece, attacker: Piece) -> bool:
    if not unit.troop.evades(attacker):
        return False
    ways = ways_back(game, unit, game.charts.numbers.evade_hexes)
    return bool(ways.paths) or ways.may_exit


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
async def evade(game: Game, attacker: Piece, unit: Piece, bonuses: tuple[Modifier, ...]) -> None:
    numbers, occasion = game.charts.numbers, ("melee on an evader", "base.evade")
    game.emit(ANSWERED, "base.evade", unit=unit, verb="evades")
    await roll_melee(game, attacker, unit, occasion, bonuses, attack=True, evading=True)
    if not game.on_map(unit):
        return
    if has_parthian_shot(game, unit):
        game.emit(ANSWERED, "base.parthian", unit=unit, verb="shoots as it rides off")
        dice = numbers.parthian_dice
        await strike(
            game, Blow(unit, attacker, "Parthian shot", "base.parthian", dice, flags=False)
        )
    await fall_back(game, unit, ways_back(game, unit, numbers.evade_hexes), evading=True)


def _react(game: Game, side: str, title: str) -> None:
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
    _react(game, unit.side, title)
    await roll_melee(game, unit, attacker, ("first strike", "card.first_strike"))
    return game.where(attacker) == origin


@rule(
    "base.battle_back",
    "A defender that is still in its hex may battle back, which cannot be evaded or answered",
)
async def battle_back(game: Game, unit: Piece, attacker: Piece) -> None:
    await roll_melee(game, unit, attacker, ("battle back", "base.battle_back"), optional=True)


@rule(
    "base.melee",
    "A unit attacks an adjacent enemy, who may stand, evade or play First Strike",
    ruling="While hands are secret the defender is always asked, so the asking tells nothing.",
)
async def melee(game: Game, attacker: Piece, hex: Hex, *, first: bool = True) -> bool:
    """Whether it destroyed or drove off a unit that stood, which earns momentum."""
    unit, bonuses = defender_in(game, hex), tuple(order_bonus(game, attacker, first=first))
    verb, cited = ("attacks", "base.melee") if first else ("presses on to", "base.momentum")
    game.emit(ATTACKED, cited, unit=attacker, verb=verb, target=unit, hex=hex)
    open_attack(game, attacker.side, hex)

    def defences() -> Offers:
        cards = holding(game, unit.side, "first_strike")
        return [STAND, EVADE if may_evade(game, unit, attacker) else None, PLAY.among(cards)]

    answer, title, won = STAND, "", False
    if not is_leader(unit):
        choice = await game.choose(
            unit.side, "defence", defences, rule="base.melee",
            always_ask=game.options.fog.enabled, unit=unit, attacker=attacker,
        )  # fmt: skip
        answer, title = choice.verb, choice.argument
    if answer is EVADE:
        await evade(game, attacker, unit, bonuses)
    elif answer is STAND or await first_strike(game, attacker, unit, title):
        await roll_melee(game, attacker, unit, ("melee", "base.melee"), bonuses, attack=True)
        won = game.where(unit) != hex and not is_leader(unit)
        if game.where(unit) == hex and answer is STAND:
            await battle_back(game, unit, attacker)
    settle_attack(game, success=False)
    return won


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
    if not beside:
        return None
    card = await game.choose(
        side, "ambush", lambda: [PASS, PLAY.among(holding(game, side, "ambush"))],
        rule=cited, always_ask=game.options.fog.enabled, target=victim,
    )  # fmt: skip
    if card.verb is PASS:
        return None
    _react(game, side, card.argument)
    choice = await game.choose(
        side, "ambusher", lambda: [SELECT.among(beside)], rule=cited, target=victim
    )
    unit: Piece = choice.argument
    game.emit(ATTACKED, cited, unit=unit, verb="ambushes", target=victim, hex=hex)
    open_attack(game, side, hex)
    bonus = Modifier(game.charts.numbers.ambush_dice, "ambush", cited)
    await roll_melee(game, unit, victim, ("ambush", cited), (bonus,), attack=True)
    settle_attack(game, success=False)
    return unit


@rule(
    "base.knights",
    "A knight's extra hex of momentum cannot be the hex that it attacked from, or one beside that",
    provenance="public",
)
def too_near(game: Game, unit: Piece, origin: Hex) -> HexSet:
    return game.board.within(origin, 1) if unit.troop.headlong else game.board.none


async def _advance(game: Game, unit: Piece, kind: str, hexes: HexSet) -> bool:
    party = with_leader(game, unit)
    choice = await game.choose(
        unit.side, kind, lambda: [ADVANCE.among(room_for(game, party, hexes)), PASS],
        rule="base.momentum", unit=unit,
    )  # fmt: skip
    if choice.verb is ADVANCE:
        game.move(party, choice.hex, "base.momentum", event=ADVANCED)
    return choice.verb is ADVANCE


def has_bonus_melee(game: Game, unit: Piece) -> bool:
    hex = game.hex(unit)
    if bars_fighting(game, unit, hex) or (
        game[RESTRICTED] and not game.options.skirmish_bonus_melee
    ):
        return False
    return is_mounted(unit) or leader_in(game, hex) is not None


@rule(
    "base.momentum",
    "The victor may enter the hex, and cavalry go one more; cavalry, or foot with a leader, may "
    "then make one bonus melee and advance once again",
)
async def momentum(game: Game, unit: Piece, vacated: Hex) -> None:
    board, origin, cited = game.board, game.hex(unit), "base.momentum"
    if not await _advance(game, unit, "momentum", board.set([vacated])):
        return
    if is_mounted(unit) and vacated not in stopping_terrain(game, unit):
        onward = board.all.only(board.ring(vacated, 1), cited, "is not the next hex").unless(
            too_near(game, unit, origin), "base.knights", "is too near where the knights began"
        )
        await _advance(game, unit, "extra hex", onward)
    hex = game.hex(unit)
    ambusher = await ambush(game, unit)
    if game.where(unit) != hex or not has_bonus_melee(game, unit):
        return
    targets = game.enemy_hexes(unit.side).only(board.ring(hex, 1), cited, "is not adjacent")
    if ambusher is not None:
        targets = targets.only(
            board.set([game.hex(ambusher)]), "card.ambush", "is not where the ambush came from"
        )
    choice = await game.choose(
        unit.side, "bonus melee", lambda: [TARGET.among(targets), PASS], rule=cited, unit=unit
    )
    if choice.verb is PASS or not await melee(game, unit, choice.hex, first=False):
        return
    if await _advance(game, unit, "momentum", board.set([choice.hex])):
        await ambush(game, unit)


async def close_combat(game: Game, unit: Piece, hex: Hex) -> None:
    """An ordered unit's melee, with all that follows from it."""
    game[ATTACKERS] += (unit,)
    if await melee(game, unit, hex):
        await momentum(game, unit, hex)
