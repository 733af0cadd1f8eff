"""The page in a real browser."""

from collections import Counter
from pathlib import Path

import pytest

from browsing import browser  # noqa: F401
from hexwar_core.records.format import Record
from hexwar_core.replay.page import replay_page
from replay.watching import GAMES, REFEREE, data_of, on_the_map
from toys import SKIRMISH

COUNTERS = """() => [...document.querySelectorAll("#stacks .counter")].map((node) => {
    const { unit, steps, values } = node.dataset;
    return [node.parentNode.dataset.hex, unit ?? null, unit ? +steps : null, values ?? null];
})"""
SLIDE = """(slider, moment) => {
    slider.value = moment;
    slider.dispatchEvent(new Event("input"));
}"""
MARKUP = "</script><img src=x onerror=alert(1)><b>&amp;$data"


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a page. Any message, error or dialog, or a request for another file, fails the test."""
    context, faults = browser.new_context(offline=True, reduced_motion="reduce"), []

    def open_page(path, moment="", width=1280):
        page, address = context.new_page(), Path(path).resolve().as_uri()
        page.set_viewport_size({"width": width, "height": 760})
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda fault: faults.append(fault))
        page.on("request", lambda ask: ask.url.startswith((address, "data:")) or faults.append(ask))
        page.goto(address + moment)
        return page

    yield open_page
    context.close()
    assert faults == []


def counters(page):
    return Counter(map(tuple, page.evaluate(COUNTERS)))


def moment(page):
    return int(page.input_value("#slider"))


def scrub(page, to):
    page.eval_on_selector("#slider", SLIDE, to)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return moment(page)


@pytest.mark.parametrize("key", GAMES)
def test_the_position_shown_is_the_engines(watched, visit, key):
    played = watched(key)
    viewers, last = (REFEREE, *played.game.sides), played.record.decisions
    moments = [last, last // 5, last // 2, last // 2 + 1]
    truth = {
        (n, viewer): on_the_map(state, viewer)
        for n, state in enumerate(played.states())
        for viewer in viewers
        if n in moments
    }
    page = visit(played.page, f"#at={last // 2}")
    assert counters(page) == truth[last // 2, REFEREE] != truth[last, REFEREE]
    assert press(page, "ArrowRight") == last // 2 + 1
    assert counters(page) == truth[last // 2 + 1, REFEREE]
    for viewer in viewers:
        assert page.is_checked(f'#views input[value="{viewer}"]')
        for n in moments[:3]:
            scrub(page, n)
            assert counters(page) == truth[n, viewer], (n, viewer)
        press(page, "v")
    press(page, "Home", "c")
    assert page.locator("#combat .die").count() and page.inner_text("#combat .result")
    assert page.locator(".arrow.attack.now").count() and page.locator("#log .now").count()
    press(page, "End")
    assert page.inner_text("#log p.last").startswith(f"Result: {played.record.summary()['level']}")
    assert played.record.summary()["level"] in page.inner_text("#result")
    scores = page.locator("[data-chart=score] b").all_inner_texts()
    assert set(map(float, scores)) == set(played.record.summary()["scores"].values())


def test_steps_stop_where_the_engines_phases_and_turns_begin(watched, visit):
    played = watched("new")
    clock = [(s.turn, s.phase, s.game._position.side) for s in played.states()]
    phases = [n for n in range(1, len(clock)) if clock[n] != clock[n - 1]]
    turns = [n for n in phases if clock[n][0] != clock[n - 1][0]]
    page = visit(played.page)
    assert [press(page, "ArrowDown") for _ in range(3)] == phases[:3]
    assert page.locator(".arrow").count()
    assert press(page, "ArrowUp") == phases[1]
    assert press(page, "Home", "PageDown", "PageDown") == turns[1]
    assert page.inner_text("#turn") == f"Turn {page.inner_text('#turns .now')} of 6"
    page.select_option("#stride", "turn")
    page.click("#back")
    assert moment(page) == turns[0]
    page.click("#turns button >> nth=3")
    assert moment(page) == turns[2]
    page.select_option("#speed", "10")
    page.click("#play")
    page.wait_for_selector('#play[aria-pressed="false"]')
    assert moment(page) == played.record.decisions


def test_a_link_opens_its_moment_and_view_with_that_sides_hand(watched, visit):
    played = watched("crusader_blocks")
    state = next(state for n, state in enumerate(played.states()) if n == 20)
    page = visit(played.page)
    scrub(page, 20)
    page.click("#views label:has-text('Seljuk')")
    other = visit(played.page, page.get_attribute("#link", "href"))
    hand = state.view("seljuk").to_dict()["vars"]["deck.hand.seljuk@seljuk"]
    assert moment(other) == 20
    assert other.locator("#hands li b").all_inner_texts() == hand
    assert other.locator("#hands .back").count() > 0
    assert moment(visit(played.page, "#at=99999&view=nobody")) == played.record.decisions


def test_a_link_and_a_change_of_view_keep_the_combat_and_the_map(watched, visit):
    played = watched("khamsin")
    combats = dict(data_of(played.page.read_text("utf-8"))["views"])["british"]["combats"]
    number = next(
        n for n, each in enumerate(combats[1:], 1) if each["frame"] == combats[n - 1]["frame"]
    )
    page = visit(played.page, "#view=british")
    press(page, *"c" * (number + 1), "+", "Shift+ArrowLeft")
    page.wait_for_selector("#world:not(.moving)")
    other = visit(played.page, page.get_attribute("#link", "href"))
    assert other.inner_text("#count").startswith(f"Combat {number + 1} of")
    assert other.locator("#world").bounding_box() == pytest.approx(
        page.locator("#world").bounding_box(), rel=0.02
    )
    assert other.inner_text("#turn").startswith(f"Turn {combats[number]['when']['turn']} ")
    press(other, "v", "v", "v")
    assert other.get_attribute("#card h3", "title") == combats[number]["title"]


def test_back_returns_from_a_jump_and_the_keyboard_alone_opens_a_stack(watched, visit):
    played = watched("new")
    page = visit(played.page)
    page.click("#turns button >> nth=1")
    second = moment(page)
    page.click("#turns button >> nth=3")
    page.go_back()
    page.wait_for_function("at => document.querySelector('#slider').value == at", arg=second)
    state = next(state for state in played.states() if state.decisions == second)
    unit = state.game.units()[0]
    page.fill("#find", unit.name)
    page.keyboard.press("Enter")
    page.focus("#map")
    assert press(page, "ArrowDown", "ArrowUp", "Enter") == second
    assert unit.name in page.locator("#stack.pinned li b").all_inner_texts()
    page.focus("#views input")
    assert press(page, "ArrowRight") == second and page.is_checked("#views input >> nth=1")


def test_on_a_phone_the_map_and_the_roll_are_both_in_sight(watched, visit):
    page = visit(watched("crusader_blocks").page, width=390)
    press(page, "c")
    for part in ("#map", "#combat .die"):
        box = page.locator(part).first.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= 720


def test_on_a_phone_the_map_pans_and_zooms_and_a_stack_opens(watched, visit):
    played = watched("new")
    stacked = (s for s in played.states() if len(s.game.occupied()) < len(s.game.units()))
    state = next(stacked)
    page = visit(played.page, f"#at={state.decisions}", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    stack = page.locator("#stacks > g:has(.height)").first
    page.click("#whole")

    def box():
        return stack.bounding_box()

    before = box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    page.mouse.click(x, y)
    hex = state.game.board[stack.get_attribute("data-hex")]
    names = {unit.name for unit in state.game.stack(hex)}
    assert len(names) > 1 and set(page.locator("#stack li b").all_inner_texts()) == names
    press(page, "Escape", "+", "+")
    zoomed = box()
    assert page.is_hidden("#stack")
    assert zoomed["width"] == pytest.approx(before["width"] * 1.4**2, rel=0.05)
    page.mouse.move(200, 250)
    page.mouse.down()
    page.mouse.move(150, 250, steps=2)
    page.mouse.up()
    assert box()["x"] == pytest.approx(zoomed["x"] - 50, abs=1)


def test_names_that_hold_markup_stay_text(cli, visit):
    sheet = Path(SKIRMISH, "data/counters.csv").read_text()
    Path("data").mkdir()
    Path("data/counters.csv").write_text(sheet.replace("The Guard", f"unit {MARKUP}"))
    Path("data/places.csv").write_text(f"hex,name\n0302,place {MARKUP}\n")
    Path("v.toml").write_text(f"name = 'named {MARKUP}'\n[options.turns]\ndelta = 1\n")
    run = cli("play", SKIRMISH, "--seed", 5, "--data", "data", "--variant", "v.toml", "--html", "p")
    assert run.status == 0, run.err
    page = visit(Path("p").rename("p.html"))
    guard = page.locator('[data-unit="Guard"]').bounding_box()
    page.mouse.click(guard["x"] + 20, guard["y"] + 20)
    for part, kind in (("header", "named"), ("#names", "place"), ("#stack", "unit")):
        assert f"{kind} {MARKUP}" in page.text_content(part)
    assert f"nit {MARKUP}" in page.text_content("#log")
    press(page, "c")
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


def test_a_released_record_and_one_sides_file_both_open(watched, visit, tmp_path):
    old = Record(Path(__file__).parents[1] / "records/fixtures/format-1.jsonl")
    (tmp_path / "old.html").write_text(replay_page(old), encoding="utf-8")
    page = visit(tmp_path / "old.html")
    assert press(page, "End") == old.decisions
    assert {unit: hex for hex, unit, _, _ in counters(page)} == {
        unit.id: hex.label for hex, stack in old.position().stacks.items() for unit in stack
    }
    played = watched("khamsin")
    (tmp_path / "own.html").write_text(replay_page(played.record, "axis"), encoding="utf-8")
    page = visit(tmp_path / "own.html", "#view=@")
    press(page, "End", "v")
    *_, end = played.states()
    assert page.locator("#views label").all_inner_texts() == ["Axis"]
    assert counters(page) == on_the_map(end, "axis")
