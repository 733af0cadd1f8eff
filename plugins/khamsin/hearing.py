"""Listening for engines (K25, K26)."""

from hexwar_core.api import EventType, Marker, UnitSet, Var, rule

from .components import Game
from .counters import DIRECTIONS, EMPLACED, Piece, is_vehicle
from .sightings import is_hidden
from .storm import storm

ALERT = Marker("alert", secret=True)
NOISES: Var[tuple[tuple[Piece, str], ...]] = Var("noises", (), secret=True)
"""Each listener and sextant of this turn."""
OLD_NOISES: Var[tuple[tuple[Piece, str], ...]] = Var("old_noises", (), secret=True)

HEARD = EventType("heard", "{units} {units:hears|hear} engines to the {direction}")


@rule(
    "K25",
    "Emplaced squads and gun crews hear engines at the visibility plus 5, up to 15",
    provenance="rulebook",
    ruling=(
        "A vehicle is heard when it moves, whatever lies between. The listener is alert for as "
        "long as it stays emplaced, and its side learns only the sextant."
    ),
)
def listeners(game: Game, vehicle: Piece) -> UnitSet[Piece]:
    crews = game.marked(EMPLACED) & game.units(game.opponent(vehicle.side))
    earshot = game.charts.survey.circle(game.hex(vehicle), storm(game).hearing)
    return game.units_in(earshot & game.hexes_of(crews)) & crews


def make_noise(game: Game, unit: Piece) -> None:
    """Let the enemy hear a unit that has just moved."""
    if not (is_vehicle(unit) and game.options.fog.enabled and (crews := listeners(game, unit))):
        return
    side = game.opponent(unit.side)
    game.mark(crews, ALERT.of(side))
    if not is_hidden(game, unit):
        return
    sextant, hex, known = game.charts.compass.sextant, game.hex(unit), game[NOISES.of(side)]
    noises = [(crew, DIRECTIONS[sextant(game.hex(crew), hex)]) for crew in crews]
    if new := [noise for noise in noises if noise not in known]:
        game[NOISES.of(side)] = (*known, *new)
        # The log tells of each sextant once a turn. The view lists every listener.
        for direction in [way for way in DIRECTIONS if all(way != old for _, old in known)]:
            if units := tuple(crew for crew, heard in new if heard == direction):
                game.emit(HEARD, "K25", seen_by=[side], units=units, direction=direction)


@rule(
    "K26",
    "A unit that has heard the enemy takes no REACT penalty, but still cannot fire rapidly",
    provenance="rulebook",
    ruling="Both the +35 and the +45 go, for the listener alone.",
)
def is_alert(game: Game, unit: Piece) -> bool:
    return game.has(unit, ALERT.of(unit.side))


def noises_fade(game: Game) -> None:
    for side in game.sides:
        game.mark(game.counters - game.marked(EMPLACED), ALERT.of(side), False)
        game[OLD_NOISES.of(side)], game[NOISES.of(side)] = game[NOISES.of(side)], ()
