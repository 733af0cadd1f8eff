"""Attacks: who may make them, the odds, the shifts and the table."""

import re

import pytest

from hexwar_core.api import stock
from staging import offered, play, refusal

from .helpers import attack, cited, column, crusader, facts, points, stage, steps, strengths

ONE_TO_ONE = {"7-Hus": "10.07", "19-Inf": "10.08"}  # 5 to 4
TWO_TO_ONE = {"7-Hus": "10.07", "2-RTR": "10.07 reduced", "19-Inf": "10.08"}  # 8 to 4


def fight(units, side="allied", target="10.08", **rest):
    """Every unit of the side but Rommel attacks."""
    state = stage(units, "Combat", side, **rest)
    own = [id for id in units if state.game.unit(id).side == side and id != "Rommel"]
    return attack(state, target, *own)


@pytest.mark.rule("scs.combat")
def test_a_stack_may_split_but_a_unit_attacks_once_and_a_hex_is_attacked_once():
    units = dict.fromkeys(["7-Hus", "2-RTR", "6-RTR"], "10.07")
    units |= {"8-Hus": "10.02", "19-Inf": "10.08", "20-Inf": "10.06"}
    state = attack(stage(units, "Combat", dice=[7, 7]), "10.08", "7-Hus")
    assert refusal(state, "target 10.08") == "scs.combat"
    play(state, "target 10.06")
    assert offered(state, "join") == {"2-RTR", "6-RTR"}
    assert refusal(state, "join 7-Hus") == refusal(state, "join 8-Hus") == "scs.combat"


@pytest.mark.rule("scs.combat", "1.10b", "1.4f")
def test_artillery_adds_nothing_to_an_attack_and_defends_as_printed():
    units = ONE_TO_ONE | {"7-Med-Arty": "10.07", "104-Arty": "10.08"}
    assert strengths(fight(units)) == (5, 5)
    assert not offered(stage({"7-Med-Arty": "10.07", "19-Inf": "10.08"}, "Combat"), "target")


@pytest.mark.rule("1.4b")
def test_a_two_step_unit_flips_and_a_one_step_unit_dies():
    state = fight({"7-Hus": "10.07", "1-18-Flak": "10.08"}, dice=[7])  # 1:1, A1D1
    assert steps(state, "7-Hus", "1-18-Flak") == [1, 0]
    assert strengths(fight({"7-Hus": "10.07 reduced", "19-Inf": "10.08 reduced"})) == (3, 2)


@pytest.mark.rule("scs.odds")
@pytest.mark.parametrize(
    ("attacking", "defending", "down", "nearest", "up"),
    [(15, 6, "2:1", "3:1", "3:1"), (14, 6, "2:1", "2:1", "3:1"), (4, 6, "1:2", "1:2", "1:1"),
     (5, 7, "1:2", "1:1", "1:1"), (40, 1, "5:1", "5:1", "5:1"), (1, 40, "1:3", "1:3", "1:3")],
)  # fmt: skip
def test_rounding(game, attacking, defending, down, nearest, up):
    assert game.odds(attacking, defending)[0] == nearest
    assert crusader({"odds.rounding": "down"}).odds(attacking, defending)[0] == down
    assert crusader({"odds.rounding": "up"}).odds(attacking, defending)[0] == up


@pytest.mark.rule("scs.odds")
def test_options_odds_rounding_and_combat_shift_in_play():
    assert column(fight(ONE_TO_ONE)) == "1:1"
    assert column(fight(ONE_TO_ONE, options={"odds.rounding": "up"})) == "2:1"
    assert column(fight(ONE_TO_ONE, options={"combat.shift": 2})) == "3:1"


@pytest.mark.rule("scs.odds")
@pytest.mark.parametrize(("options", "end"), [({}, "4:1"), ({"shift_from_true_odds": True}, "5:1")])
def test_option_shift_from_true_odds(options, end):
    units = {"7-Hus": "10.07", "2-RTR": "10.07", "21-HQ": "10.08"}  # 10:1, and -1 for the HQ
    state = fight(units, options=options)
    assert column(state) == end
    assert "scs.odds" in cited(state)


@pytest.mark.rule("scs.table")
@pytest.mark.parametrize(
    ("odds", "attacker", "defender"),
    [("1:3", 1.42, 0.28), ("1:2", 1.25, 0.72), ("1:1", 1.00, 1.42), ("2:1", 0.67, 1.58),
     ("3:1", 0.31, 1.64), ("4:1", 0.17, 1.89), ("5:1", 0.08, 2.19)],
)  # fmt: skip
def test_mean_steps_lost(game, odds, attacker, defender):
    heading, results = game.odds(*map(int, odds.split(":")))

    def mean(letter):
        lost = {result: re.search(letter + r"(\d)", result) for result in results}
        return float(sum(results[result] * int(n[1]) for result, n in lost.items() if n))

    assert (heading, sum(results.values())) == (odds, 1)
    assert (mean("A"), mean("D")) == pytest.approx((attacker, defender), abs=0.005)


@pytest.mark.rule("1.4c")
def test_case_8_one_hq_a_side_shifts_and_two_sides_cancel():
    state = stage(TWO_TO_ONE | {"13-HQ": "10.07", "30-HQ": "10.07"}, "Combat")
    play(state, "target 10.08", "join 7-Hus", "join 13-HQ")
    assert refusal(state, "join 30-HQ") == "1.4c"
    assert column(play(state, "join 2-RTR")) == "3:1"
    state = fight(TWO_TO_ONE | {"13-HQ": "10.07", "21-HQ": "10.08"})  # 8 to 5
    assert column(state) == "2:1"
    assert "1.4c" in cited(state)
    assert (
        column(fight(TWO_TO_ONE | {"2-RTR": "10.07", "21-HQ": "10.08", "CAM-HQ": "10.08"})) == "1:1"
    )


@pytest.mark.rule("1.4c")
def test_an_hq_needs_an_attacking_stack_and_advances_only_if_it_took_part():
    units = {"7-Hus": "10.07", "13-HQ": "10.07", "30-HQ": "11.08", "27-MG": "10.08"}
    state = play(stage(units, "Combat", dice=[7]), "target 10.08")
    assert refusal(state, "join 30-HQ") == "1.4c"
    assert offered(play(state.clone(), "resolve"), "select") == {"7-Hus"}
    assert offered(play(state, "join 13-HQ"), "select") == {"7-Hus", "13-HQ"}


@pytest.mark.rule("1.9a", "1.8g")
def test_an_hq_shifts_though_dg_and_unsupplied():
    assert column(fight(TWO_TO_ONE | {"13-HQ": "10.07 DG unsupplied"})) == "3:1"


@pytest.mark.rule("1.11a")
@pytest.mark.parametrize(
    ("units", "air", "end"),
    [
        (TWO_TO_ONE, (3, 1), "4:1"),
        (TWO_TO_ONE | {"19-Inf": "10.08 reduced"}, (3, 0), "5:1"),
        (ONE_TO_ONE, (0, 4), "1:3"),
        (ONE_TO_ONE, (2, 2), "1:1"),
    ],
)
def test_case_9_air_is_netted_and_the_defender_declares_first(units, air, end):
    state = fight(units, air=(4, 4))
    assert (state.to_act, state.decision) == ("axis", "defensive air")
    play(state, f"air {air[1]}")
    assert state.view("allied").context["against"] == air[1]
    assert column(play(state, f"air {air[0]}")) == end
    assert "1.11a" in cited(state)


@pytest.mark.rule("1.11", "1.11a")
def test_air_spent_on_an_overrun_is_gone_for_the_barrage():
    state = stage({"2-BW": "10.05", "19-Inf": "10.08"}, "Movement", air=(3, 0), dice=[6])
    play(state, "select 2-BW", "overrun 10.08", "air 1")
    assert column(state) == "2:1"
    assert offered(play(state, "end", "target 10.08"), "air") == {"1", "2"}


@pytest.mark.rule("1.8g", "1.9a")
@pytest.mark.parametrize(
    ("marks", "values", "zone"),
    [("", (8, 5, 12), True), ("unsupplied", (4, 2.5, 6), True), ("DG", (4, 2.5, 6), False),
     ("unsupplied DG", (2, 1.25, 3), False)],
)  # fmt: skip
def test_case_14_halvings_multiply(marks, values, zone):
    units = {"1-8-Pz": f"10.08 {marks}", "7-Hus": "10.07"}
    move = play(stage(units, "Movement", "axis"), "select 1-8-Pz")
    attacking, defending = fight(units, "axis", "10.07"), fight(units)
    assert (strengths(attacking)[0], strengths(defending)[1], points(move)) == values
    assert bool(stock.zones_against(move.game, "allied")) == zone


@pytest.mark.rule("1.13")
def test_case_18_tobruks_trench_doubles_only_the_allies_and_the_ditch_halves_both():
    state = fight({"1-8-Pz": "20.27", "2-MG": "20.27", "RNF": "20.28"}, "axis", "20.28")
    assert (strengths(state), column(state)) == ((6, 6), "1:1")
    units = dict.fromkeys(["18-NZ", "19-NZ", "20-NZ"], "20.27") | {"606-PJ": "20.28"}
    state = fight(units, target="20.28")
    assert (strengths(state), column(state)) == ((6, 3), "2:1")


@pytest.mark.rule("1.13", "scs.terrain")
@pytest.mark.parametrize(
    ("origin", "hex", "factor", "allied_cover", "axis_cover"),
    [
        ("20.29", "20.28", 1, 2, 1),  # Tobruk's trench, from inside
        ("55.20", "55.19", 1, 1, 2),  # Bardia's
        ("48.07", "48.08", 1, 2, 2),  # a single fort, by the errata
        ("19.31", "19.32", 1, 2, 2),  # city
        ("61.10", "61.11", 1, 2, 2),  # salt marsh
        ("29.21", "29.20", 0.5, 1, 1),  # slope
        ("14.33", "13.33", 0.5, 1, 1),  # wadi
        ("27.24", "27.23", 0.25, 1, 1),  # escarpment, by track
    ],
)
def test_terrain_in_combat(origin, hex, factor, allied_cover, axis_cover):
    state = fight({"2-MG": origin, "18-NZ": hex}, "axis", hex)
    assert strengths(state) == (4 * factor, 5 * allied_cover)
    state = fight({"18-NZ": origin, "19-Inf": hex}, "allied", hex)
    assert strengths(state) == (4 * factor, 4 * axis_cover)


@pytest.mark.rule("scs.terrain")
def test_nobody_attacks_across_an_escarpment():
    units = {"7-Hus": "28.23", "19-Inf": "27.23"}
    assert not offered(stage(units, "Combat"), "target")
    state = play(stage(units | {"2-RTR": "27.22", "6-RTR": "27.22"}, "Combat"), "target 27.23")
    assert refusal(state, "join 7-Hus") == "scs.terrain"


@pytest.mark.rule("scs.losses")
def test_the_strongest_loses_first_by_attack_or_by_defence():
    units = {"7-Hus": "10.07", "2-BW": "10.07", "7-Med": "10.08", "19-Inf": "10.08"}
    state = fight(units, dice=[7])  # 8 to 7, A1D1
    assert steps(state, *units) == [1, 2, 2, 1]
    assert [loss["unit"] for loss in facts(state, "reduced")] == ["19-Inf", "7-Hus"]


@pytest.mark.rule("scs.losses")
def test_the_owner_breaks_ties_and_nobody_loses_twice_before_all_have_lost_once():
    units = dict.fromkeys(["2-BW", "2-Kng", "2-Qns"], "10.07") | {"19-Inf": "10.08"}
    state = fight(units, dice=[2])  # 2:1, A2
    assert offered(state, "lose") == {"2-BW", "2-Kng", "2-Qns"}
    assert refusal(play(state, "lose 2-Kng"), "lose 2-Kng") == "scs.losses"
    assert steps(play(state, "lose 2-Qns"), "2-BW", "2-Kng", "2-Qns") == [2, 1, 1]


def test_variant_strong_88s():
    units = {"7-Hus": "10.07", "1-18-Flak": "10.08"}
    assert strengths(fight(units)) == (5, 6)
    assert strengths(fight(units, variants=["strong_88s"])) == (5, 9)
