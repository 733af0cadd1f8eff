"""What the table does with each request, and what it tells each seat."""

import json
from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.engine.state import codec_of
from hexwar_core.match.match import Match
from hexwar_core.match.play import RecordFiles, open_match
from hexwar_core.match.setup import Setup
from hexwar_core.records.display import SceneTracker
from hexwar_core.records.format import Record
from hexwar_core.records.recorder import Recorder
from hexwar_core.records.writer import header
from hexwar_core.replay.frames import Reel
from hexwar_core.replay.source import Source
from hexwar_core.replay.sprites import Gallery
from table.scripting import Tab, run

UNITS = {"8-Hus": "47.12", "5-RTR": "47.12", "2-104-Inf": "47.13", "15-Inf": "47.13"}
SECRETIVE = {
    "crusader_scs": {"fog.enabled": True},
    "crusader_blocks": {},
    "khamsin": {},
    "falling_crescent": {},
    "rtw": {},
}


@pytest.fixture(scope="module")
def crusader():
    return Setup("crusader_scs", position={"phase": "Combat", "units": UNITS}).load()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def people(game, bots="human", scenario=None):
    return Match(Setup(game.name, scenario=scenario, bots=bots), 1, game)


def starting_at(game, state):
    """A match whose record begins with this very state."""
    match = people(game, scenario=state.game.scenario.name)
    recorder = state._runner.observer = Recorder(codec_of(game))
    recorder.show, state.decisions = SceneTracker(game), 0
    match._begin = lambda recorded: (
        state,
        [header(game, match.scenario, 1, match.specs), *recorder.take(state)],
    )
    return match


def probing(tab, actions):
    yield tab.ask("sit")
    yield tab.ask("preview")
    yield tab.ask("hint")
    for action in actions:
        yield tab.ask("preview", action)


@pytest.mark.parametrize("name", SECRETIVE)
def test_positions_that_differ_only_in_secrets_send_a_seat_the_same_messages(name, tmp_path):
    game, rng = hexwar.load(name, options=SECRETIVE[name]), Random(2)
    scenario = "nov29" if name == "crusader_scs" else "small"  # too few units there are hidden
    state, kinds = game.start(scenario, 2), set()
    while state.to_act and len(kinds) < 4:
        side, legal = state.to_act, state.legal_actions()
        twin = state if state.decision in kinds else state.view(side).sample(Random(1))
        if twin is not state and twin.digest() != state.digest():
            kinds.add(state.decision)
            real = state.clone()
            real._runner.listen(None, None)  # the twin has no past
            real._undo = None
            enemy = next(unit for unit in game.units if unit.side != side)
            tried = [str(legal[0]), str(legal[-1]), f"select {enemy}", f"move {game.board.all[0]}"]
            one, other = Tab(side), Tab(side)
            for each, tab in ((real, one), (twin, other)):
                run(starting_at(game, each), tmp_path / "game.jsonl", probing(tab, tried))
            assert one.messages == other.messages
            assert len(one.messages) == 7 and one.question["kind"] == state.decision
        verb = rng.choice(legal.verbs)
        state.apply(legal.find(verb, rng.choice(legal.arguments(verb))))
    assert len(kinds) == 4


def test_an_enemys_secret_decisions_and_their_number_send_nothing(tmp_path):
    game, heard = hexwar.load("khamsin"), []

    def script(axis, british, choice):
        yield from (axis.ask("sit"), british.ask("sit"))
        for _ in range(choice):
            yield axis.act(f"place {axis.question['offers'][0]['arguments'][0]}")
            yield axis.ask("undo")
        while question := axis.question:
            offer = question["offers"][0]
            actions = [f"{offer['verb']} {each}" for each in offer.get("arguments", ())]
            actions = actions or [button["action"] for button in offer["buttons"]]
            yield axis.act(actions[choice % len(actions)])
        heard.append(british.messages)

    for choice in (0, 3):
        path = tmp_path / f"{choice}.jsonl"
        run(people(game), path, script(Tab("axis"), Tab("british"), choice))
    places = [Record(tmp_path / f"{choice}.jsonl").position().where for choice in (0, 3)]
    assert heard[0] == heard[1] and len(heard[0]) == 2 and places[0] != places[1]


def test_a_stale_or_repeated_request_and_another_seats_do_nothing(crusader, path):
    tab, twin, enemy = Tab("allied"), Tab("allied"), Tab("axis")

    def script():
        yield from (each.ask("sit") for each in (tab, twin, enemy))
        first, late = tab.act("target 47.13"), twin.act("end", id="late")
        yield enemy.act("end", ticket=first[1].ticket)
        yield first
        assert Record(path).actions() == ["target 47.13"] and twin.question == tab.question
        yield late
        yield tab.ask("undo")
        yield first

    run(people(crusader), path, script())
    assert enemy.last("refusal") and twin.last("refusal") and "refusal" not in tab.messages[-1]
    assert Record(path).actions() == [] and enemy.question is None


def test_an_attack_waits_for_a_yes_and_its_forecast_is_the_tables(crusader, path):
    tab = Tab("allied")

    def script():
        yield tab.ask("sit")
        yield tab.act("target 47.13", sure=False)
        yield tab.act("join 8-Hus", "join 5-RTR", sure=False)

    run(people(crusader), path, script())
    _, exact = crusader.odds(5 + 5, 5 + 4)
    shown = {code: share for share, code, _ in tab.last("confirm")["chances"]}
    assert shown == pytest.approx({code: float(chance) for code, chance in exact.items()})
    assert Record(path).actions() == ["target 47.13"]


def test_a_kind_that_is_left_to_the_bot_is_not_asked_and_outlasts_the_server(crusader, path):
    allied, axis = Tab("allied"), Tab("axis")

    def script():
        yield from (allied.ask("sit"), axis.ask("sit"))
        yield axis.ask("leave", kinds=["loss", "retreat", "retreat length"], text="Too bloody.")
        yield allied.act("target 47.13")
        yield allied.act("join 8-Hus", "join 5-RTR")

    match = people(crusader)
    match.seed = next(seed for seed in range(99) if _rolls(crusader, seed) >= 9)
    run(match, path, script())
    kinds = [entry.lines[0]["kind"] for entry in Record(path).entries[1:]]
    assert {"loss", "retreat length"} & set(kinds)
    assert not any(message["status"]["question"] for message in axis.messages)
    kept = json.loads(path.with_name("game.table.json").read_text())
    assert "loss" in kept["left_to_bot"]["axis"] and kept["notes"][0]["text"] == "Too bloody."


def _rolls(game, seed):
    state = game.start(seed=seed)
    for action in ("target 47.13", "join 8-Hus", "join 5-RTR"):
        state.apply(action)
    return next(event.facts["outcome"] for event in state.events if event.kind == "rolled")


def test_the_bot_takes_a_phase_and_then_the_game_and_the_feed_is_the_records(path):
    game, tab = hexwar.load("crusader_scs"), Tab("allied")

    def script():
        yield tab.ask("sit")
        yield tab.ask("hand over", span="phase")
        assert Record(path).position().phase != "Set-up" and tab.last("status")["handed"] is None
        while tab.question["kind"] != "mover":
            yield tab.ask("hint")
            yield tab.act(tab.last("hint")[0])
        yield tab.act(f"select {tab.question['offers'][0]['arguments'][0]}")
        yield tab.act(f"move {tab.question['offers'][0]['arguments'][0]}", follows=True)
        yield tab.ask("undo")
        assert tab.question["kind"] == "mover"
        yield tab.ask("hand over", span="game")

    run(people(game, {"allied": "human", "axis": "random"}, "small"), path, script())
    frames, combats, source = [], [], Source(record := Record(path))
    for kept, more, over, fights in (each["reel"] for each in tab.messages if "reel" in each):
        frames, combats = frames[:kept] + more, combats[:over] + fights
    whole = Reel(source, Gallery(source), "allied", counts_all=False)
    assert record.finished and tab.last("status")["to_act"] is None
    assert [frame.get("log") for frame in frames] == [frame.get("log") for frame in whole.frames]
    assert [len(each["rows"]) for each in combats] == [len(each["rows"]) for each in whole.combats]


def test_typed_dice_are_recorded_and_survive_a_stop_between_two_rolls(crusader, path):
    def go_on(tab):
        yield tab.ask("sit")
        assert "roll 6" in " ".join(tab.question["lines"])
        yield tab.act("2")

    def to_the_air_rolls(tab):
        yield tab.ask("sit")
        while tab.question["kind"] != "roll":
            yield tab.act(
                tab.question["offers"][-1]["verb"]
                if tab.question["kind"] != "emergency"
                else "done"
            )
        yield tab.act("7")
        assert tab.last("refusal") and tab.question["faces"] == list("123456")
        yield tab.act("6")

    run(people(crusader), path, to_the_air_rolls(Tab("allied", "axis")), own_dice=True)
    with open_match(Setup(""), None, RecordFiles(resume=path)) as (match, _):
        run(match, path, go_on(Tab("allied", "axis")))
    rolls = [
        event["facts"]["outcome"] for event in Record(path).events() if event["kind"] == "rolled"
    ]
    assert rolls == [6, 2]
