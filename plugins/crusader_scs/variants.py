"""Named variants: one of options, one of data and one of code."""

from hexwar_core.api import Edit, Hex, Variant, replace_rule

from .components import Game
from .counters import Counter
from .reinforcements import reconstitute


@replace_rule(reconstitute)
async def stay_dead(game: Game, unit: Counter, lost_in: Hex) -> None:
    """A destroyed unit is simply gone."""


VARIANTS = [
    Variant(
        "no_german_edge",
        "German units return reduced, like everybody else",
        options={"german_full_strength": False},
    ),
    Variant(
        "strong_88s",
        "The two Flak battalions defend at 9, not 6",
        edits=[Edit(file="counters.csv", row={"type": "flak"}, set={"defence": "9"})],
    ),
    Variant("no_reconstitution", "Units destroyed in play never return", patches=[stay_dead]),
]
