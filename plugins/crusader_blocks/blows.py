"""The combat part: one roll of the battle dice, whatever its occasion, and its hits and flags."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from hexwar_core.api import (
    EventType,
    Hex,
    HexwarError,
    Modifier,
    Part,
    Points,
    override,
    rule,
    stock,
)

from .components import Game
from .ground import defender_in, fire_terrain, melee_terrain, near_leaders, shelter
from .pieces import DICE, FLAG, HELMET, MEDIUM, SWORD, Piece, is_foot, is_leader, is_mounted
from .turn import MOVED, manoeuvre

_MOST_BARE_DICE = 16

MODIFIED = EventType("modified", "{amount:+} {size:die|dice}: {reason}", 2)
STRUCK = EventType("struck", "{unit} rolls {faces}: {outcome}", 2)
PARRIED = EventType("parried", "{unit} ignores a sword: {reason}", 2)
INSPIRED = EventType("helmets", "a leader makes the {helmets:helmet|helmets} count", 2)


class Occasion(NamedTuple):
    """Why a unit rolls.

    Attributes:
        purpose: Names the roll.
        rule: The rule that gives it.
        attack: It is an attack, and not an answer to one. Only an attack has notches.
        close: Swords and helmets can hit.
        flags: Flags count.
    """

    purpose: str
    rule: str
    attack: bool = False
    close: bool = True
    flags: bool = True


FIRE = Occasion("fire", "base.fire", attack=True, close=False)
MELEE = Occasion("melee", "base.melee", attack=True)
CHASE = Occasion("melee on an evader", "base.evade", attack=True, close=False, flags=False)
AMBUSH = Occasion("ambush", "card.ambush", attack=True)
BATTLE_BACK = Occasion("battle back", "base.battle_back")
FIRST_STRIKE = Occasion("first strike", "card.first_strike")
PARTHIAN_SHOT = Occasion("Parthian shot", "base.parthian", close=False, flags=False)


@dataclass(frozen=True, kw_only=True)
class Blow(stock.Combat[Piece]):
    """One unit's roll against one piece.

    Attributes:
        first: It is not the bonus melee that follows momentum.
        bought: The dice that a token adds.
    """

    occasion: Occasion
    first: bool = True
    bought: tuple[Modifier, ...] = ()


@override(stock.combat_for)
@rule(
    "shaizar.no_swarming",
    "The Seljuk has no Light Cavalry Swarm or Feigned Retreat, so each unit attacks alone",
    provenance="rulebook",
)
def combat_for(
    game: Game, targets: Sequence[Hex], attackers: Sequence[Piece], supporters: Sequence[Piece] = ()
) -> Blow:
    """The first attacker's melee or fire. A leader defends only if he is alone."""
    unit, hex = attackers[0], targets[0]
    occasion = MELEE if stock.touches(game, unit, hex) else FIRE
    return Blow((hex,), (unit,), (defender_in(game, hex),), occasion=occasion)


def blow_on(game: Game, roller: Piece, target: Piece, occasion: Occasion) -> Blow:
    blow: Blow = stock.combat_for(game, [game.hex(target)], [roller])
    return replace(blow, occasion=occasion, origins=(game.hex(roller),))


@override(stock.attack_strength)
def own_dice(game: Game, unit: Piece, combat: Blow) -> int:
    numbers = game.charts.numbers
    if combat.occasion == FIRE:
        return numbers.fire_dice_after_moving if game.has(unit, MOVED) else numbers.fire_dice
    return numbers.parthian_dice if combat.occasion == PARTHIAN_SHOT else unit.troop.melee


def order_dice(game: Game, unit: Piece, *, first: bool) -> int:
    """The melee dice that an attacker gains from its orders."""
    orders = manoeuvre(game, unit)
    if orders.effect == "clash_of_shields" and not first:
        return 0
    return 0 if orders.effect == "mounted_charge" and not unit.troop.charges else orders.melee_dice


@override(stock.modifiers)
@rule("base.melee", "Terrain caps a unit's own dice, and a card or a token adds to them")
def modifiers(game: Game, combat: Blow) -> list[Modifier]:
    unit, occasion = combat.attackers[0], combat.occasion
    orders, origin = manoeuvre(game, unit), game.hex(unit)
    card = orders.effect.replace("_", " "), orders.rule
    if occasion == PARTHIAN_SHOT:
        return []
    if occasion == FIRE:
        terrain = fire_terrain(game, int(stock.attack_total(game, combat)), origin, combat.target)
        return [*terrain, Modifier(orders.fire_dice, *card)]
    found = melee_terrain(game, unit, origin, combat.target)
    if occasion == AMBUSH:
        found = [*found, Modifier(game.charts.numbers.ambush_dice, "ambush", occasion.rule)]
    elif occasion.attack:
        found = [*found, Modifier(order_dice(game, unit, first=combat.first), *card)]
    return [*found, *combat.bought]


@rule(
    "base.armour",
    "A unit in heavier armour than the roller's ignores one sword",
    provenance="public",
)
def superior_armour(game: Game, roller: Piece, target: Piece) -> bool:
    return target.troop.armour > roller.troop.armour


@rule(
    "base.stature",
    "Under `superior_stature`, cavalry ignores one sword rolled by foot",
    provenance="public",
    ruling="The Crusades abolish this rule of the core game. Where used, it adds to armour.",
)
def superior_stature(game: Game, roller: Piece, target: Piece) -> bool:
    return game.options.superior_stature and is_mounted(target) and is_foot(roller)


def parries(game: Game, roller: Piece, target: Piece) -> list[Modifier]:
    """Each reason for the target to ignore a sword."""
    cover = shelter(game, target, game.hex(roller))
    reasons = [
        Modifier(superior_armour(game, roller, target), "superior armour", "base.armour"),
        Modifier(superior_stature(game, roller, target), "superior stature", "base.stature"),
    ]
    if cover:
        reasons += [
            Modifier(1, f"the {cover}", "base.terrain")
        ] * game.charts.bonuses.shelter_swords
    return [reason for reason in reasons if reason.amount]


@rule("base.helmets", "In melee, helmets hit if a friendly leader is with or beside the roller")
def is_inspired(game: Game, roller: Piece) -> bool:
    return game.hex(roller) in near_leaders(game, roller.side)


def count_hits(faces: Sequence[str], scoring: Collection[str], swords_ignored: int) -> int:
    return sum(map(faces.count, scoring)) - min(swords_ignored, faces.count(SWORD))


def _outcome(hits: int, flags: int) -> str:
    counts = ((hits, "hit"), (flags, "flag"))
    return ", ".join(f"{n} {word}{'s' * (n > 1)}" for n, word in counts if n) or "no effect"


def pool_size(game: Game, blow: Blow) -> int:
    """How many dice are rolled. It logs each reason for more or fewer."""
    notches = stock.all_shifts(game, blow) if blow.occasion.attack else []
    dice = int(stock.attack_total(game, blow))
    for amount, reason, cited in (*stock.modifiers(game, blow), *notches):
        if amount:
            game.emit(MODIFIED, cited, amount=amount, size=abs(amount), reason=reason)
            dice += amount
    return max(1, dice)


@override(stock.roll_result)
@rule(
    "base.hits",
    "A unit rolls its own dice, and a notch is a die; the target's class symbol hits, in melee so "
    "do swords if the roller scores with them, and each flag is a retreat",
    ruling="Losses never reduce dice. Terrain and `combat.shift` leave at least one.",
)
async def roll_pool(game: Game, combat: Blow) -> stock.Outcome:
    """Only helmets hit a lone leader, and only a melee on a unit that stands allows an advance."""
    roller, target, occasion = combat.attackers[0], combat.defenders[0], combat.occasion
    faces = await DICE.roll(game, pool_size(game, combat), occasion.purpose, roller, target)
    alone = is_leader(target)
    close = occasion.close and not alone
    swords = close and roller.troop.swords and SWORD in faces
    helmets = close and HELMET in faces and is_inspired(game, roller)
    scoring = [HELMET] if alone else [target.troop.symbol, *[SWORD] * swords, *[HELMET] * helmets]
    ignored = parries(game, roller, target)[: faces.count(SWORD)] if swords else []
    hits = count_hits(faces, scoring, len(ignored))
    flags = faces.count(FLAG) if occasion.flags and not alone else 0
    code = _outcome(hits, flags)
    game.emit(
        STRUCK, occasion.rule, unit=roller, target=target, purpose=occasion.purpose, faces=faces,
        hits=hits, flags=flags, outcome=code,
    )  # fmt: skip
    if helmets:
        game.emit(INSPIRED, "base.helmets", helmets=faces.count(HELMET))
    for parry in ignored:
        game.emit(PARRIED, parry.rule, unit=target, reason=parry.reason)
    fate = stock.Fate(steps=hits, retreat=flags * target.troop.retreat)
    return stock.Outcome(code, defender=fate, stalemate=alone or occasion != MELEE)


COMBAT = Part(
    "combat",
    roll_pool,
    not_lent="its dice hit by class of troops and armour, which other games' counters lack",
    not_borrowed="its units have dice and no strengths, and its cards and terrain count in dice",
)


@override(stock.bare_odds)
async def bare_odds(
    game: Game, attack: Points, defence: Points, shift: int
) -> tuple[str, stock.Outcome]:
    """A melee of so many dice on so many blocks. Swords hit, and there is no armour or leader."""
    if not isinstance(attack, int) or not isinstance(defence, int):
        raise HexwarError("The attack is a number of dice and the defence of blocks, both whole.")
    count = max(1, attack + shift + stock.standard_shift(game).amount)
    if count > _MOST_BARE_DICE:
        raise HexwarError(f"{count} dice are too many to work out: the most is {_MOST_BARE_DICE}.")
    faces = await DICE.roll(game, count, "melee")
    hits = count_hits(faces, (MEDIUM, SWORD), 0)
    flags = faces.count(FLAG)
    result = stock.Outcome(_outcome(hits, flags), defender=stock.Fate(steps=hits, retreat=flags))
    if hits >= defence:
        result = stock.Outcome("destroyed", defender=stock.Fate(destroyed=True, steps=defence))
    return f"{count} {'die' if count == 1 else 'dice'}", result
