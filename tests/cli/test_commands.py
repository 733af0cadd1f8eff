import os
import pickle
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import RACE, SKIRMISH, play

PLAYED = "game scenario seed winner level scores turns decisions digest"
HUMAN = ("play", SKIRMISH, "--seed", 5, "--bot", "red=human")


def python(*arguments, hash_seed=0):
    environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        (["games"], "name title sides scenarios variants"),
        (["info", SKIRMISH], "name sequence options data"),
        (["rules", SKIRMISH], "id title provenance code tests"),
        (["play", SKIRMISH], PLAYED),
        (["map", SKIRMISH, "--out", "map.svg"], "file"),
        (["simulate", RACE, "-n", 3, "--workers", 1], "games wins draws failed metrics"),
        (["odds", SKIRMISH, "--attack", 4, "--defend", 2], "column outcomes"),
        (["check", RACE, "-n", 2, "--workers", 1], "passed checks"),
    ],
    ids=lambda value: value[0],
)
def test_each_command_prints_for_people_or_as_json_with_the_promised_keys(cli, command, keys):
    document = cli(*command, "--json").json
    entries = document if isinstance(document, list) else [document]
    assert entries and all(entry.keys() >= set(keys.split()) for entry in entries)
    plain = cli(*command)
    assert plain.status == 0 and plain.out and not plain.out.startswith(("{", "["))


def test_the_command_and_the_function_play_the_same_game(cli, skirmish):
    outcome = hexwar.play(skirmish, "raid", seed=7)
    assert (
        cli("play", SKIRMISH, "--scenario", "raid", "--seed", 7, "--json").json == outcome.to_dict()
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crusader_csc"], '"crusader_scs"'),
        (["missing.py"], "missing.py"),
        ([], "--resume"),
        ([SKIRMISH, "--scenario", "riad"], '"raid"'),
        ([SKIRMISH, "--set", "zoc.knd=none"], '"zoc.kind"'),
        ([SKIRMISH, "--set", "zoc.kind=rigd"], "'rigid'"),
        ([SKIRMISH, "--set", "combat.shift=99"], "10"),
        ([SKIRMISH, "--set", "mud"], "KEY=VALUE"),
        ([SKIRMISH, "--set", "fog.enabled=true"], "fog.enabled"),
        ([SKIRMISH, "--variant", "mudy"], '"muddy"'),
        ([SKIRMISH, "--variant", "missing.toml"], "missing.toml"),
        ([SKIRMISH, "--variant", "muddy", "--set", "mud=no"], "muddy"),
        ([SKIRMISH, "--bot", "randm"], '"random"'),
        ([SKIRMISH, "--bot", "bleu=random"], '"blue"'),
        ([SKIRMISH, "--bot", "human", "--bot", "random"], "--bot SIDE="),
        ([SKIRMISH, "--bot", "red=human", "--bot", "red=random"], "red"),
        ([SKIRMISH, "--bot", "my.py"], "my.py:MyBot"),
        ([SKIRMISH, "--data", "missing"], "missing"),
        ([SKIRMISH, "--record", "missing/game.jsonl"], "missing"),
        (["--resume", "missing.jsonl"], "missing.jsonl"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(cli, arguments, message):
    record = [] if "--record" in arguments else ["--record", "game.jsonl"]
    assert message in cli("play", *record, *arguments).refusal
    assert not list(Path().iterdir())


RECORDED = ("map", RACE, "--record", "g.jsonl", "--out", "m.svg")
BARE = ("map", "./bare", "--out", "m.svg")


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        (("replay", "g.jsonl"), ("--game", "missing.py")),
        (("replay", "g.jsonl", "--html", "g.html"), ("--variant", "missing.toml")),
        (("replay", "g.jsonl", "--json"), ("--data", "missing")),
        (("replay", "g.jsonl", "--referee"), ("--side", "hare")),
        (("play", RACE), ("--force",)),
        (("play", RACE, "--resume", "g.jsonl"), ("--force",)),
        (("play", RACE, "--resume", "g.jsonl"), ("--set", "turns.delta=1")),
        (("play", RACE, "--set", "turns.delta=0"), ("--set", "turns.delta=1")),
        (("play", RACE, "--bot", "human"), ("--bot-timeout", 5)),
        (RECORDED, ("--seed", 1)),
        (RECORDED, ("--bot", "random")),
        (RECORDED, ("--scenario", "sprint")),
        ((*RECORDED, "--reach", "hare"), ("--side", "hare")),
        (("map", RACE, "--check"), ("--bot", "random")),
        (("map", RACE, "--out", "m.svg"), ("--bot", "human")),
        (("map", RACE, "--out", "m.svg"), ("--side", "hare")),
        (("map", RACE, "--out", "m.svg"), ("--referee",)),
        (("map", "./bare", "--check"), ("--scenario", "sprint")),
        (BARE, ("--seed", 0)),
        (BARE, ("--bot", "random")),
        (BARE, ("--variant", "missing.toml")),
        (BARE, ("--set", "turns.delta=1")),
    ],
    ids=lambda words: " ".join(Path(str(word)).name for word in words),
)
def test_a_flag_that_would_do_nothing_is_refused_by_name(cli, words, unused):
    cli("play", RACE, "--record", "g.jsonl")
    shutil.copytree(Path(SKIRMISH, "data"), "bare")
    assert unused[0] in cli(*words, *unused).refusal


@pytest.mark.parametrize("command", [["info"], ["rules"], ["check"], ["map", "--out", "map.svg"]])
def test_every_command_refuses_an_unknown_name_alike(cli, command):
    assert '"muddy"' in cli(*command, SKIRMISH, "--variant", "mudy").refusal
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("answer", "status", "message"),
    [
        ("'walk'", 0, "Dead heat"),
        ("'wlak'", 2, '"walk"'),
        ("None", 2, "None"),
        ("__import__('random').choice([])", 1, "my.py, line 2"),
    ],
)  # fmt: skip
def test_a_bot_in_a_file_plays_and_is_blamed_for_its_faults(cli, answer, status, message):
    Path("my.py").write_text(f"class Mine:\n    def choose(self, view, actions): return {answer}")
    run = cli("play", RACE, "--bot", "my.py:Mine")
    assert run.status == status and message in run.out + run.err
    assert '"Mine"' in cli("play", RACE, "--bot", "my.py:Mien").refusal


def test_a_person_plays_a_whole_game_and_json_stays_clean(cli):
    run = cli("play", RACE, "--bot", "human", "--json", typed="\ufeffWALK\r\n\n" + "walk\n" * 5)
    assert run.json["scores"] == {"hare": 4, "tortoise": 4}
    assert "hare> " in run.err and "tortoise> " in run.err


def test_a_person_looks_around_errs_and_takes_a_move_back(cli):
    typed = "help\nlook mill\nactions\nundo\nselect Guard; move 0601; end\n"
    typed += "select Guard\nmove mill\nundo\nquit\n"
    run = cli(*HUMAN, typed=typed)
    for said in ("look HEX", "Militia", "select Scouts, end"):
        assert said in run.err
    assert run.err.count('"move 0601"') == 1 and "rule 3.2" in run.err
    assert run.status == 0 and cli("replay", "skirmish-1.jsonl", "--json").json["decisions"] == 1
    assert "Red whispers" in run.out and "Blue whispers" not in run.out


def test_piped_input_that_ends_on_an_illegal_action_fails_and_keeps_the_game(cli):
    run = cli(*HUMAN, "--record", "game.jsonl", typed="select Guard\nmove 0601\n")
    assert run.status == 2 and run.err.count('"move 0601"') == 1
    assert cli("replay", "game.jsonl", "--json").json["decisions"] == 1


def test_a_person_who_quits_is_given_a_command_that_goes_on(cli):
    Path("v.py").write_text("from hexwar_core.api import RemovePhase\nCALM = RemovePhase('Combat')")
    run = cli(*HUMAN, "--variant", "v.py", "--record", "my game", typed="select Guard; quit")
    command = shlex.split(run.err.rpartition(": hexwar ")[2])
    assert cli(*command, "--json", typed="move 0302; end; end; end").json["turns"] == 3


def test_exported_data_plays_the_same_until_a_counter_changes(cli):
    def facts(*data):
        info = cli("info", SKIRMISH, *data, "--json").json
        played = cli("play", SKIRMISH, *data, "--seed", 1, "--json").json
        counters = next(file for file in info["data"] if file["file"] == "counters.csv")
        return info["fingerprint"], played["digest"], counters["provenance"], counters["changed_by"]

    assert cli("info", SKIRMISH, "--export", "mine").status == 0
    own = facts()
    assert facts("--data", "mine") == own and own[2:] == ("reconstructed", [])
    path = Path("mine/counters.csv")
    path.write_text(edited := path.read_text().replace("red,4", "red,5"))
    fingerprint, *_, changed_by = facts("--data", "mine")
    assert fingerprint != own[0] and changed_by == ["your data"]
    assert "mine" in cli("info", SKIRMISH, "--export", "mine").refusal
    assert path.read_text() == edited


def test_markup_stays_text_in_tables(cli):
    title = "[bold]x[/bold] [/oops] :smile:"
    Path("scenarios.csv").write_text(f"name,title,last_turn\nraid,{title},1\n")
    assert title in cli("info", SKIRMISH, "--data", ".").out


def test_one_seed_gives_one_record_under_any_hash_seed(tmp_path):
    command = "-m hexwar_core play crusader_scs --scenario nov29 --bot random --seed 3 --record"
    runs = [python(*command.split(), tmp_path / str(n), hash_seed=n) for n in (1, 2)]
    assert runs[0].stdout == runs[1].stdout and "digest" in runs[0].stdout, runs[0].stderr
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_a_pickled_state_goes_on_in_another_process(tmp_path):
    state = play(hexwar.load(SKIRMISH, ["muddy"]).start(seed=1), "select Guard")
    (path := tmp_path / "state").write_bytes(pickle.dumps(state))
    code = (
        "import pickle, sys; state = pickle.load(open(sys.argv[1], 'rb'));"
        "state.apply(state.legal_actions()[-1]); print(state.digest())"
    )
    assert (
        python("-c", code, path).stdout.strip() == play(state, state.legal_actions()[-1]).digest()
    )


def test_info_names_the_files_to_correct_until_the_owner_has(cli):
    assert "counters.csv" in cli("info", "crusader_scs").out.split("fingerprint")[-1]
    cli("info", "crusader_scs", "--export", "mine")
    words = ("info", "crusader_scs", "--data", "mine", "--json")
    assert "counters.csv" in cli(*words).json["correct_first"]
    sheet = Path("mine/counters.csv")
    sheet.write_bytes(sheet.read_bytes().replace(b"Rommel,Rommel", b"Rommel,Erwin Rommel"))
    assert "counters.csv" not in cli(*words).json["correct_first"]


@pytest.mark.parametrize(
    ("extra", "module", "words"),
    [
        ("serve", "uvicorn", ["serve", RACE]),
        ("cluster", "hexwar_core.lab.runner.cluster", ["simulate", RACE, "--scheduler", "none"]),
    ],
)
def test_a_missing_extra_is_never_sought_in_a_package_index(cli, monkeypatch, extra, module, words):
    monkeypatch.setitem(sys.modules, module, None)
    message = cli(*words).refusal
    assert f"with [{extra}] added" in message and '"hexwar[' not in message
