"""A full disk, an unwritable folder, a closed pipe, a wrong name and Ctrl-C."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest

import hexwar_core as hexwar
from hexwar_core.files.outputs import save_output
from toys import RACE, SKIRMISH

resource = pytest.importorskip("resource")

TMX = (
    '<map orientation="hexagonal" staggeraxis="x" staggerindex="odd">'
    '<tileset firstgid="1" name="land"><tile id="0" class="Clear"/></tileset>'
    f'<layer name="L" width="9" height="9"><data encoding="csv">{"1," * 80}1</data></layer></map>'
)
TOO_LARGE = os.strerror(errno.EFBIG)
BATCH = ("-n", 4, "--workers", 1)


@contextmanager
def room_for(size):
    """No file can grow beyond this many bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def everything():
    return {p: p.is_file() and p.read_bytes() for p in Path().rglob("*") if "cache" not in str(p)}


@pytest.fixture
def work(cli):
    """A user's record, study, game, map, page and picture."""
    Path("m.tmx").write_text(TMX)
    for words in (
        ["play", SKIRMISH, "--seed", 1, "--record", "game.jsonl"],
        ["simulate", SKIRMISH, *BATCH, "--out", "study"],
        ["new", "mine"],
        ["import", "map", "m.tmx", "--out", "imported"],
        ["map", SKIRMISH, "--out", "map.svg"],
    ):
        assert cli(*words).status == 0
    save_output(Path("page.html"), "<p>An older report")
    Path("empty").mkdir()
    for name in ("record.html", "record.svg"):
        Path(name).write_bytes(Path("game.jsonl").read_bytes())
    Path("link.html").symlink_to("study/games.csv")


WRITERS = [
    ["map", SKIRMISH, "--out", "map.svg"],
    ["import", "map", "m.tmx", "--out", "imported", "--force"],
    ["info", SKIRMISH, "--export", "fresh"],
    ["info", SKIRMISH, "--export", "empty"],
    ["new", "other"],
    ["replay", "game.jsonl", "--game", SKIRMISH, "--until", 2, "--test", "test_it.py"],
    ["simulate", SKIRMISH, "-n", 9, "--workers", 1, "--out", "study"],
    ["odds", "crusader_scs", "--attack", 4, "--defend", 2, "--html", "page.html"],
]


def test_a_full_disk_changes_nothing(cli, work):
    import matplotlib.font_manager  # noqa: F401  (it may have a cache to write)

    before = everything()
    for words in WRITERS:
        with room_for(120):
            run = cli(*words)
        assert (run.status, TOO_LARGE in run.err) == (2, True), words
        assert everything() == before, words


@pytest.mark.skipif(os.geteuid() == 0, reason="No folder is unwritable for root.")
def test_an_unwritable_folder_changes_nothing(cli, work):
    before = everything()
    paths = [Path(), *(path for path in before if not path.is_symlink())]
    for path in paths:
        path.chmod(0o555)
    try:
        for words in [*WRITERS, ["play", RACE, "--record", "new.jsonl"]]:
            assert os.strerror(errno.EACCES) in cli(*words).refusal, words
    finally:
        for path in paths:
            path.chmod(0o755)
    assert everything() == before


def test_a_study_and_a_record_go_on_after_the_disk_was_full(cli, duel):
    words = ["simulate", duel, "-n", 60, "--workers", 1, "--json"]
    with room_for(3000):
        run = cli(*words, "--out", "study")
    assert run.status == 2 and "study" in run.err
    assert cli(*words, "--out", "study").json == cli(*words).json
    whole = cli("play", SKIRMISH, "--seed", 1, "--record", "whole.jsonl", "--json").json
    with room_for(Path("whole.jsonl").stat().st_size - 700):
        assert TOO_LARGE in cli("play", SKIRMISH, "--seed", 1, "--record", "cut.jsonl").err
    # Windows' line ends make it a file that has to be written anew.
    saved = Path("cut.jsonl").read_bytes().replace(b"\n", b"\r\n")
    Path("cut.jsonl").write_bytes(b"\xef\xbb\xbf" + saved)
    with room_for(500):
        assert cli("play", SKIRMISH, "--resume", "cut.jsonl").status == 2
    assert Path("cut.jsonl").read_bytes().endswith(saved)
    assert cli("play", SKIRMISH, "--resume", "cut.jsonl", "--json").json == whole


def test_no_output_flag_overwrites_work(cli, work):
    before = everything()
    files = ["game.jsonl", "study/games.csv", "study/manifest.json", "mine/data/game.toml"]
    files += ["mine/__init__.py", "record.html", "record.svg", "link.html", "study", "mine"]
    aims = [
        [*words, target]
        for target in files
        for words in (
            ["simulate", RACE, *BATCH, "--html"],
            ["tournament", SKIRMISH, "--bots", "random", "cmd:" + sys.executable, "--html"],
            ["odds", RACE, "--html"],
            ["combat", RACE, "--html"],
            ["map", RACE, "--out"],
            ["play", RACE, "--record"],
            ["replay", "game.jsonl", "--game", SKIRMISH, "--test"],
            ["info", RACE, "--export"],
        )
    ]
    aims += [
        ["simulate", RACE, *BATCH, "--out", "study"],
        ["simulate", RACE, *BATCH, "--out", "game.jsonl"],
        ["simulate", RACE, *BATCH, "--out", "fresh", "--html", "fresh/games.csv"],
        ["import", "map", "m.tmx", "--out", "mine/data"],
        ["import", "map", "m.tmx", "--out", "game.jsonl"],
        ["new", "mine"],
        ["new", "study"],
    ]
    for words in aims:
        assert cli(*words).refusal and everything() == before, words
    with pytest.raises(hexwar.HexwarError, match=r"record\.html"):
        hexwar.simulate(RACE, 1, workers=1).to_html("record.html")


def hexwar_into(stdout, *words):
    command = [sys.executable, "-m", "hexwar_core", *map(str, words)]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False)


@pytest.mark.parametrize("words", [["--version"], ["rules", "rtw"]])
def test_a_closed_pipe_and_a_full_output_each_get_one_line(words):
    unread, pipe = os.pipe()
    os.close(unread)
    run = hexwar_into(pipe, *words)
    os.close(pipe)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1) and "closed" in run.stderr
    if Path("/dev/full").exists():
        with Path("/dev/full").open("w") as full:
            run = hexwar_into(full, *words)
        assert (run.returncode, run.stderr.count("\n")) == (2, 1)
        assert "output" in run.stderr and os.strerror(errno.ENOSPC) in run.stderr


def test_ctrl_c_ends_every_command_with_a_message(cli, work):
    before = everything()
    for words in (
        ["info"], ["rules"], ["play"], ["map", "--out", "x.svg"], ["combat"], ["check"],
        ["simulate"], ["compare", "--variant", "a=1"], ["sweep", "--vary", "a=1,2"],
        ["tournament", "--bots", "a", "b"], ["odds", "--attack", 1, "--defend", 1],
    ):  # fmt: skip
        Path("slow.py").write_text(f"raise KeyboardInterrupt  # {words}")
        run = cli(words[0], "slow.py", *words[1:])
        assert (run.status, run.err.count("\n")) == (130, 1), words
    Path("slow.py").unlink()
    assert everything() == before


def test_a_limit_that_stops_the_workers_is_not_blamed_on_the_output():
    # A new process, since this one may hold shared memory from an earlier batch.
    with room_for(3000):
        run = hexwar_into(subprocess.PIPE, "simulate", RACE, "-n", 4, "--workers", 2)
    assert run.returncode == 2 and run.stderr.count("\n") == 1
    assert "worker" in run.stderr and TOO_LARGE in run.stderr
    assert "output" not in run.stderr


def test_any_other_system_error_gives_its_own_cause(cli, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr("os.sched_getaffinity", refuse, raising=False)
    said = cli("simulate", RACE, "-n", 4).refusal
    assert "Too many open files" in said and "output" not in said


@pytest.mark.parametrize(("platform", "status"), [("win32", 1), ("linux", 2)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(cli, monkeypatch, platform, status):
    pipe = Mock(write=Mock(side_effect=OSError(errno.EINVAL, "Invalid argument")))
    pipe.flush = pipe.write
    pipe.fileno.side_effect = OSError
    monkeypatch.setattr(sys, "stdout", pipe)
    monkeypatch.setattr(sys, "platform", platform)
    run = cli("--version")
    assert (run.status, "closed" in run.err) == (status, platform == "win32")
