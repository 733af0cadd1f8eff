"""Where the aircraft strike."""

from hexwar_core.api import Hex, HexSet

from ..air import MISSION, squadrons
from ..components import Game
from ..counters import PANICKED, TURKISH, Counter, is_wagon
from ..units import enemy, face_value, ground_hexes, regular_hexes, troops

_HITS = {"-": 0, "D": 2, "P": 3, "E": 4}
_ASSAULT = 6
"""A stack within this many hexes of regulars may be attacked this turn."""
_CONSIDERED = 8


def _worth(game: Game, hex: Hex, army: str, assaulted: HexSet) -> int:
    units = [u for u in troops(game, hex) if u.army != army and not game.has(u, PANICKED)]
    value = sum(face_value(game, unit) + 1 for unit in units if not is_wagon(unit))
    city = game.board.regions["damascus"]
    if hex not in assaulted:
        # Those on the road to Damascus are slowed, but those who have arrived soon recover.
        return value * (hex not in game.board.within(city, 1))
    weight = 6 if hex in city else 3 if hex in game.charts.key_hexes else 2
    return value * weight


def targets(game: Game, army: str) -> tuple[tuple[int, int], ...]:
    """The index and the worth of the hexes that are best to strike."""
    assaulted = game.board.within(regular_hexes(game), _ASSAULT)
    assaulted = game.board.all if army == TURKISH else assaulted
    found = [(_worth(game, h, army, assaulted), h) for h in ground_hexes(game, enemy(army))]
    return tuple((hex.index, worth) for worth, hex in sorted(found, reverse=True) if worth)


def _harm(game: Game, hex: Hex, strength: int) -> int:
    table = game.charts.tables["strike"]
    if not strength:
        return 0
    column, cover = table.clamp(table.column_for(strength)), hex in game.charts.land.shelter
    return sum(_HITS[table.cell(column, roll + cover)] for roll in table.dice.faces)


def best_target(
    game: Game, plane: Counter, hexes: HexSet, worths: tuple[tuple[int, int], ...]
) -> Hex:
    """The hex where one more aircraft does the most."""
    raids: dict[Hex | None, int] = {}
    for other in squadrons(game, plane.army):
        hex = game[MISSION.of(other)]
        raids[hex] = raids.get(hex, 0) + other.values[-1]
    known = dict(worths)
    best = sorted((hex for hex in hexes if hex in known), key=lambda hex: -known[hex])

    def gain(hex: Hex) -> int:
        sent = raids.get(hex, 0)
        return known[hex] * (_harm(game, hex, sent + plane.values[-1]) - _harm(game, hex, sent))

    return max(best[:_CONSIDERED], key=gain, default=hexes[0])


def best_interception(game: Game, plane: Counter, raided: HexSet) -> Hex:
    """The raid on the strongest stack, with each flight over a different hex while that pays."""
    covered = [game[MISSION.of(other)] for other in squadrons(game, plane.army)]
    return max(raided, key=lambda h: _worth(game, h, enemy(plane.army), raided) >> covered.count(h))
