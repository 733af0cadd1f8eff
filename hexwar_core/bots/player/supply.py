"""What supply rests on, found by taking sources and leaders away and tracing it again."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from hexwar_core.bots.player.maps import groups
from hexwar_core.bots.player.sandbox import ASIDE, Sandbox, copy_of, has_slot
from hexwar_core.grid.board import HexSet
from hexwar_core.rules.control import give
from hexwar_core.rules.ground import contested
from hexwar_core.rules.parts import Game
from hexwar_core.rules.supply import supplied_hexes, supply_sources

_LARGEST_SOURCE = 16
"""A source with more hexes than this cannot be blocked, and needs no guard."""

_MOST_LEADERS = 24


class Source(NamedTuple):
    """Touching hexes of supply, with the largest share of its side's army that has needed them."""

    hexes: HexSet
    side: str
    share: float


class Dependence(NamedTuple):
    """What both sides' supply rested on in one turn. `leaders` has the share that each feeds."""

    turn: int = -99
    sources: tuple[Source, ...] = ()
    leaders: Mapping[Any, float] = {}


def is_traced(game: Game) -> bool:
    """Whether supply is in play."""
    return has_slot(game, "supply") and game.options.supply.enabled


def unfed(game: Game, side: str) -> list[Any]:
    """A side's units that cannot trace supply. Units of one type are taken to trace alike."""
    units = game.units(side)
    samples = {unit.type: unit for unit in units}
    zones = {type: supplied_hexes(game, unit) for type, unit in samples.items()}
    return [unit for unit in units if game.hex(unit) not in zones[unit.type]]


def fed(game: Game, side: str) -> float:
    """The share of a side's strength that can trace supply."""
    part, whole = (
        sum([unit.strength(game.steps(unit)) for unit in units])
        for units in (unfed(game, side), game.units(side))
    )
    return 1 - part / whole if whole else 0


def sources_of(sandbox: Sandbox, side: str) -> list[HexSet]:
    """The sources with which a side starts, of those that are small enough to be raided."""
    table = sandbox.table
    hexes = supply_sources(table, side) if is_traced(table) else None
    return (
        [each for each in groups(table.board, hexes) if len(each) <= _LARGEST_SOURCE]
        if hexes
        else []
    )


def _with_sources_free(game: Game, side: str, sources: list[HexSet]) -> Game:
    """The position as it would be had no enemy come near a side's sources."""
    game = copy_of(game)
    for hexes in sources:
        give(game, side, hexes & contested(game))
        for unit in game.units_in(game.board.within(hexes, 2)) - game.friends(side):
            game.put(unit, ASIDE)
    return game


def starved(game: Game, side: str, source: HexSet) -> float:
    """The share of a side's strength that lacks supply because the enemy is at a source."""
    if not game.board.within(source, 2) & game.enemy_hexes(side):
        return 0
    return fed(_with_sources_free(game, side, [source]), side) - fed(game, side)


def _raided(game: Game, sandbox: Sandbox, side: str, hexes: HexSet) -> Game:
    game, enemy = copy_of(game), game.opponent(side)
    for unit in game.units_in(hexes):
        game.put(unit, ASIDE)
    raiders = sorted(sandbox.troops[enemy], key=game.on_map)
    for unit, hex in zip(raiders, hexes, strict=False):
        game.put(unit, hex)
    give(game, enemy, hexes & contested(game))
    return game


def probe(
    game: Game, sandbox: Sandbox, earlier: Dependence, is_leader: Callable[[Any], bool]
) -> Dependence:
    """A source keeps its largest share, or the player would give up one that was nearly lost."""
    shares = {(each.hexes, each.side): each.share for each in earlier.sources}
    leaders = {}
    for side in game.sides if is_traced(game) else ():
        sources = sources_of(sandbox, side)
        free = _with_sources_free(game, side, sources)
        whole = fed(free, side)
        for hexes in sources:
            share = whole - fed(_raided(free, sandbox, side, hexes), side)
            shares[hexes, side] = max(share, shares.get((hexes, side), 0))
        for unit in list(filter(is_leader, game.units(side)))[:_MOST_LEADERS]:
            without = copy_of(free)
            without.put(unit, ASIDE)
            leaders[unit] = max(0, whole - fed(without, side), earlier.leaders.get(unit, 0))
    found = tuple(Source(hexes, side, share) for (hexes, side), share in shares.items())
    return Dependence(game.turn, found, leaders)
