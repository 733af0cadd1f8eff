"""Past a limit comes a quick refusal, and nothing in a data folder leads out of it."""

import base64
import json
import os
import shutil
import struct
import subprocess
import sys
import zlib
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import zstandard
from openpyxl import Workbook

import hexwar_core as hexwar
from data.test_importing import TILESET, layer, tmx
from gamefile.kit import COUNTERS, HEAD, TERRAIN, write
from hexwar_core.api import DataFolder
from hexwar_core.data import limits
from toys import RACE, SKIRMISH

ROOT = Path(__file__).parents[2]
CAPPED = """
import contextlib, io, json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from hexwar_core.cli import main
for name, arguments in json.load(sys.stdin).items():
    with contextlib.redirect_stderr(io.StringIO()) as told:
        try:
            main(arguments)
        except SystemExit as stop:
            print(json.dumps([name, stop.code, told.getvalue()]), flush=True)
"""
SHEET = "xl/worksheets/sheet1.xml"
LAUGHS = '<!DOCTYPE a [<!ENTITY e0 "ha">{}]>'.format(
    "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
)


def zipped(parts):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def claiming(size, archive):
    """An archive whose last part is said to unpack to `size` bytes."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


def workbook(rows="", prologue=""):
    Workbook().save(file := BytesIO())
    with ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if name != SHEET}
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'{prologue}<worksheet xmlns="{space}"><sheetData>{rows}</sheetData></worksheet>'
    return parts | {SHEET: sheet}


def zeros(compression):
    """A layer that unpacks to a gigabyte."""
    if compression == "zstd":
        packer = zstandard.ZstdCompressor(1).compressobj()
        data = b"".join(packer.compress(bytes(1 << 24)) for _ in range(64)) + packer.flush()
    else:
        packer = zlib.compressobj(wbits=31 if compression == "gzip" else 15)
        first, more = (
            packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
        )
        data = first + more * 1023
    text = base64.b64encode(data).decode()
    return tmx(layer(f'<data encoding="base64" compression="{compression}">{text}</data>'))


def header(**changes):
    lines = (
        (ROOT / "tests/records/fixtures/format-1.jsonl").read_text(encoding="utf-8").splitlines()
    )
    first = json.loads(lines[0])
    first["board"] |= changes
    return "\n".join([json.dumps(first), *lines[1:]])


def cases():
    """Each input's name and content, or size, with a part of its refusal."""
    deep, nested = "[" * 100_000 + "]" * 100_000, "nested too deeply"
    return {
        "big/counters.csv": (10**10, "100 MB"),
        "big/game.toml": (10**10, "100 MB"),
        "big.tmx": (10**10, "100 MB"),
        "padded/map.csv": ("clear," * 16_000 + "\nclear" * 300, "4,000,000 cells"),
        "hexes/map.csv": (("clear," * 501 + "\n") * 501, "250,000 hexes"),
        "span/map.csv": ("column,row,terrain\n1,1,clear\n9999,9999,clear", "4,000,000 places"),
        "fast/counters.csv": (COUNTERS.replace("6,3,4", "6,3,999999999"), "1,000,000 steps"),
        "fine/terrain.csv": (TERRAIN.replace("0.5,,,,,,", "0.123456789,,,,,,"), "1,000,000 steps"),
        "label/game.toml": (HEAD + 'map.grid.label = "{row:9999999999}"', "should be a format"),
        "lists/game.toml": (f"a = {deep}", nested),
        "keys/game.toml": ("a" + ".a" * 2000 + " = 1", nested),
        "integer/game.toml": (HEAD.replace("4", "0x" + "f" * 5000), "game.toml"),
        "packed/counters.xlsx": (claiming(10**9, zipped(workbook())), "100 MB"),
        "lying/counters.xlsx": (claiming(9, zipped(workbook(" " * 10**7))), "is damaged"),
        "laughs/counters.xlsx": (zipped(workbook("&e10;", LAUGHS)), "Entities"),
        "far/counters.xlsx": (zipped(workbook('<row r="999999999"/>')), "more rows"),
        "deep.tmj": (deep, "deep.tmj"),
        "deep.jsonl": (deep, "deep.jsonl"),
        "deep/manifest.json": (deep, "manifest.json"),
        "deep.tmx": (tmx("<group>" * 9999 + "</group>" * 9999), "deep.tmx"),
        "laughs.tmx": (LAUGHS + "<map>&e10;</map>", "declares XML entities"),
        **{f"{way}.tmx": (zeros(way), "does not hold the") for way in ("zlib", "gzip", "zstd")},
        "packed.vmod": (claiming(10**9, zipped({"buildFile": "<a/>"})), "100 MB"),
        "laughs.vmod": (zipped({"buildFile": LAUGHS + "<a>&e10;</a>"}), "declares XML entities"),
        "span.jsonl": (header(terrain={"a": [[1, 1], [10**12, 1]]}), "9,999 columns or rows"),
        "label.jsonl": (header(grid={"label": "{row:9999999999}"}), "should be a format"),
    }  # fmt: skip


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.skipif(sys.platform != "linux", reason="It caps a process's memory.")
def test_input_past_each_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    inputs, commands = cases(), {}
    for number, (name, (content, _)) in enumerate(inputs.items()):
        folder = tmp_path / str(number)
        file = folder / Path(name).name
        if file.suffix in (".csv", ".xlsx", ".toml"):
            write(folder)
            file.with_suffix(".csv").unlink(missing_ok=True)
            command = ["info", folder]
        else:
            folder.mkdir()
            command = {
                ".jsonl": ["replay", file],
                ".json": ["simulate", RACE, "-n", 1, "--workers", 1, "--out", folder],
            }.get(file.suffix, ["import", "map", file, "--out", folder])
        with file.open("wb") as stream:
            if isinstance(content, int):
                stream.truncate(content)
            else:
                stream.write(content.encode() if isinstance(content, str) else content)
        commands[name] = list(map(str, command))
    run = subprocess.run(
        [sys.executable, "-c", CAPPED],
        input=json.dumps(commands),
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    shutil.rmtree(tmp_path)
    told = {name: (status, text) for name, status, text in map(json.loads, run.stdout.splitlines())}
    assert list(told) == list(inputs), run.stderr
    assert not {n: t for n, t in told.items() if t[0] != 2 or inputs[n][1] not in t[1]}


def test_every_limit_is_stated():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    for name, most in vars(limits).items():
        if name.isupper() and isinstance(most, int) and not name.startswith("MB"):
            assert f"| {f'{most // 10**6} MB' if name.endswith('BYTES') else f'{most:,}'} |" in page


def test_a_spreadsheets_blank_rows_and_columns_do_not_count(tmp_path):
    padded = COUNTERS.replace("\n", "," * 16_000 + "\n") + ("," * 16_000 + "\n") * 300
    assert len(hexwar.load(write(tmp_path, counters=padded)).units) == 11


@pytest.mark.parametrize("name", ["counters.csv", "map.csv", "sources.toml", "game.toml"])
@pytest.mark.parametrize("folder", ["game", "mine"])
def test_a_link_out_of_the_folder_is_refused(cli, name, folder):
    (write(Path("outside")) / "sources.toml").touch()
    write(Path("game")), write(Path("mine"))
    (link := Path(folder, name)).unlink(missing_ok=True)
    link.symlink_to(Path("..", "outside", name))
    data = ["--data", "mine"] * (folder == "mine")
    assert f"{name} is a link that leaves" in cli("info", "game", *data).refusal


def test_links_that_stay_inside_or_stand_for_a_whole_folder_are_followed(tmp_path):
    game = write(tmp_path / "game")
    expected = hexwar.load(game).fingerprint
    (game / "old").mkdir()
    (game / "map.csv").rename(game / "old" / "first.csv")
    (game / "map.csv").symlink_to("old/first.csv")
    (tmp_path / "link").symlink_to(game)
    assert hexwar.load(tmp_path / "link").fingerprint == expected
    (installed := tmp_path / "installed").mkdir()
    for file in game.glob("*.*"):
        (installed / file.name).symlink_to(file)
    assert len(DataFolder(installed).sheet("counters.csv", "id").rows) == 11


@pytest.mark.parametrize("climbs", [True, False])
def test_a_games_code_may_name_a_file_elsewhere(tmp_path, climbs):
    (tmp_path / "far.csv").write_text("id,n\na,1")
    (folder := tmp_path / "data").mkdir()
    name = "../far.csv" if climbs else str(tmp_path / "far.csv")
    assert len(DataFolder(folder).sheet(name, "id").rows) == 1


@pytest.mark.parametrize("name", ["../counters.csv", "/counters.csv", "..\\\\counters.csv"])
def test_a_game_file_or_a_variant_cannot_name_a_file_elsewhere(cli, name):
    game = write(Path("game"), f'[counters]\nfile = "{name}"')
    assert "in the same folder" in cli("info", game).refusal
    Path("v.toml").write_text(f'[[edit]]\nfile = "{name}"\nrow = "a"\nremove = true')
    assert "Unknown CSV file" in cli("play", SKIRMISH, "--variant", "v.toml").refusal


@pytest.mark.parametrize("absolute", [False, True])
def test_a_tileset_is_read_from_a_sibling_folder_but_not_by_an_absolute_path(cli, absolute):
    Path("maps").mkdir(), Path("tiles").mkdir()
    Path("tiles/land.tsx").write_text(TILESET)
    source = Path("tiles/land.tsx").resolve() if absolute else "../tiles/land.tsx"
    Path("maps/m.tmx").write_text(tmx(tileset=f'<tileset firstgid="1" source="{source}"/>'))
    run = cli("import", "map", "maps/m.tmx", "--out", "out", "--json")
    assert list(run.json["terrain"]) == (
        ["tile_0", "tile_1"] if absolute else ["clear", "deep_woods"]
    )
    assert ("is not beside the map" in run.err) == absolute
