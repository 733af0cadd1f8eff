"""Named variants: one of options, one of data and one of code."""

from hexwar_core.api import Edit, Variant, replace_rule

from .components import Game
from .skirmish import skirmish_roll


@replace_rule(skirmish_roll)
async def no_roll(game: Game) -> None:
    """A turn is unrestricted unless the roll says otherwise."""


VARIANTS = [
    Variant(
        "literal_box",
        "A unit that evades off the map neither rolls nor refills, and each return costs a token",
        options={"evade_off_map": "literal", "reentry_cost": "per_unit"},
    ),
    Variant(
        "long_crossbows",
        "Crusader crossbowmen keep their range of 4",
        edits=[Edit(file="numbers.csv", row="crossbow_range", set={"value": "4"})],
    ),
    Variant("pitched_battle", "No skirmish roll: any ordered unit may melee", patches=[no_roll]),
]
