"""Supply traces: along a network, and by range."""

from hexwar_core.grid.board import HexSet
from hexwar_core.grid.mobility import Mobility, Points


def trace_network(
    mobility: Mobility, sources: HexSet, network: HexSet, through: HexSet, detour: int = 0
) -> HexSet:
    """The hexes that a source reaches along a network, by a path of any length.

    Args:
        mobility: Says which steps are possible.
        sources: Where paths start. One outside `through` is cut off.
        network: The hexes of the roads or railways.
        through: The hexes that a path may use.
        detour: How many hexes off the network a path may include, anywhere along it.
    """
    network &= through
    reached = edge = mobility.flood(sources & through, network)
    for _ in range(detour):
        edge = mobility.flood((mobility.beside(edge) & through) - reached, network - reached)
        if not edge:
            break
        reached |= edge
    return reached


def trace_range(mobility: Mobility, origins: HexSet, points: Points, through: HexSet) -> HexSet:
    """The hexes within `points` of an origin, counted outward by paths that keep to `through`."""
    return mobility.reach(origins & through, points, through).hexes
