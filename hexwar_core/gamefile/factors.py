"""A counter's numbers as they are printed: `4-3-6`, `6/3` for front and back, or `(3)`."""

import re
from math import gcd

from hexwar_core.data.sheets import Row, Sheet, parse_number
from hexwar_core.errors import HexwarError
from hexwar_core.gamefile.columns import NOT_APPLICABLE, NOTHING, warn
from hexwar_core.grid.mobility import Points

_STRING = re.compile(r"\(?[1-9]?\d\)?( ?[-\u2013] ?\(?[1-9]?\d\)?)+")
_PAIR = re.compile(r"(\d{1,3}) ?/ ?(\d{1,3})")
_COLUMNS = ("strength", "attack", "defence", "move")


def has_backs(sheet: Sheet) -> bool:
    """Whether `3/2` means front and back here: some such cell is no fraction that people write."""
    pairs = (_PAIR.fullmatch(row[column]) for row in sheet for column in _COLUMNS)
    numbers = [(int(pair[1]), int(pair[2])) for pair in pairs if pair]
    return any(gcd(a, b) > 1 or (a >= b and b != 2) for a, b in numbers)


def read_faces(row: Row, backs: bool) -> tuple[dict[str, Points], dict[str, Points]]:
    """The `attack`, `defence`, `move` and `support` that a counter's front and back state."""
    front: dict[str, Points] = {"attack": 0} if row.integer("range", 0) > 1 else {}
    back: dict[str, Points] = {}
    for column in _COLUMNS:
        with row.blaming(column) as text:
            if text and not (column == "strength" and all(row[c] for c in _COLUMNS[1:])):
                for face, part in zip((front, back), _sides(row, text, backs), strict=False):
                    face |= _face(column, part, row["move"])
        with row.blaming(f"reduced_{column}") as text:
            back |= _face(column, text) if text else {}
    if missing := [value for value in _COLUMNS[1:] if value not in front]:
        column = missing[0] if missing[0] in row.sheet.columns else "strength"
        raise row.error(column, f'A number is needed for "{missing[0]}".')
    if back.get("move", front["move"]) != front["move"]:
        warn(f"{row.sheet.name}: a reduced unit keeps the movement allowance of its front.")
    return front, back


def _sides(row: Row, text: str, backs: bool) -> list[str]:
    parts, pair = re.split(" ?/ ?", text, maxsplit=1), _PAIR.fullmatch(text)
    if pair and backs and int(pair[1]) < int(pair[2]):
        raise HexwarError(f'"{text}" is not a front and a weaker back, as other such cells are.')
    if pair and not backs and int(pair[1]) > int(pair[2]):
        warn(f'{row.sheet.name}: "{text}" is read as a fraction, not as a front and a back.')
    return parts if (pair and backs) or all(map(_STRING.fullmatch, parts)) else [text]


def _face(column: str, text: str, move: str = "") -> dict[str, Points]:
    if column == "strength" and _STRING.fullmatch(text):
        parts = re.split(r" ?[-\u2013] ?", text)
        # Some games print a range or a morale last, and then the sheet has the allowance apart.
        if len(parts) > 3 or move not in ("", parts[-1]):
            raise HexwarError(f'"{text}" is not attack-defence-move. Give each number a column.')
        return _face("attack", parts[0]) | _face("defence", parts[-2]) | _face("move", parts[-1])
    bare = text[1:-1] if text.startswith("(") and text.endswith(")") else text
    if (number := 0 if text.upper() in NOTHING + NOT_APPLICABLE else parse_number(bare)) < 0:
        raise HexwarError(f'"{text}" is below 0. If it was ({-number}), format the cell as text.')
    face = dict.fromkeys(("attack", "defence") if column == "strength" else (column,), number)
    # A strength in brackets does not attack: it serves in defence, or as support.
    return face | {"attack": 0, "support": number} if bare != text and "attack" in face else face
