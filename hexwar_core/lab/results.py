"""What every result of the lab can become: JSON, a table, a page or the command for it."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from math import inf
from pathlib import Path
from typing import Any

from hexwar_core.errors import HexwarError
from hexwar_core.files.outputs import signed
from hexwar_core.match.setup import Setup, Words, repeated
from hexwar_core.plugin.game import Game
from hexwar_core.render.report import Document, Figure, html, save_report


def as_json(value: Any) -> Any:
    """Dataclasses as dicts, less the fields that their `repr` omits, and exact values as text."""
    if is_dataclass(value):
        return {f.name: as_json(getattr(value, f.name)) for f in fields(value) if f.repr}
    if isinstance(value, Fraction):
        return f"{value.numerator}/{value.denominator}"
    if isinstance(value, float) and value == inf:
        return "all"
    if type(value).__module__.startswith("sympy"):
        return str(value)
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value


class Reportable:
    """A result that can be JSON, a page or a chart, and that a notebook shows as its report."""

    def _document(self) -> Document:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return dict(as_json(self))

    def to_html(self, path: str | Path | None = None) -> str:
        """The report as one self-contained page, which is also written to `path` if given.

        A study's page that is written holds a typical game of each arm, to watch.
        """
        document = self._document()
        return signed(html(document)) if path is None else save_report(document, Path(path))

    def plot(self) -> Any:
        """The report's first chart, as a matplotlib figure."""
        figures = (each.draw() for each in self._document().blocks if isinstance(each, Figure))
        for chart in (each for each in figures if not isinstance(each, str)):
            return chart
        raise HexwarError("There is nothing to plot: no game was played to its end.")

    def _repr_html_(self) -> str:
        return html(self._document(), whole=False)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        document = self._document()
        printer.text(f"{document.title}\n{document.finding}".strip())


def command_words(name: str, setups: Sequence[Setup], **flags: object) -> Words:
    """The command for some games, if they are set up alike. A flag's value may be a list."""
    first = setups[0]
    if any(replace(setup, source=first.source) != first for setup in setups):
        return [None]
    words = [name, *(setup.name for setup in setups), *first.game_flags(), *first.player_flags()]
    for key, given in flags.items():
        flag = "-n" if key == "n" else f"--{key.replace('_', '-')}"
        words += repeated(flag, given if isinstance(given, list) else filter(None, [given]))
    return words


def reconstruction_warning(games: Iterable[Game]) -> str:
    names = dict.fromkeys(game.name for game in games if game._data.is_reconstructed)
    if not names:
        return ""
    return (
        f"Some of the data of {', '.join(names)} is reconstructed, so these figures are not facts "
        "about the published game (see hexwar info)."
    )


def dataframe(rows: Iterable[Any]) -> Any:
    return pandas_module().DataFrame(list(rows))


def pandas_module() -> Any:
    try:
        import pandas
    except ImportError:
        raise HexwarError("A dataframe needs pandas: pip install pandas") from None
    return pandas
