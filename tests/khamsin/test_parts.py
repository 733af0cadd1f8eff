"""The shared rules: what they answer here, and that a patch to one reaches play."""

from fractions import Fraction

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Variant, replace_rule, stock, wrap_rule
from khamsin.counters import BRITISH
from khamsin.fire import assault_on
from khamsin.legs import turning_cost
from khamsin.sight import obstacles
from staging import offered, play, where

from .helpers import KILL, loaded, pass_until, shoot, shown, stage

SLOTS = ("stacking", "movement", "combat", "losses", "victory")
FAR = {"M13-1": "4001"}


def patched(patch, units, phase="Movement", **rest):
    game = hexwar.load("khamsin", [Variant("patched", patches=[patch])])
    return game.position(units, phase=phase, side="british", **rest)


def by_code(forecast):
    codes = {outcome.code for outcome in forecast}
    return {code: sum(p for each, p in forecast.items() if each.code == code) for code in codes}


@pytest.mark.parametrize("slot", SLOTS)
def test_no_part_is_lent_or_replaced(slot):
    for host, donor in (("khamsin", "crusader_scs"), ("crusader_scs", "khamsin")):
        with pytest.raises(hexwar.NotApplicable, match=slot):
            hexwar.load(host, options={f"rules.{slot}": donor})


def test_there_are_no_bare_strengths(game):
    with pytest.raises(hexwar.NotApplicable):
        game.odds(2, 1)


def test_a_shot_is_forecast_from_a_sides_view():
    game = stage({"Stuart-1": "0630", "Opel-1": "0625"}, shown=True).view("british").game
    combat = stock.combat_for(game, [game.board["0625"]], [game.unit("Stuart-1")])
    # The machine gun hits on 80, and then destroys a truck on 30 + 30.
    expected = {"destroyed": 0.8 * 0.6, "pinned": 0.8 * 0.4, "no effect": 0.2}
    forecast = stock.forecast(game, combat)
    assert by_code(forecast) == pytest.approx(expected, abs=0.04)
    assert all(each.defender.destroyed == (each.code == "destroyed") for each in forecast)


@pytest.mark.parametrize(("shift", "wins", "dies"), [(0, 40, 20), (1, 50, 10)])
def test_an_assault_is_forecast_exactly(shift, wins, dies):
    game = stage({"Rifles-1": "0626", "Breda": "0625"}, options={"combat.shift": shift}).game
    forecast = stock.forecast(game, assault_on(game, game.unit("Rifles-1"), game.unit("Breda")))
    assert {each.winner: chance for each, chance in forecast.items()} == {
        "attacker": Fraction(wins, 100),
        "defender": Fraction(dies, 100),
        None: Fraction(100 - wins - dies, 100),
    }


def test_a_combat_leaves_out_an_enemy_that_is_hidden():
    game = stage({"Stuart-1": "0630", "PzII": "0620"}, shown=True).game
    combat = stock.combat_for(game, [game.board["0620"]], [game.unit("Stuart-1")])
    assert (combat.defenders, by_code(stock.forecast(game, combat))) == ((), {"no effect": 1})


def test_the_destinations_are_those_of_both_gears():
    state = play(stage({"Matilda": "0634 facing-N", **FAR}), "select Matilda; move 0630")
    reach = set(map(str, stock.destinations(state.game, state.game.unit("Matilda"))))
    assert reach == offered(state, "move") | offered(state, "reverse")
    # Of its 6 points 2 are left, and turning about takes both.
    assert reach - offered(state, "move") == {"0631"}


def test_a_patch_to_the_destinations_binds_both_gears():
    @wrap_rule(stock.destinations)
    def not_south(inner, game, unit):
        return inner(game, unit) - game.board.set([game.board["0631"]])

    state = play(patched(not_south, {"Matilda": "0630 facing-N", **FAR}), "select Matilda")
    assert {"0631", "0632"} & (offered(state, "move") | offered(state, "reverse")) == {"0632"}


def test_a_patch_to_the_allowance_or_to_turning_shortens_a_move():
    units = {"Matilda": "0630 facing-N", **FAR}
    slow = play(patched(replace_rule(stock.allowance)(lambda *_: 1), units), "select Matilda")
    assert len(offered(slow, "move")) == 3
    stiff = replace_rule(turning_cost)(lambda game, unit, facing, way: 9 * (way != facing))
    state = play(patched(stiff, units), "select Matilda")
    assert offered(state, "move") == {f"06{row}" for row in range(24, 30)}


def test_a_patch_to_who_may_attack_stops_declared_fire_and_a_react():
    never = replace_rule(stock.may_attack)(lambda game, unit, target: False)
    state = patched(never, {"Stuart-1": "0631", "PzII": "0625"})
    assert offered(play(state, "select Stuart-1; move 0630")) == {"flee", "stand"}
    assert offered(pass_until(state, "Fire orders")) == {"end"}


def test_a_patch_to_the_obstacles_opens_a_line_through_the_town():
    clear = replace_rule(obstacles)(lambda game: game.board.none)
    state = patched(clear, {"Crusader-1": "2815", "PzII": "2820"}, "Fire orders")
    assert shown(state, "british") == {"PzII": "2820"}


def test_a_patch_to_elimination_is_asked():
    @replace_rule(stock.eliminate)
    async def spared(game, unit, cited):
        pass

    units = {"Stuart-1": "0630", "PzII": "0625"}
    state = patched(spared, units, "Fire orders", dice=KILL)
    pass_until(play(state, "select Stuart-1; fire PzII"), "Plotting")
    assert where(state, "PzII") == "0625"
    assert where(shoot(units, "Stuart-1 fire PzII", KILL), "PzII") == "destroyed"


def test_the_verdict_is_what_its_viewer_knows_of_the_town():
    town = list(loaded().charts.town)
    ids = ["Crusader-1", "Crusader-2", "Crusader-3", "Matilda"]
    tanks = dict(zip(ids, map(str, town[:4]), strict=True))
    state = stage(tanks | FAR)
    assert (stock.verdict(state.game).winner, stock.scores(state.game)[BRITISH]) == (BRITISH, 4)
    assert stock.verdict(state.view("british").game).winner == BRITISH
    assert stock.verdict(state.view("axis").game).winner == "axis"


def test_the_verdict_counts_a_withdrawal():
    def rout(game):
        for unit in game.friends("axis") - game.units():
            game.put(unit, "destroyed", 0)

    game = stage({"Crusader-1": "0630", **FAR}, prepare=rout, options={"withdrawal": True}).game
    assert (stock.verdict(game).winner, stock.scores(game)[BRITISH]) == (BRITISH, 0)
