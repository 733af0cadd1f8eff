"""The counters, their classes, and the markers that go on them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from hexwar_core.api import DataFolder, HexwarError, Marker, Row, Unit

BRITISH, ARAB, TURKISH = "british", "arab", "turkish"
FRENCH, GERMAN, BEDOUIN = "french", "german", "bedouin"
NATIONS = (BRITISH, FRENCH, ARAB, TURKISH, GERMAN, BEDOUIN)
TYPES = (
    "infantry", "machine_gun", "engineer", "cavalry", "armoured_car", "artillery",
    "horse_artillery", "railway_gun", "ship", "hq", "wagon", "leader", "dummy", "aircraft",
    "bomber",
)  # fmt: skip
TRIBES = ("Howeitat", "Rualla", "Hauraun", "Irregulars")
_NAMED = ("Lawrence", "Kemal", "Von-Sanders")

DISRUPTED = Marker("disrupted")
PANICKED = Marker("panicked")
STRIPPED = Marker("without_guns")
ENTRAINED = Marker("train")
EAST_BANK = Marker("east_bank")
GUARD = Marker("guard")
FACE_UP = Marker("face_up")
MOVED = Marker("moved", "turn")
ATTACKED = Marker("attacked", "turn")
RECONNOITRED = Marker("reconnoitred", "turn")
BROKE_OUT = Marker("broke_out", "turn")
REPAIRING = Marker("repairing", "turn")
BUSY = Marker("busy", secret=True).of(BRITISH)
"""On cavalry that moved or attacked last turn."""

WAITING = "waiting"
"""The box of Arabs who are about to come on. One of the markers below says how."""
FOR_AZRAK, RETURNING, RISING, DEPLOYING = map(
    Marker, ("for_azrak", "returning", "rising", "deploying")
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Counter(Unit):
    """`values` holds the strength by steps left, and `arrives` the group that it comes with."""

    values: tuple[int, ...]
    move: int
    recon: int = 0
    arrives: str = ""
    stripped_face: str = ""

    @cached_property
    def army(self) -> str:
        """`british` or `turkish`, however many play."""
        return TURKISH if self.side == TURKISH else BRITISH

    def strength(self, steps: int) -> float:
        return 0 if is_air(self) else self.values[steps]

    def face(self, steps: int, markers: Collection[str]) -> str:
        if is_token(self):
            return "?"
        if STRIPPED.name in markers:
            return self.stripped_face
        value = f"({self.values[steps]})" if is_bracketed(self) else str(self.values[steps])
        return "-".join([value, *(str(n) for n in (self.move, self.recon) if n)])


def of_type(*types: str) -> Callable[[Counter], bool]:
    return lambda unit: unit.type in types


is_air = of_type("aircraft", "bomber")
is_ship = of_type("ship")
is_token = of_type("unknown")
is_dummy = of_type("dummy")
is_leader = of_type("leader")
is_hq = of_type("hq")
is_staff = of_type("leader", "hq")
is_wagon = of_type("wagon")
is_engineer = of_type("engineer")
is_machine_gun = of_type("machine_gun")
is_railway_gun = of_type("railway_gun")
is_gun = of_type("artillery", "horse_artillery", "railway_gun", "ship")
is_mounted = of_type("cavalry", "armoured_car", "horse_artillery")
stacks_free = of_type("leader", "hq", "wagon", "ship")


def is_ground(unit: Counter) -> bool:
    return not is_air(unit) and not is_ship(unit)


def is_turkish(unit: Counter) -> bool:
    """In the rulebook's wide sense, with the Germans and the Bedouin."""
    return unit.side == TURKISH and is_ground(unit)


def is_allied(unit: Counter) -> bool:
    return unit.side != TURKISH and is_ground(unit)


def is_regular(unit: Counter) -> bool:
    return unit.nation in (BRITISH, FRENCH) and is_ground(unit)


def is_arab(unit: Counter) -> bool:
    return unit.nation == ARAB


def is_german(unit: Counter) -> bool:
    return unit.nation == GERMAN


def is_bracketed(unit: Counter) -> bool:
    return is_staff(unit) or is_wagon(unit) or (is_machine_gun(unit) and unit.side == TURKISH)


def is_british_mounted(unit: Counter) -> bool:
    """The rulebook's cavalry-type units."""
    return is_mounted(unit) and is_regular(unit)


def is_swift(unit: Counter) -> bool:
    """British cavalry and armoured cars, which most Turkish zones do not stop."""
    return unit.type in ("cavalry", "armoured_car") and is_regular(unit)


def moves_in_either_phase(unit: Counter) -> bool:
    return is_allied(unit) and (is_mounted(unit) or is_leader(unit) or is_dummy(unit))


def is_von_sanders(unit: Counter) -> bool:
    return unit.id == "Von-Sanders"


def _read(row: Row, players: int, stripped_face: str) -> Counter:
    nation = row.word("nation", NATIONS)
    side = TURKISH if nation in (TURKISH, GERMAN, BEDOUIN) else BRITISH
    if " " in row["id"]:
        raise row.error("id", "An id has no spaces.")
    strength, reduced = row.integer("strength", least=0), row.integer("reduced", None, least=1)
    values = (0, strength) if reduced is None else (0, reduced, strength)
    groups = ("azrak", "uprising", "maan", "substitute")
    return Counter(
        id=row["id"],
        name=row.text("name"),
        side=ARAB if nation == ARAB and players == 3 else side,
        nation=nation,
        formation=row["formation"],
        type=row.word("type", TYPES),
        steps=len(values) - 1,
        values=values,
        move=row.integer("move", least=0),
        recon=row.integer("recon", 0, least=0),
        arrives=row.word("arrives", groups) if row["arrives"] else "",
        stripped_face=stripped_face,
    )


def read_counters(data: DataFolder, players: int, stripped_face: str) -> list[Counter]:
    """The counter sheet, and then a blank token for each Arab to hide behind."""
    sheet = data.sheet("counters.csv", "id", "name", "nation", "type", "strength", "move")
    units = [_read(row, players, stripped_face) for row in sheet.keyed("id").values()]
    if missing := [id for id in _NAMED if all(unit.id != id for unit in units)]:
        raise HexwarError(f'{sheet.name} must have a counter with the id "{missing[0]}".')
    return units + [
        Counter(
            id=f"Unknown-{number}", name=f"Unknown {number}", side=arab.side, nation=ARAB,
            type="unknown", values=(0, 0), move=0,
        )
        for number, arab in enumerate(filter(is_arab, units), 1)
    ]  # fmt: skip
