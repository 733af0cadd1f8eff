"""What the replay page and the table share: the map, and one file with its script and styles."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from hexwar_core.engine.formatting import title_case
from hexwar_core.render.painter import Painter, spoken
from hexwar_core.render.place_names import place_names
from hexwar_core.render.terrain import features, tiles

RECONSTRUCTED = "Some of this game's data is reconstructed, not the published game's."

_SHARED = Path(__file__).parent / "assets"
_IMPORT = re.compile(r'^@?import [^;]*?"([^"]+)";\n', re.MULTILINE)


def joined(path: Path, seen: set[Path]) -> str:
    """A module or a style sheet after those that it imports, since a page is one file."""
    if (path := path.resolve()) in seen:
        return ""
    seen.add(path)
    text = path.read_text(encoding="utf-8")
    imported = [joined(path.parent / name, seen) for name in _IMPORT.findall(text)]
    return "".join([*imported, re.sub(r"(?m)^export ", "", _IMPORT.sub("", text))])


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _geometry(painter: Painter) -> dict[str, Any]:
    page, sides = painter.page, painter.sides
    return {
        "size": [round(page.width), round(page.height)],
        "outline": page.outline,
        "hexes": [
            [hex.label, round(x, 1), round(y, 1), spoken(hex.terrain), *filter(None, [hex.name])]
            for hex, (x, y) in page.centres.items()
        ],
        "sides": [
            {"id": side, "name": title_case(side), **painter.style.paint(sides, side).model_dump()}
            for side in sides
        ],
    }


def build_page(
    package: str,
    painter: Painter,
    data: Mapping[str, Any],
    title: str,
    about: Sequence[str],
    notes: Sequence[str],
) -> str:
    """The page of a package, whose `assets` has `main.js`, `main.css` and `controls.html`."""
    own, page, style = _SHARED.parents[1] / package / "assets", painter.page, painter.style
    script, styles = joined(own / "main.js", set()), joined(own / "main.css", set())
    text = json.dumps({**_geometry(painter), **data}, separators=(",", ":"), allow_nan=False)
    text = text.replace("</", "<\\/").replace("<!", "\\u003c!")
    return Template((_SHARED / "page.html").read_text(encoding="utf-8")).substitute(
        policy=f"default-src 'none'; img-src data:; connect-src 'self'; "
        f"script-src {_hash(script)}; style-src {_hash(styles)}",
        title=escape(title),
        about=escape(" \N{MIDDLE DOT} ".join(about)),
        notes="".join(f"<p>{escape(note)}</p>" for note in notes),
        controls=(own / "controls.html").read_text(encoding="utf-8"),
        tiles="".join(tiles(page, style)),
        features="".join(features(page, style)),
        names="".join(place_names(page, painter.board.all)),
        data=f'<script id="data" type="application/json">{text}</script>',
        script=f'<script type="module">{script}</script>',
        styles=f"<style>{styles}</style>",
    )
