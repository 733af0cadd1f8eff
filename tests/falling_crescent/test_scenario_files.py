"""A scenario file has its own units and objectives, and none of its base scenario's."""

import pytest

import hexwar_core
from hexwar_core.api import OUT, stock
from hexwar_core.bots.lookup import assign, seat
from hexwar_core.match.loop import ask

RAID = """
game = "falling_crescent"
based_on = "{base}"
last_turn = 11

[setup]
Sherifian = "3031"
19-Bde = "within 1 of 0540"
T7-1 = "2826"
{more}

[[victory.objective]]
where = "2405"
"""


def start(tmp_path, base, more=""):
    (path := tmp_path / "raid.toml").write_text(RAID.format(base=base, more=more))
    game = hexwar_core.load("falling_crescent", [str(path)])
    return game, game.start("raid", seed=1)


@pytest.mark.parametrize("base", ["small", "campaign", "campaign_alternate", "damascus"])
def test_only_the_files_units_ever_play(tmp_path, base):
    game, state = start(tmp_path, base)
    players = seat(game, assign(game, None), 1)
    while state.to_act:
        state.apply(ask(players[state.to_act], state))
    playing = {unit.id for unit in game.units if state.game.where(unit) != OUT}
    assert playing == {"Sherifian", "19-Bde", "T7-1"}


def test_an_objective_with_no_holder_is_nobodys_even_if_it_is_a_victory_town(tmp_path):
    _, state = start(tmp_path, "campaign")
    assert stock.scores(state.game) == {"british": 0, "turkish": 0}


def test_an_aircraft_cannot_be_set_up_in_a_hex(tmp_path):
    with pytest.raises(hexwar_core.HexwarError, match="1-AFC"):
        start(tmp_path, "campaign", '1-AFC = "0446"')
