"""Compulsory combat offers every way to meet its duties, and nothing that would strand one."""

from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hexwar_core as hexwar
from gamefile.kit import write
from hexwar_core.gamefile.contacts import Contacts
from staging import offered, play

COMPULSORY = 'mode = "compulsory"\ndefensive_support = true'


def test_contact_must_be_fought_and_a_unit_is_kept_for_the_hex_that_needs_it(sandbox):
    # r1 touches both enemies and r2 only b1, so if both attacked b1, b2 would go unattacked.
    units = {"r1": "0504", "r2": "0506", "b1": "0505", "b2": "0503"}
    state = sandbox(combat=COMPULSORY).position(units, phase="Combat")
    assert state.explain("end").rule == "combat.compulsory"
    play(state, "target 0505")
    assert state.events[-1].rule == "combat.compulsory" and "r2" in state.events[-1].text
    assert (offered(state, "target"), offered(state, "end")) == ({"0503"}, set())


def test_a_lone_unit_attacks_all_its_neighbours_together(sandbox):
    state = sandbox(combat=COMPULSORY).position(
        {"r1": "0504", "b2": "0505", "b3": "0503"}, phase="Combat", dice=[1]
    )
    play(state, "target 0505; join r1; end")
    assert any("in 0505 and 0503: 4 to 4" in event.text for event in state.events)


def test_a_unit_in_a_fort_need_not_attack(sandbox):
    game = sandbox(combat=COMPULSORY, ground={"fort": "0504"})
    state = game.position({"r1": "0504", "b1": "0505"}, phase="Combat")
    assert list(map(str, state.legal_actions())) == ["target 0505", "end"]


def subsets(items):
    return [set(each) for n in range(1, len(items) + 1) for each in combinations(items, n)]


def can_be_met(edges, units, hexes):
    """By trying every sequence of combats."""
    if not units and not hexes:
        return True
    return any(leaves_a_way(edges, units, hexes, *combat) for combat in combats(edges))


def combats(edges):
    targets = sorted(set().union(*edges.values()))
    for hexes, units in product(subsets(targets), subsets(sorted(edges))):
        if all(hexes <= edges[unit] for unit in units):
            yield hexes, units


def leaves_a_way(edges, units, hexes, targets, attackers):
    rest = {unit: edges[unit] - targets for unit in edges if unit not in attackers}
    return can_be_met(rest, units - attackers, hexes - targets)


@settings(max_examples=120)
@given(
    st.dictionaries(
        st.sampled_from("abcd"), st.frozensets(st.integers(0, 3), min_size=1), min_size=1
    ),
    st.frozensets(st.sampled_from("abcd"), max_size=2),
    st.frozensets(st.integers(0, 3), max_size=2),
)
def test_the_shortcut_agrees_with_trying_everything(edges, free_units, free_hexes):
    units = frozenset(edges) - free_units
    hexes = frozenset().union(*edges.values()) - free_hexes
    graph = Contacts(edges, units, hexes)
    good = [combat for combat in combats(edges) if leaves_a_way(edges, units, hexes, *combat)]
    for targets, attackers in combats(edges):
        assert graph.is_complete(targets, attackers) == ((targets, attackers) in good)
        for start in (attackers, set()):
            grows = any(targets <= more and start <= joined for more, joined in good)
            assert graph.can_finish(targets, start) == grows


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    folder = write(
        tmp_path_factory.mktemp("crowded"),
        "[stacking]\nlimit = 2\n[retreat]\ndisplace = true",
        combat=COMPULSORY,
        ground={"fort": "0505", "woods": "0404"},
        hexsides="hex,neighbour,feature\n0504,0604,cliff\n0506,0405,river",
    )
    return hexwar.load(folder)


@settings(max_examples=100)
@given(st.data())
def test_no_order_of_choices_meets_a_dead_end_or_leaves_a_duty_undone(crowded, data):
    board = crowded.board
    patch = data.draw(
        st.permutations([h for h in board.within(board["0505"], 2) if h.terrain != "woods"])
    )
    spots = {"red": patch[:6] * 2, "blue": patch[6:11] * 2}
    places = {u: spots[u.side].pop(data.draw(st.integers(0, 4))) for u in crowded.units}
    seed = data.draw(st.integers(0, 999))
    state = crowded.position({u.id: h.label for u, h in places.items()}, phase="Combat", seed=seed)
    while state.game.phase == "Combat":
        state.apply(data.draw(st.sampled_from(list(state.legal_actions()))))
    declared = [event.facts for event in state.events if event.kind == "declared"]
    attackers = [unit for facts in declared for unit in facts["units"]]
    targets = [hex for facts in declared for hex in facts["hexes"]]
    assert len(set(attackers)) == len(attackers) and len(set(targets)) == len(targets)
    for (red, here), (blue, there) in product(places.items(), repeat=2):
        touch = (red.side, blue.side) == ("red", "blue") and there in here.neighbours
        if touch and here.terrain != "fort" and board.hexside(here, there) != "cliff":
            assert red in attackers and there in targets
    assert all(len(state.game.stack(hex)) <= 2 for hex in state.game.occupied())
