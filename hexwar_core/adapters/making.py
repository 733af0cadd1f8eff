"""`env` and `gym_env`, which import the learning libraries only when they are called."""

from __future__ import annotations

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from hexwar_core.errors import missing_extra

if TYPE_CHECKING:
    from hexwar_core.adapters.aec import SidesEnv
    from hexwar_core.adapters.gym import OneSideEnv
    from hexwar_core.bots.lookup import Bots
    from hexwar_core.engine.state import View
    from hexwar_core.plugin.game import Game


def env(
    game: Game | str | Path,
    *,
    scenario: str | None = None,
    reward: Callable[[View, View], float] | None = None,
    max_steps: int | None = None,
    render_mode: str | None = None,
    crop: bool = True,
) -> SidesEnv:
    """A PettingZoo AEC environment in which each side is an agent. It needs the extra `rl`.

    Args:
        game: A loaded game, or its name or path.
        scenario: Its name; by default the first.
        reward: Is given a side's views before and after a step. By default a win by its team
            gives 1, a loss -1, and all else 0.
        max_steps: Truncates an episode after this many steps by all agents together.
        render_mode: `ansi`, `human` or `rgb_array`.
        crop: False gives observations of the whole map and every unit, in any scenario.
    """
    _require("gymnasium", "pettingzoo")
    from hexwar_core.adapters.aec import SidesEnv
    from hexwar_core.adapters.episodes import Episodes

    return SidesEnv(Episodes(game, scenario, reward, max_steps, render_mode, crop))


def gym_env(
    game: Game | str | Path,
    side: str | None = None,
    opponent: Bots = None,
    *,
    scenario: str | None = None,
    reward: Callable[[View, View], float] | None = None,
    max_steps: int | None = None,
    render_mode: str | None = None,
    crop: bool = True,
) -> OneSideEnv:
    """A Gymnasium environment, with `action_masks()`, for one side. It needs the extra `rl`.

    Args:
        game: A loaded game, or its name or path.
        side: The agent's side; by default the first.
        opponent: The bot for every other side, or a dict by side. The default is `heuristic`.
        scenario: Its name; by default the first.
        reward: Is given the side's views before a step and after the bots have answered it. By
            default a win by its team gives 1, a loss -1, and all else 0.
        max_steps: Truncates an episode after this many of the agent's steps.
        render_mode: `ansi`, `human` or `rgb_array`.
        crop: False gives observations of the whole map and every unit, in any scenario.
    """
    _require("gymnasium")
    from hexwar_core.adapters.gym import OneSideEnv

    return OneSideEnv(game, side, opponent, scenario, reward, max_steps, render_mode, crop)


def _require(*libraries: str) -> None:
    for library in libraries:
        if find_spec(library) is None:
            limit = " (on Python 3.14 or earlier)" if library == "pettingzoo" else ""
            raise missing_extra(f"An environment for {library}{limit}", "rl")
