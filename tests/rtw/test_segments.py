"""The Political, Mobilization, Reorganization and Attrition segments, and victory."""

import pytest

from hexwar_core.api import give
from rtw.operations import SPENT, USED
from rtw.politics import CUPS
from rtw.sieges import set_walls
from rtw.will import WILL
from staging import play, refusal

from .helpers import FIELD, PLAIN, corrected, facts, look, stage


def will(points, side="russia"):
    return lambda game: game.__setitem__(WILL.of(side), points)


def event(marker, units=None, side="russia", **rest):
    def hand(game):
        CUPS[side].give(game, side, marker)

    state = stage(units or {}, "Political", side, dice=[10], prepare=hand, **rest)
    return play(state, f"play {marker}")


@pytest.mark.rule("7.2")
@pytest.mark.parametrize(("points", "needs"), [(45, 3), (44, 2), (20, 2), (19, 1)])
def test_the_roll_for_a_political_marker(points, needs):
    for roll, drawn in ((needs, 1), (needs + 1, 0)):
        state = stage({}, "Political", dice=[roll], prepare=will(points))
        assert CUPS["russia"].hand_size(state.game, "russia") == drawn


@pytest.mark.rule("7.2")
def test_the_political_die_may_have_six_sides():
    state = stage({}, "Political", options={"political_die": "6"}, chance="manual")
    assert len(state.chance_outcomes()) == 6


@pytest.mark.rule("base.events")
def test_events_that_move_will():
    assert event("fervour").game[WILL.of("russia")] == 38
    assert event("british_fleet", side="turkey").game[WILL.of("russia")] == 33


@pytest.mark.rule("base.events")
def test_morale_typhus_and_rumania():
    state = event("morale", {PLAIN: "8-Corps", FIELD: "Nizam-1! Nizam-2"})
    assert look(state, "Nizam-1 Nizam-2") == "surrendered, 2620 2"
    state = play(event("typhus", {FIELD: "Nizam-1 Nizam-2"}), "lose Nizam-2")
    assert look(state, "Nizam-1 Nizam-2") == "2620 2, 2620 1"
    assert look(event("rumania"), "Carol 1-Rum 2-Rum") == "1911 0, 1911 3, 1911 3"


@pytest.mark.rule("base.events")
def test_a_rising_and_a_levy():
    state = play(
        event("rising", boxes={"pool": "Cheta-1 Cheta-2"}), f"place {PLAIN}; place {FIELD}"
    )
    assert look(state, "Cheta-1 Cheta-2") == "2619 1, 2620 1"
    state = play(
        event("levy", boxes={"pool": "2-Div 3-Div 20-Div"}), "mobilize 2-Div; mobilize 3-Div"
    )
    refusal(state, "mobilize 20-Div")


@pytest.mark.rule("base.events", "base.refresh")
def test_intrigue_costs_an_hq_its_next_markers():
    state = event("intrigue", {"2215": "Osman"})
    while (state.game.side, state.phase) != ("turkey", "Movement"):
        state.apply("end")
    assert state.game[SPENT.of(state.game.unit("Osman"))] == 3


@pytest.mark.rule("base.refresh")
def test_markers_come_back_in_reorganization():
    def spent(game):
        game[SPENT.of(game.unit("Gurko"))], game[USED.of("russia")] = 2, ("bold_action",)

    state = play(stage({"3002": "Gurko"}, "Reorganization", prepare=spent), "end; select Gurko")
    assert "play bold_action" in state.legal_actions()


@pytest.mark.rule("base.mobilization")
def test_one_unit_and_one_of_no_cf_from_turn_three():
    boxes = {"pool": "2-Div 3-Div Todleben Cheta-1", "destroyed": "8-Corps"}
    refusal(stage({}, "Mobilization", turn=2, boxes=boxes), "mobilize 2-Div")
    state = play(stage({}, "Mobilization", turn=3, boxes=boxes), "mobilize 2-Div")
    assert list(map(str, state.legal_actions())) == ["end", "mobilize Todleben"]


@pytest.mark.rule("10.6", "21.5")
@pytest.mark.parametrize(("answer", "place"), [("hold", "holding"), ("place 3523", "3523 2")])
def test_replacements_arrive_where_reinforcements_do(answer, place):
    boxes = {"pool": "Redif-10", "destroyed": "Nizam-1", "surrendered": "Nizam-2"}
    for action in ("mobilize Redif-10", "rebuild Nizam-1"):
        state = stage({}, "Mobilization", "turkey", boxes=boxes)
        refusal(state, "rebuild Nizam-2")
        assert list(map(str, play(state, action).legal_actions())) == ["hold", "place 3523"]
        assert look(play(state, answer), action.split()[1]) == place


@pytest.mark.rule("base.mobilization")
def test_a_corps_is_rebuilt_at_two_cf():
    game = play(stage({}, "Mobilization", boxes={"destroyed": "8-Corps"}), "rebuild 8-Corps").game
    assert game.steps(game.unit("8-Corps")) == 2


@pytest.mark.rule("base.sedition")
def test_sedition():
    state = play(
        stage({"3002": "Gurko"}, "Mobilization", boxes={"pool": "Cheta-1"}), "play sedition"
    )
    for barred in ("2414", "5912", "2611", "Shumla"):
        refusal(state, f"place {barred}")
    assert look(play(state, "place 2220"), "Cheta-1") == "2220 1"


@pytest.mark.rule("base.police")
@pytest.mark.parametrize(("roll", "after"), [(5, "destroyed"), (6, "2623 1")])
def test_secret_police(roll, after):
    state = stage({PLAIN: "Gurko", "2623": "Bashi-1"}, "Mobilization", dice=[roll])
    assert look(play(state, "play secret_police"), "Bashi-1") == after


@pytest.mark.rule("base.recovery")
@pytest.mark.parametrize(
    ("units", "needs"),
    [({"3501": "8-Corps!"}, 6), ({"3501": "Legion! Gurko"}, 7), ({PLAIN: "Rifles!"}, 6)],
)
def test_recovery(units, needs):
    id = next(iter(units.values())).partition("!")[0]
    for roll in (needs, needs + 1):
        state = play(stage(units, "Reorganization", dice=[roll]), "end")
        assert look(state, id).endswith("!") == (roll > needs)


@pytest.mark.rule("30.2b-border", "base.recovery")
def test_a_guerrilla_recovers_only_off_the_border():
    state = stage({"2414": "Bashi-1!", "2415": "Bashi-2!"}, "Reorganization", "turkey", dice=[1, 1])
    assert look(play(state, "end"), "Bashi-1 Bashi-2") == "2414 1!, 2415 1"


@pytest.mark.rule("base.recovery")
def test_a_staff_marker_rallies_a_hex():
    state = play(stage({PLAIN: "Gurko 8-Corps! Legion!"}, "Reorganization"), "rally Gurko")
    assert look(state, "8-Corps Legion") == "2619 4, 2619 1"


def hungry(units, side="russia", dice=(10, 10, 10), **rest):
    state = stage(units, "Attrition", side, dice=dice, **rest)
    return {str(hex): needs for hex, needs in facts(state, "foraged", "hex", "needs")}


@pytest.mark.rule("map.rail", "base.supply")
def test_no_supply_crosses_the_danube_even_through_parks():
    def take(game):
        give(game, "russia", [game.board["Rustchuk"]])
        set_walls(game, game.board["Rustchuk"], 0)

    units = {"2512": "8-Corps Park-1", "2613": "9-Corps Park-2"}
    assert hungry(units, prepare=take) == {"2613": 1}
    assert hungry(units, prepare=take, options={"supply.enabled": False}) == {}


@pytest.mark.rule("base.supply")
def test_a_line_is_six_hexes_and_a_park_extends_it():
    # 6013 is six hexes from Alexandropol, and 5913 is seven from it and from Erivan.
    assert hungry({"6013": "2-Div", "5913": "3-Div"}).keys() == {"5913"}
    assert hungry({"6013": "Park-1", "5913": "3-Div"}) == {}


@pytest.mark.rule("base.supply")
def test_an_enemy_on_the_railway_cuts_supply():
    assert hungry({"2611": "8-Corps", "3004": "Bashi-1"}).keys() == {"2611"}


@pytest.mark.rule("base.forage")
@pytest.mark.parametrize(
    ("units", "turn", "needs"),
    [
        ({PLAIN: "8-Corps 9-Corps"}, 5, 3),
        ({PLAIN: "8-Corps 9-Corps Park-1"}, 5, 1),
        ({"2215": "8-Corps 9-Corps 11-Corps"}, 5, 3),
        ({PLAIN: "8-Corps"}, 15, 2),
        ({PLAIN: "8-Corps 9-Corps 11-Corps"}, 15, 6),
    ],
)
def test_foraging(units, turn, needs):
    assert list(hungry(units, turn=turn).values()) == [needs]


@pytest.mark.rule("base.attrition", "base.investment")
def test_an_invested_garrison_starves():
    state = stage({"1712": "Nizam-1", "1713": "8-Corps"}, "Attrition", "turkey", dice=[1])
    assert look(play(state, "lose Nizam-1"), "Nizam-1") == "1712 1!"


@pytest.mark.rule("base.attrition")
@pytest.mark.parametrize(("owed", "left"), [(0, "2619 4"), (3, "2619 1"), (9, "destroyed")])
def test_an_owner_can_correct_the_loss_to_attrition(owed, left):
    state = stage({PLAIN: "8-Corps"}, "Attrition", dice=[1], variants=corrected(attrition_cf=owed))
    while state.decision == "wastage":
        state.apply("lose 8-Corps")
    assert look(state, "8-Corps") == left


@pytest.mark.rule("base.events")
def test_an_owner_can_correct_typhus():
    state = event("typhus", {FIELD: "Nizam-1 Nizam-2"}, variants=corrected(typhus_cf=2))
    assert look(play(state, "lose Nizam-1; lose Nizam-2"), "Nizam-1 Nizam-2") == "2620 1, 2620 1"
    assert state.decision != "wastage"


@pytest.mark.rule("base.mobilization")
def test_an_owner_can_correct_mobilization_and_the_levy():
    pool = ["2-Div", "3-Div", "19-Div", "20-Div", "21-Div", "24-Div"]
    variants = corrected(mobilized_units=2, levy_units=3)
    state = event("levy", boxes={"pool": " ".join(pool)}, variants=variants)
    play(state, "; ".join(f"mobilize {id}" for id in pool[:5]))
    refusal(state, "mobilize 24-Div")


@pytest.mark.rule("base.weariness", "base.will")
def test_russia_tires_from_turn_twelve_and_collapses_at_nothing():
    assert stage({}, "Political", turn=11, dice=[10], prepare=will(1)).result is None
    assert stage({}, "Political", turn=12, prepare=will(1)).result.winner == "turkey"


@pytest.mark.rule("base.victory")
def test_the_fall_of_constantinople_ends_the_war():
    def raze(game):
        set_walls(game, game.board["Constantinople"], 0)

    state = stage({"3423": "8-Corps"}, "Movement", dice=[9], prepare=raze)
    assert play(state, "stack 3423; march Constantinople").result.winner == "russia"


@pytest.mark.rule("base.victory")
@pytest.mark.parametrize(("towns", "winner"), [(3, "turkey"), (4, None), (7, "russia")])
def test_the_score_at_the_end(towns, winner):
    names = "Adrianople Kars Erzerum Plevna Shipka Sofia Varna"

    def take(game):
        give(game, "russia", [game.board[name] for name in names.split()[:towns]])

    assert stage({}, "Victory", None, prepare=take).result.winner == winner
