"""The game on the shared rules: their queries, patches to them, and borrowed parts."""

from fractions import Fraction

import pytest

import hexwar_core
from hexwar_core.api import Variant, replace_rule, stock, wrap_rule
from staging import offered, play, refusal, where

from .helpers import BRITISH_FIGHT, BRITISH_MOVE, FED, crescent, facts, points, reach, stage, until


def patched(patch, units, phase, **rest):
    game = hexwar_core.load("falling_crescent", [Variant("mine", "A patch", patches=[patch])], FED)
    placed = dict(entry.split(" ", 1) for entry in units.split(", "))
    side = "turkish" if phase in ("Movement", "Combat") else "british"
    return game.position(placed, phase=phase, turn=4, side=side, **rest)


@pytest.mark.parametrize("unit", ["T7-1 3229", "T7-1 3229 panicked", "T7-1 3122 train"])
def test_the_query_for_a_units_reach_is_what_its_move_offers(unit):
    state = stage(unit, "Movement")
    hexes = {str(hex) for hex in stock.destinations(state.game, state.game.unit("T7-1"))}
    play(state, "select T7-1")
    assert hexes and hexes == (offered(state, "move") or {where(state, "T7-1")})


def test_a_patch_to_destinations_reaches_each_leg_of_a_move():
    @wrap_rule(stock.destinations)
    def not_2829(inner, game, unit):
        return inner(game, unit).unless(game.board.set([game.board["2829"]]), "mine", "is shut")

    state = play(patched(not_2829, "19-Bde 2831", BRITISH_MOVE), "select 19-Bde")
    assert refusal(state, "move 2829") == "mine"
    assert refusal(play(state, "via Deraa"), "move 2829") == "mine"


@pytest.mark.rule("6.2")
def test_a_patch_to_the_reach_of_zones_reaches_a_move():
    @replace_rule(stock.zone_of)
    def nowhere(game, units):
        return game.board.none

    units = "XX-Art-1 3131, T7-1 3229, T7-2 3030"
    assert "3129" not in reach(stage(units, BRITISH_MOVE), "XX-Art-1")
    assert "3129" in reach(patched(nowhere, units, BRITISH_MOVE), "XX-Art-1")


def test_a_patch_to_may_attack_takes_a_target_away():
    @wrap_rule(stock.may_attack)
    def not_northwards(inner, game, unit, target):
        return inner(game, unit, target) and target.row > game.hex(unit).row

    state = patched(not_northwards, "19-Bde 3230, T7-1 3229, T7-2 3231", BRITISH_FIGHT)
    assert offered(state, "target") == {"3231"}


def test_moves_flights_retreats_and_advances_all_pass_through_take_hexes():
    @wrap_rule(stock.take_hexes)
    def tiring(inner, game, units, hexes):
        inner(game, units, hexes)
        game.mark(units, stock.UNSUPPLIED)

    def marked(state):
        return {unit.id for unit in state.game.marked(stock.UNSUPPLIED)}

    state = patched(tiring, "T7-1 2926 panicked, T7-2 3229", "Movement")
    play(until(play(state, "select T7-1"), "mover"), "select T7-2; move 3228")
    assert marked(state) == {"T7-1", "T7-2"}
    state = patched(tiring, "19-Bde 3230, T7-1 3229", BRITISH_FIGHT, dice=[2])
    play(until(play(state, "target 3229"), "advance"), "select 19-Bde; done")
    assert marked(state) == {"T7-1", "19-Bde"}


def test_a_forecast_leaves_out_the_cards_in_hand():
    """7 to 3 is 2:1, where a 1 is EX and a 2 is BR."""
    game = stage("19-Bde 3230, T7-1 3229, HQ-II 3226", BRITISH_FIGHT, cards=["Quinine"]).game
    combat = stock.combat_for(game, [game.board["3229"]], [game.unit("19-Bde")])
    chances = {outcome.code: p for outcome, p in stock.forecast(game, combat).items()}
    assert (chances["EX"], chances["BR"], sum(chances.values())) == (*[Fraction(1, 6)] * 2, 1)


@pytest.mark.rule("13.3")
def test_the_verdict_is_the_result_if_the_game_ended_now():
    assert stock.verdict(stage("Res-2 3012, Res-3 3013", BRITISH_MOVE).game).winner == "turkish"
    assert stock.verdict(stage("Res-2 3012", BRITISH_MOVE).game).winner is None


@pytest.mark.rule("4.1.2")
def test_the_stock_supply_line_has_no_limit_of_six_hexes():
    assert points(stage("T7-1 3819", "Movement"), "T7-1") == 3
    borrowed = {"rules.supply": "stock"}
    assert points(stage("T7-1 3819", "Movement", options=borrowed), "T7-1") == 6
    ring = "19-Bde 3229, T7-1 3228, T7-2 3230"
    assert points(stage(ring, BRITISH_MOVE, options=borrowed), "19-Bde") == 3


def test_borrowed_zones_govern_supply_and_flight():
    """In the stock rules a disrupted unit keeps its zone."""

    def probe(options):
        ring = stage("19-Bde 3229, T7-1 3228 disrupted, T7-2 3230", BRITISH_MOVE, options=options)
        units = "T7-1 3229 panicked, 21-Bde 3128 disrupted, 28-Bde 3328 disrupted"
        state = until(play(stage(units, "Movement", options=options), "select T7-1"), "mover")
        return points(ring, "19-Bde"), where(state, "T7-1") in ("3228", "3129", "3329")

    assert (probe({}), probe({"rules.zones": "stock"})) == ((6, False), (3, True))


@pytest.mark.parametrize("slot", ["movement", "victory"])
def test_it_keeps_its_own_movement_and_victory(slot):
    with pytest.raises(hexwar_core.NotApplicable, match=slot):
        crescent({f"rules.{slot}": "stock"})


@pytest.mark.rule("4.3", "4.6")
def test_a_ship_in_the_hex_does_not_hide_a_turkish_overstack():
    def moor(game):
        game.put(game.unit("Forester"), game.board["0240"])

    state = play(stage("T7-1 0240, T7-2 0240, T20-1 0240", "Movement", then=moor), "end")
    assert offered(state, "lose") == {"T7-1", "T7-2", "T20-1"}


@pytest.mark.rule("4.5")
@pytest.mark.parametrize(
    "unit",
    ["19-Bde 1633", "19-Bde 1734", "19-Bde 1734 east_bank", "Sherifian 1833", "19-Bde 0446 train"],
)
def test_reach_and_paths_answer_as_the_move_plays(unit):
    id = unit.split()[0]
    state = stage(f"{unit}, T7-1 1836", BRITISH_MOVE, options=FED)
    game, mover = state.game, state.game.unit(id)
    found = stock.reach(game, mover, stock.allowance(game, mover))
    assert set(map(str, found.hexes)) == {*reach(state, id), where(state, id)}
    path_to = stock.paths(game, mover)
    for hex in stock.destinations(game, mover) - game.charts.land.jordan:
        moved = play(state.clone(), f"select {id}; move {hex}")
        path = (facts(moved, "moved") or facts(moved, "railed"))[0]["path"]
        assert path == list(map(str, path_to(hex))) == list(map(str, found.path(hex)))


@pytest.mark.rule("4.5")
def test_reach_counts_the_way_round_by_a_bridge():
    """1833 touches 1734, but not its west bank."""
    game = stage("19-Bde 1734", BRITISH_MOVE, options={**FED, "bridges_only": True}).game
    found, far_bank = stock.reach(game, game.unit("19-Bde"), 6), game.board["1833"]
    assert list(map(str, found.path(far_bank))) == ["1734", "1733", "1833"]
    assert far_bank in found.within(found.cost(far_bank)) - found.within(1)
    assert list(found.nearest(game.board.set([far_bank, game.board["1933"]]))) == [far_bank]


@wrap_rule(stock.paths)
def one_hex_only(inner, game, unit):
    path_to = inner(game, unit)
    return lambda hex: path_to(hex)[:2]


@pytest.mark.parametrize("unit", ["T7-1 3229", "T7-1 3229 panicked", "T7-1 3122 train"])
def test_a_patch_to_paths_cuts_a_move_a_flight_or_a_ride_short(unit):
    state = patched(one_hex_only, unit, "Movement")
    mover = state.game.unit("T7-1")
    start = state.game.hex(mover)
    goal = max(stock.destinations(state.game, mover), key=start.distance)
    play(state, "select T7-1")
    if state.decision in ("destination", "flight"):
        play(state, f"move {goal}")
    assert start.distance(goal) > start.distance(state.game.hex(mover)) == 1


def test_a_patch_to_paths_sends_a_move_another_way_at_that_ways_cost():
    """Three clear hexes, in place of the one step from 2831 into Deraa."""

    @wrap_rule(stock.paths)
    def roundabout(inner, game, unit):
        return lambda hex: (game.hex(unit), game.board["2732"], game.board["2731"], hex)

    state = play(patched(roundabout, "19-Bde 2831", BRITISH_MOVE), "select 19-Bde; via Deraa")
    assert facts(state, "moved")[0]["path"] == ["2831", "2732", "2731", "2830"]
    assert state.view("british").context["points"] == 3
