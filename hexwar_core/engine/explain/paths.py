"""The path and costs behind a move, taken from the search that the game's own rule made."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, cast

from hexwar_core.engine.actions import Verb
from hexwar_core.engine.formatting import say
from hexwar_core.engine.moments import copy_runner
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.requests import Decision
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.verbs import MOVE, PLACE, TARGET
from hexwar_core.errors import MalformedAction
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Points, Search
from hexwar_core.grid.search_trace import Paths, Trace, tracing


class Step(NamedTuple):
    """One hex of a path, with the cost to enter it and what that cost is for."""

    hex: Hex
    cost: Points
    why: str


class PathReport(NamedTuple):
    """A path, the lines that describe it, and the rule of a zone of control that bars it."""

    path: tuple[Step, ...] = ()
    lines: tuple[str, ...] = ()
    rule: str | None = None


def units_in(decision: Decision) -> list[Unit]:
    """The units that a decision is about."""
    values = decision.context.values()
    groups = (v if isinstance(v, tuple | list | BitSet) else [v] for v in values)
    return [unit for group in groups for unit in group if isinstance(unit, Unit)]


def report_move(runner: Runner, text: str) -> PathReport:
    """The path of an action, legal or not. It is empty if the action is not a move."""
    try:
        action = runner.game._ruleset.action(text)
    except MalformedAction:
        return PathReport()
    if not isinstance(action.argument, Hex) or not isinstance(runner.request, Decision):
        return PathReport()
    if (paths := _trace_offers(runner).paths.get(action.verb)) is not None:
        return _own_report(paths, action.hex)
    legal = runner.actions()
    offered = isinstance(legal.arguments(action.verb), BitSet) or action.verb in legal.verbs
    move = MoveSearch.behind(runner, action.verb) if offered else None
    if move is None:
        return PathReport()
    # A rule such as a minimum move may allow what the search did not reach.
    if action in legal and action.hex not in move.costs():
        return PathReport(lines=("It is beyond the unit's points, but another rule allows it.",))
    through, refusal = move.search.through, legal.why_not(action)
    if refusal is not None and through is not None and through.why_not(action.hex) == refusal:
        return PathReport()  # the hex itself is barred, so no path matters
    return move.report(action.hex)


def _trace_offers(runner: Runner) -> Trace:
    """The searches behind the pending decision. A copy is used, so that no search is cached."""
    with tracing() as trace:
        copy = copy_runner(runner)
        copy.game._position.detach()
        copy.actions()
    return trace


def _own_report(paths: Paths, hex: Hex) -> PathReport:
    """The path of a move whose verb was offered with the game's own `paths`."""
    points, path = paths(hex) or (0, ())
    if not (steps := tuple(Step(*step) for step in path)):
        return PathReport()
    line = f"The path costs {say(_total(steps))}, and the unit has {say(points)}:"
    return PathReport(steps, (line, *_table(steps)))


@dataclass(frozen=True)
class MoveSearch:
    """Where a move may go, and at what cost.

    Attributes:
        search: The search from the unit's hex.
        zones: The rule behind each zone of control.
        legs: If the game searched from each first step instead, those searches.
    """

    search: Search
    zones: dict[HexSet, str]
    legs: tuple[Search, ...] = ()

    @classmethod
    def behind(cls, runner: Runner, verb: Verb) -> MoveSearch | None:
        """The search that gave a verb its hexes in the pending decision, if one did."""
        trace, offered = _trace_offers(runner), list(runner.actions().arguments(verb))
        if (
            not isinstance(runner.request, Decision)
            or verb.takes != "hex"
            or verb in (PLACE, TARGET)
        ):
            return None
        starts = {runner.game.where(unit) for unit in units_in(runner.request)}
        searches = [search for search in trace.searches if isinstance(search.start, Hex)]
        found = [cls(search, trace.zones) for search in searches]
        for whole in (search for search in searches if search.start in starts):
            if legs := tuple(leg for leg in searches if _continues(whole, leg)):
                found.append(
                    cls(legs[0]._replace(start=whole.start, points=whole.points), trace.zones, legs)
                )

        def fit(move: MoveSearch) -> tuple[bool, int, int, bool, Points]:
            """A rule may search more than once. The one that gave its answer fits it closest."""
            search, reached = move.search, move.costs()
            covered = sum(hex in reached for hex in offered)
            return (
                search.start in starts,
                covered,
                -len(reached),
                bool(search.tolled or search.stops),
                -search.points,
            )

        best = max(found, key=fit, default=None)
        at_unit, covered, *_ = fit(best) if best else (False, 0)
        # A game's own verb is a move if a search from the unit gave it most of its hexes.
        is_move = (at_unit or not starts) and 2 * covered > len(offered)
        suits = at_unit or covered if verb is MOVE else is_move
        return best if suits else None

    def costs(self) -> dict[Hex, Points]:
        """What each hex within the unit's points costs."""
        costs: dict[Hex, Points] = {}
        for leg in self.legs or [self.search]:
            reach, spent = leg.run(), self.search.points - leg.points
            for hex in reach.hexes:
                cost = spent + reach.cost(hex)
                costs[hex] = min(cost, costs.get(hex, cost))
        return costs

    def _cheapest(self, hex: Hex) -> tuple[Step, ...] | None:
        first = (cast("Hex", self.search.start),) if self.legs else ()
        paths = filter(None, (_cheapest(leg, hex) for leg in self.legs or [self.search]))
        return min((self._steps((*first, *path)) for path in paths), key=_total, default=None)

    def report(self, hex: Hex) -> PathReport:
        """The cheapest path to a hex, whatever it costs, or what blocks every path."""
        search = self.search
        start, through = search.start, search.through
        assert isinstance(start, Hex)
        if hex == start:
            return PathReport()
        if through is not None and not through:
            rule = next((rule for zones, rule in self.zones.items() if start in zones), None)
            held = f"An enemy zone of control holds the unit in {say(start)}, by rule {rule}."
            return PathReport(lines=(held,), rule=rule) if rule else PathReport()
        if (steps := self._cheapest(hex)) is not None:
            total = _total(steps)
            lines = [f"The cheapest path from {say(start)} costs {say(total)}, "]
            lines[0] += f"and the unit has {say(search.points)}:"
            lines += _table(steps)
            if total <= search.points:
                return PathReport(steps, tuple(lines))
            stopped = self._stopped(hex, search.points)
            return PathReport(steps, (*lines, *stopped.lines), stopped.rule)
        return stopped if (stopped := self._stopped(hex, None)).lines else self._barred(hex)

    def _stopped(self, hex: Hex, points: Points | None) -> PathReport:
        """The path that would do, if no hex on it ended the move."""
        stops = self.search.stops
        path = _cheapest(self.search._replace(stops=None), hex) if stops else None
        if stops is None or path is None:
            return PathReport()
        steps = self._steps(path)
        total, stop = _total(steps), next((h for h in path[1:-1] if h in stops), None)
        if stop is None or (points is not None and total > points):
            return PathReport()
        rule = self.zones.get(stops)
        cause = f", in an enemy zone of control, by rule {rule}" if rule else ""
        line = f"A path that costs {say(total)} must stop at {say(stop)}{cause}:"
        return PathReport(
            steps, (line, *_table(steps)), rule if total <= self.search.points else None
        )

    def _barred(self, hex: Hex) -> PathReport:
        through = self.search.through
        path = _cheapest(self.search._replace(through=None, stops=None), hex)
        if path is None or through is None:
            return PathReport(lines=(f"The terrain allows this unit no path to {say(hex)}.",))
        first = next((each for each in path[1:] if each not in through), None)
        if first is None:
            return PathReport()
        refusal, steps = through.why_not(first), self._steps(path)
        cause = refusal.reason if refusal else "may not be entered"
        cause += f", by rule {refusal.rule}" if refusal and refusal.rule else ""
        line = f"No path is open. On the cheapest by terrain alone, {say(first)} {cause}:"
        return PathReport(steps, (line, *_table(steps)))

    def _steps(self, path: tuple[Hex, ...]) -> tuple[Step, ...]:
        mobility, tolled, toll = self.search.mobility, self.search.tolled, self.search.toll
        board, chart, steps = mobility.board, mobility.costs, []
        for origin, hex in pairwise(path):
            cost, feature = mobility.cost(origin, hex) or 0, board.hexside(origin, hex)
            route = next((k for k in board.links(origin, hex) if chart.routes.get(k) == cost), None)
            why = route or hex.terrain
            if not route and feature and (extra := chart.hexsides.get(feature)):
                why += f", +{say(extra)} {feature}"
            if toll and tolled is not None and hex in tolled:
                rule = self.zones.get(tolled)
                why += f", +{say(toll)} " + (f"enemy zone ({rule})" if rule else "extra")
                cost += toll
            steps.append(Step(hex, cost, why.replace("_", " ")))
        return tuple(steps)


def _total(steps: tuple[Step, ...]) -> Points:
    return sum(step.cost for step in steps)


def _continues(whole: Search, leg: Search) -> bool:
    """Whether `leg` starts one step on from `whole`, with the points that are then left."""
    cost = whole.mobility.cost(cast("Hex", whole.start), cast("Hex", leg.start))
    return cost is not None and leg.points == whole.points - cost


def _cheapest(search: Search, hex: Hex) -> tuple[Hex, ...] | None:
    mobility, start = search.mobility, search.start
    open_ = mobility.board.all if search.through is None else search.through
    passed = mobility.flood(start, open_ - search.stops if search.stops else open_)
    if hex != start and hex not in mobility.beside(passed) & open_:
        return None
    points = max(search.points, 1)
    while hex not in (reach := search._replace(points=points).run()).hexes:
        points *= 2
    return reach.path(hex)


def _table(steps: tuple[Step, ...]) -> list[str]:
    names, costs = [say(step.hex) for step in steps], [say(step.cost) for step in steps]
    wide, digits = max(map(len, names)), max(map(len, costs))
    return [
        f"  {name:{wide}}  {cost:>{digits}}  {step.why}"
        for name, cost, step in zip(names, costs, steps, strict=True)
    ]
