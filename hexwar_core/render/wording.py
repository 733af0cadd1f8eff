"""Plain words for codes: a result, a chit, a card and the values on a counter."""

import re
from contextlib import suppress

from hexwar_core.engine.formatting import say, tell
from hexwar_core.errors import HexwarError
from hexwar_core.render.style import Style
from hexwar_core.rules.outcomes import Fate, Outcome, read_outcome


def _suffers(fate: Fate) -> str:
    effects = {
        "is destroyed": fate.destroyed,
        tell("loses {n} {n:step|steps}", {"n": fate.steps}): fate.steps,
        tell("loses {n} {n:step|steps} from each unit", {"n": fate.steps_each}): fate.steps_each,
        tell("retreats {n} {n:hex|hexes}", {"n": fate.retreat}): fate.retreat,
        "panics" if fate.disorder == "panic" else "is disrupted": fate.disorder,
    }
    return say([words for words, applies in effects.items() if applies])


def outcome_in_words(outcome: Outcome) -> str:
    fates = {"attacker": outcome.attacker, "defender": outcome.defender}
    parts = [f"The {who} {_suffers(fate)}." for who, fate in fates.items() if fate]
    return " ".join(parts + ["Both sides pay in an exchange."] * bool(outcome.exchange))


def meaning(code: str, style: Style) -> str:
    """From the glossary, whole or by its parts, or else as a standard result. It may be empty."""
    if code in style.glossary:
        return style.glossary[code]
    if known := [part for part in code.split("-") if part in style.glossary]:
        return " ".join(f"{part}: {style.glossary[part]}" for part in known)
    with suppress(HexwarError):
        return outcome_in_words(read_outcome(code)) or "No effect."
    return ""


def values_in_words(values: str, type: str, style: Style) -> str:
    """`4-5-12` as `attack 4, defence 5, move 12`. Values with no names are left as they are."""
    parts = re.findall(r"[^-\s]+", values)
    names = style.values.get(type) or style.values.get(str(len(parts))) or []
    if len(names) < len(parts):
        return values
    pairs = zip(names, parts, strict=False)
    return ", ".join(
        f"{name} {part}" if name else style.glossary.get(part, part) for name, part in pairs
    )
