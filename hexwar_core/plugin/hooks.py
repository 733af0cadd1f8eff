"""The hooks that a plugin may implement. pluggy calls them only while a game loads."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import pluggy

from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.variants import Variant

GROUP = "hexwar"

hookspec = pluggy.HookspecMarker(GROUP)
hookimpl = pluggy.HookimplMarker(GROUP)
"""Marks a function as one of the hooks."""


@hookspec
def hexwar_game() -> GameDefinition | None:
    """Return the game that this plugin defines. A wrapper gets each game in a list of one."""


@hookspec
def hexwar_variants(game: str) -> Iterable[Variant] | None:
    """Return the named variants that this plugin has for the game called `game`, if any."""


@hookspec
def hexwar_bots(game: str) -> Mapping[str, Callable[[], Any]] | None:
    """Return this plugin's bots for the game called `game`, if any: names and their classes."""


@hookspec
def hexwar_metrics(game: str) -> Mapping[str, Callable[[Any], float | None]] | None:
    """Return this plugin's metrics for that game, if any: names and functions of its last state."""


@hookspec
def hexwar_scenarios(game: str) -> Iterable[Path] | None:
    """Return this plugin's scenario files for that game, if any. Each is named by its file."""


@hookspec
def hexwar_parts() -> Iterable[GameDefinition] | None:
    """Return the donors whose parts this plugin lends to any game, each made by `donor`."""
