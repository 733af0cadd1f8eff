"""Why an action is not legal, in words that cite the rule."""

from __future__ import annotations

from dataclasses import dataclass

from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.explain.paths import Step
from hexwar_core.engine.formatting import say
from hexwar_core.engine.requests import Decision
from hexwar_core.errors import IllegalAction, nearest
from hexwar_core.grid.board import Hex


@dataclass(frozen=True)
class Explanation:
    """The verdict on some actions in a row.

    Attributes:
        legal: Whether all of them are; `None` if that depends on a roll or on a secret.
        rule: The rule that forbids the first illegal one, or that allows the last.
        reason: A line for each action, up to the first illegal one.
        path: If the last action listed is a move: each step's `hex`, `cost` and `why`.
    """

    legal: bool | None
    rule: str | None
    reason: str
    path: tuple[Step, ...] = ()

    def __str__(self) -> str:
        return self.reason


def refuse(action: Action, decision: Decision, legal: Actions) -> IllegalAction:
    """The error for an illegal action, with its rule and the nearest legal action."""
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


def _closest(action: Action, legal: Actions) -> str:
    alike = [other for other in legal if other.verb is action.verb]
    if alike and isinstance(action.argument, Hex):
        return str(min(alike, key=lambda other: action.hex.distance(other.hex)))
    return nearest(str(action), map(str, alike or legal)) or str((alike or legal)[0])
