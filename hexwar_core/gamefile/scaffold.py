"""Writes a new game from the template."""

import re
from pathlib import Path
from string import Template

from hexwar_core.errors import HexwarError
from hexwar_core.files.saving import write_folder

_TEMPLATE = Path(__file__).with_name("template")
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_LONGEST_NAME = 60


def _files(name: str) -> dict[Path, str]:
    words = name.replace("-", " ").replace("_", " ").split()
    # The prefix keeps a game called "random" or "numpy" from hiding the module of that name.
    package = "_".join(["hexwar", *words])
    if package == "hexwar_core":
        raise HexwarError(f'The name "{name}" would clash with hexwar itself. Choose another.')
    values = {
        "name": name,
        "title": " ".join(words).title(),
        "package": package,
        "distribution": package.replace("_", "-"),
    }
    files = {}
    for source in sorted(_TEMPLATE.rglob("*.*")):
        target, text = source.relative_to(_TEMPLATE), source.read_text(encoding="utf-8")
        if source.suffix == ".tmpl":
            target = target.with_name(source.stem.replace("gitignore", ".gitignore"))
            text = Template(text).substitute(values)
        files[target] = text
    return files


def write_game(name: str, parent: Path) -> Path:
    """Make the folder `name` in `parent`, and return it. Nothing that exists is overwritten."""
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise HexwarError(
            f'"{name}" cannot name a game. Use up to {_LONGEST_NAME} small letters, digits, "-" '
            'and "_", starting with a letter, as in "river_war".'
        )
    folder, files = parent / name, _files(name)
    write_folder(folder, {str(path): text.encode() for path, text in files.items()})
    return folder
