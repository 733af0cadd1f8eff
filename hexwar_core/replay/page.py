"""The replay page: a record's reels, in the shell that the table shares."""

from itertools import groupby
from typing import Any

from hexwar_core.engine.formatting import title_case
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.records.format import Record
from hexwar_core.records.viewer import Viewer
from hexwar_core.render.scenes import REFEREE
from hexwar_core.replay.frames import Reel
from hexwar_core.replay.shell import RECONSTRUCTED, build_page
from hexwar_core.replay.source import Source
from hexwar_core.replay.sprites import Gallery

_NO_VIEWS = (
    "This record does not hold what each side saw of the table, so a side's view shows only its "
    "own units."
)


def _views(source: Source, gallery: Gallery, side: str | None) -> dict[str, Any]:
    def reel(viewer: str) -> dict[str, Any]:
        made = Reel(source, gallery, viewer, counts_all=side is None)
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
        RECONSTRUCTED: source.display.reconstructed,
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
    turns = [moment.turn for moment in source.moments]
    return {
        "turns": source.display.turns or [min(turns), max(turns)],
        "teams": {each: source.team(each)[0] for each in source.sides},
        "secrets": source.secrets,
        "views": list(_views(source, gallery, side).items()),
        "key": gallery.key(),
        "looks": gallery.looks,
        "art": list(gallery.art),
    }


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
        return build_page(
            "replay", gallery.painter, _data(source, gallery, side), header.title or header.game,
            _about(source, viewer, side), _notes(source, side, until),
        )  # fmt: skip
    except DataError:
        raise
    except (HexwarError, ValueError) as error:
        raise DataError(f"{record.path}: the record is damaged: {error}") from None
