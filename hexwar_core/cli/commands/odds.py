from dataclasses import dataclass
from typing import Annotated, Any

import typer

from hexwar_core.cli.batch import check_page, show
from hexwar_core.cli.flags import GameFlags, GameName, Html, Json, PositionFlags
from hexwar_core.errors import HexwarError
from hexwar_core.lab.odds.attack import odds


@dataclass(frozen=True)
class OddsFlags(PositionFlags):
    """The arguments of `odds`, as they are typed."""

    attack: Annotated[str | None, typer.Option(metavar="A", help="The attacking strength.")] = None
    defend: Annotated[str | None, typer.Option(metavar="D", help="The defending strength.")] = None
    shift: Annotated[int, typer.Option(metavar="N", help="Notches for the attacker.")] = 0
    roll: Annotated[int, typer.Option(metavar="N", help="Added to the first roll.")] = 0
    actions: Annotated[
        list[str] | None,
        typer.Option("--action", metavar="TEXT", help="A move to make from the position."),
    ] = None
    table: Annotated[bool, typer.Option("--table", help="Give every column.")] = False
    goal: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITION|TEXT", help='Success, as in "defender_loss >= 2".'),
    ] = None
    free: Annotated[
        str | None,
        typer.Option(metavar="NAME[,NAME]", help="Closed forms in shift, roll, attack, defend."),
    ] = None
    over: Annotated[
        str | None, typer.Option(metavar="LOW..HIGH[,...]", help="The free numbers' values.")
    ] = None
    chance: Annotated[
        str | None, typer.Option(metavar="P", help="The chance to break even at; by default 1/2.")
    ] = None
    repeat: Annotated[
        bool, typer.Option("--repeat", help="Try again and again until the goal is reached.")
    ] = False


def command(
    game: GameName, asked: OddsFlags, rules: GameFlags, html: Html = None, json: Json = False
) -> None:
    """Give an attack's exact odds, from the game's own combat code."""
    check_page(html)
    ranges = [] if asked.over is None else list(map(_range, asked.over.split(",")))
    over = ranges[0] if len(ranges) == 1 else ranges or None
    moves = [move.strip() for text in asked.actions or () for move in text.split(";")]
    given: dict[str, Any] = vars(asked) | {"goal": asked.goal or (), "over": over, "actions": moves}
    show(odds(rules.setup(game), **given), json, html)


def _range(text: str) -> range:
    low, _, high = text.partition("..")
    try:
        return range(int(low), int(high) + 1)
    except ValueError:
        raise HexwarError(f'"{text}" is not a range. Write LOW..HIGH, as in -5..5.') from None
