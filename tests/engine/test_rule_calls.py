"""`@rule` and `@remembered` take whatever arguments their function takes."""

from types import SimpleNamespace

import pytest

from hexwar_core.api import Marker, remembered, rule

TIRED = Marker("tired")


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


def test_a_replacement_gets_the_arguments_and_keeps_its_own_defaults():
    rules = {
        plain.rule.function: lambda game, a, b: b - a,
        fancy.rule.function: lambda game, first, second=9: first + second,
    }
    game = SimpleNamespace(_rules=rules)
    assert (plain(game, 1, args=5), fancy(game, 1)) == (4, 10)


def test_an_answer_is_cached_for_its_arguments_until_a_marker_or_a_unit_changes(skirmish):
    game, asked = skirmish.start(seed=1).clone().game, []
    side = game.sides[0]
    own, other = game.units(side)[0], game.units(game.sides[1])[0]

    @remembered(side, TIRED)
    def question(game, number=0):
        asked.append(number)

    def ask():
        return question(game, 1), question(game, 2), question(game, 1)

    ask()
    game.put(other, "away")
    ask()
    assert asked == [1, 2]
    game.mark(own, TIRED)
    ask()
    game.put(own, "away")
    ask()
    assert asked == [1, 2] * 3
    question(game, number=1)
    assert asked == [1, 2] * 3
