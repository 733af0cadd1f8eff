"""`search`: the default player, testing other plans against its own in rollouts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from math import sqrt
from statistics import fmean
from typing import Any

import numpy as np

from hexwar_core.bots.player.allotment import opposition
from hexwar_core.bots.player.player import Player, player_of
from hexwar_core.bots.player.sandbox import has_slot, loaded
from hexwar_core.bots.player.trials import judge
from hexwar_core.bots.player.values import Values
from hexwar_core.bots.player.weights import Plan
from hexwar_core.bots.player.worlds import Worlds
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import View
from hexwar_core.rules.parts import Game

_ROUNDS = (1, 2, 4, 8, 16, 32)
"""The worlds in which each plan that is left has been tried, after each round."""

_FINISH = 4
"""In the last turn, where rollouts end in a result, the budget is this many times larger."""

_SPREAD = 0.4
"""Where odds decide fights, numbered dice in a rollout keep to this middle share of their range.

One rollout then shows more than two with fair dice. The last turn has fair dice.
"""

_ARMIES = 5
"""With N turns left, all the victory points are worth an Nth of this many armies."""

_HOLDING = 0.3
"""To hold a prize counts for as much as this many typical units near it."""

_VARIATIONS = 7
"""How many of the plans take other weights by chance."""

_MARGIN = 0.5
"""By how many standard errors a plan must beat the player's own."""


@dataclass
class Line:
    """A plan for this turn, or an answer to this decision, and its worth in each world so far."""

    plan: Plan
    action: Action | None = None
    worths: list[float] = field(default_factory=list)

    def gains_over(self, other: "Line") -> list[float]:
        return [ours - theirs for ours, theirs in zip(self.worths, other.worths, strict=False)]


class SearchBot:
    """Plays as the default player does, except where rollouts show another plan to be better.

    Attributes:
        nodes: How many decisions it has simulated.
    """

    remembers = True

    def __init__(self, nodes: int | None = None) -> None:
        self._budget = nodes
        self.begin("", 0)

    def begin(self, side: str, seed: int) -> None:
        self._seed, self.nodes = seed, 0
        self._player: Player[Any] | None = None
        self._searched: object = None

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        if self._player is None:
            self._player = player_of(loaded(view.game))
            self._player.begin(view.side, self._seed)
        player = self._player
        player.look_at(view)
        if len(actions) == 1 or self._budget == 0:
            return player.choose(view, actions)
        turn = view.game.turn, view.game._position.side
        if self._searched != turn:
            player.adopt(Plan())
        if view.decision in player.searched or not has_slot(view.game, "movement"):
            usual = player.choose(view, actions)
            others = [each for each in player.likely(view.legal_actions()) if each != usual]
            lines = [Line(player.memory.plan, each) for each in (usual, *others)]
            return self._best(player, view, lines).action or usual
        if view.decision == "mover" and self._searched != turn and player.searches_plans:
            self._searched = turn
            player.adopt(self._best(player, view, list(map(Line, self._plans(player, view)))).plan)
        return player.choose(view, actions)

    def _plans(self, player: Player[Any], view: View) -> list[Plan]:
        """Its own plan, and then by turns one with other weights and one with other aims."""
        twin = player.fork()
        twin.choose(view, view.legal_actions())
        values, aims = twin.values, list(twin.memory.aims.values())
        held, used = player.held(view.game, view.side), list((twin.memory.goals or {}).values())
        wanted = [p for p in values.prizes if not p.hexes <= held and p.source_of != view.side]
        wanted.sort(key=lambda prize: -used.count(prize))
        busy = sorted(dict.fromkeys(used), key=lambda prize: -used.count(prize))
        assaults = sorted(dict.fromkeys(aims), key=lambda hex: -aims.count(hex))
        concrete = [
            *(Plan(favour=(prize.name,)) for prize in wanted[:3]),
            Plan(daring=1.6),
            *(Plan(spare=(hex.label,)) for hex in assaults[:1]),
            *(Plan(abandon=(prize.name,)) for prize in busy[: len(busy) > 1]),
            Plan(daring=0.6),
        ]
        varied = [Plan(variation=_VARIATIONS * view.game.turn + n + 1) for n in range(_VARIATIONS)]
        return [Plan(), *filter(None, chain(*zip_longest(varied, concrete)))]

    def _best(self, player: Player[Any], view: View, lines: list[Line]) -> Line:
        """Try the lines in a world, drop the worse ones, double the worlds, and so on."""
        game, usual, is_late = view.game, lines[0], not player.values.turns_left
        spread = _SPREAD if player.values.facts.has_odds and not is_late else 1
        worlds = Worlds(view, self._seed, spread)
        if not worlds.exist():
            return usual
        budget = loaded(game)._definition.search_nodes if self._budget is None else self._budget
        start = self.nodes
        limit = start + budget * (_FINISH if is_late else 1)
        usual.worths.append(self._roll_out(player, view, worlds, usual))
        rollouts = (limit - start) // max(1, self.nodes - start)
        rivals = lines[1:rollouts]
        for count in _ROUNDS:
            for line in (usual, *rivals):
                while len(line.worths) < count:
                    line.worths.append(self._roll_out(player, view, worlds, line))
            # A line that came to just the same in two worlds is taken to be the same line.
            rivals = [line for line in rivals if count < 2 or any(line.gains_over(usual))]
            rivals.sort(key=lambda line: -fmean(line.worths))
            cost = (self.nodes - start) / sum(len(line.worths) for line in lines)
            affordable = int((limit - self.nodes) / (cost * count + 1)) - 1
            if affordable < 1 or not rivals:
                break
            rivals = rivals[: min(affordable, max(2, len(rivals) * 2 // 3))]
        gains = rivals[0].gains_over(usual) if rivals else [0]
        return rivals[0] if sum(gains) > _MARGIN * sqrt(sum(g * g for g in gains)) else usual

    def _roll_out(self, player: Player[Any], view: View, worlds: Worlds, line: Line) -> float:
        """Play to the side's next player turn or, in the last turn, to the end."""
        twin, world = player.fork(), worlds[len(line.worths)]
        twin.adopt(line.plan)
        choose, at, values = twin.imagined(), world.game._position, player.values
        turn, phasing = at.turn, at.side

        def next_action(seen: View) -> Action | None:
            gone = at.turn - turn
            if values.turns_left and (gone > 1 or (gone and at.side == phasing)):
                return None
            self.nodes += 1
            return choose(seen)

        if line.action is not None:
            world.run(line.action)
        world.play(next_action)
        return judge(values, world.game) + prospects(values, world.game)


def prospects(values: Values, game: Game) -> float:
    """What the prizes are worth beyond their points so far, shared by the forces near them."""
    prizes = [prize for prize in values.prizes if not prize.source_of]
    if game._position.result or not prizes:
        return 0
    forces = []
    for side, foe in ((values.side, values.foe), (values.foe, values.side)):
        held = (values.hints.held(game, side) - game.enemy_hexes(side)) | game.friendly_hexes(side)
        holds = np.array([prize.hexes <= held for prize in prizes])
        forces.append((opposition(values, game, prizes, foe) + _HOLDING * holds) ** 2)
    points = np.array([values.facts.stakes.points.get(prize.hexes[0], 0) for prize in prizes])
    point = _ARMIES * values.army / values.at_stake / max(1, values.turns_left)
    worths = np.maximum([prize.worth for prize in prizes], point * points)
    shares = (forces[0] - forces[1]) / (forces[0] + forces[1] + 1e-3)
    return float((worths - values.point_now * points).dot(shares) / 2)
