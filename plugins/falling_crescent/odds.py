"""From the units in a battle to a column, its shifts and its die modifiers (7.3, 7.4, 8.4)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hexwar_core.api import Hex, Marker, Modifier, Points, local_rule, override, rule, stock

from . import leaders
from .cards import in_effect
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
    return _supplied_value(game, unit) * (2 if hurricane else 1)


@override(stock.attack_strength)
def attack_strength(game: Game, unit: Counter, combat: Battle) -> int:
    doubled = unit.type == "infantry" and _DOUBLED.get(unit.nation) in combat.titles
    return strength(game, unit) * (2 if doubled else 1)


@override(stock.attack_total)
def attack_total(game: Game, combat: Battle) -> Points:
    total = leaders.force_total(
        game, combat.attackers, leaders.attacking, lambda u: stock.attack_strength(game, u, combat)
    )
    return total + stock.support_for(game, combat, combat.side)


@override(stock.defence_strength)
def defence_strength(game: Game, unit: Counter, combat: Battle) -> int:
    stack = (other for other in combat.defenders if game.where(other) == game.where(unit))
    if game.has(unit, DEFENDED):
        return 0
    if game.has(unit, BROKE_OUT):
        alone = all(game.has(other, BROKE_OUT) for other in stack)
        return halved(strength(game, unit)) if alone else 0
    if unit.is_machine_gun() and unit.army == TURKISH:
        counts = game.options.mg_defends_unless_fired and not game.has(unit, FIRED_MG)
        alone = all(o.is_machine_gun() or o.is_staff() or o.is_wagon() for o in stack)
        return strength(game, unit) if counts or alone else 0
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


@override(stock.modifiers)
@rule(
    "7.5.1",
    "Die modifiers add up, and the roll stays between 0 and 7",
    ruling="Each counts once in a battle. The defender takes the best ground of any hex attacked.",
)
def die_modifiers(game: Game, combat: Battle) -> list[Modifier]:
    if combat.table == CAVALRY:
        return []
    found, steady, routed = [], _steady(game, combat), _routed(game, combat)
    if not routed:
        found += [
            Modifier(game.charts.land.modifiers[n], n, "7.5.1") for n in _ground(game, combat)
        ]
    found.append(Modifier(-_defending_leader(game, combat), "defending leader", "7.5.1"))
    found.append(Modifier(-2 * bool(combat.support), "defending artillery", "7.5.1"))
    present = leaders.with_followers(game, combat.attackers, leaders.attacking)
    led = any(leaders.modifies_attack(game, leader) for leader in present)
    found.append(Modifier(int(led), "attacking leader", "7.5.1"))
    if steady:
        combined = len({unit.is_mounted() for unit in steady}) > 1
        turks = combat.defenders[0].army == TURKISH
        adrift = turks and not in_command(game, combat.defenders)
        gold = in_effect(game, "Gold Sovereigns") and game.unit("Lawrence") in present
        found += [
            Modifier(int(combined), "combined arms", "7.2.2"),
            Modifier(int(adrift), "defender out of command", "7.2.2"),
            Modifier(int(routed), "defenders in panic", "7.4.3"),
            Modifier(int(gold), "Gold Sovereigns", "10.3.1"),
        ]
    return [modifier for modifier in found if modifier.amount]


@rule(
    "8.4",
    "On the cavalry table a charge, the enemy's rear and the ground shift the column",
    ruling="A charge needs steady, supplied horse, and no mountain, town, trench or MG.",
)
def _cavalry_shifts(game: Game, battle: Battle) -> list[Modifier]:
    land, steady, routed = game.charts.land, _steady(game, battle), _routed(game, battle)
    open_ = not any(hex in land.shelter for hex in battle.targets)
    swept = any(unit.is_machine_gun() and in_good_order(game, unit) for unit in battle.defenders)
    horse = any(unit.type == "cavalry" and not fights_unsupplied(game, unit) for unit in steady)
    rear = any(game.hex(u) in land.rear_arc(hex, 1) for u in steady for hex in battle.targets)
    found = [
        Modifier(int(horse and open_ and not swept), "charge", "8.4"),
        Modifier(int(rear), "from the rear", "8.4"),
        Modifier(int(routed and bool(steady)), "defenders in panic", "8.4"),
        Modifier(2 * ("Drawn Swords" in battle.titles), "Drawn Swords", "10.3.1"),
    ]
    if not routed:
        found += [Modifier(land.shifts[name], name, "8.4") for name in _ground(game, battle)]
    found.append(Modifier(-_defending_leader(game, battle), "defending leader", "8.4"))
    found.append(Modifier(-bool(battle.support), "defending artillery", "8.4"))
    return [shift for shift in found if shift.amount]


@override(stock.shifts)
def column_shifts(game: Game, combat: Battle) -> list[Modifier]:
    return [
        *(_cavalry_shifts(game, combat) if combat.table == CAVALRY else ()),
        Modifier(-("Rearguard" in combat.titles), "Rearguard", "10.3.1"),
    ]


@local_rule(may_use_cavalry_table)
def only_the_british(inner: Callable[..., bool], game: Game, battle: Battle) -> bool:
    return inner(game, battle) and all(
        map(Counter.is_british_mounted, battle.attackers + battle.barrage)
    )
