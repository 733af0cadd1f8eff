"""Moving ordered pieces, and the moves that come after combat."""

from collections.abc import Callable, Sequence

from hexwar_core.api import (
    DONE,
    END,
    MOVE,
    SELECT,
    Action,
    EventType,
    Hex,
    HexSet,
    Offers,
    Part,
    Points,
    Reach,
    UnitSet,
    numbered,
    override,
    rule,
    step_id,
    stock,
)

from .charts import Manoeuvre
from .components import Game
from .ground import (
    bars_fighting,
    defender_in,
    leaders,
    party_of,
    stopping_terrain,
    unit_hexes,
    units,
)
from .hands import has_token, spend_token
from .pieces import CRUSADER, HEAVY, TROOPS, Piece, is_foot, is_leader, is_mounted
from .skirmish import melee_is_barred
from .turn import EFFECT, MANOEUVRING, MOVED, ORDERED, QUARRIES, SPENT, manoeuvre, ordered
from .verbs import PASS, THROUGH

PASSED = EventType("passed", "{unit} passes through {friend}{cost}", 2)

_LATER_MOVES = {"Follow-up": "card.move_fire_move", "End of turn": "base.move_leader"}
"""The rule that gives a move in each phase but Movement."""

move = numbered(
    stock.move, "base.move", "Ordered pieces may move, one at a time", provenance="public"
)

MOVEMENT = Part(
    "movement",
    move,
    not_lent="its pieces move only on the orders of its cards",
    not_borrowed="its cards say who moves, and how far",
)


def allowances(orders: Manoeuvre, piece: Piece) -> tuple[int, int]:
    """How far a piece may move under some orders, and how far if it is to fight."""
    troop = piece.troop
    given = orders.heavy_move if troop.symbol == HEAVY and orders.heavy_move else orders.move
    return (troop.move, troop.move_and_fight) if given is None else (given, given)


@override(stock.allowance)
def allowance(game: Game, unit: Piece) -> int:
    return allowances(manoeuvre(game, unit), unit)[0]


@rule(
    "base.move",
    "A unit moves through empty, passable hexes and stops at a lone friendly leader; a leader "
    "passes friends, but cannot end with another leader",
    ruling="When a unit and a leader meet, neither moves again in that phase.",
)
def reach_from(game: Game, piece: Piece, start: Hex, hexes: Points) -> Reach:
    through, stops = stock.entry(game, piece), stopping_terrain(game, piece)
    if not is_leader(piece):
        friends = game.occupied(piece.side) - game.board.set([game.hex(piece)])
        through -= friends & unit_hexes(game, piece.side)
        stops |= friends
    return stock.mobility(game, piece).reach(start, hexes, through, stops=stops)


def _ends(game: Game, piece: Piece, reached: HexSet) -> HexSet:
    ends = (
        stock.entry(game, piece)
        .unless(game.board.set([game.hex(piece)]), "base.move", "is where the move began")
        .only(reached, "base.move", "is out of reach")
    )
    return stock.with_room(game, [piece], ends)


def _direct(game: Game, piece: Piece) -> Reach:
    return reach_from(game, piece, game.hex(piece), stock.allowance(game, piece))


@override(stock.destinations)
def destinations(game: Game, unit: Piece) -> HexSet:
    reached = _direct(game, unit).hexes
    for onward in _ways_through(game, unit).values():
        reached |= onward.hexes
    return _ends(game, unit, reached)


@override(stock.paths)
def paths(game: Game, unit: Piece) -> Callable[[Hex], Sequence[Hex]]:
    """A path passes through a friend only if it must."""
    start, direct = game.hex(unit), _direct(game, unit)
    ways = _ways_through(game, unit).values()

    def path(hex: Hex) -> Sequence[Hex]:
        if hex in direct.hexes:
            return direct.path(hex)
        onward = (way.path(hex) for way in ways if hex in way.hexes)
        return (start, *min(onward, key=len, default=(hex,)))

    return path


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


def _ways_through(game: Game, piece: Piece) -> dict[Hex, Reach]:
    """The friendly units' hexes through which a move may begin, and where it leads from each."""
    friends = units(game, piece.side) if passes_friends(game, piece) else foot_to_pass(game, piece)
    if not friends or (onward := stock.allowance(game, piece) - 1) < 1:
        return {}
    beside = game.hexes_of(friends) & game.board.ring(game.hex(piece), 1)
    beside -= stopping_terrain(game, piece)
    return {hex: reach_from(game, piece, hex, onward) for hex in beside}


def _can_move(game: Game, piece: Piece) -> bool:
    if not stock.allowance(game, piece):
        return False
    beside = stock.steps(game, piece, (game.hex(piece),)) - game.occupied()
    return bool(beside or stock.destinations(game, piece))


def _under_orders(game: Game) -> UnitSet[Piece]:
    if game.phase == "Follow-up":
        twice = ordered(game) & game.marked(MANOEUVRING)
        return game.counters.only(twice, "card.move_fire_move", "moves only once")
    return game.counters.only(ordered(game), "base.orders", "has no order")


@override(stock.moving_side)
def moving_side(game: Game) -> str | None:
    return game.side if _under_orders(game) else None


@override(stock.movers)
def movers(game: Game) -> UnitSet[Piece]:
    free = _under_orders(game).unless(
        game.marked(stock.SELECTED), "base.move", "has ended its move"
    )
    able = game.group([piece for piece in free if _can_move(game, piece)])
    return free.only(able, "base.move", "has no move that it may make")


@override(stock.destination_offers)
def destination_offers(game: Game, unit: Piece) -> Offers:
    hexes, ways = stock.destinations(game, unit), _ways_through(game, unit)
    if not hexes:
        return [MOVE.among(hexes), DONE]
    through = game.board.set([via for via, onward in ways.items() if onward.hexes & hexes])
    for onward in ways.values():
        beyond = onward.hexes - _direct(game, unit).hexes
        hexes = hexes.unless(beyond, "base.move", "is reached only through a friend")
    return [MOVE.among(hexes), THROUGH.among(through)]


def _go(game: Game, piece: Piece, path: Sequence[Hex], cited: str) -> None:
    game.mark(party_of(game, piece), MOVED)
    stock.go(game, [piece], tuple(path), cited)
    game.mark(game.stack(path[-1]), stock.SELECTED)


@override(stock.travel)
async def travel(game: Game, unit: Piece, choice: Action) -> None:
    cited, passes = _LATER_MOVES.get(game.phase, "base.move"), choice.verb is THROUGH
    if passes:
        path = await _path_through(game, unit, choice.hex, cited)
    else:
        path = stock.paths(game, unit)(choice.hex)
    _go(game, unit, path, cited)
    if passes:
        _pass_through(game, unit, defender_in(game, choice.hex))
    and_fight = allowances(manoeuvre(game, unit), unit)[1]
    if len(path) - 1 > and_fight or bars_fighting(game, unit, path[-1]):
        game.mark(unit, SPENT)


async def _path_through(game: Game, unit: Piece, via: Hex, cited: str) -> Sequence[Hex]:
    onward = _ways_through(game, unit)[via]

    def offers() -> Offers:
        hexes = stock.destinations(game, unit)
        return [MOVE.among(hexes.only(onward.hexes, "base.move", "is out of reach"))]

    choice = await game.choose(unit.side, "destination", offers, rule=cited, unit=unit, via=via)
    return (game.hex(unit), *onward.path(choice.hex))


def _pass_through(game: Game, unit: Piece, friend: Piece) -> None:
    if passes_friends(game, unit):
        game.emit(PASSED, "card.light_troops", unit=unit, friend=friend, cost="")
    else:
        game.mark(friend, ORDERED, on=False)
        cost = ", who stand idle this turn"
        game.emit(PASSED, "base.interpenetration", unit=unit, friend=friend, cost=cost)


@step_id("move_again")
@rule("card.move_fire_move", "After all have fired, they may all move again")
async def move_again(game: Game) -> bool:
    return game[EFFECT] == "move_fire_move" and await stock.move(game)


def _closing_hexes(game: Game, unit: Piece, target: Hex) -> HexSet:
    within = reach_from(game, unit, game.hex(unit), game.charts.numbers.closing_hexes)
    hexes = _ends(game, unit, within.hexes)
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
        if game.where(target) == hex and game.on_map(unit) and not game.has(unit, stock.SELECTED)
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
    target = quarries[unit]
    place = await game.choose(
        side, "closing hex", lambda: [MOVE.among(_closing_hexes(game, unit, target))],
        rule=cited, unit=unit, target=target,
    )  # fmt: skip
    within = reach_from(game, unit, game.hex(unit), game.charts.numbers.closing_hexes)
    _go(game, unit, within.path(place.hex), cited)
    if stock.may_attack(game, unit, target):
        await stock.launch(game, stock.combat_for(game, [target], [unit]))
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
        await stock.move_unit(game, choice.argument)
        spend_token(game, side, "moving a leader", cited)
