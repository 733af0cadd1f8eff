"""Cached questions that call each other, and those that are cached only briefly."""

import hexwar_core as hexwar
from hexwar_core.api import Marker, cached, cached_briefly
from toys import RACE

TIRED = Marker("tired")


def test_a_question_is_asked_again_only_if_the_answer_of_one_that_it_calls_changes():
    game, asked = hexwar.load(RACE).start(seed=1).clone().game, []
    first, second = list(game.counters)[:2]

    @cached
    def anybody_is_tired(game):
        return bool(game.marked(TIRED))

    @cached
    def pace(game):
        asked.append(True)
        return "walk" if anybody_is_tired(game) else "run"

    assert pace(game) == "run"
    game.mark(first, TIRED)
    assert (pace(game), len(asked)) == ("walk", 2)
    game.mark(second, TIRED)
    assert (pace(game), len(asked)) == ("walk", 2)


def test_a_brief_answer_is_kept_until_the_position_or_the_arguments_change():
    game, asked = hexwar.load(RACE).start(seed=1).clone().game, []
    first, second = list(game.counters)[:2]

    @cached_briefly
    def state_of(game, unit):
        asked.append(unit)
        return game.where(unit), game.has(unit, TIRED)

    assert state_of(game, first) == state_of(game, first)
    game.mark(first, TIRED)
    assert state_of(game, first)[1]
    game.put(first, "home")
    assert state_of(game, first) == ("home", True)
    assert not state_of(game, second)[1]
    assert asked == [first] * 3 + [second]
