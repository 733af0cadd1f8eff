"""`Match`: one game between bots or people, from its start or from a record."""

from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from hexwar_core.bots.base import Bot
from hexwar_core.bots.human import Quit
from hexwar_core.bots.lookup import assign, bot_name, seat
from hexwar_core.bots.seats import unseat
from hexwar_core.engine.state import State, codec_of
from hexwar_core.errors import BotError, HexwarError, IllegalAction, RuleError
from hexwar_core.match.loop import ask, run
from hexwar_core.match.outcome import Outcome, summary
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.game import Game
from hexwar_core.records.code_and_data import add_ons, describe, what_changed
from hexwar_core.records.display import SceneTracker
from hexwar_core.records.format import Record
from hexwar_core.records.recorder import Recorder
from hexwar_core.records.resume import catch_up, restore, suspecting_damage
from hexwar_core.records.schema import Line
from hexwar_core.records.viewer import Viewer, people_in
from hexwar_core.records.writer import RecordFile, header
from hexwar_core.render.scenes import REFEREE

Watch = Callable[[State], None]


class Match:
    """A game that is ready to be played: everything is checked, and nothing is written yet.

    Attributes:
        specs: What was named to play each side.
        players: The bots and people made from those.
        people: The sides that a person plays.
        viewer: Who reads the output until the game ends.
        notes: What the user should know before a resumed game goes on.
        saved: The record, once it has been begun.
    """

    def __init__(
        self, setup: Setup, seed: int | None, game: Game | None = None, viewer: str | None = None
    ) -> None:
        """`game` is the set-up's game, if it is loaded already. `viewer` is a side or `REFEREE`."""
        self.game = game = game or setup.load()
        self.scenario, self._timeout = game.scenario(setup.scenario).name, setup.bot_timeout
        self.seed = game._fresh_seed() if seed is None else seed
        self._bot_seed = self.seed if setup.bot_seed is None else setup.bot_seed
        self.specs = assign(game, setup.bots)
        self.people = people = people_in(self.specs)
        if viewer is not None and viewer != REFEREE:
            viewer = game.side(viewer)
        if self._timeout is not None and len(people) == len(self.specs):
            raise HexwarError("People play every side, so there is no bot for --bot-timeout.")
        self.viewer = Viewer.choose(viewer, people, game._secrets is not None)
        self.players = self._seat()
        self.notes: list[str] = []
        self.saved: Path | None = None
        self._resumed: tuple[Record, State, list[Line]] | None = None
        self._restored: Record | None = None

    @property
    def is_resumed(self) -> bool:
        return self._resumed is not None

    @property
    def was_finished(self) -> bool:
        """Whether it resumes a game that had ended already."""
        return self._resumed is not None and self._resumed[0].finished

    def _seat(self) -> dict[str, Bot]:
        # What an outside program prints may be about its own secrets.
        echo = not self.viewer.is_restricted
        return seat(self.game, self.specs, self._bot_seed, self._timeout, echo=echo)

    def _names(self) -> dict[str, str]:
        return {side: bot_name(spec) for side, spec in self.specs.items()}

    def resume(self, stored: Record) -> None:
        """Get ready to go on from where a record stops."""
        game, lines = self.game, list[Line]()
        if stored.cut_off:
            self.notes.append(f"{stored.path} was cut off, and goes on from its last decision.")
        if changed := what_changed(stored, game, stored.played_with()[-1:]):
            self.notes.append(changed + ("" if stored.finished else " It now notes the change."))
            lines.append({"type": "changed", **describe(game, self.specs.values())})
        if self._names() != stored.players[-1]:
            used = add_ons(game, self.specs.values())
            lines.append({"type": "players", "bots": self._names(), "add_ons": used})
        if stored.finished:
            lines.clear()
        again = catch_up(stored, game, self._remind)
        state = again.state
        if state is None or again.difference is not None:
            state = self._restore(stored, str(again.difference))
        recorder = Recorder.of(state)
        # A record that began without each viewer's scene goes on without it.
        recorder.show = None if stored.header.display is None else SceneTracker(game, stored)
        if self._restored is not None and not stored.has_result:
            lines += recorder.take(state)
        self._resumed = stored, state, lines

    def _remind(self, state: State) -> None:
        """Show a past decision to a bot that has plans, so that it goes on as it would have."""
        player = self.players[str(state.to_act)]
        if getattr(player, "remembers", False):
            # The moves may have been somebody else's, and need not suit its plans.
            with suppress(BotError):
                ask(player, state)

    def _restore(self, stored: Record, difference: str) -> State:
        """Go on with new players from the last position, since the record does not replay."""
        unseat(self.players)
        self.players, self._restored = self._seat(), stored
        try:
            with suspecting_damage(stored, self.game):
                state, place = restore(stored, self.game)
        except HexwarError as error:
            if not self.viewer.is_restricted:
                raise
            raise type(error)(
                f"{stored.path} cannot go on with today's code and data. The reason could give "
                "secrets away; add --referee to see it."
            ) from None
        self.notes += [
            f"The record no longer replays, so play goes on from {place}.",
            self.viewer.details(f"The first difference: {difference}", stored.path, "--verify"),
        ]
        return state

    def play(self, path: Path | None = None, watch: Watch = lambda state: None) -> Outcome:
        """Play to the end, or until a person quits, and write the record to `path`.

        `watch` sees the state at the start and after each decision.
        """
        stored, state, lines = self._resumed or (None, *self._begin(path is not None))
        if path is None:
            self._run(state, watch, lambda undone: None)
        else:
            censor = self.viewer.censoring_errors(path) if self.people else nullcontext()
            with closing(RecordFile(path, stored.whole if stored else "")) as file, censor:
                file.append(lines)
                self.saved = path
                self._run_recorded(state, watch, file)
                if state.result is not None and not (stored and stored.has_result):
                    file.append([{"type": "result", **summary(state, self.seed)}])
        state._runner.observer = None
        viewer = replace(self.viewer, finished=state.result is not None)
        return Outcome(**viewer.summary(summary(state, self.seed)), state=state, record=path)

    def _begin(self, recorded: bool) -> tuple[State, list[Line]]:
        if not recorded:
            return self.game.start(self.scenario, self.seed), []
        recorder = Recorder(codec_of(self.game))
        recorder.show = SceneTracker(self.game)
        state = self.game._start(self.scenario, self.seed, None, recorder)
        first = header(self.game, self.scenario, self.seed, self._names())
        return state, [first, *recorder.take(state)]

    def _run_recorded(self, state: State, watch: Watch, file: RecordFile) -> None:
        recorder = Recorder.of(state)

        def write(undone: bool) -> None:
            if undone:
                recorder.skip_to(state)
            file.append([{"type": "undo"}] if undone else recorder.take(state))

        try:
            with suspecting_damage(self._restored, self.game):
                self._run(state, watch, write)
        except (RuleError, IllegalAction) as error:
            action = error.action if isinstance(error, RuleError) else None
            file.append([{"type": "failure", "error": str(error), "action": action}])
            raise

    def _run(self, state: State, watch: Watch, write: Callable[[bool], None]) -> None:
        def after(state: State, undone: bool) -> None:
            write(undone)
            watch(state)

        try:
            with suppress(Quit):
                watch(state)
                run(state, self.players, after)
        finally:
            unseat(self.players, state)
