"""Hexsides and routes from their sheets. All their errors are reported together."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hexwar_core.data.sheets import Row
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.grid.board import Board, Hex
from hexwar_core.grid.facing import Compass

_SHOWN = 20
_MOST = 100


class MapFaults(DataError):
    """Rows of a map's sheets that cannot be right, a sentence each in `args`."""

    def __str__(self) -> str:
        more = [f"And {len(self.args) - _SHOWN} more."] if len(self.args) > _SHOWN else []
        return "\n".join([*self.args[:_SHOWN], *more])


class Surveyor:
    """Adds rows to a board, and collects their errors."""

    def __init__(
        self, board: Board, hex: Callable[[str], Hex], kind: Callable[[Row, str, str], str]
    ) -> None:
        self._board, self._hex, self._kind = board, hex, kind
        self._compass = Compass(board)
        self._exits: dict[tuple[str, Hex, Hex], Row] = {}
        self._faults: list[str] = []

    @contextmanager
    def _noting(self, row: Row, column: str) -> Iterator[str]:
        try:
            with row.blaming(column) as text:
                yield text
        except DataError as error:
            self._faults.append(str(error))
            if len(self._faults) >= _MOST:
                raise MapFaults(*self._faults, "The rest was not checked.") from None

    def _beside(self, hex: Hex, text: str) -> Hex:
        """A hex by its label, or by its direction from `hex`."""
        if text.upper() not in self._compass.names:
            return self._hex(text)
        other = self._compass.ahead(hex, self._compass.direction(text))
        if other is None:
            raise HexwarError(f"There is no hex {text.upper()} of {hex}.")
        return other

    def hexside(self, row: Row) -> None:
        with self._noting(row, "neighbour") as text:
            hex = row.parse("hex", self._hex)
            other, feature = self._beside(hex, text), self._kind(row, "feature", "hexside")
            if (first := self._board.hexside(hex, other)) not in (None, feature):
                raise HexwarError(
                    f'The hexside between {hex} and {other} is listed twice, as "{first}" and '
                    f'"{feature}". It can have one feature: keep the row that counts, such as a '
                    "bridge in place of its river."
                )
            self._board.add_hexside(hex, other, feature)

    def route(self, row: Row) -> None:
        """A chain of `hexes`, or one `hex` with the `exits` by which the route leaves it."""
        if not row["exits"]:
            with self._noting(row, "hexes") as text:
                chain = [self._hex(label) for label in _items(text)]
                if len(chain) < 2:
                    raise HexwarError('A route needs two "hexes" or more, or a "hex" and "exits".')
                self._board.add_route(self._kind(row, "kind", "route"), row["name"], chain)
            return
        for word in _items(row["exits"]):
            with self._noting(row, "exits"):
                hex, kind = row.parse("hex", self._hex), self._kind(row, "kind", "route")
                self._board._require_adjacent(hex, other := self._beside(hex, word))
                self._exits[kind, hex, other] = row

    def finish(self) -> None:
        for (kind, hex, other), row in self._exits.items():
            if (kind, other, hex) not in self._exits and kind not in self._board.links(hex, other):
                problem = f"The {kind} is one-sided: {hex} leads to {other}, which has no way back."
                self._faults.append(str(row.error("exits", problem)))
            elif kind not in self._board.links(hex, other):
                self._board.add_route(kind, row["name"], (hex, other))
        if self._faults:
            raise MapFaults(*dict.fromkeys(self._faults))


def _items(text: str) -> list[str]:
    return re.sub(r"[,;](?= |$)", "", text).split()
