"""Moving units and leaders, passing through friends, and terrain on the way."""

import pytest

from hexwar_core.api import stock
from staging import offered, play, refusal, where

from .helpers import card, cited, legal, ordered, stage, tokens


def moving(pieces, unit, *dice, **more):
    return play(stage(pieces, *dice, phase="Movement", **more), f"select {unit}")


@pytest.mark.rule("base.move")
@pytest.mark.parametrize(
    ("unit", "hexes"), [("HI-1", 6), ("MI-1", 18), ("HKC-1", 18), ("MC-1", 36), ("TBC-1", 60)]
)
def test_a_unit_reaches_every_hex_within_its_allowance(unit, hexes):
    assert len(offered(moving(f"{unit} F6", unit), "move")) == hexes


@pytest.mark.rule("base.move")
def test_units_enemy_leaders_and_the_river_bar_the_way():
    state = moving("HKC-1 F1, MC-1 E2, LC-1 F2, Mawdud G2", "HKC-1")
    assert offered(state, "move") == {"E1", "D1"}
    assert {refusal(state, f"move {hex}") for hex in ("G1", "G2", "E2", "F2")} == {"base.move"}
    assert "G1" in offered(moving("HKC-1 F1", "HKC-1", river="ford"), "move")
    assert "H1" not in offered(moving("HKC-1 F1, MC-1 G2", "HKC-1", river="ford"), "move")


@pytest.mark.rule("base.move", "base.combat")
@pytest.mark.parametrize(("start", "fights"), [("D6", True), ("C6", False)])
def test_medium_infantry_fights_only_after_one_hex(start, fights):
    state = play(moving(f"MI-1 {start}, MBC-1 F6", "MI-1"), "move E6")
    assert legal(state) == {"end"}
    assert ("select MI-1" in legal(play(state, "end"))) == fights


@pytest.mark.rule("base.move")
def test_a_lone_leader_ends_a_move_and_bars_a_unit_that_has_one():
    state = moving("HKC-1 A1, Tancred A2, MC-1 B1", "HKC-1")
    assert where(state, "HKC-1") == "A2"
    state = stage("HKC-1 A1, Baldwin A1, Tancred A2, MC-1 B1", phase="Movement")
    assert refusal(state, "select HKC-1") == "base.move"


@pytest.mark.rule("base.move", "base.orders")
def test_a_leader_rides_with_his_unit_unless_he_has_his_own_order():
    pieces = "HKC-1 E6, Baldwin E6, MI-1 F6, MI-2 G7, Tancred E7"
    state = play(card("Order Two Centre", pieces), "order HKC-1; done; select HKC-1; move D6")
    assert where(state, "Baldwin") == "D6"
    state = play(card("Order Two Centre", pieces), "order HKC-1; order Baldwin")
    play(state, "select HKC-1; move D6; select Baldwin")
    assert where(state, "Baldwin") == "E6"
    assert {"F6", "G7", "H7"} <= offered(state, "move")
    assert refusal(state, "move E7") == "base.move"


@pytest.mark.rule("base.move")
def test_a_unit_that_a_leader_joins_does_not_carry_him_on():
    state = play(card("Order Two Centre", "HKC-1 E6, Baldwin C6"), "order HKC-1; order Baldwin")
    assert refusal(play(state, "select Baldwin; move E6"), "select HKC-1") == "base.move"


@pytest.mark.rule("base.interpenetration")
def test_crusader_cavalry_passes_foot_as_its_first_hex_and_the_foot_stands_idle():
    state = moving("HKC-1 E6, MI-1 F6, MC-1 E5, MBC-1 F7", "HKC-1")
    assert offered(state, "through") == {"F6"}
    play(state, "through F6")
    assert offered(state, "move") == {"E7", "F5", "G6", "G7"}
    play(state, "move G7")
    assert "MI-1" not in ordered(state)
    assert "base.interpenetration" in cited(state)
    assert offered(play(state, "end"), "select") == {"HKC-1"}


@pytest.mark.rule("base.interpenetration")
def test_no_one_else_passes_and_not_through_foot_that_has_moved():
    assert not offered(moving("MI-2 E6, MI-1 F6", "MI-2"), "through")
    assert not offered(moving("LC-1 E6, foe-MI F6", "LC-1", side="seljuk"), "through")
    state = play(moving("HKC-1 E6, MI-1 G6", "MI-1"), "move F6; select HKC-1")
    assert not offered(state, "through")


def ends_offered(state):
    """Where the selected piece may end its move, by any way that play offers."""
    ways = [play(state.clone(), f"through {via}") for via in offered(state, "through")]
    return {hex for way in (state, *ways) for hex in offered(way, "move")}


@pytest.mark.rule("base.interpenetration")
def test_the_destinations_and_their_paths_include_those_beyond_a_friend():
    state = moving("HKC-1 E6, MI-1 F6, MI-2 F5", "HKC-1")
    game, unit = state.game, state.game.unit("HKC-1")
    hexes = set(map(str, stock.destinations(game, unit)))
    assert (len(hexes), hexes) == (18 - 2, ends_offered(state))
    assert hexes - offered(state, "move") == {"G5", "G6", "G7"}
    assert refusal(state, "move G7") == "base.move"
    path = stock.paths(game, unit)
    assert list(map(str, path(game.board["G7"]))) == ["E6", "F6", "G7"]
    assert list(map(str, path(game.board["F7"]))) == ["E6", "E7", "F7"]


@pytest.mark.rule("card.light_troops")
def test_the_destinations_of_light_foot_include_those_beyond_a_friend():
    state = play(card("Order Light Troops", "AX E6, MC-1 E7"), "order AX; select AX")
    hexes = set(map(str, stock.destinations(state.game, state.game.unit("AX"))))
    assert (len(hexes), hexes) == (18 - 1, ends_offered(state))


@pytest.mark.rule("base.terrain")
@pytest.mark.parametrize(
    ("terrain", "unit", "goes_on", "fights"),
    [
        ("clear", "HKC-1", True, True),
        ("hill", "HKC-1", True, True),
        ("camp", "HKC-1", True, True),
        ("ford", "HKC-1", False, True),
        ("forest", "HKC-1", False, False),
        ("forest", "MI-1", False, False),
        ("forest", "AX", False, True),
        ("broken", "HKC-1", False, False),
        ("broken", "MI-1", True, True),
    ],
)
def test_terrain_stops_a_move_or_the_fight_after_it(terrain, unit, goes_on, fights):
    state = moving(f"{unit} E5, MBC-1 F6", unit, terrain=f"E6 {terrain}")
    assert ("E7" in offered(state, "move")) == goes_on
    assert (f"select {unit}" in legal(play(state, "move E6; end"))) == fights


@pytest.mark.rule("base.move_leader")
def test_a_token_moves_one_leader_at_the_end_of_the_turn_even_if_he_has_moved():
    state = moving("HKC-1 E6, Baldwin E6, Tancred A1", "HKC-1", tokens=(2, 0))
    play(state, "move F6; end; end; select Baldwin")
    assert len(offered(state, "move")) == 36
    play(state, "move I6")
    assert (where(state, "Baldwin"), where(state, "HKC-1")) == ("I6", "F6")
    assert (tokens(state), state.to_act, state.decision) == ((1, 0), "seljuk", "card")
