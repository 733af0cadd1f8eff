"""The order of battle (`forces.csv`), its values (`types.csv`), and the scenario `small`."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel, ConfigDict, Field

from hexwar_core.api import Board, DataFolder, HexSet, Row, Scenario, zone_in

from .charts import read_weapons
from .counters import CAR, DRIVES, GUN, KINDS, SIDES, TANK, Armour, Piece, Weapon, is_crew
from .options import KhamsinOptions

_TRAITS = ("cab", "fixed", "carrier", "artillery", "no_radio")
_SPARES = ("strong_axis", "strong_british")


def read_forces(data: DataFolder, board: Board, options: KhamsinOptions) -> list[Piece]:
    weapons = read_weapons(data)
    types = data.sheet("types.csv", "type", "kind", "drive", "points", "weapon").keyed("type")
    rows = {
        id: row
        for id, row in data.sheet("forces.csv", "id", "side", "type", "where").keyed("id").items()
        if row.word("option", ("", "flak", *_SPARES)) != "flak" or options.flak
    }
    pieces = {
        id: _piece(row, types[row.word("type", types)], weapons, board, options)
        for id, row in rows.items()
    }
    free = {id: unit for id, unit in pieces.items() if unit.carrier and unit.arrives}
    for id, unit in pieces.items():
        if unit.rides_in:
            truck = free.pop(unit.rides_in, None)
            alike = truck is not None and (truck.side, truck.arrives) == (unit.side, unit.arrives)
            if not alike or not is_crew(unit):
                problem = "Only a squad or gun rides, in an empty truck that enters on its turn."
                raise rows[id].error("aboard", problem)
        elif unit.arrives and not unit.points:
            raise rows[id].error("aboard", "A unit that cannot move needs a truck to enter on.")
    return list(pieces.values())


def _piece(
    row: Row, values: Row, weapons: Mapping[str, Weapon], board: Board, options: KhamsinOptions
) -> Piece:
    if set(row["id"]) & set(" ;:@"):
        raise row.error("id", "An id may hold no space, semicolon, colon or @.")
    kind, traits = values.word("kind", KINDS), values.words("traits", _TRAITS)
    weapon, machine_gun = (
        weapons.get(values.word(column, ["", *weapons])) for column in ("weapon", "machine_gun")
    )
    if weapon is None and (machine_gun or "artillery" in traits):
        raise values.error("weapon", "Artillery, or a type with a machine gun, needs a weapon.")
    armour, option = None, row["option"].casefold()
    if kind in (TANK, CAR):
        armour = Armour(*(values.integer(column, least=1) for column in Armour._fields))
    return Piece(
        id=row["id"],
        name=row["name"] or row["id"].replace("-", " "),
        side=row.word("side", SIDES),
        type=values["symbol"].casefold(),
        nation=row["nation"].casefold(),
        model=values["type"],
        kind=kind,
        drive="" if kind == GUN else values.word("drive", DRIVES),
        points=0 if kind == GUN else values.integer("points", least=1),
        weapon=weapon,
        machine_gun=machine_gun,
        armour=armour,
        cab="cab" in traits,
        fixed="fixed" in traits,
        carrier="carrier" in traits,
        artillery="artillery" in traits,
        radio="no_radio" not in traits,
        arrives=row.integer("turn", 0, least=0),
        zone=zone_in(row, "where", board),
        convoy=row["convoy"].casefold(),
        rides_in=row["aboard"],
        spare=option in _SPARES and not getattr(options, option),
    )


SMALL = "small"
_SETTINGS, _SET_UP = "small.toml", "setup_small.csv"


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    turns: int = Field(ge=1)


def read_small(
    data: DataFolder, board: Board, units: Sequence[Piece], first_turn: int
) -> tuple[Scenario, dict[Piece, HexSet]] | None:
    """The scenario, and the zone of each of its units.

    `None` if a user's map or forces do not fit it, and they have left its files alone.
    """
    settings, sheet = data.settings(_SETTINGS, _Settings), data.sheet(_SET_UP, "id", "where")
    by_id, zones = {unit.id: unit for unit in units}, {}
    with data.optional(_SETTINGS, _SET_UP):
        for row in sheet.keyed("id").values():
            unit = by_id[row.word("id", by_id)]
            if unit.arrives:
                raise row.error("id", f"{unit.id} enters on a turn, so it cannot be set up.")
            zones[unit] = zone_in(row, "where", board)
        last = first_turn + settings.turns - 1
        scenario = Scenario(name=SMALL, title=settings.title, first_turn=first_turn, last_turn=last)
        return scenario, zones
    return None
