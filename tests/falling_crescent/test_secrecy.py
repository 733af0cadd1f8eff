"""4.4.1: two games that differ only in which Arab is the dummy look the same to the Turks."""

from random import Random

import pytest

from hexwar_core import IllegalAction
from hexwar_core.api import stock
from staging import play

from .helpers import BRITISH_MOVE, crescent, stage, until

OTHERS = "Nuri 3335, T7-1 3229, HQ-II 3228, Caucasus 3028, TArt-1 3227"
HEXES = ("3130", "3133", "3031")


def error(state, action):
    try:
        state.clone().apply(action)
    except IllegalAction as refused:
        return str(refused), refused.rule
    return None


def seen(state):
    view = state.view("turkish")
    frame = [view.to_dict(), view.to_text(), [(e.to_dict(), e.text) for e in view.events]]
    if state.to_act == "turkish":
        frame.append(list(map(str, view.legal_actions())))
        probes = [f"{verb} {id}" for verb in ("select", "join") for id in ("Dummy-1", "Sherifian")]
        probes += [f"{verb} {hex}" for verb in ("move", "target", "threaten") for hex in HEXES]
        frame += [(error(state, probe), str(state.explain(probe))) for probe in probes]
    return frame


def watch(first, second, script, **rest):
    """All that the Turks see after each action, in which `A` and `B` stand for the two Arabs."""
    state = stage(f"{first} 3133, {second} 3132, {OTHERS}", BRITISH_MOVE, **rest)
    frames = []
    for action in script.split("; "):
        words = [{"A": first, "B": second}.get(word, word) for word in action.split()]
        frames.append(seen(play(state, " ".join(words))))
    return state, frames


MARCH = "select A; via Nassib; move 3130; done; select B; move 3133; end"
"""One passes an uprising town and stops beside the Turks; the other stops on the railway."""


@pytest.mark.rule("4.4.1")
@pytest.mark.parametrize("players", [2, 3])
def test_marching_and_the_whole_turkish_turn_after_it(players):
    def run(first, second):
        script = ("end; " if players == 3 else "") + MARCH
        state, frames = watch(first, second, script, options={"players": players})
        rng = Random(1)
        while state.turn == 4:
            legal = state.legal_actions()
            quiet = [a for a in legal if a.verb.name in ("end", "done")]
            moves = [a for a in legal if a.verb.name in ("select", "move")]
            moves = [a for a in moves if a.text not in ("select T7-1", "select HQ-II")]
            if state.to_act == "turkish" and state.phase == "Movement" and moves:
                state.apply(rng.choice(moves))
            else:
                state.apply(quiet[0] if quiet else legal[0])
            frames.append(seen(state))
        frames.append(state.view("turkish").sample(Random(1)).view("turkish").to_dict())
        return frames

    frames = run("Dummy-1", "Sherifian")
    assert frames == run("Sherifian", "Dummy-1")
    assert any("target 3130" in frame[3] for frame in frames[:-1] if len(frame) > 3)
    assert "Dummy" not in str([frame[:3] for frame in frames[:-1]])


@pytest.mark.rule("4.4.1", "3.6")
def test_an_air_strike_disrupts_either_without_showing_it():
    def run(arab, other):
        units = f"{arab} 3133, {other} 3335"
        state = stage(units, "Air missions", side="turkish", turn=2, dice=[1])
        script = ["select Deraa-Flight", "target 3133", "end", "end"]
        return [seen(play(state, action)) for action in script]

    frames = run("Dummy-1", "Sherifian")
    assert frames == run("Sherifian", "Dummy-1")
    assert "disrupted" in frames[-1][1]


@pytest.mark.rule("4.4.1", "7.4.1")
def test_what_the_turks_may_attack_does_not_depend_on_hidden_strength():
    def run(strong, weak):
        units = f"{strong[0]} 3229, {strong[1]} 3229, {weak[0]} 3335, {weak[1]} 3335"
        return seen(stage(f"{units}, T46-2 3228, HQ-II 3227", "Combat"))

    real, dummies = ("Sherifian", "Rualla-1"), ("Dummy-1", "Dummy-2")
    assert run(real, dummies) == run(dummies, real)
    assert "target 3229" in run(real, dummies)[3]


@pytest.mark.rule("5.1.4")
def test_a_guess_knows_which_cavalry_was_seen_to_move_last_turn():
    state = stage("13-Cav 3326, 14-Cav 3326", BRITISH_MOVE, cards=["Rest is Good"])
    play(state, "play Rest is Good; select 13-Cav; move 3327; select 14-Cav; move 3327")
    until(state, "mover", turn=5)
    assert play(state, "select 13-Cav").decision == "water"
    assert state.view("turkish").sample(Random(1)).decision == "water"


STACK = "T46-1 0538, T46-2 0538, Kemal 0538, HQ-XXII 0538, Wagon-1 0538"


@pytest.mark.rule("11.3", "6.1.2")
@pytest.mark.parametrize(
    ("scenario", "turn", "shown"),
    [
        ("campaign", 2, {"T46-1"}),
        ("without_lawrence", 2, {"T46-1", "Kemal", "HQ-XXII"}),
        ("campaign", 3, {"T46-1", "T46-2", "Kemal", "HQ-XXII", "Wagon-1"}),
    ],
)
def test_a_closed_stack_shows_only_its_top_and_what_halts_moving_cavalry(scenario, turn, shown):
    game = stage(STACK, BRITISH_MOVE, turn=turn, scenario=scenario).view("british").game
    assert {unit.id for unit in game.stack(game.board["0538"])} == shown


@pytest.mark.rule("11.3", "3.5")
def test_a_closed_stack_is_shown_to_the_side_that_picks_a_victim_in_it():
    units, scenario = "T7-1 2829, T7-2 2829, Lawrence 3335", "lawrence_alone"
    state = stage(units, "Air missions", turn=2, scenario=scenario, dice=[1])
    until(play(state, "select X-Flight; target 2829; end"), "victim")
    view = state.view("british")
    assert {unit.id for unit in view.game.stack(view.game.board["2829"])} == {"T7-1", "T7-2"}


@pytest.mark.rule("11.3")
@pytest.mark.parametrize(("turn", "is_offered"), [(2, False), (3, True)])
def test_lines_down_does_not_give_away_an_hq_in_a_closed_stack(turn, is_offered):
    units = "T7-1 1040, HQ-II 1040, Lawrence 3335"
    state = stage(units, BRITISH_MOVE, turn=turn, cards=["Lines Down"])
    assert ("play Lines Down" in state.legal_actions()) == is_offered


@pytest.mark.rule("11.3")
def test_a_guess_at_closed_stacks_overstacks_none():
    view = until(crescent().start("campaign", seed=1), "mover").view("british")
    assert not any(stock.overstacked(view.sample(Random(seed)).game) for seed in range(5))


@pytest.mark.rule("11.3", "4.7")
def test_a_guess_during_the_panic_tests_of_closed_stacks_fits():
    units = "T7-1 3229, T7-2 3229, Sherifian 3228, T20-1 3429, T20-2 3429, Rualla-1 3428"
    state = stage(units, "Movement", turn=2, cards=["Rally"], dice=[1] * 4)
    while state.decision != "mover":
        view = state.view("british")
        assert view.sample(Random(1)).view("british").to_dict() == view.to_dict()
        state.apply("done")
    assert len([event for event in state.events if event.kind == "panic_test"]) == 4
