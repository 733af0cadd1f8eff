"""Crusader: Eighth Army's offensive of November and December 1941, at battalion scale."""

from pathlib import Path

from hexwar_core.api import GameDefinition, hookimpl, stock

from . import fog, movement, results, sequence, supply, table, victory, zones
from .components import load
from .counters import SIDES
from .ground import victory_hexes
from .hints import CrusaderPlayer
from .invariants import invariants
from .options import CrusaderOptions
from .reference import reference
from .units import TRAITS
from .variants import VARIANTS


@hookimpl
def hexwar_game() -> GameDefinition:
    return GameDefinition(
        name="crusader_scs",
        title="Crusader: North Africa, November 1941",
        about=(
            "An unofficial implementation of Crusader (Standard Combat Series, The Gamers). The "
            "game's own rules, order of battle and reinforcements follow its rulebook and errata. "
            "The map, the counters' values and the series rules are reconstructed, so results here "
            "are not facts about the boxed game."
        ),
        sides=SIDES,
        scenarios=("campaign", "nov23", "nov25", "nov29", "small"),
        sequence=sequence.SEQUENCE,
        load=load,
        parts=[
            zones.ZONES,
            zones.STACKING,
            movement.MOVEMENT,
            supply.SUPPLY,
            table.COMBAT,
            results.LOSSES,
            results.RETREAT,
            results.ADVANCE,
            victory.VICTORY,
        ],
        traits=TRAITS,
        data=Path(__file__).parent / "data",
        options=CrusaderOptions,
        provenance="rulebook",
        no_rule={
            "1.0c": "the map's colours do not affect play",
            "1.1": "the scale",
            "1.4f": "a unit's type has no special effect",
        },
        prepare=sequence.prepare,
        secrets=fog.secrets,
        status=victory.status,
        objectives=victory_hexes,
        invariants=invariants,
        reference=reference,
        jitter={"counters.csv": ("attack", "defence", "reduced_attack", "reduced_defence")},
        variants=VARIANTS,
        former_defaults={"tobruk_trace_off_road": True},
        former_steps={
            "Movement/move_or_overrun": "Movement/move",
            "Exploitation/exploit": "Exploitation/move",
        },
        former_keys={
            "phase:acted": [stock.SELECTED, stock.COMMITTED],
            "phase:struck": [stock.ATTACKED],
        },
        bots={"heuristic": CrusaderPlayer},
        search_nodes=4000,
    )
