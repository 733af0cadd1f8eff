"""Drives the steps of one game: a checkpoint, the answers since, and the coroutine they make."""

from __future__ import annotations

from collections.abc import Collection, Coroutine, Iterable
from types import CoroutineType, FrameType
from typing import Any, Protocol

from hexwar_core.engine.actions import Actions
from hexwar_core.engine.call_stack import name_rules, name_step
from hexwar_core.engine.events import Log
from hexwar_core.engine.pieces import Scenario
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, GameOver, Roll
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.errors import DeadEnd, EndlessGame, HexwarError, RuleError

_STEP_LIMIT = 100_000
"""Steps, dice and forced answers in a row after which a game is taken to be looping."""


class Observer(Protocol):
    """Is called with each answer, just before the step receives it."""

    def answering(self, runner: Runner, request: Decision | Roll, answer: Any, asked: bool) -> None:
        """`asked` is false for a die that the seed rolled and a decision with one option."""


class Runner:
    """Runs a game up to the next thing that it cannot answer by itself.

    A coroutine cannot be copied. So a runner keeps the position from before the current step's
    first line and the answers given since, and a copy is made by running the step again.
    """

    __slots__ = (
        "_answers", "checkpoint", "coroutine", "forced", "game", "legal", "observer", "request",
        "seed",
    )  # fmt: skip

    def __init__(
        self,
        ruleset: Ruleset,
        scenario: Scenario,
        checkpoint: Position,
        seed: int | None,
        forced: tuple[Any, ...] = (),
    ) -> None:
        """`seed` is `None` when the caller supplies the dice. `forced` dice come before either."""
        self.game: Play[Any] = Play(ruleset, scenario, checkpoint.copy())
        self.checkpoint, self.seed, self.forced = checkpoint, seed, forced
        self._answers: list[Any] = []
        self.coroutine: Coroutine[Any, Any, Any] | None = None
        self.request: Decision | Roll | None = None
        self.legal: Actions | None = None
        self.observer: Observer | None = None

    @property
    def answers(self) -> tuple[Any, ...]:
        """The decisions and dice that the current step has been given."""
        return tuple(self._answers)

    @answers.setter
    def answers(self, answers: tuple[Any, ...]) -> None:
        self._answers = list(answers)

    @property
    def step(self) -> str:
        """The path of the current step; empty once the game is over."""
        if self.checkpoint.result is not None:
            return ""
        return self.game._ruleset._machine.program[self.checkpoint.pc].path

    def listen(self, heard: Collection[str] | None, log: Log) -> None:
        self.game._heard, self.game._log = heard, log

    def replay(self, answers: tuple[Any, ...]) -> None:
        """Run the checkpoint's step through `answers`, listing no options and keeping no events."""
        if self.checkpoint.result is not None:
            return
        step = self.game._ruleset._machine.program[self.checkpoint.pc].step
        coroutine = None if step is None else step(self.game)
        if not isinstance(coroutine, CoroutineType):
            raise RuleError(f"The step {self.step} asks nothing, so it cannot be rejoined.")
        self.coroutine = coroutine
        self.feed(None)
        for answer in answers:
            self.feed(answer)
        self.answers = answers

    def feed(self, answer: Any) -> None:
        """Give one answer to a step that is being replayed."""
        assert self.coroutine is not None
        try:
            self.request, self.legal = self.coroutine.send(answer), None
        except (StopIteration, GameOver):
            raise StepEnded(
                f"The step {self.step} ended early when it was run again with the same answers. "
                "A rule may depend only on the game and on what it awaits."
            ) from None

    def actions(self) -> Actions:
        """The legal actions of the pending decision; none if there is no decision."""
        if self.legal is None:
            offers = self.request.offers() if isinstance(self.request, Decision) else ()
            self.legal = Actions(self.game._ruleset._book, offers)
        return self.legal

    def run(self, answer: Any = None) -> None:
        """Answer the pending request, if there is one, and go on until somebody must be asked."""
        game, observer = self.game, self.observer
        position, program = game._position, game._ruleset._machine.program
        request, asked = self.request, self.request is not None
        try:
            for _ in range(_STEP_LIMIT):
                coroutine = self.coroutine
                if coroutine is None:
                    instruction = program[position.pc]
                    if instruction.step is None:
                        assert instruction.test is not None
                        jump = instruction.test(game)
                        position.pc = instruction.target if jump else position.pc + 1
                        continue
                    self.checkpoint, self._answers = position.copy(), []
                    outcome = instruction.step(game)
                    if isinstance(outcome, CoroutineType):
                        self.coroutine, request, answer = outcome, None, None
                    elif not (outcome and instruction.repeats):
                        position.pc += 1
                    continue
                if request is not None:
                    if observer is not None:
                        observer.answering(self, request, answer, asked)
                    self._answers.append(answer)
                    asked = False
                try:
                    request = coroutine.send(answer)
                except StopIteration as stop:
                    self.coroutine = None
                    if not (stop.value and program[position.pc].repeats):
                        position.pc += 1
                    continue
                if type(request) is Decision:
                    legal = Actions(game._ruleset._book, request.offers())
                    if legal._size > 1 or (request.always_ask and legal._size):
                        self.request, self.legal = request, legal
                        return
                    if not legal._size:
                        raise DeadEnd(
                            f'Dead end in {self.step}: {request.side} has no legal answer to "'
                            f'{request.kind}".'
                        )
                    answer = legal[0]
                elif isinstance(request, Roll):
                    game._revelations += 1
                    answer = self._roll(request)
                    if answer is None:
                        self.request, self.legal = request, None
                        return
                else:
                    raise RuleError(f"{self.step} awaited {request!r}, not a decision or a roll.")
        except GameOver:
            self.checkpoint, self._answers = position.copy(), []
            self.coroutine = self.request = self.legal = None
            return
        raise self.loop_error(self.waiting_calls())

    def waiting_calls(self) -> list[tuple[FrameType, int]]:
        """The frames and lines at which the current step waits, the innermost last."""
        calls, awaited = [], self.coroutine
        while isinstance(awaited, CoroutineType) and awaited.cr_frame is not None:
            calls.append((awaited.cr_frame, awaited.cr_frame.f_lineno))
            awaited = awaited.cr_await
        return calls

    def loop_error(self, calls: Iterable[tuple[FrameType, int]]) -> EndlessGame:
        """The error for a step that does not end, naming the rules among `calls`."""
        step = self.game._ruleset._machine.program[self.checkpoint.pc].step
        places = "".join(f", {place}" for place in name_rules(calls) or name_step(step))
        return EndlessGame(f"The step {self.step} loops without asking anybody{places}.")

    def _roll(self, roll: Roll) -> Any:
        if self.forced:
            outcome, self.forced = self.forced[0], self.forced[1:]
            if outcome not in roll.dice.faces:
                faces = ", ".join(map(str, roll.dice.faces))
                raise StagingError(f'The {roll.purpose} roll cannot be "{outcome}", only {faces}.')
            return outcome
        return None if self.seed is None else roll.outcome(self.seed)


class StagingError(HexwarError):
    """A forced die does not fit the roll that it falls on: the caller's fault, not the game's."""


class StepEnded(RuleError):
    """A step that was run again ended before its answers did."""
