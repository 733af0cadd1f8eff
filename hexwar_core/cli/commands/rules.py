from dataclasses import asdict
from typing import Annotated

import typer

from hexwar_core.cli.flags import GameFlags, GameName, Json, Variants
from hexwar_core.cli.output import print_json, print_table
from hexwar_core.errors import HexwarError, unknown


def command(
    game: GameName,
    id: Annotated[
        str | None, typer.Argument(metavar="[RULE]", help="Show one rule in full.")
    ] = None,
    variant: Variants = None,
    json: Json = False,
) -> None:
    """List a game's numbered rules, each with its provenance, code and tests."""
    from hexwar_core.plugin.ledger import ledger

    loaded = GameFlags(variant).setup(game).load()
    entries = ledger(loaded)
    if id is not None:
        ids = [entry.id for entry in entries]
        if id not in ids:
            raise HexwarError(unknown("rule", id, ids, loaded.name))
        entries = [entries[ids.index(id)]]
    if json:
        print_json([asdict(entry) for entry in entries])
    elif id is None:
        print_table(
            ["Rule", "Says", "Provenance", "Code", ">Tests"],
            [[e.id, e.title, e.provenance, "\n".join(e.code), len(e.tests)] for e in entries],
        )
    else:
        entry = entries[0]
        print(f"{entry.id} ({entry.provenance}): {entry.title}.")
        details = {"Ruling": [entry.ruling] if entry.ruling else [], "Code": entry.code}
        for label, lines in (details | {"Tests": entry.tests}).items():
            if lines:
                print(f"{label}:", *lines, sep="\n  ")
