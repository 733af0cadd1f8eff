"""`small`, a scenario of our own: a few pieces, a few banners and a last turn."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from hexwar_core.api import Board, DataFolder, Deployment, Hex, Scenario, hex_in

from .pieces import Piece, check_start, deploy

SMALL = "small"
_SETTINGS, _SET_UP = "small.toml", "setup_small.csv"


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    last_turn: int = Field(ge=1)
    banners_to_win: int = Field(ge=1)
    wins_a_tie: Literal["crusader", "seljuk"]


@dataclass(frozen=True)
class Small:
    scenario: Scenario
    set_up: dict[str, list[Deployment[Piece]]]
    banners_to_win: int
    wins_a_tie: str


def read_small(
    data: DataFolder, board: Board, pieces: Sequence[Piece], passable: Collection[str]
) -> Small | None:
    """`None` if a user's map or armies do not fit it, and they have left its files alone."""
    settings, sheet = data.settings(_SETTINGS, _Settings), data.sheet(_SET_UP, "id", "hex")
    by_id = {piece.id: piece for piece in pieces}
    starts: dict[Piece, Hex] = {}
    with data.optional(_SETTINGS, _SET_UP):
        for row in sheet.keyed("id").values():
            piece, hex = by_id[row.word("id", by_id)], hex_in(row, "hex", board)
            check_start(row, piece, hex, starts, passable)
            starts[piece] = hex
        scenario = Scenario(name=SMALL, title=settings.title, last_turn=settings.last_turn)
        return Small(scenario, deploy(board, starts), settings.banners_to_win, settings.wins_a_tie)
    return None
