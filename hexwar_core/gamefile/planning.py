"""The classic bot's plan for one movement phase: garrisons, then assaults, then the march."""

from collections.abc import Callable, Sequence

from hexwar_core.bots.toolkit import DistanceMap, ThreatMap
from hexwar_core.gamefile.attacks import must_attack
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.judgement import Judgement
from hexwar_core.gamefile.movement import exit_hexes, exits
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.attacks import combat_for, may_attack
from hexwar_core.rules.movement import destinations
from hexwar_core.rules.stacking import has_room
from hexwar_core.rules.supply import supplied_hexes

_FAR = 200
_WORTH_TRYING = 0.05
_MOST_ATTACKERS = 8
_CAUTION = 0.25
_HASTE = 0.6


class Planner:
    """It moves the units on the side's private copy of the game, so each order sees the last.

    Attributes:
        orders: Each unit that is to move, in order, with its hex and whether it leaves the map.
    """

    def __init__(
        self, game: Game, judgement: Judgement, whim: Callable[..., float], units: Sequence[Counter]
    ) -> None:
        self.game, self.judgement, self.whim = game, judgement, whim
        self.side, self.free = judgement.side, list(units)
        self.orders: list[tuple[Counter, Hex, bool]] = []
        self._enemy = game.enemy_hexes(self.side)
        self._contact = game.board.within(self._enemy, 1)
        self._maps: dict[tuple[str, HexSet], DistanceMap] = {}
        self._reach: dict[Counter, HexSet] = {}
        self._threat = ThreatMap(game.board)
        for unit in game.units() - game.friends(self.side):
            near = game.charts.mobility[unit.type, ()].reach(game.hex(unit), unit.move).hexes
            self._threat.add(game.board.within(near, 1), round(unit.attack[game.steps(unit) - 1]))

    def plan(self) -> None:
        game = self.game
        before = {unit: game.hex(unit) for unit in self.free}
        self._reach = {unit: self._hexes(unit) for unit in self.free}
        self._leave()
        self._garrison()
        while self._assault():
            pass
        for unit in sorted(self.free, key=lambda unit: self._distance(unit, game.hex(unit))):
            if unit in self.free:
                self._order(unit, self.best_hex(unit, self._hexes(unit)))
        for unit, hex in before.items():
            game.put(unit, hex)

    def _hexes(self, unit: Counter) -> HexSet:
        return destinations(self.game, unit) | self.game.board.set([self.game.hex(unit)])

    def _fits(self, unit: Counter, hex: Hex) -> bool:
        game = self.game
        return hex == game.hex(unit) or has_room(game, [unit], hex)

    def _order(self, unit: Counter, hex: Hex, leaves: bool = False) -> None:
        if leaves or hex != self.game.hex(unit):
            self.orders.append((unit, hex, leaves))
        self.game.put(unit, "planned exit" if leaves else hex)
        self.free.remove(unit)

    def _wants_out(self, unit: Counter) -> bool:
        pays = self.judgement.exits * unit.points > self.judgement.worth(self.game, unit) / 3
        return pays and bool(exit_hexes(self.game, unit))

    def _leave(self) -> None:
        for unit in list(self.free):
            if self._wants_out(unit) and (hexes := exits(self.game, unit)):
                self._order(unit, hexes[0], leaves=True)

    def _garrison(self) -> None:
        """Put a unit in each empty prize that is to be had, or that the enemy could take."""
        game, prizes, wanted = self.game, self.judgement.prizes, self.judgement.wanted(self.game)
        for hex in sorted(prizes, key=lambda hex: -prizes[hex]):
            able = [u for u in self.free if hex in self._reach[u] and self._fits(u, hex)]
            guarded = any(unit not in self.free for unit in game.stack(hex))
            if able and not guarded and (hex in wanted or self._threat[hex]) and prizes[hex] > 0.2:
                self._order(max(able, key=lambda unit: self._as_guard(unit, hex)), hex)

    def _as_guard(self, unit: Counter, hex: Hex) -> tuple[bool, float]:
        defence = float(unit.defence[self.game.steps(unit) - 1])
        return self.game.hex(unit) == hex, defence if self._threat[hex] else -defence

    def _assault(self) -> bool:
        """Order the best attack that the free units can make, if one is worth it."""
        options = [self._gather(target) for target in self._enemy]
        gain, target, posts = max(options, key=lambda option: option[0], default=(0, None, []))
        if target is None or gain < _WORTH_TRYING:
            return False
        for unit, hex in posts:
            self._order(unit, hex)
        self._enemy -= self.game.board.set([target])
        return True

    def _gather(self, target: Hex) -> tuple[float, Hex, list[tuple[Counter, Hex]]]:
        game, around = self.game, self.game.board.ring(target, 1)
        near = [unit for unit in self.free if self._reach[unit] & around]
        near.sort(key=lambda unit: -unit.attack[game.steps(unit) - 1])
        before = {unit: game.hex(unit) for unit in near}
        posts: list[tuple[Counter, Hex]] = []
        best, size = 0.0, 0
        for unit in near:
            hexes = [hex for hex in self._reach[unit] & around if self._fits(unit, hex)]
            if not hexes or len(posts) == _MOST_ATTACKERS:
                continue
            hex = min(hexes, key=lambda hex: self._as_post(hex, target, [h for _, h in posts]))
            game.put(unit, hex)
            if not may_attack(game, unit, target):
                game.put(unit, before[unit])
                continue
            posts.append((unit, hex))
            # A compulsory attack drags in the other enemies that its units touch.
            dragged = {t for u, h in posts for t in h.neighbours if self._binds(u, t)} - {target}
            combat = combat_for(game, [target], [unit for unit, _ in posts])
            gain = self.judgement.gain(game, combat) - 0.03 * len(posts) - 0.35 * len(dragged)
            if gain > best:
                best, size = gain, len(posts)
        for unit, _ in posts:
            game.put(unit, before[unit])
        return best, target, posts[:size]

    def _binds(self, unit: Counter, hex: Hex) -> bool:
        return hex in self._enemy and must_attack(self.game, unit, hex)

    def _as_post(self, hex: Hex, target: Hex, taken: Sequence[Hex]) -> tuple[float, ...]:
        """Lowest for a hex with no river to cross, few other enemies, and far from the others."""
        crossing = self.game.board.hexside(hex, target) is not None
        others = sum(each in self._enemy for each in hex.neighbours)
        apart = min(map(hex.distance, taken), default=0)
        return crossing, others, -apart, -self._cover(hex), self.whim("post", hex, self.game.turn)

    def _cover(self, hex: Hex) -> float:
        terrain = self.game.charts.terrain[hex.terrain]
        return max(0.1, float(terrain.defence) - terrain.shift / 2 + abs(terrain.modifier) / 4)

    def _goals(self, unit: Counter) -> HexSet:
        game, judgement = self.game, self.judgement
        if self._wants_out(unit):
            return exit_hexes(game, unit)
        threatened = [hex for hex in judgement.prizes if self._threat[hex]]
        goals = game.board.set([*judgement.wanted(game), *threatened])
        if goals:
            return goals
        leaving = any(way.side != self.side for way in game.charts.settings.exit)
        if judgement.prizes and not leaving:
            return game.board.set(judgement.prizes)
        return game.enemy_hexes(self.side)

    def _distance(self, unit: Counter, hex: Hex, goals: HexSet | None = None) -> float:
        goals = self._goals(unit) if goals is None else goals
        if not goals:
            return 0
        if (unit.type, goals) not in self._maps:
            mobility = self.game.charts.mobility[unit.type, ()]
            self._maps[unit.type, goals] = DistanceMap(mobility, goals, _FAR)
        return self._maps[unit.type, goals][hex]

    def best_hex(self, unit: Counter, hexes: HexSet) -> Hex:
        """The hex that best trades progress against danger, for a unit that is not attacking."""
        game, prizes, goals = self.game, self.judgement.prizes, self._goals(unit)
        wanted, worth = self.judgement.wanted(game), self.judgement.worth(game, unit)
        own = unit.defence[max(1, game.steps(unit)) - 1]
        here = game.where(unit)
        compulsory = game.options.combat.mode == "compulsory"
        supply, supplied = game.charts.settings.supply, game.board.all
        if supply and game.options.supply.enabled:
            supplied = supplied_hexes(game, unit)

        def merit(hex: Hex) -> float:
            friends = [other for other in game.stack(hex) if other is not unit]
            defence = float(own + sum(other.defence[game.steps(other) - 1] for other in friends))
            odds = self._threat[hex] / max(0.5, defence * self._cover(hex))
            value = -_HASTE * self._distance(unit, hex, goals) / max(1, float(unit.move))
            value -= _CAUTION * worth * min(odds, 4) / 4
            if hex in self._contact:
                value -= worth * (0.7 if compulsory or unit.range > 1 else 0.1)
            if supply and hex not in supplied:
                value -= worth * (1 if supply.attrition else 0.15)
            if hex in prizes and (hex in wanted or not friends):
                value += prizes[hex] * (1 if hex in wanted or self._threat[hex] else 0.1)
            return value + 0.02 * (1 if hex == here else self.whim(unit, hex, game.turn))

        return max(hexes, key=merit)
