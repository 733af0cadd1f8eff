"""What the referee keeps from each side, what he tells it, and what must always hold."""

from collections.abc import Iterable, Iterator
from random import Random

from hexwar_core.api import UnitSet, UnseenUnits, stock

from .casualties import JUST_PINNED
from .components import Game
from .contact import is_under_way
from .counters import (
    ABOARD,
    AXIS,
    BRITISH,
    BROKEN_DOWN,
    EMPLACED,
    FACING,
    FIRE_USED,
    HAS_FIRED,
    MOVED,
    PINNED,
    TURN_USED,
    Piece,
    is_crew,
)
from .fire import ORDERS
from .guesses import guess_all, keep_waiting
from .gunnery import MISSIONS, REGISTERED, ROUNDS, WATCHES
from .hammada import JUST_BROKEN, ROCKS, found
from .hearing import NOISES, OLD_NOISES
from .legs import SPENT, hexes_left, points_left
from .movement import pending
from .sight import seen_by
from .sightings import LAST_SEEN, OUT_OF_SIGHT, is_hidden, unseen
from .storm import forecast
from .transport import cargo
from .victory import VIEWER, last_contact_turn, viewer

_CHANGEABLE = (
    ABOARD, BROKEN_DOWN, EMPLACED, FIRE_USED, HAS_FIRED, JUST_BROKEN, JUST_PINNED, MOVED, PINNED,
    TURN_USED,
)  # fmt: skip
"""The public markers that can come or go while a unit is out of sight."""


def _asked(game: Game) -> str | None:
    """Who or what the movement phase waits for. Every view shows this much, as `to_act`."""
    if game.phase != "Movement":
        return None
    return business[2] if (business := pending(game)) else game.side


class Referee(UnseenUnits):
    """Even with `fog.enabled` off, plots, orders and ammunition are secret."""

    def hidden(self, game: Game, side: str) -> UnitSet[Piece]:
        return unseen(game, side)

    def censor(self, game: Game, side: str) -> None:
        super().censor(game, side)
        game[VIEWER.of(side)] = side
        for unit in game.marked(OUT_OF_SIGHT.of(side)):
            FACING.turn(game, unit, None)
            for marker in _CHANGEABLE:
                game.mark(unit, marker, False)

    def deal(self, game: Game, known: Game, side: str, rng: Random) -> None:
        asked = _asked(game)
        super().deal(game, known, side, rng)
        if asked is not None and asked != _asked(game):
            keep_waiting(game, side, asked, rng)

    def guess(self, game: Game, known: Game, side: str, rng: Random) -> None:
        game[VIEWER.of(side)] = None
        guess_all(game, side, rng)


def status(game: Game) -> dict[str, str]:
    words, side, town = forecast(game), viewer(game), stock.scores(game)
    lines = {
        "Storm": f"{words['clock']}; visibility {words['visibility']}; "
        f"play ends after contact turn {last_contact_turn(game)} at the latest",
    }
    if not game.scenario.is_from_file:
        lines["Town"] = f"British {town[BRITISH]}, Axis {town[AXIS]}, as far as known"
    if side is None:
        return lines
    guns = [unit for unit in game.units(side) if unit.artillery]
    lists: dict[str, Iterable[str]] = {
        "Last seen": (
            f"{unit} at {hex} on turn {turn}" for unit, hex, turn in game[LAST_SEEN.of(side)]
        ),
        "Engines": (f"{unit} to the {way}" for unit, way in game[NOISES.of(side)]),
        "Engines last turn": (f"{unit} to the {way}" for unit, way in game[OLD_NOISES.of(side)]),
        "Hammada": map(str, found(game, side)),
        "Anti-tank rounds": (f"{gun} {game[ROUNDS.of(gun)]}" for gun in guns),
        "Registered": (f"{gun} on {hex}" for gun in guns if (hex := game[REGISTERED.of(gun)])),
        "Watching": (f"{unit} {way}" for unit, way in game[WATCHES.of(side)]),
        "Orders": (
            " ".join(map(str, o)) for o in (*game[MISSIONS.of(side)], *game[ORDERS.of(side)])
        ),
    }
    return lines | {label: text for label, items in lists.items() if (text := ", ".join(items))}


def invariants(game: Game) -> Iterator[str]:
    for hex in stock.overstacked(game):
        yield f"{hex} is overstacked"
    loads = []
    for unit in game.units():
        if any(game[SPENT.of(unit)]) and min(points_left(game, unit), hexes_left(game, unit)) < 0:
            yield f"{unit.name} has moved farther than its points or the storm allow"
        if unit.artillery and game[ROUNDS.of(unit)] < 0:
            yield f"{unit.name} has fired more rounds than it had"
        if load := cargo(game, unit):
            loads.append(load)
            if game.where(load) != game.hex(unit):
                yield f"{load.name} is not with {unit.name}, which carries it"
    if game.group(loads) != game.marked(ABOARD):
        yield "a passenger has no truck, or a truck's load is not aboard"
    for unit in game.marked(EMPLACED) - (game.such_that(is_crew) - game.marked(ABOARD)):
        yield f"{unit.name} is emplaced, but is a vehicle or aboard one"
    for side in game.sides:
        if not found(game, side) <= game.marked(ROCKS):
            yield f"the {side} side has found hammada where there is none"
        for unit, _, target in game[ORDERS.of(side)] if game.phase == "Fire orders" else ():
            if is_hidden(game, target) or not seen_by(game, unit, game.group([target])):
                yield f"{unit.name} is to fire at {target.name}, which it does not see"
    if is_under_way(game) and game.phase != "Movement":
        yield "a REACT has outlasted the movement phase"
