"""Figures and findings as a person would say them."""

from collections.abc import Mapping, Sequence

from hexwar_core.lab.metrics import is_share

_PHRASES = {
    "draw_rate": "the share of draws",
    "margin": "the margin in points",
    "turns": "the number of turns",
    "combats": "the number of combats",
    "attack_success": "the share of attacks that succeed",
}


def side_name(side: str) -> str:
    return side.replace("_", " ").title()


def phrase(metric: str) -> str:
    kind, _, side = metric.partition(".")
    by_side = {"win_rate": "the {} win rate", "losses": "the share of {} strength lost"}
    return by_side[kind].format(side_name(side)) if side else _PHRASES.get(metric, metric)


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
