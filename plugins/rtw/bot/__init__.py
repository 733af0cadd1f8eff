"""A bot that marches on the towns that repay it best, or guards them, and fights at good odds."""

from collections.abc import Iterable, Mapping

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
    stock,
)

from ..charts import BOLD_ACTION, FANATICISM, SECRET_POLICE, SEDITION, STAFF, STOLIDITY
from ..combat import bombardment_targets
from ..components import Charts, Force, Game
from ..counters import (
    DEMORALIZED,
    ENEMY,
    HOLDING,
    RUSSIA,
    Counter,
    is_artillery,
    is_fleet,
    is_guerrilla,
    is_hq,
    is_line,
)
from ..ground import WORKS
from ..morale import cf, total
from ..operations import SPENT, beside, headquarters, sponsors, waiting
from ..options import WarOptions
from ..sieges import walls
from ..totals import steady
from ..verbs import (
    BATTLE,
    BOMBARD,
    HOLD,
    MARCH,
    MOBILIZE,
    PLAY,
    RALLY,
    REBUILD,
    SAIL,
    SPY,
    STACK,
    TAKE,
)
from .plans import Order, Planner
from .tactics import (
    camp,
    dig_in,
    edge,
    head_for,
    hostile,
    prizes,
    punch,
    stations,
    strength,
    threat,
)

_SALLY = 1.5
_WORTH_A_LOOK = 0.6
_DIGGING_RANGE = 8


def _takes_orders(unit: Counter) -> bool:
    return unit.type in ("infantry", "cavalry", "artillery", "hq") and "admiral" not in unit.special


def _reinforcements(units: Iterable[Counter]) -> list[Counter]:
    """A sovereign stays in the holding area, where his marker gets the others out."""
    return [unit for unit in units if "sovereign" not in unit.special]


class WarBot(HeuristicBot[Counter, WarOptions, Charts]):
    """It sees only its own view, and counts each hidden counter at a typical strength.

    It remembers only this turn's orders, as text, and replaces rather than changes them. So any
    copy of it is independent, and it reads from the table which orders are still to be given.
    """

    lasting = ("_tastes",)
    _turn = -1
    _orders: tuple[Order, ...] = ()
    _gate = ""
    _tastes: Mapping[str, float] | None = None

    def _plan(self, game: Game) -> tuple[Order, ...]:
        if self._turn != game.turn:
            self._tastes = self._tastes or {
                town.label: 0.85 + 0.3 * self.whim(town) for town in game.charts.map.towns
            }
            stacks: dict[Hex, list[Counter]] = {}
            for unit in game.units(self.side) & game.such_that(_takes_orders) - game.marked(
                stock.SELECTED
            ):
                stacks.setdefault(game.hex(unit), []).append(unit)
            aims = {id: order.goal or order.leader for order in self._orders for id in order.units}
            planner = Planner(game, self.side, self._tastes)
            self._turn, self._orders = game.turn, tuple(planner.orders(stacks, aims))
            self._gate = planner.gate()
        return self._orders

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
        """Guerrillas fill empty towns, or else Turkey's passes and, for Russia, the railways."""
        board = game.board
        threatened = board.within(game.occupied(ENEMY[self.side]), _DIGGING_RANGE)
        tracks = game.charts.map.railways[ENEMY[self.side]].passable
        hexes = narrow(
            board.set(actions.arguments(PLACE)),
            held_by(game, self.side),
            threatened,
            tracks if self.side == RUSSIA else board.terrain("pass"),
        )
        values = game.charts.map.values
        best = max(hexes, key=lambda hex: values.get(hex, 0) + self.whim(hex), default=None)
        return actions.find(PLACE, best) if best else None

    def _suspects(self, game: Game) -> HexSet:
        """The guerrillas that it has seen, where a general could send the police."""
        seen = game.units(ENEMY[self.side]) & game.such_that(is_guerrilla)
        if not seen:
            return game.board.none
        hqs = sponsors(game, list(game.units(self.side) & game.such_that(is_hq)), SECRET_POLICE)
        beat = game.board.within(game.hexes_of(game.group(hqs)), game.charts.numbers.police_range)
        return game.hexes_of(seen) & beat

    def on_mobilization(self, game: Game, actions: Actions) -> Action | None:
        chart = game.charts.map
        empty = held_by(game, self.side) - game.occupied() - chart.borders
        bulgaria = game.board.regions["turkey"] & game.board.map_of(game.board["Constantinople"])
        rise = self.side != RUSSIA or empty & bulgaria
        return (
            best_action(actions, MOBILIZE, lambda unit: (unit.cf, unit.rank, unit.rating))
            or best_action(actions, REBUILD, lambda unit: (min(unit.cf, 2), unit.rank))
            or (actions.find(PLAY, SEDITION) if rise else None)
            or (actions.find(PLAY, SECRET_POLICE) if self._suspects(game) else None)
        )

    def on_police(self, game: Game, actions: Actions) -> Action | None:
        return best_action(actions, TARGET, self._suspects(game).__contains__)

    def on_arrival(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        queue = total(game, list(waiting(game, self.side)))
        if queue + unit.cf > game.charts.numbers.exit_limit or not self._gate:
            return actions[-1]
        return actions.find(PLACE, game.board[self._gate]) or actions.find(HOLD)

    def on_reorganization(self, game: Game, actions: Actions) -> Action | None:
        for hq in actions.arguments(RALLY):
            units = beside(game, hq)
            if total(game, units) - total(game, steady(game, units)) >= 2:
                return actions.find(RALLY, hq)
        return None

    def _goal(self, game: Game, order: Order) -> Hex | None:
        place = game.where(game.unit(order.leader)) if order.leader else game.board[order.goal]
        return place if isinstance(place, Hex) else None

    def _is_worth_ordering(self, game: Game, force: Force, goal: Hex) -> bool:
        hex = game.hex(force[0])
        if hex == goal:
            diggers = [unit for unit in force if unit.type == "infantry"]
            open_ = hex not in game.marked(WORKS) and punch(game, diggers) > 1
            return open_ and bool(game.board.within(hex, _DIGGING_RANGE) & hostile(game, self.side))
        if goal not in hex.neighbours or goal not in hostile(game, self.side):
            return True
        return edge(game, game.stack(hex), goal) < 1 and camp(game, goal, self.side) != hex

    def on_mover(self, game: Game, actions: Actions) -> Action | None:
        ready = actions.arguments(SELECT)
        afield = ready & game.units()
        orders, held = self._plan(game), _reinforcements(ready - afield)
        if held and self._gate:
            return actions.find(SELECT, max(held, key=lambda unit: (cf(game, unit), unit.rank)))
        for order in orders:
            if (lead := game.unit(order.units[0])) not in afield:
                continue
            force = [unit for unit in game.stack(game.hex(lead)) if unit in ready]
            column = [unit for unit in force if unit.id in order.units]
            goal = self._goal(game, order)
            if goal and self._is_worth_ordering(game, column, goal):
                whole = 2 * len(column) > len(force) > 1 and force[0] in column
                return actions.find(STACK, game.hex(lead)) if whole else actions.find(SELECT, lead)
        for fleet in afield & game.such_that(is_fleet):
            if (posts := stations(game, self.side)) and game.hex(fleet) not in posts:
                return actions.find(SELECT, fleet)
        return actions.find(END)

    def _emerge(self, game: Game, actions: Actions) -> Action | None:
        if joiners := _reinforcements(actions.arguments(JOIN)):
            return actions.find(JOIN, max(joiners, key=lambda unit: cf(game, unit)))
        chosen = actions.find(MARCH, game.board[self._gate]) if self._gate else None
        return actions.find(PLAY, STAFF) or chosen or best_action(actions, MARCH, self.whim)

    def on_destination(
        self, game: Game, actions: Actions, units: Force, marker: str
    ) -> Action | None:
        orders, lead = self._plan(game), units[0]
        if not game.on_map(lead):
            return self._emerge(game, actions)
        if is_fleet(lead):
            posts = stations(game, self.side) & actions.arguments(SAIL)
            return best_action(actions, JOIN, is_hq) or (
                actions.find(SAIL, posts[0]) if posts else None
            )
        order = next((order for order in orders if lead.id in order.units), None)
        if order is None or (goal := self._goal(game, order)) is None:
            return dig_in(game, actions, units)
        for verb, wanted in ((JOIN, True), (LEAVE, False)):
            for unit in actions.arguments(verb):
                if (unit.id in order.units) == wanted:
                    return actions.find(verb, unit)
        if goal == game.hex(lead):
            return dig_in(game, actions, units)
        return head_for(game, actions, units, marker, goal)

    def on_sponsor(self, game: Game, actions: Actions, marker: str = "") -> Action | None:
        if marker == SECRET_POLICE and (suspects := self._suspects(game)):
            near = game.board.within(suspects, game.charts.numbers.police_range)
            return best_action(actions, SELECT, lambda hq: game.hex(hq) in near)
        front = game.board.within(hostile(game, self.side), 1)

        def spare(hq: Counter) -> tuple[bool, bool, int]:
            held = game.where(hq) == HOLDING
            return held, held or game.hex(hq) not in front, hq.rating - game[SPENT.of(hq)]

        return best_action(actions, SELECT, spare)

    def _best_battle(
        self, game: Game, force: Force, hexes: Iterable[Hex], wanted: float = 1
    ) -> Hex | None:
        # A garrison that sallies out and loses is demoralized when the siege comes.
        wanted *= _SALLY if walls(game, game.hex(force[0])) else 1
        good = [hex for hex in hexes if edge(game, force, hex) >= wanted]
        return max(good, key=lambda hex: game.charts.map.values.get(hex, 0), default=None)

    def on_combat(self, game: Game, actions: Actions) -> Action | None:
        ready, enemies = actions.arguments(SELECT), hostile(game, self.side)
        for gun in steady(game, list(ready & game.such_that(is_artillery))):
            if bombardment_targets(game, [gun]):
                return actions.find(SELECT, gun)
        for hex in sorted(actions.arguments(STACK), key=lambda h: -strength(game, h, self.side)):
            force = [unit for unit in game.stack(hex) if unit in ready and not is_fleet(unit)]
            around = [other for other in hex.neighbours if other in enemies]
            if not (target := self._best_battle(game, force, around, _WORTH_A_LOOK)):
                continue
            if look := self._reconnoitre(game, actions, hex, target):
                return look
            if not (target := self._best_battle(game, force, around)):
                continue
            if walls(game, target) > 1 and target not in game.occupied():
                # Each attack on an empty fortress takes a step, however weak it is.
                able = [unit for unit in force if punch(game, [unit])]
                return actions.find(SELECT, min(able, key=game.steps))
            return actions.find(STACK, hex)
        return None

    def _reconnoitre(self, game: Game, actions: Actions, hex: Hex, target: Hex) -> Action | None:
        """Spy on a target, if an HQ that is not in the attack can pay."""
        look = actions.find(SPY, target)
        idle = look and [hq for hq in headquarters(game, self.side) if game.where(hq) != hex]
        return look if idle and sponsors(game, idle, STAFF) else None

    def on_attack(self, game: Game, actions: Actions, force: Force) -> Action | None:
        values = game.charts.map.values
        shell = best_action(actions, BOMBARD, lambda hex: values.get(hex, 0))
        if shell and not (punch(game, force) and actions.find(DONE)):
            return actions.find(PLAY, STAFF) or shell
        for unit in actions.arguments(LEAVE):
            if game.has(unit, DEMORALIZED):
                return actions.find(LEAVE, unit)
        target = self._best_battle(game, force, actions.arguments(BATTLE))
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

    def on_advance(self, game: Game, actions: Actions, target: Hex) -> Action | None:
        able, going = list(actions.arguments(SELECT)), game.stack(target)
        guarding = able and game.hex(able[0]) in game.charts.map.towns
        worth_it = target in prizes(game, self.side) or not guarding
        worth_it = worth_it or any(unit.side == self.side for unit in going)
        if not worth_it or not any(map(is_line, [*able, *going])):
            return actions.find(DONE)
        return None
