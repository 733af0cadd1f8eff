"""Checking the names that a game file's mechanisms and phases use, against its components."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from hexwar_core.data.sheets import heading_key
from hexwar_core.errors import DataError, HexwarError, located, unknown
from hexwar_core.gamefile.components import Charts, Counter
from hexwar_core.gamefile.mechanisms.activation import Stage
from hexwar_core.gamefile.mechanisms.base import Mechanism
from hexwar_core.gamefile.settings import Conditions

_KINDS = {
    "side": "side", "sides": "side", "plus": "side",
    "types": "unit type", "enemy_types": "unit type", "leaders": "unit type",
    "terrain": "hex terrain", "across": "hexside", "along": "route", "except_along": "route",
    "attacker_results": "result", "defender_results": "result", "table": "table",
    "weather": "weather", "option": "option", "scenarios": "scenario", "phases": "phase",
    "copies": "formation",
}  # fmt: skip
"""What the words under each key are."""
_ZONES = ("where", "start", "end")


def _known(charts: Charts, units: Sequence[Counter]) -> Mapping[str, Collection[str]]:
    settings, tables = charts.settings, [charts.table, *charts.tables.values()]
    switches = [name for name, each in settings.options.items() if isinstance(each.default, bool)]
    weathers = settings.weather.by_turn if settings.weather else ()
    return {
        "side": settings.sides,
        "unit type": {unit.type for unit in units},
        "hexside": [name for name, each in charts.terrain.items() if each.kind == "hexside"],
        "hex terrain": [name for name, each in charts.terrain.items() if each.kind == "hex"],
        "route": [name for name, each in charts.terrain.items() if each.kind == "route"],
        "result": {code for table in tables for code in table.codes()},
        "table": charts.tables.keys(),
        "weather": {kind for turn in weathers for kind in turn},
        "option": [*switches, *(f"not_{name}" for name in switches)],
        "scenario": charts.plans.keys(),
        "phase": [phase.title for phase in settings.phases],
        "formation": [*settings.sides, *(unit.formation for unit in units)],
    }


def _check(
    table: Conditions, known: Mapping[str, Collection[str]], zone: Callable[[str], object]
) -> None:
    for key, value in table:
        if key in _ZONES and isinstance(value, str):
            zone(value)
        elif key in _KINDS and isinstance(value, str | list | dict):
            choices = known[_KINDS[key]]
            for name in filter(None, [value] if isinstance(value, str) else value):
                if heading_key(name) not in map(heading_key, choices):
                    raise HexwarError(unknown(_KINDS[key], name, sorted(filter(None, choices))))


def check_mechanisms(
    file: str,
    mechanisms: Iterable[Mechanism],
    charts: Charts,
    units: Sequence[Counter],
    zone: Callable[[str], object],
) -> None:
    """Refuse a name that the game lacks, and a mechanism that no phase would ever use."""
    known, phases = _known(charts, units), charts.settings.phases
    tables: list[tuple[str, Conditions]] = [(f"[phase {each.title}]", each) for each in phases]
    tables += [(f"[{m._name}]" + f", rule {m._id}" * (m._id != m._name), m) for m in mechanisms]
    stages = {phase.stage for phase in phases}
    for place, table in tables:
        with located(f"{file}, {place}", DataError):
            _check(table, known, zone)
            if isinstance(table, Stage):
                if table.stage not in stages:
                    raise HexwarError(f'No phase is left for it with stage = "{table.stage}".')
                stages.remove(table.stage)
            if getattr(table, "recover", None) and all(p.kind != "recovery" for p in phases):
                raise HexwarError('"recover" needs a phase of the kind "recovery".')
