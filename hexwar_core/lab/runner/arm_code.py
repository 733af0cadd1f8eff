"""Digests of the code and the user's data that decide an arm's games."""

import inspect
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hexwar_core.bots.external.program import is_program, program_files
from hexwar_core.bots.lookup import BotSpec, by_name, named_bots
from hexwar_core.lab.metrics import MetricSpec, metric_function
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.code_digest import code_digest, files_digest, source_digest
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.variants import Variant
from hexwar_core.records.code_and_data import donor_digests, game_digest, game_path


class CodeDigests(NamedTuple):
    """Two digests of a game, variant, bot or metric.

    Attributes:
        files: Of the files that define it, apart from hexwar's and a script's. No upgrade changes
            that of a user's code, so stored studies depend on exactly how it is made.
        dependencies: Of all the user's code that it uses, wherever that is defined.
    """

    files: str
    dependencies: str


def code_digests(
    game: Game, bots: Mapping[str, BotSpec], metrics: Mapping[str, MetricSpec]
) -> dict[str, CodeDigests]:
    found = {"game": _of_game(game)}
    found |= {name: CodeDigests("", digest) for name, digest in donor_digests(game).items()}
    for variant, spec in zip(game.variants, Setup.of(game).variants, strict=True):
        if variant.patches:
            found[f"variant {variant.name}"] = _of(variant.patches, not isinstance(spec, Variant))
    found |= {f"bot {side}": _of_bot(game, bot) for side, bot in bots.items()}
    for name, metric in metrics.items():
        found[f"metric {name}"] = _of([metric_function(metric, game)], isinstance(metric, str))
    return found


def installed_parts(
    game: Game, bots: Mapping[str, BotSpec], metrics: Mapping[str, MetricSpec]
) -> list[str]:
    """Which of the names in `code_digests` belong to installed plugins, and not to the user."""
    named = named_bots(game)
    return [
        "game",
        *(f"donor {donor}" for donor in game.borrowed.values()),
        *(f"variant {name}" for name in Setup.of(game).variants if isinstance(name, str)),
        *(f"bot {side}" for side, bot in bots.items() if isinstance(bot, str) and bot in named),
        *(f"metric {name}" for name, spec in metrics.items() if spec == name),
    ]


def user_data_digest(game: Game) -> str:
    """A digest of the user's own data files and edits. It is empty if there are none."""
    setup = Setup.of(game)
    own = [v for v, spec in zip(game.variants, setup.variants, strict=True) if spec != v.name]
    edits = [edit.model_dump_json(exclude_defaults=True) for v in own for edit in v.edits]
    paths = [path for _, path in sorted(game._data.paths.items())] if setup.data else []
    files = [path for path in paths if path.resolve().is_relative_to(str(setup.data))]
    return code_digest(edits, files_digest(files)) if edits or files else ""


def _of_game(game: Game) -> CodeDigests:
    if (path := game_path(game)) is None:
        return CodeDigests("", code_digest(game._definition))
    return CodeDigests(files_digest(_package_files(path)), game_digest(path))


def _package_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    inner = [folder for folder in sorted(path.iterdir()) if (folder / "__init__.py").is_file()]
    return [*sorted(path.glob("*.py")), *(file for sub in inner for file in _package_files(sub))]


def _of_bot(game: Game, bot: BotSpec) -> CodeDigests:
    if not isinstance(bot, str):
        return _of([bot], by_name=False)
    if bot in named_bots(game):
        return _of([named_bots(game)[bot]], by_name=True)
    if by_name(game, bot):
        return _of_bot(game, bot.partition(":")[0])
    files = program_files(bot) if is_program(bot) else [Path(bot.rpartition(":")[0])]
    return CodeDigests(files_digest(files), " ".join(map(source_digest, files)))


def _of(things: Sequence[object], by_name: bool) -> CodeDigests:
    """Code that was given by a name or a file counts by its text, and not by its values.

    Its globals may hold caches, which fill as games are played.
    """
    files = _defining_files(things)
    used = " ".join(sorted(map(source_digest, files))) if by_name else code_digest(*things)
    return CodeDigests(" ".join(sorted({files_digest([file]) for file in files})), used)


def _defining_files(things: Iterable[object]) -> set[Path]:
    """The files of functions, classes or objects, but for hexwar's own and a script."""
    files = set()
    for thing in things:
        if phase := getattr(thing, "phase", None):
            files |= _defining_files(getattr(phase, "children", ()))
        named = thing if inspect.isclass(thing) or inspect.isfunction(thing) else type(thing)
        module = getattr(named, "__module__", "")
        if module.partition(".")[0] not in ("hexwar_core", "__main__", "__mp_main__"):
            files.add(Path(getattr(sys.modules.get(module), "__file__", None) or ""))
    return {file for file in files if file.is_file()}
