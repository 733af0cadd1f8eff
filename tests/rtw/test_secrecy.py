import json
import re
from random import Random

import pytest

from hexwar_core import IllegalAction
from hexwar_core.api import SELECT
from rtw.fog import concealed
from rtw.politics import CUPS
from staging import play

from .helpers import FIELD, PLAIN, fight, log, stage, war


def seen(state, side="russia"):
    return {unit["id"] for unit in state.view(side).to_dict()["units"] if unit["side"] != side}


@pytest.mark.rule("base.fog")
@pytest.mark.parametrize("scenario", ["campaign", "plevna"])
def test_no_view_or_log_names_an_unrevealed_unit(game, scenario):
    state, rng, told = game.start(scenario, 2), Random(2), dict.fromkeys(game.sides, 0)
    shown_once = set()
    for number in range(700):
        shown_once |= set(state.game.counters - concealed(state.game)) - set(
            state.game.in_box("out")
        )
        for side in game.sides if number % 20 == 0 else ():
            view, hidden = state.view(side), concealed(state.game) - state.game.friends(side)
            text = json.dumps(view.to_dict()) + view.to_text()
            words = set(re.findall(r"[\w-]+", re.sub(r"\d\w\w Guard", "", text)))
            named = {unit for unit in hidden if unit.id in words}
            assert named <= set(
                view.legal_actions().arguments(SELECT) if view.decision == "intrigue" else ()
            )
            events = view.events
            story = json.dumps([event.to_dict()["facts"] for event in events[told[side] :]])
            told[side] = len(events)
            assert not [u for u in hidden if u not in shown_once and f'"{u.id}"' in story]
        state.apply(rng.choice(state.legal_actions()))


def test_a_held_marker_shows_only_as_a_count(game):
    views = []
    for marker in ("typhus", "levy"):
        state = play(game.start("campaign", 1), f"take {marker}")
        assert marker in state.view("russia").to_text()
        view = state.view("turkey")
        views.append((view.to_dict(), view.to_text(), log(view)))
        assert CUPS["russia"].hand_size(view.game, "russia") == 1
    assert views[0] == views[1]


def test_choices_and_errors_are_the_same_whatever_a_hidden_stack_holds():
    found = []
    for id in ("Nizam-1", "Osman", "Bashi-1"):
        state = stage({"3002": "8-Corps", "3004": id}, "Movement", hidden=id)
        with pytest.raises(IllegalAction) as error:
            state.apply("select Nizam-1")
        play(state, "select 8-Corps")
        reasons = [state.explain(f"{verb} 3007").reason for verb in ("march", "force", "rail")]
        found.append((str(error.value), list(map(str, state.legal_actions())), reasons))
        assert state.view("russia").game.face_down(state.game.board["3004"]) == 1
    assert found[0] == found[1] == found[2]


@pytest.mark.rule("base.fog")
def test_combat_reveals_units_until_they_move():
    state = fight(
        {PLAIN: "8-Corps", FIELD: "Nizam-1"}, ["0", "0", 10, 10, 9], hidden="8-Corps Nizam-1"
    )
    assert (seen(state), seen(state, "turkey")) == ({"Nizam-1"}, {"8-Corps"})
    play(state, "end; end; end; select Nizam-1; march 2621")
    assert seen(state) == set()


@pytest.mark.rule("33.2")
@pytest.mark.parametrize("hq", [{"boxes": {"holding": "Czar"}}, {"units": {"6705": "Czar"}}])
def test_an_hq_anywhere_reveals_a_hex_or_one_unit_of_a_holding_area(hq):
    units = {FIELD: "Nizam-1 Osman"} | hq.get("units", {})
    boxes = {"holding": "Redif-1 Redif-2 " + hq.get("boxes", {}).get("holding", "")}
    state = stage(units, "Movement", boxes=boxes, hidden="Nizam-1 Osman Redif-1 Redif-2")
    assert seen(state) == set()
    assert seen(play(state.clone(), f"spy {FIELD}")) == {"Nizam-1", "Osman"}
    assert seen(play(state, "probe turkey")) in ({"Redif-1"}, {"Redif-2"})
    assert "probe turkey" not in state.legal_actions()


@pytest.mark.rule("33.2")
def test_intelligence_is_never_aimed_at_a_sides_own_units():
    state = stage({}, "Movement", boxes={"holding": "Czar 2-Div"}, hidden="Czar 2-Div")
    assert "probe turkey" in state.legal_actions()
    assert "probe russia" not in state.legal_actions()


def story(state, side):
    return [event.to_dict() for event in state.view(side).events]


@pytest.mark.rule("base.fog")
@pytest.mark.parametrize(("start", "goal"), [(PLAIN, "2919"), ("2215", "2414")])
def test_a_march_reads_the_same_to_the_enemy_whoever_marches(start, goal):
    stories = []
    for id, roll in (("Guard", 3), ("Redif-1", 5), ("Bashi-1", 9)):
        state = stage({start: id}, "Movement", "turkey", dice=[roll], hidden=id)
        play(state, f"select {id}; march {goal}")
        assert state.game.hex(state.game.unit(id)).label == goal
        stories.append(story(state, "russia"))
    assert stories[0] == stories[1] == stories[2] != []


@pytest.mark.rule("base.events")
def test_intrigue_tells_nothing_of_where_the_enemy_hqs_are():
    def hand(game):
        CUPS["russia"].give(game, "russia", "intrigue")

    found, hidden = [], "Osman Mukhtar Suleiman Nizam-1"
    for ids in (hidden.split(), hidden.split()[::-1]):
        boxes = {"holding": ids[1], "pool": " ".join(ids[2:])}
        state = stage(
            {FIELD: ids[0]}, "Political", dice=[10], boxes=boxes, hidden=hidden, prepare=hand
        )
        offered = list(map(str, play(state, "play intrigue").legal_actions()))
        assert offered == ["select Osman", "select Mukhtar", "select Suleiman"]
        play(state, "select Osman")
        found.append((state.view("russia").to_dict(), story(state, "russia")))
    assert found[0] == found[1]


@pytest.mark.rule("base.events")
def test_intrigue_leaves_out_only_the_hqs_that_the_view_shows_to_be_lost():
    def hand(game):
        CUPS["russia"].give(game, "russia", "intrigue")

    boxes = {"pool": "Mehemet-Ali", "destroyed": "Mukhtar", "surrendered": "Suleiman"}
    state = stage(
        {FIELD: "Osman"}, "Political", dice=[10], boxes=boxes, hidden="Osman Mehemet-Ali",
        prepare=hand,
    )  # fmt: skip
    assert seen(state) == {"Mukhtar", "Suleiman"}
    offered = list(map(str, play(state, "play intrigue").legal_actions()))
    assert offered == ["select Osman", "select Mehemet-Ali"]
    assert seen(play(state, "select Osman")) == {"Mukhtar", "Suleiman"}


def test_without_fog_everything_is_seen(game):
    assert seen(game.start("campaign", 1)) == set()
    assert "Osman" in seen(war({"fog.enabled": False}).start("campaign", 1))
