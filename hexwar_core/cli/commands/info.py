import textwrap
from collections.abc import Iterator
from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.bots.lookup import named_bots
from hexwar_core.cli.flags import GameFlags, GameName, Json
from hexwar_core.cli.output import print_blocks, print_json
from hexwar_core.data.folder import first_few
from hexwar_core.data.sheets import Sheet, heading_key
from hexwar_core.engine.pieces import Scenario
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.options import STANDARD_OPTIONS, describe
from hexwar_core.render.report import Block, Code, Table


def command(
    game: GameName,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Copy the data files into a new folder.")
    ] = None,
    *,
    rules: GameFlags,
    json: Json = False,
) -> None:
    """Describe a game: its scenarios, sequence of play, options, variants and data."""
    loaded = rules.setup(game).load()
    facts = _facts(loaded)
    if export is not None:
        facts["exported"] = loaded._data.export(export)
    if json:
        print_json(facts)
    elif export is not None:
        print(f"Wrote {len(facts['exported'])} files to {export}. Edit them, and use --data.")
    else:
        print_blocks(*_blocks(facts))


def _facts(game: Game) -> dict[str, Any]:
    definition, settings = game._definition, game.settings
    return {
        "name": game.name,
        "title": game.title,
        "about": definition.about,
        "sides": list(game.sides),
        "scenarios": [
            {field.name: getattr(game.scenario(name), field.name) for field in fields(Scenario)}
            for name in game.scenarios
        ],
        "sequence": list(game._machine.sequence.outline()),
        "options": {
            name: {"value": settings[name], "description": description}
            for name, _, description in describe(game.options)
        },
        "not_applicable": {
            name: definition.not_applicable.get(name, "the game has no such rule")
            for name in STANDARD_OPTIONS
            if name not in settings
        },
        "variants": {name: variant.title for name, variant in game._named_variants.items()},
        "added_scenarios": list(game._scenario_files),
        "bots": list(named_bots(game)),
        "data": [asdict(file) for _, file in sorted(game._data.files.items())],
        "sheets": [_reading(sheet) for _, sheet in sorted(game._data._sheets.items())],
        "unused_files": list(map(str, game._data._unused_files())),
        "fingerprint": game.fingerprint,
        "correct_first": game._data.to_correct(),
    }


def _reading(sheet: Sheet) -> dict[str, Any]:
    read = {n: key for key, n in sheet.columns.items() if key in sheet._asked}
    used = (n for n, h in enumerate(sheet.headings) if h or any(row.cells[n] for row in sheet))
    return {
        "file": sheet.name,
        "heading_row": sheet._line or None,
        "rows": len(sheet.rows),
        "columns": {sheet.headings[n]: key for n, key in sorted(read.items())},
        "unused_columns": [sheet.headings[n] or f"column {n + 1}" for n in used if n not in read],
        "unused_parts": sheet._unused,
    }


def _sheet_row(sheet: dict[str, Any]) -> list[object]:
    read = (h if heading_key(h) == key else f"{h} as {key}" for h, key in sheet["columns"].items())
    unused = ", ".join(sheet["unused_columns"] + sheet["unused_parts"])
    return [sheet["file"], sheet["heading_row"] or "none", sheet["rows"], ", ".join(read), unused]


def _blocks(facts: dict[str, Any]) -> Iterator[Block]:
    yield f"{facts['title']} ({facts['name']})"
    yield textwrap.fill(facts["about"], 100)
    yield f"Sides: {', '.join(facts['sides'])}. Bots: {', '.join(facts['bots'])}."
    rows = [
        [s["name"], s["title"], f"{s['first_turn']}-{s['last_turn']}"] for s in facts["scenarios"]
    ]
    yield Table(["Scenario", "Title", "Turns"], rows)
    if facts["added_scenarios"]:
        yield f"Plugins add: {', '.join(facts['added_scenarios'])}."
    yield Code("\n  ".join(["Sequence of play", *facts["sequence"]]))
    options = [[k, str(o["value"]).lower(), o["description"]] for k, o in facts["options"].items()]
    options += [[name, "not applicable", why] for name, why in facts["not_applicable"].items()]
    yield Table(["Option", "Value", "Meaning"], options)
    yield Table(["Variant", "Effect"], list(facts["variants"].items()))
    yield Table(["Data file", "Provenance", "Source"], list(map(_data_row, facts["data"])))
    headings = ["Sheet", ">Heading row", ">Rows", "Columns read", "Unused"]
    yield Table(headings, list(map(_sheet_row, facts["sheets"])))
    if facts["unused_files"]:
        yield f"Unused files: {', '.join(facts['unused_files'])}"
    yield f"Data fingerprint: {facts['fingerprint']}"
    if facts["correct_first"]:
        yield "If you own the game, correct these reconstructed files first."
        yield Table(["Data file", "How"], list(facts["correct_first"].items()))
        yield "Copy them out with --export DIR, edit them, and play with --data DIR."


def _data_row(file: dict[str, Any]) -> list[str]:
    counts = ", ".join(f"{n} {kind}" for kind, n in file["rows"].items())
    notes = [
        file["source"],
        f"Rows: {counts}." if counts else "",
        f"Changed by {', '.join(file['changed_by'])}." if file["changed_by"] else "",
        first_few(file["changes"]),
    ]
    return [file["file"], file["provenance"], " ".join(filter(None, notes))]
