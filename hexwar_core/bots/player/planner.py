"""The plan for one movement phase: garrisons, lines, assaults, the march, and then the rest."""

from collections.abc import Mapping
from typing import Any

from hexwar_core.bots.player.allotment import raiders
from hexwar_core.bots.player.assaults import plan_assaults
from hexwar_core.bots.player.followers import follow, gives_supply, place_for_supply
from hexwar_core.bots.player.layout import Layout
from hexwar_core.bots.player.lines import line_for
from hexwar_core.bots.player.maps import indices
from hexwar_core.bots.player.threats import Threats
from hexwar_core.bots.player.values import Prize, Values
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.parts import Game

_SLOW = 60
"""A gun that can reach fewer hexes than this does not follow the troops: they stay by it."""

_GUARDS = 10
"""How many of the nearest units are considered for one post."""


class Planner:
    """Gives a place to each of some units.

    Attributes:
        layout: The places given so far.
        aims: The hex that each unit is to attack.
    """

    def __init__(
        self,
        values: Values,
        threats: Threats,
        game: Game,
        reaches: Mapping[Any, HexSet],
        goals: Mapping[Any, Prize],
    ) -> None:
        """`reaches` has the hexes open to each unit, and `goals` the prizes of the troops."""
        self._values, self._game, self._goals, self._units = values, game, goals, list(reaches)
        self.layout = Layout(values, threats, game, reaches)
        self.aims: dict[Any, Hex] = {}
        self._held, self._enemy = (
            values.hints.held(game, values.side),
            game.enemy_hexes(values.side),
        )

    def plan(self, *, attacks: bool) -> None:
        """`attacks` says whether a combat phase follows."""
        values, layout = self._values, self.layout
        self._use = values.weights.use * attacks
        lines = self._lines() if not layout.threats.is_quiet else {}
        self._enlist_troops(lines)
        for prize in values.prizes:
            self._garrison(prize)
        for prize, posts in lines.items():
            for hex in posts:
                if not layout.steps[hex]:
                    self._post([hex], values.weights.line * prize.worth / len(posts))
        if attacks and values.facts.has_odds:
            self.aims = plan_assaults(layout)
        self._escort()
        for mover in sorted(layout.free.values(), key=lambda mover: -mover.defence):
            company = (layout.steps[mover.at] > 0) & (layout.threats.strength[mover.at] > 0)
            merits = layout.merits(mover) + company * (values.weights.together * mover.worth)
            layout.send(mover.unit, layout.best_hex(mover, merits))
        follow(layout, [unit for unit in self._units if unit not in layout.orders], self.aims)

    def note_shelter(self) -> None:
        """Ask the rules for the true cover of each threatened stack, since works may add to it."""
        game, threats, values = self._game, self.layout.threats, self._values
        unusual = game.hexes_of(
            game.group(
                u for u in game.units(values.side) if game.markers(u) or values.role(u) == "leader"
            )
        )
        for bits in game._position.hex_marks.values():
            unusual |= game.board.from_bits(bits)
        for hex in game.friendly_hexes(self._values.side):
            if threats.strength[hex] and hex in unusual:
                threats.cover[hex] = threats.shelter(game, hex)

    def _lines(self) -> dict[Prize, list[Hex]]:
        values, guards = self._values, dict[Prize, list[Any]]()
        for unit, prize in self._goals.items():
            is_ours = prize.hexes <= self._held or prize.source_of == values.side
            if is_ours and self._game.on_map(unit):
                guards.setdefault(prize, []).append(unit)
        lines = {p: line_for(values, self._game, p.hexes, units) for p, units in guards.items()}
        return {prize: posts for prize, posts in lines.items() if posts}

    def _enlist_troops(self, lines: Mapping[Prize, list[Hex]]) -> None:
        values, layout, game = self._values, self.layout, self._game
        pull = values.weights.pull * (1 + values.weights.hurry / (1 + values.turns_left))
        troops = [unit for unit in self._goals if game.on_map(unit)]
        rushing = raiders(values, game, troops) if values.plan.rush and troops else {}
        for unit in self._units:
            prize = self._goals.get(unit)
            if errand := values.hints.errand(game, unit):
                self._run_errand(unit, errand.hexes)
            elif unit in rushing and rushing[unit] - layout.planned.occupied(values.side):
                self._rush(unit, rushing[unit])
            elif prize and prize in lines:
                layout.enlist(unit, game.board.set(lines[prize]), pull)
            elif values.role(unit) == "troops":
                keenness = values.weights.keen * min(2, prize.rate) if prize else 0
                layout.enlist(unit, prize.hexes if prize else self._enemy, pull + keenness)

    def _run_errand(self, unit: Any, goal: HexSet) -> None:
        """A unit that has an errand heeds all danger, and hurries as time runs out."""
        values, layout = self._values, self.layout
        mover = layout.enlist(unit, goal, values.weights.pull * (1 + 4 / (1 + values.turns_left)))
        merits = layout.merits(mover, heeded=1)
        merits[mover.at.searchsorted(indices(goal & mover.hexes))] += mover.worth
        layout.send(unit, layout.best_hex(mover, merits))

    def _rush(self, unit: Any, goal: HexSet) -> None:
        layout, taken = self.layout, self.layout.planned.occupied(self._values.side)
        mover = layout.enlist(unit, goal - taken - self._held or goal - taken, 20)
        if not (goal & self._enemy and mover.hexes & self._game.board.within(goal, 1)):
            layout.send(unit, layout.best_hex(mover, layout.merits(mover)))

    def _escort(self) -> None:
        """Place the leaders who give supply and the guns that cannot keep up, and guard them."""
        layout = self.layout
        wards = [u for u in self._units if u not in layout.orders and u not in layout.free]
        hexes = [place_for_supply(layout, unit) for unit in wards if gives_supply(layout, unit)]
        slow = [u for u in wards if u not in layout.orders and len(layout.reaches[u]) < _SLOW]
        follow(layout, slow, self.aims)
        for hex in dict.fromkeys([*hexes, *(layout.orders[unit] for unit in slow)]):
            layout.threats.expect_attack(hex)
            while self._post([hex]):
                pass

    def _garrison(self, prize: Prize) -> None:
        """Post units in a prize for as long as they gain more than they give up."""
        layout, is_own_source = self.layout, prize.source_of == self._values.side
        for _ in range(_GUARDS):
            hexes = list(prize.hexes - self._enemy)
            if is_own_source:  # one hex of it is enough
                hexes = [hex for hex in hexes if layout.steps[hex]] or hexes
            if not self._post(hexes):
                return

    def _post(self, hexes: list[Hex], bonus: float = 0) -> bool:
        """Send the unit that gains most by standing in one of some hexes, if any gains."""
        layout, values, options = self.layout, self._values, list[tuple[float, Any, Hex]]()
        for hex in hexes:
            taking = values.prize_at[hex] * (hex not in self._held and not layout.steps[hex])
            is_wanted = taking or bonus or layout.threats.strength[hex]
            if not (able := layout.able_to_enter(hex) if is_wanted else []):
                continue
            able.sort(key=lambda mover: self._distance(mover.unit, hex) / (1 + mover.defence))
            del able[_GUARDS:]
            for mover, danger in zip(able, layout.dangers(able, hex), strict=True):
                gain = bonus + (taking - self._use * mover.worth) * bool(mover.attack) - danger
                if gain > 0 and (gain := gain - layout.regret(mover, hex)) > 0:
                    options.append((gain, mover.unit, hex))
        for _, unit, hex in sorted(options, key=lambda option: -option[0]):
            if layout.fits(unit, hex):
                layout.send(unit, hex)
                return True
        return False

    def _distance(self, unit: Any, hex: Hex) -> int:
        return self._game.hex(unit).distance(hex) if self._game.on_map(unit) else 0
