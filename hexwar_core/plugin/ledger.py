"""The rule ledger: every numbered rule, with its code and its tests."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from hexwar_core.data.folder import PROVENANCES
from hexwar_core.engine.rules import RuleInfo, rule_info
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.patches import full_name, written
from hexwar_core.plugin.shared_rules import SHARED
from hexwar_core.rules.battle import Combat


@dataclass(frozen=True)
class LedgerEntry:
    """One numbered rule.

    Attributes:
        id: Its number.
        title: What it says, in brief.
        provenance: The least certain provenance among its parts.
        ruling: How its ambiguities were settled.
        code: Its functions, as `file:function`. Empty for a section that states no rule.
        tests: The tests marked with its id, if the game is in a checkout.
    """

    id: str
    title: str
    provenance: str
    ruling: str
    code: list[str]
    tests: list[str]


def ledger(game: Game) -> list[LedgerEntry]:
    """The game's rules in their printed order, built from `@rule` and `pytest.mark.rule`."""
    definition = game._definition
    parts: dict[str, list[RuleInfo]] = {}
    for info in game._rulebook.in_force:
        parts.setdefault(info.id, []).append(info)
    tests: dict[str, list[str]] = {}
    for id, test in _marked_tests(game):
        tests.setdefault(id, []).append(test)
    entries = [
        LedgerEntry(
            id,
            "; ".join(info.title for info in infos),
            max(
                (info.provenance or definition.provenance for info in infos), key=PROVENANCES.index
            ),
            " ".join(info.ruling for info in infos if info.ruling),
            [_place(game._assembly.table.get(each.function, each.function)) for each in infos],
            tests.get(id, []),
        )
        for id, infos in parts.items()
    ]
    entries += [
        LedgerEntry(id, f"States no rule: {subject}", definition.provenance, "", [], [])
        for id, subject in definition.no_rule.items()
    ]
    return sorted(entries, key=lambda entry: printed_order(entry.id))


def shared_ledger(game: Game) -> list[LedgerEntry]:
    """The shared rules that the game uses. Each has the title that the game gives it, if any."""
    entries = []
    for info in (each for each in SHARED if each.function in game._rulebook.in_use):
        own = game._assembly.table.get(info.function, info.function)
        title, code = (rule_info(own) or info).title, [_place(own)]
        entries.append(LedgerEntry(info.id, title, "shared", "", code, []))
    return sorted(entries, key=lambda entry: printed_order(entry.id))


@dataclass(frozen=True)
class RuleCode:
    """One function of a rule, as somebody who would patch it needs to know it.

    Attributes:
        target: What `wrap_rule` and `replace_rule` call it.
        signature: Its name and arguments.
        fields: The fields of each argument that is a record, such as a combat.
        sources: By its place, the code that plays it here, and then that of each local wrapper.
    """

    target: str
    signature: str
    fields: dict[str, list[str]]
    sources: dict[str, str]


def code_of(game: Game, id: str) -> list[RuleCode]:
    """The functions that have a rule's id."""
    assembly, found = game._assembly, []
    infos = [info for info in game._rulebook.every if info.id == id]
    for info in infos:
        own = assembly.table.get(info.function, info.function)
        wrappers = [c.function for c in assembly.local_rules if c.rule.function is info.function]
        sources = {_place(each): inspect.getsource(each) for each in (own, *wrappers)}
        target = full_name(info) if len(infos) > 1 else id
        found.append(RuleCode(target, written(info), _fields(inspect.unwrap(own)), sources))
    return found


def _fields(function: Callable[..., Any]) -> dict[str, list[str]]:
    try:
        hints = get_type_hints(function)
    except NameError:  # a name that is imported only for the type checker
        return {}
    kinds = {name: get_origin(hint) or hint for name, hint in hints.items() if name != "return"}
    if kinds.get("combat") is Any:
        kinds["combat"] = Combat
    records = {name: kind for name, kind in kinds.items() if is_dataclass(kind)}
    return {name: [each.name for each in fields(kind)] for name, kind in records.items()}


def _place(function: Callable[..., Any]) -> str:
    return f"{Path(inspect.getfile(inspect.unwrap(function))).name}:{function.__name__}"


def printed_order(id: str) -> list[tuple[bool, int, str]]:
    runs = re.findall(r"\d+|[^\d.]+", id)
    return [(False, int(run), "") if run.isdecimal() else (True, 0, run) for run in runs]


def _test_files(game: Game) -> tuple[Path, list[Path]]:
    """The tests beside the game's code, or in `tests/<name>` or `tests` of its checkout."""
    home = Path(inspect.getfile(game._definition.load)).parent
    if home.is_relative_to(Path(__file__).parents[1]) and (data := game._definition.data):
        home = data.parent if data.name == "data" else data
    for root in (home, *home.parents[:2]):
        shared, is_root = root / "tests", root == home or (root / "pyproject.toml").is_file()
        if is_root and shared.is_dir() and "site-packages" not in root.parts:
            own = shared / game.name
            return root, sorted((own if own.is_dir() else shared).rglob("test_*.py"))
    return home, sorted(home.glob("test_*.py"))


def _marked_tests(game: Game) -> Iterator[tuple[str, str]]:
    root, files = _test_files(game)
    for file in files:
        try:
            tree = ast.parse(file.read_bytes())
        except (OSError, SyntaxError, ValueError):
            continue  # pytest reports a test file that does not parse
        for node in ast.walk(tree):
            if not isinstance(node, ast.FunctionDef):
                continue
            for mark in node.decorator_list:
                if isinstance(mark, ast.Call) and ast.unparse(mark.func).endswith("mark.rule"):
                    name = f"{file.relative_to(root).as_posix()}::{node.name}"
                    yield from (
                        (str(a.value), name) for a in mark.args if isinstance(a, ast.Constant)
                    )
