"""The sequence of play."""

from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns, stock

from .combat import fight
from .command import (
    army_action,
    deal_if_staged,
    draw_cards,
    issue_orders,
    play_card,
    set_up,
    war_council,
)
from .movement import close_in, move, move_a_leader, move_again
from .skirmish import skirmish_roll
from .turn import clear_orders
from .victory import score_objectives

SEQUENCE = InOrder(
    PlayerTurns(Phase("Set-up", Repeat(set_up))),
    Phase("War council", war_council),
    Turns(
        PlayerTurns(
            Phase("Opening", score_objectives, skirmish_roll),
            Phase("Command", deal_if_staged, play_card, issue_orders, army_action),
            Phase("Movement", Repeat(move)),
            Phase("Combat", Repeat(fight)),
            Phase("Follow-up", Repeat(move_again), Repeat(close_in)),
            Phase("End of turn", move_a_leader, draw_cards, clear_orders),
        )
    ),
    Phase("Turn limit", stock.judge),
)
