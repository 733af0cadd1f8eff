"""Hidden movement: what each side has sighted, been told by radio, or lost sight of."""

from collections.abc import Iterable

from hexwar_core.api import EventType, Hex, Marker, UnitSet, Var, rule, stock

from .components import Game
from .counters import ABOARD, BROKEN_DOWN, EMPLACED, ENEMY, GUN, IMMOBILISED, Piece, has_radio
from .sight import enemies, seen_by, sighted
from .storm import clock, make_contact

UNSEEN = Marker("unseen", secret=True)
"""`UNSEEN.of(side)` is on the enemy units that are off that side's table."""
LOCATED = Marker("located", secret=True)
"""`LOCATED.of(side)` is on the enemy units that K21 keeps on its table until they move."""
OUT_OF_SIGHT = Marker("out_of_sight", secret=True)
"""`OUT_OF_SIGHT.of(side)` is on those of them that it does not see now, and knows only by place."""

LAST_SEEN: Var[tuple[tuple[Piece, Hex, int], ...]] = Var("last_seen", (), secret=True)
UNREPORTED: Var[tuple[tuple[Piece, Piece, Hex, int], ...]] = Var("unreported", (), secret=True)
GLIMPSED = Var("glimpsed", False, until="turn", secret=True)

SIGHTED = EventType("sighted", "The {side:title} side sights {units} at {hex}")
LOST_SIGHT = EventType("lost_sight", "The {side:title} side loses sight of {units} at {hex}")
STAYS = EventType("located", "{unit} is out of sight, but stays on the table at {hex}")
REPORTED = EventType("reported", "{scout} reports {unit} at {hex}, as seen on turn {turn}")


def unseen(game: Game, side: str) -> UnitSet[Piece]:
    return game.marked(UNSEEN.of(side))


def unwatched(game: Game, side: str) -> UnitSet[Piece]:
    """The enemy units of whose doings a side learns nothing."""
    return unseen(game, side) | game.marked(OUT_OF_SIGHT.of(side))


def on_table(game: Game, side: str) -> UnitSet[Piece]:
    """The enemy units whose places a side knows."""
    return game.units(game.opponent(side)) - unseen(game, side)


def targets_in(game: Game, side: str, hexes: Iterable[Hex]) -> tuple[Piece, ...]:
    """The enemy units that a side knows to be in some hexes, passengers aside."""
    known = enemies(game, side) & on_table(game, side)
    return tuple(unit for hex in hexes for unit in game.stack(hex) if unit in known)


def is_hidden(game: Game, unit: Piece) -> bool:
    return game.has(unit, UNSEEN.of(ENEMY[unit.side]))


def witnesses(game: Game, unit: Piece, *others: Piece) -> tuple[str, ...]:
    """The sides that learn what befalls one or more units of a side."""
    secret = unwatched(game, ENEMY[unit.side])
    return (unit.side,) if any(each in secret for each in (unit, *others)) else game.sides


@rule("B5", "A unit without a radio reports only within 5 of a friend that has one")
def reporters(game: Game, side: str, silent: Iterable[Piece] = ()) -> UnitSet[Piece]:
    own = game.units(side) - game.group(silent)
    linked = own & game.such_that(has_radio)
    radios, reach = game.hexes_of(linked), game.charts.numbers.radio_range
    near = [
        unit for unit in own - linked if game.charts.survey.circle(game.hex(unit), reach) & radios
    ]
    return linked | game.group(near)


def _log(game: Game, event: EventType, side: str, units: Iterable[Piece], cited: str) -> None:
    for stack in map(tuple, stock.stacks(game, units)):
        game.emit(event, cited, seen_by=[side], side=side, units=stack, hex=game.hex(stack[0]))


def _remember(game: Game, side: str, unit: Piece, *where_and_when: tuple[Hex, int]) -> None:
    others = [entry for entry in game[LAST_SEEN.of(side)] if entry[0] is not unit]
    game[LAST_SEEN.of(side)] = (*others, *[(unit, *entry) for entry in where_and_when])


@rule(
    "K3",
    "A unit that is sighted leaves the referee's map for the table",
    provenance="rulebook",
    ruling="Each unit is hidden or on the table by itself. Its owner is not told which.",
)
def put_on_table(game: Game, side: str, units: Iterable[Piece], cited: str) -> bool:
    """Show enemy units to a side, and say whether any was news."""
    seen = game.group(units)
    game.mark(seen, OUT_OF_SIGHT.of(side), False)
    game.mark(seen - game.marked(ABOARD), LOCATED.of(side), False)
    news = seen & unseen(game, side)
    if not news:
        return False
    game.mark(news, UNSEEN.of(side), False)
    game[GLIMPSED] = True
    game.reveal()
    _log(game, SIGHTED, side, news, cited)
    for unit in news:
        _remember(game, side, unit)
    return True


def return_to_map(game: Game, side: str, units: Iterable[Piece], cited: str) -> None:
    """Take enemy units off a side's table, leaving it a dated last sighting."""
    if not game.options.fog.enabled:
        return
    gone = game.group(units) - unseen(game, side)
    _log(game, LOST_SIGHT, side, gone, cited)
    for unit in gone:
        _remember(game, side, unit, (game.hex(unit), game.turn))
    game.mark(gone, UNSEEN.of(side))
    game.mark(gone, LOCATED.of(side), False)
    game.mark(gone, OUT_OF_SIGHT.of(side), False)


def keep_for_later(game: Game, scout: Piece, units: Iterable[Piece]) -> None:
    """Note what a unit out of radio touch sees."""
    for unit in game.group(units) & unseen(game, scout.side):
        others = [entry for entry in game[UNREPORTED] if entry[:2] != (scout, unit)]
        game[UNREPORTED] = (*others, (scout, unit, game.hex(unit), game.turn))
        game[GLIMPSED] = True


def deliver_reports(game: Game, side: str, able: UnitSet[Piece]) -> None:
    if due := [entry for entry in game[UNREPORTED] if entry[0] in able]:
        game[UNREPORTED] = tuple(entry for entry in game[UNREPORTED] if entry not in due)
    for scout, unit, hex, turn in due:
        known = next((when for seen, _, when in game[LAST_SEEN.of(side)] if seen is unit), 0)
        if unit in unseen(game, side) and turn >= known:
            _remember(game, side, unit, (hex, turn))
            game.reveal()
            # By name, since the log would not identify a unit that is off the table.
            game.emit(
                REPORTED, "B5", seen_by=[side], scout=scout, unit=unit.name, hex=hex, turn=turn
            )


def look_out(game: Game, side: str, cited: str, silent: Iterable[Piece] = ()) -> bool:
    """Put on a side's table all that its units see, but for the `silent`. Was there any news?"""
    hidden = game.units() & unwatched(game, side)
    if not hidden and not game[UNREPORTED]:
        return False
    able = reporters(game, side, silent)
    news = put_on_table(game, side, sighted(game, hidden, able), cited)
    for scout in game.units(side) - able - game.group(silent):
        keep_for_later(game, scout, seen_by(game, scout, hidden))
    deliver_reports(game, side, able)
    return news


def look_around(game: Game) -> None:
    for side in game.sides:
        look_out(game, side, "K3")
        lose_sight(game, side)


@rule(
    "K21",
    "A stationary unit that has been identified stays on the table until it moves",
    provenance="rulebook",
    ruling=(
        "That is an unlimbered gun, an emplaced squad, or a broken-down or immobilised vehicle. "
        "Limbering alone does not free a gun. Out of sight, only its place is known."
    ),
)
def stays_on_table(game: Game, unit: Piece, side: str) -> bool:
    unlimbered = unit.kind == GUN and not game.has(unit, ABOARD)
    stationary = (EMPLACED, BROKEN_DOWN, IMMOBILISED, LOCATED.of(side))
    return unlimbered or any(game.has(unit, marker) for marker in stationary)


def keep_located(game: Game, unit: Piece) -> None:
    """Boarding a truck does not free a unit from K21, even if it is lost to sight only later."""
    side = game.opponent(unit.side)
    if game.options.fog.enabled and not is_hidden(game, unit) and stays_on_table(game, unit, side):
        game.mark(unit, LOCATED.of(side))


def slip_away(game: Game, unit: Piece) -> None:
    """A unit that only K21 kept on the table leaves it as it starts to move, or is destroyed."""
    side = game.opponent(unit.side)
    game.mark(unit, LOCATED.of(side), False)
    if game.has(unit, OUT_OF_SIGHT.of(side)):
        return_to_map(game, side, [unit], "K21")


@rule("B5", "A unit goes back on the map as soon as no enemy sees it")
def lose_sight(game: Game, side: str) -> None:
    watched = game.units(game.opponent(side)) - unwatched(game, side)
    if not (watched and game.options.fog.enabled):
        return
    lost = watched - game.group(sighted(game, watched, reporters(game, side)))
    kept = game.group([unit for unit in lost if stays_on_table(game, unit, side)])
    for unit in kept:
        game.emit(STAYS, "K21", seen_by=[side], unit=unit, hex=game.hex(unit))
    game.mark(kept, LOCATED.of(side))
    game.mark(kept, OUT_OF_SIGHT.of(side))
    return_to_map(game, side, lost - kept, "B5")


def update_sightings(game: Game) -> None:
    """Contact that only one side has made is announced as the turn ends."""
    look_around(game)
    for side in () if clock(game) else game.sides:
        glimpsed = game[GLIMPSED]
        if sighted(game, on_table(game, side), reporters(game, side)) or glimpsed:
            make_contact(game)
