"""A game with variants, whose actions keep the ids that they have without them."""

from collections.abc import Callable
from functools import cached_property
from itertools import count

from hexwar_core.engine.actions import Action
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
        """Each action's id, in the order of this game's own action book."""
        known = {text: id for id, text in enumerate(_action_texts(self.baseline))}
        added = count(self.baseline._book.size)
        return [known[text] if text in known else next(added) for text in _action_texts(self)]

    def action_id(self, action: Action | str) -> int:
        id = super().action_id(action)
        return id if id < 0 else self.ids[id]

    @cached_property
    def action_count(self) -> int:
        return max(self.baseline._book.size, max(self.ids) + 1)


def _action_texts(game: Game) -> list[str]:
    return [f"{verb} {each}" for verb, among in game._book._arguments.items() for each in among]
