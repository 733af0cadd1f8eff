"""With `--side`, the file's bytes hold nothing that the side did not see."""

import json
import re
from collections import Counter

import pytest

import hexwar_core as hexwar
from hexwar_core.bots.human import Quit
from hexwar_core.match.match import Match
from hexwar_core.match.setup import Setup
from hexwar_core.records.format import Record
from hexwar_core.render.scenes import merge
from hexwar_core.replay.page import replay_page
from hexwar_core.replay.shell import _SHARED
from replay.watching import (
    GAMES,
    REFEREE,
    Brawler,
    Watched,
    data_of,
    lines_of,
    on_the_map,
    rewritten,
    without_views,
)

WITH_SECRETS = [key for key in GAMES if key != "new"]


def secret_words(played, side):
    """Names of units and titles in hands that no view or event of the side's ever held."""
    seen, words = set(), {word for unit in played.game.units for word in (unit.id, unit.name)}
    for state in played.states():
        view = state.view(side)
        shown = view.to_dict()
        seen |= {word for unit in shown["units"] for word in (unit["id"], unit["name"])}
        seen |= {json.dumps(each) for each in (*shown["vars"].values(), *shown["status"].values())}
        seen |= {str(action) for action in view.legal_actions()} if side == state.to_act else set()
        held = state.game._position.vars
        words |= {title for key in held if ".hand." in key for title in held[key]}
    told = " ".join([*seen, *(json.dumps(event.to_dict()) for event in view.events)])
    return {word for word in words if not holds(told, word)}


def holds(page, word):
    return word in page and re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", page)


def names_in(page, words, blank):
    return {word for word in words if holds(page, word) and not holds(blank, word)}


@pytest.fixture(scope="module")
def blank():
    """The page's own script, styles and words."""
    return "".join(path.read_text("utf-8") for path in _SHARED.iterdir())


@pytest.mark.parametrize("key", WITH_SECRETS)
def test_a_sides_frames_are_its_views_at_every_decision(watched, key):
    played = watched(key)
    data = data_of(played.page.read_text(encoding="utf-8"))
    reels = {viewer: {f["n"]: f for f in reel["frames"]} for viewer, reel in data["views"]}
    scenes = {viewer: {"pieces": {}, "backs": {}} for viewer in reels}
    assert list(reels) == [REFEREE, *played.game.sides]
    for n, state in enumerate(played.states()):
        for viewer, scene in scenes.items():
            frame = reels[viewer].get(n, {})
            merge(scene, frame.get("set", {}))
            looks = [(place, data["looks"][look]) for place, look in scene["pieces"].values()]
            shown = Counter(
                (place, look["id"], look["steps"], look["values"])
                for place, look in looks
                if not place.startswith("box:")
            ) + Counter({(hex, None, None, None): b[1] for hex, b in scene["backs"].items()})
            assert shown == on_the_map(state, viewer), (n, viewer)
            assert viewer in (REFEREE, frame.get("act", [viewer])[0])


@pytest.mark.parametrize(
    ("name", "scenario", "options", "side", "until"),
    [
        ("khamsin", None, {}, "british", 120),
        ("crusader_blocks", None, {}, "seljuk", 30),
        ("rtw", None, {}, "turkey", 150),
        ("falling_crescent", "campaign", {"players": 3}, "turkish", 60),
        ("falling_crescent", "campaign", {"players": 3}, "arab", 60),
    ],
)
def test_the_file_names_no_hidden_unit_or_card_nor_the_seed(
    cli, blank, tmp_path, name, scenario, options, side, until
):
    def stop(state):
        if state.decisions == until:
            raise Quit

    game, path = hexwar.load(name, options=options), tmp_path / f"{Watched.SEED}.jsonl"
    Match(Setup(name, scenario=scenario, bots=Brawler), Watched.SEED, game).play(path, watch=stop)
    played = Watched(game, Record(path))
    assert cli("replay", path, "--side", side, "--html", "own.html").status == 0
    own, whole = (tmp_path / "own.html").read_text("utf-8"), played.page.read_text("utf-8")
    secrets = secret_words(played, side)
    assert names_in(whole, secrets, blank) and names_in(own, secrets, blank) == set()
    assert str(Watched.SEED) in whole and str(Watched.SEED) not in own
    assert not re.search("[0-9a-f]{16}", own)


@pytest.mark.parametrize("key", WITH_SECRETS)
def test_the_file_is_the_same_whatever_the_secrets_were(watched, key, tmp_path):
    """Every part of the record that is not the side's is changed, and the bytes are not."""
    played = watched(key)
    for side in played.game.sides:
        header, *lines, _ = lines_of(played.record.path)
        header |= {"seed": 1, "fingerprint": "other"}
        for line in lines:
            line["shown"] = {side: line.get("shown", {}).get(side, {})}
            for table in ("units", "marks", "hex_marks", "vars", "rolled"):
                line.get("changes", {}).pop(table, None)
            if line.get("side", side) != side:
                line["action"] = "secret"
            if "outcome" in line:
                line["outcome"] = 0
            if "at" in line:
                line["at"] |= {"answers": [], "back": {}}
            for event in line.get("events", ()):
                unseen = side not in event.get("seen_by", [side]) or side in event.get("as", {})
                if unseen and event["kind"] != "tally":
                    event |= {"facts": {}, "text": "secret", "depth": 1}
        other = rewritten([header, *lines], tmp_path / "other.jsonl")
        assert replay_page(other, side) == replay_page(played.record, side)


def test_the_number_of_the_enemys_unseen_decisions_does_not_show(watched, tmp_path):
    played = watched("khamsin")
    header, *lines, _ = lines_of(played.record.path)
    length = len(played.record.entries[0].lines)
    start, lines = lines[:length], lines[length:]
    idle = {"type": "answer", "side": "axis", "kind": "plot", "action": "end"}
    for line in (line for line in lines if "at" in line):
        line["at"]["n"] += 1
    more = [header, *start, idle | {"at": start[-1]["at"] | {"n": 1}}, *lines]
    longer = rewritten(more, tmp_path / "longer.jsonl")
    assert replay_page(longer, "british") == replay_page(played.record, "british")
    assert replay_page(longer, "axis") != replay_page(played.record, "axis")


def test_a_hidden_units_loss_is_left_out_of_the_enemys_chart(watched, tmp_path):
    played = watched("rtw")
    header, *lines = lines_of(played.record.path)
    facts = {"account": "lost", "side": "russia", "amount": 77}
    lines[0]["events"].append({"kind": "tally", "rule": None, "facts": facts, "seen_by": []})
    bled = rewritten([header, *lines], tmp_path / "bled.jsonl")
    assert replay_page(bled, "turkey") == replay_page(played.record, "turkey")
    assert '"losses":{"russia":77' in replay_page(bled, "russia")


@pytest.mark.parametrize("key", ["khamsin", "rtw", "crusader_blocks"])
def test_a_record_with_no_views_shows_a_side_only_its_own(watched, key, tmp_path):
    played = watched(key)
    side = played.game.sides[0]
    page = replay_page(without_views(played.record, tmp_path / "old.jsonl"), side)
    data = data_of(page)
    assert {look["side"] for look in data["looks"]} == {side} and "only its own units" in page
    hands = (f.get("set", {}).get("hands", {}) for f in data["views"][0][1]["frames"])
    assert all(
        len(hand) == 2 for each in hands for hand in each.values() if hand and hand[0] != side
    )
