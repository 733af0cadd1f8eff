"""The Combat Phase, and the fight that attacks and overruns share."""

from collections.abc import Sequence

from hexwar_core.api import (
    END,
    FOUGHT,
    JOIN,
    RESOLVE,
    TARGET,
    Action,
    EventType,
    Hex,
    HexSet,
    Modifier,
    Points,
    Resolution,
    UnitSet,
    rule,
    step_id,
)

from . import rommel
from .air import commit_air
from .charts import CombatResult
from .components import Game
from .counters import ACTED, REVEALED, STRUCK, Counter, is_hq, is_rommel
from .ground import troops
from .odds import (
    Combat,
    attack_total,
    defence_total,
    factors,
    hexside_factor,
    odds_column,
    shifts,
    stand_offs,
)
from .results import advance, suffer
from .units import fighting_units, printed_attack, printed_defence

ATTACKED = EventType(
    "attacked",
    "{attackers} {attackers:attacks|attack} {defenders} in {hex}: {attack} to {defence}, {odds}",
)
OVERRAN = EventType(
    "overran",
    "{attackers} {attackers:overruns|overrun} {defenders} in {hex}: {attack} to {defence}, {odds}",
)
FACTOR = EventType("factor", "{units} {units:counts|count} x{factor}: {reason}", 2)
SHIFT = EventType("shift", "{amount:+} {reason}", 2)
NO_SHIFT = EventType("no_shift", "no shift for {reason}", 2)
OFF_TABLE = EventType("off_table", "the odds are off the table, and shifts count from {start}", 2)
RESULT = EventType("result", "roll {roll} at {column}: {result}", 2)


def targets(game: Game) -> HexSet:
    ready = (fighting_units(game) & game.units(game.side)) - game.marked(ACTED)
    lines, enemy = game.hexes_of(ready), game.enemy_hexes(game.side)
    in_contact = game.board.set(
        hex
        for hex in game.board.within(lines, 1) & enemy
        if any(hexside_factor(game, by, hex) for by in hex.neighbours if lines.bits >> by & 1)
    )
    return (
        game.board.all.only(enemy, "scs.combat", "holds no enemy unit")
        .unless(game.marked(STRUCK), "scs.combat", "has already been attacked in this phase")
        .only(in_contact, "scs.combat", "is next to no unit that can still attack it")
    )


def may_join(game: Game, target: Hex, attackers: Sequence[Counter]) -> UnitSet[Counter]:
    open_sides = game.board.set(h for h in target.neighbours if hexside_factor(game, h, target))
    hqs, joined = game.such_that(is_hq), game.group(attackers)
    units = (
        game.counters.only(game.units(game.side), "scs.combat", "is not one of your units in play")
        .unless(game.such_that(is_rommel), "3.0b", "helps his stack without joining it")
        .unless(game.marked(ACTED) | joined, "scs.combat", "has already attacked in this phase")
        .only(
            game.units_in(game.board.within(target, 1)), "scs.combat", "is not next to the target"
        )
        .only(game.units_in(open_sides), "scs.terrain", "cannot attack across that hexside")
    )
    if not attackers:
        return units.only(fighting_units(game), "scs.combat", "cannot lead an attack")
    if hqs & joined:
        return units.unless(hqs, "1.4c", "would be a second HQ in this combat")
    apart = hqs - game.units_in(game.hexes_of(joined))
    return units.unless(apart, "1.4c", "is not stacked with an attacking unit")


@step_id("attack")
@rule(
    "scs.combat",
    "Adjacent units may attack one hex; each unit attacks, and each hex is attacked, once a phase",
    provenance="reconstructed",
    ruling="An HQ takes part by joining the attack, and then shares its losses and its advance.",
)
async def attack(game: Game) -> bool:
    choice = await game.choose(
        game.side,
        "attack",
        lambda: [TARGET.among(targets(game)), END],
        rule="scs.combat",
        always_ask=True,
    )
    if choice.verb is END:
        return False
    target = choice.hex
    attackers: tuple[Counter, ...] = ()
    while (choice := await _next_attacker(game, target, attackers)).verb is JOIN:
        attackers += (choice.argument,)
    game.mark(attackers, ACTED)
    led = rommel.rommel_in(game, [game.hex(unit) for unit in attackers]) is not None
    await fight(game, Combat(target, attackers, troops(game, target), led))
    return True


async def _next_attacker(game: Game, target: Hex, attackers: tuple[Counter, ...]) -> Action:
    return await game.choose(
        game.side,
        "attackers",
        lambda: [JOIN.among(may_join(game, target, attackers)), RESOLVE if attackers else None],
        rule="scs.combat",
        target=target,
        attackers=attackers,
    )


async def fight(game: Game, combat: Combat) -> None:
    """Air, odds, the roll, the defender's result, the attacker's, then the advance."""
    target, attackers, defenders = combat.target, combat.attackers, combat.defenders
    rommels_stack = list(rommel.with_rommel(game))
    origins = {unit: game.hex(unit) for unit in attackers}
    game.mark(target, STRUCK)
    game.mark([*attackers, *defenders], REVEALED)
    result = await _roll(game, combat)
    retreat_length = await suffer(game, defenders, result.defender, printed_defence)
    if rommel.rommel_in(game, [target]):
        await rommel.follow(game, rommels_stack)
    await suffer(game, attackers, result.attacker, printed_attack)
    if target not in game.enemy_hexes(game.side):
        standing = [unit for unit in attackers if game.where(unit) == origins[unit]]
        await advance(game, standing, target, retreat_length, compulsory=combat.overrun)
    if combat.led_by_rommel:
        await rommel.follow(game, rommels_stack)
    game.emit(FOUGHT, None, side=game.side, hex=target, success=any(result.defender))


async def _roll(game: Game, combat: Combat) -> CombatResult:
    target, side = combat.target, game.side
    facts = {"target": target, "attackers": combat.attackers, "overrun": combat.overrun}
    defending = await commit_air(game, game.opponent(side), "defensive air", "1.11a", 0, **facts)
    attacking = await commit_air(game, side, "air support", "1.11a", 0, **facts, against=defending)
    attack, defence = attack_total(game, combat), defence_total(game, target, combat.defenders)
    column, table = odds_column(game, attack, defence), game.charts.combat
    game.emit(
        OVERRAN if combat.overrun else ATTACKED,
        "scs.overrun" if combat.overrun else "scs.combat",
        attackers=combat.attackers,
        defenders=combat.defenders,
        hex=target,
        attack=attack,
        defence=defence,
        odds=table.headings[table.clamp(column)],
    )
    for units, factor, reason, cited in factors(game, combat) if game.listening(FACTOR) else ():
        game.emit(FACTOR, cited, units=units, factor=factor, reason=reason)
    for reason, cited in (
        stand_offs(combat, attacking, defending) if game.listening(NO_SHIFT) else ()
    ):
        game.emit(NO_SHIFT, cited, reason=reason)
    modifiers = shifts(game, combat, attacking, defending)
    if game.listening(OFF_TABLE) and any(modifier.amount for modifier in modifiers):
        true_column = table.column_for_odds(attack, defence, game.options.odds.rounding)
        if true_column != table.clamp(true_column):
            start = "the true odds" if column == true_column else table.headings[column]
            game.emit(OFF_TABLE, "scs.odds", start=start)
    roll = await consult_table(game, column, modifiers, target)
    return roll.result


@rule(
    "scs.table", "Two dice on the shifted column give steps lost and retreats", provenance="public"
)
async def consult_table(
    game: Game, column: int, modifiers: Sequence[Modifier], *ids: Hex
) -> Resolution[CombatResult]:
    modifiers = [*modifiers, Modifier(game.options.combat.shift, "option combat.shift", None)]
    tell_shifts(game, modifiers)
    roll = await game.charts.combat.resolve(game, column, "combat", *ids, shifts=modifiers)
    if game.listening(RESULT):
        game.emit(RESULT, "scs.table", roll=roll.roll, column=roll.column, result=str(roll.result))
    return roll


def tell_shifts(game: Game, modifiers: Sequence[Modifier]) -> None:
    for amount, reason, cited in modifiers if game.listening(SHIFT) else ():
        if amount:
            game.emit(SHIFT, cited, amount=amount, reason=reason)


async def bare_odds(game: Game, attack: Points, defence: Points, shift: int) -> tuple[str, str]:
    column = odds_column(game, attack, defence)
    roll = await consult_table(game, column, [Modifier(shift, "shift", None)])
    return roll.column, str(roll.result)
