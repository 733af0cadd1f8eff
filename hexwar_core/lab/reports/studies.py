"""What a study's report says, on the terminal and on a page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from hexwar_core.lab.experiments import confirm as confirming
from hexwar_core.lab.experiments.sweep import Sweep, handicap_text, label, teams_of
from hexwar_core.lab.metrics import is_share
from hexwar_core.lab.reports.typical_games import typical_games
from hexwar_core.lab.reports.wording import (
    change,
    counted,
    figure,
    listed,
    players,
    side_name,
    span,
)
from hexwar_core.lab.results import StudyResult
from hexwar_core.lab.runner.study import Study, level_order
from hexwar_core.match.setup import setting_text
from hexwar_core.render import charts
from hexwar_core.render.charts import Point
from hexwar_core.render.heat import heat_map
from hexwar_core.render.report import Block, Code, Document, Figure, Section, Table
from hexwar_core.render.style import style_of

if TYPE_CHECKING:
    from hexwar_core.lab.experiments.compare import Comparison, Difference
    from hexwar_core.lab.experiments.simulate import Simulation

_TOGETHER = (
    "Differences of shares are in percentage points. The intervals hold together 19 times in 20. "
    '"Unclear" does not mean no effect: any difference inside the interval could still hide.'
)
_MOST_MAPS, _MOST_SERIES, _MOST_FAILURES = 6, 7, 5


def of_simulation(found: Simulation) -> Document:
    study = found._study
    failed = [("Failed", found.failed)] if found.failed else []
    rows = [[k, figure(k, e.mean), span(k, e.low, e.high)] for k, e in found.metrics.items()]
    rates = [
        _point(name, name, e.mean, e.low, e.high)
        for name, e in found.metrics.items()
        if is_share(name)
    ]
    blocks: list[Block] = [
        Table(["Result", ">Games"], [*found.levels.items(), *failed]),
        Figure(partial(charts.intervals, {"Percent": rates}, None), "Shares, with 95% intervals."),
        Table(["Metric", ">Mean", ">95% interval"], rows),
    ]
    title = f"{found.game}, {found.scenario}: {_seeds(study, 'game')} ({players(found.bots)})"
    return _document(title, found, [Section("Results", blocks), *_pictures(study, [0])])


def of_comparison(found: Comparison) -> Document:
    study, games = found._study, list(dict.fromkeys(row.game for row in found.rows))
    plots = [
        Figure(partial(_plot, rows), f"{game}: each variant less the baseline. Hollow is unclear.")
        for game in games
        if (rows := [r for r in (*found.rows, *found.repeats) if r.game == game and r.n])
    ]
    clear = {(r.game, r.variant, r.metric) for r in found.rows if r.verdict in ("higher", "lower")}
    order = {(row.game, row.variant, row.metric): place for place, row in enumerate(found.rows)}
    again = [
        row
        for row in sorted(found.repeats, key=lambda r: order[r.game, r.variant, r.metric])
        if (row.game, row.variant, row.metric) in clear
        or row.verdict != "unclear"
        or row.metric.startswith("win_rate.")
    ]
    several, checked = len(games) > 1, found.confirmations
    sections = [
        Section(
            "Differences", [*plots, _differences(found.rows, several), _TOGETHER, *found.notes]
        ),
        Section("Confirmation", [confirming.table(checked, several)] if checked else []),
        Section("Repeats", [_differences(again, several)] if again else []),
        Section("What the variants touched", list(_firings(found, several))),
    ]
    for game in found.bots:
        arms = [n for n, arm in enumerate(study.arms) if arm.game.name == game and not arm.repeat]
        sections += _pictures(study, arms, f" in {game}" if several else "")
    bots = {bot for seats in found.bots.values() for bot in seats.values()}
    who = f"{min(bots)} bots" if len(bots) == 1 else "; ".join(map(players, found.bots.values()))
    title = f"{listed(games)}: {_seeds(study, 'pair')} ({who})" if bots else listed(games)
    return _document(title, found, sections)


def of_sweep(found: Sweep) -> Document:
    study, side = found._study, side_name(found.balance.side)
    names, sides = list(found.cells[0].options), teams_of(study.arms[0].game)
    sides = [side for side in sides if all(side in arm.game.sides for arm in study.arms)]
    shown = [*(f"win_rate.{side}" for side in sides), "draw_rate", "margin", *study.arms[0].metrics]
    headings = [*(f"{side_name(side)} wins" for side in sides), "Draws", "Margin"]
    headings += [*study.arms[0].metrics, f"{side} share", "Interval", f"{side} handicap"]
    cells = [
        [
            *map(setting_text, cell.options.values()),
            *(figure(name, cell.metrics[name].mean) for name in shown),
            figure(shown[0], cell.share.mean),
            span(shown[0], cell.share.low, cell.share.high),
            handicap_text(cell.handicap),
        ]
        for cell in found.cells
    ]
    across = max(names, key=lambda name: len({cell.options[name] for cell in found.cells}))
    series: dict[str, list[Point]] = {}
    for cell in found.cells:
        others = label({name: value for name, value in cell.options.items() if name != across})
        share, value = cell.share, setting_text(cell.options[across])
        point = _point(shown[0], value, share.mean, share.low, share.high)
        series.setdefault(others, []).append(point)
    curve = partial(
        charts.curves, {f"{side} share of the wins, %": series}, across, 100 / len(sides)
    )
    results: list[Block] = [
        Figure(
            curve, "Draws aside. Lines that are not parallel suggest that the options interact."
        ),
        Table([*names, *(f">{heading}" for heading in headings)], cells),
        "A share leaves draws aside. A handicap is in points, and assumes unchanged play.",
    ]
    lines = [[c.option, label(c.fixed), c.text] for c in found.balance.crossings]
    balance = [Table(["Along", "With", "Balance"], lines)] if len(lines) > 1 else []
    sections = [
        Section("Settings", results),
        Section("Balance", balance),
        Section("Effects", list(_effects(found))),
        *_pictures(study, range(len(found.cells)), maps=[len(found.cells) - 1], table=False),
    ]
    title = f"{found.game}, {found.scenario}: {_seeds(study, 'game')} for each setting"
    return _document(f"{title} ({players(found.bots)})", found, sections)


def _seeds(study: Study, noun: str) -> str:
    return f"{counted(study.n, noun)}, seeds {study.seed} to {study.seed + study.n - 1}"


def _point(
    metric: str, name: str, value: float | None, low: float | None, high: float | None, *more: str
) -> Point:
    scale = 100 if is_share(metric) else 1
    value, low, high = (None if number is None else number * scale for number in (value, low, high))
    return Point(name, value, low, high, *more)


def _titled(metric: str) -> str:
    return f"{metric}, % points" if is_share(metric) else metric


def _plot(rows: Sequence[Difference]) -> str:
    panels: dict[str, list[Point]] = {}
    variants = list(dict.fromkeys(row.variant for row in rows))
    for row in sorted(rows, key=lambda row: variants.index(row.variant)):
        name = f"{row.variant} ({row.repeat})" if row.repeat else row.variant
        point = _point(row.metric, name, row.difference, row.low, row.high, row.verdict)
        panels.setdefault(_titled(row.metric), []).append(point)
    return charts.intervals(panels)


def _differences(rows: Sequence[Difference], several: bool) -> Table:
    repeats, lines = bool(rows[0].repeat), []
    for (game, variant), group in groupby(rows, lambda row: (row.game, row.variant)):
        start = [game, variant] if several else [variant]
        for row in group:
            if row.verdict == "not applicable":
                lines.append([*start, *[""] * 6, row.verdict])
                break
            name = row.metric
            lines.append([
                *start, name, *([row.repeat] if repeats else []), f"{row.n:,}",
                figure(name, row.baseline), figure(name, row.value), change(name, row.difference),
                span(name, row.low, row.high, changes=True), row.verdict,
            ])  # fmt: skip
            start = [""] * len(start)
    headings = [
        *(["Game"] if several else []),
        "Variant",
        "Metric",
        *(["Repeat"] if repeats else []),
    ]
    return Table(
        [*headings, ">n", ">Baseline", ">Variant", ">Change", ">Interval", "Verdict"], lines
    )


def _firings(found: Comparison, several: bool) -> Iterator[str]:
    watched = {arm.key: arm.firings for arm in found._study.arms}
    for arm in (arm for arm in found.arms if arm.changed is not None):
        text = f'"{arm.variant}" changed the final position in {arm.changed:.0%} of games'
        if arm.fired is not None and (firings := watched[arm.game, arm.variant, ""]):
            what = "Its rule fired" if firings.rules or firings.phases else "The rules consulted it"
            text += f". {what} {arm.fired:,.1f} times a game, in {arm.fired_in:.0%} of games"
        yield f"In {arm.game}, {text}." if several else f"{text}."


def _effects(found: Sweep) -> Iterator[Block]:
    panels: dict[str, list[Point]] = {}
    lines = []
    for effect in found.effects:
        name, low, high = effect.metric, effect.low, effect.high
        text = f"interaction: {effect.change}" if len(effect.options) > 1 else effect.change
        point = _point(name, text, effect.difference, low, high, effect.verdict)
        panels.setdefault(_titled(name), []).append(point)
        figures = [change(name, effect.difference), span(name, low, high, changes=True)]
        lines.append([text if name == found.effects[0].metric else "", name,
                      *figures, effect.verdict])  # fmt: skip
    if lines:
        caption = "Each change, averaged over the other options. Hollow is unclear."
        yield Figure(partial(charts.intervals, panels), caption)
        yield Table(["Change", "Metric", ">Effect", ">Interval", "Verdict"], lines)
        yield _TOGETHER
    if any(len(effect.options) > 1 for effect in found.effects):
        yield "An interaction is how much more two changes do together than the sum of each alone."


def _leanings(study: Study, arms: Sequence[int]) -> dict[str, float]:
    """Each level of victory, from the first side's best, at 1, to its worst, at -1."""
    first = study.arms[arms[0]].game.sides[0]
    places: dict[str, tuple[int, float]] = {}
    for row in (row for arm in arms for row in study.played(arm)):
        place = level_order(row, first)
        places[row["level"]] = min(place, places.get(row["level"], place))
    ordered = sorted(places, key=lambda level: (places[level], level))
    won, drawn, lost = ([k for k in ordered if places[k][0] == kind] for kind in range(3))
    return (
        {level: 1 - 0.7 * place / len(won) for place, level in enumerate(won)}
        | dict.fromkeys(drawn, 0.0)
        | {level: -0.3 - 0.7 * (place + 1) / len(lost) for place, level in enumerate(lost)}
    )


def _pictures(
    study: Study,
    arms: Sequence[int],
    where: str = "",
    maps: Sequence[int] | None = None,
    table: bool = True,
) -> Iterator[Section]:
    """Outcomes, lengths and maps for some arms of one game. The first is the reference."""
    leanings, names = _leanings(study, arms), {arm: study.arms[arm].variant for arm in arms}
    if not leanings:
        return
    bars = {name: study.levels(arm) for arm, name in names.items()}
    blocks: list[Block] = [Figure(partial(charts.shares, bars, leanings), "Levels of victory.")]
    if table and len(arms) > 1:
        counts = [[level, *(bar.get(level, 0) for bar in bars.values())] for level in leanings]
        blocks.append(Table([f"Result{where}", *(f">{name}" for name in bars)], counts))
    side = side_name(study.arms[arms[0]].game.sides[0])
    titles = {"margin": f"{side} margin in points", "turns": "Turns", "combats": "Combats"}
    drawn = arms if len(arms) <= _MOST_SERIES else [arms[0], arms[-1]]

    def spreads() -> str:
        return charts.distributions({
            title: {names[arm]: [row[metric] for row in study.played(arm)] for arm in drawn}
            for metric, title in titles.items()
        })  # fmt: skip

    yield Section(f"Outcomes{where}", [*blocks, Figure(spreads, "How the games were spread.")])
    others = [arm for arm in (arms if maps is None else maps) if arm != arms[0]][:_MOST_MAPS]
    figures = [_map(study, arm, arms[0]) for arm in others] or [_map(study, arms[0], None)]
    heading = "Where the fighting moved" if others else "Where the fighting was"
    yield Section(heading + where, list(filter(None, figures)))


def _fights(study: Study, arm: int | None) -> Mapping[str, float]:
    games = 0 if arm is None else len(study.played(arm))
    return {hex: n / games for hex, n in study.fights[arm or 0].items()} if games else {}


def _map(study: Study, arm: int, reference: int | None) -> Figure | None:
    now, before, game = _fights(study, arm), _fights(study, reference), study.arms[arm].game
    amounts = {hex: now.get(hex, 0) - before.get(hex, 0) for hex in sorted({*now, *before})}
    if not any(amounts.values()):
        return None
    top = max(amounts, key=lambda hex: abs(amounts[hex]))
    caption = f"Combats a game, by area. The largest disc, at {top}, is {abs(amounts[top]):.2f}."
    if reference is not None:
        caption = (
            f'"{study.arms[arm].variant}" against "{study.arms[reference].variant}": blue is more '
            f"and orange is fewer. {caption} No verdict is given: small discs are mostly chance."
        )
    return Figure(lambda: heat_map(game.board, style_of(game), amounts, f"map{arm}"), caption)


def _failures(found: StudyResult) -> Iterator[Block]:
    for failure in found.failures:
        yield f"{counted(len(failure.games), 'game')}: {failure.cause}"
        yield Code("\n".join(game.command for game in failure.games[:_MOST_FAILURES]))


def _document(title: str, found: StudyResult, sections: Sequence[Section]) -> Document:
    study = found._study
    failed = (
        f"{counted(found.failed, 'game')} failed, and no figure includes them. If they did not "
        "fail by chance, the figures are biased."
    )
    setups: dict[tuple[str, ...], None] = {}
    for arm in study.arms:
        identity = arm.identity()
        versions = ", ".join(f"{k} {v}" for k, v in identity["versions"].items() if v)
        setups[arm.game.name, arm.scenario, players(arm.bot_names), versions] = None
    method: list[Block] = [
        Table(["Game", "Scenario", "Bots", "Versions"], list(setups)),
        f"Every arm played the same {_seeds(study, 'game')}. The figures are these bots'.",
        Code(found.command),
    ]
    ending = [
        Section("Watch a typical game", list(typical_games(study)), brief=False),
        Section("Failed games", list(_failures(found)), brief=False),
        Section("How to reproduce this", method if study.arms else [], brief=False),
    ]
    forfeits = [f"{bot} forfeited {counted(n, 'game')}." for bot, n in found.forfeits.items()]
    warnings = [failed if found.failed else "", " ".join(forfeits), found.warning]
    return Document(title, found.finding, warnings, [*sections, *ending])
