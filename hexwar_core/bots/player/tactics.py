"""The small decisions around a combat, and where a unit comes on."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from hexwar_core.bots.player.maps import distances, hex_at, indices
from hexwar_core.bots.player.sandbox import has_slot
from hexwar_core.bots.player.threats import Threats
from hexwar_core.bots.player.values import Values
from hexwar_core.bots.toolkit import best_action
from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.verbs import DONE, JOIN, RESOLVE, RETREAT, SELECT, TARGET, TRADE
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import attacks as rules
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.combat import with_origins
from hexwar_core.rules.parts import Game
from hexwar_core.rules.stacking import has_room
from hexwar_core.rules.zones import zones_against

_HOPELESS = -0.3
"""An attack whose odds promise less than this is not worth a forecast."""


class Gathering(NamedTuple):
    """An attack that is being declared."""

    targets: Sequence[Hex]
    attackers: Sequence[Any]
    supporters: Sequence[Any]


def attack_on_hex(
    values: Values, game: Game, hex: Hex, aims: Mapping[Any, Hex], rivals: HexSet, is_forced: bool
) -> Combat[Any] | None:
    """The attack on a hex by the units that are not aimed at another of the `rivals`."""
    able = list(rules.able_to_attack(game, rules.ready_units(game), hex))
    units = [unit for unit in able if aims.get(unit, hex) == hex or aims[unit] not in rivals]
    units = sorted(units or able * is_forced, key=lambda unit: -values.attack(game, unit))
    is_wanted = is_forced or hex.label not in values.plan.spare
    return rules.combat_for(game, [hex], units) if units and is_wanted else None


def ranked(
    values: Values, game: Game, hexes: HexSet, aims: Mapping[Any, Hex], *, is_forced: bool
) -> list[Hex]:
    """Those of some hexes that may be worth attacking, the best first."""
    gains = {}
    for hex in hexes:
        if combat := attack_on_hex(values, game, hex, aims, hexes, is_forced):
            gains[hex] = values.gain(game, combat) if combat.defenders else values.hex_worth(hex)
    hopeful = [hex for hex in gains if is_forced or gains[hex] > _HOPELESS]
    return sorted(hopeful, key=lambda hex: -gains[hex])


def next_attacker(
    values: Values,
    game: Game,
    actions: Actions,
    gathered: Gathering,
    force: Sequence[Any],
    aims: Mapping[Any, Hex],
) -> Action | None:
    if action := actions.first(JOIN, force):
        return action
    finish = actions.find(RESOLVE) or actions.find(DONE)
    if not finish:
        strongest = best_action(actions, JOIN, lambda unit: values.attack(game, unit))
        return strongest or best_action(actions, TARGET, lambda hex: -len(game.stack(hex)))
    open_ = rules.open_targets(game) - game.board.set(gathered.targets)
    spare = [u for u in actions.arguments(JOIN) if u not in aims or aims[u] not in open_]
    if spare and gathered.attackers:
        combat, edge = rules.combat_for(game, *gathered), values.facts.odds.edge
        before = edge(game, with_origins(game, combat))
        for unit in spare:
            after = edge(game, with_origins(game, rules.joined_by(game, combat, unit)))
            if before < 8 and after > 1.05 * before:
                return actions.find(JOIN, unit)
    return finish


def pain(values: Values, game: Game, unit: Any) -> float:
    """What the loss of one step costs the side; less than 0 for an enemy's."""
    steps = game.steps(unit)
    cost = values.worth(game, unit) / steps * (1.2 if steps == 1 else 1)
    return cost if unit in game.friends(values.side) else -cost


def trade(
    values: Values, game: Game, actions: Actions, units: Sequence[Any], hexes: int
) -> Action | None:
    if units[0] not in game.friends(values.side):
        return best_action(actions, TRADE, lambda traded: traded)
    worth = max(values.prize_at[game.hex(unit)] for unit in units)
    can_pay = sum(map(game.steps, units)) > hexes
    if can_pay and worth > 1.5 * hexes * values.step_worth(game, units):
        return actions.find(TRADE, hexes)
    return best_action(actions, TRADE, lambda traded: -traded)


def retreat(values: Values, game: Game, actions: Actions, units: Sequence[Any]) -> Action | None:
    side = units[0].side
    zones, enemy = zones_against(game, side), game.enemy_hexes(side)
    is_ours = side in game.team(values.side)
    facts = values.enemy_facts if is_ours else values.facts

    def safety(hex: Hex) -> float:
        cover = facts.terrain.cover[hex] if facts.has_odds else 1
        pressed = len(game.board.within(hex, 1) & enemy) + len(game.board.within(hex, 2) & enemy)
        company = 0.5 * bool(game.stack(hex)) if has_room(game, units, hex) else -4
        worth = min(3, values.hex_worth(hex)) + cover + company - pressed / 2 - 6 * (hex in zones)
        return float(worth if is_ours else -worth)

    return best_action(actions, RETREAT, safety) or actions.find(DONE)


def advance(
    values: Values, threats: Threats, game: Game, actions: Actions, target: Hex
) -> Action | None:
    held, there = values.hints.held(game, values.side), game.stack(target)
    taking = values.prize_at[target] * (target not in held and not there)
    waiting = threats.exposure(game, target, there) if there or target in held else 0

    def gain(unit: Any) -> float:
        here = game.hex(unit)
        stack = game.stack(here)
        rest = [other for other in stack if other is not unit]
        before = waiting + threats.exposure(game, here, stack)
        after = threats.exposure(game, target, [*there, unit]) + threats.exposure(game, here, rest)
        leaving = values.prize_at[here] * (here not in held and not rest)
        nearer = (values.near_prize[target] - values.near_prize[here]) / (1 + len(there))
        is_troops = values.role(unit) == "troops"
        return float(taking - leaving + nearer * is_troops + before - after - 0.01)

    gains = {
        unit: gain(unit) if target in values.hints.bounds(game, unit) else -inf
        for unit in actions.arguments(SELECT)
    }
    best = best_action(actions, SELECT, gains.__getitem__)
    return best if best and gains[best.argument] > 0 else actions.find(DONE) or best


def entry_hex(values: Values, game: Game, unit: Any, hexes: HexSet) -> Hex:
    """Where a unit sets up or arrives: in or near a prize, under cover, and not alone if weak."""
    at, board, table = indices(hexes), game.board, values.facts.sandbox.table
    mobility, errand = values.hints.marching(table, unit), values.hints.errand(game, unit)
    prizes = [(errand.hexes, 1.0)] if errand else [(p.hexes, p.worth) for p in values.prizes]
    held, is_troops = values.hints.held(game, values.side), values.role(unit) == "troops"
    prizes = prizes or [(game.enemy_hexes(values.side) or hexes, 1)]
    worths = np.array([[worth * (0.5 if goal <= held else 1)] for goal, worth in prizes])
    merits = (worths / (4 + np.array([distances(mobility, goal)[at] for goal, _ in prizes]))).sum(0)
    merits = 4 * merits / (merits.max() + 1e-9)
    if values.facts.has_odds:
        merits += 0.3 * np.minimum(values.enemy_facts.terrain.cover[at], 3)
    if has_slot(game, "zones"):
        merits[at.searchsorted(indices(zones_against(game, values.side) & hexes))] -= 1
    manned = game.hexes_of(
        game.group(u for u in game.units_in(hexes) if values.role(u) == "troops")
    )
    if is_troops:
        empty = indices(hexes - manned)
        merits[at.searchsorted(empty)] += 2 * (values.prize_at[empty] > 0)
    for hex in game.occupied() & hexes:
        company = (0.5 if hex not in manned else -0.2) if is_troops else 1.0 * (hex in manned)
        company += values.weights.gather * (is_troops or hex in manned)
        merits[at.searchsorted(hex)] += company if has_room(game, [unit], hex) else -9
    best = np.argsort(-merits.round(9), kind="stable")[:4]
    return hex_at(board, at[max(best, key=lambda n: merits[n] + 0.1 * values.whim(unit, at[n]))])
