from collections import Counter
from itertools import combinations_with_replacement, product
from math import factorial, prod
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.lab.experiments.tournament import _arms
from hexwar_core.lab.stats import intervals
from hexwar_core.match.setup import Setup
from toys import race_with

RACE = str(Path(__file__).parents[1] / "toys" / "race.py")
BOTS = """
class Walker:
    def choose(self, view, actions):
        return "walk"

class Dasher:
    def choose(self, view, actions):
        return "dash"

class Cheat:
    def choose(self, view, actions):
        return "fly"
"""


@pytest.fixture
def bots(tmp_path):
    (tmp_path / "my.py").write_text(BOTS)
    return {name: f"{tmp_path / 'my.py'}:{name}" for name in ("Walker", "Dasher", "Cheat")}


def test_a_pair_is_scored_as_its_games_went(bots):
    found = hexwar.tournament(RACE, [bots["Dasher"], bots["Walker"]], 200, workers=1)
    (pair,), game = found.pairs, hexwar.load(RACE)
    # Three dashes are 3d6 - 3 hexes, and three walks are 3.
    totals = [sum(dice) - 3 for dice in product(range(1, 7), repeat=3)]
    truth = (sum(total > 3 for total in totals) + totals.count(3) / 2) / 216
    assert pair.low < truth < pair.high and pair.verdict == "higher"
    for side, other in (("hare", "tortoise"), ("tortoise", "hare")):
        seats = {side: bots["Dasher"], other: bots["Walker"]}
        alone = hexwar.simulate(game, 200, bots=seats, workers=1)
        assert pair.by_side[side].mean == (alone.wins[side] + alone.draws / 2) / 200
    assert pair.score == pytest.approx((pair.wins + pair.draws / 2) / 400)
    assert [rating.bot for rating in found.ratings] == ["my.py:Dasher", "my.py:Walker"]


def test_a_lopsided_game_favours_no_bot(duel):
    game = hexwar.load(duel, options={"bonus": 10})
    found = hexwar.tournament(game, ["random", "heuristic"], 40, workers=1)
    for rating in found.ratings:
        assert (rating.by_side["red"].mean, rating.by_side["blue"].mean) == (1, 0)
        assert rating.score == 0.5 and 0.4 < rating.low < 0.5 < rating.high < 0.6


def test_a_forfeit_is_a_loss_and_a_clean_sweep_keeps_an_interval(hexwar_says, bots):
    words = ["tournament", RACE, "--bots", bots["Cheat"], "random", "-n", 10, "--workers", 1]
    found = hexwar_says(*words, "--json")
    best, worst = found["ratings"]
    assert (best["bot"], best["score"], best["high"]) == ("random", 1, 1)
    assert best["low"] == pytest.approx(0.025 ** (1 / 10)) == pytest.approx(1 - worst["high"])
    assert (found["forfeits"], found["failed"]) == ({"my.py:Cheat": 20}, 0)


def test_a_failed_game_takes_the_other_of_its_seed_with_it(tmp_path, hexwar_says, bots):
    # Only a hare that dashes can run off this map.
    short = tmp_path / "short.py"
    crash = '    assert game.side == "tortoise" or hexes < 5\n    here ='
    short.write_text(Path(RACE).read_text().replace("    here =", crash))
    words = ["tournament", short, "--bots", bots["Dasher"], bots["Walker"], "-n", 30, "--json"]
    found = hexwar_says(*words, "--workers", 1, status=1)
    (pair,) = found["pairs"]
    assert 0 < found["failed"] == 30 - pair["n"] and not found["forfeits"]
    assert pair["wins"] + pair["draws"] + pair["losses"] == 2 * pair["n"]


def test_results_depend_on_neither_workers_nor_interruption(hexwar_says, bots, tmp_path):
    words = ["tournament", RACE, "--bots", "random", bots["Walker"], bots["Dasher"], "--json"]
    whole = hexwar_says(*words, "-n", 12, "--workers", 1, "--out", tmp_path / "a")
    hexwar_says(*words, "-n", 5, "--workers", 2, "--out", tmp_path / "b")
    page = tmp_path / "report.html"
    again = hexwar_says(*words, "-n", 12, "--workers", 1, "--out", tmp_path / "b", "--html", page)
    assert again == whole and len(whole["pairs"]) == 3
    assert (tmp_path / "a/games.csv").read_text() == (tmp_path / "b/games.csv").read_text()
    assert "my.py:Dasher" in page.read_text(encoding="utf-8")
    specs = ["random", bots["Walker"], bots["Dasher"]]
    stored = hexwar.tournament(RACE, specs, 12, out=tmp_path / "b", workers=1)
    assert set(stored.cpu_seconds) == {rating["bot"] for rating in whole["ratings"]}


def test_a_bot_plays_all_the_sides_of_its_team():
    class Quitter:
        def choose(self, view, actions):
            raise ValueError("no")

    trio = hexwar.load("falling_crescent", options={"players": 3})
    found = hexwar.tournament(trio, [Quitter, "random"], 1, scenario="samakh", workers=1)
    assert [list(arm.bot_names.values()) for arm in found._study.arms] == [
        ["Quitter", "Quitter", "random"],
        ["random", "random", "Quitter"],
    ]
    assert {side: e.mean for side, e in found.ratings[0].by_side.items()} == {
        "british": 1,
        "turkish": 1,
    }


def test_with_three_teams_each_bot_takes_each_seat_equally_often():
    trio = race_with(sides=("hare", "tortoise", "snail"))
    arms = list(_arms(Setup("race"), trio, {"A": "random", "B": "random"}))
    assert len({arm.variant for arm in arms}) == 6
    seats = Counter(seat for arm in arms for seat in arm.bot_names.items())
    assert seats == dict.fromkeys(product(trio.sides, "AB"), 3)


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        (["random"], "--bots"),
        (["random", "random"], "random"),
        (["random", "human"], "person"),
        (["random", "randum"], "randum"),
    ],
)
def test_bad_fields_are_refused(cli, names, complaint):
    assert complaint in cli("tournament", RACE, "--bots", *names).refusal


def test_the_interval_of_wins_and_losses_is_clopper_and_pearsons():
    found, exact = intervals.score([1] * 7 + [0] * 13), intervals.proportion(7, 20)
    assert (found.low, found.high) == pytest.approx((exact.low, exact.high))


@pytest.mark.parametrize(
    "chances", [(0.02, 0, 0.98), (0.01, 0.84, 0.15), (0.25, 0.5, 0.25), (0, 0.1, 0.9)]
)
def test_the_interval_covers_the_true_score(chances):
    n, covered, truth = 25, 0, chances[1] / 2 + chances[2]
    for values in combinations_with_replacement((0, 0.5, 1), n):
        counts, found = [values.count(value) for value in (0, 0.5, 1)], intervals.score(values)
        if found.low <= truth <= found.high:
            ways = factorial(n) / prod(map(factorial, counts))
            covered += ways * prod(p**k for p, k in zip(chances, counts, strict=True))
    assert covered >= 0.95
