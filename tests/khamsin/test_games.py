"""Whole games: the conformance suite and the bot; also the ledger and bad data."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Edit
from hexwar_core.plugin.ledger import ledger

from .helpers import loaded, pass_until


def test_the_conformance_suite_passes():
    report = hexwar.check(loaded({"turns.delta": -17}), n=3, workers=1)
    assert [check for check in report.checks if not check.passed] == []


@pytest.mark.parametrize(
    "options",
    [{"fog.enabled": False, "flak": True}, {"stacking.delta": -1, "breakdown_per_hex": True}],
)
def test_the_bot_plays_under_other_options(options):
    assert hexwar.play(loaded({**options, "turns.delta": -12}), seed=1).level


@pytest.mark.parametrize("side", ["british", "axis"])
def test_the_bot_beats_random_play(game, side):
    bots = {each: "heuristic" if each == side else "random" for each in game.sides}
    assert hexwar.play(game, seed=1, bots=bots).winner == side


ROAD_SPEEDS = {
    "Crusader": 43, "Stuart": 58, "Matilda": 24, "PzII": 40, "PzIIIG": 40, "PzIIIH": 40,
    "PzIVD": 42, "M13/40": 32, "Marmon-Herrington": 80, "SdKfz222": 80, "Kubelwagen": 80,
    "truck": 70, "portee": 70,
}  # fmt: skip


def test_movement_points_follow_road_speed_on_both_sides(game):
    vehicles = [unit for unit in game.units if unit.drive in ("tracked", "wheeled")]
    assert {unit.model for unit in vehicles} == set(ROAD_SPEEDS)
    for unit in vehicles:
        assert unit.points == ROAD_SPEEDS[unit.model] // (4 if unit.drive == "tracked" else 5)


@pytest.mark.parametrize(("strong", "guns"), [(False, 2), (True, 4)])
def test_the_spare_axis_units_take_part_only_under_their_option(strong, guns):
    state = pass_until(loaded({"strong_axis": strong}).start(seed=1), "Set-up", "british")
    assert sum(unit.model == "47mm" for unit in state.game.units()) == guns


def test_a_passive_british_player_loses(game):
    class Passive:
        def choose(self, view, actions):
            return "end" if "end" in actions else actions[0]

    assert (
        hexwar.play(game, seed=1, bots={"british": Passive, "axis": "heuristic"}).winner == "axis"
    )


def test_every_rule_is_in_the_ledger_and_has_a_test(game):
    entries = {entry.id: entry for entry in ledger(game)}
    assert set(entries) == {f"K{n}" for n in range(1, 27)} | {f"B{n}" for n in range(1, 16)}
    for id, entry in entries.items():
        assert entry.provenance == ("rulebook" if id[0] == "K" else "reconstructed")
        assert entry.tests, id


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (Edit(file="weapons.csv", row="2pdr", set={"40": "21-Oct"}), 'column "40".*into a date'),
        (Edit(file="forces.csv", row="Pak38", set={"aboard": "Opel-1"}), "an empty truck"),
        (Edit(file="forces.csv", row="PzII", set={"type": "Pz2"}), 'Did you mean "PzII"'),
        (Edit(file="numbers.csv", row="rally", remove=True), 'no row "rally"'),
        (Edit(file="base_rules.csv", row="cab_arc", set={"value": "45"}), "multiple of 30"),
        (Edit(file="storm.csv", row="0", remove=True), "from turn 0"),
    ],
)
def test_bad_data_is_refused_by_place_and_cause(edit, problem):
    with pytest.raises(hexwar.HexwarError, match=problem):
        hexwar.load("khamsin", [hexwar.Variant("bad", edits=[edit])])
