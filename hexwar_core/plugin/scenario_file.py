"""A scenario in one file: a set-up, a length and victory hexes, for any game built from parts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from hexwar_core.data.maps import place_or_zone
from hexwar_core.engine.pieces import Scenario, Unit
from hexwar_core.errors import HexwarError, located, unknown
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.rules.deployment import Deployment

VERSION = 1
_Turn = Annotated[int, Field(ge=1, le=1000)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class _Place(_Table):
    where: str
    steps: _Turn | None = None
    turn: _Turn | None = None


class _Objective(_Table):
    where: str
    points: Annotated[int, Field(ge=0)] = 1
    held_by: str | None = None


class _Victory(_Table):
    objective: list[_Objective] = Field(min_length=1)
    levels: dict[str, Annotated[int, Field(ge=0)]] = {}
    tie: str | None = None


def _as_place(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError('put a hex in quotes, as in "0101", so that it keeps its zeros')
    return {"where": value} if isinstance(value, str) else value


class ScenarioFile(_Table):
    """The file as it is written. It is a stored format, and records hold it whole."""

    version: Annotated[int, Field(ge=1, le=VERSION)] = VERSION
    game: str
    title: str = ""
    based_on: str | None = None
    first_turn: _Turn = 1
    last_turn: _Turn
    setup: dict[str, Annotated[_Place, BeforeValidator(_as_place)]] = Field(min_length=1)
    victory: _Victory

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.last_turn < self.first_turn:
            raise ValueError("the scenario ends before it starts")
        return self


class Arrival(NamedTuple):
    """A unit that comes on in the course of a scenario."""

    turn: int
    deployment: Deployment[Any]


@dataclass(frozen=True, kw_only=True)
class FileScenario(Scenario):
    """A scenario file, with its names looked up in the game."""

    based_on: str
    deployments: Sequence[Deployment[Any]]
    arrivals: Sequence[Arrival]
    points: Mapping[Hex, int]
    holders: Mapping[Hex, str]
    levels: Mapping[str, int]
    tie: str | None

    @property
    def base(self) -> str:
        return self.based_on

    @property
    def victory_hexes(self) -> Collection[Hex]:
        return self.points.keys()

    @property
    def forces(self) -> list[Deployment[Any]]:
        return [*self.deployments, *(each.deployment for each in self.arrivals)]


def _named(what: str, name: str, choices: Mapping[str, Any]) -> Any:
    folded = {key.casefold(): value for key, value in choices.items()}
    if name.casefold() not in folded:
        raise HexwarError(unknown(what, name, choices))
    return folded[name.casefold()]


def _zone(board: Board, key: str, text: str) -> HexSet:
    with located(f'"{key}"'):
        return place_or_zone(board, text)


def read_scenario(
    name: str,
    file: ScenarioFile,
    board: Board,
    units: Sequence[Unit],
    sides: Sequence[str],
    own: Sequence[str],
) -> FileScenario:
    """`own` is the names of the game's own scenarios."""

    def side(key: str, text: str) -> str:
        with located(f'"victory.{key}"'):
            return str(_named("side", text, {each: each for each in sides}))

    if name in own:
        raise HexwarError(f'The game has a scenario "{name}" already. Rename the file.')
    by_id, places = {unit.id: unit for unit in units}, dict[Unit, Arrival]()
    for id, place in file.setup.items():
        unit, zone = _named("unit", id, by_id), _zone(board, f"setup.{id}", place.where)
        if unit in places:
            raise HexwarError(f"{unit.id} is set up twice.")
        if (place.steps or 1) > unit.steps:
            raise HexwarError(f'"setup.{id}": {unit.name} has only {unit.steps} steps.')
        if place.turn and not file.first_turn <= place.turn <= file.last_turn:
            raise HexwarError(f'"setup.{id}": turn {place.turn} is not one of the scenario\'s.')
        places[unit] = Arrival(place.turn or 0, Deployment(unit, zone, place.steps or unit.steps))
    hexes = {
        hex: each
        for each in file.victory.objective
        for hex in _zone(board, "victory.objective", each.where)
    }
    # A game's `small` has no reinforcements and the fewest special rules.
    base = file.based_on or ("small" if "small" in own else own[0])
    return FileScenario(
        name=name,
        title=file.title,
        first_turn=file.first_turn,
        last_turn=file.last_turn,
        based_on=_named("scenario", base, {each: each for each in own}),
        deployments=sorted(
            (each.deployment for each in places.values() if not each.turn),
            key=lambda each: (len(each.zone) > 1, sides.index(each.unit.side), len(each.zone)),
        ),
        arrivals=[each for each in places.values() if each.turn],
        points={hex: each.points for hex, each in hexes.items()},
        holders={
            hex: side("objective.held_by", each.held_by)
            for hex, each in hexes.items()
            if each.held_by
        },
        levels=file.victory.levels or {"victory": 0},
        tie=file.victory.tie and side("tie", file.victory.tie),
    )


def is_scenario_file(scenario: object) -> bool:
    return str(scenario).lower().endswith(".toml")
