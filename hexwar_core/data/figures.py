"""A sheet of named figures, such as the ranges and limits that a rulebook quotes."""

from collections.abc import Collection
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from hexwar_core.data.folder import DataFolder
from hexwar_core.errors import DataError

Figures = TypeVar("Figures", bound=BaseModel)


def read_numbers(
    data: DataFolder,
    model: type[Figures],
    file: str = "numbers.csv",
    known: Collection[str] = (),
    columns: tuple[str, str] = ("name", "value"),
) -> Figures:
    """Whole numbers from a sheet of names and values, one for each field of a pydantic model.

    Args:
        data: The data folder.
        model: Its fields name the rows, and their types, such as `PositiveInt`, give the limits.
        file: The sheet.
        known: Other rows that the sheet may have, which some other model reads.
        columns: The headings of the names and the values.
    """
    (key, value), sheet, wanted = columns, data.sheet(file, *columns), model.model_fields
    rows = {row.word(key, [*wanted, *known]): row for row in sheet.keyed(key).values()}
    if missing := [name for name in wanted if name not in rows]:
        raise DataError(f'{sheet.name} has no row "{missing[0]}".')
    try:
        return model(**{name: rows[name].integer(value) for name in wanted})
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].replace("Input should", "It should")
        raise rows[str(problem["loc"][0])].error(value, f"{cause}.") from None


def read_number(data: DataFolder, name: str, file: str = "numbers.csv") -> int:
    """One figure of such a sheet, for a part that needs no more."""
    sheet = data.sheet(file, "name", "value")
    for row in sheet:
        if row["name"].casefold() == name:
            return row.integer("value", least=0)
    raise DataError(f'{sheet.name} has no row "{name}".')
