"""Who is looking at a game, and what they may be given. Every command and page asks here."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from hexwar_core.engine.state import State
from hexwar_core.errors import DataError, HexwarError, IllegalAction, RuleError, unknown
from hexwar_core.files.terminal import command_line
from hexwar_core.records.format import DAMAGED, Record, read_text
from hexwar_core.render.scenes import REFEREE


class WhoseView(HexwarError):
    """Several people play, and nobody has said which of them is looking."""


def _withheld(*arguments: object) -> str:
    command = command_line(["hexwar", "replay", *arguments, "--referee"])
    return f"The details could give secrets away. To see them anyway, run: {command}"


def people_in(players: Mapping[str, object]) -> tuple[str, ...]:
    """The sides that a person plays."""
    return tuple(side for side, player in players.items() if player == "human")


@dataclass(frozen=True)
class Viewer:
    """Whoever reads the output about one game.

    Attributes:
        sides: The sides that may be reading. The referee has none.
        secrets: Whether the game hides anything from its players.
        finished: Whether the game has ended.
    """

    sides: tuple[str, ...]
    secrets: bool
    finished: bool = False

    @classmethod
    def choose(
        cls, asked: str | None, people: Sequence[str], secrets: bool, finished: bool = False
    ) -> Self:
        """`asked` is a side or `REFEREE`. By default, an unfinished game's people are reading."""
        if asked is None:
            return cls(() if finished else tuple(people), secrets, finished)
        if people and not finished and asked not in (REFEREE, *people):
            raise HexwarError(
                f"--side {asked} would show a bot's secrets to its opponent. To see them anyway, "
                "give --referee instead."
            )
        return cls(() if asked == REFEREE else (asked,), secrets, finished)

    @classmethod
    def of(cls, record: Record, asked: str | None = None) -> Self:
        sides = record.header.sides
        if asked is not None and asked not in (REFEREE, *sides):
            raise HexwarError(unknown("side", asked, sides, record.header.game))
        people = [side for side in people_in(record.players[-1]) if side in sides]
        return cls.choose(asked, people, record.has_secrets, record.finished)

    @property
    def is_playing(self) -> bool:
        """A player of an unfinished game gets no seed, digest or future roll."""
        return bool(self.sides) and not self.finished

    @property
    def is_restricted(self) -> bool:
        """If that game has secrets, they get nothing but what their side has seen."""
        return self.is_playing and self.secrets

    def summary(self, whole: Mapping[str, Any]) -> dict[str, Any]:
        """A game's summary, with `None` for what is withheld."""
        withheld = ["seed", "digest"] if self.is_playing else []
        # The total would show how many unseen decisions the enemy has made.
        withheld += ["decisions"] if self.is_restricted else []
        return {key: None if key in withheld else value for key, value in whole.items()}

    def details(self, text: str, *arguments: object) -> str:
        """A text that may name anything in the game, or else the `replay` command that gives it."""
        return _withheld(*arguments) if self.is_restricted else text

    def side(self, record: Record) -> str | None:
        """The side whose log and table are shown, or `None` for the whole of them."""
        if len(self.sides) == 1:
            return self.sides[0]
        logged = (event for event in record.events() if "text" in event)
        if self.sides and (self.secrets or any("seen_by" in event for event in logged)):
            choices = " or ".join(f"--side {side}" for side in self.sides)
            raise WhoseView(
                f"{record.path} is unfinished, and its players have secrets from each other. "
                f"Say whose view you want with {choices}, or see everything with --referee."
            )
        return None

    def require_referee(self, record: Record, what: str) -> None:
        """Refuse something that works on the whole game, and cannot be cut down to one view."""
        if self.is_restricted:
            raise HexwarError(
                f"{what} would give away secrets of {record.path}, which is unfinished. "
                "Add --referee to see them anyway."
            )

    def hide_dice(self, state: State) -> None:
        """Make a player's state wait at each roll, so that trying actions out shows no die."""
        if self.is_playing:
            state._runner.seed = None

    def moment(self, record: Record, until: int | None) -> int | None:
        """The total number of decisions at the moment that this viewer calls `until`.

        A player counts only their own side's, since the total would show the enemy's unseen ones.
        """
        if until is None or not self.is_restricted:
            return until
        side = self.side(record)
        answers = [entry for entry in record.entries if entry.type == "answer"]
        own = [n for n, entry in enumerate(answers) if entry.lines[0]["side"] == side]
        if not 0 <= until <= len(own):
            raise HexwarError(f"{record.path} has {side} decisions 0 to {len(own)}, not {until}.")
        return [*own, len(answers)][until]

    @contextmanager
    def censoring_errors(self, path: Path) -> Iterator[None]:
        """Take out of any error what this viewer may not know. `path` has the whole error."""
        try:
            yield
        except (RuleError, IllegalAction) as error:
            if self.is_restricted:
                raise type(error)(f"A rule or a bot failed. {_withheld(path)}") from None
            if self.is_playing:
                error.__notes__ = [n for n in getattr(error, "__notes__", ()) if "seed" not in n]
            raise


@contextmanager
def keeping_secrets(path: Path | None, asked: str | None) -> Iterator[None]:
    """Tell a player neither what is damaged in their record, nor which rule Ctrl-C stopped."""
    try:
        yield
    except DataError as error:
        if DAMAGED in str(error) and _may_have_player(path, asked):
            error.args = (f"{path}: {DAMAGED}. To see where, and its secrets too, add --referee.",)
        raise
    except KeyboardInterrupt as error:
        if not _may_have_player(path, asked):
            raise
        bare = KeyboardInterrupt()  # the rules are named from the traceback
        bare.__notes__ = getattr(error, "__notes__", [])
        raise bare from None


def _may_have_player(path: Path | None, asked: str | None) -> bool:
    """Whether a record's reader may be restricted. It goes by the text, which may not parse."""
    if asked == REFEREE or path is None or not path.is_file():
        return False
    text = read_text(path)
    has_no_secrets = re.search(r'"secrets": ?false|"type": ?"result"', text)
    return not has_no_secrets and (asked is not None or '"human"' in text)
