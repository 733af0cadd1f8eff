"""A variant's edits to the rows of a data sheet."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from hexwar_core.data.sheets import Row, Sheet, heading_key
from hexwar_core.errors import DataError, unknown


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, int | float) else value


Text = Annotated[str, BeforeValidator(_as_text)]


class Edit(BaseModel):
    """One change to a sheet: `set` cells in rows, `remove` rows, `add` a row, or add a `column`.

    Attributes:
        file: The file's name, such as `counters.csv`.
        row: The text of the first column, or a table of columns that must all match.
        set: New cells, by column.
        remove: Whether to remove the rows.
        add: A new row, by column.
        column: The heading of a new column.
        cells: Its cells, one for each row from the top.
        after: The heading that it follows; by default the last.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    file: str
    row: Text | dict[str, Text] | None = None
    set: dict[str, Text] = {}
    remove: bool = False
    add: dict[str, Text] = {}
    column: Text = ""
    cells: list[Text] = []
    after: Text = ""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if bool(self.set) + self.remove + bool(self.add) + bool(self.column) != 1:
            raise ValueError('an edit needs exactly one of "set", "remove", "add" and "column"')
        if (self.row is None) != bool(self.add or self.column):
            raise ValueError('"set" and "remove" need a "row", and "add" and "column" take none')
        if (self.cells or self.after) and not self.column:
            raise ValueError('"cells" and "after" belong to an edit that adds a "column"')
        return self


def apply_edits(sheet: Sheet, edits: list[tuple[str, Edit]]) -> None:
    """Make each variant's edits. Columns come first, and rows are matched as they were then."""
    for variant, edit in edits:
        if edit.column:
            _add_column(sheet, variant, edit)
    matches = [(variant, edit, _matching(sheet, variant, edit)) for variant, edit in edits]
    owners: dict[tuple[int, int], tuple[str, str | None]] = {}
    for variant, edit, rows in matches:
        values = edit.set or edit.add
        cells: dict[int, str | None] = {_column(sheet, variant, c): v for c, v in values.items()}
        if edit.add:
            rows = [Row(sheet, "a new row", [""] * len(sheet.headings))]
            sheet.rows += rows
        for row in rows:
            for number, value in (cells or dict.fromkeys(range(len(row.cells)))).items():
                other, theirs = owners.setdefault((id(row), number), (variant, value))
                if other != variant and theirs != value:
                    raise DataError(
                        f'The variants "{other}" and "{variant}" clash: both change {edit.file}, '
                        f'row "{row.cells[0]}", column "{sheet.headings[number]}".'
                    )
                if value is not None:
                    row.cells[number] = value.strip()
            row.place += f' (as changed by the variant "{variant}")'
        if edit.remove:
            sheet.rows = [row for row in sheet.rows if not any(row is gone for gone in rows)]


def _add_column(sheet: Sheet, variant: str, edit: Edit) -> None:
    start = f'Variant "{variant}": the column "{edit.column}"'
    if heading_key(edit.column) in sheet.columns:
        raise DataError(f'{start} is already in {sheet.name}. Change its cells with "set".')
    if len(edit.cells) != len(sheet.rows):
        raise DataError(
            f"{start} needs {len(sheet.rows)} cells, one for each row of {sheet.name}, and has "
            f"{len(edit.cells)}."
        )
    place = _column(sheet, variant, edit.after) + 1 if edit.after else len(sheet.headings)
    sheet.headings.insert(place, edit.column)
    sheet.columns = {key: number + (number >= place) for key, number in sheet.columns.items()}
    sheet.columns[heading_key(edit.column)] = place
    for row, cell in zip(sheet.rows, edit.cells, strict=True):
        row.cells.insert(place, cell.strip())


def _column(sheet: Sheet, variant: str, name: str) -> int:
    if heading_key(name) not in sheet.columns:
        problem = unknown("column", name, sheet.headings, sheet.name)
        raise DataError(f'Variant "{variant}": {problem}')
    return sheet.columns[heading_key(name)]


def _matching(sheet: Sheet, variant: str, edit: Edit) -> list[Row]:
    if edit.row is None:
        return []
    wanted: Mapping[str, str] = (
        {sheet.headings[0]: edit.row} if isinstance(edit.row, str) else edit.row
    )
    rows = sheet.rows
    for name, value in wanted.items():
        number, before = _column(sheet, variant, name), rows
        rows = [row for row in rows if heading_key(row.cells[number]) == heading_key(value)]
        if not rows:
            choices = dict.fromkeys(row.cells[number] for row in before)
            raise DataError(f'Variant "{variant}": {unknown(name, value, choices, sheet.name)}')
    return rows
