"""Driving, hammada, transport, convoys and setting up."""

import pytest

from khamsin.counters import FACING
from khamsin.hammada import ROCKS
from khamsin.legs import points_left
from khamsin.setup import open_play
from staging import offered, play, refusal, where

from .helpers import facts, loaded, markers, pass_until, shoot, shown, stage, status


def points(state, id):
    return points_left(state.game, state.game.unit(id))


def into_hammada(unit, dice, **rest):
    side = loaded().unit(unit).side
    return play(stage({unit: "1528"}, side=side, dice=dice, **rest), f"select {unit}; move 1527")


@pytest.mark.rule("K4")
@pytest.mark.parametrize(
    ("unit", "options", "limit"),
    [
        ("Crusader-1", {}, 80),
        ("Bedford-1", {}, 70),
        ("Marmon-1", {}, 70),
        ("Marmon-1", {"cars_as_armour": True}, 80),
    ],
)
def test_breakdown_numbers(unit, options, limit):
    assert markers(into_hammada(unit, [limit - 1], options=options), unit) == set()
    broken = into_hammada(unit, [limit], options=options)
    assert (markers(broken, unit), broken.decision) == ({"broken_down"}, "mover")


@pytest.mark.rule("K4", "K7")
def test_squads_are_slowed_but_never_break_down():
    state = into_hammada("Rifles-1", [100])
    assert (markers(state, "Rifles-1"), points(state, "Rifles-1")) == (set(), 1)


@pytest.mark.rule("K5")
@pytest.mark.parametrize(("unit", "most"), [("Crusader-1", 20), ("Bedford-1", 40)])
def test_repair_numbers(unit, most):
    assert markers(stage({unit: "1527 broken_down"}, "Recovery", dice=[most]), unit) == set()
    assert markers(stage({unit: "1527 broken_down"}, "Recovery", dice=[most + 1]), unit)


@pytest.mark.rule("K6")
def test_a_breakdown_on_turn_3_is_first_rolled_for_as_turn_4_ends():
    state = into_hammada("Crusader-1", [80, 2, 20, 2, 80], turn=3)
    pass_until(state, "Movement", "british", 4)
    assert (facts(state, "repair", "roll"), refusal(state, "select Crusader-1")) == ([], "K4")
    pass_until(state, "Movement", "british", 5)
    assert (facts(state, "repair", "roll"), markers(state, "Crusader-1")) == ([20], set())
    assert markers(play(state, "select Crusader-1; move 1526"), "Crusader-1") == {"broken_down"}


@pytest.mark.rule("K7", "K6")
@pytest.mark.parametrize(("per_hex", "rolls"), [(False, 1), (True, 4)])
def test_eight_points_cross_four_hexes_of_hammada(per_hex, rolls):
    state = into_hammada("M13-1", [1] * 4, options={"breakdown_per_hex": per_hex})
    play(state, "move 1526; move 1525; move 1524")
    assert (offered(state, "move"), len(facts(state, "no_breakdown", "roll"))) == (set(), rolls)


@pytest.mark.rule("K7", "K23")
def test_hammada_halves_the_eight_hexes_that_the_storm_allows():
    def find(game):
        game.mark(game.marked(ROCKS), ROCKS.of("british"))

    blind = play(into_hammada("Stuart-1", [1]), "move 1526; move 1525; move 1524")
    assert (offered(blind, "move"), points(blind, "Stuart-1")) == (set(), 6)
    aware = play(stage({"Stuart-1": "1528"}, prepare=find), "select Stuart-1")
    assert ("1524" in offered(aware, "move"), refusal(aware, "move 1523")) == (True, "K23")


@pytest.mark.rule("K8")
def test_hammada_is_learnt_only_by_entering_it_until_the_storm_clears():
    state = play(stage({"Crusader-1": "1530"}, dice=[1], turn=19), "select Crusader-1")
    assert "Hammada" not in status(state, "british")
    play(state, "move 1522")
    assert (where(state, "Crusader-1"), status(state, "british")["Hammada"]) == ("1527", "1527")
    assert "Hammada" not in status(state, "axis")
    pass_until(state, "Plotting")
    assert len(status(state, "axis")["Hammada"].split()) == len(state.game.marked(ROCKS)) > 100


@pytest.mark.rule("K8")
def test_the_referee_shifts_each_patch_by_up_to_two(game):
    layouts = {game.start(seed=seed).game.marked(ROCKS) for seed in range(5)}
    assert len(layouts) == 5
    assert all(game.board["1524"] in rocks and game.board["1518"] not in rocks for rocks in layouts)
    fixed = loaded({"shift_hammada": False})
    assert fixed.start(seed=1).game.marked(ROCKS) == fixed.position({}).game.marked(ROCKS)


@pytest.mark.rule("B2", "K1")
@pytest.mark.parametrize(
    ("order", "cost", "facing"),
    [
        ("move 0627", 3, 0),
        ("move 0729", 1, 1),
        ("move 0730", 2, 2),
        ("move 0631", 3, 3),
        ("reverse 0632", 4, 0),
        ("face NW", 0, 5),
        ("face S", 2, 3),
    ],
)
def test_turning_and_reversing(order, cost, facing):
    state = play(stage({"Crusader-1": "0630 facing-N"}), f"select Crusader-1; {order}")
    assert points(state, "Crusader-1") == 10 - cost
    assert FACING.of(state.game, state.game.unit("Crusader-1")) == facing


@pytest.mark.rule("B2")
@pytest.mark.parametrize(("unit", "spent"), [("Crusader-1", 2), ("Marmon-1", 3), ("Rifles-1", 2)])
def test_terrain_costs_depend_on_the_drive(unit, spent):
    state = play(stage({unit: "1820"}), f"select {unit}; move 1819")
    assert state.game.unit(unit).points - points(state, unit) == spent


@pytest.mark.rule("B15")
def test_a_hex_holds_two_units_and_their_passengers():
    units = {"Bedford-1": "0628", "Stuart-1": "0630", "Stuart-2": "0630"}
    moves = "select Stuart-1; move 0628; done; select Stuart-2"
    state = play(stage(units, loads={"Bedford-1": "Rifles-1"}), moves)
    assert (refusal(state, "move 0628"), refusal(state, "move 0627")) == ("B15", "B2")
    assert refusal(play(state, "done; select Bedford-1"), "unload 0628") == "B15"
    roomy = play(stage(units, options={"stacking.delta": 1}), moves)
    assert "0628" in offered(roomy, "move")


@pytest.mark.rule("B2", "K14")
def test_a_portee_that_drives_at_a_hidden_enemy_stops_short():
    state = play(stage({"Portee-1": "0630", "Opel-1": "0627"}), "select Portee-1; move 0624")
    assert (where(state, "Portee-1"), shown(state, "british")) == ("0628", {"Opel-1": "0627"})
    assert refusal(state, "move 0627") == "B2"


@pytest.mark.rule("B3")
def test_towing_costs_half_a_move_and_the_guns_turn():
    state = stage({"Bedford-1": "0630", "2pdr": "0630 emplaced"})
    assert refusal(state, "select 2pdr") == "B3"
    play(state, "select Bedford-1; load 2pdr")
    assert (refusal(state, "unload 0630"), refusal(state, "move 0622")) == ("B3", "B2")
    pass_until(play(state, "move 0623"), "Movement", "british", 2)
    play(state, "select Bedford-1; move 0616; unload 0616; face N")
    assert (where(state, "2pdr"), points(state, "Bedford-1")) == ("0616", 0)
    assert markers(pass_until(state, "Plotting", turn=3), "2pdr") == set()
    assert markers(pass_until(state, "Plotting", turn=4), "2pdr") == {"emplaced"}


@pytest.mark.rule("K8")
def test_a_squad_that_is_set_down_in_hammada_is_told():
    state = stage(
        {"Bedford-1": "1528"}, loads={"Bedford-1": "Rifles-1"}, options={"stacking.delta": -1}
    )
    play(state, "select Bedford-1; unload 1527")
    assert list(map(str, facts(state, "hammada", "hex"))) == ["1527"]


@pytest.mark.rule("B3")
def test_a_squad_cannot_move_or_fire_on_the_turn_that_it_unloads():
    state = stage(
        {"Bedford-1": "0630", "Opel-1": "0626"}, loads={"Bedford-1": "Rifles-1"}, shown=True
    )
    play(state, "select Bedford-1; unload 0630; done")
    assert refusal(state, "select Rifles-1") == "B3"
    assert refusal(pass_until(state, "Fire orders"), "select Rifles-1") == "B3"


@pytest.mark.rule("B3")
@pytest.mark.parametrize(
    ("load", "dice", "place"),
    [("Schuetzen-1", [50], "0625"), ("Schuetzen-1", [51], "destroyed"), ("Pak38", [], "destroyed")],
)
def test_a_load_shares_its_trucks_fate(load, dice, place):
    units = {"Vickers": "0630", "Opel-1": "0625"}
    state = shoot(units, "Vickers fire Opel-1", [1, 60, *dice], loads={"Opel-1": load})
    assert (where(state, "Opel-1"), where(state, load)) == ("destroyed", place)
    assert markers(state, load) == ({"pinned"} if place == "0625" else set())


@pytest.mark.rule("B13", "K2")
def test_a_convoy_keeps_together_until_contact():
    units = {"PzII": "0630", "PzIVD": "0631"}
    state = play(stage(units, side="axis"), "select PzII; move 0622; done")
    assert "end" not in offered(state)
    play(state, "select PzIVD")
    assert (refusal(state, "move 0632"), "done" in offered(state)) == ("B13", False)
    assert "done" not in offered(play(state, "move 0625"))
    assert "end" in offered(play(state, "move 0624; done"))
    free = play(stage(units, side="axis", turn=6), "select PzII; move 0622; done")
    assert "end" in offered(free)


@pytest.mark.rule("B14")
def test_the_italians_and_then_the_british_set_up_unseen(game):
    state = game.start(seed=1)
    assert (state.to_act, refusal(state, "place 2822")) == ("axis", "B14")
    play(state, "place 2821; face N; place 2821; face N")
    assert refusal(state, "place 2821") == "B15"
    pass_until(state, "Set-up", "british")
    assert (shown(state, "british"), refusal(state, "place 4218")) == ({}, "B14")
    while state.phase == "Set-up":
        state.apply(state.legal_actions()[-1])
    assert (markers(state, "Breda"), markers(state, "2pdr")) == ({"emplaced"}, {"aboard"})


@pytest.mark.rule("B14")
def test_the_germans_enter_on_the_first_two_turns_but_never_on_an_enemy():
    state = stage({"Portee-1": "0118"}, side="axis", prepare=open_play)
    assert (state.decision, refusal(state, "place 0113")) == ("arrival", "B14")
    play(state, "place 0118")
    assert (where(state, "Kubel-1"), refusal(state, "place 0118")) == ("out", "B2")
    state = pass_until(stage({}, side="axis", prepare=open_play), "Fire orders")
    assert {u.id for u in state.game.units()} == {"Kubel-1", "Kubel-2", "SdKfz222"}
    pass_until(state, "Fire orders", turn=2)
    assert where(state, "Pak38") == where(state, "Opel-4") != "out"
    assert all(
        state.game.on_map(unit) for unit in state.game.counters if unit.arrives and not unit.spare
    )


@pytest.mark.rule("B2", "B14", "K17")
def test_setting_up_and_fleeing_keep_out_of_forbidden_hexes():
    assert refusal(loaded(variants=["closed town"]).start(seed=1), "place 2818") == "B2"
    # Straight back lies the wadi at 2729, and 2629 is full.
    units = {"Marmon-1": "2728", "PzII": "2722 facing-S", "Bedford-1": "2629", "Bedford-2": "2629"}
    for variants in ((), ["no wheels in wadis"]):
        state = stage(units, side="axis", variants=variants, dice=[100])
        play(state, "select PzII; move 2723; fight; flee")
        assert (state.decision, "2729" in offered(state, "move")) == ("flight", not variants)
        assert "2629" not in offered(state, "move")
