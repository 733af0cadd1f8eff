"""The slot `victory`: the score, outright wins, and the verdict."""

from collections.abc import Mapping
from typing import Any

from hexwar_core.engine.formatting import title_case
from hexwar_core.engine.pieces import Result
from hexwar_core.engine.rules import rule
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.control import held_by
from hexwar_core.rules.parts import Game, cite


@rule("victory.points", "A side scores a point for each objective that it holds", slot="victory")
def score(game: Game, side: str) -> Points:
    """A side's points as things stand."""
    return len(held_by(game, side))


def scores(game: Game) -> dict[str, Any]:
    """Each side's points as things stand."""
    return {side: score(game, side) for side in game.sides}


def result_for(game: Game, winner: str | None, level: str) -> Result:
    """A result with the points as they stand."""
    points = {side: int(n) if n == int(n) else float(n) for side, n in scores(game).items()}
    return Result(winner, level, points)


@rule("victory.conditions", "No condition wins whatever the score", slot="victory")
def outright_winner(game: Game, when: str) -> str | None:
    """Who has won at the end of a `phase`, a `turn` or the game (`end`)."""
    return None


@rule("victory.outright", "A side that meets its condition wins at once", slot="victory")
def outright_result(game: Game, when: str) -> Result | None:
    """The result, if the game ends at this moment whatever the score."""
    if (winner := outright_winner(game, when)) is None:
        return None
    level = "victory" if when == "end" else "sudden victory"
    return result_for(game, winner, f"{title_case(winner)} {level}")


def by_lead(game: Game, levels: Mapping[str, Points], tie: str | None = None) -> Result:
    """The result that the lead in points gives. `levels` has the least lead for each."""
    points = scores(game)
    first, second = sorted(game.sides, key=lambda side: -points[side])[:2]
    lead = points[first] - points[second]
    reached = [level for level, least in levels.items() if lead >= least and lead > 0]
    winner, level = (first, max(reached, key=levels.__getitem__)) if reached else (tie, "victory")
    return result_for(game, winner, f"{title_case(winner)} {level}" if winner else "Draw")


@rule("victory.level", "The side with more points wins", slot="victory")
def final_result(game: Game) -> Result:
    """The result after the last turn, if nobody has won outright."""
    return by_lead(game, {"victory": 0})


def verdict(game: Game) -> Result:
    """The result if the game ended now, outright victories included. It changes nothing."""
    outright = (outright_result(game, when) for when in ("phase", "turn", "end"))
    return next(filter(None, outright), None) or final_result(game)


def stop_if_won(game: Game, when: str = "phase") -> None:
    """End the game if a side has won outright. It may be a step."""
    if result := outright_result(game, when):
        game.finish(result, cite(game, outright_winner))


@rule("victory.log", "The log gives only the totals", slot="victory")
def log_score(game: Game) -> None:
    """Say where the points came from, as the game ends."""


@rule("victory", "After the last turn, the lead in points gives the winner", slot="victory")
def judge(game: Game) -> None:
    """The last step."""
    stop_if_won(game, "end")
    log_score(game)
    game.finish(final_result(game), cite(game, judge))
