"""What the results and the reports of every kind of study share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from hexwar_core.lab.reports.typical_games import typical_games
from hexwar_core.lab.reports.wording import counted, listed, players
from hexwar_core.lab.results import Reportable, dataframe, reconstruction_warning
from hexwar_core.lab.runner.failures import Failure
from hexwar_core.lab.runner.study import Study
from hexwar_core.match.setup import Words, code_word, hexwar_command, repeated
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
        warning: Says so if any of the data is reconstructed, or another release played the games.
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

    def __post_init__(self) -> None:
        object.__setattr__(self, "finding", "\n".join(self._findings()))

    def games_dataframe(self) -> Any:
        """A pandas table with a row for each game."""
        samples = self._study.samples
        return dataframe(sample.key._asdict() | row for sample in samples for row in sample.rows)

    def _findings(self) -> Iterator[str]:
        """The lines of `finding`."""
        raise NotImplementedError

    def _title(self) -> str:
        raise NotImplementedError

    def _sections(self) -> Iterator[Section]:
        """The parts of the report that belong to this kind of study."""
        raise NotImplementedError

    def _seeds(self, noun: str) -> str:
        return (
            f"{counted(self._study.n, noun)}, seeds {self.seed} to {self.seed + self._study.n - 1}"
        )

    def _document(self) -> Document:
        sections = [
            *self._sections(),
            Section("Watch a typical game", list(typical_games(self._study)), brief=False),
            Section("Failed games", list(self._failed_games()), brief=False),
            Section(
                "How to reproduce this", self._method() if self._study.arms else [], brief=False
            ),
        ]
        failed = (
            f"{counted(self.failed, 'game')} failed, and no figure includes them. If they did not "
            "fail by chance, the figures are biased."
        )
        forfeits = [f"{bot} forfeited {counted(n, 'game')}." for bot, n in self.forfeits.items()]
        warnings = [failed if self.failed else "", " ".join(forfeits), self.warning]
        changed = f"Played throughout with {listed(self.changes)}." if self.changes else ""
        return Document(self._title(), self.finding, warnings, sections, subtitle=changed)

    def _failed_games(self) -> Iterator[Block]:
        for failure in self.failures:
            yield f"{counted(len(failure.games), 'game')}: {failure.cause}"
            if commands := [game.command for game in failure.games if game.command]:
                yield Code("\n".join(commands[:_MOST_COMMANDS]))

    def _method(self) -> list[Block]:
        rows: dict[tuple[str, ...], None] = {}
        for arm in self._study.arms:
            releases = (arm.versions | arm.add_ons).items()
            versions = ", ".join(f"{name} {number}" for name, number in releases if number)
            played_by = "another release" if self._study.other_release else versions
            rows[arm.game.name, arm.scenario, players(arm.bot_names), played_by] = None
        return [
            Table(["Game", "Scenario", "Bots", "Versions"], list(rows)),
            f"Every arm played the same {self._seeds('game')}. The figures are these bots'.",
            Code(self.command) if self.command else "No command can play these games again.",
        ]


def shared_fields(study: Study, changes: Sequence[str], words: Words) -> dict[str, Any]:
    """The fields of a `StudyResult`. `words` are its command, but for the metrics and the seed."""
    failed = [game for failure in study.failures for game in failure.games]
    metrics = study.arms[0].metrics.values() if study.arms else ()
    words = [*words, *repeated("--metric", map(code_word, metrics)), "--seed", str(study.seed)]
    reconstructed = reconstruction_warning(arm.game for arm in study.arms)
    return {
        "changes": list(changes),
        "seed": study.seed,
        "failed": len(failed),
        "failures": study.failures,
        "forfeits": dict(Counter(game.forfeit for game in failed if game.forfeit)),
        "warning": f"{study.other_release} {reconstructed}".strip(),
        "command": "" if study.other_release else hexwar_command(words),
        "_study": study,
    }
