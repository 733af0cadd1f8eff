"""`Setup`: what is played. Every command and every study describes its games with one."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

import tomli_w

from hexwar_core.bots.lookup import EVERY_SIDE, Bots
from hexwar_core.errors import HexwarError
from hexwar_core.files.saving import replace_files
from hexwar_core.files.terminal import command_line
from hexwar_core.loader.loading import load
from hexwar_core.loader.registry import Registry
from hexwar_core.loader.stand_ins import is_stand_in
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.options import flatten
from hexwar_core.plugin.scenario_file import is_scenario_file
from hexwar_core.plugin.variants import Variant, resolve
from hexwar_core.records.code_and_data import game_of
from hexwar_core.records.positions import is_record, open_record, recorded_position, typed_position

VariantSpec: TypeAlias = str | Path | Variant
Words: TypeAlias = list[str | None]
"""The words of a command. `None` stands for something that no command can name."""


@dataclass(frozen=True)
class Setup:
    """A game with its variants, options and data, a scenario, and who plays it.

    With a seed, that decides a game. Nothing is read until `load`.
    """

    source: str | Path | ModuleType
    variants: tuple[VariantSpec, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    data: Path | None = None
    scenario: str | None = None
    bots: Bots = None
    bot_timeout: float | None = None
    position: str | Path | Mapping[str, Any] | None = None
    at: int | None = None
    bot_seed: int | None = None

    @classmethod
    def of(
        cls,
        game: GameSpec,
        options: Mapping[str, Any] | None = None,
        data: str | Path | None = None,
        **players: Any,
    ) -> Setup:
        """The set-up of a game, with more options and any of the fields from `scenario` on."""
        if isinstance(game, Game):
            *_, variants, settings, folder = game._recipe[1]
            source = game._source if game._version is None else Registry().unambiguous(game.name)
            game = cls(source, tuple(variants), settings, folder)
        setup = game if isinstance(game, Setup) else cls(game)
        if data is not None and setup.data is not None:
            raise HexwarError("The game was loaded with a data folder, and cannot take another.")
        given = {name: value for name, value in players.items() if value is not None}
        return replace(
            setup.plus(options=options), data=Path(data) if data else setup.data, **given
        )

    def plus(
        self, variants: Iterable[VariantSpec] = (), options: Mapping[str, Any] | None = None
    ) -> Setup:
        settings = {**self.options, **flatten(options or {})}
        return replace(self, variants=(*self.variants, *variants), options=settings)

    def load(self) -> Game:
        if is_record(self.position):
            return self._load_recorded(Path(str(self.position)))
        if self.at is not None:
            raise HexwarError("--at needs a record as the --position.")
        if self.position is None:
            game = load(self.source, self.variants, self.options, self.data)
            return with_scenario(game, self.scenario)
        name = "The position" if isinstance(self.position, Mapping) else str(self.position)
        start = typed_position(self.position, name)
        start.scenario = self._agreed(start.scenario, name)
        game = replace(self, position=None, scenario=start.scenario).load()
        return Setup.of(game).plus([Variant(name, position=start)]).load()

    def _agreed(self, scenario: str | None, position: str) -> str | None:
        if scenario and self.scenario and Path(scenario).stem != Path(self.scenario).stem:
            raise HexwarError(f"{position} is in the scenario {scenario}, not {self.scenario}.")
        return self.scenario or scenario

    def _load_recorded(self, path: Path) -> Game:
        """The game as the record was played, with this set-up's changes on top."""
        record = open_record(path)
        self._agreed(record.header.scenario, str(path))
        names = {each.name for each in record.header.variants}
        again = [v for v in self.variants if names & {str(v), Path(str(v)).stem}]
        recorded = game_of(record, self.source or None, again, self.data, self.at)
        more = [each for each in self.variants if each not in again]
        named, base = recorded._named_variants, Setup.of(recorded)
        plain = [resolve(v, named, recorded.name) for v in more if not is_stand_in(v)]
        changed = {key for each in plain for key in flatten(each.options)}
        options = {k: v for k, v in changed_settings(recorded).items() if k not in changed}
        start = recorded_position(record, self.at, recorded)
        at = record.decisions if self.at is None else self.at
        # Another process needs the game's path and files, and not what was made from them here.
        files = {str(each): each for each in again}
        stored = (v for v in base.variants if not (isinstance(v, Variant) and v.position))
        kept = [files.get(v.name, v) if isinstance(v, Variant) else v for v in stored]
        variants = (*kept, *more, Variant(f"{path} after {at:,} decisions", position=start))
        return Setup(
            self.source or base.source, variants, options | dict(self.options), self.data
        ).load()

    @property
    def name(self) -> str:
        """The game, as a command names it. A module that was made in memory has no name."""
        source = self.source
        if isinstance(source, ModuleType):
            return (getattr(source, "__file__", None) or "").removesuffix("__init__.py")
        return str(source)

    def game_flags(self, folder: Path | None = None) -> Words:
        """The flags that load this game. A variant made in memory is first saved in `folder`."""
        return [
            *repeated("--variant", (variant_word(variant, folder) for variant in self.variants)),
            *repeated("--set", (f"{k}={setting_text(v)}" for k, v in self.options.items())),
            *repeated("--data", [self.data] if self.data else []),
            *(["--position", None] if isinstance(self.position, Mapping) else []),
            *repeated("--position", [self.position] if self.position else []),
            *repeated("--at", [] if self.at is None else [self.at]),
        ]

    def player_flags(self) -> Words:
        """The flags for the scenario, the bots and their time limit."""
        bots = self.bots if isinstance(self.bots, Mapping) else {EVERY_SIDE: self.bots}
        words = {side: code_word(bot) for side, bot in bots.items() if bot is not None}
        named = (w and (w if side == EVERY_SIDE else f"{side}={w}") for side, w in words.items())
        timeout = [] if self.bot_timeout is None else [f"{self.bot_timeout:g}"]
        return [
            *repeated("--scenario", [self.scenario] if self.scenario else []),
            *repeated("--bot", named),
            *repeated("--bot-timeout", timeout),
            *repeated("--bot-seed", [] if self.bot_seed is None else [self.bot_seed]),
        ]

    def play_command(self, seed: int, folder: Path | None = None) -> str:
        """The command that plays one game again, or nothing if no command can."""
        flags = [*self.game_flags(folder), *self.player_flags()]
        return hexwar_command(["play", self.name, "--seed", str(seed), *flags])


GameSpec: TypeAlias = Game | str | Path | Setup


def changed_settings(game: Game) -> dict[str, Any]:
    """The options in force that are not the game's defaults."""
    defaults = flatten(game._assembly.options().model_dump(mode="json"))
    return {key: value for key, value in game.settings.items() if value != defaults.get(key)}


def with_scenario(game: Game, scenario: str | None) -> Game:
    """The game, loaded again with a scenario file if `scenario` names one that it lacks."""
    file = Path(str(scenario)) if is_scenario_file(scenario) else None
    file = file or game._scenario_files.get(scenario or "")
    if file is None or any(each.scenario and each.name == file.stem for each in game.variants):
        return game
    if Variant.from_file(file).scenario is None:
        raise HexwarError(f"{file} is not a scenario file: it has no [setup].")
    return Setup.of(game).plus([file]).load()


def hexwar_command(words: Words) -> str:
    """A command to paste into a shell, or nothing if some part of it has no name there."""
    return command_line(["hexwar", *words]) if all(words) else ""


def repeated(flag: str, values: Iterable[object]) -> Words:
    return [word for value in values for word in (flag, None if value is None else str(value))]


def setting_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def code_word(code: object) -> str | None:
    """A bot or a metric as a command names it: its own text, or `FILE.py:NAME`.

    An object, a notebook's code and a script that would run again when it is imported have none.
    """
    if isinstance(code, str):
        return code
    name, module = getattr(code, "__name__", ""), sys.modules.get(getattr(code, "__module__", ""))
    file = getattr(module, "__file__", None)
    if module is None or file is None or getattr(module, name, None) is not code:
        return None
    with suppress(OSError):
        if module.__name__ != "__main__" or "__main__" in inspect.getsource(module):
            return None if module.__package__ else f"{file}:{name}"
    return None


def variant_word(variant: VariantSpec, folder: Path | None = None) -> str | None:
    """A variant as a command names it. One made in memory is saved in `folder`, if it is data."""
    if not isinstance(variant, Variant):
        return str(variant)
    options = flatten(variant.options)
    if len(options) == 1 and not (variant.edits or variant.patches or variant.off):
        return next(f"{name}={setting_text(value)}" for name, value in options.items())
    if "=" in variant.name and not (options or variant.patches or variant.position):
        return variant.name  # it was made from this text
    if folder is None or variant.patches or variant.scenario or variant.position or variant.off:
        return None
    edits = [edit.model_dump(exclude_defaults=True) for edit in variant.edits]
    text = tomli_w.dumps({"name": variant.name, "options": options, "edit": edits}).encode()
    path = folder / f"variant-{blake2b(text, digest_size=4).hexdigest()}.toml"
    replace_files({path: [text]})
    return str(path)
