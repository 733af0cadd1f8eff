"""PettingZoo's and Gymnasium's own checks, on every bundled game and on a new one."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env

import hexwar_core as hexwar

GAMES = ["crusader_blocks", "crusader_scs", "falling_crescent", "khamsin", "rtw"]

pytestmark = pytest.mark.filterwarnings(
    # Agents are called by their sides' names, and one whose game is over has no legal action.
    "ignore:We recommend agents to be named",
    "ignore:Action mask numpy array is all zeros",
)


def passes_every_check(game, scenario):
    check_env(hexwar.gym_env(game, game.sides[-1], "random", scenario=scenario))
    pytest.importorskip("pettingzoo", reason="PettingZoo has no release for this Python")
    from pettingzoo.test import api_test, seed_test
    from pettingzoo.test.state_test import test_state_space as state_space_test

    api_test(hexwar.env(game, scenario=scenario), num_cycles=300)
    state_space_test(hexwar.env(game, scenario=scenario))
    seed_test(lambda: hexwar.env(game, scenario=scenario), num_cycles=15)


@pytest.mark.parametrize("name", GAMES)
def test_a_bundled_game_passes(load, name):
    passes_every_check(load(name), "small")


def test_a_new_game_passes(cli):
    passes_every_check(hexwar.load(cli("new", "demo", "--json").json["path"]), None)


def test_a_spec_makes_the_same_environment_again_even_from_json(cli):
    folder = cli("new", "demo", "--json").json["path"]
    game = hexwar.load(folder, ["combat.shift=1"], {"zoc.kind": "fluid"})
    env = hexwar.gym_env(game, game.sides[1], "random")
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json())).unwrapped
    assert (again.side, again.game.settings) == (env.side, game.settings)
    assert gymnasium.make(env.spec.id).unwrapped.game.settings == hexwar.load(folder).settings


def test_a_fresh_process_finds_the_installed_games():
    code = (
        "import gymnasium\n"
        "env = gymnasium.make('hexwar_core.adapters.gym:hexwar/crusader_blocks-v0', crop=False)\n"
        "print(env.reset(seed=1)[1]['action_mask'].any())"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("True\n", "")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_vector_environments_agree_and_start_new_episodes(load):
    env = hexwar.gym_env(load("crusader_blocks"), None, "random", scenario="small", max_steps=9)

    def run(mode):
        envs = gymnasium.make_vec(env.spec, 2, mode)
        _, info = envs.reset(seed=1)
        cuts = 0
        for _ in range(25):
            seen, _, _, truncated, info = envs.step(info["action_mask"].argmax(axis=1))
            cuts += truncated.sum()
        assert cuts == 4 and envs.observation_space.contains(seen)
        assert np.array_equal(envs.call("action_masks"), info["action_mask"])
        envs.close()
        return seen["planes"]

    assert np.array_equal(run("sync"), run("async"))


def test_without_the_extra_only_the_environments_are_missing():
    code = (
        "import sys\n"
        "sys.modules.update(gymnasium=None, pettingzoo=None)\n"
        "import hexwar_core as hexwar\n"
        "print(hexwar.Encoder('crusader_blocks').planes[0])\n"
        "for make in (hexwar.env, hexwar.gym_env):\n"
        "    try:\n"
        "        make('crusader_blocks')\n"
        "    except hexwar.HexwarError as error:\n"
        "        print(error)\n"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    first, *refusals = run.stdout.splitlines()
    assert (first, ["with [rl] added" in line for line in refusals]) == ("map", [True, True])
