"""Every mechanism by its name in a game file, and reading those that a file names."""

from collections.abc import Mapping
from typing import Any

from hexwar_core.data.text import validate
from hexwar_core.errors import DataError, unknown
from hexwar_core.gamefile.mechanisms import (
    activation,
    advance,
    combat,
    movement,
    ranged,
    reinforcements,
    stacking,
    units,
    victory,
    zones,
)  # fmt: skip
from hexwar_core.gamefile.mechanisms.base import Mechanism
from hexwar_core.gamefile.settings import Settings

CATALOGUE: dict[str, type[Mechanism]] = {
    "movement.stop": movement.Stop,
    "movement.whole_move": movement.WholeMove,
    "movement.closed": movement.Closed,
    "movement.pace": movement.Pace,
    "zoc.none": zones.NoZone,
    "zoc.ignored": zones.Ignored,
    "zoc.frontal": zones.Frontal,
    "zoc.deep": zones.Deep,
    "zoc.no_direct_steps": zones.NoDirectSteps,
    "stacking.more": stacking.More,
    "stacking.fewer": stacking.Fewer,
    "combat.bombardment": ranged.Bombardment,
    "combat.line_of_sight": ranged.LineOfSight,
    "combat.best_cover": combat.BestCover,
    "combat.bonus": combat.Bonus,
    "combat.leadership": combat.Leadership,
    "combat.other_table": combat.OtherTable,
    "advance.forced": advance.Forced,
    "advance.defender": advance.Defender,
    "advance.pursuit": advance.Pursuit,
    "advance.limit": advance.Limit,
    "advance.only_into": advance.OnlyInto,
    "reinforcements.entry_cost": reinforcements.EntryCost,
    "reinforcements.hold_back": reinforcements.HoldBack,
    "reinforcements.divert": reinforcements.Divert,
    "units.command": units.Command,
    "units.state": units.State,
    "victory.line": victory.Line,
    "victory.area": victory.Area,
    "victory.exit_bonus": victory.ExitBonus,
    "victory.ratio": victory.Ratio,
    "activation.initiative": activation.Initiative,
    "activation.chits": activation.Chits,
    "activation.alternation": activation.Alternation,
}
"""In the order in which they wrap each other, from the inside."""


def read_mechanisms(settings: Settings, file: object) -> list[Mechanism]:
    """Those that a game file names. Each has its own `rule` as its id, or else its name."""
    named: Mapping[str, list[Any]] = settings._mechanisms
    for name in named.keys() - CATALOGUE.keys():
        section = name.partition(".")[0]
        own = getattr(type(getattr(settings, section, None)), "model_fields", ())
        known = [*(f"{section}.{key}" for key in own), *(n for n in CATALOGUE if section in n)]
        raise DataError(f"{file}: {unknown('key', name, known)}")
    found: dict[str, Mechanism] = {}
    for name, kind in CATALOGUE.items():
        for number, table in enumerate(named.get(name, ()), 1):
            place = name + f" #{number}" * (len(named[name]) > 1)
            mechanism = validate(kind, table, f"{file}, [{place}]")
            mechanism._name = name
            mechanism._id = mechanism.rule or name + f".{number}" * (number > 1)
            if found.setdefault(mechanism._id, mechanism) is not mechanism:
                raise DataError(
                    f"{file}: [{found[mechanism._id]._name}] and [{place}] both have rule = "
                    f'"{mechanism._id}". Give each its own number.'
                )
    return list(found.values())
