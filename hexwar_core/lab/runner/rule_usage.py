"""Counting how often what a variant changed has an effect. Bots' look-ahead is not counted."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

from hexwar_core.engine import events
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import GameOver
from hexwar_core.engine.rules import RuleInfo
from hexwar_core.engine.state import State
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

    variants: tuple[str, ...]
    slots: tuple[str, ...]
    options: tuple[str, ...]
    phases: tuple[str, ...]
    verbs: tuple[str, ...]

    @property
    def has_rules(self) -> bool:
        return bool(self.variants or self.slots or self.phases)

    @classmethod
    def between(cls, baseline: Game, variant: Game) -> RuleUsage | None:
        """`None` if nothing can be counted, as when only data differs."""
        shared, before = {each.name for each in baseline.variants}, baseline.settings
        patches = [p for each in variant.variants if each.name not in shared for p in each.patches]
        found = cls(
            tuple(sorted({change.source for change in variant._rulebook.changes} - shared)),
            tuple(sorted(dict(baseline.borrowed.items() ^ variant.borrowed.items()))),
            tuple(
                key for key, value in variant.settings.items() if before.get(key, value) != value
            ),
            tuple(patch.phase.name for patch in patches if isinstance(patch, InsertPhase)),
            tuple(
                v.name
                for key, v in variant._book._verbs.items()
                if key not in baseline._book._verbs
            ),
        )
        return found if any(vars(found).values()) else None

    def attach(self, game: GameLog, rules: Game) -> Callable[[State], int]:
        """Start counting in one game in play. The function returned gives the count at the end."""
        book, counter = rules._rulebook, _Effects(game)
        kept = [change for change in book.changes if change.source not in self.variants]
        counter.without = patched(rules._assembly.table, book.own_changes, kept)
        game._rules = book.table
        for info in dict.fromkeys(c.rule for c in book.changes if c.source in self.variants):
            is_async = iscoroutinefunction(info.function)
            compare = counter.comparing_async if is_async else counter.comparing
            game._wrap(info.function, partial(compare, info))
        for slot in self.slots:
            game._wrap(PROCEDURES[slot].function, counter.counting)
        game.options = _counting(game.options, self.options, counter.note)

        def total(state: State) -> int:
            opened = (e for e in state.events if e.type is events.PHASE) if self.phases else ()
            return counter.count + sum(event.facts["phase"] in self.phases for event in opened)

        return total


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


class _Effects:
    """A patched rule has an effect if, without the patch, it would have gone another way.

    So each call is made again on a copy of the game, with the same decisions and dice.
    """

    def __init__(self, game: GameLog) -> None:
        self._game, self.count = game, 0
        self.without: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._cache = type(game._position.answers)()

    def note(self) -> None:
        self.count += 1

    def counting(self, rule: Function, /, *args: Any, **kwargs: Any) -> Any:
        self.note()
        return rule(*args, **kwargs)

    def comparing(
        self, info: RuleInfo, rule: Function, game: GameLog, /, *args: Any, **kwargs: Any
    ) -> Any:
        differs = self._unpatched(info, args, kwargs)
        value = rule(game, *args, **kwargs)
        self.count += differs(value, None)
        return value

    async def comparing_async(
        self, info: RuleInfo, rule: Function, game: GameLog, /, *args: Any, **kwargs: Any
    ) -> Any:
        differs, asked = self._unpatched(info, args, kwargs), len(game.runner.answers)
        value = await rule(game, *args, **kwargs)
        self.count += differs(value, game.runner.answers[asked:])
        return value

    def _unpatched(
        self, info: RuleInfo, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> Callable[[Any, Sequence[Any] | None], bool]:
        """Copy the game now. The function returned says whether the real call went differently."""
        game = self._game
        other: Play[Any] = Play(game._ruleset, game.scenario, _position_of(game).copy())
        other._rules, other._position.answers = self.without, self._cache
        own = [copy(each) if isinstance(each, list | dict | set) else each for each in args]

        def differs(value: Any, answers: Sequence[Any] | None) -> bool:
            try:
                usual = self.without.get(info.function, info.function)(other, *own, **kwargs)
                usual = usual if answers is None else _answered(usual, answers)
            except (Exception, GameOver):  # the same decisions do not even fit it
                return True
            return _substance(usual) != _substance(value) or table_state(other) != table_state(game)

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
