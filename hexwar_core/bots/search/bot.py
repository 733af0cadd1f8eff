"""When to search, and when a line has proved better than the heuristic's."""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from typing import Any, cast

from hexwar_core.bots.base import RandomBot
from hexwar_core.bots.search.candidates import candidates
from hexwar_core.bots.search.copying import fork
from hexwar_core.bots.search.evaluation import WON
from hexwar_core.bots.search.rollouts import (
    Line,
    OutOfNodes,
    Simulator,
    legal_choice,
    nears_the_end,
)
from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import keyed
from hexwar_core.engine.state import View
from hexwar_core.errors import HexwarError
from hexwar_core.plugin.game import Game

NAME = "search"

_CHOICES_PER_BUDGET = 4
"""It starts with its budget of nodes, and earns as many again for this many choices."""

_BASE_BUDGET = 500
"""With a greater budget than this, it also uses more worlds."""

_SHORTEST_TURN, _LONGEST_TURN = 10, 16
"""A turn's choices: the fewest that it plans for, and the most that earn nodes."""

_MOST_SAVED = 9
"""In multiples of the budget. What it earns beyond this is lost."""

_SPENDING = (3.0, 0.7, 0.01)
"""The share of its savings that it spends in the last turn, the one before, and any other."""

_NODES_FOR_NEW_WORLDS = 1000
_LEAST_GAIN = 0.005
_FIRST_WORLDS, _ALL_WORLDS = 8, 16
_MARGINS = (1.0, 1.5)
"""How many standard errors a line must lead by: in rollouts to the end, and in shorter ones."""


def nodes_in(spec: str) -> int | None:
    """The budget that `search:nodes=N` names; `None` for any other bot."""
    name, colon, setting = spec.partition(":")
    if name != NAME or not colon:
        return None
    key, _, number = (part.strip() for part in setting.partition("="))
    if not (key == "nodes" and number.isdecimal() and len(number) < 10):
        raise HexwarError(f'"{spec}" should be a whole number of nodes, as in "search:nodes=500".')
    return int(number)


class SearchBot:
    """Plays as the game's heuristic does, except where rollouts show something to be better."""

    remembers = True

    def __init__(self, nodes: int | None = None) -> None:
        self._asked = nodes
        self.begin("", 0)

    def begin(self, side: str, seed: int) -> None:
        self._seed = seed
        self._simulator: Simulator | None = None
        self._line = Line((), None)
        self._taken: Action | None = None
        self._tried: set[tuple[Action, ...]] = set()
        self._answered = self._paid = 0
        self._nodes, self._released, self._saved = 0, 0.0, 0.0

    def _set_up(self, view: View) -> Simulator:
        game = cast("Game", view._ruleset)
        self._nodes = game._definition.search_nodes if self._asked is None else self._asked
        self._saved = self._nodes
        make: Callable[[], Any] = game._bots.get("heuristic", RandomBot)
        bots = {side: make() for side in game.sides}
        for side, bot in bots.items():
            if hasattr(bot, "begin"):
                bot.begin(side, self._seed if side == view.side else keyed(self._seed, side))
        self._line = Line((), bots.pop(view.side))
        return Simulator(bots)

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        simulator = self._simulator = self._simulator or self._set_up(view)
        line, rng = self._line, Random(keyed(self._seed, NAME, view.decisions))
        if len(actions) > 1:
            self._release_nodes(view, simulator)
        try:
            simulator.look(view, rng, self._taken)
        except Exception:
            simulator.worlds.clear()
        if not simulator.worlds:
            self._tried.clear()
        if not (line.actions and line.actions[0] in actions):
            before = (
                fork(line.bot) if len(actions) > 1 and self._can_afford(view, simulator) else None
            )
            worths = {} if line.actions else line.worths
            kept = {world: worths[world] for world in simulator.worlds if world in worths}
            line = Line((legal_choice(line.bot, view),), line.bot, kept)
            if before is not None:
                line = self._improved(view, before, line, simulator, rng)
        self._taken, self._line = line.actions[0], Line(line.actions[1:], line.bot, line.worths)
        return self._taken

    def _release_nodes(self, view: View, simulator: Simulator) -> None:
        """Nodes are saved for the end of the game, where rollouts are short and reliable."""
        game, self._answered = view.game, self._answered + 1
        turns = game.turn - game.scenario.first_turn + 1
        a_turn = max(self._answered / turns, _SHORTEST_TURN)
        share = _SPENDING[min(game.scenario.last_turn - game.turn, 2)] / a_turn
        due = min(self._answered, turns * _LONGEST_TURN)
        earned, self._paid = (due - self._paid) * self._nodes / _CHOICES_PER_BUDGET, due
        saved = min(self._saved + earned, _MOST_SAVED * self._nodes)
        self._released, self._saved = self._released + share * saved, (1 - share) * saved
        simulator.limit = round(self._released + self._saved)

    def _can_afford(self, view: View, simulator: Simulator) -> bool:
        """New worlds are costly in the middle of a game, so it waits until it can use them."""
        ready = simulator.worlds or nears_the_end(view)
        return self._released - simulator.nodes > (0 if ready else _NODES_FOR_NEW_WORLDS)

    def _improved(
        self, view: View, before: Any, best: Line, simulator: Simulator, rng: Random
    ) -> Line:
        scale = max(1, sqrt(self._nodes / _BASE_BUDGET))
        few, many = round(_FIRST_WORLDS * scale), round(_ALL_WORLDS * scale)
        margin = _MARGINS[not nears_the_end(view)]
        try:
            if all(simulator.worth(best, world) >= WON for world in simulator.first(few)):
                return best
            for line in candidates(view, before, best, simulator, rng):
                key = line.actions if len(line.actions) > 1 else (best.actions[0], *line.actions)
                if key not in self._tried and line.actions != best.actions:
                    self._tried.add(key)
                    if _is_better(line, best, simulator, few, many, margin):
                        best = line
                if simulator.nodes >= self._released:
                    break
        except OutOfNodes:
            pass
        except Exception:
            # A guess at the secrets need not be a game that the rules can play.
            simulator.worlds.clear()
        return best


def _is_better(
    line: Line, best: Line, simulator: Simulator, few: int, many: int, margin: float
) -> bool:
    """A sequential test. Most lines fail after two rollouts, in the worlds worst for `best`."""
    worst = sorted(simulator.first(few), key=lambda world: simulator.worth(best, world))
    gains: list[float] = []
    for count in range(1, many + 1):
        world = worst[count - 1] if count <= few else simulator.first(count)[-1]
        if not any(gains) and count <= few and simulator.worth(best, world) >= WON:
            return False
        gains.append(simulator.worth(line, world) - simulator.worth(best, world))
        if count >= few // 4 and sum(gains) <= _LEAST_GAIN:
            return False
        if count >= few and sum(gains) >= (margin + 0.7) * sqrt(sum(gain**2 for gain in gains)):
            return True
    return sum(gains) >= margin * sqrt(sum(gain**2 for gain in gains))
