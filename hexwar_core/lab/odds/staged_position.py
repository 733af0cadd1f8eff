"""A staged position and a player's moves in it, walked through the game's own sequence of play."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from types import CoroutineType
from typing import Any

from pydantic import BaseModel, ConfigDict

from hexwar_core.data.edits import Text
from hexwar_core.data.text import read_toml, validate
from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.chance import CHANCE
from hexwar_core.engine.pieces import OUT, Unit, Var
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.state import State
from hexwar_core.errors import DataError, HexwarError, IllegalAction, RuleError, unknown
from hexwar_core.lab.odds.enumeration import NOTE, Ending, Halt, Walk, merged
from hexwar_core.lab.odds.goals import ATTACKER, DEFENDER, Parts
from hexwar_core.lab.reports.wording import counted
from hexwar_core.loader.registry import Registry
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import top_level
from hexwar_core.plugin.options import flatten

_ACTIONS_USED, _DICE_USED = NOTE + "actions", NOTE + "dice"
_ROLLED_IN, _BUSY = NOTE + "rolled", NOTE + "busy"
_MOST_STEPS = 500
_NO_EFFECT = "no effect"


class Staging(BaseModel):
    """A position file. The first six keys are the arguments of `Game.position`."""

    model_config = ConfigDict(extra="forbid")

    units: dict[str, str]
    phase: str | None = None
    side: str | None = None
    turn: int | None = None
    scenario: str | None = None
    dice: list[int | str] = []
    variables: dict[str, Any] = {}
    actions: list[str] = []
    answers: dict[str, Text] = {}


class StagedWalk(Walk):
    """Plays the listed actions, then every way that the dice fall until a new move is due."""

    def __init__(
        self, game: Game, source: str | Path | Mapping[str, Any], modifier: int = 0
    ) -> None:
        self.name = "The position" if isinstance(source, Mapping) else str(source)
        data = source if isinstance(source, Mapping) else read_toml(Path(source))
        self._file = file = validate(Staging, data, self.name)
        self._loaded, self._again = game, False
        self.assumed: dict[str, None] = {}
        try:
            super().__init__(game, game.scenario(file.scenario), None, modifier)
            self._variables = dict(_variables(game, file.variables))
            for text in (*file.actions, *file.answers.values()):
                game.action(text)
            self._state()
        except RuleError:
            raise
        except HexwarError as error:
            raise DataError(f"{self.name}: {error}") from None

    def _state(self) -> State:
        def prepare(game: Play[Any]) -> None:
            game._position.vars |= self._variables
            self.start = game._position.copy()

        file = self._file
        return self._loaded.position(
            file.units, phase=file.phase, side=file.side, turn=file.turn, dice=file.dice,
            scenario=file.scenario, prepare=prepare, chance="manual",
        )  # fmt: skip

    def log(self) -> list[str]:
        """The log up to the first roll, which names the strengths and the modifiers."""
        state, actions = self._state(), list(self._file.actions)
        while state.to_act not in (CHANCE, None) and state.decisions < _MOST_STEPS:
            legal, answer = state.legal_actions(), self._file.answers.get(str(state.decision))
            # A listed action that is not legal here was the only choice of an earlier decision.
            while actions and actions[0] not in legal and answer is None:
                del actions[0]
            if actions and actions[0] in legal:
                answer = actions.pop(0)
            state.apply(answer if answer is not None and answer in legal else legal[0])
        return ["  " * (e.type.depth - 1) + e.text for e in state.events if e.type.depth]

    def outcomes(self) -> dict[str, Fraction]:
        found: dict[str, Fraction] = {}
        try:
            endings = self._attempt(self.start)
        except IllegalAction as error:
            raise DataError(f"{self.name}: {error}") from None
        if not any(_ROLLED_IN in ending.position.vars for ending in endings):
            raise DataError(f'{self.name}: no die is rolled. Do its "actions" finish the attack?')
        for _, position, chance in endings:
            text = self.describe(position)
            found[text] = found.get(text, Fraction(0)) + chance
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def next_attempt(self, position: Position) -> list[Ending]:
        """Where the same moves lead from here. There is nothing if they can no longer be made."""
        self._again = position is not self.start
        try:
            endings = self._attempt(position)
        except IllegalAction:
            return []
        finally:
            self._again = False
        return merged(way._replace(position=self._rewound(way.position)) for way in endings)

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

    def describe(self, position: Position) -> str:
        """What has changed since the start: steps lost, hexes cleared and lasting markers."""
        before, now = (Play(self._loaded, self.game.scenario, p) for p in (self.start, position))
        parts = []
        for side in now.sides:
            units = list(before.units(side))
            lost = sum(before.steps(u) - now.steps(u) * now.on_map(u) for u in units)
            if lost:
                parts.append(_loses(side, lost))
        mover = self._mover
        parts += [f"{hex} cleared" for hex in before.enemy_hexes(mover) - now.enemy_hexes(mover)]
        for unit in filter(now.on_map, before.units()):
            had, has = before.markers(unit), now.markers(unit)
            parts += [f"{unit} becomes {marker}" for marker in has if marker not in had]
            parts += [f"{unit} is no longer {marker}" for marker in had if marker not in has]
        return ", ".join(parts) or _NO_EFFECT

    @property
    def _mover(self) -> str:
        return self.start.side or self._loaded.sides[0]

    def parts(self, result: str) -> Parts:
        """Whom each part of a `describe` text is about. The attacker is the side that moves."""
        team = self._loaded.team(self._mover)
        units = [unit for unit in self._loaded.units if unit.side in team]
        ours = [f"{side} loses " for side in team]
        ours += [f"{unit} {change} " for unit in units for change in ("becomes", "is no longer")]
        for part in result.split(", ") if result != _NO_EFFECT else ():
            yield ATTACKER if part.startswith(tuple(ours)) else DEFENDER, part

    def possible_losses(self) -> Iterator[str]:
        """Each loss of steps or of a hex that the position allows, however the dice may fall."""
        before = Play(self._loaded, self.game.scenario, self.start)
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


def _variables(game: Game, wanted: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    if not wanted:
        return
    _, module = Registry().find(Setup.of(game).source)
    declared = {value.name: value for value in top_level(module) if isinstance(value, Var)}
    for name, value in flatten(wanted).items():
        stem, _, owner = (name, "", "") if name in declared else name.partition(".")
        if stem not in declared:
            raise HexwarError(unknown("variable", stem, declared, game.name))
        variable = declared[stem]
        value = tuple(value) if isinstance(value, list) else value
        if variable.default is not None and type(value) is not type(variable.default):
            raise HexwarError(f'The variable "{name}" holds values like {variable.default!r}.')
        if owner:
            variable = variable.of(owner if owner in game.sides else game.unit(owner))
        yield variable.key, value
