"""A report as one page that needs no other file. Whatever a user wrote stays text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote

from hexwar_core.errors import HexwarError
from hexwar_core.files.outputs import check_output, save_output
from hexwar_core.files.saving import writing


@dataclass(frozen=True)
class Table:
    """A heading that starts with `>` is aligned to the right.

    A last column with no heading is a bar of letters for the terminal, and a page leaves it out.
    """

    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Figure:
    """A picture, which is drawn only if a page is made."""

    draw: Callable[[], str]
    caption: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Attachment:
    """A page of its own, which is made and linked to only if the report is written to a file.

    `name` starts its file's name. `make` raises a `HexwarError` to say why there can be no page.
    """

    name: str
    text: str
    make: Callable[[], str]


Block: TypeAlias = str | Table | Figure | Code | Attachment


@dataclass(frozen=True)
class Section:
    """A `brief` section's text and tables are printed on the terminal too."""

    heading: str
    blocks: Sequence[Block]
    brief: bool = True


@dataclass(frozen=True)
class Document:
    """A report. Its `subtitle` says how the games in it differ from the standard ones."""

    title: str
    finding: str
    warnings: Sequence[str]
    sections: Sequence[Section]
    subtitle: str = ""


def html(document: Document, links: Mapping[Attachment, tuple[str, str]] | None = None) -> str:
    """The page. `links` holds each attachment's address, or else the reason why it has none."""
    from jinja2 import Environment, FileSystemLoader

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.tests["instance"] = isinstance
    kinds = {kind.__name__: kind for kind in (Table, Figure, Code, Attachment)}
    template = environment.get_template("report.html.jinja")
    return template.render(kinds, document=document, links=links or {})


def save_report(document: Document, path: Path) -> str:
    """Write a report as `NAME.html`, with its attachments in `NAME_games`, and return its text."""
    check_output(path, "html")
    is_device = path.exists() and not path.is_file()
    blocks = [] if is_device else [b for section in document.sections for b in section.blocks]
    folder = path.parent / f"{path.stem}_games"
    links = {block: _attach(block, folder) for block in blocks if isinstance(block, Attachment)}
    return save_output(path, html(document, links))


def _attach(attachment: Attachment, folder: Path) -> tuple[str, str]:
    """A file is named by its content, so a copy of an earlier report never opens a later page."""
    try:
        page = attachment.make()
        digest = blake2b(page.encode(errors="replace"), digest_size=6).hexdigest()
        file = folder / f"{attachment.name}-{digest}.html"
        with writing(folder):
            folder.mkdir(exist_ok=True)
        save_output(file, page)
    except HexwarError as error:
        return "", str(error)
    return quote(f"{folder.name}/{file.name}", errors="surrogateescape"), ""
