"""`classic_game`: a game file as a `GameDefinition`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field

from hexwar_core.data.folder import DataFolder
from hexwar_core.data.paths import is_sheet, require_inside, visible_files
from hexwar_core.data.sources import stated_encoding
from hexwar_core.data.text import WINDOWS
from hexwar_core.engine.rules import rule_info
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.gamefile import (
    attacks,
    combat_part,
    conditions,
    forces,
    ground,
    movement,
    parts,
    reference,
    retreat_part,
    strengths,
    victory,
)
from hexwar_core.gamefile.automaton import automaton
from hexwar_core.gamefile.bot import ClassicBot
from hexwar_core.gamefile.components import plan
from hexwar_core.gamefile.mechanisms.base import Mechanism
from hexwar_core.gamefile.mechanisms.catalogue import CATALOGUE, read_mechanisms
from hexwar_core.gamefile.reading import read_combat, read_components
from hexwar_core.gamefile.sequence import sequence_of, with_bookkeeping
from hexwar_core.gamefile.settings import CombatMode, Settings, read_settings
from hexwar_core.gamefile.summary import in_words
from hexwar_core.plugin import options as standard
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.patches import Patch, is_patch
from hexwar_core.plugin.shared_rules import SHARED, SHARED_RULES
from hexwar_core.plugin.variants import beside
from hexwar_core.rules.parts import Part, info_of

STOCK_FILE = Path(__file__).with_name("stock_game") / "game.toml"
"""The game file whose parts the donor `stock` lends."""

_MODULES = (
    ground, strengths, attacks, movement, conditions, forces, victory, parts, combat_part,
    retreat_part,
)  # fmt: skip

_CHAPTERS = {
    "setup", "reinforcement", "terrain", "zoc", "stacking", "move", "move.units", "move.allowance",
    "move.hexes", "move.path", "move.unit", "combat", "combat.contact", "combat.fight",
    "combat.attack", "combat.defence", "combat.support", "combat.odds", "combat.shifts",
    "combat.modifiers", "combat.roll", "combat.result", "combat.losses", "retreat", "advance",
    "victory.hexes", "victory.points", "victory.conditions", "victory",
}  # fmt: skip
"""The shared rules that make up a game file's ledger. The others are their details."""


_FOR_MECHANISMS: list[object] = [
    ground.of_the_phase, strengths.cover, strengths.fire_strength, victory.sources,
    victory.end_phase, forces.recover,
]  # fmt: skip
"""Rules that only mechanisms wrap, and that the ledger leaves out."""


def _declared(settings: Settings, mechanisms: Sequence[Mechanism]) -> list[object]:
    """The stock rules, overrides, verbs and markers, without the chapters that this game lacks."""
    chapters: list[tuple[object, list[object]]] = [
        (settings.weather, [conditions.set_weather]),
        (settings.replacement, [forces.replace_step, forces.replacement_steps]),
        (settings.exit, [movement.exits, movement.DEPART]),
        (False, _FOR_MECHANISMS),
    ]
    unused = {id(each) for used, values in chapters if not used for each in values}
    ids = _CHAPTERS | ({"supply", "supply.trace"} if settings.supply else set())
    values = [value for module in _MODULES for value in vars(module).values()]
    own = [each for each in values if id(each) not in unused and rule_info(each) not in SHARED]
    own += [automaton] if settings.automaton else []
    own += [value for each in mechanisms for value in each.declares()]
    own += [wrapper for each in mechanisms if not each.travels for wrapper in each.wrappers()]
    return [*(rule for rule in SHARED_RULES if info_of(rule).id in ids), *own]


def _defaulting(
    name: str, group: type[standard.OptionGroup], option: str, default: str
) -> type[standard.OptionGroup]:
    """A part's options: one standard group, whose option has the game file's default."""
    usual = group.model_fields[option]
    field = usual.annotation, Field(default, description=usual.description)
    own = standard.extended(group, {option: field})
    return standard.extended(standard.OptionGroup, {name: (own, own())})


def _parts(
    settings: Settings,
    read: Callable[[DataFolder], Settings],
    file: str,
    mechanisms: Sequence[Mechanism],
) -> list[Part[Any, Any]]:
    """The stock parts, with this game's settings as their data and their options' defaults."""
    zones = _defaulting("zoc", standard.ZocOptions, "kind", settings.zoc.kind)
    odds = _defaulting("odds", standard.OddsOptions, "rounding", settings.combat.rounding)
    lent = [wrapper for each in mechanisms if each.travels for wrapper in each.wrappers()]
    advance = replace(parts.ADVANCE, wrappers=lent)
    plain = [parts.STACKING, movement.MOVEMENT, parts.LOSSES, retreat_part.RETREAT, advance]
    found: list[Part[Any, Any]] = [
        replace(parts.ZONES, load=read, options=zones),
        replace(
            combat_part.COMBAT,
            load=lambda data: read_combat(data, read(data).combat, file),
            options=odds if settings.uses_odds else None,
        ),
        *(replace(each, load=read) for each in plain + [parts.SUPPLY] * bool(settings.supply)),
        victory.VICTORY,
    ]
    words = in_words(settings, mechanisms)
    return [replace(part, about=words[part.slot]) for part in found]


def _options(settings: Settings, own: type[standard.Options]) -> type[standard.Options]:
    standard_names = {"combat", "odds", "zoc", "stacking", "supply", "rules"}
    for name in (*standard_names & own.model_fields.keys(), *settings.options):
        if name in standard_names or name in own.model_fields:
            raise HexwarError(f'The option name "{name}" is taken. Choose another.')
        if not name.isidentifier() or name.startswith(("_", "not_")) or hasattr(own, name):
            raise HexwarError(f'"{name}" cannot be the name of an option. Choose another.')
    fields: dict[str, Any] = {
        name: (type(each.default), Field(each.default, description=each.about))
        for name, each in settings.options.items()
    }
    about = "Whether attacks are optional, declared or compulsory"
    mode = CombatMode, Field(settings.combat.mode, description=about)
    combat = standard.extended(standard.CombatOptions, {"mode": mode})
    return standard.extended(own, fields | {"combat": (combat, combat())})


def _fixed(settings: Settings) -> dict[str, object]:
    """What is settled before any data is read, so that `--data` cannot change it."""
    return {
        "name": settings.name,
        "sides": settings.sides,
        "phase": [(p.title, p.kind, p.sides, p.stage, p.in_words()) for p in settings.phases],
        "combat.mode": settings.combat.mode,
        "combat.by": settings.combat.by,
        "combat.rounding": settings.combat.rounding,
        "zoc.kind": settings.zoc.kind,
        "weather": bool(settings.weather),
        "exit": bool(settings.exit),
        "rules": settings.rules,
        "traits": settings.traits,
        "options": settings.options,
        "automaton": settings.automaton and settings.automaton.side,
        **{name: settings._mechanisms.get(name) for name in CATALOGUE},
    }


def classic_game(
    file: str | Path,
    *,
    patches: Sequence[Patch] = (),
    options: type[standard.Options] = standard.Options,
    load: Callable[[DataFolder], object] = lambda data: None,
) -> GameDefinition:
    """The game that a game file describes, played by the stock rules.

    Args:
        file: The game file. Its folder is the game's data folder.
        patches: The game's own changes to the stock rules and phases, written as a variant's are.
        options: The game's own options. The standard ones are added.
        load: Reads any data of the game's own, which its rules then have as `game.charts.own`.
    """
    path, folder = Path(file).resolve(), Path(file).parent
    # The sheets beside a link to a game file elsewhere would be ignored.
    if any(map(is_sheet, visible_files(folder))):
        require_inside(Path(file), folder, folder)
    settings = read_settings(Path(file), stated_encoding(path.parent, path.name) or WINDOWS)
    mechanisms = read_mechanisms(settings, file)
    if strays := [patch for patch in patches if not is_patch(patch)]:
        name = getattr(strays[0], "__name__", repr(strays[0]))
        raise HexwarError(
            f"{name} is not a patch. A patch is an InsertPhase, a RemovePhase, or a function "
            "marked with @wrap_rule or @replace_rule."
        )

    @lru_cache(1)
    def read(data: DataFolder) -> Settings:
        in_force = data.game_file(path.name)
        used, fixed = read_settings(in_force, data.encoding(in_force)), _fixed(settings)
        for key, value in _fixed(used).items():
            if value != fixed[key]:
                raise DataError(
                    f'{in_force}: --data cannot change "{key}". Play that file as a game of its '
                    "own, or set an option with --set."
                )
        if used.counters.columns != settings.counters.columns:
            data.allow_new_headings(used.counters.file)
        return used

    return GameDefinition(
        name=settings.name,
        title=settings.title or settings.name,
        about=settings.about,
        sides=tuple(settings.sides),
        scenarios=tuple(scenario.name for scenario in settings.scenarios),
        sequence=sequence_of(settings, mechanisms),
        bookkeeping=with_bookkeeping,
        automata={settings.automaton.side: automaton} if settings.automaton else {},
        load=lambda data, _: read_components(data, read(data), path.name, mechanisms, load(data)),
        parts=_parts(settings, read, path.name, mechanisms),
        borrows={
            slot: beside(path, f"rules.{slot}", donor) for slot, donor in settings.rules.items()
        },
        traits=ground.traits(settings),
        data=path.parent,
        options=_options(settings, options),
        not_applicable={
            **({} if settings.supply else {"supply.enabled": "its game file has no [supply]"}),
            "odds.rounding": "its table does not go by odds",
            "fog.enabled": "the stock rules hide nothing; hidden units need Python",
        },
        prepare=victory.prepare,
        staging=ground.STAGING,
        status=victory.status,
        objectives=lambda game: plan(game).contested,
        reference=reference.reference,
        declares=_declared(settings, mechanisms),
        patches=tuple(patches),
        bots={"heuristic": ClassicBot},
    )
