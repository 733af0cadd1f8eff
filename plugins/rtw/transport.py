"""Railways, the sea and the holding areas."""

from itertools import takewhile

from hexwar_core.api import (
    EventType,
    Hex,
    HexSet,
    Reach,
    UnitSet,
    Var,
    cached,
    held_by,
    rule,
    stock,
)

from .charts import NORMAL, SEA
from .components import Force, Game
from .counters import HOLDING, TURKEY, Counter, is_fleet, is_guerrilla, is_ship
from .fog import conceal, confide, seen_enemies
from .ground import in_good_order, in_sight, room_for, settle
from .marches import HALTED, consult_table, fall_back, travel
from .morale import cf, total
from .operations import waiting
from .supply import menaced, own_track

RAILED = Var("railed", 0, "turn", secret=True)
SHIPPED = Var("shipped", 0, "turn", secret=True)
EXITS = Var("exits", 0, "turn", secret=True)

ENTRAINED = EventType("entrained", "{units} {units:goes|go} by rail")
BLOCKADED = EventType("blockaded", "the enemy is too near a port, and nobody sails", 2)
EMERGED = EventType("emerged", "{units} {units:leaves|leave} the holding area for {hex}")
WITHDREW = EventType("withdrew", "{units} {units:enters|enter} the holding area from {hex}")


def rail_load(game: Game, force: Force) -> int:
    return sum([cf(game, unit) or game.charts.effects.least_rail_load for unit in force])


@cached
def _seen_track(game: Game, side: str) -> HexSet:
    return own_track(game, side) - menaced(game, side, seen_enemies(game, side))


def _line(game: Game, force: Force) -> Reach:
    side, start = force[0].side, game.hex(force[0])
    track = _seen_track(game, side)
    through = track if start in track else game.board.none
    return game.charts.map.railways[side].reach(start, game.charts.numbers.rail_hexes, through)


@rule(
    "base.rail",
    "8 CF a turn go 12 hexes along own railways, clear of the enemy, with no roll",
    ruling="A train stops short of a hidden enemy. One across the Danube does not hinder it.",
)
def railheads(game: Game, force: Force) -> HexSet:
    side, start, line = force[0].side, game.hex(force[0]), game.board.none
    if start in game.charts.map.railways[side].passable:
        spare = game.charts.numbers.rail_cf - game[RAILED.of(side)]
        if any(map(is_ship, force)) or rail_load(game, force) > spare:
            return game.board.all.only(line, "base.rail", "is beyond the rolling stock left")
        line = _line(game, force).hexes - game.board.set([start])
    return room_for(game, force, game.board.all.only(line, "base.rail", "is not on an open line"))


def go_by_rail(game: Game, force: Force, goal: Hex) -> None:
    side = game.side
    clear = own_track(game, side) - menaced(game, side, game.units())
    path = _line(game, force).path(goal)
    way = list(takewhile(clear.__contains__, path)) or [path[0]]
    game[RAILED.of(side)] += rail_load(game, force)
    confide(game, side, ENTRAINED, "base.rail", units=tuple(force))
    if len(way) > 1:
        travel(game, force, way, "base.move")
    if len(way) < len(path):
        game.reveal()
        confide(game, side, HALTED, "base.rail", hex=way[-1])


@rule("base.ports", "5 CF may try to sail each turn, if no good-order enemy is by either port")
def open_ports(game: Game, side: str, among: UnitSet[Counter]) -> HexSet:
    watched = game.board.within(game.hexes_of(among - game.units(side)), 1)
    return (game.charts.map.ports & held_by(game, side)) - watched


@rule(
    "36.1",
    "Turkish naval transport links friendly ports on either map, within the port restrictions",
    provenance="rulebook",
    ruling="The errata do not give the restrictions: see base.ports.",
)
def landings(game: Game, force: Force) -> HexSet:
    side, start, ports = force[0].side, game.hex(force[0]), game.charts.map.ports
    if side != TURKEY or start not in ports or any(map(is_ship, force)):
        return game.board.all.only(game.board.none, "36.1", "is no port for this force")
    friendly = (ports & held_by(game, side)) - game.board.set([start])
    hexes = game.board.all.only(friendly, "36.1", "is not another friendly port")
    open_ = open_ports(game, side, in_sight(game, side))
    spare = game.charts.numbers.naval_cf - game[SHIPPED.of(side)]
    if start not in open_ or total(game, force) > spare:
        open_ = game.board.none
    return room_for(game, force, hexes.only(open_, "base.ports", "cannot be reached by sea now"))


@rule("base.fleet", "On S a fleet sails to any sea hex or friendly port, with Hobart if he likes")
def anchorages(game: Game, force: Force) -> HexSet:
    waters = game.board.terrain("sea") | (game.charts.map.ports & held_by(game, force[0].side))
    waters -= game.board.set([game.hex(force[0])])
    reason = "is neither sea nor a friendly port"
    return room_for(game, force, game.board.all.only(waters, "base.fleet", reason))


async def sail(game: Game, force: Force, goal: Hex) -> None:
    side, start, is_convoy = game.side, game.hex(force[0]), not any(map(is_fleet, force))
    result = await consult_table(game, force, SEA, goal)
    if is_convoy:
        game[SHIPPED.of(side)] += total(game, force)
    if result != "S":
        return
    ports = open_ports(game, side, in_good_order(game))
    if is_convoy and not (start in ports and goal in ports):
        confide(game, side, BLOCKADED, "base.ports")
    else:
        travel(game, force, (start, goal), "base.move")


def gates(game: Game, side: str) -> HexSet:
    return game.charts.map.gates[side] & held_by(game, side)


def exits(game: Game, force: Force) -> HexSet:
    open_ = gates(game, force[0].side)
    return room_for(game, force, game.board.all.only(open_, "base.holding", "is not a gate"))


@rule(
    "27.2a",
    "At most 5 CF may try to leave a holding area, and those that fail the March Table count",
    provenance="rulebook",
    ruling="The limit is for each area and each turn.",
)
def too_strong_to_leave(game: Game, force: Force) -> UnitSet[Counter]:
    """The units that would break the limit if they tried along with `force`."""
    side = game.side
    spare = game.charts.numbers.exit_limit - game[EXITS.of(side)] - total(game, force)
    return game.group([unit for unit in waiting(game, side) if cf(game, unit) > spare])


@rule("base.holding", "A force leaves its holding area for a gate on N or I, and stops there")
async def leave_holding_area(game: Game, force: Force, gate: Hex, bought: str) -> None:
    result = await consult_table(game, force, NORMAL, gate, bought)
    game[EXITS.of(game.side)] += total(game, force)
    if result == "B":
        fall_back(game, force)
    elif result != "X":
        conceal(game, force)
        for unit in force:
            game.put(unit, gate)
        game.emit(EMERGED, "base.holding", units=tuple(force), hex=gate)
        stock.take_hexes(game, force, [gate])


def may_withdraw(game: Game, force: Force) -> bool:
    at_a_gate = game.hex(force[0]) in gates(game, force[0].side)
    return at_a_gate and not any(is_ship(unit) or is_guerrilla(unit) for unit in force)


@rule(
    "base.holding",
    "A force that starts on a gate may enter the holding area",
    ruling="Ships and guerrillas may not.",
)
def enter_holding_area(game: Game, force: Force) -> None:
    gate = game.hex(force[0])
    conceal(game, force)
    for unit in force:
        game.put(unit, HOLDING)
    game.emit(WITHDREW, "base.holding", units=tuple(force), hex=gate)
    settle(game)
