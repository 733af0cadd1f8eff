"""What the results of every kind of study share."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hexwar_core.bots.lookup import assign
from hexwar_core.files.outputs import save_output, signed
from hexwar_core.files.saving import writing
from hexwar_core.lab.runner.study import Failure, Study, dataframe
from hexwar_core.match.setup import Setup, Words, code_word, hexwar_command, repeated

if TYPE_CHECKING:
    from hexwar_core.render.report import Document


def as_json(value: Any) -> Any:
    """Dataclasses as dicts, less the fields that their `repr` omits, and exact values as text."""
    if is_dataclass(value):
        return {f.name: as_json(getattr(value, f.name)) for f in fields(value) if f.repr}
    if isinstance(value, Fraction):
        return f"{value.numerator}/{value.denominator}"
    if type(value).__module__.startswith("sympy"):
        return str(value)
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value


class Reportable:
    """A result that can be JSON or a page."""

    def _document(self) -> Document:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        data: dict[str, Any] = as_json(self)
        return data

    def to_html(self, path: str | Path | None = None) -> str:
        """The report as one self-contained page, which is also written to `path` if given.

        A study's `NAME.html` links to a typical game of each arm, in the folder `NAME_games`.
        """
        from hexwar_core.render.report import html

        document = self._document()
        if path is None:
            return signed(html(document))
        path = Path(path)
        folder = path.parent / f"{path.stem}_games"
        linked = document.attachments if path.is_file() or not path.exists() else []
        page = html(document, folder.name if linked else None)
        page = save_output(path, page)
        for attachment in linked:
            with writing(folder):
                folder.mkdir(exist_ok=True)
            save_output(folder / attachment.name, attachment.make())
        return page


@dataclass(frozen=True, kw_only=True)
class StudyResult(Reportable):
    """The parts that a simulation, a comparison and a sweep all have.

    Attributes:
        finding: The result in plain sentences.
        seed: The first seed.
        failed: How many games crashed or stalled. They are in no estimate.
        failures: Those games by cause, each with its record and the command that repeats it.
        forfeits: How many games each bot lost by hanging, dying or choosing illegally.
        warning: Says so if any of the data is reconstructed, or another release played the games.
        command: Gives this result again.
    """

    finding: str
    seed: int
    failed: int
    failures: list[Failure]
    forfeits: dict[str, int] = field(default_factory=dict)
    warning: str
    command: str
    _study: Study = field(repr=False, compare=False)

    def games_dataframe(self) -> Any:
        """A pandas table with a row for each game."""
        return dataframe(self._study.table())


def common(study: Study, words: Words) -> dict[str, Any]:
    """The fields of a `StudyResult` but its finding. `words` start the command."""
    failures = study.failures()
    return {
        "seed": study.seed,
        "failed": sum(len(failure.games) for failure in failures),
        "failures": failures,
        "forfeits": dict(Counter(g.forfeit for f in failures for g in f.games if g.forfeit)),
        "warning": study.warning(),
        "command": hexwar_command([*words, "--seed", str(study.seed)]),
        "_study": study,
    }


def timeout_flag(study: Study) -> Words:
    return repeated("--bot-timeout", {arm.timeout for arm in study.arms} - {None})


def player_flags(study: Study, scenario: str | None) -> Words:
    """The flags for a study's scenario and metrics, and for its bots if not the default."""
    bots = {
        side: spec
        for arm in study.arms
        for side, spec in arm.bots.items()
        if not arm.repeat and spec != assign(arm.game, None)[side]
    }
    metrics = map(code_word, study.arms[0].metrics.values() if study.arms else ())
    return [
        *repeated("--scenario", [scenario] if scenario else []),
        *Setup("", bots=bots).player_flags(),
        *timeout_flag(study),
        *repeated("--metric", metrics),
    ]
