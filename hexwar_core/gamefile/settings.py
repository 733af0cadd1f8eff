"""The game file. It is a stored format: add keys with defaults, and never change one's meaning."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    PrivateAttr,
    WithJsonSchema,
    model_validator,
)

from hexwar_core.data.sheets import heading_key, parse_number
from hexwar_core.data.terrain_chart import PROHIBITED
from hexwar_core.data.text import read_toml, refuse_newer, validate
from hexwar_core.errors import DataError, HexwarError, unknown
from hexwar_core.grid.layout import Layout
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.dice.tables import Rounding
from hexwar_core.rules.zones import ZoneKind

VERSION = 1


def _number(value: object) -> Points:
    try:
        number = parse_number(str(value).strip())
    except HexwarError:
        raise ValueError('it should be a number, such as 2, 0.5 or "1/3"') from None
    if number < 0:
        raise ValueError("it should be 0 or more")
    return number


def _cost(value: object) -> Points | None:
    return None if value is False or str(value).casefold() in PROHIBITED else _number(value)


def _key(value: object) -> object:
    return heading_key(value.strip()) if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int | dict) else value


def _with_default(value: object) -> object:
    return value if isinstance(value, dict) else {"default": value}


def _file(name: str) -> str:
    if not name or re.search(r"[/\\]", name.partition(".xlsx#")[0]):
        raise ValueError("it should name a file in the same folder as the game file")
    return name


def _dice(text: str) -> str:
    if not re.fullmatch(r"[1-9]?d([2-9]|[1-9]\d|100)(-[1-9])?", text):
        raise ValueError('it should be like "1d6", "2d10" or "1d10-1"')
    return text


Folded = BeforeValidator(_key)
Listed = BeforeValidator(_listed)
Number = Annotated[Points, PlainValidator(_number), WithJsonSchema({})]
Cost = Annotated[Points | None, PlainValidator(_cost), WithJsonSchema({})]
Word = Annotated[str, Field(min_length=1), Folded]
Words = Annotated[list[Word], Listed]
SomeWords = Annotated[list[Word], Listed, Field(min_length=1)]
File = Annotated[str, AfterValidator(_file)]
Zone = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=0, le=1000)]
Positive = Annotated[int, Field(ge=1, le=1000)]
Turns = Annotated[list[Positive], Listed]
Chooser = Annotated[Literal["owner", "enemy"], Folded]
CombatMode = Literal["optional", "declared", "compulsory"]
PhaseKind = Literal["supply", "replacement", "reinforcement", "movement", "combat", "recovery"]
_SECTIONS = (
    "movement", "zoc", "stacking", "combat", "advance", "reinforcements", "units", "victory",
    "activation",
)  # fmt: skip
"""The tables under which a game file names mechanisms."""


def _half() -> Any:
    return Field(default_factory=lambda: Fraction(1, 2))


class Part(BaseModel):
    """A table of the game file."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        arbitrary_types_allowed=True,
        str_strip_whitespace=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _knows_its_keys(cls, table: object) -> object:
        for key in table if isinstance(table, dict) else ():
            if key in Settings.model_fields and key not in cls.model_fields:
                raise ValueError(f'"{key}" belongs at the top of the file, above any [heading]')
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return table


class MapSettings(Part):
    file: File = "map.csv"
    columns: dict[Word, str] = {}
    first: Annotated[int, Field(ge=0, le=1)] = 1
    chart: File = "terrain.csv"
    chart_columns: dict[Word, str] = {}
    legend: dict[str, Word] = {}
    grid: Layout | None = None


class Terrain(Part):
    kind: Annotated[Literal["hex", "hexside", "route"], Folded] = "hex"
    move: Cost
    move_for: dict[Word, Cost] = {}
    attack: Number = 1
    defence: Number = 1
    shift: int = 0
    modifier: int = 0
    zoc: bool = True


class CounterSettings(Part):
    file: File = "counters.csv"
    columns: dict[Word, str] = {}
    sides: dict[Word, Word] = {}


class StackingSettings(Part):
    limit: Positive = 1
    by: Annotated[Literal["units", "steps"], Folded] = "units"


class ZocSettings(Part):
    kind: Annotated[ZoneKind, Folded] = "rigid"
    cost: Number = 1
    direct: bool = True
    negated: bool = True


class MovementSettings(Part):
    minimum: bool = True


class TableSettings(Part):
    file: File
    roll: str = "roll"
    prefix: str = ""
    dice: Annotated[str, Folded, AfterValidator(_dice)] = "1d6"
    by: Annotated[Literal["odds", "difference", "strength"], Folded] = "odds"


class CombatSettings(TableSettings):
    file: File = "combat.csv"
    rounding: Annotated[Rounding, Folded] = "down"
    mode: Annotated[CombatMode, Folded] = "optional"
    several_defenders: bool = False
    defensive_support: bool = False
    results: dict[str, str] = {}
    exchange: Annotated[Literal["defender", "weaker"], Folded] = "defender"
    loss_chooser: Chooser = "owner"
    advance: Annotated[int, Field(ge=0, le=9)] = 1


class RetreatSettings(Part):
    chooser: Chooser = "owner"
    zoc: Annotated[Literal["barred", "step", "free"], Folded] = "barred"
    blocked: Annotated[Literal["destroyed", "steps"], Folded] = "destroyed"
    displace: bool = False


class Conditions(Part):
    """When a phase or a mechanism applies. Each that is given must hold."""

    turns: Turns = []
    weather: Words = []
    scenarios: Words = []
    option: Annotated[str, Folded] = ""

    def in_words(self) -> list[str]:
        turns = list(map(str, self.turns))
        lists = {"turn": turns, "weather": self.weather, "scenario": self.scenarios}
        words = [f"the {what} is {' or '.join(names)}" for what, names in lists.items() if names]
        return words + [self.option] * bool(self.option)


class OptionSettings(Part):
    default: bool | int | str
    about: str = ""


class AutomatonSettings(Part):
    side: Word
    goal: str = ""
    odds: Number = 1


class PhaseSettings(Conditions):
    kind: Annotated[PhaseKind, Folded]
    name: str = ""
    stage: Annotated[str, Folded] = ""
    sides: Words = []
    types: Words = []
    along: Words = []
    allowance: Number = 1
    points: Count | None = None
    limit: Positive | None = None
    avoid_zoc: bool = False

    @property
    def title(self) -> str:
        return self.name or self.kind.title()

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        general = {*Conditions.model_fields, "kind", "name", "stage", "sides"}
        own = {"movement": set(type(self).model_fields), "combat": {"types"}}.get(self.kind, set())
        if strays := sorted(self.model_fields_set - own - general):
            raise ValueError(f'a {self.kind} phase takes no "{strays[0]}"')
        return self


class WeatherEffect(Part):
    move: Number = 1
    attack: Number = 1
    shift: int = 0


class WeatherSettings(Part):
    by_turn: list[SomeWords] = Field(min_length=1)
    effects: dict[Word, WeatherEffect] = {}


class SupplySettings(Part):
    sources: dict[Word, Zone] = Field(min_length=1)
    range: Count | None = None
    along: Words = []
    attack: Number = _half()
    defence: Number = 1
    move: Number = _half()
    attrition: bool = False


class Replacement(Part):
    side: Word
    steps: Positive = 1
    turns: Turns = []
    where: str = ""


class Exit(Part):
    side: Word
    where: Zone
    types: Words = []


class Objective(Part):
    where: Zone
    points: Number = 1
    side: Word | None = None
    held_by: Word | None = None
    each_turn: bool = False


class VictoryCondition(Part):
    side: Word
    when: Annotated[Literal["phase", "turn", "end"], Folded] = "phase"
    holds: str = ""
    count: Positive | None = None
    destroys: Number = 0
    exits: Number = 0
    score: Number = 0

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not (self.holds or self.destroys or self.exits or self.score):
            raise ValueError('a condition needs "holds", "destroys", "exits" or "score"')
        if self.count and not self.holds:
            raise ValueError('"count" needs "holds"')
        return self


class VictorySettings(Part):
    losses: Number = 1
    exits: Number = 1
    start: dict[Word, Number] = {}
    levels: dict[str, Number] = {}
    tie: Word | None = None
    objective: Annotated[list[Objective], Listed] = []
    condition: Annotated[list[VictoryCondition], Listed] = []


class ScenarioSettings(Part):
    name: Word
    title: str = ""
    first_turn: Positive = 1
    last_turn: Positive | None = None
    setup: File | None = None
    victory: VictorySettings | None = None


class Settings(Part):
    version: Annotated[int, Field(ge=1, le=VERSION)]
    name: Word
    title: str = ""
    about: str = ""
    encoding: str = ""
    sides: Words = Field(min_length=2)
    setup_order: Words = []
    turns: Positive
    map: MapSettings = Field(default_factory=MapSettings)
    terrain: dict[Word, Terrain] = {}
    counters: CounterSettings = Field(default_factory=CounterSettings)
    stacking: StackingSettings = Field(default_factory=StackingSettings)
    zoc: ZocSettings = Field(default_factory=ZocSettings)
    movement: MovementSettings = Field(default_factory=MovementSettings)
    combat: CombatSettings = Field(default_factory=CombatSettings)
    retreat: RetreatSettings = Field(default_factory=RetreatSettings)
    rules: dict[Word, str] = {}
    traits: dict[Word, Words] = {}
    weather: WeatherSettings | None = None
    supply: SupplySettings | None = None
    replacement: Annotated[list[Replacement], Listed] = []
    exit: Annotated[list[Exit], Listed] = []
    victory: VictorySettings = Field(default_factory=VictorySettings)
    phase: Annotated[list[PhaseSettings], Listed] = []
    scenario: Annotated[list[ScenarioSettings], Listed] = []
    tables: dict[Word, TableSettings] = {}
    options: dict[Word, Annotated[OptionSettings, BeforeValidator(_with_default)]] = {}
    automaton: AutomatonSettings | None = None
    _mechanisms: dict[str, list[Any]] = PrivateAttr(default_factory=dict)

    @property
    def phases(self) -> list[PhaseSettings]:
        """A player turn: as listed, or else the usual phases that this game needs."""
        recovers = any("recover" in state for state in self._mechanisms.get("units.state", ()))
        needed = {"supply": self.supply, "replacement": self.replacement, "recovery": recovers}
        kinds = (kind for kind in get_args(PhaseKind) if needed.get(kind, True))
        return self.phase or [PhaseSettings(kind=kind) for kind in kinds]

    @property
    def scenarios(self) -> list[ScenarioSettings]:
        return self.scenario or [ScenarioSettings(name="standard")]

    @property
    def uses_odds(self) -> bool:
        return "odds" in (self.combat.by, *(table.by for table in self.tables.values()))

    def _sides_named(self) -> Iterator[tuple[str, Iterable[str | None]]]:
        """Each key that names sides, with those that it names."""
        yield "setup_order", self.setup_order
        yield "counters.sides", self.counters.sides.values()
        yield "automaton.side", [self.automaton.side] if self.automaton else ()
        yield "supply.sources", self.supply.sources if self.supply else ()
        yield "phase.sides", [side for phase in self.phase for side in phase.sides]
        yield "replacement.side", [each.side for each in self.replacement]
        yield "exit.side", [each.side for each in self.exit]
        own = [("scenario.victory", each.victory) for each in self.scenario if each.victory]
        for key, victory in [("victory", self.victory), *own]:
            yield f"{key}.tie", [victory.tie]
            yield f"{key}.start", victory.start
            yield f"{key}.condition.side", [each.side for each in victory.condition]
            yield f"{key}.objective.side", [each.side for each in victory.objective]
            yield f"{key}.objective.held_by", [each.held_by for each in victory.objective]

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if not re.fullmatch(r"\w[\w-]*", self.name):
            raise ValueError('"name" takes only letters, digits, "-" and "_"')
        for key, sides in self._sides_named():
            if strangers := [side for side in sides if side and side not in self.sides]:
                raise ValueError(f'"{key}": {unknown("side", strangers[0], self.sides)}')
        if self.setup_order and sorted(self.setup_order) != sorted(self.sides):
            raise ValueError('"setup_order" must list each side once')
        titles = [phase.title.casefold() for phase in self.phases]
        scenarios = [scenario.name for scenario in self.scenario]
        for what, names in (("side", self.sides), ("phase", titles), ("scenario", scenarios)):
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(f'Two {what}s are called "{twice[0]}". Give each its own name')
        listed = [phase.kind for phase in self.phases]
        for kind in ("supply", "replacement"):
            if (kind in listed) != bool(getattr(self, kind)):
                raise ValueError(f'A "{kind}" section and a {kind} phase need each other')
        for scenario in self.scenario:
            if scenario.first_turn > (scenario.last_turn or self.turns):
                raise ValueError(f'The scenario "{scenario.name}" ends before it starts')
        kinds = [kind for turn in self.weather.by_turn for kind in turn] if self.weather else []
        for kind in self.weather.effects if self.weather else ():
            if kind not in kinds:
                raise ValueError(f'"weather.effects": {unknown("weather", kind, sorted({*kinds}))}')
        return self


def read_settings(path: Path, encoding: str) -> Settings:
    """A game file, checked."""
    content = read_toml(path, encoding)
    version = content.get("version")
    if version is None:
        raise DataError(f'{path} is not a game file: it needs the line "version = {VERSION}".')
    refuse_newer(path, "a game file", version, VERSION)
    mechanisms = _take_mechanisms(content)
    settings = validate(Settings, content, str(path))
    settings._mechanisms = mechanisms
    return settings


def _take_mechanisms(content: dict[str, Any]) -> dict[str, list[Any]]:
    """Remove each table such as `[movement.stop]`, and return them by name."""
    found: dict[str, list[Any]] = {}
    for section in _SECTIONS:
        if isinstance(table := content.get(section), dict):
            field = Settings.model_fields.get(section)
            own = getattr(field and field.annotation, "model_fields", ())
            for key in [key for key in table if key not in own]:
                if not own or isinstance(table[key], dict | list | bool):
                    value = table.pop(key)
                    tables = [{}] * value if isinstance(value, bool) else value
                    found[f"{section}.{key}"] = tables if isinstance(tables, list) else [tables]
            if not own:
                del content[section]
    return found
