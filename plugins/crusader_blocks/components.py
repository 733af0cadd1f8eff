"""What is in the box, read from `data/`, and the type that every rule takes first."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from pydantic import BaseModel, Field

from hexwar_core.api import (
    Board,
    Components,
    Costs,
    DataFolder,
    Hex,
    HexSet,
    HexwarError,
    Mobility,
    Play,
    Scenario,
    Sight,
    TerrainChart,
    read_board,
    read_numbers,
    read_scenarios,
)

from . import charts
from .charts import Army, Bonuses, Card, Manoeuvre, Numbers, Terrain
from .options import BlockOptions
from .pieces import CRUSADER, SELJUK, Piece, read_pieces, read_starts

_SECTIONS = ("crusader_left", "centre", "crusader_right")
_REGIONS = (*_SECTIONS, "orontes", "blockade", "march")
_SMALL, _SMALL_TERMS, _SMALL_SET_UP = "small", "small.toml", "setup_small.csv"


class Small(BaseModel, extra="forbid"):
    """The terms of `small`, a scenario of our own: a few pieces, a few banners and a last turn."""

    title: str
    last_turn: int = Field(ge=1)
    banners_to_win: int = Field(ge=1)
    wins_a_tie: Literal["crusader", "seljuk"]


@dataclass(frozen=True)
class Seat:
    """The board as one side faces it."""

    sections: tuple[HexSet, ...]
    baseline: HexSet


@dataclass(frozen=True)
class Charts:
    numbers: Numbers
    bonuses: Bonuses
    terrain: dict[str, Terrain]
    cards: dict[str, Card]
    copies: dict[str, int]
    manoeuvres: dict[str, Manoeuvre]
    armies: dict[str, Army]
    seats: dict[str, Seat]
    mobility: Mobility
    sight: Sight
    blocks_sight: HexSet
    high_ground: HexSet
    most_flags_ignored: int
    small: Small | None
    small_starts: dict[Piece, Hex]


Game: TypeAlias = Play[Piece, BlockOptions, Charts]


def small_battle(game: Game) -> Small | None:
    """The terms of the scenario `small`, if that is the one in play."""
    return game.charts.small if game.scenario.name == _SMALL else None


def _seat(board: Board, backward: int) -> Seat:
    last = max(hex.row * backward for hex in board.all)
    return Seat(
        sections=tuple(board.regions[name] for name in _SECTIONS[::-backward]),
        baseline=board.set(hex for hex in board.all if hex.row * backward == last),
    )


def load(data: DataFolder, options: BlockOptions) -> Components:
    chart = TerrainChart(data, "kind", "passable")
    terrain = charts.read_terrain(chart, options.river == "ford")
    board = read_board(data, chart.kinds)
    if board.layout.orientation != "pointy":
        raise HexwarError('map.toml must say orientation = "pointy", since retreats go by rows.')
    for region in _REGIONS:
        if region not in board.regions:
            raise HexwarError(f'regions.csv has no row "{region}".')
    board.regions["objectives"] = board.ring(board.regions["orontes"], 1)
    passable = [name for name, row in terrain.items() if row.passable]
    pieces, scenarios = read_pieces(data, board, passable), read_scenarios(data)
    small, small_starts = None, {}
    if all(scenario.name != _SMALL for scenario in scenarios):
        terms, sheet = data.settings(_SMALL_TERMS, Small), data.sheet(_SMALL_SET_UP, "id", "hex")
        with data.optional(_SMALL_TERMS, _SMALL_SET_UP):
            small, small_starts = (
                terms,
                read_starts(sheet.keyed("id").values(), board, pieces, passable),
            )
            scenarios.append(Scenario(name=_SMALL, title=terms.title, last_turn=terms.last_turn))
    cards, armies = charts.read_cards(data), charts.read_armies(data)
    copies = {name: card.copies for name, card in cards.items()}
    if sum(copies.values()) < (held := sum(army.cards for army in armies.values())):
        raise HexwarError(f"cards.csv has too few cards for the two hands, which need {held}.")
    costs = Costs({name: 1 if row.passable else None for name, row in terrain.items()})
    bonuses = read_numbers(data, Bonuses, "bonuses.csv")
    steadiest = max((piece.troop.ignore_flags for piece in pieces), default=0)
    tables = Charts(
        numbers=read_numbers(data, Numbers),
        bonuses=bonuses,
        terrain=terrain,
        cards=cards,
        copies=copies,
        manoeuvres=charts.read_manoeuvres(data),
        armies=armies,
        seats={CRUSADER: _seat(board, -1), SELJUK: _seat(board, 1)},
        mobility=Mobility(board, costs),
        sight=Sight(board, hexside="both", off_map_obstructs=True),
        blocks_sight=board.set(hex for hex in board.all if terrain[hex.terrain].blocks_sight),
        high_ground=board.set(hex for hex in board.all if terrain[hex.terrain].high),
        most_flags_ignored=bonuses.flags + steadiest,
        small=small,
        small_starts=small_starts,
    )
    return Components(board=board, units=pieces, scenarios=scenarios, charts=tables)
