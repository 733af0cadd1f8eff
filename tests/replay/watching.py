"""Recorded games, and what the engine itself says of each of their moments."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from hexwar_core import Game
from hexwar_core.records.format import Record
from hexwar_core.replay.page import replay_page

GAMES = {
    "crusader_scs": ("crusader_scs", "small", {"fog.enabled": True}),
    "crusader_blocks": ("crusader_blocks", "small", {}),
    "khamsin": ("khamsin", "small", {}),
    "falling_crescent": ("falling_crescent", "small", {"players": 3}),
    "rtw": ("rtw", "small", {}),
    "new": (None, None, {}),
}
REFEREE = "@"


class Brawler:
    """Makes for the enemy and attacks, so that every game has combats, whatever its bots do."""

    def begin(self, side, seed):
        self._seed = seed

    def choose(self, view, actions):
        if view.decision == "plot":  # a unit that plots its fire cannot move
            return "end"
        rng = Random(f"{self._seed} {view.decisions}")
        verbs = [v for v in actions.verbs if v.name not in ("end", "done", "pass", "leave")]
        verb = verbs[0] if verbs and rng.random() < 0.9 else rng.choice(actions.verbs)
        game, choices = view.game, list(actions.arguments(verb))
        goals = game.enemy_hexes(view.side) or game.board.regions.get("town")
        if verb.takes == "hex" and goals:
            return actions.find(verb, min(choices, key=lambda hex: min(map(hex.distance, goals))))
        return actions.find(verb, rng.choice(choices))


@dataclass
class Watched:
    SEED = 487_213

    game: Game
    record: Record

    def states(self):
        """The engine's one state, at the start and after each decision."""
        state = self.game.start(self.record.header.scenario, self.record.header.seed)
        yield state
        for entry in self.record.entries[1:]:
            state.apply(entry.lines[0]["action"])
            yield state

    @cached_property
    def page(self):
        path = self.record.path.with_suffix(".html")
        path.write_text(replay_page(self.record), encoding="utf-8")
        return path


def on_the_map(state, viewer):
    """Each counter that a viewer sees: its hex, id, steps and values. The rest are only counted."""
    game = state.game if viewer == REFEREE else state.view(viewer).game
    found = Counter()
    for unit in game.units():
        steps = game.steps(unit)
        found[game.hex(unit).label, unit.id, steps, unit.face(steps, game.markers(unit))] += 1
    for hex in game.occupied():
        found[hex.label, None, None, None] += game.face_down(hex)
    return +found


def data_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page)[1])


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def rewritten(lines, path):
    Path(path).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return Record(Path(path))


def without_views(record, path):
    """The record with none of the keys that are optional in its format."""
    lines = lines_of(record.path)
    del lines[0]["display"]
    return rewritten([{k: v for k, v in line.items() if k != "shown"} for line in lines], path)
