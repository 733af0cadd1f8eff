"""What each browser is shown. It is read back from the record, so nothing unsaved is ever shown."""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hexwar_core.engine.state import State
from hexwar_core.records.format import Entry, Record
from hexwar_core.render.scenes import Onlooker
from hexwar_core.replay.frames import Frame, Reel
from hexwar_core.replay.source import Moment, Source
from hexwar_core.replay.sprites import Gallery

_QUICK_UNDOS = 100


class Feed:
    """One viewer's reel as it grows, with drawings that are numbered for that viewer alone."""

    def __init__(self, source: Source, viewer: str) -> None:
        self._source, self._viewer, self.gallery = source, viewer, Gallery(source)
        self._earlier: deque[Reel] = deque(maxlen=_QUICK_UNDOS)
        self.reel = self._whole()

    def _whole(self) -> Reel:
        return Reel(self._source, self.gallery, self._viewer, counts_all=False)

    def add(self, moment: Moment) -> None:
        self._earlier.append(self.reel.copy())
        self.reel.add(moment)

    def undo(self) -> None:
        self.reel = self._earlier.pop() if self._earlier else self._whole()


class Feeds:
    """Follows a record as it is written."""

    def __init__(self, path: Path, state: State) -> None:
        self._path, self._read, self._source = path, path.stat().st_size, Source(Record(path))
        self._feeds: dict[str, Feed] = {}
        drawn = self._source.display.style.hex_markers
        self._onlooker = Onlooker(state.game.board, state.game._units, drawn)
        self._onlooker.look(state.game._position)

    def of(self, viewer: str) -> Feed:
        if viewer not in self._feeds:
            self._feeds[viewer] = Feed(self._source, viewer)
        return self._feeds[viewer]

    def catch_up(self, state: State) -> None:
        """Read the one decision, or the undo, that has led to this state."""
        with self._path.open("rb") as file:
            file.seek(self._read)
            lines = [json.loads(line) for line in file]
            self._read = file.tell()
        moment = Moment.of(Entry(0, lines), state.game._position, self._onlooker)
        if lines[0]["type"] == "undo":
            self._source.moments.pop()
            for feed in self._feeds.values():
                feed.undo()
        else:
            self._source.moments.append(moment)
            for feed in self._feeds.values():
                feed.add(moment)


@dataclass(eq=False)
class Client:
    """One connection, and what it has been sent.

    Attributes:
        seats: The sides that its link may play.
        send: Takes a message's text, from any thread.
        side: The one of those that is looking, where they have secrets from each other.
        reply: What to add to the next message, in answer to its request.
    """

    seats: tuple[str, ...]
    send: Callable[[str], object]
    side: str | None = None
    reply: dict[str, Any] = field(default_factory=dict)
    is_gone: bool = False
    _status: dict[str, Any] | None = None
    _frames: list[Frame] = field(default_factory=list)
    _looks: int = 0
    _art: int = 0

    @property
    def ticket(self) -> str | None:
        """That of the question which it is being asked."""
        return self._status["ticket"] if self._status else None

    def update(self, feed: Feed | None, status: dict[str, Any]) -> None:
        """Send what is new. A seat whose view has not changed is sent nothing at all."""
        news = self._news(feed) if feed else {}
        if news or self.reply or status != self._status:
            self.send(json.dumps({"status": status, **news, **self.reply}))
        self._status, self.reply = status, {}

    def _news(self, feed: Feed) -> dict[str, Any]:
        frames, combats, gallery = feed.reel.frames, feed.reel.combats, feed.gallery
        news: dict[str, Any] = {}
        kept = min(len(frames), len(self._frames))
        while kept and frames[kept - 1] != self._frames[kept - 1]:
            kept -= 1
        if kept < max(len(frames), len(self._frames)):
            # The last combat that began in the frames kept may have gone on since.
            over = max(0, sum(combat["frame"] < kept for combat in combats) - 1)
            news["reel"] = [kept, frames[kept:], over, combats[over:]]
            self._frames = frames[:]
        if (self._looks, self._art) != (len(gallery.looks), len(gallery.art)):
            news["key"] = gallery.key()
            news |= {"looks": gallery.looks[self._looks :], "art": list(gallery.art)[self._art :]}
            self._looks, self._art = len(gallery.looks), len(gallery.art)
        return news
