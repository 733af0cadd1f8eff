"""The four set-ups, played by free choice."""

from random import Random

import pytest

import hexwar_core as hexwar
from crusader_scs.counters import is_hq, is_rommel
from crusader_scs.ground import troops
from hexwar_core.api import OUT, Edit, held_by, stock
from staging import markers, offered, play, refusal, where

from .helpers import crusader, pass_until, steps

SCENARIOS = ["campaign", "nov23", "nov25", "nov29"]


def sensible_places(state):
    """An HQ needs a road."""
    legal, unit = state.legal_actions(), state.view(state.to_act).context.get("unit")
    if unit is None or not is_hq(unit):
        return legal
    return [action for action in legal if action.hex in state.game.charts.supply_roads] or legal


def set_up(scenario, options=None, until=None, seed=1):
    """Both sides place at random: all their units, or those before the unit `until`."""
    state, rng = crusader(options).start(scenario, seed), Random(seed)
    while state.phase == "Set-up":
        if until and str(state.view(state.to_act).context["unit"]) == until:
            break
        state.apply(rng.choice(sensible_places(state)))
    return state


def placed(state):
    return [event.facts["unit"] for event in state.events if event.facts.get("verb") == "sets up"]


@pytest.mark.rule("1.0b", "1.2", "1.8")
@pytest.mark.parametrize("delta", [0, -1, -2])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_set_up_is_legal_and_nearly_all_in_supply(scenario, delta):
    game = set_up(scenario, {"stacking.delta": delta}).game
    deployments = [each for own in game.charts.openings[scenario].set_up.values() for each in own]
    assert all(game.on_map(entry.unit) for entry in deployments)
    assert game.occupied() <= game.charts.mobility.passable
    assert not game.occupied("allied") & game.occupied("axis")
    assert not game.occupied("axis") & game.charts.fortress
    # The rulebook itself puts four units in 29.24 on 23 November.
    over = {hex.label for hex in game.occupied() if len(troops(game, hex)) > 3 + delta}
    assert over == ({"29.24"} if scenario == "nov23" else set())
    assert troops(game, game.hex(game.unit("Rommel")))
    if not delta:
        assert all(game.hex(entry.unit) in entry.zone for entry in deployments)
    cut_off = sum(
        len(game.group(u for u in game.units(side) if not stock.in_supply(game, u)))
        for side in game.sides
    )
    assert cut_off <= 0.1 * len(deployments)


@pytest.mark.rule("1.0b")
def test_case_1_a_line_places_only_the_units_that_it_names():
    game = set_up("campaign").game
    assert [unit.id for unit in game.stack(game.board["48.08"])] == ["15-Inf"]


@pytest.mark.rule("1.0b")
def test_a_zone_is_a_free_choice_and_the_siege_lines_lie_outside_the_ring():
    state = set_up("campaign", until="1-Lt")
    assert offered(state, "place") == {
        "20.14",
        "20.13",
        "20.15",
        "19.14",
        "19.15",
        "21.14",
        "21.15",
    }
    state = set_up("campaign", until="Volanti")
    assert "19.23" in offered(state, "place")
    assert {refusal(state, f"place {hex}") for hex in ("19.22", "19.28", "19.30")} == {"1.0b"}


@pytest.mark.rule("3.0c")
@pytest.mark.parametrize("scenario", ["nov25", "nov29"])
def test_rommel_sets_up_with_a_stack(scenario):
    state = set_up(scenario, until="Rommel")
    assert state.phase == "Set-up"
    assert all(troops(state.game, action.hex) for action in state.legal_actions())


@pytest.mark.rule("1.0a")
@pytest.mark.parametrize(
    ("scenario", "turn", "sets_up_first", "opens"),
    [("campaign", 1, "axis", "allied"), ("nov23", 3, "allied", "axis"),
     ("nov25", 4, "axis", "allied"), ("nov29", 6, "axis", "allied")],
)  # fmt: skip
def test_who_begins_and_when(scenario, turn, sets_up_first, opens):
    state = set_up(scenario)
    assert (state.turn, placed(state)[0].side, state.to_act) == (turn, sets_up_first, opens)
    assert state.game.scenario.last_turn == 11


def test_the_campaign_uses_every_counter_but_the_emergency_groups():
    game = set_up("campaign").game
    assert {unit.formation for unit in game.in_box(OUT)} == {
        "4 SA Bde", "6 SA Bde", "29 Ind Bde", "Eighth Army", "RECAM", "Independent Italians",
    }  # fmt: skip
    assert len(game.in_box(OUT)) == 4 * 4
    assert sum(map(is_rommel, game.units())) == 1


@pytest.mark.rule("1.0b", "1.4d")
def test_what_the_later_scenarios_reduce_cut_off_or_leave_dead():
    state = set_up("nov23")
    assert (markers(state, "15-Inf"), where(state, "KStA")) == (["unsupplied"], OUT)
    assert steps(state, "1-8-Pz", "2-8-Pz", "42-RTR", "44-RTR") == [1, 2, 2, 1]
    assert steps(set_up("nov29"), "15-Krad", "2-MG", "33-Pio") == [1, 1, 2]


@pytest.mark.rule("1.4d")
def test_units_that_leave_the_dead_list_between_scenarios_3_and_4_are_back_and_reduced():
    back = ["3-RTR", "5-RTR", "2-RTR", "6-RTR", "2-RB", "4-CLY"]
    assert steps(set_up("nov29"), *back) == [1] * 6


@pytest.mark.rule("1.8a")
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_hq_can_set_up_on_a_road(game, scenario):
    deployments = [each for own in game.charts.openings[scenario].set_up.values() for each in own]
    zones = [each.zone for each in deployments if is_hq(each.unit)]
    assert zones and all(zone & game.charts.supply_roads for zone in zones)


@pytest.mark.rule("scs.stacking")
def test_the_printed_overstack_must_spread_out_in_the_first_move():
    state = pass_until(set_up("nov23"), "Barrage")
    assert len(state.game.stack(state.game.board["29.24"])) == 3


@pytest.mark.rule("2.0a")
def test_a_unit_that_sets_up_in_a_victory_hex_holds_it():
    edit = Edit(file="objectives.csv", row="51.17", set={"nov25": "axis"})
    state = hexwar.load("crusader_scs", [hexwar.Variant("lost", edits=[edit])]).start("nov25", 1)
    sidi_azeiz = state.game.board["51.17"]
    while "place 51.17" not in state.legal_actions():
        state.apply(state.legal_actions()[0])
    assert sidi_azeiz not in held_by(state.game, "allied")
    assert sidi_azeiz in held_by(play(state, "place 51.17").game, "allied")
