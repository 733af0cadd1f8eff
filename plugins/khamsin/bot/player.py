"""The bot's answer to each kind of decision."""

from itertools import count
from typing import Any

from hexwar_core.api import (
    DONE,
    END,
    MOVE,
    PLACE,
    SELECT,
    Action,
    Actions,
    HeuristicBot,
    Hex,
    HexSet,
    best_action,
    narrow,
)

from ..artillery import beaten_zone, is_in_action
from ..components import Charts, Game
from ..counters import (
    BRITISH,
    DIRECTIONS,
    EMPLACED,
    FACE,
    FACING,
    GUN,
    HAS_FIRED,
    MOVED,
    SOFT_VEHICLE,
    SQUAD,
    TANK,
    Piece,
    is_vehicle,
)
from ..gunnery import BOMBARD, FRONT, REGISTER, REGISTERED, WATCH, aspect
from ..hammada import found
from ..hearing import OLD_NOISES
from ..legs import REVERSE, can_move
from ..options import KhamsinOptions
from ..react import DASH, FIGHT, FLEE, STAND
from ..sight import cab_hides, enemies, is_seen, seen_by
from ..transport import LOAD, UNLOAD
from .aiming import best_order, can_hurt, value
from .planning import Plan, Situation, centre

_WORTH_A_SHOT, _WORTH_BREAKING_COVER = 0.005, 0.06


class KhamsinBot(HeuristicBot[Piece, KhamsinOptions, Charts]):
    """Makes for the town, stops for any good shot, and spreads its fire."""

    lasting = ("_middle",)

    def __init__(self) -> None:
        self._moment: tuple[int, str] = (0, "")
        self._middle: Hex | None = None
        self._passed: set[Piece] = set()
        self._plans: dict[Piece, Plan] = {}
        self._plots: dict[Piece, tuple[Any, Any]] = {}
        self._orders: dict[Piece, tuple[Any, Any]] = {}
        self._survival: dict[Piece, float] = {}

    def _centre(self, game: Game) -> Hex:
        self._middle = self._middle or centre(game)
        return self._middle

    def _candidates(self, game: Game, actions: Actions) -> list[Piece]:
        """The units on offer that have not been thought about in this phase."""
        if self._moment != (game.turn, game.phase):
            self._moment = (game.turn, game.phase)
            self._passed, self._plans, self._orders, self._survival = set(), {}, {}, {}
        return [unit for unit in actions.arguments(SELECT) if unit not in self._passed]

    def on_set_up(self, game: Game, actions: Actions, unit: Piece) -> Action | None:
        if (trucks := actions.arguments(LOAD)) and not unit.artillery:
            return actions.find(LOAD, trucks[0])
        middle, hexes, town = self._centre(game), actions.arguments(PLACE), game.charts.town
        if not hexes:
            return None
        hexes = narrow(hexes, hexes - game.occupied())
        if inside := hexes & town:
            # Crews take the side of the town that the attack comes from, and tanks the other.
            east = -1 if is_vehicle(unit) else 1
            places = hexes - town if is_vehicle(unit) else inside

            def drawback(hex: Hex) -> float:
                off_the_edge = abs(hex.distance(middle) - 1)
                return 3 * off_the_edge - east * hex.column + 2 * self.whim(unit, hex)

            return actions.find(PLACE, min(places or hexes, key=drawback))
        return self._near_the_axis(game, actions, unit, hexes)

    def _near_the_axis(
        self, game: Game, actions: Actions, unit: Piece, hexes: HexSet
    ) -> Action | None:
        middle, circle = self._centre(game), game.charts.survey.circle
        front = next(radius for radius in count() if hexes & circle(middle, radius))
        row = middle.row + 4 * self.whim("row") - 2
        near = hexes & circle(middle, front + 2)
        best = min(
            near, key=lambda h: 2 * h.distance(middle) + abs(h.row - row) + self.whim(unit, h)
        )
        return actions.find(PLACE, best)

    def on_arrival(self, game: Game, actions: Actions, unit: Piece) -> Action | None:
        return self._near_the_axis(game, actions, unit, actions.arguments(PLACE))

    def on_facing(self, game: Game, actions: Actions, unit: Piece, hex: Hex) -> Action | None:
        middle, compass = self._centre(game), game.charts.compass
        foes = [at for at in game.enemy_hexes(self.side) if at != hex]
        if foes and unit.kind == GUN:
            return actions.find(FACE, DIRECTIONS[compass.sextant(hex, min(foes, key=hex.distance))])
        if hex.distance(middle) > 4 or (self.side == BRITISH and hex != middle):
            return actions.find(FACE, DIRECTIONS[compass.sextant(hex, middle)])
        return actions.find(FACE, "NE" if hex.row <= middle.row else "SE")

    def on_plot(self, game: Game, actions: Actions) -> Action | None:
        foes, noises = enemies(game, self.side), dict(game[OLD_NOISES.of(self.side)])
        for unit in self._candidates(game, actions):
            self._passed.add(unit)
            if unit in noises and unit.kind == GUN and not seen_by(game, unit, foes):
                self._plots[unit] = WATCH, noises[unit]
                return actions.find(SELECT, unit)
        return actions.find(END)

    def _mission(self, game: Game, gun: Piece) -> tuple[Any, Any] | None:
        circle = game.charts.survey.circle
        soft = [foe for foe in enemies(game, self.side) if foe.armour is None and foe.weapon]
        own = game.hexes_of(game.group(u for u in game.units(self.side) if u.armour is None))
        safe = [foe for foe in soft if not circle(game.hex(foe), 1) & own]
        zone = beaten_zone(game, gun)
        if targets := [foe for foe in safe if game.hex(foe) in zone]:
            best = max(targets, key=lambda foe: value(game, foe) + self.whim(gun, foe, game.turn))
            return BOMBARD, game.hex(best)
        seen = [game.hex(foe) for foe in safe if is_seen(game, foe, game.units(self.side))]
        if seen and (game[REGISTERED.of(gun)] is None or len(safe) > 1):
            return REGISTER, min(seen, key=self._centre(game).distance)
        return None

    def on_fire_plan(self, game: Game, actions: Actions, unit: Piece) -> Action | None:
        return actions.find(*self._plots[unit]) if unit in self._plots else None

    def on_mover(self, game: Game, actions: Actions) -> Action | None:
        middle, units = self._centre(game), self._candidates(game, actions)
        claimed = game.board.set(plan.goal for plan in self._plans.values())
        situation = Situation(game, self.side, middle, claimed)
        for unit in sorted(units, key=lambda unit: game.hex(unit).distance(middle)):
            self._passed.add(unit)
            plan = situation.plan(unit)
            if plan and (
                plan.unload or plan.goal != game.hex(unit) or self._turn(game, unit, plan)
            ):
                self._plans[unit] = plan
                return actions.find(SELECT, unit)
        return actions.find(END)

    def on_destination(self, game: Game, actions: Actions, unit: Piece) -> Action | None:
        plan, hex = self._plans.get(unit), game.hex(unit)
        if plan is None:
            return actions.find(DONE) or self._keep_up(game, actions)
        drops = actions.arguments(UNLOAD) if plan.unload else ()
        if drops and (hex == plan.goal or not can_move(game, unit) or self._in_danger(game, unit)):
            return actions.find(UNLOAD, drops[0])
        if leg := self._leg(game, actions, unit, plan.goal):
            return leg
        if (turn := self._turn(game, unit, plan)) and (face := actions.find(FACE, turn)):
            return face
        return actions.find(DONE) or self._keep_up(game, actions)

    def _in_danger(self, game: Game, truck: Piece) -> bool:
        return any(foe.weapon for foe in seen_by(game, truck, enemies(game, self.side)))

    def _keep_up(self, game: Game, actions: Actions) -> Action | None:
        middle = self._centre(game)
        return best_action(actions, MOVE, lambda hex: -hex.distance(middle))

    def _leg(self, game: Game, actions: Actions, unit: Piece, goal: Hex) -> Action | None:
        """The leg that ends nearest the goal, keeping off rocks and slow ground if any leg does."""
        start, ends = game.hex(unit), actions.arguments(MOVE)
        if start == goal or not ends:
            return None
        rough = found(game, self.side) | game.charts.slow if is_vehicle(unit) else game.board.none
        best, far = None, start.distance(goal)
        score = (True, far, 0)
        for row in game.charts.rows.of(start):
            gap, bumpy = far, False
            for hex in row:
                if (distance := hex.distance(goal)) >= gap:
                    break
                gap, bumpy = distance, bumpy or (hex in rough and hex != goal)
                if hex in ends and (rank := (bumpy, gap, abs(hex.row - goal.row))) < score:
                    best, score = hex, rank
        return None if best is None else actions.find(MOVE, best)

    def _turn(self, game: Game, unit: Piece, plan: Plan) -> str | None:
        """The facing that shows a threat the front armour, or that clears a portee's cab."""
        hex = game.hex(unit)
        if plan.threat is None or plan.threat == hex or not is_vehicle(unit):
            return None
        if unit.cab and cab_hides(game, unit, plan.threat):
            return DIRECTIONS[(FACING.of(game, unit) + 2) % 6]
        if unit.armour and aspect(game, unit, plan.threat) != FRONT:
            return DIRECTIONS[game.charts.compass.sextant(hex, plan.threat)]
        return None

    def on_react(
        self,
        game: Game,
        actions: Actions,
        unit: Piece,
        enemy: Piece | str,
        range: int,
        can_flee: bool,
    ) -> Action | None:
        kind = enemy.kind if isinstance(enemy, Piece) else enemy.partition(" ")[2]
        outgunned = kind == TANK and unit.kind != TANK and not unit.cab and unit.kind != GUN
        if isinstance(enemy, Piece) and enemy.weapon and not can_hurt(unit, enemy):
            outgunned = unit.kind != TANK
        holding = unit.kind == SQUAD or game.hex(unit) in game.charts.town
        if can_flee and not holding and (outgunned or actions.find(STAND)):
            return actions.find(FLEE)
        if game.has(unit, MOVED) and unit in self._plans and (kind == SOFT_VEHICLE or range > 5):
            return actions.find(DASH) or actions.find(FIGHT) or actions.find(STAND)
        return actions.find(FIGHT) or actions.find(STAND)

    def on_flight(self, game: Game, actions: Actions, unit: Piece, threat: Hex) -> Action | None:
        hex = game.hex(unit)
        self._plans[unit] = Plan(hex := min(actions.arguments(MOVE), key=hex.distance), unload=True)
        return actions.find(MOVE, hex)

    def on_dash(self, game: Game, actions: Actions, unit: Piece) -> Action | None:
        goal = self._plans[unit].goal if unit in self._plans else self._centre(game)
        return best_action(actions, MOVE, lambda hex: -hex.distance(goal)) or best_action(
            actions, REVERSE, lambda hex: -hex.distance(goal)
        )

    def on_fire(self, game: Game, actions: Actions) -> Action | None:
        foes = enemies(game, self.side)
        for unit in self._candidates(game, actions):
            self._passed.add(unit)
            order = best_order(game, unit, foes, self._survival)
            hiding = game.has(unit, EMPLACED) and not game.has(unit, HAS_FIRED)
            shy = hiding or game[REGISTERED.of(unit)] is not None
            if order and order.worth >= (_WORTH_BREAKING_COVER if shy else _WORTH_A_SHOT):
                self._orders[unit] = order.verb, order.target
                alive = self._survival.get(order.target, 1)
                self._survival[order.target] = alive * (1 - order.kill)
                return actions.find(SELECT, unit)
            if is_in_action(game, unit) and (mission := self._mission(game, unit)):
                self._orders[unit] = mission
                return actions.find(SELECT, unit)
        return actions.find(END)

    def on_target(self, game: Game, actions: Actions, unit: Piece) -> Action | None:
        return actions.find(*self._orders[unit]) if unit in self._orders else None
