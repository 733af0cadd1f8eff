"""Forfeits. A study stores only an error's text, so the text shows whose fault it was."""

from collections.abc import Iterable, Mapping
from typing import Any

from hexwar_core.errors import HexwarError

TIMEOUT = 60.0
"""The seconds that a bot may take over one decision, by default."""


class Forfeit(HexwarError):
    """What a bot did wrong, where no traceback would help."""


def fault_of(side: str, what: str) -> str:
    return f"The {side} bot {what}"


def too_slow(seconds: float) -> Forfeit:
    return Forfeit(f"it gave no answer in {seconds:g} seconds (see --bot-timeout).")


def check_timeout(seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise HexwarError(f"A bot's time limit must be above 0 seconds, not {seconds:g}.")


def forfeiter(row: Mapping[str, Any], sides: Iterable[str]) -> str | None:
    """The side whose bot hung, died or chose illegally in this game, if one did."""
    error = row.get("error", "")
    return next((side for side in sides if error.startswith(fault_of(side, ""))), None)
