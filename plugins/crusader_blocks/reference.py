"""The fight that `hexwar combat` sets beside those of other games."""

from fractions import Fraction
from functools import partial
from math import ceil

from hexwar_core.api import DONE, OUT, Engagement, Hex, stock

from .combat import melee
from .components import Game
from .hands import TOKENS
from .pieces import CRUSADER, Piece

_DEFENDER, _HEX, _FROM = "MBC-1", "E7", "D6"
# All are medium troops with three dice. They wait where they neither help nor block anybody.
_ATTACKERS = (("MI-1", "A13"), ("MI-2", "B12"), ("MI-3", "C13"), ("MC-1", "D12"), ("MC-2", "E13"))


async def _attack(unit: Piece, hex: Hex, game: Game) -> None:
    if hex in game.enemy_hexes(unit.side):
        game.put(unit, game.board[_FROM])
        await melee(game, stock.combat_for(game, [hex], [unit]))
    if game.on_map(unit):
        game.put(unit, OUT)


def engagement(game: Game, ratio: Fraction) -> Engagement:
    hex, count, steps = game.board[_HEX], ceil(ratio), []
    game.put(game.unit(_DEFENDER), hex)
    for id, label in _ATTACKERS[:count]:
        unit = game.unit(id)
        game.put(unit, game.board[label], steps=ceil(unit.steps * ratio / count))
        steps.append(partial(_attack, unit, hex))
    for side in game.sides:
        game[TOKENS.of(side)] = 0
    return Engagement(
        about=(
            "Medium units each melee one of medium cavalry and step aside, with no leader, card or "
            "token; it battles back. The ratio is of blocks, so at 1:2 the attacker has two."
        ),
        attacker=CRUSADER,
        hex=hex,
        steps=steps,
        answer=lambda game, kind, actions: actions.find(DONE),
    )
