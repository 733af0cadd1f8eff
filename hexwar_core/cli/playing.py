"""What `play` and `serve` share: their flags, the page of the game, and how to go on with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from hexwar_core.cli.flags import SetupFlags, refuse_flags
from hexwar_core.cli.output import remark
from hexwar_core.cli.viewing import Page, write_page
from hexwar_core.errors import HexwarError
from hexwar_core.files.outputs import check_output
from hexwar_core.match.match import Match
from hexwar_core.match.play import RecordFiles
from hexwar_core.match.setup import Setup, hexwar_command
from hexwar_core.records.format import Record
from hexwar_core.records.viewer import WhoseView, keeping_secrets
from hexwar_core.render.style import style_of


@dataclass(frozen=True)
class MatchFlags(SetupFlags):
    """One game, and the files that it is read from and saved to."""

    game: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help="A name, folder or .py file; optional with --resume."),
    ] = None
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default a random one.")] = None
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a record. A person's game always gets one."),
    ] = None
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a record.")] = None
    force: Annotated[bool, typer.Option("--force", help="Let --record replace a file.")] = False
    html: Page = None

    def checked(self) -> tuple[Setup, RecordFiles]:
        record = self.record and self.record.resolve()
        if record is None or record == (self.resume and self.resume.resolve()):
            refuse_flags({"--force": self.force}, "needs a --record to replace")
        if self.html is not None:
            check_output(self.html, "html")
            if self.html.resolve() == record:
                raise HexwarError(f"--html and --record cannot both write {self.html}.")
        if self.resume is not None:
            own = {"--set": self.settings, "--position": self.position, "--at": self.at}
            refuse_flags(own, "cannot go with --resume: a record keeps its own")
        elif self.game is None:
            raise HexwarError("Name a game, or a record to --resume. `hexwar games` lists them.")
        return self.setup(self.game or ""), RecordFiles(self.record, self.resume, self.force)


def how_to_go_on(match: Match, setup: Setup, path: Path | None) -> str:
    """The command that resumes the game. It names again the code and data that no record opens."""
    if path is None or match.saved is None or not path.is_file():
        return ""
    variants = tuple(each for each in setup.variants if str(each).lower().endswith(".py"))
    bots = {side: bot for side, bot in match.specs.items() if ":" in str(bot)}
    again = replace(setup, variants=variants, options={}, scenario=None, bots=bots)
    again = replace(again, position=None, at=None)
    flags = ["--resume", str(path), *again.game_flags(), *again.player_flags()]
    return f"Go on with: {hexwar_command(['play', *filter(None, [setup.name]), *flags])}"


@contextmanager
def with_page(
    match: Match, path: Path | None, html: Path | None, asked: str | None
) -> Iterator[Path | None]:
    """Yield where to record the game, and then write its page, however play stopped."""
    if html is None:
        yield path
        return
    style_of(match.game)  # a mistake in it is reported before the game, not after
    with TemporaryDirectory() as folder:
        try:
            yield path or Path(folder, "game.jsonl")
        except BaseException:
            _write_page(match, html, asked, passing=HexwarError)
            raise
        _write_page(match, html, asked, passing=WhoseView)


def _write_page(match: Match, html: Path, asked: str | None, passing: type[Exception]) -> None:
    """An error of the type `passing` is only remarked on."""
    try:
        if match.saved is not None:
            with keeping_secrets(match.saved, asked):
                write_page(Record(match.saved), html, asked)
    except passing as error:
        remark(f"{html} was not written, but `hexwar replay --html` can write it. {error}")
