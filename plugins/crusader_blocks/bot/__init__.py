"""A bot that plays the card whose orders gain most, reckoning one turn ahead."""

from hexwar_core.api import (
    DONE,
    END,
    JOIN,
    MOVE,
    PLACE,
    RETREAT,
    SELECT,
    TARGET,
    Action,
    Actions,
    HeuristicBot,
    Hex,
    HexSet,
    Verb,
    best_action,
    stock,
)

from ..baseline import hexes_open
from ..blows import order_dice
from ..charts import Manoeuvre
from ..combat import within_reach
from ..command import action_card, inspired_by
from ..components import Charts, Game
from ..ground import bars_fighting, defender_in, leader_in, leaders, unit_hexes
from ..hands import TOKENS, amount, last_card
from ..losses import enemies_on, ways_out
from ..momentum import has_bonus_melee
from ..offmap import boxed
from ..options import BlockOptions
from ..pieces import Piece, is_leader, is_unit
from ..retreats import may_exit
from ..turn import EFFECT, MOVED, PLAIN, QUARRIES, RESTRICTED, SPENT, manoeuvre, ordered
from ..verbs import (
    DISCARD,
    EVADE,
    EXIT,
    IGNORE,
    INSPIRE,
    LEAD,
    ORDER,
    PASS,
    PLAY,
    RALLY,
    SINGLE,
    SPEND,
    STAND,
    STRIKE,
    THROUGH,
)
from ..victory import OBJECTIVES
from . import hand
from .plans import Front, Plan, Planner
from .worth import Odds

_WORTH_A_TOKEN, _WORTH_A_CARD, _WORTH_THE_RISK = 0.13, 0.2, -0.01

_RIDE_AWAY = Manoeuvre("second move", shots=0, melee=False)

Choice = Action | None


class BlockBot(HeuristicBot[Piece, BlockOptions, Charts]):
    """It keeps no plans between decisions, only figures that it could work out again."""

    remembers = False

    def __init__(self) -> None:
        self._fronts: dict[object, Front] = {}
        self._planners: dict[object, Planner] = {}

    def _planner(self, game: Game) -> Planner:
        side, pieces = self.side, list(game.units())
        places = [(piece, game.where(piece), game.steps(piece)) for piece in pieces]
        scored = [game[OBJECTIVES.of(each)] for each in game.sides]
        position = (side, game.marked(MOVED), *scored, *places)
        if (planner := self._planners.get(position)) is None:
            theirs = tuple([(piece, hex) for piece, hex, _ in places if piece.side != side])
            front = self._fronts.get(theirs) or Front(game, side)
            planner = Planner(game, side, front)
            self._fronts, self._planners = {theirs: front}, {position: planner}
        planner.game = game
        return planner

    def _best_hex(self, game: Game, actions: Actions, verb: Verb, piece: Piece) -> Choice:
        if not (hexes := actions.arguments(verb)):
            return None
        return best_action(actions, verb, self._planner(game).scores(piece, hexes).__getitem__)

    def on_card(self, game: Game, actions: Actions) -> Choice:
        planner, cards = self._planner(game), game.charts.cards
        return best_action(actions, PLAY, lambda title: hand.worth_playing(planner, cards[title]))

    on_scout = on_card

    def on_discard(self, game: Game, actions: Actions) -> Choice:
        cards = game.charts.cards
        return best_action(actions, DISCARD, lambda title: -hand.worth_keeping(cards[title]))

    def on_order(self, game: Game, actions: Actions, card: str) -> Choice:
        planner, verb = self._planner(game), ORDER if actions.arguments(ORDER) else SINGLE
        orders = game.charts.manoeuvres[game[EFFECT]] if verb is ORDER else PLAIN
        given = [planner.plan(each, manoeuvre(game, each)) for each in ordered(game)]
        before, attached = hand.total(planner, given), unit_hexes(game, self.side)

        def gain(piece: Piece) -> float:
            if not game.on_map(piece):
                return hand.RETURN if is_unit(piece) else 0.01
            if is_leader(piece) and game.hex(piece) in attached:
                return -1
            plan = planner.plan(piece, orders if is_unit(piece) else PLAIN)
            return hand.total(planner, [*given, plan]) - before

        choice = best_action(actions, verb, gain)
        return choice if choice and gain(choice.argument) >= 0 else actions.find(DONE)

    def on_leadership(self, game: Game, actions: Actions, card: str) -> Choice:
        planner, played = self._planner(game), last_card(game, self.side)
        count = amount(game, played.orders) if played else 0
        return best_action(
            actions, LEAD, lambda leader: hand.around(planner, leader, count)
        ) or best_action(actions, SINGLE, lambda unit: planner.plan(unit, PLAIN).gain)

    def on_army_action(self, game: Game, actions: Actions) -> Choice:
        planner = self._planner(game)

        def gain(name: str) -> float:
            effect, suited = action_card(game, name).effect, inspired_by(game, name)
            if effect == "rally":
                return 0.05 * sum(unit.steps - game.steps(unit) for unit in suited)
            orders = game.charts.manoeuvres[effect]
            plans = [planner.plan(unit, orders) for unit in suited]
            usual = [planner.plan(unit, PLAIN) for unit in suited]
            twice = game.options.darken_action_shots if effect == "darken_the_sky" else 1
            return twice * hand.total(planner, plans) - hand.total(planner, usual)

        choice = best_action(actions, INSPIRE, gain)
        return choice if choice and gain(choice.argument) > self._token(game) else None

    def on_rally(self, game: Game, actions: Actions) -> Choice:
        return best_action(actions, RALLY, lambda unit: -game.steps(unit))

    def on_re_entry(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        return self._best_hex(game, actions, PLACE, unit)

    def on_escort(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        return best_action(actions, JOIN, lambda leader: 0)

    def _goals(self, game: Game, moving: Piece | None = None) -> dict[Piece, tuple[float, Hex]]:
        """Where each ordered piece should go, and what that gains."""
        planner, plans = self._planner(game), dict[Piece, Plan]()
        for piece in ordered(game):
            orders = _RIDE_AWAY if game.phase == "Follow-up" else manoeuvre(game, piece)
            free = piece is moving or not game.has(piece, stock.SELECTED)
            if free or (game[RESTRICTED] and not game.has(piece, SPENT)):
                plans[piece] = planner.plan(piece, orders, may_move=free)
        champion = max(plans, key=lambda p: plans[p].gain - plans[p].quiet_gain, default=None)
        return {
            piece: plan[:2] if piece is champion or not game[RESTRICTED] else plan[2:]
            for piece, plan in plans.items()
        }

    def on_mover(self, game: Game, actions: Actions) -> Choice:
        if not (able := actions.arguments(SELECT)):
            return actions.find(END)
        goals = self._goals(game)
        movers = [piece for piece in able if goals[piece][1] != game.hex(piece)]
        if not movers:
            return actions.find(END)
        return actions.find(SELECT, max(movers, key=lambda piece: goals[piece][0]))

    def on_destination(self, game: Game, actions: Actions, unit: Piece, **_: Hex) -> Choice:
        goal = self._goals(game, unit).get(unit) if game.phase != "End of turn" else None
        if goal is None:
            return self._best_hex(game, actions, MOVE, unit)
        busy = game.hexes_of(ordered(game))
        return (
            actions.find(MOVE, goal[1])
            or best_action(actions, THROUGH, lambda h: (-h.distance(goal[1]), h not in busy))
            or self._best_hex(game, actions, MOVE, unit)
        )

    def on_leader_move(self, game: Game, actions: Actions) -> Choice:
        attached = unit_hexes(game, self.side)
        for leader in actions.arguments(SELECT):
            alone = game.hex(leader) not in attached
            if alone and self._planner(game).plan(leader, PLAIN).hex in attached:
                return actions.find(SELECT, leader)
        return actions.find(PASS)

    def _attack(self, odds: Odds, unit: Piece, hex: Hex, *, first: bool = True) -> float:
        game = odds.game
        target, origin = defender_in(game, hex), game.hex(unit)
        if hex not in origin.neighbours:
            return odds.fire(target, 2 - game.has(unit, MOVED) + manoeuvre(game, unit).fire_dice)
        return odds.melee(unit, origin, target, order_dice(game, unit, first=first))

    def on_combat(self, game: Game, actions: Actions) -> Choice:
        odds = Odds(game)
        attacks = []
        for unit in actions.arguments(SELECT):
            worth, hex = max((self._attack(odds, unit, h), h) for h in within_reach(game, unit))
            if worth > _WORTH_THE_RISK:
                attacks.append((hex not in game.hex(unit).neighbours, worth, -unit.index, unit))
        # Fire comes first, to weaken the targets of melee.
        return actions.find(SELECT, max(attacks)[-1]) if attacks else actions.find(END)

    def on_target(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        odds = Odds(game)
        return best_action(actions, TARGET, lambda hex: self._attack(odds, unit, hex))

    def on_bonus_melee(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        odds = Odds(game)
        worths = {h: self._attack(odds, unit, h, first=False) for h in actions.arguments(TARGET)}
        best = max(worths, key=worths.__getitem__)
        return actions.find(TARGET, best) if worths[best] > 0 else actions.find(PASS)

    def on_closing(self, game: Game, actions: Actions) -> Choice:
        odds, able = Odds(game), actions.arguments(SELECT)
        for unit, target, _ in game[QUARRIES]:
            if unit in able and odds.melee(unit, game.hex(unit), target) > 0.05:
                return actions.find(SELECT, unit)
        return actions.find(END)

    def on_closing_hex(self, game: Game, actions: Actions, unit: Piece, target: Hex) -> Choice:
        return self._best_hex(game, actions, MOVE, unit)

    def _best_advance(self, game: Game, unit: Piece, start: Hex, hexes: HexSet) -> Hex:
        """Where to go on to from `start`, or that itself."""
        planner, advanced = self._planner(game), start != game.hex(unit)
        if advanced and (leader := leader_in(game, game.hex(unit))):
            # The leader inspires from the hex that the unit is about to take him to.
            planner = Planner(game, self.side, planner.front)
            posts = [
                start if each is leader else game.hex(each) for each in leaders(game, self.side)
            ]
            planner.odds.inspired[self.side] = game.board.within(game.board.set(posts), 1).bits
        scores = planner.scores(unit, hexes | game.board.set([start]))
        fights = has_bonus_melee(game, unit) and not bars_fighting(game, unit, start)
        for hex in scores if fights else ():
            enemies = game.board.ring(hex, 1) & game.enemy_hexes(self.side)
            if hex != start or advanced:
                worths = (planner.odds.melee(unit, hex, defender_in(game, h)) for h in enemies)
                scores[hex] += max([0, *worths])
        return max(scores, key=scores.__getitem__)

    def on_advance(self, game: Game, actions: Actions, target: Hex) -> Choice:
        unit = actions.arguments(SELECT)[0]
        best = self._best_advance(game, unit, game.hex(unit), game.board.set([target]))
        return actions.find(SELECT, unit) if best == target else actions.find(DONE)

    def on_advance_further(
        self, game: Game, actions: Actions, unit: Piece, hex: Hex, **_: object
    ) -> Choice:
        best = self._best_advance(game, unit, hex, actions.arguments(MOVE))
        return actions.find(MOVE, best) or actions.find(DONE)

    def on_defence(self, game: Game, actions: Actions, unit: Piece, attacker: Piece) -> Choice:
        odds, origin = Odds(game), game.hex(attacker)
        if actions.arguments(PLAY) and odds.blow(unit, attacker) > _WORTH_A_CARD:
            return best_action(actions, PLAY, len)
        bonus = order_dice(game, attacker, first=True)
        standing, evading = odds.choices(attacker, origin, unit, bonus)
        return (actions.find(EVADE) if evading < standing else None) or actions.find(STAND)

    def _token(self, game: Game) -> float:
        """What a token must gain. The last one is kept while units wait to come back."""
        tokens = game[TOKENS.of(self.side)]
        if tokens == 1 and game.charts.armies[self.side].has_box:
            return 3 * _WORTH_A_TOKEN if boxed(game, self.side) else 1.5 * _WORTH_A_TOKEN
        return _WORTH_A_TOKEN * (0.6 if tokens > 3 else 1)

    def on_strike(
        self, game: Game, actions: Actions, unit: Piece, target: Piece, occasion: str
    ) -> Choice:
        odds = Odds(game)
        gain = odds.blow(unit, target, 1) - odds.blow(unit, target)
        worthwhile = gain > self._token(game) and "evader" not in occasion
        return (actions.find(SPEND) if worthwhile else None) or actions.find(STRIKE)

    def on_flags(self, game: Game, actions: Actions, unit: Piece, flags: int, free: int) -> Choice:
        blocks = game.steps(unit)

        def worth(ignored: int) -> float:
            cost = self._token(game) * (ignored > free)
            if ignored == flags:
                return (0.1 if blocks > 1 else -0.05) - cost
            order = stock.retreat_of(game, [unit], (flags - ignored) * unit.troop.retreat)
            stays = stock.has_way(game, order)
            if not stays and not may_exit(game, order):
                short = order.hexes - hexes_open(game, order)
                return -cost - (1 if short >= blocks else 0.2 * short)
            leaving = 0 if stays else 0.1 * (unit.steps - blocks) - 0.3
            return leaving + 0.01 * ignored - cost

        return best_action(actions, IGNORE, worth)

    def on_exit(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        return actions.find(EXIT if game.steps(unit) == 1 else PASS)

    def on_retreat(self, game: Game, actions: Actions, units: tuple[Piece], **_: object) -> Choice:
        return self._best_hex(game, actions, RETREAT, units[0])

    def on_leader_evasion(self, game: Game, actions: Actions, leader: Piece) -> Choice:
        ways = ways_out(game, leader)
        scores = self._planner(game).scores(leader, actions.arguments(RETREAT))

        def worth(end: Hex | None) -> float:
            is_safe = end is None and game.charts.armies[self.side].has_box
            risk = 0 if is_safe else len(enemies_on(game, leader, ways[end]))
            return (-0.35 if end is None else scores[end]) - risk

        end = max(ways, key=worth)
        return actions.find(EXIT) if end is None else actions.find(RETREAT, end)

    def on_ambush(self, game: Game, actions: Actions, target: Piece) -> Choice:
        return best_action(actions, PLAY, len)

    def on_ambusher(self, game: Game, actions: Actions, target: Piece) -> Choice:
        odds = Odds(game)
        return best_action(actions, SELECT, lambda unit: odds.blow(unit, target, 2))
