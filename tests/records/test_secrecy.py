"""While a game is unfinished, its players get no seed, digest, future roll or hidden unit."""

import io
import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import RACE

SEED = 918_273_645_546_372_819_000_111_222_333
RECORD = Path("game.jsonl")
HUNT = Path("hunt.py")
SOURCE = """
from dataclasses import replace

from hexwar_core.api import UnseenUnits, hookimpl
from toys import race
from toys.race import DASH, WALK, judge, line_up, run


class Fog(UnseenUnits):
    def hidden(self, game, side):
        return game.group([game.unit("tortoise" if side == "hare" else "hare")])


def load(data, options):
    parts = race.load(data, options)
    names = {"hare": "Bigwig", "tortoise": "Morla"}
    return replace(parts, units=[replace(unit, name=names[unit.id]) for unit in parts.units])


@hookimpl
def hexwar_game():
    return replace(race.hexwar_game(), name="hunt", load=load, secrets=lambda options: Fog())
"""
PLAY = ("play", HUNT, "--seed", SEED, "--record", RECORD)
HARE = (*PLAY, "--bot", "hare=human")
GAME = ("--game", HUNT)


@pytest.fixture(autouse=True)
def hunt(cli):
    """A race in which neither runner sees the other: the hare Bigwig, and the tortoise Morla."""
    HUNT.write_text(SOURCE)


@pytest.fixture
def unfinished(cli):
    assert cli(*HARE, typed="walk; quit").status == 0


def everything(run):
    """All that a command printed, and any page or picture that it wrote."""
    files = [*Path().glob("*.html"), *Path().glob("*.svg")]
    return "\n".join([run.out, run.err, *(file.read_text("utf-8") for file in files)])


def leaks(run, hidden="Morla"):
    return re.findall(rf"{SEED}|\b[0-9a-f]{{32}}\b|{hidden}", everything(run))


def rewrite(change):
    lines = [json.loads(line) for line in RECORD.read_text().splitlines()]
    change(lines)
    RECORD.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("flags", [[], ["--json"], ["--quiet"], ["--html", "game.html"]], ids=str)
def test_a_person_who_quits_gets_only_their_own_view(cli, flags):
    run = cli(*HARE, *flags, typed="walk; look; quit")
    assert run.status == 0 and "Bigwig" in everything(run) and not leaks(run)
    assert Path("game.html").exists() == ("--html" in flags)


def test_what_is_withheld_is_null_in_json_and_in_python(cli, monkeypatch):
    printed = cli(*HARE, "--json", typed="walk; quit").json
    assert (printed["seed"], printed["digest"], printed["decisions"]) == (None, None, None)
    assert printed == cli("replay", RECORD, "--json").json
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit"))
    outcome = hexwar.play(HUNT, resume=RECORD)
    assert outcome.to_dict() == printed and str(SEED) not in repr(outcome)


@pytest.mark.parametrize(
    "words",
    [
        ["replay", RECORD],
        ["replay", RECORD, "--until", 1],
        ["replay", RECORD, "--html", "game.html"],
        ["replay", RECORD, "--verify", *GAME],
        ["map", HUNT, "--record", RECORD, "--out", "game.svg"],
    ],
    ids=lambda words: " ".join(map(str, words)),
)
def test_a_persons_unfinished_record_shows_their_view_unless_the_referees_is_asked_for(
    cli, unfinished, words
):
    own = cli(*words)
    assert own.status == 0 and not leaks(own)
    assert leaks(cli(*words, "--referee"))


@pytest.mark.parametrize(
    "words",
    [
        ["why", RECORD, "walk", *GAME],
        ["replay", RECORD, "--debug", *GAME],
        ["replay", RECORD, "--test", "test_it.py", *GAME],
        ["map", HUNT, "--record", RECORD, "--reach", "hare", "--out", "game.svg"],
    ],
    ids=lambda words: " ".join(map(str, words)),
)
def test_a_tool_that_sees_everything_needs_the_referee_flag(cli, unfinished, words):
    assert "--referee" in cli(*words).refusal and not Path("test_it.py").exists()
    assert "--referee" not in cli(*words, "--referee", typed="q\n").err


@pytest.mark.parametrize("flags", [[], ["--json"], ["--until", 1]], ids=str)
def test_a_side_of_a_game_between_bots_gets_the_seed_only_at_the_end(cli, flags):
    cli(*PLAY)
    assert str(SEED) in cli("replay", RECORD, "--side", "hare", *flags).out
    RECORD.write_text("".join(RECORD.read_text().splitlines(keepends=True)[:-4]))
    run = cli("replay", RECORD, "--side", "hare", *flags)
    assert run.status == 0 and not leaks(run)
    assert str(SEED) in cli("replay", RECORD, *flags).out


def test_at_the_end_a_person_gets_everything_and_a_long_seed_is_whole(cli):
    assert cli(*HARE, "--html", "game.html", "--json", typed="walk;" * 3).json["seed"] == SEED
    page = Path("game.html").read_text("utf-8")
    assert f"seed {SEED}<" in page and "Morla" in page
    assert cli("replay", RECORD, "--verify", *GAME, "--json").json["seed"] == SEED


def test_a_game_with_secrets_is_played_with_a_seed_that_cannot_be_guessed(cli):
    assert cli("play", HUNT, "--json").json["seed"] > 2**64


def test_a_record_with_no_display_keeps_its_secrets_too(cli, unfinished):
    def strip(lines):
        del lines[0]["display"]
        for line in lines:
            line.pop("shown", None)

    rewrite(strip)
    for words in (["replay", RECORD], ["replay", RECORD, "--html", "game.html"]):
        run = cli(*words)
        assert run.status == 0 and "Bigwig" in everything(run) and not leaks(run)
    assert "--referee" in cli("why", RECORD, "walk", *GAME).refusal


@pytest.mark.parametrize("choice", ["{}['Morla']", "'Morla'"], ids=["crash", "illegal choice"])
def test_an_error_tells_a_person_no_secret_but_the_referee_can_read_it(cli, choice):
    Path("bad.py").write_text(f"class Bad:\n    def choose(self, view, actions): return {choice}")
    run = cli(*HARE, "--bot", "tortoise=bad.py:Bad", "--html", "game.html", typed="walk")
    assert run.status != 0 and not leaks(run) and "--resume" in run.err
    assert not leaks(cli("replay", RECORD))
    command = shlex.split(re.search("hexwar (replay .*--referee)", run.err)[1])
    assert "Morla" in cli(*command).err


def test_a_difference_from_the_record_is_not_spelled_out(cli, unfinished):
    def change(lines):
        moved = next(line for line in lines if line.get("side") == "tortoise")
        moved["action"] = "Morla"

    rewrite(change)
    verified = cli("replay", RECORD, "--verify", *GAME, "--json")
    assert verified.status == 1 and not leaks(verified)
    assert "Morla" in cli("replay", RECORD, "--verify", *GAME, "--referee").err
    resumed = cli("play", HUNT, "--resume", RECORD, typed="quit")
    assert resumed.status == 0 and "--verify" in resumed.err and not leaks(resumed)


@pytest.mark.parametrize(
    "words",
    [
        ["replay", RECORD],
        ["replay", RECORD, "--html", "game.html"],
        ["play", HUNT, "--resume", RECORD],
        ["map", HUNT, "--record", RECORD, "--out", "game.svg"],
    ],
    ids=lambda words: " ".join(map(str, words)),
)
@pytest.mark.parametrize(
    ("old", "new"), [(f'"seed":{SEED}', f'"seed":"{SEED}"'), ('"facts":{', '"facts":"Morla","x":{')]
)
def test_damage_is_described_only_to_the_referee(cli, unfinished, words, old, new):
    RECORD.write_text(RECORD.read_text().replace(old, new))
    run = cli(*words)
    assert "--referee" in run.refusal and not leaks(run)
    assert leaks(cli(*words, "--referee"))


def test_ctrl_c_does_not_tell_a_person_which_rule_the_enemy_set_off(cli):
    Path("trap.py").write_text(
        "from hexwar_core.api import wrap_rule\n@wrap_rule('2')\n"
        "async def Morla(inner, game):\n"
        "    if game.side == 'tortoise': raise KeyboardInterrupt\n    await inner(game)\n"
    )
    words = ("play", HUNT, "--bot", "hare=human", "--variant", "trap.py")
    for record in ([], ["--record", RECORD]):
        run = cli(*words, *record, typed="walk")
        assert run.status == 130 and "--resume" in run.err and not leaks(run)
    assert leaks(cli(*words, "--referee", typed="walk"))


def test_a_side_counts_only_its_own_decisions(cli, unfinished):
    def turn(until, *flags):
        return cli("replay", RECORD, "--until", until, "--json", *flags).json["turns"]

    # The hare has made one decision and the tortoise another, which ended the first turn.
    assert [turn(n, "--referee") for n in (0, 1, 2)] == [1, 1, 2]
    assert [turn(n) for n in (0, 1)] == [1, 2]
    assert cli("replay", RECORD, "--until", 2).refusal
    assert cli("map", HUNT, "--record", RECORD, "--at", 2, "--out", "game.svg").refusal


def test_a_person_is_not_shown_the_bots_side(cli, unfinished):
    assert "--referee" in cli("replay", RECORD, "--side", "tortoise").refusal


def test_a_wrong_seed_on_resuming_is_not_answered_with_the_right_one(cli, unfinished):
    run = cli("play", HUNT, "--resume", RECORD, "--seed", 1)
    assert "seed" in run.refusal and not leaks(run)


def test_two_people_must_say_whose_view_they_want(cli):
    run = cli(*PLAY, "--bot", "human", "--html", "game.html", typed="walk; quit\nquit")
    assert run.status == 0 and "--side" in run.err and not Path("game.html").exists()
    for flags in ([], ["--html", "game.html"]):
        assert "--side tortoise" in cli("replay", RECORD, *flags).refusal
    assert not leaks(cli("replay", RECORD, "--side", "tortoise", "--html", "game.html"), "Bigwig")
    assert cli("replay", RECORD, "--verify", *GAME, "--json").json["seed"] is None


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal.")
def test_two_people_at_one_terminal_never_share_a_screen():
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "hexwar_core", *map(str, PLAY), "--bot", "human"]
    environment = os.environ | {"PYTHONPATH": str(Path(RACE).parents[1])}
    os.write(keyboard, b"\n\nwalk\n" * 3 + b"quit\n" * 9)
    run = subprocess.Popen(
        command, stdin=terminal, stdout=terminal, stderr=terminal, env=environment
    )
    os.close(terminal)
    shown = b""
    with run, os.fdopen(keyboard, "rb", buffering=0) as screen, suppress(OSError):
        while part := screen.read(4096):
            shown += part
    names = [set(re.findall(rb"Bigwig|Morla", each)) for each in shown.split(b"\x1b[3J")]
    assert list(filter(None, names)) == [{b"Bigwig"}, {b"Morla"}, {b"Bigwig"}]


def test_play_shows_one_side_of_a_game_between_bots(cli):
    run = cli(*PLAY, "--side", "hare", "--html", "game.html")
    assert "Bigwig" in run.out and "Morla" not in everything(run)
    assert "--side tortoise" in cli(*HARE, "--force", "--side", "tortoise").refusal


def test_with_nothing_hidden_a_person_still_gets_no_seed_or_future_roll(cli):
    run = cli("play", RACE, "--seed", SEED, "--record", RECORD, "--bot", "human", typed="quit")
    assert not leaks(run) and not leaks(cli("replay", RECORD, "--html", "game.html"))
    ahead = ("why", RECORD, "dash; walk", "--game", RACE, "--json")
    assert cli(*ahead).json["legal"] is cli(*ahead, "--referee").json["legal"] is None


def test_a_crash_gives_a_person_no_seed(cli):
    source = Path(RACE).read_text().replace("    here = ", "    1 / (game.turn - 2)\n    here = ")
    Path("bad.py").write_text(source)
    run = cli("play", "bad.py", "--seed", SEED, "--bot", "hare=human", typed="walk; walk")
    assert run.status == 1 and "ZeroDivisionError" in run.err and not leaks(run)


def test_khamsins_hidden_set_up_stays_hidden(cli):
    words = ("play", "khamsin", "--seed", SEED, "--bot", "british=human", "--html", "game.html")
    hidden = "|".join(unit.name for unit in hexwar.load("khamsin").units if unit.side == "axis")
    assert not leaks(cli(*words, typed="quit"), hidden)
    assert leaks(cli(*words, "--referee", typed="quit"), hidden)


@pytest.mark.parametrize("bot", ["heuristic", "search"])
def test_a_bot_plays_a_game_that_cannot_guess_its_secrets(bot):
    assert hexwar.play(HUNT, seed=1, bots=bot).level
