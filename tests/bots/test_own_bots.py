"""Bots in files, in plugins and as programs, and what they forfeit."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
import tomllib
from itertools import pairwise
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

import hexwar_core as hexwar
from hexwar_core.bots.external import program as external
from toys import RACE

EXAMPLES = Path(__file__).parents[2] / "examples" / "bots"
GAMES = ["crusader_scs", "crusader_blocks", "khamsin", "falling_crescent", "rtw"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX signals.")

# Each program notes its own number and its children's, in the file that it is given.
PRELUDE = """
import json, os, subprocess, sys, time
def note(pid):
    with open(sys.argv[1], "a") as file:
        print(pid, file=file)
def breed(sessions=(False, True)):
    sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(300)"]
    for escapes in sessions:
        note(subprocess.Popen(sleeper, start_new_session=escapes).pid)
def questions():
    return (m for m in map(json.loads, sys.stdin) if m["type"] == "choose")
note(os.getpid())
"""


@pytest.fixture
def program(tmp_path):
    """Makes a `cmd:` bot, and checks afterwards that nothing which it started is left."""
    notes = tmp_path / "pids"

    def make(code):
        (tmp_path / "bot.py").write_text(PRELUDE + code)
        return "cmd:" + shlex.join([sys.executable, "-S", str(tmp_path / "bot.py"), str(notes)])

    make.pids = lambda: list(map(int, notes.read_text().split())) if notes.exists() else []
    yield make
    left = [pid for pid in make.pids() if alive(pid)]
    for pid in left:
        psutil.Process(pid).kill()
    assert not left


def alive(pid):
    """A process that was killed may take a moment to go, and stays a zombie if it is an orphan."""
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            return False
        time.sleep(0.05)
    return True


SPY = """
with open(sys.argv[1] + ".log", "w") as log:
    for line in sys.stdin:
        log.write(line)
        if json.loads(line)["type"] == "choose":
            print('{"delegate": "heuristic"}')
"""


@pytest.mark.parametrize("name", GAMES)
def test_a_program_is_told_all_that_its_side_sees_and_no_more(name, program, tmp_path):
    game = hexwar.load(name)
    side = game.sides[0]
    outcome = hexwar.play(game, "small", 1, bots={side: program(SPY)})
    assert outcome == hexwar.play(game, "small", 1)
    begin, *asked, end = map(json.loads, (tmp_path / "pids.log").read_text().splitlines())
    assert (begin["type"], begin["protocol"], begin["side"]) == ("begin", 1, side)
    assert set(begin["map"]["hexes"]) == {hex.label for hex in game.board.all}
    assert all(terrain in begin["text"] for terrain in game.board.terrains)
    seen = [event.to_dict() for event in outcome.state.view(side).events]
    told = [event for message in (*asked, end) for event in message["events"]]
    assert told == json.loads(json.dumps(seen))
    assert end["result"]["level"] == outcome.level
    for message in asked:
        offered = set()
        for line in message["text"].partition("Legal actions:\n")[2].splitlines():
            verb, _, arguments = line.removeprefix("> ").partition("  [")[0].partition(" ")
            offered |= {f"{verb} {argument}".strip() for argument in arguments.split(" | ")}
        assert offered == set(message["actions"])
        assert all(e["text"] in message["text"] for e in message["events"] if e.get("depth"))
        assert all(u["id"] in message["text"] for u in message["view"]["units"])


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("breed(); sys.stdin.read()", "no answer in 2 seconds"),
        ("while True: os.write(2, b'noise ' * 999); time.sleep(0.001)", "ends: '"),
        ("while True: print('chatter')", "it wrote 'chatter'"),
        ("while True: os.write(1, b'x' * 9999)", "a line of over"),
        ("os.write(1, b'\\xff\\xfe\\xfd\\n'); time.sleep(300)", "where a line like"),
        ("print('[' * 99999); time.sleep(300)", "where a line like"),
        pytest.param("breed([False]); next(questions()); sys.exit(3)", "status 3", marks=posix),
        ('for _ in questions(): print(\'{"action": "fly"}\')', "illegal choice"),
        ('for _ in questions(): print(\'{"delegate": "cmd:touch x"}\')', "not one of random"),
        ('for _ in questions(): print(\'{"action": "walk", "send": [[]]}\')', "some of actions"),
        ("raise ValueError('no model')", "ValueError: no model"),
    ],
)
def test_a_program_that_misbehaves_costs_one_game(program, code, complaint, tmp_path):
    bot = program(
        "if os.path.exists(sys.argv[1] + '.again'):\n"
        '    for _ in questions(): print(\'{"action": "walk"}\')\n'
        "    sys.exit()\n"
        f"open(sys.argv[1] + '.again', 'w').close()\n{code}"
    )
    limit = 2 if "seconds" in complaint or "noise" in code else None
    hexwar.play(RACE)
    threads = threading.active_count()
    found = hexwar.simulate(RACE, 2, bots={"hare": bot}, workers=1, bot_timeout=limit, out=tmp_path)
    (failure,) = found.failures
    assert complaint in failure.cause and failure.games[0].seed == 1
    assert list(found.forfeits.values()) == [1] == [found.failed]
    assert sum(found.wins.values()) + found.draws == 1
    assert failure.games[0].record and threading.active_count() == threads


def test_a_program_that_never_reads_cannot_block_a_long_message(program):
    for code, complaint in (
        ("time.sleep(300)", "no answer"),
        ('while True: print(\'{"delegate": "random"}\')', "no answer"),
    ):
        with pytest.raises(hexwar.RuleError, match=complaint):
            hexwar.play("khamsin", "small", 1, bots={"british": program(code)}, bot_timeout=1)


@pytest.mark.parametrize("platform", sorted({sys.platform, "win32"}))
def test_a_program_that_lingers_is_ended_and_its_time_is_counted(program, monkeypatch, platform):
    monkeypatch.setattr("hexwar_core.bots.external.process.sys", Mock(platform=platform))
    monkeypatch.setattr("hexwar_core.bots.external.program.GRACE", 0.1)
    bot = program(
        "breed()\nwhile time.process_time() < 0.1: pass\n"
        'for _ in questions(): print(\'{"action": "walk"}\')\n'
        "time.sleep(300)"
    )
    found = hexwar.tournament(RACE, [bot, "random"], 1, workers=1)
    assert not found.failures and len(program.pids()) == 6
    assert next(time for name, time in found.cpu_seconds.items() if name != "random") >= 0.08


@posix
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("SIGINT", ["play"]),
        ("SIGINT", ["simulate", "--workers", "2"]),
        ("SIGKILL", ["simulate", "--workers", "2"]),
    ],
)
def test_no_program_outlives_an_interrupted_command(program, name, words):
    bot = program("breed(); time.sleep(300)")
    with subprocess.Popen(
        [sys.executable, "-m", "hexwar_core", *words, RACE, "--bot", f"hare={bot}"],
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        try:
            while len(program.pids()) < (3 if words == ["play"] else 6):
                assert parent.poll() is None
                time.sleep(0.05)
            # A terminal sends Ctrl-C to the workers too.
            (os.killpg if name == "SIGINT" else os.kill)(parent.pid, getattr(signal, name))
            _, said = parent.communicate(timeout=60)
        finally:
            parent.kill()
    assert "Traceback" not in said and ("Stopped" in said) == (name == "SIGINT")


def test_a_record_or_study_never_runs_a_program_that_it_names(cli, program):
    bot = program('for _ in questions(): print(\'{"action": "walk"}\')')
    assert cli("play", RACE, "--bot", "random", "--record", "game.jsonl").status == 0
    header, *rest = Path("game.jsonl").read_text().splitlines()
    header = json.dumps(json.loads(header) | {"bots": {"hare": bot, "tortoise": bot}})
    Path("game.jsonl").write_text("\n".join([header, *rest[:3], ""]))
    assert "never runs code" in cli("play", RACE, "--resume", "game.jsonl").refusal
    assert cli("replay", "game.jsonl", "--verify", "--game", RACE).status == 0
    words = ["simulate", RACE, "-n", 1, "--bot", "random", "--workers", 1, "--out", "study"]
    assert cli(*words).status == 0
    manifest = Path("study/manifest.json")
    manifest.write_text(manifest.read_text().replace('"random"', json.dumps(bot)))
    assert cli(*words).status == 2
    assert program.pids() == []


@pytest.mark.parametrize(
    ("bot", "complaint"),
    [("cmd:", "no program"), ("cmd:no-such-bot", "no program"), ("cmd:a 'b", "not a command")],
)
def test_a_program_that_cannot_run_is_bad_input(cli, bot, complaint):
    assert complaint in cli("simulate", RACE, "--bot", bot).refusal


@pytest.mark.parametrize("seconds", ["0", "-1", "nan"])
def test_a_time_limit_must_be_positive(cli, seconds):
    assert "above 0" in cli("simulate", RACE, "--bot-timeout", seconds).refusal


def python_bot(folder, body, method="choose(self, view, actions)"):
    code = (
        "import os, sys, time\nclass Bad:\n    def choose(self, view, actions): return 'walk'\n"
        f"    def {method}:\n" + "".join(f"        {line}\n" for line in body.splitlines())
    )
    (folder / "bad.py").write_text(code)
    return f"{folder / 'bad.py'}:Bad"


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        pytest.param("time.sleep(300)", marks=posix),
        "while True:\n    try: time.sleep(0.01)\n    except Exception: pass",
        "try: time.sleep(3)\nexcept BaseException: return 'walk'",
    ],
)
def test_a_python_bot_that_hangs_forfeits(tmp_path, body):
    bots = {"tortoise": python_bot(tmp_path, body)}
    found = hexwar.simulate(RACE, 1, bots=bots, workers=1, bot_timeout=0.1, out=tmp_path / "out")
    assert found.forfeits == {"bad.py:Bad": 1} and "no answer in 0.1" in found.failures[0].cause
    assert found.failures[0].games[0].command.endswith("--bot-timeout 0.1")


@pytest.mark.skipif(sys.gettrace() is not None, reason="Another tracer is at work.")
@posix
def test_so_does_one_that_swallows_every_exception(tmp_path):
    bot = python_bot(tmp_path, "while True:\n    try: time.sleep(300)\n    except: pass")
    assert hexwar.simulate(RACE, 1, bots=bot, workers=1, bot_timeout=0.1, out=tmp_path).forfeits
    assert sys.gettrace() is None


def test_so_does_one_that_hangs_as_it_starts_or_in_another_thread(tmp_path):
    bot, found = python_bot(tmp_path, "while True: pass", "begin(self, side, seed)"), []
    flags = {"bots": bot, "workers": 1, "bot_timeout": 0.1, "out": tmp_path}
    thread = threading.Thread(target=lambda: found.append(hexwar.simulate(RACE, 1, **flags)))
    thread.daemon = True
    thread.start()
    thread.join(60)
    assert "hare bot failed to start" in found[0].failures[0].cause


@pytest.mark.parametrize("body", ["os._exit(1)", "sum(range(10**15))"])
def test_a_bot_that_kills_or_freezes_its_worker_forfeits(tmp_path, monkeypatch, body):
    monkeypatch.setattr("hexwar_core.workers.worker._SLACK", 0.3)
    monkeypatch.setenv("HEXWAR_STEP_SECONDS", "0.3")
    monkeypatch.setattr("hexwar_core.workers.local.Processes.tries", 1)
    bots, limit = {"tortoise": python_bot(tmp_path, body)}, 0.3 if "sum" in body else None
    found = hexwar.simulate(RACE, 1, bots=bots, workers=2, bot_timeout=limit, out=tmp_path)
    assert found.forfeits == {"bad.py:Bad": 1}


def test_a_death_is_blamed_on_the_side_that_caused_it(tmp_path):
    killer = python_bot(tmp_path, "os._exit(1)")
    found = hexwar.tournament(RACE, [killer, "search:nodes=0"], 2, workers=2)
    assert found.forfeits == {"bad.py:Bad": 4}


def test_a_time_limit_in_one_game_leaves_no_thread_or_handler_behind(tmp_path):
    def traces():
        return threading.enumerate(), [signal.getsignal(each) for each in signal.valid_signals()]

    before = traces()
    with pytest.raises(hexwar.RuleError, match="tortoise bot"):
        hexwar.play(RACE, bots={"tortoise": python_bot(tmp_path, "while 1: 0")}, bot_timeout=0.1)
    assert traces() == before


def test_the_changes_that_a_program_asks_for_add_up_to_its_view(program):
    bot = program(
        "for n, m in enumerate(questions()):\n"
        "    view = m['view'] | {'units': {unit['id']: unit for unit in m['view']['units']}}\n"
        "    if n:\n"
        "        assert set(m) == {'type', 'decision', 'view', 'changes'}\n"
        "        assert 'game' not in m['changes']\n"
        "        units = {k: v for k, v in (known['units'] | m['changes']['units']).items() if v}\n"
        "        assert known | m['changes'] | {'units': units} == view\n"
        "    known = view\n"
        "    print(json.dumps({'delegate': 'random', 'send': ['view', 'changes']}), flush=True)"
    )
    assert hexwar.play("khamsin", "small", 1, bots={"british": bot, "axis": "random"}).level


def test_on_windows_a_command_is_split_as_windows_would(monkeypatch):
    monkeypatch.setattr("hexwar_core.bots.external.program.sys", Mock(platform="win32"))
    given = r'''cmd:"C:\My Bots\bot.exe" C:\Users\O'Neil\model "say \"hi\""'''
    expected = [r"C:\My Bots\bot.exe", r"C:\Users\O'Neil\model", 'say "hi"']
    assert external._words(given) == expected


@pytest.mark.parametrize("name", GAMES)
def test_no_message_to_a_program_holds_the_seed_or_a_digest(name, program, tmp_path):
    game, seed = hexwar.load(name), 0x9F3C71D20B6E48A5C4D1E8F7A2B35960
    outcome = hexwar.play(game, "small", seed, bots={game.sides[0]: program(SPY)})
    sent = (tmp_path / "pids.log").read_text()
    own_seed = json.loads(sent.partition("\n")[0])["seed"]
    # No number is long enough to be the seed, a part of it or a digest, but the bot's own.
    assert set(re.findall(r"(?<![.\w])[0-9a-f]{10,}", sent)) == {str(own_seed)}
    assert f"{own_seed:x}"[-6:] not in f"{seed:x}" and outcome.level


def test_a_bots_seed_changes_wholly_with_each_bit_of_the_games():
    seeds = []

    class Noting:
        def begin(self, side, seed):
            seeds.append(seed)

        def choose(self, view, actions):
            return "walk"

    for bit in range(128):
        hexwar.play(RACE, seed=2**128 + 2**bit, bots=Noting)
    assert all(12 < (one ^ other).bit_count() < 52 for one, other in pairwise(seeds))


def test_a_bot_can_hand_over_a_kind_of_decision_for_good():
    asked = []

    class Dasher:
        def choose(self, view, actions):
            return "dash"

    class Lazy:
        def choose(self, view, actions):
            asked.append(view.side)
            return hexwar.Delegate(Dasher, always=True)

    assert hexwar.play(RACE, seed=1, bots=Lazy) == hexwar.play(RACE, seed=1, bots=Dasher)
    assert asked == ["hare", "tortoise"]


@pytest.mark.parametrize("bot", ["{}/charger.py:Charger", "cmd:{}/digger.py"])
def test_the_examples_play_their_own_game(bot):
    game = hexwar.load("crusader_scs")
    outcome = hexwar.play(game, "small", 1, bots={"axis": bot.format(EXAMPLES)})
    assert outcome.level and outcome.digest != hexwar.play(game, "small", 1).digest


def test_the_example_model_is_asked_again_after_a_slip(tmp_path):
    model = tmp_path / "model.py"
    model.write_text("import sys; print('Hm.\\nEnd' if 'not a legal' in sys.stdin.read() else '?')")
    words = [str(EXAMPLES / "ask_model.py"), "target", sys.executable, "-S", str(model)]
    bot = "cmd:" + shlex.join(words)

    class Peaceful:
        def choose(self, view, actions):
            return "end" if view.decision == "target" else hexwar.Delegate()

    both = [hexwar.play("crusader_scs", "small", 1, bots={"axis": b}) for b in (bot, Peaceful)]
    assert both[0] == both[1] != hexwar.play("crusader_scs", "small", 1)


def test_the_example_plugin_plays_every_game(tmp_path, monkeypatch):
    project = tomllib.loads((EXAMPLES / "plugin/pyproject.toml").read_text())["project"]
    ((name, module),) = project["entry-points"]["hexwar"].items()
    (info := tmp_path / "hexwar_idler-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: hexwar-idler\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[hexwar]\n{name} = {module}\n")
    for folder in (tmp_path, EXAMPLES / "plugin"):
        monkeypatch.syspath_prepend(folder)
    assert all(hexwar.play(game, "small", 1, bots="idler").level for game in GAMES)


def test_a_slip_in_a_rule_that_the_default_player_asks_is_no_forfeit(cli):
    cli("new", "valley")
    Path("slip.py").write_text(
        "from hexwar_core.api import stock, wrap_rule\n"
        "@wrap_rule(stock.shifts)\n"
        "def slip(inner, game, combat): return combat.hex.terain\n"
    )
    said = cli("play", "valley", "--variant", "slip.py", "--seed", 1).err
    assert "The rules failed while" in said and "slip.py, line 3" in said


def test_a_bot_that_asks_a_rule_nonsense_forfeits(cli):
    cli("new", "valley")
    Path("bot.py").write_text(
        "from hexwar_core.api import stock\n"
        "class Bot:\n"
        "    def choose(self, view, actions): return stock.allowance(view.game, None)\n"
    )
    assert "bot failed on" in cli("play", "valley", "--bot", "bot.py:Bot").err
