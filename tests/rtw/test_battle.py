from fractions import Fraction

import pytest

from rtw.ground import WORKS
from rtw.will import WILL
from staging import play, refusal

from .helpers import FIELD, PLAIN, facts, fight, log, look, stage, war

DUEL = {PLAIN: "8-Corps", FIELD: "Nizam-1"}


def works(game):
    game.mark(game.board[FIELD], WORKS)


@pytest.mark.rule("14.4")
def test_a_marker_is_back_in_the_cup_for_the_reply():
    state = fight(DUEL, [], chance="manual")
    for _ in range(2):
        assert [chance for _, chance in state.chance_outcomes()] == [Fraction(1, 30)] * 30
        state.apply("roll 0")
    assert facts(state, "fired", "marker") == ["0", "0"]


@pytest.mark.rule("14.2", "base.battle")
@pytest.mark.parametrize(
    ("markers", "first"),
    [
        ("done; done", "turkey"),
        ("play staff; done", "russia"),
        ("play bold_action; done", "russia"),
        ("play staff; play staff", "turkey"),
    ],
)
def test_tactical_superiority(markers, first):
    state = fight({PLAIN: "8-Corps Gurko", FIELD: "Nizam-1 Osman"}, ["0", "0"], markers)
    sides = facts(state, "fired", "side")
    assert (sides[0], len(sides)) == (first, 2)


@pytest.mark.rule("base.battle")
def test_fanaticism_adds_twenty_and_stolidity_ignores_the_letter():
    units = {PLAIN: "8-Corps:3 Gurko", FIELD: "Nizam-1 Osman"}
    state = fight(units, ["20-P-B1", "0"], "play stolidity; play fanaticism")
    assert facts(state, "fired", "percent")[0] == 40
    assert look(state, "8-Corps").endswith(" 2")


@pytest.mark.rule("base.battle")
def test_a_unit_attacks_once_and_needs_good_order():
    state = fight(DUEL, ["0", "0"])
    refusal(state, "select 8-Corps")
    state = play(stage({PLAIN: "8-Corps!", FIELD: "Nizam-1"}, "Combat"), "select 8-Corps")
    assert refusal(state, f"battle {FIELD}") == "base.battle"


@pytest.mark.rule("21.3")
def test_a_demoralized_unit_of_no_strength_costs_twenty_points():
    state = fight({PLAIN: "8-Corps Park-1!", FIELD: "Nizam-1"}, ["0", "30-R"])
    assert facts(state, "fired", "percent") == [0, 10]


@pytest.mark.rule("markers.cd")
def test_cd_in_small_letters():
    state = fight({PLAIN: "Cossacks-1", FIELD: "Nizam-1"}, ["0", "20-R-Cd"])
    assert look(state, "Cossacks-1") == "2619 1!"


@pytest.mark.rule("base.class")
@pytest.mark.parametrize(
    ("marker", "rest", "hit"),
    [
        ("10-R", {}, True),
        ("10-I-CB", {}, False),
        ("10-P-H", {}, True),
        ("10-P-H", {"options": {"class_cascade": False}}, False),
        ("10-R", {"prepare": works}, False),
    ],
)
def test_class_letters(marker, rest, hit):
    state = fight({PLAIN: "8-Corps", FIELD: "Redif-1"}, ["0", marker], **rest)
    assert look(state, "Redif-1").endswith("!") == hit


@pytest.mark.rule("14.6a")
def test_a_unit_larger_than_the_firer_is_not_demoralized():
    state = fight(DUEL, ["10-P-H", "0"])
    assert look(state, "8-Corps").endswith(" 3")


@pytest.mark.rule("base.cover")
@pytest.mark.parametrize(
    ("origin", "target", "percent"),
    [(PLAIN, FIELD, 70), ("2918", "2919", 60), ("2413", "2414", 50), ("2512", "2613", 30)],
)
def test_cover(origin, target, percent):
    state = fight({origin: "8-Corps", target: "Nizam-1"}, ["0", "70-I-B1"])
    assert facts(state, "fired", "percent") == [0, percent]


def test_a_shift_is_ten_points_for_the_attacker():
    state = fight(DUEL, ["0", "0"], "retreat 2621", options={"combat.shift": 1})
    assert facts(state, "fired", "percent") == [0, 10]
    assert facts(state, "fought", "success") == [True]
    assert facts(fight(DUEL, ["0", "0"]), "fought", "success") == [False]


@pytest.mark.rule("17.1")
@pytest.mark.parametrize(("inclusive", "winners"), [(False, []), (True, ["russia"])])
def test_exactly_twice_the_loss_is_not_over_twice(inclusive, winners):
    units = {PLAIN: "8-Corps", FIELD: "Nizam-1"}
    options, counters = {"victory_ratio_inclusive": inclusive}, {"Nizam-1": "8P"}
    state = fight(units, ["10", "50-R"], options=options, counters=counters)
    assert facts(state, "fired", "loss") == [1, 2]
    assert facts(state, "won", "side") == winners


@pytest.mark.rule("17.1")
def test_a_loss_under_a_fifth_is_no_defeat():
    state = fight(DUEL, ["0", "10"], counters={"Nizam-1": "8P"})
    assert facts(state, "stalemate", "who") == ["neither side qualifies"]
    assert facts(state, "stalemate", "result") == ["no victory"]


@pytest.mark.rule("21.3c")
def test_a_void_code_is_logged_after_its_marker_is_drawn():
    state = fight({PLAIN: "8-Corps Cossacks-1!", FIELD: "Nizam-1"}, ["0", "20-R-Cd"])
    kinds = [event.kind for event in state.events if event.kind in ("fired", "void")]
    assert kinds == ["fired", "fired", "void"]


@pytest.mark.rule("18.4", "17.3", "17.7", "base.levels")
def test_a_decisive_victory_moves_will_and_drives_the_loser_two_hexes():
    units = {PLAIN: "8-Corps 9-Corps 11-Corps", FIELD: "Nizam-1"}
    state = fight(units, ["0", "10-P-H"], counters={"Nizam-1": "10P"})
    assert refusal(state, "retreat 2519") == "17.3"
    play(state, "retreat 2621; retreat 2622; select 8-Corps; done")
    assert look(state, "Nizam-1 8-Corps 9-Corps") == "2622 8!, 2620 4, 2619 4"
    assert [state.game[WILL.of(side)] for side in state.game.sides] == [39, 36]
    assert "select 9-Corps" not in state.legal_actions()


@pytest.mark.rule("17.3")
def test_a_loser_with_no_way_back_surrenders():
    ring = {"2520": "Cossacks-1", "2621": "Cossacks-2", "2720": "Cossacks-3"}
    assert look(fight(DUEL | ring, ["0", "10-P-H"]), "Nizam-1") == "surrendered"


@pytest.mark.rule("base.danube")
def test_no_battle_over_the_danube_before_turn_four():
    state = play(stage({"2413": "8-Corps", "2414": "Nizam-1"}, "Combat", turn=3), "stack 2413")
    assert refusal(state, "battle 2414") == "base.danube"


@pytest.mark.rule("36.2d")
def test_a_riverine_fires_and_takes_losses_like_a_land_unit():
    state = fight({"2514": "8-Corps", "2414": "Nizam-1 Monitor-1"}, ["0", "10"], "lose Monitor-1")
    assert facts(state, "fired", "strength") == [3, 4]
    assert look(state, "Monitor-1") == "destroyed"


@pytest.mark.rule("36.2d", "14.2")
def test_a_lone_riverine_draws_a_marker_in_defence_and_in_attack():
    state = fight({"2514": "8-Corps", "2414": "Monitor-1"}, ["100-I", "0"])
    assert facts(state, "fired", "side", "loss")[0] == ("turkey", 1)
    state = fight({"2414": "Monitor-1", "2514": "8-Corps"}, ["0", "100-I"], side="turkey")
    assert facts(state, "fired", "side", "loss")[1] == ("turkey", 1)


def test_the_variants_change_play():
    assert facts(fight(DUEL, ["0", "0"], variants=["elan"]), "fired", "side")[0] == "russia"
    assert war(variants=["swift_mobilization"]).charts.numbers.exit_limit == 10
    state = fight({PLAIN: "8-Corps", FIELD: "Redif-1"}, ["0", "10-P-H"], variants=["as_printed"])
    assert "demoralized" not in log(state)


def test_the_odds_of_one_cf_against_one():
    # Every marker but 0 and 0-I takes the attacker's only CF, and he never fires.
    _, outcomes = war().odds(1, 1)
    assert outcomes["defender wins, A1 D0"] == Fraction(28, 30)
    assert sum(outcomes.values()) == 1


@pytest.mark.rule("15.3")
def test_fire_is_never_less_than_nothing():
    state = fight({"2512": "8-Corps", "2613": "Nizam-1"}, ["0", "10"])
    assert facts(state, "fired", "percent", "loss") == [(0, 0), (0, 0)]
