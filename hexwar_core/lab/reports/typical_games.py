"""A typical game of each arm of a study, played again as a page to watch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from hexwar_core.errors import HexwarError
from hexwar_core.lab.runner.study import Study
from hexwar_core.lab.runner.study_arm import Arm, Row
from hexwar_core.match.play import Match
from hexwar_core.records.format import Record
from hexwar_core.render.report import Attachment, Block, Document, html
from hexwar_core.replay.page import replay_page

_TYPICAL = (
    "Of each arm's games with its commonest result, this is the nearest to their median margin, "
    "and then to their median number of combats."
)


def typical(rows: Sequence[Row]) -> Row:
    level = Counter(row["level"] for row in rows).most_common(1)[0][0]
    alike = [row for row in rows if row["level"] == level]
    middles = {name: median(row[name] or 0 for row in alike) for name in ("margin", "combats")}
    return min(alike, key=lambda row: [abs((row[k] or 0) - mid) for k, mid in middles.items()])


def typical_games(study: Study) -> Iterator[Block]:
    arms = [n for n, arm in enumerate(study.arms) if not arm.repeat and study.played(n)]
    several = len({arm.game.name for arm in study.arms}) > 1
    for number in arms:
        arm, row = study.arms[number], typical(study.played(number))
        name = f"{arm.game.name}, {arm.variant}" if several else arm.variant
        text = f"{name}: {row['level']}, seed {row['seed']}"
        yield Attachment(f"arm{number + 1}.html", text, partial(_page, arm, row, study.outdated))
    if arms:
        yield _TYPICAL


def _page(arm: Arm, row: Row, outdated: bool) -> str:
    """The game's page, or one that says why there is none: the report stands either way."""
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder, "typical.jsonl")
            outcome = Match(arm.game, arm.scenario, row["seed"], arm.bots, arm.timeout).play(path)
            if outcome.digest == row["digest"]:
                return replay_page(Record(path))
        cause = "It went another way, so a bot or a rule depends on more than the seed."
        if outdated:
            cause = "Another release played it, and today it goes another way."
    except (HexwarError, OSError) as error:
        cause = str(error)
    return html(Document(f"Seed {row['seed']} could not be played again", cause, [], []))
