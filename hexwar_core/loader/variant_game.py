"""A game with variants, whose actions keep the ids that they have without them."""

from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any

from hexwar_core.engine.actions import Action, Verb
from hexwar_core.errors import HexwarError
from hexwar_core.plugin.game import Game


class VariantGame(Game):
    """The actions that its variants add come after all those of its `baseline`."""

    _load_baseline: Callable[[], Game]

    @cached_property
    def baseline(self) -> Game:
        """The same game, options and data with no variant but its scenario files and position."""
        try:
            return self._load_baseline()
        except HexwarError:  # the options, the data or a scenario file need a variant
            return self

    @cached_property
    def ids(self) -> list[int]:
        """Each action's id, in the order of `actions_of`."""
        old, new = ([f"{v} {each}" for v, each in actions_of(g)] for g in (self.baseline, self))
        known, added = {text: id for id, text in enumerate(old)}, count(len(old))
        return [known[text] if text in known else next(added) for text in new]

    def action_id(self, action: Action | str) -> int:
        id = super().action_id(action)
        return id if id < 0 else self.ids[id]

    @cached_property
    def action_count(self) -> int:
        return max(self.baseline._book.size, max(self.ids) + 1)


def baseline_of(game: Game) -> Game:
    return game.baseline if isinstance(game, VariantGame) else game


def actions_of(game: Game) -> list[tuple[Verb, Any]]:
    """The verb and the argument of every action, in the order of the game's own action book."""
    return [(verb, each) for verb, among in game._book._arguments.items() for each in among]
