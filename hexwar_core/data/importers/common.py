"""What the importers share: their result, and reading XML with care."""

from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from hexwar_core.data.files import decode, read_bytes
from hexwar_core.errors import DataError
from hexwar_core.grid.layout import Layout

LARGEST_TEXT = 64_000_000
MOST_HEXES = 250_000


@dataclass
class Imported:
    """A map, ready to be written.

    Attributes:
        layout: Its grid.
        terrain: By column and row.
        notes: What the user should know, a sentence each.
        tiles: The tileset, id, terrain and count of each tile that was used.
    """

    layout: Layout
    terrain: dict[tuple[int, int], str]
    notes: list[str] = field(default_factory=list)
    tiles: list[tuple[str, int, str, int]] = field(default_factory=list)


def read_text(path: Path) -> str:
    if path.is_file() and path.stat().st_size > LARGEST_TEXT:
        raise DataError(f"{path} is larger than {LARGEST_TEXT // 10**6} MB.")
    return decode(read_bytes(path)).strip()


def parse_xml(text: str, name: object) -> Element:
    try:
        root: Element = fromstring(text)
    except DefusedXmlException:
        raise DataError(f"{name} declares XML entities, which no map needs.") from None
    except ParseError as error:
        raise DataError(f"{name} is not valid XML: {error}.") from None
    return root
