from random import Random

import pytest

import hexwar_core
from hexwar_core.plugin.ledger import ledger
from rtw.politics import CUPS
from staging import play

from .helpers import look, stage

ERRATA = """
3.2 7.2 10.6 14.2 14.4 14.6a 15.3 21.3 21.3c 21.5 17.1 17.2 17.3 17.7 18.4 20.3c 21.2c map.rail
markers.cd 27.2a 30.2b 30.2b-border 33.2 36.1 36.2b 36.2d 36.3 36.3-staff s1.setup s1.2 s4.6
s5.todleben s5.guerrillas
"""


def pool(state, side):
    return {unit.id for unit in state.game.in_box("pool") if unit.side == side}


def test_every_rule_has_code_and_a_test_and_only_the_errata_claim_the_rulebook(game):
    entries = ledger(game)
    assert {e.id for e in entries if e.provenance == "rulebook"} == set(ERRATA.split())
    assert [e.id for e in entries if not (e.code and e.tests)] == []


@pytest.mark.rule("s1.setup", "base.setup")
def test_scenario_1(game):
    state = game.start("campaign", 1)
    assert look(state, "Hobart 7-Corps 40-Div") == "3523 0, 4003 5, pool"
    assert game.board["2613"] in game.board["2512"].neighbours


@pytest.mark.rule("s1.2")
def test_russia_plays_its_chosen_marker_at_once_or_holds_it(game):
    state = play(game.start("campaign", 1), "take rumania")
    assert state.phase == "Opening"
    assert look(play(state.clone(), "play rumania"), "Carol") == "1911 0"
    while (state.turn, state.phase, state.to_act) != (3, "Political", "russia"):
        state.apply(state.legal_actions()[0])
    assert "rumania" in CUPS["russia"].hand(state.game, "russia")
    assert look(play(state, "play rumania"), "Carol") == "1911 0"


@pytest.mark.rule("s1.2")
def test_a_levy_played_before_the_start_is_raised_on_turn_one(game):
    state = play(game.start("campaign", 1), "take levy; play levy")
    while state.phase != "Mobilization":
        state.apply("end")
    assert (state.turn, look(play(state, "mobilize 40-Div"), "40-Div")) == (1, "holding")


@pytest.mark.rule("s4.6")
def test_scenario_4(game):
    state = game.start("caucasus", 1)
    assert pool(state, "russia") == {"20-Div", "21-Div", "40-Div"}
    assert not state.game.in_box("holding")
    assert state.game.occupied() <= game.board.maps["Caucasus"]


@pytest.mark.rule("s5.todleben", "s5.guerrillas")
def test_scenario_5(game):
    state = game.start("plevna", 1)
    assert "Todleben" in pool(state, "russia")
    assert len([u for u in game.units if (u.side, u.type) == ("turkey", "guerrilla")]) == 3
    assert look(state, "Bashi-1 Bashi-2 Bashi-3") == "2216 1, 2815 1, pool"


def test_the_small_scenario_is_marked_as_ours_and_keeps_to_its_area(game):
    assert game.scenarios[-1] == "small"
    assert "own invention" in game.scenario("small").title
    assert game._data.files["setup_small.csv"].provenance == "original"
    state, rng = game.start("small", 1), Random(1)
    assert [len(state.game.units(side)) for side in game.sides] == [8, 8]
    while state.result is None:
        state.apply(rng.choice(state.legal_actions()))
        labels = [hex.label for hex in state.game.occupied()]
        assert all("17" <= label[:2] <= "25" and "13" <= label[2:] <= "18" for label in labels)
    assert state.result.winner is not None


@pytest.mark.rule("base.mobilization")
@pytest.mark.parametrize(("side", "id"), [("russia", "2-Div"), ("turkey", "Redif-1")])
def test_only_a_side_with_a_gate_in_the_scenario_mobilizes(side, id):
    state = stage({}, "Mobilization", side, turn=7, scenario="small", boxes={"pool": id})
    assert (f"mobilize {id}" in state.legal_actions()) == (side == "turkey")


def test_a_data_folder_may_lack_the_small_scenario_and_the_area_column(game, tmp_path):
    game._data.export(tmp_path)
    (tmp_path / "setup_small.csv").unlink()
    sheet = tmp_path / "scenarios.csv"
    rows = [row.rpartition(",")[0] for row in sheet.read_text().splitlines()]
    sheet.write_text("\n".join(rows[:-1]))
    loaded = hexwar_core.load("rtw", data=tmp_path)
    assert loaded.scenarios == ("campaign", "caucasus", "plevna")
    assert loaded.start("plevna", 1).digest() == game.start("plevna", 1).digest()


def test_it_passes_the_conformance_suite(game):
    report = hexwar_core.check(game, 3, scenario="caucasus", workers=1)
    assert [check for check in report.checks if not check.passed] == []


def test_the_bot_beats_random_as_russia(game):
    outcome = hexwar_core.play(
        game, "campaign", 1, bots={"russia": "heuristic", "turkey": "random"}
    )
    assert outcome.winner == "russia"


def test_a_railway_over_the_danube_is_refused(tmp_path):
    (tmp_path / "routes.csv").write_text("kind,name,hexes\nrussian_rail,Bridge,2512 2613\n")
    with pytest.raises(hexwar_core.HexwarError, match="no railway may cross the Danube"):
        hexwar_core.load("rtw", data=tmp_path)


def test_a_misprinted_marker_is_refused_where_it_stands(tmp_path):
    (tmp_path / "cup.csv").write_text("marker,copies\n40-P-XY,1\n")
    with pytest.raises(hexwar_core.HexwarError, match=r'cup\.csv, row 2, column "marker"'):
        hexwar_core.load("rtw", data=tmp_path)


def test_the_log_ends_with_the_lead_that_each_side_needed():
    state = hexwar_core.play("rtw", "small", seed=3, bots="random").state
    lead = state.result.scores["russia"] - state.result.scores["turkey"]
    told = f"Russia's lead is {lead}: Russia wins at 4 or more, Turkey at 3 or less"
    assert state.events[-2].text.startswith(told)
