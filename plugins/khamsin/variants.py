"""Named variants: one of options, one of data and one of code."""

from hexwar_core.api import Edit, Variant, replace_rule

from .components import Game
from .counters import Piece
from .hearing import is_alert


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
