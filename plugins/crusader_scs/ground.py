"""Where units may stand: terrain, zones of control, stacking, and who holds a hex."""

from collections.abc import Sequence
from typing import Any

from hexwar_core.api import (
    DESTROYED,
    Arrivals,
    EventType,
    Hex,
    HexSet,
    Movement,
    Play,
    Stacking,
    Unit,
    UnitSet,
    Var,
    ZonesOfControl,
    capture,
    held_by,
    is_changed,
    remembered,
    rule,
    step_id,
)

from .components import Game, key_hexes, opening
from .counters import ALLIED, AXIS, DG, ENEMY, Counter, is_rommel
from .units import can_attack, fighting_units

ANY_AREA, IN_TOBRUK = "any entry area", "Tobruk"

TOBRUK_ENTERED = Var("tobruk_entered", False)

NO_MORE_RETURNS = EventType("tobruk_entered", "Tobruk is entered: no unit will return there", 2)
LOST_WITH_TOBRUK = EventType("lost_with_tobruk", "{unit} cannot return to Tobruk, and is gone", 2)


@rule(
    "scs.zoc",
    "A unit that can attack, and is not DG, controls the hexes that it could step into",
    provenance="reconstructed",
    ruling="Entering an enemy zone costs 2 more points, and leaving one is free.",
)
def exert_zones(game: Game) -> UnitSet[Counter]:
    return fighting_units(game) - game.marked(DG)


@rule("1.2", "A hex holds three units, of any size or nation")
def stacking_limit(game: Game) -> int:
    return game.charts.numbers.stacking_limit + game.options.stacking.delta


@rule("3.0", "Rommel takes no room, has no strength, and is never lost, DG or unsupplied", idle=1)
def stacking_size(game: Game, unit: Counter) -> int:
    return 0 if is_rommel(unit) else 1


def troops(game: Game, hex: Hex) -> tuple[Counter, ...]:
    """The units in a hex, Rommel aside."""
    return tuple(unit for unit in game.stack(hex) if not is_rommel(unit))


@rule(
    "2.0a",
    "A victory hex belongs to the last side to move a unit with an attack strength there",
    ruling="Passing through, retreating and advancing all count. Each hex is worth 1 point.",
)
def take_hexes(game: Game, units: Sequence[Counter], path: Sequence[Hex]) -> None:
    key = key_hexes(game)
    taken = [hex for hex in path if key.bits >> hex & 1]
    if taken and can_attack(game, units):
        victory = game.board.set(taken) & game.board.set(opening(game).objectives)
        capture(game, units[0].side, victory, "2.0a")
        capture(game, units[0].side, game.board.set(taken) - victory, "1.8f")


@rule("errata.tobruk", "Once an Axis unit enters Tobruk, no unit ever reconstitutes there")
def close_tobruk(game: Game) -> None:
    if game[TOBRUK_ENTERED]:
        return
    game[TOBRUK_ENTERED] = True
    game.emit(NO_MORE_RETURNS, "errata.tobruk")
    for unit, (_, area) in ARRIVALS.track(game).items():
        if area == IN_TOBRUK:
            ARRIVALS.cancel(game, unit, DESTROYED)
            game.emit(LOST_WITH_TOBRUK, "errata.tobruk", unit=unit)


def _passed(game: Game, units: Sequence[Counter], path: Sequence[Hex]) -> None:
    take_hexes(game, units, path)
    if units[0].side == AXIS and game.charts.tobruk in path:
        close_tobruk(game)


def notable_hexes(game: Game, side: str) -> HexSet:
    """Those that it may change something to pass through."""
    if is_changed(game, take_hexes):
        return game.board.all
    hexes = key_hexes(game) - held_by(game, side)
    return hexes | game.board.set([game.charts.tobruk]) if side == AXIS else hexes


def _entry_area(game: Game, unit: Counter, name: str) -> HexSet:
    if name == IN_TOBRUK:
        return game.board.set([game.charts.tobruk])
    if name != ANY_AREA:
        return game.board.regions[name]
    own = {due.entry for due in game.charts.reinforcements if due.unit.side == unit.side}
    return game.board.set(hex for area in own for hex in game.board.regions[area])


class _Zones(ZonesOfControl):
    def against(self, game: Play[Any], side: str) -> HexSet:
        return _zones_against(game, side)


@remembered(ENEMY.__getitem__, DG, also=lambda g, _: g.reduced().bits)
def _zones_against(game: Play[Any], side: str) -> HexSet:
    return ZonesOfControl.against(ZONES, game, side)


class _Stacking(Stacking):
    """No unit counts for more than one, so a short stack need not be added up."""

    def with_room(self, game: Play[Any], units: Sequence[Unit], hexes: HexSet) -> HexSet:
        spare = stacking_limit(game) - len(units)
        if spare < 0 or is_changed(game, stacking_size):
            return super().with_room(game, units, hexes)
        for hex in hexes & game.occupied(units[0].side):
            if len(game.stack(hex)) > spare:
                return super().with_room(game, units, hexes)
        return hexes

    def overstacked(self, game: Play[Any]) -> list[Hex]:
        if is_changed(game, stacking_size):
            return super().overstacked(game)
        tall = _tall_stacks(game, ALLIED) | _tall_stacks(game, AXIS)
        return [hex for hex in tall if self.room(game, hex) < 0]


@remembered(lambda side: side)
def _tall_stacks(game: Game, side: str) -> HexSet:
    limit = stacking_limit(game)
    return game.board.set([hex for hex in game.occupied(side) if len(game.stack(hex)) > limit])


ZONES = _Zones(
    exerted_by=exert_zones,
    kind=lambda game: game.options.zoc.kind,
    cost=lambda game: game.charts.numbers.zoc_cost,
    across=lambda game: game.charts.mobility,
    rule="scs.zoc",
)
STACKING = _Stacking(limit=stacking_limit, size=stacking_size, rule="1.2")
MOVEMENT = Movement(
    mobility=lambda game, unit: game.charts.mobility,
    zones=ZONES,
    stacking=STACKING,
    rule="scs.move",
    passed=_passed,
)
ARRIVALS = Arrivals(MOVEMENT, _entry_area, "scs.reinforcements", overstack=True)


@step_id("enforce_stacking")
@rule(
    "scs.stacking",
    "Stacking is checked as each phase ends, and the owner destroys any excess",
    provenance="public",
    ruling="Units lost in this way do not reconstitute: 1.4d does not list it as a cause.",
)
async def enforce_stacking(game: Game) -> None:
    await STACKING.eliminate_excess(game, "scs.stacking")
