"""The seed of a game with secrets can be neither read nor guessed."""

import traceback
from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Phase, Secrets
from toys import race_with

SEED = 987654321


def with_secrets(**changes):
    return race_with(secrets=lambda options: Secrets(), **changes)


def test_only_a_game_with_secrets_gets_a_long_seed():
    assert max(with_secrets().start()._runner.seed for _ in range(3)) > 2**100
    assert race_with().start()._runner.seed < 10**6


def test_an_environment_with_secrets_draws_long_seeds_that_follow_from_its_first():
    env, seeds = hexwar.env(with_secrets()), []
    for seed in (None, 1, None, 1, None):
        env.reset(seed=seed)
        seeds.append(env.unwrapped.game_state._runner.seed)
    assert min(seeds[::2]) > 2**70 and seeds[2] == seeds[4]


def test_a_view_and_its_samples_show_no_seed_or_digest():
    state = with_secrets().start(seed=SEED)
    view = state.view("hare")
    sample = view.sample(Random(0))
    shown = f"{view!r} {view.to_dict()} {view.to_text()} {view.events} {sample!r}"
    assert str(SEED) not in shown and state.digest() not in shown
    assert sample._runner.seed != SEED


def test_a_crash_in_a_game_with_secrets_does_not_print_the_seed():
    with pytest.raises(hexwar.RuleError) as caught:
        with_secrets(sequence=Phase("Crash", lambda game: 1 / 0)).start(seed=SEED)
    assert str(SEED) not in "".join(traceback.format_exception(caught.value))
