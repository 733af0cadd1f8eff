"""Systems side by side: what each part says, and which hosts can borrow it."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from hexwar_core.loader.borrowing import find_system, lender
from hexwar_core.plugin.assembly import System, misfit
from hexwar_core.plugin.options import flatten
from hexwar_core.plugin.shared_rules import SHARED
from hexwar_core.rules.parts import SLOTS, info_of

_CORE = "hexwar_core."


class Fit(NamedTuple):
    """One borrowing. `reason` says why it does not fit, or else what of it would never apply."""

    slot: str
    donor: str
    host: str
    fits: bool
    reason: str


class Systems:
    """Some games and donors, each named as `rules.SLOT` would name it."""

    def __init__(self, games: Sequence[str]) -> None:
        self._hosts = {game: find_system(game) for game in games}
        self.names = [system.name for system in self._hosts.values()]

    def _filling(self, game: str, slot: str) -> System:
        """The system whose part a game plays with, which is another's if it borrows one."""
        own = self._hosts[game]
        return lender(game, slot) if slot in own.definition.borrows else own

    def rules(self, slot: str) -> dict[str, list[str]]:
        """By game, the rules of its part for a slot: each one's title and id."""
        return {
            own.name: _titles(self._filling(game, slot), slot) for game, own in self._hosts.items()
        }

    def fits(self) -> Iterator[Fit]:
        pairs = [pair for pair in permutations(self._hosts, 2) if self._hosts[pair[1]].is_game]
        for slot in SLOTS:
            for given, taker in pairs:
                donor, host = self._filling(given, slot), self._hosts[taker]
                why = misfit(host, donor, slot)
                reason = why or _never_applies(host, donor, slot)
                yield Fit(slot, self._hosts[given].name, host.name, not why, reason)


def _titles(system: System, slot: str) -> list[str]:
    if (part := system.parts.get(slot)) is None:
        return []
    rules = system.rules_of(slot) or [info_of(part.rule)]
    if part.about:  # a game file's words leave out only what the game's own Python adds
        is_stock = info_of(part.rule) in SHARED
        rules = [r for r in rules if is_stock and not r.function.__module__.startswith(_CORE)]
    titles = [*filter(None, [part.about]), *(f"{info.title} ({info.id})" for info in rules)]
    defaults = flatten(part.options().model_dump()) if part.options else {}
    return titles + [f"{key} is {value}" for key, value in defaults.items() if "." in key]


def _never_applies(host: System, donor: System, slot: str) -> str:
    traits = donor.parts[slot].traits.items()
    idle = [effect for trait, effect in traits if trait not in host.definition.traits]
    return "; ".join(idle)
