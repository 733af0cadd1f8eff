"""The Russo-Turkish War of 1877-78, in the Balkans and the Caucasus."""

from pathlib import Path

from hexwar_core.api import GameDefinition, hookimpl, stock

from . import aftermath, control, fire, inspection, markers, movement, setup, supply, will
from .bot import WarBot
from .components import load
from .counters import SIDES
from .morale import TRAITS
from .options import WarOptions
from .reference import reference
from .sequence import SEQUENCE
from .staging import STAGING
from .variants import VARIANTS


@hookimpl
def hexwar_game() -> GameDefinition:
    return GameDefinition(
        name="rtw",
        title="The Russo-Turkish War, 1877-78",
        about=(
            "An unofficial game built on the published errata of The Russo-Turkish War. The 32 "
            "rules that the errata fix are followed. All the rest is a reconstruction, not the "
            "published game: the maps, counters, tables, most markers and every rule whose id "
            'starts with "base". Results here are not facts about the boxed game.'
        ),
        sides=SIDES,
        scenarios=("campaign", "caucasus", "plevna", "small"),
        sequence=SEQUENCE,
        load=load,
        parts=[
            control.ZONES,
            control.STACKING,
            movement.MOVEMENT,
            supply.SUPPLY,
            markers.COMBAT,
            fire.LOSSES,
            aftermath.RETREAT,
            aftermath.ADVANCE,
            will.VICTORY,
        ],
        traits=TRAITS,
        data=Path(__file__).parent / "data",
        options=WarOptions,
        provenance="reconstructed",
        not_applicable={
            "odds.rounding": "a loss is a percentage of the firer's CF, with no odds to round",
            "stacking.delta": "stacking is free, so there is no limit to move (see stacking_limit)",
        },
        prepare=setup.prepare,
        staging=STAGING,
        secrets=setup.secrets,
        status=inspection.status,
        invariants=inspection.invariants,
        reference=reference,
        jitter={"counters.csv": ("cf",)},
        variants=VARIANTS,
        former_steps={"Movement/move_force": "Movement/move"},
        former_keys={"phase:moved": [stock.SELECTED], "phase:attacked": [stock.COMMITTED]},
        bots={"heuristic": WarBot},
    )
