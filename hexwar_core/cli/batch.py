"""What the commands that play many games share: their flags, progress and output."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import Annotated, TypeVar

import typer

from hexwar_core.cli.flags import Html, Json, Workers
from hexwar_core.cli.output import print_json, print_table, progress_bar, remark
from hexwar_core.errors import DataError
from hexwar_core.files.outputs import check_output
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.results import Reportable
from hexwar_core.render.report import Code, Table

Found = TypeVar("Found", bound=StudyResult)

Scheduler = Annotated[
    str | None, typer.Option(metavar="URL", help="Play on a Dask cluster's workers.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Store the games, to resume or extend the study.")
]
Metrics = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="[FILE.py:]NAME", help="A plugin's measure, or your own."),
]


@dataclass(frozen=True)
class RunFlags:
    """Where a study is played and stored, and how its report is given."""

    workers: Workers = None
    scheduler: Scheduler = None
    out: Out = None
    events: Annotated[
        bool, typer.Option("--events", help="With --out: keep every event, in events.csv.")
    ] = False
    html: Html = None
    json: Json = False

    def play(self, study: Callable[..., Found]) -> Found:
        """Call a study's function with the fields of `RunOptions`, and show its progress."""
        check_page(self.html, self.out)
        played = False

        def progress(done: int, total: int) -> None:
            nonlocal played
            played = True
            bar(done, total)

        try:
            with progress_bar() as bar:
                return study(
                    workers=self.workers,
                    scheduler=self.scheduler,
                    out=self.out,
                    events=self.events,
                    progress=progress,
                    notify=remark,
                )
        except (KeyboardInterrupt, DataError) as error:
            if self.out and (played or isinstance(error, KeyboardInterrupt)):
                error.add_note(
                    f"The games so far are in {self.out}: run the same command to go on."
                )
            elif isinstance(error, KeyboardInterrupt):
                error.add_note("With --out DIR, a study can be resumed.")
            raise

    def report(self, found: StudyResult) -> None:
        """Give the report and list the failures. A game that failed makes the exit status 1."""
        show(found, self.json, self.html)
        for failure in found.failures:
            first = failure.games[0]
            blame = "" if first.forfeit is None else f", forfeited by {first.forfeit}"
            remark(f"{len(failure.games):,} failed{blame}: {failure.cause}")
            if first.record is not None:
                remark(f"  The first one's record: {first.record}")
            if first.command:
                remark(f"  To see it again: {first.command}")
        if found.failed:
            raise typer.Exit(1)


def check_page(html: Path | None, out: Path | None = None) -> None:
    """Refuse a page that cannot be written before the games are played, not after."""
    if html is not None:
        if out and not out.exists() and out.resolve() == html.parent.resolve():
            html = Path(html.name)  # the study will make the folder
        check_output(html, "html")


def show(found: Reportable, json: bool, html: Path | None) -> None:
    """Neither a closed pipe nor a page that cannot be written loses the other's output."""
    try:
        _print(found, json)
    finally:
        if html is not None:
            found.to_html(html)
            remark(f"Wrote {html}.")


def _print(found: Reportable, json: bool) -> None:
    if json:
        print_json(found.to_dict())
    else:
        document = found._document()
        heading = "\n".join(filter(None, (document.title, document.subtitle)))
        print(*map(_wrapped, filter(None, (heading, document.finding))), sep="\n\n")
        for section in (section for section in document.sections if section.brief):
            blocks = [block for block in section.blocks if isinstance(block, str | Table | Code)]
            for block in [f"{section.heading}:"] * bool(section.heading and blocks) + blocks:
                print()
                if isinstance(block, Table):
                    print_table(block.headings, block.rows)
                else:
                    print(_wrapped(block) if isinstance(block, str) else block.text)
        for warning in filter(None, document.warnings):
            print(f"\n{_wrapped(warning)}")


def _wrapped(text: str) -> str:
    """A terminal would break a long line in the middle of a word."""
    if not sys.stdout.isatty():
        return text
    width = min(get_terminal_size().columns, 100)
    return "\n".join(fill(line, width, break_on_hyphens=False) for line in text.splitlines())
