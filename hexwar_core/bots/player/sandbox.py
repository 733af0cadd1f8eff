"""Private copies of a game, in which the player puts questions to the rules."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import islice
from statistics import mean
from typing import Any, cast

from hexwar_core.bots.player.hints import Hints
from hexwar_core.engine.pieces import HIDDEN
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.game import Game as LoadedGame
from hexwar_core.rules.attacks import combat_for
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.combat import with_origins
from hexwar_core.rules.ground import mobility
from hexwar_core.rules.parts import Function, Game
from hexwar_core.rules.supply import in_supply
from hexwar_core.rules.units import printed_attack, printed_defence

ASIDE = "set aside"
"""The box of units that are in the way of a question."""


def copy_of(game: Game) -> Game:
    """A copy that may be changed."""
    return game._copy()


def patched(game: Game, wrappers: Mapping[Function, Callable[..., Any]]) -> Game:
    """A copy in which some rules are wrapped, as by `wrap_rule`."""
    other = game._copy()
    other._rules = game._rules
    for rule, wrapper in wrappers.items():
        other._wrap(rule, wrapper)
    other._ruleset = copy(game._ruleset)  # so that copies of the copy have the same rules
    other._ruleset._rules = other._rules
    other._position.detach()
    return other


def loaded(game: Game) -> LoadedGame:
    return cast("LoadedGame", game._ruleset)


def has_slot(game: Game, slot: str) -> bool:
    """Whether the game answers the shared questions of a slot."""
    return slot in _slots(loaded(game))


@lru_cache(8)
def _slots(game: LoadedGame) -> set[str]:
    return {*game.borrowed, *(part.slot for part in game._definition.parts)}


def clear(game: Game, *hexes: Hex) -> None:
    for hex in hexes:
        for unit in game.stack(hex):
            game.put(unit, ASIDE)


def attack_on(game: Game, unit: Any, origin: Hex, target: Hex) -> tuple[Game, Combat[Any]]:
    """A copy in which one unit alone attacks a hex from the next, and that combat."""
    game = copy_of(game)
    clear(game, origin)
    game.put(unit, origin, game.steps(unit) or unit.steps)
    game._position.side = unit.side
    return game, with_origins(game, combat_for(game, [target], [unit]))


class Sandbox:
    """A scenario's empty table. What is learnt on it depends on no game that was played.

    Attributes:
        table: The table, with every unit in supply.
        roles: Each counter's role.
        troops: Each side's troops, the most typical first.
        fighters: Those of them that can both attack and defend.
        typical: The `Unit.strength` of a typical counter.
    """

    def __init__(self, game: Game, hints: Hints) -> None:
        blank = loaded(game)._blank(game.scenario, game.scenario.first_turn)
        table = self.table = patched(blank, {in_supply: lambda *_: True})
        table._position.side, self.hints = table.sides[0], hints
        self.roles = {unit: hints.role(table, unit) for unit in table.counters}
        strengths = {unit: unit.strength(unit.steps) for unit in table.counters}
        self.typical = mean([n for n in strengths.values() if n] or [1])
        self.troops: dict[str, list[Any]] = {}
        for side in table.sides:
            units = [u for u in table.friends(side) if self.roles[u] == "troops" and strengths[u]]
            usual = mean([strengths[unit] for unit in units] or [0])
            self.troops[side] = sorted(units, key=lambda unit: abs(strengths[unit] - usual))
        self.fighters = {
            side: [u for u in units if printed_attack(table, u) and printed_defence(table, u)]
            for side, units in self.troops.items()
        }

    def open_ground(self) -> Hex:
        """A hex of the commonest terrain, with as little as may be around it."""
        board, units = self.table.board, [u for each in self.troops.values() for u in each[:1]]
        hexes = board.all
        for unit in units:
            hexes = hexes & mobility(self.table, unit).passable or hexes
        hexes &= board.terrain(max(board.terrains, key=lambda t: len(board.terrain(t) & hexes)))
        odd = (board.all - hexes) | board.set(hex for pair in board.hexsides for hex in pair)
        odd |= board.set(hex for hex in hexes if hex.name or len(hex.neighbours) < 6)
        for radius in (0, 1, 2):
            hexes = hexes - board.within(odd, radius) or hexes
        return hexes[len(hexes) // 2]

    def stage(
        self, attackers: Sequence[Any], origin: Hex, defenders: Sequence[Any], target: Hex
    ) -> tuple[Game, Combat[Any]]:
        """A table with only these units on it, and their combat."""
        game = copy_of(self.table)
        game._position.side = attackers[0].side
        for units, hex in ((attackers, origin), (defenders, target)):
            for unit in units:
                game.put(unit, hex)
        return game, with_origins(game, combat_for(game, [target], attackers))

    def with_guesses(self, game: Game, side: str) -> Game:
        """A view with a typical unit in place of each enemy counter that lies face down."""
        if not game._position.face_down:
            return game
        game, unknown = copy_of(game), game.in_box(HIDDEN)
        spare = (unit for unit in self.troops[game.opponent(side)] if unit in unknown)
        for hex, count in sorted(game._position.face_down.items()):
            steps = self.hints.hidden_steps(game, hex)  # if given, one unit stands for them all
            for unit in islice(spare, count if steps is None else min(1, steps)):
                game.put(unit, hex, steps)
        game._position.face_down = {}
        return game
