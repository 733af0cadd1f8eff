"""Each data file in a folder is read, or is refused by name."""

import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from data.test_importing import tmx
from data.test_sheets import workbook
from gamefile.kit import COUNTERS, HEAD, TABLE, write
from hexwar_core.loader.registry import Registry
from toys import SKIRMISH

STRONGER = COUNTERS.replace("armour,6", "armour,9")
RIVER = "hex,neighbour,feature\n0505,0506,river\n"
VARIANT = '[options]\nzoc.kind = "none"'


@pytest.fixture
def info(cli):
    """Describes the game in `game`, with a changed counter sheet in `mine`."""
    write(Path("game"))
    Path("mine").mkdir()
    Path("mine/counters.csv").write_text(STRONGER)
    return lambda *flags: cli("info", "game", "--json", *flags)


def save(path, text):
    if path.suffix.lower() == ".xlsx":
        workbook(path, Sheet=[line.split(",") for line in text.splitlines()])
    else:
        path.write_text(text)


@pytest.mark.parametrize("folder", ["game", "mine"])
@pytest.mark.parametrize(
    "name", ["counters.xlsx", "Counters.TSV", "COUNTERS.csv", "counters.xls", "counters.ods"]
)
def test_two_files_for_one_sheet_are_refused(info, folder, name):
    if Path(folder, name).exists():
        pytest.skip("this file system ignores letter case")
    save(Path(folder, name), COUNTERS.replace("armour,6", "armour,7"))
    refusal = info("--data", "mine").refusal
    assert name in refusal and "counters.csv" in refusal


def test_two_files_for_a_sheet_of_a_python_game_are_refused(tmp_path):
    game = shutil.copytree(SKIRMISH, tmp_path / "skirmish")
    save(game / "data/places.xlsx", "hex,name\n0101,Mill")
    with pytest.raises(hexwar.HexwarError, match=r"places\.xlsx"):
        hexwar.load(game)


def test_a_sheet_in_an_old_format_is_named_and_not_called_missing(info):
    Path("game/counters.csv").unlink()
    Path("game/counters.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    refusal = info().refusal
    assert "counters.xls " in refusal and ".xlsx" in refusal


@pytest.mark.parametrize(
    "name",
    [
        "game (1).toml", "settings.toml", "map.toml.txt", "game.toml.txt", "combat.txt",
        "units.xls", "units.ods", "units.xlsm", "counters (1).csv",
    ],
)  # fmt: skip
def test_a_stray_in_the_users_folder_is_refused(info, name):
    Path("mine", name).write_text(HEAD.replace("turns = 4", "turns = 2"))
    assert name in info("--data", "mine").refusal


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("hexside.csv", "hexsides.csv"),
        ("Hex sides.xlsx", "hexsides.csv"),
        ("hexsides.csv.txt", "hexsides.csv"),
        ("Sandbox - routes.csv", "routes.csv"),
        ("styles.toml", "style.toml"),
        ("counters (1).csv", "counters.csv"),
        ("game (2).toml", "game.toml"),
    ],
)
def test_a_misnamed_file_in_the_games_own_folder_is_refused(info, name, meant):
    save(Path("game", name), RIVER)
    refusal = info().refusal
    assert name in refusal and meant in refusal


def test_a_stray_in_a_subfolder_that_the_game_reads_is_refused(tmp_path):
    game = shutil.copytree(SKIRMISH, tmp_path / "skirmish")
    code = (game / "__init__.py").read_text().replace('"counters.csv"', '"army/counters.csv"')
    (game / "__init__.py").write_text(code)
    for folder, name in ((game / "data", "counters.csv"), (tmp_path / "mine", "counter.csv")):
        (folder / "army").mkdir(parents=True)
        shutil.copy(Path(SKIRMISH, "data/counters.csv"), folder / "army" / name)
    shutil.copy(game / "data/places.csv", tmp_path / "mine")
    with pytest.raises(hexwar.HexwarError, match=r"counter\.csv"):
        hexwar.load(game, data=tmp_path / "mine")


@pytest.mark.parametrize("folder", ["game", "mine"])
def test_files_that_are_not_the_games_data_are_left_alone(info, folder):
    expected = info("--data", "mine").json["fingerprint"]
    files = dict.fromkeys(
        (".DS_Store", "._counters.csv", "~$counters.xlsx", ".~lock.counters.csv#", "Thumbs.db",
         "README.md", "README.txt", "map.png", "map.tmx", "pyproject.toml", "tiles.csv"),
        "",
    )  # fmt: skip
    files |= {"house.toml": VARIANT, "attack.toml": '[units]\nr1 = "0101"'}
    for name, text in files.items():
        Path(folder, name).write_text(text)
    assert info("--data", "mine").json["fingerprint"] == expected
    with_variant = info("--data", "mine", "--variant", f"{folder}/house.toml")
    assert with_variant.json["options"]["zoc.kind"]["value"] == "none"


def test_a_games_folder_may_hold_another_game_and_working_files(info):
    expected = info().json["fingerprint"]
    for name in ("sequel.toml", "units.csv", "results.csv", "counters_old.csv", "game.xlsx"):
        Path("game", name).write_text("a,b")
    assert info().json["fingerprint"] == expected


def test_a_style_alone_is_a_data_folder(cli, info):
    Path("mine/counters.csv").unlink()
    Path("mine/style.toml").write_text('terrain.clear.colour = "#123456"')
    assert cli("map", "game", "--data", "mine", "--out", "m.svg").status == 0
    assert "#123456" in Path("m.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("game", [game.name for game in Registry().installed()])
def test_an_export_loads_as_the_same_data(cli, game):
    fingerprint = cli("info", game, "--export", "mine", "--json").json["fingerprint"]
    assert hexwar.load(game, data="mine").fingerprint == fingerprint


@pytest.mark.parametrize("flags", [(), ("--force",)])
def test_an_import_does_not_hide_a_map_in_another_format(cli, flags):
    Path("m.tmx").write_text(tmx())
    Path("out").mkdir()
    save(Path("out/Map.xlsx"), "clear,woods")
    assert "Map.xlsx" in cli("import", "map", "m.tmx", "--out", "out", *flags).refusal
    assert [path.name for path in Path("out").iterdir()] == ["Map.xlsx"]


def test_an_import_reads_a_tile_table_in_another_format(cli):
    Path("m.tmx").write_text(tmx())
    Path("out").mkdir()
    save(Path("out/tiles.xlsx"), "tile,terrain\n0,sand\n1,sea")
    made = cli("import", "map", "m.tmx", "--out", "out", "--json").json
    assert made["terrain"] == {"sand": 7, "sea": 4}
    assert not Path("out/tiles.csv").exists()


def test_the_users_game_file_says_how_the_users_sheets_are_headed(tmp_path):
    counters = STRONGER.replace("side,type", "Army,Arm")
    table = TABLE.replace("roll", "Die").replace("DE", "AE")
    columns = 'counters.columns = { side = "Army", type = "Arm" }'
    mine = write(tmp_path / "mine", columns, combat='roll = "Die"', counters=counters, table=table)
    game = hexwar.load(write(tmp_path / "game"), data=mine)
    assert (game.unit("tank").attack[-1], game.unit("tank").type) == (9, "armour")
    assert "DE" not in game.odds(1, 1)[1]


def test_the_users_game_file_may_drop_the_games_own_headings(tmp_path):
    counters = COUNTERS.replace("type", "Arm")
    own = write(tmp_path / "game", 'counters.columns.type = "Arm"', counters=counters)
    assert hexwar.load(own, data=write(tmp_path / "mine")).unit("tank").type == "armour"
