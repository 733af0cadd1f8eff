"""Play starts from a typed position or from a record's moment, in every command."""

import json
import shlex
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.match.setup import Setup
from hexwar_core.records.format import Record
from toys import SKIRMISH

GAMES = ["crusader_scs", "crusader_blocks", "falling_crescent", "khamsin", "rtw"]
TABLE = """
scenario = "small"
turn = 2
[units]
7-Hus = "27.22"
27-MG = "27.23"
"""


@pytest.mark.parametrize("name", GAMES)
def test_a_records_moment_is_the_same_position_and_a_typed_one_takes_arrivals(name, tmp_path):
    game, file = hexwar.load(name), tmp_path / "game.jsonl"
    hexwar.play(game, "small", 3, bots="random", record=file)
    state, actions = game.start("small", 3), Record(file).actions(25)
    for action in actions:
        state.apply(action)
    assert Setup(name, position=file, at=25).load().start(seed=9).digest() == state.digest()
    units = {unit.id: str(state.game.hex(unit)) for unit in state.game.units()}
    late, turn = next(iter(units)), state.game.scenario.first_turn + 1
    due = {late: {"turn": turn, "where": f"within 2 of {units.pop(late)}"}}
    typed = Setup(name, position={"scenario": "small", "units": units, "due": due}).load()
    state = typed.start(seed=1)
    while not state.game.on_map(typed.unit(late)):
        state.apply(state.legal_actions()[-1])
    assert state.turn == turn


def test_a_game_from_a_position_is_recorded_and_verifies_without_the_file(cli):
    Path("p.toml").write_text(TABLE + '[due]\n2-RTR = { turn = 3, where = "27.20", steps = 1 }')
    words = ["crusader_scs", "--position", "p.toml"]
    played = cli("play", *words, "--bot", "random", "--seed", 1, "--record", "g.jsonl", "--json")
    assert cli("map", *words, "--out", "p.svg").status == 0 and "7 Hus" in Path("p.svg").read_text()
    legal = [
        cli("why", *words, f"select {id}", "--json").json["legal"] for id in ("7-Hus", "2-RTR")
    ]
    assert legal == [True, False]
    Path("p.toml").unlink()
    again = cli("replay", "g.jsonl", "--verify", "--json").json
    assert again["verified"] and again["digest"] == played.json["digest"]


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ('2-RTR = "13.34"', "rule"),
        ('2-RTR = "27.23"', "rule"),
        ("".join(f'{n}-NZ = "27.22"\n' for n in range(18, 27)), "rule 1.2"),
        ('2-RTR = "27.21 steps=9"', "9"),
        ("2-RTR = 27.20", "quotes"),
        ('7-hus = "27.21"', "twice"),
        ('[due]\n7-Hus = { turn = 3, where = "27.20" }', "both"),
        ('[due]\n2-RTR = { turn = 1, where = "27.20" }', "turn"),
        ('[holders]\n"27.20" = "allied"', "27.20"),
    ],
    ids=lambda text: text[:16],
)
def test_an_impossible_position_is_refused_by_its_rule(cli, more, named):
    Path("p.toml").write_text(TABLE + more)
    refusal = cli("play", "crusader_scs", "--position", "p.toml").refusal
    assert refusal.startswith("p.toml") and named in refusal


def test_a_record_keeps_its_options_and_gets_fresh_dice(tmp_path):
    file = tmp_path / "game.jsonl"
    end = hexwar.play(hexwar.load(SKIRMISH, options={"mud": True}), None, 1, record=file)
    game = Setup(SKIRMISH, ("combat.shift=1",), position=file, at=2).load()
    assert (game.settings["mud"], game.settings["combat.shift"]) == (True, 1)
    assert Setup.of(game).source == Path(SKIRMISH)
    ends = {hexwar.play(SKIRMISH, None, n, position=file, at=2).digest for n in range(4)}
    assert len(ends) > 1
    with pytest.raises(hexwar.HexwarError, match=f"--at.*{end.decisions - 1}"):
        hexwar.play(SKIRMISH, position=file)


def test_an_unfinished_game_with_secrets_is_no_position_to_start_from(cli):
    words = ["khamsin", "--scenario", "small", "--bot", "random", "--bot", "british=human"]
    cli("play", *words, "--record", "g.jsonl", typed="quit\n")
    assert json.loads(Path("g.jsonl").read_text().partition("\n")[0])["display"]["secrets"]
    assert "secrets" in cli("map", "khamsin", "--position", "g.jsonl", "--out", "m.svg").refusal


def test_a_study_asks_who_wins_from_here(cli, duel):
    Path("p.toml").write_text(
        'turn = 2\nactions = ["target 0302"]\n[units]\nR = "0202"\nB = "0302 reduced"'
    )
    words = [duel, "--position", "p.toml", "-n", 40, "--json"]
    found = cli("simulate", *words, "--workers", 1).json
    means = {name: each["mean"] for name, each in found["metrics"].items()}
    # There is one attack, and a hit takes all that blue has left.
    assert means["combats"] == 1 and 0 < means["losses.blue"] == means["attack_success"] < 1
    assert cli(*shlex.split(found["command"])[1:], "--workers", 2, "--json").json == found
    rows = cli("compare", *words, "--variant", "combat.shift=3", "--workers", 1).json["rows"]
    assert next(row["value"] for row in rows if row["metric"] == "losses.blue") == 1
