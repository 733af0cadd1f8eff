"""What a `Var` may hold."""

from collections import namedtuple
from fractions import Fraction

import pytest

from hexwar_core import RuleError
from hexwar_core.api import Var

NOTES = Var("notes", None)
UNSTORABLE = [[], {}, {1}, frozenset(), b"x", (1, ([2],)), namedtuple("Pair", "a")(1), float("nan")]


@pytest.mark.parametrize("value", UNSTORABLE, ids=repr)
def test_a_mutable_or_unstorable_value_is_refused_when_it_is_assigned(skirmish, value):
    game = skirmish.start(seed=1).game
    with pytest.raises(RuleError, match="notes"):
        game[NOTES.of("red")] = value
    assert game[NOTES.of("red")] is None


def test_a_mutable_default_is_refused():
    with pytest.raises(RuleError, match="queue"):
        Var("queue", [])


def test_nested_tuples_of_plain_values_are_stored(skirmish):
    value = (None, True, 1.5, Fraction(1, 3), "a", (skirmish.units[0], (skirmish.board["0101"],)))
    state = skirmish.position(prepare=lambda game: game.__setitem__(NOTES, value))
    assert state.clone().game[NOTES] == value
    assert state.digest() != skirmish.position().digest()
