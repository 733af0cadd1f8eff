"""From the units in a combat to a column of the table."""

from collections.abc import Iterator
from typing import NamedTuple

from hexwar_core.engine.pieces import Marker
from hexwar_core.engine.rules import rule
from hexwar_core.gamefile.components import Combat, Counter, Game, in_proportion
from hexwar_core.gamefile.conditions import WEATHER, supply_factor, weather_effect
from hexwar_core.gamefile.settings import Terrain
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.dice.tables import Modifier

DEFENDED = Marker("defended", until="phase")


def ground_between(game: Game, origin: Hex, target: Hex) -> Iterator[Terrain]:
    """The target's terrain, and the hexside's if there is one."""
    for name in (target.terrain, game.board.hexside(origin, target)):
        if name is not None:
            yield game.charts.terrain[name]


def cover(game: Game, combat: Combat, target: Hex) -> list[str]:
    """The terrain that shelters a hex: its own, and a hexside if every attacker crosses one."""
    crossed = [game.board.hexside(game.hex(unit), target) for unit in combat.attackers]
    features = [feature for feature in crossed if feature]
    if not features or len(features) < len(crossed):
        return [target.terrain]
    chart = game.charts.terrain
    weakest = min(features, key=lambda f: (chart[f].defence, -chart[f].shift, f))
    return [target.terrain, weakest]


@rule("combat.attack", "A unit attacks with its strength, less for terrain, weather and supply")
def attack_strength(game: Game, unit: Counter, combat: Combat) -> Points:
    """What one attacker adds."""
    factors = []
    for target in combat.targets:
        factor: Points = 1
        for terrain in ground_between(game, game.hex(unit), target):
            factor *= terrain.attack
        factors.append(factor)
    weather = weather_effect(game)
    strength = unit.attack[game.steps(unit) - 1] * supply_factor(game, unit, "attack")
    return strength * min(factors) * (weather.attack if weather else 1)


@rule(
    "combat.defence",
    "A unit defends with its strength, multiplied by its terrain",
    ruling="One that has already been attacked in this phase adds nothing, but shares the result.",
)
def defence_strength(game: Game, unit: Counter, combat: Combat) -> Points:
    """What one defender adds."""
    if game.has(unit, DEFENDED):
        return 0
    strength = unit.defence[game.steps(unit) - 1] * supply_factor(game, unit, "defence")
    for name in cover(game, combat, game.hex(unit)):
        strength *= game.charts.terrain[name].defence
    return strength


@rule("combat.support", "A ranged unit out of contact lends its strength, and suffers no result")
def support_strength(game: Game, unit: Counter, combat: Combat) -> Points:
    """What one supporter adds, to either side."""
    strength = in_proportion(unit.support, game.steps(unit), unit.steps)
    return strength * supply_factor(game, unit, "attack")


def _best_cover(game: Game, combat: Combat, effect: str, cited: str) -> list[Modifier]:
    """With several targets, the terrain that helps the defender most."""
    chart = game.charts.terrain
    choices = [
        [
            Modifier(amount, name.replace("_", " "), cited)
            for name in cover(game, combat, target)
            if (amount := getattr(chart[name], effect))
        ]
        for target in combat.targets
    ]
    if effect == "modifier":
        # Tables differ on whether a high roll is good, so the largest is taken for the best.
        return max(choices, key=lambda choice: abs(_total(choice)))
    return min(choices, key=_total)


def _total(modifiers: list[Modifier]) -> int:
    return sum(modifier.amount for modifier in modifiers)


@rule("combat.shifts", "Terrain and weather shift the column")
def shifts(game: Game, combat: Combat) -> list[Modifier]:
    """The column shifts. A positive one favours the attacker."""
    found = _best_cover(game, combat, "shift", "combat.shifts")
    if (weather := weather_effect(game)) and weather.shift:
        found.append(Modifier(weather.shift, game[WEATHER].replace("_", " "), "weather"))
    return found


@rule("combat.modifiers", "Terrain modifies the roll")
def modifiers(game: Game, combat: Combat) -> list[Modifier]:
    """What is added to the dice."""
    return _best_cover(game, combat, "modifier", "combat.modifiers")


@rule(
    "combat.odds",
    "The two totals choose a column",
    ruling="Totals beyond the table use its end column, before any shift.",
    idle=-1,
)
def column(game: Game, attack: Points, defence: Points) -> int:
    """The column before shifts, counted from 0."""
    table = game.charts.table
    if game.charts.settings.combat.by == "difference":
        return table.clamp(table.column_for(attack - defence))
    return table.clamp(table.column_for_odds(attack, defence, game.options.odds.rounding))


def standard_shift(game: Game) -> Modifier:
    return Modifier(game.options.combat.shift, "by the option combat.shift", None)


class Odds(NamedTuple):
    attack: Points
    defence: Points
    column: int
    shifts: list[Modifier]
    modifiers: list[Modifier]


def assess(game: Game, combat: Combat) -> Odds:
    """All that is known of a combat before the roll."""
    attack = sum(attack_strength(game, unit, combat) for unit in combat.attackers)
    defence = sum(defence_strength(game, unit, combat) for unit in combat.defenders)
    for unit in combat.supporters:
        if unit.side == combat.attackers[0].side:
            attack += support_strength(game, unit, combat)
        else:
            defence += support_strength(game, unit, combat)
    moved = [*shifts(game, combat), standard_shift(game)]
    return Odds(attack, defence, column(game, attack, defence), moved, modifiers(game, combat))
