"""How much each hex and hexside shelters a defender, learnt from staged combats."""

from hexwar_core.bots.player.maps import Numbers, filled, indices
from hexwar_core.bots.player.odds import Odds
from hexwar_core.bots.player.sandbox import Sandbox
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.attacks import may_attack
from hexwar_core.rules.ground import mobility

_IMPREGNABLE = 6.0


class Terrain:
    """The ground as it hinders one side's attacks.

    Attributes:
        cover: For each hex, what it multiplies the defence by.
    """

    def __init__(
        self, sandbox: Sandbox, odds: Odds, side: str, ground: Hex, special: HexSet
    ) -> None:
        """Each of the `special` hexes is measured by itself, and the rest by their kind."""
        table = sandbox.table
        self._sandbox, self._odds, self._board = sandbox, odds, table.board
        self._attacker = sandbox.fighters[side][0]
        self._defender = sandbox.fighters[table.opponent(side)][0]
        self._across: dict[tuple[str, str | None, str], float] = {}
        in_the_open = self._edge(ground.neighbours[0], ground)
        self.cover: Numbers = filled(table.board, 1)
        passable = mobility(table, self._defender).passable
        kinds = [table.board.terrain(name) & passable for name in table.board.terrains]
        for region in table.board.regions.values():
            kinds = [part for kind in kinds for part in (kind & region, kind - region) if part]
        for kind in (*filter(None, kinds), *(table.board.set([hex]) for hex in special)):
            edge = self._easiest((kind - special or kind)[0])
            self.cover[indices(kind)] = in_the_open / edge if edge else _IMPREGNABLE

    def across(self, origin: Hex, target: Hex) -> float:
        """What an attack from one hex on the next is multiplied by; 0 if it is not allowed."""
        kind = origin.terrain, self._board.hexside(origin, target), target.terrain
        if kind not in self._across:
            # The first pair of its kind on the map, so that the answer does not depend on play.
            pairs = (
                (hex, other)
                for other in self._board.terrain(target.terrain)
                for hex in other.neighbours
                if (hex.terrain, self._board.hexside(hex, other)) == kind[:2]
            )
            hex, other = next(pairs)
            self._across[kind] = min(1, self._edge(hex, other) / (self._easiest(other) or 1))
        return self._across[kind]

    def _easiest(self, target: Hex) -> float:
        return max((self._edge(origin, target) for origin in target.neighbours), default=0)

    def _edge(self, origin: Hex, target: Hex) -> float:
        game, combat = self._sandbox.stage([self._attacker], origin, [self._defender], target)
        return self._odds.edge(game, combat) if may_attack(game, self._attacker, target) else 0
