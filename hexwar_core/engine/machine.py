"""The sequence of play compiled to a state machine: a flat list of steps and jumps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine import events
from hexwar_core.engine.formatting import phase_heading
from hexwar_core.engine.protocols import GameInPlay
from hexwar_core.engine.sequence import (
    Node,
    Phase,
    PlayerTurns,
    Repeat,
    Step,
    Turns,
    When,
    While,
    id_of,
)
from hexwar_core.errors import HexwarError, RuleError, unknown


@dataclass(slots=True)
class Instruction:
    """A step to run, or a test that goes to `target` if it holds and to the next one if not."""

    path: str
    step: Step | None = None
    repeats: bool = False
    test: Callable[[GameInPlay], object] | None = None
    target: int = 0


@dataclass(frozen=True)
class PhaseEntry:
    """Where a phase starts, and the player turns around it, if any."""

    name: str
    pc: int
    players: PlayerTurns | None
    in_turn: bool


class Machine:
    """A compiled sequence. A step's path is its phases' names and its id, as in `Movement/move`."""

    def __init__(self, sequence: Node) -> None:
        self.sequence = sequence
        self.program: list[Instruction] = []
        self.phases: list[PhaseEntry] = []
        self._steps: dict[str, int] = {}
        self._compile(sequence, (), None, False)
        self._add_test(("end",), _ran_out)

    def _add_test(self, path: tuple[str, ...], test: Callable[[GameInPlay], object]) -> Instruction:
        self.program.append(Instruction("/".join(path), test=test))
        return self.program[-1]

    def _add_step(self, path: tuple[str, ...], step: Step, repeats: bool) -> None:
        name = first = "/".join((*path, id_of(step)))
        copies = 1
        while name in self._steps:
            copies += 1
            name = f"{first}#{copies}"
        self._steps[name] = len(self.program)
        self.program.append(Instruction(name, step, repeats))

    def _compile(
        self, node: Node | Step, path: tuple[str, ...], players: PlayerTurns | None, in_turn: bool
    ) -> None:
        if isinstance(node, Repeat):
            return self._add_step(path, node.step, repeats=True)
        if not isinstance(node, Node):
            return self._add_step(path, node, repeats=False)
        skip = None
        if isinstance(node, Phase):
            path = (*path, node.name)
            self.phases.append(PhaseEntry(node.name, len(self.program), players, in_turn))
            self._add_test(path, _phase_start(node, in_turn))
        elif isinstance(node, PlayerTurns):
            players = node
            skip = self._add_test(path, _first_player(node))
        elif isinstance(node, When):
            condition = node.condition
            skip = self._add_test(path, lambda game: not condition(game))
        top = len(self.program)
        for child in node.children:
            self._compile(child, path, players, in_turn or isinstance(node, Turns))
        if isinstance(node, Phase):
            self._add_test(path, lambda game: game._position.expire("phase"))
        elif isinstance(node, PlayerTurns):
            self._add_test(path, _next_player).target = top
        elif isinstance(node, Turns):
            self._add_test(path, _next_turn).target = top
        elif isinstance(node, While):
            self._add_test(path, lambda game: True).target = top - 1
        if skip is not None:
            skip.target = len(self.program)
        return None

    def step_at(self, path: str) -> int:
        if path not in self._steps:
            raise HexwarError(unknown("step", path, self._steps))
        return self._steps[path]

    def phase_named(self, name: str) -> PhaseEntry:
        for phase in self.phases:
            if phase.name.casefold() == name.casefold():
                return phase
        raise HexwarError(unknown("phase", name, [phase.name for phase in self.phases]))


def player_order(node: PlayerTurns, game: GameInPlay) -> tuple[str, ...]:
    return game.sides if node.order is None else tuple(node.order(game))


def _phase_start(phase: Phase, in_turn: bool) -> Callable[[GameInPlay], None]:
    def start_phase(game: GameInPlay) -> None:
        position = game._position
        position.phase = phase.name
        if game.listening(events.PHASE):
            side = position.side
            heading = phase_heading(side, phase.name)
            if in_turn:
                heading = f"Turn {position.turn}, {heading}"
            elif not side:
                heading = phase.name
            facts: dict[str, Any] = {"turn": position.turn, "side": side, "phase": phase.name}
            game.emit(events.PHASE, phase.rule, heading=heading, **facts)

    return start_phase


def _first_player(node: PlayerTurns) -> Callable[[GameInPlay], bool]:
    def start_player_turns(game: GameInPlay) -> bool:
        game._position.waiting = player_order(node, game)
        return not _next_player(game)

    return start_player_turns


def _next_player(game: GameInPlay) -> bool:
    position = game._position
    position.side = position.waiting[0] if position.waiting else None
    position.waiting = position.waiting[1:]
    return position.side is not None


def _next_turn(game: GameInPlay) -> bool:
    position = game._position
    position.expire("turn")
    if position.turn >= game.scenario.last_turn:
        return False
    position.turn += 1
    position.rolled = {}
    return True


def _ran_out(game: GameInPlay) -> bool:
    raise RuleError("The sequence of play ran out, and no step called game.finish().")
