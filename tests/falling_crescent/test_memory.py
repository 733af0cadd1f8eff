"""The answers that the rules cache are those that they would work out afresh."""

import pickle
from random import Random

import pytest

from falling_crescent import fog, leaders, railways, supply, zones
from hexwar_core.api import stock
from staging import play

from .helpers import BRITISH_MOVE, crescent, points, stage


def answers(game):
    return [
        supply.turkish_supply(game),
        supply.british_supply(game),
        leaders.commanded_by_hq(game),
        *(zones.zones_for(game, game.unit(id)) for id in ("13-Cav", "19-Bde", "T7-1")),
        *(railways.obstacles(game, army) for army in ("british", "turkish")),
        *(fog.unseen(game, side) for side in game.sides),
        *(stock.destinations(game, unit) for unit in list(game.units())[:1]),
    ]


@pytest.mark.parametrize(("scenario", "players"), [("without_lawrence", 2), ("damascus", 3)])
def test_a_game_that_keeps_nothing_gives_the_same_answers(scenario, players):
    state, rng = crescent({"players": players}).start(scenario, seed=1, events=()), Random(1)
    for _ in range(600):
        state.apply(rng.choice(state.legal_actions()))
        afresh = state.clone().game
        afresh._position.detach()
        assert answers(state.game) == answers(afresh)


def test_a_state_with_kept_answers_can_be_pickled():
    state = play(
        stage("19-Bde 3229, T7-1 3228, T7-2 3230, 21-Bde 3430", BRITISH_MOVE), "select 21-Bde; done"
    )
    assert points(pickle.loads(pickle.dumps(state)), "19-Bde") == 3
