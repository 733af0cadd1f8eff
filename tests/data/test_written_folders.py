"""`info --export`, `import map` and `new` write all of their files, or none."""

import subprocess
import sys
from pathlib import Path

import pytest

from data.test_importing import tmx
from toys import SKIRMISH

COMMANDS = {
    "export": ["info", str(SKIRMISH), "--export", "out"],
    "import": ["import", "map", "m.tmx", "--out", "out"],
    "new": ["new", "out"],
}
# Stops hexwar as it is about to write, or to move, its second file in the current folder.
STOPPED = """
import os, sys
from hexwar_core.cli import main
how, seen = sys.argv[1], []

def stop(event, arguments):
    writes = event == "open" and "w" in (arguments[1] or "")
    if writes if how == "kill" else event == "os.rename":
        if os.path.abspath(str(arguments[0])).startswith(os.getcwd()):
            seen.append(arguments[0])
            if len(seen) == 2:
                if how == "kill":
                    os._exit(9)
                raise KeyboardInterrupt

sys.addaudithook(stop)
main(sys.argv[2:])
"""


@pytest.fixture(params=COMMANDS)
def command(request, cli):
    Path("m.tmx").write_text(tmx())
    return COMMANDS[request.param]


def files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def whole(cli, command):
    assert cli(*command).status == 0
    return files(Path("out").rename("whole"))


def stopped(how, command):
    run = subprocess.run([sys.executable, "-c", STOPPED, how, *command], capture_output=True)
    return run.returncode


@pytest.mark.parametrize("exists", [False, True])
def test_a_killed_command_leaves_no_part_and_can_be_run_again(cli, command, whole, exists):
    if exists:
        Path("out").mkdir()
    assert stopped("kill", command) == 9
    assert not files("out").keys() & whole.keys()
    assert cli(*command).status == 0
    assert files("out") == whole
    assert {path.name for path in Path().iterdir()} == {"m.tmx", "out", "whole"}


def test_ctrl_c_leaves_all_of_the_files_or_none(command, whole):
    Path("out").mkdir()
    assert stopped("interrupt", command) != 0
    assert files("out") in ({}, whole)


def test_a_folder_with_only_a_file_managers_files_is_empty(cli, command, whole):
    Path("out").mkdir()
    Path("out/.DS_Store").touch()
    assert cli(*command).status == 0
    assert files("out") == whole | {".DS_Store": b""}
