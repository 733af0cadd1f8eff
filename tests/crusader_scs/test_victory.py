"""Victory (2.0)."""

import pytest

from crusader_scs.reinforcements import CALLED
from hexwar_core.api import give, held_by
from staging import play, refusal

from .helpers import attack, pass_until, stage

OBJECTIVES = ["27.23", "20.14", "17.25", "36.24", "36.09", "57.12", "51.17", "51.14", "50.13"]
RELIEF = {"2-BW": "19.32", "2-Kng": "20.28", "30-HQ": "17.25"}


def result(units=None, hexes=None, groups=0, **rest):
    """The end of a game in which the Allies hold so many victory hexes."""

    def prepare(game):
        game[CALLED.of("allied")] = ("allied-1", "allied-2")[:groups]
        if hexes is not None:
            give(game, "axis", [game.board[label] for label in OBJECTIVES])
            give(game, "allied", [game.board[label] for label in OBJECTIVES[:hexes]])

    return stage(units or {}, "Victory", None, prepare=prepare, **rest).result


def allied_hexes(state):
    return {hex.label for hex in held_by(state.game, "allied")} & set(OBJECTIVES)


@pytest.mark.rule("2.0a")
def test_the_nine_hexes(game):
    assert {hex.label for hex in game.board.regions["objectives"]} == set(OBJECTIVES)


@pytest.mark.rule("2.0a")
def test_passing_through_takes_a_hex_and_costs_what_the_detour_costs():
    state = play(stage({"2-BW": "52.13"}, "Movement"), "select 2-BW", "via 50.13")
    assert refusal(state, "via 50.12") == "2.0a"
    assert refusal(state, "move 50.08") == "scs.move"
    assert "50.13" in allied_hexes(play(state, "move 50.09"))


@pytest.mark.rule("2.0a")
@pytest.mark.parametrize("id", ["30-HQ", "4-RHA"])
def test_a_unit_with_no_attack_strength_takes_nothing(id):
    state = play(stage({id: "20.13"}, "Movement"), f"select {id}", "move 20.14")
    assert allied_hexes(state) == {"36.09"}


@pytest.mark.rule("2.0a")
def test_an_advance_takes_a_hex():
    state = attack(stage({"8-RTR": "20.13", "27-MG": "20.14"}, "Combat", dice=[7]), "20.14")
    assert "20.14" not in allied_hexes(state)
    assert "20.14" in allied_hexes(play(state, "select 8-RTR"))


@pytest.mark.rule("2.0", "2.0a", "chart.victory")
@pytest.mark.parametrize(
    ("scenario", "allied", "axis"),
    [("campaign", 1, 8), ("nov23", 4, 5 + 1), ("nov25", 4 + 1, 5), ("nov29", 5, 4 + 2)],
)
def test_first_holders_and_handicaps(scenario, allied, axis):
    assert result(scenario=scenario).scores == {"allied": allied, "axis": axis}


@pytest.mark.rule("2.0b", "2.0c", "2.0e")
def test_case_20_five_hexes_the_trace_and_one_group():
    end = result(RELIEF, hexes=5, groups=1)
    assert (end.scores, end.level) == ({"allied": 6, "axis": 4}, "Allied minor victory")


@pytest.mark.rule("2.0c")
@pytest.mark.parametrize(
    "units",
    [
        {"2-BW": "19.32"},
        {"Tobruk-HQ": "19.32", "19-Inf": "19.31", "20-Inf": "18.32"},
        RELIEF | {"2-Qns": "17.33", "19-Inf": "16.32", "20-Inf": "18.32"},
        {"2-Kng": "20.28", "30-HQ": "17.25", "21-HQ": "19.32"},
        {},
    ],
    ids=["no HQ", "besieged", "one unit cut off", "enemy in the town", "empty"],
)
def test_no_points_for_tobruk_unless_all_its_garrison_is_fed_from_outside(units):
    assert result(units, hexes=5).scores["allied"] == 5


@pytest.mark.rule("2.0c")
def test_the_relieving_hq_must_be_connected_by_roads():
    # Guns stand on each road out of El Adem but the one to Tobruk, and on that from the coast.
    block = {"26-Arty": "17.24", "46-Arty": "16.24", "12-Arty": "16.25", "21-Arty": "18.25"}
    units = RELIEF | block | {"3-Cel": "18.24", "5-Arty": "24.28"}
    assert result(RELIEF, hexes=0).scores["allied"] == 2
    assert result(units, hexes=0).scores["allied"] == 0
    assert result(units, hexes=0, options={"tobruk_trace_off_road": True}).scores["allied"] == 2


@pytest.mark.rule("2.0d")
def test_tobruk_is_worth_two_to_the_axis_and_denies_the_trace():
    state = stage({"3-Recon": "19.30", "30-HQ": "17.25"}, "Exploitation", "axis", turn=11)
    play(state, "select 3-Recon", "move 19.32", "end")
    assert state.result.scores == {"allied": 1, "axis": 8 + 2}


@pytest.mark.rule("2.0e")
@pytest.mark.parametrize(
    ("lead", "winner", "level"),
    [(4, "allied", "major"), (3, "allied", "minor"), (2, "allied", "minor"), (1, None, "Draw"),
     (0, None, "Draw"), (-1, None, "Draw"), (-2, "axis", "minor"), (-3, "axis", "minor"),
     (-4, "axis", "major")],
)  # fmt: skip
def test_case_21_the_five_levels(lead, winner, level):
    end = result(hexes=(lead + 10) // 2, groups=1 - lead % 2)
    assert end.scores["allied"] - end.scores["axis"] == lead
    assert end.winner == winner
    assert level in end.level


@pytest.mark.parametrize(("delta", "last"), [(0, 11), (-2, 9), (2, 13)])
def test_option_turns_delta(delta, last):
    state = stage({}, "Movement", turn=9, options={"turns.delta": delta})
    assert pass_until(state, None).turn == last
