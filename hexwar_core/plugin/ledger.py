"""The rule ledger: every numbered rule, with its code and its tests."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from html import escape
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from hexwar_core.data.folder import PROVENANCES
from hexwar_core.engine.rules import RuleInfo, rule_info
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.patches import Change, full_name, written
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
        tests_known: False if its tests are not there to be counted, as in an installed game.
        variant: For a house rule, the variant that adds it.
        patched_by: The variants that wrap or replace it.
    """

    id: str
    title: str
    provenance: str
    ruling: str
    code: list[str]
    tests: list[str]
    tests_known: bool
    variant: str
    patched_by: list[str]

    @property
    def origin(self) -> str:
        """Its provenance, and what variants have to do with it."""
        patched = f", patched by {', '.join(self.patched_by)}" if self.patched_by else ""
        return (f"house rule of {self.variant}" if self.variant else self.provenance) + patched


def ledger(game: Game) -> list[LedgerEntry]:
    """The game's rules in their printed order, built from `@rule` and `pytest.mark.rule`."""
    definition, tests = game._definition, _tests_by_rule(game)
    parts: dict[str, list[RuleInfo]] = {}
    for info in game._rulebook.in_force:
        parts.setdefault(info.id, []).append(info)
    entries = [_entry(game, infos, tests) for infos in parts.values()]
    entries += [
        LedgerEntry(id, f"States no rule: {what}", definition.provenance, "", [], [], True, "", [])
        for id, what in definition.no_rule.items()
    ]
    return sorted(entries, key=lambda entry: printed_order(entry.id))


def _entry(game: Game, infos: list[RuleInfo], tests: dict[str, list[str]]) -> LedgerEntry:
    id, variant = infos[0].id, _variant_of(game, infos[0])
    usual = "original" if variant else game._definition.provenance
    patches = [each for info in infos for each in _patches_of(game, info, game._rulebook.changes)]
    is_foreign = bool(variant) or infos[0] in game._assembly.lent
    return LedgerEntry(
        id,
        "; ".join(info.title for info in infos),
        max((info.provenance or usual for info in infos), key=PROVENANCES.index),
        " ".join(info.ruling for info in infos if info.ruling),
        [_place(game._assembly.table.get(each.function, each.function)) for each in infos],
        tests.get(id, []),
        id in tests or (bool(tests) and not is_foreign),
        variant,
        list(dict.fromkeys(patch.source for patch in patches)),
    )


def _variant_of(game: Game, info: RuleInfo) -> str:
    """The variant that adds a rule, unless the game has that rule anyway."""
    names = [each.name for each in game.variants if info in map(rule_info, each.declares)]
    is_new = names and info not in (*SHARED, *map(rule_info, game._assembly.declared))
    return names[0] if is_new else ""


def _patches_of(game: Game, info: RuleInfo, changes: list[Change]) -> list[Change]:
    """The patches to a rule, to the shared rule that it overrides, or to its own override."""

    def runs(rule: RuleInfo) -> object:
        return inspect.unwrap(game._assembly.table.get(rule.function, rule.function))

    return [change for change in changes if runs(change.rule) is runs(info)]


def shared_ledger(game: Game) -> list[LedgerEntry]:
    """The shared rules that the game uses. Each has the title that the game gives it, if any."""
    entries, tests = [], _tests_by_rule(game)
    for info in (each for each in SHARED if each.function in game._rulebook.in_use):
        title = (rule_info(game._assembly.table.get(info.function)) or info).title
        entries.append(replace(_entry(game, [info], tests), title=title, provenance="shared"))
    return sorted(entries, key=lambda entry: printed_order(entry.id))


def ledger_page(game: Game, entries: list[LedgerEntry]) -> str:
    """A page for a game's manual, in Markdown."""
    lines = [f"# {escape(game.title, quote=False)}: the rules"]
    for entry in entries:
        lines += ["", f"## {entry.id}", "", escape(f"{entry.title}. *({entry.origin})*", False), ""]
        lines += [f"- Ruling: {escape(entry.ruling, quote=False)}"] if entry.ruling else []
        for label, names in (("Code", entry.code), ("Tests", entry.tests)):
            if names:
                lines.append(f"- {label}: " + ", ".join(f"`{n.rpartition('/')[2]}`" for n in names))
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class RuleCode:
    """One function of a rule, as somebody who would patch it needs to know it.

    Attributes:
        target: What `wrap_rule` and `replace_rule` call it.
        signature: Its name and arguments.
        fields: The fields of each argument that is a record, such as a combat.
        sources: By its place, the code that plays it here, and then that of each patch to it.
    """

    target: str
    signature: str
    fields: dict[str, list[str]]
    sources: dict[str, str]


def code_of(game: Game, id: str) -> list[RuleCode]:
    """The functions that have a rule's id."""
    assembly, rulebook, found = game._assembly, game._rulebook, []
    infos = [info for info in rulebook.every if info.id == id]
    for info in infos:
        own = assembly.table.get(info.function, info.function)
        sources = {_place(own): inspect.getsource(own)}
        for patch in _patches_of(game, info, [*rulebook.own_changes, *rulebook.changes]):
            how = f"{patch.source} {'wraps' if patch.wraps else 'replaces'} it"
            sources[f"{_place(patch.function)} ({how})"] = inspect.getsource(patch.function)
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


def stray_marks(game: Game) -> dict[str, list[str]]:
    """The tests that are marked with an id of no rule, by that id. `DONOR/ID` is taken on trust."""
    named = [rule_info(value) for v in game._named_variants.values() for value in v.declares]
    known = {info.id for info in (*game._rulebook.every, *named) if info}
    known.update(game._definition.no_rule)
    return {id: t for id, t in _tests_by_rule(game).items() if id not in known and "/" not in id}


def _tests_by_rule(game: Game) -> dict[str, list[str]]:
    (root, files), tests = _test_files(game), dict[str, list[str]]()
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
                    for id in (str(a.value) for a in mark.args if isinstance(a, ast.Constant)):
                        tests.setdefault(id, []).append(name)
    return tests
