"""The lines of play that are worth testing against the heuristic's own, the likeliest first."""

from collections.abc import Iterator, Sequence
from copy import copy
from random import Random
from typing import Any

from hexwar_core.bots.search.copying import fork
from hexwar_core.bots.search.evaluation import holdings, objectives
from hexwar_core.bots.search.rollouts import Line, Simulator, legal_choice
from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.state import View
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex

_FEW = 6
_GOALS = 3
_STARTS = 12
_ROUNDS = 3
"""Each round breaks ties anew, so nodes that are left over go on other hexes."""

Ranked = tuple[float, Action]
"""An action, and how unlikely it is to help: 0 for taking an objective, up to about 4."""


def candidates(
    view: View, before: Any, usual: Line, simulator: Simulator, rng: Random
) -> Iterator[Line]:
    """`before` is the heuristic as it was before it chose `usual`."""
    yield from _second_choice(view, before, usual)
    starts = [] if view._answers else list(_starts(view, simulator, rng))
    for _ in range(_ROUNDS):
        if view._answers:
            ranked = _other_actions(view, usual.actions[0], rng)
            lines = [(rank, Line((action,), usual.bot)) for rank, action in ranked]
        else:
            lines = [(rank, Line(plan, before)) for rank, plan in _other_starts(view, starts, rng)]
        yield from (line for _, line in sorted(lines, key=lambda each: each[0] + rng.random()))


def _second_choice(view: View, before: Any, usual: Line) -> Iterator[Line]:
    """What the heuristic does when its first choice is forbidden."""
    actions, first = view.legal_actions(), usual.actions[0]
    narrowed, bot = copy(view), fork(before)
    narrowed._legal = Actions(
        actions._book,
        [
            verb.among(_without(arguments, first.argument) if verb is first.verb else arguments)
            for verb, arguments, _ in actions._groups
        ],
    )
    second = legal_choice(bot, narrowed)
    # Between steps, the same verb would only do the same things in another order.
    if view._answers or second.verb is not first.verb:
        yield Line((second,), bot)


def _without(arguments: Any, item: Any) -> Any:
    if isinstance(arguments, BitSet):
        return arguments - BitSet(1 << item.index, arguments._table)
    return [other for other in arguments if other != item]


def _other_actions(view: View, first: Action, rng: Random) -> list[Ranked]:
    """Every action of a few. Of many: one of each verb, and hexes near goals or `first`."""
    actions = list(view.legal_actions())
    if len(actions) <= _FEW:
        return [(1, action) for action in actions]
    verbs = view.legal_actions().verbs
    found: list[Ranked] = [(3, rng.choice([a for a in actions if a.verb is v])) for v in verbs]
    places = [action for action in actions if isinstance(action.argument, Hex)]
    if isinstance(first.argument, Hex):
        near = [a for a in places if a.verb is first.verb and a.hex in first.hex.neighbours]
        found += [(2, action) for action in rng.sample(near, min(3, len(near)))]
    return found + _towards_goals(view, places, first.argument, rng)


def _towards_goals(view: View, places: Sequence[Action], near: object, rng: Random) -> list[Ranked]:
    """For each of the nearest objectives, or else enemies, the action that comes closest to it."""
    game = view.game
    goals = list(objectives(game) or game.enemy_hexes(view.side))
    if not places:
        return []
    here, ours = near if isinstance(near, Hex) else places[0].hex, holdings(game, view.side)
    goals.sort(key=lambda goal: here.distance(goal) + 2 * (goal in ours) + rng.random())
    found: list[Ranked] = []
    for goal in goals[:_GOALS]:
        action = min(places, key=lambda action: action.hex.distance(goal) + rng.random())
        found.append((min(action.hex.distance(goal), 3) + (goal in ours), action))
    return found


def _starts(view: View, simulator: Simulator, rng: Random) -> Iterator[tuple[Action, list[Action]]]:
    """Some ways to start a step, each with the hexes that it would then offer."""
    actions = view.legal_actions()
    for number in rng.sample(range(len(actions)), min(len(actions), _STARTS)):
        world = simulator.first(1)[0].copy()
        world.run(actions[number])
        simulator.nodes += 1
        asked = world.actions() if world.answers and world.asks(view.side) else ()
        yield actions[number], [each for each in asked if isinstance(each.argument, Hex)]


def _other_starts(
    view: View, starts: Sequence[tuple[Action, list[Action]]], rng: Random
) -> Iterator[tuple[float, tuple[Action, ...]]]:
    """Start a step in another way and, if it then asks for a hex, move towards a goal."""
    for action, places in starts:
        origin = action.argument
        origin = view.game.where(origin) if isinstance(origin, Unit) else origin
        onward = _towards_goals(view, places, origin, rng)
        yield from ((rank, (action, then)) for rank, then in onward)
        yield (4, (action, rng.choice(places))) if onward else (2, (action,))
