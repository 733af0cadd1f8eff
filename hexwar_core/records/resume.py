"""Going on from where a record stops, even if the code or data have changed since."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.state import State, codec_of
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.plugin.game import Game
from hexwar_core.records.format import Record
from hexwar_core.records.recorder import Recorder
from hexwar_core.records.verify import Replay, replay, replay_entries


def catch_up(record: Record, game: Game, before_each: Callable[[State], None]) -> Replay:
    """Play a record again: from its start, or from the last place at which it was restored."""
    restored = [n for n, entry in enumerate(record.entries) if entry.type == "resume"]
    if not restored:
        return replay(record, game, before_each=before_each)

    def start() -> State:
        try:
            return restore(record.first(restored[-1]), game)[0]
        except HexwarError as error:
            raise RuleError(str(error)) from None

    return replay_entries(record, record.entries[restored[-1] :], start, before_each)


def restore(record: Record, game: Game) -> tuple[State, str]:
    """Make a state from a record's last position, without playing the record again.

    Returns the state, with a recorder attached, and words for the place from which it goes on.
    """
    codec, at = codec_of(game), record.entries[-1].at
    _refuse_impossible_steps(record)
    checkpoint = record.checkpoint(codec=codec)
    rename_keys(checkpoint, game)
    scenario, seed = game.scenario(record.header.scenario), record.header.seed
    recorder = Recorder(codec, record.position(codec=codec))
    path = game._definition.former_steps.get(at["step"], at["step"])
    if checkpoint.result is None:
        checkpoint.pc = game._machine.step_at(path)
    runner = Runner(game, scenario, checkpoint, seed)
    if checkpoint.result is not None or _answer_again(runner, at):
        runner.listen(None, None)
        runner.observer = recorder
        state, place = State(runner), "its last position"
    else:
        state = State._launch(Runner(game, scenario, checkpoint, seed), None, recorder)
        place = f"the start of the step {path}"
    asked = (entry.lines[0]["side"] for entry in record.entries if entry.type == "answer")
    state.decisions, state._answered = at["n"], dict(Counter(asked))
    return state, place


def rename_keys(position: Position, game: Game) -> None:
    """Move what a position holds under a former key to the markers or variables of today."""
    tables: tuple[dict[str, Any], ...] = position.marks, position.hex_marks, position.vars
    for table in tables:
        for key in table.keys() & game._definition.former_keys.keys():
            value = table.pop(key)
            table |= {today.key: value for today in game._definition.former_keys[key]}


def _refuse_impossible_steps(record: Record) -> None:
    position = record.checkpoint()
    for unit, place, steps in zip(record.units, position.where, position.steps, strict=True):
        if steps < (0 if isinstance(place, str) else 1):
            raise record._damaged(
                record.entries[-1].line, f"{unit.id} has {steps} steps in {place}"
            )


@contextmanager
def suspecting_damage(record: Record | None, game: Game) -> Iterator[None]:
    """A rule that fails after `restore` may have been given a position that no play leads to."""
    try:
        yield
    except RuleError as error:
        if record is None:
            raise
        if (fault := _impossibility(record, game)) is not None:
            raise record._damaged(record.entries[-1].line, fault) from None
        error.add_note(
            f"Today's rules do not lead to the position in {record.path}, so the record may be "
            f"damaged. `hexwar replay --verify` names the line where play differs from it."
        )
        raise


def _impossibility(record: Record, game: Game) -> str | None:
    """What is impossible in a record's last position, if anything is known to be."""
    for unit, steps in zip(record.units, record.position().steps, strict=True):
        if steps > unit.steps:
            return f"{unit.id} has {steps} steps, and its counter has {unit.steps}"
    same_data = all(each.fingerprint == game.fingerprint for each in record.played_with())
    if not same_data:
        return None
    scenario = game.scenario(record.header.scenario)
    table: Play[Any] = Play(game, scenario, record.position(codec=codec_of(game)))
    with suppress(Exception):  # they may fail as the rule did
        for fault in game._impossibilities(table):
            return f"no play leads to its position ({fault.rstrip('.')})"
    return None


def _answer_again(runner: Runner, at: Mapping[str, Any]) -> bool:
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
