"""Assembling a game from parts: its own, and those that it borrows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from types import ModuleType
from typing import Any, TypeGuard

from hexwar_core.data.folder import DataFolder
from hexwar_core.engine.actions import Verb
from hexwar_core.engine.rules import RuleInfo, rule_info
from hexwar_core.errors import HexwarError, NotApplicable, unknown
from hexwar_core.plugin import options as standard
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.importing import top_level, with_submodules
from hexwar_core.plugin.patches import Change, check_signature
from hexwar_core.plugin.shared_rules import SHARED, reached_from
from hexwar_core.rules import combat, victory
from hexwar_core.rules.parts import LOCAL, OVERRIDES, Function, Part, info_of
from hexwar_core.rules.units import TRAITS

_STANDARD: dict[str, tuple[str, type[standard.OptionGroup], str]] = {
    "zoc": ("zones", standard.ZocOptions, "zoc.kind"),
    "stacking": ("stacking", standard.StackingOptions, "stacking.delta"),
    "supply": ("supply", standard.SupplyOptions, "supply.enabled"),
    "combat": ("combat", standard.CombatOptions, "combat.shift"),
    "odds": ("combat", standard.OddsOptions, "odds.rounding"),
}
"""The standard groups of options, each with the slot that brings it and its option's name."""


class System:
    """One game's rules as its plugin declares them, whether it is played or only lends.

    Attributes:
        is_game: False for a `donor`, which has only the rules that it lists.
        parts: Its parts, by slot.
        overrides: Its version of each shared rule that it changes or numbers, by the shared
            function. One in its own modules takes the place of one in `declares`.
    """

    def __init__(self, definition: GameDefinition, module: ModuleType) -> None:
        self.definition, self.module, self.name = definition, module, definition.name
        self.is_game = bool(definition.sides)
        own = list(top_level(module)) if self.is_game else []
        self.declared = [*definition.declares, *own]
        self.parts = {part.slot: part for part in definition.parts}
        self.overrides = self._overrides(definition.declares) | self._overrides(own)
        for trait in definition.traits.keys() - TRAITS:
            raise HexwarError(f"{self.name}: {unknown('trait', trait, TRAITS)}")

    def _overrides(self, values: Iterable[Any]) -> dict[Function, Function]:
        found: dict[Function, Function] = {}
        for value in (each for each in values if callable(each) and hasattr(each, OVERRIDES)):
            shared = info_of(getattr(value, OVERRIDES))
            if found.setdefault(shared.function, value) is not value:
                both = f"{found[shared.function].__name__} and {value.__name__}"
                raise HexwarError(f"{self.name} overrides rule {shared.id} twice: in {both}.")
            check_signature(value, shared, wraps=False)
        return found

    def in_slot(self, slot: str) -> dict[Function, Function]:
        """The overrides of one slot's rules or, for `""`, of the host's."""
        return {
            function: own
            for function, own in self.overrides.items()
            if info_of(getattr(own, OVERRIDES)).slot == slot
        }

    def rules_of(self, slot: str) -> list[RuleInfo]:
        """The game's own numbered rules that one of its parts uses, its main rule first."""
        functions = [
            self.parts[slot].rule,
            *self.in_slot(slot).values(),
            *self.parts[slot].wrappers,
        ]
        # The search stops at the shared rules, which another game's overrides would answer.
        reached = reached_from(functions, {info.function: _nothing for info in SHARED})
        infos = [*filter(None, map(rule_info, functions)), *reached]
        return [info for info in dict.fromkeys(infos) if info not in SHARED]

    def verbs(self, slot: str) -> list[Verb]:
        """The verbs in the modules that hold one of its parts."""
        homes = {each.__module__ for each in self.in_slot(slot).values()}
        modules = [each for each in with_submodules(self.module) if each.__name__ in homes]
        return [v for each in modules for v in vars(each).values() if isinstance(v, Verb)]


def _nothing() -> None:
    pass


@dataclass(frozen=True)
class Loan:
    """One slot filled by another game's part. `given` is the donor as the user named it."""

    given: str
    donor: System
    slot: str

    @property
    def part(self) -> Part[Any, Any]:
        return self.donor.parts[self.slot]


def misfit(host: System, donor: System, slot: str) -> str:
    """Why a host cannot play with a donor's part, or nothing if it can."""
    for game in (host, donor):
        if slot not in game.parts:
            return f"{game.name} has no {slot} rules"
    own, lent = host.parts[slot], donor.parts[slot]
    if lent.not_lent:
        return f"the {slot} part of {donor.name} cannot be lent: {lent.not_lent}"
    if own.not_borrowed:
        return f"{host.name} must keep its own {slot} part: {own.not_borrowed}"
    for rule, what in lent.needs.items():
        if info_of(rule).function not in host.overrides:
            return f"the {slot} part of {donor.name} needs {what}, which {host.name} does not give"
    return ""


class Assembly:
    """A host with a part in each of its slots.

    Attributes:
        definition: The host's, with what its parts supply filled in.
        table: The implementation of each shared rule that a game overrides.
        local_rules: The host's wrappers, which hold under any part.
        citations: The id that the log gives each rule, where that is not the rule's own.
        lent: The donors' numbered rules, with ids such as `rtw/17.3`.
        displaced: The host's numbered rules that belong to parts which it has put aside.
        options: The model of the options.
        excuses: Why each of some options does not apply.
        settings: The settings `rules.SLOT` that differ from the host's usual ones.
        other_games: The installed games, whose rules a patch may name.
    """

    def __init__(self, host: System, loans: Sequence[Loan], settings: dict[str, str]) -> None:
        self.host, self.loans, self.settings = host, {each.slot: each for each in loans}, settings
        for loan in loans:
            if why := misfit(host, loan.donor, loan.slot):
                raise NotApplicable(
                    f"{host.name} cannot play with rules.{loan.slot}={loan.given}: {why}."
                )
        self.parts = host.parts | {loan.slot: loan.part for loan in loans}
        self.definition = _completed(host.definition)
        self.declared = [
            *host.declared,
            *(v for each in loans for v in each.donor.verbs(each.slot)),
        ]
        self.table: dict[Function, Function] = {}
        self.citations: dict[Function, str] = {}
        self.lent: list[RuleInfo] = []
        for slot in ("", *self.parts):
            self._fill(slot)
        self.displaced = {info: slot for slot in self.loans for info in host.rules_of(slot)}
        wrappers = [*(w for part in self.parts.values() for w in part.wrappers), *host.declared]
        self.local_rules = [
            Change(host.name, value, info_of(getattr(value, LOCAL)), wraps=True)
            for value in dict.fromkeys(filter(_is_local, wrappers))
        ]
        for change in self.local_rules:
            check_signature(change.function, change.rule, wraps=True)
        self.other_games: Sequence[str] = ()
        self.excuses: dict[str, str] = {}
        self.options = self._options()

    def _fill(self, slot: str) -> None:
        loan = self.loans.get(slot)
        system, prefix = (loan.donor, f"{loan.donor.name}/") if loan else (self.host, "")
        if slot:
            main = info_of(self.parts[slot].rule)
            for info in (each for each in SHARED if each.slot == slot):
                self.citations[info.function] = prefix + (info if main in SHARED else main).id
        for function, own in system.in_slot(slot).items():
            info_or_none = rule_info(own)
            if info_or_none is None or info_or_none.function is not function:
                self.table[function] = own
            if info_or_none is not None:
                self.citations[function] = prefix + info_or_none.id
        if loan:
            origin = loan.donor.definition.provenance
            cited = [each for each in SHARED if each.slot == slot and main in SHARED]
            for info in (*loan.donor.rules_of(slot), *cited):
                self.citations.setdefault(info.function, prefix + info.id)
                provenance = info.provenance or origin
                self.lent.append(replace(info, id=prefix + info.id, provenance=provenance))

    def _options(self) -> type[standard.Options]:
        """The host's options, with those of its parts. A borrowed part brings its own defaults."""
        model, name = self.definition.options, self.host.name
        own = _fields(self.host.parts.values())
        lent, used = (
            _fields(each.part for each in self.loans.values()),
            _fields(self.parts.values()),
        )
        for key in lent.keys() & model.model_fields - own.keys() - _STANDARD.keys():
            raise HexwarError(f'A borrowed part has an option "{key}", and so has {name}.')
        fields = {key: field for key, field in own.items() if key not in model.model_fields} | lent
        for group, (slot, kind, option) in _STANDARD.items():
            is_new = group not in fields and group not in model.model_fields
            is_wanted = option not in self.definition.not_applicable or (
                slot in self.loans and group != "odds"
            )
            if slot in self.parts and is_new and is_wanted:
                fields[group] = (kind, kind())
        model = standard.extended(model, fields) if fields else model
        known = standard.flatten(model().model_dump())
        self.excuses = {
            k: why for k, why in self.definition.not_applicable.items() if k not in known
        }
        for slot, loan in self.loans.items():
            idle = _fields([self.host.parts[slot]]).keys() - used.keys()
            why = f"it belongs to the game's own {slot} part, and {loan.donor.name}'s is in use"
            self.excuses |= {key: why for key in known if key.partition(".")[0] in idle}
        return model

    def load_parts(self, data: DataFolder) -> tuple[dict[Function, Any], list[str]]:
        """Each part's data, and the fingerprint of each borrowed part's."""
        loaded = {p.rule: p.load(data) for p in self.host.parts.values() if p.load is not None}
        fingerprints = []
        for slot, loan in sorted(self.loans.items()):
            folder = DataFolder(loan.donor.definition.data)
            if loan.part.load is not None:
                loaded[loan.part.rule] = loan.part.load(folder)
            fingerprints.append(f"{slot} {loan.donor.name} {folder.finish()}")
        return loaded, fingerprints


def _is_local(value: object) -> TypeGuard[Function]:
    return callable(value) and hasattr(value, LOCAL)


def _fields(parts: Iterable[Part[Any, Any]]) -> dict[str, Any]:
    models = [part.options for part in parts if part.options is not None]
    return {key: (f.annotation, f) for model in models for key, f in model.model_fields.items()}


def _completed(definition: GameDefinition) -> GameDefinition:
    slots = {part.slot for part in definition.parts}
    return replace(
        definition,
        odds=definition.odds or (combat.bare_odds if "combat" in slots else None),
        score=definition.score or (victory.scores if "victory" in slots else None),
    )


def with_borrowed_data(fingerprint: str, borrowed: Sequence[str]) -> str:
    """A game's fingerprint, with those of the data that its borrowed parts read."""
    text = " ".join([fingerprint, *borrowed])
    return blake2b(text.encode(), digest_size=8).hexdigest() if borrowed else fingerprint
