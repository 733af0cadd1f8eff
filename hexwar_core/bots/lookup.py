"""Finding the bots that `--bot` names, and making a player for each side."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.bots.base import Bot, RandomBot
from hexwar_core.bots.deadlines import run_bot
from hexwar_core.bots.external.program import Program, command_of, is_program, program_name
from hexwar_core.bots.forfeits import TIMEOUT, Forfeit, check_timeout, fault_of
from hexwar_core.bots.human import Human
from hexwar_core.bots.search import SearchBot
from hexwar_core.bots.seats import Seat
from hexwar_core.bots.settings import with_settings
from hexwar_core.engine.chance import keyed
from hexwar_core.errors import BotError, HexwarError, unknown
from hexwar_core.files.saving import readable
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import crash_text, import_path

BotSpec: TypeAlias = str | Bot | Callable[[], Bot]
"""A name, `FILE.py:Class`, `cmd:PROGRAM`, a class or a bot."""

Bots: TypeAlias = BotSpec | Mapping[str, BotSpec] | None
"""One spec for all sides, or one for each of some sides. The rest get the default."""

DEFAULT = "heuristic"
EVERY_SIDE = "*"
"""In a dict of bots, it stands for each side that is not named."""


def named_bots(game: Game) -> dict[str, Callable[[], Any]]:
    return {"random": RandomBot, "human": Human, "search": SearchBot, **game._bots}


def by_name(game: Game, name: str) -> Callable[[], Any] | None:
    """What makes a bot that the game knows, with any settings. It runs no file or program."""
    return named_bots(game).get(name) or with_settings(game, name)


def parse_bots(texts: Iterable[str]) -> dict[str, str]:
    """The bots by side, from arguments like `random` and `axis=my.py:MyBot`."""
    bots: dict[str, str] = {}
    for text in texts:
        side, equals, spec = text.partition("=")
        if not (equals and side.replace("-", "_").isidentifier()):
            side, spec = EVERY_SIDE, text
        if bots.setdefault(side, spec) == spec:
            continue
        if side != EVERY_SIDE:
            raise HexwarError(f"{side} is given two bots: {bots[side]} and {spec}.")
        raise HexwarError(
            f'Two bots are given with no side. Name the sides, as in "--bot SIDE={spec}".'
        )
    return bots


def by_side(game: Game, bots: Bots) -> dict[str, BotSpec]:
    """The bots that were given, each under its side's name."""
    given = bots if isinstance(bots, Mapping) else {} if bots is None else {EVERY_SIDE: bots}
    for side in given.keys() & game._automata.keys():
        raise HexwarError(f"Nobody plays {side}: it is an automaton, which the rules play.")
    general = dict.fromkeys(game.players, given[EVERY_SIDE]) if EVERY_SIDE in given else {}
    return general | {game.side(side): bot for side, bot in given.items() if side != EVERY_SIDE}


def assign(game: Game, bots: Bots) -> dict[str, BotSpec]:
    """A checked spec for every side."""
    specs = dict.fromkeys(game.players, DEFAULT) | by_side(game, bots)
    for spec in specs.values():
        if is_program(spec):
            command_of(str(spec))
        else:
            _factory(game, spec)
    return specs


def bot_name(spec: BotSpec) -> str:
    if isinstance(spec, str):
        # A record or a report does not give away the folders of the machine that made it.
        return readable(program_name(spec) if is_program(spec) else Path(spec).name)
    return spec.__name__ if isinstance(spec, type) else type(spec).__name__


def _factory(game: Game, spec: BotSpec) -> Callable[[], Any]:
    if isinstance(spec, str):
        return by_name(game, spec) or _from_file(game, spec)
    if hasattr(spec, "choose") and not isinstance(spec, type):
        return lambda: spec
    if not callable(spec):
        raise HexwarError(f"{spec!r} is not a bot: it has no method choose(view, actions).")
    return spec


def _from_file(game: Game, spec: str) -> Callable[[], Any]:
    file, _, name = spec.rpartition(":")
    if spec.endswith(".py"):
        raise HexwarError(f'Name the class too, as in "{spec}:MyBot".')
    if not file.endswith(".py"):
        raise HexwarError(unknown("bot", spec, named_bots(game), game.name))
    found = vars(import_path(Path(file)))
    classes = {k: v for k, v in found.items() if isinstance(v, type) and hasattr(v, "choose")}
    if name not in classes:
        raise HexwarError(unknown("class with a choose method", name, classes, file))
    return classes[name]


def seat(
    game: Game,
    specs: Mapping[str, BotSpec],
    seed: int,
    timeout: float | None = None,
    echo: bool = False,
) -> dict[str, Bot]:
    """Make each side's player, with a seed of its own. `unseat` ends outside programs.

    With no `timeout`, only a program has a time limit. `echo` passes on its standard error.
    """
    check_timeout(timeout)
    return {
        side: _player(game, side, keyed(seed, "bot", side), timeout, echo, spec)
        for side, spec in specs.items()
    }


def _player(
    game: Game, side: str, seed: int, timeout: float | None, echo: bool, spec: BotSpec
) -> Bot:
    if is_program(spec):
        helpers = [name for name in named_bots(game) if name != "human"]
        factory: Any = partial(Program, str(spec), game, helpers, timeout or TIMEOUT, echo)
    else:
        factory = _factory(game, spec)

    def start() -> Any:
        bot = factory()
        if hasattr(bot, "begin"):
            bot.begin(side, seed)
        return bot

    try:
        bot: Bot = run_bot(side, timeout, start)
    except (Forfeit, SystemExit) as error:
        what = error if isinstance(error, Forfeit) else "it called exit()."
        raise BotError(fault_of(side, f"failed to start: {what}")) from None
    except Exception as error:
        cause = crash_text(error)
        raise HexwarError(f"The bot {bot_name(spec)} could not start: {cause}") from error
    if isinstance(bot, Human) or type(bot) is RandomBot:
        return bot
    return Seat(bot, timeout, partial(_player, game, side, seed, timeout, echo))
