"""What an attack is worth, in banners. These are a player's rules of thumb, not the rules."""

from functools import cache
from math import comb

from crusader_blocks.components import Game
from crusader_blocks.ground import leader_in, melee_terrain, near_leaders
from crusader_blocks.pieces import Piece, is_leader
from hexwar_core.api import Hex

_BLOCK, _KILL, _LEADER_RISK, _FLAG = 0.16, 0.5, 0.15, 0.006


@cache
def _roll(dice: int, faces: float, blocks: int) -> tuple[float, float]:
    """The worth of so many dice that each hit on so many faces, and their chance to kill."""
    chance, lost, kills = faces / 6, 0.0, 0.0
    for hits in range(1, dice + 1):
        share = comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits)
        lost += share * min(hits, blocks)
        kills += share * (hits >= blocks)
    return _BLOCK * lost + _KILL * kills, kills


class Odds:
    """The worth of attacks in one position."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.inspired = {side: near_leaders(game, side) for side in game.sides}

    def harm(self, target: Piece, dice: int, faces: float) -> tuple[float, float]:
        if is_leader(target):
            kills = 1 - (5 / 6) ** dice
            return kills, kills
        worth, kills = _roll(dice, faces, self.game.steps(target))
        led = leader_in(self.game, self.game.hex(target)) is not None
        return worth + led * _LEADER_RISK * kills, kills

    def fire(self, target: Piece, dice: int) -> float:
        return self.harm(target, dice, 1)[0] + _FLAG * dice

    def dice(self, unit: Piece, origin: Hex, hex: Hex, bonus: int = 0) -> int:
        if origin.terrain != "clear" or hex.terrain != "clear":
            bonus += sum(each.amount for each in melee_terrain(self.game, unit, origin, hex))
        return max(1, unit.troop.melee + bonus)

    def faces(self, unit: Piece, origin: Hex, target: Piece) -> float:
        swords = unit.troop.swords * (0.25 if target.troop.armour > unit.troop.armour else 1)
        return 1 + swords + (origin in self.inspired[unit.side])

    def blow(self, unit: Piece, target: Piece, bonus: int = 0) -> float:
        """One melee roll between two pieces where they stand."""
        origin, hex = self.game.hex(unit), self.game.hex(target)
        dice = self.dice(unit, origin, hex, bonus)
        return self.harm(target, dice, self.faces(unit, origin, target))[0]

    def if_it_stands(self, unit: Piece, origin: Hex, target: Piece, bonus: int = 0) -> float:
        hex = self.game.hex(target)
        dice = self.dice(unit, origin, hex, bonus)
        worth, kills = self.harm(target, dice, self.faces(unit, origin, target))
        if is_leader(target):
            return worth
        steady = target.troop.ignore_flags or hex in self.inspired[target.side]
        stays = (1 - kills) * (0.93 if steady else 0.88) ** dice
        answer = self.harm(unit, self.dice(target, hex, origin), self.faces(target, hex, unit))[0]
        return worth + _FLAG * dice - stays * answer

    def if_it_evades(self, unit: Piece, origin: Hex, target: Piece, bonus: int = 0) -> float:
        dice = self.dice(unit, origin, self.game.hex(target), bonus)
        worth, kills = self.harm(target, dice, 1)
        return worth + _FLAG - target.troop.parthian * (1 - kills) * self.harm(unit, 2, 1)[0]

    def melee(self, unit: Piece, origin: Hex, target: Piece, bonus: int = 0) -> float:
        """An attack from `origin`, if the defender makes his better choice."""
        worth = self.if_it_stands(unit, origin, target, bonus)
        if target.troop.evades(unit):
            return min(worth, self.if_it_evades(unit, origin, target, bonus))
        return worth
