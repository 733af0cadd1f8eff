"""The sequence of play: six segments a player turn, Russia's first."""

from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns

from . import setup
from .combat import combat
from .components import Game, opening
from .counters import RUSSIA
from .mobilization import mobilize
from .movement import move_force
from .operations import refresh
from .politics import choose_opening_marker, play_marker, roll_for_marker
from .reorganization import reorganize, roll_recovery
from .supply import roll_attrition, waste_away
from .will import determine_winner, war_weariness


def opens_with_a_marker(game: Game) -> list[str]:
    return [RUSSIA] if opening(game).opening_marker else []


SEQUENCE = InOrder(
    Phase(
        "Set-up",
        setup.deploy,
        setup.correct_scenario_1,
        setup.fill_caucasus_pool,
        setup.pool_todleben,
        setup.pool_third_guerrilla,
    ),
    PlayerTurns(
        Phase("Opening", choose_opening_marker, Repeat(play_marker)), order=opens_with_a_marker
    ),
    Turns(
        PlayerTurns(
            Phase("Political", war_weariness, roll_for_marker, Repeat(play_marker)),
            Phase("Mobilization", Repeat(mobilize)),
            Phase("Reorganization", refresh, Repeat(reorganize), roll_recovery),
            Phase("Movement", Repeat(move_force)),
            Phase("Combat", Repeat(combat)),
            Phase("Attrition", roll_attrition, Repeat(waste_away)),
        )
    ),
    Phase("Victory", determine_winner),
)
