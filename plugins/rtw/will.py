"""National Will, towns, and the part for victory."""

from hexwar_core.api import (
    EventType,
    Hex,
    Part,
    Points,
    Result,
    Var,
    capture,
    held_by,
    override,
    rule,
    stock,
)

from .components import Force, Game, opening
from .counters import RUSSIA, TURKEY, is_line

WILL = Var("will", 0)
_LEVELS = {RUSSIA: "Russian victory", TURKEY: "Turkish victory", None: "Draw"}

WILL_CHANGED = EventType("will", "{side:title}'s National Will {change:+} for {cause}: {will}", 2)
LEAD = EventType(
    "lead", "Russia's lead is {lead}: Russia wins at {russia} or more, Turkey at {turkey} or less"
)


@rule("base.will", "National Will runs from 0 to 60")
def change_will(game: Game, changes: dict[str, int], cause: str, cited: str) -> bool:
    for side, change in changes.items():
        will = min(max(game[WILL.of(side)] + change, 0), game.charts.numbers.most_will)
        game[WILL.of(side)] = will
        game.emit(WILL_CHANGED, cited, side=side, change=change, cause=cause, will=will)
    stock.stop_if_won(game)
    return True


@rule("base.weariness", "Russia loses 1 National Will a turn from turn 12")
def war_weariness(game: Game) -> None:
    if game.side == RUSSIA and game.turn >= game.charts.numbers.weariness_turn:
        loss = game.charts.effects.weariness_will
        change_will(game, {RUSSIA: -loss}, "the length of the war", "base.weariness")


@rule(
    "base.towns",
    "A town belongs to the last side with infantry or cavalry in it",
    ruling="The National Will that it moves when it changes hands (18.4) is its value.",
)
def take_town(game: Game, units: Force, hex: Hex) -> None:
    side = units[0].side
    if (
        hex in game.charts.map.values
        and hex not in held_by(game, side)
        and any(map(is_line, units))
    ):
        capture(game, side, game.board.set([hex]), "base.towns")
        stock.stop_if_won(game)
        value = game.charts.map.values[hex]
        change_will(game, {side: value, game.opponent(side): -value}, hex.name, "base.towns")


@override(stock.score)
def score(game: Game, side: str) -> int:
    """The value of the towns that a side holds in the other's lands."""
    turkey, held = game.board.regions["turkey"], held_by(game, side)
    return sum(
        game.charts.map.values[h] for h in (held & turkey if side == RUSSIA else held - turkey)
    )


def _holds_constantinople(game: Game) -> bool:
    return game.board["Constantinople"] in held_by(game, RUSSIA)


@override(stock.outright_winner)
@rule("base.victory", "Russia wins by taking Constantinople, and a side whose Will reaches 0 loses")
def outright_winner(game: Game, when: str) -> str | None:
    if _holds_constantinople(game):
        return RUSSIA
    return next((game.opponent(side) for side in game.sides if not game[WILL.of(side)]), None)


@override(stock.outright_result)
def outright_result(game: Game, when: str) -> Result | None:
    if (winner := stock.outright_winner(game, when)) is None:
        return None
    level, loser = _LEVELS[winner], game.opponent(winner)
    if winner == RUSSIA and _holds_constantinople(game):
        level += ": Constantinople falls"
    elif not game[WILL.of(loser)]:
        level += f": {loser.title()}'s will collapses"
    return stock.result_for(game, winner, level)


def _lead(game: Game) -> Points:
    return stock.score(game, RUSSIA) - stock.score(game, TURKEY)


@override(stock.log_score)
def log_score(game: Game) -> None:
    russia, turkey = opening(game).russia_wins_at, opening(game).turkey_wins_at
    game.emit(LEAD, "base.victory", lead=_lead(game), russia=russia, turkey=turkey)


@override(stock.final_result)
@rule("base.victory", "After the last turn, the value of the towns that changed hands decides")
def final_result(game: Game) -> Result:
    lead, needs = _lead(game), opening(game)
    winner = TURKEY if lead <= needs.turkey_wins_at else None
    winner = RUSSIA if lead >= needs.russia_wins_at else winner
    return stock.result_for(game, winner, _LEVELS[winner])


VICTORY = Part(
    "victory",
    final_result,
    not_lent="its objectives are towns of its own maps",
    not_borrowed="another game's objectives are not on its maps",
)
