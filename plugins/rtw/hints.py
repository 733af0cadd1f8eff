"""Hints for the default player: forces, hidden stacks, sieges, markers and reinforcements."""

from functools import lru_cache

from hexwar_core import api
from hexwar_core.api import DONE, END, JOIN, PLACE, SELECT, Actions, Choice, Hex, HexSet, stock
from hexwar_core.api import best_action as best

from . import transport, verbs
from .battle import cover
from .charts import BOLD_ACTION, FANATICISM, NORMAL, SEDITION, STAFF, STOLIDITY
from .combat import battle_targets, bombardment_targets
from .components import Charts, Force, Game, opening
from .counters import DEMORALIZED, RUSSIA, Counter, is_artillery, is_fleet, is_hq, is_line, is_ship
from .fire import POINTS_A_NOTCH, Volley, fire_modifiers
from .ground import WORKS, force_of
from .markers import Chit
from .morale import total
from .operations import beside, markers_left, waiting
from .options import WarOptions
from .reorganization import may_recover
from .routes import outlook_of
from .sieges import Attack, walls
from .totals import steady
from .verbs import BATTLE, BOMBARD, ENTRENCH, HOLD, MARCH, PLAY, RAIL, RALLY, SAIL, SPY, STACK


class WarPlayer(api.Campaigner[Counter, WarOptions, Charts]):
    weights = api.Weights(
        points=1.0, late=2.0, decisive=0.03, supply=0.0, raid=0.0, dry=0.03, daring=2.2, risk=0.11,
        losses=0.33, hold=0.3, focus=0.4, guard=0.7, pull=0.9, near=0.3,
    )  # fmt: skip
    known_verbs = tuple(each for each in vars(verbs).values() if isinstance(each, api.Verb))

    def temper(self) -> api.Temper:
        if self.side == RUSSIA:
            return api.Temper(guard=0.18, caution=0, horizon=7)
        return api.Temper(guard=0.6, caution=0.1, horizon=10, reach=18)

    def role(self, game: Game, unit: Counter) -> api.Role:
        follows = unit.type == "artillery" or (is_hq(unit) and "admiral" not in unit.special)
        return "troops" if is_line(unit) else "gun" if follows else "aside"

    def extra_strength(self, game: Game, unit: Counter) -> float:
        return 2 * (not unit.cf)

    def extra_notches(self, game: Game, combat: Attack) -> float:
        """Cover and disorder change the fire of each side."""
        if api.is_borrowed(game, "combat"):
            return 0
        volleys = (Volley(combat, side, 0, Chit(0, "", ()), (), (), ()) for side in (True, False))
        ours, theirs = (sum(m.amount for m in fire_modifiers(game, each)) for each in volleys)
        counted = [*stock.all_shifts(game, combat), *stock.modifiers(game, combat)]
        return (ours - theirs) / POINTS_A_NOTCH - sum(each.amount for each in counted)

    def stronghold(self, game: Game, hex: Hex) -> tuple[float, int]:
        return -sum(m.amount for m in cover(game, hex, hex)) / POINTS_A_NOTCH, walls(game, hex)

    def hidden_steps(self, game: Game, hex: Hex) -> int:
        """A stack as tall as the one that set up there is taken to be that one."""
        count, start = game.face_down(hex), opening(game).stacks.get(hex, ())
        known = [unit.cf for unit in start if not game.on_map(unit)]
        guess = sum(known) if len(known) == count else round(0.6 + 2.1 * count)
        return max(1, guess) * (hex in game.charts.map.land)

    def use_at(self, game: Game, unit: Counter, goal: HexSet) -> float:
        if goal <= api.held_by(game, self.side):
            return 0.3 * is_hq(unit)
        return is_hq(unit) or bool(walls(game, goal[0]))

    def marching(self, game: Game, unit: Counter) -> api.Mobility:
        return _wary(game.charts.map.troops[True], *game.charts.map.fortresses)

    def column_moves(self, game: Game, units: Force) -> HexSet:
        hexes = outlook_of(game, units[0]).destinations(game, NORMAL) - game.enemy_hexes(self.side)
        return hexes | transport.railheads(game, units) | transport.landings(game, units)

    def enemy_moves(self, game: Game, unit: Counter) -> HexSet:
        return super().enemy_moves(game, unit) if is_line(unit) else game.board.none

    def on_mover(self, game: Game, actions: Actions) -> Choice:
        """A sovereign stays in the holding area, where his marker gets the others out."""
        memory, ready = self.memory, actions.arguments(SELECT)
        if not memory.planned and not memory.plan.still:
            self.plan_moves(game, list(ready))
            self._add_chores(game, list(ready & game.units()))
        if fresh := [unit for unit in ready - game.units() if "sovereign" not in unit.special]:
            return actions.find(SELECT, max(fresh, key=lambda unit: (unit.cf, unit.rank)))
        if lead := next((unit for unit in memory.orders if unit in ready), None):
            goals = {memory.orders.get(unit) for unit in beside(game, lead) if unit in ready}
            whole = len(goals) == 1 and not is_ship(lead) and actions.find(STACK, game.hex(lead))
            return whole or actions.find(SELECT, lead)
        near = game.board.within(game.occupied(self.side), 4) & game.charts.map.land
        hidden = [hex for hex in actions.arguments(SPY) if hex in near and self._has_staff(game)]
        tallest = max(
            hidden, key=lambda hex: (walls(game, hex) > 0, game.face_down(hex)), default=0
        )
        return actions.find(SPY, tallest) if hidden else actions.find(END)

    def _has_staff(self, game: Game) -> bool:
        """One marker is kept for a battle, if one is planned."""
        return markers_left(game, self.side, STAFF) > bool(self.memory.aims)

    def _add_chores(self, game: Game, units: Force) -> None:
        """Infantry that stays near the enemy digs in, and a fleet goes to shell the coast."""
        orders, board, enemy = self.memory.orders, game.board, game.enemy_hexes(self.side)
        exposed, sea = board.within(enemy, 8) - game.marked(WORKS), board.terrain("sea")
        for unit in units:
            if unit.type == "infantry" and game.steps(unit) > 1 and game.hex(unit) in exposed:
                orders.setdefault(unit, game.hex(unit))
            elif is_fleet(unit) and (coast := enemy & board.within(sea, 1) - sea):
                tallest = max(coast, key=lambda hex: game.face_down(hex) + len(game.stack(hex)))
                if game.hex(unit) not in (posts := sea & board.ring(tallest, 1)):
                    crew = [each for each in beside(game, unit) if "admiral" in each.special]
                    orders |= dict.fromkeys([unit, *crew], posts[0])

    def on_destination(self, game: Game, actions: Actions, unit: Counter) -> Choice:
        orders, goal = self.memory.orders, self.memory.orders.get(unit)
        for other in actions.arguments(JOIN) if goal != game.where(unit) else ():
            if orders.get(other) == goal and (goal or "sovereign" not in other.special):
                return actions.find(JOIN, other)
        staff, done = actions.find(PLAY, STAFF), actions.find(DONE)
        if not game.on_map(unit) and (gates := game.board.set(actions.arguments(MARCH))):
            return staff or actions.find(MARCH, self.entrance(unit, gates))
        if goal is None or goal == game.where(unit):
            return actions.find(ENTRENCH) or done
        if ride := actions.find(RAIL, goal) or actions.find(SAIL, goal):
            return ride
        if not (march := actions.find(MARCH, goal)):
            hexes = game.board.set(actions.arguments(MARCH)) - game.enemy_hexes(self.side)
            nearest = self.marching(game, unit).reach(goal, 30).nearest(hexes)
            march = actions.find(MARCH, nearest[0]) if nearest else None
        is_worth_it = march and total(game, force_of(game, unit)) > 3 and self._has_staff(game)
        return (staff if is_worth_it else None) or march or done

    def on_sponsor(self, game: Game, actions: Actions) -> Choice:
        return best(
            actions, SELECT, lambda hq: (not game.on_map(hq), -total(game, beside(game, hq)))
        )

    def _target(self, game: Game, units: Force) -> Hex | None:
        """The best hex for some units to attack. In the last turn, long odds will do."""
        values, force, gains = self.values, steady(game, units), {}
        least = self.winning_odds() * (0.62 if values.turns_left else 0.3)
        for hex in battle_targets(game, force) if force else ():
            is_hopeless = total(game, force) < least * 0.7 * total(game, game.stack(hex))
            if not is_hopeless and hex.label not in values.plan.spare:
                combat = stock.combat_for(game, [hex], force)
                if not combat.defenders or values.facts.odds.edge(game, combat) > least:
                    gains[hex] = values.gain(game, combat)
        return max((hex for hex in gains if gains[hex] > 0), key=gains.__getitem__, default=None)

    def on_combat(self, game: Game, actions: Actions) -> Choice:
        """The guns fire first, and then the stacks attack, the strongest first, after a look."""
        ready, memory = actions.arguments(SELECT), self.memory
        for gun in filter(is_artillery, ready):
            if bombardment_targets(game, [gun]):
                return actions.find(SELECT, gun)
        hexes = [hex for hex in actions.arguments(STACK) if hex not in memory.passed]
        seen = self.seen(game) if hexes else game
        for hex in sorted(hexes, key=lambda hex: -total(game, game.stack(hex))):
            force = [unit for unit in game.stack(hex) if unit in ready and not is_ship(unit)]
            if not (target := self._target(seen, force)):
                memory.passed |= {hex}
            elif walls(game, target) > 1 and target not in game.occupied():
                # Each attack on an empty fortress is a victory, however weak it is.
                able = [unit for unit in steady(game, force) if unit.cf]
                return actions.find(SELECT, min(able, key=game.steps))
            else:
                return actions.find(SPY, target) or actions.find(STACK, hex)
        return actions.find(END)

    def on_attack(self, game: Game, actions: Actions, force: Force) -> Choice:
        shell = best(actions, BOMBARD, self.values.hex_worth)
        if shell and (all(map(is_artillery, force)) or not actions.find(DONE)):
            return actions.find(PLAY, STAFF) or shell
        for unit in actions.arguments(api.LEAVE):
            if game.has(unit, DEMORALIZED) or is_ship(unit):
                return actions.find(api.LEAVE, unit)
        target = self._target(self.seen(game), force)
        return actions.find(BATTLE, target) if target else None

    def on_battle_marker(self, game: Game, actions: Actions, attacking: bool) -> Choice:
        liked = (BOLD_ACTION, STAFF) * attacking + (FANATICISM, STOLIDITY, STAFF)
        return actions.first(PLAY, liked)

    def on_advance(self, game: Game, actions: Actions, target: Hex) -> Choice:
        """The whole force advances, unless it would leave a town for open country."""
        able, worth = actions.arguments(SELECT), self.values.prize_at
        gains = any(is_line(u) and (worth[target] or not worth[game.hex(u)]) for u in able)
        return best(actions, SELECT, is_line) if gains or game.stack(target) else actions.find(DONE)

    def on_loss(self, game: Game, actions: Actions, **_: object) -> Choice:
        return best(actions, api.LOSE, lambda u: (game.has(u, DEMORALIZED), -u.rank, game.steps(u)))

    def on_demoralization(self, game: Game, actions: Actions) -> Choice:
        return best(actions, SELECT, lambda unit: (not game.has(unit, DEMORALIZED), unit.rank))

    on_wastage, on_own_demoralization = on_loss, on_demoralization

    def on_opening_marker(self, game: Game, actions: Actions) -> Choice:
        return actions.find(verbs.TAKE, "rumania")

    def on_politics(self, game: Game, actions: Actions) -> Choice:
        """Every marker is played at once, but for Morale, which waits for a broken enemy."""
        broken = game.hexes_of(game.marked(DEMORALIZED)) & game.enemy_hexes(self.side)
        is_due = broken & game.board.within(game.occupied(self.side), 1)
        return actions.first(PLAY, [m for m in actions.arguments(PLAY) if is_due or m != "morale"])

    def on_morale(self, game: Game, actions: Actions) -> Choice:
        return best(
            actions, api.TARGET, lambda hex: total(game, may_recover(game, game.stack(hex)))
        )

    def on_typhus(self, game: Game, actions: Actions) -> Choice:
        return best(actions, api.TARGET, self.values.hex_worth)

    def on_intrigue(self, game: Game, actions: Actions) -> Choice:
        return best(actions, SELECT, lambda hq: hq.rating)

    def on_rising(self, game: Game, actions: Actions) -> Choice:
        """Guerrillas fill empty towns near the enemy."""
        ours, near = self.held(game, self.side), game.board.within(game.enemy_hexes(self.side), 8)
        return best(
            actions, PLACE, lambda hex: (hex in ours, hex in near, self.values.prize_at[hex])
        )

    def on_mobilization(self, game: Game, actions: Actions) -> Choice:
        towns = self.held(game, self.side) & game.board.regions["turkey"] - game.charts.map.borders
        return (
            best(actions, verbs.MOBILIZE, lambda unit: (unit.cf, unit.rank, unit.rating))
            or best(actions, verbs.REBUILD, lambda unit: (unit.cf, unit.rank))
            or (actions.find(PLAY, SEDITION) if towns - game.occupied() else None)
        )

    def on_arrival(self, game: Game, actions: Actions, unit: Counter) -> Choice:
        gates, queue = transport.gates(game, self.side), [unit, *waiting(game, self.side)]
        if not gates or sum(each.cf for each in queue) > game.charts.numbers.exit_limit:
            return actions[-1]
        return actions.find(PLACE, self.entrance(unit, gates)) or actions.find(HOLD)

    # It forms no army and sends no police, so these are left over from another player.
    on_army = on_drop = on_drop_at = on_police = api.Player.take_first

    def on_reorganization(self, game: Game, actions: Actions) -> Choice:
        needs = {
            hq: total(game, may_recover(game, beside(game, hq))) for hq in actions.arguments(RALLY)
        }
        return best(actions, RALLY, needs.get) if max(needs.values(), default=0) > 1 else None


@lru_cache(8)
def _wary(costs: api.Mobility, *fortresses: Hex) -> api.Mobility:
    """Costs that keep a march from crossing the Danube by a fortress, where riverines may lurk."""
    board = costs.board
    watched = board.within(board.set(fortresses), 1)

    def price(origin: Hex, hex: Hex) -> api.Points | None:
        is_risky = board.hexside(origin, hex) and (hex in watched or origin in watched)
        return (cost := costs.cost(origin, hex)) and cost + 9 * bool(is_risky)

    return api.Mobility(board, costs.costs, price=price)
