"""Explanations, the reach map, crashes, the map check and the pytest plugin."""

import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.checks.debugging import destinations
from toys import SKIRMISH


def explain(units, actions, data=None, **options):
    game = hexwar.load(SKIRMISH, options={"zoc.kind": "rigid"} | options, data=data)
    return game.position(units, phase="Movement").explain(actions)


def steps(verdict):
    return [(step.hex.label, step.cost, step.why) for step in verdict.path]


def test_a_legal_move_comes_with_its_path():
    verdict = explain({"Scouts": "0201"}, "select Scouts; move 0203")
    assert verdict.legal
    assert steps(verdict) == [("0202", 1, "clear"), ("0203", 2, "woods")]
    assert "from 0201 costs 3, and the unit has 3" in verdict.reason


def test_a_move_that_is_too_far_shows_what_it_would_cost():
    verdict = explain({"Guard": "0201"}, "select Guard; move 0203")
    assert (verdict.legal, verdict.rule) == (False, "3.2")
    assert "costs 3, and the unit has 2" in verdict.reason


def test_a_zone_of_control_is_named_as_the_blocking_rule():
    units, move = {"Scouts": "0101", "Guns": "0302"}, "select Scouts; move 0301"
    stopped = explain(units, move)
    assert (stopped.legal, stopped.rule) == (False, "zoc")
    assert "must stop at 0201, in an enemy zone of control" in stopped.reason
    tolled = explain(units, move, **{"zoc.kind": "fluid"})
    assert steps(tolled) == [(hex, 2, "clear, +1 enemy zone (zoc)") for hex in ("0201", "0301")]
    assert (tolled.legal, tolled.rule) == (False, "3.2")


def test_an_enemy_in_the_only_way_is_named():
    units = {"Scouts": "0101", "Guard": "0604", "Guns": "0201", "Militia": "0102"}
    game = hexwar.load(SKIRMISH, options={"zoc.kind": "none"})
    verdict = game.position(units | {"Militia": "0103"}, phase="Movement").explain(
        "select Scouts; move 0304"
    )
    assert "prohibited terrain" in verdict.reason
    assert verdict.path == ()
    walled = units | {"Scouts": "0104", "Guns": "0203", "Militia": "0103"}
    verdict = game.position(walled, phase="Movement").explain("select Scouts; move 0101")
    assert re.search("No path is open.* 0103 holds an enemy unit, by rule terrain", verdict.reason)


def test_roads_and_rivers_are_named_with_their_costs():
    state = hexwar.load("crusader_scs").position({"7-Hus": "57.14"}, phase="Movement")
    costs = state.game.charts.mobility
    hex = next(
        h for h in state.game.board.along("road") if h.distance(state.game.board["57.14"]) == 6
    )
    verdict = state.explain(f"select 7-Hus; move {hex}")
    assert "road" in [step.why for step in verdict.path]
    assert sum(step.cost for step in verdict.path) == costs.reach(
        state.game.board["57.14"], 40
    ).cost(hex)


CLASSIC = {
    "game.toml": """version = 1
name = "pass"
sides = ["red", "blue"]
turns = 1
[zoc]
kind = "rigid"
direct = false
[[victory.objective]]
where = "0601"
side = "red"
""",
    "terrain.csv": "terrain,move\nclear,1\nsea,P",
    "map.csv": "clear,clear,clear,clear,sea,clear\n" * 4,
    "counters.csv": "id,side,strength,move,hex\nfoot,red,2,3,0302\nguns,blue,2,1,0402",
    "combat.csv": "roll,1:1,2:1\n1-6,AE,DE",
}


@pytest.fixture
def classic(tmp_path):
    for name, text in CLASSIC.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_a_path_steps_out_of_a_zone_and_in_again_where_the_rules_ask_it(classic):
    state = hexwar.load(classic).position({"foot": "0302", "guns": "0402"}, phase="Movement")
    verdict = state.explain("select foot; move 0303")
    assert verdict.legal
    assert steps(verdict) == [("0202", 1, "clear"), ("0303", 1, "clear")]


def test_the_map_check_knows_a_classic_games_objectives(cli, classic):
    run = cli("map", classic, "--check")
    assert run.status == 1
    assert "no unit of red can ever reach the objective 0601" in run.out


@pytest.fixture
def recorded(cli):
    """A copy of the toy game that a test may change, and a record of it."""
    shutil.copytree(SKIRMISH, "mine", ignore=shutil.ignore_patterns("__pycache__"))
    assert cli("play", "./mine", "--seed", 3, "--bot", "random", "--record", "g.jsonl").status == 0


def rewrite(old, new):
    file = Path("mine/__init__.py")
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_why_answers_from_a_record(cli, recorded):
    why = ("why", "g.jsonl", "--game", "./mine", "--at", 0)
    found = cli(*why, "select Guard; move 0203", "--json").json
    assert (found["legal"], found["path"]) == (True, [{"hex": "0203", "cost": 2, "why": "woods"}])
    assert "is not yours, by rule 3.1" in cli(*why, "select", "Guns").out
    assert "not 9999" in cli(*why[:-1], 9999, "end").refusal


def test_the_reach_map_shows_each_legal_hex_with_its_cost(cli, recorded):
    draw = ("map", "./mine", "--record", "g.jsonl", "--at", 0, "--out", "r.svg", "--reach")
    assert cli(*draw, "The Guard").status == 0
    shown = dict(re.findall(r'data-hex="(\d+)".*?<text[^>]*>(\d)<', Path("r.svg").read_text()))
    ones, twos = ["0102", "0103", "0201", "0302", "0303"], ["0101", "0104", "0203", "0301"]
    assert shown == {"0202": "0"} | dict.fromkeys(ones, "1") | dict.fromkeys(twos, "2")
    assert re.search(
        r"is not yours, by rule 3\.1\. It next has one --at \d", cli(*draw, "Guns").refusal
    )


CRASH = "return 1 if game.options.mud else unit.move", "return unit.move // (game.turn % 2)"


@pytest.fixture
def crashed(cli, recorded):
    rewrite(*CRASH)
    return cli("play", "./mine", "--seed", 3, "--bot", "random", "--record", "c.jsonl", "--quiet")


def test_a_crash_shows_the_authors_line_the_seed_and_a_command_that_repeats_it(cli, crashed):
    assert crashed.status == 1
    assert f"in allowance: {CRASH[1]}" in crashed.err
    assert "seed 3, turn 2" in crashed.err
    assert "runner.py" not in crashed.err
    command = shlex.split(crashed.err.rpartition("To see it again: hexwar ")[2])
    assert cli(*command, "--quiet").err == crashed.err


def test_the_debugger_opens_in_the_rule_that_crashed(cli, crashed):
    run = cli("replay", "c.jsonl", "--game", "./mine", "--debug", typed="p 100 + game.turn\nq\n")
    assert "allowance()" in run.out
    assert "102" in run.out


def test_the_debugger_opens_at_a_decision(cli, recorded):
    flags = ("--game", "./mine", "--until", 4, "--debug")
    assert "104" in cli("replay", "g.jsonl", *flags, typed="p 100 + state.decisions\nq\n").out


def run_case(path):
    [test] = [v for k, v in runpy.run_path(str(Path(path).resolve())).items() if "test_" in k]
    test()


def test_a_written_case_fails_until_the_crash_is_mended(cli, crashed):
    command = ("replay", "c.jsonl", "--game", "./mine", "--test", "tests/test_crash.py")
    assert cli(*command).status == 0
    assert "needs a new .py file" in cli(*command).refusal
    with pytest.raises(hexwar.RuleError, match="ZeroDivisionError"):
        run_case("tests/test_crash.py")
    rewrite(*CRASH[::-1])
    run_case("tests/test_crash.py")


def test_a_written_case_keeps_the_records_variants(cli, recorded):
    edit = '[[edit]]\nfile = "counters.csv"\nrow = "Guns"\nset = { hex = "0604" }'
    Path("v.toml").write_text(f"[options]\nmud = true\n{edit}")
    cli(
        "play",
        "./mine",
        "--seed",
        1,
        "--bot",
        "random",
        "--variant",
        "v.toml",
        "--record",
        "v.jsonl",
    )
    cli("replay", "v.jsonl", "--game", "./mine", "--until", 2, "--test", "test_v.py")
    assert '"Guns": "0604"' in Path("test_v.py").read_text()
    run_case("test_v.py")


def check(cli, **files):
    for name, text in files.items():
        Path(f"{name}.csv").write_text(text)
    run = cli("map", SKIRMISH, "--check", "--data", ".", "--scenario", "raid", "--json")
    found = json.loads(run.out)
    assert (run.status, found["passed"]) == (int(bool(found["problems"])), not found["problems"])
    return found


def test_the_map_check_lists_every_faulty_hexside_and_road(cli):
    hexsides = "hex,neighbour,feature\n0101,0301,river\n0101,S,river\n0104,0601,river"
    routes = "kind,hex,exits\nroad,0101,SE\nroad,0201,NW 0301"
    first, second, road = check(cli, hexsides=hexsides, routes=routes)["problems"]
    assert re.search("row 2.*0101 and 0301 do not touch", first)
    assert re.search("row 4.*0104 and 0601 do not touch", second)
    assert re.search("row 3.*one-sided: 0201 leads to 0301", road)


def test_the_map_check_finds_units_in_the_sea_and_objectives_out_of_reach(cli):
    map = "row,1,2,3,4,5,6\n" + "".join(f"{r},clear,clear,clear,clear,lake,clear\n" for r in "1234")
    counters = Path(SKIRMISH, "data/counters.csv").read_text().replace("0403", "0503")
    regions = "region,where\nobjectives,0302 0602"
    assert check(cli, map=map, counters=counters, regions=regions)["problems"] == [
        "raid: Guns starts in 0503, which is lake: it may not be there.",
        "raid: no unit of blue or red can ever reach the objective 0602 (clear).",
    ]


def test_the_map_check_remarks_on_a_gap_in_a_road(cli):
    found = check(cli, routes="kind,hexes\nroad,0101 0102\nroad,0103 0104")
    assert found["problems"] == []
    assert found["warnings"] == ["A road ends in 0102 and another in 0103, and they do not join."]


AUTHORS_TESTS = """
import sys
import pytest

IMPORTED = {name for name in sys.modules if name.startswith(("hexwar_core.", "pydantic"))}

def test_cheap():
    assert IMPORTED <= {"hexwar_core.testing", "hexwar_core.engine", "hexwar_core.engine.notebook"}

@pytest.mark.rule("4.10")
@pytest.mark.hexwar(options={"combat.shift": 1})
def test_forced(game, position):
    state = position({"Guard": "0302", "Guns": "0402"}, phase="Combat", dice=[3])
    assert game.options.combat.shift == 1
    assert state.phase == "Combat"

def test_conforms(game, conformance):
    assert game.options.combat.shift == 0
    conformance(2)

def test_told(position):
    state = position({"Scouts": "0201", "Guns": "0604"}, phase="Movement")
    state.apply("select Scouts")
    state.apply("move 0202")
    assert False

@pytest.mark.hexwar("broken")
def test_does_not_conform(conformance):
    conformance(2)
"""


def test_the_pytest_plugin_serves_an_authors_project(recorded):
    shutil.copytree("mine", "broken")
    Path("broken/__init__.py").write_text(Path("mine/__init__.py").read_text().replace(*CRASH))
    Path("pytest.ini").write_text("[pytest]\nhexwar_game = mine\naddopts = --strict-markers")
    Path("test_mine.py").write_text(AUTHORS_TESTS)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", "-p", "no:xdist"]
    out = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert "2 failed, 3 passed" in out, out
    assert re.search("hexwar log.*\n(.*\n)*Scouts.*0202", out)
    assert re.search("no crash: .*ZeroDivisionError", out)
    command += ["--hexwar-rule", "4.10", "--collect-only"]
    out = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert "test_forced\n\n1/5 tests collected" in out


def test_the_last_placing_of_a_set_up_is_not_taken_for_picking_a_stack():
    state = hexwar.load("crusader_scs").start("small", seed=7)
    for hex in ("50.13", "51.14", "51.17", "52.16", "46.10", "46.10", "46.09"):
        state.apply(f"place {hex}")
    with pytest.raises(hexwar.HexwarError, match=r"Set-up phase\. It next has one --at 8"):
        destinations(state, state.game.unit("8-Hus"), ["place 46.10"])
