"""The worked examples of the errata."""

import pytest

from rtw.fire import Toll, victory_level, victory_size
from staging import play, refusal

from .helpers import FIELD, PLAIN, facts, fight, look

ARMY = "Nicholas 8-Corps 9-Corps 11-Corps Cossacks-1"
SEVENTEEN = {
    "8-Corps": "5P",
    "9-Corps": "5P",
    "11-Corps": "5P",
    "Cossacks-1": "2P",
    "Nizam-1": "8P",
}


def example_15_3(**options):
    units = {"2918": ARMY, "2919": "Nizam-1 Suvari!"}
    state = fight(units, ["40-P", "40-P-M-CD"], "done", counters=SEVENTEEN, options=options)
    assert state.game.board["2919"].terrain == "rough"
    assert facts(state, "fired", "percent", "strength", "loss") == [(20, 9, 2)]
    return play(state, "lose 8-Corps; lose 8-Corps")


@pytest.mark.rule("15.3", "14.6a", "21.3", "21.5")
def test_example_15_3_by_rule_14_6a():
    state = example_15_3()
    refusal(state, "select Cossacks-1")
    play(state, "select 8-Corps; select 9-Corps")
    assert look(state, ARMY) == "2918 0, 2918 3!, 2918 5!, 2918 5, 2918 2"
    assert facts(state, "fired", "percent", "strength", "loss")[1] == (10, 15, 2)
    play(state, "lose Nizam-1; lose Nizam-1")
    assert look(state, "Nizam-1 Suvari Cossacks-1") == "2919 6!, surrendered, 2918 2!"


@pytest.mark.rule("15.3", "14.6a", "21.3c")
def test_example_15_3_as_printed():
    state = play(example_15_3(demoralise="cavalry_first"), "select 9-Corps")
    assert look(state, ARMY) == "2918 0, 2918 3, 2918 5!, 2918 5, 2918 2!"
    assert facts(state, "fired", "percent", "strength", "loss")[1] == (10, 15, 2)
    play(state, "lose Nizam-1; lose Nizam-1")
    assert look(state, "Nizam-1 Suvari Cossacks-1") == "2919 6!, surrendered, 2918 2!"


@pytest.mark.rule("15.3")
def test_cd_can_be_made_to_take_cavalry_that_this_battle_demoralized():
    state = example_15_3(demoralise="cavalry_first", cd_surrenders=True)
    play(state, "select 9-Corps; lose Nizam-1; lose Nizam-1")
    assert look(state, "Cossacks-1") == "surrendered"


@pytest.mark.rule("17.3", "17.7", "17.1")
def test_example_17_3_the_beaten_turks_cannot_advance_into_the_empty_hex():
    units = {FIELD: "Redif-1", PLAIN: "8-Corps:3"}
    state = fight(units, ["50-R", "100-I"], side="turkey", counters={"Redif-1": "5R"})
    assert facts(state, "fired", "percent", "strength", "loss") == [(50, 3, 2), (80, 3, 3)]
    assert facts(state, "won", "side") == ["russia"]
    play(state, "retreat 2621")
    assert look(state, "Redif-1 8-Corps") == "2621 3!, destroyed"
    assert state.decision != "advance"
    assert not facts(state, "advanced", "hex")


@pytest.mark.rule("17.3", "17.7")
@pytest.mark.parametrize(
    ("origin", "target", "refuge"), [("2915", "2914", "2916"), ("2414", "2413", "2415")]
)
def test_example_17_3_holds_from_a_fortress_and_across_the_danube(origin, target, refuge):
    units = {origin: "Redif-1", target: "8-Corps:3"}
    state = fight(units, ["50-R", "100-I"], side="turkey", counters={"Redif-1": "5R"})
    assert facts(state, "won", "side") == ["russia"]
    assert look(play(state, f"retreat {refuge}"), "Redif-1") == f"{refuge} 3!"
    assert state.decision != "advance"


@pytest.mark.rule("17.1", "17.2")
def test_example_17_8_both_sides_qualify():
    # No marker takes just 1 CF with 13 firing, so the defender's loss is a surrender.
    counters = SEVENTEEN | {"11-Corps": "5R", "Cossacks-1": "2R"}
    units = {PLAIN: "8-Corps 9-Corps 11-Corps Cossacks-1", FIELD: "Nizam-1 Suvari!"}
    losses = "; ".join(["lose 8-Corps"] * 4)
    state = fight(units, ["60-R-CB", "20-P-B1"], losses, counters=counters)
    assert look(state, units[PLAIN]) == "2619 1, 2619 5, 2619 5!, 2619 2!"
    assert look(state, "Nizam-1 Suvari") == "2620 8!, surrendered"
    assert facts(state, "stalemate", "who") == ["both sides qualify"]
    assert not facts(state, "will", "will")
    assert state.decision == "combat"


@pytest.mark.rule("18.4", "base.levels")
def test_example_18_4_nine_is_tactical_and_eleven_decisive(game):
    table = game.position().game
    defender = Toll(start=9, lost=1, demoralized=8, routed=True)
    attacker = Toll(start=17, lost=4, demoralized=7, routed=False)
    assert [victory_size(table, x.lost, x.demoralized) for x in (defender, attacker)] == [9, 11]
    assert [victory_level(table, size) for size in (9, 11)] == ["tactical", "decisive"]
