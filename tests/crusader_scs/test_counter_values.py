"""The reconstructed counters follow the method on the game's page, which is read from there."""

import csv
import re
from fractions import Fraction
from math import ceil
from pathlib import Path

ROOT = Path(__file__).parents[2]
ONE_STEP = ("support weapons", "heavy flak", "fortress troops")


def table(heading):
    """The page's table whose first column has this heading: each row's other cells, by name."""
    page = (ROOT / "docs/games/crusader_scs.md").read_text(encoding="utf-8")
    lines = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)[1]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines.splitlines()]
    return {name.strip("`"): cells for name, *cells in rows}


def by_the_method(row):
    """A unit's faces, from the strongest down, and whether it exploits."""
    factors = table("Size or quality")
    factor = Fraction(factors[row["size"] or "battalion"][0])
    factor *= Fraction(factors[row["quality"] or "ordinary"][0])
    *figures, _ = table("Equipment")[row["equipment"]]
    attack, defence, barrage = (ceil(int(n or 0) * factor - Fraction(1, 2)) for n in figures)
    move, exploits, _ = table("Transport")[row["transport"]]
    if barrage and move == "0":
        return [f"({barrage})-1-0"], False
    if barrage:
        return [f"({barrage})-1-1", f"({barrage // 2})-1-{move}"], False
    faces = [f"{attack}-{defence}-{move}", f"{ceil(attack / 2)}-{ceil(defence / 2)}-{move}"]
    is_small = row["size"] == "company" or row["type"] == "motorcycle"
    return faces[: 1 if is_small or row["equipment"] in ONE_STEP else 2], exploits == "yes"


def test_every_fighting_unit_of_both_sides_follows_the_method(game):
    sheet = (ROOT / "plugins/crusader_scs/data/counters.csv").read_text(encoding="utf-8")
    rows = [row for row in csv.DictReader(sheet.splitlines()) if row["equipment"]]
    assert len(rows) == 216 - 6 - 1  # The counter key gives the six HQs, and 3.0 gives Rommel.
    for row in rows:
        unit = game.unit(row["id"])
        faces = [unit.face(steps, ()) for steps in range(unit.steps, 0, -1)]
        faces += [unit.face(1, ("moving",))] if unit.moving_move else []
        assert (faces, unit.exploits) == by_the_method(row), unit.id
