"""Why an action is not legal, in words that cite the rule."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.explain.paths import Account, Step, Ways, own_account
from hexwar_core.engine.formatting import say
from hexwar_core.engine.requests import Decision
from hexwar_core.errors import IllegalAction, MalformedAction, nearest
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex

if TYPE_CHECKING:
    from hexwar_core.engine.state import State


@dataclass(frozen=True)
class Explanation:
    """The verdict on some actions in a row.

    Attributes:
        legal: Whether all of them are.
        rule: The rule that forbids the first illegal one, or that allows the last.
        reason: A line for each action, up to the first illegal one.
        path: If the last action told of is a move: each step's `hex`, `cost` and `why`.
    """

    legal: bool
    rule: str | None
    reason: str
    path: tuple[Step, ...] = ()

    def __str__(self) -> str:
        return self.reason


def explain(state: State, actions: str) -> Explanation:
    """Play actions on a state that may be spoilt, and tell of each."""
    lines: list[str] = []
    rule, account = None, Account()
    for text in [part.strip() for part in actions.split(";") if part.strip()] or [""]:
        rule, account = getattr(state._runner.request, "rule", None), _account(state, text)
        try:
            state.apply(text)
        except IllegalAction as error:
            reason = "\n".join([*lines, error.reason, *account.lines])
            return Explanation(False, account.rule or error.rule, reason, account.path)
        lines += [f'"{text}" is legal' + (f", by rule {rule}." if rule else "."), *account.lines]
    return Explanation(True, rule, "\n".join(lines), account.path)


def _account(state: State, text: str) -> Account:
    runner = state._runner
    try:
        action = runner.game._ruleset.action(text)
    except MalformedAction:
        return Account()
    if not isinstance(action.argument, Hex) or not isinstance(runner.request, Decision):
        return Account()
    if (own := own_account(state, action.verb, action.hex)) is not None:
        return own
    legal = runner.actions()
    offered = isinstance(legal.arguments(action.verb), BitSet) or action.verb in legal.verbs
    ways = Ways.behind(state, action.verb) if offered else None
    if ways is None:
        return Account()
    # A rule such as a minimum move may allow what the search did not reach.
    if action in legal and action.hex not in ways.costs():
        return Account(lines=("It is beyond the unit's points, but another rule allows it.",))
    through, refusal = ways.search.through, legal.why_not(action)
    if refusal is not None and through is not None and through.why_not(action.hex) == refusal:
        return Account()  # the hex itself is barred, so no path matters
    return ways.account(action.hex)


def refuse(action: Action, decision: Decision, legal: Actions) -> IllegalAction:
    refusal = legal.why_not(action)
    if refusal is None:
        rule = decision.rule
        verbs = ", ".join(verb.name for verb in legal.verbs)
        reason = f'it is not among {decision.side}\'s choices for "{decision.kind}" ({verbs})'
    else:
        rule, reason = refusal.rule, f"{say(action.argument)} {refusal.reason}"
    cited = f", by rule {rule}" if rule else ""
    hint = f'The nearest legal action is "{_closest(action, legal)}".'
    return IllegalAction(f'"{action}" is not legal: {reason}{cited}. {hint}', rule)


def _closest(action: Action, legal: Actions) -> str | None:
    alike = [other for other in legal if other.verb is action.verb]
    if alike and isinstance(action.argument, Hex):
        return str(min(alike, key=lambda other: action.hex.distance(other.hex)))
    return nearest(str(action), map(str, alike or legal))
