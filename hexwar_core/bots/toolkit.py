"""Parts for heuristic bots: a base class, distance maps and threat maps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from inspect import signature
from typing import Any, Generic, TypeAlias

from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.chance import keyed
from hexwar_core.engine.pieces import U
from hexwar_core.engine.situation import Charts, Opts
from hexwar_core.engine.state import View
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.mobility import Mobility, Points

Choice: TypeAlias = Action | None
"""What a method `on_KIND` returns. `None` takes the first legal action."""


class HeuristicBot(Generic[U, Opts, Charts]):
    """Sends each decision to a method named for its kind, with the decision's context.

    The decision `retreat length` goes to `on_retreat_length(game, actions, **context)`, where
    `game` is the side's own view of the game. A method is given only the context that it names.
    A decision with no method takes its first action.

    Attributes:
        side: The side that it plays.
        remembers: It may keep plans between decisions, so a resumed game shows it the past again.
    """

    side = ""
    remembers = True
    _seed = 0

    def begin(self, side: str, seed: int) -> None:
        """Start a game as this side."""
        self.side, self._seed = side, seed

    def whim(self, *key: object) -> float:
        """A number from 0 to 1 that is fixed for this game and this key, to vary plans."""
        return keyed(self._seed, *map(str, key)) / 2**64

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        """Answer a decision."""
        self.side = view.side
        choice = self._ask(view.decision, view.game, view.legal_actions(), view.context)
        return actions[0] if choice is None else choice

    def _ask(
        self, kind: str | None, game: Any, actions: Actions, context: Mapping[str, Any]
    ) -> Action | None:
        method: Callable[..., Action | None] | None
        if (method := getattr(self, method_name(kind), None)) is None:
            return None
        names = _context_names(getattr(method, "__func__", method))
        if names is not None and not context.keys() <= names:
            context = {name: fact for name, fact in context.items() if name in names}
        choice: Action | None = method(game, actions, **context)
        return choice


@lru_cache(256)
def method_name(decision: str | None) -> str:
    return "on_" + str(decision).replace(" ", "_").replace("-", "_")


@lru_cache(256)
def _context_names(method: Callable[..., Any]) -> set[str] | None:
    """The arguments that a method names; `None` if it takes any."""
    parameters = signature(method).parameters
    return None if any(p.kind is p.VAR_KEYWORD for p in parameters.values()) else set(parameters)


def best_action(actions: Actions, verb: Any, score: Callable[[Any], Any]) -> Action | None:
    """The legal action with this verb whose argument scores highest, if there is one."""
    arguments = actions.arguments(verb)
    return actions.find(verb, max(arguments, key=score)) if arguments else None


def narrow(hexes: HexSet, *preferences: HexSet) -> HexSet:
    """`hexes`, cut down by each preference in turn unless that would leave none."""
    for preferred in preferences:
        hexes = (hexes & preferred) or hexes
    return hexes


class DistanceMap:
    """How far every hex is from the nearest of some goals, in movement points."""

    def __init__(
        self, mobility: Mobility, goals: Hex | HexSet, limit: int, through: HexSet | None = None
    ) -> None:
        """Measure up to `limit` points, by paths that keep to `through`."""
        self._reach, self._limit = mobility.reach(goals, limit, through), limit
        self._known: dict[Hex, float] = {}
        self._within: dict[Points, HexSet] = {}

    def __getitem__(self, hex: Hex) -> float:
        """The distance from a hex; the limit if it is farther or cut off."""
        if (known := self._known.get(hex)) is None:
            reach = self._reach
            known = self._known[hex] = float(reach.cost(hex) if hex in reach.hexes else self._limit)
        return known

    def nearest(self, hexes: HexSet) -> HexSet:
        """Those of `hexes` that are closest to a goal; none if all are beyond the limit."""
        return self._reach.nearest(hexes)

    def within(self, points: Points) -> HexSet:
        """The hexes up to `points` from a goal."""
        if points not in self._within:
            self._within[points] = self._reach.within(points)
        return self._within[points]


class ThreatMap:
    """A whole number for each hex, such as the strength that can strike it.

    The numbers are stored as one mask for each binary digit, so adding a threat to a thousand
    hexes costs no more than adding it to one.
    """

    def __init__(self, board: Board, threats: Iterable[tuple[HexSet, int]] = ()) -> None:
        self._board = board
        self._digits: list[int] = []
        for hexes, amount in threats:
            self.add(hexes, amount)

    def add(self, hexes: HexSet, amount: int) -> None:
        """Add `amount`, which is 0 or more, to each of `hexes`."""
        digits, bits, carry, place = self._digits, hexes.bits, 0, 0
        while amount >> place or carry:
            if place == len(digits):
                digits.append(0)
            have = digits[place]
            if amount >> place & 1:
                either = have ^ bits
                digits[place], carry = either ^ carry, have & bits | either & carry
            elif carry:
                digits[place], carry = have ^ carry, have & carry
            place += 1

    def __getitem__(self, hex: Hex) -> int:
        """The number for one hex."""
        return sum([(digit >> hex & 1) << place for place, digit in enumerate(self._digits)])

    def at_most(self, amount: int) -> HexSet:
        """The hexes whose number does not exceed `amount`."""
        if amount < 0:
            return self._board.none
        above, equal = 0, self._board.all.bits
        if not amount >> len(self._digits):
            for place, digit in reversed(list(enumerate(self._digits))):
                if amount >> place & 1:
                    equal &= digit
                else:
                    above |= equal & digit
                    equal &= ~digit
        return self._board.from_bits(self._board.all.bits & ~above)

    def lowest(self, hexes: HexSet) -> HexSet:
        """Those of `hexes` that have the lowest number."""
        bits = hexes.bits
        for digit in reversed(self._digits):
            bits = bits & ~digit or bits
        return self._board.from_bits(bits)

    def highest(self, hexes: HexSet) -> HexSet:
        """Those of `hexes` that have the highest number."""
        bits = hexes.bits
        for digit in reversed(self._digits):
            bits = bits & digit or bits
        return self._board.from_bits(bits)
