"""What the rule ledger says of house rules, patches and tests."""

import shutil
from pathlib import Path

import pytest

from toys import RACE, SKIRMISH

HOUSE = """
from hexwar_core.api import EventType, InsertPhase, Phase, Variant, hookimpl, rule

CHEER = EventType("cheer", "The crowd cheers")

@rule("house.1", "The crowd cheers")
def cheer(game):
    game.emit(CHEER, "house.1")

def applause(game):
    cheer(game)

PATCH = InsertPhase(Phase("Applause", applause), before="Movement")

@hookimpl
def hexwar_variants(game):
    return [Variant("house", patches=[PATCH])]
"""
SHIFT = """
from hexwar_core.api import rule, wrap_rule

@rule("house.1", "An HQ counts twice")
def factor(game): return 2

@wrap_rule({target!r})
def doubled(inner, game, *rest): return inner(game, *rest) * factor(game)
"""


def entries(cli, *words):
    return {entry["id"]: entry for entry in cli("rules", *words, "--json").json}


@pytest.mark.parametrize("variant", ["house.py", "house"], ids=["as a file", "installed"])
def test_a_variants_own_rule_is_in_the_ledger_and_may_be_cited(cli, install, variant):
    Path("house.py").write_text(HOUSE)
    install(extra=HOUSE)
    assert entries(cli, SKIRMISH, "--variant", variant)["house.1"]["variant"] == "house"
    assert "house.1" not in entries(cli, SKIRMISH)
    report = cli("check", SKIRMISH, "--variant", variant, "-n", 1, "--workers", 1, "--json").json
    assert report["passed"] and "house.1" not in report["never_fired"]


def test_a_house_rule_and_a_patched_rule_are_marked(cli):
    Path("hq.py").write_text(SHIFT.format(target="1.4c"))
    game = ("crusader_scs", "--variant", "hq.py")
    found = entries(cli, *game)
    assert {id: e["variant"] for id, e in found.items() if e["variant"]} == {"house.1": "hq"}
    assert {id: e["patched_by"] for id, e in found.items() if e["patched_by"]} == {"1.4c": ["hq"]}
    assert (found["house.1"]["provenance"], found["1.4c"]["provenance"]) == ("original", "rulebook")
    assert "hq" in cli("rules", *game, "house.1").out.splitlines()[0]
    assert "def doubled" in cli("rules", *game, "1.4c").out


def test_a_patch_to_a_shared_rule_marks_the_games_version_of_it(cli):
    Path("hq.py").write_text(SHIFT.format(target="zoc"))
    own = entries(cli, "crusader_scs", "--shared")["zoc"]["code"][0]
    found = entries(cli, "crusader_scs", "--variant", "hq.py").values()
    assert [own in entry["code"] for entry in found if entry["patched_by"]] == [True]


def test_tests_that_are_not_there_to_count_are_unknown(cli, install):
    install(race=Path(RACE).read_text() + SHIFT.format(target="1"))
    assert [entry["tests_known"] for entry in entries(cli, "race").values()].count(True) == 0
    assert "unknown" in cli("rules", "race").out


def test_a_mark_that_names_no_rule_gets_a_warning(cli):
    shutil.copytree(SKIRMISH, "mine")
    Path("mine/test_it.py").write_text('@pytest.mark.rule("3.2", "99")\ndef test_mud(): pass\n')
    run = cli("rules", "mine")
    assert run.status == 0 and "unknown" not in run.out
    assert '"99"' in run.err and "test_mud" in run.err and "3.2" not in run.err
