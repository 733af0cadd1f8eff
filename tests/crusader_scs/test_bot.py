"""The heuristic bot: what it does in small positions, and that a whole game looks like a battle."""

from collections import Counter
from itertools import takewhile

import pytest

import hexwar_core
from crusader_scs.hints import CrusaderPlayer
from hexwar_core.api import held_by

from .helpers import crusader, stage


def play_out(state, until_phase):
    """Let the bot play every side until a phase begins."""
    bots = {side: CrusaderPlayer() for side in state.game.sides}
    while state.phase != until_phase and state.result is None:
        view = state.view(state.to_act)
        state.apply(bots[view.side].choose(view, view.legal_actions()))
    return state


def facts(state, kind):
    return [event.facts for event in state.events if event.kind == kind]


def test_it_takes_an_empty_victory_hex():
    state = play_out(stage({"11-Hus": "27.15", "19-Inf": "05.30"}, "Movement"), "Barrage")
    assert state.game.board["Sidi Rezegh"] in held_by(state.game, "allied") or (
        state.game.board["Bir el Gubi"] in held_by(state.game, "allied")
    )


def test_it_masses_and_adds_air_to_take_a_held_victory_hex():
    units = dict.fromkeys(["1-DLI", "1-Esx", "4-Brdr"], "20.11")
    units |= dict.fromkeys(["2-BW", "2-Kng", "2-Leic"], "22.12")
    units |= {"1-RHA": "20.12", "2-Qns": "20.12", "19-Inf": "20.14"}
    state = play_out(stage(units, "Movement", turn=11, air=(2, 0)), "Exploitation")
    (result,) = facts(state, "result")
    assert result["column"] in ("3:1", "4:1", "5:1", "6:1")
    assert "1.11a" in facts(state, "shifted")[0]["rules"]
    assert state.game.board["20.14"] in held_by(state.game, "allied")


def test_it_leaves_a_hopeless_attack_alone():
    units = {"C-KDG": "10.07", "1-8-Pz": "10.08", "2-8-Pz": "10.08", "1-18-Flak": "10.08"}
    state = play_out(stage(units, "Combat"), "Exploitation")
    assert facts(state, "attacked") == []


def test_it_defends_a_victory_hex_with_air():
    units = {"7-Hus": "20.13", "2-RTR": "20.13", "19-Inf": "20.14"}
    state = stage(units, "Combat", turn=11, air=(0, 2))
    for action in ("target 20.14", "join 7-Hus", "join 2-RTR"):
        state.apply(action)
    view = state.view("axis")
    assert str(CrusaderPlayer().choose(view, view.legal_actions())) == "air 2"


@pytest.fixture(scope="module")
def campaign():
    return hexwar_core.play(crusader(), seed=7).state


def before_the_last_turn(state, kind):
    """In the last turn, a side that is behind takes any chance."""
    events = takewhile(lambda event: event.facts.get("turn") != 11, state.events)
    return [event.facts for event in events if event.kind == kind]


def test_a_campaign_is_fought_at_fair_odds_from_the_start(campaign):
    columns = Counter(result["column"] for result in before_the_last_turn(campaign, "result"))
    assert columns.total() > 50
    assert columns["1:2"] + columns["1:3"] < columns.total() / 10
    kinds = [e.facts["turn"] if e.kind == "phase" else e.kind for e in campaign.events]
    assert kinds.index("fought") < kinds.index(3)


def test_it_uses_every_arm_and_never_overstacks(campaign):
    cited = Counter(r for e in campaign.events for r in (e.rule, *e.facts.get("rules", ())))
    assert all(cited[rule] for rule in ("1.4c", "1.10b", "1.11a", "3.0b", "scs.overrun"))
    assert cited["scs.stacking"] == 0


@pytest.mark.parametrize("side", ["allied", "axis"])
def test_tobruk_is_the_greatest_prize_long_before_it_scores(side):
    bot = CrusaderPlayer()
    bot.look_at(stage({"19-Inf": "25.22", "1-DLI": "19.32"}, "Movement", turn=2).view(side))
    best, second = bot.values.prizes[:2]
    assert best.name == "19.32" and best.worth > 10 * second.worth


@pytest.mark.parametrize(("turn", "sallies"), [(2, False), (11, True)])
def test_the_garrison_leaves_the_fortress_for_an_empty_victory_hex_only_late(turn, sallies):
    units = {"1-RTR": "19.30", "19-Inf": "55.19"}
    game = play_out(stage(units, "Movement", turn=turn), "Barrage").game
    assert (game.hex(game.unit("1-RTR")) not in game.charts.fortress) == sallies


def test_in_the_last_turn_it_overruns_a_victory_hex_and_not_an_easier_target():
    units = {"1-8-Pz": "20.10", "2-8-Pz": "20.10", "1-DLI": "20.14", "1-RHA": "23.10"}
    state = play_out(stage(units, "Movement", turn=11, side="axis"), "Barrage")
    overruns = [str(e) for e in state.events if e.rule == "scs.overrun"]
    assert "Bir el Gubi" in overruns[0]


@pytest.mark.parametrize("side", ["allied", "axis"])
def test_it_beats_random_play(side):
    bots = {"allied": "random", "axis": "random", side: "heuristic"}
    assert hexwar_core.play(crusader(), seed=11, bots=bots).winner == side


@pytest.mark.parametrize(
    "options",
    [
        {"fog.enabled": True, "zoc.kind": "rigid"},
        {"stacking.delta": -2, "zoc.kind": "locking", "supply.enabled": False},
    ],
)
def test_it_copes_with_other_rules(options):
    outcome = hexwar_core.play(crusader(options | {"turns.delta": -3}), "nov29", seed=2)
    assert outcome.level is not None
    assert facts(outcome.state, "fought")


def test_a_resumed_game_goes_on_as_it_would_have(tmp_path):
    game, whole, cut = crusader({"turns.delta": -4}), tmp_path / "whole", tmp_path / "cut"
    outcome = hexwar_core.play(game, "nov29", seed=5, record=whole)
    text = whole.read_bytes()
    cut.write_bytes(text[: len(text) * 6 // 10])
    assert hexwar_core.play(resume=cut).digest == outcome.digest
