"""Who has won a battle under the combat part, and by how much."""

from typing import NamedTuple

from hexwar_core.api import AnyGame, EventType, Points, cite, rule, stock

from .markers import COMBAT
from .totals import Force, steady, strength_of

DRAWN = EventType("stalemate", "stalemate: {who} for victory", 2)
WON = EventType("won", "{side:title} wins a {size} victory, of size {points}", 2)

SIZES = MINOR, TACTICAL, DECISIVE = "minor", "tactical", "decisive"


class Toll(NamedTuple):
    """What a battle did to one side, in CF. It is `routed` if all its survivors are demoralized."""

    start: Points
    lost: Points
    demoralized: Points
    routed: bool


def toll(game: AnyGame, units: Force, start: Points) -> Toll:
    left = stock.survivors(game, units)
    fit, strength = steady(game, left), strength_of(game, left)
    return Toll(start, start - strength, strength - strength_of(game, fit), bool(left) and not fit)


@rule(
    "17.1",
    "A side qualifies for victory if the enemy lost over twice as much and a fifth of his CF, "
    "or if all his survivors are demoralized",
    provenance="rulebook",
    ruling="Surrendered CF count as lost. A side that was wiped out can still win.",
)
def qualifies(game: AnyGame, own: Toll, enemy: Toll) -> bool:
    heavy = 100 * enemy.lost >= COMBAT.data(game).victory_loss_percent * enemy.start
    margin = enemy.lost - 2 * own.lost
    wide = margin >= 0 if COMBAT.settings(game).victory_ratio_inclusive else margin > 0
    return (enemy.lost > 0 and heavy and wide) or enemy.routed


@rule(
    "17.2",
    "If both sides qualify it is a stalemate, with no retreat or advance",
    provenance="rulebook",
    ruling="If neither does nobody wins, but a vacated hex may be entered.",
)
def is_stalemate(game: AnyGame, attacker_qualifies: bool, defender_qualifies: bool) -> bool:
    return attacker_qualifies and defender_qualifies


@rule(
    "18.4",
    "A victory's size is the loser's lost and demoralized CF: 9 is Tactical and 11 Decisive",
    provenance="rulebook",
    ruling="Tactical is 5 to 9 and moves 2 National Will; Decisive is 10 or more and moves 4.",
    idle=MINOR,
)
def victory_size(game: AnyGame, loser: Toll) -> str:
    points, figures = loser.lost + loser.demoralized, COMBAT.data(game)
    if points >= figures.decisive_size:
        return DECISIVE
    return TACTICAL if points >= figures.tactical_size else MINOR


def judge_battle(game: AnyGame, side: str, ours: Toll, theirs: Toll) -> stock.Outcome:
    """The loser retreats a hex, or two after a Decisive defeat. The code is the victory's size."""
    won, lost = qualifies(game, ours, theirs), qualifies(game, theirs, ours)
    if is_stalemate(game, won, lost):
        game.emit(DRAWN, cite(game, is_stalemate), who="both sides qualify")
        return stock.Outcome("stalemate", stalemate=True)
    if not (won or lost):
        if theirs.start:
            game.emit(DRAWN, cite(game, qualifies), who="neither side qualifies")
        return stock.Outcome("no victory")
    winner, loser = (side, theirs) if won else (game.opponent(side), ours)
    size, points = victory_size(game, loser), loser.lost + loser.demoralized
    game.emit(WON, cite(game, qualifies), side=winner, size=size, points=points)
    beaten = stock.Fate(retreat=2 if size == DECISIVE else 1)
    return stock.Outcome(size, defender=beaten) if won else stock.Outcome(size, attacker=beaten)
