"""Questions to a recorded moment: where a unit can go, and a test that starts from there."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from hexwar_core.engine.actions import Verb
from hexwar_core.engine.explain.paths import MoveSearch, units_in
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.requests import Decision
from hexwar_core.engine.state import State
from hexwar_core.engine.verbs import END, MOVE, SELECT
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points
from hexwar_core.plugin.game import Game
from hexwar_core.records.format import Record
from hexwar_core.records.verify import replay


class Destinations(NamedTuple):
    """Where a unit may move now. A cost is `None` where no search of the map gave the hex."""

    start: Hex
    points: Points | None
    costs: dict[Hex, Points | None]


def state_at(record: Record, game: Game, at: int | None) -> tuple[State, str | None]:
    """The game after `at` decisions under today's rules, and where those differ from the record.

    Rules are changed while they are debugged, so play goes on as long as the decisions are legal.
    """
    again = replay(record, game, at)
    if again.state is not None and again.difference is None:
        again.state._runner.observer = None
        return again.state, None
    state = game.start(record.header.scenario, record.header.seed)
    for action in record.actions(at):
        if action not in state.legal_actions():
            raise RuleError(f"The record cannot be played that far again: {again.difference}")
        state.apply(action)
    return state, again.difference


def _moving(state: State, unit: Unit) -> Verb | None:
    """The verb by which the pending decision moves the unit, if it does."""
    runner = state._runner
    if not isinstance(runner.request, Decision):
        return None
    picked = [getattr(answer, "argument", None) for answer in runner.answers]
    if not any(each is unit for each in units_in(runner.request) or picked):
        return None
    verbs = [verb for verb in runner.actions().verbs if verb.takes == "hex"]
    return MOVE if MOVE in verbs else next((v for v in verbs if MoveSearch.behind(runner, v)), None)


def _scene(state: State) -> object:
    """What the picking of a unit leaves as it was."""
    return state.to_act, state.phase, state.game._position.where


def _about_to_move(state: State, unit: Unit, depth: int = 2) -> tuple[State, Verb] | None:
    """`state`, or a copy with the unit or its stack picked, in which its destination is asked."""
    if not isinstance(hex := state.game.where(unit), Hex):
        return None
    if verb := _moving(state, unit):
        return state, verb
    legal = state._runner.actions()
    picks = [legal.find(verb, unit) for verb in legal.verbs if verb.takes == "unit"]
    if depth == 2:
        picks += [legal.find(verb, hex) for verb in legal.verbs if verb.takes == "hex"]
    else:
        picks += [
            legal.find(verb) for verb in legal.verbs if verb.takes is None and verb is not END
        ]
    for action in filter(None, picks if depth else ()):
        after = state.clone()
        after.apply(action)
        if _scene(after) == _scene(state) and (found := _about_to_move(after, unit, depth - 1)):
            return found
    return None


def destinations(state: State, unit: Unit, later: list[str]) -> Destinations:
    """The unit's legal moves. If it has none now, the error says when in `later` it has."""
    found = _about_to_move(state, unit)
    if found is None:
        raise HexwarError(_why_it_cannot_move(state.clone(), unit, later))
    asked, verb = found
    ways = MoveSearch.behind(asked._runner, verb)
    known = ways.costs() if ways else {}
    costs = {hex: known.get(hex) for hex in asked._runner.actions().arguments(verb)}
    return Destinations(asked.game.hex(unit), ways.search.points if ways else None, costs)


def _why_it_cannot_move(state: State, unit: Unit, later: list[str]) -> str:
    refusal = state._runner.actions().why_not(state.game._ruleset._book.get(SELECT, unit))
    if not isinstance(state.game.where(unit), Hex):
        cause = "it is not on the map"
    elif refusal is not None:
        cause = f"it {refusal.reason}" + (f", by rule {refusal.rule}" if refusal.rule else "")
    elif state.to_act is None:
        cause = "the game is over"
    else:
        cause = f'{state.to_act} is deciding "{state.decision}" in the {state.phase} phase'
    message = f"{unit.name} has no move to choose after {state.decisions} decisions: {cause}."
    with suppress(HexwarError):
        for action in later:
            state.apply(action)
            if _about_to_move(state, unit):
                return f"{message} It next has one --at {state.decisions}."
    return message


def _literal(value: object) -> str:
    """Python source for a value. A record's text never becomes code."""
    return json.dumps(value) if isinstance(value, str) and value.isascii() else repr(value)


def _variants(record: Record, until: int, files: Mapping[str, str]) -> Iterator[str]:
    for stored in record.played_with(until)[-1].variants:
        if stored.name in files:
            yield f"HERE / {_literal(files[stored.name])}"
        elif stored.code != "none":
            yield _literal(stored.name)
        elif stored.scenario:
            yield f"HERE / {_literal(stored.name + '.toml')}"
        elif stored.edits:
            edits = [f"Edit(**{edit.model_dump(exclude_defaults=True)!r})" for edit in stored.edits]
            yield f"Variant({_literal(stored.name)}, edits=[{', '.join(edits)}])"


def pytest_case(
    record: Record, state: State, source: str | None, files: Mapping[str, str], data: str | None
) -> str:
    """A test that plays a record's decisions as far as `state`.

    `source` is the game's path, `files` are code variants by name, and `data` is the user's data
    folder, all as seen from the test.
    """
    header, game = record.header, state.game
    variants = ", ".join(_variants(record, state.decisions, files))
    loading = [
        _literal(header.game) if source is None else f"HERE / {_literal(source)}",
        *([f"variants=[{variants}]"] if variants else []),
        f"options={header.options!r}",
        *([f"data=HERE / {_literal(data)}"] if data else []),
    ]
    by_path = bool(source or files or data)
    lines = [
        f'"""A recorded game, after {state.decisions} decisions."""\n',
        *(["from pathlib import Path\n"] if by_path else []),
        "import hexwar_core as hexwar",
        *(["from hexwar_core.api import Edit, Variant"] if "Edit(" in variants else []),
        "\nHERE = Path(__file__).parent" if by_path else "",
        "ACTIONS = [",
        *(f"    {_literal(action)}," for action in record.actions(state.decisions)),
        "]\n\n",
        f"def test_after_{state.decisions}_decisions():",
        "    game = hexwar.load(",
        *(f"        {argument}," for argument in loading),
        "    )",
        f"    state = game.start({_literal(header.scenario)}, seed={header.seed})",
        "    for action in ACTIONS:",
        "        state.apply(action)\n",
        f"    assert (state.turn, state.phase) == ({state.turn}, {_literal(state.phase)})",
        f"    assert state.to_act == {_literal(state.to_act)}",
        "    assert {unit.id: state.game.hex(unit).label for unit in state.game.units()} == {",
        *(f"        {_literal(u.id)}: {_literal(game.hex(u).label)}," for u in game.units()),
        "    }",
    ]
    if (crash := record.failed_action) is not None and state.decisions == record.decisions:
        lines += ["\n    # The recorded game crashed here.", f"    state.apply({_literal(crash)})"]
    return "\n".join(lines) + "\n"
