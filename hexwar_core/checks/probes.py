"""What the conformance suite tries on a state. Each probe raises `Fault` if the game fails it."""

from __future__ import annotations

import json
import pickle
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from hexwar_core.bots.lookup import BotSpec
from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import Dice
from hexwar_core.engine.pieces import known_to
from hexwar_core.engine.secrets import Secrets
from hexwar_core.engine.state import State, View, codec_of, sample
from hexwar_core.grid.bitset import BitSet
from hexwar_core.match.match import Match
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.game import Game
from hexwar_core.records.format import Record
from hexwar_core.records.resume import restore
from hexwar_core.records.verify import replay


class Fault(Exception):
    """A check found something wrong."""


def _look(state: State) -> tuple[Any, ...]:
    """The digest stops at a step's start, so the position as it stands is compared too."""
    codec = codec_of(state.game._ruleset)
    position = codec.changes(codec.blank(), state.game._position)
    return state.digest(), position, state.to_act, list(map(str, state.legal_actions()))


def _must_match(one: State, other: State, what: str) -> None:
    names = ("digest", "position", "side to act", "legal actions")
    for name, mine, theirs in zip(names, _look(one), _look(other), strict=True):
        if mine != theirs:
            raise Fault(f"{what} differs from the original in its {name}")


def clones(state: State, action: Action) -> None:
    before, copy, other = _look(state), state.clone(), state.clone()
    _must_match(state, copy, "a clone")
    copy.apply(action)
    other.apply(action)
    _must_match(copy, other, f'after "{action}", a second clone')
    if _look(state) != before:
        raise Fault(f'"{action}" in a clone changed the original')


def pickles(state: State, action: Action) -> None:
    copy = pickle.loads(pickle.dumps(state))
    _must_match(state, copy, "an unpickled state")
    if [event.text for event in copy.events[-20:]] != [event.text for event in state.events[-20:]]:
        raise Fault("an unpickled state has another log")


def undoes(state: State, action: Action) -> None:
    copy = state.clone()
    copy.apply(action)
    if copy.can_undo:
        copy.undo()
        _must_match(state, copy, f'the state after undoing "{action}"')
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


def views(state: State, action: Action) -> None:
    for side in state.game.sides:
        view = state.view(side)
        shown = json.dumps(view.to_dict())
        view.to_text()
        if list(view.legal_actions()) != (
            list(state.legal_actions()) if side == state.to_act else []
        ):
            raise Fault(f"{side}'s view has the wrong legal actions")
        if json.dumps(view.sample(Random(state.decisions)).view(side).to_dict()) != shown:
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


def records(game: Game, scenario: str, seed: int, bots: Mapping[str, BotSpec], digest: str) -> None:
    """Record a game; read it, verify it, and take it up again from a checkpoint in its middle."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "game.jsonl")
        outcome = Match(Setup(game.name, scenario=scenario, bots=bots), seed, game).play(path)
        if outcome.digest != digest:
            raise Fault("the same seed and bots gave another game")
        record = Record(path)
        if record.summary() != outcome.to_dict():
            raise Fault("the record reads back as another game")
        if difference := replay(record, game).difference:
            raise Fault(difference.replace(str(path), "the record"))
        rest = record.entries[len(record.entries) // 2 + 1 :]
        del record.entries[len(record.entries) // 2 + 1 :]
        state, _ = restore(record, game)
        state._runner.observer = None
        for entry in rest:
            state.apply(entry.lines[0]["action"])
        if state.digest() != digest:
            raise Fault("resumed from its middle, the record ends differently")
