"""Tables, progress bars and JSON. Nothing that a user wrote is read as markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from shutil import get_terminal_size
from textwrap import fill
from time import monotonic
from typing import Any, TextIO

from hexwar_core.files.terminal import printable
from hexwar_core.render.report import Block, Code, Table

_PIPED_WIDTH = 120
_SECONDS_BETWEEN_LINES = 30


class _Printable:
    """A stream that spells out control codes, which a game's text or a record may hold."""

    def __init__(self, stream: TextIO) -> None:
        self.unfiltered = stream

    def write(self, text: str) -> int:
        return self.unfiltered.write(printable(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unfiltered, name)


@contextmanager
def printable_streams() -> Iterator[None]:
    """Nothing that is printed meanwhile can give orders to the terminal."""
    out: Any = _Printable(sys.stdout)
    err: Any = _Printable(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        yield


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def remark(text: str) -> None:
    with suppress(OSError):  # a remark that nobody can read is no reason to stop
        print(printable(text), file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that starts with `>` is aligned to the right."""
    import rich.box
    import rich.table
    from rich.console import Console

    table = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        right = heading.startswith(">")
        table.add_column(heading.lstrip(">"), justify="right" if right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    for column in table.columns if width else ():  # a pipe has room to keep each word whole
        words = " ".join(map(str, [column.header, *column.cells])).split()
        column.min_width = max(map(len, words), default=0)
    console = Console(width=width, color_system=None, markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(table, crop=False)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_blocks(*blocks: Block) -> None:
    """Paragraphs, tables and code, with a blank line between. An empty one is left out."""
    shown = (block for block in blocks if (block.rows if isinstance(block, Table) else block))
    for number, block in enumerate(shown):
        print(end="\n" * bool(number))
        if isinstance(block, Table):
            print_table(block.headings, block.rows)
        else:
            print(block.text if isinstance(block, Code) else _wrapped(str(block)))


def _wrapped(text: str) -> str:
    """A terminal would break a long line in the middle of a word."""
    if not sys.stdout.isatty():
        return text
    width = min(get_terminal_size().columns, 100)
    return "\n".join(fill(line, width, break_on_hyphens=False) for line in text.splitlines())


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the games played and planned, and shows them.

    A terminal gets a bar, and anything else a line now and then.
    """
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console, shown = Console(file=getattr(sys.stderr, "unfiltered", sys.stderr)), monotonic()
    bar = Progress(
        *("Playing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()),
        console=console,
        transient=True,
        auto_refresh=False,  # no thread, since workers may be forked while the bar is up
        disable=not console.is_terminal,
    )
    task = bar.add_task("Playing", total=None)

    def show(done: int, total: int) -> None:
        nonlocal shown
        if monotonic() - shown > (0.1 if console.is_terminal else _SECONDS_BETWEEN_LINES):
            shown = monotonic()
            bar.update(task, completed=done, total=total, refresh=True)
            if not console.is_terminal:
                remark(f"Played {done:,} of {total:,} games.")

    with bar:
        yield show
