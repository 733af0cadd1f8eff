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
WITHDRAWING = Marker("withdrawing")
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


def _of_type(*types: str) -> Callable[["Counter"], bool]:
    return lambda unit: unit.type in types


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Counter(Unit):
    """`values` holds the strength by steps left, and `arrives` the group that it comes with.

    Each test of its kind also selects counters, as in `game.such_that(Counter.is_arab)`.
    """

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
        return 0 if self.is_air() else self.values[steps]

    def face(self, steps: int, markers: Collection[str]) -> str:
        if self.is_token():
            return "?"
        if STRIPPED.name in markers:
            return self.stripped_face
        value = f"({self.values[steps]})" if self.is_bracketed() else str(self.values[steps])
        return "-".join([value, *(str(n) for n in (self.move, self.recon) if n)])

    is_air = _of_type("aircraft", "bomber")
    is_ship = _of_type("ship")
    is_token = _of_type("unknown")
    is_dummy = _of_type("dummy")
    is_leader = _of_type("leader")
    is_hq = _of_type("hq")
    is_staff = _of_type("leader", "hq")
    is_wagon = _of_type("wagon")
    is_engineer = _of_type("engineer")
    is_machine_gun = _of_type("machine_gun")
    is_railway_gun = _of_type("railway_gun")
    is_gun = _of_type("artillery", "horse_artillery", "railway_gun", "ship")
    is_mounted = _of_type("cavalry", "armoured_car", "horse_artillery")
    stacks_free = _of_type("leader", "hq", "wagon", "ship")

    def is_ground(self) -> bool:
        return not self.is_air() and not self.is_ship()

    def is_turkish(self) -> bool:
        """In the rulebook's wide sense, with the Germans and the Bedouin."""
        return self.side == TURKISH and self.is_ground()

    def is_allied(self) -> bool:
        return self.side != TURKISH and self.is_ground()

    def is_regular(self) -> bool:
        return self.nation in (BRITISH, FRENCH) and self.is_ground()

    def is_arab(self) -> bool:
        return self.nation == ARAB

    def is_german(self) -> bool:
        return self.nation == GERMAN

    def is_bracketed(self) -> bool:
        return (
            self.is_staff() or self.is_wagon() or (self.is_machine_gun() and self.side == TURKISH)
        )

    def is_british_mounted(self) -> bool:
        """The rulebook's cavalry-type units."""
        return self.is_mounted() and self.is_regular()

    def is_swift(self) -> bool:
        """British cavalry and armoured cars, which most Turkish zones do not stop."""
        return self.type in ("cavalry", "armoured_car") and self.is_regular()

    def moves_in_either_phase(self) -> bool:
        return self.is_allied() and (self.is_mounted() or self.is_leader() or self.is_dummy())

    def is_real(self) -> bool:
        return not self.is_dummy() and not self.is_token()

    def is_von_sanders(self) -> bool:
        return self.id == "Von-Sanders"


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
        for number, arab in enumerate(filter(Counter.is_arab, units), 1)
    ]  # fmt: skip
