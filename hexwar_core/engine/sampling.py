"""`View.sample`: deal the secrets at the checkpoint, and replay only what the side has seen.

Dealing after the replay would leave the truth in the step's local variables.
"""

from collections import deque
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.formatting import FACE_DOWN
from hexwar_core.engine.knowledge import Knowledge
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner, StepEnded
from hexwar_core.errors import HexwarError
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex

_DEALS = 5000
_EVEN_DEALS = 200
"""After this many deals, guesses of unseen answers favour the context, as rare ones need."""

_STEERED = 0.8

_UNSEEN_ANSWERS = 500


def sample_runner(view: Knowledge, rng: Random, match_actions: bool) -> Runner:
    """A game that fits a view, with guessed secrets, a fresh seed and an empty log."""
    if view._ruleset._secrets is None:
        runner = _without_secrets(view, rng)
    else:
        runner = _dealt(view, rng, match_actions)
    runner.listen(None, None)
    return runner


def _fresh_checkpoint(view: Knowledge) -> Play[Any]:
    checkpoint = view._checkpoint.copy()
    checkpoint.detach()
    return Play(view._ruleset, view._scenario, checkpoint)


def _new_runner(start: Play[Any], rng: Random) -> Runner:
    return Runner(start._ruleset, start.scenario, start._position, rng.getrandbits(64))


def _without_secrets(view: Knowledge, rng: Random) -> Runner:
    runner = _new_runner(_fresh_checkpoint(view), rng)
    runner.replay(view._answers)
    return runner


def _seen_answers(view: Knowledge) -> list[Any]:
    real, seen = Runner(view._ruleset, view._scenario, view._checkpoint, None), []
    real.replay(())
    for answer in view._answers:
        if real.request is not None and real.request.is_seen_by(view.side):
            seen.append(answer)
        real.feed(answer)
    return seen


def _dealt(view: Knowledge, rng: Random, match_actions: bool) -> Runner:
    secrets = view._ruleset._secrets
    assert secrets is not None
    seen, shown = _seen_answers(view), view.to_dict()

    def fits(runner: Runner) -> bool:
        guessed = Knowledge(runner, view.side, view.decisions)
        if (guessed.to_act, guessed.decision) != (view.to_act, view.decision):
            return False
        if match_actions and guessed.legal_actions() != view.legal_actions():
            return False
        return guessed.to_dict() == shown

    def steered(legal: Actions) -> Action | None:
        return _likely_action(legal, view.context.values(), view._hidden, rng)

    for number in range(_DEALS):
        guess = rng.choice if number < _EVEN_DEALS else steered
        start = _fresh_checkpoint(view)
        unknown = secrets.hidden(start, view.side) & BitSet(view._hidden, view._ruleset.units)
        secrets.deal(start, view.game, view.side, rng)
        runner = _new_runner(start, rng)
        try:
            if _replay_until_fit(runner, view.side, fits, deque(seen), unknown, rng, guess):
                return runner
        except StepEnded:
            continue
    raise HexwarError(f'No deal of the secrets fitted {view.side}\'s view of "{view.decision}".')


def _replay_until_fit(
    runner: Runner,
    side: str,
    fits: Callable[[Runner], bool],
    seen: deque[Any],
    unknown: BitSet[Any],
    rng: Random,
    guess: Callable[[Actions], Action | None],
) -> bool:
    """Give the seen answers again and draw the others anew, until the view is the same."""
    runner.replay(())
    for _ in range(len(seen) + _UNSEEN_ANSWERS):
        if not seen and fits(runner):
            return True
        request, answer = runner.request, None
        if request is None:
            return False
        if request.is_seen_by(side):
            answer = _seen_answer(seen.popleft(), runner, unknown, rng) if seen else None
        elif isinstance(request, Roll):
            answer = request.dice.pick(rng.getrandbits(64))
        elif runner.actions():
            answer = guess(runner.actions())
        if answer is None:
            return False
        runner.feed(answer)
        runner.answers += (answer,)
    return False


def _likely_action(legal: Actions, facts: Iterable[Any], hidden: int, rng: Random) -> Action | None:
    """Usually an action that names a unit or hex of the context; otherwise a random one."""

    def shown(thing: Any) -> Any:
        return FACE_DOWN if isinstance(thing, Unit) and hidden >> thing.index & 1 else thing

    leads = []
    for fact in facts:
        named = [x for x in (fact if type(fact) is tuple else (fact,)) if isinstance(x, Unit | Hex)]
        options = ([a for a in legal if shown(a.argument) is each] for each in named)
        leads += next(filter(None, options), [])
    if leads and rng.random() < _STEERED:
        return rng.choice(leads)
    verb = rng.choice(legal.verbs)
    return legal.find(verb, rng.choice(legal.arguments(verb)))


def _seen_answer(answer: Any, runner: Runner, unknown: BitSet[Any], rng: Random) -> Any:
    """A seen answer in a dealt state, or `None` if it does not fit there."""
    request = runner.request
    if isinstance(answer, Action):
        return (
            _equivalent_action(answer, runner.actions(), unknown, rng)
            if isinstance(request, Decision)
            else None
        )
    return answer if isinstance(request, Roll) and answer in request.dice.faces else None


def _equivalent_action(
    answer: Action, legal: Actions, unknown: BitSet[Any], rng: Random
) -> Action | None:
    """An answer that named a face-down unit may name any of those that were dealt anew."""
    argument = answer.argument
    if isinstance(argument, Unit) and argument in unknown:
        candidates = [unit for unit in legal.arguments(answer.verb) if unit in unknown]
        if not candidates:
            return None
        argument = rng.choice(candidates)
    return legal.find(answer.verb, argument)
