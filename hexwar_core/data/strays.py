"""Refuses the data files that a game would silently ignore."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from hexwar_core.data.paths import identity, is_data, is_sheet, namesakes, visible_files
from hexwar_core.data.text import read_toml
from hexwar_core.errors import DataError, unknown

Found = Mapping[str, Path | None]
"""The name of each file that a game looked for, with the file that it found, if any."""

_FILES_OF_TOOLS = ("pyproject.toml", "tiles.csv")
_KEYS_OF_VARIANTS_AND_POSITIONS = {"options", "edit", "units"}
_COPY_MARK = re.compile(r" ?\(\d+\)|\.txt$", re.IGNORECASE)
_LIKELY_SLIP = 0.87


def refuse_misnamed(folder: Path, found: Found) -> None:
    """A game's own folder may hold any other work, but no file that was meant for the game."""
    for name, wanted in _unread(folder, found):
        missing = [each for each in wanted if found[each] is None]
        if meant := _copy_of(name, wanted) or _misspelling_of(name, missing):
            raise DataError(
                f"{folder}: the game does not read {name}. Rename it {meant}, or move it out of "
                "the folder."
            )


def refuse_strays(folder: Path, own: Path | None, found: Found) -> None:
    """A `--data` folder is for the game's data, so every data file in it must be the game's."""
    for name, wanted in _unread(folder, found):
        # Excel's "Unicode text" saves counters.csv as counters.txt.
        is_text_of_sheet = name.lower().endswith(".txt") and _copy_of(f"{name[:-4]}.csv", wanted)
        is_stray = _copy_of(name, wanted) or is_text_of_sheet or _is_game_data(folder / name)
        if is_stray and not namesakes(own, name):
            raise DataError(f"{folder}: {unknown('data file', name, found)}")


def _unread(folder: Path, found: Found) -> Iterator[tuple[str, list[str]]]:
    """Each file that the game did not look for, with the names that it looked for beside it."""
    for place in sorted({Path(name).parent for name in found}):
        wanted = [name for name in found if Path(name).parent == place]
        known = {identity(Path(name)) for name in wanted}
        for path in visible_files(folder / place):
            if identity(path) not in known:
                yield (place / path.name).as_posix(), wanted


def _copy_of(name: str, wanted: Collection[str]) -> str | None:
    """A browser may save `game.toml` as `game (1).toml`, and Notepad as `game.toml.txt`."""
    original = identity(Path(_COPY_MARK.sub("", name)))
    return next((each for each in wanted if identity(Path(each)) == original), None)


def _misspelling_of(name: str, wanted: Collection[str]) -> str | None:
    # Google Sheets saves a worksheet as "Workbook - worksheet.csv".
    path = Path(_COPY_MARK.sub("", name).rpartition(" - ")[2].casefold())
    same_kind = [each for each in wanted if is_sheet(Path(each)) == is_sheet(path)]
    by_word = {Path(each).stem.casefold(): each for each in same_kind}
    close = get_close_matches(path.stem, by_word, 1, _LIKELY_SLIP)
    return by_word[close[0]] if close and is_data(path) else None


def _is_game_data(path: Path) -> bool:
    """Any sheet or TOML file, but for those of tools and those that a flag of their own names."""
    if not is_data(path) or identity(path) in _FILES_OF_TOOLS:
        return False
    return is_sheet(path) or not read_toml(path).keys() & _KEYS_OF_VARIANTS_AND_POSITIONS
