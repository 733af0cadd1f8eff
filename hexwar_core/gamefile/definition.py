"""`classic_game`: a game file as a `GameDefinition`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, create_model

from hexwar_core.data.encodings import WINDOWS
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.paths import is_sheet, require_inside, visible_files
from hexwar_core.data.sources import stated_encoding
from hexwar_core.engine.sequence import InOrder, Node, Phase, PlayerTurns, Repeat, Step, Turns, When
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.gamefile import forces, inspection, stock, victory
from hexwar_core.gamefile.components import Game, plan
from hexwar_core.gamefile.reading import read_components
from hexwar_core.gamefile.settings import CombatMode, PhaseSettings, Settings, read_settings
from hexwar_core.gamefile.staging import STAGING
from hexwar_core.mechanics.zones import ZoneKind
from hexwar_core.plugin import options as standard
from hexwar_core.plugin.definition import Components, GameDefinition
from hexwar_core.plugin.patches import Patch, is_patch
from hexwar_core.rules.dice.tables import Rounding

_STEPS: dict[str, list[Node | Step]] = {
    "supply": [stock.check_supply],
    "replacement": [Repeat(stock.replace_step)],
    "reinforcement": [Repeat(stock.arrive)],
    "movement": [Repeat(stock.move)],
    "combat": [Repeat(stock.attack), Repeat(stock.resolve_declared)],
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
        PlayerTurns(Phase("Set-up", Repeat(stock.set_up)), order=forces.set_up_order),
        forces.fill_turn_track,
        Turns(
            *([Phase("Weather", stock.set_weather)] if settings.weather else []),
            PlayerTurns(*map(_phase, settings.phases)),
            Phase("End of turn", victory.end_turn),
        ),
        Phase("Victory", stock.judge),
    )


def _parts(settings: Settings) -> list[object]:
    """The stock rules, verbs and markers, without the chapters that this game leaves out."""
    chapters: list[tuple[object, list[object]]] = [
        (settings.weather, [stock.set_weather]),
        (settings.supply, [stock.check_supply, stock.in_supply]),
        (settings.replacement, [stock.replace_step, stock.replacement_steps]),
        (settings.exit, [stock.exits, stock.DEPART]),
    ]
    unused = [part for used, parts in chapters if not used for part in parts]
    return [part for name in stock.__all__ if (part := getattr(stock, name)) not in unused]


def _options(settings: Settings, own: type[standard.Options]) -> type[standard.Options]:
    class CombatOptions(standard.CombatOptions):
        mode: CombatMode = Field(
            settings.combat.mode, description="Whether attacks are optional, declared or compulsory"
        )

    class OddsOptions(standard.OddsOptions):
        rounding: Rounding = Field(
            settings.combat.rounding, description="How a ratio becomes a column"
        )

    class ZocOptions(standard.ZocOptions):
        kind: ZoneKind = Field(
            settings.zoc.kind, description="What an enemy zone of control does to a move"
        )

    groups: dict[str, type[standard.OptionGroup] | None] = {
        "combat": CombatOptions,
        "odds": OddsOptions if settings.combat.by == "odds" else None,
        "zoc": ZocOptions,
        "stacking": standard.StackingOptions,
        "supply": standard.SupplyOptions if settings.supply else None,
    }
    if taken := [name for name in groups if name in own.model_fields]:
        raise HexwarError(f'The option name "{taken[0]}" is the stock rules\'. Choose another.')
    fields: dict[str, Any] = {name: (kind, kind()) for name, kind in groups.items() if kind}
    return create_model(own.__name__, __base__=own, **fields)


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

    def load(data: DataFolder, _: object) -> Components:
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
        return read_components(data, used, path.name)

    return GameDefinition(
        name=settings.name,
        title=settings.title or settings.name,
        about=settings.about,
        sides=tuple(settings.sides),
        scenarios=tuple(scenario.name for scenario in settings.scenarios),
        sequence=_sequence(settings),
        load=load,
        data=path.parent,
        options=_options(settings, options),
        not_applicable={
            "odds.rounding": "its table goes by the difference in strength",
            "supply.enabled": "its game file has no [supply]",
            "fog.enabled": "the stock rules hide nothing; hidden units need Python",
        },
        prepare=victory.prepare,
        staging=STAGING,
        status=victory.status,
        score=victory.scores,
        objectives=lambda game: plan(game).contested,
        invariants=inspection.invariants,
        odds=inspection.bare_odds,
        reference=inspection.reference,
        declares=_parts(settings),
        patches=tuple(patches),
        bots={"heuristic": stock.ClassicBot},
    )
