"""The player's answers to this game's own decisions."""

from collections.abc import Callable

from hexwar_core import api
from hexwar_core.api import DONE, END, MOVE, PLACE, SELECT, Actions, Choice, Hex, HexSet, stock

from .. import fire, gunnery, hammada, hearing, legs, react, sight, storm, transport, victory
from ..components import Charts, Game, taking_part
from ..counters import BRITISH, DIRECTIONS, FACE, FACING, GUN, MOVED, SQUAD, TANK, Piece, is_vehicle
from ..options import KhamsinOptions
from ..transport import LOAD, UNLOAD, cargo
from .field import Field


class KhamsinPlayer(api.Duelist[Piece, KhamsinOptions, Charts]):
    weights = api.Weights(
        points=0.08, late=30, decisive=1, risk=1.3, hold=0.5, focus=1, pull=1, decay=0.85, near=0.3
    )
    has_odds = False
    known_verbs = (
        *(FACE, LOAD, UNLOAD, legs.REVERSE, gunnery.WATCH, gunnery.REGISTER, gunnery.BOMBARD),
        *(fire.FIRE, fire.FIRE_RAPID, fire.MG, fire.MG_RAPID, fire.ASSAULT),
        *(react.FLEE, react.DASH, react.FIGHT, react.STAND),
    )
    _field: tuple[object, Field] | None = None

    @property
    def field(self) -> Field:
        if not self._field or self._field[0] is not self._view:
            self._field = self._view, Field(self.values, self._view.game)
        return self._field[1]

    def role(self, game: Game, unit: Piece) -> api.Role:
        holds = victory.can_hold(unit) or (game.scenario.is_from_file and unit.points)
        return "baggage" if not unit.weapon else "troops" if holds else "gun"

    def extra_strength(self, game: Game, unit: Piece) -> float:
        armour = unit.armour.hull_front / 40 if unit.armour else 0
        return armour - 0.5 * (not victory.can_hold(unit)) if unit.weapon else -0.8

    def last_turn(self, game: Game) -> int:
        end = game.turn + max(0, victory.last_contact_turn(game) - storm.clock(game))
        return min(game.scenario.last_turn, 999 if game.scenario.is_from_file else end)

    def held(self, game: Game, side: str) -> HexSet:
        if game.scenario.is_from_file:  # only the referee knows, so it goes by where it has been
            return (game.marked(hammada.CROSSED.of(side)) - game.occupied()) | game.occupied(side)
        taken = game.marked(victory.TAKEN.of(side))
        return taken if side == BRITISH else game.charts.town - taken

    def _open_prizes(self, game: Game, unit: Piece) -> dict[Hex, float]:
        """The prizes that a unit could man, and that no other does."""
        values, held, hold = self.values, self.held(game, self.side), self.values.weights.hold
        troops = [each for each in game.units(self.side) if values.role(each) == "troops"]
        manned = {game.hex(each) for each in troops if each is not unit}
        worths = ((p.hexes[0], p.worth) for p in values.prizes if unit in troops)
        return {h: worth * (hold if h in held else 1) for h, worth in worths if h not in manned}

    def _area(self, game: Game, unit: Piece) -> HexSet:
        """What cannot hold a prize stops short of it, and well short if it is the enemy's."""
        prizes = game.board.set(hex for prize in self.values.prizes for hex in prize.hexes)
        is_troops, within = self.values.role(unit) == "troops", game.board.within
        if is_troops or 2 * len(prizes & self.held(game, self.side)) > len(prizes):
            return within(prizes, 0 if is_troops else 1)
        return within(prizes, short := 4 if unit.weapon else 6) - within(prizes, short - 1)

    def lures(self, game: Game, unit: Piece) -> list[tuple[HexSet, float]]:
        """An empty truck goes home. The pull on the rest grows as time runs out."""
        if not (unit.weapon or cargo(game, unit)):
            return [(taking_part(game).get(unit, unit.zone), 1)]
        values, here, worths = self.values, game.hex(unit), self._open_prizes(game, unit)
        wanted = game.board.set(worths) - self.held(game, self.side)
        best = sorted(wanted, key=lambda hex: -worths[hex] * 0.9 ** hex.distance(here))[:1]
        pull = (1 + 6 / (1 + values.turns_left)) * max(1, values.worth(game, unit))
        goal = game.board.set(best) or self._area(game, unit)
        if (rocks := self._rocks(game, unit)) & game.board.within(here, unit.points // 2):
            reach = stock.mobility(game, unit).reach(here, 60, tolled=rocks, toll=3)
            way = [hex for end in list(reach.nearest(goal))[:1] for hex in reach.path(end)]
            goal = game.board.set(way[unit.points :][:1]) or goal
        return [(goal, pull * self.values.weights.pull)]

    def _rocks(self, game: Game, unit: Piece) -> HexSet:
        """The hammada that a vehicle should go round, with the unknown hexes beside it."""
        rocks, side = hammada.found(game, unit.side), unit.side
        if not rocks or not is_vehicle(unit) or game.has(unit, hammada.HAS_ROLLED.of(side)):
            return game.board.none
        return rocks | (game.board.within(rocks, 1) - game.marked(hammada.CROSSED.of(side)))

    def danger(self, game: Game, unit: Piece) -> api.Numbers:
        """That of crossing hammada, or of crowding a prize. `Field` has the enemy's fire."""
        risks: api.Numbers = (self.values.prize_at > 0) * 0.1 * (self.values.role(unit) != "troops")
        rocks = self._rocks(game, unit)
        for row in game.charts.rows.of(game.hex(unit)) if rocks else ():
            first = next((n for n, hex in enumerate(row[: unit.points]) if hex in rocks), 999)
            risks[list(row[first:])] += 0.3 * max(1, self.values.worth(game, unit))
        return risks

    def _best(self, game: Game, unit: Piece, hexes: HexSet, may_stay: bool = True) -> Hex:
        """A laden truck keeps the points to unload. To save time, most poor hexes are skipped."""
        here, row, standing = game.hex(unit), game.charts.town[0].row, self.standing(game, unit)
        hexes = api.narrow(hexes, self.bounds(game, unit))
        if may_stay and cargo(game, unit):
            spare = legs.points_left(game, unit) - transport.handling_cost(game, unit)
            hexes &= game.board.within(here, max(0, spare))
        for hex, bonus in (*self._open_prizes(game, unit).items(), (here, 0.02)):
            standing[hex] += bonus
        ranked = sorted(hexes, key=lambda hex: abs(hex.row - row) / 1000 - standing[hex])
        likely = game.board.set([*ranked[:6], *ranked[::-3], *[here] * may_stay])
        merits = self.field.merits(unit, likely | (hexes & game.board.within(here, 1)))
        return max(merits, key=lambda hex: merits[hex] + standing[hex] - abs(hex.row - row) / 1000)

    def _unloads(self, game: Game, truck: Piece) -> bool:
        if not cargo(game, truck):
            return False
        hex, within = game.hex(truck), game.board.within
        stops = within(game.board.set(self.field.armed), storm.storm(game).visibility + 2)
        return hex in stops | within(self._area(game, truck), 1) or not legs.can_move(game, truck)

    def _turn(self, game: Game, unit: Piece) -> str | None:
        """The way that a vehicle should turn, unless that would spoil its shot."""
        if not (is_vehicle(unit) and unit.weapon and (foes := sight.enemies(game, self.side))):
            return None
        aims = not game.has(unit, MOVED) and sight.seen_by(game, unit, foes)
        way = self.field.facing(game.hex(unit), 2 * unit.cab)
        return None if aims or way == DIRECTIONS[FACING.of(game, unit)] else way

    def _next(self, actions: Actions, is_wanted: Callable[[Piece], object]) -> Choice:
        """Select the strongest unit that has something to do. Each is asked once in a phase."""
        waiting = [unit for unit in actions.arguments(SELECT) if unit not in self.memory.passed]
        for unit in sorted(waiting, key=lambda unit: -self.values.facts.extra[unit]):
            self.memory.passed |= {unit}
            if is_wanted(unit):
                return actions.find(SELECT, unit)
        return actions.find(END)

    def on_set_up(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        """All but artillery ride if they can. In the prizes, guns take the front."""
        if (ride := actions.first(LOAD)) and not unit.artillery:
            return ride
        hexes = game.board.set(h for h in actions.arguments(PLACE) if self.values.prize_at[h])
        if not (hexes := api.narrow(hexes, hexes - game.occupied())):
            return super().on_set_up(game, actions, unit)
        front, sign = self.field.front(hexes[0]), -1 if unit.kind == GUN else 1
        best = max(hexes, key=lambda hex: sign * front.distance(hex) + self.whim(unit, hex))
        return actions.find(PLACE, best)

    def on_facing(self, game: Game, actions: Actions, unit: Piece, hex: Hex) -> Choice:
        return actions.find(FACE, self.field.facing(hex, 2 * unit.cab))

    def on_plot(self, game: Game, actions: Actions) -> Choice:
        """A gun or vehicle that is at its post, with no shot, watches for a nearby enemy."""

        def watches(unit: Piece) -> bool:
            hex, far = game.hex(unit), storm.storm(game).visibility + 8
            if unit.kind == SQUAD or hex.distance(self.field.front(hex)) > far:
                return False
            is_posted = self.values.turns_left > 1 and hex in self.lures(game, unit)[0][0]
            return is_posted and not (hearing.is_alert(game, unit) or self.field.orders(unit))

        return self._next(actions, watches)

    def on_fire_plan(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        return actions.find(gunnery.WATCH, self.field.facing(game.hex(unit)))

    def on_mover(self, game: Game, actions: Actions) -> Choice:
        def moves(unit: Piece) -> object:
            if not (unit.weapon or cargo(game, unit)) and game.hex(unit) in unit.zone:
                return False
            best = self.memory.orders[unit] = self._best(game, unit, stock.destinations(game, unit))
            return best != game.hex(unit) or self._unloads(game, unit) or self._turn(game, unit)

        return self._next(actions, lambda unit: not self.memory.plan.still and moves(unit))

    def on_destination(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        """Take one leg, and then think again. Armour backs away rather than turn its rear."""
        best, done = self.memory.orders.pop(unit, None), actions.find(DONE)
        if (drop := actions.first(UNLOAD)) and self._unloads(game, unit):
            return drop
        hexes = game.board.set([*actions.arguments(MOVE), *actions.arguments(legs.REVERSE)])
        if hexes and not (best and done):
            best = self._best(game, unit, hexes, may_stay=bool(done))
        self.memory.aims = {unit: best} if best else {}
        ahead, back = (best and actions.find(gear, best) for gear in (MOVE, legs.REVERSE))
        leg = (unit.armour and self.field.armed and back) or ahead or back
        return leg or ((way := self._turn(game, unit)) and actions.find(FACE, way)) or done

    on_dash = on_flight = on_destination

    def on_react(self, game: Game, actions: Actions, unit: Piece, enemy: Piece | str) -> Choice:
        """Light vehicles flee. A squad presses on, and so does a tank that meets no heavy gun."""
        kind = enemy.kind if isinstance(enemy, Piece) else enemy.partition(" ")[2]
        order, is_heavy = [react.FIGHT, react.STAND], kind in (TANK, GUN)
        is_on_its_way = self.memory.aims.get(unit, game.hex(unit)) != game.hex(unit)
        if is_on_its_way and not (is_heavy and is_vehicle(unit)):
            order.insert(0, react.DASH)
        is_outgunned = (is_heavy or not unit.armour) and not (unit.cab and kind == TANK)
        if is_outgunned and not victory.can_hold(unit):
            order.insert(0, react.FLEE)
        return next(filter(None, map(actions.find, order)), None)

    def on_fire(self, game: Game, actions: Actions) -> Choice:
        return self._next(actions, self.field.orders)

    def on_target(self, game: Game, actions: Actions, unit: Piece | None = None) -> Choice:
        orders = self.field.orders(unit) if unit else []
        return next(filter(None, (actions.find(verb, target) for _, verb, target in orders)), None)
