"""Imagined games: each a guess at the secrets with dice of its own, played on by heuristics."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from hexwar_core.bots.search.copying import advice, keep_lasting, twin
from hexwar_core.bots.search.evaluation import worth
from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import keyed
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.view import View

_WHOLE = 1 << 64
_SAMPLE_NODES = 3
_LONGEST = 2000
"""A rollout that has not ended after this many decisions is judged where it stands."""


def nears_the_end(view: View) -> bool:
    """In the last two turns, rollouts go on to the result."""
    return view.game.scenario.last_turn - view.game.turn < 2


class OutOfNodes(Exception):
    """Ends a rollout that the budget cannot pay for."""


class World(Runner):
    """Its dice are those of the other worlds, each turned part of the way round.

    Any one world has fair dice. Four together roll each quarter of every die's range once, so their
    mean is far nearer the exact odds than that of four independent games.
    """

    __slots__ = ("turned",)
    turned: int

    @classmethod
    def like(cls, runner: Runner, seed: int | None, turned: int) -> World:
        world = cls(runner.game._ruleset, runner.game.scenario, runner.checkpoint, seed)
        world.turned = turned
        world.replay(runner.answers)
        world.legal = runner.legal
        return world

    def copy(self) -> World:
        return World.like(self, self.seed, self.turned)

    def asks(self, side: str) -> bool:
        return isinstance(self.request, Decision) and self.request.side == side

    def _roll(self, roll: Roll) -> Any:
        assert self.seed is not None
        if type(roll) is not Roll:
            return roll.outcome(self.seed ^ self.turned)
        return roll.dice.pick((keyed(self.seed, *roll.key) + self.turned) % _WHOLE)


@dataclass
class Line:
    """Some actions to take now, the bot that plays on from them, and its worth in each world."""

    actions: tuple[Action, ...]
    bot: Any
    worths: dict[World, float] = field(default_factory=dict)


class Imagination:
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
        self._known: dict[tuple[Any, ...], float] = {}

    def look(self, view: View, rng: Random, taken: Action | None) -> None:
        """Keep the worlds in which the action just taken led straight to this same view."""
        self._view, self._rng = view, rng
        self.worlds = [world for world in self.worlds if taken and self._follows(world, taken)]
        if not self.worlds:
            self._dice, self._dealt, self._known = rng.getrandbits(64), 0, {}
            self._start = view.game.turn, view.game._position.side

    def _follows(self, world: World, action: Action) -> bool:
        view, luck = self._view, world.game._revelations
        if (view.game.turn, view.game._position.side) != self._start:
            return False
        world.run(action)
        self.nodes += 1
        if world.game._revelations != luck or not world.asks(view.side):
            return False
        seen = View(world, view.side, 0)
        same = seen.decision == view.decision and seen.context == view.context
        return same and _key(seen.game._position) == _key(view.game._position)

    def first(self, count: int) -> list[World]:
        while len(self.worlds) < count:
            turned = int(f"{self._dealt:064b}"[::-1], 2)
            self.worlds.append(World.like(self._view.sample(self._rng)._runner, self._dice, turned))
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
        bots = {other: twin(bot) for other, bot in self._others.items()} | {side: twin(line.bot)}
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
                passed.append((world.turned, *_key(world.checkpoint), *world.answers))
                if (found := self._known.get(passed[-1])) is not None:
                    break
            if self.nodes >= self.limit:
                raise OutOfNodes
            if planned and request.side == side and planned[-1] in world.actions():
                world.run(planned.pop())
            else:
                planned.clear()
                world.run(advice(bots[request.side], View(world, request.side, count)))
            self.nodes += 1
        keep_lasting(self._others, bots)
        found = worth(game, side) if found is None else found
        self._known.update(dict.fromkeys(passed, found))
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
