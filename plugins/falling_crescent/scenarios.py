"""Which scenario is being played, who plays it, and who must wait at its start."""

from hexwar_core.api import rule

from .components import Game, Units
from .counters import ARAB, BRITISH, PANICKED, TURKISH, WITHDRAWING, Counter
from .units import forces, on_west_bank


def arab_side(game: Game) -> str:
    return ARAB if game.options.players == 3 else BRITISH


def special_rules(game: Game) -> str:
    return game.charts.rules[game.scenario.base]


def set_up_kind(game: Game) -> str:
    return game.charts.setups[game.scenario.base]


def is_dash(game: Game) -> bool:
    """Whether the special rules of scenario 1 hold."""
    return special_rules(game) in ("samakh", "without_lawrence")


def is_preliminary(game: Game) -> bool:
    return game.turn <= game.charts.numbers.preliminary_turns


@rule("11.3", "For two turns only the east bank of the Jordan moves and fights")
def must_wait(game: Game, army: str) -> bool:
    """Scenario 2 frees only the British (12.2.3), and scenario 3 has quotas instead (12.3.3)."""
    rules = special_rules(game)
    freed = rules == "lawrence_alone" or (rules == "without_lawrence" and army == BRITISH)
    return is_preliminary(game) and not freed


def _is_late(unit: Counter) -> bool:
    return unit.formation in ("10 Div", "53 Div")


def frozen(game: Game, army: str) -> tuple[Units, str]:
    """The units that may not move yet, and the rule that says so."""
    if special_rules(game) == "damascus" and game.turn == game.scenario.first_turn:
        return game.such_that(_is_late), "12.4.3"
    if not must_wait(game, army):
        return game.group(()), "11.3"
    if army == BRITISH:
        return game.such_that(Counter.is_regular) | game.such_that(Counter.is_ship), "11.3"
    driven = game.marked(WITHDRAWING) | game.marked(PANICKED)
    return (forces(game, TURKISH) & on_west_bank(game)) - driven, "11.3"


def not_yet_at_war(game: Game, army: str) -> Units:
    """Those that may neither move nor fight. Scenario 4's late divisions are not among them."""
    return frozen(game, army)[0] if is_preliminary(game) else game.group(())
