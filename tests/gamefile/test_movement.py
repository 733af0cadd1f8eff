import pytest

from gamefile.kit import log, pass_until, steps
from hexwar_core.api import stock
from staging import offered, play, where

ROAD = "kind,hexes\nroad,0501 0502 0503 0504 0505 0506 0507 0508\nrail,0101 0102 0103 0104 0105"


def destinations(game, units, mover, **staging):
    return offered(
        play(game.position(units, **{"phase": "Movement"} | staging), f"select {mover}"), "move"
    )


def test_a_unit_reaches_as_far_as_its_allowance(sandbox):
    assert len(destinations(sandbox(), {"r1": "0505"}, "r1")) == 6 + 12 + 18


def test_terrain_hexsides_and_roads_have_their_costs(sandbox):
    rivers = "hex,neighbour,feature\n0301,0302,river\n"
    game = sandbox(ground={"woods": "0302 0502"}, hexsides=rivers, routes=ROAD)
    assert {"0302"} == {"0302", "0303"} & destinations(game, {"gun": "0301"}, "gun")
    by_road = destinations(game, {"r1": "0501"}, "r1")
    assert "0507" in by_road and "0508" not in by_road


def test_a_type_has_its_own_costs_and_a_railway_is_no_road(sandbox):
    game = sandbox(ground={"woods": "0202"}, routes=ROAD)
    state = play(game.position({"tank": "0102"}, phase="Movement"), "select tank")
    assert state.explain("move 0202").rule == "terrain"
    assert "0105" not in destinations(game, {"r1": "0101"}, "r1")


@pytest.mark.parametrize(("minimum", "allowed"), [("true", True), ("false", False)])
def test_the_minimum_move(sandbox, minimum, allowed):
    rivers = "hex,neighbour,feature\n0101,0102,river\n"
    toml = f"[movement]\nminimum = {minimum}"
    game = sandbox(toml, ground={"woods": "0102"}, hexsides=rivers)
    assert ("0102" in destinations(game, {"gun": "0101"}, "gun")) == allowed


# In a corridor down column 1, the enemy at 0203 controls 0103 and 0104.
@pytest.mark.parametrize(
    ("kind", "start", "reached"),
    [
        ("none", "0102", "0101 0103 0104 0105 0106"),
        ("fluid", "0102", "0101 0103 0104"),
        ("rigid", "0102", "0101 0103"),
        ("locking", "0102", "0101 0103"),
        ("rigid", "0103", "0101 0102 0104"),
    ],
)
def test_the_four_kinds_of_zone(sandbox, kind, start, reached):
    game = sandbox(f'[zoc]\nkind = "{kind}"', ground={"lake": "0201 0202 0204 0205 0206"})
    assert destinations(game, {"tank": start, "b1": "0203"}, "tank") == set(reached.split())


def test_a_locking_zone_holds_a_unit(sandbox):
    state = sandbox(options={"zoc.kind": "locking"}).position(
        {"r1": "0504", "b1": "0505"}, phase="Movement"
    )
    assert state.explain("select r1").rule == "zoc"


def test_without_direct_moves_a_unit_steps_out_of_a_zone_and_in_again(sandbox):
    game, units = sandbox("[zoc]\ndirect = false"), {"r1": "0504", "b1": "0505"}
    state = play(game.position(units, phase="Movement"), "select r1; move 0604")
    moved = next(event for event in state.events if event.kind == "moved")
    assert list(map(str, moved.facts["path"])) == ["0504", "0603", "0604"]
    walled = sandbox("[zoc]\ndirect = false", ground={"lake": "0603"})
    assert "0604" not in destinations(walled, units, "r1")


def test_zones_stop_at_forts_and_cliffs(sandbox):
    cliffs = "hex,neighbour,feature\n0203,0104,cliff\n"
    game = sandbox(ground={"lake": "0201 0202 0204 0205 0206", "fort": "0103"}, hexsides=cliffs)
    assert "0106" in destinations(game, {"tank": "0102", "b1": "0203"}, "tank")


@pytest.mark.parametrize(
    ("toml", "delta", "mover", "fits"),
    [
        ("", 0, "r3", False),
        ("", 1, "r3", True),
        ('[stacking]\nlimit = 3\nby = "steps"', 0, "r3", True),
        ('[stacking]\nlimit = 3\nby = "steps"', 0, "r2", False),
    ],
)
def test_stacking(sandbox, toml, delta, mover, fits):
    game = sandbox(toml, options={"stacking.delta": delta})
    assert ("0506" in destinations(game, {"r1": "0506", mover: "0505"}, mover)) == fits


PHASES = """
[[phase]]
kind = "movement"
name = "Rail"
along = "rail"
points = 4
limit = 1
avoid_zoc = true
[[phase]]
kind = "movement"
name = "Exploitation"
types = "armour"
sides = "red"
allowance = 0.5
"""


def test_a_rail_phase_keeps_to_the_line_and_to_its_capacity(sandbox):
    game, units = sandbox(PHASES, routes=ROAD), {"gun": "0101", "r1": "0102", "r2": "0505"}
    state = game.position(units, phase="Rail")
    assert offered(state, "select") == {"gun", "r1"}
    assert offered(play(state, "select gun"), "move") == {"0103", "0104", "0105"}
    assert offered(play(state, "move 0105"), "select") == set()
    assert destinations(game, units | {"b1": "0204"}, "gun", phase="Rail") == {"0103"}


def test_a_phase_for_one_sides_armour_at_half_speed(sandbox):
    game = sandbox(PHASES, routes=ROAD)
    state = game.position({"tank": "0705", "r1": "0101"}, phase="Exploitation")
    assert "is not armour" in state.explain("select r1").reason
    assert len(offered(play(state, "select tank"), "move")) == 6 + 12
    play(state, "done; end; end")
    assert (state.turn, state.to_act, state.game.phase) == (2, "red", "Rail")


def test_weather_is_fixed_or_rolled_and_slows_units(sandbox):
    game = sandbox(
        '[weather]\nby_turn = ["fair", ["fair", "fair", "mud"]]\neffects.mud = { move = "1/3" }'
    )
    assert "The weather is fair" in log(game.position(phase="Weather"))
    rolled = game.position(phase="Weather", turn=4, chance="manual").chance_outcomes()
    assert [(str(a), str(p)) for a, p in rolled] == [("roll fair", "2/3"), ("roll mud", "1/3")]
    assert len(destinations(game, {"r1": "0505"}, "r1", phase="Weather", turn=2, dice=["mud"])) == 6


@pytest.mark.parametrize(("turn", "hexes"), [(1, 36), (2, 6), (3, 36), (4, 6)])
def test_a_staged_position_has_its_turns_likeliest_weather(sandbox, turn, hexes):
    turns = '["fair", "mud", ["mud", "fair", "fair"], ["fair", "mud", "mud"]]'
    game = sandbox(f'[weather]\nby_turn = {turns}\neffects.mud = {{ move = "1/3" }}')
    assert len(destinations(game, {"r1": "0505"}, "r1", phase="Movement", turn=turn)) == hexes


SUPPLY = '[supply]\nsources = { red = "0501" }\n'


def unsupplied(game, units):
    state = game.position(units, phase="Supply")
    return {unit.id for unit in state.game.units() if "unsupplied" in state.game.markers(unit)}


def test_supply_has_a_range_from_its_network(sandbox):
    units = {"r1": "0503", "r2": "0504", "r3": "0708", "r4": "0808", "b1": "0109"}
    assert unsupplied(sandbox(SUPPLY + "range = 2", routes=ROAD), units) == {"r2", "r3", "r4"}
    game = sandbox(SUPPLY + 'range = 2\nalong = "road"', routes=ROAD)
    assert unsupplied(game, units) == {"r4"}
    assert unsupplied(game, units | {"b1": "0506"}) == {"r3", "r4"}


def test_a_friend_negates_a_zone_that_would_cut_supply(sandbox):
    units = {"r1": "0509", "b1": "0508", "b2": "0308", "b3": "0708"}
    assert unsupplied(sandbox(SUPPLY), units) == {"r1"}
    units = {"r1": "0509", "b1": "0508", "r2": "0608", "r3": "0607"}
    units |= {"b2": "0409", "b3": "0609"}
    assert unsupplied(sandbox(SUPPLY), units) == set()
    assert unsupplied(sandbox(SUPPLY + "[zoc]\nnegated = false"), units) == {"r1"}


def test_lack_of_supply_slows_weakens_and_wears_a_unit(sandbox):
    toml, units = SUPPLY + "range = 1\nattrition = true", {"tank": "0505", "b2": "0808"}
    state = play(sandbox(toml).position(units, phase="Supply"), "select tank")
    assert (steps(state, "tank"), len(offered(state, "move"))) == (1, 6 + 12)
    state = sandbox(toml).position({"r1": "0505 unsupplied", "b2": "0506"}, phase="Combat")
    assert ": 2 to 2, 1:1" in log(play(state, "target 0506"))
    assert unsupplied(sandbox(toml, options={"supply.enabled": False}), {"r1": "0505"}) == set()


FORCES = """id,side,strength,move,where,turn
fixed,red,1,1,0101,
free,red,1,1,0101-0103,
late,red,1,1,0909,2
spare,red,1,1,,
foe,blue,1,2,0909,
"""


def test_set_up_is_fixed_or_free_and_a_blocked_reinforcement_waits(sandbox):
    state = sandbox(counters=FORCES).start(seed=1)
    assert (where(state, "fixed"), offered(state, "place")) == ("0101", {"0102", "0103"})
    pass_until(play(state, "place 0103"), "Movement", "blue", 2)
    assert (where(state, "late"), where(state, "spare")) == ("arriving", "out")
    assert "cannot enter, and waits a turn (reinforcement)" in log(state)
    pass_until(play(state, "select foe; move 0907"), "Movement", "red", 3)
    assert where(state, "late") == "0909"


def test_a_scenario_has_its_own_set_up_and_turns(sandbox):
    toml = '[[scenario]]\nname = "all"\n'
    toml += '[[scenario]]\nname = "late"\nfirst_turn = 3\nsetup = "late.csv"'
    state = sandbox(toml, late="id,where,steps\nr1,505,1\nb1,0707,").start("late")
    assert (state.turn, where(state, "r1"), steps(state, "r1")) == (3, "0505", 1)
    assert where(state, "r2") == "out"


def test_replacements_restore_and_rebuild_and_a_rebuilt_unit_still_scores(sandbox):
    game = sandbox('[[replacement]]\nside = "red"\nsteps = 2\nturns = 2\nwhere = "0101"')
    units = {"r1": "0303 reduced", "r2": "0504 reduced", "b1": "0505", "tank": "0707"}
    stage = {"phase": "Replacement", "prepare": lambda g: g.destroy(g.unit("tank"), None)}
    assert game.position(units, turn=1, **stage).game.phase == "Movement"
    state = game.position(units, turn=2, **stage)
    assert offered(state, "select") == {"r1", "tank"}
    play(state, "select tank; select r1")
    assert (where(state, "tank"), steps(state, "tank"), steps(state, "r1")) == ("0101", 1, 2)
    assert state.view("red").to_dict()["status"]["Score"] == "Red 0, Blue 3"


def test_a_reinforcement_does_not_arrive_in_an_enemy_zone(sandbox):
    counters = (
        "id,side,attack,defence,move,where,turn\nr1,red,1,1,1,0101-0104,2\nb1,blue,1,1,1,0201,"
    )
    state = sandbox(counters=counters).start()
    while state.decision != "arrival":
        state.apply("end")
    assert offered(state, "place") == {"0103", "0104"}


def test_a_unit_is_not_rebuilt_in_an_enemy_zone_or_objective(sandbox):
    toml = '[[replacement]]\nside = "red"\nsteps = 1\nwhere = "0101-0105"\n'
    toml += '[[victory.objective]]\nwhere = "0105"\nheld_by = "blue"'
    state = sandbox(toml).position(
        {"b1": "0201", "tank": "0707"},
        phase="Replacement",
        prepare=lambda game: game.destroy(game.unit("tank"), None),
    )
    assert offered(play(state, "select tank"), "place") == {"0103", "0104"}


def test_terrain_that_is_entered_only_by_road_is_left_only_by_road(sandbox):
    game = sandbox(ground={"lake": "0503"}, routes=ROAD)
    staged = game.position({"r1": "0503"}).game
    unit = staged.unit("r1")
    for hexes in (
        stock.minimum_move(staged, unit),
        stock.advance_hexes(staged, unit, (staged.hex(unit),)),
        stock.retreat_hexes(staged, order := stock.retreat_of(staged, [unit], 1), order.path),
    ):
        assert set(map(str, hexes)) == {"0502", "0504"}
