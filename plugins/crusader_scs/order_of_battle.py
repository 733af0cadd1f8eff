"""Who starts where and who comes later: the set-up and reinforcement files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hexwar_core.api import (
    Board,
    DataFolder,
    Deployment,
    Hex,
    HexwarError,
    Row,
    Scenario,
    Sheet,
    stock,
    zone_in,
)

from .counters import SIDES, Counter, is_rommel

_DEAD_LIST = "reconstitution"


@dataclass(frozen=True)
class Reinforcement:
    """A unit that is due on a turn, or when one of its emergency groups is called, or both."""

    unit: Counter
    turn: int | None
    groups: tuple[str, ...]
    entry: str


@dataclass(frozen=True)
class Prize:
    """A victory hex, in one scenario."""

    points: int
    first_holder: str


@dataclass(frozen=True)
class Opening:
    """All of a scenario that the core's `Scenario` does not hold."""

    set_up: Mapping[str, Sequence[Deployment[Counter]]]
    set_up_order: tuple[str, ...]
    first_side: str
    unsupplied: tuple[Counter, ...]
    dead_for_reconstitution: tuple[Counter, ...]
    handicap: dict[str, int]
    objectives: dict[Hex, Prize]
    reinforcements: tuple[Reinforcement, ...]
    tobruk_scores: bool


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


def read_set_up(
    sheet: Sheet, board: Board, counters: Sequence[Counter], claimed: dict[Counter, str]
) -> tuple[Mapping[str, Sequence[Deployment[Counter]]], tuple[Counter, ...], tuple[Counter, ...]]:
    """A set-up, with the units that start unsupplied and those that start dead."""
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
    return stock.smallest_first(deployments), tuple(unsupplied), tuple(dead)


def read_opening(
    data: DataFolder,
    board: Board,
    counters: Sequence[Counter],
    reinforcements: tuple[Reinforcement, ...],
    scenario: Scenario,
    details: Row,
    objectives: dict[Hex, Prize],
) -> Opening:
    sheet = data.sheet(f"setup_{scenario.name}.csv", "where", "formation", "units")
    claimed = {
        due.unit: "reinforcements.csv"
        for due in reinforcements
        if due.turn is None or due.turn >= scenario.first_turn
    }
    set_up, unsupplied, dead = read_set_up(sheet, board, counters, claimed)
    first = details.word("sets_up_first", SIDES)
    return Opening(
        set_up=set_up,
        set_up_order=(first, *(side for side in SIDES if side != first)),
        first_side=details.word("first_side", SIDES),
        unsupplied=unsupplied,
        dead_for_reconstitution=dead,
        handicap={side: details.integer(f"{side}_handicap", 0) for side in SIDES},
        objectives=objectives,
        reinforcements=reinforcements,
        tobruk_scores=True,
    )
