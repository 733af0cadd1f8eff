"""What a position is worth to a side, and which hexes are worth going for."""

from typing import Any, cast

from hexwar_core.engine.play import Play
from hexwar_core.grid.board import HexSet
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.game import Game
from hexwar_core.rules.control import held_by

_MARGIN_WEIGHT = 0.1
"""The weight of a finished game's margin, so that a narrow loss beats a rout."""

WON = 1 - _MARGIN_WEIGHT

_FEW_POINTS = 2
"""Keeps the first point scored from counting as the whole game."""


def worth(game: Play[Any], side: str) -> float:
    """From 0 to 1."""
    evaluate = _definition(game).evaluate or _evaluate
    standing, result = min(max(float(evaluate(game, side)), 0), 1), game._position.result
    if result is None:
        return standing
    points = 0.5 if result.winner is None else result.winner in game.team(side)
    return WON * points + _MARGIN_WEIGHT * standing


def objectives(game: Play[Any]) -> HexSet:
    own = _definition(game).objectives
    return own(game) if own else _held(game, game.sides)


def holdings(game: Play[Any], side: str) -> HexSet:
    """A team's hexes: those that it holds or, in a game where none is held, stands in."""
    return _held(game, game.team(side)) if _held(game, game.sides) else game.friendly_hexes(side)


def _held(game: Play[Any], sides: tuple[str, ...]) -> HexSet:
    hexes = game.board.none
    for side in sides:
        hexes |= held_by(game, side)
    return hexes


def _evaluate(game: Play[Any], side: str) -> float:
    """The mean of a team's shares of the strength on the map, the objectives and the score."""
    friends, strength = game.friends(side), [0.5, 0.5]
    for unit in game.units():
        strength[unit in friends] += unit.strength(game.steps(unit))
    prizes, enemy = objectives(game), game.opponent(side)
    mine, theirs = holdings(game, side), holdings(game, enemy)
    lead = (len(prizes & mine) - len(prizes & theirs)) / max(len(prizes), 1)
    shares = [strength[True] / sum(strength), (1 + lead) / 2]
    if (score := _definition(game).score) is not None:
        points = score(game)
        own, other = float(points[side]), float(points[enemy])
        shares.append((1 + (own - other) / (abs(own) + abs(other) + _FEW_POINTS)) / 2)
    return sum(shares) / len(shares)


def _definition(game: Play[Any]) -> GameDefinition:
    return cast("Game", game._ruleset)._definition
