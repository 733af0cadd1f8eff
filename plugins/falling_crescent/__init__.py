"""Falling Crescent: the British and Arab offensive in Palestine, September and October 1918."""

from pathlib import Path

from hexwar_core.api import GameDefinition, hookimpl

from . import fog, inspection, setup, victory
from .casualties import LOSSES
from .components import load
from .counters import ARAB, BRITISH, TURKISH
from .hints import CrescentPlayer
from .movement import MOVEMENT
from .options import CrescentOptions
from .places import STAGING
from .retreats import ADVANCE, RETREAT_PART
from .sequence import SEQUENCE
from .stacking import STACKING
from .supply import SUPPLY
from .tables import COMBAT
from .units import TRAITS
from .variants import VARIANTS
from .victory import VICTORY
from .zones import ZONES


def _teams(options: CrescentOptions) -> list[tuple[str, ...]]:
    return [(BRITISH, ARAB) if options.players == 3 else (BRITISH,), (TURKISH,)]


@hookimpl
def hexwar_game() -> GameDefinition:
    return GameDefinition(
        name="falling_crescent",
        title="Falling Crescent: Palestine, 1918",
        about=(
            "An unofficial implementation of Falling Crescent (Compass Games). Its rules follow "
            "the rulebook. The map, the counters, the charts and most of the cards are "
            "reconstructed, so results here are not facts about the boxed game."
        ),
        sides=(BRITISH, TURKISH),
        teams=_teams,
        scenarios=(
            "campaign",
            "campaign_alternate",
            "campaign_modified",
            "campaign_free",
            "samakh",
            "without_lawrence",
            "lawrence_alone",
            "damascus",
            "small",
        ),
        sequence=SEQUENCE,
        load=load,
        parts=[ZONES, STACKING, MOVEMENT, SUPPLY, COMBAT, LOSSES, RETREAT_PART, ADVANCE, VICTORY],
        traits=TRAITS,
        data=Path(__file__).parent / "data",
        options=CrescentOptions,
        provenance="rulebook",
        no_rule={
            "4.4": "a heading",
            "10.2.1": "the colours of Turkish and German cards",
            "10.2.2": "the colours of British and French cards",
            "10.2.3": "the colour of Arab cards",
            "10.3": "a heading",
            "12.0": "an introduction to the scenarios",
            **dict.fromkeys(("12.1", "12.2", "12.3", "12.4"), "a scenario's title"),
            **dict.fromkeys(
                ("12.1.2", "12.2.2", "12.3.2", "12.4.2"), "its turns, in scenarios.csv"
            ),
        },
        prepare=setup.prepare,
        staging=STAGING,
        secrets=fog.secrets,
        status=victory.status,
        objectives=lambda game: game.board.regions["damascus"],
        invariants=inspection.invariants,
        reference=inspection.reference,
        jitter={"counters.csv": ("strength", "reduced")},
        variants=VARIANTS,
        former_steps={
            "Set-up/place_next": "Set-up/set_up",
            "Infantry movement/move_unit": "Infantry movement/move",
            "Cavalry movement/move_unit": "Cavalry movement/move",
            "Cavalry movement/enforce_cavalry_stacking": "Cavalry movement/enforce_stacking",
            "Movement/move_unit": "Movement/move",
        },
        bots={"heuristic": CrescentPlayer},
    )
