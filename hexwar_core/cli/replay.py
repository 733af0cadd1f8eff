from pathlib import Path
from typing import Annotated

import typer

from hexwar_core.cli.output import print_json, print_summary, remark
from hexwar_core.cli.shared import Data, Json, Variants
from hexwar_core.errors import HexwarError, unknown


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record.")],
    verify: Annotated[
        bool, typer.Option("--verify", help="Play it again, and name the first difference.")
    ] = False,
    side: Annotated[
        str | None, typer.Option("--side", metavar="SIDE", help="Tell only what this side saw.")
    ] = None,
    until: Annotated[int | None, typer.Option(metavar="N", help="Stop after N decisions.")] = None,
    game: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="With --verify: a game that is not installed."),
    ] = None,
    variant: Variants = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Tell a recorded game's story, which needs no rule code, or verify it."""
    from hexwar_core.data.records import Record
    from hexwar_core.engine.events import Storyteller

    record = Record(file)
    if side is not None and side not in record.header.sides:
        raise HexwarError(unknown("side", side, record.header.sides, record.header.game))
    summary, difference = record.summary(until), None
    if record.cut_off:
        remark(f"{file} was cut off after decision {record.decisions}.")
    if record.failure is not None:
        remark(f"This game was stopped by an error: {record.failure}")
    if verify:
        from hexwar_core.lab.replaying import game_of, replay

        difference = replay(record, game_of(record, game, variant or (), data), until).difference
        summary |= {"verified": difference is None, "difference": difference}
    if json:
        print_json(summary)
    elif difference is not None:
        remark(f"Not verified: {difference}")
    elif verify:
        print("Verified: every die, event and change came out the same.")
        print_summary(summary)
    else:
        for line in Storyteller().lines(record.events(until, side)):
            print(line)
        print_summary(summary)
    if difference is not None:
        raise typer.Exit(1)
