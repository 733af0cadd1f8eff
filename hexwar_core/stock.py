"""The shared rules, to call, override, wrap or replace: `from hexwar_core.api import stock`."""

# isort: skip_file
from hexwar_core.engine.events import MOVED, RETREATED
from hexwar_core.gamefile.attacks import must_attack, resolve_declared, supporters
from hexwar_core.gamefile.automaton import automaton
from hexwar_core.gamefile.bot import ClassicBot
from hexwar_core.gamefile.combat_part import exchange
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.conditions import WEATHER, set_weather
from hexwar_core.gamefile.forces import recover, replace_step, replacement_steps
from hexwar_core.gamefile.movement import DEPART, EXITED, exits
from hexwar_core.rules.advance import (
    advance_after, advance_hexes, advance_into, advance_length, emptied, ground_given, make_advance,
    may_halt, must_advance,
)  # fmt: skip
from hexwar_core.rules.attacks import (
    ATTACKED, COMMITTED, able_to_attack, attack, attack_range, attackable, attacker_offers,
    combat_for, joined_by, launch, may_attack, obligation, open_targets, ready_units, target_offers,
    targets_in_contact, touches,
)  # fmt: skip
from hexwar_core.rules.battle import (
    ATTACKS, TABLE, Combat, after_combat, all_shifts, announce, attack_strength, attack_total,
    commit_support, defence_strength, defence_total, log_attack, modifiers, roll_dice, shifts,
    standard_shift, standing, support_for, support_strength,
)  # fmt: skip
from hexwar_core.rules.combat import (
    apply_result, bare_odds, choose_table, column, consult_table, fight, forecast, forget_retreats,
    is_allowed, results_table, roll_result, sampled_forecast, suffer, with_origins,
)  # fmt: skip
from hexwar_core.rules.deployment import (
    ARRIVING, arrival_hexes, arrive, cancel_arrival, choose_place, deploy, deployments, entry_area,
    next_arrival, next_deployment, place, places_in_secret, schedule, set_up, set_up_hexes,
    set_up_order, smallest_first, turn_track,
)  # fmt: skip
from hexwar_core.rules.ground import (
    Path, entry, go, mobility, next_hexes, rear, roads, steps, take_hexes,
)  # fmt: skip
from hexwar_core.rules.losses import (
    Loss, exposed, lose_steps, lose_strength, loss_chooser, pay_steps, take_loss,
)  # fmt: skip
from hexwar_core.rules.movement import (
    SELECTED, allowance, destination_offers, destinations, give_order, interruption, minimum_move,
    move, move_unit, mover_offers, movers, moves_in_secret, moving_side, paths, reach, travel,
)  # fmt: skip
from hexwar_core.rules.outcomes import NO_EFFECT, Fate, Outcome, read_outcome
from hexwar_core.rules.retreat import (
    Retreat, best_ways, cornered, every_way, fall_back, farther_hexes, goes_at_once, has_way,
    is_doomed, may_split, may_stop, on_entering, open_hexes, pay_penalty, penalty, preferring,
    retreat, retreat_chooser, retreat_force, retreat_groups, retreat_hexes, retreat_length,
    retreat_of, retreat_ways,
)  # fmt: skip
from hexwar_core.rules.stacking import (
    enforce_stacking, excess_units, has_room, limit_for, load, overstacked, overstacks_to_settle,
    remove_excess, room, stack_size, stacking_delta, stacking_limit, takes_room, with_room,
)  # fmt: skip
from hexwar_core.rules.supply import (
    UNSUPPLIED, check_supply, checked_sides, in_supply, needs_supply, open_to_supply,
    supplied_hexes, supply_sources, trace_supply,
)  # fmt: skip
from hexwar_core.rules.units import (
    combat_units, disorder, eliminate, lose_step, owner, printed_attack, printed_defence,
    printed_strength, stacks, surrender, survivors, takes_losses, with_trait,
)  # fmt: skip
from hexwar_core.rules.victory import (
    by_lead, final_result, judge, log_score, outright_result, outright_winner, result_for, score,
    scores, stop_if_won, verdict,
)  # fmt: skip
from hexwar_core.rules.zones import (
    exerting_against, exerting_zones, halting_hexes, hindering, is_in_zone, is_locked, locks_units,
    may_exert, past_zones, stops_moves, unopposed_zones, zone_cost, zone_kind, zone_of,
    zones_against, zones_for,
)  # fmt: skip

__all__ = [
    "ARRIVING", "ATTACKED", "ATTACKS", "COMMITTED", "DEPART", "EXITED", "MOVED", "NO_EFFECT",
    "RETREATED", "SELECTED", "TABLE", "UNSUPPLIED", "WEATHER", "ClassicBot", "Combat", "Counter",
    "Fate", "Game", "Loss", "Outcome", "Path", "Retreat", "able_to_attack", "advance_after",
    "advance_hexes", "advance_into", "advance_length", "after_combat", "all_shifts", "allowance",
    "announce", "apply_result", "arrival_hexes", "arrive", "attack", "attack_range",
    "attack_strength", "attack_total", "attackable", "attacker_offers", "automaton", "bare_odds",
    "best_ways", "by_lead", "cancel_arrival", "check_supply", "checked_sides", "choose_place",
    "choose_table", "column", "combat_for", "combat_units", "commit_support", "consult_table",
    "cornered", "defence_strength", "defence_total", "deploy", "deployments", "destination_offers",
    "destinations", "disorder", "eliminate", "emptied", "enforce_stacking", "entry", "entry_area",
    "every_way", "excess_units", "exchange", "exerting_against", "exerting_zones", "exits",
    "exposed", "fall_back", "farther_hexes", "fight", "final_result", "forecast", "forget_retreats",
    "give_order", "go", "goes_at_once", "ground_given", "halting_hexes", "has_room", "has_way",
    "hindering", "in_supply", "interruption", "is_allowed", "is_doomed", "is_in_zone", "is_locked",
    "joined_by", "judge", "launch", "limit_for", "load", "locks_units", "log_attack", "log_score",
    "lose_step", "lose_steps", "lose_strength", "loss_chooser", "make_advance", "may_attack",
    "may_exert", "may_halt", "may_split", "may_stop", "minimum_move", "mobility", "modifiers",
    "move", "move_unit", "mover_offers", "movers", "moves_in_secret", "moving_side", "must_advance",
    "must_attack", "needs_supply", "next_arrival", "next_deployment", "next_hexes", "obligation",
    "on_entering", "open_hexes", "open_targets", "open_to_supply", "outright_result",
    "outright_winner", "overstacked", "overstacks_to_settle", "owner", "past_zones", "paths",
    "pay_penalty", "pay_steps", "penalty", "place", "places_in_secret", "preferring",
    "printed_attack", "printed_defence", "printed_strength", "reach", "read_outcome", "ready_units",
    "rear", "recover", "remove_excess", "replace_step", "replacement_steps", "resolve_declared",
    "result_for", "results_table", "retreat", "retreat_chooser", "retreat_force", "retreat_groups",
    "retreat_hexes", "retreat_length", "retreat_of", "retreat_ways", "roads", "roll_dice",
    "roll_result", "room", "sampled_forecast", "schedule", "score", "scores", "set_up",
    "set_up_hexes", "set_up_order", "set_weather", "shifts", "smallest_first", "stack_size",
    "stacking_delta", "stacking_limit", "stacks", "standard_shift", "standing", "steps",
    "stop_if_won", "stops_moves", "suffer", "supplied_hexes", "supply_sources", "support_for",
    "support_strength", "supporters", "surrender", "survivors", "take_hexes", "take_loss",
    "takes_losses", "takes_room", "target_offers", "targets_in_contact", "touches", "trace_supply",
    "travel", "turn_track", "unopposed_zones", "verdict", "with_origins", "with_room", "with_trait",
    "zone_cost", "zone_kind", "zone_of", "zones_against", "zones_for",
]  # fmt: skip
