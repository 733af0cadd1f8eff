"""The default player: its conduct, and that it learns from the loaded rules."""

from dataclasses import replace

import pytest

import hexwar_core as hexwar
from crusader_blocks.hints import BlockPlayer
from crusader_blocks.victory import BANNERS, watering_the_horses
from hexwar_core.api import stock, wrap_rule
from hexwar_core.bots.player.weights import Plan
from staging import play, where

from .helpers import facts, stage


def answer(state):
    view = state.view(state.to_act)
    return str(BlockPlayer().choose(view, view.legal_actions()))


def turn(state, plan=None):
    """Play the rest of a player turn."""
    side, players = state.game.side, {each: BlockPlayer() for each in state.game.sides}
    players[side].plan = plan or Plan()
    while state.result is None and state.game.side == side:
        view = state.view(state.to_act)
        state.apply(players[view.side].choose(view, view.legal_actions()))
    return state


def expected(state, unit, target):
    """The blocks that the player expects a unit's attack to take."""
    player, view = BlockPlayer(), state.view(state.to_act)
    player.look_at(view)
    player.price = lambda game, unit, lost: lost.steps
    return player.attack(view.game, view.game.unit(unit), view.game.unit(target))[0]


@pytest.mark.parametrize("side", ["crusader", "seljuk"])
def test_it_beats_random_play(game, side):
    bots = {each: "heuristic" if each == side else "random" for each in game.sides}
    assert [hexwar.play(game, seed=seed, bots=bots).winner for seed in range(2)] == [side] * 2


@pytest.mark.parametrize(
    ("pieces", "target", "blocks"),
    [
        ("HKC-1 E6, MBC-1 F6", "MBC-1", 4 / 6),  # it evades, so only its symbol hits
        ("HKC-1 E6, HBC-1 F6", "HBC-1", 4 * 2 / 6),
        ("HKC-1 E6, Tancred E6, HBC-1 F6", "HBC-1", 4 * 3 / 6),
        ("MXB-1 E6, LC-1 G6", "LC-1", 2 / 6),
    ],
)
def test_it_expects_what_the_dice_give(pieces, target, blocks):
    assert expected(stage(pieces), pieces.split()[0], target) == pytest.approx(blocks)


def test_it_sees_an_option_and_a_patch():
    @wrap_rule(stock.roll_result)
    async def knights_are_harmless(inner, game, combat):
        outcome = await inner(game, combat)
        is_knight = combat.attackers[0].troop.code == "HKC"
        return replace(outcome, defender=stock.Fate()) if is_knight else outcome

    assert expected(stage("MXB-1 E6, LC-1 G6", combat__shift=1), "MXB-1", "LC-1") == 3 / 6
    game = hexwar.load("crusader_blocks", [hexwar.Variant("v", patches=[knights_are_harmless])])
    assert answer(stage("HKC-1 E6, HBC-1 F6")) == "select HKC-1"
    assert answer(stage("HKC-1 E6, HBC-1 F6", game=game)) == "end"
    assert answer(stage("HI-1 E6, HBC-1 F6", game=game)) == "select HI-1"


def test_it_plays_the_card_that_orders_a_good_attack():
    hand = ["Order Three Left", "Order Two Right", "Line Command"]
    state = stage("HKC-1 E12, MI-1 A1, HBC-1 G12 1", phase="Command", hand=hand)
    assert answer(state) == "play Order Two Right"


def test_it_weighs_a_troop_card_that_could_bring_a_unit_back():
    state = stage(
        "LC-1 K5, LBC-1 off-map, MI-1 A1", phase="Command", side="seljuk", tokens=(0, 2),
        hand=["Order Light Troops", "First Strike"], reentry_cards="section_and_troop",
    )  # fmt: skip
    assert answer(state) == "play Order Light Troops"


def test_it_stops_the_horses_from_drinking():
    pieces = "HKC-1 F1, HKC-2 G2, LC-1 J4 1"
    state = stage(pieces, phase="Command", side="seljuk", hand=["Order Two Right"])
    while state.phase in ("Command", "Movement"):
        play(state, answer(state))
    assert not watering_the_horses(state.game)


def test_a_third_raider_breaches_the_march():
    pieces = "LBC-1 B1, LBC-2 C2, LBC-3 G3, MI-1 F12"
    state = turn(stage(pieces, phase="Command", side="seljuk", hand=["Order Two Right"]))
    assert all(where(state, f"LBC-{n}")[0] in "ABC" for n in (1, 2, 3))


def test_knights_behind_the_line_come_up():
    pieces = "HKC-3 C7, Baldwin C7, MI-1 D5, MXB-2 D6, MI-2 D7, LBC-2 H5, LBC-3 H7, HBC-1 J6"
    state = turn(stage(pieces, phase="Command", hand=["Order Heavy Troops"]))
    assert where(state, "Baldwin") == where(state, "HKC-3") > "D"


def test_a_unit_with_one_block_gets_out_of_reach():
    state = turn(stage("HKC-1 E6, MBC-1 F6 1", phase="Movement", side="seljuk"))
    table = state.game
    assert table.hex(table.unit("MBC-1")).distance(table.board["E6"]) > 3


def test_a_leader_leaves_a_spent_unit_for_a_fresh_one():
    pieces = "HKC-1 C6 1, Baldwin C6, HKC-2 E6, LC-1 K1"
    state = turn(stage(pieces, phase="End of turn", tokens=(3, 0)))
    assert where(state, "Baldwin") == "E6"


def test_a_restricted_turn_is_given_to_the_best_melee():
    pieces = "MC-1 D2, HKC-1 D10, HBC-1 F2 2, HBC-2 F10 1"
    state = turn(stage(pieces, phase="Movement", restricted=True))
    assert str(facts(state, "attacked", "unit")[0]) == "HKC-1"


@pytest.mark.parametrize(("seljuk_banners", "choice"), [(1, "select MC-2"), (0, "end")])
def test_on_the_last_turn_it_gambles_only_if_it_is_losing(game, seljuk_banners, choice):
    def prepare(table):
        table.change_steps(table.unit("MC-2"), 1)
        table[BANNERS.of("crusader")], table[BANNERS.of("seljuk")] = 1, seljuk_banners

    units = {"MC-2": "E6 ordered", "HBC-2": "F6"}
    moment = {"scenario": "small", "turn": 8, "phase": "Combat", "side": "crusader"}
    assert answer(game.position(units, prepare=prepare, **moment)) == choice


def test_it_follows_a_plan():
    def after(plan):
        return turn(stage("MC-1 D6, MBC-1 G6 1, LC-1 K1", phase="Movement"), plan)

    assert facts(after(None), "attacked", "unit")
    assert where(after(Plan(still=True)), "MC-1") == "D6"
    assert not facts(after(Plan(spare=("G6",))), "attacked", "unit")
    assert where(after(Plan(rush="D9")), "MC-1") == "D9"


def test_a_new_player_can_take_over_at_any_decision(game):
    state = game.start("small", seed=2)
    while state.result is None:
        play(state, answer(state))
    assert max(state.result.scores.values()) > 0
