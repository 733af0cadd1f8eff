"""`donor`: parts that a plugin lends, with no game of their own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hexwar_core.engine.sequence import Node
from hexwar_core.errors import HexwarError
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.rules.parts import OVERRIDES, Function, Part, info_of


def donor(
    name: str, *parts: Part[Any, Any], overrides: Sequence[Function] = (), data: Path | None = None
) -> GameDefinition:
    """Parts that any game can borrow with `rules.SLOT=NAME`, as a game that has no sides.

    `overrides` are its `@override` functions beside each part's own rule. Its parts read `data`.
    """
    lent = [*(part.rule for part in parts if hasattr(part.rule, OVERRIDES)), *overrides]
    for function in lent:
        shared = getattr(function, OVERRIDES, None)
        if shared is None or info_of(shared).slot not in [part.slot for part in parts]:
            raise HexwarError(f"{function.__name__} overrides no rule in a slot that {name} has.")
    return GameDefinition(
        name=name,
        title=name,
        sides=(),
        scenarios=(),
        sequence=Node(),
        load=lambda data, options: NotImplemented,
        parts=parts,
        data=data,
        declares=lent,
    )
