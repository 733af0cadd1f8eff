import pytest

KNIGHTS_AND_MONKS = {"Black-Knights": "0505", "Monks": "0605"}


def fight_twice(position):
    """Two combats between the same hexes. At 1:2 a roll of 5 has no effect."""
    state = position(KNIGHTS_AND_MONKS, phase="Combat", side="lakemen", dice=[5, 5, 1])
    state.apply("target 0505")
    while state.turn < 2 or state.game.side != "lakemen" or state.game.phase != "Combat":
        state.apply("end")
    state.apply("target 0505")
    return state


@pytest.mark.rule("3.1")
@pytest.mark.rule("3.2")
def test_a_second_combat_drowns_the_heavy_unit_only(position):
    game = fight_twice(position).game
    assert not game.on_map(game.unit("Black-Knights"))
    assert game.on_map(game.unit("Monks"))


@pytest.mark.rule("3.3")
def test_broken_ice_cannot_be_entered(position):
    assert fight_twice(position).explain("retreat 0505").rule == "3.3"


@pytest.mark.rule("4")
@pytest.mark.parametrize(("roll", "hexes"), [(3, 1), (4, 2)])
def test_a_beaten_unit_slides_on_a_four(position, roll, hexes):
    # 6 against 3 is 2:1, where a 3 is a retreat of one hex.
    state = position(KNIGHTS_AND_MONKS, phase="Combat", side="order", dice=[3, roll])
    state.apply("target 0605")
    while str(action := state.legal_actions()[0]).startswith("retreat"):
        state.apply(action)
    game = state.game
    assert game.hex(game.unit("Monks")).distance(game.board["0605"]) == hexes
