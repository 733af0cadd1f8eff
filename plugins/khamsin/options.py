"""The rulings that can be switched, and the standard options."""

from typing import Literal

from pydantic import Field

from hexwar_core.api import CombatOptions, FogOptions, Options, StackingOptions


class KhamsinOptions(Options):
    shift_hammada: bool = Field(True, description="The referee secretly shifts the hammada (K8)")
    breakdown_per_hex: bool = Field(
        False, description="Roll in every hammada hex, not once a move (K4)"
    )
    cars_as_armour: bool = Field(
        False, description="Armoured cars break down and are repaired as armour (K4, K5)"
    )
    storm_move_cap: bool = Field(True, description="The storm caps the hexes moved (K23)")
    boxes_per_gun: int = Field(
        1, ge=0, le=10, description="Boxes of anti-tank rounds for each 25-pounder (K15)"
    )
    react_until: Literal["clear", "first_contact"] = Field(
        "clear", description="REACT applies until the storm clears, or until first contact (K17)"
    )
    clock_starts_anyway: bool = Field(
        False, description="With no contact by the sixth turn, the judge starts the clock (B12)"
    )
    withdrawal: bool = Field(
        False, description="A side that has lost 70% of its armed units withdraws and loses (B11)"
    )
    strong_axis: bool = Field(
        False, description="The Axis has two more 47 mm guns and three more Panzer IIIs"
    )
    strong_british: bool = Field(
        False, description="The British have two more Crusaders, a Stuart and a Matilda"
    )
    flak: bool = Field(False, description="The German column brings an 88 and its truck")
    combat: CombatOptions = CombatOptions()
    stacking: StackingOptions = StackingOptions()
    fog: FogOptions = FogOptions(enabled=True)
