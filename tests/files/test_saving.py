"""Files and folders appear whole or not at all, and have one writer at a time."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hexwar_core import HexwarError
from hexwar_core.files.locks import write_lock
from hexwar_core.files.saving import replace_files, write_folder

FILES = {"a.csv": b"a", "sub/b.csv": b"b"}
KILLED = """
import os, sys
from pathlib import Path
from hexwar_core.files.saving import write_folder
class Files(dict):
    def items(self):
        yield "a.csv", b"a"
        os._exit(9)
write_folder(Path(sys.argv[1]), Files())
"""


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("exists", [False, True])
def test_a_killed_process_leaves_no_half_folder_and_a_retry_clears_its_draft(tmp_path, exists):
    folder = tmp_path / "out"
    if exists:
        folder.mkdir()
    assert subprocess.run([sys.executable, "-c", KILLED, folder]).returncode == 9
    assert not (folder / "a.csv").exists()
    write_folder(folder, FILES)
    assert contents(tmp_path) == {f"out/{name}": text for name, text in FILES.items()}


def test_ctrl_c_between_two_files_still_leaves_both(tmp_path, monkeypatch):
    move, moved = Path.replace, []

    def interrupted(draft, target):
        moved.append(target)
        if len(moved) == 2:
            raise KeyboardInterrupt
        return move(draft, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        replace_files({tmp_path / "map.toml": [b"1"], tmp_path / "map.csv": [b"2"]})
    assert contents(tmp_path) == {"map.toml": b"1", "map.csv": b"2"}


def test_a_second_thread_cannot_take_the_lock_until_the_first_lets_go(tmp_path):
    def take():
        with write_lock(tmp_path / "game.jsonl"):
            return "taken"

    with ThreadPoolExecutor(1) as thread:
        with write_lock(tmp_path / "game.jsonl"), pytest.raises(HexwarError, match="game"):
            thread.submit(take).result()
        assert thread.submit(take).result() == "taken"
    assert contents(tmp_path) == {}
