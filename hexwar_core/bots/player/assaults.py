"""Choosing the hexes to attack, and bringing units up to them."""

from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple

from hexwar_core.bots.player.layout import Layout, Mover
from hexwar_core.bots.player.maps import filled, indices
from hexwar_core.bots.player.sandbox import attack_on
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import stacking
from hexwar_core.rules.attacks import obligation
from hexwar_core.rules.ground import mobility

_CANDIDATES = 12
_ENOUGH = 6
"""At these odds more attackers are wanted only to cut off the retreat."""


class Assault(NamedTuple):
    """An attack that could be made, and the post of each unit in it."""

    gain: float
    strength: float
    posts: dict[Any, Hex]


class Target:
    """An enemy hex, and the units that could attack it."""

    def __init__(self, layout: Layout, hex: Hex) -> None:
        self._layout, self.hex = layout, hex
        values, game = layout.values, layout.game
        enemy, across = game.enemy_hexes(values.side), values.facts.terrain.across
        factors = {each: across(each, hex) for each in hex.neighbours if each not in enemy}
        self._factors = {each: factor for each, factor in factors.items() if factor}
        self._stack = game.stack(hex)
        self._steps = sum(map(game.steps, self._stack))
        self._worth = sum([values.worth(game, unit) for unit in self._stack])
        self._ground, self._trap = values.hex_worth(hex), values.facts.odds.trap(self._steps)
        self._escapes = mobility(game, self._stack[0]).beside(hex) if self._stack else enemy
        self._options: list[tuple[Mover, list[tuple[float, Hex]]]] = []
        self.defence = self._effective_defence() if self._factors and self._stack else 0

    def _effective_defence(self) -> float:
        """The strength that would attack it at even odds, by the rules."""
        values, origin = self._layout.values, max(self._factors, key=self._factors.__getitem__)
        unit = values.facts.sandbox.fighters[values.side][0]
        game, combat = attack_on(self._layout.game, unit, origin, self.hex)
        edge = values.facts.odds.edge(game, combat) if combat.defenders else 0
        return values.attack(game, unit) * self._factors[origin] / edge if edge else 0

    def gain(self, attack: float, worth: float, step: float, is_shut: bool) -> float:
        values = self._layout.values
        expected = values.facts.odds.at(attack / self.defence, self._steps)
        trap = self._trap * is_shut
        return values.balance(expected, self._worth, trap, self._ground, worth, step)

    def consider(self, movers: list[Mover]) -> None:
        """Note what each post would cost the likeliest of some units."""
        layout, self._options = self._layout, []
        enemy, board = layout.game.enemy_hexes(layout.values.side), layout.game.board
        # Where attacks are compulsory, a post beside another enemy drags that one in too.
        drag = 0.4 * bool(obligation(layout.game))
        drags = {h: drag * (len(board.within(h, 1) & enemy) - 1) for h in self._factors}
        movers.sort(key=lambda m: -m.attack / (3 + layout.game.hex(m.unit).distance(self.hex)))
        for mover in movers[:_CANDIDATES]:
            posts = [
                (layout.regret(mover, hex) + (1 - factor + drags[hex]) * mover.worth, hex)
                for hex, factor in self._factors.items()
                if hex in mover.hexes
            ]
            if posts:
                self._options.append((mover, sorted(posts)))
        self._options.sort(key=lambda each: -each[0].attack / (0.15 + each[1][0][0]))

    def assault(self, aims: dict[Any, Hex]) -> Assault:
        """The best attack by the units that are in place with no aim, and those that are free."""
        layout, values, game = self._layout, self._layout.values, self._layout.game
        planned, around = layout.planned, game.board.within
        open_ = self._escapes - around(planned.friendly_hexes(values.side) & around(self.hex, 2), 1)
        loads = {hex: stacking.load(planned, planned.stack(hex)) for hex in self._factors}
        posts: dict[Any, Hex] = {}
        attack = worth = step = spent = 0.0
        for hex, factor in self._factors.items():
            for unit in planned.stack(hex):
                if unit not in aims and (strength := values.attack(game, unit)):
                    posts[unit], attack = hex, attack + strength * factor
                    worth += (own := values.worth_in(game, unit, hex))
                    step = max(step, own / game.steps(unit))
        best = Assault(self.gain(attack, worth, step, not open_) if posts else 0, attack, {**posts})
        for mover, options in self._options:
            is_enough = attack >= _ENOUGH * self.defence
            post = mover.unit in layout.free and self._post(mover, options, loads, open_)
            if not post or (is_enough and not (self._trap and around(post[1], 1) & open_)):
                continue
            cost, hex = post
            posts[mover.unit], open_ = hex, open_ - around(hex, 1)
            loads[hex] += mover.size
            attack, worth = attack + mover.attack * self._factors[hex], worth + mover.worth
            step, spent = max(step, mover.worth / mover.steps), spent + cost
            spent += values.weights.use * mover.worth
            if (gain := self.gain(attack, worth, step, not open_) - spent) > best.gain:
                best = Assault(gain, attack, {**posts})
        return best

    def _post(
        self, mover: Mover, options: list[tuple[float, Hex]], loads: dict[Hex, int], open_: HexSet
    ) -> tuple[float, Hex] | None:
        """The cheapest post with room, allowing for company and for the escapes that it closes."""
        game, best, least = self._layout.game, None, 1e9
        together = self._layout.values.weights.together * mover.worth
        closing = self._trap * self._worth / 4 / max(1, len(open_))
        closing *= 1 + 2 * self._layout.values.weights.capture
        for cost, hex in options:
            if loads[hex] <= mover.room:
                closes = len(game.board.within(hex, 1) & open_) if open_ else 0
                if (net := cost - closing * closes - together * bool(loads[hex])) < least:
                    best, least = (cost, hex), net
        return best


def plan_assaults(layout: Layout) -> dict[Any, Hex]:
    """Send units to attack, first where they gain most for their strength. It gives their aims."""
    values, game = layout.values, layout.game
    board, enemy, plan = game.board, game.enemy_hexes(values.side), values.plan
    near: dict[Hex, list[Mover]] = {}
    for mover in layout.free.values():
        if mover.attack and values.role(mover.unit) == "troops":
            for hex in board.within(mover.hexes, 1) & enemy:
                near.setdefault(hex, []).append(mover)
    ready = filled(board)
    for hex in layout.planned.friendly_hexes(values.side) & board.within(enemy, 1):
        strength = sum([values.attack(game, unit) for unit in layout.planned.stack(hex)])
        ready[indices(board.within(hex, 1))] += strength
    aims: dict[Any, Hex] = {}
    targets: dict[Hex, Target] = {}
    for hex, movers in near.items():
        target, most = Target(layout, hex), ready[hex] + sum([mover.attack for mover in movers])
        step = movers[0].worth / movers[0].steps
        if (
            target.defence
            and hex.label not in plan.spare
            and target.gain(most, step, step, True) > 0
        ):
            target.consider(movers)
            targets[hex] = target

    def rank(hex: Hex, assault: Assault) -> tuple[float, Hex]:
        rate = assault.gain / (1 + assault.strength / values.facts.typical_attack)
        return -rate, hex

    queue = [rank(hex, target.assault(aims)) for hex, target in targets.items()]
    heapify(queue)
    while queue:
        hex = heappop(queue)[1]
        if (assault := targets[hex].assault(aims)).gain <= 0:
            continue
        if queue and rank(hex, assault) > queue[0]:
            heappush(queue, rank(hex, assault))  # its units have gone elsewhere since it was rated
            continue
        for unit, post in assault.posts.items():
            if unit in layout.free and layout.fits(unit, post):
                layout.send(unit, post)
            if unit not in layout.free:
                aims[unit] = hex
    return aims
