"""The combat part's cup of markers, how one is read, and the figures and options lent with it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import Field

from hexwar_core.api import (
    AnyGame,
    ChitCup,
    DataFolder,
    EventType,
    Hex,
    HexwarError,
    Modifier,
    OptionGroup,
    Part,
    cite,
    read_number,
    rule,
)

from .counters import CLASSES
from .totals import Force, having, steady

SIEGE_CODES = ("H", "B1", "B2", "CB")
_NEEDS = {**dict.fromkeys(SIEGE_CODES, "guns"), "CD": "cavalry", "M": "machine guns"}

VOID = EventType("void", "{code} has no effect: every unit that it needs is demoralized", 2)


@dataclass(frozen=True)
class Chit:
    """A combat marker: a percentage, perhaps a class letter, and other codes as printed."""

    percent: int
    letter: str
    printed: tuple[str, ...]

    def __str__(self) -> str:
        return "-".join(filter(None, (str(self.percent), self.letter, *self.printed)))


def _chit(text: str) -> Chit:
    percent, *codes = (part.strip() for part in text.split("-"))
    letter = codes.pop(0).upper() if codes and codes[0].upper() in CLASSES else ""
    if not percent.isdecimal() or any(code.upper() not in _NEEDS for code in codes):
        raise HexwarError(
            f'"{text}" is not like "40-P-CD": a percentage, perhaps a class letter, '
            f"then any of {', '.join(sorted(_NEEDS))}."
        )
    return Chit(int(percent), letter, tuple(codes))


def read_cup(data: DataFolder) -> ChitCup[Chit]:
    sheet = data.sheet("cup.csv", "marker", "copies")
    chits = [
        row.parse("marker", _chit) for row in sheet for _ in range(row.integer("copies", least=0))
    ]
    if not chits:
        raise HexwarError(f"{sheet.name} holds no marker.")
    return ChitCup(chits)


class FireOptions(OptionGroup):
    demoralise: Literal["largest", "cavalry_first"] = Field(
        "largest", description="The largest total that fits (14.6a), or cavalry first as in 15.3"
    )
    cd_surrenders: bool = Field(
        False, description="CD makes cavalry that was demoralized in this battle surrender"
    )
    class_cascade: bool = Field(True, description="A class letter also exposes the lower classes")
    victory_ratio_inclusive: bool = Field(
        False, description="Exactly twice the loss is enough for victory (17.1)"
    )


class Figures(NamedTuple):
    """The cup, and then rows of `numbers.csv` and `effects.csv`."""

    cup: ChitCup[Chit]
    demoralized_fire: int
    mitrailleuse_fire: int
    victory_loss_percent: int
    tactical_size: int
    decisive_size: int
    retreat: int
    decisive_retreat: int
    shelter_classes: int


FIRE_NUMBERS, FIRE_EFFECTS = Figures._fields[1:6], Figures._fields[6:]


def read_figures(data: DataFolder) -> Figures:
    numbers = [read_number(data, name) for name in FIRE_NUMBERS]
    effects = [read_number(data, name, "effects.csv") for name in FIRE_EFFECTS]
    return Figures(read_cup(data), *numbers, *effects)


@rule("14.4", "A combat marker returns to the cup once it is applied", provenance="rulebook")
async def draw_marker(game: AnyGame, side: str, *where: Hex) -> Chit:
    return await COMBAT.data(game).cup.draw(game, "combat marker", side, *where)


@rule("markers.cd", "Cd on a combat marker means CD", provenance="rulebook")
def codes(game: AnyGame, chit: Chit) -> list[str]:
    return [code.upper() for code in chit.printed]


@rule(
    "21.3c",
    "A result that needs a type of unit is void if all firers of that type are demoralized",
    provenance="rulebook",
    ruling="B1, B2, CB and H need artillery, CD cavalry, and M a mitrailleuse.",
)
def live_codes(game: AnyGame, printed: Iterable[str], firers: Force) -> list[str]:
    return [code for code in printed if steady(game, having(game, _NEEDS[code], firers))]


def log_void(game: AnyGame, void: Iterable[str], firers: Force) -> None:
    for code in void:
        if having(game, _NEEDS[code], firers):
            game.emit(VOID, cite(game, live_codes), code=code)


@rule(
    "15.3",
    "A marker takes a percentage of the firer's current CF, less 10 against rough ground",
    provenance="rulebook",
    ruling="It rounds up, as every loss in the examples does.",
)
def percentage(game: AnyGame, chit: Chit, modifiers: Iterable[Modifier]) -> int:
    return max(0, chit.percent + sum([modifier.amount for modifier in modifiers]))


COMBAT: Part[Figures, FireOptions] = Part(
    "combat",
    percentage,
    load=read_figures,
    options=FireOptions,
    traits={
        "class professional": "a marker's class letter demoralizes nobody (14.6a)",
        "disordered": "no unit is demoralized (21.3, 21.5)",
        "cavalry": "CD has no effect (15.3)",
        "machine guns": "M has no effect (15.3)",
    },
)
