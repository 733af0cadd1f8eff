"""Forking a bot, so that a rollout cannot change the plans of the real one."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from hexwar_core.bots.toolkit import DistanceMap, ThreatMap
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.engine.situation import Situation
from hexwar_core.grid.board import Board
from hexwar_core.grid.mobility import Mobility
from hexwar_core.grid.sight import Sight
from hexwar_core.rules.dice.tables import ResultsTable

_SHARED = (
    Ruleset, Situation, Board, Mobility, Sight, ResultsTable, BaseModel, DistanceMap, ThreatMap,
)  # fmt: skip
"""The parts of a game that a bot may refer to. They hold none of its plans."""


def fork(bot: Any) -> Any:
    """A bot with plans of its own: what its method `fork` returns, or else a copy.

    A copy shares the game's parts and the attributes named in `lasting`.
    """
    if callable(getattr(bot, "fork", None)):
        return bot.fork()
    return _copy_object(bot, {}) if getattr(bot, "remembers", True) else bot


def _copy_object(value: Any, copies: dict[int, Any]) -> Any:
    if not hasattr(value, "__dict__"):
        return value
    copied = copies[id(value)] = object.__new__(type(value))
    lasting = getattr(type(value), "lasting", ())
    for name, item in vars(value).items():
        vars(copied)[name] = item if name in lasting else _copy(item, copies)
    return copied


def _copy(value: Any, copies: dict[int, Any]) -> Any:
    if type(value) is list:
        return [_copy(item, copies) for item in value]
    if type(value) is set:
        return value.copy()
    if isinstance(value, dict):
        copied = value.copy()
        for key, item in value.items():
            copied[key] = _copy(item, copies)
        return copied
    if id(value) in copies:
        return copies[id(value)]
    return _copy_object(value, copies) if _may_hold_plans(value) else value


def _may_hold_plans(value: object) -> bool:
    """Whether this is an ordinary mutable object, and no part of the game."""
    if type(value).__new__ is not object.__new__ or callable(value) or isinstance(value, _SHARED):
        return False
    dataclass = getattr(value, "__dataclass_params__", None)
    return not (dataclass and dataclass.frozen)


def share_caches(bots: Mapping[str, Any], forks: Mapping[str, Any]) -> None:
    """Give each bot the `lasting` attributes that its fork computed, so later forks have them."""
    for side, bot in bots.items():
        for name in getattr(bot, "lasting", ()):
            if getattr(bot, name, None) is None:
                setattr(bot, name, getattr(forks[side], name, None))
