"""The heuristic bot that plays any classic game towards its victory conditions."""

from collections.abc import Sequence
from typing import Any

from hexwar_core.bots.toolkit import HeuristicBot, best_action
from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.verbs import (
    DONE,
    END,
    JOIN,
    LOSE,
    MOVE,
    PLACE,
    RESOLVE,
    RETREAT,
    SELECT,
    TARGET,
)
from hexwar_core.gamefile.attacks import contacts, supporters
from hexwar_core.gamefile.components import Charts, Counter, Game
from hexwar_core.gamefile.contacts import Contacts
from hexwar_core.gamefile.judgement import Judgement
from hexwar_core.gamefile.movement import DEPART
from hexwar_core.gamefile.planning import Planner
from hexwar_core.grid.board import Hex
from hexwar_core.rules.attacks import combat_for
from hexwar_core.rules.zones import zones_against

_Attack = tuple[float, set[Hex], set[Counter]]


class ClassicBot(HeuristicBot[Counter, Any, Charts]):
    """It garrisons and takes objectives, gathers for attacks that pay, and leaves by exits.

    It weighs a combat by the game's own rules, so it knows of a special rule that changes a
    strength or a shift. Subclass it to answer a decision of your own.
    """

    lasting = ("_judgement",)
    _judgement: Judgement | None = None
    _planned_for: object = None
    _orders: Sequence[tuple[Counter, Hex, bool]] = ()

    def _judge(self, game: Game) -> Judgement:
        if self._judgement is None:
            self._judgement = Judgement(game, self.side)
        return self._judgement

    def begin(self, side: str, seed: int) -> None:
        """Take a seat."""
        super().begin(side, seed)
        self._judgement = self._planned_for = None

    def _place(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        planner = Planner(game, self._judge(game), self.whim, ())
        return actions.find(PLACE, planner.best_hex(unit, actions.arguments(PLACE)))

    def on_set_up(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        return self._place(game, actions, unit)

    def on_arrival(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        return self._place(game, actions, unit)

    def on_replacement(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        return best_action(actions, SELECT, lambda unit: unit.strength(unit.steps) / unit.steps)

    def on_mover(self, game: Game, actions: Actions) -> Action | None:
        ready = actions.arguments(SELECT)
        if self._planned_for != (game.turn, game.phase):
            planner = Planner(game, self._judge(game), self.whim, list(ready))
            planner.plan()
            self._planned_for, self._orders = (game.turn, game.phase), planner.orders
        self._orders = [order for order in self._orders if order[0] in ready]
        if self._orders:
            return actions.find(SELECT, self._orders[0][0])
        self._planned_for = None  # a phase may be played several times in a turn
        return actions.find(END)

    def on_destination(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        orders = [order for order in self._orders if order[0] is unit]
        for _, hex, leaves in orders:
            self._orders = [order for order in self._orders if order[0] is not unit]
            if action := actions.find(DEPART if leaves else MOVE, hex):
                return action
        hexes = actions.arguments(MOVE) | game.board.set([game.hex(unit)])
        best = Planner(game, self._judge(game), self.whim, ()).best_hex(unit, hexes)
        return actions.find(MOVE, best) or actions.find(DONE)

    def _best_attack(
        self,
        game: Game,
        graph: Contacts[Counter, Hex],
        targets: Sequence[Hex],
        joined: Sequence[Counter] = (),
    ) -> _Attack:
        """The best complete combat that grows out of this start, with its supporters."""
        judge, guns = self._judge(game), list(supporters(game, self.side, targets))
        # Units with no other use go first, so that the rest are spared if the odds allow.
        rest = sorted(
            (unit for unit in graph.beside(targets) if unit not in joined),
            key=lambda unit: (len(graph.edges[unit]), -unit.attack[game.steps(unit) - 1]),
        )
        found: list[_Attack] = []
        force = list(joined)
        for more in ([], *([unit] for unit in rest)):
            whole = graph.closure(targets, force + more) if force + more else None
            if whole is None:
                continue
            force += more
            hexes, units = sorted(whole[0]), list(game.group(whole[1]))
            for count in range(len(guns) + 1):
                gain = judge.gain(game, combat_for(game, hexes, units, guns[:count]))
                found.append(
                    (gain - 0.01 * (len(units) + count), whole[0], {*units, *guns[:count]})
                )
        return max(found, key=lambda attack: attack[0], default=(-1e9, set(), set()))

    def on_target(self, game: Game, actions: Actions) -> Action | None:
        graph = contacts(game)
        gains = {hex: self._best_attack(game, graph, [hex])[0] for hex in actions.arguments(TARGET)}
        if max(gains.values(), default=0) <= 0 and (end := actions.find(END)):
            return end
        return best_action(actions, TARGET, gains.__getitem__)

    def on_attackers(
        self,
        game: Game,
        actions: Actions,
        targets: Sequence[Hex],
        attackers: Sequence[Counter],
        **_: Any,
    ) -> Action | None:
        _gain, hexes, units = self._best_attack(game, contacts(game, targets), targets, attackers)
        steps = [actions.find(JOIN, unit) for unit in game.group(units)]
        steps += [actions.find(TARGET, hex) for hex in sorted(hexes)]
        return next(filter(None, [*steps, actions.find(RESOLVE), actions.find(DONE)]), None)

    def on_support(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        return best_action(actions, JOIN, lambda unit: unit.support)

    def on_loss(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        def pain(unit: Counter) -> float:
            steps = game.steps(unit)
            cost = self._judge(game).worth(game, unit) / steps * (1.5 if steps == 1 else 1)
            return -cost if unit.side == self.side else cost

        return best_action(actions, LOSE, pain)

    on_exchange = on_loss

    def on_retreat(
        self, game: Game, actions: Actions, units: Sequence[Counter], **_: Any
    ) -> Action | None:
        side, prizes = units[0].side, self._judge(game).prizes
        zones, enemy = zones_against(game, side), game.enemy_hexes(side)

        def safety(hex: Hex) -> float:
            beside = sum(each in enemy for each in hex.neighbours)
            cover = float(game.charts.terrain[hex.terrain].defence)
            value = prizes.get(hex, 0) + cover - beside - 3 * (hex in zones)
            return value if side == self.side else -value

        return best_action(actions, RETREAT, safety)

    on_displacement = on_retreat

    def on_advance(self, game: Game, actions: Actions, target: Hex) -> Action | None:
        prizes, terrain = self._judge(game).prizes, game.charts.terrain

        def merit(unit: Counter) -> float:
            here = game.hex(unit)
            gained = 0 if game.stack(target) else prizes.get(target, 0) + 0.05
            given_up = prizes.get(here, 0) if len(game.stack(here)) == 1 else 0
            cover = float(terrain[target.terrain].defence - terrain[here.terrain].defence)
            return gained - given_up + 0.1 * cover

        best = best_action(actions, SELECT, lambda unit: (merit(unit), unit.defence[-1]))
        return best if best and merit(best.argument) > 0 else actions.find(DONE)

    def on_advance_further(self, game: Game, actions: Actions, hex: Hex, **_: Any) -> Action | None:
        wanted = self._judge(game).wanted(game)
        best = best_action(actions, MOVE, lambda each: wanted.get(each, 0))
        better = best and wanted.get(best.hex, 0) > wanted.get(hex, 0)
        return best if better else actions.find(DONE) or best
