from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from hexwar_core.cli.batch import (
    check_page,
)
from hexwar_core.cli.commands.replay import Page, write_page
from hexwar_core.cli.flags import (
    BotNames,
    BotTimeout,
    GameFlags,
    Json,
    PlayerFlags,
    Scenario,
)
from hexwar_core.cli.output import print_json, print_summary, provenance_warning, remark
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.files.terminal import command_line

if TYPE_CHECKING:
    from hexwar_core.engine.state import State
    from hexwar_core.match.play import Match
    from hexwar_core.match.setup import Setup


def command(
    game: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help="A name, folder or .py file; optional with --resume."),
    ] = None,
    scenario: Scenario = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default a random one.")] = None,
    bot: BotNames = None,
    bot_timeout: BotTimeout = None,
    *,
    rules: GameFlags,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a record.")] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a record.")
    ] = None,
    html: Page = None,
    force: Annotated[bool, typer.Option("--force", help="Let --record replace a file.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only the result.")] = False,
    json: Json = False,
) -> None:
    """Play one game between bots or people, and tell its story."""
    from hexwar_core.bots.lookup import parse_bots
    from hexwar_core.match.play import Match
    from hexwar_core.records.format import Record
    from hexwar_core.records.verify import game_of

    check_page(html)
    if html is not None and record is not None and html.resolve() == record.resolve():
        raise HexwarError(f"--html and --record cannot both write {html}.")
    if resume is not None:
        if rules.settings:
            raise HexwarError("--set cannot go with --resume: a record keeps its own options.")
        stored = Record(resume)
        loaded = game_of(stored, game, rules.variant or (), rules.data)
        match = Match.resumed(stored, loaded, parse_bots(bot or ()), scenario, seed, bot_timeout)
    elif game is None:
        raise HexwarError(
            "Name a game to play, or a record to --resume. `hexwar games` lists them."
        )
    else:
        loaded = rules.setup(game).load()
        match = Match(loaded, scenario, seed, parse_bots(bot or ()), bot_timeout)
    narrator = _Narrator(match, silent=quiet or json, resumed=resume is not None)
    go_on = _how_to_resume(match, rules.setup(game or ""), record or resume)
    try:
        with _page(html, match, record, resume) as written:
            outcome = match.play(written, force, narrator.watch)
    except RuleError as error:
        if game is not None and resume is None:
            players = PlayerFlags(match.scenario, bot, bot_timeout)
            error.add_note(
                f"To see it again: {rules.setup(game, players).play_command(match.seed)}"
            )
        raise
    except (KeyboardInterrupt, OSError) as error:
        if go_on:
            error.add_note(go_on)
        raise
    if go_on and outcome.level is None:
        remark(f"Stopped. {go_on}")
    if json:
        return print_json(outcome.to_dict())
    if outcome.level is not None and not narrator.told_the_end:
        print(outcome.state.events[-1] if outcome.state.events else f"Result: {outcome.level}")
    print_summary(outcome.to_dict())
    return None


@contextmanager
def _page(
    html: Path | None, match: Match, record: Path | None, resume: Path | None
) -> Iterator[Path | None]:
    """Yield where to record the game, and then make its page, even if a rule crashed."""
    if html is None:
        yield record
        return
    from hexwar_core.records.format import Record
    from hexwar_core.render.style import style_of

    style_of(match.game)  # a mistake in it is told before the game, not after
    with TemporaryDirectory() as folder:
        path = record or resume or Path(folder, "game.jsonl")
        try:
            yield path
        except RuleError:
            with suppress(HexwarError):
                if (stored := Record(path)).failure is not None:
                    write_page(stored, html)
            raise
        write_page(Record(path), html)


def _how_to_resume(match: Match, setup: Setup, record: Path | None) -> str:
    if record is None:
        return ""
    words = ["hexwar", "play", *filter(None, [setup.name]), "--resume", str(record)]
    flags = [("--variant", v) for v in map(str, setup.variants) if v.lower().endswith(".py")]
    flags += [("--data", str(setup.data))] if setup.data else []
    flags += [("--bot", f"{side}={bot}") for side, bot in match.specs.items() if ":" in str(bot)]
    return f"Go on with: {command_line([*words, *chain(*flags)])}"


class _Narrator:
    """Prints the log as it grows. People at the table get only what their side may see."""

    def __init__(self, match: Match, silent: bool, resumed: bool) -> None:
        from hexwar_core.engine.events import Storyteller

        self._match, self._teller = match, Storyteller()
        self._people = [side for side, spec in match.specs.items() if spec == "human"]
        self._file = (sys.stderr if self._people else None) if silent else sys.stdout
        self._told: int | None = None
        self._resumed, self.told_the_end = resumed, False

    def watch(self, state: State) -> None:
        log = state.game._log
        length = log[2] if log else 0
        if self._told is None:
            self._introduce()
            self._told = length if self._resumed else 0
        events, self._told = state.events_since(self._told), length
        if self._file is None or not events:
            return
        if self._people:
            side = state.to_act if state.to_act in self._people else self._people[0]
            events = list(filter(None, (event.seen(str(side)) for event in events)))
        for line in self._teller.lines(event.to_dict() for event in events):
            print(line, file=self._file, flush=bool(self._people))
        self.told_the_end = state.result is not None and self._file is sys.stdout

    def _introduce(self) -> None:
        match = self._match
        for note in match.notes:
            remark(note)
        if self._file is not None:
            scenario = match.game.scenario(match.scenario)
            players = ", ".join(f"{side}: {spec}" for side, spec in match.specs.items())
            lines = [
                f"{match.game.title}. {scenario.title or scenario.name} ({players})",
                provenance_warning(match.game),
            ]
            print(*filter(None, lines), "", sep="\n", file=self._file)
