import re
from math import dist
from pathlib import Path
from xml.etree import ElementTree

import pytest

import hexwar_core as hexwar
from hexwar_core.render.lines import meander
from hexwar_core.render.painter import Painter
from hexwar_core.render.style import style_of
from hexwar_core.render.terrain import Page
from toys import RACE, SKIRMISH

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "<b>R&D</b> ]]> <script>'x'</script>"


def draw(cli, *arguments):
    assert cli("map", *arguments, "--out", "map.svg", "--json").json == {"file": "map.svg"}
    return ElementTree.parse("map.svg").getroot()


def places(root, kind):
    """Where each counter or place name is, by its first text."""
    return {
        group.find(f".//{SVG}text").text: tuple(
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
def test_a_place_name_lies_on_the_edge_of_its_own_hex(cli, hex):
    Path("places.csv").write_text(f"hex,name\n{hex},Old Mill\n")
    root = draw(cli, SKIRMISH, "--data", ".")
    page = Page(hexwar.load(SKIRMISH).board)
    at = places(root, "place")["Old Mill"]
    assert min(page.centres, key=lambda each: dist(page.centres[each], at)).label == hex
    assert dist(page.centres[page.board[hex]], at) > 15


def test_a_river_winds_and_stays_within_its_hexes():
    straight = [(0.0, 48.0 * n) for n in range(20)]
    sideways = [x for x, _ in meander(straight)]
    assert -24 < min(sideways) < -6 and 6 < max(sideways) < 24


def test_a_game_files_exits_and_entry_hexes_are_signed(cli):
    folder = Path(__file__).parents[2] / "examples/games/dravna_crossing"
    assert style_of(hexwar.load(folder)).signs["Blue exit"] == ["1405"]
    assert {"entry", "exit"} <= set(draw(cli, folder).itertext())


def test_a_unit_of_blocks_shows_one_for_each_step():
    game = hexwar.load("crusader_blocks")
    painter, unit = Painter(game.board, style_of(game), game.sides), game.unit("HKC-1")
    stickers = [painter.counter(unit, n, unit.face(n, ())).count("<rect") - 1 for n in (1, 2, 3, 4)]
    assert stickers == [1, 2, 3, 4]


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
