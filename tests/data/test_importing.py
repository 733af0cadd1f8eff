"""`hexwar import map`. Neighbours are held against where each program draws the hexes."""

import base64
import gzip
import json
import struct
import zlib
from io import BytesIO
from itertools import product
from math import dist, floor
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import zstandard
from PIL import Image

from hexwar_core.api import DataFolder, read_board

GIDS = [1, 2, 0x80000002, 0xF0000001, 0, 1, 0x10000002, 2, 1, 1, 1, 0x60000001]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
ZLIB = '<data encoding="base64" compression="zlib">{}</data>'
TILESET = (
    '<tileset firstgid="1" name="land"><tile id="0" class="Clear"/><tile id="1" type="tree">'
    '<properties><property name="terrain" value="Deep woods"/></properties></tile></tileset>'
)


def packed(gids, compression):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode()


def layer(data=None, more=""):
    data = data or f'<data encoding="csv">{str(GIDS)[1:-1]}</data>'
    return f'<layer name="Ground" width="4" height="3" {more}>{data}</layer>'


def tmx(body=None, axis="x", index="odd", tileset=TILESET, more=""):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map orientation="hexagonal" {more} '
        f'staggeraxis="{axis}" staggerindex="{index}">{tileset}{body or layer()}</map>'
    )


@pytest.fixture
def run(cli):
    def run(text, *flags, name="m.tmx"):
        Path(name).write_text(text)
        return cli("import", "map", name, "--out", "out", "--json", *flags)

    return run


def board():
    return read_board(DataFolder(Path("out")))


def assert_touching(centres):
    """`centres` are by label, with neighbours 1 apart."""
    hexes = board().all
    assert {hex.label for hex in hexes} == set(centres)
    for hex in hexes:
        near = {label for label, at in centres.items() if 0 < dist(at, centres[hex.label]) < 1.1}
        assert {other.label for other in hex.neighbours} == near


@pytest.mark.parametrize(
    ("axis", "index", "corner"), list(product("xy", ["odd", "even"], [None, (-3, -2), (-16, 5)]))
)
def test_each_stagger_keeps_tileds_neighbours_finite_or_not(run, axis, index, corner):
    left, top = corner or (0, 0)
    chunk = f'<chunk x="{left}" y="{top}" width="4" height="3">{str(GIDS)[1:-1]}</chunk>'
    body = corner and layer(f'<data encoding="csv">{chunk}</data>')
    found = run(tmx(body, axis, index, more=f'infinite="{int(bool(corner))}"')).json
    assert (found["hexes"], found["orientation"]) == (11, "flat" if axis == "x" else "pointy")
    centres = {}
    for y, x in product(range(3), range(4)):
        line, place = (left + x, top + y) if axis == "x" else (top + y, left + x)
        if GIDS[4 * y + x]:
            centres[f"{x + 1:02}{y + 1:02}"] = (
                0.866 * line,
                place + (line % 2 == (index == "odd")) / 2,
            )
    assert_touching(centres)


@pytest.mark.parametrize("form", ["tmx", "tmj"])
@pytest.mark.parametrize("compression", [None, *PACKERS])
def test_each_encoding_reads_alike_and_flips_do_not_count(run, form, compression):
    how = {} if compression is None else {"encoding": "base64", "compression": compression}
    data = GIDS if compression is None else packed(GIDS, compression)
    if form == "tmj":
        Path("land.tsx").write_text(TILESET)
        ground = {"type": "tilelayer", "width": 4, "height": 3, "data": data, **how}
        top = {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd"}
        tilesets = [{"firstgid": 1, "source": "..\\elsewhere\\land.tsx"}]
        text = json.dumps(top | {"layers": [ground], "tilesets": tilesets})
    else:
        inner = data if how else "".join(f'<tile gid="{g}"/>' if g else "<tile/>" for g in GIDS)
        attributes = " ".join(f'{key}="{value}"' for key, value in how.items())
        text = tmx(layer(f"<data {attributes}>{inner}</data>"))
    assert run(text, name=f"m.{form}").json["terrain"] == {"clear": 7, "deep_woods": 4}
    assert [board()[label].terrain for label in ("0301", "0401")] == ["deep_woods", "clear"]


def test_a_missing_tileset_leaves_a_table_to_fill_in(run):
    text = tmx(tileset='<tileset firstgid="1" source="gone.tsx"/>')
    first = run(text)
    assert first.json["terrain"] == {"tile_0": 7, "tile_1": 4}
    assert "gone.tsx is missing" in first.err
    table = Path("out/tiles.csv")
    table.write_text(edited := table.read_text().replace("tile_0", "Sand").replace("tile_1", "-"))
    assert "--force" in run(text).refusal
    assert run(text, "--force").json["terrain"] == {"sand": 7}
    assert table.read_text() == edited


def test_the_topmost_visible_tile_counts(run):
    def upper(name, more=""):
        data = f'<data encoding="csv">2{",0" * 11}</data>'
        return layer(data, more).replace("Ground", name)

    hidden = f'<group visible="0">{layer().replace("Ground", "Draft")}</group>'
    text = tmx(layer() + f"<group>{upper('Trees')}</group>" + hidden)
    assert run(text).json["terrain"] == {"clear": 6, "deep_woods": 5}
    assert run(text, "--layer", "Trees", "--force").json["hexes"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx().replace("hexagonal", "orthogonal"), 'not "hexagonal"'),
        (tmx()[:-9], "not valid XML"),
        (tmx().replace("<map", '<!DOCTYPE map [<!ENTITY a "b">]><map'), "XML entities"),
        (tmx().replace('height="3"', 'height="4"'), "does not hold the 4 by 4 tiles"),
        (tmx().replace('height="3"', 'height="9999999"'), "100 MB"),
        (tmx().replace("staggeraxis", "axis"), "lacks 'staggeraxis'"),
        (tmx(tileset=" "), "in none of its tilesets"),
        (tmx(layer(ZLIB.format("AAAA"))), "is damaged"),
        (tmx(layer(ZLIB.format(packed([1] * 9999, "zlib")))), "does not hold the 4 by 3 tiles"),
        ("[1]", "not a valid Tiled map"),
    ],
    ids=lambda value: value[:12],
)  # fmt: skip
def test_a_faulty_map_is_refused_and_nothing_is_written(run, text, message):
    assert message in run(text).refusal
    assert not Path("out").exists()


PICKER = "VASSAL.build.module.map.boardPicker"
WIDTH, HEIGHT, DX, DY, X0, Y0 = 400, 330, 52, 60, 30, 35


def hex_grid(sideways=False, **numbering):
    settings = " ".join(f'{key}="{value}"' for key, value in numbering.items())
    return (
        f'<{PICKER}.board.HexGrid dx="{DX}" dy="{DY}" x0="{X0}" y0="{Y0}" '
        f'sideways="{str(sideways).lower()}"><{PICKER}.board.mapgrid.HexGridNumbering {settings}/>'
        f"</{PICKER}.board.HexGrid>"
    )


def module(*grids, prologue=""):
    boards = "".join(
        f'<{PICKER}.Board name="Map {n}" image="map.png">{grid}</{PICKER}.Board>'
        for n, grid in enumerate(grids, 1)
    )
    Image.new("1", (WIDTH, HEIGHT)).save(picture := BytesIO(), "PNG")
    with ZipFile("game.vmod", "w", ZIP_DEFLATED) as archive:
        archive.writestr("buildFile.xml", f"{prologue}<GameModule>{boards}</GameModule>")
        archive.writestr("images/map.png", picture.getvalue())
    return "import", "map", "game.vmod", "--out", "out", "--json"


@pytest.mark.parametrize("flags", list(product([False, True], repeat=4)), ids=str)
@pytest.mark.parametrize("first", [3, 4])
def test_a_modules_hexes_keep_their_numbers_and_neighbours(cli, flags, first):
    sideways, stagger, h_falls, v_falls = flags
    switches = {"stagger": stagger, "hDescend": h_falls, "vDescend": v_falls}
    grid = hex_grid(
        sideways, hOff=first, vOff=5, **{k: str(v).lower() for k, v in switches.items()}
    )
    assert cli(*module(grid)).json["orientation"] == ("pointy" if sideways else "flat")
    last = [floor(WIDTH / DY + 0.5), floor(HEIGHT / DX + 0.5)][:: -1 if sideways else 1]
    falls = [h_falls, v_falls][:: -1 if sideways else 1]
    centres = {}
    for line, place in product(range(-2, 12), repeat=2):
        x, y = (X0 + line * DX, Y0 + place * DY + line % 2 * DY / 2)[:: -1 if sideways else 1]
        column = last[0] - line if falls[0] else line
        row = last[1] - place if falls[1] else place
        row += (-1 if falls[1] else 1) * (stagger and line % 2)
        if 0 <= x < WIDTH and 0 <= y < HEIGHT:
            centres[f"{column + first:02}{row + 5:02}"] = x / DY, y / DY
    assert_touching(centres)
    made = board()
    drawn = {hex.label: made.layout.point(*hex.axial) for hex in made.all}
    a, b = min(centres), max(centres)
    for axis in (0, 1):
        assert drawn[a][axis] - drawn[b][axis] == pytest.approx(
            centres[a][axis] - centres[b][axis], abs=0.02
        )


def test_a_lettered_grid_in_a_zone_is_chosen_by_name(cli):
    grid = hex_grid(hType="A", hOff=25, vLeading=0, sep="-", first="V", stagger="false")
    zone = f'<{PICKER}.Zone name="East" path="0,0;150,0;150,120;0,120">{grid}</{PICKER}.Zone>'
    command = module(hex_grid(), f"<{PICKER}.ZonedGrid>{zone}</{PICKER}.ZonedGrid>")
    assert '"Map 1", "Map 2/East"' in cli(*command).refusal
    assert cli(*command, "--board", "Map 2/East").json["terrain"] == {"clear": 6}
    assert {hex.label for hex in board().all} == {"1-Z", "2-Z", "0-AA", "1-AA", "1-BB", "2-BB"}


def test_a_faulty_module_is_refused(cli):
    assert "no board with a hex grid" in cli(*module("")).refusal
    assert "entities" in cli(*module(hex_grid(), prologue='<!DOCTYPE a [<!ENTITY b "c">]>')).refusal
    assert "too many hexes" in cli(*module(hex_grid().replace('dx="52"', 'dx="0.001"'))).refusal


def test_an_imported_map_is_drawn_and_checked_before_it_has_a_game(run, cli):
    run(tmx())
    assert cli("map", "out", "--check", "--json").json["passed"]
    assert cli("map", "out", "--out", "m.svg").status == 0
    assert "deep woods" in Path("m.svg").read_text()


@pytest.mark.parametrize(("first", "hexes"), [("true", 6), ("false", 2)])
def test_the_first_of_two_overlapping_zones_counts(cli, first, hexes):
    zones = [
        f'<{PICKER}.Zone path="0,0;150,0;150,120;0,120" useParentGrid="true"/>',
        f'<{PICKER}.Zone path="60,0;400,0;400,330;0,330;0,120;60,120" useParentGrid="false"/>',
    ][:: 1 if first == "true" else -1]
    zoned = f"<{PICKER}.ZonedGrid>{hex_grid()}{''.join(zones)}</{PICKER}.ZonedGrid>"
    assert cli(*module(zoned)).json["hexes"] == hexes


@pytest.mark.parametrize(
    ("tileset", "names"),
    [
        ({"tiles": [{"id": n, "image": "all.png", "x": 9 * n} for n in (0, 1)]}, "tile_0 tile_1"),
        ({"tiles": [{"id": n, "image": f"{n}/a.png"} for n in (0, 1)]}, "tile_0 tile_1"),
        (
            {"tiles": {"0": {"type": "sand"}}, "tileproperties": {"1": {"terrain": "sea"}}},
            "sand sea",
        ),
        ({"name": "\ud800"}, "tile_0 tile_1"),
    ],
)
def test_different_tiles_stay_different_in_every_kind_of_tileset(run, tileset, names):
    ground = {"type": "tilelayer", "width": 4, "height": 3, "data": GIDS}
    top = {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd"}
    text = json.dumps(top | {"layers": [ground], "tilesets": [tileset | {"firstgid": 1}]})
    assert run(text, name="m.tmj").json["terrain"] == dict(zip(names.split(), (7, 4), strict=True))


def test_an_offset_and_an_image_layer_are_mentioned(run):
    told = run(tmx(layer(more='offsetx="64"') + '<imagelayer name="Scan"/>')).err
    assert 'offset of "Ground"' in told and 'left out: "Scan"' in told


def test_a_tileset_on_another_drive_is_found_beside_the_map(run):
    Path("land.tsx").write_text(TILESET)
    text = tmx(tileset='<tileset firstgid="1" source="D:/art/land.tsx"/>')
    assert run(text).json["terrain"] == {"clear": 7, "deep_woods": 4}


def test_a_tile_takes_its_terrain_from_a_terrain_set(run):
    colours = '<wangcolor name="Grass"/><wangcolor name="Deep Woods"/>'
    tiles = '<wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>'
    tiles += '<wangtile tileid="1" wangid="0,1,0,2,0,2,0,2"/>'
    sets = f"<wangsets><wangset>{colours}{tiles}</wangset></wangsets>"
    made = run(tmx(tileset=f'<tileset firstgid="1">{sets}</tileset>')).json
    assert made["terrain"] == {"grass": 7, "deep_woods": 4}


@pytest.mark.parametrize(
    "size",
    [
        'width="105.83mm" height="3.4375in"',
        'viewBox="0,0, 400 330"',
        'width="300pt" viewBox="0 0 9 330"',
    ],
)
def test_an_svg_board_is_sized_as_in_vassal(cli, size):
    hexes = cli(*module(hex_grid())).json["hexes"]
    with ZipFile("game.vmod") as archive:
        Path("buildFile.xml").write_bytes(archive.read("buildFile.xml").replace(b".png", b".svg"))
    Path("images").mkdir()
    Path("images/map.svg").write_text(f'<svg stroke-width="2" {size}/>')
    assert cli("import", "map", "buildFile.xml", "--out", "svg", "--json").json["hexes"] == hexes


def test_a_numbering_class_of_a_modules_own_is_followed(cli):
    grid = hex_grid(hOff=10, sep=".").replace("HexGridNumbering", "HexGridNumberingOverride")
    assert "HexGridNumberingOverride" in cli(*module(grid)).err
    assert board().find("10.01")


def test_an_unnumbered_sideways_grid_is_labelled_column_first(cli):
    cli(*module(hex_grid(sideways=True).replace("HexGridNumbering", "Other")))
    assert all(hex.label == f"{hex.column:02}{hex.row:02}" for hex in board().all)


def test_labels_that_would_clash_are_kept_apart(cli):
    grid = hex_grid(hLeading=0, vLeading=0).replace('dx="52" dy="60"', 'dx="26" dy="24"')
    assert "VASSAL calls 2 hexes" in cli(*module(grid)).err
    assert board()["01.11"] != board()["11.01"]


def test_a_zones_prefix_is_not_silently_dropped(cli):
    zone = 'name="West" path="0,0;99,0;0,99" useParentGrid="true" locationFormat="W$gridLocation$"'
    zoned = f"<{PICKER}.ZonedGrid>{hex_grid()}<{PICKER}.Zone {zone}/></{PICKER}.ZonedGrid>"
    assert '"West"' in cli(*module(zoned)).err
