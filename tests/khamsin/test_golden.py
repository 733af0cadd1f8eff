"""A whole game, to notice any change in what is legal. It says nothing about what is right.

Each line of `golden.txt` is a side, its number of legal actions, and the action that it took. After
a change to the rules or the data that you meant, write it anew:

    python tests/khamsin/test_golden.py
"""

from pathlib import Path
from random import Random

import hexwar_core
from khamsin.bot import KhamsinBot

GOLDEN = Path(__file__).with_name("golden.txt")
SEED = 4


def test_the_golden_playthrough(game):
    state = game.start(seed=SEED)
    *lines, ending = GOLDEN.read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        side, count, action = line.split(" ", 2)
        assert (number, state.to_act, len(state.legal_actions())) == (number, side, int(count))
        state.apply(action)
    assert f"{state.result.level} {state.digest()}" == ending


def playthrough():
    """The bots play, but some REACTs are left to chance so that every choice occurs."""
    state, rng = hexwar_core.load("khamsin").start(seed=SEED), Random(SEED)
    bots = {side: KhamsinBot() for side in state.game.sides}
    while side := state.to_act:
        actions = state.legal_actions()
        wayward = state.decision == "react" and rng.random() < 0.3
        action = rng.choice(actions) if wayward else bots[side].choose(state.view(side), actions)
        yield f"{side} {len(actions)} {action}\n"
        state.apply(action)
    yield f"{state.result.level} {state.digest()}\n"


if __name__ == "__main__":
    GOLDEN.write_text("".join(playthrough()), encoding="utf-8")
