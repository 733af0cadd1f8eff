"""The table in a real browser, against a real server."""

import pytest

import hexwar_core as hexwar
from browsing import browser  # noqa: F401
from hexwar_core.files.saving import write_folder
from hexwar_core.gamefile.scaffold import new_files
from hexwar_core.records.format import Record
from hexwar_core.records.verify import replay
from hexwar_core.replay.page import replay_page
from table.driving import CLICKABLE, Server, click_through, place_of, ready, sit

GAMES = ["crusader_scs", "crusader_blocks", "khamsin", "falling_crescent", "rtw"]
CRUSADER = ("crusader_scs", "--seed", 1, "--bot", "random", "--position", "front.toml")
FRONT = """
phase = "Movement"
[units]
8-Hus = "45.11"
3-RTR = "45.11"
5-RTR = "47.10"
2-104-Inf = "47.13"
"""
CUT_THE_LINE = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        if (!text.includes('"act"')) return send.call(this, text);
        if (window.itArrives) send.call(this, text);
        this.onmessage = null;
        this.close();
    };
}"""


@pytest.fixture
def serve(tmp_path):
    (tmp_path / "front.toml").write_text(FRONT)
    servers = []

    def start(*arguments):
        servers.append(Server(tmp_path, *arguments))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a link. An error in the page's script fails the test."""
    size, faults = {"width": 1100, "height": 600}, []
    context = browser.new_context(viewport=size, reduced_motion="reduce")

    def open_page(url):
        page = context.new_page()
        page.on("pageerror", lambda fault: faults.append(fault))
        sit(page, url)
        return page

    yield open_page
    context.close()
    assert faults == []


def click(page, label):
    page.mouse.click(*place_of(page, label))
    ready(page)


@pytest.mark.parametrize("name", [*GAMES, "new"])
def test_clicks_alone_finish_a_game(serve, visit, tmp_path, name):
    scenario = ["--scenario", "small"] * (name in GAMES)
    if name not in GAMES:
        write_folder(name := tmp_path / "valley", new_files("valley"))
    server = serve(name, *scenario, "--seed", 1, "--bot", "random")
    page = visit(server.url)
    clicks = click_through(page)
    server.kill()
    record = Record(server.record)
    assert clicks and record.finished and record.summary()["level"] in page.inner_text("#result")
    assert replay(record, hexwar.load(name)).difference is None
    assert record.summary()["level"] in replay_page(record)


def test_a_stack_is_dragged_and_taken_back_and_an_attack_is_foreseen(serve, visit):
    server = serve(*CRUSADER)
    page = visit(server.url)
    page.mouse.move(*place_of(page, "45.11"))
    page.mouse.down()
    page.mouse.move(*place_of(page, "45.13"), steps=2)
    page.wait_for_selector("#pointer .way .head")
    assert page.locator(".costs text").count() > 100 and "costs 2" in page.inner_text("#tip")
    page.mouse.up()
    page.wait_for_selector('[data-hex="45.13"] [data-unit="3-RTR"]')
    assert [action.split()[0] for action in server.actions("allied")] == ["select", "join", "move"]
    ready(page)
    click(page, "45.13")
    page.wait_for_selector("#tip.warning:has-text('scs.move')")
    page.click("#undo")
    page.wait_for_selector('[data-hex="45.11"] [data-unit="3-RTR"]')
    assert server.actions("allied") == [] and page.locator("#log p").count() == 0
    click(page, "47.10")
    click(page, "47.13")
    while not page.is_visible("#confirm"):
        page.mouse.click(*page.evaluate(CLICKABLE)["hexes"][0])
        ready(page)
    assert page.locator("#forecast li").count() > 2
    assert not any(event["kind"] == "attacked" for event in Record(server.record).events())


def test_double_clicks_two_tabs_cut_lines_and_a_killed_server_lose_and_repeat_nothing(serve, visit):
    server = serve(*CRUSADER)
    page, other = visit(server.url), visit(server.url)
    click(page, "47.10")
    other.wait_for_selector("[data-action=done]")
    other.close()
    page.dblclick("[data-action=done]", delay=150)
    ready(page)
    assert server.actions("allied") == ["select 5-RTR", "done"]
    for arrives, action in (("true", "select 8-Hus"), ("false", "join 3-RTR")):
        page.evaluate(f"window.itArrives = {arrives}")
        page.evaluate(CUT_THE_LINE)
        with page.expect_navigation():
            page.click(f'#choices [data-action="{action}"]')
        ready(page)
    played = ["select 5-RTR", "done", "select 8-Hus", "join 3-RTR"]
    assert server.actions("allied") == played
    server.pause()
    page.mouse.click(*place_of(page, "45.13"))
    with page.expect_navigation():
        server.kill()
        page.wait_for_selector("#offline")
        again = serve()
    page.wait_for_selector('[data-hex="45.13"] [data-unit="3-RTR"]')
    assert again.url == server.url and again.actions("allied") == [*played, "move 45.13"]


def test_people_with_secrets_take_turns_at_one_screen_and_type_their_dice(serve, visit):
    server = serve(
        "crusader_blocks", "--scenario", "small", "--seed", 1, "--bot", "human", "--own-dice"
    )
    page, hands = visit(server.url), {}
    for side in ("crusader", "seljuk"):
        assert page.locator(".counter, #log p, #hands li").count() == 0
        page.click("#cover button")
        page.click("#choices .face:text-is('sword')") if side == "crusader" else None
        page.wait_for_selector("#hands .playable")
        hands[side] = page.locator("#hands li b").all_inner_texts()
        if side == "crusader":
            page.click("#hands .playable >> nth=0")
            ready(page)
            while not page.is_visible("#choices .face"):
                page.click(
                    "#choices .last"
                    if page.is_visible("#choices .last")
                    else "#choices .go >> nth=0"
                )
                ready(page)
            page.click("#choices .face:text-is('flag')")
            with page.expect_navigation():
                page.click("#pass")
            ready(page)
    record = Record(server.record)
    assert hands["seljuk"] == list(record.position().vars["deck.hand.seljuk@seljuk"])
    lines = (line for entry in record.entries for line in entry.lines)
    rolls = [line["outcome"] for line in lines if line.get("purpose") not in (None, "draw")]
    assert rolls == ["sword", "flag"]
