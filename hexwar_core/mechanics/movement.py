"""Where units may be, and how far they get."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine import events
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Mobility, Points, Reach
from hexwar_core.grid.search_trace import TRACE
from hexwar_core.mechanics.stacking import Stacking
from hexwar_core.mechanics.zones import ZonesOfControl


@dataclass(frozen=True)
class Movement:
    """A game's terrain, zones and stacking together.

    Moving, retreating, advancing, arriving and setting up all ask its `entry`.

    Attributes:
        mobility: The terrain costs of a unit.
        zones: The zones of control.
        stacking: The stacking limit.
        rule: The rule to cite for terrain and enemy units.
        passed: Is told of units and each path that they take, its first hex left out.
    """

    mobility: Callable[[Any, Any], Mobility]
    zones: ZonesOfControl
    stacking: Stacking
    rule: str
    passed: Callable[[Any, Sequence[Any], Sequence[Hex]], None] | None = None

    def entry(self, game: Play[Any], unit: Unit, hexes: HexSet | None = None) -> HexSet:
        """The hexes, of all or of `hexes`, that a unit may be in, stacking aside."""
        return (
            (game.board.all if hexes is None else hexes)
            .only(self.mobility(game, unit).passable, self.rule, "is prohibited terrain")
            .unless(game.enemy_hexes(unit.side), self.rule, "holds an enemy unit")
        )

    def entry_to_stay(self, game: Play[Any], units: Sequence[Unit], hexes: HexSet) -> HexSet:
        """Those of `hexes` that these units may be in together, within the stacking limit."""
        return self.stacking.with_room(game, units, self.entry(game, units[0], hexes))

    def is_locked(self, game: Play[Any], unit: Unit) -> bool:
        """Whether a locking zone of control holds the unit where it is."""
        zones = self.zones
        return zones.kind(game) == "locking" and game.hex(unit) in zones.against(game, unit.side)

    def reach(self, game: Play[Any], unit: Unit, points: Points, *, halted: bool = False) -> Reach:
        """Where `points` take a unit from its hex, through terrain and zones of control.

        `halted` says that it entered its hex in this move, so that a rigid zone there stops it.
        """
        mobility, start = self.mobility(game, unit), game.hex(unit)
        kind, zones = self.zones.kind(game), self.zones.against(game, unit.side)
        open_ = self.entry(game, unit)
        if (trace := TRACE.get()) is not None:
            trace.zones[zones] = self.zones.rule
        if kind == "fluid":
            return mobility.reach(start, points, open_, tolled=zones, toll=self.zones.cost(game))
        if start in zones and (halted or kind == "locking"):
            open_ = game.board.none
        return mobility.reach(start, points, open_, stops=zones)

    def go(
        self,
        game: Play[Any],
        units: Sequence[Unit],
        path: Sequence[Hex],
        rule: str | None,
        event: EventType = events.MOVED,
    ) -> None:
        """Move units along a path that starts in their hex."""
        game.move(units, path[-1], rule, path=path, event=event)
        if self.passed is not None:
            self.passed(game, units, path[1:])

    def go_to(
        self,
        game: Play[Any],
        units: Sequence[Unit],
        hex: Hex,
        reach: Reach,
        rule: str | None,
        notable: HexSet,
    ) -> None:
        """Move units by a cheapest path to a hex of their reach.

        `notable` holds every hex that `passed` may act on. If none is in reach and no log keeps
        the move, the path is not worked out, and `passed` is told only of its end.
        """
        matters = notable.bits & reach.hexes.bits or game.listening(events.MOVED)
        self.go(game, units, reach.path(hex) if matters else (game.hex(units[0]), hex), rule)
