"""Accents and other scripts, read and written."""

import codecs
import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from data.test_importing import TILESET, tmx
from gamefile.kit import HEAD, write
from hexwar_core.api import DataFolder
from toys import SKIRMISH

OTHERS = [("Łódź", "cp1250"), ("Москва", "windows-1251"), ("東京", "Shift_JIS")]


def save_places(folder, name, encoding):
    folder.mkdir(exist_ok=True)
    (folder / "places.csv").write_bytes(f"hex,name\r\n0101,{name}\r\n".encode(encoding))
    return folder


def place(*arguments, **options):
    return hexwar.load(*arguments, **options).board["0101"].name


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Logroño", "€5", "“Old Guard”", "½", "ÅÄÖ", "Épée à Liège"])
def test_a_short_sheet_in_unicode_or_western_windows_text_needs_no_key(tmp_path, name, encoding):
    [row] = DataFolder(save_places(tmp_path, name, encoding)).sheet("places.csv", "name")
    assert row["name"] == name


@pytest.mark.parametrize(("name", "encoding"), OTHERS)
def test_a_game_file_states_the_encoding_of_its_sheets_and_of_itself(tmp_path, name, encoding):
    for folder, key in (("plain", ""), ("stated", f'encoding = "{encoding}"')):
        saved_as = encoding if key else "utf-8"
        file = write(tmp_path / folder, f'{key}\ntitle = "{name}"') / "game.toml"
        file.write_bytes(file.read_text(encoding="utf-8").encode(saved_as))
        save_places(tmp_path / folder, name, saved_as)
    game = hexwar.load(tmp_path / "stated")
    assert (game.title, game.board["0101"].name) == (name, name)
    assert game.fingerprint == hexwar.load(tmp_path / "plain").fingerprint


@pytest.mark.parametrize(("name", "encoding"), OTHERS)
def test_sources_states_the_encoding_of_any_data_folder(tmp_path, name, encoding):
    game = shutil.copytree(SKIRMISH, tmp_path / "skirmish")
    for folder in (tmp_path / "mine", game / "data"):
        save_places(folder, name, encoding)
        (folder / "sources.toml").write_text(f'encoding = "{encoding}"')
    assert place(SKIRMISH, data=tmp_path / "mine") == place(game) == name


def test_each_folder_has_its_own_encoding_and_unicode_is_always_read(tmp_path):
    game = save_places(write(tmp_path / "game", 'encoding = "cp1250"'), "Łódź", "cp1250")
    for encoding in ("cp1250", "utf-8", "utf-16"):
        assert place(game, data=save_places(tmp_path / "mine", "Plzeň", encoding)) == "Plzeň"
    mine = save_places(write(tmp_path / "mine", 'encoding = "cp1251"'), "Москва", "cp1251")
    assert place(game, data=mine) == "Москва"
    (mine / "places.csv").unlink()
    assert place(game, data=mine) == "Łódź"


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("", ["places.csv", "encoding"]),
        ('encoding = "utf-8"', ["places.csv", "encoding"]),
        ('encoding = "cp1253"', ["places.csv", "cp1253"]),
        ('encoding = "polish"', ["game.toml", "polish"]),
        ('encoding = "base64"', ["game.toml", "base64"]),
        ("encoding = 1250", ["game.toml", "encoding"]),
        ('[map]\nencoding = "cp1250"', ["game.toml", "encoding", "top"]),
    ],
)
def test_bytes_that_do_not_fit_and_a_bad_key_are_refused(cli, key, words):
    game = save_places(write(Path("game"), key), "Źródła", "cp1250")
    refusal = cli("info", game).refusal
    assert all(word in refusal for word in words)


@pytest.mark.parametrize(
    "text", ['["map.csv"]\nencoding = "cp1250"', "encoding = 1250", 'encoding = "cp1251"']
)
def test_a_key_in_sources_that_would_be_ignored_is_refused(cli, text):
    game = write(Path("game"), head=f'{HEAD}encoding = "cp1250"\n')
    (game / "sources.toml").write_text(text)
    refusal = cli("info", game).refusal
    assert "sources.toml" in refusal and "encoding" in refusal


def test_an_exported_sheet_with_accents_is_marked_as_utf_8_for_excel(cli):
    game = save_places(write(Path("game")), "Logroño", "utf-8")
    fingerprint = cli("info", game, "--export", "mine", "--json").json["fingerprint"]
    content = Path("mine/places.csv").read_bytes()
    assert content.startswith(codecs.BOM_UTF8) and "Logroño".encode() in content
    assert Path("mine/map.csv").read_bytes() == (game / "map.csv").read_bytes()
    assert hexwar.load(game, data="mine").fingerprint == fingerprint
    Path("mine/places.tsv").write_text("hex\tname\n0101\tBurgos")
    assert place(game, data="mine") == "Burgos"


def test_an_export_of_two_folders_in_different_encodings_loads_the_same(cli):
    game = save_places(write(Path("game"), 'encoding = "cp1250"'), "Łódź", "cp1250")
    write(Path("mine"), 'encoding = "cp1251"')
    assert cli("info", game, "--data", "mine", "--export", "both").status == 0
    assert place("both") == "Łódź"


def test_an_imported_map_with_accents_is_marked_as_utf_8_for_excel(cli):
    Path("m.tmx").write_text(tmx(tileset=TILESET.replace("Clear", "Forêt")), encoding="utf-8")
    for flags in ((), ("--force",)):
        made = cli("import", "map", "m.tmx", "--out", "out", "--json", *flags).json
        assert made["terrain"]["forêt"] == 7
    for name in ("map.csv", "tiles.csv"):
        assert Path("out", name).read_bytes().startswith(codecs.BOM_UTF8)
