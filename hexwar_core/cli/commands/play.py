import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import print_json, remark
from hexwar_core.cli.playing import MatchFlags, how_to_go_on, with_page
from hexwar_core.cli.viewing import ViewerFlags, print_summary, provenance_warning
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.match.match import Match
from hexwar_core.match.narrator import Narrator
from hexwar_core.match.play import open_match
from hexwar_core.match.setup import Setup


def command(
    flags: MatchFlags,
    view: ViewerFlags,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only the result.")] = False,
    json: Json = False,
) -> None:
    """Play one game between bots or people, and print its log."""
    (setup, records), asked = flags.checked(), view.asked()
    with open_match(setup, flags.seed, records, viewer=asked) as (match, path):
        for note in match.notes:
            remark(note)
        for_people = sys.stderr if match.people else None
        log = for_people if quiet or json else sys.stdout
        with _advising(match, setup, path), with_page(match, path, flags.html, asked) as written:
            outcome = match.play(written, Narrator(match, log, _heading(match)).watch)
    if outcome.level is None and (go_on := how_to_go_on(match, setup, path)):
        remark(f"Stopped. {go_on}")
    if json:
        return print_json(outcome.to_dict())
    if outcome.level is not None and (log is not sys.stdout or match.was_finished):
        print(outcome.state.events[-1] if outcome.state.events else f"Result: {outcome.level}")
    return print_summary(outcome.to_dict())


def _heading(match: Match) -> str:
    scenario = match.game.scenario(match.scenario)
    players = ", ".join(f"{side}: {spec}" for side, spec in match.specs.items())
    title = f"{match.game.title}. {scenario.title or scenario.name} ({players})"
    return "\n".join(filter(None, [title, provenance_warning(match.game)])) + "\n"


@contextmanager
def _advising(match: Match, setup: Setup, path: Path | None) -> Iterator[None]:
    """Add the command that repeats a crash, or else the one that goes on, to what stops play."""
    try:
        yield
    except (HexwarError, KeyboardInterrupt, OSError) as error:
        goes_on = match.is_resumed or (match.people and match.saved)
        if isinstance(error, RuleError) and not goes_on:
            again = replace(setup, scenario=match.scenario).play_command(match.seed)
            error.add_note(f"To see it again: {again}")
        elif go_on := how_to_go_on(match, setup, path):
            error.add_note(go_on)
        raise
