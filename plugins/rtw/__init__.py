"""The Russo-Turkish War of 1877-78, in the Balkans and the Caucasus."""

from pathlib import Path

from hexwar_core.api import (
    GameDefinition,
    InOrder,
    Phase,
    PlayerTurns,
    Repeat,
    Turns,
    hookimpl,
    stock,
)

from . import aftermath, control, fire, inspection, markers, movement, setup, supply, will
from .combat import combat
from .components import Game, load, opening
from .counters import RUSSIA, SIDES
from .hints import WarPlayer
from .mobilization import mobilize
from .morale import TRAITS
from .operations import refresh
from .options import VARIANTS, WarOptions
from .politics import choose_opening_marker, play_marker, roll_for_marker
from .reorganization import reorganize, roll_recovery
from .supply import roll_attrition, waste_away
from .will import war_weariness


def opens_with_a_marker(game: Game) -> list[str]:
    return [RUSSIA] if opening(game).opening_marker else []


SEQUENCE = InOrder(
    Phase("Set-up", stock.set_up),
    PlayerTurns(
        Phase("Opening", choose_opening_marker, Repeat(play_marker)), order=opens_with_a_marker
    ),
    Turns(
        PlayerTurns(
            Phase("Political", war_weariness, roll_for_marker, Repeat(play_marker)),
            Phase("Mobilization", Repeat(mobilize)),
            Phase("Reorganization", refresh, Repeat(reorganize), roll_recovery),
            Phase("Movement", Repeat(stock.move)),
            Phase("Combat", Repeat(combat)),
            Phase("Attrition", roll_attrition, Repeat(waste_away)),
        )
    ),
    Phase("Victory", stock.judge),
)


@hookimpl
def hexwar_game() -> GameDefinition:
    return GameDefinition(
        name="rtw",
        title="The Russo-Turkish War, 1877-78",
        about=(
            "An unofficial game built on the published errata of The Russo-Turkish War. The "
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
        staging=setup.STAGING,
        secrets=setup.secrets,
        status=inspection.status,
        invariants=inspection.invariants,
        reference=setup.reference,
        jitter={"counters.csv": ("cf",)},
        variants=VARIANTS,
        former_steps={"Movement/move_force": "Movement/move"},
        former_keys={"phase:moved": [stock.SELECTED], "phase:attacked": [stock.COMMITTED]},
        bots={"heuristic": WarPlayer},
    )
