"""What a tournament's report says, on the terminal and on a page."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from hexwar_core.lab.experiments.sweep import teams_of
from hexwar_core.lab.reports.studies import _document, _point, _seeds
from hexwar_core.lab.reports.wording import percent, percents, side_name
from hexwar_core.lab.stats.intervals import Estimate
from hexwar_core.render import charts
from hexwar_core.render.report import Block, Document, Figure, Section, Table

if TYPE_CHECKING:
    from hexwar_core.lab.experiments.tournament import Tournament

_SHARE = "win_rate."
_RATINGS = (
    "A score counts a win as 1 and a draw as 1/2, with every opponent and side weighing the same. "
    "Each interval is a 95% one. A rating is relative to this field of bots."
)
_PAIRS = "The score is the first bot's. These intervals hold together 19 times in 20."


def of_tournament(found: Tournament) -> Document:
    teams = teams_of(found._study.arms[0].game)
    sides = [f">As {side_name(team)}" for team in teams]

    def by_side(scores: Mapping[str, Estimate]) -> list[str]:
        own = [scores[team] for team in teams]
        return [f"{percent(each.mean)} ({percents(each.low, each.high)})" for each in own]

    panels = {"Score, %": [_point(_SHARE, r.bot, r.score, r.low, r.high) for r in found.ratings]}
    for team in teams:
        panels[f"As {side_name(team)}, %"] = [
            _point(_SHARE, r.bot, r.by_side[team].mean, r.by_side[team].low, r.by_side[team].high)
            for r in found.ratings
        ]
    rows = [
        [r.bot, percent(r.score), percents(r.low, r.high), *by_side(r.by_side),
         found.forfeits.get(r.bot, 0)]
        for r in found.ratings
    ]  # fmt: skip
    ratings: list[Block] = [
        Figure(partial(charts.intervals, panels, 50), "Each bot against all the others."),
        Table(["Bot", ">Score", ">Interval", *sides, ">Forfeits"], rows),
        _RATINGS,
    ]
    rows = [
        [p.bot, p.opponent, f"{p.wins}-{p.draws}-{p.losses}",
         *(percent(p.by_side[team].mean) for team in teams),
         percent(p.score), percents(p.low, p.high), p.verdict]
        for p in found.pairs
    ]  # fmt: skip
    headings = ["Bot", "Against", ">Won-drawn-lost", *sides, ">Score", ">Interval", "Verdict"]
    sections = [
        Section("Ratings", ratings),
        Section("Head to head", [Table(headings, rows), _PAIRS]),
    ]
    title = f"{found.game}, {found.scenario}: {_seeds(found._study, 'game')} for each seating"
    return _document(title, found, sections)
