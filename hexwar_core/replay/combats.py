"""Reads a combat's account from its events, by the names of their facts.

`docs/replay.md` lists the names. An event that fits none is shown in its own words.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

Event = Mapping[str, Any]
Row = dict[str, Any]

_ATTACKERS = ("attackers", "firers", "firer")
_ACTORS = ("units", "unit")
_DEFENDERS = ("defenders", "target")
_ATTACKS = {"attacked", "assault", "barrage", "bombardment", "strike"}
_STRENGTHS = (("attack", "defence"), ("ours", "theirs"), ("points",), ("strength",))
_MODIFIER = re.compile(r"([+-]\d+) (.+?)(?: \(([^()]+)\))?(?=, [+-]\d|\]?$)")
_ROLL = re.compile(r"rolls? (\d+)[:,]? ?")
_TEST = re.compile(r"(\d+) or less(?: \[(\d+))?")


def names(facts: Mapping[str, Any], *keys: str) -> list[str]:
    """The texts in the first of these facts that an event has."""
    value: Any = next((facts[key] for key in keys if key in facts), [])
    return [each for each in (value if isinstance(value, list) else [value]) if type(each) is str]


def opens(event: Event) -> bool:
    """Whether an event starts a combat."""
    facts = event["facts"].keys()
    named = event["kind"] in _ATTACKS or facts & _ATTACKERS or "defenders" in facts
    return event.get("depth") == 1 and bool(named)


def parties(event: Event) -> tuple[list[str], list[str], list[str]]:
    """The attackers' ids, the defenders', and the labels of the hexes attacked."""
    facts = event["facts"]
    attackers = names(facts, *_ATTACKERS, *_ACTORS)
    return attackers, names(facts, *_DEFENDERS), names(facts, "hexes", "hex", "target")


def words(event: Event) -> str:
    """An event's text, without its rule or a list of modifiers, which get rows of their own."""
    text = str(event["text"]).removesuffix(f" ({event['rule']})")
    return re.sub(r" \[\d+, [+-].*\]", "", text)


def _figure(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def rows(event: Event, modifier_rule: str | None = None) -> list[Row]:
    """The lines that an event adds to its combat's panel."""
    facts, rule = event["facts"], event["rule"]
    found = [*_strengths(event), *_modifiers(event, modifier_rule), *_roll(event)]
    if not found and "column" not in facts and not opens(event):
        return [{"kind": "note", "text": words(event), "rule": rule}]
    if "column" in facts and not any(row["kind"] in ("roll", "odds") for row in found):
        found.append({"kind": "odds", "figures": [], "column": str(facts["column"]), "rule": rule})
    return found


def _strengths(event: Event) -> Iterator[Row]:
    facts, rule = event["facts"], event["rule"]
    for keys in _STRENGTHS if opens(event) else _STRENGTHS[:1]:
        if all(isinstance(facts.get(key), int | float) for key in keys):
            column = "".join(names(facts, "odds", "base", "column"))
            figures = [_figure(facts[key]) for key in keys]
            yield {"kind": "odds", "figures": figures, "column": column, "rule": rule}
            return


def _modifiers(event: Event, modifier_rule: str | None) -> Iterator[Row]:
    facts, rule = event["facts"], event["rule"]

    def modifier(amount: str, reason: object, cited: str | None) -> Row:
        return {"kind": "modifier", "amount": amount, "text": str(reason), "rule": cited}

    if "reason" in facts and isinstance(amount := facts.get("amount"), int | float):
        yield modifier(f"{amount:+g}", words(event).removeprefix(f"{amount:+} "), rule)
    elif "reason" in facts and isinstance(factor := facts.get("factor"), int | float):
        who = re.sub(r" counts? x.*", "", words(event))
        times = f"\N{MULTIPLICATION SIGN}{factor:g}"
        yield modifier(times, f"{facts['reason']}: {who}", rule) | {"kind": "factor"}
    test = _TEST.match("".join(names(facts, "test")))
    if test and test[2]:
        yield modifier(test[2], "base chance", modifier_rule)
    for key, what in (("shifts", "column"), ("modifiers", facts.get("what")), ("test", None)):
        for amount, reason, cited in _MODIFIER.findall("".join(names(facts, key))):
            text = f"{what}: {reason}" if what else reason
            # What is added to a roll that must be low comes off the chance.
            amount = f"{-int(amount):+}" if key == "test" else amount
            yield modifier(amount, text, cited or modifier_rule)
    for amount, reason, cited in _MODIFIER.findall("".join(names(facts, "roll"))):
        yield modifier(amount, reason, cited or modifier_rule)
    if test:
        yield {"kind": "needs", "text": test[1], "rule": rule}


def _roll(event: Event) -> Iterator[Row]:
    facts, text = event["facts"], words(event)
    said = _ROLL.match("".join(names(facts, "roll", "account")))
    if isinstance(facts.get("faces"), list):
        dice = list(map(str, facts["faces"]))
    elif said or isinstance(facts.get("roll"), int):
        dice = [said[1] if said else str(facts["roll"])]
    elif "marker" in facts and "side" in facts and not opens(event) and event["depth"] > 1:
        dice = [str(facts["marker"])]
    else:
        return
    result = "".join(names(facts, "result", "outcome", "fall"))
    row: Row = {"kind": "roll", "dice": dice, "column": _figure(facts.get("column", ""))}
    if said and "account" in facts:
        row["text"] = str(facts["account"])[said.end() :].removesuffix(result).rstrip(": ")
    elif not opens(event) and (who := re.match(r"(.+?) (?:rolls|draws) ", text)):
        pool = [f"{len(dice)} dice"] * (len(dice) > 1)
        row["who"] = ", ".join([who[1], *names(facts, "purpose"), *pool])
    if not result and not opens(event):
        result = text.rpartition(": ")[2]
    elif not result and (test := _TEST.match("".join(names(facts, "test")))) and dice[0].isdigit():
        result = "succeeds" if int(dice[0]) <= int(test[1]) else "fails"
    yield row | {"result": result, "rule": event["rule"]}
