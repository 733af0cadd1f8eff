"""Who starts where and who comes later: the files of the scenarios and reinforcements."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, Field

from hexwar_core.api import (
    Board,
    DataFolder,
    Deployment,
    Hex,
    HexwarError,
    Row,
    Scenario,
    Sheet,
    hex_in,
    read_scenarios,
    stock,
    zone_in,
)

from .counters import ALLIED, AXIS, SIDES, Counter, is_rommel

_DEAD_LIST = "reconstitution"
_SET_UP_COLUMNS = ("where", "formation", "units")


@dataclass(frozen=True)
class Reinforcement:
    """A unit that is due on a turn, or when one of its emergency groups is called, or both."""

    unit: Counter
    turn: int | None
    groups: tuple[str, ...]
    entry: str


@dataclass(frozen=True)
class Opening:
    """All of a scenario that the core's `Scenario` does not hold."""

    set_up: Mapping[str, Sequence[Deployment[Counter]]]
    unsupplied: tuple[Counter, ...]
    dead_for_reconstitution: tuple[Counter, ...]
    sets_up_first: str = AXIS
    first_side: str = ALLIED
    handicap: dict[str, int] = field(default_factory=dict)
    objectives: dict[Hex, int] = field(default_factory=dict)
    holders: dict[Hex, str] = field(default_factory=dict)
    reinforcements: tuple[Reinforcement, ...] = ()
    tobruk_scores: bool = False


def _named_units(row: Row, counters: Sequence[Counter]) -> list[Counter]:
    """A row takes only the units that it names from its formation (1.0b)."""
    formation = row.word("formation", dict.fromkeys(unit.formation for unit in counters))
    members = {unit.id: unit for unit in counters if unit.formation == formation}
    return [members[id] for id in row.words("units", members)]


def _claim(row: Row, units: Sequence[Counter], claimed: dict[Counter, str]) -> None:
    for unit in units:
        if unit in claimed:
            raise row.error("units", f"{unit.id} is already in {claimed[unit]}.")
        claimed[unit] = row.place


def read_reinforcements(
    data: DataFolder, board: Board, counters: Sequence[Counter]
) -> tuple[Reinforcement, ...]:
    found: list[Reinforcement] = []
    claimed: dict[Counter, str] = {}
    for row in data.sheet("reinforcements.csv", "turn", "entry", "formation", "units"):
        turn, groups = row.integer("turn", None), tuple(row["group"].casefold().split())
        if turn is None and not groups:
            raise row.error("turn", "Give a turn, an emergency group or both.")
        row.text("units")
        units, entry = _named_units(row, counters), row.word("entry", board.regions)
        _claim(row, units, claimed)
        found += [Reinforcement(unit, turn, groups, entry) for unit in units]
    return tuple(found)


def _read_set_up(
    sheet: Sheet, board: Board, counters: Sequence[Counter], claimed: dict[Counter, str]
) -> Opening:
    listed = [(row, _named_units(row, counters)) for row in sheet]
    for row, units in listed:
        _claim(row, units, claimed)
    deployments, unsupplied, dead = [], [], []
    for row, units in listed:
        if not units:
            name = row["formation"].casefold()
            units = [u for u in counters if u.formation.casefold() == name and u not in claimed]
            _claim(row, units, claimed)
        if row["where"].casefold() == _DEAD_LIST:
            dead += units
            continue
        state = row.words("state", ("reduced", "unsupplied", "overstacked"))
        zone = zone_in(row, "where", board)
        if not zone:
            raise row.error("where", "This zone has no hexes.")
        unsupplied += units if "unsupplied" in state else []
        # By the errata, a one-step unit that is listed as reduced sets up at full strength.
        deployments += [
            Deployment(unit, zone, 1 if "reduced" in state else unit.steps, "overstacked" in state)
            for unit in units
        ]
    if absent := set(SIDES) - {entry.unit.side for entry in deployments}:
        raise HexwarError(f"{sheet.name} sets up no {min(absent)} unit.")
    # Rommel needs a stack to join, so he is the last of his zone.
    deployments.sort(key=lambda entry: is_rommel(entry.unit))
    return Opening(stock.smallest_first(deployments), tuple(unsupplied), tuple(dead))


def read_openings(
    data: DataFolder, board: Board, counters: Sequence[Counter], due: tuple[Reinforcement, ...]
) -> Iterator[tuple[Scenario, Opening]]:
    """The rulebook's scenarios, and then `small`."""
    scenarios = read_scenarios(data)
    names = [scenario.name for scenario in scenarios]
    details = data.sheet("scenarios.csv", "name", "first_side", "sets_up_first")
    lines = data.sheet("objectives.csv", "hex", "points", *names)
    objectives = {hex_in(line, "hex", board): line for line in lines}
    board.regions["objectives"] = board.set(objectives)
    for scenario, row in zip(scenarios, details, strict=True):
        sheet = data.sheet(f"setup_{scenario.name}.csv", *_SET_UP_COLUMNS)
        later = [each.unit for each in due if each.turn is None or each.turn >= scenario.first_turn]
        opening = replace(
            _read_set_up(sheet, board, counters, dict.fromkeys(later, "reinforcements.csv")),
            sets_up_first=row.word("sets_up_first", SIDES),
            first_side=row.word("first_side", SIDES),
            handicap={side: row.integer(f"{side}_handicap", 0) for side in SIDES},
            objectives={hex: line.integer("points") for hex, line in objectives.items()},
            holders={hex: line.word(scenario.name, SIDES) for hex, line in objectives.items()},
            reinforcements=due,
            tobruk_scores=True,
        )
        yield scenario, opening
    if "small" not in names:
        yield from _read_small(data, board, counters)


class _Objective(BaseModel, extra="forbid"):
    points: int
    holder: str = Field(pattern="^(allied|axis)$")


class _SmallSettings(BaseModel, extra="forbid"):
    title: str
    last_turn: int = Field(ge=1)
    objectives: dict[str, _Objective] = Field(min_length=1)


def _read_small(
    data: DataFolder, board: Board, counters: Sequence[Counter]
) -> Iterator[tuple[Scenario, Opening]]:
    """Our own scenario. It is left out if a user's map or counters do not fit it."""
    settings = data.settings("small.toml", _SmallSettings)
    sheet = data.sheet("setup_small.csv", *_SET_UP_COLUMNS)
    with data.optional("small.toml", "setup_small.csv"):
        opening = _read_set_up(sheet, board, counters, {})
        for label, objective in settings.objectives.items():
            if (hex := board.find(label)) is None:
                raise HexwarError(f'small.toml: the objective "{label}" is not on the map.')
            opening.objectives[hex], opening.holders[hex] = objective.points, objective.holder
        yield Scenario(name="small", title=settings.title, last_turn=settings.last_turn), opening
