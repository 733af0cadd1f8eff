"""Setting up, playing a card, army actions, and drawing at the end of the turn."""

from hexwar_core.api import (
    Deployment,
    EventType,
    Offers,
    UnitSet,
    Var,
    numbered,
    override,
    rule,
    step_id,
    stock,
)

from .cards import EFFECTS, suited
from .charts import COMMAND, Card
from .components import Game, small_battle
from .hands import DECK, LAST_CARD, TOKENS, earn_token, has_token, holding, last_card, spend_token
from .orders import by_rallying, order_any_one
from .pieces import Piece, starts
from .turn import ARMY_ACTION, EFFECT, MANOEUVRING, ordered
from .verbs import DISCARD, INSPIRE, PASS, PLAY

_LED = Var("led", False, "phase")

COUNCIL = EventType("council", "{side:title} has {cards} command cards and {tokens} tokens")
PLAYED = EventType("played", "{side:title} plays {card}")
PLAYED_AS = EventType("played_as", "it counts as {card}", 2)
GAVE_ORDERS = EventType("ordered", "it orders {pieces}", 2)
DISCARDED = EventType("discarded", "{side:title} discards {card}")


def prepare(game: Game) -> None:
    for side in game.sides:
        game[TOKENS.of(side)] = game.charts.armies[side].tokens


async def _fill_hand(game: Game, side: str, extra: int = 0) -> None:
    for _ in range(game.charts.armies[side].cards + extra - DECK.hand_size(game, side)):
        await DECK.draw(game, side)


@step_id("war_council")
@rule(
    "shaizar.council",
    "Each side holds 5 cards; the Crusader has 4 tokens and the first turn, the Seljuk 3 tokens",
    provenance="rulebook",
)
async def war_council(game: Game) -> None:
    for side in game.sides:
        army = game.charts.armies[side]
        game.emit(COUNCIL, "shaizar.council", side=side, cards=army.cards, tokens=army.tokens)
        await _fill_hand(game, side)


set_up = numbered(stock.set_up, "base.set_up", "Each side sets up its pieces")


@override(stock.deployments)
@rule("base.set_up", "Every piece begins in a given hex")
def deployments(game: Game, side: str) -> list[Deployment[Piece]]:
    hexes = game.charts.small_starts if small_battle(game) else starts(game.counters)
    own = [piece for piece in hexes if piece.side == side]
    return [Deployment(piece, game.board.set([hexes[piece]]), piece.steps) for piece in own]


@step_id("deal_if_staged")
async def deal_if_staged(game: Game) -> None:
    """A staged position may have left the hand empty."""
    if not DECK.hand_size(game, game.side):
        await _fill_hand(game, game.side)


@rule(
    "card.counter_attack",
    "Counter Attack repeats the opponent's last card, with left and right swapped",
    ruling=(
        "That is the card as his own turn used it, not a reaction. With no such card it orders any "
        "one unit."
    ),
)
def countered(game: Game) -> tuple[str, bool] | None:
    played = game[LAST_CARD.of(game.opponent(game.side))]
    return played and (played[0], not played[1])


@rule("card.ambush", "On one's own turn, it is a Scout for any section", provenance="public")
async def ambush_as_scout(game: Game) -> tuple[str, bool] | None:
    scouts = [title for title, card in game.charts.cards.items() if card.effect == "scout"]
    if not scouts:
        return None
    choice = await game.choose(game.side, "scout", lambda: [PLAY.among(scouts)], rule="card.ambush")
    return choice.argument, False


@step_id("play_card")
@rule(
    "base.play_card",
    "A turn begins with one card from the hand, even one that can order nothing",
    provenance="public",
)
async def play_card(game: Game) -> None:
    side = game.side
    choice = await game.choose(
        side, "card", lambda: [PLAY.among(holding(game, side))],
        rule="base.play_card", always_ask=True,
    )  # fmt: skip
    card = game.charts.cards[choice.argument]
    DECK.discard(game, side, card.name)
    game.emit(PLAYED, "base.play_card", side=side, card=card.name)
    instead = countered(game) if card.effect == "counter_attack" else None
    if card.effect == "ambush":
        instead = await ambush_as_scout(game)
    game[LAST_CARD.of(side)] = instead or (card.name, False)
    if instead and (copy := last_card(game, side)):
        game.emit(PLAYED_AS, card.rule, card=copy.name)


@step_id("issue_orders")
async def issue_orders(game: Game) -> None:
    card = last_card(game, game.side)
    assert card is not None
    cited, pieces = card.rule, suited(game, card)
    if pieces or card.effect == "leadership":
        game[EFFECT] = card.effect
        game[_LED] = bool(await EFFECTS[card.effect][1](game, card, pieces))
    elif card.effect != "first_strike":
        cited = "base.single_order"
        await order_any_one(game, card)
    game.emit(GAVE_ORDERS, cited, pieces=tuple(ordered(game)))


def action_card(game: Game, name: str) -> Card:
    """An army action, as the card that it imitates."""
    return Card(name, "tactic", game.charts.armies[game.side].actions[name], 0, (), COMMAND)


def inspired_by(game: Game, name: str) -> UnitSet[Piece]:
    return suited(game, action_card(game, name)) & ordered(game)


@step_id("army_action")
@rule(
    "base.army_action",
    "With a Leadership card, a token gives one of the army's actions to those ordered units that "
    "it suits; the others act as usual",
    ruling="A card used to order a single unit allows none.",
)
async def army_action(game: Game) -> None:
    side, cited = game.side, "base.army_action"
    if not game[_LED] or not has_token(game, side):
        return

    def offers() -> Offers:
        names = game.charts.armies[side].actions
        return [PASS, INSPIRE.among([name for name in names if inspired_by(game, name)])]

    choice = await game.choose(side, "army action", offers, rule=cited)
    if choice.verb is PASS:
        return
    card, pieces = action_card(game, choice.argument), inspired_by(game, choice.argument)
    spend_token(game, side, card.name, cited)
    game[EFFECT], game[ARMY_ACTION] = card.effect, True
    game.mark(ordered(game), MANOEUVRING, on=False)
    game.mark(pieces, MANOEUVRING)
    if card.effect == "rally":
        await by_rallying(game, card, pieces)


@step_id("draw_cards")
@rule(
    "base.draw",
    "Whoever played a reaction draws first, then the active player; an empty deck is reshuffled",
    provenance="public",
)
async def draw_cards(game: Game) -> None:
    side, card = game.side, last_card(game, game.side)
    effect = card.effect if card else ""
    if effect == "scout" or (effect == "leadership" and not game[ARMY_ACTION]):
        earn_token(game, side)
    if effect == "cry_havoc":
        DECK.reshuffle(game, "card.cry_havoc")
    await _fill_hand(game, game.opponent(side))
    await (draw_as_scout(game) if effect == "scout" else _fill_hand(game, side))


@rule("card.scout", "Its player draws two cards and keeps one", ruling="The other is shown.")
async def draw_as_scout(game: Game) -> None:
    side, hand = game.side, game.charts.armies[game.side].cards
    await _fill_hand(game, side, -1)
    drawn = [await DECK.draw(game, side) for _ in range(game.charts.numbers.scout_draws)]
    while DECK.hand_size(game, side) > hand:
        choice = await game.choose(
            side, "discard", lambda: [DISCARD.among(sorted(set(filter(None, drawn))))],
            rule="card.scout", secret=game.options.fog.enabled,
        )  # fmt: skip
        drawn.remove(choice.argument)
        DECK.discard(game, side, choice.argument)
        game.emit(DISCARDED, "card.scout", side=side, card=choice.argument)
