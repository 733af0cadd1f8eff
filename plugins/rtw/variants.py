"""Named variants: one of options, one of data and one of code."""

from typing import Any

from hexwar_core.api import AnyGame, Edit, Variant, replace_rule

from .fire import attacker_fires_first


@replace_rule(attacker_fires_first)
def always_first(game: AnyGame, combat: Any) -> bool:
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
