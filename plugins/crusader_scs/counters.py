"""The counters and markers, and how `counters.csv` is read."""

from collections.abc import Collection
from dataclasses import dataclass

from hexwar_core.api import DataFolder, HexwarError, Marker, Row, Unit, stock

ALLIED, AXIS = SIDES = ("allied", "axis")
GERMAN = "german"

DG = Marker("DG")
UNSUPPLIED = stock.UNSUPPLIED
MOVING_MODE = Marker("moving")
REVEALED = Marker("revealed", until="phase")

_NATIONS = (
    GERMAN, "italian", "british", "australian", "new_zealand", "south_african", "indian", "polish",
    "czech",
)  # fmt: skip
_TYPES = (
    "armour", "recon", "infantry", "motorised", "motorcycle", "machine_gun", "weapons", "anti_tank",
    "flak", "infantry_gun", "engineer", "parachute", "cavalry", "artillery", "hq", "leader",
)  # fmt: skip


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Counter(Unit):
    """A Crusader counter. `attack` and `defence` are indexed by the steps left."""

    attack: tuple[int, ...]
    defence: tuple[int, ...]
    move: int
    exploits: bool
    barrage: int
    moving_barrage: int
    moving_move: int | None
    supply_range: int

    def strength(self, steps: int) -> float:
        return self.attack[steps] + self.defence[steps]

    def face(self, steps: int, markers: Collection[str]) -> str:
        if is_rommel(self):
            return ""
        if MOVING_MODE.name in markers:
            return f"({self.moving_barrage})-{self.defence[steps]}-{self.moving_move}"
        bracketed = self.barrage or self.supply_range
        first = f"({bracketed})" if bracketed else self.attack[steps]
        return f"{first}-{self.defence[steps]}-{self.move}"


def is_rommel(unit: Counter) -> bool:
    return unit.type == "leader"


def is_hq(unit: Counter) -> bool:
    return unit.type == "hq"


def is_artillery(unit: Counter) -> bool:
    return unit.type == "artillery"


def has_two_modes(unit: Counter) -> bool:
    return unit.moving_move is not None


def is_mobile(unit: Counter) -> bool:
    return unit.move > 0 or bool(unit.moving_move)


def read_counters(data: DataFolder) -> list[Counter]:
    sheet = data.sheet("counters.csv", "id", "name", "side", "type", "attack", "defence", "move")
    counters = {id: _counter(row) for id, row in sheet.keyed("id").items()}
    if not counters:
        raise HexwarError(f"{sheet.name} lists no counter.")
    leaders = [row for row in sheet if is_rommel(counters[row["id"]])]
    for row in leaders:
        if row is not leaders[0] or counters[row["id"]].side != AXIS:
            raise row.error("type", "The game has one leader, and he is on the Axis side.")
    return list(counters.values())


def _counter(row: Row) -> Counter:
    if " " in row["id"] or ";" in row["id"]:
        raise row.error("id", "An id may hold no space or semicolon.")
    two_steps = bool(row["reduced_attack"] or row["reduced_defence"])

    def by_steps(column: str) -> tuple[int, ...]:
        reduced = [row.integer(f"reduced_{column}", least=0)] if two_steps else []
        return (0, *reduced, row.integer(column, least=0))

    return Counter(
        id=row["id"],
        name=row.text("name"),
        side=row.word("side", SIDES),
        steps=2 if two_steps else 1,
        type=row.word("type", _TYPES),
        nation=row.word("nation", _NATIONS),
        formation=row["formation"],
        attack=by_steps("attack"),
        defence=by_steps("defence"),
        move=row.integer("move", least=0),
        exploits=row.flag("exploit"),
        barrage=row.integer("barrage", 0, least=0),
        moving_barrage=row.integer("moving_barrage", 0, least=0),
        moving_move=row.integer("moving_move", None, least=0),
        supply_range=row.integer("supply_range", 0, least=0),
    )
