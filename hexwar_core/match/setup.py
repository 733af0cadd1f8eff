"""How a game was asked for: enough to load it again with changes, or to write the command."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from hexwar_core.bots.lookup import BotSpec, bot_name
from hexwar_core.errors import HexwarError
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.loading import load
from hexwar_core.plugin.options import flatten
from hexwar_core.plugin.variants import Variant

GameSpec: TypeAlias = "Game | str | Path | Recipe"
VariantSpec: TypeAlias = str | Path | Variant


@dataclass(frozen=True)
class Recipe:
    """The arguments of `load`."""

    source: str | Path | ModuleType
    variants: tuple[VariantSpec, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    data: str | Path | None = None

    @classmethod
    def of(
        cls,
        game: GameSpec,
        options: Mapping[str, Any] | None = None,
        data: str | Path | None = None,
    ) -> Recipe:
        if isinstance(game, Game):
            _, source, variants, settings, folder = game._recipe[1]
            if isinstance(source, str):
                source = game.name if game._version is not None else import_module(source)
            game = cls(source, tuple(variants), settings, folder)
        recipe = game if isinstance(game, Recipe) else cls(game)
        if data is not None and recipe.data is not None:
            raise HexwarError("The game was loaded with a data folder, and cannot take another.")
        return replace(recipe.plus(options=options), data=data or recipe.data)

    def plus(
        self, variants: Iterable[VariantSpec] = (), options: Mapping[str, Any] | None = None
    ) -> Recipe:
        settings = {**self.options, **flatten(options or {})}
        return replace(self, variants=(*self.variants, *variants), options=settings)

    def load(self) -> Game:
        return load(self.source, self.variants, self.options, self.data)

    @property
    def name(self) -> str:
        """The game, as a command names it."""
        source = self.source
        if isinstance(source, ModuleType):
            return str(source.__file__).removesuffix("__init__.py")
        return str(source)

    def flags(self, folder: Path | None = None) -> list[str]:
        """The flags that load this game. A variant made in memory is first saved in `folder`."""
        variants = [variant_word(variant, folder) for variant in self.variants]
        return [
            *repeated("--variant", variants),
            *repeated("--set", (f"{k}={setting_text(v)}" for k, v in self.options.items())),
            *repeated("--data", [self.data] if self.data else []),
        ]

    def play_command(
        self, scenario: str, seed: int, bots: Mapping[str, BotSpec], folder: Path | None = None
    ) -> str:
        words = ["hexwar", "play", self.name, "--scenario", scenario, "--seed", str(seed)]
        return shlex.join([*words, *self.flags(folder), *bot_flags(bots)])


def repeated(flag: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (flag, str(value))]


def bot_flags(bots: Mapping[str, BotSpec]) -> list[str]:
    names = {side: bot if isinstance(bot, str) else bot_name(bot) for side, bot in bots.items()}
    return repeated("--bot", (f"{side}={name}" for side, name in names.items()))


def setting_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def variant_word(variant: VariantSpec, folder: Path | None = None) -> str:
    if not isinstance(variant, Variant):
        return str(variant)
    settings = [f"{k}={setting_text(v)}" for k, v in flatten(variant.options).items()]
    if len(settings) == 1 and not variant.edits and not variant.patches:
        return settings[0]
    if folder is None or variant.patches:
        return variant.name
    from hashlib import blake2b

    text = _as_toml(variant)
    path = folder / f"variant-{blake2b(text.encode(), digest_size=4).hexdigest()}.toml"
    path.write_text(text, encoding="utf-8")
    return str(path)


def _as_toml(variant: Variant) -> str:
    def value(item: object) -> str:
        if isinstance(item, Mapping):
            return "{" + ", ".join(f"{value(k)} = {value(v)}" for k, v in item.items()) + "}"
        return json.dumps(item, ensure_ascii=False)

    lines = [f"name = {value(variant.name)}", f"options = {value(flatten(variant.options))}"]
    for edit in variant.edits:
        parts = edit.model_dump(exclude_defaults=True).items()
        lines += ["", "[[edit]]", *(f"{key} = {value(part)}" for key, part in parts)]
    return "\n".join(lines) + "\n"
