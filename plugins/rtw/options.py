"""The rulings that can be switched, and the standard options."""

from typing import Literal

from pydantic import Field, field_validator

from hexwar_core.api import CombatOptions, FogOptions, Options, SupplyOptions, ZocOptions


class WarOptions(Options):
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
    political_die: int = Field(10, description="The sides of the political die, 10 or 6 (7.2)")
    stacking_limit: int = Field(
        0, ge=0, le=100, description="The most counters that may be sent to one hex; 0 for any"
    )
    combat: CombatOptions = CombatOptions()
    zoc: ZocOptions = ZocOptions(kind="rigid")
    supply: SupplyOptions = SupplyOptions()
    fog: FogOptions = FogOptions(enabled=True)

    @field_validator("political_die")
    @classmethod
    def _is_a_die(cls, sides: int) -> int:
        if sides not in (6, 10):
            raise ValueError("It should be 10 or 6")
        return sides
