from typing import Annotated

import typer

from hexwar_core.cli.debugging import RecordedGameFlags, RecordFile, open_moment
from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import print_json
from hexwar_core.cli.viewing import Referee, ViewerFlags
from hexwar_core.engine.formatting import plain


def command(
    file: RecordFile,
    action: Annotated[
        list[str],
        typer.Argument(metavar="ACTION", help='An action, or several: "select Guard; move 0507".'),
    ],
    at: Annotated[
        int | None, typer.Option(metavar="N", help="After N decisions; by default the last.")
    ] = None,
    *,
    referee: Referee = False,
    rules: RecordedGameFlags,
    json: Json = False,
) -> None:
    """Say why an action is or is not legal in a recorded game, and what a move costs."""
    with open_moment(file, ViewerFlags(referee=referee).asked(), at, rules.setup()) as moment:
        _, state = moment.play("An explanation")
    verdict = state.explain(" ".join(action))
    if json:
        path = [plain(step._asdict()) for step in verdict.path]
        print_json(
            {"legal": verdict.legal, "rule": verdict.rule, "reason": verdict.reason, "path": path}
        )
    else:
        asked = f'; {state.to_act} decides "{state.decision}"' if state.to_act else ""
        print(f"Turn {state.turn}, {state.phase}{asked}.\n{verdict}")
