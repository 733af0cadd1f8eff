"""Chapters 2 and 11 to 13, secrecy, and whole games."""

from random import Random

import pytest

import hexwar_core
from falling_crescent import railways
from falling_crescent.counters import Counter
from hexwar_core.plugin.ledger import ledger
from staging import markers, offered, play, refusal, where

from .helpers import (
    BRITISH_FIGHT,
    BRITISH_MOVE,
    crescent,
    facts,
    front,
    hex_marks,
    reach,
    stage,
    until,
)


def ending(units, scenario="campaign", then=None, turn=None):
    turn = turn or crescent().scenario(scenario).last_turn
    return stage(units, "End of turn", side=None, turn=turn, scenario=scenario, then=then).result


def set_up(scenario):
    state, rng = crescent().start(scenario, seed=1), Random(1)
    while state.phase == "Set-up":
        state.apply(rng.choice(state.legal_actions()))
    return state


@pytest.mark.rule("2.1", "2.2", "2.3")
def test_the_phases_of_a_turn():
    state = until(stage("", "Draw cards"), turn=5)
    assert [each["phase"] for each in facts(state, "phase")][:12] == [
        "Draw cards",
        "Air missions",
        BRITISH_MOVE,
        BRITISH_FIGHT,
        "Cavalry movement",
        "Cavalry combat",
        "Recovery",
        "Draw cards",
        "Air missions",
        "Movement",
        "Combat",
        "Recovery",
    ]


@pytest.mark.rule("11.1", "11.2")
def test_reinforcements():
    state = until(stage("", BRITISH_MOVE, turn=2), "mover")
    assert len(state.game.units_in(state.game.board.within(state.game.board["Azrak"], 1))) == 7
    state = stage("", "Movement", turn=10)
    assert len(offered(state, "select")) == 8
    assert (where(play(state, "ride Maan-1"), "Maan-1"), markers(state, "Maan-1")) == (
        "2852",
        ["train"],
    )
    assert offered(play(stage("19-Bde 2852", "Movement", turn=10), "select Maan-1"), "place") == {
        "2652",
        "3052",
    }


@pytest.mark.rule("11.3")
def test_the_first_two_turns_and_the_four_set_ups():
    assert refusal(stage("19-Bde 0242", BRITISH_MOVE, turn=1), "select 19-Bde") == "11.3"
    state = stage("T7-1 0240, T7-2 0240, T48-1 1846", "Movement", turn=2)
    assert offered(state, "select") == {"T48-1"}
    assert refusal(play(state, "select T48-1"), "move 1646") == "11.3"
    assert state.view("british").to_dict()["face_down"] == {"0240": 1}
    for scenario, least in (
        ("campaign", 1),
        ("campaign_alternate", 1),
        ("campaign_modified", 1),
        ("campaign_free", 2),
    ):
        game = set_up(scenario).game
        assert min(len(game.stack(hex)) for hex in game.board.regions["front_line"]) >= least
    assert len(game.units_in(game.board.regions["north_of_deraa"])) <= 3


@pytest.mark.rule("12.1.1", "12.2.1", "12.3.1", "12.4.1")
def test_who_takes_part_in_each_scenario():
    assert (where(set_up("samakh"), "Von-Sanders"), where(set_up("campaign"), "Von-Sanders")) == (
        "1129",
        "out",
    )
    state = set_up("without_lawrence")
    assert (where(state, "X-Flight"), any(map(Counter.is_arab, state.game.units()))) == (
        "Ramle",
        False,
    )
    assert not any(map(Counter.is_regular, set_up("lawrence_alone").game.units()))
    state = set_up("damascus")
    assert (
        len(state.game.reduced()),
        len(hex_marks(state, "light_cut")),
        len(hex_marks(state, "heavy_cut")),
    ) == (4, 2, 4)


@pytest.mark.rule("12.1.3")
def test_the_dash_to_samakh():
    state = stage("Von-Sanders 1129, 701-Bn 3228, 19-Bde 3229", "Movement", scenario="samakh")
    assert refusal(state, "select Von-Sanders") == "12.1.3"
    assert refusal(play(state, "select 701-Bn"), "move 3225") == "12.1.3"
    assert markers(
        stage("701-Bn 3819 disrupted, 19-Bde 3818", "Movement", scenario="samakh", dice=[5]),
        "701-Bn",
    ) == ["disrupted"]
    assert ending("19-Bde Haifa, 21-Bde Amman", "samakh").winner == "british"
    assert ending("19-Bde Haifa", "samakh").winner is None
    assert ending("19-Bde Haifa, 21-Bde Amman, Von-Sanders 1129", "samakh").winner == "turkish"


@pytest.mark.rule("12.2.3")
def test_two_units_a_turn_must_go_east():
    state = play(
        stage("T7-1 1533, T7-2 1533, T20-1 0240", "Movement", scenario="without_lawrence"),
        "select T7-1; select T7-2",
    )
    assert "end" not in state.legal_actions()
    assert all(hex >= "18" for hex in reach(state, "T7-1"))


@pytest.mark.rule("12.3.3")
def test_lawrence_goes_it_alone():
    state = stage(
        f"{front()}, Depot-1 0435, Depot-2 0435, Depot-3 0436",
        "Movement",
        scenario="lawrence_alone",
    )
    assert refusal(state, "select T7-1") == "12.3.3"
    play(state, "select Depot-1; move 0434; select Depot-2; move 0434")
    assert refusal(state, "select Depot-3") == "12.3.3"

    def wreck(game):
        game.mark([game.board[f"312{n}"] for n in range(6)], railways.LIGHT_CUT)

    raiders = "Sherifian Deraa, Rualla-1 1930, Rualla-2"
    assert ending(f"{raiders} 3012", "lawrence_alone", wreck).winner == "british"
    assert ending(f"{raiders} 3014", "lawrence_alone", wreck).winner is None


@pytest.mark.rule("12.4.3")
def test_the_race_for_damascus():
    state = until(stage("T7-1 2802", "Movement", turn=11, scenario="damascus"), "mover")
    assert where(play(state, "select T7-1; exit 2801"), "T7-1") == "exited"
    towns = "19-Bde Amman, 21-Bde Deraa, 28-Bde Beirut, 7-Bde 3012, 8-Bde Baalbek"
    assert ending(towns, "damascus").winner is None
    assert ending(f"{towns}, 9-Bde 2401, 13-Cav 2601, 14-Cav 2801", "damascus").winner == "british"


def test_the_small_scenario_has_no_draw_and_no_reinforcements():
    assert ending("19-Bde 3012, 21-Bde 3013", "small").winner == "british"
    assert ending("19-Bde 3012", "small").winner == "turkish"
    assert stage("T7-1 3012", "Movement", turn=10, scenario="small").decision == "mover"


def test_a_data_folder_without_the_small_scenario_loads(tmp_path):
    (tmp_path / "scenarios.csv").write_text(
        "name,title,first_turn,last_turn,rules,setup\ncampaign,Mine,1,14,campaign,historical\n"
    )
    assert hexwar_core.load("falling_crescent", data=tmp_path).scenarios == ("campaign",)


@pytest.mark.rule("13.1", "13.1.1", "13.2", "13.3")
def test_overall_victory():
    def score(game):
        game.put(game.unit("T7-1"), "surrendered")

    def score_less(game):
        score(game)
        game.put(game.unit("13-Cav"), "destroyed", 0)

    towns, city = "19-Bde Amman, 21-Bde Deraa, 28-Bde Haifa", "7-Bde 3012, 8-Bde 3013"
    assert ending(f"{towns}, {city}", then=score).level == "British overall victory"
    beaten = ending(f"{towns}, {city}", then=score_less)
    assert (beaten.winner, beaten.scores) == (None, {"british": 3, "turkish": 20})
    assert (
        ending(f"{towns}, {city} disrupted", then=score).level
        == "Draw, with a British tactical victory"
    )
    assert ending(f"{towns}, Res-2 3012, Res-3 3013", then=score).winner == "turkish"
    state = play(stage("Sherifian 3014", BRITISH_MOVE), "select Sherifian; move 3013")
    assert state.view("british").to_dict()["status"]["Points"].startswith("British -25")


@pytest.mark.parametrize(("players", "scenario"), [(2, "lawrence_alone"), (3, "damascus")])
def test_conformance(players, scenario):
    game = crescent({"players": players, "turns.delta": -6 if players == 2 else -4})
    report = hexwar_core.check(game, n=1, scenario=scenario, bots="random", workers=1)
    assert [check for check in report.checks if not check.passed] == []


def test_every_section_is_in_the_ledger_with_a_test(game):
    assert [e.id for e in ledger(game) if e.code and not e.tests] == []


@pytest.mark.rule("11.3")
def test_no_turk_sets_up_where_the_arabs_must():
    """The Arabs of the free set-up start as in the historical one, and after the Turks."""
    historical = set_up("campaign").game
    camps = {str(historical.hex(unit)) for unit in historical.units() if unit.is_arab()}
    state = crescent().start("campaign_free", 1)
    assert "3436" in camps and refusal(state, "place 3436") == "11.3"
    assert len(offered(state, "place")) > 500
    assert not offered(state, "place") & camps


@pytest.mark.rule("12.2.3", "11.3")
def test_without_lawrence_frees_the_british_early_but_not_the_turks():
    units = "T7-1 1533, T7-2 1533, T20-1 0240, T48-1 1946, 19-Bde 0244"
    assert reach(stage(units, BRITISH_MOVE, turn=1, scenario="without_lawrence"), "19-Bde")
    for turn, waiting in ((2, set()), (3, {"T20-1"})):
        state = stage(units, "Movement", turn=turn, scenario="without_lawrence")
        play(state, "select T7-1; select T7-2")
        assert offered(state, "select") == {"T7-1", "T7-2", "T48-1"} | waiting
        assert all(hex >= "18" for hex in reach(state, "T7-1"))
