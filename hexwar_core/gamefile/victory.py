"""Points, sudden death and the verdict."""

from collections.abc import Iterator

from hexwar_core.engine.events import EventType
from hexwar_core.engine.formatting import say, tell
from hexwar_core.engine.pieces import DESTROYED, Result, Var
from hexwar_core.engine.rules import rule
from hexwar_core.gamefile.components import Game, plan
from hexwar_core.gamefile.conditions import WEATHER
from hexwar_core.gamefile.forces import REBUILT
from hexwar_core.gamefile.ground import take_hexes
from hexwar_core.gamefile.movement import EXITED
from hexwar_core.gamefile.settings import Condition, Objective
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.control import give, held_by

_BANKED: Var[Points] = Var("banked", 0)
_TALLIED = EventType("tallied", "{side:title} points: {points}")
_SCORED = EventType("scored", "{side:title} scores {points} for its objectives")


def prepare(game: Game) -> None:
    for objective in plan(game).victory.objective:
        if objective.held_by:
            give(game, objective.held_by, game.charts.zones[objective.where])


def _occupy(game: Game) -> None:
    """For units that a staged position or a game's own rule put in place."""
    for hex in plan(game).contested & game.occupied():
        take_hexes(game, game.stack(hex), [hex])


def _earned(game: Game, side: str, objectives: Iterator[Objective]) -> Points:
    held = held_by(game, side)
    return sum(
        objective.points * len(game.charts.zones[objective.where] & held)
        for objective in objectives
        if objective.side in (None, side)
    )


def _destroyed_by(game: Game, side: str) -> Points:
    enemies = game.counters - game.friends(side)
    points = sum(unit.points for unit in enemies & game.in_box(DESTROYED))
    if game.charts.settings.replacement:
        points += sum(unit.points * game[REBUILT.of(unit)] for unit in enemies)
    return points


def _exited(game: Game, side: str) -> Points:
    return sum(unit.points for unit in game.friends(side) & game.in_box(EXITED))


@rule("victory.points", "A side scores for objectives, enemy units destroyed and its own exited")
def score(game: Game, side: str) -> Points:
    """A side's points as things stand."""
    return sum(_sources(game, side).values())


def _sources(game: Game, side: str) -> dict[str, Points]:
    victory = plan(game).victory
    at_the_end = (each for each in victory.objective if not each.each_turn)
    return {
        "to start with": victory.start.get(side, 0),
        "for objectives": game[_BANKED.of(side)] + _earned(game, side, at_the_end),
        "for units destroyed": victory.losses * _destroyed_by(game, side),
        "for units exited": victory.exits * _exited(game, side),
    }


def _tell_score(game: Game, side: str) -> None:
    sources = _sources(game, side)
    sources["by special rules"] = score(game, side) - sum(sources.values())
    if parts := [f"{say(points)} {source}" for source, points in sources.items() if points]:
        game.emit(_TALLIED, "victory.points", side=side, points=", ".join(parts))


def _is_met(game: Game, condition: Condition) -> bool:
    side = condition.side
    if condition.holds:
        hexes = game.charts.zones[condition.holds]
        if len(hexes & held_by(game, side)) < (condition.count or len(hexes)):
            return False
    return (
        _destroyed_by(game, side) >= condition.destroys
        and _exited(game, side) >= condition.exits
        and (not condition.score or score(game, side) >= condition.score)
    )


def _finish(game: Game, winner: str | None, level: str, cited: str) -> None:
    scores = {side: score(game, side) for side in game.sides}
    plain = {side: int(n) if n == int(n) else float(n) for side, n in scores.items()}
    words = tell("{side:title} {level}", {"side": winner, "level": level}) if winner else "Draw"
    game.finish(Result(winner, words, plain), cited)


@rule("victory.conditions", "A side that meets one of its conditions wins, whatever the score")
def outright_winner(game: Game, when: str) -> str | None:
    """Who has won at the end of a `phase`, a `turn` or the game (`end`). The first listed wins."""
    for condition in plan(game).victory.condition:
        if condition.when == when and _is_met(game, condition):
            return condition.side
    return None


def _stop_if_won(game: Game, when: str) -> None:
    _occupy(game)
    if winner := outright_winner(game, when):
        _finish(
            game, winner, "victory" if when == "end" else "sudden victory", "victory.conditions"
        )


def end_phase(game: Game) -> None:
    """A step that tests for sudden death."""
    _stop_if_won(game, "phase")


def end_turn(game: Game) -> None:
    """A step that scores the objectives that pay each turn, and tests for sudden death."""
    _occupy(game)
    for side in game.sides:
        if points := _earned(game, side, (o for o in plan(game).victory.objective if o.each_turn)):
            game[_BANKED.of(side)] += points
            game.emit(_SCORED, "victory.points", side=side, points=points)
    _stop_if_won(game, "phase")
    _stop_if_won(game, "turn")


@rule("victory", "After the last turn, the lead in points gives the winner and the level")
def judge(game: Game) -> None:
    """The last step."""
    _stop_if_won(game, "end")
    for side in game.sides:
        _tell_score(game, side)
    victory = plan(game).victory
    first, second = sorted(game.sides, key=lambda side: -score(game, side))[:2]
    lead = score(game, first) - score(game, second)
    levels = victory.levels or {"victory": 0}
    if reached := [level for level, least in levels.items() if lead >= least and lead > 0]:
        _finish(game, first, max(reached, key=levels.__getitem__), "victory")
    _finish(game, victory.tie, "victory", "victory")


def scores(game: Game) -> dict[str, Points]:
    return {side: score(game, side) for side in game.sides}


def status(game: Game) -> dict[str, str]:
    lines = {"Score": ", ".join(f"{side.title()} {say(score(game, side))}" for side in game.sides)}
    return lines | ({"Weather": game[WEATHER].replace("_", " ")} if game[WEATHER] else {})
