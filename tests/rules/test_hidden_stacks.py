from collections import Counter
from random import Random

import pytest

from hexwar_core.api import HIDDEN, FaceDown, HiddenStacks, Marker, Var
from hexwar_core.errors import RuleError

FACE_DOWN = Marker("face_down", secret=True)
FUEL = Var("fuel", 0)
STACKS = HiddenStacks(FACE_DOWN, lambda *_: True, lambda game, unit, rng: (rng.random(), "reserve"))


def table(skirmish, swapped=False):
    """The second side's units are face down: one in a hex, and the rest in a box."""
    game = skirmish._blank(skirmish.scenario(), 1)
    units = [unit for unit in game.counters if unit.side == game.sides[1]]
    first, *others = units[::-1] if swapped else units
    game.put(first, game.board.all[0])
    game[FUEL.of(first)] = 3
    for unit in others:
        game.put(unit, "reserve")
    game.mark(units, FACE_DOWN.of(game.sides[1]))
    return game, units


def test_a_view_keeps_only_the_place_and_height_of_a_stack(skirmish):
    game, units = table(skirmish)
    hex = game.board.all[0]
    assert not STACKS.hidden(game, game.sides[1])
    STACKS.censor(game, game.sides[0])
    assert (game.stack(hex), game.face_down(hex)) == ((), 1)
    assert list(game.enemy_hexes(game.sides[0])) == [hex]
    assert (list(game.in_box(HIDDEN)), game[FUEL.of(units[0])]) == (units, 0)


def test_the_hexes_of_known_units_leave_out_the_face_down_stacks(skirmish):
    game, (_, known, *_) = table(skirmish)
    game.put(known, game.board.all[1])
    game.mark(known, FACE_DOWN.of(known.side), False)
    STACKS.censor(game, game.sides[0])
    assert list(game.hexes_of(game.units(known.side))) == [game.board.all[1]]


def test_a_unit_and_its_id_have_one_copy_of_a_variable_unless_it_is_secret(skirmish):
    unit = skirmish.units[0]
    assert FUEL.of(unit) is FUEL.of(unit.id) is FUEL.of(unit)
    assert FACE_DOWN.of(unit) is FACE_DOWN.of(unit)
    assert FACE_DOWN.of(unit).key == f"face_down.{unit.id}@{unit.side}"
    assert FACE_DOWN.of(unit.id).key == f"face_down.{unit.id}@{unit.id}"


def test_a_deal_fills_the_same_places_and_owes_nothing_to_the_truth(skirmish):
    known, units = table(skirmish)
    STACKS.censor(known, known.sides[0])
    deals = Counter()
    for seed in range(20):
        for swapped in (False, True):
            game, _ = table(skirmish, swapped)
            STACKS.deal(game, known, game.sides[0], Random(seed))
            (unit,) = game.stack(game.board.all[0])
            deals[seed, unit] += 1
    assert set(deals.values()) == {2}
    assert {unit for _, unit in deals} == set(units)


def test_tokens_cannot_stand_in_for_both_sides(skirmish):
    game, _ = table(skirmish)
    both = FaceDown(lambda game: game.such_that(bool), lambda game: game.in_box(HIDDEN))
    with pytest.raises(RuleError, match="For both sides' blocks, use HiddenStacks"):
        both.censor(game, game.sides[0])
