import pytest

from rtw.ground import WORKS
from rtw.sieges import set_walls, walls
from staging import play, refusal

from .helpers import facts, fight, look, stage

VARNA, OUTSIDE, OFFSHORE = "3215", "3214", "3315"


def steps(state, hex=VARNA):
    return walls(state.game, state.game.board[hex])


def left(count, hex=VARNA):
    return lambda game: set_walls(game, game.board[hex], count)


def shell(garrison, dice, guns="Siege-1", **rest):
    state = stage({OUTSIDE: guns, VARNA: garrison}, "Combat", dice=dice, **rest)
    return play(state, f"stack {OUTSIDE}; bombard {VARNA}")


@pytest.mark.rule("14.2", "base.guns")
def test_in_a_bombardment_only_the_attackers_siege_codes_count():
    state = shell("Egyptians", ["50-E-CD-B2"], "Siege-1 Cossacks-1", prepare=left(3))
    assert steps(state) == 1
    assert look(state, "Egyptians Cossacks-1") == "3215 2, 3214 1"
    assert facts(state, "rolled", "outcome") == ["50-E-CD-B2"]


@pytest.mark.rule("base.guns")
def test_counter_battery_fire_demoralizes_a_gun():
    assert look(shell("Egyptians", ["10-I-CB"]), "Siege-1") == "3214 0!"


@pytest.mark.rule("21.5", "base.siege")
def test_a_breach_makes_a_demoralized_garrison_surrender():
    state = shell("Egyptians! Nizam-1", ["10-R-B1"], prepare=left(1))
    assert look(state, "Egyptians Nizam-1") == "surrendered, 3215 2!"


@pytest.mark.rule("20.3c")
def test_honours_of_war_demoralize_nobody():
    state = play(shell("Egyptians Osman", ["20-E-H"], prepare=left(1)), "retreat 3216")
    assert (look(state, "Egyptians Osman"), steps(state)) == ("3216 2, 3216 0", 0)


@pytest.mark.rule("20.3c")
def test_honours_of_war_end_a_battle():
    units = {OUTSIDE: "8-Corps Siege-1", VARNA: "Egyptians"}
    state = fight(units, ["0", "20-E-H"], "retreat 3216; select 8-Corps", prepare=left(1))
    assert look(state, "Egyptians 8-Corps") == "3216 2, 3215 4"


@pytest.mark.rule("20.3c")
def test_honours_of_war_take_a_fortress_that_is_whole_and_in_supply():
    state = play(shell("Egyptians", ["20-E-H"], prepare=left(3)), "retreat 3216")
    assert (look(state, "Egyptians"), steps(state)) == ("3216 2", 0)


def works(game):
    game.mark(game.board["3216"], WORKS)


@pytest.mark.rule("20.3c")
def test_honours_of_war_empty_works_too():
    state = stage({"3116": "Siege-1", "3216": "Nizam-1"}, "Combat", dice=["20-E-H"], prepare=works)
    play(state, "stack 3116; bombard 3216; retreat 3217")
    assert look(state, "Nizam-1") == "3217 2"
    assert not state.game.marked(WORKS)


@pytest.mark.rule("36.3")
@pytest.mark.parametrize("marker", ["10-R-B1", "30-R-B2", "20-E-H"])
def test_a_fleet_demoralizes_troops_in_works_and_leaves_the_works_standing(marker):
    units = {OFFSHORE: "Fleet", "3216": "8-Corps"}
    state = stage(units, "Combat", "turkey", dice=[marker], prepare=works)
    assert look(play(state, "select Fleet; bombard 3216"), "8-Corps") == "3216 4!"
    assert state.game.board["3216"] in state.game.marked(WORKS)


@pytest.mark.rule("base.investment", "20.3c")
def test_by_an_option_only_an_invested_fortress_yields_with_steps_to_spare():
    options = {"honours_need_siege": True}
    assert steps(shell("Egyptians", ["20-E-H"], prepare=left(3), options=options)) == 3
    state = stage(
        {"1713": "Siege-1 8-Corps", "1712": "Nizam-1"}, "Combat", dice=["20-E-H"], options=options
    )
    assert steps(play(state, "stack 1713; bombard Vidin"), "Vidin") == 0


@pytest.mark.rule("21.3c")
@pytest.mark.parametrize(("guns", "after"), [("Siege-1! Siege-2", 2), ("Siege-1! Siege-2!", 3)])
def test_a_breach_needs_one_gun_in_good_order(guns, after):
    units = {OUTSIDE: f"8-Corps {guns}", VARNA: "Nizam-1"}
    assert steps(fight(units, ["0", "20-I-B1"], prepare=left(3))) == after


@pytest.mark.rule("base.siege", "14.2")
def test_a_stormed_garrison_stays_and_its_fortress_loses_a_step():
    state = fight({OUTSIDE: "8-Corps", VARNA: "Egyptians"}, ["0", "30-P-B1"], prepare=left(3))
    assert facts(state, "fired", "strength") == [3, 4]
    assert (look(state, "Egyptians"), steps(state)) == ("3215 2!", 2)


@pytest.mark.rule("base.siege")
def test_an_empty_fortress_bars_the_way():
    state = play(stage({OUTSIDE: "8-Corps"}, "Movement"), "select 8-Corps")
    assert refusal(state, f"march {VARNA}") == "base.siege"


@pytest.mark.rule("36.3")
@pytest.mark.parametrize("marker", ["10-R-B1", "30-R-B2", "10-P-H"])
def test_a_fleet_only_bombards_and_demoralizes_troops_in_the_open(marker):
    units = {OFFSHORE: "Fleet", "3216": "8-Corps"}
    state = play(stage(units, "Combat", "turkey", dice=[marker]), "select Fleet")
    assert refusal(state, "battle 3216") == "36.3"
    assert look(play(state, "bombard 3216"), "8-Corps") == "3216 4!"


@pytest.mark.rule("36.3")
def test_a_fortress_shields_troops_from_a_fleet_but_not_riverines():
    def prepare(game):
        left(2, "Odessa")(game)
        game.put(game.unit("Launches"), game.board["Odessa"])  # off its river, so not staged

    units = {"4004": "Fleet", "4003": "2-Div"}
    state = stage(units, "Combat", "turkey", dice=["10-R-B1"], prepare=prepare)
    play(state, "select Fleet; bombard Odessa")
    assert (look(state, "2-Div Launches"), steps(state, "Odessa")) == ("4003 2, 4003 1!", 1)


@pytest.mark.rule("36.3-staff")
@pytest.mark.parametrize(
    ("side", "units", "gun", "target"),
    [
        ("turkey", {"4004": "Fleet Hobart", "4003": "2-Div"}, "Fleet", "Odessa"),
        ("russia", {OUTSIDE: "Siege-1 Todleben", VARNA: "Egyptians"}, "Siege-1", VARNA),
    ],
)
def test_a_staff_marker_doubles_a_bombardment(side, units, gun, target):
    state = stage(units, "Combat", side, dice=["10-R-B1", "20-I-B1"], prepare=left(3, target))
    assert steps(play(state, f"select {gun}; play staff; bombard {target}"), target) == 1


@pytest.mark.rule("36.2d")
def test_a_riverine_bombards_like_siege_artillery():
    state = stage({"2512": "Launches"}, "Combat", dice=["30-R-B2"], prepare=left(3, "Rustchuk"))
    assert steps(play(state, "select Launches; bombard Rustchuk"), "Rustchuk") == 1
