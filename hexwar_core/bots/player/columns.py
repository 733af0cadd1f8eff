"""The player of a game in which units march together, and one hex attacks another."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from hexwar_core.bots.player.allotment import raiders
from hexwar_core.bots.player.assaults import Target
from hexwar_core.bots.player.claims import Claim, Claims, Temper
from hexwar_core.bots.player.layout import Layout, Mover
from hexwar_core.bots.player.maps import distances, indices
from hexwar_core.bots.player.odds import RATIOS
from hexwar_core.bots.player.player import Player
from hexwar_core.bots.player.threats import Threats
from hexwar_core.bots.player.values import Prize
from hexwar_core.engine.pieces import U
from hexwar_core.engine.situation import Charts, Opts
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Mobility
from hexwar_core.rules.movement import allowance
from hexwar_core.rules.parts import Game

_MOST_POINTS = 5
"""A prize of more points than this draws no more troops from afar."""

_CAMP = 3
"""Within so many hexes of its target, a column makes for the friends that are next to it."""

Column = tuple[list[Any], HexSet]
"""Some units of one hex, the slowest first, and their goal."""


class Campaigner(Player[U, Opts, Charts]):
    """Each prize claims troops. Those of a hex that share a prize march as one column."""

    _earlier: Mapping[Any, HexSet] = {}
    _claims: Mapping[str, Claims] = {}

    def temper(self) -> Temper:
        """How the side that is deciding weighs keeping prizes against taking them."""
        return Temper(guard=0.4, caution=0.05, horizon=9)

    def stronghold(self, game: Game, hex: Hex) -> tuple[float, int]:
        """The notches that shelter a hex, and how many more victories it takes to enter it."""
        return 0, 0

    def column_moves(self, game: Game, units: Sequence[Any]) -> HexSet:
        """The hexes that some units can reach together. The slowest is first."""
        return self.moves(game, units[0])

    def use_at(self, game: Game, unit: Any, goal: HexSet) -> float:
        """From 0 to 1, how much a gun or a leader would help the troops that have a goal."""
        return 1

    # What it works out

    def begin(self, side: str, seed: int) -> None:
        super().begin(side, seed)
        self._earlier, self._claims = {}, {}

    def winning_odds(self) -> float:
        """The odds at which an attack in the open can be relied on, by the loaded rules."""

        def find() -> float:
            results = [self.values.facts.odds.at(ratio, 4) for ratio in RATIOS]
            success = np.maximum.accumulate([each.harm + each.driven for each in results])
            return min(5, 1.4 * float(np.interp(0.65, success, RATIOS)))

        return self.note("odds", find) / float(self.values.weights.daring**0.5)

    def entrance(self, unit: Any, hexes: HexSet) -> Hex:
        """Where fresh troops are most needed, as it last saw things."""
        claims = self._claims.get(self.side)
        return claims.entrance(unit, hexes) if claims else hexes[0]

    def _works(self, game: Game, hex: Hex) -> tuple[float, int]:
        """What a stronghold multiplies the defence by, and the victories that it takes."""
        notches, walls = self.stronghold(game, hex)
        return self.values.facts.odds.notch**notches, walls

    def _make_claims(self, game: Game, unit: Any) -> dict[Prize, Claim]:
        values, enemies = self.values, list(game.enemy_hexes(self.side))
        at, way = np.array(enemies, np.intp), self.marching(game, unit)
        sizes = np.array([sum([values.defence(game, u) for u in game.stack(h)]) for h in enemies])
        works = cache(partial(self._works, game))
        # A garrison is less likely to come than a force in the field.
        rovers = sizes / [works(h)[0] ** 1.5 * 1.4 if values.prize_at[h] else 1 for h in enemies]
        far = np.array([distances(way, prize.hexes)[at] for prize in values.prizes])
        horizon = min(self.temper().horizon, 8 * (values.turns_left + 1))
        escorts, menaces, distant = (
            (np.clip(1.5 - 1.5 * far / limit, 0, 1) * (far > 0)) @ rovers
            for limit in (4, horizon, 2.6 * horizon)
        )
        held, garrisons = self.held(game, self.side), (far == 0) @ sizes
        return {
            prize: self._guarding(game, prize, menaces[n], distant[n], works(prize.hexes[0])[1])
            if prize.hexes <= held
            else self._taking(prize, garrisons[n], escorts[n], *works(prize.hexes[0]))
            for n, prize in enumerate(values.prizes)
        }

    def _guarding(
        self, game: Game, prize: Prize, menace: float, distant: float, walls: int
    ) -> Claim:
        values, temper, hex = self.values, self.temper(), prize.hexes[0]
        points, left = prize.worth / values.point_now, values.turns_left
        danger = (temper.caution + temper.guard * min(1, menace / 2)) * (1 + 0.7 / (1 + left))
        danger *= 0 if values.last_word else 0.2 if walls > left + 1 else 1
        need = min(max(1, 0.22 * menace * points**0.5), 1 + min(points, _MOST_POINTS))
        if hex in values.facts.stakes.decisive:
            # A small force nearby is a raid, but a large one means to win the game here.
            danger = max(danger, min(1, distant / 20))
            need = max(need, distant * min(0.7, distant / 70))
        need -= sum(
            [values.defence(game, u) for u in game.stack(hex) if values.role(u) == "aside"][:1]
        )
        return Claim(min(points, _MOST_POINTS) * danger, max(0.1, need), 0, False)

    def _taking(
        self, prize: Prize, garrison: float, escort: float, shelter: float, walls: int
    ) -> Claim:
        points = prize.worth / self.values.point_now
        need = max(1, garrison * self.winning_odds() * shelter**0.7) + escort
        delay = 1.4 * walls + 0.7 if garrison else 0.7 * walls
        return Claim(min(points, max(_MOST_POINTS, points / 2)), need, delay, True)

    def _goals(self, game: Game, troops: Sequence[Any]) -> dict[Any, HexSet]:
        values, memory = self.values, self.memory
        claims = Claims(values, game, self._make_claims(game, troops[0]), self.temper())
        memory.goals = claims.share_out(troops, self._earlier)
        goals = {unit: prize.hexes for unit, prize in memory.goals.items()}
        self._earlier, self._claims = (
            {**self._earlier, **goals},
            {**self._claims, self.side: claims},
        )
        return goals | raiders(values, game, troops) if memory.plan.rush else goals

    def _columns(self, game: Game, units: Sequence[Any]) -> list[Column]:
        """The columns that are not yet at their goals: guards first, and then by strength."""
        troops = [unit for unit in units if self.values.role(unit) == "troops"]
        goals, columns = self._goals(game, troops) if troops else {}, dict[Any, list[Any]]()
        for unit in filter(goals.__contains__, troops):
            columns.setdefault((game.hex(unit), goals[unit]), []).append(unit)
        sizes = {key: sum(map(game.steps, column)) for key, column in columns.items()}

        def appeal(unit: Any, way: Mobility, key: tuple[Hex, HexSet]) -> float:
            here, alike = game.hex(unit), [each.type for each in columns[key]].count(unit.type)
            far = (1 + here.distance(key[0])) * (10 + distances(way, key[1])[here])
            return float(sizes[key] * self.use_at(game, unit, key[1]) / far / (1 + 2 * alike))

        for unit in [unit for unit in units if sizes and unit not in troops]:
            rate = partial(appeal, unit, self.marching(game, unit))
            if rate(best := max(sizes, key=rate)) > 1e-3:
                columns.setdefault((game.hex(unit), best[1]), []).append(unit)
        held, keys = self.held(game, self.side), [key for key in columns if key[0] not in key[1]]
        keys.sort(key=lambda key: (key not in sizes, not key[1] <= held, -sizes.get(key, 0)))
        return [(sorted(columns[key], key=partial(allowance, game)), key[1]) for key in keys]

    def plan_moves(self, game: Game, units: Sequence[Any]) -> None:
        """Send each column where it gains most: in ground, in safety, and by an attack."""
        memory, values, board = self.memory, self.values, game.board
        memory.planned |= set(units)
        able = [unit for unit in units if game.on_map(unit) and values.role(unit) != "aside"]
        if not (able and values.prizes and values.facts.has_odds) or memory.plan.still:
            return
        columns, reaches = self._columns(game := self.seen(game), able), dict[Any, HexSet]()
        for column, _ in columns:
            hexes = self.column_moves(game, column) & self.bounds(game, column[0])
            reaches |= dict.fromkeys(column, hexes | board.set([game.hex(column[0])]))
        memory.threats = Threats(values, game, memory.reaches)
        layout, enemy = Layout(values, memory.threats, game, reaches), game.enemy_hexes(self.side)
        target_at = cache(partial(Target, layout))
        for column, goal in columns:
            camps = layout.planned.friendly_hexes(self.side) & board.within(goal & enemy, 1)
            if camps and game.hex(column[0]).distance(goal[0]) <= _CAMP:
                goal = board.set([max(camps, key=layout.steps.__getitem__)])
            hex, aim = self._place(layout, self._enlist(layout, column, goal), target_at)
            for unit in column:
                layout.send(unit, hex)
            memory.aims = {**memory.aims, **dict.fromkeys(column, aim)} if aim else memory.aims
        memory.orders |= {u: hex for u, hex in layout.orders.items() if hex != game.hex(u)}

    def _enlist(self, layout: Layout, units: Sequence[Any], goal: HexSet) -> Mover:
        """Make a column free, and give its figures as those of one unit."""
        values, nowhere = self.values, layout.game.board.none
        pull = values.weights.pull * (1 + 2 / (1 + values.turns_left)) * (not values.last_word)
        lead, *rest = (layout.enlist(u, nowhere if n else goal, pull) for n, u in enumerate(units))
        names = ("attack", "defence", "steps", "worth")
        sums: dict[str, Any] = {
            name: sum([getattr(each, name) for each in (lead, *rest)]) for name in names
        }
        room = max(0, lead.room - sum([each.size for each in rest]))
        merits = lead.merits * sums["worth"] / max(lead.worth, 0.05)
        return lead._replace(room=room, merits=merits, **sums)

    def _place(
        self, layout: Layout, mover: Mover, target_at: Callable[[Hex], Target]
    ) -> tuple[Hex, Hex | None]:
        """A column's best hex, and any hex that it would attack from there."""
        values, game, merits = self.values, layout.game, layout.merits(mover)
        if not mover.attack:
            return layout.best_hex(mover, merits), None
        free = indices(mover.hexes - self.held(game, self.side) - layout.planned.occupied())
        merits[mover.at.searchsorted(free)] += values.prize_at[free]
        odds, step = (
            0.9 * self.winning_odds() if values.turns_left else 1,
            mover.worth / mover.steps,
        )
        attacks: dict[Hex, tuple[float, Hex]] = {}
        for aim in game.board.within(mover.hexes, 1) & game.enemy_hexes(self.side):
            defence = sum([values.defence(game, unit) for unit in game.stack(aim)])
            for hex in game.board.ring(aim, 1) & mover.hexes:
                there = sum([values.attack(game, unit) for unit in layout.planned.stack(hex)])
                is_able = (
                    there + mover.attack > odds * defence and aim.label not in values.plan.spare
                )
                if is_able and (target := target_at(aim)).defence:
                    both = there, there + mover.attack
                    before, after = (
                        max(0, n and target.gain(n, n * step, step, False)) for n in both
                    )
                    if after - before > attacks.get(hex, (0,))[0]:
                        attacks[hex] = after - before, aim
        for hex, (gain, _) in attacks.items():
            merits[mover.at.searchsorted(hex)] += 1.2 * gain
        best = layout.best_hex(mover, merits)
        return best, attacks[best][1] if best in attacks else None
