"""A whole game of each system, replayed from stored actions, to notice any change in the rules.

Each file here has the actions (`> move 27.23`) and, at the end of each phase, what has changed in
the position: places, steps, lasting markers and the score. It says nothing about what is right.
After a change that you meant, keep the actions and write the positions again:

    python tests/golden/test_golden.py GAME

Bots take over from the first action that is no longer legal. Read the diff before you commit it.
"""

import sys
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

import hexwar_core as hexwar
from hexwar_core.bots.lookup import assign, seat
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.state import codec_of

HERE = Path(__file__).parent
GAMES = {name: name for name in ("crusader_blocks", "crusader_scs", "falling_crescent", "khamsin")}
GAMES |= {"rtw": "rtw", "game_file": HERE.parent / "gamefile" / "version_1"}
SEED = 3


def entries(game, position):
    """What a player would see on the table, by name."""
    codec = codec_of(game)
    tables = codec.changes(codec.blank(), position)
    found = {id: f"{place} {steps}" for id, (place, steps) in tables.get("units", {}).items()}
    for key, change in (tables.get("marks", {}) | tables.get("hex_marks", {})).items():
        if not key.startswith(("phase:", "turn:")):
            found |= {f"{key} on {name}": "yes" for name in change.get("on", ())}
    scores = game._definition.score(Play(game, game.scenario(), position.copy()))
    return found | {f"score of {side}": str(points) for side, points in scores.items()}


@contextmanager
def noting_phases(game, lines):
    """Add lines at the end of each phase."""
    expire, before = Position.expire, {}

    def note(position, scope):
        if scope == "phase":
            now = entries(game, position)
            changed = [key for key in sorted({*before, *now}) if before.get(key) != now.get(key)]
            if changed:
                lines.append(f"turn {position.turn}, {position.side or 'both'}, {position.phase}")
                lines.extend(f"  {key}: {now.get(key, 'no')}" for key in changed)
            before.clear()
            before.update(now)
        return expire(position, scope)

    with patch.object(Position, "expire", note):
        yield


def transcript(game, actions):
    lines = []
    with noting_phases(game, lines):
        state = game.start(seed=SEED)
        for action in actions:
            if state.result is not None or action not in state.legal_actions():
                return [*lines, f"{action} is not legal"]
            lines.append(f"> {action}")
            state.apply(action)
    return [*lines, str(state.result)]


def stored(name):
    path = HERE / f"{name}.txt"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return lines, [line[2:] for line in lines if line.startswith("> ")]


@pytest.mark.parametrize("name", GAMES)
def test_the_stored_actions_lead_to_the_same_positions(name):
    lines, actions = stored(name)
    assert actions
    played = transcript(hexwar.load(GAMES[name]), actions)
    for number, (now, then) in enumerate(zip_longest(played, lines), 1):
        assert now == then, f"{name}.txt, line {number}. If you meant this, see {__file__}."


def complete(game, actions):
    """The actions while they are legal, then the bots'. Some are random, to reach odd rules."""
    state, rng = game.start(seed=SEED), Random(SEED)
    for action in actions:
        if state.result is not None or action not in state.legal_actions():
            break
        state.apply(action)
        yield action
    bots = seat(game, assign(game, "heuristic"), SEED)
    while side := state.to_act:
        legal = state.legal_actions()
        action = rng.choice(legal) if rng.random() < 0.05 else None
        action = str(action or bots[side].choose(state.view(side), legal))
        state.apply(action)
        yield action


if __name__ == "__main__":
    if len(sys.argv) != 2 or (name := sys.argv[1]) not in GAMES:
        sys.exit(f"Name one of: {', '.join(GAMES)}.")
    game = hexwar.load(GAMES[name])
    lines = transcript(game, list(complete(game, stored(name)[1])))
    (HERE / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
