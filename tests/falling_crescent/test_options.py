"""Each option and named variant, against the same position without it."""

import pytest

from staging import markers, play, where

from .helpers import (
    BRITISH_FIGHT,
    BRITISH_MOVE,
    crescent,
    declare,
    facts,
    fight,
    odds,
    points,
    reach,
    result,
    stage,
    until,
)


def seats(**rules):
    return stage("Sherifian 3229", BRITISH_MOVE, **rules).view("british").legal_actions()[-1].text


def agreeing(**rules):
    state = stage("", "End of turn", side=None, **rules)
    while state.decision == "stop":
        state.apply("agree")
    return state.result is not None


def cards_after_recovery(**rules):
    return len([f for f in facts(stage("", "Recovery", **rules), "drew") if f["side"] == "british"])


def bombing(**rules):
    state = stage("T7-1 0434", "Air missions", dice=[2], **rules)
    until(play(state, "select Handley-Page; target 0434"), "mover")
    return facts(state, "strike")[-1]["result"]


def second_attack(**rules):
    """7 to 3 with a 2, at +1, is DR. T7-1 falls back on its comrade in 3228."""
    units = "19-Bde 3230, 7-Bde 3227, T7-1 3229, T7-2 3228"
    state = stage(units, BRITISH_FIGHT, dice=[2], **rules)
    until(play(declare(state, "3229", "19-Bde"), "retreat 3228"), "target")
    return "target 3228" in state.legal_actions()


def fording(**rules):
    return "1836" in reach(stage("19-Bde 1636", BRITISH_MOVE, **rules), "19-Bde")


def panic_tests(**rules):
    return len(facts(stage("T7-1 3229, 19-Bde 3227", "Movement", **rules), "panic_test"))


def panic_tests_for_arabs(**rules):
    return len(facts(stage("T7-1 3229, Sherifian 3228", "Movement", **rules), "panic_test"))


def picker(**rules):
    units = "19-Bde 3230, MG-1 3230, T7-1 3229, T7-2 3229"
    state = stage(units, BRITISH_FIGHT, cards=["Cover Fire"], dice=[5], **rules)
    return until(play(declare(state, "3229", "19-Bde", "MG-1"), "play Cover Fire"), "victim").to_act


def defence_with_a_machine_gun(**rules):
    state = stage("19-Bde 3230, T7-1 3229, GMG-1 3229", BRITISH_FIGHT, **rules)
    return odds(fight(state, "3229"))[1]


def after_ringing_with_cars(**rules):
    return play(stage("19-Bde 3230, AC-1 3228, T7-1 3229", BRITISH_MOVE, **rules), "end").decision


def captive(**rules):
    state = stage("19-Bde 3230, 21-Bde 3228, T46-2 3229", BRITISH_FIGHT, dice=[3], **rules)
    return where(fight(state, "3229", "19-Bde"), "T46-2")


def column(**rules):
    """11 to 4 is 2.75 to 1."""
    state = stage("19-Bde 3230, 232-Bde 3230, T1-1 3229", BRITISH_FIGHT, **rules)
    return result(fight(state, "3229", "19-Bde", "232-Bde"))[0]


def low_column(**rules):
    """9 to 4 is 2.25 to 1."""
    state = stage("19-Bde 3230, Jewish 3230, T1-1 3229", BRITISH_FIGHT, **rules)
    return result(fight(state, "3229", "19-Bde", "Jewish"))[0]


def past_a_zone(**rules):
    """Which of two hexes a gun with three points reaches by way of a zone at 3130."""
    state = stage("XX-Art-1 3131, T7-1 3229, T7-2 3030", BRITISH_MOVE, **rules)
    return reach(state, "XX-Art-1") & {"3130", "3129"}


def leaving_a_zone(**rules):
    return bool(reach(stage("19-Bde 3230, T7-1 3229", BRITISH_MOVE, **rules), "19-Bde"))


def after_stacking_three(**rules):
    state = stage("T7-1 3229, T7-2 3229, T20-1 3229", "Movement", **rules)
    return play(state, "end").decision


def far_from_supply(**rules):
    thirsty = play(stage("13-Cav 3327", BRITISH_MOVE, **rules), "select 13-Cav")
    return points(stage("T7-1 3819", "Movement", **rules), "T7-1"), len(facts(thirsty, "foraged"))


def seen_by_the_turks(**rules):
    units = "Sherifian 3229, 19-Bde 0242, 21-Bde 0242"
    text = str(
        stage(units, BRITISH_MOVE, turn=1, cards=["Quinine"], **rules)
        .view("turkish")
        .to_dict()["status"]
    )
    seen = stage(units, BRITISH_MOVE, turn=1, **rules).view("turkish").game
    return "Quinine" in text, {unit.id for unit in seen.units()}


def over_after_turn_13(**rules):
    return stage("", "End of turn", side=None, turn=13, **rules).result is not None


def after_a_four(**rules):
    return markers(stage("T7-1 3229, 19-Bde 3228", "Movement", dice=[4], **rules), "T7-1")


def cavalry_rides_between_infantry(**rules):
    state = stage("13-Cav 3131, T7-1 3229, T7-2 3030", BRITISH_MOVE, **rules)
    return "3129" in reach(state, "13-Cav")


OPTIONS = [
    ("players", 3, seats, "select Sherifian", "end"),
    ("agreed_end", True, agreeing, False, True),
    ("refill_start_only", True, cards_after_recovery, 2, 0),
    ("hp_penalty", True, bombing, "panic", "no effect"),
    ("bridges_only", True, fording, True, False),
    ("rear_arc_depth", 2, panic_tests, 0, 1),
    ("arabs_cause_panic", False, panic_tests_for_arabs, 1, 0),
    ("firer_picks", True, picker, "turkish", "british"),
    ("mg_defends_unless_fired", True, defence_with_a_machine_gun, 3, 5),
    ("ac_blocks_breakout", True, after_ringing_with_cars, "breakout", "target"),
    ("auto_prisoners", True, captive, "prisoners", "surrendered"),
    ("combat.shift", -1, column, "2:1", "1.5:1"),
    ("odds.rounding", "nearest", column, "2:1", "3:1"),
    ("odds.rounding", "nearest", low_column, "2:1", "2:1"),
    ("odds.rounding", "up", low_column, "2:1", "3:1"),
    ("zoc.kind", "none", past_a_zone, {"3130"}, {"3130", "3129"}),
    ("zoc.kind", "locking", leaving_a_zone, True, False),
    ("retreats_shield", False, second_attack, False, True),
    ("stacking.delta", 1, after_stacking_three, "overstack", "target"),
    ("supply.enabled", False, far_from_supply, (3, 1), (6, 0)),
    (
        "fog.enabled",
        False,
        seen_by_the_turks,
        (False, {"Unknown-1", "19-Bde"}),
        (True, {"Sherifian", "19-Bde", "21-Bde"}),
    ),
    ("turns.delta", -1, over_after_turn_13, False, True),
]


@pytest.mark.parametrize(("name", "value", "probe", "without", "with_it"), OPTIONS)
def test_an_option_does_what_it_says(name, value, probe, without, with_it):
    assert (probe(), probe(options={name: value})) == (without, with_it)


def test_a_fluid_zone_costs_two_points_and_stops_nobody():
    state = stage("19-Bde 3131, T7-1 3229, T7-2 3030", BRITISH_MOVE, options={"zoc.kind": "fluid"})
    path = facts(play(state, "select 19-Bde; move 3129"), "moved")[0]["path"]
    assert path == ["3131", "3130", "3129"]
    assert past_a_zone(options={"zoc.kind": "fluid"}) == {"3130"}


VARIANTS = [
    ("three_players", seats, "select Sherifian", "end"),
    ("steady_turks", after_a_four, ["panicked"], []),
    ("no_infiltration", cavalry_rides_between_infantry, True, False),
]


@pytest.mark.parametrize(("name", "probe", "without", "with_it"), VARIANTS)
def test_a_variant_does_what_it_says(name, probe, without, with_it):
    assert (probe(), probe(variants=[name])) == (without, with_it)


def test_no_option_is_left_out():
    tested = {name.partition(".")[0] for name, *_ in OPTIONS}
    assert tested == set(type(crescent().options).model_fields) - {"rules"}
