"""A whole campaign between random bots, to notice any change in what is legal.

`golden.json` holds the number of legal actions at each decision, and the final digest. It says
nothing about what is right. After a change to the rules or the data that you meant, write it anew:

    python tests/falling_crescent/test_golden.py
"""

import json
from itertools import zip_longest
from pathlib import Path

import hexwar_core
from hexwar_core.bots.base import RandomBot

GOLDEN = Path(__file__).with_name("golden.json")
SEED = 3


def playthrough():
    counts = {}

    class Counting(RandomBot):
        def choose(self, view, actions):
            counts.setdefault(f"turn {view.game.turn}, {view.game.phase}", []).append(len(actions))
            return super().choose(view, actions)

    outcome = hexwar_core.play("falling_crescent", "campaign", SEED, bots=Counting)
    return {
        **{phase: " ".join(map(str, numbers)) for phase, numbers in counts.items()},
        "result": outcome.level,
        "digest": outcome.digest,
    }


def test_the_golden_playthrough():
    golden = json.loads(GOLDEN.read_text(encoding="utf-8"))
    for now, then in zip_longest(playthrough().items(), golden.items()):
        assert now == then, "If you meant this change, see the top of this file."


if __name__ == "__main__":
    GOLDEN.write_text(json.dumps(playthrough(), indent=1) + "\n", encoding="utf-8")
