"""The built-in bots that take settings: `search:nodes=N` and `heuristic:rush=HEX,daring=2`."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from hexwar_core.bots.player.player import player_of
from hexwar_core.bots.player.weights import Plan
from hexwar_core.bots.search import SearchBot
from hexwar_core.data.text import validate
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.plugin.game import Game

_USUAL = asdict(Plan())


def with_settings(game: Game, spec: str) -> Callable[[], Any] | None:
    """What makes the bot that a spec names, if it is a built-in one with settings."""
    name, colon, text = spec.partition(":")
    if not colon or name not in ("search", "heuristic"):
        return None
    settings = {k.strip(): v.strip() for k, _, v in (s.partition("=") for s in text.split(","))}
    if name == "heuristic":
        return partial(_following, game, _read_plan(game, spec, settings))
    number = settings.pop("nodes", "")
    if settings or not number.isdecimal() or len(number) > 9:
        raise HexwarError(f'"{spec}" should be a whole number of nodes, as in "search:nodes=500".')
    return partial(SearchBot, int(number))


def spec_of(plan: Plan) -> str:
    """The bot that follows a plan, as it is typed."""
    changed = {name: value for name, value in asdict(plan).items() if value != _USUAL[name]}
    words = (f"{k}={'+'.join(v) if isinstance(v, tuple) else v}" for k, v in changed.items())
    return "heuristic:" + ",".join(words)


def _read_plan(game: Game, spec: str, settings: dict[str, str]) -> Plan:
    values: dict[str, Any] = dict(settings)
    for name, text in settings.items():
        if name not in _USUAL:
            raise HexwarError(unknown("setting", name, _USUAL, f'"{spec}"'))
        if isinstance(_USUAL[name], tuple):
            values[name] = [game.board[each].label for each in text.split("+")]
        elif name == "rush":
            values[name] = game.board[text].label
    return validate(Plan, values, f'"{spec}"')


def _following(game: Game, plan: Plan) -> Any:
    player = player_of(game)
    player.plan = plan
    return player
