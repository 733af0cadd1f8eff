"""What a game file's counters, terrain, weather and supply come to in a combat."""

from collections.abc import Iterator

from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Marker
from hexwar_core.engine.rules import rule
from hexwar_core.gamefile.combat_part import turned
from hexwar_core.gamefile.components import Combat, Counter, Game
from hexwar_core.gamefile.conditions import WEATHER, supply_factor, weather_effect
from hexwar_core.gamefile.settings import Terrain
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points
from hexwar_core.rules import battle
from hexwar_core.rules.dice.tables import Modifier, total
from hexwar_core.rules.parts import is_borrowed, override
from hexwar_core.rules.units import printed_attack, printed_defence

DEFENDED = Marker("defended", until="phase")

_COUNTS = EventType("counted", "{unit} counts as {strength}, not {printed}", 2)
_FIRES = EventType(
    "attacked",
    "{units} {units:attacks|attack} {defenders} in {hexes}: strength {attack}{base:comma}",
)
_SUPPORTS = EventType("supported", "{strength} of the {force} is support from {units}", 2)


def ground_between(game: Game, origin: Hex, target: Hex) -> Iterator[Terrain]:
    """The target's terrain, and the hexside's if there is one."""
    for name in (target.terrain, game.board.hexside(origin, target)):
        if name is not None:
            yield game.charts.terrain[name]


@rule(
    "combat.cover", "A defender has the cover of its hex, and of a hexside that all attackers cross"
)
def cover(game: Game, combat: Combat, target: Hex) -> list[str]:
    """The terrain that shelters a hex: its own, and a hexside if every attacker crosses one."""
    crossed = [game.board.hexside(game.hex(unit), target) for unit in combat.attackers]
    features = [feature for feature in crossed if feature]
    if not features or len(features) < len(crossed):
        return [target.terrain]
    chart = game.charts.terrain
    weakest = min(features, key=lambda f: (chart[f].defence, -chart[f].shift, f))
    return [target.terrain, weakest]


@rule("combat.fire", "An attacker brings its printed strength, less for lack of supply")
def fire_strength(game: Game, unit: Counter, combat: Combat) -> Points:
    return printed_attack(game, unit) * supply_factor(game, unit, "attack")


@override(battle.attack_strength)
def attack_strength(game: Game, unit: Counter, combat: Combat) -> Points:
    factors = []
    for target in combat.targets:
        factor: Points = 1
        for terrain in ground_between(game, game.hex(unit), target):
            factor *= terrain.attack
        factors.append(factor)
    weather = weather_effect(game)
    return fire_strength(game, unit, combat) * min(factors) * (weather.attack if weather else 1)


@override(battle.defence_strength)
def defence_strength(game: Game, unit: Counter, combat: Combat) -> Points:
    """One that has already been attacked in this phase adds nothing, but shares the result."""
    if game.has(unit, DEFENDED):
        return 0
    strength = printed_defence(game, unit) * supply_factor(game, unit, "defence")
    for name in cover(game, combat, game.hex(unit)):
        strength *= game.charts.terrain[name].defence
    return strength


@override(battle.support_strength)
def support_strength(game: Game, unit: Counter, combat: Combat) -> Points:
    return unit.support_at(game.steps(unit)) * supply_factor(game, unit, "attack")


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
        return max(choices, key=lambda choice: abs(total(choice)))
    return min(choices, key=total)


@override(battle.shifts)
def shifts(game: Game, combat: Combat) -> list[Modifier]:
    found = _best_cover(game, combat, "shift", "combat.shifts")
    if (weather := weather_effect(game)) and weather.shift:
        found.append(Modifier(weather.shift, game[WEATHER].replace("_", " "), "weather"))
    return found


@override(battle.modifiers)
def modifiers(game: Game, combat: Combat) -> list[Modifier]:
    """For another game's table, they are turned so that a positive one favours the attacker."""
    found = _best_cover(game, combat, "modifier", "combat.modifiers")
    return turned(found, game.charts.table.direction) if is_borrowed(game, "combat") else found


@override(battle.announce)
def announce(game: Game, combat: Combat, attack: Points, defence: Points, odds: str) -> None:
    """The log also accounts for totals that are not the sum of the counters in contact."""
    if not game.listening(battle.ATTACKS):
        return
    event = battle.ATTACKS
    forces = [
        ("attack", combat.attackers, printed_attack, battle.attack_strength),
        ("defence", combat.defenders, printed_defence, battle.defence_strength),
    ]
    if (table := game[battle.TABLE]) and not is_borrowed(game, "combat"):
        odds = f"{odds} on the {table} table"
        if game.charts.tables[table].settings.by == "strength":
            event, forces = _FIRES, forces[:1]
    battle.log_attack(game, combat, attack, defence, odds, "combat", event)
    for force, units, printed, counted in forces:
        for unit in units:
            guns_only = force == "attack" and not printed(game, unit)
            shown = unit.support_at(game.steps(unit)) if guns_only else printed(game, unit)
            if (strength := counted(game, unit, combat)) != shown:
                game.emit(_COUNTS, f"combat.{force}", unit=unit, strength=strength, printed=shown)
        if guns := tuple(unit for unit in combat.supporters if unit.side == units[0].side):
            lent = battle.support_for(game, combat, side := units[0].side)
            game.emit(
                _SUPPORTS, "combat.support", units=guns, side=side, strength=lent, force=force
            )
