"""A typical game of each arm of a study, played again as a page to watch."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from hexwar_core.errors import HexwarError
from hexwar_core.files.saving import writing
from hexwar_core.lab.metrics import measure
from hexwar_core.lab.runner.study import Study
from hexwar_core.lab.runner.study_arm import Arm
from hexwar_core.lab.stats.samples import Row
from hexwar_core.match.match import Match
from hexwar_core.records.format import Record
from hexwar_core.render.report import Attachment, Block
from hexwar_core.replay.page import replay_page

_TYPICAL = (
    "Each link saves a page to open. Of the games with the commonest result, it is the nearest to "
    "their median lead in points, and then to their median number of attacks."
)


def typical(rows: Sequence[Row]) -> Row:
    level = Counter(row["level"] for row in rows).most_common(1)[0][0]
    alike = [row for row in rows if row["level"] == level]
    middles = {name: median(row[name] or 0 for row in alike) for name in ("margin", "combats")}
    return min(alike, key=lambda row: [abs((row[k] or 0) - mid) for k, mid in middles.items()])


def typical_games(study: Study) -> Iterator[Block]:
    arms = [n for n, arm in enumerate(study.arms) if not arm.repeat and study.samples[n].finished()]
    several = len({arm.game.name for arm in study.arms}) > 1
    for number in arms:
        arm, row = study.arms[number], typical(study.samples[number].finished())
        name = f"{arm.game.name}, {arm.variant}" if several else arm.variant
        text = f"{name}: {row['level']}, seed {row['seed']}"
        yield Attachment(
            f"game{number + 1}-seed{row['seed']}", text, partial(_page, arm, row, study)
        )
    if arms:
        yield _TYPICAL


def _page(arm: Arm, row: Row, study: Study) -> str:
    with writing(Path("a temporary record")), TemporaryDirectory() as folder:
        path = Path(folder, "typical.jsonl")
        outcome = Match(arm.setup, row["seed"], arm.game).play(path)
        # Two different games may end in the same position.
        if (measure(outcome.state) | {"digest": outcome.digest}).items() <= row.items():
            return replay_page(Record(path))
    if study.other_release:
        raise HexwarError("It has no page: it goes another way in this release.")
    raise HexwarError("It has no page: a bot or a rule depends on more than the seed.")
