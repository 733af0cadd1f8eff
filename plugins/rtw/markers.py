"""The cup of combat markers, and the figures and options that go with it wherever it is lent."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import Field

from hexwar_core.api import ChitCup, DataFolder, HexwarError, OptionGroup, read_number

from .counters import CLASSES

_CODES = ("B1", "B2", "CB", "CD", "H", "M")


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
    if not percent.isdecimal() or any(code.upper() not in _CODES for code in codes):
        raise HexwarError(
            f'"{text}" is not like "40-P-CD": a percentage, perhaps a class letter, '
            f"then any of {', '.join(_CODES)}."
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
    """The cup, and then rows of `numbers.csv`."""

    cup: ChitCup[Chit]
    demoralized_fire: int
    mitrailleuse_fire: int
    victory_loss_percent: int
    tactical_size: int
    decisive_size: int


def read_figures(data: DataFolder) -> Figures:
    return Figures(read_cup(data), *(read_number(data, name) for name in Figures._fields[1:]))
