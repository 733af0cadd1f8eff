"""From another program's file to a folder of map files."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import tomli_w

from hexwar_core.data.cells import csv_text
from hexwar_core.data.importers.common import Imported
from hexwar_core.data.importers.tiled import read_tiled
from hexwar_core.data.importers.vassal import read_vassal
from hexwar_core.data.paths import namesakes, only_file
from hexwar_core.data.text import encode_sheet
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.files.saving import replace_files, write_folder

TILES = "tiles.csv"
_TILED = (".tmx", ".tmj", ".json")
_VASSAL = (".vmod", ".vmdx", ".zip")


def import_map(
    file: Path,
    out: Path,
    tiles: Path | None = None,
    layers: Sequence[str] = (),
    board: str | None = None,
    overwrite: bool = False,
) -> tuple[Imported, list[str]]:
    """Write the map files, and return the map and their names. `tiles.csv` is never replaced."""
    if not file.is_file():
        raise DataError(f"There is no file {file}.")
    if file.suffix.lower() in _VASSAL or file.stem == "buildFile":
        if tiles or layers:
            raise HexwarError("--tiles and --layer are for a Tiled map, not a VASSAL module.")
        made = read_vassal(file, board)
    elif file.suffix.lower() not in _TILED:
        raise DataError(f"{file} is not a Tiled map (.tmx, .tmj) or a VASSAL module (.vmod).")
    elif board:
        raise HexwarError("--board is for a VASSAL module, not a Tiled map.")
    else:
        tiles = tiles or only_file(namesakes(out, TILES), TILES)
        made = read_tiled(file, tiles, layers)
    grid = tomli_w.dumps({"grid": asdict(made.layout)})
    files = {"map.toml": grid.encode(), "map.csv": _matrix(made)}
    for name in files:
        _require_free(out, name, overwrite)
    if made.tiles and tiles is None:
        # The apostrophe keeps a spreadsheet from taking a name for a formula.
        rows = [("'" * (name[0] in "=+-@#'") + name, *rest) for name, *rest in made.tiles]
        files[TILES] = encode_sheet(csv_text([("tileset", "tile", "terrain", "count"), *rows]))
    if out.is_dir():
        replace_files({out / name: [content] for name, content in files.items()})
    else:
        write_folder(out, files)
    return made, list(files)


def _require_free(folder: Path, name: str, overwrite: bool) -> None:
    for path in namesakes(folder, name):
        if not ((folder / name).exists() and path.samefile(folder / name)):
            raise DataError(f"{path} stands for {name} already. Move it out of the folder first.")
        if not overwrite:
            raise DataError(f"{path} exists already. Replace it with --force.")


def _matrix(made: Imported) -> bytes:
    """The terrain, laid out and headed as the map is."""
    layout = made.layout

    def headings(axis: str, n: int, backward: bool) -> dict[int, str]:
        numbers = [cell[n] for cell in made.terrain]
        spec = ":A" * (f"{{{axis}:A}}" in layout.label)
        speller = replace(layout, label=f"{{{axis}{spec}}}")
        span = range(min(numbers), max(numbers) + 1)
        return {number: speller.name(number, number) for number in span[:: -1 if backward else 1]}

    columns = headings("column", 0, layout.columns_from == "right")
    body = (
        [heading, *(made.terrain.get((column, row), "") for column in columns)]
        for row, heading in headings("row", 1, layout.rows_from == "bottom").items()
    )
    return encode_sheet(csv_text([["row", *columns.values()], *body]))
