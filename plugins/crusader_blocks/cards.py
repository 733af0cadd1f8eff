"""The command cards: whom each may order, and how.

How many it orders is in `data/cards.csv`, and what they may then do in `data/manoeuvres.csv`.
"""

from collections.abc import Awaitable, Callable

from hexwar_core.api import UnitSet, rule

from . import orders
from .charts import Card
from .components import Game
from .ground import leaders, near_leaders, touching_enemy, units
from .offmap import boxed, may_reenter
from .pieces import HEAVY, LIGHT, MEDIUM, TROOPS, Piece, Test, is_foot, is_missile, is_mounted

Pieces = UnitSet[Piece]


def _own(game: Game, test: Test) -> Pieces:
    return units(game, game.side) & game.such_that(test)


def _of_class(game: Game, card: Card, symbol: str) -> Pieces:
    own = game.units(game.side) | may_reenter(game, card, game.board.all)
    return own & game.such_that(TROOPS[symbol])


@rule(
    "card.section",
    "A section card may order any piece, even one in the box",
    ruling="It gives so many orders in each section that it names.",
)
def section(game: Game, card: Card) -> Pieces:
    return game.units(game.side) | boxed(game, game.side)


@rule(
    "card.scout",
    "Scout may order any piece, even one in the box",
    ruling="It gives one order, in its section.",
)
def scout(game: Game, card: Card) -> Pieces:
    return game.units(game.side) | boxed(game, game.side)


@rule("card.light_troops", "Order Light Troops orders light units", provenance="public")
def light_troops(game: Game, card: Card) -> Pieces:
    return _of_class(game, card, LIGHT)


@rule("card.medium_troops", "Order Medium Troops orders medium units")
def medium_troops(game: Game, card: Card) -> Pieces:
    return _of_class(game, card, MEDIUM)


@rule("card.heavy_troops", "Order Heavy Troops orders heavy units")
def heavy_troops(game: Game, card: Card) -> Pieces:
    return _of_class(game, card, HEAVY)


@rule(
    "card.leadership",
    "Leadership orders a leader in its section",
    ruling="His unit and three pieces chained to him, in any section, follow. He cannot detach.",
)
def leadership(game: Game, card: Card) -> Pieces:
    area = game.board.none
    for hexes in orders.sections(game, card):
        area |= hexes
    return game.group([leader for leader in leaders(game, game.side) if game.hex(leader) in area])


@rule("card.clash_of_shields", "Clash of Shields orders every unit beside an enemy unit")
def clash_of_shields(game: Game, card: Card) -> Pieces:
    return units(game, game.side) & game.units_in(touching_enemy(game, game.side))


@rule(
    "card.cry_havoc",
    "Cry Havoc may order any piece",
    ruling="A class symbol orders such a unit, and a helmet any piece. The deck is reshuffled.",
)
def cry_havoc(game: Game, card: Card) -> Pieces:
    return game.units(game.side)


@rule("card.darken_the_sky", "Darken the Sky orders every missile unit")
def darken_the_sky(game: Game, card: Card) -> Pieces:
    return _own(game, is_missile)


@rule("card.double_time", "Double Time orders a chain of foot units")
def double_time(game: Game, card: Card) -> Pieces:
    return _own(game, is_foot)


@rule(
    "card.fire_and_close",
    "Fire and Close orders missile units that touch no enemy unit",
    provenance="public",
)
def fire_and_close(game: Game, card: Card) -> Pieces:
    return _own(game, is_missile) - game.units_in(touching_enemy(game, game.side))


@rule("card.foot_onslaught", "Foot Onslaught orders foot units")
def foot_onslaught(game: Game, card: Card) -> Pieces:
    return _own(game, is_foot)


@rule(
    "card.leaders",
    "Leaders orders every leader, with his unit",
    ruling="A leader may also leave his unit, which keeps its order and its die.",
)
def all_leaders(game: Game, card: Card) -> Pieces:
    return leaders(game, game.side)


@rule("card.line_command", "Line Command orders one chain of foot, of any length")
def line_command(game: Game, card: Card) -> Pieces:
    return _own(game, is_foot)


@rule("card.mounted_charge", "Mounted Charge orders mounted units")
def mounted_charge(game: Game, card: Card) -> Pieces:
    return _own(game, is_mounted)


@rule("card.move_fire_move", "Move-Fire-Move orders light units")
def move_fire_move(game: Game, card: Card) -> Pieces:
    return _own(game, TROOPS[LIGHT])


@rule(
    "card.rally",
    "Rally goes to weakened units with or beside a leader",
    ruling="Each helmet or matching class symbol gives an order and a block, up to full strength.",
)
def rally(game: Game, card: Card) -> Pieces:
    return units(game, game.side) & game.reduced() & game.units_in(near_leaders(game, game.side))


Suited = Callable[[Game, Card], Pieces]
Ordering = Callable[[Game, Card, Pieces], Awaitable[bool | None]]

EFFECTS: dict[str, tuple[Suited, Ordering]] = {
    "section": (section, orders.by_section),
    "scout": (scout, orders.by_section),
    "light_troops": (light_troops, orders.up_to),
    "medium_troops": (medium_troops, orders.up_to),
    "heavy_troops": (heavy_troops, orders.up_to),
    "leadership": (leadership, orders.around_a_leader),
    "clash_of_shields": (clash_of_shields, orders.every_one),
    "cry_havoc": (cry_havoc, orders.by_dice),
    "darken_the_sky": (darken_the_sky, orders.every_one),
    "double_time": (double_time, orders.in_a_chain),
    "fire_and_close": (fire_and_close, orders.up_to),
    "foot_onslaught": (foot_onslaught, orders.up_to),
    "leaders": (all_leaders, orders.with_their_leaders),
    "line_command": (line_command, orders.a_whole_chain),
    "mounted_charge": (mounted_charge, orders.up_to),
    "move_fire_move": (move_fire_move, orders.up_to),
    "rally": (rally, orders.by_rallying),
}
"""Ambush and Counter Attack are played as other cards, and First Strike orders nothing."""


def suited(game: Game, card: Card) -> Pieces:
    """The phasing side's pieces that a card could order."""
    return EFFECTS[card.effect][0](game, card) if card.effect in EFFECTS else game.group(())
