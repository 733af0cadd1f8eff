from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hexwar_core.cli.debugging import RecordedGameFlags, open_moment
from hexwar_core.cli.flags import Json, PositionFlags
from hexwar_core.cli.output import print_json
from hexwar_core.cli.viewing import Referee, ViewerFlags
from hexwar_core.engine.formatting import plain
from hexwar_core.engine.state import State
from hexwar_core.errors import HexwarError


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A record; with --position, the game.")
    ],
    action: Annotated[
        list[str],
        typer.Argument(metavar="ACTION", help='An action, or several: "select Guard; move 0507".'),
    ],
    *,
    start: PositionFlags,
    referee: Referee = False,
    rules: RecordedGameFlags,
    json: Json = False,
) -> None:
    """Say why an action is or is not legal in a record or a position, and what a move costs."""
    state = _state(file, start, referee, rules)
    verdict = state.explain(" ".join(action))
    if json:
        path = [plain(step._asdict()) for step in verdict.path]
        print_json(
            {"legal": verdict.legal, "rule": verdict.rule, "reason": verdict.reason, "path": path}
        )
    else:
        asked = f'; {state.to_act} decides "{state.decision}"' if state.to_act else ""
        print(f"Turn {state.turn}, {state.phase}{asked}.\n{verdict}")


def _state(file: str, start: PositionFlags, referee: bool, rules: RecordedGameFlags) -> State:
    if start.position is None:
        asked = ViewerFlags(referee=referee).asked()
        with open_moment(Path(file), asked, start.at, rules.setup()) as moment:
            return moment.play("An explanation")[1]
    if rules.game is not None:
        raise HexwarError("With --position, the first argument names the game, and not --game.")
    return (
        replace(rules.setup(), source=file, position=start.position, at=start.at)
        .load()
        .start(seed=1)
    )
