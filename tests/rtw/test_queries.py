"""What the parts answer: a unit's reach, a forecast, the hexes in supply and the verdict."""

from collections import Counter
from fractions import Fraction

import pytest

from hexwar_core.api import give, stock
from rtw.will import WILL
from staging import offered, play

from .helpers import FIELD, PLAIN, stage, war


def labels(hexes):
    return set(map(str, hexes))


@pytest.mark.parametrize(
    ("unit", "verb"), [("Nizam-1", "force"), ("Redif-1", "march"), ("Fleet", "sail")]
)
def test_a_units_reach_is_what_it_is_offered_in_the_game_and_in_a_view(unit, verb):
    units = {PLAIN: "Nizam-1", "3523": "Fleet", "2621": "8-Corps", "2519": "9-Corps"}
    state = stage(units, "Movement", "turkey", boxes={"holding": "Redif-1"}, hidden="9-Corps")
    games = state.game, state.view("turkey").game
    reaches = [labels(stock.destinations(game, game.unit(unit))) for game in games]
    assert reaches[0] == reaches[1] == offered(play(state, f"select {unit}"), verb) != set()


def test_a_unit_that_has_joined_a_force_has_the_reach_of_the_force():
    state = play(stage({"3002": "8-Corps Cossacks-1"}, "Movement"), "select Cossacks-1")
    cossacks = state.game.unit("Cossacks-1")
    assert "3011" in labels(stock.destinations(state.game, cossacks))
    reach = labels(stock.destinations(play(state, "join 8-Corps").view("russia").game, cossacks))
    assert "3008" in reach and "3009" not in reach


def forecast(units, **rest):
    state = stage(units, "Combat", **rest)
    game, before = state.game, state.digest()
    origin, target = (game.board[label] for label in units)
    chances = stock.forecast(game, stock.combat_for(game, [target], game.stack(origin)))
    assert (sum(chances.values()), state.digest()) == (1, before)
    return chances


def test_the_forecast_of_one_cf_against_one():
    # Every marker but 0 and 0-I takes the attacker's only CF, and he never fires.
    chances = forecast({PLAIN: "8-Corps:1", FIELD: "Nizam-1:1"})
    assert sum(p for o, p in chances.items() if o.attacker.steps == 1) == Fraction(28, 30)
    assert sum(p for o, p in chances.items() if o.winner == "defender") == Fraction(28, 30)


@pytest.mark.parametrize("shift", [0, 3])
def test_the_forecast_is_near_the_exact_odds(shift):
    options = {"combat.shift": shift}
    chances = forecast({PLAIN: "8-Corps", FIELD: "Nizam-1"}, options=options)
    sampled, exact = Counter(), Counter()
    for outcome, chance in chances.items():
        sampled["wins"] += chance * (outcome.winner == "attacker")
        sampled["A"] += chance * outcome.attacker.steps
        sampled["D"] += chance * outcome.defender.steps
    # `odds` walks all 900 pairs of markers, with no units. A result is like "attacker wins, A1 D2".
    for result, chance in war(options).odds(4, 2)[1].items():
        exact["wins"] += chance * result.startswith("attacker")
        exact.update({loss[0]: chance * int(loss[1:]) for loss in result.split()[-2:]})
    assert {k: float(n) for k, n in sampled.items()} == pytest.approx(
        {k: float(n) for k, n in exact.items()}, abs=0.15
    )


def test_a_forecast_knows_that_an_invested_fortress_may_yield():
    units = {"1713": "8-Corps Siege-1", "1712": "Nizam-1"}
    by_siege = {"honours_need_siege": True}
    codes = [
        {outcome.code for outcome in forecast(units, options=by_siege | {"supply.enabled": traced})}
        for traced in (True, False)
    ]
    assert "honours of war" in codes[0] - codes[1]


def test_the_hexes_in_supply_end_six_hexes_from_a_depot():
    game = stage({"6013": "2-Div", "5913": "3-Div Cheta-1"}, "Movement").game
    supplied = labels(stock.supplied_hexes(game, game.unit("2-Div")))
    assert "6013" in supplied and "5913" not in supplied
    assert [stock.in_supply(game, game.unit(id)) for id in ("3-Div", "Cheta-1")] == [False, True]


@pytest.mark.rule("base.victory")
@pytest.mark.parametrize(
    ("towns", "broken", "winner", "cause"),
    [
        ("", "", "turkey", ""),
        ("Adrianople Kars Erzerum Plevna", "", None, ""),
        ("Constantinople", "", "russia", "Constantinople"),
        ("", "turkey", "russia", "will"),
        ("Adrianople Kars Erzerum Plevna Shipka Sofia Varna", "russia", "turkey", "will"),
    ],
)
def test_the_verdict_includes_the_outright_victories(towns, broken, winner, cause):
    state = stage({}, "Movement")
    give(state.game, "russia", [state.game.board[name] for name in towns.split()])
    if broken:
        state.game[WILL.of(broken)] = 0
    result = stock.verdict(state.game)
    assert (result.winner, state.result) == (winner, None)
    assert cause in result.level and (":" in result.level) == bool(cause)
