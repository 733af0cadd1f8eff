from fractions import Fraction

import pytest

from gamefile.kit import TABLE, die, log, steps
from hexwar_core import HexwarError
from hexwar_core.api import stock
from staging import offered, play, where

DUEL = {"r1": "0504", "b1": "0505"}


def fight(game, units, result, actions="target 0505"):
    return play(game.position(units, phase="Combat", dice=[die(result)]), actions)


@pytest.mark.parametrize(
    ("code", "attacker", "defender", "exchange"),
    [
        ("ne", (), (), 0),
        ("AE", (True,), (), 0),
        ("Dr", (), (False, 0, 1), 0),
        ("DR1", (), (False, 0, 1), 0),
        ("DR3", (), (False, 0, 3), 0),
        ("D2r1", (), (False, 2, 1), 0),
        ("AL/DL2", (False, 1), (False, 2), 0),
        ("A1D1R", (False, 1), (False, 1, 1), 0),
        ("HX + AR", (False, 0, 1), (), Fraction(1, 2)),
    ],
)
def test_result_codes(code, attacker, defender, exchange):
    expected = stock.Outcome(code.upper(), stock.Fate(*attacker), stock.Fate(*defender), exchange)
    assert stock.read_outcome(code) == expected


@pytest.mark.parametrize("code", ["", "D", "DRX", "D0", "3", "DEE"])
def test_other_codes_are_refused(code):
    with pytest.raises(HexwarError):
        stock.read_outcome(code)


@pytest.mark.parametrize(
    ("result", "red", "blue"),
    [
        ("-", ("0504", 2), ("0505", 2)),
        ("AE", ("destroyed", 0), ("0505", 2)),
        ("DE", ("0504", 2), ("destroyed", 0)),
        ("D1", ("0504", 2), ("0505", 1)),
        ("A1/D1", ("0504", 1), ("0505", 1)),
        ("EX", ("destroyed", 0), ("destroyed", 0)),
        ("HX", ("0504", 1), ("destroyed", 0)),
    ],
)
def test_what_each_result_does(sandbox, result, red, blue):
    state = fight(sandbox(), DUEL, result)
    assert [(where(state, id), steps(state, id)) for id in DUEL] == [red, blue]


def test_in_an_exchange_the_attacker_picks_what_to_lose_and_the_weaker_side_may_be_him(sandbox):
    units = {"r3": "0504", "r4": "0404", "b2": "0505"}
    state = fight(sandbox(), units, "EX", "target 0505; join r3; join r4; lose r4")
    assert [where(state, id) for id in units] == ["0504", "destroyed", "destroyed"]
    state = fight(sandbox(combat='exchange = "weaker"'), {"r3": "0504", "b1": "0505"}, "EX")
    assert (where(state, "r3"), steps(state, "b1")) == ("destroyed", 1)


def test_the_enemy_may_choose_the_loss(sandbox):
    units = DUEL | {"b2": "0505"}
    assert fight(sandbox(), units, "D1").to_act == "blue"
    state = fight(sandbox(combat='loss_chooser = "enemy"'), units, "D1")
    assert (state.to_act, offered(state, "lose")) == ("red", {"b1", "b2"})


def test_terrain_multiplies_shifts_and_modifies(sandbox):
    woods = fight(sandbox(ground={"woods": "0505"}), DUEL, "-")
    assert "4 to 4, 1:1 (combat)\n-1 woods (combat.shifts): 1:2" in log(woods)
    fort = fight(sandbox(ground={"fort": "0505"}), DUEL, "DR")
    assert "4 to 12, 1:2" in log(fort) and "-1 fort (combat.modifiers) at 1:2: -" in log(fort)


def test_a_river_counts_only_if_all_cross_and_a_slope_weakens_those_who_do(sandbox):
    sides = "hex,neighbour,feature\n0505,0504,river\n0505,0506,slope\n0505,0604,cliff"
    game = sandbox(hexsides=sides)
    assert "4 to 8" in log(fight(game, DUEL, "-"))
    units = DUEL | {"r2": "0404", "r3": "0506", "r4": "0604"}
    state = fight(game, units, "-", "target 0505; join r1; join r2")
    assert state.explain("join r4").rule == "combat.contact"
    assert "9 to 4" in log(play(state, "join r3"))


def test_a_table_by_difference_with_its_own_codes(sandbox):
    table = "roll,-1,0,+2\n" + "".join(f"{n},stop,stop,Rout\n" for n in range(1, 11))
    game = sandbox(combat='by = "difference"\nresults = { stop = "-", rout = "D1R" }', table=table)
    assert game.odds(5, 4) == ("0", {"STOP": 1}) and game.odds(9, 4) == ("+2", {"ROUT": 1})
    assert steps(fight(game, {"tank": "0504", "b1": "0505"}, "-"), "b1") == 1


def test_the_standard_options_move_the_column(sandbox):
    assert sandbox(table=TABLE).odds(11, 4)[0] == "2:1"
    assert sandbox(options={"odds.rounding": "nearest"}).odds(11, 4)[0] == "3:1"
    shifted = sandbox(options={"combat.shift": 2})
    assert shifted.odds(4, 4)[0] == "3:1" and "at 3:1" in log(fight(shifted, DUEL, "-"))


def test_ranged_units_support_either_side_and_take_no_loss(sandbox):
    game, units = (
        sandbox(combat="defensive_support = true"),
        DUEL | {"gun": "0502", "mortar": "0507"},
    )
    state = fight(game, units, "AE", "target 0505; join gun")
    assert (state.to_act, state.decision) == ("blue", "support")
    assert "7 to 6" in log(play(state, "join mortar"))
    assert (where(state, "r1"), where(state, "gun")) == ("destroyed", "0502")
    for change in ({"gun": "0501"}, {"b2": "0501"}):
        assert "4 to 4" in log(fight(sandbox(), units | change, "-"))


def test_a_retreat_avoids_zones_and_either_side_may_choose_it(sandbox):
    state = fight(sandbox(), DUEL, "DR")
    assert (state.to_act, offered(state, "retreat")) == ("blue", {"0405", "0506", "0605"})
    assert fight(sandbox('[retreat]\nchooser = "enemy"'), DUEL, "DR").to_act == "red"
    state = fight(sandbox(), DUEL, "AR")
    assert (state.to_act, offered(state, "retreat")) == ("red", {"0403", "0503", "0603"})


def test_a_long_retreat_goes_ever_farther(sandbox):
    state = play(fight(sandbox(), DUEL, "D1R2"), "retreat 0506")
    assert (steps(state, "b1"), offered(state, "retreat")) == (1, {"0406", "0507", "0606"})


@pytest.mark.parametrize(
    ("setting", "left"),
    [("", 0), ('blocked = "steps"', 1), ('zoc = "step"', 1), ('zoc = "free"', 2)],
)
def test_a_surrounded_unit(sandbox, setting, left):
    game = sandbox(f"[retreat]\n{setting}")
    state = fight(game, DUEL | {"r2": "0506"}, "DR", "target 0505; join r1; resolve")
    if state.decision == "retreat":
        state.apply("retreat 0404")
    assert steps(state, "b1") == left


def test_a_retreat_passes_a_full_hex_or_displaces_a_chain_of_friends(sandbox):
    corridor = {"lake": " ".join(f"0{c}0{r}" for c in (4, 6) for r in range(1, 10))}
    units = DUEL | {"b2": "0506", "b3": "0507"}
    state = fight(sandbox(ground=corridor), units, "DR")
    assert [where(state, id) for id in ("b1", "b2", "b3")] == ["0508", "0506", "0507"]
    game = sandbox("[retreat]\ndisplace = true", ground=corridor)
    state = fight(game, units, "DR")
    assert [where(state, id) for id in ("b1", "b2", "b3")] == ["0506", "0507", "0508"]
    state = fight(game, units | {"r2": "0509"}, "DR")
    assert [where(state, id) for id in ("b1", "b2", "b3")] == ["destroyed", "0506", "0507"]


def test_nobody_is_displaced_while_there_is_an_empty_hex(sandbox):
    state = fight(sandbox("[retreat]\ndisplace = true"), DUEL | {"b2": "0506"}, "DR")
    assert offered(state, "retreat") == {"0405", "0605"}


def test_the_advance(sandbox):
    assert where(play(fight(sandbox(), DUEL, "DE"), "select r1"), "r1") == "0505"
    state = play(fight(sandbox(combat="advance = 2"), DUEL, "DE"), "select r1; move 0506")
    assert where(state, "r1") == "0506"
    assert fight(sandbox(combat="advance = 0"), DUEL, "DE").decision == "target"


def test_a_unit_attacks_once_and_a_hex_is_attacked_once(sandbox):
    state = fight(
        sandbox(), DUEL | {"r2": "0506", "b2": "0503"}, "-", "target 0505; join r1; resolve"
    )
    assert offered(state, "target") == set()
    assert "has already been attacked" in state.explain("target 0505").reason


def test_several_defenders_must_all_touch_the_attackers(sandbox):
    units = DUEL | {"b2": "0604", "r2": "0506"}
    state = fight(
        sandbox(combat="several_defenders = true"), units, "DE", "target 0505; target 0604"
    )
    assert "4 to 6" in log(state) and where(state, "b2") == "destroyed"


def test_declared_attacks_wait_and_a_unit_that_has_fought_adds_nothing(sandbox):
    game = sandbox("[stacking]\nlimit = 2", combat='mode = "declared"')
    units = DUEL | {"r2": "0507", "b2": "0506"}
    state = game.position(units, phase="Combat", dice=[die("DR"), die("DE")])
    play(state, "target 0505; target 0506")
    assert "roll" not in log(state)
    play(state, "end; target 0505; retreat 0506; done")
    assert "4 to 2" in log(state)
    assert (where(state, "b1"), where(state, "b2")) == ("destroyed", "destroyed")


def test_the_attacker_picks_the_order_of_his_declared_attacks(sandbox):
    game = sandbox(combat='mode = "declared"')
    units = DUEL | {"r2": "0707", "b2": "0708"}
    state = game.position(units, phase="Combat", dice=[die("-")])
    play(state, "target 0505; target 0708; end")
    assert offered(state, "target") == {"0505", "0708"}
