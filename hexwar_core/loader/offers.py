"""A game's variants and bots: its own, and those that plugins offer. No two may share a name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pluggy

from hexwar_core.errors import HexwarError
from hexwar_core.gamefile.bot import ClassicBot
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.house_rules import house_rules
from hexwar_core.plugin.importing import blaming_plugin
from hexwar_core.plugin.variants import Variant

BUILT_IN_BOTS = ("random", "human", "search")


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

    def variants(self) -> dict[str, Variant]:
        own = self._merge("variant", self.game.variants)
        return own | {
            name: rule for name, rule in house_rules(self.game).items() if name not in own
        }

    def bots(self) -> dict[str, Callable[[], Any]]:
        found = self._merge("bot", self.game.bots)
        for name in found:
            if name.partition(":")[0] in BUILT_IN_BOTS:
                defined = ["the game itself"] if name in self.game.bots else []
                raise self._clash("bot", name, ["hexwar", *defined])
        return found

    def _merge(self, kind: str, defined: object) -> dict[str, Any]:
        with blaming_plugin(f"Listing the {kind}s of {self.game.name}"):
            own = _entries(kind, defined)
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
        """The plugins that offer a name. pluggy's results do not say, so each is asked alone."""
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
    """Variants come as a list, and bots by name."""
    return [(v.name, v) for v in offered] if kind == "variant" else list(dict(offered).items())
