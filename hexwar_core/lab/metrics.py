"""The standard metrics, which mean the same in every game. They come from events."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from hexwar_core.engine import events
from hexwar_core.engine.state import State
from hexwar_core.lab.statistics import Estimate, mean, proportion

COUNTED_EVENTS = (events.FOUGHT.name, events.TALLY.name)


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
        if event.type == events.FOUGHT:
            attacks.append(event.facts["success"])
        elif event.type == events.TALLY:
            strength[event.facts["account"], event.facts["side"]] += event.facts["amount"]
    first, *others = (result.scores.get(side, 0) for side in game.sides)
    values: list[float | None] = [
        *(int(result.winner == side) for side in game.sides),
        int(result.winner is None),
        first - max(others, default=0),
        state.turn - game.scenario.first_turn + 1,
        *(_share(strength["lost", side], strength["fielded", side]) for side in game.sides),
        len(attacks),
        _share(sum(attacks), len(attacks)),
    ]
    return dict(zip(metric_names(game.sides), values, strict=True))


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def estimate(name: str, games: Sequence[Mapping[str, float | None]]) -> Estimate:
    """One metric over many games, each game counting once."""
    values = [value for game in games if (value := game[name]) is not None]
    if name.startswith(("win_rate.", "draw_rate")):
        return proportion(round(sum(values)), len(values))
    found = mean(values)
    if found.low is None or found.high is None or name == "margin":
        return found
    high = min(found.high, 1) if is_share(name) else found.high
    return Estimate(found.mean, max(found.low, 0), high)


def is_share(name: str) -> bool:
    """Whether a metric runs from 0 to 1."""
    return name.startswith(("win_rate.", "draw_rate", "losses.", "attack_success"))
