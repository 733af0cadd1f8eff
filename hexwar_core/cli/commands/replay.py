from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.cli import debugging
from hexwar_core.cli.debugging import Moment, RecordedGameFlags, RecordFile, open_moment
from hexwar_core.cli.flags import Json, refuse_flags
from hexwar_core.cli.output import print_json, remark
from hexwar_core.cli.viewing import Page, ViewerFlags, print_summary, write_page
from hexwar_core.engine.events import Storyteller
from hexwar_core.errors import HexwarError
from hexwar_core.files.outputs import check_output
from hexwar_core.files.terminal import command_line
from hexwar_core.records.format import Record
from hexwar_core.records.verify import replay
from hexwar_core.records.viewer import Viewer


def command(
    file: RecordFile,
    verify: Annotated[
        bool, typer.Option("--verify", help="Play it again, and name the first difference.")
    ] = False,
    *,
    view: ViewerFlags,
    until: Annotated[int | None, typer.Option(metavar="N", help="Stop after N decisions.")] = None,
    html: Page = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="Open Python's debugger there, or in a crash.")
    ] = False,
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE.py", help="Write a pytest case that plays to there."),
    ] = None,
    rules: RecordedGameFlags,
    json: Json = False,
) -> None:
    """Print a recorded game's log or show it on a page, with no rule code, or verify it."""
    tool = "--debug" if debug else "--test" if test else None
    if tool:
        clashing = {"--verify": verify, "--side": view.side, "--html": html}
        refuse_flags(clashing | {"--json": debug and json}, f"cannot go with {tool}")
    elif not verify:
        unused = {"--game": rules.game, "--variant": rules.variant, "--data": rules.data}
        refuse_flags(unused, "needs --verify, --debug or --test: showing a record loads no game")
    if test is not None and (test.suffix != ".py" or test.exists()):
        raise HexwarError(f"--test needs a new .py file, and {test} is not one.")
    if html is not None:
        check_output(html, "html")
    with open_moment(file, view.asked(), until, rules.setup()) as moment:
        if tool is None:
            _show(moment, verify, html, view.asked(), json)
            return
        game, state = moment.play(tool)
        if test is not None:
            debugging.write_test(test, moment.record, game, state, moment.setup)
            if json:
                print_json(moment.summary() | {"file": str(test)})
            else:
                run = command_line(["pytest", test])
                print(f"Wrote {test}. Add your own assertions, and run: {run}")
        if debug:
            debugging.debug(moment.record, game, state)


def _show(moment: Moment, verify: bool, html: Path | None, asked: str | None, json: bool) -> None:
    record, viewer, until = moment.record, moment.viewer, moment.at
    _remark_on_its_end(record, viewer)
    summary = moment.summary() | (_verify(moment) if verify else {})
    if html is not None:
        write_page(record, html, asked, until)
    if json:
        print_json(summary)
    elif summary.get("difference"):
        remark(f"Not verified: {summary['difference']}")
    elif verify:
        print("Verified: every die, event and change came out the same.")
        print_summary(summary)
    elif html is None:
        for line in Storyteller().lines(record.events(until, viewer.side(record))):
            print(line)
        print_summary(summary)
    if summary.get("difference"):
        raise typer.Exit(1)


def _remark_on_its_end(record: Record, viewer: Viewer) -> None:
    if record.cut_off:
        remark(f"{record.path} was cut off, and is read up to its last whole decision.")
    if record.failure is not None:
        remark(f"This game was stopped by an error: {viewer.details(record.failure, record.path)}")
        if record.failed_action is not None:
            remark("Add --debug to stand in the rule that failed, or --test FILE.py for a test.")


def _verify(moment: Moment) -> dict[str, Any]:
    record, viewer = moment.record, moment.viewer
    game, changed = moment.load()
    difference = replay(record, game, moment.at).difference
    return {
        "verified": difference is None,
        "difference": difference and viewer.details(difference, record.path, "--verify"),
        "changed": changed or None,
    }
