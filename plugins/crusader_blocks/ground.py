"""Who stands where, where a piece may be, and what terrain does."""

from collections.abc import Callable, Sequence

from hexwar_core.api import (
    EventType,
    Hex,
    HexSet,
    Mobility,
    Modifier,
    Part,
    UnitSet,
    local_rule,
    override,
    rule,
    stock,
)

from .charts import Terrain
from .components import Game
from .pieces import Piece, is_leader, is_unit
from .turn import ORDERED


@override(stock.mobility)
@rule("base.move", "Each passable hex counts as one")
def mobility(game: Game, unit: Piece) -> Mobility:
    return game.charts.mobility


@override(stock.rear)
def baseline(game: Game, side: str) -> HexSet:
    return game.charts.seats[side].baseline


@override(stock.take_hexes)
def take_hexes(game: Game, units: Sequence[Piece], hexes: Sequence[Hex]) -> None:
    """Nobody holds a hex: an objective counts the units that stand in it."""


@override(stock.is_in_zone)
def is_in_zone(game: Game, unit: Piece, path: stock.Path) -> bool:
    """Another game's retreat may ask, and there are no zones."""
    return False


@override(stock.stacking_limit)
@rule("base.move", "A hex holds one unit, and one leader besides")
def stacking_limit(game: Game) -> int:
    return 1


STACKING = Part(
    "stacking",
    stacking_limit,
    not_lent="other games are set up with several units in a hex",
    not_borrowed="every combat rule takes a hex to hold one unit",
)


@override(stock.takes_room)
def takes_room(game: Game, unit: Piece) -> bool:
    return is_unit(unit)


@local_rule(stock.has_room)
def one_leader_a_hex(
    inner: Callable[..., bool], game: Game, pieces: Sequence[Piece], hex: Hex
) -> bool:
    party, leader = party_of(game, pieces[0]), leader_in(game, hex)
    is_second = leader is not None and leader not in party and is_leader(party[-1])
    return not is_second and inner(game, pieces, hex)


@local_rule(stock.go)
def with_its_leader(
    inner: Callable[..., None],
    game: Game,
    pieces: Sequence[Piece],
    path: stock.Path,
    cited: str,
    event: EventType = stock.MOVED,
) -> None:
    inner(game, party_of(game, pieces[0]), path, cited, event)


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


def party_of(game: Game, piece: Piece) -> list[Piece]:
    """A piece, with its leader unless he has an order of his own, which lapses after Movement."""
    leader = leader_in(game, game.hex(piece)) if game.on_map(piece) else None
    if (
        leader is None
        or leader is piece
        or (game.phase == "Movement" and game.has(leader, ORDERED))
    ):
        return [piece]
    return [piece, leader]


def terrain_in(game: Game, hex: Hex) -> Terrain:
    return game.charts.terrain[hex.terrain]


@rule("base.terrain", "Forest and fords stop a piece that enters, and broken ground stops cavalry")
def stopping_terrain(game: Game, piece: Piece) -> HexSet:
    hexes = game.board.none
    for name in game.board.terrains:
        if game.charts.terrain[name].stops(piece):
            hexes |= game.board.terrain(name)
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
