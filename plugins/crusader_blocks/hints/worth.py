"""What blows and hexes are worth, in banners."""

from collections import defaultdict
from dataclasses import replace
from math import ceil
from statistics import fmean
from typing import Any

import numpy as np

from hexwar_core import api
from hexwar_core.api import Hex, HexSet, stock

from .. import blows, combat, ground, victory
from ..components import Charts, Game
from ..options import BlockOptions
from ..pieces import CRUSADER, SELJUK, Piece, is_leader, is_mounted, is_unit
from ..skirmish import melee_is_barred
from ..turn import MOVED, manoeuvre

_BLOCK, _KILL, _LEADER, _FLAG, _TRAP, _BASELINE, _DENIAL = 0.2, 0.5, 0.15, 0.02, 0.07, 0.03, 0.6


class Appraiser(api.Duelist[Piece, BlockOptions, Charts]):
    def kind(self, game: Game, unit: Piece) -> Piece:
        return self.learn("kinds", _kinds)[unit]

    def companion(self, game: Game, unit: Piece) -> Piece | None:
        is_led = is_unit(unit) and blows.is_inspired(game, unit)
        return self.learn("leaders", _leaders).get(unit.side) if is_led else None

    def place(self, game: Game, unit: Piece, hex: Hex, moved: bool) -> None:
        for piece in ground.party_of(game, unit) if moved else ():
            game.put(piece, hex)
            game.mark(piece, MOVED)

    def ranges(self, game: Game, unit: Piece) -> range:
        melees = is_unit(unit) and manoeuvre(game, unit).melee and not melee_is_barred(game)
        farthest = combat.fire_range(game, unit) if combat.shots(game, unit) else 1
        return range(2 - melees, max(1, farthest) + 1)

    def can_attack(self, game: Game, unit: Piece, target: Piece) -> bool:
        here, there = game.hex(unit), game.hex(target)
        if game.has(unit, MOVED) and ground.bars_fighting(game, unit, here):
            return False
        is_free = there in here.neighbours or here not in ground.touching_enemy(game, unit.side)
        return is_free and stock.may_attack(game, unit, there)

    def enemy_moves(self, game: Game, unit: Piece) -> HexSet:
        hexes = stock.entry(game, unit)  # its friends may make way for it
        return stock.mobility(game, unit).flood(game.hex(unit), hexes, unit.troop.move_and_fight)

    def stage(self, table: Game, duel: Any) -> blows.Blow:
        (unit, target), close, flags, dice, is_led = duel
        table.put(target, hex := self.values.facts.open_ground)
        for piece in filter(None, (unit, is_led and _leaders(table).get(unit.side))):
            table.put(piece, hex.neighbours[0])
        blow = blows.blow_on(table, unit, target, blows.Occasion("", "", False, close, flags))
        more = api.Modifier(dice - blows.pool_size(table, blow), "", None)
        return replace(blow, bought=(more,))

    def _alike(self, table: Game) -> dict[Any, Any]:
        """Pairs of troops share their forecasts if two dice do the same between them."""
        kinds, first, found = dict.fromkeys(_kinds(table).values()), dict[Any, Any](), {}
        for pair in [(a, b) for a in filter(is_unit, kinds) for b in kinds if a.side != b.side]:
            game, odds = api.copy_of(table), defaultdict[Any, Any](int)
            blow = self.stage(game, (pair, True, True, 2, False))
            for each, chance in stock.forecast(game, blow).items():
                odds[each.attacker, each.defender.steps, bool(each.defender.retreat)] += chance
            found[pair] = first.setdefault(frozenset(odds.items()), pair)
        return found

    def roll(
        self, game: Game, unit: Piece, foe: Piece, why: blows.Occasion, more: int = 0
    ) -> api.Toll:
        """What one roll does, with the dice that the rules give it here, and `more`."""
        here, there = game.hex(unit), game.hex(foe)
        blow = blows.Blow((there,), (unit,), (foe,), origins=(here,), occasion=why)
        pair = self.learn("alike", self._alike)[self.kind(game, unit), self.kind(game, foe)]
        dice, led = blows.pool_size(game, blow) + more, why.close and blows.is_inspired(game, unit)
        return self.tolls(game, (pair, why.close, why.flags, dice, led), unit, foe)[0]

    def price(self, game: Game, unit: Piece, lost: api.Toll) -> float:
        """A block is worth more as the unit comes nearer to being a banner."""
        kill = 1 if is_leader(unit) else _KILL + _LEADER * (len(game.stack(game.hex(unit))) - 1)
        block = _BLOCK * 0.9 ** game.steps(unit) * is_unit(unit)
        return block * lost.steps + kill * lost.destroyed + _FLAG * lost.driven

    def melee(self, game: Game, unit: Piece, target: Piece, evades: bool) -> tuple[float, float]:
        """What a melee costs its target, who stands or evades, and then the attacker."""
        lost = self.roll(game, unit, target, blows.CHASE if evades else blows.MELEE)
        if is_leader(target) or (evades and not combat.has_parthian_shot(game, target)):
            return self.price(game, target, lost), 0
        answer = self.roll(game, target, unit, blows.PARTHIAN_SHOT if evades else blows.BATTLE_BACK)
        answers = 1 - lost.destroyed - lost.driven / 2
        return self.price(game, target, lost), answers * self.price(game, unit, answer)

    def attack(self, game: Game, unit: Piece, target: Piece) -> tuple[float, float]:
        target = ground.defender_in(game, game.hex(target))
        if not stock.touches(game, unit, game.hex(target)):
            lost = self.roll(game, unit, target, blows.FIRE)
            return combat.shots(game, unit) * self.price(game, target, lost), 0
        ways = range(1 + (is_unit(target) and combat.may_evade(game, target, unit)))
        melees = [self.melee(game, unit, target, bool(evades)) for evades in ways]
        return min(melees, key=lambda costs: costs[0] - costs[1])

    def attack_worth(self, game: Game, unit: Piece, target: Piece) -> float:
        """It is worth more against a unit that has no retreat, or that is about to score."""
        order = stock.retreat_of(game, [target], target.troop.retreat)
        is_trapped = not self.note((target, game.hex(target)), lambda: stock.has_way(game, order))
        raids = target.side == SELJUK and game.hex(target) in game.board.regions["march"]
        scores = raids and _is_open(game, victory.BREACHING) and victory.breaching_the_march(game)
        return super().attack_worth(game, unit, target) + _TRAP * is_trapped + _DENIAL / 2 * scores

    def lures(self, game: Game, unit: Piece) -> list[tuple[HexSet, float]]:
        if not victory.plays_for_banners(game):
            return [(hexes, 5 * worth) for hexes, worth in super().lures(game, unit)]
        goals = self.note(game.occupied().bits, lambda: self._objectives(game))
        return [(hexes, worth) for hexes, units, worth in goals if unit in units]

    def _objectives(self, game: Game) -> list[tuple[HexSet, Any, float]]:
        """An objective draws the nearest units that it needs, and the more the nearer they are."""
        regions, numbers = game.board.regions, game.charts.numbers
        own, found = ground.units(game, self.side), list[Any]()
        bank = regions["objectives"] - ground.touching_enemy(game, CRUSADER)
        horses = own & game.such_that(is_mounted)
        for side, name, hexes, needed, able, worth in (
            (CRUSADER, victory.WATERING, bank, numbers.watering_units, horses, 0.4),
            (CRUSADER, victory.BLOCKADE, regions["blockade"], numbers.blockade_units, own, 0.4),
            (SELJUK, victory.BREACHING, regions["march"], numbers.breaching_units, own, 0.9),
        ):
            if side == self.side and hexes and _is_open(game, name) and 0 < needed <= len(able):
                far = api.distances(game.charts.mobility, hexes)
                moves = {u: ceil(far[game.hex(u)] / max(1, u.troop.move)) for u in able}
                units = sorted(moves, key=moves.__getitem__)[:needed]
                found.append((hexes, units, worth * 0.6 ** fmean(moves[u] for u in units)))
        drinks = _is_open(game, victory.WATERING) and victory.watering_the_horses(game)
        if drinks and self.side == SELJUK:
            found.append((game.board.ring(bank & game.occupied(CRUSADER), 1), own, _DENIAL))
        return found

    def standing(self, game: Game, unit: Piece) -> api.Numbers:
        key = unit, game.steps(unit), game.occupied().bits
        return self.note(key, lambda: self._standing(game, unit))

    def _standing(self, game: Game, unit: Piece) -> api.Numbers:
        """Units close with the enemy and keep together. A leader belongs with a strong one."""
        merits, weights = super().standing(game, unit), self.values.weights
        friends = ground.units(game, unit.side) - game.group([unit])
        if is_leader(unit):
            for friend in friends:
                merits[game.hex(friend)] = 0.25 + 0.02 * game.steps(friend) * friend.troop.melee
            return merits
        beside = api.gaps(game.board).take(api.indices(game.hexes_of(friends)), 0) == 1
        merits += weights.company * np.minimum(2, beside.sum(0))
        merits[api.indices(ground.near_leaders(game, unit.side))] += weights.work
        merits[api.indices(stock.rear(game, unit.side))] -= _BASELINE
        far = api.distances(game.charts.mobility, game.enemy_hexes(unit.side))
        near = max(2, combat.fire_range(game, unit)) if unit.troop.melee < 3 else 2
        pull = weights.pull * min(1, (game.steps(unit) - 1) / 2) / max(1.5, unit.troop.move)
        merits -= pull * np.maximum(0, far - near)
        return merits


def _kinds(table: Game) -> dict[Piece, Piece]:
    first: dict[object, Piece] = {}
    return {piece: first.setdefault((piece.side, piece.troop), piece) for piece in table.counters}


def _leaders(table: Game) -> dict[str, Piece]:
    return {piece.side: piece for piece in table.such_that(is_leader)}


def _is_open(game: Game, objective: str) -> bool:
    scored = [name for side in game.sides for name in game[victory.OBJECTIVES.of(side)]]
    return victory.plays_for_banners(game) and objective not in scored
