"""The shared queries and patches, and the parts that the game lends and borrows."""

from collections import Counter
from fractions import Fraction as F

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Variant, replace_rule, stock, wrap_rule
from staging import offered, play, where

from .helpers import banners, blocks, legal, stage, tokens

KILL, FLAG = "sword sword sword", "flag light light"
DONORS = ["stock", "crusader_scs", "falling_crescent", "rtw"]


def patched(patch):
    return hexwar.load("crusader_blocks", [Variant("patched", patches=[patch])])


def forecast(pieces):
    """The chance of each loss and retreat, if the first piece attacks the second."""
    game = stage(pieces).game
    unit, target = (game.unit(entry.split()[0]) for entry in pieces.split(",")[:2])
    found = Counter()
    combat = stock.combat_for(game, [game.hex(target)], [unit])
    for outcome, chance in stock.forecast(game, combat).items():
        found[outcome.defender.steps, outcome.defender.retreat] += chance
    return found


def test_a_forecast_gives_hits_as_steps_and_flags_as_hexes():
    # Of a die's six faces one hits, one is a flag of three hexes, and four miss.
    ways = {(0, 0): 16, (1, 0): 8, (2, 0): 1, (0, 3): 8, (0, 6): 1, (1, 3): 2}
    assert forecast("MXB-1 E6, MBC-1 G6") == {key: F(n, 36) for key, n in ways.items()}
    melee = forecast("MI-1 E6, MBC-1 F6, Mawdud F6")
    assert (melee[3, 0], melee[0, 0]) == (F(2, 6) ** 3, F(3, 6) ** 3)


@pytest.mark.parametrize(
    ("banners", "level"),
    [((6, 4), "Crusader victory"), ((7, 7), "Draw"), ((6, 5), "Draw by the turn limit")],
)
def test_the_verdict_if_the_battle_ended_now(banners, level):
    result = stock.verdict(stage("MI-1 E6", banners=banners).game)
    assert (result.level, tuple(result.scores.values())) == (level, banners)


def test_a_patch_to_the_allowance_or_the_destinations_reaches_the_move():
    slow = patched(replace_rule(stock.allowance)(lambda game, unit: 1))
    state = play(stage("TBC-1 F6", phase="Movement", game=slow), "select TBC-1")
    assert len(offered(state, "move")) == 6
    stuck = patched(replace_rule(stock.destinations)(lambda game, unit: game.board.none))
    state = play(stage("TBC-1 F6", phase="Movement", game=stuck), "select TBC-1")
    assert (where(state, "TBC-1"), legal(state)) == ("F6", {"end"})


def test_a_patch_to_the_destinations_reaches_a_move_through_a_friend():
    @wrap_rule(stock.destinations)
    def not_g7(inner, game, unit):
        return inner(game, unit) - game.board.set([game.board["G7"]])

    state = stage("HKC-1 E6, MI-1 F6", phase="Movement", game=patched(not_g7))
    assert offered(play(state, "select HKC-1; through F6"), "move") == {"E7", "F5", "F7", "G6"}


@pytest.mark.rule("base.banners")
def test_a_patch_to_the_banners_is_given_each_piece_that_is_destroyed():
    @wrap_rule("base.banners")
    def ransomed(inner, game, piece, cited):
        if piece.id == "Mawdud":
            game.put(piece, "captive")
        else:
            inner(game, piece, cited)

    state = stage("MI-1 E6, MBC-1 F6 1, Mawdud F6", KILL, "helmet", game=patched(ransomed))
    play(state, "select MI-1; stand")
    assert (where(state, "MBC-1"), where(state, "Mawdud")) == ("destroyed", "captive")
    assert banners(state) == (1, 0)
    watering = stage("MC-1 F1, HKC-1 I1", phase="Opening", game=patched(ransomed))
    assert banners(watering) == (1, 0)


def test_a_patch_to_who_may_attack_reaches_fire_melee_and_the_bonus_melee():
    @wrap_rule(stock.may_attack)
    def not_row_g(inner, game, unit, target):
        return not target.label.startswith("G") and inner(game, unit, target)

    pieces = "MC-1 E6, MXB-1 E8, MI-1 H6, MBC-1 F6 1, MBC-2 G6, MBC-3 G8"
    state = stage(pieces, KILL, game=patched(not_row_g))
    assert offered(state, "select") == {"MC-1", "MXB-1"}
    assert where(play(state, "select MC-1; stand; select MC-1; done; pass"), "MC-1") == "F6"
    assert legal(state) == {"end"}


@pytest.mark.rule("shaizar.box", "base.flags")
def test_a_unit_that_could_leave_the_map_may_rally_to_a_leader_instead():
    state = play(stage("MI-1 I6, MBC-1 J6, Mawdud K6", FLAG, "flag"), "select MI-1; stand")
    assert where(play(state.clone(), "exit"), "MBC-1") == "off-map"
    assert where(play(state, "pass"), "MBC-1") == "K6"


@pytest.mark.parametrize(
    ("donor", "hexes"),
    [("stock", {"E7", "F5", "F7", "G6", "G7"}), ("rtw", {"F7", "G6", "G7"}), ("", {"G6", "G7"})],
)
def test_a_borrowed_retreat_need_not_head_for_the_baseline(donor, hexes):
    borrowed = {"rules__retreat": donor} if donor else {}
    state = play(stage("MI-1 E6, foe-MI F6", FLAG, **borrowed), "select MI-1; stand")
    assert offered(state, "retreat") == hexes


def test_under_crusaders_retreat_a_block_buys_off_a_hex():
    state = stage("MI-1 E6, foe-MI F6", FLAG, rules__retreat="crusader_scs")
    play(state, "select MI-1; stand; trade 1")
    assert (where(state, "foe-MI"), blocks(state, "foe-MI")) == ("F6", 3)


@pytest.mark.parametrize("donor", DONORS)
def test_flags_leaders_and_the_box_hold_under_a_borrowed_retreat(donor):
    def flagged(pieces, *dice):
        state = stage(pieces, "flag flag light", *dice, tokens=(0, 1), rules__retreat=donor)
        return play(state, "select MI-1; stand")

    def with_no_trade(state):
        return play(state, "trade 0") if offered(state, "trade") else state

    pieces = "MI-1 E6, foe-MI F6, Mawdud F6, LC-1 G6"
    state = play(flagged(pieces), "ignore 2")
    assert (where(state, "foe-MI"), tokens(state)) == ("F6", (0, 0))
    state = with_no_trade(play(flagged(pieces), "ignore 1"))
    assert "G6" not in offered(state, "retreat")
    if state.decision == "retreat":
        play(state, "retreat G7")
    assert where(state, "foe-MI") == where(state, "Mawdud") == "G7"
    state = with_no_trade(play(flagged("MI-1 J6, foe-MI K6", "flag"), "ignore 0"))
    assert where(play(state, "exit"), "foe-MI") == "off-map"


def test_under_the_stock_advance_cavalry_goes_one_hex_and_may_still_be_ambushed():
    pieces = "MC-1 E6, Baldwin E6, MBC-1 F6 1, MBC-2 G6"
    state = play(stage(pieces, KILL, rules__advance="stock"), "select MC-1; stand; select MC-1")
    assert (where(state, "MC-1"), where(state, "Baldwin"), state.decision) == ("F6", "F6", "ambush")
    assert legal(play(state, "pass")) == {"end"}


@pytest.mark.parametrize(("terrain", "end"), [("", "H6"), ("F6 ford", "F6")])
def test_under_crusaders_advance_cavalry_follows_the_retreat_unless_terrain_stops_it(terrain, end):
    roll = "flag light" if terrain else FLAG
    state = stage("MC-1 E6, MBC-1 F6", roll, terrain=terrain, rules__advance="crusader_scs")
    play(state, "select MC-1; stand; retreat I7; select MC-1")
    if not terrain:
        play(state, "move G6; move H6")
    assert where(state, "MC-1") == end


def test_crusader_can_retreat_towards_the_baseline():
    game = hexwar.load("crusader_scs", options={"rules.retreat": "crusader_blocks"})
    events = [e for seed in (1, 2) for e in hexwar.play(game, "small", seed).state.events]
    retreats = [event for event in events if event.kind == "retreated"]
    table = game.start("small", seed=1).game
    assert {event.rule for event in retreats} == {"crusader_blocks/base.flags"}
    for event in retreats:
        rear = stock.rear(table, event.facts["units"][0].side)
        far = [min(map(hex.distance, rear)) for hex in event.facts["path"]]
        assert far == list(range(far[0], far[0] - len(far), -1))


@pytest.mark.parametrize("slot", ["retreat", "advance"])
@pytest.mark.parametrize("donor", DONORS)
def test_a_borrowed_part_passes_the_suite(donor, slot):
    game = hexwar.load("crusader_blocks", options={f"rules.{slot}": donor, "turns.delta": -3})
    report = hexwar.check(game, 3, scenario="small", workers=1)
    assert report.passed, [check for check in report.checks if not check.passed]


@pytest.mark.parametrize(
    "slot", ["zones", "stacking", "movement", "supply", "combat", "losses", "victory"]
)
def test_the_other_slots_are_neither_lent_nor_borrowed(slot):
    for host, donor in (("crusader_blocks", "crusader_scs"), ("crusader_scs", "crusader_blocks")):
        with pytest.raises(hexwar.NotApplicable, match=slot):
            hexwar.load(host, options={f"rules.{slot}": donor})


def test_momentum_is_not_lent():
    with pytest.raises(hexwar.NotApplicable, match="advance"):
        hexwar.load("crusader_scs", options={"rules.advance": "crusader_blocks"})
