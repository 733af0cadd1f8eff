"""The terrain chart, the cards, the armies and the single numbers, read from `data/`."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from pydantic import BaseModel, NonNegativeInt

from hexwar_core.api import DataFolder, HexwarError, Row, TerrainChart

from .pieces import FACES, SIDES, Test, troops_in

COMMAND = -1
"""A card's `C`: as many as the scenario's hand holds."""

EFFECTS = (
    "section", "scout", "light_troops", "medium_troops", "heavy_troops", "leadership", "ambush",
    "clash_of_shields", "counter_attack", "cry_havoc", "darken_the_sky", "double_time",
    "fire_and_close", "first_strike", "foot_onslaught", "leaders", "line_command",
    "mounted_charge", "move_fire_move", "rally",
)  # fmt: skip

_ARMY_EFFECTS = (
    "mounted_charge", "darken_the_sky", "foot_onslaught", "move_fire_move", "fire_and_close",
    "rally",
)  # fmt: skip
_KINDS = ("section", "troop", "leadership", "tactic")


class Numbers(BaseModel, frozen=True):
    banners_to_win: NonNegativeInt
    winning_lead: NonNegativeInt
    banners_to_draw: NonNegativeInt
    skirmish_attackers: NonNegativeInt
    darken_card_shots: NonNegativeInt
    crossbow_range: NonNegativeInt
    watering_units: NonNegativeInt
    blockade_units: NonNegativeInt
    breaching_units: NonNegativeInt
    token_supply: NonNegativeInt
    fire_dice: NonNegativeInt
    fire_dice_after_moving: NonNegativeInt
    parthian_dice: NonNegativeInt
    evade_hexes: NonNegativeInt
    supporting_friends: NonNegativeInt
    casualty_dice: NonNegativeInt
    casualty_dice_unit_lost: NonNegativeInt
    ambush_dice: NonNegativeInt
    closing_hexes: NonNegativeInt
    scout_draws: NonNegativeInt


class Bonuses(BaseModel, frozen=True):
    battle_bonus_dice: NonNegativeInt
    bravery_flags: NonNegativeInt
    leader_flags: NonNegativeInt
    support_flags: NonNegativeInt
    shelter_flags: NonNegativeInt
    shelter_swords: NonNegativeInt
    cavalry_extra_hexes: NonNegativeInt

    @property
    def flags(self) -> int:
        return self.bravery_flags + self.leader_flags + self.support_flags + self.shelter_flags


@dataclass(frozen=True)
class Terrain:
    """One row of the terrain chart. A cap of `None` leaves the dice as they are."""

    name: str
    passable: bool
    stops: Test
    fights_on_entry: Test
    melee_in: int | None
    melee_out_foot: int | None
    melee_out_mounted: int | None
    fewer_dice: int
    fire_in: int | None
    fire_out: int | None
    blocks_sight: bool
    high: bool
    shelters: Test


def read_terrain(sheet: TerrainChart, river_is_ford: bool) -> dict[str, Terrain]:
    chart = {}
    for name, row in sheet.rows.items():
        chart[name] = Terrain(
            name=name,
            passable=row.flag("passable"),
            stops=troops_in(row, "stops"),
            fights_on_entry=troops_in(row, "fights_on_entry"),
            melee_in=row.integer("melee_in", None, least=1),
            melee_out_foot=row.integer("melee_out_foot", None, least=1),
            melee_out_mounted=row.integer("melee_out_mounted", None, least=1),
            fewer_dice=row.integer("fewer_dice", 0, least=0),
            fire_in=row.integer("fire_in", None, least=1),
            fire_out=row.integer("fire_out", None, least=1),
            blocks_sight=row.flag("blocks_sight"),
            high=row.flag("high"),
            shelters=troops_in(row, "shelters"),
        )
        if row.word("kind", ("hex", "hexside")) == "hexside" and not chart[name].passable:
            raise row.error("passable", "A hexside can give shelter, but cannot bar the way.")
    if river_is_ford:
        if "ford" not in chart:
            raise HexwarError('terrain.csv has no row "ford", which river=ford needs.')
        chart["river"] = chart["ford"]
    return chart


@dataclass(frozen=True)
class Card:
    """One title in the deck.

    Attributes:
        effect: Names the rule that plays it, `card.EFFECT`.
        sections: Its orders on its player's left, centre and right.
        orders: How many pieces it orders or dice it rolls, if that does not go by section.
    """

    name: str
    kind: str
    effect: str
    copies: int
    sections: tuple[int, ...]
    orders: int

    @property
    def rule(self) -> str:
        return f"card.{self.effect}"

    def mirrored(self) -> "Card":
        other = {"Left": "Right", "Right": "Left"}
        name = re.sub(r"\b(Left|Right)\b", lambda word: other[word[0]], self.name)
        return replace(self, name=name, sections=self.sections[::-1])


def _orders(row: Row, column: str) -> int:
    return COMMAND if row[column].casefold() == "c" else row.integer(column, 0, least=0)


def _title(row: Row) -> str:
    if ";" in row["name"]:
        raise row.error("name", "A name cannot hold a semicolon, which separates typed actions.")
    return row["name"]


def read_cards(data: DataFolder) -> dict[str, Card]:
    rows = data.sheet("cards.csv", "name", "kind", "effect", "copies").keyed("name")
    return {
        name: Card(
            name=_title(row),
            kind=row.word("kind", _KINDS),
            effect=row.word("effect", EFFECTS),
            copies=row.integer("copies", least=0),
            sections=tuple(_orders(row, section) for section in ("left", "centre", "right")),
            orders=_orders(row, "orders"),
        )
        for name, row in rows.items()
    }


class Manoeuvre(NamedTuple):
    """What a card or an army action changes for its units. A `move` of `None` is their own."""

    effect: str = ""
    move: int | None = None
    heavy_move: int | None = None
    shots: int = 1
    melee: bool = True
    fire_dice: int = 0
    melee_dice: int = 0

    @property
    def rule(self) -> str:
        return f"card.{self.effect}"


def read_manoeuvres(data: DataFolder) -> dict[str, Manoeuvre]:
    found = {effect: Manoeuvre(effect) for effect in EFFECTS}
    for row in data.sheet("manoeuvres.csv", "effect", "shots", "melee").keyed("effect").values():
        effect = row.word("effect", EFFECTS)
        found[effect] = Manoeuvre(
            effect=effect,
            move=row.integer("move", None, least=0),
            heavy_move=row.integer("heavy_move", None, least=0),
            shots=row.integer("shots", least=0),
            melee=row.flag("melee"),
            fire_dice=row.integer("fire_dice", 0),
            melee_dice=row.integer("melee_dice", 0),
        )
    return found


@dataclass(frozen=True)
class Army:
    """One side's war council. `actions` gives the effect of each of its army actions."""

    cards: int
    tokens: int
    free_melee_on: tuple[str, ...]
    has_box: bool
    actions: dict[str, str]


def read_armies(data: DataFolder) -> dict[str, Army]:
    actions = data.sheet("army_actions.csv", "name", "effect", "sides").keyed("name").values()
    sheet, armies = data.sheet("armies.csv", "side", "cards", "tokens"), {}
    for row in sheet.keyed("side").values():
        side = row.word("side", SIDES)
        armies[side] = Army(
            cards=row.integer("cards", least=1),
            tokens=row.integer("tokens", least=0),
            free_melee_on=tuple(row.words("free_melee_on", FACES)),
            has_box=row.flag("off_map_box"),
            actions={
                _title(action): action.word("effect", _ARMY_EFFECTS)
                for action in actions
                if side in action.words("sides", SIDES)
            },
        )
    for side in SIDES:
        if side not in armies:
            raise HexwarError(f'{sheet.name} has no row "{side}".')
    return armies
