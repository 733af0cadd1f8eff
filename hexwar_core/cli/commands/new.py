from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import print_json
from hexwar_core.errors import HexwarError
from hexwar_core.files.saving import write_folder
from hexwar_core.files.terminal import command_line
from hexwar_core.gamefile.scaffold import new_files
from hexwar_core.loader.loading import load
from hexwar_core.loader.offers import BUILT_IN_BOTS
from hexwar_core.loader.registry import INSTALLED, Registry
from hexwar_core.plugin.ledger import ledger, ledger_page


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Its name, and its folder's.")],
    dir: Annotated[Path, typer.Option(metavar="PARENT", help="Where to make the folder.")] = Path(),
    add_on: Annotated[
        str | None, typer.Option(metavar="GAME", help="Write an add-on for this installed game.")
    ] = None,
    json: Json = False,
) -> None:
    """Write a small, complete game or add-on to start your own from."""
    registry, host = Registry(), load(INSTALLED + add_on) if add_on else None
    taken = [*host._named_variants, *host._bots, *BUILT_IN_BOTS] if host else []
    if name in (*taken, *registry.games, *(plugin.name for plugin in registry.plugins)):
        raise HexwarError(f'Something called "{name}" is installed already. Choose another name.')
    files = new_files(name, host)
    if host is None:
        with TemporaryDirectory() as draft:
            write_folder(Path(draft), files)
            game = load(Path(draft))
            files["RULES.md"] = ledger_page(game, ledger(game)).encode()
    write_folder(folder := dir / name, files)
    if json:
        return print_json({"path": str(folder.resolve())})
    first = ["pytest", folder] if host else ["hexwar", "play", folder]
    return print(f"Wrote {folder}. Its README.md says more. To try it:\n  {command_line(first)}")
