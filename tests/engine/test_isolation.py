"""Nothing that a bot is given is shared with the real game, and caches stay bounded."""

import gc
import weakref
from contextlib import suppress
from random import Random

import pytest

from hexwar_core.api import Costs, Mobility, Phase, Secrets, Var, Verb, cached
from toys import race_with, texts

PLAN = Var("plan", "", secret=True)
PICK = Verb("pick", ["a", "b", "c"])


@cached
def red_units(game):
    return list(game.units("red"))


@cached
def hares_plan(game):
    return game[PLAN.of("hare")]


@pytest.mark.parametrize("copy_of", [lambda v: v.game, lambda v: v.sample(Random(0)).game])
def test_changing_a_cached_answer_touches_no_other_copy(skirmish, copy_of):
    state = skirmish.start(seed=1)
    expected = list(red_units(state.game))
    red_units(copy_of(state.view("red"))).clear()
    assert red_units(state.game) == red_units(state.view("blue").game) == expected != []


def test_a_cached_answer_does_not_carry_a_secret_into_a_view():
    game = race_with(secrets=lambda options: Secrets())
    state = game.position(
        {"hare": "0101"}, prepare=lambda game: game.__setitem__(PLAN.of("hare"), "dash")
    )
    assert hares_plan(state.game) == hares_plan(state.view("hare").game) == "dash"
    assert hares_plan(state.view("tortoise").game) == ""


def test_a_cached_path_search_cannot_be_narrowed_for_its_next_user():
    board = race_with().board
    mobility, start = Mobility(board, Costs({"clear": 1})), board["0501"]
    with suppress(AttributeError):
        mobility.reach(start, 1).hexes &= board.none
    assert set(mobility.reach(start, 1).hexes) == {start, *start.neighbours}


def test_changing_a_views_context_offers_and_events_touches_nothing():
    async def pick(game):
        left, taken = ["a", "b"], [["x"]]
        await game.choose("hare", "pick", lambda: [PICK.among(left)], taken=taken)

    state = race_with(PICK, sequence=Phase("Picking", pick)).start(seed=1)
    view, log = state.view("hare"), [event.text for event in state.events]
    view.context["taken"][0].clear()
    view.legal_actions().arguments(PICK).reverse()
    view.events[0].facts["heading"] = "changed"
    assert state.view("tortoise").context == {"taken": [["x"]]}
    assert texts(state) == ["pick a", "pick b"]
    assert [event.text for event in state.events] == log


def test_changing_a_views_result_touches_nothing():
    state = race_with().start(seed=1)
    while state.result is None:
        state.apply("walk")
    state.view("hare").result.scores.clear()
    assert state.result.scores == {"hare": 4, "tortoise": 4}


def test_selecting_units_by_new_lambdas_takes_bounded_memory(skirmish):
    game, alive = skirmish.start(seed=1).game, weakref.WeakSet()
    for steps in range(3000):
        alive.add(test := lambda unit, steps=steps: unit.steps == steps)
        assert list(game.such_that(test)) == list(filter(test, skirmish.units))
    gc.collect()
    assert len(alive) < 1000
