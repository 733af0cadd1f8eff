"""Exact odds of whole fights: every way the dice can fall, with equal positions merged.

A coroutine cannot be copied, so each way is played from the procedure's start. That is cheap
because an `async` rule is walked once, by itself, and its caller then sees it as a single
chance node with one branch for each distinct value and position that it can leave.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from inspect import iscoroutinefunction, isfunction
from math import prod
from typing import Any, NamedTuple, NoReturn, TypeAlias

from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.chance import Dice
from hexwar_core.engine.explain.refusals import refuse
from hexwar_core.engine.pieces import Scenario, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, GameOver, Roll
from hexwar_core.errors import DeadEnd, HexwarError
from hexwar_core.lab.odds.lazy_dice import Die, Options, Unrolled, known
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import blaming_plugin
from hexwar_core.rules.dice.pools import Handful

Procedure: TypeAlias = Callable[[Play[Any]], Awaitable[Any]]
Answer: TypeAlias = Callable[[Play[Any], str, Actions], Action | str | None]

MOST_WAYS = 1_000_000
NOTE = "walk:"
"""Starts the keys of the variables that a walk stores in a position for its own use."""

MODIFIED, _FIRST = NOTE + "modified", NOTE + "first"
_MANY_FACES = 13
_CERTAIN = Fraction(1)
_INLINE = [(None, _CERTAIN)]
_UNSET = object()


class Halt(BaseException):
    """Ends one way early. It is also the value of such an ending, and of the game's own end."""


class _Unmergeable(BaseException):
    """A rule returned something that its caller could change, or looked at every variable."""


class Ending(NamedTuple):
    value: Any
    position: Position
    chance: Fraction


@dataclass(slots=True)
class _Fork:
    options: Options
    taken: int = 0


class _Summary(NamedTuple):
    """All that a rule can do, wherever the variables that it used have these values."""

    used: dict[str, Any]
    branches: Options


class _Variables(dict[str, Any]):
    """A position's variables, which record their use, so that a rule's cache ignores the rest."""

    def __init__(self, values: Any, used: set[str]) -> None:
        super().__init__(values)
        self.used = used

    def copy(self) -> _Variables:
        return _Variables(dict.items(self), self.used)


def _record_variable_use() -> None:
    def noting(method: Callable[..., Any]) -> Callable[..., Any]:
        def noted(self: _Variables, key: str, *more: Any) -> Any:
            self.used.add(key)
            return method(self, key, *more)

        return noted

    def everything(self: _Variables) -> NoReturn:
        raise _Unmergeable

    for name in ("get", "pop", "__getitem__", "__setitem__", "__delitem__", "__contains__"):
        setattr(_Variables, name, noting(getattr(dict, name)))
    for name in ("__iter__", "keys", "values", "items"):
        setattr(_Variables, name, everything)


_record_variable_use()


def key_of(p: Position) -> Hashable:
    """Everything that can affect later play. The count of rolls only chooses seeded dice."""
    tables = (frozenset(table.items()) for table in (p.marks, p.hex_marks, p.vars))
    when = p.pc, p.turn, p.phase, p.side, p.waiting, repr(p.result)
    return (*when, tuple(p.where), bytes(p.steps), *tables)


def merged(endings: Iterable[Ending]) -> list[Ending]:
    found: dict[Hashable, Ending] = {}
    for ending in endings:
        key = repr(ending.value), ending.value, key_of(ending.position)
        same = found.get(key)
        found[key] = ending if same is None else same._replace(chance=same.chance + ending.chance)
    return list(found.values())


def _immutable(value: Any) -> bool:
    if type(value) is Unrolled:
        return False
    if value is None or isinstance(value, int | float | str | Fraction | Enum | Unit):
        return True
    if isinstance(value, tuple | frozenset):
        return all(map(_immutable, value))
    if is_dataclass(value) and getattr(value, "__dataclass_params__").frozen:  # noqa: B009
        return all(_immutable(getattr(value, field.name)) for field in fields(value))
    return isfunction(value) and value.__closure__ is None


class Walk:
    """Walks procedures of one game.

    `answer` makes the decisions; by default each takes its first action. `modifier` is added to
    the first numbered roll of each way, which stays within the dice's own range. `notes` has it
    keep the first roll, for `first_roll`: of `numbered` dice, or of `any` such dice or pool.
    """

    def __init__(
        self,
        game: Game,
        scenario: Scenario,
        answer: Answer | None = None,
        modifier: int = 0,
        notes: str = "",
    ) -> None:
        self.game = game._blank(scenario, scenario.first_turn)
        self.blank = self.game._position
        table, rules = game._rulebook.table, (each.function for each in game._rulebook.every)
        nodes = {f: self._as_node(table.get(f, f)) for f in filter(iscoroutinefunction, rules)}
        self.game._rules = {**table, **nodes}
        self._answer, self._modifier = answer, modifier
        self._notes, self._noted = notes, dict[Dice[Any], int]()
        self._forks: list[_Fork] = []
        self._passed = self._ways = 0

    def endings(self, start: Position, procedure: Procedure) -> list[Ending]:
        """Each distinct value and position that a procedure can leave, with its probability."""
        with blaming_plugin("The combat code"):
            return merged(self._each_way(start, procedure))

    def then(self, before: Iterable[Ending], procedure: Procedure) -> list[Ending]:
        """Go on from each ending that has not halted, dropping the procedure's value."""
        return merged(
            Ending(Halt if after.value is Halt else None, after.position, way.chance * after.chance)
            for way in before
            for after in (
                [way._replace(chance=_CERTAIN)]
                if way.value is Halt
                else self.endings(way.position, procedure)
            )
        )

    def _each_way(self, start: Position, procedure: Procedure) -> list[Ending]:
        outer = self._forks, self._passed, self.game._position
        forks: list[_Fork] = []
        self._forks = forks
        found = []
        try:
            while True:
                self._count_way()
                self._passed, self.game._position = 0, start.copy()
                value = self._drive(procedure)
                position = self.game._position
                position.vars = {name: known(held) for name, held in dict.items(position.vars)}
                shares = (f.options[f.taken][1] for f in forks if len(f.options) > 1)
                found.append(Ending(value, position, prod(shares, start=_CERTAIN)))
                while forks and forks[-1].taken + 1 == len(forks[-1].options):
                    forks.pop()
                if not forks:
                    return found
                forks[-1].taken += 1
        finally:
            self._forks, self._passed, self.game._position = outer

    def _count_way(self) -> None:
        self._ways += 1
        if self._ways > MOST_WAYS:
            raise HexwarError(
                f"The dice can fall in more than {MOST_WAYS:,} ways here, which is too many to "
                "walk. Stage fewer units, or split the fight into smaller steps and rules."
            )

    def _pick(self, options: Callable[[], Options]) -> Any:
        """The branch that this way takes at its next fork. `options` is called only once."""
        if self._passed == len(self._forks):
            fork = _Fork(options())
            self._forks.append(fork)
        fork = self._forks[self._passed]
        self._passed += 1
        return fork.options[fork.taken][0]

    def _drive(self, procedure: Procedure) -> Any:
        steps = procedure(self.game).__await__()
        try:
            request = steps.send(None)
            while True:
                reply = self.roll(request) if isinstance(request, Roll) else self._reply(request)
                request = steps.send(reply)
        except StopIteration as stop:
            return stop.value
        except (Halt, GameOver):
            return Halt
        finally:
            steps.close()

    def roll(self, request: Roll) -> Any:
        dice, notes, modifier = request.dice, self.game._position.vars, 0
        is_numbered = not isinstance(dice.faces[0], str)
        can_note = is_numbered or (self._notes == "any" and isinstance(dice, Handful))
        is_noted = bool(self._notes) and can_note and _FIRST not in notes
        if is_numbered and self._modifier and not notes.get(MODIFIED):
            notes[MODIFIED], modifier = True, self._modifier
        least, most = (min(dice.faces), max(dice.faces)) if is_numbered else (0, 0)
        if is_noted or not is_numbered or len(dice.faces) < _MANY_FACES:
            face = self._pick(lambda: list(dice.odds().items()))
            if is_noted:
                notes[_FIRST] = self._noted.setdefault(dice, len(self._noted)), face
            return min(max(face + modifier, least), most) if is_numbered else face
        die = Die(dict(zip(dice.faces, dice.weights, strict=True)), self._pick)
        return Unrolled(die, lambda face: min(max(face + modifier, least), most))

    def first_roll(self, position: Position) -> tuple[Dice[Any] | None, Any]:
        """The dice that were noted on the way to a position, and their natural face."""
        number, face = position.vars.get(_FIRST, (None, None))
        return None if number is None else list(self._noted)[number], face

    def _reply(self, request: Decision) -> Action:
        legal = Actions(self.game._ruleset._book, request.offers())
        if not legal:
            raise DeadEnd(f'Dead end: {request.side} has no legal answer to "{request.kind}".')
        given = self.decide(request, legal)
        if given is None:
            return legal[0]
        action = self.game._ruleset._book.read(given)
        if legal.find(action.verb, action.argument) is None:
            raise refuse(action, request, legal)
        return action

    def decide(self, request: Decision, legal: Actions) -> Action | str | None:
        asked = self._answer is not None and (len(legal) > 1 or request.always_ask)
        return self._answer(self.game, request.kind, legal) if asked and self._answer else None

    def _as_node(self, rule: Callable[..., Any]) -> Callable[..., Any]:
        mergeable = True
        summaries: dict[Hashable, list[_Summary]] = {}

        def branches(args: tuple[Any, ...], named: Mapping[str, Any]) -> Options:
            nonlocal mergeable

            async def alone(game: Play[Any]) -> Any:
                if not _immutable(value := await rule(game, *args, **named)):
                    raise _Unmergeable
                return value

            start = self.game._position.copy()
            held, start.vars = dict(dict.items(start.vars)), {}
            if not mergeable or not _immutable((args, *named.values(), *held.values())):
                return _INLINE
            earlier = summaries.setdefault((args, *named.items(), key_of(start)), [])
            for used, branches in earlier:
                if all(held.get(key, _UNSET) == value for key, value in used.items()):
                    return branches
            start.vars = watched = _Variables(held, set())
            try:
                endings = merged(self._each_way(start, alone))
            except _Unmergeable:
                mergeable = False
                return _INLINE
            used = {key: held.get(key, _UNSET) for key in watched.used}
            earlier.append(_Summary(used, [((way, used), way.chance) for way in endings]))
            return earlier[-1].branches

        async def node(game: Play[Any], *args: Any, **named: Any) -> Any:
            branch = self._pick(lambda: branches(args, named))
            if branch is None:
                return await rule(game, *args, **named)
            (value, position, _), used = branch
            variables, game._position = game._position.vars, position.copy()
            for key in used:
                if key in position.vars:
                    variables[key] = position.vars[key]
                else:
                    variables.pop(key, None)
            game._position.vars = variables
            if value is Halt:
                raise Halt
            return value

        return node
