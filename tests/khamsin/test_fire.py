"""Sight, direct fire, opportunity fire, artillery and close assault."""

from random import Random

import pytest

from hexwar_core.api import Sight
from khamsin.gunnery import REGISTERED
from khamsin.storm import FIRST_MOVER
from staging import offered, play, refusal, where

from .helpers import KILL, MISS, facts, loaded, markers, pass_until, shoot, shown, stage, status


def sees(a, b, turn=20):
    state = stage({"Crusader-1": a, "PzII": b}, "Weather", turn=turn)
    assert bool(shown(state, "british")) == bool(shown(state, "axis"))
    return bool(shown(state, "british"))


@pytest.mark.rule("B4")
@pytest.mark.parametrize(
    ("a", "b", "clear"),
    [
        ("2815", "2821", False),  # through the town
        ("2815", "2817", True),  # into it
        ("2815", "2818", False),
        ("1717", "1917", False),  # between two ridge hexes
        ("1715", "1915", True),  # along the edge of one
    ],
)
def test_town_and_ridge_block_sight(a, b, clear):
    assert sees(a, b) == clear


@pytest.mark.rule("B4")
def test_long_lines_agree_with_tracing_them(game):
    board, rng = game.board, Random(1)
    hexes, sight = list(board.all - board.terrain("wadi")), Sight(board)
    blocks = board.terrain("town") | board.terrain("ridge")
    for a, b in [rng.sample(hexes, 2) for _ in range(300)]:
        assert (b in game.charts.survey.panorama(a, game.charts.obstacles)) == sight.clear(
            a, b, blocks
        )


@pytest.mark.rule("K10")
@pytest.mark.parametrize(
    ("a", "b", "clear"),
    [
        ("2729", "2728", True),
        ("2729", "2727", False),
        ("2729", "2731", False),
        ("2729", "2631", True),  # along the bed
        ("2436", "3228", False),  # round its bend
        ("2727", "2732", True),  # across it
    ],
)
def test_a_wadi_hides_what_is_in_it(a, b, clear):
    assert sees(a, b) == clear


@pytest.mark.rule("B4")
@pytest.mark.parametrize(("gun", "seen"), [("0625", True), ("0624", False), ("0624 fired", True)])
def test_an_emplaced_unit_that_never_fired_is_seen_only_within_five(gun, seen):
    state = stage({"Crusader-1": "0630", "47mm-1": f"{gun} emplaced"}, "Weather", turn=11)
    assert bool(shown(state, "british")) == seen


@pytest.mark.rule("K14")
def test_a_portee_is_blind_ahead_and_a_2_pounder_fires_all_round():
    enemies = {"PzII": "0626", "PzIVD": "0634", "M13-1": "0728", "M13-2": "0829"}
    state = stage({"Portee-1": "0630 facing-N", **enemies}, "Fire orders")
    assert set(shown(state, "british")) == {"PzIVD", "M13-2"}
    state = stage({"Portee-1": "0630 facing-N", "2pdr": "0630 facing-N", **enemies}, "Fire orders")
    assert refusal(play(state, "select Portee-1"), "fire PzII") == "K14"
    assert offered(play(state, "fire PzIVD; select 2pdr"), "fire") == set(enemies)
    assert facts(play(state, "fire PzIVD; end; end"), "fired", "needs") == [90, 90]


@pytest.mark.rule("B7")
@pytest.mark.parametrize(
    ("firer", "target", "verb", "needs"),
    [
        ("Crusader-1 0630", "PzII 0625", "fire", 90),
        ("Crusader-1 0630", "PzII 0624", "fire", 80),
        ("Crusader-1 0630", "PzII 0625", "rapid", 80),
        ("Crusader-1 0630 moved", "PzII 0625 moved", "fire", 60),
        ("Crusader-1 0630 pinned", "PzII 0625", "fire", 70),
        ("Crusader-1 0630 broken_down", "Breda 0625", "mg", 70),
        ("Crusader-1 2822", "Breda 2819", "burst", 45),
        ("Crusader-1 2226", "Opel-1 2223", "fire", 75),
        ("Crusader-1 2226", "PzII 2223", "fire", 90),
    ],
)
def test_modifiers(firer, target, verb, needs):
    units = dict(entry.split(" ", 1) for entry in (firer, target))
    state = shoot(units, f"Crusader-1 {verb} {target.split()[0]}", [MISS], turn=11)
    assert facts(state, "fired", "needs") == [needs]


@pytest.mark.rule("B7")
def test_what_cannot_be_declared():
    units = {"Crusader-1": "0630 moved", "Rifles-1": "0630", "PzII": "0625", "Bedford-1": "0629"}
    state = stage(units, "Fire orders")
    assert offered(state, "select") == {"Crusader-1"}
    play(state, "select Crusader-1")
    assert [refusal(state, a) for a in ("rapid PzII", "mg PzII", "fire PzIVD")] == [
        "B7",
        "B7",
        "K3",
    ]


@pytest.mark.rule("B7")
def test_a_second_turn_on_the_same_target_is_easier():
    state = shoot({"Crusader-1": "0630", "PzII": "0624"}, "Crusader-1 fire PzII", [MISS], turn=11)
    play(pass_until(state, "Fire orders"), "select Crusader-1; fire PzII; end; end")
    assert facts(state, "fired", "needs") == [80, 90]


@pytest.mark.rule("B7")
@pytest.mark.parametrize(("shift", "needs"), [(-10, 1), (-1, 80), (0, 90), (1, 99)])
def test_a_shift_is_ten_points_and_one_always_hits_and_a_hundred_misses(shift, needs):
    units, options = {"Crusader-1": "0630", "PzII": "0625"}, {"combat.shift": shift}
    for roll, place in ((needs, "destroyed"), (needs + 1, "0625")):
        dice = [roll, *KILL[1:]] if roll == needs else [roll]
        assert where(shoot(units, "Crusader-1 fire PzII", dice, options=options), "PzII") == place


@pytest.mark.rule("B1")
def test_a_fixed_gun_pivots_at_twenty():
    for facing, needs in (("SE", 85), ("NE", 65)):
        units = {"47mm-1": f"0625 facing-{facing}", "Stuart-1": "0630"}
        state = shoot(units, "47mm-1 fire Stuart-1", [MISS], "axis")
        assert facts(state, "fired", "needs") == [needs]
    assert "facing-S" in state.game.markers(state.game.unit("47mm-1"))


@pytest.mark.rule("B1", "B8")
@pytest.mark.parametrize(
    ("facing", "location", "least"),
    [("S", 5, 11), ("S", 4, 11), ("SE", 5, 11), ("NE", 5, 11), ("N", 5, 5)],
)
def test_a_47mm_can_pierce_a_matilda_only_from_behind(facing, location, least):
    """50 mm at most 125% is 62.5, short of the side's 65; the rear's 48.75 needs 100%."""
    units = {"47mm-1": "0630", "Matilda": f"0625 facing-{facing}"}
    for roll in {min(least, 10), least - 1}:
        dice = [1, location, roll, *[1] * (roll >= least)]
        state = shoot(units, "47mm-1 fire Matilda", dice, "axis")
        assert (where(state, "Matilda") == "destroyed") == (roll >= least)


@pytest.mark.rule("B8")
@pytest.mark.parametrize(
    ("location", "effect", "before", "after"),
    [
        (4, 60, "", None),
        (4, 61, "", {"disarmed"}),
        (5, 80, "", {"immobilised"}),
        (5, 81, "", {"pinned"}),
        (5, 61, "disarmed", None),
    ],
)
def test_damage(location, effect, before, after):
    units = {"Crusader-1": "0630", "PzII": f"0625 {before}"}
    state = shoot(units, "Crusader-1 fire PzII", [1, location, 1, effect])
    assert (None if where(state, "PzII") == "destroyed" else markers(state, "PzII")) == after


@pytest.mark.rule("K9", "B8")
@pytest.mark.parametrize(("firer", "target", "last"), [("2226", "2223", 7), ("1822", "1819", 4)])
def test_hull_down_turns_low_hits_into_misses(firer, target, last):
    units = {"Crusader-1": firer, "PzII": target}
    assert where(shoot(units, "Crusader-1 fire PzII", [1, last, 1, 1]), "PzII") == "destroyed"
    assert where(shoot(units, "Crusader-1 fire PzII", [1, last + 1]), "PzII") == target


@pytest.mark.rule("B8")
@pytest.mark.parametrize(
    ("target", "most"),
    [
        ("Breda 2821", 30),
        ("Opel-1 2821", 60),
        ("Breda 2821 emplaced", 15),
        ("Breda 2819 emplaced", 15),
    ],
)
def test_soft_targets(target, most):
    id, place = target.split(" ", 1)
    units = {"Vickers": "2823", id: place}
    assert where(shoot(units, f"Vickers fire {id}", [1, most]), id) == "destroyed"
    assert "pinned" in markers(shoot(units, f"Vickers fire {id}", [1, most + 1]), id)


def test_the_reference_fight_matches_a_sum_by_hand(cli):
    """Hit 70; every hit pierces (43.2 mm at worst, against 35 and 30); 60 of 100 destroy."""
    even = next(
        row for row in cli("combat", "khamsin", "--json").json["rows"] if row["ratio"] in (1, "1:1")
    )
    assert even["defender_loss"] == pytest.approx(0.7 * 0.6)


@pytest.mark.rule("K11", "B6")
def test_opportunity_fire_comes_once_at_the_first_enemy_in_its_sextant():
    units = {"Vickers": "0630", "Opel-1": "0627", "Opel-2": "0633", "PzII": "0626"}
    state = stage(units, "Plotting", shown=True, dice=[MISS], turn=6)
    play(state, "select Vickers; watch N; end; end")
    assert refusal(state, "select Vickers") == "K11"
    play(state, "end; select Opel-2; move 0634; done; select PzII; move 0625; done")
    assert not facts(state, "fired", "needs")
    play(state, "select Opel-1; move 0625")
    assert (facts(state, "fired", "needs"), where(state, "Opel-1")) == ([70], "0626")
    play(state, "move 0625; done; end")
    assert (len(facts(state, "fired", "needs")), refusal(state, "select Vickers")) == (1, "B7")


@pytest.mark.rule("K11", "B6")
def test_a_unit_that_has_taken_its_opportunity_shot_still_may_not_move():
    def axis_first(game):
        game[FIRST_MOVER] = "axis"

    units = {"Stuart-1": "0630", "PzII": "0626"}
    state = stage(units, "Plotting", shown=True, dice=[MISS], prepare=axis_first)
    play(state, "select Stuart-1; watch N; end; end; select PzII; move 0625; done; end")
    assert facts(state, "fired", "manner") == ["opportunity"]
    assert (state.phase, refusal(state, "select Stuart-1")) == ("Movement", "K11")


@pytest.mark.rule("K11", "B6", "K22")
@pytest.mark.parametrize(
    ("plot", "choices", "manner", "needs"),
    [("N", "stand", "opportunity", 70), ("S", "stand; fight", "C", 35)],
)
def test_a_plot_fires_at_a_new_enemy_in_its_sextant_with_no_react_penalty(
    plot, choices, manner, needs
):
    """The machine gun's 80, less 10 for a moving target and, if it looked the other way, 35."""
    state = stage({"Vickers": "0630", "Opel-1": "0624"}, "Plotting", dice=[MISS])
    play(state, f"select Vickers; watch {plot}; end; end; end; select Opel-1; move 0625; {choices}")
    assert (facts(state, "fired", "manner"), facts(state, "fired", "needs")) == ([manner], [needs])


@pytest.mark.rule("K15")
@pytest.mark.parametrize(("boxes", "rounds"), [(1, [7, 2]), (2, [9, 16])])
def test_each_box_holds_two_dice_of_rounds(boxes, rounds):
    state = loaded({"boxes_per_gun": boxes, "shift_hammada": False}).start(chance="manual")
    for roll in (7, 2, 12, 4)[: 2 * boxes]:
        state.apply(f"roll {roll}")
    assert facts(state, "rounds", "rounds") == rounds


def registered(game):
    game[REGISTERED.of(game.unit("25pdr-1"))] = game.board["0620"]


@pytest.mark.rule("K15", "K16")
def test_seven_rounds_give_seven_shots_and_cost_the_registration():
    units = {"25pdr-1": "0630 emplaced", "PzII": "0625", "Opel-1": "0626"}
    dice = [MISS, MISS, 2] * 3 + [MISS]
    state = stage(units, "Plotting", rounds=7, prepare=registered, dice=dice, shown=True)
    for _ in range(4):
        play(pass_until(state, "Fire orders"), "select 25pdr-1; rapid PzII; end; end")
    assert (facts(state, "fired", "shots"), facts(state, "barrage", "hex")) == ([2, 2, 2, 1], [])
    play(pass_until(state, "Fire orders"), "select 25pdr-1")
    assert refusal(state, "bombard 0620") == "K16"
    assert (refusal(state, "fire PzII"), offered(state, "fire")) == ("K15", {"Opel-1"})


@pytest.mark.rule("B9")
def test_a_gun_registers_on_what_a_friend_sees_and_then_fires_near_it():
    state = stage({"25pdr-1": "0630 emplaced", "Marmon-1": "0618"}, "Fire orders")
    assert refusal(play(state, "select 25pdr-1"), "register 0612") == "B9"
    play(pass_until(play(state, "register 0623"), "Fire orders", turn=2), "select 25pdr-1")
    assert {hex for hex in offered(state, "bombard") if hex[:2] == "06"} == {
        f"06{row}" for row in range(20, 25)
    }
    assert status(state, "british")["Registered"] == "25pdr-1 on 0623"


@pytest.mark.rule("B9")
@pytest.mark.parametrize(
    ("dice", "squad", "tank"),
    [
        ([50, 60], "destroyed", set()),
        ([51, 1, 30], "0620", {"pinned"}),
        ([51, 1, 31], "0620", set()),
    ],
)
def test_a_barrage_lands_true_or_one_hex_off_and_its_effect_is_unseen(dice, squad, tank):
    units = {"25pdr-1": "0630 emplaced", "Breda": "0620", "PzII": "0619"}
    state = play(
        stage(units, "Fire orders", prepare=registered, dice=dice), "select 25pdr-1; bombard 0620"
    )
    pass_until(state, "Plotting", turn=2)
    assert (where(state, "Breda"), markers(state, "PzII"), shown(state, "british")) == (
        squad,
        tank,
        {},
    )


@pytest.mark.rule("B10")
@pytest.mark.parametrize(("target", "most"), [("Breda ", 40), ("PzII ", 25), ("PzII pinned", 50)])
def test_close_assault(target, most):
    id, marker = target.split(" ")
    units = {"Rifles-1": "0630", id: f"0629 {marker}"}
    for roll, dead in ((most, [id]), (most + 1, []), (80, []), (81, ["Rifles-1"])):
        state = shoot(units, f"Rifles-1 assault {id}", [roll])
        assert [unit for unit in units if where(state, unit) == "destroyed"] == dead


@pytest.mark.rule("B10")
def test_a_pinned_squad_does_not_assault():
    state = stage({"Rifles-1": "0630 pinned", "Breda": "0629"}, "Fire orders")
    assert refusal(play(state, "select Rifles-1"), "assault Breda") == "B10"


@pytest.mark.rule("K13", "B10")
def test_an_assault_and_the_fire_that_meets_it_are_simultaneous():
    state = stage({"Rifles-1": "0630", "Breda": "0629"}, "Fire orders", dice=[1, 1, 40])
    play(state, "select Rifles-1; assault Breda; end; select Breda; fire Rifles-1; end")
    assert where(state, "Rifles-1") == where(state, "Breda") == "destroyed"


@pytest.mark.rule("K11")
def test_artillery_is_not_plotted():
    state = stage({"25pdr-1": "0630 emplaced"}, "Plotting", prepare=registered)
    assert offered(play(state, "select 25pdr-1")) == {"watch"}


@pytest.mark.rule("K16")
def test_only_anti_tank_fire_costs_the_registration():
    units = {"25pdr-1": "0630 emplaced", "Opel-1": "0625"}
    state = shoot(units, "25pdr-1 fire Opel-1", [MISS], prepare=registered)
    assert status(state, "british")["Registered"] == "25pdr-1 on 0620"
