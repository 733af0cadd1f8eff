"""Chapter 10: the decks, drawing, and playing a card for its title or on a roll.

A side with any card in hand is asked at each chance to play one, so that the question itself tells
the enemy nothing.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from hexwar_core.api import (
    DONE,
    Deck,
    EventType,
    Hex,
    Modifier,
    Offers,
    Resolution,
    ResultsTable,
    Var,
    Verb,
    rule,
    step_id,
)

from .components import TITLES, Game
from .counters import ARAB, BEDOUIN, BRITISH, GERMAN, TURKISH, Counter
from .scenarios import arab_side

PLAY, REPLACE, RAISE, LOWER, RIGHT, LEFT = (
    Verb(name, TITLES) for name in ("play", "replace", "raise", "lower", "right", "left")
)
EXCHANGE = Verb("exchange")

PLAYED = EventType("played", "{side:title} plays {card}. {effect}", 2)
SPENT = EventType("spent", "{side:title} plays {card} for {amount:+} {what}", 2)
EXCHANGED = EventType("exchanged", "{side:title} discards {cards}")
TABLED = EventType("tabled", "{card} stays on the table", 2)

_TABLE: Var[tuple[str, ...]] = Var("table", ())
_DREW = Var("drew", False, "turn")
_HAS_PLAYED = Var("played_a_card", False)
Cell = TypeVar("Cell")

EFFECTS: Var[tuple[str, ...]] = Var("effects", (), "turn")
"""The titles that hold for the rest of this turn."""
_SHIFTABLE = ("infantry", "cavalry", "strike")


@rule("10.5", "With three players the Arab cards are a deck of their own")
def holder(game: Game, title: str) -> str:
    """The side whose deck holds a title."""
    nation = game.charts.cards[title].nation
    if nation == ARAB:
        return arab_side(game)
    return TURKISH if nation in (TURKISH, GERMAN) else BRITISH


@rule("10.4", "A hand holds two cards, besides those on the table; an ally holds one")
def hand_limit(game: Game, side: str) -> int:
    return 1 if len(game.team(side)) > 1 else game.charts.numbers.hand_size


def _copies(side: str, game: Game) -> dict[str, int]:
    own = [card for card in game.charts.cards.values() if holder(game, card.title) == side]
    copies = {card.title: card.copies - game[_TABLE].count(card.title) for card in own}
    return {title: count for title, count in copies.items() if count}


DECKS = {
    side: Deck(f"{side}_deck", partial(_copies, side), "10.4") for side in (BRITISH, ARAB, TURKISH)
}


def hand(game: Game, side: str) -> list[str]:
    return DECKS[side].hand(game, side)


def has_cards(game: Game, side: str) -> bool:
    return DECKS[side].hand_size(game, side) > 0


def held(game: Game, side: str, titles: Sequence[str]) -> list[str]:
    return [title for title in dict.fromkeys(hand(game, side)) if title in titles]


def tabled(game: Game, side: str) -> list[str]:
    return [title for title in game[_TABLE] if holder(game, title) == side]


@rule("10.1", "An operations card is discarded on use, and a strategy card stays in effect")
def in_effect(game: Game, title: str) -> bool:
    return title in game[_TABLE] or title in game[EFFECTS]


@rule(
    "10.2",
    "A card serves only its own nation's units",
    ruling="The Bedouin are served by Turkish cards.",
)
def serves(game: Game, title: str, units: Sequence[Counter]) -> bool:
    nations = (TURKISH if unit.nation == BEDOUIN else unit.nation for unit in units)
    return title in game.charts.cards and game.charts.cards[title].nation in nations


def helps(game: Game, title: str, unit: Counter) -> bool:
    return in_effect(game, title) and serves(game, title, [unit])


@step_id("refill")
@rule(
    "10.4.1",
    "A hand is refilled at the start of the player's turn",
    ruling="And in Recovery, as 2.2 and 2.3 say, to hold reactions. See `refill_start_only`.",
)
async def refill(game: Game) -> None:
    for side in game.team(game.side):
        deck, limit = DECKS[side], hand_limit(game, side)
        while deck.hand_size(game, side) < limit and not game[_DREW.of(side)]:
            if await deck.draw(game, side) is None:
                break
            # 10.5: an ally draws no more than one card in a game turn.
            game[_DREW.of(side)] = len(game.team(side)) > 1


@step_id("refill_in_recovery")
async def refill_in_recovery(game: Game) -> None:
    if not game.options.refill_start_only:
        await refill(game)


@rule("10.4.3", "A player may keep the cards that he did not play")
def _exchange_offers(game: Game) -> Offers:
    return [DONE, EXCHANGE]


@step_id("exchange")
@rule("10.4.2", "A player who played no card last turn may discard his hand and draw anew")
async def exchange(game: Game) -> None:
    for side in game.team(game.side):
        played, game[_HAS_PLAYED.of(side)] = game[_HAS_PLAYED.of(side)], False
        if played or not has_cards(game, side):
            continue
        choice = await game.choose(side, "exchange", partial(_exchange_offers, game), rule="10.4.2")
        if choice.verb is EXCHANGE:
            game.emit(EXCHANGED, "10.4.2", side=side, cards=tuple(hand(game, side)))
            for title in hand(game, side):
                DECKS[side].discard(game, side, title)


@rule("10.4.4", "A card that is played is discarded, and the discards make the next deck")
def _discard(game: Game, title: str) -> str:
    side = holder(game, title)
    DECKS[side].discard(game, side, title)
    if side in game.team(game.side):
        game[_HAS_PLAYED.of(side)] = True
    return side


@rule(
    "10.3.1",
    "A card played for its title brings about its event",
    ruling="Defensive titles are played in the enemy's turn, as the examples of 7.4 show.",
)
def play_title(game: Game, title: str) -> None:
    side = _discard(game, title)
    game.emit(PLAYED, "10.3.1", side=side, card=title, effect=game.charts.cards[title].effect)


@rule("10.3.4", "A card is used one way only; two strategy cards may lie on the table")
async def lay_on_table(game: Game, title: str) -> None:
    side = holder(game, title)
    table = tabled(game, side)
    if len(table) >= game.charts.numbers.strategy_cards:
        choice = await game.choose(
            side, "replace", lambda: [REPLACE.among(sorted(set(table)))], rule="10.3.4", card=title
        )
        rest = list(game[_TABLE])
        rest.remove(choice.argument)
        game[_TABLE] = tuple(rest)
        DECKS[side].drop(game, side, choice.argument)
    DECKS[side].lift(game, side, title)
    game[_TABLE] += (title,)
    game.emit(TABLED, "10.3.4", card=title)


async def offer_title(
    game: Game, side: str, titles: Sequence[str], kind: str, *, able: bool = True, **context: Any
) -> str | None:
    """Let a side play one of these titles, and return the one that it played.

    A side that is not `able`, for a reason that its enemy cannot see, is asked all the same.
    """
    if not titles or not has_cards(game, side):
        return None
    choice = await game.choose(
        side, kind, lambda: [DONE, PLAY.among(held(game, side, titles) if able else [])],
        rule="10.3.1", always_ask=True, **context,
    )  # fmt: skip
    if choice.verb is DONE:
        return None
    play_title(game, choice.argument)
    return str(choice.argument)


@rule(
    "10.3.2",
    "One card may modify a roll of the phasing player, before or after it is made",
    ruling="The player chooses the sign. The roll must involve a unit of the card's nation.",
)
def _modifiers(game: Game, titles: list[str]) -> Offers:
    able = [title for title in titles if game.charts.cards[title].modifier]
    return [RAISE.among(able), LOWER.among(able)] if able else []


@rule(
    "10.3.3",
    "Or one card may shift the roll's column",
    ruling="On the two combat tables and the air strike table.",
)
def _shifts(game: Game, titles: list[str], table: str) -> Offers:
    able = [title for title in titles if game.charts.cards[title].shift and table in _SHIFTABLE]
    return [RIGHT.among(able), LEFT.among(able)] if able else []


def _roll_offers(game: Game, side: str, units: Sequence[Counter], table: str) -> Offers:
    titles = [title for title in dict.fromkeys(hand(game, side)) if serves(game, title, units)]
    return [DONE, *_modifiers(game, titles), *_shifts(game, titles, table)]


async def card_on_roll(
    game: Game, units: Sequence[Counter], table: str, *, secret: bool = False, **context: Any
) -> tuple[list[Modifier], list[Modifier]] | None:
    """The shifts and the modifiers of the card that the phasing team plays on a roll, if any."""
    kind = "after roll" if "roll" in context else "before roll"
    for side in game.team(game.side):
        if not has_cards(game, side) or all(unit.side != side for unit in units):
            continue
        choice = await game.choose(
            side, kind, partial(_roll_offers, game, side, units, table),
            rule="10.3.2", always_ask=True, secret=secret, table=table, **context,
        )  # fmt: skip
        if choice.verb is DONE:
            continue
        card, shifts = game.charts.cards[choice.argument], choice.verb in (RIGHT, LEFT)
        sign = 1 if choice.verb in (RAISE, RIGHT) else -1
        amount = sign * (card.shift if shifts else card.modifier)
        effect = Modifier(amount, card.title, "10.3.3" if shifts else "10.3.2")
        _discard(game, card.title)
        what = "on the columns" if shifts else "on the roll"
        game.emit(SPENT, effect.rule, side=side, card=card.title, amount=amount, what=what)
        return ([effect], []) if shifts else ([], [effect])
    return None


async def roll_with_cards(
    game: Game,
    name: str,
    table: ResultsTable[Cell],
    about: Counter | Hex | str,
    units: Sequence[Counter],
    column: int,
    shifts: Sequence[Modifier] = (),
    modifiers: Sequence[Modifier] = (),
    secret: bool = False,
) -> Resolution[Cell]:
    """Roll on a table. A card that serves `units` may be played before the roll or after it."""
    so_far = {
        "column": table.clamp(column + sum(shift.amount for shift in shifts)),
        "modifier": sum(modifier.amount for modifier in modifiers),
    }
    card = await card_on_roll(game, units, name, secret=secret, **so_far)
    roll = await game.roll(table.dice, name, about)
    card = card or await card_on_roll(game, units, name, secret=secret, roll=roll, **so_far)
    more_shifts, more_modifiers = card or ([], [])
    return table.read(column, roll, [*shifts, *more_shifts], [*modifiers, *more_modifiers])


@rule(
    "charts",
    "The printed charts were not to hand, so their results and most modifiers are ours",
    provenance="reconstructed",
    ruling=(
        "The figures are in modifiers.csv and terrain.csv. Cover is a town, a trench or a "
        "mountain. An air strike that hits a Turkish railway interdicts it until the next British "
        "Air phase. A light cut on a light cut makes a heavy one. A charge needs steady, supplied "
        "horse, and a target with no cover and no steady machine gun."
    ),
)
def chart_modifiers(game: Game, chart: str, conditions: Mapping[str, object]) -> list[Modifier]:
    """Those of a chart's modifiers whose conditions hold."""
    rows = game.charts.modifiers[chart]
    return [rows[name] for name, holds in conditions.items() if holds and name in rows]


async def roll_on(
    game: Game,
    name: str,
    about: Counter | Hex | str,
    units: Sequence[Counter] = (),
    *,
    strength: int = 1,
    modifiers: Sequence[Modifier] = (),
    secret: bool = False,
) -> Resolution[str]:
    """Roll on one of the small tables, in the column for a strength."""
    table = game.charts.tables[name]
    column = table.clamp(table.column_for(strength))
    return await roll_with_cards(game, name, table, about, units, column, (), modifiers, secret)


def told(outcome: Resolution[str]) -> str:
    """A roll and its modifiers, for the log."""
    return ", ".join([f"roll {outcome.roll}", *map(str, outcome.modifiers)])
