"""What the conformance suite tries on a state. Each probe raises `Fault` if the game fails it."""

from __future__ import annotations

import json
import pickle
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from hexwar_core.bots.forfeits import TIMEOUT
from hexwar_core.bots.lookup import BotSpec, seat
from hexwar_core.bots.seats import unseat
from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import Dice
from hexwar_core.engine.pieces import known_to
from hexwar_core.engine.position import Position
from hexwar_core.engine.secrets import Secrets
from hexwar_core.engine.state import State, View, sample
from hexwar_core.grid.bitset import BitSet
from hexwar_core.match.loop import ask
from hexwar_core.match.outcome import summary
from hexwar_core.plugin.game import Game
from hexwar_core.records.format import Record
from hexwar_core.records.resume import restore
from hexwar_core.records.schema import Line
from hexwar_core.records.verify import replay
from hexwar_core.records.writer import RecordFile

_LATEST = 20


class Fault(Exception):
    """A check found something wrong."""


def _contents(position: Position) -> tuple[Any, ...]:
    """All that a record would hold of a position, as it is now."""
    now = position.copy()
    marks = [{k: bits for k, bits in each.items() if bits} for each in (now.marks, now.hex_marks)]
    moment = now.turn, now.phase, now.side, now.waiting, now.result
    return moment, now.where, now.steps, marks, now.vars, now.rolled


def _look(state: State) -> dict[str, Any]:
    runner = state._runner
    offers = [
        (verb, arguments.bits if isinstance(arguments, BitSet) else list(arguments))
        for verb, arguments, count in runner.actions()._groups
        if count
    ]
    return {
        "digest": (runner.step, _contents(runner.checkpoint), list(map(str, runner.answers))),
        "position": _contents(state.game._position),
        "side to act": state.to_act,
        "legal actions": offers,
    }


def _must_match(original: Mapping[str, Any], other: State, what: str) -> None:
    for name, theirs in _look(other).items():
        if original[name] != theirs:
            raise Fault(f"{what} differs from the original in its {name}")


def clones(state: State, action: Action) -> None:
    before, copy, other = _look(state), state.clone(), state.clone()
    _must_match(before, copy, "a clone")
    copy.apply(action)
    other.apply(action)
    _must_match(_look(copy), other, f'after "{action}", a second clone')
    if _look(state) != before:
        raise Fault(f'"{action}" in a clone changed the original')


def pickles(state: State, action: Action | None = None) -> None:
    """Until the game ends only the latest events are sent, so that a late try costs no more."""
    original, log = state.clone(), state.game._log
    if log is not None and state.result is None:
        original._undo = original.game._log = None
        for number, event in enumerate(state.events_since(log[2] - _LATEST), 1):
            original.game._log = original.game._log, event, number
    copy = pickle.loads(pickle.dumps(original))
    _must_match(_look(state), copy, "an unpickled state")
    ours, theirs = ([event.text for event in each.events[-_LATEST:]] for each in (original, copy))
    if ours != theirs:
        raise Fault("an unpickled state has another log")


def undoes(state: State, action: Action) -> None:
    copy = state.clone()
    copy.apply(action)
    if copy.can_undo:
        copy.undo()
        _must_match(_look(state), copy, f'the state after undoing "{action}"')
        if copy.game._log is not state.game._log:
            raise Fault(f'undoing "{action}" left its events in the log')


def action_texts(state: State, action: Action) -> None:
    game, actions = state.game._ruleset, list(state.legal_actions())
    text, count = Counter(str(each).casefold() for each in actions).most_common(1)[0]
    if count > 1:
        raise Fault(f'"{text}" is offered {count} times for "{state.decision}"')
    if len({game._book.id(each) for each in actions}) < len(actions):
        raise Fault(f'two actions share an id for "{state.decision}"')
    if ";" in str(action) or game.action(str(action)) is not action:
        raise Fault(f'"{action}" does not read back as the same action')


def _knowledge(view: View) -> tuple[Any, ...]:
    """All that a view's `to_dict` is made from, which is quicker to compare."""
    position = view.game._position
    return _contents(position), position.face_down, view.to_act, view.decision, view.context


def views(state: State, action: Action) -> None:
    for side in state.game.sides:
        view = state.view(side)
        # With no secrets, the others' views hold nothing that the acting side's does not.
        if side == state.to_act or view._ruleset._secrets is not None:
            json.dumps(view.to_dict())
            view.to_text()
        if view.legal_actions() != (state.legal_actions() if side == state.to_act else []):
            raise Fault(f"{side}'s view has the wrong legal actions")
        sampled = view.sample(Random(state.decisions)).view(side)
        if _knowledge(sampled) != _knowledge(view) and sampled.to_dict() != view.to_dict():
            raise Fault(f"{side} can tell a sampled state from the real one")


def _refusals(view: View) -> dict[tuple[str, str], Any]:
    """Why each unit or hex is refused to each verb on offer. Error messages are made of these."""
    game, legal = view.game, view.legal_actions()
    kinds: dict[Any, Any] = {"unit": game.counters, "hex": game.board.all}
    return {
        (verb.name, str(argument)): arguments.why_not(argument)
        for verb, arguments, _ in legal._groups
        if isinstance(arguments, BitSet) and isinstance(verb.takes, str)
        for argument in kinds[verb.takes] - arguments
    }


_SHOWN: dict[str, Callable[[View], Any]] = {
    "legal actions": lambda view: list(map(str, view.legal_actions())),
    "refusals": _refusals,
    "text": View.to_text,
}


def secrets(state: State, action: Action) -> None:
    """A state with the same `to_dict` and other secrets must look the same in every other way."""
    rules, position = state.game._ruleset._secrets, state.game._position
    assert rules is not None
    for side in state.game.sides:
        view, seed = state.view(side), state.decisions
        keys = (*position.marks, *position.hex_marks, *position.vars)
        hides = view._hidden or not all(known_to(key, side) for key in keys)
        if hides and type(rules).deal is Secrets.deal:
            raise Fault(f"there is no `deal`, so {side}'s samples hold the true secrets")
        copy = sample(view, Random(seed), match_actions=False).view(side)
        for name, look in _SHOWN.items():
            if look(copy) != look(view):
                raise Fault(f'{side} can tell secrets from its {name} at "{state.decision}"')
        if view.sample(Random(seed + 1)).digest() != copy.sample(Random(seed + 1)).digest():
            raise Fault(f'{side}\'s samples at "{state.decision}" depend on the true secrets')


def chance(dice: Dice[Any], purpose: str) -> None:
    odds = dice.odds().values()
    if sum(odds) != 1 or min(odds) <= 0:
        raise Fault(f"the {purpose} roll's probabilities are {', '.join(map(str, odds))}")


def records(game: Game, lines: list[Line], bots: Mapping[str, BotSpec], end: State) -> None:
    """Write a game's record; read it, verify it, and resume it from a checkpoint in its middle."""

    def ask_again(state: State) -> None:
        choice = game._book.read(ask(players[str(state.to_act)], state))
        if str(choice) != taken[state.decisions]:
            raise Fault("the same seed and bots gave another game")

    with TemporaryDirectory() as folder:
        with closing(RecordFile(path := Path(folder, "game.jsonl"))) as file:
            file.append(lines)
        record, digest = Record(path), end.digest()
        if record.summary() != summary(end, record.header.seed):
            raise Fault("the record reads back as another game")
        taken, players = record.actions(), seat(game, bots, record.header.seed, TIMEOUT)
        try:
            difference = replay(record, game, before_each=ask_again).difference
        finally:
            unseat(players)
        if difference:
            raise Fault(difference.replace(str(path), "the record"))
        rest = record.entries[len(record.entries) // 2 + 1 :]
        del record.entries[len(record.entries) // 2 + 1 :]
        state, _ = restore(record, game)
        state._runner.observer = None
        for entry in rest:
            state.apply(entry.lines[0]["action"])
        if state.digest() != digest:
            raise Fault("resumed from its middle, the record ends differently")
