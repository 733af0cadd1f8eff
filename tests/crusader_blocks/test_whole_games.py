"""The components, the options and variants, and whole games."""

from collections import Counter

import pytest

import hexwar_core as hexwar
from crusader_blocks.hands import DECK
from crusader_blocks.turn import ATTACKERS
from hexwar_core.api import Edit
from hexwar_core.plugin.ledger import ledger
from staging import offered, play

from .helpers import card, facts, legal, odds, stage


def test_the_board(game):
    board = game.board
    assert len(board.all) == 138
    assert set(map(str, board.terrain("river"))) == {"G1", "H1"}
    assert set(map(str, board.regions["objectives"])) == {"F1", "G2", "H2", "I1", "I2"}
    left, centre, right = game.charts.seats["crusader"].sections
    assert left | centre | right == board.all
    assert set(map(str, left & centre)) == {f"{row}4" for row in "BDFHJ"}
    assert set(map(str, right & centre)) == {f"{row}9" for row in "BDFHJ"}


def test_the_deck(game):
    kinds = Counter()
    for each in game.charts.cards.values():
        kinds[each.kind] += each.copies
    assert kinds == {"section": 30, "troop": 6, "leadership": 9, "tactic": 20}
    assert sum(each.kind == "tactic" for each in game.charts.cards.values()) == 14


def test_every_rule_in_the_ledger_has_a_test(game):
    assert not [entry.id for entry in ledger(game) if entry.code and not entry.tests]


def test_the_conformance_suite():
    short = hexwar.load("crusader_blocks", options={"turns.delta": -60})
    report = hexwar.check(short, 3, workers=1)
    assert report.passed, [check for check in report.checks if not check.passed]


def test_the_conformance_suite_with_every_option_changed_on_rough_ground():
    options = {
        "evade_off_map": "literal", "reentry_cost": "per_unit", "river": "ford",
        "reentry_cards": "section_and_troop", "skirmish_bonus_melee": False,
        "darken_action_shots": 1, "superior_stature": True, "parthian": "all_bow_cavalry",
        "combat.shift": 1, "fog.enabled": False, "turns.delta": -80,
    }  # fmt: skip
    rough = {"3": "forest", "5": "camp", "6": "broken", "8": "hill", "9": "ford"}
    edits = [Edit(file="map.csv", row=row, set=rough) for row in (5, 7, 11)]
    game = hexwar.load("crusader_blocks", [hexwar.Variant("rough", edits=edits)], options)
    report = hexwar.check(game, 3, workers=1, seed=7)
    assert report.passed, [check for check in report.checks if not check.passed]


def test_the_invariants_notice_a_broken_position():
    def spoil(game):
        game[ATTACKERS] = (game.unit("MI-1"), game.unit("MI-2"))
        game[DECK._discards] = (("seljuk", "Rally"),) * 2

    state = stage(
        "MI-1 G1, MI-2 G1, LC-1 G1, MC-1 off-map", banners=(1, 0), restricted=True, prepare=spoil
    )
    assert len(list(state.game._ruleset._impossibilities(state.game))) == 9


def test_a_shift_raises_the_chance_that_an_attack_succeeds():
    chances = []
    for shift in (-1, 0, 1):
        state = stage("MXB-1 E6, MBC-1 G6", chance="manual", combat__shift=shift)
        play(state, "select MXB-1")
        found = odds(
            state,
            lambda leaf: tuple(facts(leaf, "fought", "success")),
            lambda leaf: leaf.legal_actions()[0] if leaf.decision == "retreat" else None,
        )
        chances.append(found[True,])
    assert [1 - chance for chance in chances] == pytest.approx([2 / 3, 4 / 9, 8 / 27])


def test_strength_is_counted_once_as_a_unit_leaves_refills_and_returns():
    state = play(stage("MXB-1 I6, LBC-1 K6", "light flag", "flag"), "select MXB-1")
    tally = zip(facts(state, "tally", "account"), facts(state, "tally", "amount"), strict=True)
    assert list(tally) == [("lost", 1), ("fielded", 1)]
    state = card("Scout Centre", "LBC-1 off-map", side="seljuk", tokens=(0, 1))
    assert not facts(play(state, "order LBC-1; place K6"), "tally", "amount")


@pytest.mark.parametrize(
    "option", ["odds.rounding", "zoc.kind", "stacking.delta", "supply.enabled"]
)
def test_a_standard_option_that_does_not_apply_says_why(option):
    with pytest.raises(hexwar.NotApplicable, match=option) as error:
        hexwar.load("crusader_blocks", options={option: "1"})
    assert "no such rule" not in str(error.value)


def test_the_named_variants():
    def variant(name):
        return hexwar.load("crusader_blocks", [name])

    assert variant("literal_box").settings["evade_off_map"] == "literal"
    assert offered(stage("MXB-1 E6, LC-1 E10", game=variant("long_crossbows")), "select")
    state = stage("MI-1 E6", phase="Opening", hand=["Rally"], game=variant("pitched_battle"))
    assert (legal(state), facts(state, "skirmish", "face")) == ({"play Rally"}, [])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Edit(file="pieces.csv", row="MI-1", set={"hex": "G1"}), 'column "hex": G1 is impassable'),
        (Edit(file="pieces.csv", row="MI-1", set={"hex": "D4"}), "Crossbows 1 is already in D4"),
        (Edit(file="pieces.csv", row="Mawdud", set={"hex": "D4"}), "Crossbows 1 is already in D4"),
        (Edit(file="pieces.csv", row="MI-1", set={"type": "HCK"}), 'pieces.csv.*"type"'),
        (Edit(file="cards.csv", row="Rally", set={"effect": "raly"}), 'Did you mean "rally"'),
        (Edit(file="armies.csv", row="seljuk", set={"cards": "61"}), "too few cards"),
        (Edit(file="regions.csv", row="march", remove=True), 'no row "march"'),
    ],
)
def test_bad_data_is_refused_where_it_stands(edit, message):
    with pytest.raises(hexwar.HexwarError, match=message):
        hexwar.load("crusader_blocks", [hexwar.Variant("bad", edits=[edit])])


@pytest.mark.parametrize(("dice", "message"), [(0.5, "whole"), (40, "too many")])
def test_bare_odds_refuse_what_is_not_a_handful_of_dice(game, dice, message):
    with pytest.raises(hexwar.HexwarError, match=message):
        game.odds(dice, 4)
