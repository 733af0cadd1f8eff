"""Sheets typed as a rulebook prints them, and a log whose sums a player can follow."""

from pathlib import Path

import pytest

from gamefile.kit import COUNTERS, TERRAIN, die, log, pass_to_the_end, write
from hexwar_core.api import HexwarError, stock
from staging import offered, play, where

DUEL = {"r1": "0504", "b1": "0505"}


def attack(game, units=DUEL, actions="target 0505"):
    return play(game.position(units, phase="Combat", dice=[die("-")]), actions)


@pytest.mark.parametrize("factor", ["3", "x3", "X 3", "\u00d73", "3x"])
def test_a_factor_may_have_a_times_sign_and_the_log_shows_its_effect(sandbox, factor):
    chart = TERRAIN.replace("fort,hex,1,,,3", f"fort,hex,1,,,{factor}")
    told = log(attack(sandbox(terrain=chart, ground={"fort": "0505"})))
    assert "4 to 12" in told and "b1 counts as 12, not 4 (combat.defence)" in told
    assert "r1 counts" not in told


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (",1L2", 'row 3, column "shift"'),
        ("x-2,", 'row 3, column "defence": "x-2" is not a number'),
        ("xx,", 'row 3, column "defence"'),
    ],
)
def test_an_unclear_effect_is_refused(sandbox, cells, message):
    with pytest.raises(HexwarError, match=message):
        sandbox(terrain=TERRAIN.replace("no,,,-1", f"no,,{cells}"))


@pytest.mark.parametrize(
    ("split", "spelt"),
    [("1/2", "A1/D2"), ("-/1r", "D1R"), ("E / 0", "AE"), ("R2/1", "AR2/D1"), ("0/0", "-")],
)
def test_a_split_result_gives_the_attacker_first(split, spelt):
    got, wanted = stock.read_outcome(split), stock.read_outcome(spelt)
    assert (got.attacker, got.defender) == (wanted.attacker, wanted.defender)


def test_a_games_own_meaning_outranks_a_split_result():
    assert stock.read_outcome("1/2", {"1/2": "HX"}).exchange == 0.5


@pytest.mark.parametrize("zone", ["West Edge", "west_edge", "woods 203", "0909 St Ame except 0909"])
def test_a_name_in_a_zone_may_have_spaces(sandbox, zone):
    game = sandbox(
        counters=COUNTERS.replace("0101", zone),
        ground={"woods": "0707"},
        regions="region,where\nwest edge,0108",
        places=f"hex,name\n0108,{'Woods 203' if 'woods' in zone else 'St Ame'}",
    )
    assert where(game.start(seed=1), "r1") == str(game.board["0108"])


def test_a_bridge_is_a_road_or_takes_the_place_of_its_river(sandbox):
    chart = TERRAIN.replace("river,hexside,1", "river,hexside,no") + "bridge,hexside,0,,,,,,\n"
    river = "hex,neighbour,feature\n0504,0505,river\n"
    with pytest.raises(HexwarError, match="bridge in place of its river"):
        sandbox(terrain=chart, hexsides=river + "0505,N,bridge")
    closed = sandbox(terrain=chart, hexsides=river).position(DUEL, phase="Combat")
    assert not offered(closed, "target")
    road = sandbox(terrain=chart, hexsides=river, routes="kind,hexes\nroad,0504 0505")
    assert "4 to 8" in log(attack(road))
    assert "4 to 4" in log(
        attack(sandbox(terrain=chart, hexsides=river.replace("river", "bridge")))
    )


def test_the_log_accounts_for_support_and_cites_a_declaration(sandbox):
    game = sandbox(combat='mode = "declared"')
    told = log(attack(game, DUEL | {"gun": "0502"}, "target 0505; join r1; join gun; end"))
    assert "will attack 0505 (combat.declared)" in told
    assert "7 to 4" in told and "3 of the attack is support from gun" in told


def test_the_log_accounts_for_the_final_score(sandbox):
    toml = '[victory]\nstart = { red = 2 }\n[[victory.objective]]\nwhere = "0101"\npoints = 5'
    state = sandbox(toml).start(seed=1)
    assert pass_to_the_end(state).winner == "red"
    assert "Red points: 2 to start with, 5 for objectives" in log(state)
    assert "Blue points" not in log(state)


def test_the_map_marks_the_game_files_objectives(cli):
    for toml, marked in (("", False), ('[[victory.objective]]\nwhere = "0505"', True)):
        assert cli("map", write(Path("game"), toml), "--out", f"{marked}.svg").status == 0
        assert (">objective<" in Path(f"{marked}.svg").read_text(encoding="utf-8")) == marked
