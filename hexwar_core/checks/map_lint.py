"""The map check: mistakes in a map that load without complaint, and spoil the game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hexwar_core.bots.lookup import assign, seat
from hexwar_core.engine.formatting import say
from hexwar_core.engine.pieces import Unit
from hexwar_core.errors import HexwarError
from hexwar_core.gamefile.components import Charts
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.mobility import Mobility
from hexwar_core.match.loop import ask
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.shared_rules import reachable
from hexwar_core.render.painter import OBJECTIVES

_DECISIONS = 20_000
"""How far a scenario is played to see where its reinforcements arrive."""


@dataclass
class Survey:
    """What is wrong with a map, and what is only odd: a sentence each."""

    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def survey_board(board: Board) -> Survey:
    """What the map alone shows."""
    found, left, parts = Survey(), board.all, []
    while left:
        parts.append(board.within(left[0], len(board.all)))
        left -= parts[-1]
    for part in sorted(parts, key=len)[:-1]:
        found.warnings.append(f"{len(part)} of the hexes, from {part[0]}, touch no others.")
    for kind in dict.fromkeys(route.kind for route in board.routes):
        ends = {
            hex
            for hex in board.along(kind)
            if sum(kind in board.links(hex, other) for other in hex.neighbours) == 1
        }
        for a, b in sorted((end, x) for end in ends for x in ends.intersection(end.neighbours)):
            if a < b and kind not in board.links(a, b):
                found.warnings.append(
                    f"A {kind} ends in {a} and another in {b}, and they do not join."
                )
    return found


def survey(game: Game, scenario: str | None = None, seed: int = 1) -> Survey:
    """The board, and each scenario's units and objectives on it."""
    found = survey_board(game.board)
    names = game.scenarios if scenario is None else [game.scenario(scenario).name]
    by_scenario = {name: list(_play_through(game, name, seed)) for name in names}
    # The region of objectives serves every scenario, and one may use only part of the map.
    everywhere = set.intersection(*({hex for hex, _ in faults} for faults in by_scenario.values()))
    for name, faults in by_scenario.items():
        for hex, text in faults:
            if hex is None or hex in everywhere or isinstance(game.charts, Charts):
                found.problems.append(f"{name}: {text}")
    if not (known := _mobilities_of(game)):
        found.warnings.append("The game has no Mobility, so units and objectives are not checked.")
    for route in game.board.routes if known else ():
        for hex in route.hexes:
            if all(each.costs.terrain[hex.terrain] is None for each in known):
                found.warnings.append(f"A {route.kind} runs through {hex}, which is {hex.terrain}.")
    found.problems = list(dict.fromkeys(found.problems))
    found.warnings = list(dict.fromkeys(found.warnings))
    return found


def _mobilities_of(game: Game) -> list[Mobility]:
    return [each for each in reachable([game.charts], {}) if isinstance(each, Mobility)]


def _play_through(game: Game, scenario: str, seed: int) -> Iterator[tuple[Hex | None, str]]:
    """Each fault, with its hex if it is an objective out of reach."""
    first, charts = dict[Unit, Hex](), game.charts
    try:
        state = game.start(scenario, seed, events=())
        players, seen = seat(game, assign(game, "random"), seed), 0
        while True:
            table = state.game
            if fresh := table._position.on_map & ~seen:
                seen |= fresh
                for unit in (unit for unit in table.units() if unit not in first):
                    first[unit] = table.hex(unit)
            if not state.to_act or state.decisions > _DECISIONS or len(first) == len(game.units):
                break
            state.apply(ask(players[state.to_act], state))
    except HexwarError as error:
        yield None, f"play stopped before every unit was placed: {error}"
    reached = dict.fromkeys((unit.side for unit in first), game.board.none)
    if not (known := _mobilities_of(game)):
        return
    starts = defaultdict[tuple[str, Mobility], list[Hex]](list)
    for unit, hex in first.items():
        # Only a game file says which of them a unit uses.
        mobilities = [charts.mobility[unit.type, ()]] if isinstance(charts, Charts) else known
        if not any(hex in mobility.passable for mobility in mobilities):
            where = f"{say(hex)}, which is {hex.terrain}"
            yield None, f"{unit.name} starts in {where}: it may not be there."
            continue
        for mobility in mobilities:
            starts[unit.side, mobility].append(hex)
    for (side, mobility), stands in starts.items():
        reached[side] |= mobility.flood(game.board.set(stands), game.board.all)
    for hexes, sides in _objectives(game, scenario):
        teams = {game.team(side) for side in sides if side in reached}
        for hex in hexes:
            if cut_off := [t[0] for t in teams if not any(hex in reached.get(s, ()) for s in t)]:
                who = " or ".join(sorted(cut_off))
                what = f"the objective {say(hex)} ({hex.terrain})"
                yield hex, f"no unit of {who} can ever reach {what}."


def _objectives(game: Game, scenario: str) -> Iterator[tuple[HexSet, Sequence[str]]]:
    """The hexes that decide the game, each with the sides that want them."""
    if hexes := game.scenario(scenario).victory_hexes:
        yield game.board.set(hexes), game.sides
        return
    if not isinstance(charts := game.charts, Charts):
        yield game.board.regions.get(OBJECTIVES, game.board.none), game.sides
        return
    victory = charts.plans[game.scenario(scenario).base].victory
    for each in victory.objective:
        yield charts.zones[each.where], [each.side] if each.side else game.sides
    for condition in victory.condition:
        if condition.holds and condition.count is None:
            yield charts.zones[condition.holds], [condition.side]
