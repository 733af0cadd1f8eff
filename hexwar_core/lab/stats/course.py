"""The analysis of a design: how its games go from turn to turn, and what never comes into play."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from statistics import fmean

from hexwar_core.lab.stats.intervals import Estimate, proportion, skewed_mean
from hexwar_core.lab.stats.samples import Row, Sample, Tally

DECIDED = 0.9
"""A game is decided once the position tells the result in this share of games."""

GUESS_ALPHA = 0.01
"""The guesses lean on each other, so it takes this to cover their share 95 times in 100."""

_WEIGHTS = {"leader": 4, "lead": 2, "strength": 1}
"""How much each part of a standing counts, in finding the games that stood most alike."""


@dataclass(frozen=True)
class Turn:
    """One turn, over all the games.

    Attributes:
        turn: Its number.
        known: The share of games whose result could be told at its end, with a 95% interval.
        lead: The first side's mean lead in points at its end, in the games that went on.
        decisions: The mean number of decisions, in the games that played it.
        rolls: The same for rolls and draws.
    """

    turn: int
    known: Estimate
    lead: float | None
    decisions: float
    rolls: float


@dataclass(frozen=True)
class Course:
    """How one game's design plays out.

    Attributes:
        game: The game's name.
        scenario: The scenario's name.
        n: The games that reached an end.
        wins: How many each side won.
        foregone: The share of games with the commonest result, which is known before any is played.
        decided_turn: The first turn from whose end on the position tells the result 9 times in
            10. It is `None` if the result is as sure as that from the start.
        lead_changes: How often the lead passes to another side between the ends of turns. It is
            `None` for a game that gives no score until it is over.
        decisions_a_turn: For all the players together.
        rolls_a_turn: Rolls and draws.
        turns: A `Turn` for each.
        idle_rules: The title of each rule that never fired, by its id.
        idle_units: The units in play, or due, that never moved, fought or suffered.
        idle_columns: The columns of results tables that were never read.
        combats: By hex, the attacks in a game.
        losses: By hex, the strength lost in a game.
    """

    game: str
    scenario: str
    n: int
    wins: dict[str, int]
    foregone: float
    decided_turn: int | None
    lead_changes: Estimate | None
    decisions_a_turn: Estimate
    rolls_a_turn: Estimate
    turns: list[Turn]
    idle_rules: dict[str, str]
    idle_units: list[str]
    idle_columns: list[str]
    combats: dict[str, float]
    losses: dict[str, float]


def course_of(sample: Sample, scenario: str, first_turn: int, rules: dict[str, str]) -> Course:
    """`rules` has the title of each rule in force. The sample must hold a surveyed game."""
    games = [
        (row, sample.tallies[row["seed"]]) for row in sample.rows if row["seed"] in sample.tallies
    ]
    spans = [range(_first(tally, first_turn), first_turn + row["turns"]) for row, tally in games]
    numbers = range(min(span.start for span in spans), max(span.stop for span in spans))
    turns = [_turn(number, games, spans) for number in numbers]
    foregone = max(Counter(row["winner"] for row, _ in games).values()) / len(games)
    open_ = [each.turn + 1 for each in turns if (each.known.mean or 0) < DECIDED]
    has_score = any(kind == "leader" for _, tally in games for kind, _ in tally)
    changes = [
        _lead_changes(*game, span, sample.first_side)
        for game, span in zip(games, spans, strict=True)
    ]
    fired = sample.totals("rule")

    def a_turn(kind: str) -> Estimate:
        pairs = zip(games, spans, strict=True)
        return _count([fmean(t.get((kind, str(n)), 0) for n in span) for (_, t), span in pairs])

    return Course(
        game=sample.key.game,
        scenario=scenario,
        n=len(games),
        wins=sample.wins(),
        foregone=foregone,
        decided_turn=max(open_, default=None if foregone >= DECIDED else numbers.start),
        lead_changes=_count(changes) if has_score else None,
        decisions_a_turn=a_turn("decisions"),
        rolls_a_turn=a_turn("rolls"),
        turns=turns,
        idle_rules={id: title for id, title in rules.items() if id not in fired},
        idle_units=[id for id, count in sample.totals("unit").items() if not count],
        idle_columns=[name for name, count in sample.totals("column").items() if not count],
        combats=dict(sorted((sample.fights_a_game() or {}).items())),
        losses={hex: lost / len(games) for hex, lost in sorted(sample.totals("losses").items())},
    )


def _first(tally: Tally, first_turn: int) -> int:
    """The turn on which a game began, which is a later one if it started from a position."""
    return int(tally.get(("first turn", ""), first_turn))


def _count(values: Sequence[float]) -> Estimate:
    found = skewed_mean(values)
    return Estimate(found.mean, found.low and max(found.low, 0), found.high)


def _turn(number: int, games: Sequence[tuple[Row, Tally]], spans: Sequence[range]) -> Turn:
    played = [tally for (_, tally), span in zip(games, spans, strict=True) if number in span]
    going = [game for game, span in zip(games, spans, strict=True) if number + 1 < span.stop]
    standings = [[tally.get((kind, str(number)), 0) for kind in _WEIGHTS] for _, tally in going]
    right = foretold(standings, [row["winner"] for row, _ in going])
    leads = [tally[key] for _, tally in going if (key := ("lead", str(number))) in tally]
    return Turn(
        number,
        proportion(right + len(games) - len(going), len(games), GUESS_ALPHA),
        fmean(leads) if leads else None,
        *(
            fmean(each.get((kind, str(number)), 0) for each in played)
            for kind in ("decisions", "rolls")
        ),
    )


def foretold(standings: Sequence[Sequence[float]], winners: Sequence[str | None]) -> int:
    """How many games end as most of the other games do that stood most like them."""
    if len(winners) < 2:
        return 0
    import numpy as np
    from scipy.spatial import KDTree

    points = np.array(standings, dtype=float)
    points *= np.array(list(_WEIGHTS.values())) / (points.std(axis=0) + 1e-9)
    tree, right, votes = KDTree(points), 0, dict[bytes, Counter[str | None]]()
    reach = tree.query(points, [min(isqrt(4 * len(winners)) + 1, len(winners))])[0][:, 0]
    for winner, point, radius in zip(winners, points, reach, strict=True):
        if (key := point.tobytes()) not in votes:
            alike = tree.query_ball_point(point, radius + 1e-6, return_sorted=True)
            votes[key] = Counter(winners[other] for other in alike)
        right += (votes[key] - Counter([winner])).most_common(1)[0][0] == winner
    return right


def _lead_changes(row: Row, tally: Tally, span: range, first_side: str) -> int:
    """A tie is nobody's lead. The last turn's leader is the winner."""
    last = 0 if row["winner"] is None else 1 if row["winner"] == first_side else -1
    leaders = filter(None, [*(tally.get(("leader", str(turn))) for turn in span[:-1]), last])
    return sum(before != after for before, after in pairwise(leaders))
