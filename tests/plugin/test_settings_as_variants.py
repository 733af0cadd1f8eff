"""A variant that is typed: a cell, a whole sheet, a TOML key, or a rule switched off."""

import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core import api
from hexwar_core.api import stock
from hexwar_core.plugin.switching_off import switched_off
from toys import SKIRMISH

FILE_GAME = Path(__file__).parents[1] / "gamefile" / "version_1"


def test_a_cell_is_named_by_its_row_or_by_another_column(duel):
    assert hexwar.load(duel, "counters.csv:R:attack=5").unit("R").attack == 5
    game = hexwar.load(duel, "counters.csv:side@blue:attack=7")
    assert {unit.attack for unit in game.units if unit.side == "blue"} == {7}


def test_a_sheet_or_a_folder_stands_in_for_the_games_own(cli):
    shutil.copytree(Path(SKIRMISH, "data"), "mine")
    Path("mine/combat.csv").write_text("roll,1:1\n1-6,D\n")
    shutil.copy("mine/combat.csv", "bloody.csv")
    for variant in ("combat.csv=bloody.csv", "mine/combat.csv", "mine/", Path("mine")):
        assert hexwar.load(SKIRMISH, [variant]).odds(1, 1)[1] == {"D": 1}
    cli("play", SKIRMISH, "--variant", "mine/", "--record", "g.jsonl")
    assert (
        cli("replay", "g.jsonl", "--verify", "--game", SKIRMISH, "--variant", "mine/").status == 0
    )


def test_any_key_of_a_game_file_can_be_set_even_one_that_data_cannot_change():
    game = hexwar.load(FILE_GAME, ["game.toml:stacking.limit=9", "game.toml:zoc.kind=none"])
    assert stock.stacking_limit(game.start(seed=1).game) == 9
    assert game.settings["zoc.kind"] == "none"


def test_a_rule_that_is_switched_off_does_nothing_and_a_record_knows(cli):
    units = {"7-Hus": "27.22", "27-MG": "27.23"}
    shifts = []
    for variants in ([], ["off=1.4c"]):
        rules = hexwar.load("crusader_scs", variants)
        hq = next(u for u in rules.units if u.side == "allied" and u.type == "hq")
        game = rules.position(units | {hq.id: "27.22"}, phase="Combat").game
        combat = stock.combat_for(game, [game.board["27.23"]], [game.unit("7-Hus"), hq])
        shifts.append(sum(each.amount for each in stock.shifts(game, combat)))
    assert shifts == [1, 0]
    words = ["crusader_scs", "--scenario", "small", "--bot", "random", "--seed", 1]
    cli("play", *words, "--variant", "off=1.11", "--record", "g.jsonl")
    assert cli("replay", "g.jsonl", "--verify").status == 0


@pytest.mark.parametrize(
    ("kind", "empty"),
    [("dict[str, HexSet]", {}), ("list[Hex]", []), ("str | None", None), ("Points", 0)],
)
def test_a_rule_that_is_switched_off_gives_the_empty_value_of_its_own_type(kind, empty):
    names = dict(vars(api))
    exec(f"def answer(game) -> {kind!r}: ...", names)
    info = api.rule("1", "An answer")(names["answer"]).rule
    assert switched_off(info, is_needed=False)(None) == empty


@pytest.mark.parametrize(
    ("game", "variant", "named"),
    [
        ("crusader_scs", "off=1.2", "needs"),
        (SKIRMISH, "off=3.3", "3.3"),
        (SKIRMISH, "combat.csv=none.csv", "none.csv"),
        (FILE_GAME, "game.toml:stacking.limt=2", '"limit"'),
        (FILE_GAME, "game.toml:turns.x=2", "turns.x"),
        (FILE_GAME, "gam.toml:turns=2", "game.toml"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(game, variant, named):
    with pytest.raises(hexwar.HexwarError, match=named):
        hexwar.load(game, variant)
