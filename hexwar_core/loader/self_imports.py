"""Refuses a folder game that imports itself by an absolute name.

Such an import fails, or else it silently runs an installed copy's code in place of the folder's.
"""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules

from hexwar_core.errors import HexwarError
from hexwar_core.plugin.code_digest import absolute_imports


def refuse_self_imports(folder: Path, files: Iterable[str]) -> None:
    """Check those of the files that lie in the folder."""
    folder = folder.resolve()
    ours = _module_names([str(folder)])
    for file in map(Path, files):
        for line, name in (
            absolute_imports(file.read_bytes()) if file.is_relative_to(folder) else ()
        ):
            if _means_folder(name, folder, ours):
                dots = "." * len(file.relative_to(folder).parts)
                inner = name if name.partition(".")[0] in ours else name.partition(".")[2]
                raise HexwarError(
                    f'{file}, line {line}: the game imports its own code as "{name}", but a game '
                    "that is given by its path has no absolute name. Use a relative import: "
                    f'"from {dots}{inner} import ...".'
                )


def _means_folder(name: str, folder: Path, ours: set[str]) -> bool:
    """A game may build on an installed one, but then it has few of that one's modules."""
    package, *inner = name.split(".")
    same_name = package == folder.name.replace("-", "_")
    if package in ("__main__", "hexwar_core"):
        return False
    spec = find_spec(package)
    if spec is None:
        return same_name or not ours.isdisjoint([package, *inner[:1]])
    places = list(spec.submodule_search_locations or ())
    theirs = _module_names(places)
    shared = len(theirs & ours)
    is_copy = shared > (0 if same_name else len(theirs) / 2)
    return is_copy or folder in [Path(place).resolve() for place in places]


def _module_names(folders: list[str]) -> set[str]:
    return {module.name for module in iter_modules(folders)}
