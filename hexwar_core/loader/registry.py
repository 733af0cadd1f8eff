"""Finds games, variants and bots through pluggy. Each load has a registry of its own."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from hexwar_core.data.paths import namesakes
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.plugin import hooks
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.importing import GAME_FILE, blaming_plugin, import_game
from hexwar_core.plugin.variants import Variant

T = TypeVar("T")


class Registry:
    """The installed plugins, and any others given to it.

    Attributes:
        broken: The installed plugins that failed to import, and why. The others still work.
        versions: The version of the distribution that each installed module came in.
    """

    def __init__(self) -> None:
        self._manager = pluggy.PluginManager(hooks.GROUP)
        self._manager.add_hookspecs(hooks)
        self.broken: dict[str, str] = {}
        self.versions: dict[str, str] = {}
        self._games: dict[str, tuple[GameDefinition, ModuleType]] = {}
        for point in sorted(entry_points(group=hooks.GROUP), key=lambda point: point.name):
            try:
                self._install(point)
            except (Exception, SystemExit) as error:
                self.broken[point.name] = " ".join(f"{type(error).__name__}: {error}".split())

    def _install(self, point: EntryPoint) -> None:
        module = point.load()
        try:
            definition = self._register(module)
            if definition is not None:
                _, first = self._games.setdefault(definition.name, (definition, module))
                if first is not module:
                    raise HexwarError(f'{first.__name__} defines "{definition.name}" already.')
        except BaseException:
            if self._manager.is_registered(module):
                self._manager.unregister(module)
            raise
        self.versions[self._name(module)] = point.dist.version if point.dist else ""

    def _name(self, plugin: object) -> str:
        """A plugin may be any object, and only a module is sure to have a `__name__`."""
        return self._manager.get_canonical_name(plugin)

    def _register(self, module: ModuleType) -> GameDefinition | None:
        if not self._manager.is_registered(module):
            self._manager.register(module)
        for caller in self._manager.get_hookcallers(module) or ():
            if caller.spec is None and not all(i.optionalhook for i in caller.get_hookimpls()):
                names = [name for name in vars(hooks) if name.startswith("hexwar_")]
                raise HexwarError(unknown("hook", caller.name, names))
        for hook in self._manager.hook.hexwar_game.get_hookimpls():
            if hook.plugin is module and isinstance(found := hook.function(), GameDefinition):
                return found
        return None

    def installed(self) -> list[GameDefinition]:
        return [definition for definition, _ in self._games.values()]

    def by_name(self, name: str) -> tuple[GameDefinition, ModuleType]:
        """An installed game. Never a path, so a name from a stored file is safe to look up."""
        if name in self._games:
            return self._games[name]
        if name in self.broken:
            raise HexwarError(f'The plugin "{name}" failed to import: {self.broken[name]}')
        raise HexwarError(unknown("game", name, self._games))

    def find(self, game: str | Path | ModuleType) -> tuple[GameDefinition, ModuleType]:
        """A game by its installed name, its path or its module."""
        if isinstance(game, ModuleType):
            module = game
        elif isinstance(game, str) and (game in self._games or not _looks_like_path(game)):
            return self.by_name(game)
        else:
            module = import_game(Path(game))
        with blaming_plugin(f"Loading {game}"):
            definition = self._register(module)
        if definition is None:
            raise HexwarError(f"{game} defines no game: it needs a `hexwar_game` hook.")
        # A working copy of an installed game brings its own variants and bots.
        _, twin = self._games.get(definition.name, (None, module))
        if twin is not module:
            self._manager.unregister(twin)
        return definition, sys.modules.get(module.__name__, module)

    def variants(self, game: GameDefinition) -> dict[str, Variant]:
        with blaming_plugin(f"Listing the variants of {game.name}"):
            own = _by_name(game.variants)
        return own | self.collect("hexwar_variants", game.name, _by_name)

    def bots(self, game: GameDefinition) -> dict[str, Callable[[], Any]]:
        return {**game.bots, **self.collect("hexwar_bots", game.name, dict)}

    def collect(self, hook: str, game: str, read: Callable[[Any], dict[str, T]]) -> dict[str, T]:
        """What the plugins offer a game, by name. One that fails stops only its own game."""
        found: dict[str, T] = {}
        every, failed = getattr(self._manager.hook, hook).get_hookimpls(), []
        plain = [each for each in every if not (each.wrapper or each.hookwrapper)]
        for each in plain:
            owner = self._name(each.plugin)
            try:
                with blaming_plugin(f"The hook {hook}"):
                    found |= read(each.function(*[game for _ in each.argnames]) or ())
            except HexwarError as error:
                _, own = self._games.get(game, (None, None))
                if each.plugin is own or owner not in self.versions:
                    raise
                self.broken[owner] = str(error)
                failed.append(each.plugin)
        if len(plain) < len(every):
            # Only pluggy's own call runs wrappers. The first of its results takes precedence.
            with blaming_plugin(f"A wrapper of the hook {hook}"):
                results = self._manager.subset_hook_caller(hook, failed)(game=game)
                found = {k: v for result in reversed(results) for k, v in read(result).items()}
        return found


def _by_name(variants: Iterable[Variant]) -> dict[str, Variant]:
    return {variant.name: variant for variant in variants}


def _looks_like_path(text: str) -> bool:
    path = Path(text)
    is_game = any(namesakes(path, name) for name in ("__init__.py", GAME_FILE))
    return path.suffix.lower() in (".py", ".toml") or path.name != text or is_game
