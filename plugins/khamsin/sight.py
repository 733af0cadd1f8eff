"""Who can see whom."""

from collections.abc import Iterable

from hexwar_core.api import Hex, HexSet, UnitSet, rule

from .components import Game
from .counters import ABOARD, EMPLACED, FACING, HAS_FIRED, Piece
from .storm import storm


@rule(
    "B4",
    "Town and ridge hexes block sight, which runs from centre to centre",
    ruling=(
        "A line along a hexside is blocked only if both hexes block. A unit in a wadi sees, and is "
        "seen, only from next to it or along a line wholly in it. A cab hides 30 degrees each way."
    ),
)
def obstacles(game: Game) -> HexSet:
    return game.charts.obstacles


@rule(
    "K10",
    "A wadi is ordinary terrain, but sight must be checked",
    provenance="rulebook",
    ruling="The base rules say what a wadi hides (B4).",
)
def unobstructed(game: Game, start: Hex, hexes: HexSet) -> HexSet:
    return game.charts.survey.panorama(start, obstacles(game)) & hexes


def in_sight(game: Game, start: Hex, hexes: HexSet) -> HexSet:
    """Those of `hexes` that are within the visibility, and that terrain does not hide."""
    return _in_sight(game, start, hexes, storm(game).visibility)


def _in_sight(game: Game, start: Hex, hexes: HexSet, visibility: int) -> HexSet:
    near = hexes & game.charts.survey.circle(start, visibility)
    return near and unobstructed(game, start, near)


@rule(
    "K14",
    "A portee's cab blocks its sight",
    provenance="rulebook",
    ruling="The cab hides an arc dead ahead (B4). The 2-pounder traverses freely.",
)
def cab_hides(game: Game, unit: Piece, hex: Hex) -> bool:
    start, facing, arc = game.hex(unit), FACING.of(game, unit), game.charts.base.cab_arc
    return hex != start and game.charts.compass.in_arc(start, facing, hex, arc)


@rule("B4", "An emplaced unit that has never fired is seen only within 5")
def is_concealed(game: Game, unit: Piece, viewer: Hex) -> bool:
    hiding = game.has(unit, EMPLACED) and not game.has(unit, HAS_FIRED)
    return hiding and viewer.distance(game.hex(unit)) > game.charts.numbers.concealed_beyond


def notices(game: Game, viewer: Piece, target: Piece) -> bool:
    """Whether one unit sees another whose hex is in sight. A passenger sees nothing."""
    if game.has(viewer, ABOARD) or (viewer.cab and cab_hides(game, viewer, game.hex(target))):
        return False
    return not is_concealed(game, target, game.hex(viewer))


def in_line(game: Game, unit: Piece, others: UnitSet[Piece]) -> list[Piece]:
    """Those of `others` whose hexes are in sight of a unit's."""
    hexes = in_sight(game, game.hex(unit), game.hexes_of(others))
    return [other for hex in hexes for other in game.stack(hex) if other in others]


def seen_by(game: Game, viewer: Piece, others: UnitSet[Piece]) -> list[Piece]:
    """Those of `others` that a unit sees."""
    return [unit for unit in in_line(game, viewer, others) if notices(game, viewer, unit)]


def sighted(game: Game, units: Iterable[Piece], viewers: UnitSet[Piece]) -> list[Piece]:
    """Those of `units` that any of `viewers` sees."""
    posts, far = game.hexes_of(viewers), storm(game).visibility
    lines = ((unit, _in_sight(game, game.hex(unit), posts, far)) for unit in units)
    return [unit for unit, hexes in lines if _is_noticed(game, unit, viewers, hexes)]


def _is_noticed(game: Game, unit: Piece, viewers: UnitSet[Piece], posts: HexSet) -> bool:
    for hex in reversed(posts):  # One at a time, since the first will usually do.
        for viewer in game.stack(hex):
            if viewer in viewers and notices(game, viewer, unit):
                return True
    return False


def is_seen(game: Game, unit: Piece, viewers: UnitSet[Piece]) -> bool:
    return bool(sighted(game, [unit], viewers))


def is_watched(game: Game, hex: Hex, viewers: UnitSet[Piece]) -> bool:
    """Whether any of `viewers` would see a unit that moved into a hex."""
    posts = in_sight(game, hex, game.hexes_of(viewers))
    lookouts = (viewers & game.units_in(posts)) - game.marked(ABOARD)
    return any(not (unit.cab and cab_hides(game, unit, hex)) for unit in lookouts)


def enemies(game: Game, side: str) -> UnitSet[Piece]:
    """The other side's units in play, passengers aside."""
    return game.units(game.opponent(side)) - game.marked(ABOARD)
