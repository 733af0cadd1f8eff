"""Who stands where, where a piece may be, and what terrain does."""

from collections.abc import Sequence

from hexwar_core.api import (
    Hex,
    HexSet,
    Mobility,
    Modifier,
    Movement,
    Stacking,
    UnitSet,
    ZonesOfControl,
    rule,
)

from .charts import Terrain
from .components import Game
from .pieces import Piece, is_leader, is_unit


def _mobility(game: Game, piece: Piece | None = None) -> Mobility:
    return game.charts.mobility


_NO_ZONES = ZonesOfControl(
    lambda game: game.group(()), lambda game: "none", lambda game: 0, _mobility, "base.move"
)
UNITS, LEADERS = (
    Movement(_mobility, _NO_ZONES, Stacking(lambda game: 1, "base.move", size), "base.move")
    for size in (lambda game, piece: is_unit(piece), lambda game, piece: is_leader(piece))
)
"""A hex holds one unit and one leader."""


def room_for(game: Game, party: Sequence[Piece], hexes: HexSet) -> HexSet:
    """Those of `hexes` in which a unit, a leader or the two together may stand."""
    for piece in party:
        hexes = (LEADERS if is_leader(piece) else UNITS).entry_to_stay(game, [piece], hexes)
    return hexes


def units(game: Game, side: str) -> UnitSet[Piece]:
    return game.units(side) & game.such_that(is_unit)


def leaders(game: Game, side: str) -> UnitSet[Piece]:
    return game.units(side) & game.such_that(is_leader)


def unit_hexes(game: Game, side: str) -> HexSet:
    return game.hexes_of(units(game, side))


def lone_leader_hexes(game: Game, side: str) -> HexSet:
    return game.occupied(side) - unit_hexes(game, side)


def near_leaders(game: Game, side: str) -> HexSet:
    """The hexes with or beside one of a side's leaders."""
    return game.board.within(game.hexes_of(leaders(game, side)), 1)


def touching_enemy(game: Game, side: str) -> HexSet:
    """The hexes beside an enemy unit. A lone leader is not one."""
    return game.board.within(unit_hexes(game, game.opponent(side)), 1)


def leader_in(game: Game, hex: Hex) -> Piece | None:
    return next(filter(is_leader, game.stack(hex)), None)


def defender_in(game: Game, hex: Hex) -> Piece:
    """The unit in an occupied hex, or else its lone leader."""
    return min(game.stack(hex), key=is_leader)


def with_leader(game: Game, unit: Piece) -> list[Piece]:
    leader = leader_in(game, game.hex(unit))
    return [unit] if leader in (None, unit) else [unit, leader]


def terrain_in(game: Game, hex: Hex) -> Terrain:
    return game.charts.terrain[hex.terrain]


@rule("base.terrain", "Forest and fords stop a piece that enters, and broken ground stops cavalry")
def stopping_terrain(game: Game, piece: Piece) -> HexSet:
    hexes = game.board.none
    for stops, terrain in game.charts.stops:
        if stops(piece):
            hexes |= terrain
    return hexes


@rule(
    "base.terrain",
    "Only light foot fights after entering forest, and only foot after entering broken ground",
    ruling="Momentum counts as entering. Retreats and evasions ignore all passable terrain.",
)
def bars_fighting(game: Game, unit: Piece, hex: Hex) -> bool:
    return not terrain_in(game, hex).fights_on_entry(unit)


def _capped(dice: int, *caps: tuple[int | None, str, Terrain]) -> list[Modifier]:
    found = []
    for cap, way, terrain in caps:
        if cap is not None and cap < dice:
            found.append(Modifier(cap - dice, f"{way} {terrain.name} hex", "base.terrain"))
            dice = cap
    return found


@rule("base.terrain", "Terrain caps a unit's own dice in melee, and a camp costs its occupant one")
def melee_terrain(game: Game, unit: Piece, origin: Hex, target: Hex) -> list[Modifier]:
    here, there = terrain_in(game, origin), terrain_in(game, target)
    found = _capped(
        unit.troop.melee,
        (None if here.high and there.high else there.melee_in, "into a", there),
        (here.melee_out_mounted if unit.troop.mounted else here.melee_out_foot, "from a", here),
    )
    if here.fewer_dice:
        found.append(Modifier(-here.fewer_dice, f"from a {here.name} hex", "base.terrain"))
    return found


@rule("base.terrain", "Fire into forest or out of a ford rolls one die")
def fire_terrain(game: Game, dice: int, origin: Hex, target: Hex) -> list[Modifier]:
    here, there = terrain_in(game, origin), terrain_in(game, target)
    return _capped(dice, (there.fire_in, "into a", there), (here.fire_out, "from a", here))


@rule(
    "base.terrain",
    "Foot in a camp, or attacked across its rampart, ignores a sword and a flag",
    ruling="Fire crosses a rampart if its line enters the hex by that side or at either end of it.",
)
def shelter(game: Game, unit: Piece, attacked_from: Hex) -> str:
    """The name of what shelters a unit, if anything does."""
    hex, board = game.hex(unit), game.board
    covers = [terrain_in(game, hex)]
    if board.hexsides:
        *_, last = ((attacked_from,), *game.charts.sight.between(attacked_from, hex))
        features = (board.hexsides.get((hex, other)) for other in last if other)
        covers += [game.charts.terrain[feature] for feature in features if feature]
    return next((cover.name for cover in covers if cover.shelters(unit)), "")


@rule(
    "base.sight",
    "Pieces, hills, forest and camps between two centres block sight; along a hexside, both must",
    ruling=(
        "The board's side edge obstructs. A unit on a hill sees across the rest of that hill, but "
        "one below does not."
    ),
)
def in_sight(game: Game, origin: Hex, hexes: HexSet) -> HexSet:
    charts = game.charts
    obstacles = charts.blocks_sight
    if origin in charts.high_ground:
        obstacles -= charts.mobility.flood(origin, charts.high_ground)
    return charts.sight.visible(origin, hexes, obstacles | game.occupied())
