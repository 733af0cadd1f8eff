"""The charts: figures, classes, the March Table and the stocks of markers."""

from collections.abc import Collection
from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from hexwar_core.api import D10, DataFolder, HexwarError, ResultsTable, Row

from .counters import CLASSES, SIDES

MODES = NORMAL, FORCED, SEA = "normal", "forced", "sea"
OPERATIONS = STAFF, BOLD_ACTION, STOLIDITY, FANATICISM, SEDITION, SECRET_POLICE = (
    "staff", "bold_action", "stolidity", "fanaticism", "sedition", "secret_police",
)  # fmt: skip
EVENTS = ("morale", "fervour", "levy", "typhus", "rising", "intrigue", "rumania", "british_fleet")

_ON_LAND, _AT_SEA = ("N", "X", "F", "FD", "B", "I"), ("S", "X")


class Numbers(BaseModel, frozen=True):
    """The figures that the rules quote, but for those that the parts read for themselves."""

    political_high: NonNegativeInt
    political_average: NonNegativeInt
    political_low: NonNegativeInt
    exit_limit: NonNegativeInt
    high_will: NonNegativeInt
    average_will: NonNegativeInt
    most_will: NonNegativeInt
    weariness_turn: NonNegativeInt
    winter_turn: NonNegativeInt
    mobilization_turn: NonNegativeInt
    rebuilt_cf: NonNegativeInt
    crossing_turn: NonNegativeInt
    danube_cost: NonNegativeInt
    rail_cf: NonNegativeInt
    rail_hexes: NonNegativeInt
    naval_cf: NonNegativeInt
    entrench_cf: NonNegativeInt
    entrench_roll: NonNegativeInt
    danube_cover: NonNegativeInt
    works_cover: NonNegativeInt
    fortress_cover: NonNegativeInt
    most_cover: NonNegativeInt
    fortress_cf: NonNegativeInt
    bold_fire: NonNegativeInt
    fanatic_fire: NonNegativeInt
    tactical_will: NonNegativeInt
    decisive_will: NonNegativeInt
    supply_hexes: NonNegativeInt
    town_forage: NonNegativeInt
    park_forage: NonNegativeInt
    worst_attrition: NonNegativeInt
    siege_attrition: NonNegativeInt
    hq_recovery: NonNegativeInt
    unsupplied_recovery: NonNegativeInt
    police_range: NonNegativeInt
    police_roll: NonNegativeInt
    fervour_will: NonNegativeInt
    british_will: NonNegativeInt
    british_alarm_will: NonNegativeInt


class Effects(BaseModel, frozen=True):
    """What winter, forced marches, hunger, sieges, mobilization and events do."""

    winter_move: NonNegativeInt
    winter_march: NonNegativeInt
    winter_forage_percent: NonNegativeInt
    forced_percent: Annotated[int, Field(ge=100)]
    riverine_cost: PositiveInt
    least_attrition: NonNegativeInt
    attrition_cf: Annotated[int, Field(ge=0, le=99)]
    siege_demoralization: NonNegativeInt
    storm_steps: NonNegativeInt
    b1_steps: NonNegativeInt
    b2_steps: NonNegativeInt
    weariness_will: NonNegativeInt
    rising_guerrillas: PositiveInt
    typhus_cf: Annotated[int, Field(ge=0, le=99)]
    mobilized_units: NonNegativeInt
    levy_units: NonNegativeInt
    least_rail_load: NonNegativeInt


def named_rows(
    data: DataFolder, file: str, names: Collection[str], *columns: str
) -> dict[str, Row]:
    """A sheet with exactly one row for each of `names`, in the first of `columns`."""
    sheet, key = data.sheet(file, *columns), columns[0]
    rows = {row.word(key, names): row for row in sheet.keyed(key).values()}
    if missing := [name for name in names if name not in rows]:
        raise HexwarError(f'{sheet.name} has no row "{missing[0]}".')
    return rows


def read_by_class(data: DataFolder, column: str) -> tuple[int, ...]:
    rows = named_rows(data, "classes.csv", CLASSES, "class", "march", "recovery")
    return tuple(rows[letter].integer(column) for letter in CLASSES)


def read_stocks(data: DataFolder, file: str, names: Collection[str]) -> dict[str, dict[str, int]]:
    """How many of each marker each side has."""
    rows = named_rows(data, file, names, "marker", *SIDES)
    return {
        side: {name: n for name, row in rows.items() if (n := row.integer(side, 0, least=0))}
        for side in SIDES
    }


def read_march_table(data: DataFolder) -> ResultsTable[str]:
    sheet = data.sheet("march.csv", "roll", *MODES)
    rows = {
        roll: [row.word(mode, _AT_SEA if mode == SEA else _ON_LAND) for mode in MODES]
        for roll, row in sheet.numbered("roll").items()
    }
    if missing := [roll for roll in D10.faces if roll not in rows]:
        raise HexwarError(f"{sheet.name} has no row for a roll of {missing[0]}.")
    return ResultsTable(MODES, range(len(MODES)), rows, D10)
