from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import print_json, print_table, remark
from hexwar_core.cli.parsing import Command
from hexwar_core.data.importers.map_files import TILES, import_map

group = typer.Typer(
    help="Turn another program's file into data files.", no_args_is_help=True, rich_markup_mode=None
)


@group.command("map", cls=Command)
def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A Tiled .tmx or .tmj, or a VASSAL .vmod.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the map files.")],
    tiles: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Tiled: each tile's terrain; by default DIR/tiles.csv."),
    ] = None,
    layer: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Tiled: a layer to read; by default all visible ones."),
    ] = None,
    board: Annotated[
        str | None, typer.Option(metavar="NAME", help="VASSAL: which board, if there are several.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace map.toml and map.csv.")] = False,
    json: Json = False,
) -> None:
    """Write map.toml and map.csv from a Tiled map, or from a VASSAL module's grid."""
    made, files = import_map(file, out, tiles, layer or (), board, force)
    terrain, layout = dict(sorted(Counter(made.terrain.values()).items())), made.layout
    for note in made.notes:
        remark(note)
    if json:
        facts = {"hexes": len(made.terrain), "orientation": layout.orientation, "terrain": terrain}
        return print_json(facts | {"files": [str(out / name) for name in files]})
    span = f"{layout.name(*min(made.terrain))} to {layout.name(*max(made.terrain))}"
    print(f"{len(made.terrain):,} {layout.orientation}-topped hexes, {span}.\n")
    print_table(["Terrain", ">Hexes"], terrain.items())
    print(f"\nWrote {', '.join(files)} to {out}.")
    if TILES in files:
        print(f"To rename the terrain, edit {TILES} and import again with --force.")
    elif not made.tiles:
        print("Fill in the terrain in map.csv, and blank the cells that are not hexes.")
    return None
