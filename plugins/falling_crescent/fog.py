"""What each side may not see: face-down Arabs, closed stacks and the other hands."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from hexwar_core.api import (
    HIDDEN,
    FaceDown,
    Play,
    Secrets,
    TopUnitOnly,
    UnitSet,
    cached,
    rule,
    stock,
)

from .cards import DECKS
from .components import Game, Units
from .counters import BUSY, EAST_BANK, FACE_UP, GUARD, TURKISH, WAITING, Counter
from .options import CrescentOptions
from .scenarios import is_preliminary, set_up_kind, special_rules
from .units import clear, disordered, enemy, pick

_LAYER = 1 << 16


def _inverts(unit: Counter) -> bool:
    return unit.is_arab() and not unit.is_token()


@cached
@rule(
    "4.4.1",
    "Arabs lie face down except while they fight",
    ruling=(
        "Lawrence and Nuri Bey do too, and every face-down counter has a zone of control. A "
        "dummy takes no town or airfield, and may so give itself away. What the Arabs owe for "
        "being in Damascus first or west of the Jordan is their secret until the end."
    ),
)
def face_down(game: Game) -> Units:
    return (game.such_that(_inverts) & (game.units() | game.in_box(WAITING))) - game.marked(FACE_UP)


ARABS = FaceDown(face_down, lambda game: game.such_that(Counter.is_token), Counter.stacks_free)


def show(game: Game, units: Iterable[Counter]) -> None:
    game.mark(game.group(units), FACE_UP)


def turn_down(game: Game) -> None:
    if game.marked(FACE_UP):
        clear(game, FACE_UP)
        ARABS.issue(game)


@rule("11.3", "For two turns stacks are closed, except in the free set-up")
def stacks_are_closed(game: Game) -> bool:
    return is_preliminary(game) and set_up_kind(game) != "free"


def _lies_apart(unit: Counter) -> bool:
    """Ships are in no stack, Arabs have tokens, and 12.1.3 says where Von Sanders is."""
    return unit.is_ship() or unit.is_arab() or unit.is_von_sanders()


def _halts_cavalry(unit: Counter) -> bool:
    return unit.army == TURKISH and (unit.is_machine_gun() or unit.is_staff())


@lru_cache(1024)
def _depth(unit: Counter) -> int:
    """Turkish cavalry lies on top, and staff, wagons and machine guns at the bottom."""
    if unit.side == TURKISH and unit.type == "cavalry":
        return unit.index
    return (2 if unit.is_bracketed() or _lies_apart(unit) else 1) * _LAYER + unit.index


def _seen_in_stack(game: Game) -> Units:
    odd = game.units_in(game.hexes_of(disordered(game) | game.marked(EAST_BANK)))
    seen = game.such_that(_lies_apart) | game.marked(FACE_UP) | game.marked(GUARD) | odd
    if special_rules(game) == "without_lawrence":
        # British cavalry is already on the move, and must be told which zones stop it (6.1.2).
        seen |= game.such_that(_halts_cavalry)
    return seen


def _thin_out(game: Game, guessed: Units) -> None:
    """Where a guess has overstacked a hex, swap a unit for a counter that takes no room."""
    light = list(guessed & game.such_that(Counter.stacks_free))
    for unit in guessed - game.group(light):
        hex = game.hex(unit)
        spare = (each for each in light if stock.has_room(game, [unit], game.hex(each)))
        if stock.room(game, unit, hex) < 0 and (other := next(spare, None)):
            game.put(unit, game.hex(other))
            game.put(other, hex)


class _ClosedStacks(TopUnitOnly):
    def hidden(self, game: Play[Any], side: str) -> UnitSet[Any]:
        if not stacks_are_closed(game):
            return game.group(())
        return super().hidden(game, side) - game.friends(side)


_STACKS = _ClosedStacks(_depth, _seen_in_stack)


@cached
def _covered(game: Game, side: str) -> Units:
    return _STACKS.hidden(game, side)


class Fog(Secrets):
    def hidden(self, game: Play[Any], side: str) -> UnitSet[Any]:
        if not stacks_are_closed(game):
            return face_down(game) if side == TURKISH else game.group(())
        return ARABS.hidden(game, side) | _covered(game, side)

    def censor(self, game: Play[Any], side: str) -> None:
        if stacks_are_closed(game):
            _STACKS.censor(game, side)
        ARABS.censor(game, side)

    def deal(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        seen_to_move = game.marked(BUSY) - self.hidden(game, side)
        guessed = _STACKS.hidden(game, side) & known.in_box(HIDDEN)
        _STACKS.deal(game, known, side, rng)
        _thin_out(game, guessed)
        ARABS.deal(game, known, side, rng)
        game.mark(seen_to_move, BUSY)
        for deck in DECKS.values():
            deck.deal(game, known, side, rng)


_FOG = Fog()


def unseen(game: Game, side: str) -> Units:
    """The units that a side cannot identify."""
    return _FOG.hidden(game, side) if game.options.fog.enabled else game.group(())


async def pick_victim(game: Game, side: str, units: Sequence[Counter], cited: str) -> Counter:
    """A side picks one of some units. Those that it cannot see are shown while it does."""
    show(game, covered := game.group(units) & unseen(game, side))
    victim = await pick(game, side, "victim", units, cited)
    game.mark(covered, FACE_UP, False)
    return victim


def is_unseen(game: Game, unit: Counter) -> bool:
    """Whether the enemy cannot identify a unit."""
    return (unit.is_arab() or stacks_are_closed(game)) and unit in unseen(game, enemy(unit.army))


def secrets(options: CrescentOptions) -> Fog | None:
    return _FOG if options.fog.enabled else None
