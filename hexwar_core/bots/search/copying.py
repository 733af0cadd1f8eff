"""Copying a bot with its plans, and asking one that may have been led off them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from hexwar_core.engine.actions import Action
from hexwar_core.engine.view import View

T = TypeVar("T")

_STOCK = "hexwar_core.classic."


def twin(bot: T) -> T:
    """A copy with plans of its own. It shares the game's things, and attributes named `lasting`."""
    if not getattr(bot, "remembers", True):
        return bot
    copied: T = _copy(bot, {})
    return copied


def _copy(value: Any, made: dict[int, Any]) -> Any:
    kind = type(value)
    if kind is list:
        return [_copy(item, made) for item in value]
    if kind is set:
        return value.copy()
    if isinstance(value, dict):
        copied = value.copy()
        for key, item in value.items():
            copied[key] = _copy(item, made)
        return copied
    if id(value) not in made:
        if not hasattr(value, "__dict__") or (made and not _holds_plans(value)):
            return value
        copied = made[id(value)] = object.__new__(kind)
        lasting = getattr(kind, "lasting", ())
        for name, item in vars(value).items():
            vars(copied)[name] = item if name in lasting else _copy(item, made)
    return made[id(value)]


def _holds_plans(value: object) -> bool:
    """Whether this is a changeable object of a plugin's."""
    module, dataclass = type(value).__module__, getattr(value, "__dataclass_params__", None)
    if module.startswith("hexwar_core.") and not module.startswith(_STOCK):
        return False
    plain = type(value).__new__ is object.__new__ and not callable(value)
    return plain and not (dataclass and dataclass.frozen)


def keep_lasting(bots: Mapping[str, Any], twins: Mapping[str, Any]) -> None:
    """Take over what the twins worked out for good, so that the next ones need not."""
    for side, bot in bots.items():
        for name in getattr(bot, "lasting", ()):
            if getattr(bot, name, None) is None:
                setattr(bot, name, getattr(twins[side], name, None))


def advice(bot: Any, view: View) -> Action:
    """The bot's choice. A plan that another's move has spoilt gives way to the last action."""
    actions = view.legal_actions()
    try:
        choice = view._ruleset._book.read(bot.choose(view, actions))
    except Exception:
        return actions[-1]
    return actions.find(choice.verb, choice.argument) or actions[-1]
