"""A staged position and a player's moves in it, walked through the game's own sequence of play."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from types import CoroutineType
from typing import Any

from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.chance import CHANCE
from hexwar_core.engine.formatting import counted
from hexwar_core.engine.pieces import OUT, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.state import State
from hexwar_core.errors import DataError, HexwarError, IllegalAction
from hexwar_core.lab.odds.enumeration import NOTE, Ending, Halt, Walk
from hexwar_core.lab.odds.goals import ATTACKER, DEFENDER, Consequence, Parts
from hexwar_core.plugin.game import Game
from hexwar_core.rules.parts import Function
from hexwar_core.rules.retreat import retreat_force

_ACTIONS_USED, _DICE_USED = NOTE + "actions", NOTE + "dice"
_ROLLED_IN, _BUSY = NOTE + "rolled", NOTE + "busy"
_FELL_BACK = NOTE + "fell back"
_MOST_STEPS = 500
_NO_EFFECT = "no effect"


class StagedWalk(Walk):
    """Plays the listed actions, then every way that the dice fall until a new move is due."""

    def __init__(
        self, game: Game, actions: Sequence[str] = (), modifier: int = 0, notes: str = ""
    ) -> None:
        """`game` has a position to start from, and `actions` follow that position's own."""
        assert game._opening is not None
        file, table = game._opening
        super().__init__(game, table.scenario, None, modifier, notes)
        self.name = next(each.name for each in game.variants if each.position)
        self._file = file.model_copy(update={"actions": [*file.actions, *actions]})
        self._loaded, self._again, self._before = game, False, table._copy()
        self.start, self._mover = self._before._position, table._position.side or game.sides[0]
        self.start.detach()
        self.assumed: dict[str, None] = {}
        for text in actions:
            game.action(text)
        self.game._wrap(retreat_force, self._measuring)

    async def _measuring(
        self, retreat: Function, game: Play[Any], units: Sequence[Unit], *args: Any, **named: Any
    ) -> None:
        """An attacker also moves in an advance, so its retreat is measured as it is made."""
        before = game._copy()
        await retreat(game, units, *args, **named)
        if units and units[0].side in game.team(self._mover):
            notes = game._position.vars
            notes[_FELL_BACK] = max(notes.get(_FELL_BACK, 0), _farthest(before, game, units))

    def log(self) -> list[str]:
        """The log up to the first roll, which names the strengths and the modifiers."""
        runner = Runner(
            self._loaded, self.game.scenario, self.start.copy(), None, tuple(self._file.dice)
        )
        state, actions = State._launch(runner, None), list(self._file.actions)
        while state.to_act not in (CHANCE, None) and state.decisions < _MOST_STEPS:
            legal, answer = state.legal_actions(), self._file.answers.get(str(state.decision))
            # A listed action that is not legal here was the only choice of an earlier decision.
            while actions and actions[0] not in legal and answer is None:
                del actions[0]
            if actions and actions[0] in legal:
                answer = actions.pop(0)
            state.apply(answer if answer is not None and answer in legal else legal[0])
        return ["  " * (e.type.depth - 1) + e.text for e in state.events if e.type.depth]

    def attempt(self) -> list[Ending]:
        try:
            endings = self._attempt(self.start)
        except IllegalAction as error:
            raise DataError(f"{self.name}: {error}") from None
        if not any(_ROLLED_IN in ending.position.vars for ending in endings):
            raise DataError(f'{self.name}: no die is rolled. Do its "actions" finish the attack?')
        return endings

    def next_attempt(self, position: Position) -> list[Ending]:
        """Where the same moves lead from here. There is nothing if they can no longer be made.

        Each ending's value is its `Consequence`.
        """
        self._again = position is not self.start
        try:
            endings = self._attempt(position)
        except IllegalAction:
            return []
        finally:
            self._again = False
        again = [(self._rewound(at), at.vars.get(_FELL_BACK, 0), p) for _, at, p in endings]
        return [
            Ending(self.consequence(at)._replace(attacker_retreat=n), at, p) for at, n, p in again
        ]

    def _rewound(self, position: Position) -> Position:
        """The units as they now stand, at the staged moment, with a turn's markers lapsed.

        Units that have left the map are forgotten, with any variable of theirs or that names
        them, such as a track on which they would return.
        """
        again, start = position.copy(), self.start
        gone = [u for u in self._loaded.units if (start.on_map & ~again.on_map) >> u.index & 1]
        for unit in gone:
            again.put(unit, OUT)
            again.set_steps(unit, 0)
        owners = tuple(f".{unit.id}{end}" for unit in gone for end in ("", f"@{unit.side}"))
        stale = [
            k for k, held in again.vars.items() if k.endswith(owners) or _names_any(held, gone)
        ]
        again.vars = {key: value for key, value in again.vars.items() if key not in stale}
        again.vars |= {key: start.vars[key] for key in stale if key in start.vars}
        for until in ("phase", "turn", NOTE.rstrip(":")):
            again.expire(until)
        again.vars |= {key: value for key, value in start.vars.items() if ":" in key}
        again.marks |= {key: bits for key, bits in start.marks.items() if ":" in key}
        again.pc, again.turn, again.phase = start.pc, start.turn, start.phase
        again.side, again.waiting, again.result = start.side, start.waiting, None
        return again

    def _attempt(self, position: Position) -> list[Ending]:
        endings = [Ending(None, position, Fraction(1))]
        for _ in range(_MOST_STEPS):
            if all(ending.value is Halt for ending in endings):
                return endings
            endings = self.then(endings, self._next_step)
        raise HexwarError(f"{self.name}: play goes on for {_MOST_STEPS} steps with no new move.")

    def _actions_left(self) -> list[str]:
        return self._file.actions[self.game._position.vars.get(_ACTIONS_USED, 0) :]

    async def _next_step(self, game: Play[Any]) -> None:
        program, position = game._ruleset._machine.program, game._position
        while (instruction := program[position.pc]).step is None:
            assert instruction.test is not None
            position.pc = instruction.target if instruction.test(game) else position.pc + 1
        now = position.turn, position.side, position.phase
        if not self._actions_left() and position.vars.get(_ROLLED_IN, now) != now:
            raise Halt
        position.vars.pop(_BUSY, None)
        outcome = instruction.step(game)
        if isinstance(outcome, CoroutineType):
            outcome = await outcome
        if not (outcome and instruction.repeats):
            game._position.pc += 1

    def roll(self, request: Roll) -> Any:
        position = self.game._position
        notes = position.vars
        notes[_BUSY] = True
        if (used := notes.get(_DICE_USED, 0)) < len(self._file.dice):
            notes[_DICE_USED], face = used + 1, self._file.dice[used]
            if face not in request.dice.faces:
                raise DataError(f'{self.name}: the {request.purpose} roll cannot be "{face}".')
            return face
        notes[_ROLLED_IN] = position.turn, position.side, position.phase
        return super().roll(request)

    def decide(self, request: Decision, legal: Actions) -> Action | str | None:
        notes, asked = self.game._position.vars, len(legal) > 1 or request.always_ask
        while (left := self._actions_left()) and self._again and self._names_a_lost_unit(left[0]):
            notes[_ACTIONS_USED] = notes.get(_ACTIONS_USED, 0) + 1
        answer = self._file.answers.get(request.kind)
        if left and (left[0] in legal or (asked and answer is None)):
            notes[_ACTIONS_USED], notes[_BUSY] = notes.get(_ACTIONS_USED, 0) + 1, True
            return left[0]
        if not asked:
            return None
        if not left and not notes.get(_BUSY):
            raise Halt
        if answer is not None and answer in legal:
            return answer
        self.assumed[request.kind] = None
        return None

    def _names_a_lost_unit(self, text: str) -> bool:
        argument = self._loaded.action(text).argument
        return isinstance(argument, Unit) and not self.game.on_map(argument)

    def consequence(self, position: Position) -> Consequence:
        """What has changed since the start: steps lost, hexes cleared and lasting markers."""
        before, now = self._before, Play[Any](self._loaded, self.game.scenario, position)
        ours = before.units() & before.friends(self._mover)
        theirs = before.units() - ours
        cleared = before.enemy_hexes(self._mover) - now.enemy_hexes(self._mover)

        def lost(units: Iterable[Unit]) -> int:
            return sum(before.steps(unit) - now.steps(unit) * now.on_map(unit) for unit in units)

        parts = [_loses(side, n) for side in now.sides if (n := lost(before.units(side)))]
        parts += [f"{hex} cleared" for hex in cleared]
        for unit in filter(now.on_map, before.units()):
            had, has = before.markers(unit), now.markers(unit)
            parts += [f"{unit} becomes {marker}" for marker in has if marker not in had]
            parts += [f"{unit} is no longer {marker}" for marker in had if marker not in has]
        return Consequence(
            ", ".join(parts) or _NO_EFFECT,
            attacker_loss=lost(ours),
            defender_loss=lost(theirs),
            attacker_retreat=position.vars.get(_FELL_BACK, 0),
            defender_retreat=_farthest(before, now, theirs),
            hex_taken=bool(cleared and ours & now.units()),
        )

    def parts(self, result: str) -> Parts:
        """Whom each part of a result's text is about. The attacker is the side that moves."""
        team = self._loaded.team(self._mover)
        units = [unit for unit in self._loaded.units if unit.side in team]
        ours = [f"{side} loses " for side in team]
        ours += [f"{unit} {change} " for unit in units for change in ("becomes", "is no longer")]
        for part in result.split(", ") if result != _NO_EFFECT else ():
            yield ATTACKER if part.startswith(tuple(ours)) else DEFENDER, part

    def possible_losses(self) -> Iterator[str]:
        """Each loss of steps or of a hex that the position allows, however the dice may fall."""
        before = self._before
        for side in before.sides:
            steps = sum(map(before.steps, before.units(side)))
            yield from (_loses(side, lost) for lost in range(1, steps + 1))
        yield from (f"{hex} cleared" for hex in before.enemy_hexes(self._mover))


def _loses(side: str, steps: int) -> str:
    return f"{side} loses {counted(steps, 'step')}"


def _names_any(value: object, units: list[Unit]) -> bool:
    if isinstance(value, tuple):
        return any(_names_any(item, units) for item in value)
    return isinstance(value, Unit) and value in units


def _farthest(before: Play[Any], now: Play[Any], units: Iterable[Unit]) -> int:
    """How far any of these units has gone."""
    moved = (unit for unit in units if before.on_map(unit) and now.on_map(unit))
    return max((before.hex(unit).distance(now.hex(unit)) for unit in moved), default=0)
