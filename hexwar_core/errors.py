"""The errors that hexwar raises on purpose. Each message says where, what and how to mend it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_SHORT_LIST = 8
_LONG_LIST = 2000
_LONG_NAME = 100


class HexwarError(Exception):
    """Base of every error that hexwar raises on purpose."""


class IllegalAction(HexwarError):
    """An action or an undo was refused. The state is as it was.

    Attributes:
        reason: Why, in a sentence.
        rule: The id of the rule that forbids it, if one does.
    """

    def __init__(self, reason: str, rule: str | None = None) -> None:
        super().__init__(reason, rule)
        self.reason = reason
        self.rule = rule

    def __str__(self) -> str:
        return self.reason


class MalformedAction(IllegalAction):
    """The text is not an action of this game in any position."""


class NotApplicable(HexwarError):
    """A standard option was set for a game to which it does not apply."""


class DataError(HexwarError):
    """A data file, variant file or record cannot be read."""


class RuleError(HexwarError):
    """A game's own code failed: it crashed, reached a dead end or never asked anybody.

    Attributes:
        action: The action that set it off, if one did.
    """

    action: str | None = None


class DeadEnd(RuleError):
    """A player must decide, and has no legal action."""


class EndlessGame(RuleError):
    """A game goes on far beyond any reasonable length."""


class BotError(RuleError):
    """A bot crashed."""


@contextmanager
def located(place: object, kind: type[HexwarError] | None = None) -> Iterator[None]:
    """Start any refusal that is raised meanwhile with its place. `kind` is then its class."""
    try:
        yield
    except RuleError:
        raise
    except HexwarError as error:
        raise (kind or type(error))(f"{place}: {error}") from None


def missing_extra(feature: str, extra: str) -> HexwarError:
    """The example has a path, since "hexwar" in a package index is not this project."""
    return HexwarError(
        f"{feature} needs the extra {extra}. Repeat the command with which you installed hexwar, "
        f'with [{extra}] added, as in: pip install "/path/to/hexwar[{extra}]"'
    )


def nearest(name: str, choices: Iterable[str]) -> str | None:
    """The choice that is spelled most like `name`. In a long list, it must be a close match."""
    by_key = {choice.casefold(): choice for choice in choices}
    cutoff = 0.6 if len(by_key) > _LONG_LIST else 0  # a cutoff lets difflib skip most choices
    found = get_close_matches(name[:_LONG_NAME].casefold(), by_key, 1, cutoff)
    return by_key[found[0]] if found else None


def unknown(kind: str, name: object, choices: Iterable[str], owner: str = "") -> str:
    """A message for a name that does not exist, with the nearest one that does."""
    names = list(choices)
    message = f'Unknown {kind} "{name}"' + (f" for {owner}." if owner else ".")
    if not names:
        return f"{message} There are none."
    if (guess := nearest(str(name), names)) is not None:
        message += f' Did you mean "{guess}"?'
    if 1 < len(names) <= _SHORT_LIST:
        message += f" Choose from: {', '.join(names)}."
    return message
