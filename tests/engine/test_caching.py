"""`@cached` keeps an answer exactly as long as what it read stays the same."""

from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Marker, Var, Variant, cached, stock, wrap_rule
from hexwar_core.engine.caching import hexes_with
from hexwar_core.engine.play import Play

TIRED, MUD = Marker("tired"), Var("mud", 0)


@pytest.fixture
def game(skirmish):
    return skirmish.start(seed=1).clone().game


def counting(question):
    asked = []

    @cached
    def ask(game, *arguments):
        asked.append(arguments)
        return question(game, *arguments)

    return ask, asked


def test_an_answer_outlasts_changes_to_what_it_did_not_read(game):
    own, other = (game.units(side)[0] for side in game.sides)
    ask, asked = counting(lambda game, side: (game.occupied(side), game.marked(TIRED)))
    first = ask(game, own.side)
    game.put(other, "away")
    game[MUD] = 1
    assert ask(game, own.side) == first and len(asked) == 1
    game.mark(own, TIRED)
    assert own in ask(game, own.side)[1]
    game.put(own, "away")
    assert ask(game, own.side)[0] == game.occupied(own.side) and len(asked) == 3


def test_an_outer_answer_depends_on_what_a_cached_inner_one_read(game):
    inner, _ = counting(lambda game: game[MUD])
    outer, _ = counting(lambda game: inner(game) + 1)
    assert (inner(game), outer(game)) == (0, 1)
    game[MUD] = 5
    assert outer(game) == 6


def test_an_outer_answer_follows_an_inner_one_that_comes_to_read_something_else(game):
    unit = game.units()[0]
    inner, _ = counting(lambda game: game[MUD] if game.has(unit, TIRED) else 0)
    outer, asked = counting(lambda game: inner(game) + 1)
    assert outer(game) == 1
    game.mark(unit, TIRED)
    assert outer(game) == 1 and len(asked) == 1
    game[MUD] = 5
    assert outer(game) == 6


def test_an_outer_answer_stays_right_after_the_inner_one_is_crowded_out(game):
    inner, _ = counting(lambda game: game[MUD])
    filler, _ = counting(lambda game, number: number)
    outer, _ = counting(lambda game: inner(game) + len([filler(game, n) for n in range(3000)]))
    assert outer(game) == 3000
    game[MUD] = 5
    assert outer(game) == 3005


def test_each_of_several_moves_in_a_row_is_noticed(game):
    unit = game.units()[0]
    ask, _ = counting(lambda game: game.where(unit))
    for box in ("away", "home", "away"):
        game.put(unit, box)
        assert ask(game) == box


def test_a_marker_that_did_not_exist_yet_is_noticed(game):
    unit = game.units()[0]
    ask, _ = counting(lambda game: game.markers(unit))
    assert ask(game) == []
    game.mark(unit, TIRED)
    assert ask(game) == ["tired"]


def test_a_patch_that_reads_something_more_is_not_left_behind():
    @wrap_rule(stock.printed_attack)
    def none_on_even_turns(inner, game, unit):
        return inner(game, unit) * (game.turn % 2)

    game = hexwar.load("crusader_scs", [Variant("v", patches=[none_on_even_turns])]).position().game
    assert stock.combat_units(game)
    game._position.turn += 1
    assert not stock.combat_units(game)


@pytest.mark.parametrize("name", ["crusader_scs", "falling_crescent", "rtw"])
def test_in_play_cached_answers_are_those_of_an_empty_cache(name):
    state, rng = hexwar.load(name).start(seed=2, events=()), Random(2)
    while state.decisions < 700 and not state.result:
        game, position = state.game, state.game._position.copy()
        position.detach()
        fresh = Play(game._ruleset, game.scenario, position)
        if (units := game.units()) and state.decisions % 5 == 0:
            unit = rng.choice(units)
            assert stock.zones_for(game, unit) == stock.zones_for(fresh, unit)
            assert stock.in_supply(game, unit) == stock.in_supply(fresh, unit)
        state.apply(rng.choice(state.legal_actions()))


def test_a_hex_is_searched_again_only_after_a_change_to_what_was_read_for_it(game):
    first, second = game.units()[0], game.units()[len(game.units()) - 1]
    here, there, asked = game.hex(first), game.hex(second), []

    def rested(game, units, hex):
        asked.append(hex)
        return [unit for unit in game.stack(hex) if unit in units and not game.has(unit, TIRED)]

    def found(units):
        asked.clear()
        return set(hexes_with(game, rested, game.group(units), game.board.set([here, there])))

    assert found([first, second]) == {here, there}
    assert (found([first]), asked) == ({here}, [there])
    game.put(second, here)
    assert found([second]) == {here}
    assert (found([second]), asked) == ({here}, [])
    game.mark(second, TIRED)
    assert not found([second])
