"""A rule that wraps a stock rule can see and change the path of a move."""

import pytest

import hexwar_core as hexwar
from gamefile.kit import write
from staging import play, where

HALT = """
from hexwar_core.api import stock, wrap_rule

@wrap_rule(stock.paths)
def halting_in_woods(inner, game, unit):
    def path_to(hex):
        path = inner(game, unit)(hex)
        return path[: next((n + 1 for n, h in enumerate(path) if n and h.terrain == "woods"), None)]
    return path_to
"""
TIRING = """
from hexwar_core.api import stock, wrap_rule

@wrap_rule(stock.move_unit)
async def tiring(inner, game, unit):
    path_to = stock.paths(game, unit)
    moved = await inner(game, unit)
    if moved and any(hex.terrain == "woods" for hex in path_to(game.hex(unit))[1:]):
        game.lose_step(unit, "move")
    return moved
"""


@pytest.mark.parametrize(("code", "hex", "steps"), [(HALT, "0504", 2), (TIRING, "0505", 1)])
def test_a_wrapper_has_a_moves_path(tmp_path, code, hex, steps):
    (variant := tmp_path / "rule.py").write_text(code)
    game = hexwar.load(
        write(tmp_path / "game", ground={"woods": "0504", "lake": "0404 0604"}), variant
    )
    state = play(game.position({"r1": "0503", "b1": "0909"}), "select r1; move 0505")
    assert (where(state, "r1"), state.game.steps(game.unit("r1"))) == (hex, steps)
