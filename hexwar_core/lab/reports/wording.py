"""Figures and findings as a person would say them."""

from collections.abc import Container, Mapping, Sequence

from hexwar_core.engine.formatting import title_case
from hexwar_core.lab.metrics import is_share, standard
from hexwar_core.match.setup import setting_text
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.options import flatten


def phrase(metric: str) -> str:
    found = standard(metric)
    return found.phrase.format(side=title_case(metric.partition(".")[2])) if found else metric


def label(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={setting_text(value)}" for name, value in settings.items())


def changes_in_force(game: Game, varied: Container[str] = ()) -> list[str]:
    """How a game differs from the standard one: its variants, data and options not `varied`."""
    defaults = flatten(game._definition.options().model_dump(mode="json"))
    settings = {k: v for k, v in game.settings.items() if v != defaults.get(k) and k not in varied}
    options = [label({name: value}) for name, value in settings.items()]
    variants = [f"the variant {each.name}" for each in game.variants if each.name not in options]
    *_, data = game._recipe[1]
    return [*variants, *options, *([f"the data in {data.name}"] if data else [])]


def figure(metric: str, value: float | None) -> str:
    return "-" if value is None else f"{value:z.1%}" if is_share(metric) else f"{value:z.2f}"


def change(metric: str, value: float | None) -> str:
    """A difference. That of two shares is in percentage points."""
    if value is None:
        return "-"
    if value == 0:
        return "0"
    return f"{100 * value:+.1f}" if is_share(metric) else f"{value:+.2f}"


def span(metric: str, low: float | None, high: float | None, *, changes: bool = False) -> str:
    say = change if changes else figure
    return "-" if low is None or high is None else f"{say(metric, low)} to {say(metric, high)}"


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:z.1%}"


def percents(low: float | None, high: float | None) -> str:
    return "-" if low is None or high is None else f"{percent(low)} to {percent(high)}"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def players(bots: Mapping[str, str]) -> str:
    return ", ".join(f"{side}: {bot}" for side, bot in bots.items())


def duration(seconds: float) -> str:
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"
