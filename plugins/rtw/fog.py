"""Hidden stacks.

What a side may order depends only on what it sees; what then happens depends on the truth. A step
asks its secret questions first and changes the table last, so that `View.sample` can replay it.
"""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, TypeVar

from hexwar_core.api import Action, EventType, Marker, Offers, UnitSet, Verb, rule

from .components import Game
from .counters import ENEMY, RUSSIA, SIDES, TURKEY, Counter

T = TypeVar("T")

CONCEALED = Marker("concealed", secret=True)
FACE_DOWN = {side: CONCEALED.of(side) for side in SIDES}


def concealed(game: Game) -> UnitSet[Counter]:
    return game.marked(FACE_DOWN[RUSSIA]) | game.marked(FACE_DOWN[TURKEY])


def seen_enemies(game: Game, side: str) -> UnitSet[Counter]:
    """The enemy units on the map that a side can identify."""
    return game.units(ENEMY[side]) - game.marked(FACE_DOWN[ENEMY[side]])


@rule(
    "base.fog",
    "The enemy sees where stacks are, but not their units until combat or intelligence shows them",
    ruling=(
        "A stack's height and the eliminated units are public. A revealed unit is hidden again "
        "when it next moves in its own Movement segment."
    ),
)
def conceal(game: Game, units: Iterable[Counter]) -> bool:
    foggy = game.options.fog.enabled
    for unit in units if foggy else ():
        game.mark(unit, FACE_DOWN[unit.side])
    return foggy


def reveal(game: Game, units: Iterable[Counter]) -> None:
    for unit in units:
        game.mark(unit, FACE_DOWN[unit.side], False)
    game.reveal()


def only(game: Game, side: str) -> list[str] | None:
    """Who may read a line that would give away what a side's hidden units are."""
    return [side] if game.options.fog.enabled else None


def witnesses(game: Game, units: Sequence[Counter]) -> list[str] | None:
    """Who may read a line about these units."""
    return [units[0].side] if game.group(units) & concealed(game) else None


def confide(game: Game, side: str, event: EventType, cited: str, **facts: Any) -> None:
    if game.listening(event):
        game.emit(event, cited, seen_by=only(game, side), **facts)


def ask(
    game: Game, side: str, kind: str, offers: Callable[[], Offers], cited: str, **context: Any
) -> Awaitable[Action]:
    """A decision that the enemy does not overhear."""
    secret = game.options.fog.enabled
    return game.choose(side, kind, offers, rule=cited, always_ask=True, secret=secret, **context)


async def pick(
    game: Game, kind: str, verb: Verb, choices: Sequence[T], cited: str, **context: Any
) -> T:
    """A follow-up to a secret decision of the phasing side, skipped if it has one answer."""
    if len(choices) == 1:
        return choices[0]
    choice = await ask(game, game.side, kind, lambda: [verb.among(choices)], cited, **context)
    chosen: T = choice.argument
    return chosen
