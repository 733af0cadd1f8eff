"""A real server on loopback, and a player who has only a mouse."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import psutil

from hexwar_core.records.format import Record

READY = """() => new Promise((resolve, reject) => {
    const asking = "#prompt b, #choices form, #confirm, #pass, #skip, #cover[open], #result";
    const check = () => {
        if (!document.querySelector(`body:not(.busy) :is(${asking}):not([hidden])`)) return;
        observer.disconnect();
        resolve();
    };
    const observer = new MutationObserver(check);
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    setTimeout(() => reject(Error(document.querySelector("#prompt").textContent)), 60000);
    check();
})"""
CENTRES = """(kinds) => [...document.querySelectorAll(kinds)].flatMap((path) => {
    const toScreen = path.getScreenCTM();
    return path.getAttribute("d").split("M").slice(1).map((outline) => {
        const corners = outline.slice(0, -1).split("L").map((xy) => xy.split(",").map(Number));
        const [x, y] = [0, 1].map((axis) => (corners[0][axis] + corners[3][axis]) / 2);
        const at = new DOMPoint(x, y).matrixTransform(toScreen);
        return [at.x, at.y];
    });
})"""
PLACE = """(label) => {
    window.geometry ??= JSON.parse(document.querySelector("#data").textContent);
    const [, x, y] = geometry.hexes.find(([each]) => each === label);
    const at = new DOMPoint(x, y).matrixTransform(document.querySelector("#offers").getScreenCTM());
    return [at.x, at.y];
}"""
CLICKABLE = f"""() => {{
    const shown = (query) => [...document.querySelectorAll(query)].map((node) => {{
        const box = node.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }});
    const over = (query) => (at) => document.elementFromPoint(...at)?.matches(query);
    const hexes = (kinds) => ({CENTRES})(kinds).slice(0, 20).filter(over("#glass"));
    return {{
        over: !document.querySelector("#result").hidden && !document.querySelector("#skip"),
        first: shown("#cover[open] button, #pass, #confirm, #skip"),
        menu: shown("#stack.pinned button").filter(over("button")),
        attack: hexes("#offers .hostile"),
        hexes: hexes("#offers .ready, #offers .open"),
        buttons: shown("#choices button[data-action]:not(.last)"),
        last: shown("#choices .last"),
    }};
}}"""


class Server:
    """`hexwar serve` in a process of its own."""

    def __init__(self, folder, *arguments):
        self.record = Path(folder, "game.jsonl")
        keeping = "--resume" if self.record.exists() else "--record"
        flags = [*map(str, arguments), keeping, self.record.name, "--no-browser", "--json"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "hexwar_core", "serve", *flags],
            cwd=folder, stdout=subprocess.PIPE, text=True,
        )  # fmt: skip
        links = json.loads(self.process.stdout.readline())
        self.url, self.seats = links["url"], links["seats"]

    def pause(self):
        psutil.Process(self.process.pid).suspend()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def actions(self, side):
        answers = (entry.lines[0] for entry in Record(self.record).entries)
        return [line["action"] for line in answers if line.get("side") == side]


def ready(page):
    """Wait until the page asks for something, or the game is over."""
    page.evaluate(READY)


def sit(page, url):
    page.goto(url)
    ready(page)
    page.evaluate("document.querySelector('#speed').value = 0")


def place_of(page, label):
    """Where on the screen a hex is."""
    return page.evaluate(PLACE, label)


def click_through(page, eager=8, limit=2000):
    """Click at random, attacking where it can. After some clicks, end each phase at once."""
    # Painting the terrain with no GPU would take most of the time, and no click depends on it.
    page.evaluate("document.querySelector('#ground').style.display = 'none'")
    rng = Random(1)
    for clicks in range(limit):
        found = page.evaluate(f"async () => (await ({READY})(), ({CLICKABLE})())")
        if found["over"]:
            return clicks
        moves = [found["attack"], found["hexes"] + found["buttons"]]
        is_eager = eager > 0 and rng.random() < 0.75
        eager -= is_eager and bool(found["last"])
        order = [*moves, found["last"]] if is_eager else [found["last"], *moves]
        page.mouse.click(*rng.choice(next(filter(None, [found["first"], found["menu"], *order]))))
    return None
