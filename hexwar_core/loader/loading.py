"""`load`: from a name or a path, with variants, options and data, to a `Game`."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakValueDictionary

from hexwar_core.bots.player.player import Player
from hexwar_core.data.folder import DataFolder
from hexwar_core.errors import HexwarError, NotApplicable
from hexwar_core.loader.borrowing import Sources, agreed, assemble, is_loan, portable
from hexwar_core.loader.registry import Found, Registry
from hexwar_core.loader.stand_ins import with_stand_ins
from hexwar_core.loader.variant_game import VariantGame
from hexwar_core.plugin import house_rules
from hexwar_core.plugin.assembly import Assembly
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import USER_PREFIX, blaming_plugin
from hexwar_core.plugin.options import Options, flatten, settle
from hexwar_core.plugin.variants import Variant, resolve

_SETTINGS = "the settings"
_loaded: WeakValueDictionary[str, Game] = WeakValueDictionary()
"""A cache of the games in use, so that unpickling many states of one game loads it once."""


def load(
    game: str | Path | ModuleType,
    variants: Iterable[str | Path | Variant] = (),
    options: Mapping[str, Any] | None = None,
    data: str | Path | None = None,
) -> Game:
    """Load a game.

    Args:
        game: An installed game's name, the path of a folder or file, or a plugin's module.
            If a different game's folder here has that name, write `installed:NAME` or `./NAME`.
        variants: Named variants, `.toml` or `.py` files, `KEY=VALUE` settings or `Variant`s.
        options: Settings by dotted name, such as `{"zoc.kind": "rigid"}`.
        data: A folder whose files stand in for the game's own.

    Raises:
        HexwarError: Something is unknown, cannot be read, or clashes.
    """
    given = [variants] if isinstance(variants, str | Path | Variant) else list(variants)
    game, given, data = with_stand_ins(game, given, data)
    registry = Registry()
    definition, module = registry.find(game)
    offers = registry.offers(definition)
    named, bots, metrics = map(offers.by_name, ("variant", "bot", "metric"))
    for name in (each for each in given if isinstance(each, str) and each not in named):
        if slot := house_rules.NAMES.get(name):
            raise NotApplicable(
                f'The variant "{name}" does not apply to {definition.name}: it has no {slot} rules.'
            )
    chosen = [resolve(variant, named, definition.name) for variant in given]
    names = [variant.name for variant in chosen]
    if twice := [name for name in names if names.count(name) > 1]:
        raise HexwarError(f'The variant "{twice[0]}" is given twice.')
    starts = [variant for variant in chosen if variant.scenario or variant.position]
    settings = flatten(options or {})
    folder = None if data is None else Path(data)
    edits = [(variant.name, edit) for variant in chosen for edit in variant.edits]
    sources = [(f'the variant "{v.name}"', flatten(v.options)) for v in chosen]
    sources.append((_SETTINGS, settings))
    with blaming_plugin(f"Loading {definition.name}"):
        assembly = assemble(registry, Found(definition, module), sources)
        data_folder = DataFolder(definition.data, folder, edits)
        kind = Game if len(starts) == len(chosen) else VariantGame
        loaded = kind(assembly, chosen, _combine(assembly, sources), data_folder)
    loaded._bots, loaded._metrics = {"heuristic": Player, **bots}, metrics
    loaded._add_ons = partial(registry.add_ons, offers)
    loaded._scenario_files = offers.by_name("scenario")
    loaded._named_variants = named
    loaded._version = next((p.version for p in registry.plugins if p.code is module), None)
    by_path = module.__name__.startswith(USER_PREFIX)
    source = Path(str(game)).resolve() if by_path and not isinstance(game, ModuleType) else None
    loaded._source = source or module
    variants_again = [
        _portable(entry, variant, named) for entry, variant in zip(given, chosen, strict=True)
    ]
    token = f"{id(loaded)} {module.__name__} {names} {loaded.settings} {loaded.fingerprint}"
    settings, folder = portable(settings, registry), folder and folder.resolve()
    arguments = token, source or module.__name__, variants_again, settings, folder
    loaded._recipe, _loaded[token] = (_reload, arguments), loaded
    if isinstance(loaded, VariantGame):
        loaded._load_baseline = partial(load, loaded._source, starts, settings, folder)
    return loaded


def _portable(
    given: str | Path | Variant, variant: Variant, named: Mapping[str, Variant]
) -> str | Path | Variant:
    """What another process needs to load the same variant: code by its name or its file."""
    if named.get(variant.name) is variant:
        return variant.name
    return Path(given).resolve() if variant.patches and not isinstance(given, Variant) else variant


def _reload(
    token: str,
    source: str | Path,
    variants: Sequence[str | Path | Variant],
    options: Mapping[str, Any],
    data: Path | None,
) -> Game:
    game = _loaded.get(token)
    if game is None:
        module = source if isinstance(source, Path) else import_module(source)
        game = _loaded[token] = load(module, variants, options, data)
    return game


def _combine(assembly: Assembly, sources: Sources) -> Options:
    """The options that the variants and the settings give together, if they agree."""

    def settled(values: Mapping[str, Any]) -> Options:
        return settle(assembly.options, values, assembly.definition.name, assembly.excuses)

    checked = []
    for source, given in sources:
        values = {name: value for name, value in given.items() if not is_loan(name)}
        try:
            own = flatten(settled(values).model_dump())
        except NotApplicable:
            raise
        except HexwarError as error:
            prefix = "" if source == _SETTINGS else f"In {source}: "
            raise HexwarError(f"{prefix}{error}") from None
        checked.append((source, {name: own[name] for name in values}))
    return settled(agreed(checked))
