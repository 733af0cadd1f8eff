"""The standard metrics, which mean the same in every game, and a user's own."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import isfinite
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.engine import events
from hexwar_core.engine.state import State
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.lab.stats.intervals import Estimate, mean, proportion
from hexwar_core.plugin.importing import import_path, where_it_failed

COUNTED_EVENTS = (events.FOUGHT.name, events.TALLY.name, events.PHASE.name)

Metric: TypeAlias = Callable[[State], float | None]
MetricSpec: TypeAlias = str | Metric
"""`FILE.py:name`, or a function of a finished game that returns a number, a truth or `None`."""

_TAKEN = (
    "game", "variant", "repeat", "seed", "winner", "level", "fired", "digest", "error", "check",
)  # fmt: skip


def metric_names(sides: Sequence[str]) -> list[str]:
    return [
        *(f"win_rate.{side}" for side in sides),
        "draw_rate",
        "margin",
        "turns",
        *(f"losses.{side}" for side in sides),
        "combats",
        "attack_success",
    ]


def measure(state: State) -> dict[str, float | None]:
    """Each metric for one finished game; `None` where it has no value, as with no attack."""
    result, game = state.result, state.game
    assert result is not None
    attacks: list[bool] = []
    strength: dict[tuple[str, str], float] = defaultdict(float)
    for event in state.events:
        if event.type is events.FOUGHT:
            attacks.append(bool(event.facts["success"]))
        elif event.type is events.TALLY:
            strength[event.facts["account"], event.facts["side"]] += event.facts["amount"]
    first, allies = result.scores.get(game.sides[0], 0), game.team(game.sides[0])
    others = [result.scores.get(side, 0) for side in game.sides if side not in allies]
    values: list[float | None] = [
        *(int(result.winner in game.team(side)) for side in game.sides),
        int(result.winner is None),
        _plain(first - max(others, default=0)),
        state.turn - game.scenario.first_turn + 1,
        *(_share(strength["lost", side], strength["fielded", side]) for side in game.sides),
        len(attacks),
        _share(sum(attacks), len(attacks)),
    ]
    return dict(zip(metric_names(game.sides), values, strict=True))


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _plain(value: Any) -> float | None:
    """A number of any kind as one that a CSV file gives back unchanged."""
    if value is None or not isfinite(value):
        return None
    return int(value) if value == int(value) else float(value)


def own_metrics(specs: Iterable[MetricSpec]) -> dict[str, MetricSpec]:
    """A user's metrics by name, each checked."""
    found: dict[str, MetricSpec] = {}
    for spec in [specs] if isinstance(specs, str) or callable(specs) else specs:
        function = metric_function(spec)
        name = spec.rpartition(":")[2] if isinstance(spec, str) else function.__name__
        if name in (*found, *_TAKEN, *metric_names(())):
            raise HexwarError(f'A metric cannot be called "{name}": that name is in use.')
        found[name] = spec
    return found


def metric_function(spec: MetricSpec) -> Metric:
    if not isinstance(spec, str):
        if not callable(spec) or not hasattr(spec, "__name__"):
            raise HexwarError(f"{spec!r} is not a metric: it must be a function with a name.")
        return spec
    file, _, name = spec.rpartition(":")
    if not file.lower().endswith(".py"):
        raise HexwarError(f'"{spec}" is not a metric. Write FILE.py:name, as in my.py:tanks_lost.')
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


def is_rate(name: str, values: Iterable[float]) -> bool:
    """Whether each game scores 0 or 1, as a user's metric does that gives only those."""
    if name.startswith(("win_rate.", "losses.")) or name in metric_names(()):
        return name.startswith("win_rate.") or name == "draw_rate"
    return all(value in (0, 1) for value in values)


def is_share(name: str) -> bool:
    """Whether a standard metric runs from 0 to 1."""
    return name.startswith(("win_rate.", "losses.")) or name in ("draw_rate", "attack_success")


def estimate(name: str, games: Sequence[Mapping[str, Any]]) -> Estimate:
    """One metric over many games, each game counting once."""
    values = [value for game in games if (value := game.get(name)) is not None]
    if is_rate(name, values):
        return proportion(round(sum(values)), len(values))
    found = mean(values)
    never_negative = is_share(name) or name in ("turns", "combats")
    if found.low is None or found.high is None or not never_negative:
        return found
    capped = is_share(name) and max(values) <= 1
    return Estimate(found.mean, max(found.low, 0), min(found.high, 1) if capped else found.high)
