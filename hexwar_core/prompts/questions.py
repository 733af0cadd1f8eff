"""A decision as a plain sentence, with a label for each action and a reason for each refusal."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, Literal, cast, get_args

from hexwar_core.engine.actions import Action, Verb
from hexwar_core.engine.formatting import say, tell, title_case
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Decision
from hexwar_core.engine.rules import RuleInfo
from hexwar_core.engine.state import View
from hexwar_core.engine.verbs import END, SELECT, TARGET
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.game import Game
from hexwar_core.render.style import Style
from hexwar_core.rules.attacks import able_to_attack, ready_units

Span = Literal["phase", "turn", "game"]
SPANS = get_args(Span)
"""How much of a person's play may be handed to the bot."""


def span_now(span: str, game: Play[Any]) -> object:
    """A value that stays the same for as long as a span lasts."""
    return {"phase": (game.turn, game._position.side, game.phase), "turn": game.turn}.get(span)


@cache
def defaults() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "defaults.toml").read_text(encoding="utf-8"))


def _filled(templates: str | list[str], facts: Mapping[str, Any]) -> str:
    """The first template that has all its facts, or nothing."""
    for template in [templates] if isinstance(templates, str) else templates:
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            return tell(template, facts)
    return ""


def named_in(view: View) -> Iterator[Unit | Hex]:
    """The hexes and the identified units that the pending decision is about."""
    for fact in view.context.values():
        for each in fact if isinstance(fact, tuple | list | BitSet) else [fact]:
            if isinstance(each, Hex) or (isinstance(each, Unit) and each.index >= 0):
                yield each


def unit_text(game: Play[Any], unit: Unit, *, placed: bool = True) -> str:
    """The id by which an action names a unit, any other name, its values, markers and hex."""
    name = f"({unit.name})" if unit.name.replace(" ", "-") != unit.id else ""
    place = f"in {say(game.hex(unit))}" if placed and game.on_map(unit) else ""
    values = unit.face(game.steps(unit) or unit.steps, markers := game.markers(unit))
    return " ".join(filter(None, [unit.id, name, values, *markers, place]))


class Question:
    """The decision that is put to a view's side."""

    def __init__(self, view: View, style: Style) -> None:
        self.view, self.style, self.kind = view, style, str(view.decision)
        self.legal = view.legal_actions()
        self._rule: str | None = getattr(view._request, "rule", None)

    @property
    def wording(self) -> str:
        """The game's own sentence or the shared one. It is empty if neither fits."""
        known = (self.style.prompts, defaults()["prompts"])
        found = (_filled(prompts.get(self.kind, []), self.view.context) for prompts in known)
        return next(filter(None, found), "")

    @property
    def text(self) -> str:
        facts = (
            f"{name}: {say(fact)}".replace("_", " ") for name, fact in self.view.context.items()
        )
        about = "; ".join(facts)
        text = self.wording or f"Make your choice for {self.kind}{f' ({about})' * bool(about)}."
        return f"{text} {self.duty}".strip()

    @property
    def rule(self) -> str:
        """The rule that gives the choice, with its title."""
        return self._cited(self._rule, self.wording)

    def _cited(self, id: str | None, subject: str) -> str:
        """Of several rules with one id, it quotes one only if its module or its words fit."""
        offers = cast("Decision", self.view._request).offers
        home = getattr(offers, "func", offers).__module__
        words = {word for word in subject.split() if len(word) > 3}

        def fit(info: RuleInfo) -> tuple[bool, int]:
            return info.function.__module__ == home, len(words & set(info.title.split()))

        rules = [r for r in cast("Game", self.view._ruleset)._rulebook.in_force if r.id == id]
        fitting = [info for info in rules if len(rules) == 1 or any(fit(info))]
        best = max(fitting, key=fit, default=None)
        return f"Rule {id}: {best.title}." if best else f"Rule {id}." * bool(id)

    @property
    def duty(self) -> str:
        """What must be done first, if the phase cannot be ended."""
        game, legal = self.view.game, self.legal
        if END in legal.verbs:
            return ""
        if self.kind == "target" and not self.view.context:
            ready = ready_units(game)
            attacks = (
                f"{say(list(able_to_attack(game, ready, hex)))} against {say(hex)}"
                for hex in legal.arguments(TARGET)
            )
            return f"The phase cannot end while these attacks are open: {'; '.join(attacks)}."
        waiting = list(legal.arguments(SELECT)) if self.kind == "mover" else []
        return f"The phase cannot end yet, because of {say(waiting)}." if waiting else ""

    def label(self, verb: Verb, argument: object = None) -> str:
        """What a button says. `argument` is a word or a number, if the verb takes one."""
        words = title_case(argument) if isinstance(argument, str) else argument
        labels = defaults()["verbs"] | self.style.verbs
        template = labels.get(f"{self.kind}.{verb}") or labels.get(verb.name, [])
        plain = f"{verb.name.replace('_', ' ').capitalize()} {'' if words is None else words}"
        return _filled(template, {"it": "" if words is None else words}).strip() or plain.strip()

    def describe(self, action: Action) -> str:
        if isinstance(action.argument, Unit | Hex):
            return f"{self.label(action.verb)}: {say(action.argument)}"
        return self.label(action.verb, action.argument)

    def refusal(self, action: Action) -> str:
        """Why an action is not legal, and the rule that says so."""
        if (refusal := self.legal.why_not(action)) is None:
            return f"That is not among your choices now. {self.duty or self.rule}"
        cited = self._cited(refusal.rule, refusal.reason)
        return f"{say(action.argument)} {refusal.reason}. {cited}".strip()
