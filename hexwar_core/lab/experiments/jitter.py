"""Perturbing reconstructed counter values, to see whether a finding leans on them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import floor

from hexwar_core.data.edits import Edit
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import Row, parse_number
from hexwar_core.engine.chance import keyed
from hexwar_core.errors import HexwarError
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.variants import Variant

SIZE = 0.2
"""A row's factor is uniform within this much of 1."""


def jittered(arms: Sequence[Game], draw: int) -> Variant | None:
    """One set of perturbed values for all these arms of a game; `None` if nothing may change.

    A row that any arm's variants edit is left alone, so the arms still differ as they did.
    """
    game = arms[0]
    edits = [
        edit
        for file, columns in game._definition.jitter.items()
        for row, match in _free_rows(arms, file, columns)
        if (edit := _perturb(file, row, match, columns, draw))
    ]
    return Variant(f"jitter {draw}", edits=edits) if edits else None


def _free_rows(
    arms: Sequence[Game], file: str, columns: Sequence[str]
) -> Iterator[tuple[Row, dict[str, str]]]:
    own, override = arms[0]._data._own, arms[0]._data._override
    folder = DataFolder(own, override)
    sheet = folder.sheet(file, *columns)
    edited = [DataFolder(own, override, arm._data._edits).sheet(file, *columns) for arm in arms]
    untouched = set.intersection(*({tuple(row.cells) for row in each} for each in edited))
    names = Counter(row.cells[0].casefold() for row in sheet)
    for row in sheet:
        provenance = row["provenance"].casefold() or folder.files[file].provenance
        if provenance == "reconstructed" and tuple(row.cells) in untouched:
            width = 1 if names[row.cells[0].casefold()] == 1 else len(row.cells)
            named = zip(sheet.headings[:width], row.cells, strict=False)
            yield row, {heading: text for heading, text in named if heading}


def _perturb(
    file: str, row: Row, match: dict[str, str], columns: Sequence[str], draw: int
) -> Edit | None:
    scale, rounding = (keyed("jitter", draw, file, *match.values(), n) / 2**64 for n in (0, 1))
    factor, cells = 1 + SIZE * (2 * scale - 1), {}
    for column in columns:
        try:
            value = parse_number(row[column])
        except HexwarError:
            continue
        if value <= 0:
            continue
        # Rounding at random keeps the mean, and one draw for the row keeps its values in order.
        new = max(1, floor(value * factor + rounding)) if isinstance(value, int) else value * factor
        if new != value:
            cells[column] = str(round(new, 3))
    return Edit(file=file, row=match, set=cells) if cells else None
