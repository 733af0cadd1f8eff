"""The charts and maps that several kinds of report have."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Protocol

from hexwar_core.engine.formatting import title_case
from hexwar_core.lab.metrics import is_share
from hexwar_core.lab.runner.study import Study
from hexwar_core.lab.stats.samples import Sample, level_order
from hexwar_core.render import charts
from hexwar_core.render.charts import Point
from hexwar_core.render.heat import heat_map
from hexwar_core.render.report import Figure, Section
from hexwar_core.render.style import style_of

TOGETHER = (
    "Differences of shares are in percentage points. The intervals hold together 19 times in 20. "
    '"Unclear" does not mean no effect: any difference inside the interval could still hide.'
)
_MOST_MAPS, _MOST_SERIES = 6, 7


class _Interval(Protocol):
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


def point(label: str, value: float | None, interval: _Interval, percent: bool = True) -> Point:
    """A value to plot, with the ends of its interval and any verdict."""
    numbers = (value, interval.low, interval.high)
    value, low, high = (n and n * (100 if percent else 1) for n in numbers)
    return Point(label, value, low, high, getattr(interval, "verdict", ""))


def panel_title(metric: str) -> str:
    return f"{metric}, % points" if is_share(metric) else metric


def leanings(samples: Sequence[Sample]) -> dict[str, float]:
    """Each level of victory, from the first side's best, at 1, to its worst, at -1."""
    places: dict[str, tuple[int, float]] = {}
    for row in (row for sample in samples for row in sample.finished()):
        place = level_order(row, samples[0].first_side)
        places[row["level"]] = min(place, places.get(row["level"], place))
    ordered = sorted(places, key=lambda level: (places[level], level))
    won, drawn, lost = ([k for k in ordered if places[k][0] == kind] for kind in range(3))
    return (
        {level: 1 - 0.7 * place / len(won) for place, level in enumerate(won)}
        | dict.fromkeys(drawn, 0.0)
        | {level: -0.3 - 0.7 * (place + 1) / len(lost) for place, level in enumerate(lost)}
    )


def outcome_charts(samples: Sequence[Sample]) -> list[Figure]:
    """The levels of victory, margins and lengths of some arms of one game."""
    if not (levels := leanings(samples)):
        return []
    bars = {sample.key.variant: sample.levels() for sample in samples}
    side = title_case(samples[0].first_side)
    titles = {"margin": f"{side} margin in points", "turns": "Turns", "combats": "Combats"}
    drawn = samples if len(samples) <= _MOST_SERIES else [samples[0], samples[-1]]
    spreads = {
        title: {each.key.variant: [row[metric] for row in each.finished()] for each in drawn}
        for metric, title in titles.items()
    }
    return [
        Figure(partial(charts.shares, bars, levels), "Levels of victory."),
        Figure(partial(charts.distributions, spreads), "How the games were spread."),
    ]


def fighting(study: Study, reference: int, others: Sequence[int], where: str = "") -> Section:
    """Maps of where some arms fought more or less than another, or of where that one fought."""
    if not others:
        return Section(f"Where the fighting was{where}", list(_map(study, reference, None)))
    figures = [figure for arm in others[:_MOST_MAPS] for figure in _map(study, arm, reference)]
    return Section(f"Where the fighting moved{where}", figures)


def _map(study: Study, arm: int, reference: int | None) -> Iterator[Figure]:
    sample, game = study.samples[arm], study.arms[arm].game
    now = sample.fights_a_game()
    before = {} if reference is None else study.samples[reference].fights_a_game()
    if now is None or before is None:
        return
    amounts = {hex: now.get(hex, 0) - before.get(hex, 0) for hex in sorted({*now, *before})}
    if not any(amounts.values()):
        return
    top = max(amounts, key=lambda hex: abs(amounts[hex]))
    caption = f"Combats a game, by area. The largest disc, at {top}, is {abs(amounts[top]):.2f}."
    if reference is not None:
        caption = (
            f'"{sample.key.variant}" against "{study.arms[reference].variant}": blue is more '
            f"and orange is fewer. {caption} No verdict is given: small discs are mostly chance."
        )
    yield Figure(lambda: heat_map(game.board, style_of(game), amounts, f"map{arm}"), caption)
