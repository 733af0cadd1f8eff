"""Finds games and add-ons through pluggy. Each load has a registry of its own."""

import inspect
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from hexwar_core.errors import HexwarError, located, unknown
from hexwar_core.loader import game_paths
from hexwar_core.loader.installed import SKIP, Plugin, installed_plugins
from hexwar_core.loader.offers import KINDS, Offers
from hexwar_core.plugin import hooks
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.importing import blaming_plugin

INSTALLED = "installed:"
"""Before a name, this means the installed game and never a folder."""

STOCK = "stock"
"""The donor that lends the stock rules."""

_HOOKS = [name for name in vars(hooks) if name.startswith("hexwar_")]


class Found(NamedTuple):
    definition: GameDefinition
    module: ModuleType


class Registry:
    """The installed plugins, and any others given to it.

    Attributes:
        plugins: Every installed plugin, even if it is broken or switched off.
        games: The installed games, by name.
        donors: The installed donors that are not games, by name.
        owners: The plugin that defines each game and donor.
        broken: A message for each installed plugin, game or donor that failed, by its name.
    """

    def __init__(self) -> None:
        self._manager = pluggy.PluginManager(hooks.GROUP)
        self._manager.add_hookspecs(hooks)
        self.plugins = installed_plugins()
        self.games: dict[str, Found] = {}
        self.donors: dict[str, Found] = {}
        self.broken: dict[str, str] = {}
        self.owners: dict[str, ModuleType] = {}
        for plugin in (each for each in self.plugins if not each.is_skipped):
            self._install(plugin)
        # Nothing is known of a plugin that did not register, so it might change any game.
        self._unregistered = list(self.broken)
        for module in self._plugins_with("hexwar_game"):
            self._install_game(module)
        for module in self._plugins_with("hexwar_parts"):
            self._install_donors(module)

    def _install(self, plugin: Plugin) -> None:
        try:
            with blaming_plugin("Loading it"):
                self._register(code := plugin.load())
            plugin.code = code
        except (HexwarError, SystemExit) as error:
            cause = "It called exit()" if isinstance(error, SystemExit) else _sentence(error)
            self.broken[plugin.name] = (
                f'The plugin "{plugin.name}" ({plugin.distribution} {plugin.version}) cannot be '
                f"used. {cause}. It might change any game, so mend, replace or uninstall it, or "
                f"set {SKIP}={plugin.name} to go on without it."
            )

    def _install_game(self, module: ModuleType) -> None:
        name = self._label(module)
        try:
            definition = self._define(module, name)
        except (HexwarError, SystemExit) as error:
            self.broken[name] = f'The game "{name}" is broken. {_sentence(error)}.'
            self.owners.setdefault(name, module)
            return
        if definition is None:
            return
        if game_paths.hides_installed_copy(module, definition.data):
            self.owners.setdefault(definition.name, module)
            self.broken[definition.name] = (
                f'Python imports {module.__file__} in place of the installed "{definition.name}". '
                "Give that folder's path to play it, or rename it to play the installed game."
            )
        else:
            self._claim(self.games, Found(definition, module))

    def _install_donors(self, module: ModuleType) -> None:
        name = self._label(module)
        try:
            with blaming_plugin("The hook hexwar_parts"):
                for each in chain(*self._call_alone("hexwar_parts", module)):
                    if not isinstance(each, GameDefinition) or each.sides or each.name == STOCK:
                        raise HexwarError(f'It may lend only from `donor`, and not as "{STOCK}".')
                    self._claim(self.donors, Found(each, module))
        except (HexwarError, SystemExit) as error:
            self.broken[name] = f'The plugin "{name}" is broken. {_sentence(error)}.'

    def _claim(self, table: dict[str, Found], found: Found) -> None:
        """Give a game or a donor its name. If another has that name, neither gets it."""
        if (name := found.definition.name) not in self.owners:
            table[name], self.owners[name] = found, found.module
            return
        self.games.pop(name, None)
        self.donors.pop(name, None)
        self.broken[name] = (
            f'The plugins "{self._label(self.owners[name])}" and "{self._label(found.module)}" '
            f'both define "{name}". Uninstall one, or name it in {SKIP}.'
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
                    "It has no hook. A game needs a `hexwar_game` hook, and an add-on one such as "
                    "`hexwar_variants`, marked with @hookimpl."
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
        names = (each.name for each in self.plugins if each.code is plugin)
        return next(names, self._manager.get_canonical_name(plugin))

    def _plugins_with(self, hook: str, *, wrapper: bool = False) -> list[Any]:
        every = getattr(self._manager.hook, hook).get_hookimpls()
        return [each.plugin for each in every if bool(each.wrapper or each.hookwrapper) == wrapper]

    def _call_alone(self, hook: str, plugin: object) -> Any:
        """Call a hook on one plugin, inside the add-ons' wrappers."""
        others = [each for each in self._plugins_with(hook) if each is not plugin]
        return self._manager.subset_hook_caller(hook, others)()

    def wrapped_by(self, plugin: Plugin) -> list[str]:
        return [hook for hook in _HOOKS if plugin.code in self._plugins_with(hook, wrapper=True)]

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
        with blaming_plugin(f"Loading {name}"):
            results = self._call_alone("hexwar_game", module)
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
            if any(plugin.is_skipped and plugin.name == name for plugin in self.plugins):
                raise HexwarError(f'"{name}" is switched off, by {SKIP} or --skip-plugin.')
            cause = unknown("game", name, self.games)
            if game_paths.holds_game(Path()):
                cause = f'No game "{name}" is installed. For the game in this folder, write ".".'
            raise HexwarError(" ".join([cause, *self.broken.values()]))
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
        with located(game):
            self._register(module)
        definition = self._define(module, game)
        if definition is None:
            raise HexwarError(f"{game} defines no game: it needs a `hexwar_game` hook.")
        self._require_add_ons(definition.name)
        # A working copy replaces the installed game, with that one's variants and bots.
        installed = self.owners.get(definition.name, module)
        if installed is not module and definition.name not in self.donors:
            self._manager.unregister(installed)
        self.owners[definition.name] = module
        return Found(definition, module)

    def _require_add_ons(self, game: str) -> None:
        if failed := [self.broken[name] for name in self._unregistered if name != game]:
            raise HexwarError(" ".join(failed))

    def offers(self, game: GameDefinition) -> Offers:
        return Offers(self._manager, game, self.owners[game.name], self._label)

    def add_ons(self, offers: Offers, used: Iterable[tuple[str, str]]) -> dict[str, str]:
        """By distribution, the versions of the plugins behind some names, such as a bot's.

        A wrapper of a name's hook counts too. The game's own plugin and hexwar's do not.
        """

        def gives(plugin: Plugin, kind: str, name: str) -> bool:
            if {f"hexwar_{kind}", f"hexwar_{kind}s"} & set(self.wrapped_by(plugin)):
                return True
            if kind in KINDS:
                return name in offers.names_from(plugin.code, kind)
            return self.owners.get(name) is plugin.code

        others = [p for p in self.plugins if p.code and p.distribution != "hexwar"]
        behind = [p for kind, name in used for p in others if gives(p, kind, name)]
        return {p.distribution: p.version for p in behind if p.code is not offers.owner}


def _sentence(error: BaseException) -> str:
    return " ".join(str(error).split()).rstrip(".")
