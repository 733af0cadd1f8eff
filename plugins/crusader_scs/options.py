"""The designer's balance controls, the rulings that can be switched, and the standard options."""

from pydantic import Field

from hexwar_core.api import (
    CombatOptions,
    FogOptions,
    OptionGroup,
    Options,
    StackingOptions,
    SupplyOptions,
)

from .table import TableOptions
from .zones import ZoneOptions


class ExtraAir(OptionGroup):
    allied: int = Field(0, ge=0, le=2, description="Extra Allied air points each turn (1.12b)")
    axis: int = Field(0, ge=0, le=2, description="Extra Axis air points each turn (1.12b)")


class CrusaderOptions(TableOptions, ZoneOptions, Options):
    german_full_strength: bool = Field(True, description="Germans return at full strength (1.4d)")
    extra_air: ExtraAir = ExtraAir()
    hq_reconstitutes: bool = Field(True, description="A destroyed HQ may return (1.4d)")
    tracks_carry_supply: bool = Field(True, description="Tracks count as roads for HQs (1.8a)")
    hq_off_road: bool = Field(False, description="An HQ may stand off the roads (1.8a)")
    unsupplied_exploit: bool = Field(True, description="Unsupplied units may exploit (1.8g)")
    minimum_air: int = Field(1, ge=0, le=1, description="The least that an air roll gives (1.11)")
    tobruk_trace_off_road: bool = Field(
        False, description="The trace that relieves Tobruk may leave the roads (2.0c)"
    )
    rommel_exploits_dg: bool = Field(False, description="Rommel lets DG units exploit (3.0d)")
    combat: CombatOptions = CombatOptions()
    stacking: StackingOptions = StackingOptions()
    supply: SupplyOptions = SupplyOptions()
    fog: FogOptions = FogOptions()
