"""The dice, the types of troops, and the units and leaders of the two armies."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from hexwar_core.api import Board, DataFolder, DicePool, Hex, Row, Unit, hex_in

CRUSADER, SELJUK = SIDES = ("crusader", "seljuk")
LIGHT, MEDIUM, HEAVY = CLASSES = ("light", "medium", "heavy")
HELMET, FLAG, SWORD = "helmet", "flag", "sword"
FACES = (*CLASSES, HELMET, FLAG, SWORD)
DICE = DicePool(FACES)

_LEADER = "leader"
_MOST_BLOCKS = 99


@dataclass(frozen=True)
class Troop:
    """One row of `troops.csv`.

    Attributes:
        symbol: Its class, which is the face that hits it.
        evades: Whether it may evade a given attacker.
        charges: It gains a die from Mounted Charge.
        headlong: Its extra hex of momentum must carry it straight on.
    """

    code: str
    mounted: bool
    symbol: str
    armour: int
    blocks: int
    move: int
    move_and_fight: int
    melee: int
    swords: bool
    range: int
    retreat: int
    evades: "Test"
    parthian: bool
    ignore_flags: int
    charges: bool
    headlong: bool


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Piece(Unit):
    """A unit, whose steps are its blocks, or a leader. `start` is `None` if it takes no part."""

    troop: Troop
    start: Hex | None

    def face(self, steps: int, markers: Collection[str]) -> str:
        return "" if is_leader(self) else f"{self.troop.code} {steps}"


Test = Callable[[Piece], bool]


def is_leader(piece: Piece) -> bool:
    return piece.troop.symbol == _LEADER


def is_unit(piece: Piece) -> bool:
    return piece.troop.symbol != _LEADER


def is_mounted(piece: Piece) -> bool:
    return is_unit(piece) and piece.troop.mounted


def is_foot(piece: Piece) -> bool:
    return is_unit(piece) and not piece.troop.mounted


def is_missile(piece: Piece) -> bool:
    return is_unit(piece) and piece.troop.range > 1


TROOPS: dict[str, Test] = {
    "all": lambda piece: True,
    "none": lambda piece: False,
    "foot": is_foot,
    "mounted": is_mounted,
    LIGHT: lambda piece: piece.troop.symbol == LIGHT,
    MEDIUM: lambda piece: piece.troop.symbol == MEDIUM,
    HEAVY: lambda piece: piece.troop.symbol == HEAVY,
    "light_foot": lambda piece: is_foot(piece) and piece.troop.symbol == LIGHT,
    "foot_or_heavy": lambda piece: is_foot(piece) or piece.troop.symbol == HEAVY,
}
"""The words by which a data file names some of the pieces."""


def troops_in(row: Row, column: str) -> Test:
    return TROOPS[row.word(column, TROOPS)]


def _troop(row: Row) -> Troop:
    def count(column: str) -> int:
        return row.integer(column, least=0)

    if (blocks := row.integer("blocks", least=1)) > _MOST_BLOCKS:
        raise row.error("blocks", f"{blocks} is too high: the most is {_MOST_BLOCKS}.")
    return Troop(
        code=row.text("code").upper(),
        mounted=row.flag("mounted"),
        symbol=row.word("class", (*CLASSES, _LEADER)),
        armour=count("armour"),
        blocks=blocks,
        move=count("move"),
        move_and_fight=count("move_and_fight"),
        melee=count("melee"),
        swords=row.flag("swords"),
        range=count("range"),
        retreat=row.integer("retreat", least=1),
        evades=troops_in(row, "evade"),
        parthian=row.flag("parthian"),
        ignore_flags=count("ignore_flags"),
        charges=row.flag("charges"),
        headlong=row.flag("headlong"),
    )


def starts(pieces: Iterable[Piece]) -> dict[Piece, Hex]:
    return {piece: piece.start for piece in pieces if piece.start is not None}


def _check_start(
    row: Row, piece: Piece, hex: Hex, others: Mapping[Piece, Hex], passable: Collection[str]
) -> None:
    if hex.terrain not in passable:
        raise row.error("hex", f"{hex} is impassable.")
    for other, start in others.items():
        if start == hex and (other.side != piece.side or is_leader(other) == is_leader(piece)):
            raise row.error("hex", f"{other.name} is already in {hex}.")


def read_pieces(data: DataFolder, board: Board, passable: Collection[str]) -> list[Piece]:
    rows = data.sheet("troops.csv", "code", "class", "melee").keyed("code").values()
    troops = {troop.code: troop for troop in map(_troop, rows)}
    pieces: list[Piece] = []
    for id, row in data.sheet("pieces.csv", "id", "side", "type", "hex").keyed("id").items():
        if " " in id or ";" in id:
            raise row.error("id", f'"{id}" must be one word.')
        troop, side = troops[row.word("type", troops)], row.word("side", SIDES)
        leads = troop.symbol == _LEADER
        piece = Piece(
            id=id,
            name=row["name"] or id,
            side=side,
            steps=troop.blocks,
            type=_LEADER if leads else "cavalry" if troop.mounted else "infantry",
            nation=f"{side}_leader" if leads else "",
            troop=troop,
            start=hex_in(row, "hex", board) if row["hex"] else None,
        )
        if piece.start is not None:
            _check_start(row, piece, piece.start, starts(pieces), passable)
        pieces.append(piece)
    return pieces


def read_starts(
    rows: Iterable[Row], board: Board, pieces: Iterable[Piece], passable: Collection[str]
) -> dict[Piece, Hex]:
    """Another set-up of the same pieces."""
    by_id, found = {piece.id: piece for piece in pieces}, dict[Piece, Hex]()
    for row in rows:
        piece, hex = by_id[row.word("id", by_id)], hex_in(row, "hex", board)
        _check_start(row, piece, hex, found, passable)
        found[piece] = hex
    return found
