"""`classic_game`: a game file as a `GameDefinition`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field, create_model

from hexwar_core.data.encodings import WINDOWS
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.paths import is_sheet, require_inside, visible_files
from hexwar_core.data.sources import stated_encoding
from hexwar_core.engine.rules import rule_info
from hexwar_core.engine.sequence import InOrder, Node, Phase, PlayerTurns, Repeat, Step, Turns, When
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
from hexwar_core.gamefile.bot import ClassicBot
from hexwar_core.gamefile.components import Game, plan
from hexwar_core.gamefile.reading import read_combat, read_components
from hexwar_core.gamefile.settings import CombatMode, PhaseSettings, Settings, read_settings
from hexwar_core.gamefile.summary import in_words
from hexwar_core.plugin import options as standard
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.patches import Patch, is_patch
from hexwar_core.plugin.shared_rules import SHARED, SHARED_RULES
from hexwar_core.plugin.variants import beside
from hexwar_core.rules import deployment
from hexwar_core.rules.attacks import attack
from hexwar_core.rules.dice.tables import Rounding
from hexwar_core.rules.movement import move
from hexwar_core.rules.parts import Part, info_of
from hexwar_core.rules.supply import check_supply
from hexwar_core.rules.victory import judge
from hexwar_core.rules.zones import ZoneKind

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

_STEPS: dict[str, list[Node | Step]] = {
    "supply": [check_supply],
    "replacement": [Repeat(forces.replace_step)],
    "reinforcement": [Repeat(deployment.arrive)],
    "movement": [Repeat(move)],
    "combat": [Repeat(attack), Repeat(attacks.resolve_declared)],
}


def _phase(settings: PhaseSettings) -> Node:
    cited = "move" if settings.kind == "movement" else None
    phase = Phase(settings.title, *_STEPS[settings.kind], victory.end_phase, rule=cited)
    if not settings.sides:
        return phase

    def plays(game: Game) -> bool:
        return game.side in settings.sides

    plays.__name__ = f"{' or '.join(settings.sides)} plays"
    return When(plays, phase)


def _sequence(settings: Settings) -> Node:
    return InOrder(
        PlayerTurns(Phase("Set-up", Repeat(deployment.set_up)), order=deployment.set_up_order),
        forces.fill_turn_track,
        Turns(
            *([Phase("Weather", conditions.set_weather)] if settings.weather else []),
            PlayerTurns(*map(_phase, settings.phases)),
            Phase("End of turn", victory.end_turn),
        ),
        Phase("Victory", judge),
    )


def _declared(settings: Settings) -> list[object]:
    """The stock rules, overrides, verbs and markers, without the chapters that this game lacks."""
    chapters: list[tuple[object, list[object]]] = [
        (settings.weather, [conditions.set_weather]),
        (settings.replacement, [forces.replace_step, forces.replacement_steps]),
        (settings.exit, [movement.exits, movement.DEPART]),
    ]
    unused = {id(each) for used, values in chapters if not used for each in values}
    ids = _CHAPTERS | ({"supply", "supply.trace"} if settings.supply else set())
    values = [value for module in _MODULES for value in vars(module).values()]
    own = [each for each in values if id(each) not in unused and rule_info(each) not in SHARED]
    return [*(rule for rule in SHARED_RULES if info_of(rule).id in ids), *own]


def _parts(
    settings: Settings, read: Callable[[DataFolder], Settings], file: str
) -> list[Part[Any, Any]]:
    """The stock parts, with this game's settings as their data and their options' defaults."""

    class OddsOptions(standard.OddsOptions):
        rounding: Rounding = Field(
            settings.combat.rounding, description="How a ratio becomes a column"
        )

    class ZocOptions(standard.ZocOptions):
        kind: ZoneKind = Field(
            settings.zoc.kind, description="What an enemy zone of control does to a move"
        )

    zones = create_model("ZoneOptions", zoc=(ZocOptions, ZocOptions()))
    odds = create_model("TableOptions", odds=(OddsOptions, OddsOptions()))
    plain = [parts.STACKING, movement.MOVEMENT, parts.LOSSES, retreat_part.RETREAT, parts.ADVANCE]
    found: list[Part[Any, Any]] = [
        replace(parts.ZONES, load=read, options=zones),
        replace(
            combat_part.COMBAT,
            load=lambda data: read_combat(data, read(data), file),
            options=odds if settings.combat.by == "odds" else None,
        ),
        *(replace(each, load=read) for each in plain + [parts.SUPPLY] * bool(settings.supply)),
        victory.VICTORY,
    ]
    words = in_words(settings)
    return [replace(part, about=words[part.slot]) for part in found]


def _options(settings: Settings, own: type[standard.Options]) -> type[standard.Options]:
    class CombatOptions(standard.CombatOptions):
        mode: CombatMode = Field(
            settings.combat.mode, description="Whether attacks are optional, declared or compulsory"
        )

    taken = {"combat", "odds", "zoc", "stacking", "supply"} & set(own.model_fields)
    if taken:
        raise HexwarError(f'The option name "{min(taken)}" is the stock rules\'. Choose another.')
    return create_model(own.__name__, __base__=own, combat=(CombatOptions, CombatOptions()))


def _fixed(settings: Settings) -> dict[str, object]:
    """What is settled before any data is read, so that `--data` cannot change it."""
    return {
        "name": settings.name,
        "sides": settings.sides,
        "phase": [(phase.title, phase.kind, phase.sides) for phase in settings.phases],
        "combat.mode": settings.combat.mode,
        "combat.by": settings.combat.by,
        "combat.rounding": settings.combat.rounding,
        "zoc.kind": settings.zoc.kind,
        "weather": bool(settings.weather),
        "exit": bool(settings.exit),
        "rules": settings.rules,
        "traits": settings.traits,
    }


def classic_game(
    file: str | Path,
    *,
    patches: Sequence[Patch] = (),
    options: type[standard.Options] = standard.Options,
) -> GameDefinition:
    """The game that a game file describes, played by the stock rules.

    Args:
        file: The game file. Its folder is the game's data folder.
        patches: The game's own changes to the stock rules and phases, written as a variant's are.
        options: The game's own options. The standard ones are added.
    """
    path, folder = Path(file).resolve(), Path(file).parent
    # The sheets beside a link to a game file elsewhere would be ignored.
    if any(map(is_sheet, visible_files(folder))):
        require_inside(Path(file), folder, folder)
    settings = read_settings(Path(file), stated_encoding(path.parent, path.name) or WINDOWS)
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
        sequence=_sequence(settings),
        load=lambda data, _: read_components(data, read(data), path.name),
        parts=_parts(settings, read, path.name),
        borrows={
            slot: beside(path, f"rules.{slot}", donor) for slot, donor in settings.rules.items()
        },
        traits=ground.traits(settings),
        data=path.parent,
        options=_options(settings, options),
        not_applicable={
            **({} if settings.supply else {"supply.enabled": "its game file has no [supply]"}),
            "odds.rounding": "its table goes by the difference in strength",
            "fog.enabled": "the stock rules hide nothing; hidden units need Python",
        },
        prepare=victory.prepare,
        staging=ground.STAGING,
        status=victory.status,
        objectives=lambda game: plan(game).contested,
        reference=reference.reference,
        declares=_declared(settings),
        patches=tuple(patches),
        bots={"heuristic": ClassicBot},
    )
