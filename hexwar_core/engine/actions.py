"""Verbs, the actions made from them, and the lazy list of those that are legal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias, overload
from zlib import crc32

from hexwar_core.errors import HexwarError, MalformedAction, unknown
from hexwar_core.grid.bitset import BitSet, Refusal
from hexwar_core.grid.board import Board, Hex
from hexwar_core.grid.search_trace import TRACE, Paths

Argument: TypeAlias = (
    Literal["hex", "unit"] | Sequence[str | int] | Callable[[Any], Sequence[str | int]] | None
)


class Verb:
    """The first word of an action, and the kind of its one argument.

    `takes` is `"hex"`, `"unit"`, a sequence of words or numbers, a function from the game's charts
    to such a sequence, or `None`. A verb without an argument stands for its only action.
    """

    __slots__ = ("name", "takes")

    def __init__(self, name: str, takes: Argument = None) -> None:
        self.name, self.takes = name, takes

    def among(self, arguments: BitSet[Any] | Sequence[Any], paths: Paths | None = None) -> Offer:
        """Offer this verb with each of these arguments.

        A move that no `Mobility.reach` prices may give `paths`, for `hexwar why`. For a hex, legal
        or not, it returns the points in hand and each step's hex, cost and reason, or `None`.
        """
        if paths is not None and (trace := TRACE.get()) is not None:
            trace.paths[self] = paths
        return _offer((self, arguments))

    def __repr__(self) -> str:
        return self.name


class Offer(NamedTuple):
    """A verb with the arguments that it may take in one decision."""

    verb: Verb
    arguments: BitSet[Any] | Sequence[Any]


Offers: TypeAlias = Sequence[Offer | Verb | None]
"""What a decision offers. `None` is skipped, so `DONE if ready else None` reads naturally."""

ROLL = Verb("roll")
_NO_ARGUMENT = (None,)
_offer: Callable[[tuple[Verb, Any]], Offer] = partial(tuple.__new__, Offer)


class Action:
    """A verb and one argument. `str(action)` is what a person types.

    Attributes:
        verb: Its verb.
        argument: A hex, a unit, a word, a number or `None`.
        hex: The argument, typed as a hex.
    """

    __slots__ = ("_book", "argument", "hex", "text", "verb")

    def __init__(self, verb: Verb, argument: Any, book: ActionBook | None = None) -> None:
        self.verb, self.argument, self._book = verb, argument, book
        self.hex: Hex = argument
        self.text = verb.name if argument is None else f"{verb.name} {argument}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        # The text is all that `apply` needs, and it does not drag the board along.
        return Action, (Verb(self.text), None)


class ActionBook:
    """Every action of one loaded game, each made once and numbered the same in every state."""

    def __init__(
        self, verbs: Iterable[Verb], board: Board, units: Sequence[Any], charts: object
    ) -> None:
        self._board = board
        self._verbs: dict[str, Verb] = {}
        self._arguments: dict[Verb, Sequence[Any]] = {}
        self._first_id: dict[Verb, int] = {}
        self._made: dict[Verb, dict[Any, Action]] = {}
        self._places: dict[int, dict[Any, int]] = {}
        self._spellings: dict[int, dict[str, Any]] = {}
        self.size = 0
        kinds = {"hex": list(board.all), "unit": units, None: _NO_ARGUMENT}
        for verb in sorted(set(verbs), key=lambda verb: verb.name):
            if self._verbs.setdefault(verb.name.casefold(), verb) is not verb:
                raise HexwarError(f'Two different verbs are both called "{verb.name}".')
            takes = verb.takes
            if takes is None or isinstance(takes, str):
                arguments = kinds[takes]
            else:
                arguments = takes(charts) if callable(takes) else takes
            self._arguments[verb], self._first_id[verb] = arguments, self.size
            self._made[verb] = {}
            self.size += len(arguments)

    def get(self, verb: Verb, argument: Any = None) -> Action:
        try:
            return self._made[verb][argument]
        except KeyError:
            if verb not in self._made:
                raise HexwarError(
                    f'The verb "{verb}" is not declared at the top level of the game\'s modules.'
                ) from None
            if argument not in self._numbering(verb):
                raise HexwarError(f'The verb "{verb}" does not take "{argument}".') from None
            action = self._made[verb][argument] = Action(verb, argument, self)
            return action

    def _numbering(self, verb: Verb) -> dict[Any, int]:
        arguments = self._arguments[verb]
        if id(arguments) not in self._places:
            self._places[id(arguments)] = {value: n for n, value in enumerate(arguments)}
        return self._places[id(arguments)]

    def id(self, action: Action | str) -> int:
        text = str(action)
        if text.partition(" ")[0] == ROLL.name:
            return -1 - crc32(text.encode())
        action = self.read(action)
        return self._first_id[action.verb] + self._numbering(action.verb)[action.argument]

    def read(self, action: object) -> Action:
        """This game's own action for an action of any copy of the game, or for typed text."""
        if isinstance(action, Action) and action._book is self:
            return action
        if not isinstance(action, str | Action):
            raise MalformedAction(f"{action!r} is not an action, nor the text of one.")
        word, *words = str(action).split() or [""]
        rest = " ".join(words)
        verb = self._verbs.get(word.casefold())
        if verb is None:
            raise MalformedAction(unknown("verb", word, self._verbs))
        arguments = self._arguments[verb]
        if verb.takes is None:
            if rest:
                raise MalformedAction(f'"{verb}" takes nothing after it.')
            return self.get(verb)
        kind = verb.takes if isinstance(verb.takes, str) else "choice"
        if not rest:
            example = f', as in "{verb} {arguments[0]}"' if arguments else ""
            raise MalformedAction(f'"{verb}" needs a {kind} after it{example}.')
        found = self._board.find(rest) if kind == "hex" else self._named(rest, arguments)
        if found is None:
            raise MalformedAction(unknown(kind, rest, map(str, arguments)))
        return self.get(verb, found)

    def _named(self, text: str, arguments: Sequence[Any]) -> Any:
        """The first argument that is written so, or else the first that has this name."""
        if id(arguments) not in self._spellings:
            names = {getattr(each, "name", "").casefold(): each for each in reversed(arguments)}
            texts = {str(each).casefold(): each for each in reversed(arguments)}
            self._spellings[id(arguments)] = names | texts
        return self._spellings[id(arguments)].get(text.casefold())


class Actions(Sequence[Action]):
    """The legal actions of one decision. No action is made until it is asked for."""

    __slots__ = ("_book", "_given", "_groups", "_size")

    def __init__(self, book: ActionBook, offers: Offers) -> None:
        self._book = book
        self._given: Action | None = None  # the last one handed out, which needs no check
        groups: list[tuple[Verb, Any, int]] = []
        size = 0
        for offer in offers:
            if offer is None:
                continue
            if isinstance(offer, Verb):
                groups.append((offer, _NO_ARGUMENT, 1))
                size += 1
            else:
                verb, arguments = offer
                count = arguments.bits.bit_count() if type(arguments) is BitSet else len(arguments)
                groups.append((verb, arguments, count))
                size += count
        self._groups, self._size = groups, size

    def arguments(self, verb: Verb) -> Any:
        """The set or sequence of arguments that `verb` may take now; empty if there are none."""
        for offered, arguments, _ in self._groups:
            if offered is verb:
                return arguments.copy() if type(arguments) is list else arguments
        return ()

    def find(self, verb: Verb, argument: Any = None) -> Action | None:
        """The action with this verb and argument, if it is legal."""
        for offered, arguments, _ in self._groups:
            if offered is verb and argument in arguments:
                action = self._given = self._book.get(verb, argument)
                return action
        return None

    def first(self, verb: Verb, arguments: Iterable[Any] | None = None) -> Action | None:
        """The legal action with this verb and the earliest of some arguments, or of all."""
        wanted = self.arguments(verb) if arguments is None else arguments
        return next(filter(None, (self.find(verb, each) for each in wanted)), None)

    @property
    def verbs(self) -> list[Verb]:
        """The verbs that have a legal action."""
        return [verb for verb, _, count in self._groups if count]

    def why_not(self, action: Action) -> Refusal | None:
        """The rule that took this action's argument out of the offer, if one did."""
        for verb, arguments, _ in self._groups:
            if verb is action.verb and isinstance(arguments, BitSet):
                return arguments.why_not(action.argument)
        return None

    def __len__(self) -> int:
        return self._size

    @overload
    def __getitem__(self, position: int) -> Action: ...
    @overload
    def __getitem__(self, position: slice) -> list[Action]: ...
    def __getitem__(self, position: int | slice) -> Action | list[Action]:
        if isinstance(position, slice):
            return list(self)[position]
        rest = position + self._size if position < 0 else position
        if rest >= 0:
            for verb, arguments, count in self._groups:
                if rest < count:
                    action = self._given = self._book.get(verb, arguments[rest])
                    return action
                rest -= count
        raise IndexError(position)

    def __iter__(self) -> Iterator[Action]:
        get = self._book.get
        for verb, arguments, _ in self._groups:
            for argument in arguments:
                yield get(verb, argument)

    def __contains__(self, action: object) -> bool:
        try:
            own = self._book.read(action)
        except MalformedAction:
            return False
        return self.find(own.verb, own.argument) is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"[{', '.join(map(str, self))}]"
