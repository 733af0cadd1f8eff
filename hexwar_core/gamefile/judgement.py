"""What the classic bot thinks units, hexes and combats are worth, from the victory conditions."""

from collections.abc import Sequence

from hexwar_core.gamefile.components import Combat, Counter, Game, plan
from hexwar_core.gamefile.parts import blocking_zones
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.scenario_file import FileScenario
from hexwar_core.rules import battle
from hexwar_core.rules.combat import column
from hexwar_core.rules.control import held_by
from hexwar_core.rules.dice.tables import total
from hexwar_core.rules.ground import entry, mobility
from hexwar_core.rules.outcomes import Fate
from hexwar_core.rules.parts import is_borrowed

_DECISIVE = 8
"""A sudden victory is worth this many typical units."""

_GROUND = 0.08
"""Giving ground costs this share of a force's worth."""


class Judgement:
    """One side's scale of values for one game. A typical unit is worth about 1.

    Attributes:
        prizes: What it is worth to hold each contested hex, or to keep it from the enemy.
        exits: What a unit's points are worth if it leaves the map.
        hunts: Whether destroying the enemy scores.
    """

    def __init__(self, game: Game, side: str) -> None:
        self.side, victory, zones = side, plan(game).victory, game.charts.zones
        units = list(game.counters)
        self._points = float(sum(unit.points for unit in units)) / len(units) or 1
        self._strength = sum(unit.strength(unit.steps) for unit in units) / len(units) or 1
        conditions = victory.condition
        self.hunts = bool(victory.losses) or any(each.destroys for each in conditions)
        richest = max((each.points for each in victory.objective), default=0)
        typical = float(victory.losses) * self._points or float(richest) / 3 or self._points
        self.exits = float(victory.exits) / typical
        self.prizes: dict[Hex, float] = {}
        turns = game.scenario.last_turn - game.scenario.first_turn + 1
        for objective in victory.objective:
            worth = float(objective.points) / typical * (turns / 2 if objective.each_turn else 1)
            for hex in zones[objective.where]:
                self.prizes[hex] = self.prizes.get(hex, 0) + worth
        for condition in conditions:
            for hex in zones[condition.holds] if condition.holds else ():
                share = _DECISIVE / (condition.count or len(zones[condition.holds]))
                self.prizes[hex] = self.prizes.get(hex, 0) + share
            if condition.exits and condition.side == side:
                self.exits += _DECISIVE / float(condition.exits)
        if isinstance(scenario := game.scenario, FileScenario):
            self.hunts, self.exits, most = False, 0, max(1, *scenario.points.values())
            self.prizes = {hex: 3 * points / most for hex, points in scenario.points.items()}
        self._chances = [
            (roll, float(p)) for roll, p in game.charts.table.cells.dice.odds().items()
        ]

    def worth(self, game: Game, unit: Counter) -> float:
        fighting = unit.strength(game.steps(unit)) / self._strength
        return (fighting + float(unit.points) / self._points) / 2 if self.hunts else fighting

    def wanted(self, game: Game) -> dict[Hex, float]:
        """The prizes that this side does not hold."""
        held = held_by(game, self.side)
        return {hex: worth for hex, worth in self.prizes.items() if hex not in held}

    def _is_cornered(self, game: Game, unit: Counter) -> bool:
        ways = mobility(game, unit).beside(game.hex(unit)) & entry(game, unit)
        if game.charts.settings.retreat.zoc != "free":
            ways -= blocking_zones(game, unit.side, game.charts.settings)
        return not ways

    def gain(self, game: Game, combat: Combat) -> float:
        """What the attacker expects from a combat, on the game's own table."""
        table, choose = game.charts.table.cells, column
        if is_borrowed(game, "combat"):
            choose = game.charts.table.column
        place = choose(game, battle.attack_total(game, combat), battle.defence_total(game, combat))
        place += total(battle.all_shifts(game, combat))
        added = total(battle.modifiers(game, combat))
        ours, theirs = (_Force(self, game, force) for force in (combat.attackers, combat.defenders))
        prize = sum(self.prizes.get(hex, 0) for hex in combat.targets)
        # Until the last turn, there is time for a hex to change hands again.
        prize *= 1 if game.turn == game.scenario.last_turn else 0.3
        gain = 0.0
        for roll, chance in self._chances:
            outcome = table.cell(place, roll + added)
            harm, cost = theirs.loss(outcome.defender), ours.loss(outcome.attacker)
            if outcome.exchange:
                harm, cost = theirs.worth, min(ours.worth, theirs.worth * outcome.exchange * 1.2)
            cleared = harm >= theirs.worth or outcome.defender.retreat
            gain += chance * (harm - cost + (prize if cleared else 0))
        return gain


class _Force:
    def __init__(self, judgement: Judgement, game: Game, units: Sequence[Counter]) -> None:
        self.worth = sum(judgement.worth(game, unit) for unit in units)
        self._steps = sum(map(game.steps, units))
        self._cornered = sum(
            judgement.worth(game, unit) for unit in units if judgement._is_cornered(game, unit)
        )

    def loss(self, fate: Fate) -> float:
        if fate.destroyed or fate.steps >= self._steps:
            return self.worth
        loss = self.worth * fate.steps / self._steps
        if fate.retreat:
            loss += self._cornered + _GROUND * self.worth
        return min(loss, self.worth)
