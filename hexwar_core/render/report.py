"""A report as one page that needs no other file. Whatever a user wrote stays text."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.errors import HexwarError
from hexwar_core.files.outputs import check_output, save_output

_MOST_ATTACHED = 6_000_000
"""Bytes of attached pages beyond which no more are added, so that a report can be mailed."""


@dataclass(frozen=True)
class Table:
    """A heading that starts with `>` is aligned to the right."""

    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Figure:
    """A picture, which is drawn only when it is wanted: as one of the `charts`, or as SVG."""

    draw: Callable[[], Any]
    caption: str

    def svg(self) -> str:
        drawn = self.draw()
        return drawn if isinstance(drawn, str) else str(drawn._repr_svg_())


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Attachment:
    """A page of its own, which is made and packed into a report that is written to a file.

    `make` raises a `HexwarError` to say why there can be no page.
    """

    name: str
    text: str
    make: Callable[[], str]


Block: TypeAlias = str | Table | Figure | Code | Attachment


@dataclass(frozen=True)
class Section:
    """A `brief` section's text and tables are printed on the terminal too.

    On a page, a `folded` one shows only its heading until it is opened.
    """

    heading: str
    blocks: Sequence[Block]
    brief: bool = True
    folded: bool = False


@dataclass(frozen=True)
class Document:
    """A report. The lines of its `subtitle` say how its games differ from the standard ones."""

    title: str
    finding: str
    warnings: Sequence[str]
    sections: Sequence[Section]
    subtitle: str = ""

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]


def html(document: Document, *, whole: bool = True, attach: bool = False) -> str:
    """The page or, if not `whole`, a part that a notebook can put in its own."""
    from jinja2 import Environment, FileSystemLoader

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.tests["instance"] = isinstance
    kinds = {kind.__name__: kind for kind in (Table, Figure, Code, Attachment)}
    template, packed = environment.get_template("report.html.jinja"), _packed(document, attach)
    return template.render(kinds, document=document, packed=packed, whole=whole)


def save_report(document: Document, path: Path) -> str:
    check_output(path, "html")
    return save_output(path, html(document, attach=True))


def _packed(document: Document, attach: bool) -> dict[Attachment, tuple[str, str]]:
    """Each attachment's page in base 64, or else the reason why it has none."""
    packed, size = {}, 0
    for block in (b for b in document.blocks if attach and isinstance(b, Attachment)):
        try:
            if size > _MOST_ATTACHED:
                raise HexwarError("Its page is left out, to keep this file small enough to mail.")
            packed[block] = b64encode(block.make().encode(errors="replace")).decode(), ""
            size += len(packed[block][0])
        except HexwarError as error:
            packed[block] = "", str(error)
    return packed
