"""The storm, initiative, hearing, and the end of the game."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import stock, wrap_rule
from khamsin.storm import CONTACT
from staging import offered, play, refusal, where

from .helpers import (
    KILL,
    MISS,
    facts,
    loaded,
    log,
    markers,
    pass_until,
    shoot,
    shown,
    stage,
    status,
)


def contact_on_turn_1(game):
    game[CONTACT] = 1


@pytest.mark.rule("K24", "K3")
@pytest.mark.parametrize(
    ("turn", "visibility"), [(1, 5), (5, 5), (6, 10), (9, 10), (10, 15), (14, 15), (15, 35)]
)
def test_visibility_follows_the_schedule(turn, visibility):
    units = {"Crusader-1": "0601", "PzII": f"06{visibility + 1:02}"}
    if visibility < 35:
        units["PzIVD"] = f"06{visibility + 2:02}"
    state = stage(units, "Weather", turn=turn, prepare=contact_on_turn_1)
    assert list(shown(state, "british")) == ["PzII"]


@pytest.mark.rule("K24")
def test_the_first_sighting_starts_the_clock_even_if_both_flee():
    state = stage({"Stuart-1": "0631", "PzII": "0625"}, turn=2)
    play(state, "select Stuart-1; move 0630; flee; flee; move 0631; move 0624")
    assert status(state, "axis")["Storm"].startswith("Contact turn 1; visibility 5")
    pass_until(state, "Plotting", turn=7)
    assert facts(state, "weather", "visibility") == ["5", "5", "5", "5", "10"]


@pytest.mark.rule("K24", "B12")
@pytest.mark.parametrize(("anyway", "visibility"), [(False, "5"), (True, "10")])
def test_with_no_contact_the_storm_does_not_lift(anyway, visibility):
    state = stage({}, "Weather", turn=11, contact=None, options={"clock_starts_anyway": anyway})
    assert facts(state, "weather", "visibility") == [visibility]


@pytest.mark.rule("K23", "K1")
@pytest.mark.parametrize(
    ("unit", "turn", "options", "hexes"),
    [
        ("Stuart-1", 1, {}, 8),
        ("Matilda", 1, {}, 6),
        ("Stuart-1", 11, {}, 13),
        ("Stuart-1", 20, {}, 14),
        ("Stuart-1", 1, {"storm_move_cap": False}, 14),
    ],
)
def test_the_storm_caps_a_move(unit, turn, options, hexes):
    state = play(stage({unit: "0630"}, turn=turn, options=options), f"select {unit}")
    assert refusal(state, f"move 06{29 - hexes:02}") == ("K23" if hexes in (8, 13) else "B2")
    play(state, f"move 06{30 - hexes:02}")
    assert offered(state) == {"done", "face"}


@pytest.mark.rule("K12")
@pytest.mark.parametrize("die", range(1, 7))
def test_an_odd_die_gives_the_axis_the_first_move(die):
    state = pass_until(stage({}, "Weather", dice=[die]), "Movement")
    assert state.to_act == {1: "axis", 3: "axis", 5: "axis"}.get(die, "british")


@pytest.mark.rule("K25")
@pytest.mark.parametrize(("turn", "earshot"), [(1, 10), (11, 15), (15, 15)])
def test_engines_carry_the_visibility_plus_five_up_to_fifteen(turn, earshot):
    # The ridge at 1816 hides the two from each other.
    units = {"Fucilieri-1": "1815 emplaced", "Stuart-1": f"18{17 + earshot}"}
    state = play(stage(units, turn=turn), f"select Stuart-1; move 18{16 + earshot}")
    assert "Engines" not in status(state, "axis")
    play(state, f"move 18{15 + earshot}")
    assert status(state, "axis")["Engines"] == "Fucilieri-1 to the S"
    assert log(state, "axis")[-1] == "Fucilieri 1 hears engines to the S (K25)"
    assert shown(state, "axis") == {}
    assert status(state, "axis")["Storm"].startswith("No contact") == (turn == 1)


@pytest.mark.rule("K25")
@pytest.mark.parametrize(
    ("listener", "mover"),
    [("M13-1 0620", "Stuart-1"), ("Breda 0620", "Stuart-1"), ("Breda 0620 emplaced", "Rifles-1")],
)
def test_tanks_and_crews_on_the_move_hear_nothing_and_feet_make_no_noise(listener, mover):
    id, place = listener.split(" ", 1)
    state = play(stage({id: place, mover: "0629"}), f"select {mover}; move 0627")
    assert not facts(state, "heard", "units")


@pytest.mark.rule("K26", "K25")
@pytest.mark.parametrize(
    ("turn", "variants", "needs"),
    [(1, (), 80), (2, (), 80), (3, (), 80), (2, ["always_surprised"], 45)],
)
def test_a_crew_that_has_heard_engines_stays_alert(turn, variants, needs):
    """The 2-pounder's 90, less 10 for a moving target and, if surprised, 35."""
    units = {"2pdr": "0620 emplaced", "PzII": "0630", "Breda": "0626"}
    state = play(stage(units, side="axis", variants=variants), "select PzII; move 0629; done")
    pass_until(state, "Movement", "axis", turn)
    play(state, "select Breda; move 0625; fight; fight")
    assert facts(state, "fired", "needs")[1] == needs - 10  # and 10 for a small target
    assert facts(state, "fired", "shots") == [1, 1]


@pytest.mark.rule("B11")
@pytest.mark.parametrize(
    ("unit", "state", "most"),
    [
        ("Rifles-1", "", 60),
        ("Rifles-1", "emplaced", 75),
        ("Breda", "", 45),
        ("Breda", "emplaced", 60),
    ],
)
def test_rally_numbers(unit, state, most):
    for roll in (most, most + 1):
        after = stage({unit: f"0630 pinned {state}"}, "Recovery", dice=[roll])
        assert ("pinned" in markers(after, unit)) == (roll > most)


@pytest.mark.rule("B11")
def test_a_pinned_unit_cannot_move_and_rallies_from_the_next_turn():
    state = shoot(
        {"Breda": "0625", "Rifles-1": "0630"}, "Breda fire Rifles-1", [1, 99, 2, 1], "axis"
    )
    assert refusal(pass_until(state, "Movement", "british"), "select Rifles-1") == "B11"
    assert "pinned" not in markers(pass_until(state, "Plotting", turn=3), "Rifles-1")


def losing(**dead):
    def destroy(game):
        for side, count in dead.items():
            armed = [u for u in game.counters if u.side == side and u.weapon and not u.spare]
            for unit in armed[:count]:
                game.destroy(unit, None)

    return destroy


@pytest.mark.rule("B11")
@pytest.mark.parametrize(
    ("british", "axis", "level"),
    [
        (11, 13, None),
        (12, 13, "Axis victory: the enemy withdraws"),
        (11, 14, "British victory: the enemy withdraws"),
        (12, 14, "Draw: both sides withdraw"),
    ],
)
def test_a_side_withdraws_at_seventy_percent_only_under_the_option(game, british, axis, level):
    armed = [u.side for u in game.units if u.weapon and not u.spare]
    assert [armed.count(side) for side in game.sides] == [17, 20]
    losses = losing(british=british, axis=axis)
    assert stage({}, "Recovery", prepare=losses).result is None
    state = stage({}, "Recovery", prepare=losses, options={"withdrawal": True})
    assert (state.result and state.result.level) == level


@pytest.mark.rule("B12")
@pytest.mark.parametrize(("fourth", "winner"), [("Rifles-1", "british"), ("Marmon-1", "axis")])
def test_four_town_hexes_win_and_only_squads_and_tanks_take_them(fourth, winner):
    state = stage({"Crusader-1": "2820", fourth: "3018"}, turn=23)
    play(state, f"select Crusader-1; move 2816; done; select {fourth}; move 2918; done")
    result = pass_until(state, "never").result
    assert (result.winner, result.scores["british"]) == (winner, 3 + (winner == "british"))


@pytest.mark.rule("B12")
@pytest.mark.parametrize(
    ("contact", "delta", "turns"), [(None, 0, 23), (2, 0, 19), (2, -3, 16), (None, 2, 25)]
)
def test_play_ends_after_contact_turn_18(contact, delta, turns):
    def made(game):
        game[CONTACT] = contact

    state = stage({}, turn=14, options={"turns.delta": delta}, prepare=made)
    assert (pass_until(state, "never").turn, state.result.winner) == (turns, "axis")


@pytest.mark.rule("K13")
def test_fire_is_simultaneous():
    state = stage({"Crusader-1": "0630", "PzIIIG-1": "0625"}, "Fire orders", dice=KILL * 2)
    play(state, "select Crusader-1; fire PzIIIG-1; end; select PzIIIG-1; fire Crusader-1; end")
    assert shown(state, "british") == {"PzIIIG-1": "destroyed"}
    assert shown(state, "axis") == {"Crusader-1": "destroyed"}
    assert facts(state, "fought", "success") == [True, True]


def test_a_rapid_volley_is_one_attack():
    state = shoot({"Crusader-1": "0630", "PzII": "0625"}, "Crusader-1 rapid PzII", [MISS] * 3)
    assert (facts(state, "fired", "shots"), facts(state, "fought", "success")) == ([3], [False])


@pytest.mark.parametrize("option", ["zoc.kind=rigid", "supply.enabled=no", "odds.rounding=up"])
def test_options_that_do_not_apply_say_why(option):
    with pytest.raises(hexwar.NotApplicable, match=r"does not apply to khamsin: (it|fire) "):
        loaded(variants=[option])


def test_the_named_variants(game):
    assert len(loaded(variants=["flak"]).units) == len(game.units) + 2
    units = {"Crusader-1": "0630", "PzII": "0624"}
    assert shown(stage(units, "Weather", turn=14, variants=["long_storm"]), "british") == {}
    assert shown(stage(units, "Weather", turn=14), "british") == {"PzII": "0624"}


def test_a_patch_may_add_destinations_beyond_the_storms_limit():
    @wrap_rule(stock.destinations)
    def farther(inner, game, unit):
        return inner(game, unit) | game.charts.rows.star(game.hex(unit))

    def selected(*variants):
        units = {"Stuart-1": "0630 facing-N", "PzII": "4001"}
        state = hexwar.load("khamsin", variants).position(units, phase="Movement", side="british")
        return play(state, "select Stuart-1")

    plain, patched = selected(), selected(hexwar.Variant("farther", patches=[farther]))
    added = min(offered(patched, "move") - offered(plain, "move"))
    assert refusal(plain, f"move {added}") == "K23"
    assert where(play(patched, f"move {added}"), "Stuart-1") != "0630"
