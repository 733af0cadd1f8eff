"""A reel: one viewer's game as the frames that the page steps through.

A side's reel is made only of what the record says that it saw. It has no frame for another side's
decision that showed it nothing, since even their number is a secret.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, Self

from hexwar_core.engine import events
from hexwar_core.engine.events import Storyteller
from hexwar_core.engine.formatting import FACE_DOWN, phase_heading
from hexwar_core.records.format import seen_by
from hexwar_core.render.scenes import BOX, REFEREE, SECRET, Scene, merge
from hexwar_core.render.wording import meaning
from hexwar_core.replay import combats
from hexwar_core.replay.combats import Event, names
from hexwar_core.replay.source import Moment, Source
from hexwar_core.replay.sprites import Gallery

Frame = dict[str, Any]

_WITHDRAWALS = {events.RETREATED.name, "evaded", "fled"}
_LOSSES = {events.REDUCED.name, events.ELIMINATED.name}
_UNNAMED = re.compile(rf"{FACE_DOWN.name}(?:(?:,| and) {FACE_DOWN.name})+", re.IGNORECASE)


def _counted(unnamed: re.Match[str]) -> str:
    return f"{unnamed[0].lower().count(FACE_DOWN.name)} hidden units"


class Reel:
    """What `viewer`, a side or `REFEREE`, saw happen.

    Attributes:
        frames: For each moment, a patch to the page's tables, with its log and arrows.
        combats: Each panel. Its rows say at which frame they are known.
    """

    def __init__(self, source: Source, gallery: Gallery, viewer: str, counts_all: bool) -> None:
        """Frames are numbered by the game's decisions if `counts_all`, and otherwise afresh."""
        self._source, self._gallery, self._viewer = source, gallery, viewer
        self._counts_all, self._when = counts_all, dict[str, Any]()
        self._scene: Scene = defaultdict(dict)
        self._shown: Scene = defaultdict(dict)
        self._teller = Storyteller()
        self._lost: dict[str, float] = defaultdict(float)
        self._combat: dict[str, Any] | None = None
        self._places: dict[str, str] = {}
        self.combats: list[dict[str, Any]] = []
        self.frames: list[Frame] = []
        for moment in source.moments:
            try:
                self.add(moment)
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
                cause = f"it cannot be drawn ({type(error).__name__}: {error})"
                raise source.record._damaged(moment.entry.line, cause) from None

    def copy(self) -> Self:
        """A reel that stays as it is while this one grows."""
        twin = copy(self)
        twin._scene, twin._shown = (
            defaultdict(dict, {name: dict(table) for name, table in scene.items()})
            for scene in (self._scene, self._shown)
        )
        twin._teller, twin._lost = copy(self._teller), copy(self._lost)
        twin.frames, twin.combats = self.frames[:], self.combats[:]
        if self._combat is not None:
            twin._combat = twin.combats[-1] = self._combat | {"rows": self._combat["rows"][:]}
        return twin

    def add(self, moment: Moment) -> None:
        first, frame = moment.entry.lines[0], dict[str, Any]()
        if first["type"] == "answer" and self._viewer in (REFEREE, first["side"]):
            frame["act"] = [first["side"], first["action"]]
        patch = self._patch(moment)
        self._places = {
            id: entry[0] for id in patch.get("units", ()) if (entry := self._scene["units"].get(id))
        }
        before = {table: dict(self._scene[table]) for table in ("units", "faces") if patch}
        merge(self._scene, patch)
        for event in filter(None, map(self._seen, moment.events)):
            self._log(event, frame, before or self._scene)
        if changes := self._changes(patch, moment):
            frame["set"] = changes
        if frame:
            number = moment.entry.at["n"] if self._counts_all else len(self.frames)
            self.frames.append({"n": number, **frame})

    def _seen(self, event: Event) -> Event | None:
        return seen_by(None if self._viewer == REFEREE else self._viewer, event)

    def _patch(self, moment: Moment) -> Scene:
        source, viewer = self._source, self._viewer
        shown: Mapping[str, Scene] = moment.entry.lines[-1].get("shown", {})
        if viewer == REFEREE or not source.secrets:
            patch = shown.get(REFEREE, {}) | moment.table
        else:
            patch = shown.get(viewer, {}) if source.has_views else self._own(moment.table)
        result = moment.entry.lines[-1].get("changes", {}).get("result")
        return patch | {"score": result["scores"]} if result else patch

    def _own(self, table: Scene) -> Scene:
        """For a record with no views: the side's own units and hand, which it surely knew."""
        units, side = self._source.units, self._viewer
        return {
            "units": {
                id: entry and [*entry[:2], *(m for m in entry[2:] if SECRET not in m)]
                for id, entry in table.get("units", {}).items()
                if units[id].side == side
            },
            "hexes": {
                label: markers and [name for name in markers if SECRET not in name]
                for label, markers in table.get("hexes", {}).items()
            },
            "hands": {
                key: hand if hand is None or hand[0] == side else hand[:2]
                for key, hand in table.get("hands", {}).items()
            },
        }

    def _changes(self, patch: Scene, moment: Moment) -> Scene:
        """The page's own patch, which has only what looks different."""
        scene, gallery, board = self._scene, self._gallery, self._source.board
        pieces: dict[str, Any] = {}
        for id in {**patch.get("units", {}), **patch.get("faces", {})}:
            entry = scene["units"].get(id)
            place = entry and (entry[0] if entry[0].startswith(BOX) else board[entry[0]].label)
            pieces[id] = [place, self._look(id, scene)] if entry else None
        hexes = [*patch.get("hexes", ()), *(() if self.frames else gallery.objectives)]
        result = moment.entry.lines[-1].get("changes", {}).get("result") or {}
        cards = (str(card) for hand in patch.get("hands", {}).values() for card in (hand or ())[2:])
        wanted: Scene = {
            "pieces": pieces,
            "backs": {
                board[label].label: entry and [gallery.back(entry[0]), min(int(entry[1]), 99)]
                for label, entry in patch.get("face_down", {}).items()
            },
            "hexes": {
                board[label].label: gallery.hex(label, scene["hexes"].get(label, ()))
                for label in hexes
            },
            "hands": {
                key: [str(hand[0]), min(int(hand[1]), 99), *map(str, hand[2:])] if hand else None
                for key, hand in patch.get("hands", {}).items()
            },
            "cards": {card: gallery.painter.style.glossary.get(card) for card in cards},
            "status": {key: text and str(text) for key, text in patch.get("status", {}).items()},
            "score": {key: n and float(n) for key, n in patch.get("score", {}).items()},
            "losses": self._losses(moment.events),
            "clock": {"turn": moment.turn, "phase": moment.phase},
            "result": {"level": result.get("level"), "winner": result.get("winner")},
        }
        changes = {
            name: differing
            for name, table in wanted.items()
            if (differing := {k: v for k, v in table.items() if self._shown[name].get(k) != v})
        }
        merge(self._shown, changes)
        return changes

    def _look(self, id: str, scene: Scene) -> int:
        _, steps, *markers = scene["units"][id]
        face = scene["faces"].get(id)
        return self._gallery.look(id, int(steps), markers, face and str(face))

    def _losses(self, logged: Sequence[Event]) -> dict[str, float]:
        """The strength that each side has lost, as far as the viewer knows."""
        found = {}
        for number, event in enumerate(logged):
            facts = event["facts"]
            if event["kind"] != events.TALLY.name or facts["account"] != "lost":
                continue
            if self._knows_of(facts["side"], logged[number + 1 : number + 2]):
                self._lost[facts["side"]] += facts["amount"]
                found[facts["side"]] = round(self._lost[facts["side"]], 2)
        return found

    def _knows_of(self, side: str, following: Sequence[Event]) -> bool:
        """An enemy's loss counts only if the viewer then sees which unit took it."""
        source, viewer = self._source, self._viewer
        if viewer == REFEREE or not source.secrets or side in source.team(viewer):
            return True
        return any(
            event["kind"] in _LOSSES and id in source.units and source.units[id].side == side
            for event in filter(None, map(self._seen, following))
            for id in names(event["facts"], "unit")
        )

    def _log(self, event: Event, frame: Frame, before: Scene) -> None:
        for line in self._teller.lines([event]):
            depth = (len(line) - len(line.lstrip(" "))) // 2
            frame.setdefault("log", []).append([depth, _UNNAMED.sub(_counted, line.lstrip(" "))])
        if "text" not in event:
            return
        if event["kind"] == events.PHASE.name:
            side, phase = event["facts"]["side"], event["facts"]["phase"]
            words = phase_heading(side, phase) if side else phase
            self._when = {"turn": event["facts"]["turn"], "phase": words}
        arrows = list(self._moves(event))
        if combats.opens(event):
            arrows += self._open(event, before)
            frame["log"][-1].append(len(self.combats) - 1)
        elif self._combat is not None and event["depth"] < 2:
            rolled = any(row["kind"] == "roll" for row in self._combat["rows"])
            if rolled or arrows or not event["depth"]:
                self._combat = None
        if self._combat is not None:
            cited = self._source.display.style.modifier_rules.get(event["kind"])
            self._combat["rows"] += map(self._dressed, combats.rows(event, cited))
            self._combat["last"] = len(self.frames)
        if arrows:
            frame.setdefault("arrows", []).extend(arrows)

    def _dressed(self, row: combats.Row) -> combats.Row:
        """A row with its frame and, for a roll, its drawings and the meaning of its codes."""
        if row["kind"] == "roll":
            codes = [row["result"], *(face for face in row["dice"] if "-" in face)]
            words = (meaning(code, self._source.display.style) for code in codes)
            row["meaning"] = " ".join(filter(None, words))
            row["art"] = list(map(self._gallery.die, row["dice"]))
        return row | {"frame": len(self.frames)}

    def _hexes(self, labels: Sequence[str]) -> list[str]:
        return [hex.label for hex in map(self._source.board.find, labels) if hex is not None]

    def _moves(self, event: Event) -> Iterator[list[Any]]:
        facts, units = event["facts"], self._source.units
        path, movers = self._hexes(names(facts, "path")), names(facts, "units", "unit")
        for id in movers if path else ():
            self._places[id] = path[-1]
        if len(set(path)) > 1:
            unnamed = self._scene["face_down"].get(path[-1], [None])[0]
            side = next((units[id].side for id in movers if id in units), unnamed)
            yield ["retreat" if event["kind"] in _WITHDRAWALS else "move", side, *path]

    def _open(self, event: Event, before: Scene) -> list[list[Any]]:
        """Start a combat's panel, and give its arrows."""
        attackers, defenders, labels = combats.parties(event)

        def looks(ids: Sequence[str]) -> list[int]:
            scenes = ((id, before if id in before["units"] else self._scene) for id in ids)
            return [self._look(id, scene) for id, scene in scenes if id in scene["units"]]

        def places(ids: Sequence[str]) -> list[str]:
            known = (self._places.get(id) or self._scene["units"].get(id, [""])[0] for id in ids)
            return list(dict.fromkeys(self._hexes(list(known))))

        # A `target` may be a unit or a hex, and a unit's id may look like a label.
        defenders = [id for id in defenders if id in self._source.units]
        targets = self._hexes([label for label in labels if label not in defenders])
        there = (id for id, entry in before["units"].items() if entry[0] in targets)
        defenders = defenders or sorted(set(there) - set(attackers))
        self._combat = {
            "frame": len(self.frames), "title": combats.words(event), "rule": event["rule"],
            "attackers": looks(attackers), "defenders": looks(defenders), "rows": [],
            "when": self._when,
        }  # fmt: skip
        self.combats.append(self._combat)
        return [
            ["attack", len(self.combats) - 1, *origin, target]
            for target in targets or places(defenders)
            for origin in [[hex] for hex in places(attackers) if hex != target] or [[]]
        ]
