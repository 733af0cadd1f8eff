"""The settings `rules.SLOT=DONOR`: finding each donor, and assembling the host with its parts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.errors import HexwarError, NotApplicable, located, unknown
from hexwar_core.gamefile.definition import STOCK_FILE
from hexwar_core.loader import game_paths
from hexwar_core.loader.registry import INSTALLED, STOCK, Found, Registry
from hexwar_core.plugin.assembly import Assembly, Loan, System
from hexwar_core.rules.parts import SLOTS

Sources: TypeAlias = Sequence[tuple[str, Mapping[str, Any]]]
"""Settings by dotted name, each lot with words for where it comes from."""

_PREFIX = "rules."


def is_loan(option: str) -> bool:
    return option.startswith(_PREFIX)


def is_path(donor: object, registry: Registry) -> bool:
    """Whether a donor is named by its path, and so is code that the user must choose to run."""
    return str(donor).removeprefix(INSTALLED) not in (STOCK, *registry.games, *registry.donors)


def portable(settings: Mapping[str, Any], registry: Registry) -> dict[str, Any]:
    """Settings that another process can load, with each donor's path made absolute."""
    return {
        option: Path(value).resolve()
        if is_loan(option) and is_path(value, registry) and Path(value).exists()
        else value
        for option, value in settings.items()
    }


def find_system(donor: str) -> System:
    """The rules of `stock`, of an installed game or donor, or of the game at a path."""
    registry = Registry()
    if donor == STOCK:
        return System(*registry.find(Path(STOCK_FILE)))
    if donor in registry.donors:
        return System(*registry.donors[donor])
    names = [STOCK, *registry.games, *registry.donors, *registry.broken]
    if donor.removeprefix(INSTALLED) not in names and not game_paths.looks_like_path(donor):
        advice = " ".join(registry.broken.values()) or "A game's path starts with ./"
        raise HexwarError(f"{unknown('donor', donor, names)} {advice}")
    return System(*registry.find(donor))


def lender(donor: str, slot: str, chain: tuple[str, ...] = ()) -> System:
    """The game whose part fills a slot of `donor`: itself, unless it borrows that part in turn."""
    system = find_system(donor)
    if donor in chain:
        raise HexwarError(f"The {slot} part is borrowed in a circle: {', '.join(chain)}.")
    onward = system.definition.borrows.get(slot)
    return lender(onward, slot, (*chain, donor)) if onward else system


def agreed(sources: Sources) -> dict[str, Any]:
    """All the settings together, if no two lots give one option different values."""
    found: dict[str, tuple[Any, str]] = {}
    for source, settings in sources:
        for option, value in settings.items():
            first, earlier = found.setdefault(option, (value, source))
            if first != value:
                raise HexwarError(
                    f'The option "{option}" clashes: {earlier} sets it to {first}, and {source} '
                    f"to {value}."
                )
    return {option: value for option, (value, _) in found.items()}


def _is_same(one: System, other: System) -> bool:
    return (one.name, one.definition.data) == (other.name, other.definition.data)


def assemble(registry: Registry, game: Found, sources: Sources) -> Assembly:
    """A game with the parts that it borrows by default, and those that the settings ask for."""
    host, usual, loans = System(*game), game.definition.borrows, []
    lots = [(s, {k: str(v).strip() for k, v in lot.items() if is_loan(k)}) for s, lot in sources]
    given = {option.removeprefix(_PREFIX): donor for option, donor in agreed(lots).items()}
    asked = {**usual, **given}
    for slot, donor in asked.items():
        if slot not in SLOTS:
            raise HexwarError(f"{_PREFIX}{slot}: {unknown('slot', slot, SLOTS)}")
        with located(f"{_PREFIX}{slot}"):
            is_own = donor == host.name and donor not in registry.games
            system = host if is_own else lender(donor, slot)
        if not _is_same(system, host):
            # A record or a report does not give away the folders of the machine that made it.
            name = f"./{Path(donor).resolve().name}" if is_path(donor, registry) else donor
            asked[slot] = name.removeprefix(INSTALLED)
            loans.append(Loan(asked[slot], system, slot))
        elif slot in host.parts:
            asked[slot] = host.name
        else:
            raise NotApplicable(f"{host.name} has no {slot} rules.")
    borrowed = {loan.slot for loan in loans} | usual.keys()
    changed = {
        slot: asked[slot] for slot in borrowed if given.get(slot) not in (None, usual.get(slot))
    }
    assembly = Assembly(host, loans, {_PREFIX + slot: changed[slot] for slot in sorted(changed)})
    assembly.other_games = [*registry.games, *registry.donors]
    return assembly
