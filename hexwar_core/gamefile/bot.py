"""The default player's hints for a game file."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from hexwar_core.bots.player.hints import Errand, Role
from hexwar_core.bots.player.player import Player
from hexwar_core.bots.player.sandbox import copy_of
from hexwar_core.bots.player.victory import outright, standing
from hexwar_core.bots.toolkit import Choice, best_action
from hexwar_core.engine.actions import Actions
from hexwar_core.engine.verbs import JOIN, SELECT, TARGET
from hexwar_core.gamefile import victory
from hexwar_core.gamefile.components import Charts, Counter, Game
from hexwar_core.gamefile.movement import DEPART, EXITED, exit_hexes
from hexwar_core.grid.board import HexSet
from hexwar_core.rules.victory import score


class ClassicBot(Player[Counter, Any, Charts]):
    """The default player of a game file. Subclass it to answer a decision of your own."""

    known_verbs = (DEPART,)

    def role(self, game: Game, unit: Counter) -> Role:
        if self.work_range(game, unit):
            return "gun"
        return super().role(game, unit) if unit.attack[-1] or unit.zoc else "baggage"

    def work_range(self, game: Game, unit: Counter) -> int:
        fires = unit.range > 1 and unit.support > 0 and unit.support >= unit.attack[-1]
        return unit.range if fires else 0

    def extra_strength(self, game: Game, unit: Counter) -> float:
        return float(unit.support) / 2 if self.work_range(game, unit) else 0

    def score_turn(self, game: Game) -> None:
        victory.end_turn(game)

    def errand(self, game: Game, unit: Counter) -> Errand | None:
        """A unit makes for its exit if leaving is worth more than staying to fight."""
        if not (hexes := exit_hexes(game, unit)):
            return None
        values = self.values
        points, wins = _exits(values.facts.sandbox.table, unit.side)[unit]
        points += wins * values.weights.decisive * values.army / values.point
        pays = points * values.point > values.strength_worth(game, unit) / 5
        return Errand(hexes, points) if pays else None

    def _exits(self, game: Game, unit: Counter) -> HexSet:
        errand = self.errand(game, unit)
        return errand.hexes if errand else game.board.none

    def on_mover(self, game: Game, actions: Actions) -> Choice:
        """A unit that stands on its exit leaves first, to make room."""
        for unit in actions.arguments(SELECT) if game.charts.settings.exit else ():
            if game.hex(unit) in self._exits(game, unit):
                return actions.find(SELECT, unit)
        return super().on_mover(game, actions)

    def on_destination(self, game: Game, actions: Actions, unit: Counter) -> Choice:
        if (leave := actions.first(DEPART)) and self._exits(game, unit):
            return leave
        return super().on_destination(game, actions, unit)

    def on_replacement(self, game: Game, actions: Actions, **_: Any) -> Choice:
        return best_action(actions, SELECT, lambda unit: unit.strength(unit.steps) / unit.steps)

    def on_entry(self, game: Game, actions: Actions, unit: Counter) -> Choice:
        return actions.find(SELECT, unit)

    def on_activation(self, game: Game, actions: Actions) -> Choice:
        """The leader who is nearest the enemy goes first."""
        enemy = game.enemy_hexes(self.side)
        return best_action(
            actions, SELECT, lambda unit: -min(map(game.hex(unit).distance, enemy), default=0)
        )

    def on_facing(self, game: Game, actions: Actions) -> Choice:
        enemy = game.enemy_hexes(self.side)
        return best_action(actions, TARGET, lambda hex: -min(map(hex.distance, enemy), default=0))

    def on_next_combat(self, game: Game, actions: Actions) -> Choice:
        return best_action(actions, TARGET, self.values.hex_worth)

    def on_support(self, game: Game, actions: Actions, **_: Any) -> Choice:
        return best_action(actions, JOIN, lambda unit: unit.support)

    def on_displaced_unit(self, game: Game, actions: Actions) -> Choice:
        return best_action(actions, SELECT, lambda unit: -self.values.worth(game, unit))

    def on_exchange(self, game: Game, actions: Actions, **_: Any) -> Choice:
        return self.on_loss(game, actions)

    def on_displacement(
        self, game: Game, actions: Actions, units: Sequence[Counter], **_: Any
    ) -> Choice:
        return self.on_retreat(game, actions, units)


@lru_cache(8)
def _exits(table: Game, side: str) -> dict[Counter, tuple[float, float]]:
    """For each unit with an exit, the points that leaving scores, and its share of a victory."""

    def without(units: Sequence[Counter]) -> Game:
        game = copy_of(table)
        for unit in units:
            game.put(unit, EXITED)
        return game

    units = [unit for unit in table.friends(side) if exit_hexes(table, unit)]
    gone = without(units)
    share = max(0, standing(gone, outright(gone), side)) / len(units)
    return {u: (float(score(without([u]), side) - score(table, side)), share) for u in units}
