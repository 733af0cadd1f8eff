"""The storm, the contact clock, and who moves first."""

from hexwar_core.api import D6, EventType, Var, rule, step_id

from .charts import NO_LIMIT, Storm
from .components import Game
from .counters import AXIS, BRITISH

CONTACT: Var[int | None] = Var("contact", None)
FIRST_MOVER = Var("first_mover", BRITISH, until="turn")

FIRST_CONTACT = EventType("contact", "First contact: this is contact turn 1")
WEATHER = EventType("weather", "{clock}: visibility is {visibility}")
INITIATIVE = EventType("initiative", "The referee rolls {roll}: the {side:title} side moves first")


def clock(game: Game) -> int:
    """The contact turn; 0 until the clock starts."""
    if contact := game[CONTACT]:
        return game.turn - contact + 1
    if game.options.clock_starts_anyway:
        return max(0, game.turn - game.charts.numbers.clock_starts_by + 1)
    return 0


@rule(
    "K24",
    "From first contact, visibility is 5, then 10 on turn 6, 15 on turn 10, unlimited on turn 15",
    provenance="rulebook",
    ruling=(
        "The schedule replaces the judge's discretion. Contact is the first sighting, not a noise. "
        "One that only one side makes is announced as the turn ends."
    ),
)
def storm(game: Game) -> Storm:
    schedule, turn = game.charts.storm, clock(game)
    return schedule[turn if turn < len(schedule) else -1]


def has_cleared(game: Game) -> bool:
    return storm(game).visibility == NO_LIMIT


def make_contact(game: Game) -> None:
    if not clock(game):
        game[CONTACT] = game.turn
        game.emit(FIRST_CONTACT, "K24")


@rule(
    "K23",
    "No unit moves more hexes than the visibility plus 3",
    provenance="rulebook",
    ruling="It caps speed, and does not lengthen sight. See `storm_move_cap`.",
    idle=NO_LIMIT,
)
def move_cap(game: Game) -> int:
    return storm(game).move_cap if game.options.storm_move_cap else NO_LIMIT


def forecast(game: Game) -> dict[str, str]:
    return {
        "clock": f"Contact turn {clock(game)}" if clock(game) else "No contact yet",
        "visibility": "unlimited" if has_cleared(game) else str(storm(game).visibility),
    }


def announce_visibility(game: Game) -> None:
    words = forecast(game)
    game.emit(WEATHER, "K24", clock=words["clock"], visibility=words["visibility"])


@step_id("roll_initiative")
@rule("K12", "A die picks the first mover: odd Axis, even British", provenance="rulebook")
async def roll_initiative(game: Game) -> None:
    roll = await game.roll(D6, "initiative")
    game[FIRST_MOVER] = side = AXIS if roll % 2 else BRITISH
    game.emit(INITIATIVE, "K12", roll=roll, side=side)


def movement_order(game: Game) -> tuple[str, str]:
    return game[FIRST_MOVER], game.opponent(game[FIRST_MOVER])
