"""`Game`: a loaded game, which never changes."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from inspect import iscoroutinefunction
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from hexwar_core.data import limits
from hexwar_core.data.folder import DataFolder
from hexwar_core.engine.actions import Verb
from hexwar_core.engine.odds import Procedure, outcomes
from hexwar_core.engine.pieces import Marker, Scenario, Var
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.protocols import GameInPlay
from hexwar_core.engine.rules import RuleInfo
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.engine.runner import Observer, Runner
from hexwar_core.engine.state import State, codec_of
from hexwar_core.errors import DataError, HexwarError, NotApplicable, located
from hexwar_core.grid.board import HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.plugin import scenario_rules
from hexwar_core.plugin.assembly import Assembly, with_borrowed_data
from hexwar_core.plugin.options import Options, flatten
from hexwar_core.plugin.position_file import (
    Opening,
    StartingPosition,
    overstacks,
    stage_due,
    variables_in,
)
from hexwar_core.plugin.rulebook import Rulebook
from hexwar_core.plugin.scenario_file import is_scenario_file, read_scenario
from hexwar_core.plugin.staging import (
    check_hexes,
    impossibilities,
    stage_holders,
    stage_phase,
    stage_units,
)
from hexwar_core.plugin.variants import Variant
from hexwar_core.rules.deployment import next_arrival
from hexwar_core.rules.facing import Facing
from hexwar_core.rules.parts import info_of

Chance = Literal["seeded", "manual"]


class Game(Ruleset):
    """A game with its data read and its options and variants applied. Get one from `load`.

    It never changes. `start` and `position` give a `State`, which is one playing of it.

    Attributes:
        title: Its full name.
        variants: The variants in force.
        fingerprint: A hash of the data that it read, edits included.
    """

    _recipe: tuple[Callable[..., Game], tuple[Any, ...]]
    _source: Path | ModuleType
    _bots: Mapping[str, Callable[[], Any]]
    _metrics: Mapping[str, Callable[[State], float | None]]
    _add_ons: Callable[[Iterable[tuple[str, str]]], dict[str, str]]
    _scenario_files: Mapping[str, Path]
    _named_variants: Mapping[str, Variant]
    _version: str | None  # None for a game that is not installed

    def __init__(
        self,
        assembly: Assembly,
        variants: Sequence[Variant],
        options: Options,
        data: DataFolder,
    ) -> None:
        self._definition = definition = assembly.definition
        self._assembly, self._data = assembly, data
        self.title, self.variants = definition.title, tuple(variants)
        values = [*assembly.declared, *(value for each in variants for value in each.declares)]
        values += [m for value in values if isinstance(value, Facing) for m in value.markers]
        self._markers = {value.name: value for value in values if isinstance(value, Marker)}
        rulebook = self._rulebook = Rulebook(assembly, variants)
        self._ledger = rulebook.ledger
        components = definition.load(data, options)
        part_data, borrowed_data = assembly.load_parts(data)
        limits.require(definition.name, len(components.units), limits.UNITS, "units")
        files = {each.name: each.scenario for each in variants if each.scenario}
        borrowed_data += [file.model_dump_json(exclude_defaults=True) for file in files.values()]
        starts = {each.name: each.position for each in variants if each.position}
        borrowed_data += [each.model_dump_json(exclude_defaults=True) for each in starts.values()]
        self.fingerprint = with_borrowed_data(data.finish(), borrowed_data)
        delta = options.turns.delta
        teams = definition.teams(options) if definition.teams else ()
        sides = [side for team in teams for side in team] or definition.sides
        scenarios, own = list(components.scenarios), [each.name for each in components.scenarios]
        for name, file in files.items():
            with located(f"{name}.toml", DataError):
                board, units = components.board, components.units
                scenarios.append(read_scenario(name, file, board, units, sides, own))
        super().__init__(
            name=definition.name,
            sides=sides,
            teams=teams,
            board=components.board,
            units=components.units,
            scenarios=[
                replace(scenario, last_turn=max(scenario.first_turn, scenario.last_turn + delta))
                for scenario in scenarios
            ],
            sequence=rulebook.sequence,
            verbs=[value for value in values if isinstance(value, Verb)],
            options=options,
            charts=components.charts,
            rules=rulebook.direct_table,
            secrets=definition.secrets(options) if definition.secrets else None,
            status=definition.status,
        )
        self._opening: tuple[StartingPosition, Play[Any]] | None = None
        self._citations, self._patched = assembly.citations, rulebook.patched
        self._automata = definition.automata
        self._part_data, self._traits = part_data, definition.traits
        self.borrowed = {slot: loan.given for slot, loan in assembly.loans.items()}
        for name in files:
            with located(f"{name}.toml", DataError):
                scenario_rules.check(self._blank(self.scenario(name), files[name].first_turn))
        for name, start in starts.items():
            with located(name, DataError):
                self._opening = start, self._set_out(start, values)
                for text in (*start.actions, *start.answers.values()):
                    self.action(text)

    def scenario(self, name: str | None = None) -> Scenario:
        """The scenario with this name, or from this file if it is loaded. By default the first."""
        if name is None and self._opening:
            return self._opening[1].scenario
        return super().scenario(Path(name).stem if is_scenario_file(name) and name else name)

    @property
    def settings(self) -> dict[str, Any]:
        """Every option in force, by dotted name."""
        values = flatten(self.options.model_dump(mode="json"))
        used = {name: value for name, value in values.items() if name not in self._assembly.excuses}
        return used | self._assembly.settings

    def start(
        self,
        scenario: str | None = None,
        seed: int | None = None,
        *,
        chance: Chance = "seeded",
        events: Collection[str] | None = None,
    ) -> State:
        """Begin a game.

        Args:
            scenario: Its name; by default the first.
            seed: Fixes every die; by default a random one, of 128 bits if the game has secrets.
            chance: With `manual`, each die waits to be applied like an action.
            events: The kinds of event to keep; by default all.
        """
        return self._start(scenario, self._dice_seed(seed, chance), events)

    def _blank(self, scenario: Scenario, turn: int) -> Play[Any]:
        """A game with no unit in play, and its own markers and variables at their first values."""
        game: Play[Any] = Play(self, scenario, Position(self.units, self.sides, turn))
        if self._definition.prepare is not None:
            self._definition.prepare(game)
        scenario_rules.prepare(game)
        return game

    def _impossibilities(self, game: Play[Any]) -> Iterator[str]:
        """A sentence for each thing that is wrong with a position."""
        if self._definition.parts:
            yield from impossibilities(game, self._definition.staging)
        if self._definition.invariants is not None:
            yield from self._definition.invariants(game)

    def _fresh_seed(self) -> int:
        """A random seed: short enough to type, or too long to guess if the game has secrets.

        A player who has seen a few rolls could try every short seed, and learn all that is hidden.
        """
        return secrets.randbelow(1_000_000) if self._secrets is None else secrets.randbits(128)

    def _dice_seed(self, seed: int | None, chance: str) -> int | None:
        if chance not in ("seeded", "manual"):
            raise HexwarError(f'chance must be "seeded" or "manual", not "{chance}".')
        if seed is not None and not hasattr(seed, "__index__"):
            raise HexwarError(f"A seed must be a whole number, not {seed!r}.")
        if chance == "manual":
            return None
        return self._fresh_seed() if seed is None else int(seed)

    def _start(
        self,
        scenario: str | None,
        seed: int | None,
        events: Collection[str] | None = None,
        observer: Observer | None = None,
        prepare: Callable[[Runner], Observer | None] = lambda runner: None,
    ) -> State:
        """`prepare` is given the runner before its first step, and may return an observer."""
        chosen, heard = self.scenario(scenario), None if events is None else frozenset(events)
        if self._opening is None or self._opening[1].scenario is not chosen:
            runner = Runner(self, chosen, self._blank(chosen, chosen.first_turn)._position, seed)
            return State._launch(runner, heard, prepare(runner) or observer)
        start, table = self._opening
        (position := table._position.copy()).detach()
        runner = Runner(self, chosen, position, seed, tuple(start.dice))
        observer = prepare(runner) or observer
        state = State._launch(runner, heard, opening := Opening(start))
        opening.play(state)
        for unit in table.units():
            state.game._tally("fielded", unit, unit.strength(table.steps(unit)))
        runner.observer = observer
        return state

    def _set_out(self, start: StartingPosition, declared: Sequence[object]) -> Play[Any]:
        """The table of a position to start from. A typed one must be possible."""
        if start.game not in (None, self.name):
            raise HexwarError(f"It is a position of {start.game}, not of {self.name}.")
        if start.step:
            position = (codec := codec_of(self)).blank()
            codec.apply(position, start.snapshot)
            position.pc = self._machine.step_at(start.step)
            return Play(self, self.scenario(start.scenario), position)

        def prepare(game: Play[Any]) -> None:
            rules = self._rulebook
            variables = {each.name: each for each in declared if isinstance(each, Var)}
            for variable, value in variables_in(game, start.variables, variables):
                game[variable] = value
            has_track = info_of(next_arrival).function in rules.in_use - self._assembly.table.keys()
            for id, due in start.due.items():
                stage_due(game, id, due, has_track)

        table = self._stage(
            start.units, start.phase, start.side, start.turn, start.holders, start.scenario, prepare
        )
        has_limit = "stacking" in self._assembly.parts
        for fault in (*(overstacks(table) if has_limit else ()), *self._impossibilities(table)):
            raise HexwarError(f"No game could reach this position: {fault.rstrip('.')}.")
        return table

    def position(
        self,
        units: Mapping[str, str] | None = None,
        *,
        phase: str | None = None,
        side: str | None = None,
        turn: int | None = None,
        holders: Mapping[str, str] | None = None,
        dice: Iterable[int | str] = (),
        scenario: str | None = None,
        prepare: Callable[[Any], None] | None = None,
        seed: int = 0,
        chance: Chance = "seeded",
    ) -> State:
        """Stage a small position at the start of a phase. All other units are out of play.

        Args:
            units: Each unit's hex, then perhaps `reduced` and markers: `{"4-RTR": "27.23 DG"}`.
            phase: By default, the first phase of a player turn.
            side: Whose player turn it is; by default the first side's.
            turn: By default the scenario's first.
            holders: The side that holds each of these hexes: `{"Tobruk": "axis"}`. Otherwise a
                unit takes its hex as it would in play, and other hexes are as at the start.
            dice: The outcomes of the first rolls, in order. `seed` or `chance` gives the rest.
            scenario: Its name; by default the first.
            prepare: Is given the game in play, to set variables before the phase starts.
            seed: Fixes the dice after `dice`.
            chance: With `manual`, each die after `dice` waits to be applied like an action.
        """
        game = self._stage(units, phase, side, turn, holders, scenario, prepare)
        dice_seed = self._dice_seed(seed, chance)
        runner = Runner(self, game.scenario, game._position, dice_seed, tuple(dice))
        return State._launch(runner, None)

    def _stage(
        self,
        units: Mapping[str, str] | None,
        phase: str | None,
        side: str | None,
        turn: int | None,
        holders: Mapping[str, str] | None,
        scenario: str | None,
        prepare: Callable[[Any], None] | None,
    ) -> Play[Any]:
        chosen = self.scenario(scenario)
        turn = chosen.first_turn if turn is None else turn
        if not chosen.first_turn <= turn <= chosen.last_turn:
            span = f"{chosen.first_turn} to {chosen.last_turn}"
            raise HexwarError(f'The scenario "{chosen.name}" has turns {span}, not turn {turn}.')
        game = self._blank(chosen, turn)
        stage_units(game, units or {}, self._markers)
        stage_phase(game, phase, side)
        rules, objectives = self._definition.staging, self._definition.objectives
        for unit in game.units():
            rules.occupy(game, unit)
        if holders:
            stage_holders(game, rules, holders, objectives(game) if objectives else self.board.none)
        if prepare is not None:
            prepare(game)
        check_hexes(game, rules, units or {})
        return game

    def odds(
        self, attack: Points, defend: Points, shift: int = 0
    ) -> tuple[str, dict[str, Fraction]]:
        """The column for two bare strengths, and each result's exact probability."""
        scenario = self.scenario()
        table: Play[Any] = self._blank(scenario, scenario.first_turn)
        found, chances = (
            outcomes(table, self._bare_attack(attack, defend, shift)),
            dict[str, Fraction](),
        )
        for (_, result), chance in found.items():
            chances[str(result)] = chances.get(str(result), 0) + chance
        return next(iter(found))[0], chances

    def _bare_attack(
        self, attack: Points, defend: Points, shift: int
    ) -> Procedure[tuple[str, Any]]:
        resolve = self._definition.odds
        if resolve is None:
            raise NotApplicable(f"{self.name} does not resolve combat from bare strengths.")
        if attack <= 0 or defend <= 0:
            raise HexwarError("Both strengths must be above 0.")
        return lambda game: resolve(game, attack, defend, shift)

    def _other_objectives(self, scenario: str) -> HexSet:
        others, hook = self.board.none, self._definition.objectives
        if hook is None:
            return others
        try:
            own = {s.name: hook(self._blank(s, s.first_turn)) for s in self._scenarios.values()}
        except Exception:  # it may need units on the map
            return others
        for hexes in own.values():
            others |= hexes - own[scenario]
        return others

    def _draw(self, game: GameInPlay, viewer: str | None) -> str:
        from hexwar_core.render.maps import draw_moment
        from hexwar_core.render.style import style_of

        table: Play[Any] = Play(self, game.scenario, game._position)
        return draw_moment(table, style_of(self), self.title, viewer)

    def _watching(self, fired: Callable[[str], None]) -> Game:
        """A copy that reports the id of each rule that returns more than its idle value."""

        def watch(info: RuleInfo) -> Callable[..., Any]:
            function = self._rulebook.table.get(info.function, info.function)

            def noted(value: Any) -> Any:
                if bool(value) if info.idle is None else value != info.idle:
                    fired(info.id)
                return value

            async def awaited(*args: Any, **kwargs: Any) -> Any:
                return noted(await function(*args, **kwargs))

            if iscoroutinefunction(info.function):
                return awaited
            return lambda *args, **kwargs: noted(function(*args, **kwargs))

        other = copy(self)
        other._rules = {
            **self._rulebook.table,
            **{info.function: watch(info) for info in self._ledger},
        }
        return other

    def __copy__(self) -> Game:
        other = object.__new__(Game)
        other.__dict__.update(self.__dict__)
        return other

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe

    def __repr__(self) -> str:
        return f"<Game {' + '.join([self.name, *(variant.name for variant in self.variants)])}>"
