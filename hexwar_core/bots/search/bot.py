"""When to search, and when a line has proved better than the heuristic's."""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from typing import Any, cast

from hexwar_core.bots.base import RandomBot
from hexwar_core.bots.search.candidates import ideas
from hexwar_core.bots.search.copying import advice, twin
from hexwar_core.bots.search.evaluation import WON
from hexwar_core.bots.search.rollouts import Imagination, Line, OutOfNodes, nears_the_end
from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import keyed
from hexwar_core.engine.view import View
from hexwar_core.errors import HexwarError
from hexwar_core.plugin.game import Game

NAME = "search"

_PER = 4
"""It starts with its budget of simulated decisions, and earns as many for this many choices."""

_MODEST = 500
"""With a greater budget than this, it also uses more worlds."""

_SHORTEST_TURN, _LONGEST_TURN = 10, 16
"""A turn's choices: the fewest that it plans for, and the most that earn nodes."""

_MOST_SAVED = 9
"""In multiples of the budget. What it earns beyond this is lost."""

_SPENDING = (3.0, 0.7, 0.01)
"""The share of its savings that it spends in the last turn, the one before, and any other."""

_DEPOSIT = 1000
_TRIFLE = 0.005
_FIRST_WORLDS, _ALL_WORLDS = 8, 16
_DOUBT = (1.0, 1.5)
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
        self._mind: Imagination | None = None
        self._line = Line((), None)
        self._taken: Action | None = None
        self._tried: set[tuple[Action, ...]] = set()
        self._answered = self._paid = 0
        self._nodes, self._released, self._saved = 0, 0.0, 0.0

    def _sit_down(self, view: View) -> Imagination:
        game = cast("Game", view._ruleset)
        self._nodes = game._definition.search_nodes if self._asked is None else self._asked
        self._saved = self._nodes
        make: Callable[[], Any] = game._bots.get("heuristic", RandomBot)
        bots = {side: make() for side in game.sides}
        for side, bot in bots.items():
            if hasattr(bot, "begin"):
                bot.begin(side, self._seed if side == view.side else keyed(self._seed, side))
        self._line = Line((), bots.pop(view.side))
        return Imagination(bots)

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        mind = self._mind = self._mind or self._sit_down(view)
        line, rng = self._line, Random(keyed(self._seed, NAME, view.decisions))
        if len(actions) > 1:
            self._release_nodes(view, mind)
        try:
            mind.look(view, rng, self._taken)
        except Exception:
            mind.worlds.clear()
        if not mind.worlds:
            self._tried.clear()
        if not (line.actions and line.actions[0] in actions):
            before = twin(line.bot) if len(actions) > 1 and self._can_afford(view, mind) else None
            worths = {} if line.actions else line.worths
            kept = {world: worths[world] for world in mind.worlds if world in worths}
            line = Line((advice(line.bot, view),), line.bot, kept)
            if before is not None:
                line = self._improved(view, before, line, mind, rng)
        self._taken, self._line = line.actions[0], Line(line.actions[1:], line.bot, line.worths)
        return self._taken

    def _release_nodes(self, view: View, mind: Imagination) -> None:
        """Nodes are saved for the end of the game, where rollouts are short and tell the most."""
        game, self._answered = view.game, self._answered + 1
        turns = game.turn - game.scenario.first_turn + 1
        a_turn = max(self._answered / turns, _SHORTEST_TURN)
        share = _SPENDING[min(game.scenario.last_turn - game.turn, 2)] / a_turn
        due = min(self._answered, turns * _LONGEST_TURN)
        earned, self._paid = (due - self._paid) * self._nodes / _PER, due
        saved = min(self._saved + earned, _MOST_SAVED * self._nodes)
        self._released, self._saved = self._released + share * saved, (1 - share) * saved
        mind.limit = round(self._released + self._saved)

    def _can_afford(self, view: View, mind: Imagination) -> bool:
        """New worlds are dear in the middle of a game, so it waits until it can use them."""
        ready = mind.worlds or nears_the_end(view)
        return self._released - mind.nodes > (0 if ready else _DEPOSIT)

    def _improved(
        self, view: View, before: Any, best: Line, mind: Imagination, rng: Random
    ) -> Line:
        scale = max(1, sqrt(self._nodes / _MODEST))
        few, many = round(_FIRST_WORLDS * scale), round(_ALL_WORLDS * scale)
        doubt = _DOUBT[not nears_the_end(view)]
        try:
            if all(mind.worth(best, world) >= WON for world in mind.first(few)):
                return best
            for line in ideas(view, before, best, mind, rng):
                key = line.actions if len(line.actions) > 1 else (best.actions[0], *line.actions)
                if key not in self._tried and line.actions != best.actions:
                    self._tried.add(key)
                    if _is_better(line, best, mind, few, many, doubt):
                        best = line
                if mind.nodes >= self._released:
                    break
        except OutOfNodes:
            pass
        except Exception:
            # A guess at the secrets need not be a game that the rules can play.
            mind.worlds.clear()
        return best


def _is_better(
    line: Line, best: Line, mind: Imagination, few: int, many: int, doubt: float
) -> bool:
    """A race. Most lines fall after two rollouts, in the worlds where `best` does worst."""
    worst = sorted(mind.first(few), key=lambda world: mind.worth(best, world))
    gains: list[float] = []
    for count in range(1, many + 1):
        world = worst[count - 1] if count <= few else mind.first(count)[-1]
        if not any(gains) and count <= few and mind.worth(best, world) >= WON:
            return False
        gains.append(mind.worth(line, world) - mind.worth(best, world))
        if count >= few // 4 and sum(gains) <= _TRIFLE:
            return False
        if count >= few and sum(gains) >= (doubt + 0.7) * sqrt(sum(gain**2 for gain in gains)):
            return True
    return sum(gains) >= doubt * sqrt(sum(gain**2 for gain in gains))
