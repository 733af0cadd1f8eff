from random import Random

import pytest

import hexwar_core
from hexwar_core.api import held_by
from hexwar_core.bots.player.weights import Plan
from rtw.hints import WarPlayer

from .helpers import FIELD, PLAIN, facts, look, stage


def seat(side, plan=None):
    bot = WarPlayer()
    bot.plan = plan or Plan()
    bot.begin(side, 1)
    return bot


def choice(bot, state):
    view = state.view(state.to_act)
    return bot.choose(view, view.legal_actions())


def play_segment(state, plan=None):
    """Let bots play the staged segment, and return what the phasing side chose."""
    start, chosen = (state.turn, state.phase), []
    side, bots = state.to_act, {side: seat(side, plan) for side in state.game.sides}
    while state.result is None and (state.turn, state.phase) == start:
        action = choice(bots[state.to_act], state)
        chosen += [str(action)] * (state.to_act == side)
        state.apply(action)
    return chosen


def place_of(state, id):
    return state.game.hex(state.game.unit(id))


@pytest.mark.parametrize(
    ("scenario", "options"),
    [("small", {}), ("caucasus", {"stacking_limit": 3, "fog.enabled": False})],
)
def test_it_copes_when_others_choose_in_its_place(scenario, options):
    game = hexwar_core.load("rtw", options=options)
    state, rng = game.start(scenario, 1, events=()), Random(1)
    bots = {side: seat(side) for side in state.game.sides}
    while state.result is None:
        legal = state.legal_actions()
        action = choice(bots[state.to_act], state) if rng.random() < 0.9 else legal[0]
        assert action in legal
        state.apply(action if rng.random() < 0.7 else rng.choice(legal))


def test_a_fork_plays_alike_and_leaves_the_original_alone(game):
    state, bots = game.start("small", 1), {side: seat(side) for side in game.sides}
    while state.turn < 9 or state.view("russia").decision != "destination":
        state.apply(choice(bots[state.to_act], state))
    digests = []
    for players in ({side: bot.fork() for side, bot in bots.items()}, bots):
        future = state.clone()
        while future.result is None:
            future.apply(choice(players[future.to_act], future))
        digests.append(future.digest())
    assert digests[0] == digests[1]


def test_an_hq_in_the_rear_spies_before_an_attack():
    units = {PLAIN: "8-Corps 9-Corps", FIELD: "Redif-1"}
    state = stage(units, "Combat", boxes={"holding": "Czar"}, hidden="Redif-1")
    assert play_segment(state)[:3] == [f"spy {FIELD}", f"stack {PLAIN}", f"battle {FIELD}"]


def test_it_keeps_out_of_a_battle_at_even_odds():
    assert play_segment(stage({PLAIN: "2-Div", FIELD: "Redif-1"}, "Combat")) == ["end"]


def test_it_ships_troops_to_a_port_in_danger():
    units = {"3523": "Nizam-1 Mustahfiz-1", "3113": "8-Corps"}
    state = stage(units, "Movement", "turkey", dice=[10] * 5)
    assert "sail 3215" in play_segment(state)


def test_weak_attacks_one_after_another_reduce_an_empty_fortress():
    state = stage({"2914": "2-Div 3-Div 8-Corps"}, "Combat", dice=["0"] * 3)
    play_segment(state)
    assert len(facts(state, "battle", "hex")) == 3
    assert look(state, "8-Corps") == "2915 4"


def test_it_gathers_in_one_hex_before_kars_and_storms_it(game):
    units = {"8-Corps": "6408", "11-Corps": "6408", "9-Corps": "6309", "Redif-5": "6210"}
    state = game.position(units, phase="Movement", side="russia", turn=12, dice=[10] * 2)
    others = [hex for hex in state.game.charts.map.towns if hex.name != "Kars"]
    plan = Plan(abandon=tuple(hex.label for hex in others))
    play_segment(state, plan)
    assert place_of(state, "8-Corps") == place_of(state, "9-Corps")
    assert "battle 6210" in play_segment(state, plan)


def test_in_the_last_turn_a_garrison_leaves_its_fortress_to_take_a_town():
    state = stage({"5705": "Redif-1", "3501": "8-Corps"}, "Movement", "turkey", turn=20, dice=[10])
    play_segment(state)
    assert held_by(state.game, "turkey") - state.game.board.regions["turkey"]


def test_it_moves_nothing_when_its_plan_is_to_sit_still():
    state = stage({PLAIN: "8-Corps", "2915": "Redif-1"}, "Movement")
    assert play_segment(state, Plan(still=True)) == ["end"]


NIGHT_ASSAULT = """
from hexwar_core.api import DONE, Modifier, Var, Verb, stock, wrap_rule
from rtw.fire import attacker_fires_first

NIGHT, DARK = Verb("night"), Var("dark", False)

@wrap_rule(stock.commit_support)
async def ask(inner, game, combat):
    answer = await game.choose(combat.side, "night", lambda: [{answers}], rule="14.2")
    game[DARK] = answer.verb is NIGHT
    return await inner(game, combat)
"""
SURPRISE = """
@wrap_rule(attacker_fires_first)
def surprise(inner, game, combat):
    return game[DARK] or inner(game, combat)
"""
CONFUSION = """
@wrap_rule(stock.shifts)
def confusion(inner, game, combat):
    return [*inner(game, combat), Modifier(-3 * game[DARK], "night", None)]
"""


@pytest.mark.parametrize(
    ("answers", "effect", "best"),
    [("DONE, NIGHT", SURPRISE, "night"), ("NIGHT, DONE", CONFUSION, "done")],
    ids=["good", "bad"],
)
def test_it_judges_a_decision_that_a_variant_adds(tmp_path, answers, effect, best):
    path = tmp_path / "night_assault.py"
    path.write_text(NIGHT_ASSAULT.format(answers=answers) + effect)
    state = stage({PLAIN: "8-Corps 9-Corps", FIELD: "Nizam-1"}, "Combat", variants=[str(path)])
    state.apply(f"stack {PLAIN}")
    state.apply(f"battle {FIELD}")
    assert str(choice(seat("russia"), state)) == best


def test_it_makes_only_for_the_towns_that_are_in_play():
    bot = seat("russia")
    bot.look_at(hexwar_core.load("rtw").start("small", 1).view("russia"))
    towns = {prize.hexes[0].name for prize in bot.values.prizes}
    assert towns == {"Nikopol", "Plevna", "Shipka", "Sistova", "Sofia", "Tirnova"}
