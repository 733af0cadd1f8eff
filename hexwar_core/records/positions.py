"""Reading a position to start from, out of a position file or a record."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hexwar_core.data.text import read_toml, refuse_newer, validate
from hexwar_core.engine.state import codec_of
from hexwar_core.errors import HexwarError
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.position_file import VERSION, PositionFile, StartingPosition
from hexwar_core.records.format import Record, read_text
from hexwar_core.records.resume import rename_keys
from hexwar_core.records.viewer import Viewer, keeping_secrets


def is_record(position: object) -> bool:
    """A record's lines are JSON objects, and no TOML file starts as one does."""
    is_file = isinstance(position, str | Path) and Path(position).is_file()
    return is_file and read_text(Path(str(position))).lstrip().startswith("{")


def typed_position(source: str | Path | Mapping[str, Any], name: str) -> StartingPosition:
    content = source if isinstance(source, Mapping) else read_toml(Path(source))
    refuse_newer(Path(name), "a position file", content.get("version"), VERSION)
    return StartingPosition(**dict(validate(PositionFile, content, name)))


def open_record(path: Path) -> Record:
    """A record whose whole table may be looked at."""
    with keeping_secrets(path, None):
        record = Record(path)
    if Viewer.of(record).is_restricted:
        raise HexwarError(
            f"{path} is unfinished, and its position would give away the other side's secrets. "
            "Finish the game first, or type in the position as you know it."
        )
    return record


def recorded_position(record: Record, at: int | None, game: Game) -> StartingPosition:
    """A record after `at` decisions: the step under way, and what it has been given so far."""
    entries, codec = record.up_to(at), codec_of(game)
    checkpoint, bookmark = record.checkpoint(at, codec), entries[-1].at
    if checkpoint.result is not None:
        raise HexwarError(
            f"The game in {record.path} is over at that point. Give an earlier one with --at N, "
            f"from 0 to {record.decisions - 1}."
        )
    rename_keys(checkpoint, game)
    lines = [line for each in entries for line in each.lines if line.keys() & {"action", "outcome"}]
    given = lines[len(lines) - len(bookmark["answers"]) :]
    return StartingPosition(
        scenario=record.header.scenario,
        units={},
        step=game._definition.former_steps.get(bookmark["step"], bookmark["step"]),
        snapshot=codec.changes(codec.blank(), checkpoint),
        actions=[line["action"] for line in given if "action" in line],
        dice=[line["outcome"] for line in given if "outcome" in line],
    )


def moves_to_next_roll(record: Record, at: int | None) -> list[str]:
    """What the players chose after `at` decisions, as far as the next roll."""
    moves: list[str] = []
    for entry in record.entries[len(record.up_to(at)) :]:
        for line in entry.lines:
            if line["type"] == "chance":
                return moves
            moves += [line["action"]] if "action" in line else []
    return moves
