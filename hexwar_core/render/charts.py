"""Charts of plain numbers, as SVG for a page. The colours suit colour-blind readers."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from io import StringIO
from math import ceil, nan
from textwrap import fill
from typing import Any, NamedTuple, ParamSpec
from zlib import crc32

P = ParamSpec("P")

_SERIES = ("#6b5d4b", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "osD^vPX"
_VERDICTS = {"higher": "#0072b2", "lower": "#d55e00"}
_GREY, _WIDTH = "#8d8373", 9.6
_SETTINGS = {
    "svg.fonttype": "none", "text.parse_math": False, "font.size": 9.5, "axes.titlesize": 10,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.spines.top": False, "axes.spines.right": False, "axes.edgecolor": "#b5a98c",
    "legend.frameon": False, "figure.constrained_layout.use": True,
}  # fmt: skip


class Point(NamedTuple):
    """A value with its interval."""

    label: str
    value: float | None
    low: float | None = None
    high: float | None = None
    verdict: str = ""


def _svg(draw: Callable[P, Any]) -> Callable[P, str]:
    @wraps(draw)
    def drawn(*args: P.args, **kwargs: P.kwargs) -> str:
        from matplotlib import rc_context

        text, salt = StringIO(), str(crc32(ascii(args).encode()))
        # The browser sets the text, so a letter that matplotlib's fonts lack does no harm.
        with rc_context({**_SETTINGS, "svg.hashsalt": salt}), warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            draw(*args, **kwargs).savefig(text, format="svg", transparent=True)
        picture = "<svg" + text.getvalue().partition("<svg")[2]
        return re.sub(r"<metadata>.*?</metadata>", "", picture, flags=re.DOTALL)

    return drawn


def _panels(count: int, height: float, across: int = 3, **sharing: Any) -> tuple[Any, list[Any]]:
    from matplotlib.figure import Figure

    across = min(across, count)
    down = ceil(count / across)
    figure = Figure(figsize=(_WIDTH if across > 1 else 0.8 * _WIDTH, height * down))
    panels = list(figure.subplots(down, across, squeeze=False, **sharing).flat)
    for spare in panels[count:]:
        spare.set_visible(False)
    return figure, panels[:count]


def _key(figure: Any, marks: Sequence[Any], names: Sequence[str]) -> None:
    across = max(1, min(len(names), 140 // (max(map(len, names)) + 8)))
    figure.set_figheight(figure.get_figheight() + 0.22 * ceil(len(names) / across))
    figure.legend(marks, names, loc="outside lower center", ncols=across)


@_svg
def intervals(panels: Mapping[str, Sequence[Point]], null: float | None = 0) -> Any:
    """A panel for each measure, with a line for each label."""
    labels = list(dict.fromkeys(point.label for points in panels.values() for point in points))
    names = [fill(label, 30) for label in labels]
    step = 0.1 + 0.16 * max(name.count("\n") + 1 for name in names)
    figure, axes = _panels(len(panels), 0.75 + step * len(labels), sharey=True)
    for panel, (title, points) in zip(axes, panels.items(), strict=True):
        if null is not None:
            panel.axvline(null, color="#2b2118", linewidth=0.8)
        for label, value, low, high, verdict in points:
            colour, y = _VERDICTS.get(verdict, _GREY), labels.index(label)
            if low is not None:
                panel.plot([low, high], [y, y], color=colour, linewidth=2.2)
            if value is not None:
                inside = "#fffdf8" if verdict == "unclear" else colour
                panel.plot([value], [y], "o", color=colour, markerfacecolor=inside)
        panel.set_title(title, loc="left")
        panel.set_yticks(range(len(labels)), names)
        panel.set_ylim(len(labels) - 0.4, -0.6)
        panel.tick_params(axis="y", length=0)
        panel.locator_params(axis="x", nbins=5)
    return figure


@_svg
def shares(bars: Mapping[str, Mapping[str, int]], leanings: Mapping[str, float]) -> Any:
    """A divided bar for each label. `leanings` orders the parts, and colours them from -1 to 1."""
    from matplotlib import colormaps

    names = [fill(label, 34) for label in bars]
    step = 0.2 + 0.16 * max(name.count("\n") + 1 for name in names)
    figure, (panel,) = _panels(1, 0.5 + step * len(bars))
    figure.set_figwidth(_WIDTH)
    starts, marks = [0.0] * len(bars), []
    for part, leaning in leanings.items():
        sizes = [100 * bar.get(part, 0) / max(1, sum(bar.values())) for bar in bars.values()]
        colour = colormaps["RdBu"](0.5 + 0.38 * leaning) if leaning else "#d9d2c0"
        marks.append(panel.barh(range(len(bars)), sizes, left=starts, color=colour, ec="#fffdf8"))
        texts = [f"{size:.0f}%" if size >= 5 else "" for size in sizes]
        ink = "white" if abs(leaning) > 0.7 else "#2b2118"
        panel.bar_label(marks[-1], texts, label_type="center", color=ink)
        starts = [start + size for start, size in zip(starts, sizes, strict=True)]
    panel.set_yticks(range(len(bars)), names)
    panel.set(xlim=(0, 100), xticks=[], ylim=(len(bars) - 0.5, -0.5))
    panel.spines[:].set_visible(False)
    panel.tick_params(length=0)
    _key(figure, marks, list(leanings))
    return figure


@_svg
def distributions(panels: Mapping[str, Mapping[str, Sequence[float]]]) -> Any:
    """For each measure, the share of each series' games at each value."""
    figure, axes = _panels(len(panels), 2.4)
    marks = {}
    for panel, (title, series) in zip(axes, panels.items(), strict=True):
        every = [value for values in series.values() for value in values]
        least, most = min(every), max(every)
        whole = all(value == int(value) for value in every)
        width = ceil((most - least + 1) / 20) if whole else (most - least) / 19 or 1
        start = least - (0.5 if whole else width / 2)
        edges = [start + n * width for n in range(int((most - start) / width) + 2)]
        for number, (name, values) in enumerate(series.items()):
            counts = Counter(int((value - start) / width) for value in values)
            heights = [100 * counts[n] / max(1, len(values)) for n in range(len(edges) - 1)]
            look = {"fill": True, "alpha": 0.3} if number == 0 else {"linewidth": 1.6}
            marks[name] = panel.stairs(heights, edges, color=_SERIES[number % len(_SERIES)], **look)
        panel.set(xlabel=title, xlim=(edges[0] - width, edges[-1] + width))
        panel.locator_params(axis="x", integer=whole, nbins=6)
    axes[0].set_ylabel("% of games")
    if len(marks) > 1:
        _key(figure, list(marks.values()), list(marks))
    return figure


@_svg
def curves(
    panels: Mapping[str, Mapping[str, Sequence[Point]]], across: str, level: float | None = None
) -> Any:
    """For each measure in percent, a line for each series through its points' labels."""
    figure, axes = _panels(len(panels), 3.1, sharey=True)
    marks = {}
    for panel, (title, series) in zip(axes, panels.items(), strict=True):
        if level is not None:
            panel.axhline(level, color="#2b2118", linewidth=0.8, linestyle="--")
        for number, (name, points) in enumerate(series.items()):
            colour = _SERIES[(number + 1) % len(_SERIES)]
            xs = [x + 0.05 * (number - (len(series) - 1) / 2) for x in range(len(points))]
            ys = [nan if point.value is None else point.value for point in points]
            marker = _MARKERS[number % len(_MARKERS)]
            (marks[name],) = panel.plot(xs, ys, color=colour, marker=marker, markersize=5)
            for x, point in zip(xs, points, strict=True):
                if point.low is not None:
                    panel.plot([x, x], [point.low, point.high], color=colour, alpha=0.45)
            panel.set_xticks(range(len(points)), [point.label for point in points])
        panel.set_title(title, loc="left")
        panel.set(xlabel=across, ylim=(-3, 103))
        panel.grid(axis="y", color="#eee6d3")
    if any(marks):
        _key(figure, list(marks.values()), list(marks))
    return figure
