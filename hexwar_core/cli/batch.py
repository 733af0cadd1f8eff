"""What the commands that play many games share: their flags, progress and output."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hexwar_core.cli.output import print_json, print_table, remark
from hexwar_core.errors import DataError, HexwarError, NotApplicable

if TYPE_CHECKING:
    from hexwar_core.lab.results import Reportable, StudyResult
    from hexwar_core.match.setup import Recipe

Games = Annotated[
    list[str] | None,
    typer.Argument(metavar="[GAME]...", help="Names, folders or .py files; by default all games."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="URL", help="Play on a Dask cluster's workers.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep the games, to resume or extend the study.")
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report as one page.")]
Metrics = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="FILE.py:NAME", help="A measure of your own."),
]

_SECONDS_BETWEEN_LINES = 30


def installed() -> list[str]:
    from hexwar_core.plugin.registry import Registry

    return [definition.name for definition in Registry().installed()]


def recipe(
    game: str, variants: list[str] | None, settings: list[str] | None, data: Path | None
) -> Recipe:
    from hexwar_core.match.setup import Recipe

    return Recipe(game, tuple(variants or ()), by_key(settings, "--set"), data)


def players(setups: list[Recipe], texts: list[str] | None) -> str | dict[str, str] | None:
    """The bots named by `--bot`. One that names a side plays in each game that has that side."""
    from contextlib import suppress

    from hexwar_core.bots.lookup import parse_bots

    if not texts or (len(texts) == 1 and "=" not in texts[0]):
        return texts[0] if texts else None
    games = []
    bots: dict[str, str] = {}
    for setup in setups:
        with suppress(NotApplicable):
            games.append(setup.load())
    sides = {side for game in games for side in game.sides}
    for game in games:
        own = [text for text in texts if text.partition("=")[0] not in sides - set(game.sides)]
        bots |= parse_bots(game, own)
    return bots


def by_key(texts: list[str] | None, flag: str) -> dict[str, str]:
    from hexwar_core.plugin.variants import parse_setting

    found: dict[str, str] = {}
    for name, value in map(parse_setting, texts or ()):
        if found.setdefault(name, value) != value:
            raise HexwarError(f'{flag} gives "{name}" twice: {found[name]} and {value}.')
    return found


def check_page(html: Path | None, out: Path | None = None) -> None:
    """Refuse a page that cannot be written before the games are played, not after."""
    if html is None:
        return
    from hexwar_core.files.saving import refuse_to_replace_work
    from hexwar_core.lab.runner.study_folder import STUDY_FILES

    if html.is_dir():
        raise HexwarError(f"{html} is a folder. --html needs a file's name.")
    if html.is_file() and html.suffix.lower() not in (".html", ".htm"):
        raise HexwarError(f"{html} exists and is not a page. Choose a name that ends in .html.")
    refuse_to_replace_work(html)
    if out and out.resolve() == html.parent.resolve():
        if html.name in STUDY_FILES:
            raise HexwarError(f"{html} is part of the study. Choose a name that ends in .html.")
    elif not html.parent.is_dir():
        raise HexwarError(f"Cannot write {html}: there is no folder {html.parent}.")
    elif not os.access(html if html.exists() else html.parent, os.W_OK):
        raise HexwarError(f"Cannot write {html}: Permission denied.")


@contextmanager
def watching(out: Path | None, html: Path | None) -> Iterator[dict[str, Any]]:
    """Yield a study's `progress` and `notify`: a bar on a terminal, and otherwise a rare line."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    check_page(html, out)
    console, told, played = Console(stderr=True), monotonic(), False
    columns = ("Playing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # No refresh thread, since worker processes may be forked while the bar is up.
    bar = Progress(
        *columns, console=console, transient=True, auto_refresh=False,
        disable=not console.is_terminal,
    )  # fmt: skip
    task = bar.add_task("Playing", total=None)

    def progress(done: int, total: int) -> None:
        nonlocal told, played
        played = True
        if monotonic() - told > (0.1 if console.is_terminal else _SECONDS_BETWEEN_LINES):
            told = monotonic()
            bar.update(task, completed=done, total=total, refresh=True)
            if not console.is_terminal:
                remark(f"Played {done:,} of {total:,} games.")

    try:
        with bar:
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
