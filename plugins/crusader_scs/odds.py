"""What the units in a combat come to: strengths, terrain and shifts, and their log."""

from collections.abc import Sequence
from dataclasses import dataclass

from hexwar_core.api import EventType, Hex, Modifier, Points, is_borrowed, override, rule, stock

from .components import Game, Terrain, in_words
from .counters import Counter, is_hq
from .ground import troops
from .rommel import rommel_in, with_rommel
from .table import log_odds_off_the_table
from .units import condition, disorganization_factor, supply_factor

OVERRAN = EventType(
    "overran",
    "{units} {units:overruns|overrun} {defenders} in {hexes}: {attack} to {defence}{base:comma}",
)
FACTOR = EventType("factor", "{units} {units:counts|count} x{factor}: {reason}", 2)
NO_SHIFT = EventType("no_shift", "no shift for {reason}", 2)

_NO_COVER = Terrain("open", 1, 1, 0, "")


@dataclass(frozen=True, kw_only=True)
class Assault(stock.Combat[Counter]):
    """One attack or overrun. Rommel is on neither list of units.

    Attributes:
        overrun: Whether it is made in the course of a move.
        passes_rommel: Whether it is an overrun from Rommel's hex that he has no part in.
        air: The air points of the attacker and of the defender.
        rommels_stack: Rommel and the units that were with him as it began.
    """

    overrun: bool = False
    passes_rommel: bool = False
    air: tuple[int, int] = (0, 0)
    rommels_stack: tuple[Counter, ...] = ()


@override(stock.combat_for)
def assault(
    game: Game,
    targets: Sequence[Hex],
    attackers: Sequence[Counter],
    supporters: Sequence[Counter] = (),
) -> Assault:
    defenders, escort = troops(game, targets[0]), tuple(with_rommel(game))
    return Assault(tuple(targets), tuple(attackers), defenders, rommels_stack=escort)


@rule(
    "1.13",
    "The Tobruk and Bardia trenches shelter only their first owners, but from every side",
    idle=_NO_COVER,
)
def cover(game: Game, hex: Hex, side: str) -> Terrain:
    terrain = game.charts.terrain[hex.terrain]
    shelters = terrain.only_for in ("", side) and (terrain.defence != 1 or terrain.barrage)
    return terrain if shelters else _NO_COVER


@rule(
    "scs.terrain",
    "A hexside weakens the units that attack across it, or bars the attack",
    provenance="public",
    ruling="A slope or wadi counts in both directions, with or without a road.",
    idle=1,
)
def hexside_factor(game: Game, origin: Hex, target: Hex) -> Points:
    """0 if no attack may be made."""
    feature = game.board.hexside(origin, target)
    return 1 if feature is None else game.charts.terrain[feature].attack


@override(stock.attack_strength)
def attack_across(game: Game, unit: Counter, combat: Assault) -> Points:
    across = hexside_factor(game, game.hex(unit), combat.target)
    return stock.printed_attack(game, unit) * condition(game, unit) * across


@override(stock.defence_strength)
def defence_in_cover(game: Game, unit: Counter, combat: Assault) -> Points:
    terrain = cover(game, combat.target, unit.side)
    return stock.printed_defence(game, unit) * condition(game, unit) * terrain.defence


@rule("1.4c", "A participating HQ shifts the odds one column; one for each side cancel out")
def headquarters_shift(game: Game, combat: Assault) -> int:
    return any(map(is_hq, combat.attackers)) - any(map(is_hq, combat.defenders))


@rule("3.0b", "Rommel shifts the odds one column for the Axis")
def rommel_shift(game: Game, combat: Assault) -> int:
    led = rommel_in(game, map(game.hex, combat.attackers)) and not combat.passes_rommel
    return led - rommel_in(game, combat.targets)


@rule("1.11a", "Each air point shifts the odds one column, and the defender commits his first")
def air_shift(game: Game, attacking: int, defending: int) -> int:
    return attacking - defending


@override(stock.shifts)
def shifts(game: Game, combat: Assault) -> list[Modifier]:
    attacking_air, defending_air = combat.air
    headquarters = headquarters_shift(game, combat)
    air = f"air, {attacking_air} against {defending_air}"
    return [
        Modifier(headquarters, "attacking HQ" if headquarters > 0 else "defending HQ", "1.4c"),
        Modifier(rommel_shift(game, combat), "Rommel", "3.0b"),
        Modifier(air_shift(game, attacking_air, defending_air), air, "1.11a"),
    ]


@override(stock.announce)
def announce(game: Game, combat: Assault, attack: Points, defence: Points, odds: str) -> None:
    event, cited = (OVERRAN, "scs.overrun") if combat.overrun else (stock.ATTACKS, "scs.combat")
    stock.log_attack(game, combat, attack, defence, odds, cited, event)
    if not game.listening(FACTOR):
        return
    _log_factors(game, combat)
    if any(map(is_hq, combat.attackers)) and any(map(is_hq, combat.defenders)):
        game.emit(NO_SHIFT, "1.4c", reason="an HQ on each side")
    if (air := combat.air[0]) and air == combat.air[1]:
        game.emit(NO_SHIFT, "1.11a", reason=f"air, {air} against {air}")
    if not is_borrowed(game, "combat") and any(s.amount for s in stock.shifts(game, combat)):
        log_odds_off_the_table(game, attack, defence, odds)


def _log_factors(game: Game, combat: Assault) -> None:
    """Each reason why the totals differ from the printed strengths, with the units that it fits."""
    found: dict[tuple[Points, str, str], list[Counter]] = {}
    terrain = cover(game, combat.target, combat.defenders[0].side)
    armed = [unit for unit in combat.attackers if stock.printed_attack(game, unit)]
    for unit in (*armed, *combat.defenders):
        if unit in armed:
            feature = in_words(game.board.hexside(game.hex(unit), combat.target) or "")
            factor = hexside_factor(game, game.hex(unit), combat.target)
            ground = factor, f"across the {feature}", "scs.terrain"
        else:
            cited = "1.13" if terrain.only_for else "scs.terrain"
            ground = terrain.defence, in_words(terrain.name), cited
        supply = supply_factor(game, unit), "out of supply", "1.8g"
        disorder = disorganization_factor(game, unit), "DG", "1.9a"
        for reason in (supply, disorder, ground):
            found.setdefault(reason, []).append(unit)
    for (factor, why, cited), units in found.items():
        if factor != 1:
            game.emit(FACTOR, cited, units=tuple(units), factor=factor, reason=why)
