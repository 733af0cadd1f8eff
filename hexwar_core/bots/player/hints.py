"""What a game may tell the player, beyond what the player can ask its rules."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from hexwar_core.bots.player.weights import Weights
from hexwar_core.engine.actions import Verb
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Mobility
from hexwar_core.rules import ground, movement
from hexwar_core.rules.control import held_by
from hexwar_core.rules.parts import Game
from hexwar_core.rules.units import with_trait

Role: TypeAlias = Literal["troops", "gun", "leader", "baggage", "aside"]
"""Troops hold and attack. Guns and leaders follow them, and baggage keeps out of harm's way. The
player plans nothing for a unit that is aside, such as a ship."""


class Errand(NamedTuple):
    """Hexes that one unit should reach, such as its exit, and the victory points for that."""

    hexes: HexSet
    points: float


class Hints:
    """A game overrides these where the default is wrong for it. A hint never restates a rule.

    Attributes:
        weights: How the player trades one thing for another.
        known_verbs: The game's own verbs that its `on_KIND` methods use or pass over. Any other
            that a decision offers is tried out.
        has_odds: Whether odds of strengths describe a fight. If not, none are learnt.
        searched: The kinds of decision, such as which card to play, whose answers `search` tries.
        searches_plans: Whether `search` also tries other plans for each turn's moves.
    """

    weights = Weights()
    has_odds = True
    searched: Sequence[str] = ()
    searches_plans = True
    known_verbs: Sequence[Verb] = ()

    def weights_for(self, game: Game, side: str) -> Weights:
        """The weights for one side in this scenario, if they are not the usual `weights`."""
        return self.weights

    def role(self, game: Game, unit: Any) -> Role:
        """What a counter is for. It is asked once, before play."""
        if unit in with_trait(game, "leaders"):
            return "leader"
        return "gun" if self.work_range(game, unit) else "troops"

    def work_range(self, game: Game, unit: Any) -> int:
        """How many hexes off a gun fires, or a leader gives supply; 0 for any other unit."""
        return 0

    def extra_strength(self, game: Game, unit: Any) -> float:
        """What a counter is worth beyond `Unit.strength`, as a gun or a leader may be."""
        return 0

    def extra_notches(self, game: Game, combat: Any) -> float:
        """What helps an attack besides its totals, `shifts` and `modifiers`. It uses no memory."""
        return 0

    def hidden_steps(self, game: Game, hex: Hex) -> int | None:
        """A guess at the steps face down in a hex, if a step is a point. It uses no memory."""
        return None

    def strengths(self, game: Game, unit: Any) -> tuple[float, float] | None:
        """A unit's attack and defence in the open, if no combat need be staged to learn them."""
        return None

    def goals(self, game: Game, side: str) -> Mapping[Hex, float]:
        """Hexes worth taking that no change of holder reveals, each with its worth in points."""
        return {}

    def errand(self, game: Game, unit: Any) -> Errand | None:
        """Where one unit, of either side, has business of its own."""
        return None

    def held(self, game: Game, side: str) -> HexSet:
        """The hexes that count for a side's team with no unit in them."""
        hexes = game.board.none
        for member in game.team(side):
            hexes |= held_by(game, member)
        return hexes

    def last_turn(self, game: Game) -> int:
        """The turn after which play will end, as things stand."""
        return game.scenario.last_turn

    def score_turn(self, game: Game) -> None:
        """Run the step, if the game has one, that awards points at the end of each turn."""

    def marching(self, game: Game, unit: Any) -> Mobility:
        """The costs by which a unit's way is measured over several turns."""
        return ground.mobility(game, unit)

    def speed(self, game: Game, unit: Any) -> float:
        """The movement points that a unit has in a whole turn."""
        return float(movement.allowance(game, unit))

    def bounds(self, game: Game, unit: Any) -> HexSet:
        """The hexes to which one of its own units keeps, when it moves or advances."""
        return game.board.all

    def moves(self, game: Game, unit: Any) -> HexSet:
        """The hexes that one of its own units can reach in this phase."""
        return movement.destinations(game, unit)

    def enemy_moves(self, game: Game, unit: Any) -> HexSet:
        """The hexes from which an enemy could attack in its next turn."""
        return movement.reach(game, unit, movement.allowance(game, unit)).hexes
