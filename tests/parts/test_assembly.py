"""Naming a donor, patching a shared rule, and what is refused at load."""

import json
import shutil
from itertools import permutations
from pathlib import Path

import pytest

import hexwar_core as hexwar
from gamefile.kit import write
from hexwar_core.api import Variant, replace_rule, stock, wrap_rule
from parts.hosts import C, F, R
from toys import RACE

SLOTS = ("zones", "combat", "losses", "retreat", "advance")
SMALL = ("--scenario", "small", "--seed", 1)


def variant(*patches):
    return Variant("mine", patches=patches)


@pytest.mark.parametrize(
    ("host", "donor"), [*permutations((C, F, R), 2), (C, "stock"), (R, "stock")]
)
def test_a_host_with_five_borrowed_parts_passes_the_conformance_suite(host, donor):
    game = hexwar.load(host, options={f"rules.{slot}": donor for slot in SLOTS})
    report = hexwar.check(game, 3, scenario="small", workers=1)
    assert report.passed, report.checks


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--set", "rules.retraet=rtw"], ["retraet", '"retreat"']),
        (["--set", "rules.retreat=rwt"], ["rwt", "rtw"]),
        (["--set", "rules.retreat=./nowhere"], ["nowhere"]),
        (["--set", "rules.victory=stock"], ["victory", "map"]),
        (["--set", f"rules.combat={RACE}"], ["race", "combat"]),
        (["--variant", "rules.retreat=rtw", "--variant", "rules.retreat=stock"], ["clash"]),
        (["--set", "rules.combat=rtw", "--set", "odds.rounding=up"], ["odds.rounding", "rtw"]),
    ],
)
def test_a_bad_loan_gets_one_message(cli, words, named):
    refusal = cli("play", C, *words).refusal
    assert all(word in refusal for word in named), refusal


def test_a_game_that_borrows_from_itself_is_unchanged():
    plain, same = hexwar.load(C), hexwar.load(C, options={"rules.retreat": C})
    assert (same.fingerprint, same.settings, same.borrowed) == (
        plain.fingerprint,
        plain.settings,
        {},
    )


def test_a_borrowed_part_brings_its_options_and_their_defaults():
    game = hexwar.load(
        R, options={"rules.combat": C, "rules.zones": C, "shift_from_true_odds": True}
    )
    assert (game.settings["odds.rounding"], game.settings["zoc.kind"]) == ("nearest", "fluid")
    assert "class_cascade" not in game.settings
    assert hexwar.load(R, options={"rules.zones": C, "zoc.kind": "none"}).options.zoc.kind == "none"


def test_a_donors_data_is_in_the_fingerprint(tmp_path):
    options = {"rules.combat": str(write(tmp_path / "mine"))}
    before = hexwar.load(C, options=options).fingerprint
    table = tmp_path / "mine/combat.csv"
    table.write_text(table.read_text().replace("DE", "EX"))
    assert (
        len({before, hexwar.load(C, options=options).fingerprint, hexwar.load(C).fingerprint}) == 3
    )


def test_a_game_file_and_a_variant_file_name_donors_beside_themselves(tmp_path):
    write(tmp_path / "lender", "[retreat]\nzoc = 'free'")
    game = hexwar.load(write(tmp_path / "host", "[rules]\nretreat = '../lender'\nlosses = 'rtw'"))
    assert game.borrowed == {"retreat": "./lender", "losses": "rtw"}
    (tmp_path / "v.toml").write_text("[options]\nrules.losses = './host'")
    assert hexwar.load(C, [tmp_path / "v.toml"])._assembly.loans["losses"].donor.name == R
    assert hexwar.load(tmp_path / "host", options={"rules.losses": "sandbox"}).borrowed.keys() == {
        "retreat"
    }


def test_a_record_remembers_its_loans_and_runs_no_path_by_itself(cli):
    write(Path("mine"))
    loans = ("--set", "rules.combat=./mine", "--set", "rules.retreat=rtw")
    assert cli("play", C, *SMALL, *loans, "--record", "g.jsonl").status == 0
    assert str(Path.cwd()) not in Path("g.jsonl").read_text()
    assert "rules.combat=PATH" in cli("replay", "g.jsonl", "--verify").refusal
    again = ("--variant", "rules.combat=./mine")
    assert cli("replay", "g.jsonl", "--verify", *again, "--json").json["verified"]
    lines = Path("g.jsonl").read_bytes().splitlines(keepends=True)
    Path("half.jsonl").write_bytes(b"".join(lines[: len(lines) // 2]))
    assert cli("play", "--resume", "half.jsonl", *again, "--json").json["level"]


def test_a_study_is_not_extended_after_its_donors_code_has_changed(cli):
    shutil.copytree(Path(hexwar.__file__).parents[1] / "plugins/rtw", "mine")
    words = ("simulate", C, *SMALL, "--set", "rules.retreat=./mine", "--workers", 1, "--out", "s")
    assert cli(*words, "-n", 1).status == 0
    with Path("mine/aftermath.py").open("a") as file:
        file.write("\nCHANGED = True\n")
    assert "donor" in cli(*words, "-n", 2).refusal


def test_compare_counts_how_often_a_borrowed_part_came_into_play(cli):
    words = ("compare", C, R, "--variant", f"rules.combat={C}", *SMALL, "-n", 2, "--workers", 1)
    arms = {
        arm["game"]: arm
        for arm in cli(*words, "--json").json["arms"]
        if arm["variant"] != "baseline"
    }
    assert arms[R]["fired"] > 0 and arms[R]["changed"] > 0


async def old_table(inner, game, column, modifiers):
    pass


async def old_losses(game, units, steps, printed):
    pass


async def needless(game, unit, combat):
    pass


@pytest.mark.parametrize(
    "patch",
    [
        wrap_rule("scs.table")(old_table),
        replace_rule("scs.losses")(old_losses),
        replace_rule("advance")(needless),
        replace_rule("retreat")(lambda game, unit, hexes: None),
    ],
)
def test_a_patch_with_the_wrong_signature_is_refused_at_load_with_the_right_one(patch):
    with pytest.raises(hexwar.HexwarError, match=r"is `.*\(game, "):
        hexwar.load(C, [variant(patch)])


def test_a_patch_that_could_never_run_is_not_applicable():
    odds = wrap_rule("combat.odds")(lambda inner, *given: inner(*given))
    own = wrap_rule("scs.odds")(lambda inner, *given: inner(*given))
    for game, patch, options in ((R, odds, {}), (RACE, odds, {}), (C, own, {"rules.combat": R})):
        with pytest.raises(hexwar.NotApplicable):
            hexwar.load(game, [variant(patch)], options)
    assert hexwar.load(R, [variant(odds)], {"rules.combat": C})


def test_an_unknown_rule_and_two_replacements_are_refused():
    with pytest.raises(hexwar.HexwarError, match=r'"retreat\.penalty"'):
        hexwar.load(C, [variant(wrap_rule("retreat.penalti")(lambda *given: 0))])
    with pytest.raises(hexwar.HexwarError, match="clash"):
        hexwar.load(C, ["stand_fast", variant(replace_rule(stock.penalty)(lambda game, order: 2))])


def test_one_variant_patches_two_games_by_their_own_numbers():
    both = variant(
        replace_rule("crusader_scs/1.2")(lambda game: 7),
        replace_rule("rtw/base.stacking")(lambda game: 5),
    )
    assert [stock.stacking_limit(hexwar.load(g, [both]).position().game) for g in (C, R)] == [7, 5]
    lent = hexwar.load(F, [both], {"rules.stacking": C})
    assert stock.stacking_limit(lent.position().game) == 7
    with pytest.raises(hexwar.NotApplicable):
        hexwar.load(F, [both])
    with pytest.raises(hexwar.HexwarError, match="crusader_scs"):
        hexwar.load(F, [variant(replace_rule("crusader/1.2")(lambda game: 7))])


def test_parts_says_what_fits_and_every_verdict_is_what_load_does(cli):
    rows = cli("parts", C, R, "stock", "--json").json["rows"]
    assert len(rows) == 9 * 6 and set(rows[0]) == {"slot", "donor", "host", "fits", "reason"}
    for row in (row for row in rows if row["host"] != "stock"):
        try:
            fits = bool(hexwar.load(row["host"], options={f"rules.{row['slot']}": row["donor"]}))
        except hexwar.NotApplicable as refusal:
            fits = False
            assert row["reason"] in str(refusal)
        assert fits == row["fits"]
    partial = next(r for r in rows if (r["slot"], r["donor"], r["host"]) == ("combat", R, C))
    assert "14.6a" in partial["reason"] and "scs.retreat" in cli("parts", C, R).out


def test_rules_shows_a_rules_signature_fields_and_source(cli):
    (own,) = cli("rules", C, "1.4c", "--json").json[0]["functions"]
    assert (
        own["signature"] == "headquarters_shift(game, combat)"
        and "attackers" in own["fields"]["combat"]
    )
    shown = cli("rules", C, "retreat.penalty").out
    assert "penalty(game, order)" in shown and "max(1, order.left)" in shown
    shared = json.dumps(cli("rules", R, "--shared", "--json").json)
    assert '"combat.shifts"' in shared and '"combat.odds"' not in shared
    assert "rtw/17.3" in cli("rules", C, "--set", "rules.retreat=rtw").out
