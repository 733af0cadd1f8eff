"""The code and data that a record was played with: noting them, finding them, comparing them."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from types import ModuleType
from typing import Any

from hexwar_core.errors import HexwarError
from hexwar_core.loader.borrowing import is_loan, is_path
from hexwar_core.loader.loading import load
from hexwar_core.loader.registry import INSTALLED, Registry
from hexwar_core.loader.stand_ins import with_stand_ins
from hexwar_core.plugin.code_digest import code_digest, core_digest, source_digest
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.options import flatten
from hexwar_core.plugin.variants import Variant, resolve
from hexwar_core.records.format import Record
from hexwar_core.records.schema import Line, PlayedWith, StoredVariant


def describe(game: Game, bots: Iterable[object]) -> Line:
    """The keys of `PlayedWith`, for a header or a `changed` line."""
    return {
        "installed": game._version is not None,
        "versions": versions(game),
        "variants": [_stored(game, variant) for variant in game.variants],
        "fingerprint": game.fingerprint,
        "own_data": game._data._override is not None,
        "code": _code_digests(game),
        "add_ons": add_ons(game, bots),
    }


def versions(game: Game) -> dict[str, str]:
    return {"hexwar": version("hexwar"), game.name: game._version or ""}


def add_ons(game: Game, bots: Iterable[object], metrics: Iterable[object] = ()) -> dict[str, str]:
    """By distribution, the version of each add-on that has a hand in some games."""
    named = game._named_variants
    own = [v.name for v in game.variants if v is named.get(v.name) or _has_named_code(game, v)]
    used = {"variant": own, "part": game.borrowed.values(), "bot": bots, "metric": metrics}
    used["scenario"] = [variant.name for variant in game.variants if variant.scenario]
    names = [(kind, name) for kind, each in used.items() for name in each if isinstance(name, str)]
    return game._add_ons([("game", game.name), *names])


def _has_named_code(game: Game, variant: Variant) -> bool:
    named = game._named_variants.get(variant.name)
    return named is not None and bool(named.patches) and named.patches == variant.patches


def _stored(game: Game, variant: Variant) -> Line:
    code = "installed" if _has_named_code(game, variant) else "given"
    files = {"scenario": variant.scenario, "position": variant.position}
    return {
        "name": variant.name,
        "edits": [edit.model_dump(exclude_defaults=True) for edit in variant.edits],
        "code": code if variant.patches else "none",
        **{key: file.model_dump(exclude_defaults=True) for key, file in files.items() if file},
        **({"off": list(variant.off)} if variant.off else {}),
    }


def game_path(game: Game) -> Path | None:
    """The file or the package that defines a game, unless it was made in memory."""
    source = game._recipe[1][1]
    if isinstance(source, Path):
        return source
    file = getattr(sys.modules.get(source), "__file__", None)
    return Path(file.removesuffix("__init__.py")) if file else None


def game_digest(path: Path | None) -> str:
    """A digest of the code at a game's path, and of the add-ons that may have changed the game."""
    # A game file has no code of its own, and the fingerprint covers it.
    own = [path] if path and (path.suffix == ".py" or (path / "__init__.py").is_file()) else []
    return " ".join(map(source_digest, [*own, *Registry().wrapper_files()]))


def donor_digests(game: Game) -> dict[str, str]:
    """A digest of the code of each game that lends a part."""
    donors = [loan.donor for loan in game._assembly.loans.values()]
    files = {donor.name: Path(getattr(donor.module, "__file__", None) or "") for donor in donors}
    return {
        f"donor {name}": source_digest(file) for name, file in files.items() if file.suffix == ".py"
    }


def _code_digests(game: Game) -> dict[str, str]:
    variants = {f"variant {v.name}": code_digest(*v.patches) for v in game.variants if v.patches}
    return {
        "hexwar": core_digest(),
        game.name: game_digest(game_path(game)),
        **variants,
        **donor_digests(game),
    }


def other_code(game: str, used: Iterable[str]) -> str:
    """Why a `game_digest` differs. An add-on that was used and is gone may have wrapped it."""
    registry = Registry()
    plugins = [each for each in registry.plugins if each.code]
    wrappers = {each.distribution for each in plugins if "hexwar_game" in registry.wrapped_by(each)}
    suspects = sorted(wrappers | {*used} - {each.distribution for each in plugins})
    cause = f" (perhaps through the add-on {' or '.join(suspects)})" if suspects else ""
    return f"other code of {game}{cause}"


def what_changed(record: Record, game: Game, parts: list[PlayedWith]) -> str:
    """A sentence on how these parts of a record were played differently, or nothing."""
    today, running = _code_digests(game), versions(game)

    def differences(then: PlayedWith) -> list[str]:
        data = ["other data"] if then.fingerprint != game.fingerprint else []
        releases = {
            name: f"{name} {was} (this is {running[name]})"
            for name, was in then.versions.items()
            if was and running.get(name) not in (None, "", was)
        }
        if then.code is None:
            return [*data, *({"hexwar": "an earlier release of hexwar"} | releases).values()]
        names = [name for name in then.code | today if then.code.get(name) != today.get(name)]
        if game.name in names:
            releases.setdefault(game.name, other_code(game.name, then.add_ons))
        return [*data, *(releases.get(name, f"other code of {name}") for name in names)]

    found = list(map(differences, parts))
    causes = " and ".join(dict.fromkeys(cause for each in found for cause in each))
    partly = "" if all(each == found[0] for each in found) else "partly "
    return causes and f"{record.path} was {partly}played with {causes}."


def game_of(
    record: Record,
    game: str | Path | ModuleType | None = None,
    variants: Iterable[str | Path | Variant] = (),
    data: str | Path | None = None,
    until: int | None = None,
) -> Game:
    """The game that a record was last played with. No path or module that it names is opened."""
    header, last, registry = record.header, record.played_with(until)[-1], Registry()
    if game is None and not last.installed:
        raise HexwarError(
            f"{record.path} was played with a copy of {header.game} that is not installed. "
            "Give its path again: to play as GAME, to replay with --game."
        )
    game, variants, data = with_stand_ins(game or INSTALLED + header.game, variants, data)
    definition, module = registry.find(game)
    if definition.name != header.game:
        raise HexwarError(f"{record.path} is a game of {header.game}, not of {definition.name}.")
    named = registry.offers(definition).by_name("variant")
    given = {v.name: v for v in (resolve(v, named, definition.name) for v in variants)}
    try:
        options = _with_donors(record, registry, [variant.options for variant in given.values()])
        chosen = [
            _variant(record, stored, given.pop(stored.name, None), named.get(stored.name))
            for stored in last.variants
        ]
    except HexwarError as error:
        for name in last.add_ons.keys() - {p.distribution for p in registry.plugins if p.code}:
            error.add_note(f"It used {name} {last.add_ons[name]}. Install that, or switch it on.")
        raise
    for name in (name for name in given if not is_loan(name)):
        raise HexwarError(f'{record.path} was not played with the variant "{name}".')
    loaded = load(module, chosen, options, data)
    if last.own_data and data is None and loaded.fingerprint != last.fingerprint:
        raise HexwarError(f"{record.path} was played with other data. Give it again with --data.")
    return loaded


def _with_donors(
    record: Record, registry: Registry, given: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """A record's options, with each donor that is not installed as it is given again."""
    options = dict(record.header.options)
    again = {
        name: value for each in given for name, value in flatten(each).items() if is_loan(name)
    }
    for name in again.keys() - options.keys():
        raise HexwarError(f"{record.path} was not played with {name}.")
    for name, donor in options.items():
        if is_loan(name) and donor != record.header.game and is_path(donor, registry):
            if name not in again:
                raise HexwarError(
                    f"{record.path} borrows from {donor}, which is not installed. A record never "
                    f"runs code by itself, so give its path again: --variant {name}=PATH."
                )
            options[name] = again[name]
        elif again.get(name, donor) != donor:
            raise HexwarError(f"{record.path} was played with {name}={donor}.")
    return options


def _variant(
    record: Record, stored: StoredVariant, given: Variant | None, installed: Variant | None
) -> Variant:
    """A stored variant with its code. If it is given again, it must agree with the record."""
    if given is not None:
        differs = (list(given.edits), given.scenario) != (stored.edits, stored.scenario)
        if differs or bool(given.patches) == (stored.code == "none"):
            raise HexwarError(
                f'{record.path} was played with another version of the variant "{stored.name}".'
            )
        return given  # `load` refuses it if its options clash with the record's
    if stored.code == "none":
        return Variant(**{key: value for key, value in stored if key != "code"})
    if stored.code == "installed" and installed is not None:
        return replace(installed, options={}, edits=stored.edits)
    raise HexwarError(
        f'{record.path} was played with the code variant "{stored.name}". A record never '
        "runs code by itself, so give its file again with --variant."
    )
