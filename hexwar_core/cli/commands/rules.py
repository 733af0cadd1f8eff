from dataclasses import asdict
from typing import Annotated

import typer

from hexwar_core.cli.flags import GameFlags, GameName, Json
from hexwar_core.cli.output import print_json, print_table, remark
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.plugin import ledger
from hexwar_core.plugin.game import Game


def command(
    game: GameName,
    id: Annotated[
        str | None, typer.Argument(metavar="[RULE]", help="Show one rule, with its code.")
    ] = None,
    *,
    shared: Annotated[
        bool, typer.Option("--shared", help="List the shared rules that the game uses.")
    ] = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the list as a page for the game's manual.")
    ] = False,
    rules: GameFlags,
    json: Json = False,
) -> None:
    """List a game's numbered rules, each with its provenance, code and tests."""
    if markdown and (json or id):
        raise HexwarError("--markdown prints the whole list, so it goes with no RULE or --json.")
    loaded = rules.setup(game).load()
    entries = ledger.shared_ledger(loaded) if shared else ledger.ledger(loaded)
    if id is not None:
        return _show_one(loaded, id, [*ledger.shared_ledger(loaded), *entries], json)
    for stray, tests in ledger.stray_marks(loaded).items():
        remark(f'{tests[0]} is marked with the rule "{stray}", which {loaded.name} does not have.')
    if markdown:
        return print(ledger.ledger_page(loaded, entries), end="")
    if json:
        return print_json([asdict(entry) for entry in entries])
    rows = [
        [e.id, e.title, e.origin, "\n".join(e.code), len(e.tests) if e.tests_known else "unknown"]
        for e in entries
    ]
    return print_table(["Rule", "Says", "Provenance", "Code", ">Tests"], rows)


def _show_one(loaded: Game, id: str, entries: list[ledger.LedgerEntry], json: bool) -> None:
    known = {entry.id: entry for entry in entries}
    if id not in known:
        raise HexwarError(unknown("rule", id, known, loaded.name))
    entry, functions = known[id], ledger.code_of(loaded, id)
    if json:
        return print_json([asdict(entry) | {"functions": [asdict(each) for each in functions]}])
    print(f"{entry.id} ({entry.origin}): {entry.title}.")
    if entry.ruling:
        print("Ruling:", entry.ruling, sep="\n  ")
    if entry.tests:
        print("Tests:", *entry.tests, sep="\n  ")
    for each in functions:
        print(f'\nPatch it as "{each.target}": {each.signature}')
        for argument, fields in each.fields.items():
            print(f"  {argument} has {', '.join(fields)}")
        for place, source in each.sources.items():
            print(f"\n# {place}\n{source.rstrip()}")
    return None
