"""The game file and its sheets: designers' own layouts, mistakes, and the stored format."""

import pickle
from pathlib import Path

import pytest

import hexwar_core as hexwar
from gamefile.kit import COUNTERS, HEAD, TERRAIN, log, write
from staging import play, where

EVERYTHING = Path(__file__).with_name("version_1")


def test_a_game_file_of_version_1_with_every_key_opens_and_passes_the_suite():
    report = hexwar.check(EVERYTHING, n=6, workers=1)
    assert report.passed, report.checks


@pytest.mark.parametrize("zoc", ["none", "fluid", "rigid", "locking"])
@pytest.mark.parametrize("mode", ["optional", "declared", "compulsory"])
def test_every_mix_of_options_plays_to_the_end(zoc, mode):
    options = {"zoc.kind": zoc, "combat.mode": mode, "stacking.delta": -10 * (zoc == "fluid")}
    state = hexwar.play(hexwar.load(EVERYTHING, options=options), seed=len(zoc + mode)).state
    assert state.result is not None and any(event.kind == "fought" for event in state.events)


def test_a_designers_own_sheets_need_only_a_game_file(tmp_path):
    files = {
        "ground.csv": "g,g,w\ng,w,g\ng,g,g\n",
        "army.csv": "No;Team;Y;X;Power;Movement;Name;Size\n"
        "1;0;0;0;1,5;2;Old Guard;XX\n2;1;2;2;3;2;Levy;II",
        "crt.csv": "Die,o1:2,o1:1\n1-3,ae,Ar\n4-6,AR,DR\n",
        "mine.toml": HEAD
        + """
        map = { file = "ground.csv", first = 0, legend = { g = "grass", w = "water" } }
        terrain = { grass = { move = 1 }, water = { move = "no" } }
        combat = { file = "crt.csv", roll = "Die", prefix = "o" }
        [counters]
        file = "army.csv"
        sides = { 0 = "Red", 1 = "blue" }
        columns = { id = "No", side = "Team", row = "Y", column = "X", strength = "Power" }
        """,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    game = hexwar.load(tmp_path / "mine.toml")
    state = pickle.loads(pickle.dumps(game.start(seed=1)))
    assert (where(state, "1"), where(state, "2"), game.board["0200"].terrain) == (
        "0000",
        "0202",
        "water",
    )
    assert (game.unit("1").name, game.unit("1").face(1, ())) == ("Old Guard", "1.5-2")
    assert game.odds(1, 2) == ("1:2", {"AE": 0.5, "AR": 0.5})


def test_names_may_be_in_any_script_and_letter_case(sandbox):
    head = 'version = "1"\nname = "Königgrätz"\nsides = ["Red", "BLUE"]\nturns = 4\n'
    game = sandbox('[zoc]\nkind = "Fluid"', head=head)
    assert (game.name, game.sides, game.options.zoc.kind) == (
        "königgrätz",
        ("red", "blue"),
        "fluid",
    )


def test_reduced_strengths_are_printed_or_in_proportion(sandbox):
    sheet = "name,side,strength,reduced strength,steps,move,hex\n"
    sheet += "Old Guard,red,8,3,,1,101\nb,blue,7,,3,1,909"
    game = sandbox(counters=sheet)
    assert (game.unit("Old-Guard").attack, game.unit("b").defence) == ((3, 8), (3, 5, 7))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"head": HEAD.replace("version = 1", "")}, 'needs the line "version = 1"'),
        ({"head": HEAD.replace("= 1", "= 2")}, "needs a newer hexwar"),
        ({"toml": "[stacking]\nlimt = 2"}, 'Did you mean "limit"'),
        ({"toml": '[zoc]\ntitle = "x"'}, '[zoc]: "title" belongs at the top'),
        ({"terrain": TERRAIN.replace("armour", "armor")}, 'Did you mean "armour"'),
        ({"toml": '[zoc]\ncost = "lots"'}, '"zoc.cost": it should be a number'),
        ({"toml": '[victory]\ntie = "green"'}, '"victory.tie": Unknown side "green"'),
        (
            {"toml": '[[victory.objective]]\nwhere = "0505"\nheld_by = "blues"'},
            'game.toml: "victory.objective.held_by": Unknown side "blues"',
        ),
        (
            {"toml": '[[exit]]\nside = "red"\nwhere = "1201"'},
            'game.toml: "exit.where": Unknown hex',
        ),
        ({"toml": '[[phase]]\nkind = "combat"\nalong = "rail"'}, 'takes no "along"'),
        (
            {"toml": '[[phase]]\nkind = "movement"\ntypes = "armor"'},
            '"phase.types": Unknown unit type "armor". Did you mean "armour"',
        ),
        ({"toml": '[[phase]]\nkind = "supply"'}, "need each other"),
        ({"toml": '[[phase]]\nkind = "combat"\n' * 2}, 'Two phases are called "combat"'),
        ({"toml": '[map]\nfile = "../map.csv"'}, "in the same folder"),
        ({"toml": '[weather]\nby_turn = ["mud"]\neffects.mdu = {}'}, 'Did you mean "mud"'),
        ({"combat": 'results = { x = "boom" }'}, '"combat.results.X": "boom" is not a result'),
        ({"table": "roll,1:1\n1-10,Dx"}, 'combat.csv, row 2, column "1:1": "Dx" is not a result'),
        ({"ground": {"swamp": "0202"}}, 'map.csv, row 3, column "2": Unknown value "swamp"'),
        ({"ground": {"lake": "0101"}}, 'row 2, column "where": r1 cannot stand in "0101"'),
        ({"terrain": TERRAIN.replace("shift", "shfit")}, 'Did you mean "shift"'),
        ({"counters": COUNTERS.replace("0901", "0101")}, "cannot start with the enemy's r1"),
        ({"counters": COUNTERS.replace("steps", "step")}, 'Did you mean "steps"'),
        ({"counters": COUNTERS.replace(",move,", ",speed,")}, 'columns = { move = "speed" }'),
        ({"counters": COUNTERS.replace("armour,6", "armour,-4")}, '"-4" is below 0'),
    ],
)
def test_a_mistake_is_named(cli, changes, message):
    assert message in cli("play", write(Path("game"), **changes)).refusal


def test_exported_data_plays_the_same_and_may_change_numbers_but_not_the_frame(cli):
    write(Path("game"))
    assert cli("info", "game", "--export", "mine").status == 0
    run = ("play", "game", "--seed", 1, "--bot", "random", "--json")
    digest = cli(*run).json["digest"]
    assert cli(*run, "--data", "mine").json["digest"] == digest
    file = Path("mine/game.toml")
    file.write_text(file.read_text().replace("turns = 4", "turns = 2"))
    assert cli(*run, "--data", "mine").json["turns"] == 2
    file.write_text(file.read_text() + '[zoc]\nkind = "none"')
    assert '--data cannot change "zoc.kind"' in cli(*run, "--data", "mine").refusal


def test_a_variant_wraps_a_stock_rule_by_its_id(sandbox, tmp_path):
    file = tmp_path / "bold.py"
    file.write_text(
        "from hexwar_core.api import wrap_rule\n"
        '@wrap_rule("combat.attack")\n'
        "def doubled(inner, *arguments):\n"
        "    return 2 * inner(*arguments)\n"
    )
    state = sandbox(variants=[file]).position({"r1": "0504", "b1": "0505"}, phase="Combat")
    assert "8 to 4, 2:1" in log(play(state, "target 0505"))


def test_a_game_file_in_capitals_is_read(cli):
    game = write(Path("game"))
    (game / "game.toml").rename(game / "GAME.TOML")
    assert len(hexwar.load("game").units) == 11


def test_a_stray_full_stop_does_not_make_another_type(tmp_path):
    sheet = COUNTERS.replace("r1,red,infantry", "r1,red,infantry.").replace("artillery", "art.")
    game = hexwar.load(write(tmp_path, counters=sheet))
    assert (game.unit("r1").type, game.unit("gun").type) == ("infantry", "art.")


def test_fog_says_why_it_does_not_apply(cli):
    refusal = cli("play", write(Path("game")), "--set", "fog.enabled=true").refusal
    assert "the stock rules hide nothing" in refusal
