"""Which files in a data folder answer to a name."""

import os
from pathlib import Path

from hexwar_core.errors import DataError
from hexwar_core.files.saving import is_system_file

# Those that hexwar cannot read count too, so that one is refused and never overlooked.
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".fods", ".numbers")


def parts(name: str) -> tuple[str, str]:
    """A file's name, and the worksheet that follows its `#`."""
    file, mark, worksheet = name.partition(".xlsx#")
    return file + mark[:-1], worksheet


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in _SHEETS


def is_data(path: Path) -> bool:
    return is_sheet(path) or path.suffix.lower() == ".toml"


def identity(path: Path) -> str:
    """A name that is the same for all files that stand in for each other."""
    return (f"{path.stem}.csv" if is_sheet(path) else path.name).casefold()


def _files(folder: Path, start: str = "") -> list[Path]:
    """The files in a folder whose names begin with `start`, in any letter case."""
    try:
        names = (name for name in os.listdir(folder) if name.casefold().startswith(start))  # noqa: PTH208
        return sorted(filter(Path.is_file, map(folder.joinpath, names)))
    except PermissionError as error:
        raise DataError(f"Cannot read {error.filename}: {error.strerror}.") from None
    except (OSError, ValueError):
        return []


def visible_files(folder: Path) -> list[Path]:
    """The files in a folder, if it exists, but for hidden ones and those that programs leave."""
    return [path for path in _files(folder) if not (path.name[0] in ".~" or is_system_file(path))]


def namesakes(folder: Path | None, name: str) -> list[Path]:
    """The files in a folder that can be `name`, with the one of that very name first."""
    if folder is None:
        return []
    wanted = folder / parts(name)[0]
    alike = _files(wanted.parent, wanted.stem.casefold())
    found = [path for path in alike if identity(path) == identity(wanted)]
    return sorted(found, key=lambda path: path != wanted)


def only_file(paths: list[Path], name: str) -> Path | None:
    """The file that stands for `name`, if there is one. Several are refused."""
    if len(paths) > 1:
        raise DataError(
            f"{paths[0]} and {paths[1].name} both stand for {name}. Keep one, and move the other "
            "out of the folder."
        )
    return paths[0] if paths else None


def require_inside(path: Path, folder: Path, own: Path | None) -> None:
    """A folder that somebody sent could link to any file of the user's."""
    real = Path(os.path.realpath(path))
    if any(each and real.is_relative_to(os.path.realpath(each)) for each in (folder, own)):
        return
    # Some installers make a link of every file of a package.
    if folder != own or not all(map(Path.is_symlink, _files(folder))):
        raise DataError(
            f"{path} is a link that leaves the data folder. If you trust it, replace the link "
            f"with a copy of {real}."
        )
