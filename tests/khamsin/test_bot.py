"""The default player's conduct, in staged positions."""

from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Variant, stock, wrap_rule
from hexwar_core.bots.player.weights import Plan
from khamsin.casualties import effect_of
from khamsin.gunnery import WATCHES
from khamsin.hammada import ROCKS
from khamsin.hints.player import KhamsinPlayer
from khamsin.hits import PIN, Rolled, hit_soft

from .helpers import MISS, facts, markers, pass_until, stage


def player(side, plan=None):
    bot = KhamsinPlayer()
    bot.plan = plan or Plan()
    bot.begin(side, 1)
    return bot


def run_phase(state, plan=None):
    """The side to act plays its part of the phase, and the other does as little as it may."""
    side, phase, orders = state.to_act, state.phase, []
    bot = player(side, plan)
    while state.to_act and (state.phase, state.game.side) == (phase, side):
        legal = state.legal_actions()
        if state.to_act == side:
            orders.append(str(bot.choose(state.view(side), legal)))
            state.apply(orders[-1])
        else:
            state.apply(next((word for word in ("stand", "fight") if word in legal), legal[0]))
    return orders


def hex_of(state, id):
    return state.game.hex(state.game.unit(id))


@pytest.mark.parametrize("unit", ["Crusader-1", "Rifles-1"])
def test_the_british_do_not_park_in_sight_of_the_town_but_go_in(unit):
    state = stage({unit: "3418 facing-NW", "Fucilieri-1": "2918"}, turn=20, shown=True, seed=1)
    while state.to_act and hex_of(state, unit) not in state.game.charts.town:
        run_phase(state)
        pass_until(state, "Movement", "british")
    assert hex_of(state, unit) in state.game.charts.town


def test_a_tank_drives_through_an_empty_town_in_the_last_turn_and_wins():
    state = stage({"Stuart-1": "3018 facing-NW", "PzII": "0601"}, turn=18, contact=1)
    run_phase(state)
    assert stock.score(state.game, "british") >= 4


@pytest.mark.parametrize("units", [{"Bedford-1": "3818"}, {"Bedford-1": "0630", "PzII": "0625"}])
def test_a_squad_gets_out_of_its_truck_near_the_town_or_the_enemy(units):
    units = {**units, "Rifles-1": units["Bedford-1"]}
    state = stage(units, turn=6, shown=True, loads={"Bedford-1": "Rifles-1"})
    run_phase(state)
    assert "aboard" not in markers(state, "Rifles-1")
    assert min(map(hex_of(state, "Rifles-1").distance, state.game.charts.town)) > 5


def test_a_tank_goes_round_hammada_that_its_side_has_found():
    def find(game):
        game.mark(game.marked(ROCKS), ROCKS.of("british"))

    state = stage({"Stuart-1": "1027 facing-NE"}, prepare=find)
    run_phase(state)
    crossed = [hex for path in facts(state, "moved", "path") for hex in path]
    assert len(crossed) > 5 and not any(hex in state.game.marked(ROCKS) for hex in crossed)


def test_a_tank_works_round_to_the_rear_of_armour_that_it_cannot_pierce():
    """50L42 shot reaches 64 mm at best. Only a Matilda's rear, at 49 mm, is thinner."""
    units = {"Matilda": "0625 facing-N fire_used", "PzIIIG-1": "0824 facing-S"}
    state = stage(units, side="axis", turn=6, shown=True)
    run_phase(state, Plan(abandon=tuple(hex.label for hex in state.game.charts.town)))
    compass = state.game.charts.compass
    assert compass.in_arc(hex_of(state, "Matilda"), 3, hex_of(state, "PzIIIG-1"), 30)


def test_fire_is_spread_over_equal_targets():
    units = {"Crusader-1": "0630", "Crusader-2": "0730", "PzIIIG-1": "0626", "PzIIIG-2": "0726"}
    orders = run_phase(stage(units, "Fire orders", shown=True))
    assert {"rapid PzIIIG-1", "rapid PzIIIG-2"} <= set(orders)


def test_a_tank_in_the_town_plots_towards_an_enemy_that_a_friend_has_seen():
    units = {"M13-1": "2918 facing-SE", "Breda": "3424", "Crusader-1": "3722"}
    state = stage(units, "Plotting", "axis", turn=6, shown=True, dice=[MISS])
    run_phase(state)
    assert dict(state.game[WATCHES.of("axis")]) == {state.game.unit("M13-1"): "SE"}


@wrap_rule(hit_soft)
async def harmless_bullets(inner, game, firer, weapon, target):
    rolled = await inner(game, firer, weapon, target)
    return Rolled(PIN, "") if weapon.name == "MG" else rolled


@wrap_rule(stock.roll_result)
async def jammed_machine_guns(inner, game, combat):
    is_jammed = combat.shot.weapon.name == "MG"
    return effect_of(game, combat, []) if is_jammed else await inner(game, combat)


@pytest.mark.parametrize(
    ("patches", "order"),
    [([], "burst"), ([harmless_bullets], "rapid"), ([jammed_machine_guns], "rapid")],
)
def test_a_patch_to_a_weapons_effect_changes_the_weapon_that_it_uses(patches, order):
    game = hexwar.load("khamsin", [Variant("bullets", patches=patches)])
    units = {"Crusader-1": "0630", "Breda": "0626"}
    state = game.position(units, phase="Fire orders", side="british")
    assert f"{order} Breda" in run_phase(state)


def test_it_makes_for_a_scenario_files_objective(tmp_path):
    path = tmp_path / "well.toml"
    setup = '[setup]\nMarmon-1 = "0630"\nBreda = "4001"\n[[victory.objective]]\nwhere = "0818"\n'
    path.write_text(f'game = "khamsin"\nlast_turn = 3\n{setup}', encoding="utf-8")
    assert hexwar.play(hexwar.load("khamsin", [str(path)]), "well", seed=1).winner == "british"


def test_it_sits_still_or_rushes_a_hex_if_that_is_its_plan():
    assert run_phase(stage({"Stuart-1": "0630"}), Plan(still=True)) == ["end"]
    run_phase(state := stage({"Stuart-1": "0630"}), Plan(rush="0624"))
    assert hex_of(state, "Stuart-1").label == "0624"


def test_it_can_take_over_at_any_decision(game):
    state, rng = game.start("small", seed=2), Random(2)
    while side := state.to_act:
        legal = state.legal_actions()
        choice = player(side).choose(state.view(side), legal)
        assert choice in legal
        state.apply(choice if rng.random() < 0.5 else rng.choice(legal))
