"""`search`: the default player, testing other plans against its own in rollouts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import sqrt
from statistics import fmean
from typing import Any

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
"""In the last two turns, where rollouts end in a result, the budget is this many times larger."""

_FEWEST = 12
"""With a budget of fewer rollouts than this, luck would choose the plan, so none is tried."""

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
        """Its own plan, and then others that send a force elsewhere or leave an assault out."""
        twin, own = player.fork(), Plan()
        twin.choose(view, view.legal_actions())
        values, aims = twin.values, list(twin.memory.aims.values())
        held, used = player.held(view.game, view.side), list((twin.memory.goals or {}).values())
        wanted = [p for p in values.prizes if not p.hexes <= held and p.source_of != view.side]
        wanted.sort(key=lambda prize: -used.count(prize))
        busy = sorted(dict.fromkeys(used), key=lambda prize: -used.count(prize))
        assaults = sorted(dict.fromkeys(aims), key=lambda hex: -aims.count(hex))
        return [
            own,
            replace(own, daring=1.6),
            replace(own, variation=1),
            *(replace(own, favour=(prize.name,)) for prize in wanted[:3]),
            replace(own, daring=0.6),
            *(replace(own, spare=(hex.label,)) for hex in assaults[:2]),
            *(replace(own, abandon=(prize.name,)) for prize in busy[: 2 * (len(busy) > 1)]),
            replace(own, variation=2),
        ]

    def _best(self, player: Player[Any], view: View, lines: list[Line]) -> Line:
        """Try the lines in a world, drop the worse ones, double the worlds, and so on."""
        game, worlds, usual = view.game, Worlds(view, self._seed), lines[0]
        if not worlds.exist():
            return usual
        budget = loaded(game)._definition.search_nodes if self._budget is None else self._budget
        start = self.nodes
        limit = start + budget * (_FINISH if player.values.turns_left < 2 else 1)
        usual.worths.append(self._roll_out(player, view, worlds, usual))
        rollouts = (limit - start) // max(1, self.nodes - start)
        if rollouts < _FEWEST:
            return usual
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
        """Play to the side's next player turn or, in the last two turns, to the end."""
        twin, world = player.fork(), worlds[len(line.worths)]
        twin.adopt(line.plan)
        choose, at, values = twin.imagined(), world.game._position, player.values
        turn, phasing = at.turn, at.side

        def next_action(seen: View) -> Action | None:
            gone = at.turn - turn
            if values.turns_left > 1 and (gone > 1 or (gone and at.side == phasing)):
                return None
            self.nodes += 1
            return choose(seen)

        if line.action is not None:
            world.run(line.action)
        world.play(next_action)
        return judge(values, world.game) + unscored_prizes(values, world.game)


def unscored_prizes(values: Values, game: Game) -> float:
    """What the prizes are worth to their holders beyond their points, as a source of supply is."""
    if game._position.result:
        return 0
    points, worth = values.facts.stakes.points, 0.0
    for side, sign in ((values.side, 1), (values.foe, -1)):
        held = (values.hints.held(game, side) - game.enemy_hexes(side)) | game.friendly_hexes(side)
        for prize in values.prizes:
            rest = max(0, prize.worth - values.point_now * points.get(prize.hexes[0], 0))
            worth += sign * rest / 2 * len(prize.hexes & held) / len(prize.hexes)
    return worth
