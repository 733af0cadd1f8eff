"""Chapter 2: the sequence of play."""

from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns, When, rule, stock

from . import air, cards, setup
from .breakouts import break_out
from .casualties import bring_substitute
from .combat import attack
from .components import Game
from .counters import BRITISH, TURKISH
from .fog import turn_down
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
from .stacking import any_are_shown, show_overstacks
from .titles import play_cards
from .victory import end_turn


@rule("2.1", "In each game turn the British play first, and then the Turks")
def turn_order(game: Game) -> tuple[str, str]:
    return BRITISH, TURKISH


@rule("2.2", "The British move and fight with infantry, and then with cavalry")
def british(game: Game) -> bool:
    return game.side == BRITISH


@rule("2.3", "The Turks move and fight once")
def turkish(game: Game) -> bool:
    return game.side == TURKISH


STACKING = InOrder(show_overstacks, When(any_are_shown, stock.enforce_stacking, turn_down))

SEQUENCE = InOrder(
    PlayerTurns(
        Phase(
            "Set-up",
            setup.call_up_arabs,
            Repeat(stock.set_up),
            Repeat(setup.deploy_arab),
            Repeat(setup.open_the_race),
        ),
        order=stock.set_up_order,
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
                    Repeat(stock.move),
                    STACKING,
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
                    Repeat(stock.move),
                    STACKING,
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
                    Repeat(stock.move),
                    STACKING,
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
    Phase("Victory", stock.judge),
)
