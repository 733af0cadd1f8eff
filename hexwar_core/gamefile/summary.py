"""A game file's settings in a wargamer's words, for `hexwar parts`."""

from collections.abc import Sequence

from hexwar_core.engine.formatting import say
from hexwar_core.gamefile.mechanisms.base import Mechanism
from hexwar_core.gamefile.settings import Settings

_ZONES = {"barred": "never into", "step": "paying a step for", "free": "ignoring"}
_TRAPPED = {"destroyed": "is destroyed", "steps": "pays a step for each hex that it falls short"}


def in_words(settings: Settings, mechanisms: Sequence[Mechanism]) -> dict[str, str]:
    """What the stock part in each slot does with these settings."""
    combat, retreat, supply = settings.combat, settings.retreat, settings.supply
    line = "of any length" if supply is None or supply.range is None else f"of {supply.range} hexes"
    routes = f", and then by {' or '.join(supply.along)}" if supply and supply.along else ""
    words = {
        "zones": f"Every unit has a zone. A fluid one costs {say(settings.zoc.cost)} more",
        "stacking": f"The limit of {settings.stacking.by} in a hex is {settings.stacking.limit}",
        "movement": "Units move one at a time, by the cheapest path"
        + ", and can always move one hex" * settings.movement.minimum,
        "supply": f"A line {line}{routes} runs to a source, clear of enemy units and zones",
        "combat": f"{combat.dice} on a table by {combat.by}. Both sides take losses, then retreat",
        "losses": f"The {combat.loss_chooser} takes each step from any unit of the force",
        "retreat": f"Units retreat singly, always away, {_ZONES[retreat.zoc]} enemy zones. "
        f"A trapped unit {_TRAPPED[retreat.blocked]}"
        + ". Friends are displaced"
        * retreat.displace,
        "advance": f"Attackers may advance {combat.advance} hex{'es' * (combat.advance != 1)}",
        "victory": "Conditions win outright, and otherwise the lead in points decides",
    }
    for each in mechanisms:
        section = each._name.partition(".")[0].replace("zoc", "zones")
        if section in words and each.title not in words[section]:
            words[section] += f". {each.title}" + " (at home only)" * (not each.travels)
    return words
