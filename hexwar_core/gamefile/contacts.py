"""Which attacks can still be put together, so that compulsory combat never meets a dead end.

Units and enemy hexes form a graph, with an edge where the unit may attack the hex. In one combat
every attacker touches every target. A graph in which each bound unit and hex has an edge can always
be covered by combats: any minimal edge cover is a set of stars. So it is enough that no combat
strands a bound unit or hex by using up its last edge. Whatever would be stranded must join, which
may strand more; a combat can be finished exactly when that closure still has all touching all.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

Attacker = TypeVar("Attacker")
Target = TypeVar("Target")


@dataclass(frozen=True)
class Contacts(Generic[Attacker, Target]):
    """The units that have not attacked, the hexes that each may attack, and who is bound to."""

    edges: Mapping[Attacker, frozenset[Target]]
    bound_units: frozenset[Attacker] = frozenset()
    bound_hexes: frozenset[Target] = frozenset()

    def beside(self, targets: Iterable[Target]) -> list[Attacker]:
        """The units that touch all of these hexes."""
        wanted = set(targets)
        return [unit for unit, hexes in self.edges.items() if wanted <= hexes]

    def closure(
        self, targets: Iterable[Target], attackers: Iterable[Attacker]
    ) -> tuple[set[Target], set[Attacker]] | None:
        """A combat with all that it would strand, or `None` if that is no legal combat."""
        hexes, units = set(targets), set(attackers)
        while all(hexes <= self.edges[unit] for unit in units):
            more_units = {unit for unit in self.bound_units - units if self.edges[unit] <= hexes}
            touched = {hex for unit in units for hex in self.edges[unit]}
            more_hexes = {
                hex
                for hex in (touched & self.bound_hexes) - hexes
                if units.issuperset(self.beside([hex]))
            }
            if not more_units and not more_hexes:
                return hexes, units
            hexes |= more_hexes
            units |= more_units
        return None

    def can_finish(self, targets: Iterable[Target], attackers: Iterable[Attacker]) -> bool:
        """Whether more targets and attackers could make this a complete combat."""
        hexes, units = list(targets), list(attackers)
        starts = [units] if units else [[unit] for unit in self.beside(hexes)]
        return any(self.closure(hexes, start) is not None for start in starts)

    def is_complete(self, targets: Iterable[Target], attackers: Iterable[Attacker]) -> bool:
        """Whether this combat may be fought as it is."""
        hexes, units = set(targets), set(attackers)
        return bool(units) and self.closure(hexes, units) == (hexes, units)
