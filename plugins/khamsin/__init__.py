"""Khamsin: a refereed fight for a desert town in a sandstorm, one vehicle or squad to a unit."""

from pathlib import Path

from hexwar_core.api import Edit, GameDefinition, Variant, hookimpl, replace_rule

from . import casualties, combat, legs, movement, referee, setup, victory
from .components import Game, load
from .counters import GUN, PINNED, SIDES, Piece
from .hearing import is_alert
from .hints.player import KhamsinPlayer
from .options import KhamsinOptions
from .sequence import SEQUENCE


@replace_rule(is_alert)
def never_alert(game: Game, unit: Piece) -> bool:
    """Engines are still heard, but the warning does not steady a crew's aim."""
    return False


VARIANTS = [
    Variant("flak", "The German column brings an 88", options={"flak": True}),
    Variant(
        "long_storm",
        "Visibility stays at 5 until contact turn 10",
        edits=[Edit(file="storm.csv", row="6", remove=True)],
    ),
    Variant("always_surprised", "Hearing does not cancel the REACT penalty", patches=[never_alert]),
]


@hookimpl
def hexwar_game() -> GameDefinition:
    return GameDefinition(
        name="khamsin",
        title="Khamsin: a day in the desert",
        about=(
            "An unofficial implementation of a refereed miniatures scenario, with the engine as "
            "referee. The rules numbered K are the scenario's own. The base rules (B), the table, "
            "the forces and their values are reconstructed, so results here are not facts about "
            "the scenario as it was played."
        ),
        sides=SIDES,
        scenarios=("relief", "small"),
        sequence=SEQUENCE,
        former_steps={"Close assault/close_assault": "Recovery/repair"},
        load=load,
        parts=[
            legs.STACKING,
            movement.MOVEMENT,
            combat.COMBAT,
            casualties.LOSSES,
            victory.VICTORY,
        ],
        traits={
            "guns": lambda game: game.group(unit for unit in game.counters if unit.kind == GUN),
            "disordered": lambda game: game.marked(PINNED),
        },
        data=Path(__file__).parent / "data",
        options=KhamsinOptions,
        provenance="reconstructed",
        not_applicable={
            "odds.rounding": "fire is rolled shot by shot, with no odds",
            "zoc.kind": "it has no zones of control; opportunity fire and REACT do their work",
            "supply.enabled": "it lasts a few minutes, and has no supply",
        },
        prepare=setup.prepare,
        staging=setup.STAGING,
        secrets=lambda options: referee.Referee(),
        status=referee.status,
        objectives=lambda game: game.board.set(game.scenario.victory_hexes) or game.charts.town,
        invariants=referee.invariants,
        reference=combat.reference,
        jitter={"types.csv": ("points", "hull_front", "turret_front", "side")},
        variants=VARIANTS,
        bots={"heuristic": KhamsinPlayer},
    )
