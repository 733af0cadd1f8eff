"""The losses part: blocks, and what their loss means for a leader."""

from collections.abc import Awaitable, Callable, Sequence

from hexwar_core.api import EventType, Marker, Part, local_rule, numbered, override, stock

from .blows import FIRST_STRIKE, Blow
from .components import Game
from .ground import leader_in
from .leaders import assail_leader, falls, leader_evades
from .pieces import Piece, is_leader
from .victory import UNCOUNTED

_CHECKED = Marker("checked", "phase")
"""Is on a leader who has had his casualty check for the roll under way."""

REDUCED = EventType("reduced", "{unit} loses a block, and has {left}", 2)

lose_blocks = numbered(stock.lose_steps, "base.hits", "Each hit removes one of the target's blocks")

LOSSES = Part(
    "losses",
    lose_blocks,
    not_lent="it has no rule for sharing a loss among several units",
    not_borrowed="a hex holds one unit, so there is never a choice of who pays",
)


@override(stock.lose_step)
async def lose_block(game: Game, unit: Piece, cited: str) -> None:
    if left := game.steps(unit) - 1:
        game.change_steps(unit, left)
        game.emit(REDUCED, cited, unit=unit, hex=game.hex(unit), left=left)
    else:
        await stock.eliminate(game, unit, cited)


@override(stock.surrender)
async def surrender(game: Game, units: Sequence[Piece], cited: str) -> None:
    """A trapped unit loses its blocks like any other, so that its leader is checked."""
    await stock.pay_steps(game, units, sum(map(game.steps, units)), cited)


@local_rule(stock.take_loss)
async def at_the_leaders_risk(
    inner: Callable[..., Awaitable[None]], game: Game, loss: stock.Loss
) -> None:
    unit = loss.units[0]
    leader = leader_in(game, game.hex(unit))
    await inner(game, loss)
    if leader is None or not loss.owed:
        return
    is_due, is_lost = not game.has(leader, _CHECKED), not game.on_map(unit)
    game.mark(leader, _CHECKED)
    if is_due and await falls(game, leader, is_lost):
        await stock.eliminate(game, leader, "base.leader_casualty")
    elif is_lost:
        await leader_evades(game, leader)


@local_rule(stock.apply_result)
async def on_a_unit_or_a_leader(
    inner: Callable[..., Awaitable[None]], game: Game, blow: Blow, outcome: stock.Outcome
) -> None:
    target = blow.defenders[0]
    if blow.occasion.attack:
        game[UNCOUNTED] = blow.side, blow.target, True
    elif blow.occasion == FIRST_STRIKE:
        game[UNCOUNTED] = target.side, blow.origins[0], False
    if is_leader(target):
        await assail_leader(game, target, outcome.defender.steps)
    else:
        await inner(game, blow, outcome)
    game[UNCOUNTED] = None
    game.mark(game.counters, _CHECKED, on=False)
