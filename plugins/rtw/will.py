"""National Will, towns and victory."""

from typing import NoReturn

from hexwar_core.api import EventType, Hex, Result, Var, capture, held_by, rule

from .components import Force, Game, opening
from .counters import RUSSIA, TURKEY, is_line

WILL = Var("will", 0)

WILL_CHANGED = EventType("will", "{side:title}'s National Will {change:+} for {cause}: {will}", 2)


@rule("base.will", "National Will runs from 0 to 60, and a side whose Will reaches 0 loses")
def change_will(game: Game, changes: dict[str, int], cause: str, cited: str) -> bool:
    for side, change in changes.items():
        will = min(max(game[WILL.of(side)] + change, 0), game.charts.numbers.most_will)
        game[WILL.of(side)] = will
        game.emit(WILL_CHANGED, cited, side=side, change=change, cause=cause, will=will)
    for side in changes:
        if not game[WILL.of(side)]:
            _end(game, game.opponent(side), f"{side.title()}'s will collapses", "base.will")
    return True


@rule("base.weariness", "Russia loses 1 National Will a turn from turn 12")
def war_weariness(game: Game) -> None:
    if game.side == RUSSIA and game.turn >= game.charts.numbers.weariness_turn:
        change_will(game, {RUSSIA: -1}, "the length of the war", "base.weariness")


@rule("base.towns", "A town belongs to the last side with infantry or cavalry in it")
def take_town(game: Game, units: Force, hex: Hex) -> None:
    side = units[0].side
    if hex in game.charts.map.towns - held_by(game, side) and any(map(is_line, units)):
        capture(game, side, game.board.set([hex]), "base.towns")
        if hex == game.board["Constantinople"]:
            _end(game, RUSSIA, "Constantinople falls", "base.victory")
        objective_changes_hands(game, side, hex)


@rule(
    "18.4",
    "An objective that changes hands moves National Will",
    provenance="rulebook",
    ruling="It moves the town's value.",
)
def objective_changes_hands(game: Game, captor: str, hex: Hex) -> None:
    value = game.charts.map.values[hex]
    change_will(game, {captor: value, game.opponent(captor): -value}, hex.name, "18.4")


def scores(game: Game) -> dict[str, int]:
    """The value of the towns that each side holds in the other's lands."""
    turkey, values = game.board.regions["turkey"], game.charts.map.values
    gains = {RUSSIA: held_by(game, RUSSIA) & turkey, TURKEY: held_by(game, TURKEY) - turkey}
    return {side: sum(values[hex] for hex in towns) for side, towns in gains.items()}


def _end(game: Game, winner: str | None, cause: str, cited: str) -> NoReturn:
    level = {RUSSIA: "Russian victory", TURKEY: "Turkish victory", None: "Draw"}[winner]
    game.finish(Result(winner, f"{level}: {cause}" if cause else level, scores(game)), cited)


@rule("base.victory", "Russia wins by taking Constantinople, or else the towns held decide")
def determine_winner(game: Game) -> None:
    points, needs = scores(game), opening(game)
    lead = points[RUSSIA] - points[TURKEY]
    if lead >= needs.russia_wins_at:
        _end(game, RUSSIA, "", "base.victory")
    _end(game, TURKEY if lead <= needs.turkey_wins_at else None, "", "base.victory")
