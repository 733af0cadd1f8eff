"""Puts the page together: the map, the reels, and the script and styles in `assets/`."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import Any

from hexwar_core.engine.formatting import title_case
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.grid.board import Board, Hex
from hexwar_core.records.format import Record
from hexwar_core.records.viewer import Viewer
from hexwar_core.render.painter import spoken
from hexwar_core.render.place_names import place_names
from hexwar_core.render.scenes import REFEREE, Scene, merge
from hexwar_core.render.svg import element
from hexwar_core.render.terrain import features, tiles
from hexwar_core.replay.frames import Frame, Reel
from hexwar_core.replay.source import Source
from hexwar_core.replay.sprites import Gallery

_MODULES = ("dom", "reel", "camera", "board", "arrows", "combat", "log", "table", "chart", "main")
"""Each comes after those that it imports."""

_SHEETS = ("page", "map", "time", "panels", "narrow")
_SAMPLES, _OFTEN = 50, 10
_RECONSTRUCTED = "Some of this game's data is reconstructed, not the published game's."
_NO_VIEWS = (
    "This record does not hold what each side saw of the table, so a side's view shows only its "
    "own units."
)


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _script() -> str:
    """The modules as one, since a page cannot import from itself."""
    joined = "\n".join(_asset(f"{name}.js") for name in _MODULES)
    return re.sub(r"^import [^;]*;\n|^export ", "", joined, flags=re.MULTILINE)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _views(source: Source, gallery: Gallery, side: str | None) -> dict[str, Any]:
    def reel(viewer: str) -> dict[str, Any]:
        made = Reel(source, gallery, viewer)
        if side is not None:
            for number, frame in enumerate(made.frames):
                frame["n"] = number
        return {"frames": made.frames, "combats": made.combats}

    if side is not None:
        return {side: reel(side)}
    logged = (event for moment in source.moments for event in moment.events if "text" in event)
    alike = not source.secrets and not any("seen_by" in event for event in logged)
    return {REFEREE: reel(REFEREE)} | {each: None if alike else reel(each) for each in source.sides}


def _notes(source: Source, side: str | None, until: int | None) -> list[str]:
    record = source.record
    stopped = "This game was stopped by an error" + ("." if side else f": {record.failure}")
    notes = {
        stopped: record.failure is not None and until in (None, record.decisions),
        _NO_VIEWS: source.secrets and not source.has_views,
        _RECONSTRUCTED: source.display.reconstructed,
    }
    return [note for note, holds in notes.items() if holds]


def _about(source: Source, viewer: Viewer, side: str | None) -> list[str]:
    header, history = source.record.header, source.record.players

    def players_of(side: str) -> str:
        return " then ".join(name for name, _ in groupby(each.get(side, "") for each in history))

    players = ", ".join(f"{title_case(each)}: {players_of(each)}" for each in header.bots)
    return [
        source.display.scenario or header.scenario,
        *(f"variant {variant.name}" for variant in header.variants),
        *([players] if side is None else []),
        *([] if viewer.sides else [f"seed {header.seed}"]),
    ]


def _data(source: Source, gallery: Gallery, side: str | None) -> dict[str, Any]:
    views, page, style = _views(source, gallery, side), gallery.painter.page, source.display.style
    board, turns = source.board, [moment.turn for moment in source.moments]
    terrain = {hex: n for n, name in enumerate(board.terrains) for hex in board.terrain(name)}
    return {
        "size": [round(page.width), round(page.height)],
        "outline": page.outline,
        "terrains": list(map(spoken, board.terrains)),
        "hexes": [
            [hex.label, round(x, 1), round(y, 1), terrain[hex], *filter(None, [hex.name])]
            for hex, (x, y) in page.centres.items()
        ],
        "sides": [
            {"id": each, "name": title_case(each), "team": source.team(each)[0]}
            | style.paint(source.sides, each).model_dump()
            for each in source.sides
        ],
        "turns": source.display.turns or [min(turns), max(turns)],
        "secrets": source.secrets,
        "views": list(views.items()),
        "key": gallery.key(),
        "looks": gallery.looks,
    }


def _crowded(board: Board, frames: Sequence[Frame]) -> list[Hex]:
    """The hexes that place names keep clear of: places, and those that often hold a counter."""
    scene: Scene = {"pieces": {}, "backs": {}}
    seen: Counter[str] = Counter()
    for number, frame in enumerate(frames):
        merge(scene, frame.get("set", {}))
        if number % (1 + len(frames) // _SAMPLES) == 0:
            seen.update({*scene["backs"], *(place for place, _ in scene["pieces"].values())})
    return [hex for hex in board.all if hex.name or seen[hex.label] >= _OFTEN]


def replay_page(record: Record, side: str | None = None, until: int | None = None) -> str:
    """One page that needs no other file, and holds only what its viewer may know.

    `side` is a side or `REFEREE`. By default it is the person who plays an unfinished game.
    """
    header, viewer = record.header, Viewer.of(record, side)
    side = viewer.side(record)
    record.up_to(until)
    try:
        source = Source(record, until)
        gallery = Gallery(source)
        data = _data(source, gallery, side)
        text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    except DataError:
        raise
    except (HexwarError, ValueError) as error:
        raise DataError(f"{record.path}: the record is damaged: {error}") from None
    page, style = gallery.painter.page, source.display.style
    script, styles = _script(), "\n".join(_asset(f"{name}.css") for name in _SHEETS)
    art = [element("g", [drawing], id=f"a{n}") for drawing, n in gallery.art.items()]
    return Template(_asset("page.html")).substitute(
        policy=f"default-src 'none'; img-src data:; script-src {_hash(script)}; "
        f"style-src {_hash(styles)}",
        title=escape(header.title or header.game),
        about=escape(" \N{MIDDLE DOT} ".join(_about(source, viewer, side))),
        notes="".join(f"<p>{escape(note)}</p>" for note in _notes(source, side, until)),
        art="".join(art),
        tiles="".join(tiles(page, style)),
        features="".join(features(page, style)),
        names="".join(place_names(page, _crowded(source.board, data["views"][0][1]["frames"]))),
        data=f'<script id="data" type="application/json">{text}</script>',
        script=f'<script type="module">{script}</script>',
        styles=f"<style>{styles}</style>",
    )
