"""The vehicles, guns and squads, and the markers that they carry."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from hexwar_core.api import Facing, HexSet, Marker, Unit, Verb

BRITISH, AXIS = SIDES = ("british", "axis")
ENEMY = {BRITISH: AXIS, AXIS: BRITISH}
ITALIAN = "italian"
TANK, CAR, SOFT_VEHICLE, GUN, SQUAD = KINDS = (
    "tank", "armoured car", "soft vehicle", "gun", "squad",
)  # fmt: skip
TRACKED, WHEELED, FOOT = DRIVES = ("tracked", "wheeled", "foot")
DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")

REFEREE: tuple[str, ...] = ()
"""The audience of what no player sees."""

FACING = Facing(DIRECTIONS)
FACE = Verb("face", DIRECTIONS)

ABOARD = Marker("aboard")
EMPLACED = Marker("emplaced")
PINNED = Marker("pinned")
BROKEN_DOWN = Marker("broken_down")
IMMOBILISED = Marker("immobilised")
DISARMED = Marker("disarmed")
HAS_FIRED = Marker("fired")
MOVED = Marker("moved", until="turn")
FIRE_USED = Marker("fire_used", until="turn")
TURN_USED = Marker("turn_used", until="turn")


class Band(NamedTuple):
    """A weapon's figures at one range."""

    hit: int
    penetration: int


@dataclass(frozen=True, eq=False)
class Weapon:
    """`bands` is indexed by the range in hexes, and ends where the weapon's reach does."""

    name: str
    rate: int
    soft: int
    bands: tuple[Band, ...]

    @property
    def reach(self) -> int:
        return len(self.bands) - 1


class Armour(NamedTuple):
    hull_front: int
    turret_front: int
    side: int


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Piece(Unit):
    """One vehicle, gun or squad.

    Attributes:
        model: Its row of `types.csv`.
        drive: Its column of the terrain chart; empty for a gun.
        cab: A cab blocks its sight dead ahead.
        fixed: It fires only to its front.
        arrives: The turn on which it enters; 0 if it is set up.
        zone: Where it sets up or enters.
        rides_in: The id of the truck that it enters on.
        spare: It stays in the box, for want of `strong_axis` or `strong_british`.
    """

    model: str
    kind: str
    drive: str
    points: int
    weapon: Weapon | None
    machine_gun: Weapon | None
    armour: Armour | None
    cab: bool
    fixed: bool
    carrier: bool
    artillery: bool
    radio: bool
    arrives: int
    zone: HexSet
    convoy: str
    rides_in: str
    spare: bool

    def face(self, steps: int, markers: Collection[str]) -> str:
        values = (self.weapon and self.weapon.name, self.armour and self.armour.hull_front)
        return "-".join(str(value) for value in (*values, self.points) if value)


def is_armed(unit: Piece) -> bool:
    return unit.weapon is not None


def is_vehicle(unit: Piece) -> bool:
    return unit.kind not in (GUN, SQUAD)


def is_crew(unit: Piece) -> bool:
    """A squad or a gun: it digs in, listens and can be carried."""
    return unit.kind in (GUN, SQUAD)


def is_mobile(unit: Piece) -> bool:
    return unit.points > 0


def is_carrier(unit: Piece) -> bool:
    return unit.carrier


def has_radio(unit: Piece) -> bool:
    return unit.radio
