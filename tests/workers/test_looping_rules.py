"""A rule that loops is stopped and named, and a healthy one never is."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.api import D6, InOrder, Phase, Repeat
from toys import RACE, race, race_with

LOOP = "    while hexes > 3 and game.turn == 3 and game.side == 'hare':\n        pass\n"


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setenv("HEXWAR_STEP_SECONDS", "0.3")
    monkeypatch.setitem(sys.modules, "changed_race", race)  # a batch looks up a game's module


def race_file(extra):
    """The race with more lines in its rule 2. Returns the number of the first of them."""
    text = Path(RACE).read_text()
    Path("loop.py").write_text(text.replace("    here =", f"{extra}    here ="))
    return text[: text.index("    here =")].count("\n") + 1


def race_after(*steps):
    return race_with(sequence=InOrder(Phase("Waiting", *steps), race.hexwar_game().sequence))


def work_for(seconds):
    def work(game):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            pass

    return work


def test_loading_and_playing_start_no_thread():
    script = (
        "import sys, threading, hexwar_core as hexwar\n"
        "threading.Thread.start = None\n"
        "hexwar.load('rtw').start('small', 1)\n"
        "print(hexwar.play('crusader_blocks', 'small', 1).decisions)"
    )
    assert int(subprocess.check_output([sys.executable, "-c", script])) > 0


def test_slow_games_play_in_several_threads_at_once():
    game = race_after(work_for(0.5))
    with ThreadPoolExecutor(3) as threads:
        outcomes = list(threads.map(lambda _: hexwar.play(game, seed=1), range(3)))
    assert outcomes[0].level and outcomes[0] == outcomes[1] == outcomes[2]


@pytest.mark.parametrize("in_a_batch", [False, True])
def test_a_rule_may_sleep_beside_a_busy_thread(in_a_batch):
    if in_a_batch and sys.platform == "darwin":
        pytest.skip("macOS gives only the CPU time of the whole process.")
    busy = threading.Thread(target=work_for(1), args=(None,))

    def wait(game):
        while busy.is_alive():
            time.sleep(0.05)

    game = race_after(wait)
    busy.start()
    if in_a_batch:
        assert not hexwar.simulate(game, 1, workers=1).failures
    else:
        assert hexwar.play(game, seed=1).level


def test_a_game_may_take_far_longer_than_one_step_may():
    async def think(game):
        for _ in range(20):
            work_for(0.05)(game)
            await game.choose("hare", "pace", lambda: [race.WALK, race.DASH])

    assert not hexwar.simulate(race_after(think), 1, bots="random", workers=1).failures


async def roll_for_ever(game):
    while True:
        await game.roll(D6, "again")


def again(game):
    return True


@pytest.mark.parametrize("step", [roll_for_ever, Repeat(again)])
def test_the_step_counter_stops_a_loop_and_names_it(step):
    with pytest.raises(hexwar.RuleError, match="Waiting") as stopped:
        race_after(step).start(seed=1)
    assert "test_looping_rules.py, line" in str(stopped.value)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_looping_rule_costs_one_game_and_leaves_its_record(cli, workers):
    race_file(LOOP)
    batch = ["-n", 20, "--bot", "random", "--workers", workers, "--out", "study", "--json"]
    run = cli("simulate", "loop.py", *batch)
    found = json.loads(run.out)
    (failure,) = found["failures"]
    assert "rule 2, loop.py, line" in failure["cause"] and not found["forfeits"]
    assert 0 < found["failed"] < 20 and run.status == 1
    last = json.loads(Path(failure["games"][0]["record"]).read_text().splitlines()[-1])
    assert (last["type"], last["action"]) == ("failure", "dash")


def spin(game):
    while True:
        pass


def test_check_stops_a_looping_rule_in_any_thread_and_leaves_none_behind():
    before = threading.enumerate()
    with ThreadPoolExecutor(1) as thread:
        report = thread.submit(hexwar.check, race_after(spin), 1, workers=1).result()
    (failed,) = [check for check in report.checks if not check.passed]
    assert failed.name == "games end" and "spin (test_looping_rules.py" in failed.detail
    assert threading.enumerate() == before


@pytest.mark.parametrize("seconds", ["soon", "0", "nan"])
def test_a_bad_step_limit_is_refused(cli, monkeypatch, seconds):
    monkeypatch.setenv("HEXWAR_STEP_SECONDS", seconds)
    assert "HEXWAR_STEP_SECONDS" in cli("simulate", RACE, "--workers", 1).refusal


def test_ctrl_c_names_the_rule_that_was_running(cli):
    assert cli("play", RACE, "--seed", 1, "--record", "game.jsonl").status == 0
    line = race_file("    raise KeyboardInterrupt\n")
    for words in (
        ["play", "loop.py"],
        ["check", "loop.py", "--workers", 1],
        ["replay", "game.jsonl", "--verify", "--game", "loop.py"],
    ):
        run = cli(*words)
        assert run.status == 130 and "Running" in run.err, words
        assert f"rule 2, loop.py, line {line}" in run.err, words


def test_ctrl_c_in_odds_names_the_rule_too(cli):
    Path("slow.py").write_text(
        "from hexwar_core.api import replace_rule\n"
        "@replace_rule('1.4c')\ndef slow_shift(game, combat):\n    raise KeyboardInterrupt\n"
    )
    Path("attack.toml").write_text(
        'phase = "Combat"\nside = "allied"\nactions = ["target 27.23", "join 18-NZ", "resolve"]\n'
        '[units]\n18-NZ = "27.22"\n1-155-Inf = "27.23"\n'
    )
    run = cli("odds", "crusader_scs", "--position", "attack.toml", "--variant", "slow.py")
    assert run.status == 130 and "slow.py, line 4" in run.err
