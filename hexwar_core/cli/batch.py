"""What the commands that play many games share: their flags, progress and output."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hexwar_core.cli.output import print_json, print_table, progress_bar, remark
from hexwar_core.errors import DataError

if TYPE_CHECKING:
    from hexwar_core.lab.results import Reportable, StudyResult

Scheduler = Annotated[
    str | None, typer.Option(metavar="URL", help="Play on a Dask cluster's workers.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep the games, to resume or extend the study.")
]
Metrics = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="FILE.py:NAME", help="A measure of your own."),
]


def installed() -> list[str]:
    from hexwar_core.plugin.registry import Registry

    return [definition.name for definition in Registry().installed()]


def check_page(html: Path | None, out: Path | None = None) -> None:
    """Refuse a page that cannot be written before the games are played, not after."""
    from hexwar_core.files.outputs import check_output

    if html is not None:
        if out and not out.exists() and out.resolve() == html.parent.resolve():
            html = Path(html.name)  # the study will make the folder
        check_output(html, "html")


@contextmanager
def watching(out: Path | None, html: Path | None) -> Iterator[dict[str, Any]]:
    """Yield a study's `progress` and `notify`: a bar on a terminal, and otherwise a rare line."""
    check_page(html, out)
    played = False
    try:
        with progress_bar() as bar:

            def progress(done: int, total: int) -> None:
                nonlocal played
                played = True
                bar(done, total)

            yield {"progress": progress, "notify": remark}
    except (KeyboardInterrupt, DataError) as error:
        if out and (played or isinstance(error, KeyboardInterrupt)):
            error.add_note(f"The games so far are in {out}: run the same command to go on.")
        elif isinstance(error, KeyboardInterrupt):
            error.add_note("With --out DIR, a study can be resumed.")
        raise


def show(found: Reportable, json: bool, html: Path | None) -> None:
    """Neither a closed pipe nor a page that cannot be written loses the other's output."""
    try:
        _print(found, json)
    finally:
        if html is not None:
            found.to_html(html)
            remark(f"Wrote {html}.")


def _print(found: Reportable, json: bool) -> None:
    from hexwar_core.render.report import Code, Table

    if json:
        print_json(found.to_dict())
    else:
        document = found._document()
        print(*filter(None, (document.title, document.finding)), sep="\n\n")
        for block in (b for section in document.sections if section.brief for b in section.blocks):
            if isinstance(block, Table):
                print()
                print_table(block.headings, block.rows)
            elif isinstance(block, str | Code):
                print(f"\n{block if isinstance(block, str) else block.text}")
        for warning in filter(None, document.warnings):
            print(f"\n{warning}")


def finish(found: StudyResult, json: bool, html: Path | None) -> None:
    show(found, json, html)
    for failure in found.failures:
        first = failure.games[0]
        blame = "" if first.forfeit is None else f", forfeited by {first.forfeit}"
        remark(f"{len(failure.games):,} failed{blame}: {failure.cause}")
        if first.record is not None:
            remark(f"  The first one's record: {first.record}")
        remark(f"  To see it again: {first.command}")
    if found.failed:
        raise typer.Exit(1)
