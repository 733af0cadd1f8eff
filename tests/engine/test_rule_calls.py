"""`@rule` takes whatever arguments its function takes."""

from types import SimpleNamespace

import pytest

from hexwar_core.api import rule


@rule("1", "Plain")
def plain(table, function, args):
    return function, args


@rule("2", "With defaults")
def fancy(game, first, second=2, *more, last=3):
    return first, second, more, last


def test_a_rule_takes_its_arguments_by_place_or_by_name():
    game = SimpleNamespace(_rules={})
    assert plain(game, 1, 2) == plain(args=2, function=1, table=game) == (1, 2)
    assert fancy(game, 1) == (1, 2, (), 3)
    assert fancy(game, 1, 5, 6, last=7) == (1, 5, (6,), 7)
    with pytest.raises(TypeError, match="plain"):
        plain(game, 1)


def test_a_replacement_gets_the_arguments_by_place_with_the_rules_defaults():
    rules = {
        plain.rule.function: lambda game, a, b: b - a,
        fancy.rule.function: lambda game, a, b, last: a + b + last,
    }
    game = SimpleNamespace(_rules=rules)
    assert (plain(game, 1, args=5), fancy(game, 1)) == (4, 6)
