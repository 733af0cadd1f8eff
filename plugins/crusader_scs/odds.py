"""What the units in a combat come to: strengths, terrain and shifts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hexwar_core.api import Hex, Modifier, Points, override, rule, stock

from .charts import Terrain, in_words
from .components import Game
from .counters import Counter, is_hq
from .ground import troops
from .rommel import rommel_in, with_rommel
from .units import (
    attack_strength,
    defence_strength,
    disorganization_factor,
    supply_factor,
)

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


class Factor(NamedTuple):
    """Something that multiplies some units' strength, for the log."""

    units: tuple[Counter, ...]
    factor: Points
    reason: str
    rule: str


@rule(
    "1.13",
    "The Tobruk and Bardia trenches shelter only their first owners, but from every side",
    ruling="Ditches and single-hex forts serve both sides.",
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
    return attack_strength(game, unit) * hexside_factor(game, game.hex(unit), combat.target)


@override(stock.defence_strength)
def defence_in_cover(game: Game, unit: Counter, combat: Assault) -> Points:
    return defence_strength(game, unit) * cover(game, combat.target, unit.side).defence


def factors(game: Game, combat: Assault) -> Iterator[Factor]:
    """Each reason why the totals differ from the printed strengths."""
    found: dict[tuple[Points, str, str], list[Counter]] = {}
    terrain = cover(game, combat.target, combat.defenders[0].side)
    for unit in (*combat.attackers, *combat.defenders):
        reasons = [
            (supply_factor(game, unit), "out of supply", "1.8g"),
            (disorganization_factor(game, unit), "DG", "1.9a"),
        ]
        if unit in combat.defenders:
            cited = "1.13" if terrain.only_for else "scs.terrain"
            reasons.append((terrain.defence, in_words(terrain.name), cited))
        elif not stock.printed_attack(game, unit):
            continue
        else:
            origin = game.hex(unit)
            feature = game.board.hexside(origin, combat.target)
            factor = hexside_factor(game, origin, combat.target)
            reasons.append((factor, f"across the {in_words(feature or '')}", "scs.terrain"))
        for reason in reasons:
            found.setdefault(reason, []).append(unit)
    for (factor, why, cited), units in found.items():
        if factor != 1:
            yield Factor(tuple(units), factor, why, cited)


@rule("1.4c", "A participating HQ shifts the odds one column; one for each side cancel out")
def headquarters_shift(game: Game, combat: Assault) -> int:
    return any(map(is_hq, combat.attackers)) - any(map(is_hq, combat.defenders))


@rule("3.0b", "Rommel shifts the odds one column for the Axis")
def rommel_shift(game: Game, combat: Assault) -> int:
    led = (
        rommel_in(game, [game.hex(unit) for unit in combat.attackers]) and not combat.passes_rommel
    )
    return bool(led) - (rommel_in(game, [combat.target]) is not None)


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


def stand_offs(combat: Assault) -> Iterator[tuple[str, str]]:
    """The shifts that both sides earned and that cancel, each with its rule, for the log."""
    attacking_air, defending_air = combat.air
    if any(map(is_hq, combat.attackers)) and any(map(is_hq, combat.defenders)):
        yield "an HQ on each side", "1.4c"
    if attacking_air and attacking_air == defending_air:
        yield f"air, {attacking_air} against {defending_air}", "1.11a"
