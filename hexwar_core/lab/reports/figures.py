"""The charts and maps that several kinds of report have."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Protocol

from hexwar_core.engine.formatting import say
from hexwar_core.lab.runner.study import Study
from hexwar_core.lab.stats.samples import Sample, level_order
from hexwar_core.plugin.game import Game
from hexwar_core.render import charts
from hexwar_core.render.charts import Point
from hexwar_core.render.heat import heat_map
from hexwar_core.render.report import Figure
from hexwar_core.render.style import style_of

_MOST_MAPS = 4


class _Interval(Protocol):
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


def point(
    label: str | float, value: float | None, interval: _Interval, percent: bool = True
) -> Point:
    """A value to plot, with the ends of its interval and any verdict."""
    numbers = (value, interval.low, interval.high)
    value, low, high = (n and (100 * min(max(n, -1), 1) if percent else n) for n in numbers)
    return Point(label, value, low, high, getattr(interval, "verdict", ""))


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


def levels_chart(samples: Sequence[Sample]) -> list[Figure]:
    """The levels of victory of some arms of one game."""
    bars, levels = {each.key.variant: each.levels() for each in samples}, leanings(samples)
    return [Figure(partial(charts.shares, bars, levels), "How the games ended.")] if levels else []


def fighting(study: Study, arms: Sequence[int]) -> Iterator[Figure]:
    """A map of where the first of some arms fought, and of where each other fought more or less."""
    game, first = study.arms[arms[0]].game, study.samples[arms[0]]
    if (before := first.fights_a_game()) is None:
        return
    yield from hex_map(game, before, "Attacks a game", f"map{arms[0]}")
    for arm in arms[1:_MOST_MAPS]:
        if (now := (sample := study.samples[arm]).fights_a_game()) is not None:
            moved = {hex: now.get(hex, 0) - before.get(hex, 0) for hex in sorted({*now, *before})}
            what = (
                f'Attacks a game with "{sample.key.variant}": blue is more, orange is fewer, and '
                "small discs are mostly chance"
            )
            yield from hex_map(game, moved, what, f"map{arm}")


def hex_map(game: Game, amounts: Mapping[str, float], what: str, name: str) -> Iterator[Figure]:
    if any(amounts.values()):
        top = max(amounts, key=lambda hex: abs(amounts[hex]))
        place = say(game.board.find(top) or top)
        caption = f"{what}. The largest disc, at {place}, is {abs(amounts[top]):.2f}."
        yield Figure(lambda: heat_map(game.board, style_of(game), amounts, name), caption)
