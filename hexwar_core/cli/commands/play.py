import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from hexwar_core.cli.flags import GameFlags, Json, PlayerFlags, PositionFlags
from hexwar_core.cli.output import print_json, remark
from hexwar_core.cli.viewing import (
    Page,
    ViewerFlags,
    print_summary,
    provenance_warning,
    refuse_flags,
    write_page,
)
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.files.outputs import check_output
from hexwar_core.match.match import Match
from hexwar_core.match.narrator import Narrator
from hexwar_core.match.play import RecordFiles, open_match
from hexwar_core.match.setup import Setup, hexwar_command
from hexwar_core.records.format import Record
from hexwar_core.records.viewer import WhoseView, keeping_secrets
from hexwar_core.render.style import style_of


@dataclass(frozen=True)
class FileFlags:
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a record. A person's game always gets one."),
    ] = None
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a record.")] = None
    force: Annotated[bool, typer.Option("--force", help="Let --record replace a file.")] = False
    html: Page = None

    def check(self) -> None:
        record = self.record and self.record.resolve()
        if record is None or record == (self.resume and self.resume.resolve()):
            refuse_flags({"--force": self.force}, "needs a --record to replace")
        if self.html is not None:
            check_output(self.html, "html")
            if self.html.resolve() == record:
                raise HexwarError(f"--html and --record cannot both write {self.html}.")


def command(
    game: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help="A name, folder or .py file; optional with --resume."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default a random one.")] = None,
    *,
    players: PlayerFlags,
    rules: GameFlags,
    start: PositionFlags,
    files: FileFlags,
    view: ViewerFlags,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only the result.")] = False,
    json: Json = False,
) -> None:
    """Play one game between bots or people, and print its log."""
    files.check()
    if files.resume is not None:
        own = {"--set": rules.settings, "--position": start.position, "--at": start.at}
        refuse_flags(own, "cannot go with --resume: a record keeps its own")
    elif game is None:
        raise HexwarError(
            "Name a game to play, or a record to --resume. `hexwar games` lists them."
        )
    setup, asked = start.apply(rules.setup(game or "", players)), view.asked()
    records = RecordFiles(files.record, files.resume, files.force)
    with open_match(setup, seed, records, viewer=asked) as (match, path):
        for note in match.notes:
            remark(note)
        for_people = sys.stderr if match.people else None
        log = for_people if quiet or json else sys.stdout
        with _advising(match, setup, path), _page(match, path, files.html, asked) as written:
            outcome = match.play(written, Narrator(match, log, _heading(match)).watch)
    if outcome.level is None and (go_on := _how_to_go_on(match, setup, path)):
        remark(f"Stopped. {go_on}")
    if json:
        return print_json(outcome.to_dict())
    if outcome.level is not None and (log is not sys.stdout or match.was_finished):
        print(outcome.state.events[-1] if outcome.state.events else f"Result: {outcome.level}")
    return print_summary(outcome.to_dict())


def _heading(match: Match) -> str:
    scenario = match.game.scenario(match.scenario)
    players = ", ".join(f"{side}: {spec}" for side, spec in match.specs.items())
    title = f"{match.game.title}. {scenario.title or scenario.name} ({players})"
    return "\n".join(filter(None, [title, provenance_warning(match.game)])) + "\n"


@contextmanager
def _advising(match: Match, setup: Setup, path: Path | None) -> Iterator[None]:
    """Add the command that repeats a crash, or else the one that goes on, to what stops play."""
    try:
        yield
    except (HexwarError, KeyboardInterrupt, OSError) as error:
        goes_on = match.is_resumed or (match.people and match.saved)
        if isinstance(error, RuleError) and not goes_on:
            again = replace(setup, scenario=match.scenario).play_command(match.seed)
            error.add_note(f"To see it again: {again}")
        elif go_on := _how_to_go_on(match, setup, path):
            error.add_note(go_on)
        raise


def _how_to_go_on(match: Match, setup: Setup, path: Path | None) -> str:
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
def _page(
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
