"""REACT, reports, and going on and off the table."""

import pytest

from hexwar_core.api import MOVE
from khamsin.gunnery import REACT_B, REACT_C, Shot, to_hit
from khamsin.hearing import ALERT
from staging import offered, play, refusal, where

from .helpers import KILL, MISS, facts, log, markers, pass_until, shown, stage, status

TANKS = {"Crusader-1": "0632", "PzIIIG-1": "0625 facing-S"}


def meet(units=TANKS, mover="Crusader-1", dice=(MISS, MISS), **rest):
    return play(stage(units, dice=dice, **rest), f"select {mover}; move 0628")


@pytest.mark.rule("K17")
def test_a_move_stops_where_sight_begins_and_each_side_gets_only_a_glimpse():
    state = meet()
    assert (where(state, "Crusader-1"), offered(state)) == ("0630", {"flee", "dash", "fight"})
    context = state.view("british").to_dict()["context"]
    assert context == {"unit": "Crusader-1", "enemy": "a tank", "range": 5, "can_flee": True}
    assert shown(state, "british") == shown(state, "axis") == {}
    assert (play(state, "fight").to_act, state.view("british").decision) == ("axis", None)


@pytest.mark.rule("K17")
def test_fleeing_and_dashing_need_movement():
    state = play(stage({"Matilda": "0636", "47mm-1": "0625"}), "select Matilda; move 0630")
    assert offered(state) == offered(play(state.clone(), "fight")) == {"fight"}
    state = play(stage({"Matilda": "0635", "47mm-1": "0625"}), "select Matilda; move 0630")
    assert offered(state) == {"dash", "fight"}


@pytest.mark.rule("K17")
def test_a_unit_with_no_shot_may_stand():
    assert offered(meet({"Rifles-1": "0631", "PzII": "0625"}, "Rifles-1")) == {"flee", "stand"}


@pytest.mark.rule("K22", "K26")
@pytest.mark.parametrize(
    ("manner", "alert", "needs"), [(REACT_C, False, 55), (REACT_B, False, 25), (REACT_C, True, 90)]
)
def test_the_penalties_against_a_stationary_tank(manner, alert, needs):
    """In play somebody has always moved, so only the bare rule can give 55 and 90."""
    game = stage({"2pdr": "0630", "PzII": "0625"}).game
    gun, tank = game.unit("2pdr"), game.unit("PzII")
    game.mark(gun, ALERT.of("british"), alert)
    assert to_hit(game, Shot(gun, tank, gun.weapon, manner)).needs == needs


@pytest.mark.rule("K22")
@pytest.mark.parametrize(
    ("choices", "needs"),
    [("dash; fight", [25, 45]), ("fight; dash", [35, 15]), ("fight; flee", [25])],
)
def test_the_penalties_in_play_with_one_shot_each(choices, needs):
    """Both hit on 90: +45 or +35, +20 for a firer that moves, +10 for a target that does."""
    state = play(meet(), choices)
    assert (facts(state, "fired", "needs"), facts(state, "fired", "shots")) == (
        needs,
        [1] * len(needs),
    )


@pytest.mark.rule("K19", "K17")
def test_standing_puts_both_on_the_table_and_ends_their_moves_and_fire():
    state = play(meet(), "fight; fight")
    assert shown(state, "british") == {"PzIIIG-1": "0625"}
    assert shown(state, "axis") == {"Crusader-1": "0630"}
    assert refusal(play(state, "end"), "select PzIIIG-1") == "K17"
    assert refusal(play(state, "end"), "select Crusader-1") == "B7"


@pytest.mark.rule("K17")
def test_dashes_follow_the_shots_mover_first_and_borrow_from_the_coming_move():
    state = play(meet(), "dash; dash")
    assert (state.to_act, offered(state)) == ("british", {"move", "reverse"})
    play(state, "move 0629; reverse 0622; done; end; select PzIIIG-1")
    # Three hexes in reverse took 6 of its 10 points.
    assert {"0620", "0619"} & offered(state, "reverse") == {"0620"}


@pytest.mark.rule("K20")
def test_a_unit_that_gets_away_returns_to_the_map():
    state = play(meet(), "flee; fight")
    assert refusal(state, "move 0629") == "K17"
    play(state, "move 0631")
    assert (shown(state, "axis"), state.decision) == ({}, "destination")
    assert status(state, "axis")["Last seen"] == "Crusader-1 at 0630 on turn 1"
    assert status(state, "british")["Last seen"] == "PzIIIG-1 at 0625 on turn 1"


@pytest.mark.rule("K20", "K17")
def test_fleeing_into_another_enemys_sight_leaves_it_on_the_table():
    units = {"Crusader-1": "0531 facing-NE", "PzIIIG-1": "0625", "PzII": "1232 facing-N"}
    state = play(
        stage(units, dice=[MISS] * 3), "select Crusader-1; move 0631; move 0630; flee; fight"
    )
    play(state, "move 0730")
    assert (state.to_act, state.decision) == ("british", "react")
    assert shown(play(state, "fight; fight"), "axis") == {"Crusader-1": "0730"}


@pytest.mark.rule("K18", "K19")
def test_a_lone_scout_that_is_destroyed_reports_nothing():
    state = play(meet(dice=[MISS, *KILL]), "fight; fight")
    assert (where(state, "Crusader-1"), shown(state, "british")) == ("destroyed", {})
    assert "Last seen" not in status(state, "british")
    told = "\n".join(log(state, "british"))
    assert "Crusader 1 is destroyed" in told and "never reports" in told
    assert "Pz" not in told and "0625" not in told and "50L42" not in told
    assert shown(state, "axis") == {"Crusader-1": "destroyed"}


@pytest.mark.rule("K18")
def test_a_friend_in_sight_makes_the_report():
    state = play(meet({**TANKS, "Bedford-1": "0620"}, dice=[MISS, *KILL]), "fight; fight")
    assert (where(state, "Crusader-1"), shown(state, "british")) == (
        "destroyed",
        {"PzIIIG-1": "0625"},
    )


@pytest.mark.rule("K18")
def test_two_that_destroy_each_other_are_both_unreported():
    state = play(meet(dice=KILL * 2), "fight; fight")
    assert where(state, "PzIIIG-1") == "destroyed"
    assert shown(state, "british") == shown(state, "axis") == {}


@pytest.mark.rule("B5")
def test_a_car_without_a_radio_must_drive_back_to_report():
    units = {"Kubel-1": "0624 facing-S", "SdKfz222": "0415", "Bedford-1": "0630"}
    state = play(stage(units, side="axis", turn=6), "select Kubel-1; move 0625; flee; stand")
    assert (shown(state, "axis"), "Last seen" in status(state, "axis")) == ({}, False)
    radio = state.game.board["0415"]
    play(state, f"move {min(state.legal_actions().arguments(MOVE), key=radio.distance)}")
    assert status(state, "axis")["Last seen"] == "Bedford-1 at 0630 on turn 6"


@pytest.mark.rule("K21")
def test_a_sighted_gun_stays_on_the_table_until_it_is_limbered_and_moved():
    units = {"PzII": "0625", "2pdr": "0630 emplaced", "Bedford-1": "0630", "Stuart-1": "0529"}
    state = play(stage(units, side="axis", shown=True), "select PzII; move 0620")
    pass_until(state, "Movement", "british", 2)
    assert shown(state, "axis") == {"2pdr": "0630"}
    assert shown(play(state, "select Bedford-1; load 2pdr"), "axis") == {"2pdr": "0630"}
    assert shown(play(state, "move 0633"), "axis") == {}
    assert "2pdr at 0630 on turn 2" in status(state, "axis")["Last seen"]


@pytest.mark.rule("K21")
@pytest.mark.parametrize("turn", [1, 2])
def test_a_gun_that_is_limbered_in_sight_stays_on_the_table_until_it_is_moved(turn):
    units = {"PzII": "0625", "2pdr": "0630 emplaced", "Bedford-1": "0630", "Stuart-1": "4030"}
    state = play(stage(units, shown=True), "select Bedford-1; load 2pdr")
    play(pass_until(state, "Movement", "axis", turn), "select PzII; move 0620")
    pass_until(state, "Movement", "british", turn + 1)
    assert shown(state, "axis") == {"2pdr": "0630"}
    assert shown(play(state, "select Bedford-1; move 0633"), "axis") == {}


@pytest.mark.rule("B5", "K20")
def test_when_one_unit_drives_off_both_return_to_the_map():
    state = stage({"Stuart-1": "0630", "PzII": "0625"}, shown=True)
    play(state, "select Stuart-1; move 0634")
    assert shown(state, "axis") == shown(state, "british") == {}
    assert status(state, "axis")["Last seen"] == "Stuart-1 at 0630 on turn 1"


@pytest.mark.rule("K21")
@pytest.mark.parametrize("marker", ["broken_down", "immobilised"])
def test_a_vehicle_that_cannot_move_is_a_stationary_unit(marker):
    state = stage({"Stuart-1": "0630", "PzII": f"0625 {marker}"}, shown=True)
    assert shown(play(state, "select Stuart-1; move 0634"), "british") == {"PzII": "0625"}


@pytest.mark.rule("K17", "K22")
def test_a_unit_that_flees_and_comes_back_is_in_a_second_react():
    state = play(meet(), "flee; fight; move 0631; move 0630")
    assert (state.decision, offered(state)) == ("react", {"flee", "dash", "fight"})
    # 90, less 35 for C and 20 for moving. The panzer has stood and fired, and is not asked.
    assert facts(play(state, "fight"), "fired", "needs")[1:] == [35]
    assert state.to_act == "british"


@pytest.mark.rule("K17", "K22")
def test_a_unit_reacts_to_a_second_enemy_with_one_shot():
    units = {"Breda": "0625", "Matilda": "0631", "Rifles-1": "0619"}
    state = play(stage(units, dice=[MISS] * 3), "select Matilda; move 0630; fight; stand")
    play(state, "select Rifles-1; move 0620; fight; fight")
    assert (facts(state, "fired", "manner"), facts(state, "fired", "shots")) == (["C"] * 3, [1] * 3)
    assert refusal(pass_until(state, "Fire orders", "axis"), "select Breda") == "B7"


@pytest.mark.rule("K22")
def test_a_unit_that_had_no_shot_in_its_react_cannot_fire_rapidly_later():
    units = {"Breda": "0625", "Matilda": "0631", "Rifles-1": "0620"}
    state = play(stage(units, shown=True, dice=[MISS]), "select Matilda; move 0630; fight; stand")
    assert offered(play(pass_until(state, "Fire orders", "axis"), "select Breda")) == {"fire"}


@pytest.mark.rule("K17")
def test_a_mover_that_meets_two_enemies_reacts_to_the_one_it_has_a_shot_at():
    state = meet({"Rifles-1": "0631", "M13-1": "0625", "Pak38": "0625"}, "Rifles-1")
    assert state.view("british").context["enemy"] == "a gun"


@pytest.mark.rule("K17")
@pytest.mark.parametrize(
    ("turn", "options", "reacts"),
    [
        (19, {}, True),
        (20, {}, False),
        (5, {"react_until": "first_contact"}, True),
        (6, {"react_until": "first_contact"}, False),
        (1, {"fog.enabled": False}, False),
    ],
)
def test_react_belongs_to_map_turns(turn, options, reacts):
    """A tank comes over the ridge at 1816."""
    state = stage({"Stuart-1": "1815 facing-S", "PzII": "1820"}, turn=turn, options=options)
    play(state, "select Stuart-1; move 1819")
    assert (state.decision == "react", shown(state, "british") == {}) == (reacts, reacts)


@pytest.mark.rule("K17", "B4")
def test_a_concealed_gun_reacts_alone_and_is_seen_once_it_fires():
    state = stage({"Crusader-1": "0632", "47mm-1": "0620 emplaced facing-S"}, turn=11, dice=[MISS])
    play(state, "select Crusader-1; move 0627")
    assert (state.to_act, shown(state, "british")) == ("axis", {})
    play(state, "fight")
    assert (where(state, "Crusader-1"), shown(state, "british")) == ("0630", {"47mm-1": "0620"})
    assert (state.decision, markers(state, "47mm-1")) == ("destination", {"emplaced", "fired"})
