"""One roll of the battle dice, whatever its occasion: its hits, losses and flags."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hexwar_core.api import EventType, HexwarError, Modifier, Points, rule

from .components import Game
from .ground import leader_in, near_leaders, shelter
from .leaders import falls, leader_evades
from .pieces import (
    DICE,
    FLAG,
    HELMET,
    MEDIUM,
    SWORD,
    Piece,
    is_foot,
    is_leader,
    is_mounted,
)
from .retreats import fall_back, flags_heeded, ways_back
from .victory import eliminate, settle_attack

_MOST_BARE_DICE = 16

MODIFIED = EventType("modified", "{amount:+} {size:die|dice}: {reason}", 2)
STRUCK = EventType("struck", "{unit} rolls {faces}: {outcome}", 2)
PARRIED = EventType("parried", "{unit} ignores a sword: {reason}", 2)
INSPIRED = EventType("helmets", "a leader makes the {helmets:helmet|helmets} count", 2)
REDUCED = EventType("reduced", "{unit} loses {count} {count:block|blocks}, and has {left}", 2)
BLOCKED = EventType("blocked", "{unit} falls {hexes} {hexes:hex|hexes} short in its retreat", 2)


@dataclass(frozen=True)
class Blow:
    """One unit's roll against one piece.

    Attributes:
        purpose: Names the roll.
        rule: The rule that gives it.
        dice: How many dice, before `modifiers`.
        close: Swords and helmets can hit.
        flags: Flags count.
        attack: It is the attack itself, not an answer to one.
    """

    roller: Piece
    target: Piece
    purpose: str
    rule: str
    dice: int
    modifiers: tuple[Modifier, ...] = ()
    close: bool = False
    flags: bool = True
    attack: bool = False


def pool_size(game: Game, dice: int, *, attack: bool) -> int:
    return max(1, dice + game.options.combat.shift * attack)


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
        Modifier(bool(cover), f"the {cover}", "base.terrain"),
    ]
    return [reason for reason in reasons if reason.amount]


@rule("base.helmets", "In melee, helmets hit if a friendly leader is with or beside the roller")
def is_inspired(game: Game, roller: Piece) -> bool:
    return game.hex(roller) in near_leaders(game, roller.side)


def count_hits(faces: Sequence[str], scoring: Collection[str], swords_ignored: int) -> int:
    return sum(map(faces.count, scoring)) - min(swords_ignored, faces.count(SWORD))


def _outcome(hits: int, flags: int) -> str:
    counts = ((hits, "hit"), (flags, "flag"))
    return ", ".join(f"{n} {word}{'s' * (n > 1)}" for n, word in counts if n) or "no effect"


@rule(
    "base.hits",
    "The target's class symbol hits, and in melee so do swords if the roller scores with them",
    ruling="Losses never reduce dice. Terrain and `combat.shift` leave at least one.",
)
async def roll_hits(game: Game, blow: Blow) -> tuple[int, int]:
    """The hits and the flags. Only helmets hit a lone leader."""
    roller, target, shift = blow.roller, blow.target, game.options.combat.shift * blow.attack
    for amount, reason, cited in (*blow.modifiers, Modifier(shift, "combat.shift", None)):
        if amount:
            game.emit(MODIFIED, cited, amount=amount, size=abs(amount), reason=reason)
    dice = blow.dice + sum(modifier.amount for modifier in blow.modifiers)
    count = pool_size(game, dice, attack=blow.attack)
    faces = await DICE.roll(game, count, blow.purpose, roller, target)
    alone = is_leader(target)
    close = blow.close and not alone
    swords = close and roller.troop.swords and SWORD in faces
    helmets = close and HELMET in faces and is_inspired(game, roller)
    scoring = [HELMET] if alone else [target.troop.symbol, *[SWORD] * swords, *[HELMET] * helmets]
    ignored = parries(game, roller, target)[: faces.count(SWORD)] if swords else []
    hits = count_hits(faces, scoring, len(ignored))
    flags = faces.count(FLAG) if blow.flags and not alone else 0
    game.emit(
        STRUCK, blow.rule, unit=roller, target=target, purpose=blow.purpose, faces=faces,
        hits=hits, flags=flags, outcome=_outcome(hits, flags),
    )  # fmt: skip
    if helmets:
        game.emit(INSPIRED, "base.helmets", helmets=faces.count(HELMET))
    for parry in ignored:
        game.emit(PARRIED, parry.rule, unit=target, reason=parry.reason)
    return hits, flags


async def _lose_blocks(game: Game, unit: Piece, count: int, cited: str, *, check: bool) -> None:
    hex, left = game.hex(unit), game.steps(unit) - count
    leader = leader_in(game, hex)
    if left > 0:
        game.change_steps(unit, left)
        game.emit(REDUCED, cited, unit=unit, hex=hex, count=count, left=left)
    else:
        eliminate(game, unit, cited)
    if leader is None:
        return
    if check and await falls(game, leader, left <= 0):
        eliminate(game, leader, "base.leader_casualty")
    elif left <= 0:
        await leader_evades(game, leader)


@rule(
    "base.lone_leader",
    "A helmet kills a leader who is attacked alone; otherwise he evades, and gives no momentum",
    ruling="He may be fired on too, with the same result.",
)
async def assail_leader(game: Game, leader: Piece, hits: int) -> None:
    if hits:
        eliminate(game, leader, "base.lone_leader")
    else:
        await leader_evades(game, leader)


@rule("base.flags", "After hits, each flag drives a unit back; each hex not completed is a block")
async def drive_back(game: Game, unit: Piece, flags: int, *, check: bool) -> None:
    ways = ways_back(game, unit, flags * unit.troop.retreat)
    await fall_back(game, unit, ways, evading=False)
    if ways.short:
        game.emit(BLOCKED, "base.flags", unit=unit, hexes=ways.short)
        await _lose_blocks(game, unit, ways.short, "base.flags", check=check)


async def strike(game: Game, blow: Blow) -> None:
    """Roll, remove blocks, check the leader and resolve the flags."""
    target, origin = blow.target, game.hex(blow.roller)
    hits, flags = await roll_hits(game, blow)
    if blow.attack and (hits or is_leader(target)):
        settle_attack(game, success=True)
    if is_leader(target):
        return await assail_leader(game, target, hits)
    if hits:
        await _lose_blocks(game, target, hits, "base.hits", check=True)
    if flags and game.on_map(target) and (flags := await flags_heeded(game, target, flags, origin)):
        if blow.attack:
            settle_attack(game, success=True)
        await drive_back(game, target, flags, check=not hits)
    return None


async def bare_odds(game: Game, dice: Points, blocks: Points, shift: int) -> tuple[str, str]:
    """A melee of so many dice on so many blocks. Swords hit, and there is no armour or leader."""
    if not isinstance(dice, int) or not isinstance(blocks, int):
        raise HexwarError("The attack is a number of dice and the defence of blocks, both whole.")
    count = pool_size(game, dice + shift, attack=True)
    if count > _MOST_BARE_DICE:
        raise HexwarError(f"{count} dice are too many to work out: the most is {_MOST_BARE_DICE}.")
    faces = await DICE.roll(game, count, "melee")
    hits = count_hits(faces, (MEDIUM, SWORD), 0)
    result = "destroyed" if hits >= blocks else _outcome(hits, faces.count(FLAG))
    return f"{count} {'die' if count == 1 else 'dice'}", result
