"""What an observation holds, and what it must not."""

import csv
from pathlib import Path
from random import Random

import numpy as np
import pytest

import hexwar_core as hexwar
from crusader_blocks.hands import DECK
from crusader_blocks.victory import BANNERS
from hexwar_core.api import END, Edit, Marker, Variant, Verb, stock, wrap_rule

GAMES = ["crusader_blocks", "crusader_scs", "falling_crescent", "khamsin", "rtw"]


def named(encoder, view):
    """The planes, the columns of the units and the features, each by name."""
    seen = encoder.observe(view)
    return (
        dict(zip(encoder.planes, seen["planes"], strict=True)),
        dict(zip(encoder.unit_columns, seen["units"].T, strict=True)),
        dict(zip(encoder.features, seen["features"], strict=True)),
    )


def filled(encoder, plane):
    return {encoder.hex(*cell).label: plane[tuple(cell)] for cell in np.argwhere(plane)}


def same(first, second):
    return all(np.array_equal(first[name], second[name]) for name in first)


def random_game(game, scenario="small", seed=1):
    state, rng = game.start(scenario, seed), Random(seed)
    while state.result is None:
        yield state
        state.apply(rng.choice(state.legal_actions()))


def test_units_ground_objectives_and_the_decision_are_where_they_belong(load):
    game = load("crusader_scs")
    units = {"8-Hus": "50.12", "2-SG": "50.12 DG", "2-104-Inf": "50.13"}
    state = game.position(units, phase="Combat", scenario="small", turn=2)
    state.apply("target 50.13")
    encoder = hexwar.Encoder(game)
    planes, columns, features = named(encoder, state.view("allied"))
    # The counters read 5-3-14, 3-4-12 and 4-5-12, with two steps each.
    expected = {
        "own:units": {"50.12": 2},
        "own:steps": {"50.12": 4},
        "own:value 1": {"50.12": 8},
        "enemy:value 2": {"50.13": 5},
        "type:motorised": {"50.12": 1, "50.13": 1},
        "context 1": {"50.13": 1},
        "legal": {"50.12": 1},
    }
    assert {name: filled(encoder, planes[name]) for name in expected} == expected
    assert {"50.13", "51.14", "51.17"} <= set(filled(encoder, planes["hex:held:enemy"]))
    assert planes["hex:held"][encoder.cell(game.board["Tobruk"])] == 1
    assert planes["terrain:trench"][encoder.cell(game.board["48.08"])] == 1
    assert planes["map"].sum() == 62 * 34
    row = encoder.units.index("2-SG")
    wanted = {"own": 1, "on map": 1, "row": 11, "column": 49, "value 3": 12, "marker:DG": 1}
    assert {name: columns[name][row] for name in wanted} == wanted
    wanted = {"turn": 2, "turns left": 2, "to act": 1, "phase:Combat": 1, "verb:join": 1}
    assert {name: features[name] for name in wanted} == wanted
    theirs = named(encoder, state.view("axis"))
    assert filled(encoder, theirs[0]["enemy:units"]) == {"50.12": 2}
    assert (theirs[2]["to act"], theirs[2]["enemy turn"], theirs[0]["legal"].any()) == (0, 1, False)


def with_hands(game, ours, theirs):
    def prepare(table):
        table[BANNERS.of("seljuk")] = 3
        for side, titles in zip(table.sides, (ours, theirs), strict=True):
            for title in titles:
                DECK.give(table, side, title)

    return game.position({"MI-1": "D5", "LC-1": "H5"}, phase="Command", prepare=prepare)


def test_a_hand_and_the_tracks_are_seen_but_not_the_enemys_cards(load):
    game, hand = load("crusader_blocks"), ["Order Two Centre", "Order Two Centre", "Ambush"]
    encoder = hexwar.Encoder(game)
    one, other = (with_hands(game, hand, [card]) for card in ("First Strike", "Scout Left"))
    features = named(encoder, one.view("crusader"))[2]
    wanted = {
        "var:deck.hand:Order Two Centre": 2,
        "var:deck.hand:Ambush": 1,
        "var:deck.hand:First Strike": 0,
        "var:deck.cards:enemy": 1,
        "var:banners": 0,
        "var:banners:enemy": 3,
    }
    assert {name: features[name] for name in wanted} == wanted
    assert same(*(encoder.observe(state.view("crusader")) for state in (one, other)))
    assert not same(*(encoder.observe(state.view("seljuk")) for state in (one, other)))


@pytest.mark.parametrize("name", GAMES)
def test_states_that_differ_only_in_secrets_look_the_same(name):
    game = hexwar.load(name, options={"fog.enabled": True})
    encoder, rng, differed = hexwar.Encoder(game), Random(1), 0
    for state in random_game(game):
        if state.decisions % 9 == 0:
            view = state.view(state.to_act)
            twin = view.sample(rng)
            assert same(encoder.observe(view), encoder.observe(twin.view(view.side)))
            assert np.array_equal(encoder.mask(view), encoder.mask(twin.view(view.side)))
            enemy = state.game.opponent(view.side)
            differed += not same(*(encoder.observe(s.view(enemy)) for s in (state, twin)))
    assert differed


@pytest.mark.parametrize("name", GAMES)
def test_every_marker_and_variable_of_a_whole_campaign_has_a_place(load, name):
    names, met = hexwar.Encoder(load(name))._names, (set(), set(), set())
    for state in random_game(load(name), scenario=None):
        position = state.game._position
        for keys, table in zip(
            met, (position.marks, position.hex_marks, position.vars), strict=True
        ):
            keys.update(table)
    for keys, slots in zip(met, (names.markers, names.hex_markers, names.vars), strict=True):
        assert [key for key in keys if slots.read(key).stem == "other"] == []


@pytest.mark.parametrize("name", GAMES)
def test_the_mask_is_the_legal_actions_and_ids_lead_to_their_hexes_and_units(load, name):
    game = load(name)
    encoder = hexwar.Encoder(game)
    for state in random_game(game):
        if state.decisions % 5:
            continue
        ids = np.flatnonzero(encoder.mask(state.view(state.to_act)))
        assert set(ids) == set(map(game.action_id, state.legal_actions()))
        action = encoder.action(id := ids[-1])
        assert (game.action_id(action), encoder.verbs[encoder.action_verbs[id]]) == (
            id,
            str(action).split()[0],
        )
        takes, unit = action.verb.takes, encoder.action_units[id]
        assert encoder.hex(*encoder.action_cells[id]) == (action.hex if takes == "hex" else None)
        assert game.units[unit] is action.argument if takes == "unit" else unit == -1


def test_the_layout_does_not_depend_on_what_has_been_played(load):
    fresh = hexwar.Encoder("khamsin", "small")
    state = hexwar.play(load("khamsin"), "small", seed=1).state
    later = hexwar.Encoder(state.view("axis"))
    assert (later.planes, later.features) == (fresh.planes, fresh.features)
    assert same(fresh.observe(state.view("axis")), later.observe(state.view("axis")))


def test_a_view_of_another_game_is_refused(load):
    with pytest.raises(hexwar.HexwarError, match="the view is of another"):
        hexwar.Encoder(load("crusader_blocks")).observe(load("khamsin").start(seed=1).view("axis"))


@pytest.mark.parametrize("name", GAMES)
def test_a_small_scenario_is_cropped_to_40_kilobytes_and_loses_no_unit(load, name):
    game = load(name)
    encoder = hexwar.Encoder(game, "small")
    for state in random_game(game, seed=99):
        view = state.view(state.to_act)
        planes, columns, _ = named(encoder, view)
        assert planes["own:units"].sum() == len(view.game.units(view.side))
        for unit in view.game.units():
            row, hex = encoder.units.index(unit.id), view.game.hex(unit)
            cell = int(columns["row"][row]), int(columns["column"][row])
            assert cell == encoder.cell(hex) and columns["steps"][row] == view.game.steps(unit)
            if near := encoder.hex(*cell):
                beyond = columns["rows beyond"][row], columns["columns beyond"][row]
                assert beyond == (hex.row - near.row, hex.column - near.column)
    assert sum(array.nbytes for array in encoder.observe(view).values()) <= 40 * 1024
    assert hexwar.Encoder(view).shapes == encoder.shapes


@pytest.mark.parametrize("name", ["falling_crescent", "khamsin"])
def test_an_observation_does_not_depend_on_those_before_it(load, name):
    encoder = hexwar.Encoder(load(name), "small")
    views = [state.view(state.to_act) for state in random_game(load(name))]
    in_order = [encoder.observe(view) for view in views]
    for number in Random(1).sample(range(len(views)), len(views)):
        seen = encoder.observe(views[number])
        assert same(seen, in_order[number])
        for array in seen.values():
            array[...] = 9  # the caller owns them


def test_an_encoder_reads_the_views_of_another_load(load):
    own, other = (hexwar.Encoder(game) for game in (load("crusader_blocks"), "crusader_blocks"))
    for state in random_game(load("crusader_blocks")):
        view = state.view(state.to_act)
        assert same(own.observe(view), other.observe(view))
        assert np.array_equal(own.mask(view), other.mask(view))


ADAPT, ADAPTED = Verb("adapt", "unit"), Marker("adapted")


@wrap_rule(stock.move)
async def adapt_first(inner, game):
    if units := game.units(game.side) - game.marked(ADAPTED):
        choice = await game.choose(game.side, "adaptation", lambda: [ADAPT.among(units), END])
        if choice.verb is ADAPT:
            game.mark(choice.argument, ADAPTED)
    return await inner(game)


def test_a_variant_keeps_every_action_id_and_the_layout(cli):
    folder = Path(cli("new", "demo", "--json").json["path"])
    game = hexwar.load(folder)
    with next(folder.rglob("counters.csv")).open(encoding="utf-8") as file:
        first = next(csv.DictReader(file))
    key = next(iter(first))
    edits = [
        Edit(file="counters.csv", row=first[key], remove=True),
        Edit(file="counters.csv", add=first | {key: "Newcomer"}),
    ]
    variant = Variant("adapt", edits=edits, patches=[adapt_first], declares=[ADAPT, ADAPTED])
    changed = hexwar.load(folder, [variant])
    before, after = (hexwar.Encoder(each, game.scenarios[0]) for each in (game, changed))
    assert (after.planes, after.units, after.unit_columns, after.features) == (
        (before.planes, before.units, before.unit_columns, before.features)
    )
    texts = [str(after.action(id)) for id in range(changed.action_count)]
    assert texts[: game.action_count] == [str(before.action(n)) for n in range(game.action_count)]
    assert len(set(texts)) == len(texts) and after.verbs == (*before.verbs, "adapt")
    marked = 0
    for state in random_game(changed, None):
        view = state.view(state.to_act)
        ids = np.flatnonzero(after.mask(view))
        assert {texts[id]: id for id in ids} == {
            str(action): changed.action_id(action) for action in state.legal_actions()
        }
        _, columns, features = named(after, view)
        assert features["verb:other"] == (state.decision == "adaptation")
        marked = max(marked, columns["marker:other"].sum())
    assert marked
