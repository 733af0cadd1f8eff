import pytest

from gamefile.kit import die, pass_to_the_end, pass_until
from staging import offered, play, where

TOWNS = '[[victory.objective]]\nwhere = "0503 0507"\npoints = 3\nheld_by = "blue"\n'
EXIT = '[[exit]]\nside = "red"\nwhere = "0901-0909"\ntypes = "armour"\n'


def test_a_hex_goes_to_the_last_side_through_it(sandbox):
    state = sandbox(TOWNS).position({"r1": "0502"}, phase="Movement")
    result = pass_to_the_end(play(state, "select r1; move 0504"))
    assert (result.winner, result.level, result.scores) == (None, "Draw", {"red": 3, "blue": 3})


def test_objectives_may_pay_each_turn_or_only_one_side(sandbox):
    game = sandbox(TOWNS + 'each_turn = true\nside = "red"')
    assert pass_to_the_end(game.position({"r1": "0503"}, turn=2)).scores == {"red": 9, "blue": 0}


@pytest.mark.parametrize(
    ("start", "level"),
    [(0, "Red rout"), (1, "Red edge"), (3, "Blue victory"), (4, "Blue victory"), (6, "Blue edge")],
)
def test_losses_levels_and_ties(sandbox, start, level):
    toml = f'[victory]\nlosses = 2\nstart = {{ blue = {start} }}\ntie = "blue"\n'
    game = sandbox(toml + "levels = { edge = 2, rout = 4 }")
    state = game.position({"r1": "0504", "b1": "0505"}, phase="Combat", dice=[die("DE")])
    result = pass_to_the_end(play(state, "target 0505; done"))
    assert (result.level, result.scores) == (level, {"red": 4, "blue": start})


@pytest.mark.parametrize(
    ("when", "ends"),
    [("phase", (1, "Movement")), ("turn", (1, "End of turn")), ("end", (4, "Victory"))],
)
def test_a_condition_wins_whatever_the_score(sandbox, when, ends):
    condition = (
        f'[[victory.condition]]\nside = "red"\nholds = "0503 0507"\ncount = 1\nwhen = "{when}"'
    )
    state = sandbox(f"[victory]\nstart = {{ blue = 9 }}\n{condition}").position({"r1": "0502"})
    assert pass_to_the_end(play(state, "select r1; move 0503")).winner == "red"
    assert (state.turn, state.game.phase) == ends


@pytest.mark.parametrize(
    ("needed", "over"), [("destroys = 2", True), ("destroys = 3", False), ("score = 2", True)]
)
def test_sudden_death_by_losses_or_points(sandbox, needed, over):
    game = sandbox(f'[[victory.condition]]\nside = "red"\n{needed}')
    state = game.position({"r1": "0504", "b1": "0505"}, phase="Combat", dice=[die("DE")])
    assert (play(state, "target 0505; done; end").result is not None) == over


def test_leaving_the_map_costs_a_point_and_scores(sandbox):
    game = sandbox(EXIT + '[[victory.condition]]\nside = "red"\nexits = 3')
    assert offered(play(game.position({"r1": "0805"}), "select r1"), "depart") == set()
    state = play(game.position({"tank": "0505"}), "select tank")
    assert "0905" in offered(state, "move") and offered(state, "depart") == set()
    pass_until(play(state, "move 0605"), "Movement", "red", 2)
    play(state, "select tank; depart 0905; end")
    assert (where(state, "tank"), state.result.level) == ("exited", "Red sudden victory")
    assert state.result.scores == {"red": 3, "blue": 0}
