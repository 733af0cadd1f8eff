"""The PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils.seeding import np_random
from numpy.typing import NDArray
from pettingzoo import AECEnv

from hexwar_core.adapters.episodes import METADATA, Episodes
from hexwar_core.adapters.observer import BOUND
from hexwar_core.engine.state import State
from hexwar_core.errors import HexwarError


class SidesEnv(AECEnv):
    """Each side is an agent. See `hexwar_core.env`."""

    def __init__(self, episodes: Episodes) -> None:
        super().__init__()
        self._episodes = episodes
        self.game, self.encoder = episodes.game, episodes.encoder
        self.render_mode = episodes.render_mode
        self.metadata = {**METADATA, "name": f"{self.game.name}_v0", "is_parallelizable": False}
        self.possible_agents = list(self.game.players)
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        count = self.game.action_count
        self.action_spaces = {side: spaces.Discrete(count) for side in self.game.sides}
        self.observation_spaces = {
            side: spaces.Dict(
                observation=episodes.observation_space(),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for side in self.game.sides
        }
        size = spaces.flatdim(episodes.observation_space()) * len(self.game.sides)
        self.state_space = spaces.Box(-BOUND, BOUND, (size,))
        self._rng = np_random()[0]

    @property
    def game_state(self) -> State:
        return self._episodes.state

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self.game.side(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self.game.side(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.start(seed, self._rng)
        if seed is not None:
            self._rng = np_random(abs(int(seed)))[0]
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._catch_up()

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._episodes.view(agent)
        return {"observation": self.encoder.observe(view), "action_mask": self.encoder.mask(view)}

    def state(self) -> NDArray[np.float32]:
        """Every side's planes, units and features in one flat array, for a centralised critic."""
        seen = (self.encoder.observe(self._episodes.view(side)) for side in self.game.sides)
        return np.concatenate([each.ravel() for arrays in seen for each in arrays.values()])

    def step(self, action: Any) -> None:
        if not self.agents:
            raise HexwarError("No game is in play. Call reset().")
        episodes, agent = self._episodes, self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        before = {side: episodes.before(side) for side in self.agents}
        episodes.step(self.encoder.action(action))
        self._cumulative_rewards[agent] = 0.0
        self.rewards = {side: episodes.reward(side, view) for side, view in before.items()}
        self._accumulate_rewards()
        self._catch_up()

    def _catch_up(self) -> None:
        episodes = self._episodes
        self.terminations = dict.fromkeys(self.agents, episodes.terminated)
        self.truncations = dict.fromkeys(self.agents, episodes.truncated)
        self.infos = {side: episodes.info(side) for side in self.agents}
        self.agent_selection = episodes.state.to_act or self.agents[0]
        episodes.show(self.agent_selection)

    def render(self) -> Any:
        return self._episodes.render(self.agent_selection)

    def close(self) -> None:
        """Nothing is held open."""
