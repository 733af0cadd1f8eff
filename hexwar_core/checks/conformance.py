"""The suite that every game must pass, under random and heuristic play."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, cast

from hexwar_core.bots.base import Bot, RandomBot
from hexwar_core.bots.forfeits import TIMEOUT
from hexwar_core.bots.lookup import Bots, BotSpec, assign, bot_name, seat
from hexwar_core.bots.seats import unseat
from hexwar_core.checks import probes
from hexwar_core.checks.probes import Fault
from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import keyed
from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.snapshots import changed_units
from hexwar_core.engine.state import State, View, codec_of
from hexwar_core.errors import DeadEnd, EndlessGame, HexwarError
from hexwar_core.loader.loading import load
from hexwar_core.match.loop import DECISION_LIMIT, ask
from hexwar_core.match.setup import with_scenario
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import where_it_failed
from hexwar_core.plugin.ledger import printed_order
from hexwar_core.plugin.staging import impossibilities
from hexwar_core.records.recorder import Recorder
from hexwar_core.records.schema import Line
from hexwar_core.records.writer import header
from hexwar_core.workers.local import run_all

_PROBES: dict[str, tuple[Callable[[State, Action], None], int]] = {
    "clone": (probes.clones, 60),
    "pickle": (probes.pickles, 1500),
    "undo": (probes.undoes, 60),
    "unique action texts": (probes.action_texts, 20),
    "views": (probes.views, 200),
    "secrets": (probes.secrets, 200),
}
"""Each probe, with the usual number of decisions between two tries of it."""

_ARMY = 500
"""A probe reads every unit, so its tries are spaced out further for each so many in a game."""

_CHECKS = (
    "no crash", "no dead end", "games end", "invariants", *_PROBES, "record", "chance sums to 1",
    "citations",
)  # fmt: skip


@dataclass(frozen=True)
class Check:
    """One check's verdict, with how often it was tried or where it first failed."""

    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Report:
    """What `check` found.

    Attributes:
        passed: Whether every check did.
        checks: Each with a `name`, `passed` and `detail`.
        never_fired: The rules that had no effect in any game. They do not fail the suite.
    """

    passed: bool
    checks: list[Check]
    never_fired: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `hexwar check --json` prints."""
        return asdict(self)


class VerbBot(RandomBot):
    """Picks a verb first and an argument second, so that rare verbs are played too."""

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        legal, number = view.legal_actions(), keyed(self.seed, view.decisions)
        # A bare verb usually ends something, and would cut every phase short.
        verbs = [v for v in legal.verbs for _ in range(1 if v.takes is None else 12)]
        number, place = divmod(number, len(verbs))
        arguments = legal.arguments(verbs[place])
        return legal.find(verbs[place], arguments[number % len(arguments)]) or legal[0]


@dataclass
class _Findings:
    tries: Counter[str] = field(default_factory=Counter)
    faults: dict[str, str] = field(default_factory=dict)
    fired: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _Plan:
    scenario: str
    seed: int
    bots: dict[str, BotSpec]
    with_record: bool


class _Trial:
    """One game, with every probe tried along the way."""

    def __init__(self, game: Game, plan: _Plan, limit: int) -> None:
        self.game, self.plan, self.limit = game, plan, limit
        self.found = _Findings()
        self.state: State | None = None
        self._checked: Position | None = None
        self._recorder = Recorder(codec_of(game)) if plan.with_record else None
        self._lines: list[Line] = []
        self._watched = game._watching(self._note_fired)

    def _note_fired(self, id: str) -> None:
        """A rule that has fired once need not be watched, so it goes back to its full speed."""
        self.found.fired.add(id)
        running = cast("dict[object, object]", self._watched._rules)
        for function in (info.function for info in self.game._ledger if info.id == id):
            running[function] = self.game._rulebook.table.get(function, function)

    @contextmanager
    def trying(self, check: str) -> Iterator[None]:
        self.found.tries[check] += 1
        try:
            yield
        except Exception as error:
            if isinstance(error, EndlessGame) and check in ("clone", "undo"):
                raise  # they take the real action, and each later try would wait as long
            self.blame(check, error)

    def blame(self, check: str, error: Exception) -> None:
        plan, expected = self.plan, isinstance(error, Fault | HexwarError)
        cause = str(error) if expected else f"{type(error).__name__}: {error}"
        place = "" if isinstance(error, Fault) else where_it_failed(error.__cause__ or error)
        bots = "/".join(dict.fromkeys(map(bot_name, plan.bots.values())))
        when = f"decision {self.state.decisions}" if self.state else "the start"
        context = f"{plan.scenario}, seed {plan.seed}, {bots}, {when}"
        named = f"; {place}" if place and place not in cause else ""
        self.found.faults.setdefault(check, f"{cause.rstrip('.')} ({context}{named})")

    def answering(self, runner: Runner, request: Decision | Roll, answer: Any, asked: bool) -> None:
        if isinstance(request, Roll):
            with self.trying("chance sums to 1"):
                probes.chance(request.dice, request.purpose)
        self._record(lambda recorder: recorder.answering(runner, request, answer, asked))

    def _record(self, write: Callable[[Recorder], object]) -> None:
        """A record that cannot be made fails that check alone, and the game goes on without it."""
        try:
            if self._recorder is not None:
                write(self._recorder)
        except Exception as error:
            self._recorder = None
            self.blame("record", error)

    def run(self) -> _Findings:
        self.found.tries.update(("no crash", "no dead end", "games end"))
        try:
            state = self._play()
        except Exception as error:
            names: dict[type, str] = {DeadEnd: "no dead end", EndlessGame: "games end"}
            self.blame(names.get(type(error), "no crash"), error)
            return self.found
        with self.trying("pickle"):
            probes.pickles(state)
        with self.trying("citations"):
            self._read_log(state)
        if self._recorder is not None:
            with self.trying("record"):
                bots = {side: bot_name(spec) for side, spec in self.plan.bots.items()}
                first = header(self.game, self.plan.scenario, self.plan.seed, bots)
                probes.records(self.game, [first, *self._lines], self.plan.bots, state)
        return self.found

    def _play(self) -> State:
        plan = self.plan
        self.state = state = self._watched._start(plan.scenario, plan.seed, None, self)
        players = seat(self.game, plan.bots, plan.seed, TIMEOUT)
        try:
            return self._play_out(state, players)
        finally:
            unseat(players, state)

    def _play_out(self, state: State, players: Mapping[str, Bot]) -> State:
        plan, kinds, scale = self.plan, set(), 1 + len(self.game.units) // _ARMY
        while True:
            self._record(lambda recorder: self._lines.extend(recorder.take(state)))
            self._test_invariants(state)
            if state.to_act is None:
                return state
            if state.decisions >= self.limit:
                raise EndlessGame(f"The game has not ended after {self.limit:,} decisions.")
            choice = ask(players[state.to_act], state)
            action, is_new = self.game._book.read(choice), state.decision not in kinds
            kinds.add(state.decision)
            luck = keyed(plan.seed, state.decisions)
            due = [
                name for name, (_, gap) in _PROBES.items() if is_new or luck % (gap * scale) == 0
            ]
            faults = self.found.faults.copy()
            if due and action in state.legal_actions():
                self._probe(due, state, action)
            try:
                state.apply(action)
                state._undo = None  # the probe takes back its own move, so old positions can go
            except HexwarError:
                self.found.faults = faults  # the probes only met this same failure first
                raise

    def _probe(self, names: Sequence[str], state: State, action: Action) -> None:
        for name in names:
            if name == "secrets" and self.game._secrets is None:
                continue
            with self.trying(name):
                _PROBES[name][0](state, action)

    def _test_invariants(self, state: State) -> None:
        table, definition = state.game, self.game._definition
        with self.trying("invariants"):
            if definition.parts:
                for problem in impossibilities(table, definition.staging, self._changed(table)):
                    raise Fault(problem)
            for problem in definition.invariants(table) if definition.invariants else ():
                raise Fault(problem)

    def _changed(self, table: Play[Any]) -> UnitSet[Any]:
        """The units whose place or steps differ from the last time, and in a new phase all."""
        old, new = self._checked, table._position.copy()
        self._checked = new
        if old is None or (old.turn, old.side, old.phase) != (new.turn, new.side, new.phase):
            return table.counters
        return changed_units(self.game.units, old, new)

    def _read_log(self, state: State) -> None:
        known = {info.id for info in self.game._rulebook.every}
        for event in state.events:
            if event.rule is not None:
                self.found.fired.add(event.rule)
                if event.rule not in known:
                    raise Fault(f'"{event.text}" cites a rule that is not in the ledger')
            event.to_dict()


def _try(game: Game, limit: int, plan: _Plan) -> _Findings:
    return _Trial(game, plan, limit).run()


def check(
    game: Game | str | Path,
    n: int = 12,
    *,
    scenario: str | None = None,
    seed: int = 1,
    bots: Bots = None,
    workers: int | None = None,
    limit: int = DECISION_LIMIT,
    progress: Callable[[], object] | None = None,
) -> Report:
    """Run the conformance suite.

    Args:
        game: A loaded game, or its name or path.
        n: How many games, spread over the scenarios and the bots.
        scenario: Only this one; by default all.
        seed: The first game's seed.
        bots: Only these; by default two kinds of random play and the game's heuristic bot.
        workers: How many processes; by default one for each core.
        limit: The number of decisions after which a game counts as endless.
        progress: Is called as each game's result comes in.
    """
    game = game if isinstance(game, Game) else load(game)
    if n < 1:
        raise HexwarError(f"The suite needs at least 1 game, not {n}.")
    usual: list[Bots] = ["random", VerbBot, "heuristic"]
    tables = [assign(game, each) for each in ([bots] if bots else usual)]
    if any("human" in table.values() for table in tables):
        raise HexwarError("A person cannot play in the conformance suite.")
    game = with_scenario(game, scenario)
    scenarios = game.scenarios if scenario is None else [game.scenario(scenario).name]
    pairs = islice(cycle((name, table) for name in scenarios for table in tables), n)
    plans = [_Plan(name, seed + i, table, i % 5 == 0) for i, (name, table) in enumerate(pairs)]
    total = _Findings()
    with closing(run_all(partial(_try, game, limit), plans, workers)) as results:
        for found in results:
            total.tries += found.tries
            total.faults = found.faults | total.faults
            total.fired |= found.fired
            if progress is not None:
                progress()
    checks = [
        Check(name, name not in total.faults, total.faults.get(name) or _tried(total.tries[name]))
        for name in _CHECKS
    ]
    idle = {info.id for info in game._rulebook.in_force} - total.fired
    return Report(not total.faults, checks, sorted(sorted(idle), key=printed_order))


def _tried(count: int) -> str:
    return f"tried {count:,} time{'s' * (count != 1)}" if count else "nothing to try"
