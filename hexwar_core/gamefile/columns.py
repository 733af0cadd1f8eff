"""What the counter sheet, set-up sheets and terrain chart have in common."""

import logging
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache, partial
from multiprocessing import parent_process

from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import REMARKS, Row, Sheet, _lacks, heading_key
from hexwar_core.errors import DataError, unknown
from hexwar_core.grid.mobility import Points

NOTHING = ("", "-", "--", "---", "NE", "NO EFFECT")
NOT_APPLICABLE = ("NA", "N/A")
AT_START = "(?i:(?:at )?(?:start|set-?up))$"
_WORDED = {"id", "name", "side", "type", "nation", "formation", "where", "terrain", "kind", "zoc"}
_FILLERS = ("front", "full", "factor", "allowance", "of", "unit")
_SURE = {
    "attack": "att atk af attack_strength", "defence": "defense def df defence_strength",
    "move": "movement ma mp mf move_cost move_points", "reduced": "back",
    "strength": "str cf combat combat_strength front",
    "reduced_strength": "reduced reduced_cf reduced_str reduced_combat",
    "name": "unit", "id": "name unit", "range": "rng", "copies": "qty quantity",
    "where": "hex setup_hex start_hex starting_hex entry_hex", "terrain": "terrain_type",
    "turn": "arrives arrival arrival_turn entry_turn turn_entry reinforcement_turn",
    "shift": "shifts column_shift combat_shift", "modifier": "drm die_roll_modifier",
}  # fmt: skip
"""The other headings that mean each column."""
_LIKELY = {
    "side": "army faction player nation nationality", "name": "label title", "move": "speed cost",
    "reduced_strength": "reduced flipped", "support": "barrage bombardment", "type": "class arm",
    "turn": "gt enter enters entry arrival reinforcement", "nation": "nationality country",
    "where": "hex start setup set location position entry", "points": "vp vps victory",
    "copies": "count", "stacking": "stack", "modifier": "drm mod", "defence": "defender combat",
    "move_cavalry": "cavalry", "move_armour": "armour armor mech", "move_infantry": "infantry foot",
}  # fmt: skip
"""The words, besides its name, that make a heading likely to mean each column."""


@cache
def warn(message: str) -> None:
    """Log a warning once, however many variants and workers load the game."""
    if parent_process() is None:
        logging.getLogger("hexwar").warning("Warning: %s", message)


def _words(heading: str) -> list[str]:
    """A heading's words in their usual spelling. `Att (back)` is `reduced`, `attack`."""
    usual = {word: c for c in ("attack", "defence", "move", "reduced") for word in _SURE[c].split()}
    words = [usual.get(word, word) for word in re.findall(r"[^\W_]+", heading_key(heading))]
    words = [word for word in dict.fromkeys(words) if word not in _FILLERS] or words
    return sorted(words, key=lambda word: word != "reduced")


def _meaning(names: Sequence[str], heading: str) -> str | None:
    key = "_".join(_words(heading))
    sure = (name for name in names if key in _SURE.get(name, "").split())
    by_type = "terrain" in names and key.startswith("move_") and key[5:] not in REMARKS
    return key if key in names else next(sure, key if by_type else None)


def read_sheet(
    data: DataFolder,
    file: str,
    names: Sequence[str],
    key: str,
    stated: Mapping[str, str],
    *needs: str,
) -> Sheet:
    """A sheet of the columns `names`, with the headings that the game file's `key` has `stated`.

    Each of `needs` lists columns of which it must have one. It may have columns of its own, so
    one that is likely to mean a known column is pointed out.
    """
    if strays := [c for c in stated if _meaning(names, c) != c]:
        raise DataError(f"[{key}]: {unknown('column', strays[0], names)}")
    meaning = partial(_meaning, [c for c in names if stated.get(c) != ""])
    sheet = data._sheet(file, partial(Sheet, required=needs[:1], columns=stated, meaning=meaning))
    sheet._understand(meaning)  # a variant may have added a column
    _drop_words(sheet)
    read = {n for column, n in sheet.columns.items() if meaning(column) == column}
    sheet._asked.update(names)
    absent = [name for name in names if name not in sheet.columns and name not in stated]
    given = {
        *sheet.columns,
        *("move" for row in sheet if re.search("\\d.?[-\u2013]", row["strength"])),
    }
    lacking = [need.split()[0] for need in needs if given.isdisjoint(need.split())]
    likely: dict[str, str] = {}
    for heading in (h for n, h in enumerate(sheet.headings) if h and n not in read):
        start, words = f'{sheet.name}: the column "{heading}"', set(_words(heading))
        if slips := [name for name in absent if _is_slip(heading_key(heading), name)]:
            raise DataError(
                f'{start} would be ignored. Did you mean "{slips[0]}"? If not, rename it.'
            )
        if (meant := meaning(heading)) in sheet.columns.keys() - stated:
            warn(f'{start} is not read, since another column gives "{meant}".')
        elif cued := [c for c in absent if c == meant or words & {c, *_LIKELY.get(c, "").split()}]:
            likely.setdefault(min(cued, key=lambda column: column not in lacking), heading)
    mapping = {**stated, **dict.fromkeys(lacking, "..."), **likely}
    pairs = ", ".join(f'{ours} = "{theirs}"' for ours, theirs in mapping.items())
    table, _, name = key.partition(".")
    advice = f"Check this line, and put it in [{table}]: {name} = {{ {pairs} }}"
    advice = advice if key else f"Change the headings like this: {pairs}."
    if lacking:
        raise DataError(f"{_lacks(sheet.name, lacking[0], sheet.headings)} {advice}")
    if likely:
        warn(f"{sheet.name}: these columns are not read: {', '.join(likely.values())}. {advice}")
    return sheet


def _drop_words(sheet: Sheet) -> None:
    """A column such as `Back` that holds words where numbers belong is the designer's own."""
    for column in sheet._meant - _WORDED:
        text = " ".join(row[column] for row in sheet if not re.match(AT_START, row[column]))
        if re.search("[A-Za-z]{3}", text) and not any(map(str.isnumeric, text)):
            del sheet.columns[column]


def _is_slip(heading: str, column: str) -> bool:
    shuffled = sorted(heading) == sorted(column) and heading[0] == column[0]
    return shuffled or SequenceMatcher(None, heading, column).ratio() > 0.87


def amount(row: Row, column: str, blank: Points | None = None) -> Points:
    """A number that is 0 or more."""
    if (value := row.number(column, blank)) < 0:
        raise row.error(column, f'"{row[column]}" is below 0.')
    return value


def has_zoc(row: Row) -> bool:
    """Yes by default. So is a dash, unless every other filled cell says yes: then it may be no."""
    stated = (each.flag("zoc") for each in row.sheet if each["zoc"].strip("-"))
    is_default = not row["zoc"] or (row["zoc"] == "-" and not (next(stated, False) and all(stated)))
    return is_default or row.flag("zoc")


def simplify(sheet: Sheet, columns: Sequence[str], pattern: str, plain: str = "") -> None:
    """Put the plain form of some columns' cells in place of a printed one."""
    for number in {sheet.columns[column] for column in columns if column in sheet.columns}:
        for row in sheet:
            row.cells[number] = re.sub(pattern, plain, row.cells[number], flags=re.IGNORECASE)
