"""A bot that marches on the towns that repay it best, or guards them, and fights at good odds."""

from collections.abc import Sequence

from hexwar_core.api import (
    DONE,
    END,
    JOIN,
    LEAVE,
    LOSE,
    PLACE,
    RETREAT,
    SELECT,
    TARGET,
    Action,
    Actions,
    HeuristicBot,
    Hex,
    HexSet,
    best_action,
    held_by,
    narrow,
)

from ..charts import BOLD_ACTION, FANATICISM, SEDITION, STAFF, STOLIDITY
from ..combat import bombardment_targets
from ..components import Charts, Force, Game
from ..counters import (
    DEMORALIZED,
    HOLDING,
    RUSSIA,
    Counter,
    is_artillery,
    is_fleet,
    is_line,
)
from ..morale import cf, steady, total
from ..operations import SPENT, beside
from ..options import WarOptions
from ..sieges import walls
from ..verbs import (
    ALL,
    BATTLE,
    BOMBARD,
    ENTRENCH,
    FORCE,
    HOLD,
    MARCH,
    MOBILIZE,
    PLAY,
    RAIL,
    RALLY,
    REBUILD,
    STACK,
    TAKE,
)
from .judgement import edge, hostile, prizes, punch, strength, threat
from .plans import Plan, Planner

_WORTH_A_MARKER = 4
_EASTERN_SHARE = 0.1
_SALLY = 1.5


class WarBot(HeuristicBot[Counter, WarOptions, Charts]):
    """It sees only its own view, and counts each hidden counter at a typical strength."""

    def __init__(self) -> None:
        self._planner: Planner | None = None
        self._segment: tuple[int, str] = (0, "")
        self._seen: set[object] = set()
        self._plan = Plan((), None)
        self._queue: list[Hex] = []
        self._shelling = False

    def _planning(self, game: Game) -> Planner:
        if self._planner is None:
            tastes = {town: 0.8 + 0.4 * self.whim(town) for town in game.charts.map.towns}
            self._planner = Planner(self.side, tastes)
        if self._segment != (game.turn, game.phase):
            self._segment, self._seen, self._planner.bound = (game.turn, game.phase), set(), {}
        return self._planner

    def _first_time(self, key: object) -> bool:
        fresh = key not in self._seen
        self._seen.add(key)
        return fresh

    def _broken(self, game: Game, hex: Hex) -> int:
        return total(game, [unit for unit in game.stack(hex) if game.has(unit, DEMORALIZED)])

    def on_opening_marker(self, game: Game, actions: Actions) -> Action | None:
        return actions.find(TAKE, "rumania")

    def on_politics(self, game: Game, actions: Actions) -> Action | None:
        front = game.enemy_hexes(self.side) & game.board.within(game.occupied(self.side), 1)
        for marker in actions.arguments(PLAY):
            if marker != "morale" or any(self._broken(game, hex) > 1 for hex in front):
                return actions.find(PLAY, marker)
        return None

    def on_morale(self, game: Game, actions: Actions) -> Action | None:
        return best_action(actions, TARGET, lambda hex: self._broken(game, hex))

    def on_typhus(self, game: Game, actions: Actions) -> Action | None:
        return best_action(
            actions, TARGET, lambda hex: strength(game, hex, game.opponent(self.side))
        )

    def on_intrigue(self, game: Game, actions: Actions) -> Action | None:
        return best_action(actions, SELECT, lambda hq: hq.rating)

    def on_rising(self, game: Game, actions: Actions) -> Action | None:
        """Turkey fills its empty towns and the passes. Russia cuts the railways."""
        board, enemy = game.board, game.opponent(self.side)
        hexes = board.set(actions.arguments(PLACE))
        if self.side == RUSSIA:
            hexes = narrow(hexes, game.charts.map.railways[enemy].passable)
        else:
            threatened = board.within(game.enemy_hexes(self.side), 6)
            hexes = narrow(hexes, held_by(game, self.side), threatened, board.terrain("pass"))
        return actions.find(PLACE, max(hexes, key=self.whim)) if hexes else None

    def on_mobilization(self, game: Game, actions: Actions) -> Action | None:
        return (
            best_action(actions, MOBILIZE, lambda unit: (unit.cf, unit.rank, unit.rating))
            or best_action(actions, REBUILD, lambda unit: (min(unit.cf, 2), unit.rank))
            or (actions.find(PLAY, SEDITION) if self.side != RUSSIA else None)
        )

    def on_arrival(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        return actions.find(HOLD) if game.turn % 3 == 0 else actions[-1]

    def on_reorganization(self, game: Game, actions: Actions) -> Action | None:
        for hq in actions.arguments(RALLY):
            units = beside(game, hq)
            if total(game, units) - total(game, steady(game, units)) >= 2:
                return actions.find(RALLY, hq)
        return None

    def on_movement(self, game: Game, actions: Actions) -> Action | None:
        planner, ready = self._planning(game), actions.arguments(SELECT)
        stacks = actions.arguments(STACK)
        if self._first_time("queue"):
            goals = list(prizes(game, self.side))
            self._queue = sorted(stacks, key=lambda hex: -min(map(hex.distance, goals), default=0))
        while self._queue:
            if (hex := self._queue.pop()) not in stacks:
                continue
            plan = planner.plan(game, hex, [unit for unit in game.stack(hex) if unit in ready])
            if plan and self._is_worth_ordering(game, hex, plan):
                self._plan = plan
                whole = all(unit in plan.units for unit in game.stack(hex) if unit in ready)
                return actions.find(STACK, hex) if whole else actions.find(SELECT, plan.units[0])
        held = [unit for unit in ready if game.where(unit) == HOLDING]
        if held:
            return actions.find(SELECT, max(held, key=lambda unit: (cf(game, unit), unit.rank)))
        return actions.find(END)

    def _is_worth_ordering(self, game: Game, hex: Hex, plan: Plan) -> bool:
        if plan.goal is None:
            return punch(game, plan.units) > 1 and threat(game, hex, self.side, 8) > 0
        return hex.distance(plan.goal) > 1 or plan.goal not in hostile(game, self.side)

    def _gate(self, game: Game, gates: HexSet) -> Hex:
        planner = self._planning(game)
        if self.side != RUSSIA:
            return max(gates, key=lambda gate: planner.post(game, gate, 0)[0])
        capital = game.board["Constantinople"]
        west = gates & game.board.map_of(capital)
        east = self.whim("east", game.turn) < _EASTERN_SHARE
        return narrow(gates, gates - west if east else west)[0]

    def on_order(self, game: Game, actions: Actions, force: Force, marker: str) -> Action | None:
        if not game.on_map(force[0]):
            gates = actions.arguments(MARCH)
            return (
                best_action(actions, JOIN, lambda unit: cf(game, unit))
                or actions.find(PLAY, STAFF)
                or (actions.find(MARCH, self._gate(game, gates)) if gates else None)
            )
        plan = self._plan
        for unit in plan.units:
            if unit not in force and (join := actions.find(JOIN, unit)):
                return join
        if plan.goal is None:
            dig = actions.find(ENTRENCH)
            return dig and (actions.find(PLAY, STAFF) or dig)
        return self._march(game, actions, force, marker, plan.goal)

    def _march(
        self, game: Game, actions: Actions, force: Force, marker: str, goal: Hex
    ) -> Action | None:
        start, distances = game.hex(force[0]), self._planning(game).distances(game, goal)
        enemies = game.enemy_hexes(self.side)
        watched, steps = game.charts.map.troops[False].beside(enemies), {}
        for verb in (MARCH, FORCE, RAIL):
            hexes, barred = actions.arguments(verb), watched if verb is RAIL else enemies
            if hexes and (best := distances.nearest(hexes - barred)):
                best = narrow(best, prizes(game, self.side), game.occupied(self.side))
                steps[verb] = distances[start] - distances[best[0]], best[0]
        gain = {verb: steps[verb][0] if verb in steps else 0 for verb in (MARCH, FORCE, RAIL)}
        if gain[RAIL] > 0 and gain[RAIL] >= gain[MARCH]:
            return actions.find(RAIL, steps[RAIL][1])
        verb = FORCE if marker == BOLD_ACTION else MARCH
        if gain[verb] <= 0:
            return actions.find(ENTRENCH) if self.side != RUSSIA else None
        if total(game, force) >= _WORTH_A_MARKER:
            bold = actions.find(PLAY, BOLD_ACTION) if gain[FORCE] > gain[MARCH] else None
            if play := bold or actions.find(PLAY, STAFF):
                return play
        return actions.find(verb, steps[verb][1])

    def on_sponsor(self, game: Game, actions: Actions, marker: str = "") -> Action | None:
        def spare(hq: Counter) -> tuple[bool, int]:
            return game.where(hq) == HOLDING, hq.rating - game[SPENT.of(hq)]

        return best_action(actions, SELECT, spare)

    def _best_battle(self, game: Game, force: Force, hexes: Sequence[Hex]) -> Hex | None:
        enemy, towns = game.opponent(self.side), game.charts.map.values
        # A garrison that sallies out and loses is demoralized when the siege comes.
        wanted = _SALLY if self.side != RUSSIA and walls(game, game.hex(force[0])) else 1
        good = [hex for hex in hexes if edge(game, force, hex, enemy) >= wanted]
        return max(good, key=lambda hex: towns.get(hex, 0), default=None)

    def on_combat(self, game: Game, actions: Actions) -> Action | None:
        self._planning(game)
        ready, enemies = actions.arguments(SELECT), hostile(game, self.side)
        for gun in steady(game, list(filter(is_artillery, ready))):
            stack = game.stack(game.hex(gun))
            storming = self._best_battle(game, stack, self._around(game, gun, enemies))
            if not storming and bombardment_targets(game, [gun]) and self._first_time(gun):
                self._shelling = True
                return actions.find(SELECT, gun)
        self._shelling = False
        for hex in sorted(actions.arguments(STACK), key=lambda h: -strength(game, h, self.side)):
            force = [unit for unit in game.stack(hex) if unit in ready and not is_fleet(unit)]
            target = self._best_battle(game, force, self._around(game, force[0], enemies))
            if target and self._first_time(hex):
                return actions.find(STACK, hex)
        return None

    def _around(self, game: Game, unit: Counter, enemies: HexSet) -> list[Hex]:
        return [hex for hex in game.hex(unit).neighbours if hex in enemies]

    def on_attack(self, game: Game, actions: Actions, force: Force) -> Action | None:
        if self._shelling:
            values = game.charts.map.values
            shell = best_action(actions, BOMBARD, lambda hex: values.get(hex, 0))
            return actions.find(PLAY, STAFF) or shell
        for unit in actions.arguments(LEAVE):
            if game.has(unit, DEMORALIZED):
                return actions.find(LEAVE, unit)
        target = self._best_battle(game, force, list(actions.arguments(BATTLE)))
        return actions.find(BATTLE, target) if target else None

    def on_battle_marker(self, game: Game, actions: Actions, attacking: bool) -> Action | None:
        liked = (
            (BOLD_ACTION, STAFF, FANATICISM, STOLIDITY) if attacking else (FANATICISM, STOLIDITY)
        )
        return next(filter(None, (actions.find(PLAY, marker) for marker in liked)), None)

    def on_loss(self, game: Game, actions: Actions, **context: object) -> Action | None:
        def cheap(unit: Counter) -> tuple[bool, int, int]:
            return game.has(unit, DEMORALIZED), -unit.rank, cf(game, unit)

        return best_action(actions, LOSE, cheap)

    on_wastage = on_loss

    def on_demoralization(self, game: Game, actions: Actions, owed: int) -> Action | None:
        return best_action(actions, SELECT, lambda u: (not game.has(u, DEMORALIZED), u.rank))

    def on_retreat(self, game: Game, actions: Actions, units: Force) -> Action | None:
        def safety(hex: Hex) -> float:
            home = 2 * (hex in held_by(game, self.side)) + strength(game, hex, self.side)
            return home - threat(game, hex, self.side, 1)

        return best_action(actions, RETREAT, safety)

    def on_advance(self, game: Game, actions: Actions, target: Hex, going: Force) -> Action | None:
        able = list(actions.arguments(JOIN))
        guarding = able and self.side != RUSSIA and game.hex(able[0]) in game.charts.map.towns
        if guarding or not any(map(is_line, [*able, *going])):
            return actions.find(DONE)
        return actions.find(ALL)
