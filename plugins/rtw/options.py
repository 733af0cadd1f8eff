"""The rulings that can be switched, and the standard options."""

from pydantic import Field, field_validator

from hexwar_core.api import CombatOptions, FogOptions, Options, SupplyOptions

from .control import LimitOptions, ZoneOptions
from .markers import FireOptions


class WarOptions(LimitOptions, FireOptions, ZoneOptions, Options):
    political_die: int = Field(10, description="The sides of the political die, 10 or 6 (7.2)")
    combat: CombatOptions = CombatOptions()
    supply: SupplyOptions = SupplyOptions()
    fog: FogOptions = FogOptions(enabled=True)

    @field_validator("political_die")
    @classmethod
    def _is_a_die(cls, sides: int) -> int:
        if sides not in (6, 10):
            raise ValueError("It should be 10 or 6")
        return sides
