"""The sequence of play."""

from crusader_blocks.combat import fight
from crusader_blocks.command import (
    army_action,
    deal_if_staged,
    draw_cards,
    issue_orders,
    play_card,
    set_up,
    war_council,
)
from crusader_blocks.movement import close_in, move, move_a_leader, move_again
from crusader_blocks.skirmish import skirmish_roll
from crusader_blocks.turn import clear_orders
from crusader_blocks.victory import call_off, score_objectives
from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns

SEQUENCE = InOrder(
    Phase("Set-up", set_up, war_council),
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
    Phase("Turn limit", call_off),
)
