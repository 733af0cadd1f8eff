"""Unseen units, and the `secrets` check on toy games that each leak in one way."""

from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.api import (
    HIDDEN,
    MOVE,
    InOrder,
    Marker,
    Secrets,
    UnseenUnits,
    Var,
    dice,
)
from toys import race, race_with

LAIR, TIRED, MOOD = dice(1, 20), Marker("tired"), Var("mood", 0)


class Burrow(UnseenUnits):
    """The hare never sees the tortoise."""

    def hidden(self, game, side):
        return game.group([game.unit("tortoise")] if side == "hare" else [])

    def guess(self, game, known, side, rng):
        for unit in game.in_box(HIDDEN):
            game.put(unit, game.board[f"{rng.randint(1, 20):02}02"])


class Peeking(Burrow):
    """Its guess leans on the truth."""

    def deal(self, game, known, side, rng):
        if side == "hare":
            tortoise = game.unit("tortoise")
            game.put(tortoise, game.board[f"{game.hex(tortoise).column % 20 + 1:02}02"])
            game.mark(tortoise, TIRED, False)


class Idle(Secrets):
    hidden, censor = Burrow.hidden, lambda self, game, side: Burrow().censor(game, side)


async def hide(game):
    tortoise = game.unit("tortoise")
    column = await game.roll(LAIR, "lair", seen_by=["tortoise"])
    game.enter(tortoise, game.board[f"{column:02}02"], "1", seen_by=["tortoise"])
    game.enter(game.unit("hare"), game.board["0101"], "1")
    game.mark(tortoise, TIRED)
    game[MOOD.of(tortoise)] = 3


def anywhere(game):
    return game.board.all


def round_the_tortoise(game):
    return game.board.all - game.occupied("tortoise")


def with_a_telling_excuse(game):
    lane = game.board.set(hex for hex in game.board.all if hex.row == 1)
    free = game.board.all.unless(game.occupied("tortoise"), "2", "is taken")
    return free.only(lane, "2", "is out of the lane")


def hunt(secrets, hexes=anywhere):
    async def search(game):
        await game.choose("hare", "search", lambda: [MOVE.among(hexes(game))])

    sequence = InOrder(hide, search, search, race.judge)
    return race_with(sequence=sequence, secrets=lambda options: secrets)


def test_an_unseen_unit_leaves_no_place_marker_variable_or_event():
    state = hunt(Burrow()).start(seed=1)
    own, other = (state.view(side) for side in ("tortoise", "hare"))
    assert (own.to_dict()["vars"], own.to_dict()["units"][1]["markers"]) == (
        {"mood.tortoise": 3},
        ["tired"],
    )
    assert (other.to_dict()["vars"], len(other.to_dict()["units"])) == ({}, 1)
    assert [(event.text, event.seen_by) for event in other.events] == [
        ("Hare arrives at 0101 (1)", None)
    ]
    assert [event.seen_by for event in own.events] == [None] * 3


def test_samples_are_the_same_wherever_the_unit_really_is():
    states = [hunt(Burrow()).start(seed=seed) for seed in range(4)]
    assert len({state.digest() for state in states}) > 1
    assert len({state.view("hare").sample(Random(1)).digest() for state in states}) == 1
    assert len({states[0].view("hare").sample(Random(n)).digest() for n in range(4)}) > 1


@pytest.mark.parametrize(
    ("secrets", "hexes", "fault"),
    [
        (Burrow(), anywhere, None),
        (Burrow(), round_the_tortoise, "hare can tell secrets from its legal actions"),
        (Burrow(), with_a_telling_excuse, "hare can tell secrets from its refusals"),
        (Peeking(), anywhere, "depend on the true secrets"),
        (Idle(), anywhere, "there is no `deal`"),
    ],
)
def test_the_secrets_check_fails_on_each_kind_of_leak(secrets, hexes, fault):
    report = hexwar.check(hunt(secrets, hexes), n=3, workers=1)
    failed = {check.name: check.detail for check in report.checks if not check.passed}
    assert list(failed) == (["secrets"] if fault else [])
    assert fault is None or fault in failed["secrets"]
