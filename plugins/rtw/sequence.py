"""The sequence of play: six segments a player turn, Russia's first."""

from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns, stock

from .combat import combat
from .components import Game, opening
from .counters import RUSSIA
from .mobilization import mobilize
from .operations import refresh
from .politics import choose_opening_marker, play_marker, roll_for_marker
from .reorganization import reorganize, roll_recovery
from .supply import roll_attrition, waste_away
from .will import war_weariness


def opens_with_a_marker(game: Game) -> list[str]:
    return [RUSSIA] if opening(game).opening_marker else []


SEQUENCE = InOrder(
    Phase("Set-up", stock.set_up),
    PlayerTurns(
        Phase("Opening", choose_opening_marker, Repeat(play_marker)), order=opens_with_a_marker
    ),
    Turns(
        PlayerTurns(
            Phase("Political", war_weariness, roll_for_marker, Repeat(play_marker)),
            Phase("Mobilization", Repeat(mobilize)),
            Phase("Reorganization", refresh, Repeat(reorganize), roll_recovery),
            Phase("Movement", Repeat(stock.move)),
            Phase("Combat", Repeat(combat)),
            Phase("Attrition", roll_attrition, Repeat(waste_away)),
        )
    ),
    Phase("Victory", stock.judge),
)
