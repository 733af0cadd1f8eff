"""What the bot thinks that units, hexes and attacks are worth. A step is worth about 3."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

from hexwar_core.api import Board, DistanceMap, Hex, HexSet, held_by, stock

from ..components import Game, opening
from ..counters import Counter, is_artillery, is_hq, is_rommel
from ..odds import cover, hexside_factor
from ..table import COMBAT, odds_column
from ..units import condition

_FARTHEST = 90
_HQ_WORTH = 12.0
_FACE_DOWN_DEFENCE = 3.0


circle = lru_cache(16384)(Board.within)
"""The bot asks about the same few centres again and again."""

_distance_map = lru_cache(64)(DistanceMap)


class Prospect(NamedTuple):
    """What one column does, on average, to a defence of so many steps."""

    defender_steps: float
    attacker_steps: float
    clears: float


class Knowledge:
    """What stays the same all game: the table's averages, distances, and this bot's tastes."""

    def __init__(self, game: Game, whim: Callable[..., float]) -> None:
        self.whim = whim
        self.points = {game.charts.tobruk: 3} if opening(game).tobruk_scores else {}
        for hex, points in opening(game).objectives.items():
            self.points[hex] = self.points.get(hex, 0) + points
        table = COMBAT.data(game)

        @cache
        def prospect(column: int, steps: int) -> Prospect:
            return Prospect(
                table.mean(column, lambda r: min(r.defender.steps, steps)),
                table.mean(column, lambda r: r.attacker.steps + r.attacker.retreat / 2),
                table.mean(column, lambda r: r.defender.steps >= steps or r.defender.retreat > 0),
            )

        @cache
        def shelling(column: int) -> tuple[float, float]:
            """The steps that a barrage column takes on average, and its chance of a DG."""
            mean = game.charts.barrage.mean
            return mean(column, lambda r: r.steps), mean(column, lambda r: r.disorganizes)

        self.prospect, self.shelling = prospect, shelling
        self.even_odds = odds_column(game, 1, 1)
        self.column = cache(lambda a, d: odds_column(game, Fraction(a), Fraction(d)))
        self.distance_to = partial(_distance_map, game.charts.mobility, limit=_FARTHEST)
        self.nearest_prize: Callable[[Hex], int] = cache(
            lambda hex: min(map(hex.distance, self.points))
        )


class Defence(NamedTuple):
    strength: float
    steps: int
    step_worth: float
    shift: int


def is_striker(unit: Counter) -> bool:
    """Whether a unit belongs to the mobile force, which is too good to sit in a garrison."""
    return unit.exploits and unit.attack[-1] >= 3


def step_worth(game: Game, unit: Counter) -> float:
    """What the unit's next step is worth."""
    if is_hq(unit):
        return _HQ_WORTH
    steps = game.steps(unit)
    worth = (unit.strength(steps) - unit.strength(steps - 1)) * 0.6 + unit.barrage * 0.5
    return worth + (1 if steps == 1 else 0)


class Judgement:
    """One side's reading of the position as it stands."""

    def __init__(self, game: Game, side: str, knowledge: Knowledge) -> None:
        self.game, self.side, self.knowledge = game, side, knowledge
        self.enemy = game.opponent(side)
        self.turns_left = game.scenario.last_turn - game.turn
        self.last_word = not self.turns_left and side == game.sides[-1]
        """Whether the enemy will never move again, so that nothing needs guarding."""
        self._known: dict[Counter, tuple[float, float]] = {}
        self._point: float = 8 + 50 / (1 + self.turns_left) ** 1.5

    def _strengths(self, unit: Counter) -> tuple[float, float]:
        if unit not in self._known:
            game, factor = self.game, float(condition(self.game, unit))
            attack, defence = stock.printed_attack(game, unit), stock.printed_defence(game, unit)
            self._known[unit] = attack * factor, defence * factor
        return self._known[unit]

    def attack(self, unit: Counter) -> float:
        return self._strengths(unit)[0]

    def defence(self, unit: Counter) -> float:
        return self._strengths(unit)[1]

    @cached_property
    def supplied(self) -> HexSet:
        troops = self.game.friends(self.side) - self.game.such_that(is_rommel)
        return stock.supplied_hexes(self.game, troops[0])

    def hex_worth(self, hex: Hex) -> float:
        """A victory point matters more as the chances to win it back run out."""
        return self.knowledge.points.get(hex, 0) * self._point

    def prizes(self) -> list[Hex]:
        """The victory hexes and Tobruk."""
        return list(self.knowledge.points)

    def holds(self, hex: Hex) -> bool:
        return hex in held_by(self.game, self.side)

    def defence_of(self, hex: Hex) -> Defence:
        game, stack = self.game, self.game.stack(hex)
        units, unknown = [unit for unit in stack if not is_rommel(unit)], game.face_down(hex)
        strength = sum(map(self.defence, units)) + unknown * _FACE_DOWN_DEFENCE
        worth = [step_worth(game, unit) for unit in units] or [0.0]
        return Defence(
            strength * float(cover(game, hex, stack[0].side).defence),
            sum(map(game.steps, units)) + unknown,
            sum(worth) / len(worth),
            any(map(is_hq, units)) + any(map(is_rommel, stack)),
        )

    def punch(self, unit: Counter, origin: Hex, target: Hex) -> float:
        """A unit's attack strength from one hex into another."""
        return self.attack(unit) * float(hexside_factor(self.game, origin, target))

    def column(self, attack: float, defence: Defence, shift: int = 0) -> int:
        base = self.knowledge.column(attack, defence.strength)
        shift += self.game.options.combat.shift - defence.shift
        return COMBAT.data(self.game).clamp(base + shift)

    def gain(
        self, target: Hex, column: int, defence: Defence, attackers: Sequence[Counter]
    ) -> float:
        """The expected profit of an attack on this column."""
        prospect = self.knowledge.prospect(column, defence.steps)
        own_step = step_worth(self.game, max(attackers, key=self.attack))
        return (
            prospect.defender_steps * defence.step_worth
            - prospect.attacker_steps * own_step
            + prospect.clears * (self.hex_worth(target) + 1)
        )

    def power(self, units: Iterable[Counter]) -> float:
        """Fighting strength, attack and defence averaged."""
        return sum([sum(self._strengths(unit)) for unit in units if not is_artillery(unit)]) / 2
