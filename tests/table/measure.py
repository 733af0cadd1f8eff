"""Counts the gestures and times the clicks of a Crusader campaign in a real browser.

    cd tests && python -m table.measure [SEED]

The default bot plays the campaign once. A mouse then gives the same Allied orders by the shortest
way that the page has. The whole map is on the screen, so no panning is counted. A click or a
drag is a gesture, and pointing is not.
"""

import json
import sys
from collections import Counter
from itertools import takewhile
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import hexwar_core as hexwar
from browsing import CHROMIUM, FLAGS
from table.driving import Server, place_of, ready, sit

ATTACKING = ("attackers", "guns", "approach")
TIMED_TURN = 8
"""To save time, the map and the panels are painted only in this one."""

PAINT = """(on) => {
    for (const id of ["ground", "stacks", "names", "moves", "story", "table"]) {
        document.getElementById(id).style.display = on ? "" : "none";
    }
}"""
STOPWATCH = """() => {
    let pressed;
    window.waits = [];
    for (const type of ["pointerup", "pointermove"]) {
        addEventListener(type, (event) => { pressed = event.timeStamp; }, true);
    }
    new MutationObserver(() => {
        const since = pressed;
        if (document.body.classList.contains("busy")) return;
        requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - since)));
    }).observe(document.body, { attributeFilter: ["class"] });
}"""


class Mouse:
    def __init__(self, page):
        self.page, self.gestures, self.is_attacking = page, 0, False

    def click(self, what):
        """A hex's label, or else a selector."""
        self.page.mouse.move(*self._centre(what))
        self._read_forecast()
        self.page.mouse.click(*self._centre(what))
        self._done()

    def unfold(self, label):
        """Rest on a stack until it opens, and say whether it has a menu."""
        self.page.mouse.move(*place_of(self.page, label))
        self.page.wait_for_timeout(450)
        return self.page.is_visible("#stack.pinned")

    def _read_forecast(self):
        if self.is_attacking:
            self.page.wait_for_timeout(650)

    def drag(self, what, label):
        x, y = self._centre(what)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + 6, y)
        ready(self.page)
        self.page.mouse.move(*place_of(self.page, label))
        self._read_forecast()
        self.page.mouse.up()
        self._done()

    def _centre(self, what):
        if what[0].isdigit():
            return place_of(self.page, what)
        box = self.page.locator(what).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def _done(self):
        self.gestures += 1
        ready(self.page)
        if self.page.is_visible("#confirm"):
            self.click("#confirm")


def order(mouse, state, plan):
    """Make the next of the planned actions, and any that the same gesture covers."""
    page, legal, first = mouse.page, state.legal_actions(), plan[0]
    verb, button = first.verb, f'#choices [data-action="{first}"]'
    group = [first, *takewhile(lambda action: action.verb.name == "join", plan[1:])]
    mouse.is_attacking = verb.name in ("target", "overrun") or state.decision in ATTACKING
    if verb.name == "target" and len(group) > 1:
        joining = {action.argument for action in group[1:]}
        for hex in dict.fromkeys(state.game.hex(action.argument) for action in group[1:]):
            if joining >= set(state.game.stack(hex)):
                return mouse.drag(hex.label, first.hex.label)
    if verb.takes == "hex":
        mode = page.locator(".mode").nth([v for v in legal.verbs if v.takes == "hex"].index(verb))
        if verb.name == "via" and mode.count():
            mode.click()
            mouse.gestures += 1
        return mouse.click(first.hex.label)
    if verb.takes != "unit" or not state.game.on_map(first.argument):
        return mouse.click(button)
    hex, units = state.game.hex(first.argument), {action.argument for action in group}
    offered = set(legal.arguments(verb))
    here, last = offered & set(state.game.stack(hex)), plan[len(group)]
    is_move = (
        state.decision == "mover"
        and verb.name == "select"
        and last.verb.name in ("move", "overrun")
    )
    if is_move and units == here:
        return mouse.drag(hex.label, last.hex.label)
    if verb.name == "join" and len(offered) > 1 and units >= offered:
        return mouse.click('#choices [data-action*=";"]')
    if verb.name == "join" and units >= here:
        return mouse.click(hex.label)
    if page.is_visible(button):
        return mouse.click(button)
    if not mouse.unfold(hex.label):
        return mouse.click(hex.label)
    if is_move and len(units) == 1:
        return mouse.drag(f'#stack [data-unit="{first.argument}"] .chip', last.hex.label)
    return mouse.click(f'#stack [data-action="{first}"]')


def actions_in(lines):
    return [line for line in map(json.loads, lines) if line.get("type") in ("answer", "forced")]


def follow(mouse, state, plan, record):
    """Give the planned orders, and count each turn's decisions and gestures. Set-up is left out."""
    game, decisions, gestures, waits = state.game._ruleset, Counter(), Counter(), []
    for _ in range(len(plan)):
        for line in actions_in(record.readlines()):
            # A stack may be picked up by another of its units than the bot's.
            alike = [text.replace("select", "join") for text in plan[:40]]
            del plan[alike.index(line["action"].replace("select", "join"))]
            if line["type"] == "answer":
                decisions[state.turn] += state.to_act == "allied" and state.phase != "Set-up"
                state.apply(line["action"])
        if state.to_act is None:
            break
        is_timed, mouse.gestures = state.turn == TIMED_TURN, 0
        mouse.page.evaluate(PAINT, is_timed)
        order(mouse, state, [game.action(text) for text in [*plan[:40], "end"]])
        gestures[state.turn] += mouse.gestures * (state.phase != "Set-up")
        waits += mouse.page.evaluate("waits.splice(0)") * is_timed
    return decisions, gestures, waits


def main(seed=1):
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        game, played = hexwar.load("crusader_scs"), Path(folder, "bots.jsonl")
        hexwar.play(game, seed=seed, record=played)
        plan = [line["action"] for line in actions_in(played.read_text().splitlines())]
        page = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS).new_page(
            viewport={"width": 1440, "height": 900}, reduced_motion="reduce"
        )
        server = Server(folder, game.name, "--seed", seed)
        try:
            sit(page, server.url)
            page.click("#follow")
            page.click("#whole")
            page.evaluate(STOPWATCH)
            with server.record.open() as record:
                *counted, waits = follow(Mouse(page), game.start(seed=seed), plan, record)
        finally:
            server.kill()
    for name, counts in zip(("Decisions", "Gestures"), counted, strict=True):
        print(f"{name} a turn: median {median(counts.values())}, of {list(counts.values())}")
    *_, slow = quantiles(waits, n=10)
    print(f"{len(waits)} clicks: median {median(waits):.0f} ms, 90% within {slow:.0f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
