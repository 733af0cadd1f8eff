"""A recorded moment played again, for the commands that look into one."""

import os
import pdb
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from linecache import getline
from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.checks.debugging import pytest_case, state_at
from hexwar_core.cli.flags import Data, GameFlags, Variants
from hexwar_core.cli.output import remark
from hexwar_core.engine.state import State
from hexwar_core.errors import RuleError
from hexwar_core.files.saving import replace_files, writing
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import users_frames, where_it_failed
from hexwar_core.records.code_and_data import game_of, what_changed
from hexwar_core.records.format import Record
from hexwar_core.records.viewer import Viewer, keeping_secrets

_CALLS_SHOWN = 4

RecordFile = Annotated[Path, typer.Argument(metavar="FILE", help="A record.")]


@dataclass(frozen=True)
class RecordedGameFlags:
    """The code and data that a record names but never opens, so that they are given again."""

    game: Annotated[
        str | None, typer.Option("--game", metavar="PATH", help="The game, if it is not installed.")
    ] = None
    variant: Variants = None
    data: Data = None

    def setup(self) -> Setup:
        return GameFlags(self.variant, None, self.data).setup(self.game or "")


@dataclass(frozen=True)
class Moment:
    """A record after `at` decisions, who is looking at it, and the code and data given for it."""

    record: Record
    viewer: Viewer
    at: int | None
    setup: Setup

    def summary(self) -> dict[str, Any]:
        return self.viewer.summary(self.record.summary(self.at))

    def load(self) -> tuple[Game, str]:
        """The game, and a sentence on any other code or data that it was played with."""
        record, setup = self.record, self.setup
        game = game_of(record, setup.name or None, setup.variants, setup.data, self.at)
        if changed := what_changed(record, game, record.played_with(self.at)):
            remark(changed)
        return game, changed

    def play(self, tool: str) -> tuple[Game, State]:
        """The game, played again as far as this, for a tool that sees all of it."""
        self.viewer.require_referee(self.record, tool)
        game, _ = self.load()
        state, difference = state_at(self.record, game, self.at)
        if difference is not None:
            remark(f"Today's rules play this game differently: {difference}")
        return game, state


@contextmanager
def open_moment(file: Path, asked: str | None, at: int | None, setup: Setup) -> Iterator[Moment]:
    with keeping_secrets(file, asked):
        record = Record(file)
        viewer = Viewer.of(record, asked)
        record.up_to(at := viewer.moment(record, at))
        yield Moment(record, viewer, at, setup)


def write_test(path: Path, record: Record, game: Game, state: State, setup: Setup) -> None:
    def beside(file: str | Path) -> str:
        return Path(os.path.relpath(Path(file).resolve(), path.resolve().parent)).as_posix()

    files = {Path(v).stem: beside(v) for v in map(str, setup.variants) if v.lower().endswith(".py")}
    source = beside(setup.name) if game._version is None else None
    text = pytest_case(record, state, source, files, beside(setup.data) if setup.data else None)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    replace_files({path: [text.encode()]})


def show_crash(error: Exception, cause: BaseException) -> None:
    """The author's own lines that led to a crash, without the engine's between them."""
    if (place := where_it_failed(cause)) not in str(error):
        remark(f"It failed at {place}.")
    for trace in users_frames(cause)[-_CALLS_SHOWN:]:
        code, line = trace.tb_frame.f_code, trace.tb_lineno
        source = getline(code.co_filename, line).strip()
        if source:
            remark(f"  {Path(code.co_filename).name}:{line} in {code.co_name}: {source}")


def debug(record: Record, game: Game, state: State) -> None:
    """Open Python's debugger: in the rule that crashed, if the record's next action did."""
    action = next(iter(record.actions()[state.decisions :]), record.failed_action)
    if action is not None and state.decisions == record.decisions:
        try:
            state.clone().apply(action)
        except RuleError as error:
            remark(f"{error}\nThe debugger is in the rule that failed.")
            trace = (error.__cause__ or error).__traceback__
            own = users_frames(error.__cause__ or error)
            if own:
                own[-1].tb_next = None
            return pdb.post_mortem(trace)
        remark(f'"{action}" no longer crashes.')
    remark(
        f"{state!r}\n`game` and `state` are at hand."
        + (f' The next `action` is "{action}": step into it, or set a break.' if action else "")
    )
    names = {"game": game, "state": state, "action": action}
    return pdb.run("state.apply(action)" if action else "state", names)
