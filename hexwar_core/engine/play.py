"""`Play`: the game in play, as every rule receives it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any, NoReturn, overload

from hexwar_core.engine import events
from hexwar_core.engine.actions import Action, Actions, Offers
from hexwar_core.engine.chance import Dice, Face
from hexwar_core.engine.events import Event, EventType, Log
from hexwar_core.engine.formatting import plain, say, title_case
from hexwar_core.engine.pieces import (
    DESTROYED,
    SIMPLE_TYPES,
    HexMarker,
    Marker,
    Result,
    Scenario,
    U,
    Unit,
    V,
    Var,
)
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, GameOver, Roll
from hexwar_core.engine.rules import rule_info
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.engine.situation import Charts, Opts, Situation
from hexwar_core.errors import RuleError
from hexwar_core.grid.bitset import BitSet, bits_of
from hexwar_core.grid.board import Hex


class Play(Situation[U, Opts, Charts]):
    """What a rule reads, changes and awaits: a `Situation` that can be changed.

    A `Play` is the inside of a game in progress. The program that runs the game holds a `State`.

    A game names its own types once, `Game = Play[MyUnit, MyOptions, MyCharts]`, and every rule
    takes `game: Game` first. The engine rebuilds a step by running it again, so a rule stores
    its data in markers and variables, and takes its random numbers only from `roll`.
    """

    def __init__(self, ruleset: Ruleset, scenario: Scenario, position: Position) -> None:
        super().__init__(ruleset, scenario, position)
        self._heard: Collection[str] | None = ()
        self._log: Log = None
        self._revelations = 0

    def _copy(self) -> Play[Any]:
        """A copy that may be changed. It has the loaded game's rules, and logs nothing."""
        return Play(self._ruleset, self.scenario, self._position.copy())

    def _wrap(self, rule: Callable[..., Any], wrapper: Callable[..., Any]) -> None:
        """Wrap a rule as `wrap_rule` would, but in this game alone and not in its copies."""
        plain = info.function if (info := rule_info(rule)) else rule
        self._rules = {**self._rules, plain: partial(wrapper, self._rules.get(plain, plain))}

    def choose(
        self,
        side: str,
        kind: str,
        offers: Callable[[], Offers],
        /,
        *,
        rule: str | None = None,
        always_ask: bool = False,
        secret: bool = False,
        **context: Any,
    ) -> Awaitable[Action]:
        """Await a side's choice. A decision with one legal action answers itself.

        Args:
            side: Who chooses.
            kind: A few words that name the decision.
            offers: Returns the verbs and `Verb.among` offers. It must change nothing.
            rule: The rule that gives this choice.
            always_ask: Ask even if there is one answer, as when a phase may end, or when the
                other sides must not learn that there was no choice.
            secret: Keep the question and its answer from the other sides. It is always asked.
            **context: Facts that the view shows with the decision.
        """
        if side in self._ruleset._automata:
            answer = partial(self._automatic, side, kind, offers, context)
            return Decision(side, kind, answer, rule, False, secret, context)
        return Decision(side, kind, offers, rule, always_ask or secret, secret, context)

    def _automatic(
        self, side: str, kind: str, offers: Callable[[], Offers], context: dict[str, Any]
    ) -> Offers:
        """The one action that an automaton takes, so that its decision answers itself."""
        if not (legal := Actions(self._ruleset._book, offers())):
            return []
        action = self._ruleset._automata[side](self, kind, legal, context)
        if action not in legal:
            raise RuleError(f'The automaton answered "{kind}" with "{action}", which is not legal.')
        return [action.verb if action.argument is None else action.verb.among([action.argument])]

    async def roll(
        self,
        dice: Dice[Face],
        purpose: str,
        *ids: Unit | Hex | str | int,
        seen_by: Iterable[str] | None = None,
    ) -> Face:
        """Await a roll, which all see unless `seen_by` names the sides that do.

        The outcome depends on the seed, the turn, `purpose`, `ids` and how often those have come
        up this turn. Two variants on one seed therefore share the rolls that they have in common.
        """
        position, name = self._position, " ".join([purpose, *map(str, ids)])
        count = position.rolled.get(name, 0)
        position.rolled = {**position.rolled, name: count + 1}
        audience = None if seen_by is None else tuple(seen_by)
        outcome: Face = await Roll(dice, purpose, (position.turn, name, count), audience)
        if self.listening(events.ROLLED):
            self.emit(events.ROLLED, None, seen_by=audience, purpose=purpose, outcome=outcome)
        return outcome

    def reveal(self) -> None:
        """Say that the acting side has just learnt something, so that undo stops here.

        Rolls, draws and hidden units that come into sight do this by themselves.
        """
        self._revelations += 1

    def listening(self, type: EventType) -> bool:
        """Whether this kind of event is logged. Ask before working out facts that are costly."""
        return self._heard is None or type.name in self._heard

    def emit(
        self,
        type: EventType,
        rule: str | None,
        /,
        *,
        seen_by: Iterable[str] | None = None,
        **facts: Any,
    ) -> None:
        """Record that something happened under a rule. Units hidden from a side stay hidden."""
        if self._heard is not None and type.name not in self._heard:
            return
        secrets, hidden = self._ruleset._secrets, None
        if secrets is not None:
            hidden = {side: secrets.hidden(self, side).bits for side in self.sides}
        event = Event(type, rule, facts, None if seen_by is None else tuple(seen_by), hidden)
        self._log = (self._log, event, self._log[2] + 1 if self._log else 1)

    def __setitem__(self, var: Var[V], value: V) -> None:
        """Set a variable."""
        if type(value) not in SIMPLE_TYPES:
            var.check(value)
        if value == var.default:
            self._position.vars.pop(var.key, None)
        else:
            self._position.vars[var.key] = value

    @overload
    def mark(self, what: U | Iterable[U], marker: Marker, on: bool = True) -> None: ...
    @overload
    def mark(self, what: Hex | Iterable[Hex], marker: HexMarker, on: bool = True) -> None: ...
    def mark(self, what: Any, marker: Marker | HexMarker, on: bool = True) -> None:
        """Put a marker on one or more units or hexes or, with `on=False`, take it off."""
        if isinstance(what, (Unit, Hex)):
            bits = 1 << what.index
        else:
            bits = what.bits if isinstance(what, BitSet) else bits_of(what)
        table = self._position.marks if isinstance(marker, Marker) else self._position.hex_marks
        before = table.get(marker.key, 0)
        if after := before | bits if on else before & ~bits:
            table[marker.key] = after
        elif before:
            del table[marker.key]

    def put(self, unit: U, place: Hex | str, steps: int | None = None) -> None:
        """Put a unit in a hex or a box, with no check and no event."""
        self._position.put(unit, place)
        if steps is not None:
            self._position.set_steps(unit, steps)

    def enter(
        self,
        unit: U,
        hex: Hex,
        rule: str | None,
        verb: str = "arrives",
        *,
        seen_by: Iterable[str] | None = None,
    ) -> None:
        """Bring a unit on to the map, as all see unless `seen_by` names the sides that do."""
        self._position.put(unit, hex)
        self.emit(events.ENTERED, rule, seen_by=seen_by, unit=unit, hex=hex, verb=verb)
        self._tally("fielded", unit, unit.strength(self.steps(unit)))

    def move(
        self,
        units: Sequence[U],
        hex: Hex,
        rule: str | None,
        *,
        path: Sequence[Hex] = (),
        event: EventType = events.MOVED,
        seen_by: Iterable[str] | None = None,
    ) -> None:
        """Move units that share a hex, and log it. `path` includes both ends."""
        origin = path[0] if path else self.hex(units[0])
        for unit in units:
            self._position.put(unit, hex)
        if self.listening(event):
            way = tuple(path) or (origin, hex)
            self.emit(
                event, rule, seen_by=seen_by, units=tuple(units), origin=origin, hex=hex, path=way
            )

    def lose_step(self, unit: U, rule: str | None) -> bool:
        """Take one step from a unit, and say whether that destroyed it."""
        steps = self.steps(unit)
        if steps <= 1:
            self.destroy(unit, rule)
            return True
        self._position.set_steps(unit, steps - 1)
        self._tally("lost", unit, unit.strength(steps) - unit.strength(steps - 1))
        self.emit(events.REDUCED, rule, unit=unit, hex=self.where(unit))
        return False

    def change_steps(self, unit: U, steps: int) -> None:
        """Leave a unit with this many steps, at least 1, and count the strength lost or gained.

        There is no event, so a game that takes or restores several at once can log it in one line.
        """
        gain = unit.strength(steps) - unit.strength(self.steps(unit))
        self._position.set_steps(unit, steps)
        self._tally("fielded" if gain > 0 else "lost", unit, abs(gain))

    def destroy(self, unit: U, rule: str | None, *, seen_by: Iterable[str] | None = None) -> None:
        """Take a unit, with its markers, off the map."""
        position, origin = self._position, self.where(unit)
        self.forfeit(unit, DESTROYED)
        position.set_steps(unit, 0)
        self.emit(events.ELIMINATED, rule, seen_by=seen_by, unit=unit, hex=origin)

    def forfeit(self, unit: U, box: str) -> None:
        """Put a unit, without its markers, in a box such as a prisoners' pile.

        Its strength counts as lost. There is no event, so the game can log one of its own.
        """
        self._tally("lost", unit, unit.strength(self.steps(unit)))
        position, keep = self._position, ~(1 << unit.index)
        position.put(unit, box)
        position.marks = {key: bits & keep for key, bits in position.marks.items() if bits & keep}

    def _tally(self, account: str, unit: U, strength: float) -> None:
        # The referee's own count: a side that saw it could work out a hidden unit's strength.
        self.emit(events.TALLY, None, seen_by=(), account=account, side=unit.side, amount=strength)

    def finish(self, result: Result, rule: str | None = None) -> NoReturn:
        """End the game at once, however deep in a step."""
        self._position.result = Result(result.winner, result.level, plain(result.scores))
        score = ", ".join(f"{title_case(side)} {say(n)}" for side, n in result.scores.items())
        self.emit(events.ENDED, rule, winner=result.winner, level=result.level, score=score)
        raise GameOver
