"""Points, sudden death and the verdict."""

from collections.abc import Iterator

from hexwar_core.engine.events import EventType
from hexwar_core.engine.formatting import say, title_case
from hexwar_core.engine.pieces import DESTROYED, Result, Var
from hexwar_core.engine.rules import rule
from hexwar_core.gamefile.components import Game, plan
from hexwar_core.gamefile.conditions import WEATHER, assume_weather
from hexwar_core.gamefile.forces import REBUILT
from hexwar_core.gamefile.movement import EXITED
from hexwar_core.gamefile.settings import Objective, VictoryCondition
from hexwar_core.grid.mobility import Points
from hexwar_core.rules import victory
from hexwar_core.rules.control import give, held_by
from hexwar_core.rules.ground import take_hexes
from hexwar_core.rules.parts import Part, override

VICTORY = Part(
    "victory",
    victory.judge,
    not_lent="its objectives are hexes of its own map",
    not_borrowed="another game's objectives are not on its map",
)

_BANKED: Var[Points] = Var("banked", 0)
_TALLIED = EventType("tallied", "{side:title} points: {points}")
_SCORED = EventType("scored", "{side:title} scores {points} for its objectives")


def prepare(game: Game) -> None:
    assume_weather(game)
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


@override(victory.score)
def score(game: Game, side: str) -> Points:
    return sum(sources(game, side).values())


@rule("victory.sources", "Points come from objectives, enemy losses and exits")
def sources(game: Game, side: str) -> dict[str, Points]:
    terms = plan(game).victory
    at_the_end = (each for each in terms.objective if not each.each_turn)
    return {
        "to start with": terms.start.get(side, 0),
        "for objectives": game[_BANKED.of(side)] + _earned(game, side, at_the_end),
        "for units destroyed": terms.losses * _destroyed_by(game, side),
        "for units exited": terms.exits * _exited(game, side),
    }


@override(victory.log_score)
def log_score(game: Game) -> None:
    for side in game.sides:
        points_for = sources(game, side)
        points_for["by special rules"] = victory.score(game, side) - sum(points_for.values())
        if parts := [f"{say(points)} {source}" for source, points in points_for.items() if points]:
            game.emit(_TALLIED, "victory.points", side=side, points=", ".join(parts))


def _is_met(game: Game, condition: VictoryCondition) -> bool:
    side = condition.side
    if condition.holds:
        hexes = game.charts.zones[condition.holds]
        if len(hexes & held_by(game, side)) < (condition.count or len(hexes)):
            return False
    return (
        _destroyed_by(game, side) >= condition.destroys
        and _exited(game, side) >= condition.exits
        and (not condition.score or victory.score(game, side) >= condition.score)
    )


@override(victory.outright_winner)
def outright_winner(game: Game, when: str) -> str | None:
    """The first condition listed that is met wins."""
    for condition in plan(game).victory.condition:
        if condition.when == when and _is_met(game, condition):
            return condition.side
    return None


@rule("phase.end", "Sudden death is tested as each phase ends")
def end_phase(game: Game) -> None:
    """A step that tests for sudden death."""
    _occupy(game)
    victory.stop_if_won(game, "phase")


def end_turn(game: Game) -> None:
    """A step that scores the objectives that pay each turn, and tests for sudden death."""
    _occupy(game)
    for side in game.sides:
        if points := _earned(game, side, (o for o in plan(game).victory.objective if o.each_turn)):
            game[_BANKED.of(side)] += points
            game.emit(_SCORED, "victory.points", side=side, points=points)
    victory.stop_if_won(game, "phase")
    victory.stop_if_won(game, "turn")


@override(victory.final_result)
def final_result(game: Game) -> Result:
    terms = plan(game).victory
    return victory.by_lead(game, terms.levels or {"victory": 0}, terms.tie)


def status(game: Game) -> dict[str, str]:
    points = victory.scores(game).items()
    lines = {"Score": ", ".join(f"{title_case(side)} {say(n)}" for side, n in points)}
    return lines | ({"Weather": game[WEATHER].replace("_", " ")} if game[WEATHER] else {})
