"""What is measured in each game of a study. To add a standard metric, add a row to `STANDARD`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import isfinite
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from hexwar_core.engine import events
from hexwar_core.engine.play import Play
from hexwar_core.engine.state import State
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import import_path, where_it_failed

COUNTED_EVENTS = (events.FOUGHT.name, events.TALLY.name, events.PHASE.name)
"""The events that the standard metrics read. A batch keeps no others unless a user's may."""

Metric: TypeAlias = Callable[[State], float | None]
MetricSpec: TypeAlias = str | Metric
"""A plugin's name for it, `FILE.py:name`, or a function of a finished game."""

WIN_SHARE = "win_share"
"""The first side's wins, with a draw as half. It is worked out from a row, and not stored."""

_OTHER_COLUMNS = (
    "game", "variant", "repeat", "seed", "winner", "level", "fired", "digest", "error", "check",
    "play", WIN_SHARE,
)  # fmt: skip


class StandardMetric(NamedTuple):
    """A metric that means the same in every game.

    Attributes:
        kind: A `rate` is 0 or 1, a `share` runs from 0 to 1, and a `count` is never negative.
        phrase: What a sentence calls it.
        measure: Its value in a finished game, given the side that it is for, or else the first.
    """

    kind: Literal["rate", "share", "count", "number"]
    phrase: str
    measure: Callable[[State, str], float | None]


def _won(state: State, side: str) -> int:
    assert state.result is not None
    return int(state.result.winner in state.game.team(side))


def _drawn(state: State, side: str) -> int:
    assert state.result is not None
    return int(state.result.winner is None)


def lead(game: Play[Any], scores: Mapping[str, Any], side: str) -> Any:
    """A side's points less its best opponent's."""
    others = [scores.get(other, 0) for other in game.sides if other not in game.team(side)]
    return scores.get(side, 0) - max(others, default=0)


def _margin(state: State, side: str) -> float | None:
    assert state.result is not None
    return _plain(lead(state.game, state.result.scores, side))


def _turns(state: State, side: str) -> int:
    return state.turn - state.game.scenario.first_turn + 1


def _losses(state: State, side: str) -> float | None:
    strength: dict[str, float] = defaultdict(float)
    for event in state.events:
        if event.type is events.TALLY and event.facts["side"] == side:
            strength[event.facts["account"]] += event.facts["amount"]
    return strength["lost"] / strength["fielded"] if strength["fielded"] else None


def _combats(state: State, side: str) -> int:
    return sum(event.type is events.FOUGHT for event in state.events)


def _attack_success(state: State, side: str) -> float | None:
    attacks = [bool(e.facts["success"]) for e in state.events if e.type is events.FOUGHT]
    return sum(attacks) / len(attacks) if attacks else None


STANDARD = {
    "win_rate.{side}": StandardMetric("rate", "the {side} win rate", _won),
    "draw_rate": StandardMetric("rate", "the share of draws", _drawn),
    "margin": StandardMetric("number", "the lead in victory points", _margin),
    "turns": StandardMetric("count", "the number of turns", _turns),
    "losses.{side}": StandardMetric("share", "the share of {side} strength lost", _losses),
    "combats": StandardMetric("count", "the number of combats", _combats),
    "attack_success": StandardMetric("share", "the share of attacks that succeed", _attack_success),
}
"""By name. A name with `{side}` is measured for each side."""


def standard(name: str) -> StandardMetric | None:
    """The standard metric with this name, such as `losses.axis`; `None` for a user's own."""
    stem, dot, _ = name.partition(".")
    return STANDARD.get(stem + ".{side}" if dot else name)


def metric_names(sides: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(name.format(side=side) for name in STANDARD for side in sides))


def measure(state: State) -> dict[str, float | None]:
    """Each standard metric for a finished game; `None` where it has no value, as with no attack."""
    sides = state.game.sides
    return {
        name.format(side=side): metric.measure(state, side)
        for name, metric in STANDARD.items()
        for side in (sides if "{side}" in name else sides[:1])
    }


def is_rate(name: str, values: Iterable[float]) -> bool:
    """Whether each game scores 0 or 1. A user's metric is a rate if it gave only those."""
    metric = standard(name)
    return metric.kind == "rate" if metric else all(value in (0, 1) for value in values)


def is_share(name: str) -> bool:
    """Whether this is a standard metric that runs from 0 to 1."""
    metric = standard(name)
    return name == WIN_SHARE or (metric is not None and metric.kind in ("rate", "share"))


def _plain(value: Any) -> float | None:
    """A number of any kind as one that a CSV file gives back unchanged."""
    if value is None or not isfinite(value):
        return None
    return int(value) if value == int(value) else float(value)


def own_metrics(specs: Iterable[MetricSpec]) -> dict[str, MetricSpec]:
    """The metrics that a user asks for, by name."""
    found: dict[str, MetricSpec] = {}
    for spec in [specs] if isinstance(specs, str) or callable(specs) else specs:
        if not (isinstance(spec, str) or (callable(spec) and hasattr(spec, "__name__"))):
            raise HexwarError(f"{spec!r} is not a metric: it must be a function with a name.")
        name = spec.rpartition(":")[2] if isinstance(spec, str) else spec.__name__
        if name in (*found, *_OTHER_COLUMNS) or standard(name):
            raise HexwarError(f'A metric cannot be called "{name}": that name is in use.')
        found[name] = spec
    return found


def metric_function(spec: MetricSpec, game: Game) -> Metric:
    if not isinstance(spec, str):
        return spec
    if spec in game._metrics:
        return game._metrics[spec]
    file, _, name = spec.rpartition(":")
    if not file.lower().endswith(".py"):
        cause = unknown("plugin's metric", spec, game._metrics, game.name)
        raise HexwarError(f"{cause} For your own, write FILE.py:name, as in my.py:tanks_lost.")
    module = import_path(Path(file))
    function: Metric | None = getattr(module, name, None)
    if not callable(function):
        own = [
            k for k, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__
        ]
        raise HexwarError(unknown("function", name, own, file))
    return function


def measure_own(name: str, function: Metric, state: State, seed: int) -> float | None:
    try:
        value = function(state)
    except Exception as error:
        raise HexwarError(
            f'The metric "{name}" failed on seed {seed}: {type(error).__name__}: {error} '
            f"({where_it_failed(error) or 'it must take the finished state'})"
        ) from None
    try:
        return _plain(value)
    except TypeError:
        raise HexwarError(
            f'The metric "{name}" gave {value!r:.60} on seed {seed}. It must give a number, '
            "True, False or None."
        ) from None
