"""Parts: a game's rules for one subject, in a form that another game can borrow.

A *slot* is a subject, such as retreat. Each has a shared procedure, which calls small shared rules.
A game's *part* for a slot is its overrides of that slot's rules. A shared rule that has no slot
says something about the game being played, the *host*, so an override of it is never lent.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeAlias, cast

from typing_extensions import TypeVar

from hexwar_core.engine.play import Play
from hexwar_core.engine.rules import Provenance, RuleInfo, rule_info
from hexwar_core.errors import HexwarError, unknown

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
Data = TypeVar("Data", default=None)
Settings = TypeVar("Settings", default=object)
Function: TypeAlias = Callable[..., Any]

Game: TypeAlias = Play[Any]
"""The game in play, as a shared rule receives it. An override may name its own types."""

AnyGame: TypeAlias = Play[Any, object, object]
"""The game in play, as a part sees it. A type checker then refuses its own game's charts."""

SLOTS = (
    "zones", "stacking", "movement", "supply", "combat", "losses", "retreat", "advance", "victory",
)  # fmt: skip

OVERRIDES, LOCAL = "hexwar_overrides", "hexwar_local"
"""The attributes in which a marked function holds the rule that it changes."""


@dataclass(frozen=True, eq=False)
class Part(Generic[Data, Settings]):
    """Says that a game has a slot. Its overrides of that slot's rules are found by themselves.

    Attributes:
        slot: One of `SLOTS`.
        rule: The rule that sums the part up, and that the slot's shared rules cite.
        about: What it does, for `hexwar parts`. By default, the titles of its rules.
        load: Reads the part's own data, such as its table, from the folder of its own game.
        options: The group of options that its rules read. They go wherever the part goes.
        traits: The traits that it asks about, each with what never happens in a host without it.
        needs: The host's rules that it cannot do without, each in a few words.
        wrappers: Functions marked with `local_rule` that go wherever the part goes.
        not_lent: Why no other game can borrow it.
        not_borrowed: Why its own game cannot play with another in its place.
    """

    slot: str
    rule: Function
    _: KW_ONLY
    about: str = ""
    load: Callable[[Any], Data] | None = None
    options: type[Settings] | None = None
    traits: Mapping[str, str] = field(default_factory=dict)
    needs: Mapping[Function, str] = field(default_factory=dict)
    wrappers: Sequence[Function] = ()
    not_lent: str = ""
    not_borrowed: str = ""

    def __post_init__(self) -> None:
        if self.slot not in SLOTS:
            raise HexwarError(unknown("slot", self.slot, SLOTS))
        info_of(self.rule)

    def data(self, game: Game) -> Data:
        """What `load` returned."""
        data: Data = game._ruleset._part_data[self.rule]
        return data

    def settings(self, game: Game) -> Settings:
        """The options in force, typed as the part's own."""
        options: Settings = game.options
        return options


def info_of(rule: Function) -> RuleInfo:
    if (info := rule_info(rule)) is None:
        raise HexwarError(f"{getattr(rule, '__name__', rule)} is not a rule.")
    return info


def override(shared: Callable[P, R]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Mark a function as a game's own version of a shared rule. It takes the same arguments.

    Put `@rule` under it to give the rulebook's number, which the log then cites.
    """
    info_of(shared)

    def mark(function: Callable[P, R]) -> Callable[P, R]:
        setattr(function, OVERRIDES, shared)
        return function

    return mark


def local_rule(rule: Function) -> Callable[[F], F]:
    """Mark a function as a wrapper that stays with its game, whichever part is in the slot.

    It receives the inner rule, and then that rule's own arguments.
    """
    info_of(rule)

    def mark(function: F) -> F:
        setattr(function, LOCAL, rule)
        return function

    return mark


def numbered(
    shared: Callable[P, R],
    id: str,
    title: str,
    *,
    provenance: Provenance | None = None,
    ruling: str = "",
) -> Callable[P, R]:
    """A shared rule that a game uses as it is, under its own rulebook's number."""

    @wraps(shared)
    def alias(*args: Any, **kwargs: Any) -> Any:
        return shared(*args, **kwargs)

    info = replace(info_of(shared), id=id, title=title, provenance=provenance, ruling=ruling)
    alias.__dict__.update({"rule": info, OVERRIDES: shared})
    return cast("Callable[P, R]", alias)


def cite(game: Game, rule: Function) -> str:
    """The id by which this game knows a rule: its own number, or `donor/id` if it is borrowed."""
    info: RuleInfo = rule.rule  # type: ignore[attr-defined]
    return game._ruleset._citations.get(info.function, info.id)


def is_borrowed(game: Game, slot: str) -> bool:
    """Whether another game's part fills a slot."""
    return slot in game._ruleset.borrowed


def is_patched(game: Game, rule: Function) -> bool:
    """Whether a patch wraps or replaces a rule, so that a shortcut past that rule is unsafe."""
    return info_of(rule).function in game._ruleset._patched
