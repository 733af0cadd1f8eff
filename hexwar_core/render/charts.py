"""Charts of plain numbers. Each is narrow enough for a phone, and suits colour-blind readers."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from io import StringIO
from math import nan
from textwrap import fill
from typing import Any, NamedTuple, ParamSpec
from zlib import crc32

P = ParamSpec("P")

_SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#6b5d4b", "#e69f00", "#56b4e9")
_MARKERS = "osD^vPX"
_VERDICTS = {"higher": "#0072b2", "lower": "#d55e00"}
_GREY, _INK, _PAPER = "#7d7364", "#2b2118", "#fffdf8"
_INCHES, _LETTERS, _LINE = 4.6, 58, 0.17
_SETTINGS = {
    "svg.fonttype": "none", "text.parse_math": False, "font.size": 10, "axes.titlesize": 10,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.spines.top": False, "axes.spines.right": False, "axes.edgecolor": "#b5a98c",
    "legend.frameon": False, "figure.constrained_layout.use": True, "grid.color": "#eee6d3",
    "axes.axisbelow": True,
}  # fmt: skip


class Point(NamedTuple):
    """A value with its interval. On a curve, a `label` that is a number is placed to scale."""

    label: str | float
    value: float | None
    low: float | None = None
    high: float | None = None
    verdict: str = ""


def _styled(draw: Callable[P, Any]) -> Callable[P, Any]:
    """The chart as a matplotlib figure, which a notebook shows whatever its backend."""

    @wraps(draw)
    def drawn(*args: P.args, **kwargs: P.kwargs) -> Any:
        from matplotlib import rc_context

        with rc_context(_SETTINGS):
            figure = draw(*args, **kwargs)
        figure._repr_svg_ = partial(_svg, figure, str(crc32(ascii(args).encode())))
        return figure

    return drawn


def _svg(figure: Any, salt: str) -> str:
    from matplotlib import rc_context

    text = StringIO()
    # The browser sets the text, so a letter that matplotlib's fonts lack does no harm.
    with rc_context({**_SETTINGS, "svg.hashsalt": salt}), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        figure.savefig(text, format="svg", facecolor=_PAPER)
    picture = "<svg" + text.getvalue().partition("<svg")[2]
    return re.sub(r"<metadata>.*?</metadata>", "", picture, flags=re.DOTALL)


def _panel(height: float) -> tuple[Any, Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(_INCHES, height))
    return figure, figure.subplots(subplot_kw={"facecolor": _PAPER})


def _rows(labels: Sequence[object], margin: float) -> tuple[Any, Any]:
    """A panel with a row for each label. The label is above its row, so that both are wide."""
    names = [fill(str(label), _LETTERS) for label in labels]
    step = 0.3 + _LINE * max(name.count("\n") + 1 for name in names)
    figure, panel = _panel(margin + step * len(names))
    paper = {"facecolor": _PAPER, "edgecolor": "none", "pad": 1}
    for y, name in enumerate(names):
        panel.annotate(
            name, (0, y), (2, 9), xycoords=("axes fraction", "data"), textcoords="offset points",
            va="bottom", bbox=paper,
        ).set_in_layout(False)  # fmt: skip
    panel.set(yticks=[], ylim=(len(names) - 0.7, -0.8))
    panel.spines["left"].set_visible(False)
    return figure, panel


def _key(figure: Any, marks: Mapping[str, Any]) -> None:
    names = [fill(name, _LETTERS - 6) for name in marks]
    across = max(1, min(len(names), _LETTERS // (max(map(len, names)) + 6)))
    lines = sum(name.count("\n") + 1 for name in names) / across
    figure.set_figheight(figure.get_figheight() + 0.22 * lines + 0.1)
    figure.legend(marks.values(), names, loc="outside lower center", ncols=across)


@_styled
def intervals(points: Sequence[Point], axis: str, null: float | None = 0) -> Any:
    """A line for each point, on one scale: around 0 if that is `null`, and else from 0 to 100."""
    figure, panel = _rows([point.label for point in points], 0.65)
    if null is not None:
        panel.axvline(null, color=_INK, linewidth=0.8)
    for y, (_, value, low, high, verdict) in enumerate(points):
        colour = _VERDICTS.get(verdict, _GREY)
        if low is not None:
            panel.plot([low, high], [y, y], color=colour, linewidth=2.6)
        if value is not None:
            inside = _PAPER if verdict == "unclear" else colour
            panel.plot([value], [y], "o", color=colour, markerfacecolor=inside, markersize=7)
    reach = 1.1 * max(abs(n or 0) for point in points for n in point[1:4]) or 1
    panel.set(xlabel=fill(axis, _LETTERS), xlim=(-reach, reach) if null == 0 else (-2, 102))
    panel.grid(axis="x")
    return figure


@_styled
def shares(bars: Mapping[str, Mapping[str, int]], leanings: Mapping[str, float]) -> Any:
    """A divided bar for each label. `leanings` orders the parts, and colours them from -1 to 1."""
    from matplotlib import colormaps

    figure, panel = _rows(list(bars), 0.15)
    starts, marks = [0.0] * len(bars), {}
    for part, leaning in leanings.items():
        sizes = [100 * bar.get(part, 0) / max(1, sum(bar.values())) for bar in bars.values()]
        colour = colormaps["RdBu"](0.5 + 0.38 * leaning) if leaning else "#d9d2c0"
        marks[part] = panel.barh(range(len(bars)), sizes, 0.42, starts, color=colour, ec=_PAPER)
        texts = [f"{size:.0f}%" if size >= 8 else "" for size in sizes]
        ink = "white" if abs(leaning) > 0.7 else _INK
        panel.bar_label(marks[part], texts, label_type="center", color=ink)
        starts = [start + size for start, size in zip(starts, sizes, strict=True)]
    panel.set(xlim=(0, 100), xticks=[])
    panel.spines[:].set_visible(False)
    _key(figure, marks)
    return figure


@_styled
def curves(
    series: Mapping[str, Sequence[Point]], across: str, title: str, level: float | None = None
) -> Any:
    """A line for each series. A `title` that ends in % has a scale from 0 to 100."""
    figure, panel = _panel(2.9)
    if level is not None:
        panel.axhline(level, color=_INK, linewidth=0.8, linestyle="--")
    marks, labels = {}, [point.label for points in series.values() for point in points]
    for number, (name, points) in enumerate(series.items()):
        colour, marker = _SERIES[number % len(_SERIES)], _MARKERS[number % len(_MARKERS)]
        xs, ys = [p.label for p in points], [nan if p.value is None else p.value for p in points]
        (marks[name],) = panel.plot(xs, ys, color=colour, marker=marker, markersize=4)
        for point in (point for point in points if point.low is not None):
            panel.plot([point.label] * 2, [point.low, point.high], color=colour, alpha=0.4)
    if all(isinstance(label, int) for label in labels):
        panel.locator_params(axis="x", integer=True)
    panel.set_title(fill(title, _LETTERS - 6), loc="left")
    panel.set(xlabel=fill(across, _LETTERS), ylim=(-3, 103) if title.endswith("%") else (0, None))
    panel.grid(axis="y")
    if any(marks):
        _key(figure, marks)
    return figure
