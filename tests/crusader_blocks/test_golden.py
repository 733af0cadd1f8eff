"""A whole battle between random bots, to notice any change in what is legal.

`golden.json` holds the number of legal actions at each decision, by turn. It says nothing about
what is right. After a change to the rules or the data that you meant, write it anew:

    python tests/crusader_blocks/test_golden.py
"""

import json
from collections import defaultdict
from pathlib import Path

import hexwar_core as hexwar
from hexwar_core.engine.chance import keyed

GOLDEN = Path(__file__).with_name("golden.json")
SEED = 1


def playthrough():
    state, counts = hexwar.load("crusader_blocks").start(seed=SEED), defaultdict(str)
    while state.result is None:
        actions = state.legal_actions()
        counts[f"turn {state.turn}"] += f" {len(actions)}"
        # Ending a phase only when nothing else is left makes the armies meet.
        busy = [action for action in actions if str(action) not in ("end", "done")] or actions
        state.apply(busy[keyed(SEED, state.decisions) % len(busy)])
    turns = {turn: numbers.strip() for turn, numbers in counts.items()}
    return turns | {"result": state.result.level, "digest": state.digest()}


def test_the_golden_playthrough():
    assert playthrough() == json.loads(GOLDEN.read_text(encoding="utf-8"))


if __name__ == "__main__":
    GOLDEN.write_text(json.dumps(playthrough(), indent=1) + "\n", encoding="utf-8")
