"""The counter sheet, and the sheets that say where units start."""

from collections.abc import Callable, Container, Sequence

from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import Row, heading_key, read_each
from hexwar_core.errors import DataError, unknown
from hexwar_core.gamefile.columns import amount, knowing
from hexwar_core.gamefile.components import Arrival, Counter, in_proportion
from hexwar_core.gamefile.settings import ScenarioSettings, Settings
from hexwar_core.grid.board import Board, HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.deployment import Deployment

_PLACE = ("where", "column", "row", "turn")
COLUMNS = (
    "id", "name", "side", "type", "nation", "formation", "strength", "attack", "defence", "move",
    "steps", "reduced_strength", "reduced_attack", "reduced_defence", "range", "support",
    "stacking", "points", "zoc", *_PLACE,
)  # fmt: skip
_MOST_STEPS = 20


def read_counters(data: DataFolder, settings: Settings) -> list[Counter]:
    own = settings.counters
    if strays := [column for column in own.columns if column not in COLUMNS]:
        raise DataError(f"[counters.columns]: {unknown('column', strays[0], COLUMNS)}")
    sheet = knowing(data.sheet(own.file, "side", columns=own.columns), COLUMNS)
    has = sheet.columns.__contains__
    needs = {
        '"id" or "name"': has("id") or has("name"),
        '"move"': has("move"),
        '"strength", or "attack" and "defence"': has("strength")
        or (has("attack") and has("defence")),
    }
    for what, present in needs.items():
        if not present:
            raise DataError(
                f"{sheet.name} needs a column {what}. If it has one by another name, say so in the "
                "game file's [counters.columns]."
            )
    if not sheet.rows:
        raise DataError(f"{sheet.name} lists no unit.")
    key = "id" if has("id") else "name"
    types = {heading_key(row["type"]) for row in sheet}
    return read_each(
        sheet.keyed(key).values(),
        lambda row: _counter(settings, "-".join(row[key].split()), row, types),
    )


def _strengths(row: Row, value: str, steps: int) -> tuple[Points, ...]:
    full = amount(row, value if row[value] or "strength" not in row.sheet.columns else "strength")
    back = next((c for c in (f"reduced_{value}", "reduced_strength") if row[c]), None)
    if back is None or steps == 1:
        return tuple(in_proportion(full, left, steps) for left in range(1, steps + 1))
    return (*(in_proportion(amount(row, back), left, steps - 1) for left in range(1, steps)), full)


def _counter(settings: Settings, id: str, row: Row, types: Container[str]) -> Counter:
    codes = {side: side for side in settings.sides} | settings.counters.sides
    two_sided = any(row[f"reduced_{value}"] for value in ("strength", "attack", "defence"))
    steps = row.integer("steps", 1 + two_sided, least=1)
    if steps > _MOST_STEPS:
        raise row.error("steps", f"{steps} is too many: the most is {_MOST_STEPS}.")
    attack, type = _strengths(row, "attack", steps), heading_key(row["type"])
    return Counter(
        id=id,
        name=row["name"] or id,
        side=codes[row.word("side", codes)],
        steps=steps,
        # With a stray full stop, a unit would miss its type's costs and rules.
        type=type.rstrip(".") if type.rstrip(".") in types else type,
        nation=heading_key(row["nation"]),
        formation=row["formation"],
        attack=attack,
        defence=_strengths(row, "defence", steps),
        move=amount(row, "move"),
        range=row.integer("range", 0, least=0),
        support=amount(row, "support", attack[-1]),
        stacking=row.integer("stacking", 1, least=0),
        points=amount(row, "points", 1),
        zoc=row.flag("zoc") if row["zoc"] else True,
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

    sheet = knowing(data.sheet(scenario.setup, "id"), ("steps", *_PLACE))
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
            ' needs a column "where", or "column" and "row".'
        )
    return deployments, arrivals
