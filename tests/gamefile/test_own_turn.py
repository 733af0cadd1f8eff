"""A game file's game with its own sequence, its own data, or an automaton for one side."""

from dataclasses import dataclass, replace
from types import ModuleType

import pytest

import hexwar_core as hexwar
from gamefile.kit import write
from hexwar_core.api import (
    InOrder,
    Phase,
    PlayerTurns,
    Repeat,
    Turns,
    Unit,
    classic_game,
    hookimpl,
    stock,
)  # fmt: skip
from staging import where

FORCES = (
    "id,side,strength,move,where,turn\na,red,1,3,0101,\nlate,red,1,3,0102,2\nfoe,blue,4,2,0909,"
)


def loaded(definition):
    module = ModuleType("own_turn")
    module.hexwar_game = hookimpl(lambda: definition)
    return hexwar.load(module)


def test_a_sequence_of_ones_own_still_brings_arrivals_scores_turns_and_ends_suddenly(tmp_path):
    toml = '[[victory.objective]]\nwhere = "0101"\neach_turn = true\n'
    toml += '[[victory.condition]]\nside = "red"\nholds = "0102"'
    sequence = InOrder(
        PlayerTurns(Phase("Set-up", Repeat(stock.set_up))),
        Turns(PlayerTurns(Phase("Arrival", Repeat(stock.arrive)))),
        Phase("Victory", stock.judge),
    )
    game = classic_game(write(tmp_path / "g", toml, counters=FORCES) / "game.toml")
    state = loaded(replace(game, sequence=sequence)).start()
    assert (state.turn, state.result.level, state.result.scores["red"]) == (
        2,
        "Red sudden victory",
        1,
    )


def test_repeating_phases_is_refused_with_the_way_to_do_it():
    with pytest.raises(hexwar.HexwarError, match="While"):
        Repeat(InOrder())


def test_a_game_reads_data_of_its_own(tmp_path):
    folder = write(tmp_path / "g", events="roll,event\n1,rain")

    def events(data):
        return [row["event"] for row in data.sheet("events.csv", "roll", "event")]

    assert loaded(classic_game(folder / "game.toml", load=events)).charts.own == ["rain"]


def test_a_unit_may_be_an_ordinary_dataclass():
    @dataclass(frozen=True)
    class Block(Unit):
        dice: int = 2

    one, other = (Block(id="x", name="X", side="red") for _ in range(2))
    assert (str(one), one == other, len({one, other})) == ("x", False, 2)


@pytest.fixture
def solitaire(tmp_path):
    return write(
        tmp_path / "g",
        '[automaton]\nside = "blue"\nodds = 2',
        counters=FORCES.replace("0909", "0106"),
    )


def test_the_automaton_is_never_asked_and_hunts_the_player(solitaire):
    state, asked = hexwar.load(solitaire).start(seed=1), set()
    while state.result is None:
        asked.add(state.to_act)
        state.apply(state.legal_actions()[-1])
    assert asked == {"red"} and where(state, "foe") != "0106"
    assert any(event.kind == "attacked" for event in state.events)


@pytest.mark.parametrize(("odds", "fights"), [(4, True), (5, False)])
def test_the_automaton_holds_back_below_its_odds(sandbox, odds, fights):
    game = sandbox(f'[automaton]\nside = "blue"\nodds = {odds}', counters=FORCES)
    state = game.position({"a": "0504", "foe": "0505"}, phase="Combat", side="blue")
    assert any(event.kind == "attacked" for event in state.events) == fights


def test_nobody_takes_the_automatons_seat(cli, solitaire):
    assert "automaton" in cli("play", solitaire, "--bot", "blue=random").refusal
    assert "two opposed" in cli("tournament", solitaire, "--bots", "random", "heuristic").refusal
    assert cli("play", solitaire, "--record", "g.jsonl", "--html", "g.html").status == 0
    assert cli("replay", "g.jsonl", "--game", solitaire, "--verify", "--json").json["verified"]
    assert (
        cli("simulate", solitaire, "-n", 2, "--workers", 1, "--out", "s", "--json").json["games"]
        == 2
    )
    assert hexwar.env(solitaire).possible_agents == ["red"]
