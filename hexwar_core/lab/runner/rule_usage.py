"""Counting how often a game uses what a variant changed. Bots' look-ahead is not counted."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine import events
from hexwar_core.engine.play import Play
from hexwar_core.engine.state import State
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.patches import InsertPhase, full_name
from hexwar_core.plugin.shared_rules import PROCEDURES


@dataclass(frozen=True)
class RuleUsage:
    """The rules that a variant patches, the options that it sets and the phases that it adds."""

    rules: tuple[str, ...]
    options: tuple[str, ...]
    phases: tuple[str, ...]

    @property
    def has_rules(self) -> bool:
        return bool(self.rules or self.phases)

    @classmethod
    def between(cls, baseline: Game, variant: Game) -> RuleUsage | None:
        """`None` if nothing can be counted, as when only data differs."""
        shared = {each.name for each in baseline.variants}
        patches = [(v.name, p) for v in variant.variants if v.name not in shared for p in v.patches]
        added = {name for name, _ in patches}
        rules = [each.rule for each in variant._rulebook.changes if each.source in added]
        swapped = dict(baseline.borrowed.items() ^ variant.borrowed.items())
        rules += [PROCEDURES[slot] for slot in sorted(swapped)]
        before = baseline.settings
        found = cls(
            tuple(dict.fromkeys(map(full_name, rules))),
            tuple(
                name for name, value in variant.settings.items() if before.get(name, value) != value
            ),
            tuple(p.phase.name for _, p in patches if isinstance(p, InsertPhase)),
        )
        return found if found.rules or found.options or found.phases else None

    def attach(self, game: Play[Any]) -> Callable[[State], int]:
        """Start counting in one game in play. The function returned gives the count at the end."""
        count = 0

        def note() -> None:
            nonlocal count
            count += 1

        def counted(function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*args: Any, **kwargs: Any) -> Any:
                note()
                return function(*args, **kwargs)

            return call

        def total(state: State) -> int:
            opened = (e for e in state.events if e.type is events.PHASE) if self.phases else ()
            return count + sum(event.facts["phase"] in self.phases for event in opened)

        ruleset = game._ruleset
        assert isinstance(ruleset, Game)
        changed = [
            each.function for each in ruleset._rulebook.every if full_name(each) in self.rules
        ]
        table = ruleset._rulebook.table
        game._rules = {**table, **{f: counted(table.get(f, f)) for f in changed}}
        game.options = _counting(game.options, self.options, note)
        return total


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
