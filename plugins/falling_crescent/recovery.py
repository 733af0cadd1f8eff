"""Chapter 9: rallying, and mending the railway."""

from hexwar_core.api import EventType, rule

from .cards import in_effect
from .cavalry import note_who_rested
from .components import Game, Units
from .counters import BRITISH, DISRUPTED, PANICKED, REPAIRING, TURKISH, is_hq, is_leader, is_staff
from .network import cut_level, cuts, set_cut
from .panics import ABANDONED
from .supply import STORES
from .units import clear, disordered, forces
from .zones import in_reach_of, is_in

RECOVERED = EventType("recovered", "{units} {units:recovers|recover} from {state}")


def _shed_disruption(game: Game, cited: str) -> None:
    if units := game.marked(DISRUPTED) & game.friends(game.side):
        game.mark(units, DISRUPTED, False)
        game.emit(RECOVERED, cited, units=tuple(units), state="disruption")


@rule("9.1", "Disrupted British units recover by themselves")
def british_recovery(game: Game) -> None:
    _shed_disruption(game, "9.1")
    note_who_rested(game)


@rule(
    "9.2.1",
    "Panic ends with a steady leader in the hex or a steady HQ within three, and so on in a chain",
)
def _rallied(game: Game) -> Units:
    steady = forces(game, TURKISH) - disordered(game)
    reach = game.charts.numbers.rally_range + in_effect(game, "Staff Work")
    near = in_reach_of(game, steady & game.such_that(is_hq), reach)
    led = game.hexes_of(steady & game.such_that(is_leader))
    fleeing = (game.marked(PANICKED) & game.units()) - game.marked(ABANDONED)
    return game.group(u for u in fleeing if game.hex(u) in led or is_in(game, u, near))


def rally(game: Game) -> None:
    while units := _rallied(game):
        game.mark(units, PANICKED, False)
        game.emit(RECOVERED, "9.2.1", units=tuple(units), state="panic")


def start_repairs(game: Game) -> None:
    clear(game, STORES)
    if game.side != BRITISH:
        able = forces(game, TURKISH) - game.such_that(is_staff) - disordered(game)
        game.mark(able & game.units_in(cuts(game)), REPAIRING)


@rule(
    "9.2.2",
    "Each unit that spends the whole Turkish turn in good order on a cut mends it by a level",
    ruling="Any unit but a leader or an HQ.",
)
def _repair(game: Game) -> None:
    workers = game.marked(REPAIRING) & game.units()
    for hex in game.hexes_of(workers) & cuts(game):
        gang = sum(unit in workers for unit in game.stack(hex))
        set_cut(game, hex, cut_level(game, hex) - gang, "9.2.2")


@rule("9.2", "The Turks shed disruption, rally from panic and mend the railway")
def turkish_recovery(game: Game) -> None:
    _shed_disruption(game, "9.2.1")
    rally(game)
    _repair(game)
