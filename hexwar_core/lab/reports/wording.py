"""Figures and findings as a person would say them."""

from collections.abc import Mapping, Sequence

from hexwar_core.data.folder import first_few
from hexwar_core.engine.formatting import counted, title_case
from hexwar_core.lab.metrics import WIN_SHARE, is_share, standard
from hexwar_core.loader.borrowing import is_loan
from hexwar_core.loader.stand_ins import COPY
from hexwar_core.match.setup import changed_settings, setting_text
from hexwar_core.plugin.game import Game

START = "a start from "


def phrase(metric: str, first_side: str = "") -> str:
    owner = f"the {title_case(first_side)}" if first_side else "the first side's"
    if metric in (WIN_SHARE, "margin"):
        return f"{owner} {'win share' if metric == WIN_SHARE else 'lead in victory points'}"
    found = standard(metric)
    return found.phrase.format(side=title_case(metric.partition(".")[2])) if found else metric


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def heading(metric: str, first_side: str) -> str:
    return capital(phrase(metric, first_side).removeprefix("the "))


def label(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={setting_text(value)}" for name, value in settings.items())


def changes_in_force(game: Game) -> list[str]:
    """How a game differs from the standard one: its variants, options, data and start."""
    options = [label({name: value}) for name, value in changed_settings(game).items()]
    variants = [
        START + each.name if each.position else f"the variant {each.name}"
        for each in game.variants
        if each.name not in options
    ]
    *_, data = game._recipe[1]
    folders = [f"the data in {data.name}"] if data and data.name != COPY else []
    return variants + options + folders


def changes_by_game(games: Sequence[Game]) -> list[str]:
    """The changes in force in some games. Each names its game, unless all have the same."""
    found = {game.name: changes_in_force(game) for game in games}
    if len(set(map(tuple, found.values()))) == 1:
        return next(iter(found.values()))
    return [f"{change} in {game}" for game, own in found.items() for change in own]


def what_differs(baseline: Game, variant: Game) -> str:
    """What a variant changes: its own description, and then each option, rule and cell."""
    shared, before = {each.name for each in baseline.variants}, baseline.settings
    own = [each for each in variant.variants if each.name not in shared]
    parts = [each.title.rstrip(".") for each in own if each.title]
    for key, value in variant.settings.items():
        if is_loan(key) and before.get(key) != value:
            parts.append(f"the {key.partition('.')[2]} rules of {value}")
        elif before.get(key, value) != value:
            parts.append(f"{key} from {setting_text(before[key])} to {setting_text(value)}")
    titles = {info.id: info.title for info in reversed(variant._rulebook.every)}
    parts += [f"without rule {id} ({titles[id.partition(':')[0]]})" for v in own for id in v.off]
    for name, file in variant._data.files.items():
        old = baseline._data.files[name].changes if name in baseline._data.files else ()
        if cells := [each for each in file.changes if each not in old]:
            parts.append(f"in {name}, {first_few(cells, 3)}")
    return "; ".join(parts)


def figure(metric: str, value: float | None) -> str:
    return "-" if value is None else f"{value:z.1%}" if is_share(metric) else f"{value:z.2f}"


def change(metric: str, value: float | None) -> str:
    """A difference. That of two shares is in percentage points."""
    if value is None:
        return "-"
    if value == 0:
        return "0"
    return f"{100 * min(max(value, -1), 1):+.1f}" if is_share(metric) else f"{value:+.2f}"


def span(metric: str, low: float | None, high: float | None, *, changes: bool = False) -> str:
    say = change if changes else figure
    return "-" if low is None or high is None else f"{say(metric, low)} to {say(metric, high)}"


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:z.1%}"


def percents(low: float | None, high: float | None) -> str:
    return "-" if low is None or high is None else f"{percent(low)} to {percent(high)}"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def players(bots: Mapping[str, str]) -> str:
    return ", ".join(f"{side}: {bot}" for side, bot in bots.items())


def duration(seconds: float) -> str:
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"
