"""What a player is shown beside the map, and what must hold at every decision."""

from collections import Counter
from collections.abc import Iterator

from hexwar_core.api import DESTROYED, stock

from .components import Game
from .hands import DECK, TOKENS, last_card
from .offmap import boxed
from .turn import ATTACKERS, ORDERED, RESTRICTED
from .victory import BANNERS, OBJECTIVES, plays_for_banners


def status(game: Game) -> dict[str, str]:
    lines = {
        label: ", ".join(f"{side.title()} {game[var.of(side)]}" for side in game.sides)
        for label, var in (("Banners", BANNERS), ("Tokens", TOKENS))
    }
    for side in game.sides:
        name, card = side.title(), last_card(game, side)
        lines |= {
            f"{name} hand": ", ".join(DECK.hand(game, side)),
            f"{name} last orders": card.name if card else "",
            f"{name} objectives": ", ".join(game[OBJECTIVES.of(side)]),
            f"{name} off the map": ", ".join(map(str, boxed(game, side))),
        }
    if game[RESTRICTED]:
        left = game.charts.numbers.skirmish_attackers - len(game[ATTACKERS])
        lines["Melee"] = f"{left} more unit{'s' * (left != 1)} this turn"
    lines["Ordered"] = ", ".join(unit.name for unit in game.marked(ORDERED) & game.units())
    return {label: text for label, text in lines.items() if text}


def invariants(game: Game) -> Iterator[str]:
    charts = game.charts
    held = Counter(title for side in game.sides for title in DECK.hand(game, side))
    if held + Counter(DECK.discards(game)) + DECK.pile(game) != +Counter(charts.copies):
        yield "the hands, the discards and the pile do not make up the deck"
    for side in game.sides:
        size, full = len(DECK.hand(game, side)), charts.armies[side].cards
        if game.phase == "Command" and size not in (full, full - (side == game.side)):
            yield f"{side} holds {size} cards at the start of a turn"
        kills = sum(piece.side != side for piece in game.in_box(DESTROYED))
        earned = kills + len(game[OBJECTIVES.of(side)]) if plays_for_banners(game) else 0
        if game[BANNERS.of(side)] != earned:
            yield f"{side}'s banners are not its kills and objectives"
        if game[TOKENS.of(side)] < 0:
            yield f"{side} has spent a token that it did not have"
        if boxed(game, side) and not charts.armies[side].has_box:
            yield f"{side} has no off-map box, and a piece in it"
    if game[RESTRICTED] and len(game[ATTACKERS]) > charts.numbers.skirmish_attackers:
        yield "too many units have attacked on a restricted turn"
    for hex in game.occupied():
        if not all(stock.has_room(game, [piece], hex) for piece in game.stack(hex)):
            yield f"{hex} holds two units or two leaders"
