"""The charts: figures, classes, the March Table, the cup and the stocks of markers."""

from collections.abc import Collection
from dataclasses import dataclass, fields

from hexwar_core.api import D10, ChitCup, DataFolder, HexwarError, ResultsTable, Row

from .counters import CLASSES, SIDES

MODES = NORMAL, FORCED, SEA = "normal", "forced", "sea"
OPERATIONS = STAFF, BOLD_ACTION, STOLIDITY, FANATICISM, SEDITION, SECRET_POLICE = (
    "staff", "bold_action", "stolidity", "fanaticism", "sedition", "secret_police",
)  # fmt: skip
EVENTS = ("morale", "fervour", "levy", "typhus", "rising", "intrigue", "rumania", "british_fleet")

_CODES = ("B1", "B2", "CB", "CD", "H", "M")
_ON_LAND, _AT_SEA = ("N", "X", "F", "FD", "B", "I"), ("S", "X")


@dataclass(frozen=True)
class Numbers:
    """The figures that the rules quote."""

    political_high: int
    political_average: int
    political_low: int
    demoralized_fire: int
    victory_loss_percent: int
    exit_limit: int
    high_will: int
    average_will: int
    most_will: int
    weariness_turn: int
    winter_turn: int
    mobilization_turn: int
    rebuilt_cf: int
    crossing_turn: int
    danube_cost: int
    zone_cost: int
    rail_cf: int
    rail_hexes: int
    naval_cf: int
    entrench_cf: int
    entrench_roll: int
    danube_cover: int
    works_cover: int
    fortress_cover: int
    most_cover: int
    fortress_cf: int
    bold_fire: int
    fanatic_fire: int
    mitrailleuse_fire: int
    tactical_size: int
    decisive_size: int
    tactical_will: int
    decisive_will: int
    supply_hexes: int
    town_forage: int
    park_forage: int
    worst_attrition: int
    siege_attrition: int
    hq_recovery: int
    unsupplied_recovery: int
    police_range: int
    police_roll: int
    fervour_will: int
    british_will: int
    british_alarm_will: int


@dataclass(frozen=True)
class Chit:
    """A combat marker: a percentage, perhaps a class letter, and other codes as printed."""

    percent: int
    letter: str
    printed: tuple[str, ...]

    def __str__(self) -> str:
        return "-".join(filter(None, (str(self.percent), self.letter, *self.printed)))


def named_rows(
    data: DataFolder, file: str, names: Collection[str], *columns: str
) -> dict[str, Row]:
    """A sheet with exactly one row for each of `names`, in the first of `columns`."""
    sheet, key = data.sheet(file, *columns), columns[0]
    rows = {row.word(key, names): row for row in sheet.keyed(key).values()}
    if missing := [name for name in names if name not in rows]:
        raise HexwarError(f'{sheet.name} has no row "{missing[0]}".')
    return rows


def read_numbers(data: DataFolder) -> Numbers:
    names = [field.name for field in fields(Numbers)]
    rows = named_rows(data, "numbers.csv", names, "name", "value")
    return Numbers(**{name: row.integer("value", least=0) for name, row in rows.items()})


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


def _chit(text: str) -> Chit:
    percent, *codes = (part.strip() for part in text.split("-"))
    letter = codes.pop(0).upper() if codes and codes[0].upper() in CLASSES else ""
    if not percent.isdecimal() or any(code.upper() not in _CODES for code in codes):
        raise HexwarError(
            f'"{text}" is not like "40-P-CD": a percentage, perhaps a class letter, '
            f"then any of {', '.join(_CODES)}."
        )
    return Chit(int(percent), letter, tuple(codes))


def read_cup(data: DataFolder) -> ChitCup[Chit]:
    sheet = data.sheet("cup.csv", "marker", "copies")
    chits = [
        row.parse("marker", _chit) for row in sheet for _ in range(row.integer("copies", least=0))
    ]
    if not chits:
        raise HexwarError(f"{sheet.name} holds no marker.")
    return ChitCup(chits)
