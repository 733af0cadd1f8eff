"""The commands read their common flags in one way."""

import pytest

from toys import SKIRMISH

COMMANDS = [["play"], ["check"], ["info"], ["simulate"], ["odds"], ["map", "--out", "map.svg"]]


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: words[0])
def test_an_option_that_is_set_to_two_values_is_refused(cli, words):
    run = cli(*words, SKIRMISH, "--set", "turns.delta=0", "--set", "turns.delta=3")
    assert "turns.delta" in run.refusal


@pytest.mark.parametrize(
    "words",
    [
        ["play", SKIRMISH, "--data", "missing", "--data", "."],
        ["simulate", SKIRMISH, "-n", 1, "-n", 2],
        ["tournament", SKIRMISH, "--bots", "random", "search", "--seed", 1, "--seed", 2],
        ["import", "map", "m.tmx", "--out", "a", "--out", "b"],
    ],
    ids=lambda words: words[0],
)
def test_a_flag_that_takes_one_value_is_refused_a_second(cli, words):
    assert words[-2] in cli(*words).refusal
