"""The counter sheet, and the sheets that say where units start."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace

from hexwar_core.data import limits
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import Row, Sheet, heading_key, read_each
from hexwar_core.errors import DataError, unknown
from hexwar_core.gamefile.columns import AT_START, amount, has_zoc, read_sheet, simplify
from hexwar_core.gamefile.components import Arrival, Counter, in_proportion
from hexwar_core.gamefile.factors import has_backs, read_faces
from hexwar_core.gamefile.settings import ScenarioSettings, Settings
from hexwar_core.grid.board import Board, HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.deployment import Deployment

_PLACE = ("turn", "where", "column", "row", "steps")
_OPTIONAL = (
    "reduced_strength", "reduced_attack", "reduced_defence", "reduced_move", "range", "support",
    "stacking", "points", "copies", *_PLACE,
)  # fmt: skip
COLUMNS = (
    "name", "id", "side", "type", "nation", "formation", "strength", "attack", "defence", "move",
    "zoc", *_OPTIONAL,
)  # fmt: skip
_NEEDS = ("side", "name id", "strength attack", "strength defence", "move")
_MOST_STEPS = 20


def read_counters(data: DataFolder, settings: Settings) -> list[Counter]:
    own = settings.counters
    sheet = _plain(read_sheet(data, own.file, COLUMNS, "counters.columns", own.columns, *_NEEDS))
    key = "id" if "id" in sheet.columns else "name"
    types, backs = {heading_key(row["type"]) for row in sheet}, has_backs(sheet)
    rows = sheet.keyed(key).values()
    units = read_each(rows, lambda row: _counter(settings, row[key], row, types, backs))
    counts = read_each(rows, lambda row: row.integer("copies", 1, least=0))
    limits.require(sheet.name, sum(counts), limits.UNITS, "units")
    made: dict[str, Counter] = {}
    for unit, count in zip(units, counts, strict=True):
        for n in range(1, count + 1):
            copy = (
                replace(unit, id=f"{unit.id}-{n}", name=f"{unit.name} {n}") if count > 1 else unit
            )
            if (first := made.setdefault(copy.id.casefold(), copy)) is not copy:
                raise unit.row.error(key, f'"{copy.id}" is already in {first.row.place}.')
    if not made:
        raise DataError(f"{sheet.name} lists no unit.")
    return list(made.values())


def _plain(sheet: Sheet) -> Sheet:
    """Blank the dashes in optional columns, and leave only the number of a turn such as `3+`."""
    simplify(sheet, _OPTIONAL, "^(-+|n/a)$")
    simplify(sheet, ["turn"], rf"^(?:turn|gt|t)? ?(\d+)\+?$|^{AT_START}", r"\1")
    return sheet


def _strengths(full: Points, back: Points | None, steps: int) -> tuple[Points, ...]:
    if back is None or steps == 1:
        return tuple(in_proportion(full, left, steps) for left in range(1, steps + 1))
    return (*(in_proportion(back, left, steps - 1) for left in range(1, steps)), full)


def _counter(settings: Settings, key: str, row: Row, types: Container[str], backs: bool) -> Counter:
    id, (front, back) = "-".join(key.split()), read_faces(row, backs)
    codes = {side: side for side in settings.sides} | settings.counters.sides
    if row["side"].isdecimal() and heading_key(row["side"]) not in map(heading_key, codes):
        line = f'sides = {{ {row["side"]} = "..." }}'
        raise row.error("side", f"Say in [counters] which side each number is: {line}")
    steps = row.integer("steps", 1 + ("attack" in back or "defence" in back), least=1)
    if steps > _MOST_STEPS:
        raise row.error("steps", f"{steps} is too many: the most is {_MOST_STEPS}.")
    type = heading_key(row["type"])
    return Counter(
        id=id,
        name=row["name"] or id,
        side=codes[row.word("side", codes)],
        steps=steps,
        # With a stray full stop, a unit would miss its type's costs and rules.
        type=type.rstrip(".") if type.rstrip(".") in types else type,
        nation=heading_key(row["nation"]),
        formation=row["formation"],
        attack=_strengths(front["attack"], back.get("attack"), steps),
        defence=_strengths(front["defence"], back.get("defence"), steps),
        move=front["move"],
        range=row.integer("range", 0, least=0),
        support=amount(row, "support", front.get("support", front["attack"])),
        stacking=row.integer("stacking", 1, least=0),
        points=amount(row, "points", 1),
        zoc=has_zoc(row),
        row=row,
    )


def _places(
    data: DataFolder, scenario: ScenarioSettings, units: Sequence[Counter]
) -> list[tuple[Counter, Row, int]]:
    """Each unit of a scenario, with the row that places it and its steps."""
    if scenario.setup is None:
        return [(unit, unit.row, unit.steps) for unit in units]
    by_id = {unit.id.casefold(): unit for unit in units}

    def read(row: Row) -> tuple[Counter, Row, int]:
        unit = by_id.get("-".join(row["id"].casefold().split()))
        if unit is None:
            raise row.error("id", unknown("unit", row["id"], map(str, units)))
        steps = row.integer("steps", unit.steps, least=1)
        if steps > unit.steps:
            raise row.error("steps", f"{unit.name} has only {unit.steps}.")
        return unit, row, steps

    sheet = _plain(read_sheet(data, scenario.setup, ("id", *_PLACE), "", {}, "id"))
    return read_each(sheet.keyed("id").values(), read)


def _zone_text(board: Board, row: Row) -> tuple[str, str]:
    """The column that says where a unit goes, and that place as a zone."""
    if row["where"] or not (row["column"] or row["row"]):
        return "where", row["where"]
    with row.blaming("column"):
        cell = row.integer("column", least=0), row.integer("row", least=0)
        return "column", board.layout.name(*cell)


def read_forces(
    data: DataFolder,
    scenario: ScenarioSettings,
    board: Board,
    units: Sequence[Counter],
    zone: Callable[[str], HexSet],
    passable: Callable[[Counter], HexSet],
) -> tuple[list[Deployment[Counter]], list[Arrival]]:
    """A scenario's set-up and reinforcements. A unit with no place is not in it."""
    deployments: list[Deployment[Counter]] = []
    arrivals: list[Arrival] = []
    fixed: dict[HexSet, Counter] = {}

    def place(unit: Counter, row: Row, steps: int) -> None:
        column, text = _zone_text(board, row)
        turn = row.integer("turn", 0, least=0)
        if not text:
            if turn:
                raise row.error("where", f"{unit.name} has a turn, so it needs a place to enter.")
            return
        hexes = row.parse(column, lambda _: zone(text))
        if not hexes & passable(unit):
            raise row.error(column, f'{unit.name} cannot stand in "{text}": it is prohibited.')
        if turn >= scenario.first_turn:
            arrivals.append(Arrival(unit, turn, text, steps))
            return
        if len(hexes) == 1 and (other := fixed.setdefault(hexes, unit)).side != unit.side:
            raise row.error(column, f"{unit.name} cannot start with the enemy's {other.name}.")
        deployments.append(Deployment(unit, hexes, steps, overstacked=len(hexes) == 1))

    read_each(_places(data, scenario, units), lambda entry: place(*entry))
    if not deployments and not arrivals:
        file = scenario.setup or units[0].row.sheet.name
        raise DataError(
            f'The scenario "{scenario.name}" has no units: {file}'
            ' needs a column "where", or "column" and "row". [counters] can give other headings: '
            'columns = { column = "X", row = "Y" }'
        )
    return deployments, arrivals
