"""What hexwar adds to typer's reading of a command line."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

from typer.core import TyperCommand

from hexwar_core.errors import HexwarError


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """A command whose arguments that are dataclasses are each replaced by their fields."""
    own = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    members = {name: inspect.signature(g, eval_str=True).parameters for name, g in groups.items()}
    flags = [
        flag.replace(kind=flag.KEYWORD_ONLY)
        for name, parameter in own.items()
        for flag in (members[name].values() if name in groups else [parameter])
    ]

    @wraps(command, assigned=("__name__", "__doc__"))
    def expanded(**given: Any) -> None:
        made = {n: group(**{k: given.pop(k) for k in members[n]}) for n, group in groups.items()}
        command(**given, **made)

    del expanded.__wrapped__
    expanded.__dict__["__signature__"] = inspect.Signature(flags)
    expanded.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return expanded


class Command(TyperCommand):
    """Refuses a second value for a flag that takes one, where typer would drop the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter(given).items():
            if times > 1 and not (flag.multiple or getattr(flag, "is_flag", False)):
                raise HexwarError(f"{flag.opts[0]} takes one value, and is given {times} times.")
        return super().parse_args(ctx, args)
