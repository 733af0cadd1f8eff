"""Each mechanism that a game file can name, in a staged position of the sandbox."""

import pytest

import hexwar_core as hexwar
from gamefile.kit import COUNTERS, TABLE, die, log, pass_until, steps, write
from hexwar_core.api import Variant, replace_rule, stock
from hexwar_core.gamefile.mechanisms.catalogue import CATALOGUE
from hexwar_core.plugin.shared_rules import SHARED
from staging import markers, offered, play, refusal, where

LED = COUNTERS + "chief,red,leader,0,0,4,1,,1,0107,\nkhan,blue,leader,0,0,4,1,,1,0906,\n"
ROAD = "kind,hexes\nroad,0501 0502 0503 0504 0505 0506 0507 0508 0509"
RIVER = "hex,neighbour,feature\n0504,0505,river"


def moves(game, units, mover, **staging):
    return offered(
        play(game.position(units, phase="Movement", **staging), f"select {mover}"), "move"
    )


def attack(game, units, result, target="0505", **staging):
    """Every unit that can joins an attack on one hex."""
    state = game.position(units, phase="Combat", dice=[die(result)], **staging)
    state.apply(f"target {target}")
    while state.decision == "attackers":
        state.apply(state.legal_actions()[0])
    return state


def totals(game, units, **staging):
    staged = game.position(units, phase="Combat", **staging).game
    combat = stock.combat_for(staged, [staged.board["0505"]], list(staged.units(staged.side)))
    shift = sum(each.amount for each in stock.shifts(staged, combat))
    return stock.attack_total(staged, combat), stock.defence_total(staged, combat), shift


def zone(game, units):
    return set(map(str, stock.zones_against(game.position(units).game, "red")))


WALL = {"fort": " ".join(f"{column:02}03" for column in range(1, 10))}


def test_terrain_that_stops_a_unit(sandbox):
    stop = '[movement.stop]\nterrain = "fort"\n'
    assert "0504" in moves(sandbox(ground=WALL), {"r1": "0501"}, "r1")
    game = sandbox(stop, ground=WALL)
    reached = moves(game, {"r1": "0501"}, "r1")
    assert "0503" in reached and "0504" not in reached
    assert "0506" in moves(game, {"r1": "0503"}, "r1")
    by_road = sandbox(stop + 'except_along = "road"', ground=WALL, routes=ROAD)
    assert "0507" in moves(by_road, {"r1": "0501"}, "r1")


def test_terrain_that_takes_the_whole_move(sandbox):
    game = sandbox('[movement.whole_move]\nterrain = "fort"\nrule = "5.3"', ground=WALL)
    assert "0503" in moves(game, {"r1": "0502"}, "r1") - {"0504"}
    assert (
        refusal(play(game.position({"r1": "0501"}, phase="Movement"), "select r1"), "move 0503")
        == "5.3"
    )


NIGHT = """
[options]
moon = false
[weather]
by_turn = ["day", "night"]
[movement.closed]
terrain = "woods"
weather = "night"
[movement.pace]
plus = -2
weather = "night"
option = "not moon"
[zoc.none]
turns = 2
"""


def test_a_night_turn_has_its_own_rules_and_an_option_lifts_one(sandbox):
    changes = {"ground": {"woods": "0504"}}
    game = sandbox(NIGHT, **changes)
    assert len(moves(game, {"r1": "0505"}, "r1", turn=1)) > 30
    assert moves(game, {"r1": "0505"}, "r1", turn=2) == {"0506", "0404", "0405", "0604", "0605"}
    lit = moves(sandbox(NIGHT, options={"moon": True}, **changes), {"r1": "0505"}, "r1", turn=2)
    assert "0508" in lit and "0504" not in lit
    zones = [stock.zones_against(game.position({"b1": "0505"}, turn=n).game, "red") for n in (1, 2)]
    assert list(map(len, zones)) == [6, 0]


def test_a_phase_may_be_for_some_turns(sandbox):
    game = sandbox('[[phase]]\nkind = "movement"\n[[phase]]\nkind = "combat"\nturns = [1, 3]')
    state, seen = game.start(seed=1), set()
    while state.result is None:
        seen.add((state.phase, state.turn))
        state.apply("end")
    assert {turn for phase, turn in seen if phase == "Combat"} == {1, 3}


def test_a_deep_zone_reaches_two_hexes_for_its_types(sandbox):
    game = sandbox('[zoc.deep]\ntypes = "artillery"')
    assert len(zone(game, {"mortar": "0505"}) - {"0505"}) == 18
    assert len(zone(game, {"b1": "0505"})) == 6


def test_a_frontal_zone_follows_the_facing_that_ends_a_move(sandbox):
    game = sandbox("[zoc.frontal]")
    assert zone(game, {"b1": "0505 facing-S"}) == {"0405", "0506", "0605"}
    state = play(game.position({"r1": "0505"}, phase="Movement"), "select r1; done; target 0604")
    assert set(map(str, stock.zones_against(state.game, "blue"))) == {"0504", "0604", "0605"}
    assert "r1 faces NE" in "".join(map(str, state.events))


def test_armour_ignores_the_zones_of_infantry_alone(sandbox):
    game = sandbox('[zoc.ignored]\ntypes = "armour"\nenemy_types = "infantry"')
    for mover, enemy, is_free in [
        ("tank", "b1", True),
        ("tank", "mortar", False),
        ("r1", "b1", False),
    ]:
        staged = game.position({mover: "0503", enemy: "0505"}).game
        assert bool(stock.zones_for(staged, staged.unit(mover))) != is_free


def test_a_costly_zone_may_also_bar_direct_steps(sandbox):
    fluid, units = '[zoc]\nkind = "fluid"\n', {"r1": "0504", "b1": "0505"}
    game = sandbox(fluid + "no_direct_steps = true")
    staged = game.position(units).game
    reach = stock.reach(staged, game.unit("r1"), 9)
    # It steps out to 0603 for 1, and back in for 1 and 1. Straight across it would cost 2.
    assert (reach.cost(game.board["0604"]), str(reach.path(game.board["0604"])[1])) == (3, "0603")
    assert "0605" in moves(sandbox(fluid), {"tank": "0504", "b1": "0505"}, "tank")
    assert "0605" not in moves(game, {"tank": "0504", "b1": "0505"}, "tank")


def test_stacking_depends_on_leaders_terrain_and_type(sandbox):
    led = sandbox('[stacking.more]\nleaders = "leader"\nlimit = 3', counters=LED)
    assert "0505" not in moves(led, {"r1": "0505", "r2": "0504"}, "r2")
    assert "0505" in moves(led, {"r1": "0505", "chief": "0505", "r2": "0504"}, "r2")
    assert "0505" not in moves(
        led, dict.fromkeys(["r1", "r3", "chief"], "0505") | {"r2": "0504"}, "r2"
    )
    toml = '[stacking]\nlimit = 3\n[[stacking.fewer]]\nterrain = "woods"\nlimit = 1\n'
    game = sandbox(
        toml + '[[stacking.fewer]]\ntypes = "infantry"\nlimit = 2', ground={"woods": "0503"}
    )
    units = {"r1": "0505", "r3": "0505", "r4": "0503", "r2": "0504", "gun": "0404"}
    assert not {"0503", "0505"} & moves(game, units, "r2")
    assert "0505" in moves(game, units, "gun")


def test_only_the_best_cover_counts(sandbox):
    changes, units = {"ground": {"fort": "0505"}, "hexsides": RIVER}, {"r1": "0504", "b2": "0505"}
    assert totals(sandbox(**changes), units)[1] == 2 * 3 * 2
    assert totals(sandbox("[combat.best_cover]", **changes), units)[1] == 2 * 3


def test_a_bonus_for_a_type_in_a_terrain(sandbox):
    toml = '[combat.bonus]\ntypes = "armour"\nterrain = "clear"\ntimes = 2\nshift = 1'
    units = {"tank": "0504", "r1": "0506", "b2": "0505"}
    assert totals(sandbox(toml), units) == (2 * 6 + 4, 2, 1)
    assert totals(sandbox(toml, ground={"fort": "0505"}), units) == (10, 6, 0)


@pytest.mark.parametrize(
    ("chief", "khan", "shift"), [("0503", "0909", 1), ("0502", "0506", -1), ("0503", "0506", 0)]
)
def test_a_leader_in_range_shifts_the_column_for_his_side(sandbox, chief, khan, shift):
    game = sandbox('[combat.leadership]\nleaders = "leader"\nrange = 1\nshift = 1', counters=LED)
    assert totals(game, {"r1": "0504", "b1": "0505", "chief": chief, "khan": khan})[2] == shift


def test_a_leader_who_fights_counts_for_himself_and_distant_guns_do_not(sandbox):
    game = sandbox(GUNS + '[combat.leadership]\nleaders = "armour"\nshift = 1')
    assert totals(game, {"tank": "0504", "b1": "0505"})[2] == 1
    staged = game.position({"r1": "0504", "gun": "0502", "tank": "0502", "b1": "0505"}).game
    for ids, shifts in [(["r1", "gun"], []), (["gun"], [1])]:
        combat = stock.combat_for(staged, [game.board["0505"]], list(map(game.unit, ids)))
        assert [each.amount for each in stock.shifts(staged, combat)] == shifts


@pytest.mark.parametrize(("hex", "shift"), [("0504", 1), ("0506", 0)])
def test_a_bonus_may_be_only_for_an_attack_across_a_hexside(sandbox, hex, shift):
    game = sandbox('[combat.bonus]\nacross = "river"\nshift = 1', hexsides=RIVER)
    assert totals(game, {"r1": hex, "b1": "0505"})[2] == shift


def test_an_attack_notes_its_starting_column_as_the_table_heads_it(sandbox):
    state = attack(sandbox(""), {"r1": "0504", "b2": "0505"}, "-")
    (event,) = (event for event in state.events if event.kind == "attacked")
    assert (event.facts["base"], "4 to 2, 2:1" in event.text) == ("2:1", True)


def test_a_game_of_activations_can_be_staged_without_naming_a_side(sandbox):
    state = sandbox("[activation.alternation]").position(
        {"r1": "0504", "b1": "0505"}, phase="Combat"
    )
    assert offered(state, "target") == {"0505"}


def test_a_unit_out_of_command_is_slow_and_may_not_attack(sandbox):
    toml = '[units.command]\nleaders = "leader"\nrange = 2\nmove = "1/3"\nattack = 0'
    game = sandbox(toml, counters=LED)
    for chief, hexes, targets in [("0502", True, {"0505"}), ("0501", False, set())]:
        units = {"r1": "0504", "chief": chief}
        assert (len(moves(game, units, "r1")) > 6) == hexes
        assert offered(game.position(units | {"b1": "0505"}, phase="Combat"), "target") == targets


GUNS = "[combat.bombardment]\n"


def test_a_gun_attacks_alone_and_suffers_nothing(sandbox):
    units = {"gun": "0502", "b2": "0505"}
    assert not offered(sandbox().position(units, phase="Combat"), "target")
    game = sandbox(GUNS)
    assert where(attack(game, units, "DE"), "b2") == "destroyed"
    for result in ("AE", "AR", "EX"):
        state = attack(game, units, result)
        assert (where(state, "gun"), where(state, "b2")) == ("0502", "0505")
    state = attack(game, units | {"r3": "0506"}, "AE")
    assert (where(state, "gun"), where(state, "r3")) == ("0502", "destroyed")
    assert "5 to 2" in log(state)
    assert offered(game.position(units | {"b1": "0501"}, phase="Combat"), "target") == {"0501"}


@pytest.mark.parametrize(("between", "sees"), [({}, True), ({"r1": "0503"}, False)])
def test_terrain_and_units_block_a_line_of_sight(sandbox, between, sees):
    sight, units = (
        '[combat.line_of_sight]\nterrain = "woods"\nunits = true',
        {"gun": "0502", "b2": "0505"},
    )
    state = sandbox(GUNS + sight).position(units | between, phase="Combat")
    assert bool(offered(state, "target")) == sees
    wooded = sandbox(sight, ground={"woods": "0504"}).position(units, phase="Combat").game
    assert not stock.supporters(wooded, "red", [wooded.board["0505"]])


def test_fire_at_range_has_its_own_table_by_strength(sandbox):
    toml = (
        GUNS
        + '[tables.fire]\nfile = "fire.csv"\nby = "strength"\n'
        + '[combat.other_table]\ntable = "fire"\nat_range = true'
    )
    game = sandbox(toml, fire="roll,1-2,3+\n1-5,-,-\n6,-,DE")
    state = game.position({"gun": "0502", "b1": "0505"}, phase="Combat", dice=[6])
    combat = stock.combat_for(state.game, [game.board["0505"]], [game.unit("gun")])
    assert {o.code: str(p) for o, p in stock.forecast(state.game, combat).items()} == {
        "-": "5/6",
        "DE": "1/6",
    }
    assert where(play(state, "target 0505"), "b1") == "destroyed"
    assert "strength 3, 3+ on the fire table" in "".join(map(str, state.events))
    assert where(attack(game, {"gun": "0504", "b2": "0505"}, "AE"), "gun") == "destroyed"


PAIR = {"r1": "0504", "r2": "0506", "b2": "0505"}


def test_one_attacker_must_advance(sandbox):
    state = attack(sandbox("stacking.limit = 2\n[advance.forced]"), PAIR, "DE")
    assert offered(state) == {"select"}
    assert offered(play(state, "select r1")) == {"select", "done"}


def test_only_one_attacker_may_advance(sandbox):
    state = play(attack(sandbox("stacking.limit = 2\n[advance.limit]"), PAIR, "DE"), "select r1")
    assert (state.decision, where(state, "r2")) == ("target", "0506")


def test_guns_do_not_advance_and_armour_only_into_the_clear(sandbox):
    toml = '[[advance.only_into]]\ntypes = "artillery"\n'
    toml += '[[advance.only_into]]\ntypes = "armour"\nterrain = "clear"'
    units = {"r1": "0504", "tank": "0506", "gun": "0404", "b2": "0505"}
    assert offered(attack(sandbox(toml), units, "DE"), "select") == {"r1", "tank"}
    assert offered(attack(sandbox(toml, ground={"fort": "0505"}), units, "DE"), "select") == {"r1"}


def test_the_defender_advances_when_the_attacker_is_gone(sandbox):
    state = attack(sandbox("[advance.defender]"), {"r3": "0504", "b1": "0505"}, "AE")
    assert (state.to_act, where(play(state, "select b1"), "b1")) == ("blue", "0504")


def test_a_pursuit_keeps_to_the_path_of_the_retreat(sandbox):
    state = attack(sandbox("[advance.pursuit]"), {"r1": "0504", "b1": "0505"}, "D1R2")
    assert offered(play(state, "retreat 0506; retreat 0507; select r1"), "move") == {"0506"}


def test_an_advance_mechanism_goes_with_its_part_unless_it_names_its_own_game(tmp_path):
    for extra, answers in [("", {"select"}), ("turns = 1", {"select", "done"})]:
        donor = write(tmp_path / f"donor{len(extra)}", f"[advance.forced]\n{extra}")
        host = hexwar.load(write(tmp_path / "host"), options={"rules.advance": str(donor)})
        assert offered(attack(host, PAIR, "DE")) == answers


COLUMN = "id,side,strength,move,where,turn\na,red,1,3,0501,1\nb,red,1,3,0501,1\nfoe,blue,1,1,0909,"


def test_a_column_pays_to_enter_and_has_then_had_its_move(sandbox):
    state = sandbox("[reinforcements.entry_cost]\ncolumn = true", counters=COLUMN).start()
    assert "0503" in offered(state, "move") and "0504" not in offered(state, "move")
    state.apply("move 0503")
    assert offered(state, "move") == {"0502", "0401", "0601"}
    assert not offered(play(state, "done"), "select")
    assert offered(pass_until(play(state, "end"), "Movement", "red", 2), "select") == {"a", "b"}


def test_a_reinforcement_may_be_held_back(sandbox):
    state = play(sandbox("[reinforcements.hold_back]", counters=COLUMN).start(), "done; select b")
    assert (where(state, "a"), where(state, "b")) == ("arriving", "0501")
    assert offered(pass_until(state, "Reinforcement", "red", 2), "select") == {"a"}


def test_a_blocked_reinforcement_enters_by_the_nearest_open_edge(sandbox):
    counters = COLUMN.replace("0909", "0501")
    state = sandbox("[reinforcements.divert]", counters=counters).start()
    assert offered(state, "place") == {"0301", "0701"}


SHAKEN = """
[combat.results]
DD = "-"
[units.state]
name = "shaken"
defender_results = "DD"
after = "retreat"
defence = 0.5
attack = 0
zoc = false
again = "step"
recover = 5
"""


def test_a_state_is_inflicted_hinders_and_wears_off(sandbox):
    game = sandbox(SHAKEN, table=TABLE.replace("HX", "DD"))
    units = {"r1": "0504", "b1": "0505"}
    state = attack(game, units, "HX")
    assert markers(state, "b1") == ["shaken"] and not stock.zones_against(state.game, "red")
    assert markers(play(attack(game, units, "DR"), "retreat 0506"), "b1") == ["shaken"]
    units["b1"] += " shaken"
    assert totals(game, units)[1] == 2 and steps(attack(game, units, "HX"), "b1") == 1
    assert not offered(game.position(units, phase="Combat", side="blue"), "target")
    for roll, left in [(4, ["shaken"]), (5, [])]:
        assert (
            markers(game.position(units, phase="Recovery", side="blue", dice=[roll]), "b1") == left
        )


def test_an_attack_exhausts_its_units(sandbox):
    game = sandbox('[units.state]\nname = "spent"\nafter = "attack"\nrecover = 1')
    state = attack(game, {"r1": "0504", "b1": "0505"}, "-")
    assert markers(state, "r1") == ["spent"] and markers(play(state, "end"), "r1") == []


def score(game, units):
    return stock.score(game.position(units).game, "red")


def test_points_for_a_line_and_for_units_in_an_area(sandbox):
    toml = (
        '[victory.line]\nside = "red"\nstart = "0501"\nend = "0509"\nalong = "road"\npoints = 5\n'
    )
    game = sandbox(
        toml + '[victory.area]\nwhere = "0101-0109"\nsides = "red"\npoints = 2', routes=ROAD
    )
    assert score(game, {"tank": "0101", "r1": "0201"}) == 5 + 2 * 3
    assert score(game, {"b1": "0605"}) == 0
    assert score(game, {"b1": "0605", "r1": "0505", "r2": "0506"}) == 5


@pytest.mark.parametrize(("turn", "points"), [(2, 3 + 2 * 3), (3, 3)])
def test_an_early_exit_scores_more(sandbox, turn, points):
    toml = (
        '[[exit]]\nside = "red"\nwhere = "0501"\n[victory.exit_bonus]\nturns = [1, 2]\npoints = 2'
    )
    state = sandbox(toml).position({"tank": "0502"}, phase="Movement", turn=turn)
    assert stock.score(play(state, "select tank; depart 0501").game, "red") == points


@pytest.mark.parametrize(
    ("red", "level"), [(5, "Draw"), (6, "Red minor"), (12, "Red major"), (2, "Blue minor")]
)
def test_victory_by_a_ratio(sandbox, red, level):
    toml = f"[victory]\nstart = {{ red = {red}, blue = 4 }}\n"
    toml += "ratio.levels = { minor = 1.5, major = 3 }"
    assert stock.verdict(sandbox(toml).position().game).level == level


FORMATIONS = """id,side,strength,move,formation,where
a1,red,2,2,I,0101
a2,red,2,2,I,0102
b,red,2,2,II,0103
c,blue,2,2,I,0901
"""


def test_each_chit_activates_its_formation_once_and_an_end_chit_stops_the_turn(sandbox):
    game = sandbox("[activation.chits]\nend = 1", counters=FORMATIONS)
    state = game.position(
        {"a1": "0101", "a2": "0102", "b": "0103", "c": "0901"}, phase="Activation", chance="manual"
    )
    assert offered(state, "roll") == {"red I", "red II", "blue I", "end of turn"}
    assert offered(play(state, "roll red I"), "select") == {"a1", "a2"}
    assert offered(play(state, "end; end"), "roll") == {"red II", "blue I", "end of turn"}
    assert (play(state, "roll blue I").to_act, offered(state, "select")) == ("blue", {"c"})
    assert (play(state, "end; end; roll end of turn").turn, len(offered(state, "roll"))) == (2, 4)


def test_sides_alternate_until_both_pass(sandbox):
    state = sandbox("[activation.alternation]", counters=FORMATIONS).start()
    assert offered(play(state, "select b"), "select") == {"b"}
    assert (play(state, "end; end").to_act, state.decision) == ("blue", "activation")
    assert offered(play(state, "end"), "select") == {"a1", "a2"}
    assert play(state, "end").turn == 2


def test_the_bot_moves_in_every_activation(sandbox):
    toml = '[activation.chits]\neach = 2\n[[victory.objective]]\nwhere = "0909"'
    events = hexwar.play(sandbox(toml, counters=FORMATIONS), seed=1).state.events
    first_turn = events[: next(n for n, e in enumerate(events) if e.facts.get("turn") == 2)]
    assert [str(e.facts["units"][0]) for e in first_turn if e.kind == "moved"].count("b") == 2


def test_stages_interleave_the_sides_and_a_roll_gives_the_initiative(sandbox):
    toml = '[[phase]]\nkind = "movement"\nstage = "march"\n[[phase]]\nkind = "combat"\n'
    game = sandbox(toml + '[activation.initiative]\nstage = "march"\nplus.blue = 1')
    state, order = game.position(phase="March initiative", dice=[3, 3]), []
    while state.turn == 1:
        order.append(f"{state.to_act} {state.phase}")
        state.apply("end")
    assert order == ["blue Movement", "red Movement", "red Combat", "blue Combat"]


def test_a_variant_switches_a_mechanism_off_by_its_rule(sandbox):
    off = Variant("off", patches=[replace_rule("8.2")(lambda game: False)])
    game = sandbox(GUNS + 'rule = "8.2"', variants=[off])
    assert not offered(game.position({"gun": "0502", "b2": "0505"}, phase="Combat"), "target")


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('[movement.stopp]\nterrain = "fort"', ["movement.stopp", '"movement.stop"']),
        ('[movement.stop]\nterrain = "wood"', ["[movement.stop]", '"woods"']),
        ("[movement.stop]", ["movement.stop", '"terrain" is missing']),
        ('[zoc.deep]\ntypes = "armor"', ["zoc.deep", '"armour"']),
        ("[zoc.deep]\nhex = 2", ["zoc.deep", '"hexes"']),
        ("[advance]\nforce = true", ["advance.force", '"advance.forced"']),
        ('[advance.forced]\noption = "tides"', ["advance.forced", "tides"]),
        ('[victory.area]\nwhere = "9999"', ["victory.area", "9999"]),
        ('[units.state]\nname = "x"\ndefender_results = "DD"', ["units.state", "DD"]),
        ('[activation.chits]\nstage = "ops"', ["activation.chits", "ops"]),
        ("[activation.chits]\n[activation.alternation]", ["activation.alternation"]),
        ('[[phase]]\nkind = "movement"\nweather = "mud"', ["phase Movement", "mud"]),
        ("[options]\nzoc = true", ['"zoc"']),
    ],
)
def test_a_mistake_is_refused_with_its_place(sandbox, toml, words):
    with pytest.raises(hexwar.HexwarError) as caught:
        sandbox(toml)
    assert all(word in str(caught.value) for word in words), caught.value


def test_no_mechanism_has_a_shared_rules_id():
    assert not CATALOGUE.keys() & {info.id for info in SHARED}


EVERYTHING = """
zoc = { kind = "fluid", frontal = true, deep.types = "artillery", no_direct_steps = true }
stacking = { more = { leaders = "leader", limit = 3 }, fewer = { terrain = "woods", limit = 1 } }
movement = { stop.terrain = "woods", whole_move.terrain = "fort" }
advance = { forced = true, defender = true, pursuit = true, limit.units = 2 }
reinforcements = { entry_cost.column = true, hold_back = true, divert = true }
victory.area.where = "0501-0509"
[units.command]
leaders = "leader"
range = 3
move = 0.5
[units.state]
name = "shaken"
after = ["retreat", "loss"]
attack = 0
zoc = false
recover = 4
[combat.bombardment]
[combat.line_of_sight]
terrain = "woods"
[combat.best_cover]
[combat.leadership]
leaders = "leader"
modifier = 1
"""


@pytest.mark.parametrize("mode", ["optional", "compulsory"])
@pytest.mark.parametrize(
    "more",
    ["[activation.chits]", "[activation.alternation]\nby = 'unit'", "[automaton]\nside = 'blue'"],
)
def test_the_mechanisms_combine(sandbox, mode, more):
    counters = LED.replace(",010", ",030").replace(",090", ",060").replace("0304,", "0301,2")
    game = sandbox(
        EVERYTHING + more, combat=f'mode = "{mode}"', counters=counters,
        ground={"woods": "0404 0505", "fort": "0402"},
    )  # fmt: skip
    report = hexwar.check(game, 3, workers=1)
    assert report.passed, report.checks
