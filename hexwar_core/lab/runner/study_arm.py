"""An arm of a study: one setup, what identifies it, and how one game of it is played."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple, TypeAlias

from hexwar_core.bots.base import Bot
from hexwar_core.bots.forfeits import TIMEOUT, check_timeout
from hexwar_core.bots.lookup import EVERY_SIDE, Bots, BotSpec, assign, bot_name, seat
from hexwar_core.bots.seats import Timed, unseat
from hexwar_core.engine.actions import Action
from hexwar_core.engine.runner import Runner, StagingError
from hexwar_core.engine.state import State, View
from hexwar_core.errors import EndlessGame, HexwarError, IllegalAction, RuleError, unknown
from hexwar_core.lab.metrics import (
    COUNTED_EVENTS,
    Metric,
    MetricSpec,
    measure,
    measure_own,
    metric_function,
    metric_names,
)
from hexwar_core.lab.runner.arm_code import code_digests, user_data_digest
from hexwar_core.lab.runner.game_log import GameLog, event_rows
from hexwar_core.lab.runner.rule_usage import RuleUsage, UsageLog
from hexwar_core.lab.runner.survey import Survey
from hexwar_core.lab.stats.samples import BASELINE, ArmKey, Row, Sample
from hexwar_core.match.loop import run
from hexwar_core.match.match import Match
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.code_digest import core_digest
from hexwar_core.plugin.game import Game
from hexwar_core.records.code_and_data import add_ons, versions

Task: TypeAlias = tuple[int, int]
"""An arm's number and a seed."""

COMBATS, TALLIES, EVENTS = "combats.csv", "tallies.csv", "events.csv"

_LONGEST_RECORD = 20_000
"""The decisions that are kept of a game that does not end."""


class Played(NamedTuple):
    """One game's row and its rows for the other sheets, or the row and the record of its failure.

    In a tournament it also has the CPU time of each side's bot.
    """

    row: Row
    sheets: Mapping[str, Sequence[tuple[Any, ...]]] = {}
    record: bytes = b""
    seconds: Mapping[str, float] | None = None


@dataclass
class Arm:
    """A setup, with its loaded game and its metrics.

    Attributes:
        setup: The game as the user named it, with its scenario and each side's bot spelled out.
        variant: What sets it apart from the other arms of its game.
        repeat: What was changed to test a finding; empty for the study proper.
        usage: Counts the uses of what the variant changed.
        entrants: In a tournament, the name under which each side's bot plays.
        surveyed: Whether to note all that `analyse` needs.
        events: Whether to keep every event.
    """

    setup: Setup
    game: Game
    metrics: Mapping[str, MetricSpec] = field(default_factory=dict)
    variant: str = BASELINE
    repeat: str = ""
    usage: RuleUsage | None = None
    entrants: Mapping[str, str] | None = None
    surveyed: bool = False
    events: bool = False

    def __post_init__(self) -> None:
        setup, game = self.setup, self.game
        check_timeout(setup.bot_timeout)
        self.scenario, self.bots = game.scenario(setup.scenario).name, _batch_bots(game, setup.bots)
        self.timeout, self.bot_seed = setup.bot_timeout or TIMEOUT, setup.bot_seed
        self.setup = replace(setup, scenario=setup.scenario or self.scenario, bots=self.bots)
        for spec in self.metrics.values():
            metric_function(spec, game)

    @property
    def key(self) -> ArmKey:
        return ArmKey(self.game.name, self.variant, self.repeat)

    @property
    def metric_names(self) -> list[str]:
        return [*metric_names(self.game.sides), *self.metrics]

    @property
    def bot_names(self) -> dict[str, str]:
        return dict(self.entrants or {side: bot_name(spec) for side, spec in self.bots.items()})

    @property
    def add_ons(self) -> dict[str, str]:
        return add_ons(self.game, self.bots.values(), self.metrics.values())

    @property
    def sheets(self) -> list[str]:
        """The sheets that its games have rows in, besides `games.csv`."""
        is_tallied = self.surveyed or bool(self.usage and self.usage.verbs)
        return [COMBATS, *[TALLIES] * is_tallied, *[EVENTS] * self.events]

    def empty_sample(self) -> Sample:
        teams = {side: self.game.team(side)[0] for side in self.game.sides}
        return Sample(self.key, teams, self.bot_names, self.metric_names)

    def identity(self) -> dict[str, Any]:
        """All that decides its results but the seed. It holds no path."""
        game, digests = self.game, code_digests(self.game, self.bots, self.metrics)
        dependencies = {name: each.dependencies for name, each in digests.items()}
        return {
            **self.key._asdict(),
            "versions": versions(game),
            "add_ons": self.add_ons,
            "scenario": self.scenario,
            "fingerprint": game.fingerprint,
            "options": game.settings,
            "variants": [variant.name for variant in game.variants],
            "bots": self.bot_names,
            "metrics": list(self.metrics),
            "code": {name: each.files for name, each in digests.items()},
            "dependencies": {"hexwar": core_digest(), **dependencies},
            "user_data": user_data_digest(game),
            "bot_timeout": self.timeout,
            "bot_seed": self.bot_seed,
            "sheets": self.sheets,
        }

    @cached_property
    def _functions(self) -> dict[str, Metric]:
        return {name: metric_function(spec, self.game) for name, spec in self.metrics.items()}

    def __getstate__(self) -> dict[str, Any]:
        """A worker has no use for the setup, which is only for commands."""
        return {k: v for k, v in vars(self).items() if k not in ("_functions", "setup")}

    def play(self, seed: int) -> Played:
        """The same game as `hexwar play --seed` gives."""
        game, bot_seed = self.game, seed if self.bot_seed is None else self.bot_seed
        state, taken, players = None, list[Action | str](), dict[str, Bot]()
        try:
            heard = None if self.metrics or self.surveyed or self.events else COUNTED_EVENTS
            state = game._start(self.scenario, seed, heard, prepare=self._log)
            timed = {}
            for side, spec in self.bots.items():
                start = process_time()
                players |= seat(game, {side: spec}, bot_seed, self.timeout)
                if self.entrants:
                    timed[side] = Timed(players[side], process_time() - start)
            run(state, timed or players, taken=taken)
        except (RuleError, IllegalAction, StagingError, SystemExit) as error:
            cause = "A rule called exit()." if isinstance(error, SystemExit) else error
            row: Row = {"seed": seed, "error": " ".join(str(cause).split())}
            return Played(row, record=b"" if state is None else self._record(seed, taken, error))
        finally:
            unseat(players, state)
        log, state._runner.observer = state._runner.observer, None
        assert state.result is not None and isinstance(log, GameLog)
        row = {"seed": seed, "winner": state.result.winner, "level": state.result.level}
        row |= {"digest": state.digest(), "play": log.finish_log(), **measure(state)}
        row |= {name: measure_own(name, f, state, seed) for name, f in self._functions.items()}
        row |= {"fired": log.fired} if isinstance(log, UsageLog) else {}
        seconds = {side: bot.seconds for side, bot in timed.items()}
        sheets = {COMBATS: log.combats, TALLIES: [(*key, n) for key, n in log.tally.items()]}
        if self.events:
            sheets[EVENTS] = list(event_rows(state.events, log.scenario.first_turn))
        return Played(row, sheets, seconds=seconds or None)

    def _log(self, runner: Runner) -> GameLog:
        if self.surveyed:
            return Survey(runner, self.game)
        return UsageLog(runner, self.game, self.usage) if self.usage else GameLog(runner)

    def _record(self, seed: int, taken: Sequence[Action | str], error: BaseException) -> bytes:
        """Play a failed game's actions again, since writing every game down would slow them all."""
        if isinstance(error, EndlessGame) and len(taken) > _LONGEST_RECORD:
            taken = taken[:_LONGEST_RECORD]
            error = EndlessGame(f"The game does not end. These are {len(taken):,} decisions.")

        def fail_again(state: State) -> None:
            if state.decisions >= len(taken):
                raise error if isinstance(error, RuleError) else RuleError(str(error))

        match = Match(Setup(self.game.name, scenario=self.scenario, bots="random"), seed, self.game)
        match.specs, match.players = dict(self.bots), dict.fromkeys(self.bots, _Script(taken))
        with suppress(OSError), TemporaryDirectory() as folder:
            path = Path(folder, "failed.jsonl")
            with suppress(HexwarError, SystemExit):
                match.play(path, watch=fail_again)
            return path.read_bytes()
        return b""


class _Script:
    def __init__(self, actions: Iterable[Action | str]) -> None:
        self._actions = iter(actions)

    def choose(self, view: View, actions: Sequence[Action]) -> Action | str:
        return next(self._actions)


@dataclass(frozen=True)
class Arms:
    """The job that a worker is given."""

    arms: Sequence[Arm]

    def __call__(self, task: Task) -> Played:
        return copy_context().run(self.arms[task[0]].play, task[1])  # a survey sets `ON_READ`


def _batch_bots(game: Game, bots: Bots) -> dict[str, BotSpec]:
    """A side that this game lacks is ignored, since another arm of the study may have it."""
    if isinstance(bots, Mapping):
        bots = {side: spec for side, spec in bots.items() if side in (*game.sides, EVERY_SIDE)}
    specs = assign(game, bots)
    if "human" in specs.values():
        raise HexwarError("A person cannot play in a batch. Use `hexwar play`.")
    return specs


def check_sides(bots: Bots, games: Iterable[Game]) -> None:
    sides = dict.fromkeys(side for game in games for side in game.sides)
    for side in bots if isinstance(bots, Mapping) and sides else ():
        if side not in (*sides, EVERY_SIDE):
            raise HexwarError(unknown("side", side, sides))


def first_difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> tuple[str, Any, Any] | None:
    """The first entry in which two identities differ, with both values."""
    for name in {**old, **new}:
        was, now = old.get(name), new.get(name)
        if isinstance(was, Mapping) and isinstance(now, Mapping):
            if inner := first_difference(was, now):
                return f"{name} ({inner[0]})", inner[1], inner[2]
        elif was != now:
            return "data fingerprint" if name == "fingerprint" else name, was, now
    return None
