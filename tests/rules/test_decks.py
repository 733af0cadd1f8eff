"""Decks, in a game where each side in turn plays a card, may be answered, and draws."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from scipy.stats import chisquare

import hexwar_core as hexwar

CARDS = {"ace": 1, "king": 2, "queen": 3, "jack": 4}
GAME = f"""
from hexwar_core.api import *

DECK = Deck("deck", lambda game: {CARDS}, "1")
PLAY = Verb("play", {list(CARDS)})

class Settings(Options):
    fog: FogOptions = FogOptions(enabled=True)

async def draw(game):
    for side in game.sides:
        while DECK.hand_size(game, side) < 2:
            await DECK.draw(game, side)

async def trick(game):
    for side in game.sides:
        offers = [PLAY.among(sorted(set(DECK.hand(game, side))))]
        choice = await game.choose(side, "card", lambda: offers, always_ask=True)
        DECK.discard(game, side, choice.argument)

def load(data, options):
    board = Board(Layout(), {{(1, 1): "clear"}})
    scenarios = [Scenario(name="one", last_turn=50)]
    return Components(board=board, units=[], scenarios=scenarios, charts=DECK)

@hookimpl
def hexwar_game():
    return GameDefinition(
        name="tricks", title="Tricks", sides=("north", "south"), scenarios=("one",), load=load,
        sequence=Turns(Phase("Draw", draw), Phase("Trick", trick)), options=Settings,
        secrets=lambda options: HiddenHands(DECK) if options.fog.enabled else None,
    )
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    file = tmp_path_factory.mktemp("decks") / "tricks.py"
    file.write_text(GAME)
    return file


@pytest.fixture(scope="module")
def game(path):
    return hexwar.load(path)


def holding(game, north, south):
    def prepare(table):
        for side, titles in (("north", north), ("south", south)):
            for title in titles.split():
                game.charts.give(table, side, title)

    return game.position(phase="Trick", prepare=prepare)


def drawn(events):
    return [event.facts["card"] for event in events if event.kind == "drew"]


def test_a_draw_weighs_each_title_by_the_copies_left(game):
    state = game.start(chance="manual")
    state.apply("roll ace")
    state.apply("roll jack")
    odds = {action.argument: chance for action, chance in state.chance_outcomes()}
    assert odds == {"king": Fraction(2, 8), "queen": Fraction(3, 8), "jack": Fraction(3, 8)}


def test_seeded_draws_are_a_fair_shuffle(game):
    deals = [drawn(game.start(seed=seed).events) for seed in range(600)]
    for place in (0, 3):
        seen = Counter(deal[place] for deal in deals)
        expected = [60 * copies for copies in CARDS.values()]
        assert chisquare([seen[title] for title in CARDS], expected).pvalue > 0.001


def test_the_pile_runs_out_in_one_order_whatever_is_played_and_is_then_reshuffled(game):
    orders = []
    for pick in (0, -1):
        state = game.start(seed=3)
        while state.turn < 5:
            state.apply(state.legal_actions()[pick])
        orders.append(drawn(state.events)[:10])
        assert [event.kind for event in state.events].count("reshuffled") == 1
        assert game.charts.pile(state.game).total() == 6
    assert orders[0] == orders[1]
    assert Counter(orders[0]) == CARDS


def test_a_side_sees_only_its_own_draws_unless_the_game_has_no_secrets(game, path):
    state = game.start(seed=1)
    assert drawn(state.view("south").events) == drawn(state.events)[2:]
    assert game.charts.hand(state.view("south").game, "north") == []
    assert game.charts.hand_size(state.view("south").game, "north") == 2
    state = hexwar.load(path, options={"fog.enabled": False}).start(seed=1)
    assert drawn(state.view("south").events) == drawn(state.events)


def test_a_sample_keeps_the_card_just_played_and_depends_on_no_secret(game):
    guesses = []
    for north in ("jack ace", "jack jack"):
        state = holding(game, north, "king king")
        state.apply("play jack")
        samples = [state.view("south").sample(Random(n)) for n in range(300)]
        guesses.append([tuple(game.charts.hand(twin.game, "north")) for twin in samples])
    assert guesses[0] == guesses[1]
    seen = Counter(guesses[0])
    counts = [seen["ace",], seen["queen",], seen["jack",]]
    assert chisquare(counts, [300 / 7, 900 / 7, 900 / 7]).pvalue > 0.001


def test_a_card_that_is_not_there_is_refused(game):
    with pytest.raises(hexwar.HexwarError, match='no "ace" left'):
        holding(game, "ace", "ace")
    with pytest.raises(hexwar.HexwarError, match='Did you mean "king"'):
        holding(game, "kong", "")
    with pytest.raises(hexwar.HexwarError, match='holds no "ace"'):
        game.charts.discard(holding(game, "king", "king").game, "north", "ace")
