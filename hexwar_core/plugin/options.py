"""Options: a pydantic model for each game, and the standard ones that mean the same in all."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from hexwar_core.errors import HexwarError, NotApplicable, unknown
from hexwar_core.rules.dice.tables import Rounding
from hexwar_core.rules.zones import ZoneKind


class OptionGroup(BaseModel):
    """Options that share the part of their name before a dot."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


Group = TypeVar("Group", bound=OptionGroup)


class CombatOptions(OptionGroup):
    """`combat.shift`. A game declares it as `combat: CombatOptions = CombatOptions()`."""

    shift: int = Field(0, ge=-10, le=10, description="Notches in the attacker's favour")


class OddsOptions(OptionGroup):
    """`odds.rounding`."""

    rounding: Rounding = Field("down", description="How a ratio becomes a column")


class ZocOptions(OptionGroup):
    """`zoc.kind`."""

    kind: ZoneKind = Field("rigid", description="What an enemy zone of control does to a move")


class StackingOptions(OptionGroup):
    """`stacking.delta`."""

    delta: int = Field(0, ge=-10, le=10, description="Added to the stacking limit")


class SupplyOptions(OptionGroup):
    """`supply.enabled`."""

    enabled: bool = Field(True, description="Whether units can be out of supply")


class FogOptions(OptionGroup):
    """`fog.enabled`."""

    enabled: bool = Field(False, description="Whether enemy units can be hidden")


class TurnsOptions(OptionGroup):
    """`turns.delta`, which the core applies to every scenario."""

    delta: int = Field(0, ge=-100, le=100, description="Added to the scenario's last turn")


class Options(OptionGroup):
    """The base of a game's options.

    A game adds its own fields, and each standard group that its rules honour, under the standard
    name. Setting a standard option that a game does not declare is refused as not applicable.
    """

    turns: TurnsOptions = TurnsOptions()


def extended(model: type[Group], fields: Mapping[str, Any]) -> type[Group]:
    """A model of options with more fields, each given as a type and a default."""
    # It has no source, and pydantic would search every module for the docstrings of one.
    config = {"use_attribute_docstrings": False}
    return create_model(model.__name__, __base__=model, __cls_kwargs__=config, **fields)


STANDARD_OPTIONS = (
    "combat.shift", "odds.rounding", "zoc.kind", "stacking.delta", "supply.enabled", "fog.enabled",
    "turns.delta",
)  # fmt: skip


def flatten(options: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted names."""
    flat: dict[str, Any] = {}
    for name, value in options.items():
        nested = isinstance(value, Mapping)
        flat |= flatten(value, f"{prefix}{name}.") if nested else {f"{prefix}{name}": value}
    return flat


def describe(options: BaseModel, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Each option's dotted name, value and description."""
    for name, info in type(options).model_fields.items():
        value = getattr(options, name)
        if isinstance(value, BaseModel):
            yield from describe(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value, info.description or ""


def settle(
    model: type[Options], settings: Mapping[str, Any], game: str, excuses: Mapping[str, str]
) -> Options:
    """The game's options with these dotted settings, which may be text, applied.

    `excuses` says why each of some options does not apply.
    """
    values = model().model_dump()
    known = flatten(values)
    for name, value in settings.items():
        if name in excuses or (name not in known and name in STANDARD_OPTIONS):
            why = excuses.get(name, "the game has no such rule")
            raise NotApplicable(f'The option "{name}" does not apply to {game}: {why}.')
        if name not in known:
            raise HexwarError(unknown("option", name, known, game))
        *groups, last = name.split(".")
        table = values
        for group in groups:
            table = table[group]
        table[last] = value
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        name, value = ".".join(map(str, problem["loc"])), problem["input"]
        is_word = problem["type"] == "literal_error" and isinstance(value, str)
        if is_word and name in settings and value != value.lower():
            return settle(model, {**settings, name: value.lower()}, game, excuses)
        cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "It should")
        raise HexwarError(
            f'The option "{name}" of {game} cannot be "{value}". {cause.rstrip(".")}.'
        ) from None
