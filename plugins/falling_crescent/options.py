"""The rulebook's own choices, the rulings that can be switched, and the standard options."""

from pydantic import Field

from hexwar_core.api import CombatOptions, FogOptions, Options, StackingOptions, SupplyOptions


class CrescentOptions(Options):
    players: int = Field(2, ge=2, le=3, description="With 3, the Arabs are a side (10.5)")
    agreed_end: bool = Field(False, description="After each turn, all may agree to stop (13.3)")
    refill_start_only: bool = Field(False, description="Hands do not refill in Recovery (10.4.1)")
    hp_penalty: bool = Field(False, description="The Handley Page hinders a strike (3.5)")
    bridges_only: bool = Field(False, description="The Jordan's fords cannot be used (4.5)")
    rear_arc_depth: int = Field(1, ge=1, le=3, description="How deep a rear area is (4.7.1)")
    arabs_cause_panic: bool = Field(True, description="Arabs in the rear cause a panic test (4.7)")
    retreats_shield: bool = Field(True, description="An attacked unit shields its new hex (7.1)")
    firer_picks: bool = Field(False, description="The firer picks whom he suppresses (7.4)")
    mg_defends_unless_fired: bool = Field(
        False, description="A Turkish machine gun that held its fire adds to the defence (7.4)"
    )
    ac_blocks_breakout: bool = Field(False, description="Armoured cars bar breakouts (7.4.8)")
    auto_prisoners: bool = Field(False, description="Prisoners score without an escort (7.5.4)")
    combat: CombatOptions = CombatOptions()
    stacking: StackingOptions = StackingOptions()
    supply: SupplyOptions = SupplyOptions()
    fog: FogOptions = FogOptions(enabled=True)
