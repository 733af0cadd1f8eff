"""The pytest plugin for authors: the `rule` marker, staged positions and the conformance suite.

pytest loads it in every project where hexwar is installed, so it imports the engine only when a
fixture is used, and its fixtures give way to a project's own of the same name.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import hexwar_core

if TYPE_CHECKING:
    from hexwar_core import Game, State


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("hexwar_game", "The game under test: its name, or its path from this file")
    parser.getgroup("hexwar").addoption(
        "--hexwar-rule",
        action="append",
        metavar="ID",
        help="Run only the tests marked with this rule. May be repeated.",
    )


def pytest_configure(config: pytest.Config) -> None:
    for line in (
        "rule(*ids): the numbered rules that a test covers, for the rule ledger",
        "hexwar(game, variants, options, data): how the `game` fixture is loaded",
    ):
        config.addinivalue_line("markers", line)


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if wanted := set(config.getoption("hexwar_rule") or ()):
        others = [item for item in items if not wanted & _rules_of(item)]
        config.hook.pytest_deselected(items=others)
        items[:] = [item for item in items if wanted & _rules_of(item)]


def _rules_of(item: pytest.Item) -> set[str]:
    return {str(id) for mark in item.iter_markers("rule") for id in mark.args}


@cache
def _load_once(source: str) -> Game:
    return hexwar_core.load(source)


@pytest.fixture
def game(request: pytest.FixtureRequest) -> Game:
    """The game that the `hexwar_game` setting names, or that a `hexwar` marker loads."""
    config, how = request.config, dict[str, Any]()
    for mark in reversed(list(request.node.iter_markers("hexwar"))):
        how |= dict(zip(["game"], mark.args, strict=False)) | dict(mark.kwargs)
    source = how.pop("game", None) or config.getini("hexwar_game")
    if not source:
        pytest.fail(
            'Name the game: hexwar_game = "NAME or PATH" under [tool.pytest.ini_options], '
            'or @pytest.mark.hexwar("NAME or PATH").',
            pytrace=False,
        )
    if isinstance(source, str | Path) and (path := config.rootpath / source).exists():
        is_game = path.is_file() or Path(source).name != source
        source = path if is_game or any(path.glob("*.py")) or any(path.glob("*.toml")) else source
    try:
        plain = not how and isinstance(source, str | Path)
        loaded = _load_once(str(source)) if plain else hexwar_core.load(source, **how)
    except hexwar_core.HexwarError as error:
        problem = str(error)
    else:
        return loaded
    pytest.fail(problem, pytrace=False)


@pytest.fixture
def position(game: Game, request: pytest.FixtureRequest) -> Callable[..., State]:
    """`game.position`: a few units at the start of a phase, with `dice` forced.

    If the test fails, its report has the log of each position.
    """
    staged = request.node.stash.setdefault(_STAGED, [])

    def stage(*args: Any, **kwargs: Any) -> State:
        staged.append(state := game.position(*args, **kwargs))
        return state

    return stage


@pytest.fixture
def conformance(game: Game) -> Callable[..., None]:
    """Runs the suite of `hexwar check`, with the arguments of `hexwar.check`, and fails with it."""

    def run(n: int = 6, *, workers: int = 1, **settings: Any) -> None:
        report = hexwar_core.check(game, n, workers=workers, **settings)
        if faults := [f"{c.name}: {c.detail}" for c in report.checks if not c.passed]:
            pytest.fail("\n".join(faults), pytrace=False)

    return run


_STAGED = pytest.StashKey["list[State]"]()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    if call.when == "call" and call.excinfo is not None:
        for state in item.stash.get(_STAGED, []):
            log = "\n".join(event.text for event in state.events if event.text)
            item.add_report_section("call", "hexwar log", log)
