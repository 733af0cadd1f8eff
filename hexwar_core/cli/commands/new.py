from pathlib import Path
from typing import Annotated

import typer

from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import print_json
from hexwar_core.errors import HexwarError
from hexwar_core.files.terminal import command_line
from hexwar_core.gamefile.scaffold import write_game
from hexwar_core.loader.registry import Registry


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, and its folder's.")],
    dir: Annotated[Path, typer.Option(metavar="PARENT", help="Where to make the folder.")] = Path(),
    json: Json = False,
) -> None:
    """Write a small, complete game to start your own from."""
    if name in Registry().games:
        raise HexwarError(f'A game called "{name}" is installed already. Choose another name.')
    folder = write_game(name, dir)
    if json:
        return print_json({"path": str(folder.resolve())})
    print(f"Wrote {folder}. Its README.md says what each file holds. To watch a game:")
    return print(f"  {command_line(['hexwar', 'play', folder])}")
