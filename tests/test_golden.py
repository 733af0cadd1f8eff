"""A whole campaign between random bots, to notice any change in what is legal.

A game's `golden.json` holds the number of legal actions at each decision, and the final digest. It
says nothing about what is right. After a change to the rules or the data that you meant, write it
anew:

    python tests/test_golden.py GAME
"""

import json
import sys
from itertools import zip_longest
from pathlib import Path

import pytest

import hexwar_core
from hexwar_core.bots.base import RandomBot

GAMES = ["crusader_scs", "falling_crescent", "rtw"]
SEED = 3


def golden_file(name):
    return Path(__file__).parent / name / "golden.json"


def playthrough(name):
    counts = {}

    class Counting(RandomBot):
        def choose(self, view, actions):
            counts.setdefault(f"turn {view.game.turn}, {view.game.phase}", []).append(len(actions))
            return super().choose(view, actions)

    outcome = hexwar_core.play(name, "campaign", SEED, bots=Counting)
    return {
        **{phase: " ".join(map(str, numbers)) for phase, numbers in counts.items()},
        "result": outcome.level,
        "digest": outcome.digest,
    }


@pytest.mark.parametrize("name", GAMES)
def test_the_golden_playthrough(name):
    golden = json.loads(golden_file(name).read_text(encoding="utf-8"))
    for now, then in zip_longest(playthrough(name).items(), golden.items()):
        assert now == then, "If you meant this change, see the top of this file."


if __name__ == "__main__":
    if len(sys.argv) != 2 or (name := sys.argv[1]) not in GAMES:
        sys.exit(f"Name one of: {', '.join(GAMES)}.")
    golden_file(name).write_text(json.dumps(playthrough(name), indent=1) + "\n", encoding="utf-8")
