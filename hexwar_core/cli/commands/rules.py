from dataclasses import asdict
from typing import Annotated

import typer

from hexwar_core.cli.flags import GameFlags, GameName, Json
from hexwar_core.cli.output import print_json, print_table
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.plugin.ledger import code_of, ledger, shared_ledger


def command(
    game: GameName,
    id: Annotated[
        str | None, typer.Argument(metavar="[RULE]", help="Show one rule, with its code.")
    ] = None,
    *,
    shared: Annotated[
        bool, typer.Option("--shared", help="List the shared rules that the game uses.")
    ] = False,
    rules: GameFlags,
    json: Json = False,
) -> None:
    """List a game's numbered rules, each with its provenance, code and tests."""
    loaded = rules.setup(game).load()
    if id is None:
        entries = shared_ledger(loaded) if shared else ledger(loaded)
        if json:
            return print_json([asdict(entry) for entry in entries])
        rows = [[e.id, e.title, e.provenance, "\n".join(e.code), len(e.tests)] for e in entries]
        return print_table(["Rule", "Says", "Provenance", "Code", ">Tests"], rows)
    known = {
        entry.id: entry for entry in (*shared_ledger(loaded), *([] if shared else ledger(loaded)))
    }
    if id not in known:
        raise HexwarError(unknown("rule", id, known, loaded.name))
    entry, functions = known[id], code_of(loaded, id)
    if json:
        return print_json([asdict(entry) | {"functions": [asdict(each) for each in functions]}])
    print(f"{entry.id} ({entry.provenance}): {entry.title}.")
    for label, lines in {
        "Ruling": [entry.ruling] if entry.ruling else [],
        "Tests": entry.tests,
    }.items():
        if lines:
            print(f"{label}:", *lines, sep="\n  ")
    for each in functions:
        print(f'\nPatch it as "{each.target}": {each.signature}')
        for argument, fields in each.fields.items():
            print(f"  {argument} has {', '.join(fields)}")
        for place, source in each.sources.items():
            print(f"\n# {place}\n{source.rstrip()}")
    return None
