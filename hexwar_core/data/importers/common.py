"""What the importers share: their result, and reading text and XML."""

from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from hexwar_core.data.text import decode, read_bytes
from hexwar_core.errors import DataError
from hexwar_core.grid.layout import Layout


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
    return decode(read_bytes(path), path).strip()


def parse_xml(text: str, name: object) -> Element:
    try:
        root: Element = fromstring(text)
    except DefusedXmlException:
        raise DataError(f"{name} declares XML entities, which hexwar does not read.") from None
    except ParseError as error:
        raise DataError(f"{name} is not valid XML: {error}.") from None
    return root
