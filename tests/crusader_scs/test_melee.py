"""Crowded fights in awkward corners, played at random: they must end, and end legally."""

from random import Random

import pytest

from crusader_scs.counters import is_rommel
from crusader_scs.invariants import invariants
from hexwar_core.api import stock

from .helpers import crusader, stage

CORNERS = ["01.01", "57.13", "19.32", "55.20", "27.23", "61.10"]
OPTIONS = [
    {},
    {"stacking.delta": -2, "combat.shift": 3},
    {"stacking.delta": -1, "zoc.kind": "rigid", "fog.enabled": True},
    {"zoc.kind": "locking", "combat.shift": -3},
    {"zoc.kind": "none", "combat.shift": 5},
]


def crowd(options, rng):
    game = crusader(options)
    limit = 3 + options.get("stacking.delta", 0)
    pools = {
        side: [u for u in game.units if u.side == side and not is_rommel(u)] for side in game.sides
    }
    units = {}
    for hex in (
        game.board.within(game.board[rng.choice(CORNERS)], 2) & game.charts.mobility.passable
    ):
        side = rng.choice(game.sides)
        for _ in range(rng.randint(0, limit)):
            units[pools[side].pop(rng.randrange(len(pools[side]))).id] = hex.label
            if side == "axis" and rng.random() < 0.3:
                units["Rommel"] = hex.label
    return units


def melee(options, seed):
    rng = Random(seed)
    phase, side = rng.choice(["Movement", "Barrage", "Combat"]), rng.choice(["allied", "axis"])
    state = stage(crowd(options, rng), phase, side, options=options, turn=11, air=(2, 2), seed=seed)
    while state.to_act:
        assert list(invariants(state.game)) == []
        if state.decision == "target":
            assert stock.overstacked(state.game) == []
        legal = list(state.legal_actions())
        eager = [a for a in legal if a.verb.name in ("target", "overrun") or a.text == "trade 0"]
        state.apply(rng.choice(eager or legal))
    return state


@pytest.mark.rule("scs.retreat", "scs.advance", "3.0c")
def test_a_melee_has_no_dead_end_and_no_combat_leaves_a_hex_overstacked():
    ends = [melee(OPTIONS[seed % len(OPTIONS)], seed) for seed in range(100)]
    kinds = {event.kind for state in ends for event in state.events}
    assert {"retreated", "advanced", "traded"} <= kinds
