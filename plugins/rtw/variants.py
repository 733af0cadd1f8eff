"""Named variants: one of options, one of data and one of code."""

from hexwar_core.api import Edit, Variant, replace_rule

from .battle import Party, attacker_fires_first
from .components import Game


@replace_rule(attacker_fires_first)
def always_first(game: Game, attacker: Party, defender: Party) -> bool:
    return True


VARIANTS = [
    Variant(
        "as_printed",
        "Cavalry is demoralized first, as in example 15.3, and a letter exposes only its own class",
        options={"demoralise": "cavalry_first", "class_cascade": False},
    ),
    Variant(
        "swift_mobilization",
        "10 CF may try to leave a holding area each turn, not 5",
        edits=[Edit(file="numbers.csv", row="exit_limit", set={"value": "10"})],
    ),
    Variant("elan", "The attacker always has Tactical Superiority", patches=[always_first]),
]
