"""The Gymnasium environment."""

from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from hexwar_core.adapters.encoding import Floats
from hexwar_core.adapters.episodes import METADATA, Episodes, Reward
from hexwar_core.bots.base import Bot
from hexwar_core.bots.lookup import Bots, assign, seat
from hexwar_core.bots.seats import unseat
from hexwar_core.engine.state import State
from hexwar_core.errors import EndlessGame, HexwarError, IllegalAction
from hexwar_core.match.loop import DECISION_LIMIT, ask
from hexwar_core.plugin.game import Game

Observation = dict[str, Floats]

_TRIES = 100


class OneSideEnv(Env[Observation, Any]):
    """The agent plays one side, and bots the others. See `hexwar_core.gym_env`."""

    metadata = METADATA

    def __init__(
        self,
        game: Game | str | Path,
        side: str | None = None,
        opponent: Bots = None,
        scenario: str | None = None,
        reward: Reward | None = None,
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._episodes = episodes = Episodes(game, scenario, reward, max_steps, render_mode)
        self.game, self.encoder, self.render_mode = episodes.game, episodes.encoder, render_mode
        self.side = self.game.players[0] if side is None else self.game.side(side)
        self._specs = assign(self.game, opponent)
        del self._specs[self.side]
        if "human" in self._specs.values():
            raise HexwarError('An opponent must be a bot, not "human".')
        self._players: dict[str, Bot] = {}
        self._in_play = False
        self.observation_space: Any = episodes.observation_space()
        self.action_space = spaces.Discrete(self.game.action_count)
        settings: dict[str, Any] = {"game": self.game, "side": self.side, "opponent": opponent}
        settings |= {"scenario": scenario, "reward": reward, "max_steps": max_steps}
        self.spec = EnvSpec(
            "hexwar/Game-v0",
            f"{__name__}:{type(self).__name__}",
            kwargs={**settings, "render_mode": render_mode},
        )

    @property
    def game_state(self) -> State:
        return self._episodes.state

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action id, whether it is legal now."""
        return self.encoder.mask(self._episodes.view(self.side)).view(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        # A game that the bots end before the agent is asked anything is no episode.
        for attempt in range(_TRIES):
            self.close()
            started = self._episodes.start(None if attempt else seed, self.np_random)
            self._players = seat(self.game, self._specs, started)
            self._let_the_bots_play()
            if not self._episodes.terminated:
                self._in_play = True
                return self._report()
        raise HexwarError(f"In {_TRIES} games, the side {self.side} was never asked to decide.")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._in_play:
            raise HexwarError("No game is in play. Call reset().")
        episodes = self._episodes
        before, chosen = episodes.view(self.side), self.encoder.action(action)
        if chosen not in before.legal_actions():
            # Gymnasium lets an agent take any action of the space, so this cannot be an error.
            self.close()
            observation, info = self._report()
            return observation, -1.0, True, False, info | {"illegal": str(chosen)}
        episodes.step(action)
        self._let_the_bots_play()
        if episodes.terminated or episodes.truncated:
            self.close()
        observation, info = self._report()
        return observation, episodes.reward(before), episodes.terminated, episodes.truncated, info

    def _let_the_bots_play(self) -> None:
        state = self._episodes.state
        try:
            while (side := state.to_act) is not None and side != self.side:
                if state.decisions >= DECISION_LIMIT:
                    raise EndlessGame(f"The game has not ended after {DECISION_LIMIT:,} decisions.")
                try:
                    state.apply(ask(self._players[side], state))
                except IllegalAction as error:
                    reason = f"The {side} bot made an illegal choice. {error}"
                    raise IllegalAction(reason, error.rule) from None
        except BaseException:
            self.close()
            raise
        finally:
            self._episodes.moved()

    def _report(self) -> tuple[Observation, dict[str, Any]]:
        episodes, view = self._episodes, self._episodes.view(self.side)
        episodes.show(self.side)
        info = episodes.info(self.side) | {"action_mask": self.encoder.mask(view)}
        return self.encoder.observe(view), info

    def render(self) -> Any:
        return self._episodes.render(self.side)

    def close(self) -> None:
        """End the episode, and any outside programs that play in it."""
        players, self._players, self._in_play = self._players, {}, False
        if players:
            unseat(players, self._episodes.state)
