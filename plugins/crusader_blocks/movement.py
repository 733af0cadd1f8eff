"""Moving ordered pieces, and the moves that come after combat."""

from collections.abc import Sequence

from hexwar_core.api import (
    END,
    MOVE,
    SELECT,
    EventType,
    Hex,
    HexSet,
    Offers,
    Reach,
    UnitSet,
    rule,
    step_id,
)

from .charts import Manoeuvre
from .components import Game
from .ground import (
    LEADERS,
    UNITS,
    bars_fighting,
    defender_in,
    leaders,
    lone_leader_hexes,
    room_for,
    stopping_terrain,
    units,
    with_leader,
)
from .melee import close_combat
from .pieces import (
    CRUSADER,
    HEAVY,
    TROOPS,
    Piece,
    is_foot,
    is_leader,
    is_mounted,
)
from .skirmish import melee_is_barred
from .tokens import has_token, spend_token
from .turn import (
    EFFECT,
    HALTED,
    MANOEUVRING,
    MOVED,
    ORDERED,
    QUARRIES,
    SPENT,
    manoeuvre,
    ordered,
)
from .verbs import PASS, THROUGH

PASSED = EventType("passed", "{unit} passes through {friend}{cost}", 2)


def allowance(orders: Manoeuvre, piece: Piece) -> tuple[int, int]:
    """How far a piece may move under some orders, and how far if it is to fight."""
    troop = piece.troop
    given = orders.heavy_move if troop.symbol == HEAVY and orders.heavy_move else orders.move
    return (troop.move, troop.move_and_fight) if given is None else (given, given)


def party_of(game: Game, piece: Piece) -> list[Piece]:
    """A piece, with its leader unless he has an order of his own, which lapses after Movement."""
    party = with_leader(game, piece)
    return [piece] if game.phase == "Movement" and game.has(party[-1], ORDERED) else party


@rule(
    "base.move",
    "A unit moves through empty, passable hexes and stops at a lone friendly leader; a leader "
    "passes friends, but cannot end with another leader",
    ruling="When a unit and a leader meet, neither moves again in that phase.",
)
def reach(game: Game, party: Sequence[Piece], start: Hex, hexes: int) -> Reach:
    piece, near = party[0], game.board.within(start, hexes)
    stops = stopping_terrain(game, piece)
    if is_leader(piece):
        return game.charts.mobility.reach(start, hexes, LEADERS.entry(game, piece), stops=stops)
    stops |= lone_leader_hexes(game, piece.side)
    return game.charts.mobility.reach(start, hexes, room_for(game, party, near), stops=stops)


def destinations(game: Game, party: Sequence[Piece], start: Hex, hexes: int) -> HexSet:
    board = game.board
    near = board.all.only(board.within(start, hexes), "base.move", "is too far").unless(
        board.set([start, game.hex(party[0])]), "base.move", "is where the move began"
    )
    reached = reach(game, party, start, hexes).hexes
    return room_for(game, party, near).only(reached, "base.move", "cannot be reached")


@rule(
    "base.interpenetration",
    "Crusader cavalry may pass one friendly foot unit as its first hex, and that foot then neither "
    "moves nor fights",
    provenance="public",
    ruling="So foot that has already moved or fought cannot be passed.",
)
def foot_to_pass(game: Game, unit: Piece) -> UnitSet[Piece]:
    if unit.side != CRUSADER or not is_mounted(unit):
        return game.group(())
    foot = units(game, unit.side) & game.such_that(is_foot)
    return foot - game.marked(MOVED) - game.marked(SPENT)


@rule(
    "card.light_troops",
    "Under Order Light Troops, light foot that moves two hexes may pass a friendly unit",
    provenance="public",
)
def passes_friends(game: Game, unit: Piece) -> bool:
    return manoeuvre(game, unit).effect == "light_troops" and TROOPS["light_foot"](unit)


def ways_through(game: Game, piece: Piece) -> HexSet:
    """The friendly units' hexes through which a move may begin."""
    friends = units(game, piece.side) if passes_friends(game, piece) else foot_to_pass(game, piece)
    onward, party = allowance(manoeuvre(game, piece), piece)[0] - 1, party_of(game, piece)
    if not friends or onward < 1:
        return game.board.none
    beside = game.hexes_of(friends) & game.board.ring(game.hex(piece), 1)
    beside -= stopping_terrain(game, piece)
    return game.board.set([hex for hex in beside if destinations(game, party, hex, onward)])


def _can_move(game: Game, piece: Piece) -> bool:
    if not (hexes := allowance(manoeuvre(game, piece), piece)[0]):
        return False
    party, start = party_of(game, piece), game.hex(piece)
    if UNITS.entry(game, piece, game.board.ring(start, 1) - game.occupied()):
        return True
    return bool(destinations(game, party, start, hexes) or ways_through(game, piece))


def _go(game: Game, party: Sequence[Piece], path: Sequence[Hex], cited: str) -> None:
    UNITS.go(game, party, path, cited)
    game.mark(party, MOVED)
    game.mark(game.stack(path[-1]), HALTED)


async def _move(game: Game, piece: Piece, cited: str) -> None:
    party, origin, side = party_of(game, piece), game.hex(piece), piece.side
    start, (hexes, and_fight) = origin, allowance(manoeuvre(game, piece), piece)

    def offers() -> Offers:
        through = THROUGH.among(ways_through(game, piece)) if start == origin else None
        return [MOVE.among(destinations(game, party, start, hexes)), through]

    choice = await game.choose(side, "destination", offers, rule=cited, unit=piece)
    if choice.verb is THROUGH:
        start, hexes = choice.hex, hexes - 1
        choice = await game.choose(side, "destination", offers, rule=cited, unit=piece, via=start)
    path = reach(game, party, start, hexes).path(choice.hex)
    path = path if start == origin else (origin, *path)
    _go(game, party, path, cited)
    if start != origin:
        _pass_through(game, piece, defender_in(game, start))
    if len(path) - 1 > and_fight or bars_fighting(game, piece, choice.hex):
        game.mark(piece, SPENT)


def _pass_through(game: Game, unit: Piece, friend: Piece) -> None:
    if passes_friends(game, unit):
        game.emit(PASSED, "card.light_troops", unit=unit, friend=friend, cost="")
    else:
        game.mark(friend, ORDERED, on=False)
        cost = ", who stand idle this turn"
        game.emit(PASSED, "base.interpenetration", unit=unit, friend=friend, cost=cost)


async def _move_one_of(game: Game, pieces: UnitSet[Piece], cited: str) -> bool:
    def offers() -> Offers:
        free = pieces.unless(game.marked(HALTED), "base.move", "has ended its move")
        able = game.group([piece for piece in free if _can_move(game, piece)])
        return [SELECT.among(free.only(able, cited, "has no move that it may make")), END]

    choice = await game.choose(game.side, "movement", offers, rule=cited, always_ask=True)
    if choice.verb is SELECT:
        await _move(game, choice.argument, cited)
    return choice.verb is SELECT


@step_id("move")
@rule("base.move", "Ordered pieces may move, one at a time", provenance="public")
async def move(game: Game) -> bool:
    pieces = game.counters.only(ordered(game), "base.orders", "has no order")
    return bool(pieces) and await _move_one_of(game, pieces, "base.move")


@step_id("move_again")
@rule("card.move_fire_move", "After all have fired, they may all move again")
async def move_again(game: Game) -> bool:
    if game[EFFECT] != "move_fire_move":
        return False
    cited = "card.move_fire_move"
    pieces = game.counters.only(ordered(game) & game.marked(MANOEUVRING), cited, "moves only once")
    return bool(pieces) and await _move_one_of(game, pieces, cited)


def _closing_hexes(game: Game, unit: Piece, target: Hex) -> HexSet:
    most = game.charts.numbers.closing_hexes
    hexes = destinations(game, party_of(game, unit), game.hex(unit), most)
    hexes = hexes.only(game.board.ring(target, 1), "card.fire_and_close", "is not by its target")
    barred = game.board.set([hex for hex in hexes if bars_fighting(game, unit, hex)])
    return hexes.unless(barred, "base.terrain", "would not let it fight")


@step_id("close_in")
@rule(
    "card.fire_and_close",
    "After all have fired, each may move up to 2 hexes and attack its target, if that stayed put",
    provenance="public",
    ruling="A unit that moves must attack, with its usual dice.",
)
async def close_in(game: Game) -> bool:
    side, cited = game.side, "card.fire_and_close"
    quarries = {
        unit: hex
        for unit, target, hex in game[QUARRIES]
        if game.where(target) == hex and game.on_map(unit) and not game.has(unit, HALTED)
    }
    if not quarries or melee_is_barred(game):
        return False

    def offers() -> Offers:
        able = [unit for unit, hex in quarries.items() if _closing_hexes(game, unit, hex)]
        return [SELECT.among(game.group(able)), END]

    choice = await game.choose(side, "closing", offers, rule=cited, always_ask=True)
    if choice.verb is END:
        return False
    unit: Piece = choice.argument
    party, target = party_of(game, unit), quarries[unit]
    place = await game.choose(
        side, "closing hex", lambda: [MOVE.among(_closing_hexes(game, unit, target))],
        rule=cited, unit=unit, target=target,
    )  # fmt: skip
    within = reach(game, party, game.hex(unit), game.charts.numbers.closing_hexes)
    _go(game, party, within.path(place.hex), cited)
    await close_combat(game, unit, target)
    return True


@step_id("move_a_leader")
@rule(
    "base.move_leader",
    "For a token, a leader moves up to 3 hexes at the end of his side's turn, even if he has moved",
    ruling="One leader a turn, before any token is earned.",
)
async def move_a_leader(game: Game) -> None:
    side, cited = game.side, "base.move_leader"
    if not has_token(game, side):
        return

    def offers() -> Offers:
        able = [leader for leader in leaders(game, side) if _can_move(game, leader)]
        return [PASS, SELECT.among(game.group(able))]

    choice = await game.choose(side, "leader move", offers, rule=cited)
    if choice.verb is SELECT:
        await _move(game, choice.argument, cited)
        spend_token(game, side, "moving a leader", cited)
