"""The map, the counters and the rule ledger."""

from collections import Counter

import pytest

from hexwar_core.plugin.ledger import ledger

SECTIONS = (
    "1.0a 1.0b 1.0c 1.0d 1.1 1.2 1.4a 1.4b 1.4c 1.4d 1.4e 1.4f 1.8 1.8a 1.8b 1.8e 1.8f 1.8g "
    "1.9 1.9a 1.9b 1.10a 1.10b 1.10c 1.10d 1.10e 1.10f 1.11 1.11a 1.11b 1.12a 1.12b 1.13 "
    "2.0 2.0a 2.0b 2.0c 2.0d 2.0e 3.0 3.0a 3.0b 3.0c 3.0d"
)
"""Every numbered section of the rulebook that has text of its own."""

NAMED_HEXES = (
    "10.31 14.24 14.26 17.25 19.32 20.14 20.25 21.24 21.27 22.26 22.27 23.24 23.25 23.27 23.28 "
    "24.13 24.23 24.27 25.27 26.12 26.25 27.18 27.21 27.23 27.27 28.17 28.18 29.11 29.18 29.24 "
    "29.26 29.27 30.21 30.23 32.22 34.22 35.16 35.18 36.09 36.24 36.25 36.27 37.15 40.19 42.06 "
    "42.09 44.18 45.14 47.05 47.08 48.06 48.08 50.13 51.14 51.17 54.10 55.08 55.20 56.11 57.10 "
    "57.12 57.14 60.07 60.11"
)

MANIFEST = {
    "axis": {
        "Independent Germans": 10, "15 Pz Div": 9, "21 Pz Div": 11, "Afrika Div": 11,
        "Independent Italians": 18, "Ariete": 8, "Brescia": 4, "Bologna": 5, "Pavia": 6, "RECAM": 5,
        "Savona": 6, "Trento": 5, "Trieste": 5,
    },
    "allied": {
        "Eighth Army": 6, "Tobruk Fortress": 12, "7 Arm Div": 4, "1 SA Div": 1, "4 Ind Div": 1,
        "2 NZ Div": 2, "7 Support Bde": 5, "14 Inf Bde": 3, "16 Inf Bde": 3, "22 Gds Bde": 2,
        "23 Inf Bde": 3, "1 Army Tank Bde": 3, "4 Arm Bde": 5, "7 Arm Bde": 3, "22 Arm Bde": 3,
        "32 Army Tank Bde": 4, "4 NZ Bde": 4, "5 NZ Bde": 4, "6 NZ Bde": 4, "Polish Bde": 6,
        "1 SA Bde": 4, "3 SA Bde": 4, "4 SA Bde": 4, "5 SA Bde": 4, "6 SA Bde": 4, "5 Ind Bde": 4,
        "7 Ind Bde": 4, "11 Ind Bde": 4, "29 Ind Bde": 3,
    },
}  # fmt: skip


def test_every_section_is_in_the_ledger_with_code_and_a_test(game):
    entries = {entry.id: entry for entry in ledger(game)}
    assert {id for id in entries if id[0].isdecimal()} == set(SECTIONS.split())
    assert {id for id, entry in entries.items() if not entry.code} == {"1.0c", "1.1", "1.4f"}
    assert [id for id, entry in entries.items() if entry.code and not entry.tests] == []


def test_the_map_is_62_by_34_and_every_named_hex_is_land_that_can_be_reached(game):
    board, mobility = game.board, game.charts.mobility
    assert len(board.all) == 62 * 34
    land = mobility.flood(board["19.32"], board.all)
    assert land == board.all - board.terrain("sea")
    assert [label for label in NAMED_HEXES.split() if board[label] not in land] == []


def test_even_columns_sit_half_a_hex_north(game):
    board = game.board
    assert board["51.14"] in board["50.13"].neighbours
    assert board["24.23"] in board["23.24"].neighbours
    assert board["23.25"] not in board["22.26"].neighbours


def test_tobruks_ring_is_closed_and_holds_28_hexes(game):
    board, ring = game.board, game.board.terrain("tobruk_trench")
    inside = game.charts.mobility.flood(board["19.32"], board.all - ring)
    assert len(inside) == 28
    assert inside | ring == game.charts.fortress


def test_bardias_ring_is_closed_and_the_single_forts_stand(game):
    board = game.board
    inside = game.charts.mobility.flood(board["55.20"], board.all - board.terrain("bardia_trench"))
    assert {hex.label for hex in inside} == {"55.20", "56.20"}
    assert {hex.label for hex in board.terrain("trench")} == {"48.08", "54.10", "56.11", "57.12"}


def test_routes_keep_to_land_and_cross_escarpments_only_at_passes(game):
    board = game.board
    assert not board.along("road", "track") & board.terrain("sea")
    for (upper, lower), feature in board.hexsides.items():
        if feature.startswith("escarpment"):
            crossed = bool({"road", "track"} & set(board.links(upper, lower)))
            assert crossed == (feature == "escarpment_road")


def test_the_order_of_battle_has_the_manifests_counts(game):
    for side, formations in MANIFEST.items():
        assert Counter(unit.formation for unit in game.units if unit.side == side) == formations
    assert len({unit.name for unit in game.units}) == len(game.units) == 216


@pytest.mark.rule("1.4b", "1.4c", "1.10b")
def test_case_2_the_counter_key(game):
    hq, gun = game.unit("30-HQ"), game.unit("7-Med-Arty")
    assert (hq.face(1, ()), gun.face(1, ())) == ("(16)-1-10", "(7)-1-1")
    assert (hq.supply_range, hq.barrage, hq.attack[1]) == (16, 0, 0)
    assert (gun.supply_range, gun.barrage, gun.attack[1]) == (0, 7, 0)


@pytest.mark.rule("1.4b")
def test_steps_that_the_rulebook_gives_away(game):
    assert {unit.steps for unit in game.units if unit.type in ("artillery", "motorcycle")} == {1}
    reduced_or_rebuilt = (
        "1-8-Pz 2-8-Pz 1-5-Pz 2-5-Pz 3-Recon 33-Recon 2-104-Inf 2-MG 200-Pio 1-Lt 7-Med 8-Med "
        "9-Med 8-Brs 15-Inf 2-RTR 3-RTR 5-RTR 6-RTR 44-RTR 7-Hus 4-CLY 2-RB 4-SA-AC 3-TS Duke"
    )
    assert {game.unit(id).steps for id in reduced_or_rebuilt.split()} == {2}
