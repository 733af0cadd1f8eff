"""From the units in a battle to a column, its shifts and its die modifiers (7.3, 7.4, 8.4)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hexwar_core.api import Hex, Marker, Modifier, Points, local_rule, override, rule, stock

from . import leaders
from .cards import chart_modifiers, in_effect
from .components import Game
from .counters import BRITISH, BROKE_OUT, DISRUPTED, FRENCH, GERMAN, PANICKED, TURKISH, Counter
from .leaders import in_command
from .supply import fights_unsupplied
from .tables import CAVALRY, INFANTRY, may_use_cavalry_table
from .units import bank, halved, in_good_order, troops

DEFENDED = Marker("defended", "phase")
FIRED_MG = Marker("suppressed_with", "phase")
_DOUBLED = {FRENCH: "Armenian Legion", GERMAN: "Counterstroke"}

Force = tuple[Counter, ...]


@dataclass(frozen=True)
class Battle(stock.Combat[Counter]):
    """One attack, from its declaration to its advance.

    Attributes:
        titles: The cards that have been played on it.
        table: The table that it is fought on.
        detrained: The defenders that left a train to fight.
        is_fought: Whether the dice are about to decide it, as they are not in a forecast.
        after_breakout: Whether it is only the capture of units that failed to break out.
    """

    titles: tuple[str, ...] = ()
    table: str = INFANTRY
    detrained: Force = ()
    is_fought: bool = False
    after_breakout: bool = False

    @property
    def target(self) -> Hex:
        return self.targets[0]

    @property
    def barrage(self) -> Force:
        """The attacker's artillery."""
        return tuple(gun for gun in self.supporters if gun.army == self.attackers[0].army)

    @property
    def support(self) -> Force:
        """The defender's artillery."""
        return tuple(gun for gun in self.supporters if gun.army != self.attackers[0].army)


@override(stock.combat_for)
def battle_for(
    game: Game,
    targets: Sequence[Hex],
    attackers: Sequence[Counter],
    supporters: Sequence[Counter] = (),
) -> Battle:
    defenders = tuple(unit for hex in targets for unit in troops(game, hex))
    return Battle(tuple(targets), tuple(attackers), defenders, tuple(supporters))


@rule("7.3", "A unit out of supply fights at half strength, rounded up")
def _supplied_value(game: Game, unit: Counter) -> int:
    value = int(stock.printed_strength(game, unit))
    return halved(value) if fights_unsupplied(game, unit) else value


@rule("7.3.2", "Disorder halves again what lack of supply has left")
def strength(game: Game, unit: Counter) -> int:
    value = _supplied_value(game, unit)
    fleeing = leaders.is_halved(game, unit) if leaders.leads(unit) else game.has(unit, PANICKED)
    return halved(value) if fleeing or game.has(unit, DISRUPTED) else value


@override(stock.support_strength)
def support_strength(game: Game, unit: Counter, combat: Battle) -> int:
    hurricane = "Hurricane Barrage" in combat.titles and unit.nation == BRITISH
    factor = game.charts.card_numbers.artillery_factor if hurricane else 1
    return _supplied_value(game, unit) * factor


@override(stock.attack_strength)
def attack_strength(game: Game, unit: Counter, combat: Battle) -> int:
    doubled = unit.type == "infantry" and _DOUBLED.get(unit.nation) in combat.titles
    return strength(game, unit) * (game.charts.card_numbers.infantry_factor if doubled else 1)


@override(stock.attack_total)
def attack_total(game: Game, combat: Battle) -> Points:
    total = leaders.force_total(
        game, combat.attackers, leaders.attacking, lambda u: stock.attack_strength(game, u, combat)
    )
    return total + stock.support_for(game, combat, combat.side)


@rule(
    "7.4",
    "Turkish machine guns do not join in the defender's odds",
    ruling="Not even alone, though 7.4.6 lets bracketed units defend: `mg_defends_unless_fired`.",
)
def _only_fires(game: Game, unit: Counter) -> bool:
    if not unit.is_machine_gun() or unit.army != TURKISH:
        return False
    return not game.options.mg_defends_unless_fired or game.has(unit, FIRED_MG)


@override(stock.defence_strength)
def defence_strength(game: Game, unit: Counter, combat: Battle) -> int:
    if game.has(unit, DEFENDED) or _only_fires(game, unit):
        return 0
    if game.has(unit, BROKE_OUT):
        stack = (other for other in combat.defenders if game.where(other) == game.where(unit))
        alone = all(game.has(other, BROKE_OUT) for other in stack)
        return halved(strength(game, unit)) if alone else 0
    return strength(game, unit)


@override(stock.defence_total)
def defence_total(game: Game, combat: Battle) -> Points:
    total = leaders.force_total(
        game, combat.defenders, leaders.defending, lambda u: stock.defence_strength(game, u, combat)
    )
    return total + stock.support_for(game, combat, game.opponent(combat.side))


def is_on_table(game: Game, battle: Battle) -> bool:
    totals = stock.attack_total(game, battle), stock.defence_total(game, battle)
    return stock.is_allowed(game, *totals)


def _ground(game: Game, battle: Battle) -> list[str]:
    """The rows of the terrain chart that help the defence."""
    land, options = game.charts.land, []
    for hex in battle.targets:
        names = [hex.terrain, *(n for n in land.features(hex) if n in ("wadi", "river"))]
        found = [min(names, key=lambda name: land.modifiers[name])]
        if hex in land.trenches and battle.defenders[0].army == TURKISH:
            found.append("trench")
        options.append(found)
    best = min(options, key=lambda found: sum(land.modifiers[name] for name in found))
    across = all(_is_across(game, unit, battle.defenders[0]) for unit in battle.attackers)
    return [*best, "crossing"] if across else best


def _is_across(game: Game, unit: Counter, defender: Counter) -> bool:
    crossings = game.charts.land.crossings
    at_crossing = game.hex(unit) in crossings or game.hex(defender) in crossings
    return at_crossing and bank(game, unit) != bank(game, defender)


def _defending_leader(game: Game, battle: Battle) -> bool:
    found = leaders.with_followers(game, battle.defenders, leaders.defending)
    return any(leaders.modifies_defence(game, leader) for leader in found)


def _routed(game: Game, battle: Battle) -> bool:
    troops = [unit for unit in battle.defenders if not unit.is_leader()]
    return bool(troops) and all(game.has(unit, PANICKED) for unit in troops)


@rule("7.4.4", "A disrupted unit fights at half strength, and earns no modifier in attack")
def _steady(game: Game, battle: Battle) -> list[Counter]:
    return [u for u in battle.attackers if not leaders.leads(u) and in_good_order(game, u)]


def _terrain(game: Game, battle: Battle, column: dict[str, int]) -> list[Modifier]:
    """What one column of the terrain chart gives. Units in panic have no benefit (7.4.3)."""
    names = [] if _routed(game, battle) else _ground(game, battle)
    return [Modifier(column[name], name, "charts") for name in names if column[name]]


@override(stock.modifiers)
@rule(
    "7.5.1",
    "Die modifiers add up, and the roll stays between 0 and 7",
    ruling="Each counts once in a battle. The defender takes the best ground of any hex attacked.",
)
def die_modifiers(game: Game, combat: Battle) -> list[Modifier]:
    if combat.table == CAVALRY:
        return []
    steady, routed = _steady(game, combat), _routed(game, combat)
    present = leaders.with_followers(game, combat.attackers, leaders.attacking)
    turks, lawrence = combat.defenders[0].army == TURKISH, game.unit("Lawrence") in present
    conditions = {
        "defending leader": _defending_leader(game, combat),
        "defending artillery": combat.support,
        "attacking leader": any(leaders.modifies_attack(game, leader) for leader in present),
        "combined arms": len({unit.is_mounted() for unit in steady}) > 1,
        "defender out of command": steady and turks and not in_command(game, combat.defenders),
        "defenders in panic": steady and routed,
        "Gold Sovereigns": steady and lawrence and in_effect(game, "Gold Sovereigns"),
    }
    ground = _terrain(game, combat, game.charts.land.modifiers)
    return ground + chart_modifiers(game, "infantry", conditions)


@rule("8.4", "On the cavalry table a charge, the enemy's rear and the ground shift the column")
def _cavalry_shifts(game: Game, battle: Battle) -> list[Modifier]:
    land, steady = game.charts.land, _steady(game, battle)
    open_ = not any(hex in land.shelter for hex in battle.targets)
    swept = any(unit.is_machine_gun() and in_good_order(game, unit) for unit in battle.defenders)
    horse = any(unit.type == "cavalry" and not fights_unsupplied(game, unit) for unit in steady)
    rear = any(game.hex(u) in land.rear_arc(hex, 1) for u in steady for hex in battle.targets)
    conditions = {
        "charge": horse and open_ and not swept,
        "from the rear": rear,
        "defenders in panic": steady and _routed(game, battle),
        "Drawn Swords": "Drawn Swords" in battle.titles,
        "defending leader": _defending_leader(game, battle),
        "defending artillery": battle.support,
    }
    return chart_modifiers(game, "cavalry", conditions) + _terrain(game, battle, land.shifts)


@override(stock.shifts)
def column_shifts(game: Game, combat: Battle) -> list[Modifier]:
    found = _cavalry_shifts(game, combat) if combat.table == CAVALRY else []
    return found + chart_modifiers(game, "columns", {"Rearguard": "Rearguard" in combat.titles})


@local_rule(may_use_cavalry_table)
def only_the_allies(inner: Callable[..., bool], game: Game, battle: Battle) -> bool:
    """The table is the British player's, and not for regulars and Arabs together."""
    force = battle.attackers + battle.barrage
    unmixed = all(map(Counter.is_regular, force)) or all(map(Counter.is_arab, force))
    return unmixed and inner(game, battle)
