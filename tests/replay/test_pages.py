"""Making pages: the commands, the combat panels, reports, maps and notebooks."""

import re
from base64 import b64decode
from pathlib import Path
from statistics import median
from xml.etree import ElementTree

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Modifier, RollUnder
from hexwar_core.records.format import Record
from hexwar_core.replay.combats import rows
from hexwar_core.replay.page import replay_page
from replay.watching import GAMES, Brawler, data_of, lines_of, rewritten, without_views
from toys import RACE, SKIRMISH

SVG = "{http://www.w3.org/2000/svg}"


def read(name):
    return Path(name).read_text(encoding="utf-8")


def referees(page):
    return data_of(page)["views"][0][1]


def test_a_crusader_campaign_is_under_three_megabytes(cli):
    assert cli("play", "crusader_scs", "--seed", 3, "--html", "game.html", "--json").json["level"]
    assert Path("game.html").stat().st_size < 3_000_000
    assert [path.name for path in Path().iterdir()] == ["game.html"]


def test_play_and_replay_write_one_page_which_needs_no_rule_code(cli):
    Path("gone.py").write_text(read(RACE))
    cli("play", "gone.py", "--seed", 5, "--record", "g.jsonl", "--html", "played.html")
    Path("gone.py").unlink()
    assert cli("replay", "g.jsonl", "--html", "shown.html").status == 0
    assert read("shown.html") == read("played.html")
    assert not re.search(r'(src|href)="(?!#|data:,)|url\(', read("shown.html"))
    cli("replay", "g.jsonl", "--until", 2, "--html", "shown.html")
    assert referees(read("shown.html"))["frames"][-1]["n"] == 2


def test_a_page_never_takes_a_records_place(cli):
    cli("play", RACE, "--record", "g.html")
    kept = read("g.html")
    for words in (["replay", "g.html"], ["play", RACE], ["play", RACE, "--resume", "g.html"]):
        assert "g.html exists" in cli(*words, "--html", "g.html").refusal
    assert "cannot both" in cli("play", RACE, "--record", "n.html", "--html", "./n.html").refusal
    assert "--html" in cli("replay", "g.html", "--debug", "--html", "n.html").refusal
    assert read("g.html") == kept and not Path("n.html").exists()


def test_a_game_that_crashes_still_gets_its_page(cli):
    source = read(Path(SKIRMISH, "__init__.py")).replace(
        "Path(__file__)", f"Path({SKIRMISH!r}, 'x')"
    )
    Path("bad.py").write_text(source.replace("JOIN.among(fresh() & near)", "1 / 0"))
    run = cli("play", "bad.py", "--seed", 5, "--record", "g.jsonl", "--html", "g.html")
    assert run.status == 1 and "ZeroDivisionError" in read("g.html")
    assert "ZeroDivisionError" not in replay_page(Record(Path("g.jsonl")), "blue")


@pytest.mark.parametrize(
    "damage",
    [
        {"units": {"Nobody": ["0101", 1]}},
        {"units": {"Guard": ["9999", 1]}},
        {"units": {"Guard": 7}},
        {"face_down": {"0101": ["green", 1]}},
        {"score": {"red": "many"}},
        {"hands": {"deck": ["red"]}},
    ],
)
def test_a_damaged_view_gets_one_message(cli, damage):
    cli("play", SKIRMISH, "--seed", 5, "--record", "g.jsonl")
    header, *lines = lines_of("g.jsonl")
    header["display"]["secrets"] = True
    next(line for line in lines if "at" in line)["shown"] = {"red": damage}
    rewritten([header, *lines], "g.jsonl")
    assert "is damaged" in cli("replay", "g.jsonl", "--html", "g.html").refusal


@pytest.mark.parametrize("key", ["khamsin", "crusader_blocks"])
def test_a_record_resumes_to_the_same_bytes_with_or_without_views(watched, key, tmp_path):
    played, path = watched(key), tmp_path / "half.jsonl"
    for record in (played.record, without_views(played.record, tmp_path / "old.jsonl")):
        whole = record.path.read_bytes()
        path.write_bytes(whole[: (len(whole) + whole.index(b"\n")) // 2])
        hexwar.play(played.game, resume=path, bots=Brawler)
        assert lines_of(path) == lines_of(record.path)


@pytest.mark.parametrize("key", GAMES)
def test_every_games_combats_have_their_parties_rolls_results_and_rules(watched, key):
    combats = referees(read(watched(key).page))["combats"]
    fought = [combat for combat in combats if combat["attackers"] and combat["defenders"]]
    every = [row for combat in fought for row in combat["rows"]]
    rolled = [c for c in fought if any(row["kind"] == "roll" for row in c["rows"])]
    assert len(rolled) >= 0.8 * len(fought) > 0
    assert all(row["dice"] and row["result"] for row in every if row["kind"] == "roll")
    modifiers = [row for row in every if row["kind"] in ("modifier", "factor")]
    assert modifiers and all(row["rule"] for row in modifiers)
    if key not in ("khamsin", "crusader_blocks"):
        attacks = [c for c in rolled if not re.search("Barrage|bombard", c["title"])]
        assert all(any(len(row.get("figures", ())) == 2 for row in c["rows"]) for c in attacks)
    if key in ("crusader_scs", "falling_crescent", "new"):
        assert all(any(r["kind"] == "roll" and r["column"] for r in c["rows"]) for c in rolled)


def test_modifiers_are_read_from_their_text_with_their_rules():
    facts = {"roll": 2, "modifiers": ", -2 woods, deep (7.5), +1 guns", "column": "3:1"}
    event = {"kind": "result", "rule": "7", "text": "", "depth": 2}
    *modifiers, roll = rows(event | {"facts": facts | {"result": "DR"}}, "9")
    assert [(row["amount"], row["text"], row["rule"]) for row in modifiers] == [
        ("-2", "woods, deep", "7.5"),
        ("+1", "guns", "9"),
    ]
    assert (roll["dice"], roll["column"], roll["result"]) == (["2"], "3:1", "DR")


def test_a_roll_that_must_be_low_shows_a_sum_that_adds_up():
    test = RollUnder(
        80,
        (
            Modifier(10, "rapid", None),
            Modifier(15, "cover", None),
            Modifier(-10, "same target", None),
        ),
    )
    event = {"kind": "fired", "rule": "B7", "text": "", "depth": 2, "facts": {"test": str(test)}}
    *terms, needs = rows(event)
    assert sum(int(row["amount"]) for row in terms) == int(needs["text"]) == 65


@pytest.mark.parametrize("key", ["crusader_scs", "falling_crescent", "new"])
def test_every_coded_result_is_explained_and_every_attack_has_a_target(watched, key):
    combats = referees(read(watched(key).page))["combats"]
    rolls = [row for combat in combats for row in combat["rows"] if row["kind"] == "roll"]
    coded = [row for row in rolls if re.fullmatch(r"[A-Z\dr]{2,}", row["result"])]
    assert coded and all(row["meaning"] for row in coded)
    assert all(combat["defenders"] for combat in combats if "Barrage" in combat["title"])


def test_the_losses_chart_ends_at_the_engines_own_count(watched):
    played = watched("new")
    *_, end = played.states()
    shown = {}
    for frame in referees(read(played.page))["frames"]:
        shown |= frame.get("set", {}).get("losses", {})
    destroyed = {
        side: sum(
            unit.strength(unit.steps) - unit.strength(end.game.steps(unit))
            for unit in played.game.units
            if unit.side == side
        )
        for side in played.game.sides
    }
    assert shown == pytest.approx(destroyed)


def test_a_report_links_to_a_typical_game_of_each_arm(tmp_path):
    found = hexwar.compare(SKIRMISH, "turns.delta=1", 9, workers=1)
    assert "<a " not in found.to_html()
    page = found.to_html(tmp_path / "my study.html")
    links = re.findall(r'href="data:text/html;base64,(.*?)">(.*?): (.*), seed (\d+)</a>', page)
    assert [arm for _, arm, _, _ in links] == ["baseline", "turns.delta=1"]
    for (file, _, level, seed), sample in zip(links, found._study.samples, strict=True):
        games = sample.rows
        levels = [game["level"] for game in games]
        assert levels.count(level) == max(map(levels.count, levels))
        margins = {game["seed"]: game["margin"] for game in games if game["level"] == level}
        gaps = {seed: abs(margin - median(margins.values())) for seed, margin in margins.items()}
        assert gaps[int(seed)] == min(gaps.values())
        shown = b64decode(file).decode()
        assert f"seed {seed}<" in shown and f"Result: {level}" in shown


def test_a_notebook_draws_a_state_and_a_view_without_its_secrets(watched):
    played = watched("rtw")
    state = next(s for s in played.states() if s.view("turkey").to_dict()["face_down"])

    def drawn(thing):
        groups = ElementTree.fromstring(thing._repr_svg_()).iterfind(f".//{SVG}g[@class='counter']")
        return sorted(group.findtext(f"{SVG}title", "?") for group in groups)

    def titles(game):
        return [f"{u.name} {u.face(game.steps(u), game.markers(u))}" for u in game.units()]

    view = state.view("turkey")
    hidden = ["?"] * sum(view.to_dict()["face_down"].values())
    for thing, expected in ((state, titles(state.game)), (view, hidden + titles(view.game))):
        pairs = zip(drawn(thing), sorted(expected), strict=True)
        assert all(title.startswith(start) for title, start in pairs)


def test_a_bridge_is_drawn_where_a_road_crosses_a_river_or_a_hexside_is_one(cli):
    def bridges():
        cli("map", "./valley", "--out", "map.svg")
        return read("map.svg").count('class="bridge"'), read("map.svg").count('stroke="#3f86b8"')

    cli("new", "valley")
    count, rivers = bridges()
    assert count == 2  # the north road's and the south road's
    sides, chart = Path("valley/data/hexsides.csv"), Path("valley/data/terrain.csv")
    sides.write_text(read(sides).replace("0604,0705,river", "0604,0705,bridge"))
    chart.write_text(read(chart) + "bridge,hexside,0,,,\n")
    # The river runs on under it in one line, and the key has one more entry.
    assert bridges() == (count + 2, rivers + 1)
