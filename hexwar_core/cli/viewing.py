"""Whose view of a game a command gives, and the summary and page that it gives them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.cli.output import remark
from hexwar_core.engine.formatting import counted
from hexwar_core.errors import HexwarError
from hexwar_core.files.outputs import save_output
from hexwar_core.plugin.game import Game
from hexwar_core.records.format import Record
from hexwar_core.records.viewer import Viewer
from hexwar_core.render.scenes import REFEREE
from hexwar_core.replay.page import replay_page
from hexwar_core.replay.shell import RECONSTRUCTED

Page = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Write a page to watch the game on.")
]
Referee = Annotated[
    bool,
    typer.Option(
        "--referee", help="Show the seed and secrets, even of a person's unfinished game."
    ),
]


@dataclass(frozen=True)
class ViewerFlags:
    side: Annotated[
        str | None, typer.Option("--side", metavar="SIDE", help="Show only what this side sees.")
    ] = None
    referee: Referee = False

    def asked(self) -> str | None:
        """The side or `REFEREE`, if either was asked for."""
        if self.referee and self.side is not None:
            raise HexwarError("--side cannot go with --referee.")
        return REFEREE if self.referee else self.side


def print_summary(summary: Mapping[str, Any]) -> None:
    state, count = "Unfinished" if summary["level"] is None else "Finished", summary["decisions"]
    after = "" if count is None else f", after {counted(count, 'decision')}"
    seed = "" if summary["seed"] is None else " Seed {seed}, digest {digest}.".format(**summary)
    print(f"{state} on turn {summary['turns']}{after}.{seed}")


def write_page(record: Record, html: Path, asked: str | None, until: int | None = None) -> None:
    side = Viewer.of(record, asked).side(record)
    save_output(html, replay_page(record, asked, until))
    remark(f"Wrote {html}." if side is None else f"Wrote {html}, with only what {side} saw.")


def provenance_warning(game: Game) -> str:
    return f"{RECONSTRUCTED} See hexwar info." * game._data.is_reconstructed
