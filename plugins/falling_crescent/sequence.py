"""Chapter 2: the sequence of play."""

from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Turns, When, rule, stock

from . import air, cards, reinforcements, setup
from .breakouts import break_out
from .combat import attack
from .components import Game
from .counters import BRITISH, TURKISH
from .morale import british_recovery, test_bypassed, turkish_recovery
from .railways import convert_rails, cut_rails, start_repairs
from .restraints import order_withdrawal
from .stacking import CHECK_STACKING
from .supply import use_up_stores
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
            Phase(
                "Draw cards",
                use_up_stores,
                start_repairs,
                cards.exchange,
                cards.refill,
                Repeat(play_cards),
            ),
            Phase(
                "Air missions",
                air.lift_interdiction,
                Repeat(air.assign_mission),
                Repeat(air.assign_interceptor),
                Repeat(air.resolve_raid),
                Repeat(air.land_aircraft),
                Repeat(reinforcements.bring_substitute),
            ),
            When(
                british,
                Phase(
                    "Infantry movement",
                    Repeat(reinforcements.check_health),
                    reinforcements.roll_for_discord,
                    Repeat(reinforcements.bring_back_guard),
                    reinforcements.call_azrak,
                    Repeat(reinforcements.place_arab),
                    Repeat(stock.move),
                    CHECK_STACKING,
                    convert_rails,
                    Repeat(cut_rails),
                    Repeat(break_out),
                    rule="2.2",
                ),
                Phase("Infantry combat", Repeat(attack), rule="2.2"),
                Phase(
                    "Cavalry movement",
                    reinforcements.roll_for_discord,
                    Repeat(reinforcements.bring_back_guard),
                    Repeat(stock.move),
                    CHECK_STACKING,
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
                    Repeat(reinforcements.bring_maan),
                    Repeat(order_withdrawal),
                    Repeat(stock.move),
                    CHECK_STACKING,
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
