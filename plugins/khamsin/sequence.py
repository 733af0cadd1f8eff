"""The sequence of play."""

from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns, stock

from .fire import declare_fire, note_targets, resolve_fire
from .hammada import repair, shift_hammada, show_hammada
from .hearing import noises_fade
from .movement import move
from .plotting import plot
from .setup import issue_rounds, open_play, set_up
from .sightings import look_around, update_sightings
from .storm import announce_visibility, movement_order, roll_initiative
from .transport import dig_in
from .victory import check_victory, rally

SEQUENCE = InOrder(
    Phase("Briefing", open_play, shift_hammada, issue_rounds),
    PlayerTurns(Phase("Set-up", Repeat(set_up)), order=stock.set_up_order),
    Turns(
        Phase("Weather", announce_visibility, show_hammada, look_around, roll_initiative),
        PlayerTurns(Phase("Plotting", Repeat(plot))),
        PlayerTurns(Phase("Movement", Repeat(move)), order=movement_order),
        PlayerTurns(Phase("Fire orders", look_around, note_targets, Repeat(declare_fire))),
        Phase("Fire", resolve_fire),
        Phase("Recovery", repair, rally, dig_in, update_sightings, noises_fade, check_victory),
    ),
)
