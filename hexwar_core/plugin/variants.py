"""Variants: options, edits to data and patches to code, from a plugin, a file or a setting."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from os.path import isdir, isfile
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from hexwar_core.data.edits import Edit
from hexwar_core.data.text import read_bytes, read_toml, refuse_newer, validate
from hexwar_core.engine.actions import Verb
from hexwar_core.engine.pieces import Marker
from hexwar_core.engine.rules import rule_info
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.plugin import scenario_file
from hexwar_core.plugin.importing import import_path, top_level
from hexwar_core.plugin.options import flatten
from hexwar_core.plugin.patches import InsertPhase, Patch, is_patch
from hexwar_core.plugin.position_file import StartingPosition
from hexwar_core.plugin.scenario_file import ScenarioFile
from hexwar_core.rules.facing import Facing

VERSION = 1

_CELL = re.compile(r"(.+?\.(?:csv|tsv|xlsx)(?:#[^:]+)?):([^:]+):(.+)")


@dataclass(frozen=True)
class Variant:
    """A change to a game that does not fork it.

    Attributes:
        name: What a person types.
        title: What it does, in a line.
        options: Settings, by dotted name.
        edits: Changes to data files.
        patches: Functions marked by `wrap_rule` or `replace_rule`; `InsertPhase`; `RemovePhase`.
        declares: Any verbs, markers and rules of its own that the patches use. For a variant
            that a plugin names, the default is those in the modules that define its patches.
        game: The only game that it is for, if it is for one.
        scenario: A scenario that it adds, under the variant's name.
        off: The ids of the rules that it switches off.
        position: Where the game starts, in place of its set-up.
    """

    name: str
    title: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    edits: Sequence[Edit] = ()
    patches: Sequence[Patch] = ()
    declares: Sequence[object] = ()
    game: str | None = None
    scenario: ScenarioFile | None = None
    off: Sequence[str] = ()
    position: StartingPosition | None = None

    @classmethod
    def from_file(cls, path: str | Path) -> Variant:
        """A variant from a TOML file, or from the patches at the top level of a Python file."""
        path = Path(path)
        if path.suffix.lower() == ".py":
            module = import_path(path)
            values = list(top_level(module))
            patches: list[Any] = [value for value in values if is_patch(value)]
            if not patches:
                raise HexwarError(
                    f"{path} changes nothing: it has no @wrap_rule, @replace_rule, InsertPhase "
                    "or RemovePhase at its top level."
                )
            title = (module.__doc__ or "").strip().partition("\n")[0]
            return cls(path.stem, title, patches=patches, declares=values)
        content = read_toml(path)
        if not content and not read_bytes(path).strip():
            raise HexwarError(f"{path} is empty. A variant has [options], [[edit]] or both.")
        if content.keys() & {"setup", "victory", "last_turn"}:
            refuse_newer(path, "a scenario file", content.get("version"), scenario_file.VERSION)
            scenario = validate(ScenarioFile, content, str(path))
            return cls(path.stem, scenario.title, game=scenario.game, scenario=scenario)
        refuse_newer(path, "a variant file", content.get("version"), VERSION)
        if isinstance(content.get("edit"), dict):
            content["edit"] = [content["edit"]]
        keys = list(_VariantFile.model_fields)
        if strays := [key for key in content if not get_close_matches(key, keys)]:
            raise HexwarError(
                f'{path}: Unknown key "{strays[0]}". If it is an option, put it below a line '
                f"that says [options]. The keys are: {', '.join(keys)}."
            )
        file = validate(_VariantFile, content, str(path))
        name = file.name or path.stem
        options = {k: beside(path, k, v) for k, v in flatten(file.options).items()}
        return cls(name, file.title, options, file.edit, game=file.game)


def with_declarations(variant: Variant) -> Variant:
    """A plugin's variant, which declares what its patches' modules would as variant files."""
    names = dict.fromkeys(name for patch in variant.patches for name in _modules_of(patch))
    own = [name for name in names if name in sys.modules and not name.startswith("hexwar_core.")]
    values = [value for name in own for value in vars(sys.modules[name]).values()]
    found = [v for v in values if rule_info(v) or isinstance(v, Verb | Marker | Facing)]
    return replace(variant, declares=found) if found and not variant.declares else variant


def _modules_of(code: object) -> Iterator[str]:
    yield getattr(code, "__module__", "")
    for inner in [code.phase] if isinstance(code, InsertPhase) else getattr(code, "children", ()):
        yield from _modules_of(inner)


class _VariantFile(BaseModel, extra="forbid"):
    name: str = ""
    title: str = ""
    game: str | None = None
    options: dict[str, Any] = {}
    edit: list[Edit] = []
    version: int = Field(VERSION, ge=1, le=VERSION)


def beside(file: Path, option: str, value: Any) -> Any:
    """An option's value, with a donor's path taken from the folder of the file that gives it."""
    is_path = option.startswith("rules.") and str(value).startswith(".") and file.parent != Path()
    return str((file.parent / value).resolve()) if is_path else value


def parse_setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise HexwarError(f'"{text}" is not a setting. Write KEY=VALUE, as in combat.shift=1.')
    return name.strip(), value.strip()


def cell_edit(key: str, value: str) -> Edit | None:
    """The edit for a key such as `counters.csv:7-Hus:attack`. A row may be `COLUMN@TEXT`."""
    if (cell := _CELL.fullmatch(key)) is None:
        return None
    file, row, column = cell.groups()
    heading, _, text = row.rpartition("@")
    return Edit(file=file, row={heading: text} if heading else text, set={column: value})


def _of_setting(text: str) -> Variant:
    key, value = parse_setting(text)
    if key == "off":
        return Variant(text, off=[value])
    edit = cell_edit(key, value)
    return Variant(text, edits=[edit]) if edit else Variant(text, options={key: value})


def resolve(given: str | Path | Variant, named: Mapping[str, Variant], game: str) -> Variant:
    """A variant from itself, its name, its file or a `KEY=VALUE` setting."""
    if isinstance(given, Variant):
        variant = given
    elif isinstance(given, str) and given in named:
        variant = named[given]
    elif isinstance(given, Path) or Path(given).suffix.lower() in (".toml", ".py"):
        variant = Variant.from_file(given)
    elif "=" in given:
        variant = _of_setting(given)
    elif isdir(given):  # noqa: PTH112
        raise HexwarError(f'To play with the sheets in the folder "{given}", write {given}/.')
    elif isfile(given):  # noqa: PTH113 (`Path.is_file` raises for a name that is too long)
        raise HexwarError(f'The name of a variant file ends in .toml or .py; "{given}" does not.')
    else:
        raise HexwarError(unknown("variant", given, named, game))
    if variant.game not in (None, game):
        raise HexwarError(f'The variant "{variant.name}" is for {variant.game}, not for {game}.')
    for patch in variant.patches:
        if not is_patch(patch):
            raise HexwarError(f'Variant "{variant.name}": {patch!r} is not marked as a patch.')
    return variant
