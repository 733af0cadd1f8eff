"""The ways in which a card hands out its orders: by section, by chain or by dice."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hexwar_core.api import DONE, Action, EventType, Hex, HexSet, Offers, UnitSet, rule

from .charts import Card
from .components import Game
from .ground import defender_in, lone_leader_hexes, units
from .hands import amount
from .offmap import BOX, may_reenter, reenter
from .pieces import CLASSES, DICE, HELMET, TROOPS, Piece
from .turn import MANOEUVRING, ORDERED, ordered
from .verbs import LEAD, ORDER, RALLY, SINGLE

CARD_DICE = EventType("card_dice", "{side:title} rolls {faces}", 2)
RALLIED = EventType("rallied", "{unit} regains a block, and has {blocks}", 2)


def give_order(game: Game, pieces: Iterable[Piece], *, special: bool = True) -> None:
    """Order pieces. The card's own effect applies to the units among them, if `special`."""
    group = game.group(pieces)
    game.mark(group, ORDERED)
    game.mark(group & units(game, game.side), MANOEUVRING, on=special)


@rule(
    "base.orders",
    "Each piece takes one order, and spare orders lapse; a unit's order covers its leader, who "
    "needs his own to leave it",
    provenance="public",
)
def orderable(game: Game, card: Card, suited: UnitSet[Piece]) -> UnitSet[Piece]:
    return game.counters.only(suited, card.rule, f"cannot be ordered by {card.name}").unless(
        game.marked(ORDERED), "base.orders", "has an order already"
    )


async def _pick(game: Game, card: Card, pieces: UnitSet[Piece], *, single: bool = False) -> Action:
    def offers() -> Offers:
        return [ORDER.among(pieces), SINGLE.among(units(game, game.side)) if single else None, DONE]

    choice = await game.choose(game.side, "order", offers, rule=card.rule, card=card.name)
    if choice.verb is SINGLE:
        give_order(game, [choice.argument], special=False)
    return choice


@rule(
    "base.single_order",
    "A troop or tactic card that suits no unit orders any one, with no bonus",
    ruling="Leadership and Fire and Close may always be played so.",
)
async def order_any_one(game: Game, card: Card) -> None:
    await _pick(game, card, game.group(()), single=True)


def _fits(slots: Mapping[Any, int], taken: Sequence[Any]) -> bool:
    return not taken or any(
        _fits({**slots, slot: count - 1}, taken[1:])
        for slot, count in slots.items()
        if count and taken[0] in slot
    )


def _spare(slots: Mapping[Any, int], taken: Sequence[Any], none: Any) -> Any:
    """What one more order could go to, however those given so far are shared among the slots."""
    for slot, count in slots.items():
        if count and _fits({**slots, slot: count - 1}, taken):
            none |= slot
    return none


@rule(
    "base.sections",
    "The board has a left, a centre and a right; a hex on a dividing line is in both",
    provenance="public",
)
def sections(game: Game, card: Card) -> dict[HexSet, int]:
    """The orders that a card gives in each section."""
    shares = zip(game.charts.seats[game.side].sections, card.sections, strict=True)
    return {hexes: amount(game, count) for hexes, count in shares if count}


async def _order_in(
    game: Game, card: Card, suited: UnitSet[Piece], slots: Mapping[HexSet, int], *, single: bool
) -> None:
    taken: list[Hex] = []
    while area := _spare(slots, taken, game.board.none):
        returning, waiting = may_reenter(game, card, area), suited - game.units()
        pieces = (
            orderable(game, card, suited)
            .unless(waiting - returning, "shaizar.reentry", "lacks a token or a hex to return")
            .only(game.units_in(area) | returning, "base.sections", "is where no order is left")
        )
        choice = await _pick(game, card, pieces, single=single and not taken)
        if choice.verb is not ORDER:
            return
        piece = choice.argument
        boxed = game.where(piece) == BOX
        taken.append(await reenter(game, piece, area) if boxed else game.hex(piece))
        give_order(game, [piece])


async def by_section(game: Game, card: Card, suited: UnitSet[Piece]) -> None:
    await _order_in(game, card, suited, sections(game, card), single=False)


async def up_to(game: Game, card: Card, suited: UnitSet[Piece]) -> None:
    slots = {game.board.all: amount(game, card.orders)}
    await _order_in(game, card, suited, slots, single=card.effect == "fire_and_close")


async def every_one(game: Game, card: Card, suited: UnitSet[Piece]) -> None:
    give_order(game, suited)


async def _extend_chain(game: Game, card: Card, suited: UnitSet[Piece], links: int) -> None:
    for _ in range(links):
        pieces = orderable(game, card, suited)
        if chain := game.hexes_of(ordered(game)):
            beside = game.units_in(game.board.within(chain, 1))
            pieces = pieces.only(beside, card.rule, "does not touch the chain")
        choice = await _pick(game, card, pieces)
        if choice.verb is not ORDER:
            return
        give_order(game, [choice.argument])


async def in_a_chain(game: Game, card: Card, suited: UnitSet[Piece]) -> None:
    await _extend_chain(game, card, suited, amount(game, card.orders))


async def a_whole_chain(game: Game, card: Card, suited: UnitSet[Piece]) -> None:
    """An order binds a unit to nothing, so all that are linked to the one chosen get one."""
    await _extend_chain(game, card, suited, 1)
    chain = game.charts.mobility.flood(game.hexes_of(ordered(game)), game.hexes_of(suited))
    give_order(game, game.units_in(chain) & suited)


async def around_a_leader(game: Game, card: Card, suited: UnitSet[Piece]) -> bool:
    """Whether a leader gave the orders, which allows an army action."""
    side = game.side
    able = game.counters.only(suited, card.rule, "is not a leader in the card's section")
    choice = await game.choose(
        side, "leadership", lambda: [LEAD.among(able), SINGLE.among(units(game, side)), DONE],
        rule=card.rule, card=card.name,
    )  # fmt: skip
    if choice.verb is not DONE:
        give_order(game, [defender_in(game, game.hex(choice.argument))], special=False)
    if choice.verb is LEAD:
        pieces = units(game, side) | game.units_in(lone_leader_hexes(game, side))
        await _extend_chain(game, card, pieces, amount(game, card.orders))
    return choice.verb is LEAD


async def with_their_leaders(game: Game, card: Card, suited: UnitSet[Piece]) -> None:
    give_order(game, [defender_in(game, game.hex(leader)) for leader in suited])

    def offers() -> Offers:
        return [DONE, ORDER.among(orderable(game, card, suited))]

    while (choice := await game.choose(game.side, "detach", offers, rule=card.rule)).verb is ORDER:
        give_order(game, [choice.argument])


async def _roll_for_orders(
    game: Game, card: Card, suited: UnitSet[Piece]
) -> Counter[UnitSet[Piece]]:
    """For each die that counts, the pieces that it could go to."""
    faces = await DICE.roll(game, amount(game, card.orders), card.effect, game.side)
    game.emit(CARD_DICE, card.rule, side=game.side, faces=faces)
    return Counter(
        suited if face == HELMET else suited & game.such_that(TROOPS[face])
        for face in faces
        if face == HELMET or face in CLASSES
    )


async def by_dice(game: Game, card: Card, suited: UnitSet[Piece]) -> None:
    slots = await _roll_for_orders(game, card, suited)
    taken: list[Piece] = []
    while spare := _spare(slots, taken, game.group(())):
        pieces = orderable(game, card, suited).only(spare, card.rule, "matches no die left")
        choice = await _pick(game, card, pieces)
        if choice.verb is DONE:
            return
        taken.append(choice.argument)
        give_order(game, [choice.argument])


async def by_rallying(game: Game, card: Card, suited: UnitSet[Piece]) -> None:
    slots = await _roll_for_orders(game, card, suited)
    taken: list[Piece] = []

    def offers() -> Offers:
        able = (
            game.counters.only(suited, card.rule, "is not a weakened unit with or beside a leader")
            .only(game.reduced(), card.rule, "is at full strength")
            .only(_spare(slots, taken, game.group(())), card.rule, "matches no die left")
        )
        return [RALLY.among(able), DONE]

    while (choice := await game.choose(game.side, "rally", offers, rule=card.rule)).verb is RALLY:
        unit = choice.argument
        taken.append(unit)
        game.change_steps(unit, game.steps(unit) + 1)
        game.emit(RALLIED, card.rule, unit=unit, blocks=game.steps(unit))
        give_order(game, [unit])
