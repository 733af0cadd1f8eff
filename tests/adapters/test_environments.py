"""Episodes: seeds, rewards, teams, truncation, rendering and bad input."""

import copy
import pickle
from random import Random

import cloudpickle
import numpy as np
import pytest

import hexwar_core as hexwar
from crusader_blocks.victory import BANNERS

pytest.importorskip("pettingzoo", reason="PettingZoo has no release for this Python")


class First:
    def choose(self, view, actions):
        return min(actions, key=view._ruleset.action_id)


@pytest.fixture
def game(load):
    return load("crusader_blocks")


def solo_episode(env, seed):
    env.reset(seed=seed)
    rewards, over = [], False
    while not over:
        _, reward, terminated, truncated, info = env.step(env.action_masks().argmax())
        rewards.append(reward)
        over = terminated or truncated
    return rewards, terminated, info


def episode(env, seed):
    """Each agent's total reward, and whether it was truncated."""
    env.reset(seed=seed)
    rng, totals, cut = np.random.default_rng(seed), dict.fromkeys(env.agents, 0), {}
    for agent in env.agent_iter():
        seen, reward, terminated, cut[agent], _ = env.last()
        totals[agent] += reward
        over = terminated or cut[agent]
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    return totals, cut


def test_a_seed_gives_the_game_that_play_gives(game):
    env = hexwar.gym_env(game, side="seljuk", scenario="small")
    rewards, terminated, info = solo_episode(env, 5)
    played = hexwar.play(game, "small", 5, bots={"seljuk": First})
    assert terminated and (env.game_state.digest(), info["winner"]) == (
        played.digest,
        played.winner,
    )
    last = {"seljuk": 1, "crusader": -1, None: 0}[played.winner]
    assert rewards == [0] * (len(rewards) - 1) + [last]


@pytest.mark.parametrize("make", [hexwar.env, hexwar.gym_env])
def test_one_seed_fixes_a_run_of_different_games(game, make):
    def run(env):
        digests = []
        for seed in (3, None, None):
            env.reset(seed=seed)
            digests.append(env.game_state.digest())
        return digests

    first = run(make(game))
    assert len(set(first)) == 3 and run(make("crusader_blocks")) == first


def test_a_reward_function_replaces_the_outcome(game):
    def banners_lost(before, after):
        enemy = BANNERS.of(after.game.opponent(after.side))
        return before.game[enemy] - after.game[enemy]

    env = hexwar.gym_env(game, "seljuk", scenario="small", reward=banners_lost)
    assert sum(solo_episode(env, 5)[0]) == -env.game_state.result.scores["crusader"]
    env = hexwar.env(game, scenario="small", reward=lambda before, after: len(after.side))
    totals = episode(env, 1)[0]
    assert totals == {side: len(side) * env.game_state.decisions for side in game.sides}


def test_a_team_wins_or_loses_together():
    game = hexwar.load("falling_crescent", options={"players": 3})
    env = hexwar.env(game, scenario="small")
    totals, _ = episode(env, 1)
    assert totals["british"] == totals["arab"] == -totals["turkish"] != 0
    assert totals[env.game_state.result.winner] == 1
    env = hexwar.gym_env(game, "turkish", {"british": "random", "arab": First}, scenario="small")
    assert solo_episode(env, 1)[1] and "ally:units" in env.encoder.planes


def test_max_steps_truncates_with_no_reward(game):
    rewards, terminated, _ = solo_episode(hexwar.gym_env(game, max_steps=7), 1)
    assert (rewards, terminated) == ([0] * 7, False)
    env = hexwar.env(game, max_steps=7)
    assert episode(env, 1) == (dict.fromkeys(game.sides, 0), dict.fromkeys(game.sides, True))
    assert (env.game_state.decisions, env.agents) == (7, [])


def test_an_illegal_action_loses_in_gymnasium_and_is_refused_in_pettingzoo(game):
    illegal, solo, both = game.action_id("move A1"), hexwar.gym_env(game), hexwar.env(game)
    solo.reset(seed=1)
    _, reward, terminated, _, info = solo.step(illegal)
    assert (reward, terminated, info["illegal"]) == (-1, True, "move A1")
    with pytest.raises(hexwar.HexwarError, match="Call reset"):
        solo.step(illegal)
    both.reset(seed=1)
    digest = both.game_state.digest()
    for action in (illegal, -1, game.action_count, 1.5, None):
        with pytest.raises(hexwar.IllegalAction):
            both.step(action)
    assert both.game_state.digest() == digest


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"side": "seljuq"}, 'Did you mean "seljuk"'),
        ({"opponent": "randm"}, 'Did you mean "random"'),
        ({"opponent": "human"}, "must be a bot"),
        ({"scenario": "smal"}, 'Did you mean "small"'),
        ({"render_mode": "rgb"}, "render mode"),
        ({"max_steps": 0}, "above 0"),
        ({"reward": "win"}, "a function of two views"),
    ],
)
def test_bad_settings_are_refused(game, settings, problem):
    with pytest.raises(hexwar.HexwarError, match=problem):
        hexwar.gym_env(game, **settings)


def test_rendering_shows_only_what_the_side_sees(load, capsys):
    class Last:
        def choose(self, view, actions):
            return actions[-1]

    def rendered(mode, opponent=First):
        env = hexwar.gym_env(
            load("khamsin"), "british", opponent, scenario="small", render_mode=mode
        )
        env.reset(seed=1)
        first = env.render()
        solo_episode(env, 1) if mode == "rgb_array" else None
        return first, env.render()

    assert "British to choose: set-up" in rendered("ansi")[0] and "M13" not in rendered("ansi")[0]
    start, end = rendered("rgb_array")
    assert np.array_equal(start, rendered("rgb_array", Last)[0]) and not np.array_equal(start, end)
    assert rendered("human") == (None, None) and "British to choose" in capsys.readouterr().out


@pytest.mark.parametrize("make", [hexwar.env, hexwar.gym_env])
def test_an_environment_can_be_sent_to_another_process(game, make):
    env = make(game, scenario="small")
    twin = pickle.loads(pickle.dumps(env))
    for each in (env, twin):
        each.reset(seed=2)
    assert twin.game_state.digest() == env.game_state.digest()


class Moody:
    """It has luck of its own, and holds what neither `deepcopy` nor `pickle` could follow."""

    def begin(self, side, seed):
        self.rng, self.count = Random(seed), (n for n in range(10**6))

    def choose(self, view, actions):
        self.seen = list(view.game.board.all)
        return actions[(self.rng.randrange(99) + next(self.count)) % len(actions)]


@pytest.mark.parametrize("opponent", [None, "random", Moody])
def test_a_copy_made_in_an_episode_goes_on_as_the_original_does(load, opponent):
    def play_on(env, steps):
        for _ in range(steps):
            if env.game_state.result is None:
                env.step(np.flatnonzero(env.action_masks())[-1])
        return env.game_state.digest()

    env = hexwar.gym_env(load("crusader_scs"), "allied", opponent, scenario="small")
    env.reset(seed=1)
    digest = play_on(env, 25)
    copies = [copy.deepcopy(env), pickle.loads(cloudpickle.dumps(env))]
    ends = [play_on(each, 25) for each in copies]
    assert env.game_state.digest() == digest
    assert ends == [play_on(env, 25)] * 2 != [digest] * 2


def test_the_state_holds_every_sides_observation(game):
    env = hexwar.env(game, scenario="small")
    env.reset(seed=1)
    twin, parts = copy.deepcopy(env), np.split(env.state(), 2)
    assert env.state_space.contains(env.state())
    for side, part in zip(game.sides, parts, strict=True):
        seen = twin.observe(side)["observation"]
        arrays = [seen[name].ravel() for name in ("planes", "units", "features")]
        assert np.array_equal(part, np.concatenate(arrays))


def test_without_a_crop_every_scenario_has_the_same_spaces(game):
    small, whole = (hexwar.gym_env(game, scenario=each, crop=False) for each in ("small", None))
    assert small.observation_space == whole.observation_space
    assert small.encoder.units == tuple(unit.id for unit in game.units)
