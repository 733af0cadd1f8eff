import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar


def test_a_sweep_finds_the_known_balance_point_and_handicap(hexwar_says, duel):
    words = ["--vary", "bonus=0..4", "--set", "head_start=2", "-n", 300, "--workers", 1]
    found = hexwar_says("sweep", duel, *words, "--seed", 1001, "--json")
    assert [cell["options"] for cell in found["cells"]] == [{"bonus": n} for n in range(5)]
    (crossing,) = found["balance"]["crossings"]
    assert (crossing["verdict"], crossing["values"]) == ("at", [2])
    assert [cell["handicap"]["mean"] for cell in found["cells"]] == [2, 1, 0, -1, -2]
    smallest = found["balance"]["smallest"]
    assert (smallest["verdict"], smallest["options"]) == ("confirmed", {"bonus": 2})
    assert smallest["fresh"]["low"] < 0.5 < smallest["fresh"]["high"]


def test_options_that_multiply_interact_and_may_cross_between_settings_or_never(duel):
    vary = {"bonus": [0, 1], "boost": [0, 5]}
    found = hexwar.sweep(duel, vary, 200, options={"head_start": 3}, workers=1)
    lines = {(c.option, *c.fixed.values()): c for c in found.balance.crossings}
    assert lines["bonus", 0].verdict == "never crosses"
    assert (lines["bonus", 5].verdict, lines["bonus", 5].values) == ("between", [0, 1])
    # The bonus is worth 1 point without the boost, and 6 with it.
    margins = {tuple(e.options): e.difference for e in found.effects if e.metric == "margin"}
    assert margins == {("bonus",): 3.5, ("boost",): 2.5, ("bonus", "boost"): 5}
    assert found.to_dataframe().shape == (4 * 9, 6)
    assert lines["bonus", 5].text in found.to_html()


def test_options_that_add_do_not_interact(duel):
    found = hexwar.sweep(duel, {"bonus": "0,1", "head_start": "0,2"}, 50, workers=1)
    assert (found.effects[-1].difference, found.effects[-1].verdict) == (0, "unclear")


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("bonus=", "bonus"),
        ("bonus=1,01", "bonus=1"),
        ("bonus=0..99999", "500"),
        ("bonus=0...2", "0...2"),
        ("zoc.kind=none,rigid", "zoc.kind"),
    ],
)
def test_bad_values_are_refused(hexwar_says, duel, vary, message):
    assert message in hexwar_says("sweep", duel, "--vary", vary, status=2)


@pytest.mark.parametrize(
    "scoring",
    [
        # One hex decides, and red seldom holds it. A point for red would draw nearly every game.
        "(1, 0) if red + blue > 10 else (0, 1)",
        # The same, but the hex may end in nobody's hands.
        "(1, 0) if red + blue > 10 else (0, 0) if red + blue < 4 else (0, 1)",
        # Red always wins, so no game shows the margin at which it would lose.
        "red + 6, blue",
    ],
)
def test_no_handicap_is_given_that_the_games_do_not_show(duel, tmp_path, scoring):
    shutil.copytree(Path(duel).with_name("duel_data"), tmp_path / "duel_data")
    usual = "red + options.bonus * (1 + options.boost), blue + options.head_start"
    (tmp_path / "game.py").write_text(Path(duel).read_text().replace(usual, scoring))
    found = hexwar.sweep(tmp_path / "game.py", {"combat.shift": [0, 1]}, 80, workers=1)
    assert [cell.handicap for cell in found.cells] == [None, None]
    assert found.balance.handicap is None


@pytest.mark.parametrize(
    ("vary", "options", "n", "verdict"),
    [
        ({"bonus": "0..2"}, {"head_start": 5}, 60, "none"),
        ({"bonus": "1,0"}, {}, 400, "already even"),
        ({"bonus": "0..2", "boost": "0..1"}, {}, 10, "unclear"),
    ],
)
def test_no_change_is_named_unless_the_games_call_for_one(duel, vary, options, n, verdict):
    found = hexwar.sweep(duel, vary, n, options=options, seed=1001, workers=1).balance.smallest
    assert (found.verdict, found.fresh) == (verdict, None)


def test_of_two_changes_that_even_the_game_the_smaller_is_named(duel, tmp_path):
    game = hexwar.load(duel, options={"boost": 0})
    vary = {"variant": ["none", hexwar.Variant("wind", options={"head_start": 3})], "bonus": [3, 0]}
    assert hexwar.sweep(game, vary, 1, workers=1).unchanged == {"variant": "none", "bonus": 0}
    vary, same = {"bonus": [2, 0], "unused": [True, False]}, {"seed": 1001, "out": tmp_path}
    found = hexwar.sweep(duel, vary, 300, options={"head_start": 2}, workers=1, **same)
    assert found.balance.smallest.options == {"bonus": 2, "unused": False}
    assert found.balance.handicap.mean == 2


def test_a_sweep_varies_a_counters_value(duel):
    found = hexwar.sweep(duel, {"counters.csv:R:attack": "6,0,3"}, 20, workers=1)
    assert [cell.metrics["attack_success"].mean for cell in found.cells[:2]] == [1, 0]
    assert found.unchanged == {"counters.csv:R:attack": 3}
