import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from toys import RACE, SKIRMISH

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "<b>R&D</b> ]]> <script>'x'</script>"


def draw(cli, *arguments):
    assert cli("map", *arguments, "--out", "map.svg", "--json").json == {"file": "map.svg"}
    return ElementTree.parse("map.svg").getroot()


def places(root, kind):
    """Where each counter or place name is, by its first text."""
    return {
        group.find(f"{SVG}text").text: tuple(
            map(float, re.findall(r"[-\d.]+", group.get("transform")))
        )
        for group in root.iterfind(f".//{SVG}g[@class='{kind}']")
    }


def test_a_game_with_no_data_folder_is_drawn(cli):
    counters = places(draw(cli, RACE), "counter")
    assert counters["Tortoise"][1] - counters["Hare"][1] == pytest.approx(48)


def test_names_that_hold_markup_stay_text(cli):
    counters = Path(SKIRMISH, "data/counters.csv").read_text()
    Path("counters.csv").write_text(counters.replace("The Guard", f"unit {MARKUP}"))
    Path("places.csv").write_text(f"hex,name\n0302,place {MARKUP}\n")
    Path("scenarios.csv").write_text(f"name,title,last_turn\nraid,title {MARKUP}\x01,1\n")
    root = draw(cli, SKIRMISH, "--data", ".")
    assert all(
        f"{kind} {MARKUP}" in "".join(root.itertext()) for kind in ("unit", "place", "title")
    )
    assert not {f"{SVG}b", f"{SVG}script"} & {element.tag for element in root.iter()}


@pytest.mark.parametrize("hex", ["0201", "0202", "0302", "0402", "0401"])
def test_a_place_name_keeps_clear_of_the_counters(cli, hex):
    Path("places.csv").write_text(f"hex,name\n{hex},Old Mill\n")
    root = draw(cli, SKIRMISH, "--data", ".")
    x, y = places(root, "place")["Old Mill"]
    for left, top in places(root, "counter").values():
        assert abs(x - left) > 16 + 28 or abs(y - top) > 16 + 6


def test_a_recorded_position_is_drawn_at_any_decision(cli):
    cli("play", RACE, "--bot", "human", "--record", "race.jsonl", typed="walk\n" * 6)
    early, late = (
        places(draw(cli, RACE, "--record", "race.jsonl", *at), "counter")["Hare"][0]
        for at in (["--at", 0], [])
    )
    assert late - early == pytest.approx(3 * 48 * 3**0.5 / 2, abs=0.2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "map.png"], "must end in .svg"),
        (["--out", "missing/map.svg"], "Cannot write"),
        (["--out", "map.svg", "--at", 1], "needs --record"),
        (["--out", "map.svg", "--record", "x", "--set", "turns.delta=1"], "keeps its own"),
    ],
)
def test_a_map_that_cannot_be_made_is_refused(cli, arguments, message):
    assert message in cli("map", RACE, *arguments).refusal
