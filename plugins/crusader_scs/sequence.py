"""The sequence of play (1.0d)."""

from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns, stock

from .air import roll_air_points
from .barrage import barrage, remove_disorganization
from .combat import attack
from .ground import enforce_stacking
from .movement import move, note_starting_places
from .reinforcements import (
    arrive,
    call_emergency,
    roll_for_the_dead,
    schedule_reinforcements,
)
from .rommel import rejoin
from .setup import announce_opening, player_order, set_up, set_up_order

TIDY_UP = InOrder(enforce_stacking, rejoin)

SEQUENCE = InOrder(
    PlayerTurns(Phase("Set-up", Repeat(set_up), rejoin), order=set_up_order),
    Phase("Turn track", announce_opening, schedule_reinforcements, roll_for_the_dead),
    Turns(
        Phase("Air points", roll_air_points, rule="1.0d"),
        PlayerTurns(
            Phase("Emergency", Repeat(call_emergency)),
            Phase("Movement", Repeat(arrive), note_starting_places, Repeat(move), TIDY_UP),
            Phase("Barrage", Repeat(barrage)),
            Phase("Combat", Repeat(attack), TIDY_UP),
            Phase("Supply", stock.check_supply),
            Phase("Exploitation", note_starting_places, Repeat(move), TIDY_UP),
            Phase("Recovery", remove_disorganization),
            order=player_order,
        ),
    ),
    Phase("Victory", stock.judge),
)
