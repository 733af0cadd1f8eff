"""The heuristic bot. It plans each phase as a whole, and answers the small questions by rote."""

from hexwar_core.api import (
    DONE,
    END,
    JOIN,
    LEAVE,
    LOSE,
    MOVE,
    PLACE,
    RESOLVE,
    RETREAT,
    SELECT,
    TARGET,
    TRADE,
    Action,
    Actions,
    HeuristicBot,
    Hex,
    best_action,
    stock,
)

from ..air import AIR
from ..components import Charts, Game, opening
from ..counters import Counter, is_artillery, is_hq
from ..ground import troops
from ..movement import FLIP
from ..odds import cover
from ..options import CrusaderOptions
from ..overrun import OVERRUN
from ..reinforcements import CALL
from ..rommel import FLY
from . import assaults, garrisons, marches
from .judgement import Judgement, Knowledge, step_worth
from .orders import Order, Orders

Units = tuple[Counter, ...]


class CrusaderBot(HeuristicBot[Counter, CrusaderOptions, Charts]):
    lasting = ("_knowledge",)

    def __init__(self) -> None:
        self._forget()

    def begin(self, side: str, seed: int) -> None:
        super().begin(side, seed)
        self._forget()

    def _forget(self) -> None:
        self._knowledge: Knowledge | None = None
        self._phase: tuple[int, str] | None = None
        self._no_overrun: set[Hex] = set()
        self._orders: list[Order] | None = None
        self._overrunning = False
        self._units: Units = ()
        self._hex: Hex | None = None

    def _judge(self, game: Game) -> Judgement:
        if self._knowledge is None:
            self._knowledge = Knowledge(game, self.whim)
        return Judgement(game, self.side, self._knowledge)

    def on_set_up(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        judge, posts = self._judge(game), garrisons.lines(game, self.side)
        fights = unit.attack[-1] > 0
        holds = fights and unit.move <= garrisons.SLOW

        def merit(hex: Hex) -> float:
            manned = any(other.attack[-1] for other in game.stack(hex))
            near = judge.knowledge.nearest_prize(hex)
            if fights:
                guards = judge.hex_worth(hex) > 0 and unit.defence[-1] >= 3
                vacancy = guards or (holds and hex in posts and not manned)
                wards = sum(4 if is_hq(other) else is_artillery(other) for other in game.stack(hex))
                shelter = float(cover(game, hex, self.side).defence)
                return 5 * vacancy + wards + shelter - (not wards and manned) / 2 - near / 4
            return 2 * manned - len(game.stack(hex)) / 2 - 4 * (near == 0) - near / 4

        return best_action(actions, PLACE, lambda hex: merit(hex) + self.whim(unit, hex) / 2)

    def on_emergency(self, game: Game, actions: Actions) -> Action | None:
        """A group is worth its point only to a side that is losing the battle, with time left."""
        judge = self._judge(game)
        coming = stock.turn_track(game)
        ours, theirs = (
            judge.power([*game.units(side), *(unit for unit in coming if unit.side == side)])
            for side in (self.side, judge.enemy)
        )
        size = dict.fromkeys(actions.arguments(CALL), 0.0)
        for due in game.charts.reinforcements:
            for group in size.keys() & due.groups:
                size[group] += due.unit.strength(due.unit.steps)
        group = max(size, key=lambda name: size[name])
        if judge.turns_left >= 5 and ours < 0.85 * theirs and size[group] >= 30:
            return actions.find(CALL, group)
        return actions.find(DONE)

    def on_arrival(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        judge, zones = self._judge(game), stock.zones_against(game, self.side)
        wanted = [hex for hex in opening(game).objectives if not judge.holds(hex)] or judge.prizes()
        maps = [judge.knowledge.distance_to(hex) for hex in wanted]

        def merit(hex: Hex) -> float:
            nearest = sorted(distance[hex] for distance in maps)[:3]
            crowded = len(game.stack(hex)) > 2
            return -sum(nearest) / len(nearest) - 8 * (hex in zones) - 3 * crowded

        return best_action(actions, PLACE, merit)

    def on_mover(self, game: Game, actions: Actions) -> Action | None:
        """Overruns come first, since they change the map; then the rest move to one plan."""
        if self._phase != (game.turn, game.phase):
            self._phase, self._orders, self._no_overrun = (game.turn, game.phase), None, set()
        if self._orders is None:
            judge, movers = self._judge(game), actions.arguments(SELECT)
            overrun = assaults.best_overrun(judge, movers, self._no_overrun)
            if overrun is not None:
                self._overrunning, self._units, self._hex = True, overrun.units, overrun.target
                return actions.find(SELECT, overrun.units[0])
            self._orders = _plan(Orders(judge, movers))
        while self._orders:
            self._units, self._hex, flip = self._orders.pop(0)
            self._overrunning = False
            if action := actions.find(FLIP if flip else SELECT, self._units[0]):
                return action
        return actions.find(END)

    def _join_next(self, actions: Actions) -> Action | None:
        return next(filter(None, (actions.find(JOIN, unit) for unit in self._units)), None)

    def on_destination(self, game: Game, actions: Actions) -> Action | None:
        verb = OVERRUN if self._overrunning else MOVE
        onward = self._hex and actions.find(verb, self._hex)
        return self._join_next(actions) or onward or actions.find(DONE)

    def on_approach(self, game: Game, actions: Actions, target: Hex, units: Units) -> Action | None:
        judge = self._judge(game)
        return best_action(
            actions, MOVE, lambda hex: (judge.punch(units[0], hex, target), len(game.stack(hex)))
        )

    def on_flight(self, game: Game, actions: Actions) -> Action | None:
        return (self._hex and actions.find(FLY, self._hex)) or actions.find(DONE)

    def on_escape(self, game: Game, actions: Actions) -> Action | None:
        judge = self._judge(game)
        return max(actions, key=lambda action: judge.power(troops(game, action.hex)))

    on_escort = on_escape

    def _open_fire(self, actions: Actions, strike: assaults.Strike | None) -> Action | None:
        if strike is None:
            return actions.find(END)
        self._units = strike.units
        return actions.find(TARGET, strike.target)

    def on_barrage(self, game: Game, actions: Actions) -> Action | None:
        strike = assaults.best_barrage(self._judge(game), actions.arguments(TARGET))
        return self._open_fire(actions, strike)

    def on_target(self, game: Game, actions: Actions) -> Action | None:
        strike = assaults.best_attack(self._judge(game), actions.arguments(TARGET))
        return self._open_fire(actions, strike)

    def on_attackers(self, game: Game, actions: Actions) -> Action | None:
        return self._join_next(actions) or actions.find(RESOLVE)

    on_guns = on_attackers

    def on_air_support(
        self,
        game: Game,
        actions: Actions,
        target: Hex,
        attackers: Units,
        against: int | None = None,
    ) -> Action | None:
        return actions.find(AIR, assaults.air_for(self._judge(game), target, attackers, against))

    on_defensive_air = on_air_support

    def on_loss(self, game: Game, actions: Actions) -> Action | None:
        return best_action(actions, LOSE, lambda unit: -step_worth(game, unit))

    on_overstack = on_loss

    def on_retreat_length(
        self, game: Game, actions: Actions, units: Units, hexes: int
    ) -> Action | None:
        """Pay in steps only to keep a prize, and only if somebody will be left to hold it."""
        worth = max(self._judge(game).hex_worth(game.hex(unit)) for unit in units)
        if sum(map(game.steps, units)) > hexes and worth > 12 * hexes:
            return actions.find(TRADE, hexes)
        return best_action(actions, TRADE, lambda traded: -traded)

    def on_retreat(self, game: Game, actions: Actions) -> Action | None:
        zones, enemy = stock.zones_against(game, self.side), game.enemy_hexes(self.side)

        def safety(hex: Hex) -> tuple[bool, int, bool]:
            return hex not in zones, -len(game.board.within(hex, 2) & enemy), bool(game.stack(hex))

        return best_action(actions, RETREAT, safety) or best_action(actions, LEAVE, lambda u: 0)

    def on_advance(self, game: Game, actions: Actions, target: Hex) -> Action | None:
        """Advance into a prize, without leaving another empty; elsewhere, keep the line."""
        judge, posts = self._judge(game), garrisons.lines(game, self.side)

        def keenness(unit: Counter) -> float:
            here = game.hex(unit)
            left = judge.hex_worth(here) or (4 if here in posts else 0)
            lost = left * (1.2 if len(troops(game, here)) == 1 else 0.4)
            taken = judge.hex_worth(target) or (4 if target in posts else 0)
            if is_hq(unit) or is_artillery(unit):
                return -1
            return taken / (1 + len(game.stack(target))) - lost + judge.defence(unit) / 100 - 1

        best = best_action(actions, SELECT, keenness)
        return best if best and keenness(best.argument) > 0 else actions.find(DONE) or best

    def on_advance_further(self, game: Game, actions: Actions, hex: Hex) -> Action | None:
        judge = self._judge(game)
        onward = best_action(actions, MOVE, lambda h: judge.hex_worth(h) * (not judge.holds(h)))
        if onward and not judge.hex_worth(hex) and judge.hex_worth(onward.hex):
            return onward
        return actions.find(DONE) or onward


def _plan(orders: Orders) -> list[Order]:
    game, exploiting = orders.game, orders.game.phase != "Movement"
    garrisons.hold_forts(orders)
    garrisons.occupy_prizes(orders)
    guards = garrisons.detail_guards(orders)
    garrisons.man_the_lines(orders)
    if not exploiting:
        assaults.plan_attacks(orders)
    marches.march(orders, exploiting=exploiting)
    if not exploiting:
        garrisons.place_hqs(orders, guards)
        garrisons.place_guns(orders)
    return orders.finished() + _rommels_order(game, orders)


def _rommels_order(game: Game, orders: Orders) -> list[Order]:
    """He joins the first attack, or else the strongest stack that faces the enemy."""
    judge, rommel = orders.judge, game.charts.rommel
    if rommel is None or rommel.side != judge.side or not game.on_map(rommel):
        return []
    main = orders.targets[0].neighbours if orders.targets else ()

    def merit(hex: Hex) -> tuple[bool, float]:
        stake = judge.hex_worth(hex) if orders.threat[hex] else 0
        return hex in main, sum(map(judge.attack, orders.stacks[hex])) + stake / 2

    stacks = [hex for hex, units in orders.stacks.items() if units]
    near = [hex for hex in stacks if game.hex(rommel).distance(hex) <= rommel.move]
    best = max(near, key=merit, default=None)
    return [] if best is None or best == game.hex(rommel) else [Order((rommel,), best)]
