"""The commands read their common flags in one way."""

import pytest

from toys import SKIRMISH

COMMANDS = [["play"], ["check"], ["info"], ["simulate"], ["odds"], ["map", "--out", "map.svg"]]


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: words[0])
def test_an_option_that_is_set_to_two_values_is_refused(cli, words):
    run = cli(*words, SKIRMISH, "--set", "turns.delta=0", "--set", "turns.delta=3")
    assert "turns.delta" in run.refusal
