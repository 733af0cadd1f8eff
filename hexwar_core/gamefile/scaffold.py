"""The files of a new game or add-on, from the templates."""

import re
from importlib.metadata import version
from pathlib import Path
from string import Template

from hexwar_core.errors import HexwarError
from hexwar_core.plugin.game import Game

_TEMPLATE = Path(__file__).with_name("template")
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_LONGEST_NAME = 60


def new_files(name: str, host: Game | None = None) -> dict[str, bytes]:
    """By path, the files of a game or, given a host, of an add-on for it."""
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise HexwarError(
            f'"{name}" cannot name a plugin. Use up to {_LONGEST_NAME} small letters, digits, "-" '
            'and "_", starting with a letter, as in "river_war".'
        )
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
        "release": ".".join(version("hexwar").split(".")[:2]),
        "kind": "an add-on" if host else "a wargame",
        "game": host.name if host else ".",
    }
    files = {}
    shared = [_TEMPLATE / "pyproject.toml.tmpl", _TEMPLATE / "gitignore.tmpl"]
    folder = _TEMPLATE.with_name("template_add_on") if host else _TEMPLATE
    for source in sorted({*shared, *folder.rglob("*.*")}):
        target = source.relative_to(_TEMPLATE if source in shared else folder)
        text = source.read_text(encoding="utf-8")
        if source.suffix == ".tmpl":
            target = target.with_name(source.stem.replace("gitignore", ".gitignore"))
            text = Template(text).substitute(values)
        files[str(target)] = text.encode()
    return files
