"""What an author runs into: several faults in a sheet, files as saved, and imports of itself."""

import sys
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import pytest

import hexwar_core as hexwar
from classic.kit import COUNTERS, TABLE, TERRAIN, write
from hexwar_core.api import DataFolder, Layout, read_board
from hexwar_core.data.maps import parse_zone
from hexwar_core.data.sheets import parse_number
from staging import play, where
from toys import SKIRMISH


def faults(*arguments, **options):
    with pytest.raises(hexwar.HexwarError) as caught:
        hexwar.load(*arguments, **options)
    return [line.partition(": ")[0].partition(", ")[2] for line in str(caught.value).splitlines()]


@pytest.mark.parametrize(
    ("changes", "places"),
    [
        (
            {
                "counters": COUNTERS.replace("6,3,4", "6,3,x")
                .replace("b2,blue", "b2,green")
                .replace("0102", "4242")
            },
            ['row 6, column "move"', 'row 9, column "side"', 'row 3, column "where"'],
        ),
        (
            {"terrain": TERRAIN.replace("2,no", "2,nope").replace("lake,hex", "lake,wet")},
            ['row 3, column "move armour"', 'row 5, column "kind"'],
        ),
        (
            {"table": TABLE.replace("2,DR", "2,D?").replace("HX\n", "H\n")},
            ['row 3, column "1:2"', 'row 11, column "4:1"'],
        ),
        ({"ground": {"swamp": "0202 0507"}}, ['row 3, column "2"', 'row 8, column "5"']),
        (
            {"counters": COUNTERS.replace("6,3,4", "#REF!,3,4").replace("0905,", "0905,,x")},
            ['row 6, column "attack"', "row 12"],
        ),
        ({"counters": COUNTERS.replace("6,3,4", "6,3,x")}, ['row 6, column "move"']),
    ],
)
def test_a_sheets_faults_are_told_together(tmp_path, changes, places):
    assert faults(write(tmp_path, **changes)) == places


def test_so_are_those_of_a_game_with_its_own_reader_up_to_ten(tmp_path):
    rows = "".join(f"u{n},Unit,red,strong,1,1,0101\n" for n in range(30))
    (tmp_path / "counters.csv").write_text(f"id,name,side,strength,steps,move,hex\n{rows}")
    expected = [f'row {n}, column "strength"' for n in range(2, 12)]
    assert faults(SKIRMISH, data=tmp_path) == [*expected, ""]


def test_a_game_file_in_capitals_and_text_in_a_code_fence_are_read(cli):
    game = write(Path("game"))
    expected = hexwar.load(game).fingerprint
    for file in (game / "game.toml", game / "counters.csv"):
        file.write_text(f"```{file.suffix[1:]}\n{file.read_text()}```\n")
    assert hexwar.load(game).fingerprint == expected
    (game / "game.toml").rename(game / "GAME.TOML")
    assert len(hexwar.load("game").units) == 11


def test_a_stray_full_stop_does_not_make_another_type(tmp_path):
    sheet = COUNTERS.replace("r1,red,infantry", "r1,red,infantry.").replace("artillery", "art.")
    game = hexwar.load(write(tmp_path, counters=sheet))
    assert (game.unit("r1").type, game.unit("gun").type) == ("infantry", "art.")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.333333333333333", Fraction(1, 3)),
        ("1,666666667", Fraction(5, 3)),
        ("0.333", Fraction(333, 1000)),
        ("0.33333334567", Fraction(33333334567, 10**11)),
    ],
)
def test_a_spreadsheets_third_is_a_third(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("label", "written", "cell"),
    [("{column:05}{row:05}", "0000300012", (3, 12)), ("{row:A}{column}", "BBBB7", (7, 80))],
)
def test_long_labels_are_read(tmp_path, label, written, cell):
    (tmp_path / "map.csv").write_text(f"hex,terrain\n{written},clear")
    [hex] = read_board(DataFolder(tmp_path), layout=Layout(label=label)).all
    assert (hex.column, hex.row) == cell


def test_a_column_0_has_no_letters_and_distances_add_up(tmp_path):
    with pytest.raises(hexwar.HexwarError, match="0 has no letters"):
        Layout(label="{column:AB}{row}").name(0, 1)
    board = hexwar.load(write(tmp_path)).board
    assert len(parse_zone(board, "within 1 of within 1 of 0505")) == 19
    assert len(parse_zone(board, "within 1 of " * 2000 + "0505")) == 81


def test_fog_says_why_it_does_not_apply(cli):
    refusal = cli("play", write(Path("game")), "--set", "fog.enabled=true").refusal
    assert "the stock rules hide nothing" in refusal


HALT = """
from hexwar_core.api import stock, wrap_rule

@wrap_rule(stock.paths)
def halting_in_woods(inner, game, unit):
    def path_to(hex):
        path = inner(game, unit)(hex)
        return path[: next((n + 1 for n, h in enumerate(path) if n and h.terrain == "woods"), None)]
    return path_to
"""
TIRING = """
from hexwar_core.api import stock, wrap_rule

@wrap_rule(stock.move_unit)
async def tiring(inner, game, unit):
    path_to = stock.paths(game, unit)
    moved = await inner(game, unit)
    if moved and any(hex.terrain == "woods" for hex in path_to(game.hex(unit))[1:]):
        game.lose_step(unit, "move")
    return moved
"""


@pytest.mark.parametrize(("code", "hex", "steps"), [(HALT, "0504", 2), (TIRING, "0505", 1)])
def test_a_wrapper_has_a_moves_path(tmp_path, code, hex, steps):
    (variant := tmp_path / "rule.py").write_text(code)
    game = hexwar.load(
        write(tmp_path / "game", ground={"woods": "0504", "lake": "0404 0604"}), variant
    )
    state = play(game.position({"r1": "0503", "b1": "0909"}), "select r1; move 0505")
    assert (where(state, "r1"), state.game.steps(game.unit("r1"))) == (hex, steps)


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Writes the race as a package that imports itself as `sprint`, with so many turns."""
    source = Path(SKIRMISH).with_name("race.py").read_text()

    def make(place, turns):
        (folder := tmp_path / place).mkdir(parents=True)
        (folder / "rules.py").write_text(source.replace("turn=3", f"turn={turns}"))
        (folder / "__init__.py").write_text("from sprint.rules import hexwar_game\n")
        return folder

    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield make
    for name in ("sprint", "sprint.rules"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("place", ["site/sprint", "work/sprint", "work/my_copy"])
def test_a_folder_that_imports_itself_by_an_installed_name_plays_its_own_code(package, place):
    folder = package("site/sprint", 3)
    installed, turns = import_module("sprint"), 3 if place == "site/sprint" else 2
    folder = folder if turns == 3 else package(place, turns)
    assert hexwar.play(folder, seed=1).turns == turns
    assert sys.modules["sprint"] is installed


def test_it_need_not_be_installed(package):
    assert hexwar.play(package("work/sprint", 2), seed=1).turns == 2
    assert "sprint" not in sys.modules


def test_a_game_that_builds_on_an_installed_one_still_gets_that_one(package):
    (package("site/sprint", 3) / "more.py").touch()
    assert hexwar.load(package("work/sprint", 2)).scenario().last_turn == 3
