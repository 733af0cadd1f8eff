"""The Gymnasium environment. Importing this module registers it."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from gymnasium import Env, register, registry, spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from hexwar_core.adapters.episodes import METADATA, Episodes, Reward
from hexwar_core.adapters.observer import Observation
from hexwar_core.bots.base import Bot, RandomBot
from hexwar_core.bots.lookup import Bots, assign, seat
from hexwar_core.bots.seats import unseat
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import State
from hexwar_core.errors import BotError, EndlessGame, HexwarError, IllegalAction
from hexwar_core.loader.loading import load
from hexwar_core.loader.registry import Registry
from hexwar_core.match.loop import DECISION_LIMIT, ask
from hexwar_core.match.setup import Setup, VariantSpec, variant_word
from hexwar_core.plugin.game import Game

_TRIES = 100
_ENTRY_POINT = f"{__name__}:OneSideEnv"
_ANY_GAME = "hexwar/Game-v0"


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
        crop: bool = True,
        variants: Sequence[VariantSpec] = (),
        options: Mapping[str, Any] | None = None,
        data: str | Path | None = None,
    ) -> None:
        if not isinstance(game, Game):
            game = load(game, variants, options, data)
        elif variants or options or data:
            game = Setup.of(game, options, data).plus(variants).load()
        self._episodes = episodes = Episodes(game, scenario, reward, max_steps, render_mode, crop)
        self.game, self.encoder, self.render_mode = episodes.game, episodes.encoder, render_mode
        self.side = self.game.players[0] if side is None else self.game.side(side)
        self._specs = assign(self.game, opponent)
        del self._specs[self.side]
        if "human" in self._specs.values():
            raise HexwarError('An opponent must be a bot, not "human".')
        self._players: dict[str, Bot] = {}
        self._in_play, self._seed = False, 0
        self._taken: list[Action | str] = []
        self.observation_space: Any = episodes.observation_space()
        self.action_space = spaces.Discrete(self.game.action_count)
        self.spec = _spec(game)
        self.spec.kwargs |= {"side": self.side, "opponent": opponent, "scenario": scenario}
        self.spec.kwargs |= {"reward": reward, "max_steps": max_steps}
        self.spec.kwargs |= {"render_mode": render_mode, "crop": crop}

    def __getstate__(self) -> dict[str, Any]:
        """A bot may hold anything, even a process, so a copy seats its own when it first steps."""
        return vars(self) | {"_players": {}}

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
            self._seed = self._episodes.start(None if attempt else seed, self.np_random)
            self._players, self._taken = seat(self.game, self._specs, self._seed), []
            self._let_the_bots_play()
            if not self._episodes.terminated:
                self._in_play = True
                return self._report()
        raise HexwarError(f"In {_TRIES} games, the side {self.side} was never asked to decide.")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._in_play:
            raise HexwarError("No game is in play. Call reset().")
        episodes = self._episodes
        before, chosen = episodes.before(self.side), self.encoder.action(action)
        if chosen not in episodes.state.legal_actions():
            # Gymnasium lets an agent take any action of the space, so this cannot be an error.
            self.close()
            observation, info = self._report()
            return observation, -1.0, True, False, info | {"illegal": str(chosen)}
        if not self._players:
            self._seat_again()
        episodes.step(chosen)
        self._taken.append(chosen)
        self._let_the_bots_play()
        terminated, truncated = episodes.terminated, episodes.truncated
        if terminated or truncated:
            self.close()
        observation, info = self._report()
        return observation, episodes.reward(self.side, before), terminated, truncated, info

    def _seat_again(self) -> None:
        """Show new bots the episode so far, so that they go on as the first ones would."""
        self._players = players = seat(self.game, self._specs, self._seed)
        if all(type(bot) is RandomBot for bot in players.values()):
            return
        past = self.game.start(self._episodes.scenario, self._seed)
        for action in self._taken:
            if past.to_act in players:
                with suppress(BotError):  # a bot that does not repeat itself may be surprised
                    ask(players[past.to_act], past)
            past.apply(action)

    def _let_the_bots_play(self) -> None:
        state = self._episodes.state
        try:
            while (side := state.to_act) is not None and side != self.side:
                if state.decisions >= DECISION_LIMIT:
                    raise EndlessGame(f"The game has not ended after {DECISION_LIMIT:,} decisions.")
                try:
                    state.apply(choice := ask(self._players[side], state))
                except IllegalAction as error:
                    reason = f"The {side} bot made an illegal choice. {error}"
                    raise IllegalAction(reason, error.rule) from None
                self._taken.append(choice)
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


def _spec(game: Game) -> EnvSpec:
    """A game's spec, with the arguments that load it as JSON data, if they all have names."""
    setup = Setup.of(game)
    variants = [variant_word(variant) for variant in setup.variants]
    if not setup.name or not all(variants):
        return replace(registry[_ANY_GAME], kwargs={"game": game})
    data = setup.data and str(setup.data)
    settings = {"game": setup.name, "variants": variants, "options": setup.options, "data": data}
    return replace(_register(game.name, setup.name), kwargs=settings)


def _register(name: str, source: str) -> EnvSpec:
    """The registered spec of a game. If another has taken its name, a hash tells them apart."""
    stem = "hexwar/" + re.sub(r"[^\w.-]", "_", name)
    if (id := f"{stem}-v0") in registry and registry[id].kwargs.get("game") != source:
        id = f"{stem}-{crc32(os.fsencode(source)):08x}-v0"
    if id not in registry:
        register(id, _ENTRY_POINT, kwargs={"game": source})
    return registry[id]


def _register_installed_games() -> None:
    register(_ANY_GAME, _ENTRY_POINT)
    installed = Registry()
    for name in installed.games:
        _register(name, installed.unambiguous(name))


_register_installed_games()
