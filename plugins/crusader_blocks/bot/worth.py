"""What an attack is worth, in banners. These are a player's rules of thumb, not the rules."""

from functools import lru_cache
from math import comb
from typing import NamedTuple

from hexwar_core.api import Hex

from ..components import Game
from ..ground import melee_terrain, near_leaders, unit_hexes
from ..pieces import SELJUK, Piece, is_leader
from ..victory import BREACHING, OBJECTIVES

_BLOCK, _KILL, _LEADER_RISK, _FLAG = 0.16, 0.5, 0.15, 0.006
_CHASE = 0.4
"""For attacking one of the units that are about to breach the march."""


class Fighter(NamedTuple):
    """All that matters of one party to a melee. A lone leader has no blocks."""

    blocks: int
    led: bool
    dice: int
    faces: float
    steady: bool
    parthian: bool


@lru_cache(4096)
def harm(dice: int, faces: float, blocks: int, led: bool) -> tuple[float, float]:
    """The worth of so many dice that each hit on so many faces, and their chance to kill."""
    if not blocks:
        return (1 - (5 / 6) ** dice,) * 2
    chance, lost, kills = faces / 6, 0.0, 0.0
    for hits in range(1, dice + 1):
        share = comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits)
        lost += share * min(hits, blocks)
        kills += share * (hits >= blocks)
    return _BLOCK * lost + (_KILL + _LEADER_RISK * led) * kills, kills


@lru_cache(16384)
def exchange(attacker: Fighter, defender: Fighter) -> tuple[float, float]:
    """A melee's worth to the attacker if the defender stands, and if he evades."""
    worth, kills = harm(attacker.dice, attacker.faces, defender.blocks, defender.led)
    stays = (1 - kills) * (0.93 if defender.steady else 0.88) ** attacker.dice
    answer = harm(defender.dice, defender.faces, attacker.blocks, attacker.led)[0]
    chase, caught = harm(attacker.dice, 1, defender.blocks, defender.led)
    shot = harm(2 * defender.parthian, 1, attacker.blocks, attacker.led)[0]
    return worth + _FLAG * attacker.dice - stays * answer, chase + _FLAG - (1 - caught) * shot


class Odds:
    """The worth of attacks in one position."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.inspired = {side: near_leaders(game, side).bits for side in game.sides}
        self._bodies: dict[Piece, tuple[int, bool]] = {}
        raiders = unit_hexes(game, SELJUK) & game.board.regions["march"]
        scoring = len(raiders) == game.charts.numbers.breaching_units
        self._raiders = raiders if scoring and BREACHING not in game[OBJECTIVES.of(SELJUK)] else ()

    def _body(self, piece: Piece) -> tuple[int, bool]:
        if piece not in self._bodies:
            game = self.game
            blocks = 0 if is_leader(piece) else game.steps(piece)
            self._bodies[piece] = blocks, len(game.stack(game.hex(piece))) > 1
        return self._bodies[piece]

    def _fighter(self, unit: Piece, at: Hex, foe: Piece, foe_at: Hex, bonus: int) -> Fighter:
        troop, inspired = unit.troop, self.inspired[unit.side] >> at & 1
        if at.terrain != "clear" or foe_at.terrain != "clear":
            bonus += sum(each.amount for each in melee_terrain(self.game, unit, at, foe_at))
        swords = troop.swords * (0.25 if foe.troop.armour > troop.armour else 1)
        steady = bool(inspired or troop.ignore_flags)
        dice, faces = max(0, troop.melee + bonus), 1 + swords + inspired
        return Fighter(*self._body(unit), dice, faces, steady, troop.parthian)

    def fire(self, target: Piece, dice: int) -> float:
        return harm(dice, 1, *self._body(target))[0] + _FLAG * dice

    def blow(self, unit: Piece, target: Piece, bonus: int = 0) -> float:
        """One melee roll between two pieces where they stand."""
        roller = self._fighter(unit, self.game.hex(unit), target, self.game.hex(target), bonus)
        return harm(roller.dice, roller.faces, *self._body(target))[0]

    def choices(self, unit: Piece, origin: Hex, target: Piece, bonus: int) -> tuple[float, float]:
        """An attack from `origin` on a target that stands, and on one that evades."""
        hex = self.game.hex(target)
        attacker = self._fighter(unit, origin, target, hex, bonus)
        return exchange(attacker, self._fighter(target, hex, unit, origin, 0))

    def melee(self, unit: Piece, origin: Hex, target: Piece, bonus: int = 0) -> float:
        """An attack from `origin`, if the defender makes his better choice."""
        standing, evading = self.choices(unit, origin, target, bonus)
        worth = evading if evading < standing and target.troop.evades(unit) else standing
        return worth + _CHASE * (self.game.hex(target) in self._raiders)
