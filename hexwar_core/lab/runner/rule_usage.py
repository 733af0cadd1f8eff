"""Counting how often what a variant changed has an effect. Bots' look-ahead is not counted."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, Self

from hexwar_core.engine.actions import Action
from hexwar_core.engine.events import PHASE, EventType
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, GameOver, Roll
from hexwar_core.engine.rules import RuleInfo
from hexwar_core.engine.runner import Runner
from hexwar_core.lab.runner.game_log import GameLog
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.patches import Function, InsertPhase, patched
from hexwar_core.plugin.shared_rules import PROCEDURES
from hexwar_core.rules.dice.tables import Modifier


@dataclass(frozen=True)
class RuleUsage:
    """What a variant has that its baseline lacks.

    Attributes:
        variants: The names of the variants that patch a rule, or switch one off.
        slots: The slots that another part fills.
    """

    variants: list[str]
    slots: list[str]
    options: list[str]
    phases: list[str]
    verbs: list[str]

    @property
    def has_rules(self) -> bool:
        return bool(self.variants or self.slots or self.phases)

    @classmethod
    def between(cls, baseline: Game, variant: Game) -> Self | None:
        """`None` if nothing can be counted, as when only data differs."""
        shared, before = {each.name for each in baseline.variants}, baseline.settings
        patches = [p for each in variant.variants if each.name not in shared for p in each.patches]
        sources = {change.source for change in variant._rulebook.changes}
        verbs = (v for key, v in variant._book._verbs.items() if key not in baseline._book._verbs)
        found = cls(
            variants=sorted(sources - shared),
            slots=sorted(dict(baseline.borrowed.items() ^ variant.borrowed.items())),
            options=[k for k, value in variant.settings.items() if before.get(k, value) != value],
            phases=[patch.phase.name for patch in patches if isinstance(patch, InsertPhase)],
            verbs=[verb.name for verb in verbs],
        )
        return found if any(vars(found).values()) else None


def _position_of(game: Play[Any]) -> Position:
    """Inside a `@cached` function, the game holds a reader of its position."""
    return getattr(game._position, "_position", game._position)


def table_state(game: Play[Any]) -> list[object]:
    """A copy of all that a rule can change."""
    at = _position_of(game)
    return [at.places(), bytes(at.steps), dict(at.marks), dict(at.hex_marks), dict(at.vars)]


def _substance(value: Any) -> Any:
    """A rule's answer, without the modifiers that come to nothing."""
    if not isinstance(value, list):
        return value
    return [each for each in value if not isinstance(each, Modifier) or each.amount]


class UsageLog(GameLog):
    """Counts in `fired` the effects of a variant, and in `tally` the use of its verbs.

    A patched rule has an effect if, without the patch, it would have gone another way. So each
    call is made again on a copy of the game, with the same decisions and dice.
    """

    def __init__(self, runner: Runner, rules: Game, usage: RuleUsage) -> None:
        book = rules._rulebook
        super().__init__(runner, book.table)
        self.fired, self._usage, self._cache = 0, usage, type(self._position.answers)()
        self.tally |= {(kind, verb): 0 for verb in usage.verbs for kind in ("offered", "taken")}
        kept = [change for change in book.changes if change.source not in usage.variants]
        self._without = patched(rules._assembly.table, book.own_changes, kept)
        for info in dict.fromkeys(c.rule for c in book.changes if c.source in usage.variants):
            compare = self._awaited if iscoroutinefunction(info.function) else self._called
            self._wrap(info.function, partial(compare, info))
        for slot in usage.slots:
            self._wrap(PROCEDURES[slot].function, self._counting)
        self.options = _counting(self.options, usage.options, self._fire)

    def answering(self, runner: Runner, request: Decision | Roll, answer: Any, asked: bool) -> None:
        if self._usage.verbs and isinstance(answer, Action):
            offered = runner.actions().verbs if asked else [answer.verb]
            for verb in (verb for verb in offered if verb.name in self._usage.verbs):
                self.tally["offered", verb.name] += 1
                self.tally["taken", verb.name] += verb is answer.verb

    def note(self, type: EventType, rule: str | None, facts: dict[str, Any]) -> None:
        super().note(type, rule, facts)
        self.fired += type is PHASE and facts["phase"] in self._usage.phases

    def _fire(self) -> None:
        self.fired += 1

    def _counting(self, rule: Function, /, *args: Any, **kwargs: Any) -> Any:
        self._fire()
        return rule(*args, **kwargs)

    def _called(self, info: RuleInfo, rule: Function, /, *args: Any, **kwargs: Any) -> Any:
        differs = self._unpatched(info, args[1:], kwargs)
        value = rule(*args, **kwargs)
        self.fired += differs(value, None)
        return value

    async def _awaited(self, info: RuleInfo, rule: Function, /, *args: Any, **kwargs: Any) -> Any:
        differs, asked = self._unpatched(info, args[1:], kwargs), len(self.runner.answers)
        value = await rule(*args, **kwargs)
        self.fired += differs(value, self.runner.answers[asked:])
        return value

    def _unpatched(
        self, info: RuleInfo, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> Callable[[Any, Sequence[Any] | None], bool]:
        """Copy the game now. The function returned says whether the real call went differently."""
        other: Play[Any] = Play(self._ruleset, self.scenario, _position_of(self).copy())
        other._rules, other._position.answers = self._without, self._cache
        own = [copy(each) if isinstance(each, list | dict | set) else each for each in args]

        def differs(value: Any, answers: Sequence[Any] | None) -> bool:
            try:
                usual = self._without.get(info.function, info.function)(other, *own, **kwargs)
                usual = usual if answers is None else _answered(usual, answers)
            except (Exception, GameOver):  # the same decisions do not even fit it
                return True
            return _substance(usual) != _substance(value) or table_state(other) != table_state(self)

        return differs


def _answered(coroutine: Any, answers: Sequence[Any]) -> Any:
    """The value of an `async` rule that takes exactly these answers."""
    left = [*reversed(answers), None]
    try:
        while left:
            coroutine.send(left.pop())
    except StopIteration as stop:
        if not left:
            return stop.value
    raise LookupError("It asks other questions.")


class _CountingOptions:
    """Stands in for a group of options, and calls `note` whenever one of `names` is read."""

    def __init__(self, group: Any, names: Collection[str], note: Callable[[], None]) -> None:
        self._group, self._names, self._note = group, names, note
        for name, value in group:
            if name not in names:
                inner = [n.removeprefix(f"{name}.") for n in names if n.startswith(f"{name}.")]
                setattr(self, name, _counting(value, inner, note))

    def __getattr__(self, name: str) -> Any:
        if name in self._names:
            self._note()
        return getattr(self._group, name)

    def __eq__(self, other: object) -> bool:
        return bool(self._group == getattr(other, "_group", other))

    def __hash__(self) -> int:
        return hash(self._group)


def _counting(group: Any, names: Collection[str], note: Callable[[], None]) -> Any:
    return _CountingOptions(group, names, note) if names and hasattr(group, "model_dump") else group
