"""The stock rules, to call, wrap or replace: `from hexwar_core.api import stock`."""

from hexwar_core.gamefile.aftermath import (
    advance_length,
    apply_result,
    exchange,
    lose_steps,
    retreat,
)
from hexwar_core.gamefile.bot import ClassicBot
from hexwar_core.gamefile.combat import (
    attack,
    fight,
    may_attack,
    must_attack,
    resolve_declared,
    roll_result,
    supporters,
)
from hexwar_core.gamefile.components import Combat, Counter, Game
from hexwar_core.gamefile.conditions import (
    UNSUPPLIED,
    WEATHER,
    check_supply,
    in_supply,
    set_weather,
)
from hexwar_core.gamefile.forces import arrive, replace_step, replacement_steps, set_up
from hexwar_core.gamefile.ground import (
    MOVEMENT,
    exerting_zones,
    mobility,
    stacking_limit,
    take_hexes,
)
from hexwar_core.gamefile.movement import (
    DEPART,
    EXITED,
    allowance,
    destinations,
    exits,
    move,
    move_unit,
    movers,
    paths,
)
from hexwar_core.gamefile.odds import (
    attack_strength,
    column,
    defence_strength,
    modifiers,
    shifts,
    support_strength,
)
from hexwar_core.gamefile.victory import judge, outright_winner, score
from hexwar_core.rules.outcomes import Fate, Outcome, read_outcome

__all__ = [
    "DEPART", "EXITED", "MOVEMENT", "UNSUPPLIED", "WEATHER", "ClassicBot", "Combat", "Counter",
    "Fate", "Game", "Outcome", "advance_length", "allowance", "apply_result", "arrive", "attack",
    "attack_strength", "check_supply", "column", "defence_strength", "destinations", "exchange",
    "exerting_zones", "exits", "fight", "in_supply", "judge", "lose_steps", "may_attack",
    "mobility", "modifiers", "move", "move_unit", "movers", "must_attack", "outright_winner",
    "paths", "read_outcome", "replace_step", "replacement_steps", "resolve_declared", "retreat",
    "roll_result", "score", "set_up", "set_weather", "shifts", "stacking_limit",
    "support_strength", "supporters", "take_hexes",
]  # fmt: skip
