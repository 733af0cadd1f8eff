"""One game between bots or people, from its start or from a record."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from hexwar_core.bots.base import Bot
from hexwar_core.bots.forfeits import Forfeit, fault_of
from hexwar_core.bots.human import Human, Quit, Undo
from hexwar_core.bots.lookup import Bots, assign, bot_name, by_side, named_bots, seat
from hexwar_core.bots.search import nodes_in
from hexwar_core.bots.seats import unseat
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import State, codec_of
from hexwar_core.errors import BotError, EndlessGame, HexwarError, IllegalAction, RuleError
from hexwar_core.plugin.game import Game, fresh_seed
from hexwar_core.plugin.importing import where_it_failed
from hexwar_core.plugin.loading import load
from hexwar_core.records.display import Showing
from hexwar_core.records.format import Record
from hexwar_core.records.recorder import Recorder
from hexwar_core.records.verify import blaming, game_of, rejoin, replay, showing_on
from hexwar_core.records.writer import RecordFile, header, refuse_to_overwrite

DECISION_LIMIT = 200_000
"""A game that asks for more decisions than this is taken to be endless."""


@dataclass(frozen=True)
class Outcome:
    """How one game went. `winner`, `level` and `scores` are `None` if it was left unfinished.

    Attributes:
        game: The game's name.
        scenario: The scenario's name.
        seed: Gives the same game again.
        winner: A side, or `None`.
        level: The rulebook's words for the result.
        scores: Each side's points.
        turns: The number of the last turn played.
        decisions: How many decisions the players were asked.
        digest: The final state's digest.
        state: The final state, with its events.
    """

    game: str
    scenario: str
    seed: int
    winner: str | None
    level: str | None
    scores: Mapping[str, float] | None
    turns: int
    decisions: int
    digest: str
    state: State = field(compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `hexwar play --json` prints."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "state"}


def outcome_of(state: State, seed: int) -> Outcome:
    result, game = state.result, state.game
    return Outcome(
        game=game._ruleset.name,
        scenario=game.scenario.name,
        seed=seed,
        winner=result.winner if result else None,
        level=result.level if result else None,
        scores=dict(result.scores) if result else None,
        turns=state.turn,
        decisions=state.decisions,
        digest=state.digest(),
        state=state,
    )


def ask(bot: Bot, state: State) -> Action | str:
    """Put the pending decision to a bot, which sees only its own view."""
    view = state.view(str(state.to_act))
    try:
        choice: Any = bot.choose(view, view.legal_actions())
    except (Undo, Quit):
        raise
    except (Forfeit, SystemExit) as error:
        what = error if isinstance(error, Forfeit) else "it called exit()."
        raise BotError(fault_of(view.side, f'failed on "{view.decision}": {what}')) from None
    except Exception as error:
        if isinstance(error, RuleError) and not isinstance(error, BotError):
            # The fault is the game's, so the bot does not forfeit.
            reason = f"The rules failed while the {view.side} bot looked ahead. {error}"
            raise BotError(reason) from error.__cause__ or error
        place = where_it_failed(error)
        raise BotError(
            fault_of(view.side, f'failed on "{view.decision}": {type(error).__name__}: {error}')
            + (f" ({place})" if place else "")
        ) from error
    return choice  # type: ignore[no-any-return]


def run(
    state: State,
    players: Mapping[str, Bot],
    after: Callable[[State, bool], None] | None = None,
    limit: int = DECISION_LIMIT,
    taken: list[Action | str] | None = None,
) -> None:
    """Play to the end, or until a person quits. `after` is told whether each move was an undo.

    Each action that was played is added to `taken`.
    """
    refused: IllegalAction | None = None
    while (side := state.to_act) is not None:
        if state.decisions >= limit:
            raise EndlessGame(f"The game has not ended after {limit:,} decisions.")
        player, undone = players[side], False
        try:
            try:
                state.apply(choice := ask(player, state))
                if taken is not None:
                    taken.append(choice)
            except Undo:
                state.undo()
                undone = True
        except IllegalAction as error:
            if not isinstance(player, Human):
                reason = fault_of(side, f"made an illegal choice. {error}")
                raise IllegalAction(reason, error.rule) from None
            player.refused(error)
            refused = error
            continue
        except Quit as quitting:
            if refused is not None and quitting.input_ended:
                raise IllegalAction("The input ended after an action that was refused.") from None
            return
        refused = None
        if after is not None:
            after(state, undone)


def play(
    game: Game | str | Path | None = None,
    scenario: str | None = None,
    seed: int | None = None,
    *,
    bots: Bots = None,
    record: str | Path | None = None,
    resume: str | Path | None = None,
    overwrite: bool = False,
    bot_timeout: float | None = None,
) -> Outcome:
    """Play one game.

    Args:
        game: A loaded game, or its name or path. With `resume` it may be left out.
        scenario: Its name; by default the first.
        seed: Fixes the dice and the bots; by default a random one.
        bots: One bot for all sides, or a dict by side. A bot is a name, `FILE.py:Class`,
            `cmd:PROGRAM`, a class or an object with `choose`. The default is `heuristic`.
        record: A new file to write the game to.
        resume: A record to go on with. Play is appended to it, unless `record` is given.
        overwrite: Whether `record` may replace a file.
        bot_timeout: The seconds that a bot may take over one decision. By default a program has
            60, and a Python bot has no limit.
    """
    if resume is not None:
        stored = Record(Path(resume))
        loaded = game if isinstance(game, Game) else game_of(stored, game)
        match = Match.resumed(stored, loaded, bots, scenario, seed, bot_timeout)
    elif game is None:
        raise HexwarError("Name a game to play, or a record to resume.")
    else:
        loaded = game if isinstance(game, Game) else load(game)
        match = Match(loaded, scenario, seed, bots, bot_timeout)
    outcome = match.play(None if record is None else Path(record), overwrite)
    for note in match.notes:
        logging.getLogger("hexwar").warning("%s", note)
    return outcome


class Match:
    """A game that is ready to be played: everything is checked, and nothing is written yet."""

    def __init__(
        self,
        game: Game,
        scenario: str | None,
        seed: int | None,
        bots: Bots,
        timeout: float | None = None,
    ) -> None:
        self.game, self.scenario = game, game.scenario(scenario).name
        self.seed = fresh_seed() if seed is None else seed
        self.specs, self._timeout = assign(game, bots), timeout
        self.players = seat(game, self.specs, self.seed, timeout, echo=True)
        self.notes: list[str] = []
        self._stored: Record | None = None
        self._rejoined: Record | None = None

    @classmethod
    def resumed(
        cls,
        stored: Record,
        game: Game,
        bots: Bots,
        scenario: str | None,
        seed: int | None,
        timeout: float | None = None,
    ) -> Match:
        past = stored.header
        given = {"game": game.name, "scenario": scenario, "seed": seed}
        for name, value in given.items():
            if value not in (None, getattr(past, name)):
                had = getattr(past, name)
                raise HexwarError(f"{stored.path} has the {name} {had}; it cannot become {value}.")
        if changed := [k for k, value in past.options.items() if game.settings.get(k) != value]:
            raise HexwarError(f'{stored.path} was played with another value of "{changed[0]}".')
        specs = by_side(game, bots)
        for side, name in past.bots.items():
            if side not in specs and name not in named_bots(game) and nodes_in(name) is None:
                raise HexwarError(
                    f"In {stored.path}, {side} was played by {name}. A record never runs code by "
                    f"itself, so name a bot again with --bot {side}=BOT."
                )
            specs.setdefault(side, name)
        match = cls(game, past.scenario, past.seed, specs, timeout)
        match._stored = stored
        return match

    def play(
        self,
        record: Path | None = None,
        overwrite: bool = False,
        watch: Callable[[State], None] | None = None,
    ) -> Outcome:
        """Play to the end. `watch` sees the state at the start and after each decision."""
        stored = self._stored
        if record is not None and not (stored and record.resolve() == stored.path.resolve()):
            refuse_to_overwrite(record, overwrite)
        path = record or (stored.path if stored else None)
        if path is None:
            state = self.game.start(self.scenario, self.seed)
            self._run(state, lambda state, undone: None, watch)
            return outcome_of(state, self.seed)
        state, recorder, lines = self._begin() if stored is None else self._take_up(stored)
        with closing(RecordFile(path, stored.whole if stored else "")) as file:

            def write(state: State, undone: bool) -> None:
                if undone:
                    recorder.catch_up(state)
                file.append([{"type": "undo"}] if undone else recorder.take(state))

            file.append(lines)
            try:
                with blaming(self._rejoined, self.game):
                    self._run(state, write, watch)
            except RuleError as error:
                file.append([{"type": "failure", "error": str(error), "action": error.action}])
                raise
            outcome = outcome_of(state, self.seed)
            if state.result is not None and not (stored and stored.has_result):
                file.append([{"type": "result", **outcome.to_dict()}])
        state._runner.observer = None
        return outcome

    def _run(
        self,
        state: State,
        write: Callable[[State, bool], None],
        watch: Callable[[State], None] | None,
    ) -> None:
        def after(state: State, undone: bool) -> None:
            write(state, undone)
            if watch is not None:
                watch(state)

        if watch is not None:
            watch(state)
        try:
            run(state, self.players, after)
        finally:
            unseat(self.players, state)

    def _begin(self) -> tuple[State, Recorder, list[dict[str, Any]]]:
        recorder = Recorder(codec_of(self.game))
        recorder.show = Showing(self.game)
        state = self.game._start(self.scenario, self.seed, None, recorder)
        names = {side: bot_name(spec) for side, spec in self.specs.items()}
        lines = [header(self.game, self.scenario, self.seed, names), *recorder.take(state)]
        return state, recorder, lines

    def _take_up(self, stored: Record) -> tuple[State, Recorder, list[dict[str, Any]]]:
        if stored.cut_off:
            self.notes.append(f"{stored.path} was cut off after decision {stored.decisions}.")
        again = replay(stored, self.game, before_each=self._remind)
        if again.state is not None and again.difference is None:
            recorder = again.state._runner.observer
            assert isinstance(recorder, Recorder)
            recorder.show = showing_on(stored, self.game)
            return again.state, recorder, []
        self.players = seat(self.game, self.specs, self.seed, self._timeout, echo=True)
        self._rejoined = stored
        with blaming(stored, self.game):
            state, recorder, note = rejoin(stored, self.game)
        self.notes += [note, f"The first difference: {again.difference}"]
        return state, recorder, [] if stored.has_result else recorder.take(state)

    def _remind(self, state: State) -> None:
        """Show a past decision to a bot that keeps plans, so that it goes on as it would have."""
        player = self.players[str(state.to_act)]
        if getattr(player, "remembers", False):
            # The moves may have been somebody else's, and need not suit its plans.
            with suppress(BotError):
                ask(player, state)
