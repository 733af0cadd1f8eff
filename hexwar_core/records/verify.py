"""Playing a record again: to verify it, or to go on from where it stops."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.state import State, codec_of
from hexwar_core.errors import HexwarError, IllegalAction, RuleError
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.loading import load
from hexwar_core.plugin.registry import Registry
from hexwar_core.plugin.variants import Variant, resolve
from hexwar_core.records.display import Showing
from hexwar_core.records.format import Entry, Record
from hexwar_core.records.recorder import Line, Recorder


def game_of(
    record: Record,
    game: str | Path | None = None,
    variants: Iterable[str | Path | Variant] = (),
    data: str | Path | None = None,
) -> Game:
    """The game that a record was played with. No path or module named in the record is opened."""
    header, registry = record.header, Registry()
    if game is None and not header.installed:
        raise HexwarError(
            f"{record.path} was played with a copy of {header.game} that is not installed. "
            "Give its path again: to play as GAME, to replay with --game."
        )
    definition, module = registry.by_name(header.game) if game is None else registry.find(game)
    if definition.name != header.game:
        raise HexwarError(f"{record.path} is a game of {header.game}, not of {definition.name}.")
    named = registry.variants(definition)
    given = {v.name: v for v in (resolve(v, named, definition.name) for v in variants)}
    chosen = []
    for stored in header.variants:
        found = given.pop(stored.name, None)
        if stored.code == "none":
            found = Variant(stored.name)
        elif stored.code == "installed":
            found = found or named.get(stored.name)
        if found is None:
            raise HexwarError(
                f'{record.path} was played with the code variant "{stored.name}". A record never '
                "runs code by itself, so give its file again with --variant."
            )
        chosen.append(replace(found, options={}, edits=stored.edits))
    for name in given:
        raise HexwarError(f'{record.path} was not played with the variant "{name}".')
    loaded = load(module, chosen, header.options, data)
    if header.own_data and data is None and loaded.fingerprint != header.fingerprint:
        raise HexwarError(f"{record.path} was played with other data. Give it again with --data.")
    return loaded


@dataclass
class Replay:
    """How far a record could be played again.

    Attributes:
        state: Where play had got to, if it started at all.
        difference: The first place where play and the record part; `None` if they never do.
    """

    state: State | None
    difference: str | None


def replay(
    record: Record,
    game: Game,
    until: int | None = None,
    before_each: Callable[[State], None] | None = None,
) -> Replay:
    """Play a record's decisions from its seed, comparing every die, event and change."""
    recorder, state = Recorder(codec_of(game)), None
    for entry in record.up_to(until):
        first = entry.lines[0]
        try:
            if state is None:
                state = game._start(record.header.scenario, record.header.seed, None, recorder)
            elif first["type"] == "resume":
                raise RuleError("play was resumed here under other rules")
            else:
                if before_each is not None and state.result is None:
                    before_each(state)
                state.apply(first["action"])
            difference = _compare(entry, recorder.take(state))
        except (IllegalAction, RuleError) as error:
            difference = f"line {entry.line}: {error}"
        if difference is not None:
            if game.fingerprint != record.header.fingerprint:
                difference += " The game's data has changed since the record was made."
            return Replay(state, f"{record.path}, decision {entry.at['n']}, {difference}")
    return Replay(state, None)


def _essence(line: Line) -> Line:
    """A line without its wording and looks, which may improve while the game stays the same."""
    events = [[event["kind"], event["rule"], event["facts"]] for event in line.get("events", ())]
    return {**line, "events": events, "shown": None}


def _compare(entry: Entry, played: list[Line]) -> str | None:
    played = json.loads(json.dumps(played, default=str))
    for offset, (stored, now) in enumerate(zip(entry.lines, played, strict=False)):
        if found := _first_difference(_essence(stored), _essence(now), ""):
            return f"line {entry.line + offset}: {found}"
    return None  # only the last line of each has an "at", so the lengths agree too


def _first_difference(stored: Any, now: Any, path: str) -> str | None:
    if stored == now:
        return None
    if isinstance(stored, dict) and isinstance(now, dict):
        for key in {**stored, **now}:
            if found := _first_difference(stored.get(key), now.get(key), f"{path} {key}"):
                return found
    if path == " events":
        place = next((n for n, e in enumerate(stored) if [e] != now[n : n + 1]), len(stored))
        stored, now = stored[place : place + 1], now[place : place + 1]
    was, comes = json.dumps(stored)[:200], json.dumps(now)[:200]
    return f"the record has{path} {was}, but play gives {comes}."


def showing_on(record: Record, game: Game) -> Showing | None:
    """A record that began without each viewer's picture goes on without it."""
    return None if record.header.display is None else Showing(game, record)


def rejoin(record: Record, game: Game) -> tuple[State, Recorder, str]:
    """Take up a record that today's rules cannot replay, from the start of its last step."""
    codec, at = codec_of(game), record.entries[-1].at
    _refuse_impossible_steps(record)
    checkpoint = record.checkpoint(codec=codec)
    scenario, seed = game.scenario(record.header.scenario), record.header.seed
    recorder = Recorder(codec, record.position(codec=codec))
    recorder.show = showing_on(record, game)
    note = "The rules or data have changed since this record was made"
    if checkpoint.result is None:
        checkpoint.pc = game._machine.step_at(at["step"])
    runner = Runner(game, scenario, checkpoint, seed)
    if checkpoint.result is not None or _take_up(runner, at):
        runner.listen(None, None)
        runner.observer = recorder
        state, place = State(runner), "its last position"
    else:
        state = State._launch(Runner(game, scenario, checkpoint, seed), None, recorder)
        place = f"the start of the step {at['step']}"
    firsts = (entry.lines[0] for entry in record.entries)
    state.decisions = at["n"]
    state._answered = dict(Counter(line["side"] for line in firsts if line["type"] == "answer"))
    return state, recorder, f"{note}; play goes on from {place}."


def _refuse_impossible_steps(record: Record) -> None:
    position = record.checkpoint()
    for unit, place, steps in zip(record.units, position.where, position.steps, strict=True):
        if steps < (0 if isinstance(place, str) else 1):
            raise record._damaged(
                record.entries[-1].line, f"{unit.id} has {steps} steps in {place}"
            )


@contextmanager
def blaming(record: Record | None, game: Game) -> Iterator[None]:
    """A rule that fails after `rejoin` may be choking on a position that no play leads to."""
    try:
        yield
    except RuleError as error:
        if record is None:
            raise
        if (fault := _fault(record, game)) is not None:
            raise record._damaged(record.entries[-1].line, fault) from None
        error.add_note(
            f"Today's rules do not lead to the position in {record.path}, so the record may be "
            f"damaged. `hexwar replay --verify` names the line where play parts from it."
        )
        raise


def _fault(record: Record, game: Game) -> str | None:
    """What is impossible in a record's last position, if anything is known to be."""
    for unit, steps in zip(record.units, record.position().steps, strict=True):
        if steps > unit.steps:
            return f"{unit.id} has {steps} steps, and its counter has {unit.steps}"
    if game._definition.invariants is None or game.fingerprint != record.header.fingerprint:
        return None
    scenario = game.scenario(record.header.scenario)
    table: Play[Any] = Play(game, scenario, record.position(codec=codec_of(game)))
    with suppress(Exception):  # they take as much for granted as the rule that failed
        for fault in game._definition.invariants(table):
            return f"no play leads to its position ({fault.rstrip('.')})"
    return None


def _take_up(runner: Runner, at: Mapping[str, Any]) -> bool:
    """Give a step its recorded answers, and say whether each was still legal."""
    try:
        runner.replay(())
        for answer in at["answers"]:
            if isinstance(runner.request, Roll):
                if answer not in runner.request.dice.faces:
                    return False
            elif answer in runner.actions():
                answer = runner.game._ruleset.action(answer)
            else:
                return False
            runner.feed(answer)
            runner.answers += (answer,)
        return isinstance(runner.request, Decision) and len(runner.actions()) > 0
    except Exception:  # a rule that crashes is reported when the step starts again
        return False
