"""Named variants: one of options, one of data and one of code."""

from crusader_scs.components import Game
from crusader_scs.counters import Counter
from crusader_scs.reinforcements import reconstitute
from hexwar_core.api import Edit, Hex, Variant, replace_rule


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
