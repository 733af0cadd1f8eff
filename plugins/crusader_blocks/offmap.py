"""The Seljuk off-map box: leaving by row K, and coming back."""

from collections.abc import Sequence

from hexwar_core.api import JOIN, PLACE, EventType, Hex, HexSet, UnitSet, Var, rule, stock

from .charts import Card
from .components import Game
from .hands import has_token, spend_token
from .pieces import DICE, SWORD, Piece, is_leader, is_unit
from .turn import ORDERED
from .verbs import PASS

BOX = "off-map"
_PAID = Var("reentry_paid", False, "phase")

EXITED = EventType("exited", "{units} {units:leaves|leave} the map", 2)
EXIT_ROLL = EventType("exit_roll", "the roll for leaving is {face}", 2)
BOXED = EventType("boxed", "{unit} goes to the off-map box with {blocks} {blocks:block|blocks}", 2)
REENTERED = EventType("reentered", "{units} {units:returns|return} at {hex}", 2)


@rule(
    "shaizar.box",
    "A Seljuk unit that retreats off row K is lost on a sword, or else goes to the box at full "
    "strength; leaders always reach it",
    provenance="rulebook",
    ruling=(
        "A unit that evades off goes to the box as it is; see `evade_off_map`. The attack's hits, "
        "and any check that they bring on a leader, come first. A unit must leave if it cannot "
        "finish on the map. An ordered move cannot leave."
    ),
)
async def leave_for_the_box(game: Game, party: Sequence[Piece], *, evading: bool) -> None:
    game.emit(EXITED, "shaizar.box", units=tuple(party), hex=game.hex(party[0]))
    for piece in party:
        game.put(piece, BOX)
    for unit in filter(is_unit, party):
        if not evading or game.options.evade_off_map == "roll_and_refill":
            (face,) = await DICE.roll(game, 1, "leaving the map", unit)
            game.emit(EXIT_ROLL, "shaizar.box", face=face)
            if face == SWORD:
                return await stock.eliminate(game, unit, "shaizar.box")
            game.change_steps(unit, unit.steps)
        game.emit(BOXED, "shaizar.box", unit=unit, blocks=game.steps(unit))
    return None


def boxed(game: Game, side: str) -> UnitSet[Piece]:
    return game.group([piece for piece in game.in_box(BOX) if piece.side == side])


def entry_hexes(game: Game, piece: Piece, area: HexSet) -> HexSet:
    return (
        stock.entry(game, piece)
        .only(stock.rear(game, piece.side), "shaizar.reentry", "is not on the baseline")
        .only(area, "shaizar.reentry", "is not in a section with an order left")
        .unless(game.occupied(), "shaizar.reentry", "is not vacant")
    )


@rule(
    "shaizar.reentry",
    "A section card and a token bring boxed pieces back on vacant row K hexes of its section",
    provenance="rulebook",
    ruling=(
        "One token covers the turn; see `reentry_cost`. Each unit or lone leader takes one of the "
        "card's orders. Troop and Leadership cards do not count; see `reentry_cards`."
    ),
)
def may_reenter(game: Game, card: Card, area: HexSet) -> UnitSet[Piece]:
    """The boxed pieces that an order for `area` could bring back."""
    side = game.side
    kinds = ("section",) if game.options.reentry_cards == "section" else ("section", "troop")
    if game.charts.armies[side].has_box and card.kind in kinds:
        waiting = boxed(game, side)
        affordable = game[_PAID] or has_token(game, side)
        if waiting and affordable and entry_hexes(game, waiting[0], area):
            return waiting
    return game.group(())


@rule(
    "shaizar.reentry",
    "They count as ordered and may move and fight, and a leader joins a unit for no order",
    provenance="rulebook",
    ruling="Being placed is not a move, so it costs neither a hex nor a die of fire.",
)
async def reenter(game: Game, piece: Piece, area: HexSet) -> Hex:
    side, cited, party = game.side, "shaizar.reentry", [piece]
    if not game[_PAID]:
        spend_token(game, side, "re-entry", cited)
        game[_PAID] = game.options.reentry_cost == "per_turn"
    place = await game.choose(
        side, "re-entry", lambda: [PLACE.among(entry_hexes(game, piece, area))],
        rule=cited, unit=piece,
    )  # fmt: skip
    if is_unit(piece):
        waiting = boxed(game, side) & game.such_that(is_leader)
        choice = await game.choose(
            side, "escort", lambda: [JOIN.among(waiting), PASS], rule=cited, unit=piece
        )
        party += [choice.argument] if choice.verb is JOIN else []
    # Not `enter`: their strength was counted when they first took the field.
    for each in party:
        game.put(each, place.hex)
    game.mark(piece, ORDERED)
    game.emit(REENTERED, cited, units=tuple(party), hex=place.hex)
    stock.take_hexes(game, party, [place.hex])
    return place.hex
