"""A report as one page that needs no other file. Whatever a user wrote stays text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import TypeAlias
from urllib.parse import quote

_STYLE = """
body { font: 16px/1.5 system-ui, Helvetica, Arial, sans-serif; color: #2b2118; background: #fffdf8;
  max-width: 62rem; margin: 2rem auto; padding: 0 1.2rem; overflow-wrap: break-word }
h1 { font-size: 1.05rem; font-weight: 600; color: #6b5d4b; margin: 0 }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .6rem; border-bottom: 1px solid #e2d9c3 }
.finding { font-size: 1.3rem; line-height: 1.4; margin: .7rem 0 }
.warning { background: #fff1cf; border-left: 4px solid #e69f00; padding: .5rem .9rem }
.scroll { overflow-x: auto; margin: .9rem 0 }
table { border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .22rem .7rem; border-bottom: 1px solid #eee6d3 }
th { border-bottom: 2px solid #cdbf9b } .right { text-align: right; white-space: nowrap }
a { color: #0072b2 }
.higher { color: #0072b2; font-weight: 600 } .lower { color: #c05400; font-weight: 600 }
figure { margin: 1rem 0 } figure svg { max-width: 100%; height: auto }
figcaption, .note { color: #6b5d4b; font-size: .9rem }
pre { background: #f4eedd; padding: .7rem .9rem; white-space: pre-wrap; font-size: .85rem }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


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
    """A page of its own, which is made and linked to only if the report is written to a file."""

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
    title: str
    finding: str
    warnings: Sequence[str]
    sections: Sequence[Section]

    @property
    def attachments(self) -> list[Attachment]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [block for block in blocks if isinstance(block, Attachment)]


def _tag(name: str, text: object, kind: str = "") -> str:
    opening = f'{name} class="{kind}"' if kind else name
    return f"<{opening}>{escape(str(text))}</{name}>"


def _table(table: Table) -> str:
    kinds = ["right" if heading.startswith(">") else "" for heading in table.headings if heading]
    headings = [heading.removeprefix(">") for heading in table.headings if heading]
    lines = ["".join(_tag("th", *pair) for pair in zip(headings, kinds, strict=True))]
    lines += [
        "".join(
            _tag("td", text, str(text) if text in ("higher", "lower") else kind)
            for text, kind in zip(row, kinds, strict=False)
        )
        for row in table.rows
    ]
    rows = "\n".join(f"<tr>{line}</tr>" for line in lines)
    return f'<div class="scroll"><table>{rows}</table></div>'


def _block(block: Block, folder: str | None) -> str:
    if isinstance(block, Attachment):
        if folder is None:
            return _tag("p", block.text)
        address = quote(f"{folder}/{block.name}", errors="surrogateescape")
        return f'<p><a href="{address}">{escape(block.text)}</a></p>'
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Figure):
        return f"<figure>{block.draw()}{_tag('figcaption', block.caption)}</figure>"
    return _tag("pre", block.text) if isinstance(block, Code) else _tag("p", block, "note")


def html(document: Document, folder: str | None = None) -> str:
    """`folder` is the one beside the page that holds its attachments."""
    parts = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"{_tag('title', document.title)}<style>{_STYLE}</style></head><body>",
        _tag("h1", document.title),
        *(_tag("p", line, "finding") for line in document.finding.splitlines()),
        *(_tag("p", warning, "warning") for warning in document.warnings if warning),
    ]
    for section in document.sections:
        if section.blocks:
            parts += [_tag("h2", section.heading), *(_block(b, folder) for b in section.blocks)]
    return "\n".join([*parts, "</body></html>\n"])
