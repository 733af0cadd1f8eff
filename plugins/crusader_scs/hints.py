"""Hints for the default player: overruns, barrages, air points and Rommel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from hexwar_core import api
from hexwar_core.api import DONE, END, JOIN, SELECT, TARGET, Actions, Choice, Hex, HexSet, stock

from . import counters
from .air import AIR
from .barrage import barrage_points, barrage_range, barrage_shifts, ready_guns
from .components import Charts, Game, opening
from .counters import ALLIED, DG, MOVING_MODE, Counter, is_artillery, is_hq, is_rommel
from .ground import troops
from .movement import FLIP, VIA, stack_allowance
from .options import CrusaderOptions
from .overrun import OVERRUN, launch_hexes, overrun_targets
from .reinforcements import CALL
from .rommel import FLY
from .victory import tobruk_relieved

Units = tuple[Counter, ...]

_OVERRUN, _AIR_POINT = 0.14, 0.55
"""What an overrun, and an air point, must gain, as a share of the worth of an attacker's step."""
_OVERRUN_ODDS, _ENOUGH_BARRAGE = 1.15, 18
_TOBRUK, _SORTIE = 0.3, 5
"""The points that Tobruk is worth at any time, and the last turns, when its garrison sallies."""


class CrusaderPlayer(api.Player[Counter, CrusaderOptions, Charts]):
    weights = api.Weights(
        points=0.03, late=350, rise=3.2, supply=0.21, raid=0.05, dry=0.9, feed=0.8, leader=2.1,
        risk=0.5, losses=0.8, scarce=0.6, hold=0.9, garrison=0.25, focus=0.11, guard=0.29,
        second=0.15, wary=0.11, hurry=1.5, pull=0.06, keen=0.25, keep=0.35, need=1.3, enough=1.5,
        decay=0.6, near=0.19, work=1.1, escort=0.7, together=0.19, gather=0.5, use=0.033,
        relief=12,
    )  # fmt: skip
    known_verbs = (AIR, CALL, FLIP, FLY, OVERRUN, VIA)

    def role(self, game: Game, unit: Counter) -> api.Role:
        return "aside" if is_rommel(unit) else super().role(game, unit)

    def work_range(self, game: Game, unit: Counter) -> int:
        return game.charts.numbers.barrage_range if is_artillery(unit) else unit.supply_range

    def extra_strength(self, game: Game, unit: Counter) -> float:
        return 0.7 * unit.barrage + 16 * is_hq(unit)

    def speed(self, game: Game, unit: Counter) -> float:
        return super().speed(game, unit) * (1.7 if unit.exploits else 1)

    def goals(self, game: Game, side: str) -> Mapping[Hex, float]:
        """Both sides fight for Tobruk from the start, since it is so hard to win back.

        In the last turn, the Axis looks for the fewest hexes that would cut it off again.
        """
        left, scores = game.scenario.last_turn - game.turn, opening(game).tobruk_scores
        if scores and (left or side == ALLIED):
            return {game.charts.tobruk: _TOBRUK * (1 + left) ** self.weights.rise}
        if left or not scores or not (points := tobruk_relieved(game)):
            return {}
        board, fortress, trial = game.board, game.charts.fortress, api.copy_of(game)
        hqs = game.hexes_of(game.units(ALLIED) & game.such_that(is_hq)) & board.within(fortress, 9)
        ways = (stock.roads(game) & board.ring(fortress, 1)) | board.within(hqs, 1)
        reach: dict[Hex, int] = {}
        for unit in game.units(side) & stock.with_trait(game, "line"):
            for hex in stock.destinations(game, unit) & board.within(ways, 1):
                reach[hex] = reach.get(hex, 0) + 1
        spare = (unit for unit in game.friends(side) - game.units() if unit.attack[-1])
        posts = dict(zip(sorted(reach, key=lambda hex: -reach[hex]), spare, strict=False))
        for hex, unit in posts.items():
            trial.put(unit, hex, unit.steps)
        if tobruk_relieved(trial):
            return dict.fromkeys(hqs - fortress, points)
        for hex, unit in reversed(list(posts.items())):
            trial.put(unit, api.OUT)
            if tobruk_relieved(trial):
                trial.put(unit, hex)
            else:
                del posts[hex]
        return dict.fromkeys(posts, points / len(posts) ** 0.5)

    def errand(self, game: Game, unit: Counter) -> api.Errand | None:
        """Near the end, the Allied HQ that is nearest to Tobruk comes up to relieve it."""
        is_late = game.scenario.last_turn - game.turn < 3 and opening(game).tobruk_scores
        if not (is_late and is_hq(unit) and unit.side == self.side == ALLIED):
            return None
        hq, hexes = _relief(self.values.game)
        return api.Errand(hexes, game.charts.numbers.tobruk_trace_points) if hq is unit else None

    def bounds(self, game: Game, unit: Counter) -> HexSet:
        """Tobruk's garrison would be destroyed outside, alone."""
        is_garrison = unit.side == ALLIED and unit in game.units_in(game.charts.fortress)
        stays = is_garrison and game.scenario.last_turn - game.turn >= _SORTIE
        return game.charts.fortress if stays else game.board.all

    def moves(self, game: Game, unit: Counter) -> HexSet:
        """A gun is planned for as if it were on its moving side."""
        if counters.has_two_modes(unit) and game.phase == "Movement":
            (game := api.copy_of(game)).mark(unit, MOVING_MODE)
        return super().moves(game, unit)

    def on_mover(self, game: Game, actions: Actions) -> Choice:
        """Overruns come first, since they change the map. Guns flip, and Rommel flies last."""
        memory = self.memory
        if not memory.planned and not memory.plan.still and (force := self._overrun(game, actions)):
            return actions.find(SELECT, force[0])
        memory.force, choice = (), super().on_mover(game, actions)
        for gun in actions.arguments(FLIP):
            if (gun in memory.orders) != game.has(gun, MOVING_MODE):
                return actions.find(FLIP, gun)
        rommel = game.charts.rommel
        if choice and choice.verb is END and rommel and game.phase == "Movement":
            return actions.find(SELECT, rommel) or choice
        return choice

    def _overrun(self, game: Game, actions: Actions) -> Units:
        memory, values, movers = self.memory, self.values, actions.arguments(SELECT)
        game, options = self.seen(game), []
        for hex in game.hexes_of(movers) - game.board.set(memory.passed):
            stack = [u for u in game.stack(hex) if u in movers and values.role(u) == "troops"]
            stack = [unit for unit in stack if values.attack(game, unit)]
            found = self._overruns(game, hex, [unit for unit in stack if unit.move > 6] or stack)
            options += found
            memory.passed |= {hex} if not found else set()
        if not options:
            return ()
        _, target, force = max(options, key=lambda option: option[:2])
        memory.force, memory.orders = force, {force[0]: target}
        memory.passed |= {game.hex(force[0])}
        return force

    def _overruns(
        self, game: Game, hex: Hex, stack: list[Counter]
    ) -> list[tuple[float, Hex, Units]]:
        """The overruns that would pay. In the game's last moves, only a prize is worth one."""
        values, found = self.values, []
        attack = sum(values.attack(game, unit) for unit in stack)
        guards = values.prize_at[hex] or any(map(is_hq, game.stack(hex)))
        if not stack or ((attack < 4 or guards) and not values.last_word):
            return []
        odds = 1 * (game.phase == "Movement") if values.last_word else _OVERRUN_ODDS
        points, force = stack_allowance(game, stack), (*stack, *filter(is_rommel, game.stack(hex)))
        weak = self.bounds(game, stack[0]) & game.board.set(
            target
            for target in game.enemy_hexes(self.side) & game.board.within(hex, int(points))
            if odds * sum(values.defence(game, unit) for unit in game.stack(target)) <= attack
            and (values.prize_at[target] or not values.last_word)
        )
        if not weak:
            return []
        reach = stock.reach(game, stack[0], points)
        if not (targets := weak & overrun_targets(game, stack, reach, points)):
            return []
        origins, trial = launch_hexes(game, stack, reach, points), api.copy_of(game)
        least = _OVERRUN * values.step_worth(game, stack)
        for target in targets:
            ways = origins & game.board.ring(target, 1)
            origin = max(ways, key=lambda way: values.facts.terrain.across(way, target))
            for unit in force:
                trial.put(unit, origin)
            if (gain := values.gain(trial, stock.combat_for(trial, [target], stack))) <= least:
                continue
            exposure = self.threats().exposure
            gain -= max(0, exposure(game, target, stack) - exposure(game, hex, stack)) / 4
            if gain > least:
                found.append((gain, target, force))
        return found

    def on_destination(
        self, game: Game, actions: Actions, unit: Counter, points: api.Points = 0
    ) -> Choice:
        """Gather for an overrun, or take any victory hex that lies on the way."""
        memory, start = self.memory, game.hex(unit)
        if join := actions.first(JOIN, memory.force):
            return join
        if memory.force:
            return actions.find(OVERRUN, memory.orders.pop(unit, start)) or actions.find(DONE)
        goal = memory.orders.get(unit, start)
        for hex in actions.arguments(VIA) if goal != start else ():
            left = points - stock.reach(game, unit, points).cost(hex)
            game.put(unit, hex)
            goes_on = hex != goal and goal in stock.reach(game, unit, left, under_way=True).hexes
            game.put(unit, start)
            if goes_on:
                return actions.find(VIA, hex)
        return super().on_destination(game, actions, unit)

    def on_approach(self, game: Game, actions: Actions, target: Hex) -> Choice:
        across = self.values.facts.terrain.across
        return api.best_action(
            actions, api.MOVE, lambda hex: (across(hex, target), len(game.stack(hex)))
        )

    def on_flight(self, game: Game, actions: Actions) -> Choice:
        """Rommel joins the strongest attack, or else the strongest stack."""

        def strength(hex: Hex) -> float:
            aims = self.memory.aims
            return sum(self.values.attack(game, u) * (1 + 2 * (u in aims)) for u in game.stack(hex))

        hexes = [each for each in actions if each.verb is not DONE]
        best, rommel = max(hexes, key=lambda each: strength(each.hex)), game.charts.rommel
        stays = rommel and game.on_map(rommel) and strength(game.hex(rommel)) >= strength(best.hex)
        return (stays and actions.find(DONE)) or best

    on_escape = on_escort = on_flight

    def on_emergency(self, game: Game, actions: Actions) -> Choice:
        """A group is called if it would be worth more than its point, with time to arrive."""
        values, sizes = self.values, dict.fromkeys(actions.arguments(CALL), 0.0)
        for due in game.charts.reinforcements:
            for group in sizes.keys() & due.groups if due.unit.side == self.side else ():
                sooner = (due.turn or game.scenario.last_turn) - game.turn - 2
                sizes[group] += values.strength_worth(game, due.unit) * max(0, sooner) / 40
        group = max(sizes, key=sizes.__getitem__)
        is_worth_it = sizes[group] > values.point * game.charts.numbers.emergency_cost
        return actions.find(CALL, group) if is_worth_it else actions.find(DONE)

    def on_barrage(self, game: Game, actions: Actions) -> Choice:
        """Soften what is about to be attacked, or else hit what is worth most."""
        game, guns, table = self.seen(game), ready_guns(game), game.charts.barrage
        values, aimed, options = self.values, set(self.memory.aims.values()), []
        for hex in actions.arguments(TARGET) & barrage_range(game, game.hexes_of(guns)):
            shift = sum(each.amount for each in barrage_shifts(game, hex, self.side))
            firing: list[Counter] = []
            for gun in guns & game.units_in(barrage_range(game, hex)):
                if barrage_points(game, firing, 0) < _ENOUGH_BARRAGE - 4 * shift:
                    firing.append(gun)
            column = table.clamp(table.column_for(barrage_points(game, firing, 0))) + shift
            stack = troops(game, hex)
            fresh = sum(values.worth(game, unit) for unit in stack if not game.has(unit, DG))
            softening = fresh * 0.2 + (fresh / 2 + values.hex_worth(hex) / 4) * (hex in aimed)
            step = values.step_worth(game, stack)
            gain = table.mean(column, lambda r: r.steps * step + r.disorganizes * softening)  # noqa: B023
            options.append((gain, hex, tuple(firing)))
        gain, hex, self.memory.force = max(options, key=lambda o: o[:2], default=(0, None, ()))
        return actions.find(TARGET, hex) if gain > 0 else actions.find(END)

    def on_guns(self, game: Game, actions: Actions) -> Choice:
        return actions.first(JOIN, self.memory.force) or actions.find(api.RESOLVE)

    def on_air_support(
        self,
        game: Game,
        actions: Actions,
        target: Hex,
        attackers: Sequence[Counter],
        against: int | None = None,
    ) -> Choice:
        """Spend air points while each gains more than it is worth keeping."""
        combat = stock.combat_for(game, [target], attackers)
        price = _AIR_POINT * (1 if game.side == game.sides[0] else 0.6)
        price *= self.values.step_worth(game, attackers)

        def profit(points: int) -> float:
            air = (0, points) if against is None else (points, against)
            gain = self.values.gain(game, replace(combat, air=air))
            return (-gain if against is None else gain) - price * points

        return api.best_action(actions, AIR, profit)

    on_defensive_air, on_barrage_air = on_air_support, api.Player.take_first


@lru_cache(2)
def _relief(game: Game) -> tuple[Counter | None, HexSet]:
    """The HQ that is nearest to the road hexes from which it would relieve Tobruk, and those."""
    board, hqs = game.board, list(game.units(ALLIED) & game.such_that(is_hq))
    roads = (stock.roads(game) & board.within(game.charts.tobruk, 5)) - game.enemy_hexes(ALLIED)
    found = []
    for hq in sorted(hqs, key=lambda hq: game.hex(hq).distance(game.charts.tobruk))[:1]:
        start = game.hex(hq)
        for hex in roads:
            game.put(hq, hex)
            found += [hex] if tobruk_relieved(game) else []
        game.put(hq, start)
        if found:
            return hq, board.set(found)
    return None, board.none
