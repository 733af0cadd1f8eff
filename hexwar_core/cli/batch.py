"""What the commands that play many games share: their flags, progress and output."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.cli.flags import FirstSeed, Html, Json, Workers
from hexwar_core.cli.output import print_blocks, print_json, progress_bar, remark
from hexwar_core.errors import DataError
from hexwar_core.files.outputs import check_output
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.results import Reportable
from hexwar_core.render.report import Block, Code, Document, Table

Metrics = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="[FILE.py:]NAME", help="A plugin's measure, or your own."),
]


@dataclass(frozen=True)
class RunFlags:
    """Where a study is played and stored, and how its report is given."""

    seed: FirstSeed = 1
    workers: Workers = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="URL", help="Play on a Dask cluster's workers.")
    ] = None
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Store the games, to resume or extend them.")
    ] = None
    events: Annotated[
        bool, typer.Option("--events", help="With --out: keep every event, in events.csv.")
    ] = False
    html: Html = None
    json: Json = False

    def study(self, function: Callable[..., StudyResult], *arguments: Any, **keywords: Any) -> None:
        """Play a study, showing its progress, and report it. A failed game makes the status 1."""
        check_page(self.html, self.out)
        keywords |= {k: v for k, v in vars(self).items() if k not in ("html", "json")}
        played = False

        def progress(done: int, total: int) -> None:
            nonlocal played
            played = True
            bar(done, total)

        try:
            with progress_bar() as bar:
                found = function(*arguments, **keywords, progress=progress, notify=remark)
        except (KeyboardInterrupt, DataError) as error:
            if self.out and (played or isinstance(error, KeyboardInterrupt)):
                error.add_note(
                    f"The games so far are in {self.out}: run the same command to go on."
                )
            elif isinstance(error, KeyboardInterrupt):
                error.add_note("With --out DIR, a study can be resumed.")
            raise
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
        if json:
            print_json(found.to_dict())
        else:
            _print(found._document())
    finally:
        if html is not None:
            found.to_html(html)
            remark(f"Wrote {html}.")


def _print(document: Document) -> None:
    heading = "\n".join(filter(None, (document.title, document.subtitle)))
    blocks: list[Block] = [document.finding]
    for section in (section for section in document.sections if section.brief):
        own = [block for block in section.blocks if isinstance(block, str | Table | Code)]
        blocks += [f"{section.heading}:", *own] if section.heading and own else own
    print_blocks(heading, *blocks, *document.warnings)
