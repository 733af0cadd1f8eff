"""The rulings that can be switched, and the standard options."""

from typing import Literal

from pydantic import Field

from hexwar_core.api import CombatOptions, FogOptions, Options


class Hands(FogOptions):
    enabled: bool = Field(True, description="Whether the hands of cards are secret")


class BlockOptions(Options):
    evade_off_map: Literal["roll_and_refill", "literal"] = Field(
        "literal",
        description="Whether evading off the map brings the roll and refill, as a retreat does",
    )
    reentry_cost: Literal["per_turn", "per_unit"] = Field(
        "per_turn", description="What one token brings back from the off-map box"
    )
    reentry_cards: Literal["section", "section_and_troop"] = Field(
        "section", description="The cards that bring pieces back from the off-map box"
    )
    skirmish_bonus_melee: bool = Field(
        True, description="The one attacker of a restricted turn keeps its bonus melee"
    )
    darken_action_shots: int = Field(
        2, ge=1, le=2, description="Shots under the army action Darken the Sky"
    )
    superior_stature: bool = Field(
        False, description="Cavalry ignores a sword rolled by foot, as in the core game"
    )
    parthian: Literal["light", "all_bow_cavalry"] = Field(
        "light", description="The bow cavalry that shoots as it evades"
    )
    river: Literal["impassable", "ford"] = Field("impassable", description="What the Orontes is")
    combat: CombatOptions = CombatOptions()
    fog: Hands = Hands()


NOT_APPLICABLE = {
    "odds.rounding": "a unit rolls its own dice, and no odds are worked out",
    "zoc.kind": "it has no zones of control",
    "stacking.delta": "every combat rule takes a hex to hold one unit",
    "supply.enabled": "it has no supply rule",
}
