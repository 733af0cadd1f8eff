"""From a game file and its sheets to the components."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import reduce
from math import lcm
from operator import and_

from hexwar_core.data import limits
from hexwar_core.data.charts import read_table
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.maps import place_or_zone
from hexwar_core.data.sheets import read_each
from hexwar_core.engine.chance import Dice, dice
from hexwar_core.engine.pieces import Scenario
from hexwar_core.errors import DataError, located, unknown
from hexwar_core.gamefile.columns import NOTHING
from hexwar_core.gamefile.combat_part import Table
from hexwar_core.gamefile.components import Charts, Counter, Plan
from hexwar_core.gamefile.counters import read_counters, read_forces
from hexwar_core.gamefile.mechanisms.base import Mechanism
from hexwar_core.gamefile.mechanisms.checks import check_mechanisms
from hexwar_core.gamefile.settings import (
    CombatSettings,
    PhaseSettings,
    ScenarioSettings,
    Settings,
    Terrain,
)
from hexwar_core.gamefile.terrain import mobilities, read_chart, read_map, zoc_reach
from hexwar_core.grid.board import Board, HexSet
from hexwar_core.plugin.definition import Components
from hexwar_core.rules.deployment import smallest_first
from hexwar_core.rules.outcomes import read_outcome


class _Zones(dict[str, HexSet]):
    """Each zone that the files name, by its text."""

    def __init__(self, board: Board, file: str) -> None:
        self._board, self._file = board, file

    def read(self, text: str) -> HexSet:
        if text not in self:
            self[text] = place_or_zone(self._board, text)
        return self[text]

    def read_all(self, key: str, texts: Iterable[str]) -> HexSet:
        hexes = self._board.none
        with located(f'{self._file}: "{key}"', DataError):
            for text in filter(None, texts):
                hexes |= self.read(text)
        return hexes


def _require(file: str, what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise DataError(f"{file}: {unknown(what, name, filter(None, known))}")


def read_combat(data: DataFolder, combat: CombatSettings, file: str) -> Table:
    meanings = {code.strip().upper(): meaning for code, meaning in combat.results.items()}
    for code, meaning in meanings.items():
        with located(f'{file}: "combat.results.{code}"', DataError):
            read_outcome(meaning)
    count, sides, less = re.split("[d-]", f"{combat.dice}-0")[:3]
    rolled = dice(int(count or 1), int(sides))
    dashes = set(NOTHING) - {"NE", *meanings}
    cells = read_table(
        data,
        combat.file,
        Dice({face - int(less): n for face, n in zip(rolled.faces, rolled.weights, strict=True)}),
        "odds" if combat.by == "odds" else "totals",
        lambda text: read_outcome("-" if text.upper() in dashes else text, meanings),
        roll=combat.roll,
        prefix=combat.prefix,
    )
    sheet = data._sheets[combat.file]
    named = re.search(r"\b(\d?)d(\d+)", sheet.headings[sheet.columns["roll"]].casefold())
    if named and (named[1] or "1", named[2]) != (count or "1", sides):
        raise DataError(f'{sheet.name} heads its rolls {named[0]}. Set that as "combat.dice".')
    if combat.rounding != "down" and re.search(r":[\d.]+-", " ".join(cells.headings)):
        raise DataError(f'{sheet.name} has a column for several odds, so rounding must be "down".')
    places = [(row, heading) for row in sheet for heading in sheet.headings_beside("roll")]
    if "" not in meanings and any(row[heading].upper() in NOTHING[1:] for row, heading in places):
        read_each(places, lambda place: place[0].text(place[1]))  # so a blank is a gap
    return Table(combat, cells)


def _check_names(
    file: str, settings: Settings, chart: Mapping[str, Terrain], types: Collection[str]
) -> None:
    routes = [name for name, each in chart.items() if each.kind == "route"]
    for phase in settings.phase:
        _require(f'{file}: "phase.types"', "unit type", phase.types, types)
        _require(f'{file}: "phase.along"', "route", phase.along, routes)
    for trait, named in settings.traits.items():
        _require(f'{file}: "traits.{trait}"', "unit type", named, types)
    for way in settings.exit:
        _require(f'{file}: "exit.types"', "unit type", way.types, types)
    if settings.supply:
        _require(f'{file}: "supply.along"', "route", settings.supply.along, routes)
    # A chart may price a type that this army lacks, so only a likely misspelling is refused.
    priced = dict.fromkeys(type for terrain in chart.values() for type in terrain.move_for)
    special = [type for type in priced if get_close_matches(type, set(types) - set(priced), 1, 0.8)]
    _require(file if settings.terrain else settings.map.chart, "unit type", special, types)


def _check_points(
    file: str, settings: Settings, chart: Mapping[str, Terrain], units: Iterable[Counter]
) -> None:
    """A search for paths counts in the largest fraction of a point that divides every cost."""
    costs = [cost for each in chart.values() for cost in (each.move, *each.move_for.values())]
    prices = [cost for cost in (*costs, settings.zoc.cost) if cost]
    printed = max(unit.move for unit in units)
    most = max(max(printed, phase.points or 0) * phase.allowance for phase in settings.phases)
    weathers = settings.weather.effects.values() if settings.weather else ()
    most *= max([1, *(effect.move for effect in weathers)])
    most *= max(1, settings.supply.move if settings.supply else 1)
    most, scale = max([most, *prices]), lcm(*(price.denominator for price in prices))
    if most * scale > limits.TICKS:
        raise DataError(
            f"{file}: movement of up to {int(most):,} points, in steps of 1/{scale:,} of a point, "
            f"is more than {limits.TICKS:,} steps, which is hexwar's limit. Look for a mistyped "
            'allowance or cost, and write a cost such as 0.3333333 as "1/3".'
        )


def read_components(
    data: DataFolder, settings: Settings, file: str, mechanisms: Sequence[Mechanism], own: object
) -> Components:
    chart = read_chart(data, settings)
    board, units = read_map(data, settings, chart), read_counters(data, settings)
    types = sorted({unit.type for unit in units})
    _check_names(file, settings, chart, types)
    _check_points(file, settings, chart, units)
    supply = settings.supply
    networks = {(), *(tuple(each.along) for each in (supply, *settings.phase) if each)}
    mobility = mobilities(board, settings, chart, types, networks)
    zones = _Zones(board, file)
    zones.read_all("supply.sources", supply.sources.values() if supply else ())
    zones.read_all("replacement.where", (each.where for each in settings.replacement))
    zones.read_all("automaton.goal", [settings.automaton.goal] if settings.automaton else [])
    zones.read_all("exit.where", (each.where for each in settings.exit))

    def passable(unit: Counter) -> HexSet:
        return mobility[unit.type, ()].passable

    def plan(scenario: ScenarioSettings) -> Plan:
        setup, arrivals = read_forces(data, scenario, board, units, zones.read, passable)
        if arrivals and all(phase.kind != "reinforcement" for phase in settings.phases):
            raise DataError(f"{file}: {arrivals[0].unit.name} needs a reinforcement phase.")
        victory = scenario.victory or settings.victory
        contested = zones.read_all("objective.where", (each.where for each in victory.objective))
        contested |= zones.read_all("condition.holds", (each.holds for each in victory.condition))
        for each in victory.condition:
            if each.count and each.count > len(zones[each.holds]):
                raise DataError(f'{file}: "{each.holds}" has fewer than {each.count} hexes.')
        return Plan(smallest_first(setup), arrivals, victory, contested)

    # Each of `[tables]` is read as if it were the one in `[combat]`.
    tables = {k: settings.combat.model_copy(update=dict(v)) for k, v in settings.tables.items()}
    charts = Charts(
        settings=settings,
        terrain=chart,
        table=read_combat(data, settings.combat, file),
        mobility=mobility,
        zoc_reach=zoc_reach(board, chart),
        zones=zones,
        phases={"": PhaseSettings(kind="movement")} | {p.title: p for p in settings.phases},
        plans={scenario.name: plan(scenario) for scenario in settings.scenarios},
        tables={name: read_combat(data, each, file) for name, each in tables.items()},
        longest_range=max(unit.range for unit in units),
        own=own,
    )
    check_mechanisms(file, mechanisms, charts, units, zones.read)
    # A map marks this region, whatever the scenario.
    if shared := reduce(and_, (each.contested for each in charts.plans.values())):
        board.regions.setdefault("objectives", shared)
    scenarios = [
        Scenario(
            name=each.name,
            title=each.title,
            first_turn=each.first_turn,
            last_turn=each.last_turn or settings.turns,
        )
        for each in settings.scenarios
    ]
    return Components(board=board, units=units, scenarios=scenarios, charts=charts)
