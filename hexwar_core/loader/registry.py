"""Finds games, variants and bots through pluggy. Each load has a registry of its own."""

import inspect
import os
import sys
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from hexwar_core.errors import HexwarError, unknown
from hexwar_core.loader import game_paths
from hexwar_core.loader.offers import Offers
from hexwar_core.plugin import hooks
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.importing import blaming_plugin
from hexwar_core.plugin.variants import Variant

INSTALLED = "installed:"
"""Before a name, this means the installed game and never a folder."""

SKIP = "HEXWAR_SKIP_PLUGINS"
"""The environment variable that lists the entry points to leave out."""

_HOOKS = [name for name in vars(hooks) if name.startswith("hexwar_")]


class Found(NamedTuple):
    definition: GameDefinition
    module: ModuleType


class Registry:
    """The installed plugins, and any others given to it.

    Attributes:
        games: The installed games, by name.
        broken: A message for each installed plugin that failed, by its name.
        versions: The version of the distribution that each installed module came in.
    """

    def __init__(self) -> None:
        self._manager = pluggy.PluginManager(hooks.GROUP)
        self._manager.add_hookspecs(hooks)
        self.games: dict[str, Found] = {}
        self.broken: dict[str, str] = {}
        self.versions: dict[str, str] = {}
        self._owners: dict[str, ModuleType] = {}
        self._points: dict[str, str] = {}
        for point in _entry_points():
            self._install(point)
        # Nothing is known of a plugin that did not register, so it might change any game.
        self._unregistered = list(self.broken)
        for module in self._game_plugins():
            self._install_game(module)

    def _install(self, point: EntryPoint) -> None:
        try:
            with blaming_plugin("Importing it"):
                self._register(plugin := point.load())
        except (HexwarError, SystemExit) as error:
            cause = "It called exit()" if isinstance(error, SystemExit) else _sentence(error)
            place = getattr(sys.modules.get(point.module), "__file__", point.value)
            self.broken[point.name] = (
                f'The plugin "{point.name}" ({place}) is broken. {cause}. It might change any '
                f"game, so mend or uninstall it, or set {SKIP}={point.name} to go on without it."
            )
            return
        name = self._manager.get_canonical_name(plugin)
        self._points[name] = point.name
        self.versions[name] = point.dist.version if point.dist else ""

    def _install_game(self, module: ModuleType) -> None:
        name = self._label(module)
        try:
            definition = self._define(module, name)
        except (HexwarError, SystemExit) as error:
            self.broken[name] = f'The game "{name}" is broken. {_sentence(error)}.'
            self._owners.setdefault(name, module)
            return
        if definition is None:
            return
        first = self._owners.setdefault(definition.name, module)
        if game_paths.hides_installed_copy(module, definition.data):
            self.broken[definition.name] = (
                f'Python imports {module.__file__} in place of the installed "{definition.name}". '
                "Give that folder's path to play it, or rename it to play the installed game."
            )
        elif first is module:
            self.games[definition.name] = Found(definition, module)
        else:
            self.games.pop(definition.name, None)
            self.broken[definition.name] = (
                f'The plugins "{self._label(first)}" and "{name}" both define the game '
                f'"{definition.name}". Uninstall one, or name it in {SKIP}.'
            )

    def _register(self, plugin: object) -> None:
        if self._manager.is_registered(plugin):
            return
        try:
            self._manager.register(plugin)
            self._manager.check_pending()
            for hook in _HOOKS:
                if hasattr(plugin, hook) and not self._manager.parse_hookimpl_opts(plugin, hook):
                    raise HexwarError(f"The function {hook} is not marked with @hookimpl.")
            if not self._manager.get_hookcallers(plugin):
                raise HexwarError(
                    "It has no hook. A game needs a `hexwar_game` hook, and an add-on "
                    "`hexwar_variants` or `hexwar_bots`, marked with @hookimpl."
                )
        except (HexwarError, pluggy.PluginValidationError) as error:
            callers = self._manager.get_hookcallers(plugin) or ()
            misspelt = [caller.name for caller in callers if not caller.has_spec()]
            if self._manager.is_registered(plugin):
                self._manager.unregister(plugin)
            cause = unknown("hook", misspelt[0], _HOOKS) if misspelt else str(error)
            raise HexwarError(cause) from None

    def _label(self, plugin: object) -> str:
        """The name of an installed plugin's entry point. A plugin may be any object."""
        name = self._manager.get_canonical_name(plugin)
        return self._points.get(name, name)

    def _game_plugins(self) -> list[Any]:
        every = self._manager.hook.hexwar_game.get_hookimpls()
        return [each.plugin for each in every if not (each.wrapper or each.hookwrapper)]

    def wrapper_files(self) -> list[Path]:
        """The files of the add-ons that wrap `hexwar_game`, each of which may change any game."""
        every = self._manager.hook.hexwar_game.get_hookimpls()
        wrappers = [each.function for each in every if each.wrapper or each.hookwrapper]
        packages = [sys.modules[function.__module__.partition(".")[0]] for function in wrappers]
        return [
            Path(package.__file__ or inspect.getfile(function))
            for package, function in zip(packages, wrappers, strict=True)
        ]

    def _define(self, module: ModuleType, name: object) -> GameDefinition | None:
        """Call `hexwar_game` on one plugin, inside the add-ons' wrappers."""
        others = [plugin for plugin in self._game_plugins() if plugin is not module]
        with blaming_plugin(f"Loading {name}"):
            results = self._manager.subset_hook_caller("hexwar_game", others)()
        match results:
            case []:
                return None
            case [GameDefinition() as definition]:
                return definition
        raise HexwarError(
            f"Loading {name} failed: the hook hexwar_game must return a GameDefinition, and a "
            "wrapper of it a list that holds one."
        )

    def installed(self) -> list[GameDefinition]:
        """Every installed game. It is an error if a broken plugin might be one more."""
        if self.broken:
            raise HexwarError(" ".join(self.broken.values()))
        return [definition for definition, _ in self.games.values()]

    def names(self) -> list[str]:
        """For each installed game, the text by which `find` gives it."""
        return [self.unambiguous(definition.name) for definition in self.installed()]

    def unambiguous(self, name: str) -> str:
        """An installed game's name, after `installed:` if a folder here could be meant by it."""
        definition, module = self.by_name(name)
        is_ambiguous = game_paths.is_other_game(Path(name), module, definition.data)
        return INSTALLED + name if is_ambiguous else name

    def by_name(self, name: str) -> Found:
        """An installed game. Never a path, so a name from a stored file is safe to look up."""
        if name in self.broken:
            raise HexwarError(self.broken[name])
        self._require_add_ons(name)
        if name not in self.games:
            raise HexwarError(" ".join([unknown("game", name, self.games), *self.broken.values()]))
        return self.games[name]

    def find(self, game: str | Path | ModuleType) -> Found:
        """A game by its installed name, its path or its module."""
        if not isinstance(game, str):
            return self._add(game)
        if game.startswith(INSTALLED):
            return self.by_name(game.removeprefix(INSTALLED))
        if game in self.games and self.unambiguous(game) != game:
            raise HexwarError(
                f'"{game}" is both an installed game and a different game in a folder here. Write '
                f"./{game} for the folder, or {INSTALLED}{game} for the installed game."
            )
        is_name = game in self.games or game in self.broken or not game_paths.looks_like_path(game)
        return self.by_name(game) if is_name else self._add(Path(game))

    def _add(self, game: Path | ModuleType) -> Found:
        module = game if isinstance(game, ModuleType) else game_paths.import_game(game)
        for name, found in self.games.items():
            if found.module is module:
                return self.by_name(name)
        try:
            self._register(module)
        except HexwarError as error:
            raise HexwarError(f"{game}: {error}") from None
        definition = self._define(module, game)
        if definition is None:
            raise HexwarError(f"{game} defines no game: it needs a `hexwar_game` hook.")
        self._require_add_ons(definition.name)
        # A working copy replaces the installed game, with that one's variants and bots.
        if (installed := self._owners.get(definition.name, module)) is not module:
            self._manager.unregister(installed)
        self._owners[definition.name] = module
        return Found(definition, module)

    def _require_add_ons(self, game: str) -> None:
        if failed := [self.broken[name] for name in self._unregistered if name != game]:
            raise HexwarError(" ".join(failed))

    def variants(self, game: GameDefinition) -> dict[str, Variant]:
        """The game's own named variants, and those that plugins offer it."""
        return self._offers(game).variants()

    def bots(self, game: GameDefinition) -> dict[str, Callable[[], Any]]:
        """The game's own bots, and those that plugins offer it."""
        return self._offers(game).bots()

    def _offers(self, game: GameDefinition) -> Offers:
        return Offers(self._manager, game, self._owners[game.name], self._label)


def _entry_points() -> list[EntryPoint]:
    points = sorted(entry_points(group=hooks.GROUP), key=lambda point: point.name)
    names, skipped = [p.name for p in points], os.environ.get(SKIP, "").replace(",", " ").split()
    for name in skipped:
        if name not in names:
            raise HexwarError(f"{SKIP}: {unknown('plugin', name, names)}")
    return [point for point in points if point.name not in skipped]


def _sentence(error: BaseException) -> str:
    return " ".join(str(error).split()).rstrip(".")
