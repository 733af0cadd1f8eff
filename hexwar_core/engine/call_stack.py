"""Naming the rules on a call stack, to say where a game was stopped."""

from collections.abc import Iterable, Mapping
from inspect import unwrap
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from hexwar_core.engine.play import Play
from hexwar_core.engine.rules import rule_info

_MOST_NAMED = 3


def name_rules(calls: Iterable[tuple[FrameType, int]]) -> list[str]:
    """The game's own functions among these frames and lines, the innermost last."""
    names = [_name(frame.f_code, frame.f_globals, line) for frame, line in calls if _is_rule(frame)]
    return names[-_MOST_NAMED:]


def name_step(step: Any) -> list[str]:
    """As `name_rules`, for a step that is not running."""
    function = unwrap(step)
    if not isinstance(function, FunctionType) or not _is_games(function.__globals__):
        return []
    return [_name(function.__code__, function.__globals__, function.__code__.co_firstlineno)]


def _name(code: CodeType, module: Mapping[str, Any], line: int) -> str:
    """It reads like `in run (rule 2, race.py, line 35)`."""
    info = rule_info(module.get(code.co_name))
    number = f"rule {info.id}, " if info else ""
    return f"in {code.co_name} ({number}{Path(code.co_filename).name}, line {line})"


def _is_games(module: Mapping[str, Any]) -> bool:
    return bool(module.get("__name__", "hexwar_core").partition(".")[0] != "hexwar_core")


def _is_rule(frame: FrameType) -> bool:
    """Whether this is a function from outside hexwar that has the game in play at hand."""
    return _is_games(frame.f_globals) and any(isinstance(v, Play) for v in frame.f_locals.values())
