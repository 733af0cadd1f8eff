"""What the two environments share: their settings, spaces, rewards and rendering."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import isfinite
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from hexwar_core.adapters.encoding import Encoder
from hexwar_core.adapters.observer import BOUND, MOST
from hexwar_core.engine.actions import Action
from hexwar_core.engine.requests import Decision
from hexwar_core.engine.state import State, View
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.loader.loading import load
from hexwar_core.match.loop import DECISION_LIMIT
from hexwar_core.match.setup import with_scenario
from hexwar_core.plugin.game import Game

if TYPE_CHECKING:
    from hexwar_core.adapters.pictures import Painter

Reward = Callable[[View, View], float]

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 4}


class Episodes:
    """One game after another of one scenario."""

    def __init__(
        self,
        game: Game | str | Path,
        scenario: str | None,
        reward: Reward | None,
        max_steps: int | None,
        render_mode: str | None,
        crop: bool,
    ) -> None:
        if render_mode is not None and render_mode not in METADATA["render_modes"]:
            raise HexwarError(unknown("render mode", str(render_mode), METADATA["render_modes"]))
        if max_steps is not None and (not isinstance(max_steps, Integral) or max_steps < 1):
            raise HexwarError(f"max_steps must be a whole number above 0, not {max_steps!r}.")
        if reward is not None and not callable(reward):
            raise HexwarError(f"reward must be a function of two views, not {reward!r}.")
        self.game = game if isinstance(game, Game) else load(game)
        self.game = with_scenario(self.game, scenario)
        self.scenario = self.game.scenario(scenario).name
        self.encoder = Encoder(self.game, self.scenario if crop else None)
        self._reward, self._max_steps = reward, max_steps or DECISION_LIMIT
        self.render_mode, self._steps = render_mode, 0
        self._state: State | None = None
        self._views: dict[str, View] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**{k: v for k, v in vars(self).items() if k != "_painter"}, "_views": {}}

    @property
    def state(self) -> State:
        if self._state is None:
            raise HexwarError("Call reset() first.")
        return self._state

    def observation_space(self) -> spaces.Dict:
        shapes = self.encoder.shapes
        return spaces.Dict(
            planes=spaces.Box(0, MOST, shapes["planes"], np.int8),
            units=spaces.Box(-BOUND, BOUND, shapes["units"]),
            features=spaces.Box(-BOUND, BOUND, shapes["features"]),
        )

    def start(self, seed: int | None, rng: np.random.Generator) -> int:
        """Start the game of this seed, or else of one drawn from `rng`, and return the seed."""
        if seed is None and self.game._secrets is not None:
            seed = int.from_bytes(rng.bytes(16))  # too long to find by trying seeds
        elif seed is None:
            seed = int(rng.integers(2**62))
        self._state, self._steps, self._views = self.game.start(self.scenario, seed), 0, {}
        return seed

    def view(self, side: str) -> View:
        if side not in self._views:
            self._views[side] = self.state.view(side)
        return self._views[side]

    def step(self, action: Action) -> None:
        self.state.apply(action)
        self._steps += 1
        self.moved()

    def moved(self) -> None:
        """Forget the views, since the state has changed."""
        self._views = {}

    def before(self, side: str) -> View | None:
        """A side's view for `reward`, if that needs one."""
        return None if self._reward is None else self.view(side)

    def reward(self, side: str, before: View | None) -> float:
        """By default 1 for a win by the side's team, -1 for a loss, and otherwise 0."""
        if self._reward is None or before is None:
            winner = self.state.result and self.state.result.winner
            return 0.0 if winner is None else 1.0 if winner in self.game.team(side) else -1.0
        reward = float(self._reward(before, self.view(side)))
        if not isfinite(reward):
            raise HexwarError(f"The reward function returned {reward}.")
        return reward

    @property
    def terminated(self) -> bool:
        return self.state.result is not None

    @property
    def truncated(self) -> bool:
        return not self.terminated and self._steps >= self._max_steps

    def info(self, side: str) -> dict[str, Any]:
        request, result = self.state._runner.request, self.state.result
        if result is not None:
            return {"decision": "", "winner": result.winner, "level": result.level}
        is_seen = isinstance(request, Decision) and request.is_seen_by(side)
        return {"decision": self.state.decision if is_seen else ""}

    @cached_property
    def _painter(self) -> Painter:
        from hexwar_core.adapters.pictures import Painter

        return Painter(self.game)

    def render(self, side: str) -> Any:
        if self.render_mode == "rgb_array":
            return self._painter.paint(self.view(side))
        if self.render_mode == "ansi":
            return self.view(side).to_text()
        if self.render_mode == "human":
            print(self.view(side).to_text(), end="\n\n")
        return None

    def show(self, side: str) -> None:
        """In the mode `human`, both libraries expect each reset and step to render itself."""
        if self.render_mode == "human":
            self.render(side)
