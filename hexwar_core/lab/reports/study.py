"""What the results and the reports of every kind of study share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from hexwar_core.engine.formatting import counted
from hexwar_core.errors import HexwarError
from hexwar_core.lab.reports.typical_games import typical_games
from hexwar_core.lab.reports.wording import changes_by_game, listed, players
from hexwar_core.lab.results import Reportable, dataframe, pandas_module, reconstruction_warning
from hexwar_core.lab.runner.failures import Failure
from hexwar_core.lab.runner.study import Study
from hexwar_core.lab.runner.study_arm import COMBATS, EVENTS
from hexwar_core.match.setup import Words, code_word, hexwar_command, repeated
from hexwar_core.plugin.game import Game
from hexwar_core.records.code_and_data import versions
from hexwar_core.render.report import Block, Code, Document, Section, Table

_MOST_COMMANDS = 5


@dataclass(frozen=True, kw_only=True)
class StudyResult(Reportable):
    """The parts that the result of every kind of study has.

    Attributes:
        finding: The result in plain sentences.
        changes: The variants, settings and data that every game was played with.
        seed: The first seed.
        failed: How many games crashed or stalled. They are in no estimate.
        failures: Those games by cause, each with its record and the command that repeats it.
        forfeits: How many games each bot lost by hanging, dying or choosing illegally.
        warning: Says so if any of the data is reconstructed, another release played the games, or
            the side with more points did not always win.
        command: Gives this result again. It is empty if no command can.
    """

    finding: str = field(init=False)
    changes: list[str]
    seed: int
    failed: int
    failures: list[Failure]
    forfeits: dict[str, int]
    warning: str
    command: str
    _study: Study = field(repr=False, compare=False)
    _SEED_PLAYS: ClassVar[str] = "game"

    def __post_init__(self) -> None:
        object.__setattr__(self, "finding", "\n".join(self._findings()))

    def games_dataframe(self) -> Any:
        """A pandas table with a row for each game."""
        samples = self._study.samples
        return dataframe(sample.key._asdict() | row for sample in samples for row in sample.rows)

    def combats_dataframe(self) -> Any:
        """A pandas table with a row for each attack, of a study that was stored with `out`."""
        return self._sheet(COMBATS, "out=DIR")

    def events_dataframe(self) -> Any:
        """A pandas table with a row for each event, of a study with `out` and `events=True`."""
        return self._sheet(EVENTS, "out=DIR and events=True")

    def _sheet(self, name: str, needs: str) -> Any:
        """Hexes and rules look like numbers, so they are read as text."""
        folder = self._study.folder
        if folder is None or not Path(folder, name).is_file():
            raise HexwarError(f"The study has no {name}. Play it with {needs}.")
        texts = dict.fromkeys(("variant", "hex", "rule", "column", "roll", "result"), "string")
        table = pandas_module().read_csv(Path(folder, name), encoding="utf-8-sig", dtype=texts)
        for column in texts.keys() & set(table):
            table[column] = table[column].str.removeprefix("'")
        return table[table["seed"] < self.seed + self._study.n]

    def _changes(self) -> Iterator[str]:
        """The lines under the title."""
        if self.changes:
            yield f"Played throughout with {listed(self.changes)}."

    def _findings(self) -> Iterator[str]:
        """The lines of `finding`."""
        raise NotImplementedError

    def _title(self) -> str:
        arms = {arm.game.name: arm for arm in self._study.arms if not arm.repeat}.values()
        played = "; ".join(f"{arm.game.name}, {arm.scenario}" for arm in arms)
        bots = {bot for arm in arms for bot in arm.bot_names.values()}
        seats = "; ".join(players(arm.bot_names) for arm in arms)
        who = f"{min(bots)} bots" if len(bots) == 1 else seats
        return f"{played}: {self._seeds()} ({who})"

    def _sections(self) -> Iterator[Section]:
        """The parts of the report that belong to this kind of study."""
        raise NotImplementedError

    def _seeds(self) -> str:
        n = self._study.n
        return f"{counted(n, self._SEED_PLAYS)}, seeds {self.seed} to {self.seed + n - 1}"

    def _document(self) -> Document:
        sections = [
            *self._sections(),
            Section("Watch a typical game", list(typical_games(self._study)), False, True),
            Section("Failed games", list(self._failed_games()), brief=False),
            Section("How to reproduce this", self._method() if self._study.arms else [], False),
        ]
        failed = (
            f"{counted(self.failed, 'game')} failed, and no figure includes them. If they did not "
            "fail by chance, the figures are biased."
        )
        forfeits = [f"{bot} forfeited {counted(n, 'game')}." for bot, n in self.forfeits.items()]
        warnings = [failed if self.failed else "", " ".join(forfeits), self.warning]
        return Document(self._title(), self.finding, warnings, sections, "\n".join(self._changes()))

    def _failed_games(self) -> Iterator[Block]:
        for failure in self.failures:
            yield f"{counted(len(failure.games), 'game')}: {failure.cause}"
            if commands := [game.command for game in failure.games if game.command]:
                yield Code("\n".join(commands[:_MOST_COMMANDS]))

    def _method(self) -> list[Block]:
        rows: dict[tuple[str, ...], None] = {}
        for arm in self._study.arms:
            releases = (versions(arm.game) | arm.add_ons).items()
            named = ", ".join(f"{name} {number}" for name, number in releases if number)
            played_by = "another release" if self._study.other_release else named
            rows[arm.game.name, arm.scenario, players(arm.bot_names), played_by] = None
        return [
            Table(["Game", "Scenario", "Bots", "Versions"], list(rows)),
            f"Each case played the same {self._seeds()}. The figures are these bots'.",
            Code(self.command) if self.command else "No command can play these games again.",
        ]


def shared_fields(study: Study, baselines: Sequence[Game], words: Words) -> dict[str, Any]:
    """The fields of a `StudyResult`. `words` are its command, but for the metrics and the seed."""
    failed = [game for failure in study.failures for game in failure.games]
    metrics = study.arms[0].metrics.values() if study.arms else ()
    words = [*words, *repeated("--metric", map(code_word, metrics)), "--seed", str(study.seed)]
    reconstructed = reconstruction_warning(arm.game for arm in study.arms)
    return {
        "changes": changes_by_game(baselines),
        "seed": study.seed,
        "failed": len(failed),
        "failures": study.failures,
        "forfeits": dict(Counter(game.forfeit for game in failed if game.forfeit)),
        "warning": " ".join(filter(None, (study.other_release, reconstructed, *_odd_leads(study)))),
        "command": "" if study.other_release else hexwar_command(words),
        "_study": study,
    }


def _odd_leads(study: Study) -> Iterator[str]:
    """A warning for each game whose points do not decide it."""
    odd: dict[str, list[bool]] = {}
    for sample in study.samples:
        for row in (row for row in sample.finished() if row["winner"] is not None):
            sign = 1 if row["winner"] == sample.first_side else -1
            odd.setdefault(sample.key.game, []).append(sign * (row["margin"] or 0) < 0)
    if counts := [f"{sum(b):,} of {len(b):,} in {game}" for game, b in odd.items() if any(b)]:
        yield (
            f"Some winners had fewer points ({listed(counts)}), so there the lead in points does "
            "not say who is winning."
        )
