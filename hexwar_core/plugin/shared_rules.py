"""The list of shared rules, and finding which rules some code can come to call."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dis import get_instructions
from functools import cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from hexwar_core.engine.rules import RuleInfo, rule_info
from hexwar_core.engine.sequence import Node
from hexwar_core.rules import (
    advance,
    attacks,
    battle,
    combat,
    deployment,
    ground,
    losses,
    movement,
    retreat,
    stacking,
    supply,
    units,
    victory,
    zones,
)
from hexwar_core.rules.parts import info_of

_Table = Mapping[Callable[..., Any], Callable[..., Any]]

_MODULES = (
    units, ground, deployment, zones, stacking, movement, supply, attacks, battle, combat, losses,
    retreat, advance, victory,
)  # fmt: skip

SHARED_RULES = list(
    dict.fromkeys(value for each in _MODULES for value in vars(each).values() if rule_info(value))
)
"""Every shared rule."""

SHARED = dict.fromkeys(map(info_of, SHARED_RULES))

PROCEDURES = {
    "zones": info_of(zones.past_zones),
    "stacking": info_of(stacking.limit_for),
    "movement": info_of(movement.move_unit),
    "supply": info_of(supply.trace_supply),
    "combat": info_of(combat.roll_result),
    "losses": info_of(losses.take_loss),
    "retreat": info_of(retreat.retreat_force),
    "advance": info_of(advance.advance_length),
    "victory": info_of(victory.judge),
}
"""For each slot, a rule that is called whenever the slot comes into play."""


def reached_from(roots: Iterable[object], table: _Table) -> list[RuleInfo]:
    """The rules that some code names, and those that their implementations in `table` name."""
    return list(filter(None, map(rule_info, reachable(roots, table))))


def reachable(roots: Iterable[object], table: _Table) -> Iterator[object]:
    """Every value that some code or data names, however indirectly, with rules as in `table`."""
    waiting = list(roots)
    # The values keep each object alive, so that its id is not given to another.
    seen: dict[int, object] = {}
    while waiting:
        if id(value := waiting.pop()) not in seen:
            yield seen.setdefault(id(value), value)
            if info := rule_info(value):
                waiting.append(table.get(info.function, info.function))
            else:
                waiting.extend(_named_by(value))


def _named_by(value: object) -> Iterator[object]:
    if isinstance(value, tuple | list):
        yield from value
    elif isinstance(value, dict):
        yield from value.values()
    elif isinstance(value, partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, property | MethodType):
        yield value.fget if isinstance(value, property) else value.__func__
    elif isinstance(value, FunctionType):
        yield getattr(value, "__wrapped__", None)
        if _may_call_rules(value.__globals__.get("__name__", "")):
            yield from _globals_of(value)
    elif isinstance(value, type):
        yield [vars(each).copy() for each in value.__mro__ if _may_call_rules(each.__module__)]
    elif isinstance(value, Node) or _may_call_rules(type(value).__module__):
        yield from (type(value), getattr(value, "__dict__", None))


def _globals_of(function: FunctionType) -> Iterator[object]:
    for name, *attributes in _names(function.__code__):
        value = function.__globals__.get(name)
        for attribute in attributes:
            value = vars(value).get(attribute) if isinstance(value, ModuleType) else value
        yield value
    yield function.__defaults__
    yield [cell.cell_contents for cell in function.__closure__ or ()]


@cache
def _names(code: CodeType) -> list[list[str]]:
    """Each global name that some code reads, with the attributes that it then takes."""
    names: list[list[str]] = []
    last: list[str] = []
    for instruction in get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            names.append(last := [instruction.argval])
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            last.append(instruction.argval)
        elif instruction.opname != "EXTENDED_ARG":
            last = []
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return names + [name for each in inner for name in _names(each)]


def _may_call_rules(module: str) -> bool:
    package, _, rest = module.partition(".")
    if package == "hexwar_core":
        return rest.startswith(("rules", "gamefile", "plugin.house_rules"))
    return package not in sys.stdlib_module_names and package not in ("pydantic", "numpy")
