"""Stages the same small fight on open ground in any host, with units picked by their traits."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import hexwar_core as hexwar
from gamefile.kit import write
from hexwar_core.api import InsertPhase, Phase, Var, Variant, stock

C, F, R, FILE = "crusader_scs", "falling_crescent", "rtw", "game file"
_FOLDER = TemporaryDirectory()
_SANDBOX = write(Path(_FOLDER.name, "sandbox"), 'stacking.limit = 3\ntraits.cavalry = ["armour"]')

_GROUND = {
    C: ("10.08", "Combat", {}),
    F: ("3229", "Infantry combat", {"supply.enabled": False}),
    R: ("2620", "Combat", {"fog.enabled": False}),
    FILE: ("0505", "Combat", {}),
}
_ACTION = Var("test_action", -1)
_ACTIONS, _LOADED = [], {}


async def _act(game):
    if game[_ACTION] >= 0:
        await _ACTIONS[game[_ACTION]](game)
        game[_ACTION] = -1


def load(host, settings=(), variants=()):
    """The host with a phase in which a test may run any procedure."""
    _, phase, options = _GROUND[host]
    trial = Variant("trial", patches=[InsertPhase(Phase("Trial", _act), before=phase)])
    source = _SANDBOX if host == FILE else host
    key = host, settings, tuple(getattr(each, "name", each) for each in variants)
    if key not in _LOADED:
        _LOADED[key] = hexwar.load(source, [trial, *variants], options | dict(settings))
    return _LOADED[key]


@dataclass
class Field:
    """A hex with open ground around it. The first side attacks, and the last defends."""

    host: str
    game: hexwar.Game

    def __post_init__(self):
        self.hex = self.game.board[_GROUND[self.host][0]]
        self.around = self.hex.neighbours
        self.attacker, self.defender = self.game.sides[0], self.game.sides[-1]
        self._blank = self.stage({}).game

    def units(self, side, trait="line", without="fast"):
        """A side's units with a trait: those with most steps and then most strength first."""
        game = self._blank
        found = stock.with_trait(game, trait) - stock.with_trait(game, without)
        found -= stock.with_trait(game, "irregulars") | stock.with_trait(game, "ships")
        own = [unit for unit in found if unit.side == side and unit.move]
        return sorted(own, key=lambda unit: (-unit.steps, -stock.printed_defence(game, unit)))

    def opposite(self, hex):
        return next(other for other in self.around if other - self.hex == self.hex - hex)

    def stage(self, places, action=None, **keywords):
        """`places` maps units to hexes, and `action` is awaited with the game."""
        _ACTIONS.append(action)

        def prepare(game):
            game[_ACTION] = len(_ACTIONS) - 1 if action else -1

        units = {unit.id: str(hex) for unit, hex in places.items()}
        turn = self.game.scenario().first_turn + 3
        return self.game.position(
            units, phase="Trial", side=self.attacker, turn=turn, prepare=prepare, **keywords
        )

    def fight(self, places, **keywords):
        attackers = [
            u for u, hex in places.items() if u.side == self.attacker and hex in self.around
        ]
        return self.stage(
            places, lambda g: stock.fight(g, stock.combat_for(g, [self.hex], attackers)), **keywords
        )


def field(host, variants=(), **donors):
    settings = tuple((f"rules.{slot}", donor) for slot, donor in donors.items())
    return Field(host, load(host, settings, tuple(variants)))
