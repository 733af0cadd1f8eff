"""A scenario in one file, played in every game."""

from pathlib import Path

import pytest

import hexwar_core as hexwar
from gamefile.kit import COUNTERS, write
from hexwar_core.api import stock
from staging import offered, where

GAMES = ["crusader_scs", "crusader_blocks", "falling_crescent", "khamsin", "rtw"]
GAMBUT = """version = 1
game = "crusader_scs"
title = "The airfield at Gambut"
first_turn = 2
last_turn = 4

[setup]
7-Hus = "27.20"
2-RTR = { where = "within 1 of 25.20", steps = 1 }
6-RTR = { where = "25.18", turn = 3 }
27-MG = "30.24"

[victory]
levels = { "narrow victory" = 1, "crushing victory" = 5 }

[[victory.objective]]
where = "27.21"
points = 3
held_by = "axis"
"""


def save(text=GAMBUT, name="gambut.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def end_until(state, turn):
    while state.result is None and state.turn < turn:
        state.apply(next(a for a in state.legal_actions() if a.verb.name in ("end", "done")))
    return state


def test_it_has_its_own_forces_turns_and_victory(cli):
    state = hexwar.load("crusader_scs", [save()]).start("gambut", seed=1)
    assert len(offered(state, "place")) == 7
    state.apply("place 25.20")
    assert set(map(str, state.game.units())) == {"7-Hus", "2-RTR", "27-MG"}
    assert (state.turn, state.game.steps(state.game.unit("2-RTR"))) == (2, 1)
    assert stock.verdict(state.game).level == "Axis narrow victory"
    state.apply("select 7-Hus")
    state.apply("move 27.21")
    assert where(end_until(state, 3), "6-RTR") == "25.18"
    end_until(state, 9)
    assert (state.turn, state.result.scores) == (4, {"allied": 3, "axis": 0})
    assert len(state.game.units()) == 4


def test_every_command_takes_it_and_a_record_holds_it_whole(cli):
    words = ("crusader_scs", "--scenario", save())
    assert cli("play", *words, "--record", "g.jsonl", "--json").json["scenario"] == "gambut"
    assert cli("map", *words, "--out", "m.svg").status == 0
    assert cli("check", *words, "-n", 3, "--workers", 1).status == 0
    batch = ("-n", 2, "--bot", "random", "--workers", 2, "--json")
    assert cli("compare", *words, "--variant", "no_advance", *batch).json["rows"]
    assert cli("simulate", *words, "--out", "s", *batch).json["games"] == 2
    assert hexwar.play(hexwar.load("crusader_scs"), "gambut.toml").scenario == "gambut"
    save(GAMBUT.replace("points = 3", "points = 2"))
    assert "different" in cli("simulate", *words, "--out", "s", *batch).refusal
    Path("gambut.toml").unlink()
    assert cli("replay", "g.jsonl", "--verify", "--json").json["verified"]
    assert cli("replay", "g.jsonl", "--html", "g.html").status == 0


@pytest.mark.parametrize("name", [*GAMES, "game file"])
def test_any_game_plays_one(cli, name):
    """The units and hexes are borrowed from the game's own smallest set-up."""
    game = hexwar.load(write(Path("sandbox")) if name == "game file" else name)
    state = game.start("small" if "small" in game.scenarios else None, seed=1)
    while not all(state.game.occupied(side) for side in game.sides) or "set" in state.phase.lower():
        state.apply(state.legal_actions()[0])
    lines, units = [], [list(state.game.units(side))[:3] for side in game.sides]
    for own in units:
        for turn, unit in zip(["", "", f", turn = {state.turn + 1}"], own, strict=False):
            lines.append(f'"{unit}" = {{ where = "{state.game.hex(unit)}"{turn} }}')
    prize = state.game.hex(units[0][0])
    save(
        f'game = "{game.name}"\nfirst_turn = {state.turn}\nlast_turn = {state.turn + 2}\n'
        f'[[victory.objective]]\nwhere = "{prize}"\npoints = 7\n[setup]\n' + "\n".join(lines)
    )
    report = hexwar.check(game, 3, scenario="gambut.toml", workers=1)
    assert report.passed, report.checks
    played = hexwar.play(game, "gambut.toml", seed=1, bots="random").state
    entered = {event.facts["unit"].id for event in played.events if event.kind == "entered"}
    assert entered == {unit.id for own in units for unit in own}
    assert sum(played.result.scores.values()) == 7


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("7-Hus =", "7-Huss =", ["gambut.toml", '"7-Hus"']),
        ('"27.20"', '"99.99"', ["setup.7-Hus", "99.99"]),
        ('"27.20"', "27.20", ["setup.7-Hus", "quotes"]),
        ('"27.20"', '"13.34"', ["setup.7-Hus", "prohibited"]),
        ('"27.20"', '"30.24"', ["setup.27-MG", "enemy"]),
        (
            "27-MG",
            '3-RTR = "27.20"\n5-RTR = "27.20"\n8-Hus = "27.20"\n27-MG',
            ["8-Hus", "overstacked"],
        ),
        ("steps = 1", "steps = 3", ["2-RTR", "only 2"]),
        ("turn = 3", "turn = 5", ["6-RTR", "turn 5"]),
        ('"axis"', '"axes"', ['"axis"']),
        ("last_turn = 4", "last_turn = 1", ["ends before"]),
        ('"crusader_scs"', '"rtw"', ["is for rtw"]),
        ("version = 1", "version = 2", ["scenario file", "2"]),
        ("title", "based_on = 'nov32'\ntitle", ['"nov32"', "nov23"]),
    ],
)
def test_a_mistake_is_refused_with_its_place(cli, old, new, words):
    refusal = cli("play", "crusader_scs", "--scenario", save(GAMBUT.replace(old, new, 1))).refusal
    assert all(word in refusal for word in words), refusal


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    ("name", "unit", "hex", "enemy"),
    [
        ("game file", "r1", "0505", 'b1 = "0909"'),
        ("crusader_scs", None, "27.20", '27-MG = "30.24"'),
    ],
)
def test_a_reinforcement_of_the_base_scenario_keeps_to_the_file(cli, name, unit, hex, enemy, late):
    if name == "game file":
        name = write(Path("sandbox"), counters=COUNTERS.replace("0101,", "0101,2"))
    game = hexwar.load(name)
    if unit is None:
        base = game.start(seed=1)
        while not (track := stock.turn_track(base.game)):
            base.apply(base.legal_actions()[0])
        unit = min(track, key=track.get)
    own = f'"{unit}" = {{ where = "{hex}"{", turn = 4" * late} }}'
    prize = f'[[victory.objective]]\nwhere = "{hex}"'
    save(f'game = "{game.name}"\nlast_turn = 4\n{prize}\n[setup]\n{enemy}\n{own}')
    state = end_until(hexwar.load(name, ["gambut.toml"]).start("gambut", seed=1), 3)
    assert state.game.on_map(state.game.unit(str(unit))) != late
    assert where(end_until(state, 9), str(unit)) == hex
    assert sum(event.kind == "entered" for event in state.events) == 2


def test_a_reinforcement_that_meets_an_unseen_enemy_waits_and_takes_nothing(cli):
    game = hexwar.load("khamsin")
    british, axis = (
        next(u for u in game.units if u.side == side and u.type == "infantry")
        for side in game.sides
    )
    hex = game.board.terrain("open")[0] if "open" in game.board.terrains else game.board.all[0]
    save(
        f'game = "khamsin"\nlast_turn = 3\n[[victory.objective]]\nwhere = "{hex}"\n[setup]\n'
        f'"{axis}" = "{hex}"\n"{british}" = {{ where = "{hex}", turn = 2 }}'
    )
    state = hexwar.load("khamsin", ["gambut.toml"]).start("gambut", seed=1)
    while state.result is None:
        actions = state.legal_actions()
        state.apply(next((a for a in actions if a.verb.name in ("end", "done")), actions[0]))
    assert state.game.where(state.game.unit(british.id)) == stock.ARRIVING
    assert state.result.scores == {british.side: 0, axis.side: 1}
