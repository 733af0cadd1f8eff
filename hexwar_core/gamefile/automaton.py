"""The side that the rules play in a solitaire game, by fixed priorities and with no memory."""

from collections.abc import Mapping
from typing import Any

from hexwar_core.bots.toolkit import DistanceMap, best_action
from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.rules import rule
from hexwar_core.engine.verbs import DONE, END, JOIN, LOSE, MOVE, RESOLVE, RETREAT, TARGET
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.movement import DEPART
from hexwar_core.gamefile.settings import AutomatonSettings
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import attacks, battle
from hexwar_core.rules.control import held_by
from hexwar_core.rules.ground import mobility

_FAR = 500


def _orders(game: Game) -> AutomatonSettings:
    assert game.charts.settings.automaton is not None
    return game.charts.settings.automaton


def _goals(game: Game) -> HexSet:
    side, goal = _orders(game).side, _orders(game).goal
    wanted = game.charts.zones[goal] - held_by(game, side) if goal else game.board.none
    return wanted or game.enemy_hexes(side)


def _march(game: Game, actions: Actions, unit: Counter) -> Action | None:
    distance = DistanceMap(mobility(game, unit), _goals(game), _FAR)
    best = best_action(actions, MOVE, lambda hex: -distance[hex])
    is_nearer = best and distance[best.hex] < distance[game.hex(unit)]
    leave = best_action(actions, DEPART, lambda hex: 0)
    return leave or (best if is_nearer else actions.find(DONE))


def _odds(game: Game, target: Hex) -> float:
    units = list(attacks.able_to_attack(game, attacks.ready_units(game), target))
    combat = attacks.combat_for(game, [target], units)
    return float(battle.attack_total(game, combat) / (battle.defence_total(game, combat) or 0.01))


def _target(game: Game, actions: Actions) -> Action | None:
    best = best_action(actions, TARGET, lambda hex: _odds(game, hex))
    is_worth_it = best and _odds(game, best.hex) >= _orders(game).odds
    return best if is_worth_it else actions.find(END) or best


@rule(
    "automaton",
    "The automaton marches on its goal, attacks with all it has, and gives up its weakest units",
)
def automaton(game: Game, kind: str, actions: Actions, context: Mapping[str, Any]) -> Action:
    """Its answer to a decision. To one that it does not know, it is the first action."""
    side, choice = _orders(game).side, None
    if kind == "destination":
        choice = _march(game, actions, context["unit"])
    elif kind == "target":
        choice = _target(game, actions)
    elif kind == "attackers":
        joining = best_action(actions, JOIN, lambda unit: 0)
        choice = joining or actions.find(RESOLVE) or actions.find(DONE)
    elif kind in ("loss", "exchange"):
        choice = best_action(
            actions, LOSE, lambda u: u.strength(game.steps(u)) * (-1 if u.side == side else 1)
        )
    elif kind == "retreat":
        enemy = game.enemy_hexes(side)
        choice = best_action(actions, RETREAT, lambda hex: min(map(hex.distance, enemy), default=0))
    return choice or actions[0]
