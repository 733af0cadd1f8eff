"""The rules of one loaded game: which there are, and the code that runs for each."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from hexwar_core.engine.rules import RuleInfo, rule_info
from hexwar_core.errors import HexwarError, NotApplicable, located, unknown
from hexwar_core.plugin import scenario_rules
from hexwar_core.plugin.assembly import Assembly
from hexwar_core.plugin.patches import (
    Change,
    changes_of,
    full_name,
    patch_sequence,
    patched,
)
from hexwar_core.plugin.shared_rules import SHARED, reached_from
from hexwar_core.plugin.switching_off import switched_off
from hexwar_core.plugin.variants import Variant
from hexwar_core.rules.deployment import set_up
from hexwar_core.rules.parts import Function, info_of
from hexwar_core.rules.victory import judge


class Rulebook:
    """An assembled game with its variants applied.

    From the inside out, a rule is its part's version or a replacement, then the game's own
    wrappers, and then the variants' wrappers.

    Attributes:
        ledger: The numbered rules of the game, its donors and its variants.
        every: Those, and then the shared rules.
        changes: The variants' patches to rules.
        own_changes: The game's own local rules and patches.
        table: The code that runs in place of each rule's own function.
        patched: The functions that a patch has changed.
        sequence: The sequence of play.
    """

    def __init__(self, assembly: Assembly, variants: Sequence[Variant]) -> None:
        self._assembly, definition = assembly, assembly.definition
        values = [*assembly.declared, *(value for each in variants for value in each.declares)]
        # A variant or a game that imports a shared rule does not make it one of its own.
        own = [info for value in values if (info := rule_info(value)) and info not in SHARED]
        stock = [info for value in definition.declares if (info := rule_info(value))]
        self.ledger = list(dict.fromkeys([*stock, *own, *assembly.lent]))
        self.every = list(dict.fromkeys([*self.ledger, *SHARED]))
        own_patches = [(definition.name, patch) for patch in definition.patches]
        files = [variant.name for variant in variants if variant.scenario]
        own_patches += [(files[0], patch) for patch in scenario_rules.PATCHES] if files else []
        if not files and assembly.parts:
            own_patches += [(each.name, scenario_rules.move) for each in variants if each.position]
        patches = [(variant.name, patch) for variant in variants for patch in variant.patches]
        local, self.changes = changes_of(own_patches, self._find), changes_of(patches, self._find)
        self.changes += [change for each in variants for change in self._switching_off(each)]
        self.table = patched(assembly.table, assembly.local_rules, local, self.changes)
        self.own_changes = [*assembly.local_rules, *local]
        self.patched = {change.rule.function for change in (*local, *self.changes)}
        sequence = patch_sequence(patch_sequence(definition.sequence, own_patches), patches)
        self.sequence = definition.bookkeeping(sequence)
        for variant in variants:
            self._require_effect(variant)

    @property
    def direct_table(self) -> dict[Function, Function]:
        """The table with one call saved wherever an override is itself a numbered rule."""
        table = dict(self.table)
        for shared, code in self.table.items():
            if (own := rule_info(code)) and getattr(code, "__wrapped__", None) is own.function:
                table[shared] = self.table.get(own.function, own.function)
        return table

    @cached_property
    def in_use(self) -> set[Function]:
        """The functions of all the rules that play can come to call."""
        game = self._assembly.definition
        roots = [self.sequence, game.prepare, game.status, game.score, game.traits, game.automata]
        return {info.function for info in reached_from(roots, self.table)}

    @cached_property
    def displaced(self) -> dict[RuleInfo, str]:
        """The rules that only a part which has been put aside used, each with its slot."""
        aside = self._assembly.displaced.items()
        return {info: slot for info, slot in aside if info.function not in self.in_use}

    @property
    def in_force(self) -> list[RuleInfo]:
        """The ledger, without the rules that a borrowed part has displaced."""
        loans, displaced = self._assembly.loans, self.displaced
        return [
            info
            for info in self.ledger
            if info not in displaced and not (info in SHARED and info.slot in loans)
        ]

    def _switching_off(self, variant: Variant) -> Iterator[Change]:
        """A replacement for every function of each rule that a variant switches off."""
        game, own = self._assembly.host.name, map(rule_info, self._assembly.table.values())
        needed = {*SHARED, *own}
        for id in variant.off:
            if not (rules := [info for info in self.every if id in (info.id, full_name(info))]):
                raise HexwarError(unknown("rule", id, [info.id for info in self.ledger], game))
            for info in rules:
                with located(f'Variant "{variant.name}"'):
                    yield Change(variant.name, switched_off(info, info in needed), info, False)

    def _find(self, target: str) -> RuleInfo | None:
        """The rule that a patch names, or `None` if it names another game's."""
        assembly = self._assembly
        game, _, name = target.rpartition("/")
        if game and game != assembly.host.name:
            name = target
            if game not in {loan.donor.name for loan in assembly.loans.values()}:
                if game not in assembly.other_games:
                    raise HexwarError(unknown("game", game, assembly.other_games))
                return None
        for rules in (self.ledger, SHARED):
            found = [info for info in rules if name in (info.id, full_name(info))]
            if len({info.function for info in found}) > 1:
                choices = ", ".join(map(full_name, found))
                raise HexwarError(f"rule {name} has several parts. Name one: {choices}.")
            if found:
                return found[0]
        if game and game != assembly.host.name:
            return None  # the donor's rule may belong to a part that it has not lent
        rules = self.every if assembly.parts else self.ledger
        names = [full_name(info) if ":" in name else info.id for info in rules]
        raise HexwarError(unknown("rule", name, dict.fromkeys(names), assembly.host.name))

    def _require_effect(self, variant: Variant) -> None:
        """Refuse a patch that could never run, so that it is not taken for one that did nothing."""
        assembly = self._assembly
        start = f'The variant "{variant.name}" does not apply to {assembly.host.name}'
        changes = [change for change in self.changes if change.source == variant.name]
        if not changes and variant.patches and all(map(callable, variant.patches)):
            raise NotApplicable(f"{start}: it patches only the rules of other games.")
        for step in (set_up, judge) if variant.scenario else ():
            if info_of(step).function not in self.in_use:
                raise NotApplicable(
                    f'The scenario "{variant.name}" cannot be played: {assembly.host.name} does '
                    f"not use the step stock.{step.__name__}."
                )
        for info in (change.rule for change in changes):
            if slot := self.displaced.get(info):
                donor = assembly.loans[slot].donor.name
                raise NotApplicable(f"{start}: its rule {info.id} has given way to {donor}'s.")
            if info in SHARED and info.function not in self.in_use:
                raise NotApplicable(f"{start}: the game never uses the rule {info.id}.")
