"""The two kinds of landmark, and how each is measured."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import hexwar_core as hexwar
from hexwar_core.api import DistanceMap, stock
from hexwar_core.bots.lookup import assign, seat
from hexwar_core.match.loop import ask

FIRST_SEED = 50_001
_LONGEST_MARCH = 60
_FARTHEST = 2000


@dataclass(frozen=True)
class March:
    """A distance that the source says was covered in so many turns.

    Attributes:
        title: Who went from where to where.
        source: The rule that is the evidence.
        turns: How many turns it took in the source.
        measure: Given the loaded game, how many it takes with no enemy on the map.
    """

    title: str
    source: str
    turns: float
    measure: Callable[[hexwar.Game], float]

    def row(self, game):
        turns = self.measure(game)
        slow, fast = turns > self.turns, 2 * turns <= self.turns
        verdict = "missed: too slow" if slow else "missed: too fast" if fast else "met"
        return [self.title, self.source, f"{self.turns:g}", f"{turns:.1f}", verdict]


def unopposed(unit, start, goal, phases=("Movement",), turn=None, scenario=None):
    """A measure: one unit makes for a hex in each of these phases of a turn, by the game's rules.

    `start` may have markers after the hex, as in a staged position. The last move counts for the
    share of it that was needed.
    """

    def measure(game):
        counter, target = game.unit(unit), game.board[goal]
        label, _, markers = start.partition(" ")
        here = game.board[label]
        for moves in range(_LONGEST_MARCH):
            table = game.position(
                {unit: f"{here} {markers}"}, phase=phases[moves % len(phases)],
                side=counter.side, turn=turn, scenario=scenario,
            ).game  # fmt: skip
            far = DistanceMap(stock.mobility(table, counter), game.board.set([target]), _FARTHEST)
            hexes = stock.destinations(table, counter)
            if target in hexes:
                share = min(1, far[here] / stock.allowance(table, counter))
                return (moves + share) / len(phases)
            here = min(hexes, key=far.__getitem__, default=here)
        return float("inf")

    return measure


@dataclass(frozen=True)
class Event:
    """Something that the source dates, and that play between the default bots can be held against.

    Attributes:
        title: What happens.
        source: The rule that is the evidence.
        turn: The source's turn, in words: `9`, `after 6` or `never`.
        has_happened: Given the game in play, whether it has.
        scenario: By default, the first.
    """

    title: str
    source: str
    turn: str
    has_happened: Callable
    scenario: str | None = None

    def row(self, turns, games):
        span = f"{median(turns):g} ({min(turns)} to {max(turns)})" if turns else "never"
        return [self.title, self.source, self.turn, span, f"{len(turns)} of {games}"]


def dates(game, events, games):
    """For each event, the turn on which it first happened in each game that saw it."""
    found = {event: [] for event in events}
    for scenario in dict.fromkeys(event.scenario for event in events):
        for seed in range(FIRST_SEED, FIRST_SEED + games):
            waiting = [event for event in events if event.scenario == scenario]
            state = game.start(scenario, seed, events=())
            players = seat(game, assign(game, None), seed)
            while waiting and state.to_act:
                state.apply(ask(players[state.to_act], state))
                for event in [each for each in waiting if each.has_happened(state.game)]:
                    found[event].append(state.turn)
                    waiting.remove(event)
    return found
