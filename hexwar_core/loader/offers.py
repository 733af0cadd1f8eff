"""A game's variants, bots, metrics and scenario files: its own, and those that plugins offer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pluggy

from hexwar_core.errors import HexwarError
from hexwar_core.gamefile.bot import ClassicBot
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.house_rules import house_rules
from hexwar_core.plugin.importing import blaming_plugin
from hexwar_core.plugin.variants import with_declarations

BUILT_IN_BOTS = ("random", "human", "search")

KINDS = ("variant", "bot", "metric", "scenario")
"""What a plugin can offer one game. Each has a hook `hexwar_KINDs`. No two may share a name."""


@dataclass(frozen=True)
class Offers:
    """What the plugins in `manager` have for a game.

    Attributes:
        owner: The plugin that defines the game.
        label: Gives a plugin's name for a message.
    """

    manager: pluggy.PluginManager
    game: GameDefinition
    owner: object
    label: Callable[[object], str]

    def by_name(self, kind: str) -> dict[str, Any]:
        """All that the game has of one of the `KINDS`."""
        found = self._merge(kind)
        for name in found if kind == "bot" else ():
            if name.partition(":")[0] in BUILT_IN_BOTS:
                defined = ["the game itself"] if name in self.game.bots else []
                raise self._clash("bot", name, ["hexwar", *defined])
        if kind != "variant":
            return found
        house = {name: rule for name, rule in house_rules(self.game).items() if name not in found}
        return {name: with_declarations(each) for name, each in found.items()} | house

    def names_from(self, plugin: object, kind: str) -> list[str]:
        """What one plugin offers. pluggy's results do not say, so it is asked alone."""
        own = self._own(kind) if plugin is self.owner else []
        return list(dict([*own, *self._call(kind, self.manager.get_plugins() - {plugin})]))

    def _own(self, kind: str) -> list[tuple[str, Any]]:
        with blaming_plugin(f"Listing the {kind}s of {self.game.name}"):
            return _entries(
                kind, {"variant": self.game.variants, "bot": self.game.bots}.get(kind, ())
            )

    def _merge(self, kind: str) -> dict[str, Any]:
        own = self._own(kind)
        found: dict[str, Any] = {}
        for name, value in [*own, *self._call(kind)]:
            if found.get(name, value) is not value and not self._gives_way(name, found[name]):
                raise self._clash(kind, name, ["the game itself"] if name in dict(own) else [])
            found[name] = value
        return found

    def _gives_way(self, name: str, earlier: object) -> bool:
        """A classic game's own plugin may put its bot in place of the stock one."""
        return earlier is ClassicBot and self._offering("bot", name) == [self.owner]

    def _call(self, kind: str, without: Iterable[object] = ()) -> list[tuple[str, Any]]:
        hook = f"hexwar_{kind}s"
        with blaming_plugin(f"The hook {hook} for {self.game.name}"):
            results = self.manager.subset_hook_caller(hook, without)(game=self.game.name)
            return [entry for result in reversed(results) for entry in _entries(kind, result)]

    def _offering(self, kind: str, name: str) -> list[object]:
        """The plugins whose hooks offer a name."""
        plugins = self.manager.get_plugins()
        return [each for each in plugins if name in dict(self._call(kind, plugins - {each}))]

    def _clash(self, kind: str, name: str, others: list[str]) -> HexwarError:
        plugins = sorted(
            "the game's own hook" if plugin is self.owner else f'the plugin "{self.label(plugin)}"'
            for plugin in self._offering(kind, name)
        )
        sources = " and ".join([*others, *plugins]) or "a hook wrapper"
        return HexwarError(
            f'{self.game.name} has more than one {kind} called "{name}", from {sources}. '
            "Give each a name of its own."
        )


def _entries(kind: str, offered: Any) -> list[tuple[str, Any]]:
    """Variants and scenarios come as lists, and the other kinds by name."""
    if kind == "scenario":
        return [(Path(file).stem, Path(file)) for file in offered]
    return [(v.name, v) for v in offered] if kind == "variant" else list(dict(offered).items())
