from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.bots.lookup import assign, parse_bots, seat
from hexwar_core.bots.seats import unseat
from hexwar_core.checks.debugging import destinations
from hexwar_core.checks.map_lint import Survey, survey, survey_board
from hexwar_core.cli.debugging import Moment, open_moment
from hexwar_core.cli.flags import BotNames, GameFlags, Json, PositionFlags, Scenario, refuse_flags
from hexwar_core.cli.output import print_json
from hexwar_core.cli.viewing import ViewerFlags, provenance_warning
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.hexsides import MapFaults
from hexwar_core.data.maps import read_board
from hexwar_core.engine.formatting import counted, say
from hexwar_core.engine.play import Play
from hexwar_core.engine.secrets import censor
from hexwar_core.engine.state import codec_of
from hexwar_core.errors import HexwarError
from hexwar_core.files.outputs import check_output, save_output
from hexwar_core.grid.board import Board
from hexwar_core.match.loop import DECISION_LIMIT, ask
from hexwar_core.match.setup import Setup, with_scenario
from hexwar_core.plugin.game import Game
from hexwar_core.records.viewer import people_in
from hexwar_core.render.maps import draw, draw_board
from hexwar_core.render.reach import reach_overlay
from hexwar_core.render.style import style_in, style_of


def command(
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="GAME", help="A game, or a folder of map files; optional with --record."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Where to write the map.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Look for mistakes in the map.")] = False,
    scenario: Scenario = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="For the set-up's dice and bots; by default 1.")
    ] = None,
    bot: BotNames = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw a recorded game's position.")
    ] = None,
    reach: Annotated[
        str | None, typer.Option(metavar="UNIT", help="With --record: where this unit may move.")
    ] = None,
    *,
    start: PositionFlags,
    view: ViewerFlags,
    rules: GameFlags,
    json: Json = False,
) -> None:
    """Draw the map, with a scenario's set-up or a recorded position, or check it."""
    if game is None and record is None:
        raise HexwarError("Name a game, or a --record. `hexwar games` lists the games.")
    setup, at = rules.setup(game or ""), start.at
    if start.position is not None:
        others = {"--record": record, "--check": check, "--bot": bot, "--reach": reach}
        refuse_flags(others | {"--seed": seed}, "cannot go with --position")
        staged = replace(setup, scenario=scenario, position=start.position, at=at)
        return _save(out, partial(_staged, staged, view.side), json)
    of_set_up = {"--scenario": scenario, "--seed": seed, "--bot": bot, "--set": rules.settings}
    if record is not None:
        refuse_flags(of_set_up, "cannot go with --record: a record keeps its own")
    else:
        of_record = {"--at": at, "--reach": reach, "--side": view.side, "--referee": view.referee}
        refuse_flags(of_record, "needs --record")
        if _is_bare_map(setup):
            refuse_flags(of_set_up | {"--variant": rules.variant}, "needs a game, not only a map")
    seed = 1 if seed is None else seed
    if check:
        refuse_flags({"--out": out, "--record": record, "--bot": bot}, "cannot go with --check")
        return _check(setup, scenario, seed, json)
    if record is not None:
        refuse_flags({"--side": reach and view.side}, "cannot go with --reach")
        with open_moment(record, view.asked(), at, setup) as moment:
            return _save(out, lambda: _reach(moment, reach) if reach else _recorded(moment), json)
    if _is_bare_map(setup):
        return _save(out, partial(_bare, setup), json)
    loaded = replace(setup, scenario=scenario).load()
    return _save(out, partial(set_up_picture, loaded, scenario, seed, bot or ()), json)


def _save(out: Path | None, picture: Callable[[], str], json: bool) -> None:
    if out is None:
        raise HexwarError("Say where to write the map, with --out FILE.svg.")
    check_output(out, "svg")
    save_output(out, picture(), "svg")
    return print_json({"file": str(out)}) if json else print(f"Wrote {out}.")


def _staged(setup: Setup, side: str | None) -> str:
    """A position to start from. A typed one is drawn as it was typed, before any move or roll."""
    game = setup.load()
    assert game._opening is not None
    start, table = game._opening
    table = game.start(seed=1).game if start.step else table._copy()
    if side is not None and game.side(side) and game._secrets is not None:
        censor(table, game._secrets, side)
    return _picture(game, table, f"turn {table.turn}, from {game.variants[-1].name}")


def _is_bare_map(setup: Setup) -> bool:
    """Whether GAME is a folder with a map and no game, as an import leaves it."""
    folder = Path(setup.name)
    has_game = any((folder / name).is_file() for name in ("__init__.py", "game.toml"))
    return (folder / "map.toml").is_file() and not has_game


def _bare(setup: Setup) -> str:
    board, data = _read_bare_map(setup)
    return draw_board(board, style_in(data), Path(setup.name).resolve().name)


def _read_bare_map(setup: Setup) -> tuple[Board, DataFolder]:
    data = DataFolder(Path(setup.name), setup.data)
    board = read_board(data)
    data.finish()
    return board, data


def _check(setup: Setup, scenario: str | None, seed: int, json: bool) -> None:
    try:
        if _is_bare_map(setup):
            found = survey_board(_read_bare_map(setup)[0])
        else:
            found = survey(with_scenario(setup.load(), scenario), scenario, seed)
    except MapFaults as faults:
        later = "Units and objectives are checked once these are mended."
        found = Survey(list(faults.args), [later])
    if json:
        print_json({"passed": not found.problems, **asdict(found)})
    else:
        problems = counted(len(found.problems), "problem")
        verdict = f"The map has {problems}." if found.problems else "The map passed."
        print(*found.problems, *(f"Note: {text}" for text in found.warnings), verdict, sep="\n")
    if found.problems:
        raise typer.Exit(1)


def _reach(moment: Moment, name: str) -> str:
    game, state = moment.play("--reach")
    moment.viewer.hide_dice(state)
    unit = game.action(f"select {name}").argument
    start, points, costs = destinations(state, unit, moment.record.actions()[state.decisions :])
    spend = "" if points is None else f", with {say(points)} points,"
    caption = f"Turn {state.turn}, {state.phase}. {unit.name} in {say(start)}{spend} may move to"
    caption += f" {len(costs)} hex{'es' * (len(costs) != 1)}. {provenance_warning(game)}"
    overlay = partial(reach_overlay, start=start, costs=costs, occupied=state.game.occupied())
    return draw(state.game, style_of(game), game.title, caption, overlay)


def _picture(game: Game, table: Play[Any], when: str) -> str:
    caption = f"{table.scenario.title or table.scenario.name}, {when}. {provenance_warning(game)}"
    return draw(table, style_of(game), game.title, caption)


def set_up_picture(
    game: Game, scenario: str | None = None, seed: int = 1, bots: Iterable[str] = ()
) -> str:
    """The position at the first decision inside a turn."""
    specs = assign(game, parse_bots(bots))
    if people_in(specs):
        raise HexwarError("--bot human cannot set a map up. Play the game, and draw its --record.")
    state, players = game.start(scenario, seed, events=()), seat(game, specs, seed)
    first_turn = min((phase.pc for phase in game._machine.phases if phase.in_turn), default=0)
    try:
        while state.to_act and state.game._position.pc < first_turn:
            if state.decisions >= DECISION_LIMIT:
                break
            state.apply(ask(players[state.to_act], state))
    finally:
        unseat(players)
    return _picture(game, state.game, "as set up")


def _recorded(moment: Moment) -> str:
    record = moment.record
    side, (game, _) = moment.viewer.side(record), moment.load()
    position = record.position(moment.at, codec_of(game))
    table: Play[Any] = Play(game, game.scenario(record.header.scenario), position)
    when = f"turn {table.turn}, {table.phase}"
    if side is not None and game._secrets is not None:
        censor(table, game._secrets, side)
        when += f", as {side} saw it"
    return _picture(game, table, when)
