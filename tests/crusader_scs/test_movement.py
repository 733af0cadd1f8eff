"""Movement, zones of control, stacking, overruns and exploitation."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import stock, wrap_rule
from staging import offered, play, refusal, where

from .helpers import attack, cited, column, crusader, facts, pass_until, points, stage, steps


def moving(id, units, side="allied", **rest):
    return play(stage(units, "Movement", side, **rest), f"select {id}")


@pytest.mark.rule("scs.move")
def test_open_ground_costs_a_point_a_hex_and_a_unit_moves_once():
    state = moving("2-BW", {"2-BW": "10.02"})
    assert refusal(state, "move 10.09") == "scs.move"
    play(state, "move 10.08")
    assert where(state, "2-BW") == "10.08"
    assert refusal(state, "select 2-BW") == "scs.move"


@pytest.mark.rule("scs.move")
def test_a_road_costs_half_a_point_a_hex():
    # The twelfth and thirteenth hexes of the coast road east of 30.27.
    reached = offered(moving("2-BW", {"2-BW": "30.27"}), "move")
    assert "42.25" in reached
    assert "43.25" not in reached


@pytest.mark.rule("scs.move")
@pytest.mark.parametrize(
    ("id", "start", "end"),
    [("33-Arty", "28.17 moving", "41.07"), ("21-Arty", "01.25 moving", "22.24"),
     ("2-115-Inf", "34.22", "27.26")],
)  # fmt: skip
def test_one_move_covers_the_ground_between_the_set_ups_of_scenarios_2_and_3(id, start, end):
    assert end in offered(moving(id, {id: start}, "axis"), "move")


@pytest.mark.rule("scs.move")
@pytest.mark.parametrize(
    ("origin", "hex", "cost"),
    [
        ("29.20", "29.21", 2),  # slope
        ("14.33", "13.33", 2),  # wadi
        ("20.27", "20.28", 3),  # anti-tank ditch
        ("18.27", "18.28", 0.5),  # the ditch, by road
        ("61.10", "61.11", 3),  # salt marsh
        ("27.24", "27.23", 0.5),  # escarpment, by track
        ("28.23", "27.23", None),  # escarpment
        ("19.32", "19.33", None),  # sea
    ],
)
def test_the_terrain_chart(game, origin, hex, cost):
    assert game.charts.mobility.cost(game.board[origin], game.board[hex]) == cost


@pytest.mark.rule("scs.move")
def test_a_stack_moves_at_its_slowest_pace_and_never_into_the_enemy_or_the_sea():
    units = {"7-Hus": "19.32", "2-BW": "19.32", "2-RTR": "19.31", "21-HQ": "18.32"}
    state = moving("7-Hus", units)
    assert refusal(state, "join 2-RTR") == "scs.move"
    assert points(play(state, "join 2-BW")) == 6
    assert {"18.32", "19.33"}.isdisjoint(offered(state, "move"))
    play(state, "move 19.29")
    assert where(state, "7-Hus") == where(state, "2-BW") == "19.29"


@pytest.mark.rule("scs.minimum_move")
def test_one_hex_is_always_allowed_but_not_over_an_escarpment():
    state = moving("4-RHA", {"4-RHA": "27.23 DG"})
    assert points(state) == 0.5
    assert offered(state, "move") == {"27.24", "27.22", "26.22", "26.23", "28.22"}
    assert "scs.minimum_move" in cited(play(state, "move 26.22"))


@pytest.mark.rule("1.4e", "1.10a")
def test_a_fixed_battery_neither_moves_nor_changes_mode():
    state = stage({"202-Coastal": "19.32"}, "Movement")
    assert refusal(state, "select 202-Coastal") == "1.4e"
    assert refusal(state, "flip 202-Coastal") == "1.10a"


@pytest.mark.rule("1.10a")
def test_artillery_changes_mode_only_before_it_moves():
    state = stage({"4-RHA": "10.02", "60-Fld": "10.02", "19-Inf": "10.14"}, "Movement")
    assert points(play(state, "select 60-Fld")) == 1
    assert refusal(play(state, "move 10.03"), "flip 60-Fld") == "1.10a"
    assert points(play(state, "flip 4-RHA", "select 4-RHA")) == 12
    play(state, "move 10.12", "end", "target 10.14")
    assert facts(state, "barraged")[0]["points"] == 2
    assert refusal(pass_until(state, "Exploitation"), "flip 4-RHA") == "1.10a"


@pytest.mark.rule("scs.zoc")
@pytest.mark.parametrize(
    ("enemy", "hex", "has_zone"),
    [("19-Inf", "10.08", True), ("19-Inf", "10.08 DG", False), ("19-Inf", "10.08 unsupplied", True),
     ("21-HQ", "10.08", False), ("26-Arty", "10.08", False), ("707-IG", "10.08", False)],
)  # fmt: skip
def test_entering_a_zone_costs_two_more(enemy, hex, has_zone):
    assert "10.07" in offered(moving("2-BW", {"2-BW": "10.03", enemy: hex}), "move")
    five_away = offered(moving("2-BW", {"2-BW": "10.02", enemy: hex}), "move")
    assert ("10.07" in five_away) != has_zone


@pytest.mark.rule("scs.zoc")
def test_leaving_a_zone_is_free_and_friends_do_not_cancel_it():
    assert "10.01" in offered(moving("2-BW", {"2-BW": "10.07", "19-Inf": "10.08"}), "move")
    units = {"2-BW": "10.02", "7-Hus": "10.07", "19-Inf": "10.08"}
    assert "10.07" not in offered(moving("2-BW", units), "move")


@pytest.mark.rule("scs.zoc")
def test_a_zone_crosses_an_escarpment_only_by_road():
    state = stage({"7-Hus": "28.23", "2-RTR": "27.24", "19-Inf": "27.23"}, "Exploitation")
    assert offered(state, "select") == {"7-Hus"}


@pytest.mark.rule("scs.zoc")
@pytest.mark.parametrize(
    ("kind", "enters", "passes", "leaves"),
    [("none", True, True, True), ("fluid", False, True, True), ("rigid", True, False, True),
     ("locking", True, False, False)],
)  # fmt: skip
def test_each_kind_of_zone(kind, enters, passes, leaves):
    def reached(units):
        return offered(moving("2-BW", units, options={"zoc.kind": kind}), "move")

    assert ("10.07" in reached({"2-BW": "10.01", "19-Inf": "10.08"})) == enters
    # The only ways out of the corner, 01.02 and 02.01, are held or in the zone.
    assert ("03.01" in reached({"2-BW": "01.01", "19-Inf": "02.02", "21-HQ": "01.02"})) == passes
    assert bool(reached({"2-BW": "10.07", "19-Inf": "10.08"})) == leaves


@pytest.mark.rule("scs.zoc")
def test_a_locked_unit_is_told_why():
    state = moving("2-BW", {"2-BW": "10.07", "19-Inf": "10.08"}, options={"zoc.kind": "locking"})
    assert refusal(state, "move 10.06") == "scs.zoc"


FOUR = {"RNF": "10.08", "149-AT": "10.08", "65-AT": "10.08", "102-AT": "10.07"}


@pytest.mark.rule("1.2", "scs.stacking")
def test_case_7_a_fourth_unit_is_lost_as_the_phase_ends():
    state = play(moving("102-AT", FOUR), "move 10.08", "end")
    assert offered(state, "lose") == set(FOUR)
    play(state, "lose RNF")
    assert (where(state, "RNF"), state.phase) == ("destroyed", "Barrage")
    assert {"1.2", "scs.stacking"} <= cited(state)


@pytest.mark.rule("1.2", "3.0")
def test_case_7_three_units_of_two_nations_and_rommel_are_legal():
    units = dict.fromkeys(["1-8-Pz", "2-8-Pz", "19-Inf", "Rommel"], "10.08")
    assert play(stage(units, "Movement", "axis"), "end").phase == "Barrage"


@pytest.mark.rule("1.2")
@pytest.mark.parametrize(("delta", "left"), [(1, 4), (0, 3), (-1, 2), (-2, 1)])
def test_stacking_delta(delta, left):
    state = moving("102-AT", FOUR, options={"stacking.delta": delta})
    assert len(pass_until(play(state, "move 10.08"), "Barrage").game.units()) == left


@pytest.mark.rule("scs.overrun")
def test_an_overrun_costs_the_zone_and_two_points_more():
    assert offered(moving("2-BW", {"2-BW": "10.05", "27-MG": "10.08"}), "overrun") == {"10.08"}
    state = moving("2-BW", {"2-BW": "10.04", "27-MG": "10.08"})
    assert refusal(state, "overrun 10.08") == "scs.overrun"


@pytest.mark.rule("scs.overrun")
def test_overrunners_must_enter_the_emptied_hex_then_stop_and_may_still_attack():
    state = moving("2-BW", {"2-BW": "10.05", "27-MG": "10.08", "19-Inf": "10.09"}, dice=[8])
    play(state, "overrun 10.08")
    assert (where(state, "2-BW"), state.decision) == ("10.08", "mover")
    assert not offered(state, "select")
    assert offered(pass_until(state, "Combat"), "target") == {"10.09"}


@pytest.mark.rule("scs.overrun")
def test_a_hex_is_overrun_once_and_bystanders_do_not_suffer():
    units = {"2-BW": "10.05", "2-RTR": "10.05", "8-RTR": "10.07", "19-Inf": "10.08"}
    state = play(moving("2-BW", units, dice=[7]), "overrun 10.08")  # 1:1, A1D1
    assert steps(state, "2-BW", "8-RTR", "19-Inf") == [1, 2, 1]
    assert refusal(play(state, "select 2-RTR"), "overrun 10.08") == "scs.overrun"


@pytest.mark.rule("scs.overrun", "1.9a")
@pytest.mark.parametrize(
    ("units", "hex", "rule"),
    [
        ({"7-Hus": "10.07", "19-Inf": "10.08"}, "10.08", "scs.overrun"),
        ({"7-Hus": "10.06 DG", "19-Inf": "10.08"}, "10.08", "1.9a"),
        ({"13-HQ": "10.06", "19-Inf": "10.08"}, "10.08", "scs.overrun"),
        ({"7-Hus": "61.09", "19-Inf": "61.11"}, "61.11", "scs.overrun"),
    ],
    ids=["starts in a zone", "DG", "no attack strength", "salt marsh"],
)
def test_who_may_not_overrun(units, hex, rule):
    assert refusal(moving(next(iter(units)), units), f"overrun {hex}") == rule


@pytest.mark.rule("scs.overrun")
def test_no_overrun_is_launched_from_a_full_hex():
    units = dict.fromkeys(["RNF", "149-AT", "65-AT"], "10.07")
    state = play(moving("7-Hus", units | {"7-Hus": "10.05", "19-Inf": "10.08"}), "overrun 10.08")
    assert refusal(state, "move 10.07") == "scs.overrun"
    assert "11.08" in offered(state, "move")


@pytest.mark.rule("scs.exploit", "1.4a", "1.9a")
def test_only_marked_units_that_are_free_and_in_order_exploit():
    units = {"7-Hus": "10.02", "2-BW": "10.02", "2-RTR": "10.02 DG", "6-RTR": "10.07"}
    state = stage(units | {"19-Inf": "10.08"}, "Exploitation")
    rules = [refusal(state, f"select {id}") for id in ("2-BW", "2-RTR", "6-RTR")]
    assert rules == ["1.4a", "1.9a", "scs.exploit"]
    assert offered(state, "select") == {"7-Hus"}


@pytest.mark.rule("scs.exploit")
def test_a_unit_that_moved_and_fought_exploits_in_full_and_may_overrun():
    units = {"7-Hus": "10.02", "27-MG": "10.08", "Aosta-MG": "10.12", "30-HQ": "20.13"}
    state = pass_until(play(moving("7-Hus", units, dice=[7, 6]), "move 10.07"), "Combat")
    play(attack(state, "10.08"), "done", "end", "select 7-Hus")
    assert points(state) == 14
    play(state, "overrun 10.12", "move 10.11")
    assert (where(state, "7-Hus"), column(state)) == ("10.12", "3:1")
    assert [event.rule for event in state.events if event.kind == "moved"][-1] == "scs.exploit"


@pytest.mark.rule("1.8g")
def test_option_unsupplied_exploit(game):
    units = {"7-Hus": "10.02 unsupplied"}
    assert points(play(game.position(units, phase="Exploitation"), "select 7-Hus")) == 7
    state = crusader({"unsupplied_exploit": False}).position(units, phase="Exploitation")
    assert refusal(state, "select 7-Hus") == "1.8g"


@pytest.mark.rule("scs.move")
def test_a_patch_on_destinations_binds_a_unit_and_a_slower_stack():
    @wrap_rule(stock.destinations)
    def minefield(inner, game, unit):
        return inner(game, unit).unless(game.board.set([game.board["10.06"]]), "house", "is mined")

    game = hexwar.load("crusader_scs", [hexwar.Variant("mines", patches=[minefield])])
    state = game.position({"7-Hus": "10.08", "2-BW": "10.08"}, phase="Movement", side="allied")
    hexes = {"10.06", "10.02", "10.01"}  # 2, 6 and 7 hexes away
    assert offered(play(state, "select 7-Hus"), "move") & hexes == {"10.02", "10.01"}
    assert offered(play(state, "join 2-BW"), "move") & hexes == {"10.02"}


@pytest.mark.rule("scs.move")
def test_a_patch_on_reach_is_given_the_points_of_the_slowest_unit():
    @wrap_rule(stock.reach)
    def forced_march(inner, game, unit, points, *, under_way=False):
        return inner(game, unit, points + 1, under_way=under_way)

    game = hexwar.load("crusader_scs", [hexwar.Variant("forced", patches=[forced_march])])
    state = game.position({"7-Hus": "10.09", "2-BW": "10.09"}, phase="Movement", side="allied")
    play(state, "select 7-Hus", "join 2-BW")
    assert offered(state, "move") & {"10.02", "10.01"} == {"10.02"}  # 7 and 8 hexes away
    assert "scs.minimum_move" not in cited(play(state, "move 10.02"))
