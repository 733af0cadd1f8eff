"""Where the Arabs go: to cut the three lines out of Deraa, and then after stragglers."""

from hexwar_core.api import HexSet, narrow

from ..components import Game
from ..counters import BRITISH, TURKISH, Counter
from ..places import REGULARS_IN_DAMASCUS, UPRISING, controlled_by
from ..railways import HEAVY_CUT, own_rails
from ..scenarios import special_rules
from ..units import ground_hexes, have_moved, regular_hexes
from .routes import close_in, defence, only, places, touching, towards

_RANGE = 9
"""How far from Deraa the lines are raided."""
_PARTIES = 3
_STRAGGLER = 1
_CAMP = 4
_KEEP_OUT = 5
_OBJECTIVES = ("Haifa", "Samakh", "Damascus")


def _is_raider(unit: Counter) -> bool:
    return unit.is_arab() and not (unit.is_leader() or unit.is_dummy())


def _alone(game: Game) -> bool:
    return special_rules(game) == "lawrence_alone"


def open_lines(game: Game) -> list[HexSet]:
    """The lines north, west and south of Deraa that still want cutting."""
    board, land, deraa = game.board, game.charts.land, game.board["Deraa"]
    rails = (own_rails(game, TURKISH) & land.east & board.within(deraa, _RANGE)) - only(game, deraa)
    starts = sorted(land.railway.beside(deraa), key=lambda hex: -hex.column + 2 * hex.row)
    lines, cuts = [land.railway.flood(hex, rails) for hex in starts], game.marked(HEAVY_CUT)
    return [line - cuts for line in lines if len(line & cuts) < 2 + _alone(game)]


def _keep_out(game: Game) -> HexSet:
    """A path that could lead into an empty Damascus ahead of the regulars costs 25 points."""
    city = game.board.regions["damascus"]
    if game[REGULARS_IN_DAMASCUS] or _alone(game) or city <= ground_hexes(game, TURKISH):
        return game.board.none
    return game.board.within(city, _KEEP_OUT)


def _prizes(game: Game) -> HexSet:
    regions = game.board.regions
    towns = (game.charts.key_hexes & game.charts.land.east) - controlled_by(game, BRITISH)
    towns -= game.board.none if _alone(game) else regions["damascus"]
    return towns | regions["uprising_towns"] if game[UPRISING] is None else towns


def _objective(game: Game, unit: Counter) -> HexSet:
    """With no regulars, riders are sent to each of the places that Lawrence must threaten."""
    riders = [u for u in game.such_that(_is_raider) if u.type == "cavalry" and u.arrives == "azrak"]
    if not _alone(game) or unit not in riders:
        return game.board.none
    return places(game, _OBJECTIVES[riders.index(unit) % len(_OBJECTIVES)])


def _camp(game: Game) -> HexSet:
    return game.board.within(game.board["Deraa"], _CAMP) - game.charts.key_hexes


def _prey(game: Game) -> HexSet:
    """Turks whom Arabs kill score nothing, so they mostly close the rings that regulars begin."""
    board, deraa = game.board, places(game, "Deraa")
    turks = ground_hexes(game, TURKISH) & board.within(deraa, _RANGE)
    if _alone(game):
        return turks & deraa
    engaged = board.within(regular_hexes(game), 1)
    return (turks & engaged) | board.set(hex for hex in turks if defence(game, hex) <= _STRAGGLER)


def _follow(game: Game, hexes: HexSet, safe: HexSet) -> HexSet:
    """Leaders and dummies ride with the rest, and leaders with those about to fight."""
    company = game.hexes_of(game.such_that(_is_raider))
    if hexes & company or not company:
        return narrow(hexes, company, hexes - safe, game.charts.land.rails)
    nearest = min(safe, key=lambda hex: min(map(hex.distance, company)))
    return only(game, nearest)


def destinations(game: Game, unit: Counter, hexes: HexSet) -> HexSet:
    board, turks, here = game.board, ground_hexes(game, TURKISH), game.hex(unit)
    hexes = narrow(hexes, hexes - _keep_out(game), hexes - game.charts.land.split)
    safe = narrow(hexes, hexes - board.within(turks, 1))
    if not _is_raider(unit):
        return _follow(game, hexes, safe)
    if prize := hexes & _prizes(game):
        return prize
    if objective := _objective(game, unit):
        there = board.within(objective, 2)
        return narrow(hexes & there, safe, only(game, here)) or towards(game, unit, objective, safe)
    placed = game.hexes_of(game.such_that(_is_raider) & have_moved(game))
    lines = [line for line in open_lines(game) if len(line & placed) < _PARTIES]
    for line in lines:
        if sites := (safe & line) - placed:
            return narrow(sites, only(game, here))
    prey = sorted(_prey(game) & touching(game, hexes), key=lambda hex: defence(game, hex))
    if unit.is_gun():
        safe = narrow(safe, board.within(turks & board.within(placed, 1), 2))
    elif spots := close_in(game, unit, hexes, prey, board.none):
        return spots
    deraa = places(game, "Deraa")
    return narrow(safe & _camp(game), only(game, here)) or towards(game, unit, deraa, safe)


def stays(game: Game, unit: Counter) -> bool:
    """Whether there is nothing for an Arab to do: no line to cut, no prey and no town to take."""
    board, here, turks = game.board, game.hex(unit), ground_hexes(game, TURKISH)
    if here in _keep_out(game) or _alone(game):
        return False
    if not _is_raider(unit):
        company = game.hexes_of(game.such_that(_is_raider))
        return here in company and (unit.is_dummy() or not board.within(company, 1) & turks)
    if here not in _camp(game) or board.within(here, 2) & turks:
        return False
    near = board.within(here, unit.move)
    return not (near & (_prizes(game) - turks) or near & _prey(game) or open_lines(game))
