"""Hints for the default player. It rehearses each card, and plays the one that gains most."""

from functools import partial
from statistics import fmean
from typing import Any

from hexwar_core import api
from hexwar_core.api import DONE, END, MOVE, SELECT, Actions, Choice, Hex, best_action, stock

from .. import blows, combat, command, ground, losses, momentum, movement, orders, turn, verbs
from ..components import Game
from ..hands import LAST_CARD, TOKENS, amount
from ..pieces import Piece, is_unit
from ..verbs import ORDER, PASS, PLAY
from .worth import Appraiser

_OCCASIONS = {each.purpose: each for each in (blows.MELEE, blows.CHASE, blows.AMBUSH)}
_TOKEN, _BLOCK, _ORDER, _EVASION, _ADVANCE = 0.08, 0.1, 0.02, 0.04, 0.04
_KEEPING = {"mounted_charge": 0.2, "first_strike": 0.17, "leadership": 0, "scout": -0.06}
"""What a card is worth if it is kept for a better moment."""


class BlockPlayer(Appraiser):
    weights = api.Weights(
        points=0.15, late=0.3, decisive=1, risk=0.6, losses=0.85, focus=0.35, pull=0.065,
        decay=0.5, use=0.06, work=0.02, company=0.017,
    )  # fmt: skip
    searched, searches_plans = ("card",), False
    known_verbs = tuple(each for each in vars(verbs).values() if isinstance(each, api.Verb))

    def _posts(self, game: Game, piece: Piece) -> list[api.Post]:
        here, board, stays = game.hex(piece), game.board, self.memory.plan.still
        hexes = board.set([here]) | (board.none if stays else stock.destinations(game, piece))
        given = turn.manoeuvre(game, piece)
        near = hexes & board.within(here, movement.allowances(given, piece)[1])
        fights = is_unit(piece) and game.phase != "Follow-up"
        return self.posts(game, piece, hexes, near if fights else board.none)

    def _gain(self, game: Game, piece: Piece) -> tuple[float, float]:
        """What an ordered piece gains with no melee, and how much more with one."""

        def find() -> tuple[float, float]:
            posts, now = self._posts(game, piece), self.standing(game, piece)[game.hex(piece)]
            quiet = max(post.merit for post in posts if post.distance != 1)
            return quiet - now, max(post.merit for post in posts) - quiet

        is_first_move = game.phase in ("Command", "Movement")
        return self.note((piece, turn.manoeuvre(game, piece)[1:], is_first_move), find)

    def _token(self, game: Game) -> float:
        return _TOKEN * (0.5 + 1 / max(1, game[TOKENS.of(self.side)]))

    def _prospects(self, game: Game, step: Any, first: Choice = None) -> float:
        """What the orders are worth after a step, with the blocks on the map and the tokens."""
        melees = game.charts.numbers.skirmish_attackers if game[turn.RESTRICTED] else None

        def worth(end: Game) -> float:
            gains = sorted((self._gain(end, p) for p in turn.ordered(end)), key=lambda g: -g[1])
            total = sum(gain[0] for gain in gains) + sum(gain[1] for gain in gains[:melees])
            blocks = sum(map(end.steps, end.units(self.side)))
            return total + _BLOCK * blocks + self._token(game) * end[TOKENS.of(self.side)]

        return fmean(map(worth, self.rehearse(game, step, first)))

    def _keeping(self, game: Game, title: str) -> float:
        card = game.charts.cards[title]
        usual = _ORDER * sum(amount(game, count) for count in card.sections)
        return _KEEPING.get(card.effect, usual or 0.1)

    def on_card(self, game: Game, actions: Actions) -> Choice:
        def worth(title: str) -> float:
            table, is_copy = api.copy_of(game), game.charts.cards[title].effect == "counter_attack"
            table[LAST_CARD.of(self.side)] = (is_copy and command.countered(game)) or (title, False)
            return self._prospects(table, command.issue_orders) - self._keeping(game, title)

        return best_action(actions, PLAY, worth)

    def on_discard(self, game: Game, actions: Actions) -> Choice:
        return best_action(actions, verbs.DISCARD, lambda title: -self._keeping(game, title))

    def on_order(self, game: Game, actions: Actions) -> Choice:
        verb, table = ORDER if ORDER in actions.verbs else verbs.SINGLE, api.copy_of(game)
        melees = [self._gain(game, piece)[1] for piece in turn.ordered(game)]
        taken = max(melees, default=0) * game[turn.RESTRICTED]
        orders.give_order(table, ground.units(game, self.side), special=verb is ORDER)

        def worth(piece: Piece) -> float:
            if not game.on_map(piece):
                return 2 * _BLOCK * is_unit(piece)
            if not is_unit(piece) and not self._is_idle(game, piece):
                return -1
            quiet, melee = self._gain(table, piece)
            return quiet + max(0, melee - taken)

        choice = best_action(actions, verb, worth)
        return choice if choice and worth(choice.argument) >= 0 else actions.find(DONE)

    def _is_idle(self, game: Game, leader: Piece) -> bool:
        """Whether a leader is alone, or with a unit too weak to lead."""
        is_weak = game.steps(ground.defender_in(game, game.hex(leader))) < 3
        return is_weak and self._gain(game, leader)[0] > self._token(game)

    def on_leadership(self, game: Game, actions: Actions) -> Choice:
        worth = partial(self._prospects, game, command.issue_orders)
        leads = [each for each in actions if each.verb is verbs.LEAD]
        return max(leads, key=worth) if leads else self.on_order(game, actions)

    def on_army_action(self, game: Game, actions: Actions) -> Choice:
        worth = partial(self._prospects, game, command.army_action)
        return max(actions, key=lambda each: worth(each) + self._token(game) * (each.verb is PASS))

    def on_rally(self, game: Game, actions: Actions) -> Choice:
        return best_action(actions, verbs.RALLY, lambda unit: -game.steps(unit))

    def on_mover(self, game: Game, actions: Actions) -> Choice:
        """The best melee is settled first, since a restricted turn allows no other."""
        memory, able, game = self.memory, actions.arguments(SELECT), api.copy_of(game)
        waiting = turn.ordered(game) - game.marked(stock.SELECTED) - game.group(memory.passed)
        for piece in sorted(waiting, key=lambda each: self._gain(game, each)[::-1], reverse=True):
            game[turn.ATTACKERS] = memory.force
            post = max(self._posts(game, piece), key=lambda post: post.merit)
            memory.passed |= {piece}
            memory.force += (piece,) * (post.distance == 1)
            if piece in able and post.hex != game.hex(piece):
                memory.orders = {piece: post.hex}
                return actions.find(SELECT, piece)
        return actions.find(END)

    def on_destination(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        goal, left = self.memory.orders.get(unit, game.hex(unit)), stock.allowance(game, unit) - 1
        for via in actions.arguments(verbs.THROUGH) if goal not in actions.arguments(MOVE) else ():
            if goal in movement.reach_from(game, unit, via, left).hexes:
                return actions.find(verbs.THROUGH, via)
        merits = self.standing(game, unit)
        return actions.find(MOVE, goal) or best_action(actions, MOVE, merits.__getitem__)

    def on_leader_move(self, game: Game, actions: Actions) -> Choice:
        return next((a for a in actions if a.argument and self._is_idle(game, a.argument)), None)

    def _aim(self, game: Game, unit: Piece, hex: Hex) -> float:
        is_spared = hex.label in self.memory.plan.spare
        return -1 if is_spared else self.attack_worth(game, unit, ground.defender_in(game, hex))

    def on_combat(self, game: Game, actions: Actions) -> Choice:
        """Fire comes first, to weaken the targets of melee."""
        attacks = [
            (not stock.touches(game, unit, hex), worth, unit.index, unit)
            for unit in actions.arguments(SELECT)
            for hex in combat.within_reach(game, unit)
            if (worth := self._aim(game, unit, hex)) > 0
        ]
        return actions.find(SELECT, max(attacks)[-1]) if attacks else actions.find(END)

    def on_target(self, game: Game, actions: Actions, unit: Any = None) -> Choice:
        return max(
            actions, key=lambda a: self._aim(game, unit, a.hex) if a.verb is api.TARGET else 0
        )

    def _pressing(self, game: Game, unit: Piece, hex: Hex) -> float:
        """The merit of a hex that a unit goes on to, with any melee from it."""
        merit, enemies = self.standing(game, unit)[hex], game.enemy_hexes(unit.side)
        self.place(game := api.copy_of(game), unit, hex, moved=True)
        foes = game.board.ring(hex, 1) & enemies if momentum.has_bonus_melee(game, unit) else ()
        return float(merit + max([0, *(self._aim(game, unit, each) for each in foes)]))

    def on_advance(self, game: Game, actions: Actions, target: Hex) -> Choice:
        unit = actions.arguments(SELECT)[0]
        here = game.hex(unit)
        onward = stock.advance_hexes(game, unit, (here, target)) if unit.troop.mounted else ()
        best = max(self._pressing(game, unit, hex) for hex in (target, *onward))
        gains = best > self.standing(game, unit)[here] + _ADVANCE
        return actions.find(SELECT, unit) if gains else actions.find(DONE)

    def on_advance_further(self, game: Game, actions: Actions, hex: Hex, **known: Any) -> Choice:
        return max(actions, key=lambda a: self._pressing(game, known["unit"], a.argument or hex))

    def on_closing(self, game: Game, actions: Actions) -> Choice:
        for unit, target, _ in game[turn.QUARRIES]:
            if unit in actions.arguments(SELECT) and self._edge(game, unit, target, False) > _BLOCK:
                return actions.find(SELECT, unit)
        return actions.find(END)

    def _edge(self, game: Game, unit: Piece, target: Piece, evades: bool) -> float:
        gain, cost = self.melee(game, unit, target, evades)
        return gain - cost

    def on_defence(self, game: Game, actions: Actions, unit: Piece, attacker: Piece) -> Choice:
        strike = self.price(game, attacker, self.roll(game, unit, attacker, blows.FIRST_STRIKE))
        if PLAY in actions.verbs and strike > _KEEPING["first_strike"]:
            return actions.first(PLAY)
        standing, evading = (self._edge(game, attacker, unit, way) for way in (False, True))
        return actions.find(verbs.EVADE if evading < standing + _EVASION else verbs.STAND)

    def on_strike(self, game: Game, actions: Actions, unit: Piece, **known: Any) -> Choice:
        foe, dice = known["target"], (0, game.charts.bonuses.battle_bonus_dice)
        why = _OCCASIONS.get(known["occasion"], blows.BATTLE_BACK)
        plain, more = (self.price(game, foe, self.roll(game, unit, foe, why, n)) for n in dice)
        return actions.find(verbs.SPEND if more - plain > self._token(game) else verbs.STRIKE)

    def on_flags(self, game: Game, actions: Actions, unit: Piece, flags: int, free: int) -> Choice:
        """A unit stands if that is free, unless it has one block. It pays only if it is trapped."""

        def worth(ignored: int) -> float:
            order = stock.retreat_of(game, [unit], (flags - ignored) * unit.troop.retreat)
            is_safe, paid = ignored == flags or stock.has_way(game, order), ignored > free
            return is_safe + 0.01 * ignored * (game.steps(unit) - 1.5) - paid / 2

        return best_action(actions, verbs.IGNORE, worth)

    def on_exit(self, game: Game, actions: Actions, unit: Piece) -> Choice:
        return actions.find(verbs.EXIT if game.steps(unit) == 1 else PASS)

    def on_retreat(self, game: Game, actions: Actions, units: Any, **_: Any) -> Choice:
        if units[0].side != self.side:
            return None
        return best_action(actions, api.RETREAT, self.standing(game, units[0]).__getitem__)

    def on_leader_evasion(self, game: Game, actions: Actions, leader: Piece) -> Choice:
        ways, merits = losses.ways_out(game, leader), self.standing(game, leader)
        worths = {end: merits[end] if end else -0.1 for end in ways}
        crossed = {end: len(losses.enemies_on(game, leader, ways[end])) for end in ways}
        return max(actions, key=lambda each: worths[each.argument] - crossed[each.argument])

    def on_ambush(self, game: Game, actions: Actions) -> Choice:
        return actions.first(PLAY)

    def on_ambusher(self, game: Game, actions: Actions, target: Piece) -> Choice:
        return best_action(actions, SELECT, lambda u: self.roll(game, u, target, blows.AMBUSH))

    on_scout, on_bonus_melee, on_closing_hex = on_card, on_target, on_destination
    on_detach = on_re_entry = on_escort = api.Player.take_first
