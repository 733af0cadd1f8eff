import pytest

from hexwar_core.api import give, held_by
from rtw.ground import WORKS
from rtw.will import WILL
from staging import play, refusal

from .helpers import FIELD, PLAIN, facts, fight, look, stage


def move(units, text, dice=(), side="russia", **rest):
    return play(stage(units, "Movement", side, dice=dice, **rest), text)


@pytest.mark.rule("base.march", "base.move")
@pytest.mark.parametrize(
    ("order", "roll", "after"),
    [
        ("march 3006", 4, "3006 4"),
        ("march 3006", 2, "3002 4"),
        ("force 3008", 7, "3008 4"),
        ("force 3008", 5, "3008 4!"),
        ("force 3008", 4, "3006 4"),
    ],
)
def test_the_march_table_with_one_added_for_professionals(order, roll, after):
    assert look(move({"3002": "8-Corps"}, f"select 8-Corps; {order}", [roll]), "8-Corps") == after


@pytest.mark.rule("base.move")
def test_a_force_goes_at_its_slowest_rate_and_slower_in_winter():
    state = move({"3002": "8-Corps Cossacks-1"}, "select Cossacks-1")
    assert "march 3008" in state.legal_actions()
    assert refusal(play(state, "join 8-Corps"), "march 3007") == "base.move"
    assert refusal(move({"3002": "8-Corps"}, "stack 3002", turn=15), "march 3006") == "base.move"


@pytest.mark.rule("21.2c")
def test_falling_back_demoralizes_on_a_normal_march_but_never_to_surrender():
    state = move({"3505": "Legion 1-Rum!"}, "stack 3505; march 3506", [1])
    assert look(state, "Legion 1-Rum") == "3504 1!, 3504 3!"


@pytest.mark.rule("base.impetuous")
def test_an_impetuous_force_goes_for_the_enemy():
    state = move({"3002": "8-Corps", "3006": "Nizam-1"}, "select 8-Corps; march 3001", [3])
    assert look(state, "8-Corps") == "3005 4"


@pytest.mark.rule("base.zones")
@pytest.mark.parametrize(
    ("kind", "after"), [("rigid", "3004"), ("locking", "3004"), ("fluid", "3004"), ("none", "3006")]
)
def test_a_hidden_enemy_halts_a_march(kind, after):
    units = {"3002": "8-Corps", "3104": "Nizam-1"}
    rest = {"hidden": "Nizam-1", "options": {"zoc.kind": kind}}
    assert look(move(units, "select 8-Corps; march 3006", [9], **rest), "8-Corps") == f"{after} 4"


@pytest.mark.rule("base.zones")
@pytest.mark.parametrize(("kind", "free"), [("rigid", True), ("locking", False)])
def test_leaving_a_zone(kind, free):
    units = {"3004": "8-Corps", "3104": "Nizam-1"}
    state = move(units, "select 8-Corps", options={"zoc.kind": kind})
    assert ("march 3003" in state.legal_actions()) == free


@pytest.mark.rule("base.danube")
def test_crossing_the_danube():
    assert refusal(move({"2413": "8-Corps"}, "stack 2413", turn=3), "march 2414") == "base.move"
    state = move({"2413": "8-Corps"}, "stack 2413", turn=4)
    assert "march 2414" in state.legal_actions()
    assert "march 2415" not in state.legal_actions()
    guarded = {"2413": "8-Corps", "2313": "Monitor-1"}
    assert refusal(move(guarded, "stack 2413"), "march 2414") == "base.danube"
    state = move(guarded, "stack 2413; march 2414", [9], hidden="Monitor-1")
    assert look(state, "8-Corps") == "2413 4"


@pytest.mark.rule("base.towns", "18.4")
def test_a_town_changes_hands_with_its_value_in_will():
    state = move({"2220": "Cossacks-1"}, "stack 2220; march Philippopolis", [9])
    assert [state.game[WILL.of(side)] for side in state.game.sides] == [37, 38]
    state = move({"2319": "Cheta-1"}, "stack 2319; march Philippopolis", [9])
    assert state.game.board["Philippopolis"] in held_by(state.game, "turkey")


@pytest.mark.rule("base.overrun", "base.fleet")
def test_entering_a_hex_with_no_cf_destroys_an_hq_and_displaces_a_fleet():
    state = move({"3411": "8-Corps", "3412": "Osman Fleet"}, "stack 3411; march 3412", [9])
    assert look(state, "8-Corps Osman") == "3412 4, destroyed"
    assert state.game.hex(state.game.unit("Fleet")).terrain == "sea"


@pytest.mark.rule("base.rail")
def test_rail_takes_eight_cf_twelve_hexes():
    state = move({"3501": "8-Corps 9-Corps Park-1"}, "select 8-Corps; join 9-Corps")
    assert refusal(state, "rail Bucharest") == "base.rail"
    play(state, "rail Galatz; select Park-1")
    assert look(state, "8-Corps") == "3207 4"
    assert refusal(state, "rail Galatz") == "base.rail"


@pytest.mark.rule("map.rail")
def test_no_train_crosses_at_rustchuk():
    def take(game):
        give(game, "russia", [game.board["Rustchuk"]])

    state = move({"2512": "8-Corps Park-1", "2613": "Park-2"}, "select 8-Corps", prepare=take)
    assert "rail Bucharest" in state.legal_actions()
    assert refusal(state, "rail Rustchuk") == "base.rail"


@pytest.mark.rule("27.2a", "base.holding")
def test_a_failed_exit_counts_toward_the_five_cf():
    boxes = {"holding": "4-Corps 2-Div Rifles"}
    state = move({}, "select 4-Corps", [2, 9], boxes=boxes)
    assert refusal(state, "join 2-Div") == "27.2a"
    play(state, "march Kishinev")
    assert refusal(state, "select 2-Div") == "27.2a"
    play(state, "select Rifles; march Tiflis")
    assert look(state, "4-Corps Rifles") == "holding, 6705 1"


@pytest.mark.rule("base.holding")
def test_the_holding_area_is_entered_from_a_gate():
    assert look(move({"3501": "8-Corps"}, "stack 3501; hold"), "8-Corps") == "holding"
    refusal(move({"3502": "8-Corps"}, "stack 3502"), "hold")


@pytest.mark.rule("36.1", "base.ports")
def test_naval_transport_links_the_maps_within_its_limits():
    units = {"3523": "Nizam-1 Nizam-2 Guard", "3214": "8-Corps"}
    state = move(units, "select Nizam-1; join Nizam-2", [4], "turkey")
    assert [refusal(state, f"sail {port}") for port in ("Varna", "Odessa")] == [
        "base.ports",
        "36.1",
    ]
    play(state, "sail Trebizond; select Guard")
    assert look(state, "Nizam-1") == "5108 2"
    assert refusal(state, "sail Burgas") == "base.ports"
    assert refusal(move({"4003": "2-Div"}, "stack 4003"), "sail Poti") == "36.1"


@pytest.mark.rule("36.1", "base.ports")
def test_a_hidden_enemy_closes_a_port_too():
    units = {"3523": "Guard", "3214": "8-Corps"}
    state = move(units, "select Guard; sail Varna", [9], "turkey", hidden="8-Corps")
    assert look(state, "Guard") == "3523 2"


@pytest.mark.rule("base.fleet")
def test_the_fleet_sails_with_hobart():
    state = move({"3523": "Fleet Hobart"}, "select Fleet; join Hobart; sail 5302", [4], "turkey")
    assert look(state, "Fleet Hobart") == "5302 4, 5302 0"


@pytest.mark.rule("36.2b")
def test_a_riverine_may_force_its_march():
    state = move({"3208": "Launches"}, "select Launches", [9])
    assert refusal(state, "march 3206") == "base.move"
    assert refusal(state, "march 2712") == "base.move"
    assert look(play(state, "force 2712"), "Launches") == "2712 1"
    assert (
        look(move({"3208": "Launches"}, "select Launches; march 3011", [9]), "Launches") == "3011 1"
    )


@pytest.mark.rule("30.2b")
def test_only_guerrillas_alone_enter_mountains():
    units = {"2119": "Bashi-1 Nizam-1"}
    assert refusal(move(units, "stack 2119", side="turkey"), "march 2120") == "base.move"
    state = move(units, "select Bashi-1; march 2120", [9], "turkey")
    assert look(state, "Bashi-1") == "2120 1"


@pytest.mark.rule("30.2b-border")
@pytest.mark.parametrize(
    ("units", "goal", "after"),
    [
        ({"2415": "Bashi-1"}, "2414", "2414 1!"),
        ({"2414": "Bashi-1"}, "2513", "2513 1!"),
        ({"2414": "Bashi-1!"}, "2513", "destroyed"),
        ({"2414": "Bashi-1!"}, "2415", "2415 1!"),
    ],
)
def test_guerrillas_and_borders(units, goal, after):
    assert look(move(units, f"select Bashi-1; march {goal}", [9], "turkey"), "Bashi-1") == after


@pytest.mark.rule("30.2b-border")
@pytest.mark.parametrize(("guerrilla", "grave"), [("Bashi-1", "2812"), ("Bashi-1!", "2712")])
def test_a_guerrilla_falls_in_the_border_hex_that_ends_it_and_the_rest_march_on(guerrilla, grave):
    state = move({"2613": f"Nizam-1 {guerrilla}"}, "stack 2613; march 2912", [9], "turkey")
    assert look(state, "Nizam-1 Bashi-1") == "2912 2, destroyed"
    assert list(map(str, facts(state, "eliminated", "hex"))) == [grave]


@pytest.mark.rule("30.2b-border")
def test_a_guerrilla_that_advances_to_a_border_is_demoralized():
    units = {"2415": "Bashi-1", "2414": "Park-1"}
    assert look(fight(units, ["0"], "select Bashi-1", side="turkey"), "Bashi-1") == "2414 1!"


@pytest.mark.rule("base.entrench")
@pytest.mark.parametrize(("roll", "dug"), [(5, False), (6, True)])
def test_entrenching(roll, dug):
    state = move({PLAIN: "8-Corps"}, "select 8-Corps; entrench", [roll])
    assert bool(state.game.marked(WORKS)) == dug


@pytest.mark.rule("base.entrench")
def test_works_vanish_when_vacated():
    def dig(game):
        game.mark(game.board[PLAIN], WORKS)

    state = move({PLAIN: "8-Corps"}, f"select 8-Corps; march {FIELD}", [9], prepare=dig)
    assert not state.game.marked(WORKS)


@pytest.mark.rule("3.2")
def test_markers_are_chosen_and_an_hq_plays_only_its_rating():
    units = {"3002": "Tsarevich 8-Corps 9-Corps"}
    state = move(units, "select 8-Corps; play bold_action; force 3008; select 9-Corps")
    assert (look(state, "8-Corps"), facts(state, "rolled", "outcome")) == ("3008 4", [])
    refusal(state, "play staff")


@pytest.mark.rule("3.2")
def test_the_stock_of_a_marker_runs_out():
    units = {"3002": "Gurko 8-Corps 9-Corps"}
    state = move(units, "select 8-Corps; play bold_action; force 3008; select 9-Corps")
    refusal(state, "play bold_action")
    assert "play staff" in state.legal_actions()


@pytest.mark.rule("base.army")
def test_an_army_drops_a_unit_on_its_way_and_collects_none():
    state = stage({"3002": "Gurko Nicholas 8-Corps 9-Corps Legion"}, "Reorganization", dice=[9])
    play(state, "army Gurko")
    refusal(state, "join Nicholas")
    play(state, "join 8-Corps; join 9-Corps; done; end; army Gurko")
    assert refusal(state, "join Legion") == "base.army"
    play(state, "march 3006; drop 9-Corps; place 3004; done")
    assert look(state, "Gurko 8-Corps 9-Corps Legion") == "3006 0, 3006 4, 3004 4, 3002 1"


@pytest.mark.rule("base.army")
def test_the_czar_commands_other_hqs():
    state = play(stage({"3002": "Czar Gurko"}, "Reorganization"), "army Czar; all; end; army Czar")
    assert [unit.id for unit in state.view("russia").context["units"]] == ["Czar", "Gurko"]


@pytest.mark.rule("base.stacking")
def test_stacking_is_free_unless_a_limit_is_set():
    units = {"3002": "8-Corps", "3003": "9-Corps 11-Corps"}
    assert "march 3003" in move(units, "stack 3002").legal_actions()
    state = move(units, "stack 3002", options={"stacking_limit": 2})
    assert refusal(state, "march 3003") == "base.stacking"
