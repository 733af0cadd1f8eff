from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hexwar_core.cli.output import print_json, provenance_warning
from hexwar_core.cli.shared import (
    BotNames,
    Data,
    GameName,
    Json,
    Scenario,
    Settings,
    Setup,
    Variants,
)
from hexwar_core.errors import HexwarError

if TYPE_CHECKING:
    from hexwar_core.engine.play import Play
    from hexwar_core.plugin.game import Game


def command(
    game: GameName,
    out: Annotated[Path, typer.Option(metavar="FILE.svg", help="Where to write the map.")],
    scenario: Scenario = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the bots that set up.")] = 1,
    bot: BotNames = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw a recorded game's position.")
    ] = None,
    at: Annotated[
        int | None, typer.Option(metavar="N", help="With --record: after N decisions.")
    ] = None,
    variant: Variants = None,
    settings: Settings = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Draw the map, with a scenario's set-up or a recorded position."""
    if out.suffix.lower() != ".svg":
        raise HexwarError(f'The map is an SVG picture, so "{out}" must end in .svg.')
    if record is None:
        if at is not None:
            raise HexwarError("--at needs --record.")
        loaded = Setup(game, variant, settings, data).load()
        picture = set_up_picture(loaded, scenario, seed, bot or ())
    elif settings or scenario:
        raise HexwarError("--set and --scenario cannot go with --record: a record keeps its own.")
    else:
        loaded, table = _recorded(record, at, Setup(game, variant, settings, data))
        picture = _picture(loaded, table, f"turn {table.turn}, {table.phase}")
    try:
        out.write_text(picture, encoding="utf-8")
    except OSError as error:
        raise HexwarError(f"Cannot write {out}: {error.strerror}.") from None
    if json:
        print_json({"file": str(out)})
    else:
        print(f"Wrote {out}.")


def _picture(game: Game, table: Play[Any], moment: str) -> str:
    from hexwar_core.render.maps import draw
    from hexwar_core.render.style import style_of

    caption = f"{table.scenario.title or table.scenario.name}, {moment}. {provenance_warning(game)}"
    return draw(table, style_of(game), game.title, caption)


def set_up_picture(
    game: Game, scenario: str | None = None, seed: int = 1, bots: Iterable[str] = ()
) -> str:
    """The position at the first decision inside a turn."""
    from hexwar_core.bots.lookup import assign, parse_bots, seat
    from hexwar_core.lab.match import DECISION_LIMIT, ask

    state = game.start(scenario, seed, events=())
    players = seat(game, assign(game, parse_bots(game, bots)), seed)
    first_turn = min((phase.pc for phase in game._machine.phases if phase.in_turn), default=0)
    while (
        state.to_act and state.game._position.pc < first_turn and state.decisions < DECISION_LIMIT
    ):
        state.apply(ask(players[state.to_act], state))
    return _picture(game, state.game, "as set up")


def _recorded(path: Path, at: int | None, setup: Setup) -> tuple[Game, Play[Any]]:
    from hexwar_core.data.records import Record
    from hexwar_core.engine.play import Play
    from hexwar_core.engine.state import codec_of
    from hexwar_core.lab.replaying import game_of

    record = Record(path)
    game = game_of(record, setup.game, setup.variants or (), setup.data)
    position = record.position(at, codec_of(game))
    return game, Play(game, game.scenario(record.header.scenario), position)
