from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.cli.batch import (
    check_page,
    show,
)
from hexwar_core.cli.flags import (
    GameFlags,
    GameName,
    Html,
    Json,
)
from hexwar_core.errors import HexwarError


def command(
    game: GameName,
    attack: Annotated[str | None, typer.Option(metavar="A", help="The attacking strength.")] = None,
    defend: Annotated[str | None, typer.Option(metavar="D", help="The defending strength.")] = None,
    shift: Annotated[int, typer.Option(metavar="N", help="Notches for the attacker.")] = 0,
    roll: Annotated[int, typer.Option(metavar="N", help="Added to the first roll.")] = 0,
    table: Annotated[bool, typer.Option("--table", help="Give every column.")] = False,
    position: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="A staged position and its moves.")
    ] = None,
    goal: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Results that hold this text succeed.")
    ] = None,
    free: Annotated[
        str | None, typer.Option(metavar="shift|roll|attack", help="Give closed forms in this.")
    ] = None,
    over: Annotated[
        str | None, typer.Option(metavar="LOW..HIGH", help="The free number's values.")
    ] = None,
    chance: Annotated[str, typer.Option(metavar="P", help="The chance to break even at.")] = "1/2",
    repeat: Annotated[
        bool, typer.Option("--repeat", help="Try again and again until the goal is reached.")
    ] = False,
    *,
    rules: GameFlags,
    html: Html = None,
    json: Json = False,
) -> None:
    """Give an attack's exact odds, from the game's own combat code."""
    from fractions import Fraction

    from hexwar_core.data.sheets import parse_number
    from hexwar_core.lab.odds.attack import odds

    check_page(html)
    if over is not None and free is None:
        raise HexwarError("--over needs --free.")
    first, second = (None if text is None else parse_number(text) for text in (attack, defend))
    name: Any = free
    found = odds(
        rules.setup(game), first, second, shift, roll=roll, position=position,
        table=table, goal=goal or (), free=name, over=None if over is None else _span(over),
        chance=Fraction(parse_number(chance)), repeat=repeat,
    )  # fmt: skip
    show(found, json, html)


def _span(text: str) -> range:
    low, _, high = text.partition("..")
    try:
        return range(int(low), int(high) + 1)
    except ValueError:
        raise HexwarError(f'"{text}" is not a range. Write LOW..HIGH, as in -5..5.') from None
