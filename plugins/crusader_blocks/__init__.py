"""Shaizar 1111: a running skirmish between Crusaders and Seljuk Turks, with cards and blocks."""

from pathlib import Path

from hexwar_core.api import GameDefinition, hookimpl, stock

from . import (
    baseline,
    blows,
    command,
    ground,
    hands,
    inspection,
    losses,
    momentum,
    movement,
    reference,
    victory,
)
from .components import load
from .hints import BlockPlayer
from .options import NOT_APPLICABLE, BlockOptions
from .pieces import SIDES, is_leader, is_mounted
from .sequence import SEQUENCE
from .variants import VARIANTS


@hookimpl
def hexwar_game() -> GameDefinition:
    return GameDefinition(
        name="crusader_blocks",
        title="Shaizar 1111: a block battle",
        about=(
            "An unofficial implementation of a scenario for Commands & Colors: Medieval and its "
            "Crusades expansion (GMT Games). The scenario's special rules follow its sheet. The "
            "map, the armies, most of the deck and much of the base system are reconstructed, so "
            "results here are not facts about the boxed game."
        ),
        sides=SIDES,
        scenarios=("shaizar", "small"),
        sequence=SEQUENCE,
        search_nodes=1000,
        load=load,
        parts=[
            ground.STACKING,
            movement.MOVEMENT,
            blows.COMBAT,
            losses.LOSSES,
            baseline.RETREAT,
            momentum.ADVANCE,
            victory.VICTORY,
        ],
        traits={
            "cavalry": lambda game: game.such_that(is_mounted),
            "fast": lambda game: game.such_that(is_mounted),
            "leaders": lambda game: game.such_that(is_leader),
        },
        data=Path(__file__).parent / "data",
        options=BlockOptions,
        provenance="reconstructed",
        not_applicable=NOT_APPLICABLE,
        prepare=command.prepare,
        secrets=hands.secrets,
        status=inspection.status,
        invariants=inspection.invariants,
        reference=reference.engagement,
        jitter={"troops.csv": ("melee", "move", "move_and_fight", "retreat")},
        variants=VARIANTS,
        former_defaults={"evade_off_map": "roll_and_refill"},
        former_steps={"Set-up/war_council": "War council/war_council"},
        former_keys={"phase:halted": [stock.SELECTED]},
        bots={"heuristic": BlockPlayer},
    )
