"""Inspired action tokens: the supply, and paying for an action."""

from hexwar_core.api import EventType, Var, rule

from .components import Game

TOKENS = Var("tokens", 0)

SPENT_TOKEN = EventType("spent_token", "{side:title} spends a token on {action}, and has {left}", 2)
EARNED_TOKEN = EventType("earned_token", "{side:title} earns a token, and has {tokens}")


def has_token(game: Game, side: str) -> bool:
    return game[TOKENS.of(side)] > 0


def spend_token(game: Game, side: str, action: str, cited: str) -> None:
    game[TOKENS.of(side)] -= 1
    game.emit(SPENT_TOKEN, cited, side=side, action=action, left=game[TOKENS.of(side)])


@rule(
    "base.tokens",
    "A Scout card, or a Leadership card with no army action, earns a token at the end of the turn",
    ruling="The two armies share a supply of 14.",
)
def earn_token(game: Game, side: str) -> None:
    if sum(game[TOKENS.of(each)] for each in game.sides) < game.charts.numbers.token_supply:
        game[TOKENS.of(side)] += 1
        game.emit(EARNED_TOKEN, "base.tokens", side=side, tokens=game[TOKENS.of(side)])
