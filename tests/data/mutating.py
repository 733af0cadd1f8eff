"""Small random changes to good input: the kind that people, programs and failing disks make."""

import csv
import json
import re
from io import BytesIO, StringIO
from zipfile import ZIP_DEFLATED, ZipFile

WORDS = [
    "", " ", "-", "0", "1", "-1", "2", "99", "1000", "99999", "999999999", "9" * 5000, "1e9",
    "1e999999999", "0.5", "0,5", "0.0000001", "0.333333333333333", "1/0", "1/3", "1/999999937",
    "nan", "inf", "\u00bd", "\u00b2", "\u0663", "3:1", "0:0", "1-1", "6-1", "2-Jan", "31/02/26",
    "yes", "no", "red", "clear", "DE", "D9R9", "EX", "0101", "101", "0101-9999", "A1", "town",
    "within 2 of 0303", "within 1 of " * 2000, "0101 except 0101", "except", "#REF!", "=1+1",
    "..", "../x.csv", "x.xlsx#", "{", "{0}", "{column}", "{row:A}{column:AB}", "{row:999999999}",
    "{column.real}", "%s", "\0", "\n", '"', "'", "\\", ",", ";", "\ufeff", "\uffff", "\u0130",
    "\U0001f5fa", "x" * 300, "chance", "end", "box:",
]  # fmt: skip
VALUES = [
    None, True, False, 0, 1, -1, 2, 7, 999, 10**9, 10**30, 0.5, -0.0, 1e308, float("nan"),
    float("inf"), [], [[]], [None], [1, 2], ["red"], {}, {"a": 1}, [{}], "\ud800",
    [{"fraction": "1e999999999"}], [{"fraction": "1/0"}], [{"hex": 1}], [{"other": 1}],
]  # fmt: skip
_TOML_VALUES = [
    "true", "0", "-1", "1", "1000", "999999999", "0x" + "f" * 5000, "9" * 5000, "0.5", "1e300",
    "nan", "inf", "[]", "[[]]", "[1, 2]", '["red", "red"]', "{}", "{ a = 1 }", "[{}]", "1979-05-27",
    "07:32:00", "[" * 2000 + "]" * 2000,
]  # fmt: skip
_TOML_PART = re.compile(r'"[^"\n]*"|\b[\d.]+\b|true|false|(?<== )[\[{].*|^[\w.]+', re.MULTILINE)
_XML_VALUE = re.compile(r'(?<==")[^"]*|(?<=>)[^<]+')


def text(rng, good):
    start = rng.randint(0, len(good))
    end = min(len(good), start + rng.choice([0, 0, 1, 1, 3, 20]))
    stray = chr(rng.randint(0, rng.choice([127, 0x2FFF])))
    return rng.choice(
        [
            good[:start] + rng.choice(WORDS) + good[end:],
            good[:start] + stray + good[end:],
            good[:start] + good[end:],
            good[:end] + good[start:],
            good[:start],
            rng.choice(WORDS),
        ]
    )


def raw(rng, good):
    start = rng.randint(0, len(good))
    noise = rng.randbytes(rng.randint(1, 4))
    return rng.choice([good[:start], good[:start] + noise + good[start + len(noise) :]])


def items(rng, good):
    """One left out, repeated or moved."""
    changed = list(good)
    if changed:
        taken = changed.pop(rng.randrange(len(changed)))
        for _ in range(rng.randint(0, 2)):
            changed.insert(rng.randint(0, len(changed)), taken)
    return changed


def _either(rng, good, knowing):
    """Mostly a change that keeps the syntax, so that it gets past the first check."""
    way = rng.randint(0, 9)
    if way == 9:
        return raw(rng, good.encode())
    changed = (
        text(rng, good)
        if way == 8
        else "\n".join(items(rng, good.split("\n")))
        if way == 7
        else None
    )
    return (knowing() if changed is None else changed).encode(errors="backslashreplace")


def sheet(rng, good):
    def cell():
        rows = [row for row in csv.reader(StringIO(good)) if row]
        row, other = rng.choice(rows), rng.choice(rng.choice(rows))
        column = rng.randrange(len(row))
        row[column] = rng.choice([rng.choice(WORDS), other, text(rng, row[column])])
        csv.writer(file := StringIO()).writerows(rows)
        return file.getvalue()

    return _either(rng, good, cell)


def _swap(rng, good, pattern, value):
    found = list(pattern.finditer(good))
    if not found:
        return good
    match = rng.choice(found)
    return good[: match.start()] + rng.choice([value, rng.choice(found)[0]]) + good[match.end() :]


def toml(rng, good):
    word = json.dumps(rng.choice(WORDS), ensure_ascii=False)
    value = rng.choice([word, rng.choice(_TOML_VALUES)])
    return _either(rng, good, lambda: _swap(rng, good, _TOML_PART, value))


def xml(rng, good):
    return _either(rng, good, lambda: _swap(rng, good, _XML_VALUE, rng.choice(WORDS)))


def _value(rng, good):
    if not good or not isinstance(good, dict | list) or rng.randint(0, 7) == 7:
        near = [text(rng, good)] if isinstance(good, str) else []
        return rng.choice([rng.choice(VALUES), rng.choice(WORDS), *near])
    changed, way = good.copy(), rng.randint(0, 11)
    key = rng.choice(list(good)) if isinstance(good, dict) else rng.randrange(len(good))
    if way == 11:
        del changed[key]
    elif way == 10 and isinstance(good, dict):
        changed[rng.choice(WORDS)] = changed.pop(key)
    else:
        changed[key] = _value(rng, good[key])
    return changed


def document(rng, good):
    return _either(rng, good, lambda: json.dumps(_value(rng, json.loads(good))))


def json_lines(rng, good):
    def line():
        lines = good.splitlines()
        number = rng.choice([0, len(lines) - 1, *(rng.randrange(len(lines)) for _ in range(2))])
        lines[number] = json.dumps(_value(rng, json.loads(lines[number])))
        return "\n".join(lines) + "\n"

    return _either(rng, good, line)


def archive(rng, good, names):
    """A zip file with one of these XML parts changed, or with its own bytes damaged."""
    if rng.randint(0, 3) == 3:
        return raw(rng, good)
    name = rng.choice(names)
    with ZipFile(BytesIO(good)) as old, ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as new:
        for part in old.namelist():
            new.writestr(
                part, xml(rng, old.read(part).decode()) if part == name else old.read(part)
            )
    return file.getvalue()
