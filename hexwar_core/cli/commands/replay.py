from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hexwar_core.cli import debugging
from hexwar_core.cli.batch import (
    check_page,
)
from hexwar_core.cli.debugging import OtherGame
from hexwar_core.cli.flags import (
    Data,
    GameFlags,
    Json,
    Variants,
)
from hexwar_core.cli.output import print_json, print_summary, remark
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.files.terminal import command_line

if TYPE_CHECKING:
    from hexwar_core.records.format import Record

Page = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Write a page to watch the game on.")
]


def write_page(
    record: "Record", html: Path, side: str | None = None, until: int | None = None
) -> None:
    from hexwar_core.files.outputs import save_output
    from hexwar_core.replay.page import replay_page

    save_output(html, replay_page(record, side, until))
    remark(f"Wrote {html}.")


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record.")],
    verify: Annotated[
        bool, typer.Option("--verify", help="Play it again, and name the first difference.")
    ] = False,
    side: Annotated[
        str | None, typer.Option("--side", metavar="SIDE", help="Tell only what this side saw.")
    ] = None,
    until: Annotated[int | None, typer.Option(metavar="N", help="Stop after N decisions.")] = None,
    html: Page = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="Open Python's debugger there, or in a crash.")
    ] = False,
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE.py", help="Write a pytest case that plays to there."),
    ] = None,
    game: OtherGame = None,
    variant: Variants = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Tell a recorded game's story or show it on a page, with no rule code, or verify it."""
    from hexwar_core.engine.events import Storyteller
    from hexwar_core.records.format import Record

    if debug or test is not None:
        given = {"--verify": verify, "--side": side, "--html": html, "--json": debug and json}
        for flag in filter(given.get, given):
            raise HexwarError(f"--{'debug' if debug else 'test'} cannot go with {flag}.")
        if test is not None and (test.suffix != ".py" or test.exists()):
            raise HexwarError(f"--test needs a new .py file, and {test} is not one.")
        record, loaded, state = debugging.open_moment(file, until, game, variant, data)
        if test is not None:
            debugging.write_test(
                test, record, loaded, state, GameFlags(variant, None, data).setup(game or "")
            )
            if json:
                print_json(record.summary(until) | {"file": str(test)})
            else:
                run = command_line(["pytest", test])
                print(f"Wrote {test}. Add your own assertions, and run: {run}")
        if debug:
            debugging.debug(record, loaded, state)
        return
    check_page(html)
    record = Record(file)
    if side is not None and side not in record.header.sides:
        raise HexwarError(unknown("side", side, record.header.sides, record.header.game))
    summary, difference = record.summary(until), None
    if record.cut_off:
        remark(f"{file} was cut off after decision {record.decisions}.")
    if record.failure is not None:
        remark(f"This game was stopped by an error: {record.failure}")
        if record.failed_action is not None:
            remark("Add --debug to stand in the rule that failed, or --test FILE.py for a test.")
    if verify:
        from hexwar_core.records.verify import game_of, replay

        difference = replay(record, game_of(record, game, variant or (), data), until).difference
        summary |= {"verified": difference is None, "difference": difference}
    if html is not None:
        write_page(record, html, side, until)
    if json:
        print_json(summary)
    elif difference is not None:
        remark(f"Not verified: {difference}")
    elif verify:
        print("Verified: every die, event and change came out the same.")
        print_summary(summary)
    elif html is None:
        for line in Storyteller().lines(record.events(until, side)):
            print(line)
        print_summary(summary)
    if difference is not None:
        raise typer.Exit(1)
