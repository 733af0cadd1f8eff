"""The rulings that can be switched, the standard options, and the named variants."""

from typing import Any

from pydantic import Field, field_validator

from hexwar_core.api import (
    AnyGame,
    CombatOptions,
    Edit,
    FogOptions,
    Options,
    SupplyOptions,
    Variant,
    replace_rule,
)

from .control import LimitOptions, ZoneOptions
from .fire import attacker_fires_first
from .markers import FireOptions


class WarOptions(LimitOptions, FireOptions, ZoneOptions, Options):
    political_die: int = Field(10, description="The sides of the political die, 10 or 6 (7.2)")
    honours_need_siege: bool = Field(
        False, description="H takes a fortress only if it is invested or on its last step (20.3c)"
    )
    combat: CombatOptions = CombatOptions()
    supply: SupplyOptions = SupplyOptions()
    fog: FogOptions = FogOptions(enabled=True)

    @field_validator("political_die")
    @classmethod
    def _is_a_die(cls, sides: int) -> int:
        if sides not in (6, 10):
            raise ValueError("It should be 10 or 6")
        return sides


@replace_rule(attacker_fires_first)
def always_first(game: AnyGame, combat: Any) -> bool:
    return True


VARIANTS = [
    Variant(
        "as_printed",
        "Cavalry is demoralized first, as in example 15.3, and a letter exposes only its own class",
        options={"demoralise": "cavalry_first", "class_cascade": False},
    ),
    Variant(
        "swift_mobilization",
        "10 CF may try to leave a holding area each turn, not 5",
        edits=[Edit(file="numbers.csv", row="exit_limit", set={"value": "10"})],
    ),
    Variant("elan", "The attacker always has Tactical Superiority", patches=[always_first]),
]
