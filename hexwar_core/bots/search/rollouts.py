"""Simulated games ("worlds"), each with a guess at the secrets and dice of its own."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from hexwar_core.bots.search.copying import fork, share_caches
from hexwar_core.bots.search.evaluation import worth
from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import keyed
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.state import View

_WHOLE = 1 << 64
_SAMPLE_NODES = 3
_LONGEST = 2000
"""A rollout that has not ended after this many decisions is judged where it stands."""


def nears_the_end(view: View) -> bool:
    """In the last two turns, rollouts go on to the result."""
    return view.game.scenario.last_turn - view.game.turn < 2


def legal_choice(bot: Any, view: View) -> Action:
    """The bot's choice, or the last legal action if it fails in a position that it did not plan."""
    actions = view.legal_actions()
    try:
        choice = view._ruleset._book.read(bot.choose(view, actions))
    except Exception:
        return actions[-1]
    return actions.find(choice.verb, choice.argument) or actions[-1]


class OutOfNodes(Exception):
    """Ends a rollout that the budget cannot pay for."""


class World(Runner):
    """A simulated game. The worlds share their random numbers, each adding its own offset.

    This is stratified sampling. Any one world has fair dice, and the mean of several is far nearer
    the exact odds than that of as many independent games.
    """

    __slots__ = ("offset",)
    offset: int

    @classmethod
    def like(cls, runner: Runner, seed: int | None, offset: int) -> World:
        world = cls(runner.game._ruleset, runner.game.scenario, runner.checkpoint, seed)
        world.offset = offset
        world.replay(runner.answers)
        world.legal = runner.legal
        return world

    def copy(self) -> World:
        return World.like(self, self.seed, self.offset)

    def asks(self, side: str) -> bool:
        return isinstance(self.request, Decision) and self.request.side == side

    def _roll(self, roll: Roll) -> Any:
        assert self.seed is not None
        if type(roll) is not Roll:
            return roll.outcome(self.seed ^ self.offset)
        return roll.dice.pick((keyed(self.seed, *roll.key) + self.offset) % _WHOLE)


@dataclass
class Line:
    """Some actions to take now, the bot that plays on from them, and its worth in each world."""

    actions: tuple[Action, ...]
    bot: Any
    worths: dict[World, float] = field(default_factory=dict)


class Simulator:
    """The worlds that fit one side's view, and rollouts in them.

    Attributes:
        nodes: How many decisions it has simulated.
        limit: The number at which rollouts stop.
    """

    def __init__(self, others: Mapping[str, Any]) -> None:
        self._others, self.nodes, self.limit = others, 0, 0
        self.worlds: list[World] = []
        self._dice, self._dealt = 0, 0
        # Many lines come to the same position by the next phase, and need not be played twice.
        self._cache: dict[tuple[Any, ...], float] = {}

    def look(self, view: View, rng: Random, taken: Action | None) -> None:
        """Keep the worlds in which the action just taken led straight to this same view."""
        self._view, self._rng = view, rng
        self.worlds = [world for world in self.worlds if taken and self._follows(world, taken)]
        if not self.worlds:
            self._dice, self._dealt, self._cache = rng.getrandbits(64), 0, {}
            self._start = view.game.turn, view.game._position.side

    def _follows(self, world: World, action: Action) -> bool:
        view, revelations = self._view, world.game._revelations
        if (view.game.turn, view.game._position.side) != self._start:
            return False
        world.run(action)
        self.nodes += 1
        if world.game._revelations != revelations or not world.asks(view.side):
            return False
        seen = View(world, view.side, 0)
        same = seen.decision == view.decision and seen.context == view.context
        return same and _key(seen.game._position) == _key(view.game._position)

    def first(self, count: int) -> list[World]:
        while len(self.worlds) < count:
            offset = int(f"{self._dealt:064b}"[::-1], 2)
            self.worlds.append(World.like(self._view.sample(self._rng)._runner, self._dice, offset))
            self._dealt += 1
            self.nodes += _SAMPLE_NODES
        return self.worlds[:count]

    def worth(self, line: Line, world: World) -> float:
        if world not in line.worths:
            line.worths[world] = self._roll_out(line, world.copy())
        return line.worths[world]

    def _roll_out(self, line: Line, world: World) -> float:
        """Play to the side's next player turn or, in the last two turns, to the end."""
        side, game, (turn, phasing) = self._view.side, world.game, self._start
        bots = {other: fork(bot) for other, bot in self._others.items()} | {side: fork(line.bot)}
        position, to_the_end = game._position, nears_the_end(self._view)
        planned, phase, passed, found = list(reversed(line.actions)), position.phase, [], None
        for count in range(_LONGEST):
            request, gone = world.request, position.turn - turn
            if not isinstance(request, Decision):
                break
            if not to_the_end and (gone > 1 or (gone and position.side == phasing)):
                break
            if position.phase != phase:
                phase = position.phase
                passed.append((world.offset, *_key(world.checkpoint), *world.answers))
                if (found := self._cache.get(passed[-1])) is not None:
                    break
            if self.nodes >= self.limit:
                raise OutOfNodes
            if planned and request.side == side and planned[-1] in world.actions():
                world.run(planned.pop())
            else:
                planned.clear()
                world.run(legal_choice(bots[request.side], View(world, request.side, count)))
            self.nodes += 1
        share_caches(self._others, bots)
        found = worth(game, side) if found is None else found
        self._cache.update(dict.fromkeys(passed, found))
        return found


def _key(at: Position) -> tuple[Any, ...]:
    tables = (at.marks, at.hex_marks, at.vars, at.face_down)
    return (
        at.turn,
        at.side,
        at.pc,
        *at.where,
        bytes(at.steps),
        *(frozenset(t.items()) for t in tables),
    )
