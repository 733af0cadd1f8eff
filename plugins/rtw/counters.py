"""The counters as printed, and the boxes that hold them off the map."""

from collections.abc import Collection
from dataclasses import dataclass

from hexwar_core.api import DataFolder, Marker, Row, Unit

SIDES = RUSSIA, TURKEY = "russia", "turkey"
ENEMY = {RUSSIA: TURKEY, TURKEY: RUSSIA}

CLASSES = ("I", "R", "P", "E")
"""Irregular, Reserve, Professional and Elite. A unit's `rank` is its place here."""

HOLDING, POOL, SURRENDERED = "holding", "pool", "surrendered"

DEMORALIZED = Marker("demoralized")

_WITHOUT_CF, _WITH_ANY_CF = ("hq", "transport"), ("artillery", "mitrailleuse")
_TYPES = ("infantry", "cavalry", "guerrilla", "riverine", "fleet", *_WITH_ANY_CF, *_WITHOUT_CF)
_MOST_CF = 99


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Counter(Unit):
    """A unit has a step for each combat factor (CF), or one step if it has none."""

    cf: int
    rank: int
    move: int
    rating: int
    special: tuple[str, ...]

    def strength(self, steps: int) -> int:
        return steps if self.cf else 0

    def face(self, steps: int, markers: Collection[str]) -> str:
        if is_hq(self):
            return f"HQ {self.rating}"
        return f"{self.strength(steps)}{CLASSES[self.rank]}"


def is_hq(unit: Counter) -> bool:
    return unit.type == "hq"


def is_line(unit: Counter) -> bool:
    """Infantry and cavalry, which stop the enemy and take towns."""
    return unit.type in ("infantry", "cavalry")


def is_cavalry(unit: Counter) -> bool:
    return unit.type == "cavalry" or "mounted" in unit.special


def is_guerrilla(unit: Counter) -> bool:
    return unit.type == "guerrilla"


def is_park(unit: Counter) -> bool:
    return unit.type == "transport"


def is_riverine(unit: Counter) -> bool:
    return unit.type == "riverine"


def is_fleet(unit: Counter) -> bool:
    return unit.type == "fleet"


def is_ship(unit: Counter) -> bool:
    return unit.type in ("riverine", "fleet")


def is_artillery(unit: Counter) -> bool:
    return unit.type in ("artillery", "riverine", "fleet")


def has_cf(unit: Counter) -> bool:
    return unit.cf > 0


def _counter(row: Row) -> Counter:
    kind, cf = row.word("type", _TYPES), row.integer("cf", 0, least=0)
    if " " in row.text("id") or ";" in row["id"]:
        raise row.error("id", "An id is typed in commands, so it may hold no space or semicolon.")
    if cf > _MOST_CF or (kind not in _WITH_ANY_CF and bool(cf) == (kind in _WITHOUT_CF)):
        allowed = "0" if kind in _WITHOUT_CF else f"1 to {_MOST_CF}"
        raise row.error("cf", f'A unit of type "{kind}" must have {allowed} CF.')
    return Counter(
        id=row["id"],
        name=row.text("name"),
        side=row.word("side", SIDES),
        nation=row["nation"].casefold(),
        type=kind,
        steps=cf or 1,
        cf=cf,
        rank=CLASSES.index(row.word("class", CLASSES)),
        move=row.integer("move", least=0),
        rating=row.integer("rating", 0, least=0),
        special=tuple(row.words("special", ("sovereign", "admiral", "mounted"))),
    )


def read_counters(data: DataFolder) -> list[Counter]:
    sheet = data.sheet("counters.csv", "id", "name", "side", "type", "cf", "class", "move")
    return [_counter(row) for row in sheet.keyed("id").values()]
