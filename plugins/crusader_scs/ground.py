"""The map as the shared rules see it, and who holds a hex."""

from collections.abc import Callable, Sequence

from hexwar_core.api import (
    DESTROYED,
    EventType,
    Hex,
    HexSet,
    Mobility,
    UnitSet,
    Var,
    cached,
    capture,
    held_by,
    local_rule,
    numbered,
    override,
    rule,
    stock,
)

from .components import Game, opening
from .counters import AXIS, Counter, is_rommel
from .units import can_attack

ANY_AREA, IN_TOBRUK = "any entry area", "Tobruk"

TOBRUK_ENTERED = Var("tobruk_entered", False)

NO_MORE_RETURNS = EventType("tobruk_entered", "Tobruk is entered: no unit will return there", 2)
LOST_WITH_TOBRUK = EventType("lost_with_tobruk", "{unit} cannot return to Tobruk, and is gone", 2)


@override(stock.mobility)
def mobility(game: Game, unit: Counter) -> Mobility:
    return game.charts.mobility


@override(stock.rear)
def rear(game: Game, side: str) -> HexSet:
    sources = [source for source in game.charts.sources if source.side == side]
    return game.board.set(hex for source in sources for hex in source.hexes)


@override(stock.may_exert)
def may_exert(game: Game) -> UnitSet[Counter]:
    return game.counters - game.such_that(is_rommel)


@override(stock.zone_of)
def zone_of(game: Game, units: UnitSet[Counter]) -> HexSet:
    return game.charts.mobility.beside(game.hexes_of(units))


@override(stock.takes_room)
@rule(
    "3.0", "Rommel takes no room, has no strength, and is never lost, DG or unsupplied", idle=True
)
def takes_room(game: Game, unit: Counter) -> bool:
    return not is_rommel(unit)


def troops(game: Game, hex: Hex) -> tuple[Counter, ...]:
    """The units in a hex, Rommel aside."""
    return tuple(unit for unit in game.stack(hex) if not is_rommel(unit))


@cached
def victory_hexes(game: Game) -> HexSet:
    return game.board.set(opening(game).objectives)


@override(stock.take_hexes)
@rule(
    "2.0a",
    "A victory hex belongs to the last side to move a unit with an attack strength there",
    ruling="Passing through, retreating and advancing all count.",
)
def take_hexes(game: Game, units: Sequence[Counter], hexes: Sequence[Hex]) -> None:
    side = units[0].side
    taken = game.board.set(hexes) & held_by(game, game.opponent(side))
    if taken and can_attack(game, units):
        capture(game, side, taken & victory_hexes(game), "2.0a")
        capture(game, side, taken & game.board.set(hexes[-1:]), "1.8f")


@rule("errata.tobruk", "Once an Axis unit enters Tobruk, no unit ever reconstitutes there")
def close_tobruk(game: Game) -> None:
    if game[TOBRUK_ENTERED]:
        return
    game[TOBRUK_ENTERED] = True
    game.emit(NO_MORE_RETURNS, "errata.tobruk")
    for unit, (_, area) in stock.turn_track(game).items():
        if area == IN_TOBRUK:
            stock.cancel_arrival(game, unit, DESTROYED)
            game.emit(LOST_WITH_TOBRUK, "errata.tobruk", unit=unit)


@local_rule(stock.go)
def into_tobruk(
    inner: Callable[..., None],
    game: Game,
    units: Sequence[Counter],
    path: tuple[Hex, ...],
    cited: str,
    event: EventType = stock.MOVED,
) -> None:
    inner(game, units, path, cited, event)
    if units[0].side == AXIS and game.charts.tobruk in path[1:]:
        close_tobruk(game)


@override(stock.entry_area)
def entry_area(game: Game, unit: Counter, name: str) -> HexSet:
    if name == IN_TOBRUK:
        return game.board.set([game.charts.tobruk])
    if name != ANY_AREA:
        return game.board.regions[name]
    own = {due.entry for due in game.charts.reinforcements if due.unit.side == unit.side}
    return game.board.set(hex for area in own for hex in game.board.regions[area])


enforce_stacking = numbered(
    stock.enforce_stacking,
    "scs.stacking",
    "Stacking is checked as each phase ends, and the owner destroys any excess",
    provenance="public",
    ruling="Units lost in this way do not reconstitute: 1.4d does not list it as a cause.",
)
