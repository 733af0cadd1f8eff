"""Chapter 2: the sequence of play."""

from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns, When, rule

from . import air, cards, setup
from .breakouts import break_out
from .casualties import bring_substitute
from .combat import attack
from .components import Game
from .counters import BRITISH, TURKISH
from .movement import move_unit
from .panics import test_bypassed
from .railways import convert_rails, cut_rails
from .recovery import british_recovery, start_repairs, turkish_recovery
from .reinforcements import (
    bring_back_guard,
    bring_maan,
    call_azrak,
    check_health,
    place_arab,
    roll_for_discord,
)
from .restraints import order_withdrawal
from .stacking import enforce_cavalry_stacking, enforce_stacking
from .titles import play_cards
from .victory import determine_winner, end_turn


@rule("2.1", "In each game turn the British play first, and then the Turks")
def turn_order(game: Game) -> tuple[str, str]:
    return BRITISH, TURKISH


@rule("2.2", "The British turn: cards, air, infantry's move and combat, cavalry's, recovery")
def british(game: Game) -> bool:
    return game.side == BRITISH


@rule("2.3", "The Turkish turn: cards, air, movement, combat, recovery")
def turkish(game: Game) -> bool:
    return game.side == TURKISH


SEQUENCE = InOrder(
    PlayerTurns(
        Phase("Set-up", setup.place_fixed, Repeat(setup.place_next), Repeat(setup.open_the_race)),
        order=setup.order,
    ),
    Turns(
        PlayerTurns(
            Phase("Draw cards", start_repairs, cards.exchange, cards.refill, Repeat(play_cards)),
            Phase(
                "Air missions",
                air.lift_interdiction,
                Repeat(air.assign_mission),
                Repeat(air.assign_interceptor),
                Repeat(air.resolve_raid),
                Repeat(air.land_aircraft),
                Repeat(bring_substitute),
            ),
            When(
                british,
                Phase(
                    "Infantry movement",
                    Repeat(check_health),
                    roll_for_discord,
                    Repeat(bring_back_guard),
                    call_azrak,
                    Repeat(place_arab),
                    Repeat(move_unit),
                    Repeat(enforce_stacking),
                    convert_rails,
                    Repeat(cut_rails),
                    Repeat(break_out),
                    rule="2.2",
                ),
                Phase("Infantry combat", Repeat(attack), rule="2.2"),
                Phase(
                    "Cavalry movement",
                    roll_for_discord,
                    Repeat(bring_back_guard),
                    Repeat(move_unit),
                    Repeat(enforce_cavalry_stacking),
                    Repeat(cut_rails),
                    rule="2.2",
                ),
                Phase("Cavalry combat", Repeat(attack), rule="2.2"),
            ),
            When(
                turkish,
                Phase(
                    "Movement",
                    Repeat(test_bypassed),
                    Repeat(bring_maan),
                    Repeat(order_withdrawal),
                    Repeat(move_unit),
                    Repeat(enforce_stacking),
                    rule="2.3",
                ),
                Phase("Combat", Repeat(attack), rule="2.3"),
            ),
            Phase(
                "Recovery",
                When(british, british_recovery),
                When(turkish, turkish_recovery, Repeat(play_cards)),
                cards.refill_in_recovery,
            ),
            order=turn_order,
        ),
        Phase("End of turn", end_turn),
    ),
    Phase("Victory", determine_winner),
)
