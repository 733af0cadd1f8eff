"""`State` and `View`: a game in progress, and what one side knows of it. Each makes the other."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any

from hexwar_core.engine import pickling
from hexwar_core.engine.actions import ROLL, Action
from hexwar_core.engine.chance import CHANCE
from hexwar_core.engine.events import Event, events_after
from hexwar_core.engine.explain.paths import PathReport, report_move
from hexwar_core.engine.explain.refusals import Explanation, refuse
from hexwar_core.engine.knowledge import Knowledge
from hexwar_core.engine.moments import Moment, copy_runner
from hexwar_core.engine.pieces import Result
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.engine.runner import Observer, Runner, StagingError
from hexwar_core.engine.sampling import sample_runner
from hexwar_core.engine.snapshots import Codec
from hexwar_core.errors import IllegalAction, RuleError


def codec_of(ruleset: Ruleset) -> Codec:
    """The reader and writer of a game's positions as JSON."""
    return Codec(ruleset.board, ruleset.units, ruleset.sides)


class State:
    """A game in progress, secrets and all. Get one from `Game.start` or `Game.position`.

    A program drives it with `apply`. The rules see the same game as a `Play`, which is `game`.

    Attributes:
        decisions: How many decisions the players have been asked, and have answered.
    """

    __slots__ = ("_answered", "_runner", "_undo", "decisions")

    def __init__(self, runner: Runner, decisions: int = 0) -> None:
        self._runner, self.decisions = runner, decisions
        self._undo: Moment | None = None
        # Each side's own count, since the total would show how many secret moves the enemy made.
        self._answered: dict[str, int] = {}

    @classmethod
    def _launch(
        cls, runner: Runner, heard: Collection[str] | None, observer: Observer | None = None
    ) -> State:
        runner.listen(heard, None)
        runner.observer = observer
        try:
            runner.run()
        except Exception as error:
            raise _blame(runner, error) from error
        return cls(runner)

    @property
    def game(self) -> Play[Any]:
        """The game in play, as the referee sees it, to ask where units are. Do not change it."""
        return self._runner.game

    @property
    def to_act(self) -> str | None:
        """The side that must decide; `CHANCE` if a manual die is due; `None` at the end."""
        request = self._runner.request
        if isinstance(request, Decision):
            return request.side
        return None if request is None else CHANCE

    @property
    def decision(self) -> str | None:
        """The kind of the pending decision, or the purpose of the pending roll."""
        request = self._runner.request
        if isinstance(request, Decision):
            return request.kind
        return None if request is None else request.purpose

    @property
    def result(self) -> Result | None:
        """How the game ended, or `None` while it goes on."""
        return self._runner.checkpoint.result

    @property
    def turn(self) -> int:
        """The number of the game turn."""
        return self._runner.game.turn

    @property
    def phase(self) -> str:
        """The name of the phase."""
        return self._runner.game.phase

    @property
    def events(self) -> list[Event]:
        """All that has happened, as the referee saw it."""
        return events_after(self._runner.game._log)

    def events_since(self, count: int) -> list[Event]:
        """`events[count:]`, at a cost that does not grow with the game."""
        return events_after(self._runner.game._log, count)

    def legal_actions(self) -> Sequence[Action]:
        """What `to_act` may do. It is empty only at the end."""
        if (legal := self._runner.legal) is not None and type(self._runner.request) is Decision:
            return legal
        if isinstance(self._runner.request, Roll):
            return [action for action, _ in self.chance_outcomes()]
        return self._runner.actions()

    def chance_outcomes(self) -> list[tuple[Action, Fraction]]:
        """Each outcome of the pending roll, with its exact probability."""
        request = self._runner.request
        if not isinstance(request, Roll):
            return []
        return [(Action(ROLL, face), chance) for face, chance in request.dice.odds().items()]

    def apply(self, action: Action | str) -> None:
        """Take an action, or its text, and play on to the next decision.

        Raises:
            IllegalAction: It is not legal now.
            RuleError: The game's own code failed. In both cases the state is as it was.
        """
        runner = self._runner
        answer, side = self._check(action)
        game = runner.game
        revelations = game._revelations
        earlier = self._undo if self._undo is not None and self._undo.side == side else None
        moment = tuple.__new__(Moment, (
            runner.checkpoint, runner.answers, game._log, runner.forced, self.decisions,
            self._answered, side, earlier,
        ))  # fmt: skip
        try:
            runner.run(answer)
        except BaseException as error:
            self._return_to(moment)
            if isinstance(error, Exception):
                raise _blame(runner, error, str(action)) from error
            raise
        if side is None:
            self._undo = None
            return
        self.decisions += 1
        answered = self._answered = self._answered.copy()
        answered[side] = answered.get(side, 0) + 1
        self._undo = moment if game._revelations == revelations else None

    def _check(self, action: Action | str) -> tuple[Any, str | None]:
        runner = self._runner
        request = runner.request
        if isinstance(request, Decision):
            legal = runner.legal
            if legal is not None and action is legal._given and action is not None:
                return action, request.side
            legal = runner.actions()
            own = runner.game._ruleset._book.read(action)
            if legal.find(own.verb, own.argument) is None:
                raise refuse(own, request, legal)
            return own, request.side
        if request is None:
            raise IllegalAction(f'"{action}" is not legal: the game is over.')
        typed = " ".join(str(action).split()).casefold()
        for outcome, _ in self.chance_outcomes():
            if outcome.text.casefold() == typed:
                return outcome.argument, None
        outcomes = ", ".join(map(str, self.legal_actions()))
        raise IllegalAction(
            f'"{action}" is not legal: the {request.purpose} roll is due: {outcomes}.'
        )

    @property
    def can_undo(self) -> bool:
        """Whether `undo` would be allowed."""
        moment, game = self._undo, self._runner.game
        if moment is None or moment.side is None or moment.side != self.to_act:
            return False
        if (secrets := game._ruleset._secrets) is None:
            return True
        before = copy_runner(self._runner, moment).game
        return secrets.hidden(before, moment.side) <= secrets.hidden(game, moment.side)

    def undo(self) -> None:
        """Go back to the last decision of the player who is to act.

        Raises:
            IllegalAction: A die, a revelation or another player's decision lies between.
        """
        moment = self._undo
        if moment is None or not self.can_undo:
            raise IllegalAction(
                "There is nothing to undo: a player may take back only their own decisions, "
                "and none from before a roll or a revelation."
            )
        self._return_to(moment)
        self._undo = moment.earlier

    def _return_to(self, moment: Moment) -> None:
        observer = self._runner.observer
        self._runner = copy_runner(self._runner, moment)
        self._runner.observer = observer
        self.decisions, self._answered = moment.decisions, moment.answered

    def clone(self) -> State:
        """An independent copy, with the same dice to come."""
        copy = State(copy_runner(self._runner), self.decisions)
        copy._runner.legal = self._runner.legal
        copy._undo, copy._answered = self._undo, self._answered
        return copy

    def digest(self) -> str:
        """A fingerprint of the position and the half-made decision, the same on any machine."""
        runner = self._runner
        answers = [str(answer) for answer in runner.answers]
        codec = codec_of(runner.game._ruleset)
        return codec.digest(runner.game.scenario.name, runner.step, runner.checkpoint, answers)

    def view(self, side: str) -> View:
        """What one side knows now. It does not change as play goes on."""
        side = self._runner.game._ruleset.side(side)
        return View(self._runner, side, self._answered.get(side, 0))

    def explain(self, actions: str) -> Explanation:
        """Why actions in a row, separated by semicolons, are or are not legal. Nothing changes.

        A move also gets its cheapest path, with the cost of each hex. The answer rests only on
        what the side to act knows, so an action that comes after a roll is not judged.
        """
        texts = [part.strip() for part in actions.split(";") if part.strip()] or [""]
        trial, is_guess = self.clone(), False
        if (side := self.to_act) is not None and side != CHANCE:
            with suppress(NotImplementedError):  # a game need not be able to guess its secrets
                trial, is_guess = self.view(side).sample(Random(0)), True
        trial._runner.seed, trial._runner.forced = None, ()
        return trial._try_actions(texts, is_guess)

    def _try_actions(self, texts: list[str], is_guess: bool) -> Explanation:
        """Apply actions to this state until one is illegal or cannot be judged."""
        lines: list[str] = []
        rule, report = None, PathReport()
        for text in texts:
            if lines and (cause := self._unknown_before(text, is_guess)):
                lines.append(f'"{text}" cannot be judged yet: {cause}')
                return Explanation(None, None, "\n".join(lines))
            rule = getattr(self._runner.request, "rule", None)
            report = report_move(self._runner, text)
            try:
                self.apply(text)
            except IllegalAction as error:
                reason = "\n".join([*lines, error.reason, *report.lines])
                return Explanation(False, report.rule or error.rule, reason, report.path)
            lines += [f'"{text}" is legal' + (f", by rule {rule}." if rule else "."), *report.lines]
        return Explanation(True, rule, "\n".join(lines), report.path)

    def _unknown_before(self, text: str, is_guess: bool) -> str | None:
        """What lies between the last action and this one that its side could not foresee."""
        if self.game._ruleset._secrets is not None:
            # Undo stops at just those things: a roll, a revelation and another side's decision.
            is_known = is_guess and self.can_undo
            return None if is_known else "it may depend on a roll or on what is hidden."
        if self.to_act == CHANCE and text.split()[0].casefold() != ROLL.name:
            example = self.legal_actions()[0]
            return f'the {self.decision} roll comes first. Suppose one, such as "{example}".'
        return None

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: object) -> State:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        packed = pickling.pack(self._runner, self._undo)
        return _unpickle, (self.game._ruleset, packed, self.decisions, self._answered)

    def _repr_svg_(self) -> str | None:
        return self.game._ruleset._draw(self.game, None)

    def __repr__(self) -> str:
        now = self.result.level if self.result else f"{self.to_act} to act: {self.decision}"
        return f"<State of {self.game._ruleset.name}, turn {self.turn}, {self.phase}; {now}>"


class View(Knowledge):
    """What one side knows at one moment: no hidden unit, no seed and no future die.

    It is all that a bot or a person is ever given.

    Attributes:
        side: Whose view it is.
        decisions: How many decisions this side has answered so far.
    """

    __slots__ = ()

    def sample(self, rng: Random) -> State:
        """A full state that this side cannot tell from the real one, with fresh dice, for search.

        The secrets are dealt at the start of the current step, which is then played again. The
        state's log starts empty.
        """
        return sample(self, rng)


def sample(view: View, rng: Random, *, match_actions: bool = True) -> State:
    """`View.sample`. Without `match_actions` its legal actions may differ, which shows a leak."""
    state = State(sample_runner(view, rng, match_actions), view.decisions)
    state._answered = {view.side: view.decisions}
    return state


def _unpickle(ruleset: Ruleset, packed: bytes, decisions: int, answered: dict[str, int]) -> State:
    runner, undo = pickling.unpack(ruleset, packed)
    state = State(runner, decisions)
    state._undo, state._answered = undo, answered
    return state


def _blame(runner: Runner, error: Exception, action: str | None = None) -> Exception:
    """The error to raise when a rule fails, with the step, the turn and the action."""
    if isinstance(error, StagingError):
        return StagingError(*error.args)
    if isinstance(error, RuleError):
        blamed = type(error)(*error.args)
    else:
        blamed = RuleError(f"The step {runner.step} failed: {type(error).__name__}: {error}")
    blamed.action = action
    # A player may read this, and the seed would give away all that the game hides.
    is_public = runner.seed is not None and runner.game._ruleset._secrets is None
    seed = f", seed {runner.seed}" if is_public else ""
    after = "" if action is None else f', after "{action}"'
    blamed.add_note(f"Scenario {runner.game.scenario.name}{seed}, turn {runner.game.turn}{after}.")
    return blamed
