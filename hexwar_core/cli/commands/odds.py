from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.cli.batch import check_page, show
from hexwar_core.cli.flags import GameFlags, GameName, Html, Json
from hexwar_core.errors import HexwarError
from hexwar_core.lab.odds.attack import odds


@dataclass(frozen=True)
class AttackFlags:
    """Which attack is made."""

    attack: Annotated[str | None, typer.Option(metavar="A", help="The attacking strength.")] = None
    defend: Annotated[str | None, typer.Option(metavar="D", help="The defending strength.")] = None
    shift: Annotated[int, typer.Option(metavar="N", help="Notches for the attacker.")] = 0
    roll: Annotated[int, typer.Option(metavar="N", help="Added to the first roll.")] = 0
    position: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="A staged position and its moves.")
    ] = None


@dataclass(frozen=True)
class AnalysisFlags:
    """What is worked out besides each result's chance."""

    table: Annotated[bool, typer.Option("--table", help="Give every column.")] = False
    goal: Annotated[
        list[str] | None,
        typer.Option(metavar="[defender:]TEXT", help="Results that hold this text succeed."),
    ] = None
    free: Annotated[
        str | None, typer.Option(metavar="shift|roll|attack", help="Give closed forms in this.")
    ] = None
    over: Annotated[
        str | None, typer.Option(metavar="LOW..HIGH", help="The free number's values.")
    ] = None
    chance: Annotated[
        str | None, typer.Option(metavar="P", help="The chance to break even at; by default 1/2.")
    ] = None
    repeat: Annotated[
        bool, typer.Option("--repeat", help="Try again and again until the goal is reached.")
    ] = False


def command(
    game: GameName,
    attack: AttackFlags,
    analysis: AnalysisFlags,
    rules: GameFlags,
    html: Html = None,
    json: Json = False,
) -> None:
    """Give an attack's exact odds, from the game's own combat code."""
    check_page(html)
    over = None if analysis.over is None else _range(analysis.over)
    given: dict[str, Any] = {**vars(analysis), "goal": analysis.goal or (), "over": over}
    show(odds(rules.setup(game), **vars(attack), **given), json, html)


def _range(text: str) -> range:
    low, _, high = text.partition("..")
    try:
        return range(int(low), int(high) + 1)
    except ValueError:
        raise HexwarError(f'"{text}" is not a range. Write LOW..HIGH, as in -5..5.') from None
