"""Patches on the shared rules, and the local rules that hold under a borrowed part."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Edit, Variant, replace_rule, stock, wrap_rule
from rtw.sieges import set_walls
from staging import offered, play, refusal

from .helpers import FIELD, PLAIN, facts, fight, look, stage

DUEL = {PLAIN: "8-Corps", FIELD: "Nizam-1"}
MIXED = {"3002": "8-Corps Cossacks-1"}


def patched(*patches):
    return {"variants": [Variant("patched", patches=list(patches))]}


def borrowing(slot, donor):
    return {"options": {f"rules.{slot}": donor}}


def farthest(state, verb):
    board = state.game.board
    return max(board["3002"].distance(board[label]) for label in offered(state, verb))


def test_a_patched_allowance_of_any_unit_slows_its_force_in_both_modes():
    @wrap_rule(stock.allowance)
    def lame_horses(inner, game, unit):
        return 2 if unit.type == "cavalry" else inner(game, unit)

    state = play(stage(MIXED, "Movement", **patched(lame_horses)), "stack 3002")
    assert (farthest(state, "march"), farthest(state, "force")) == (2, 3)


def test_a_hex_that_is_closed_to_one_unit_is_closed_to_its_force():
    @wrap_rule(stock.entry)
    def no_horses(inner, game, unit):
        closed = game.board.set([game.board["3003"]] * (unit.type == "cavalry"))
        return inner(game, unit) - closed

    state = play(stage(MIXED, "Movement", **patched(no_horses)), "select 8-Corps")
    assert "3003" in offered(state, "march")
    assert "3003" not in offered(play(state, "join Cossacks-1"), "march") | offered(state, "force")


def test_a_unit_that_may_not_move_neither_starts_nor_joins_a_force():
    @wrap_rule(stock.movers)
    def no_horses(inner, game):
        return inner(game).unless(stock.with_trait(game, "cavalry"), "mine", "is resting")

    state = stage(MIXED, "Movement", dice=[9], **patched(no_horses))
    assert refusal(state, "select Cossacks-1") == "mine"
    refusal(play(state, "stack 3002"), "join Cossacks-1")
    assert look(play(state, "march 3003"), "8-Corps Cossacks-1") == "3003 4, 3002 1"


@pytest.mark.parametrize("hidden", ["", "Nizam-1"])
def test_what_a_zone_does_to_a_march_is_the_shared_rule_for_seen_and_hidden_enemies(hidden):
    @wrap_rule(stock.past_zones)
    def ignored(inner, game, costs, start, points, through, zones):
        return inner(game, costs, start, points, through, game.board.none)

    units = {"3002": "8-Corps", "3104": "Nizam-1"}
    state = stage(units, "Movement", dice=[9], hidden=hidden, **patched(ignored))
    assert look(play(state, "select 8-Corps; march 3006"), "8-Corps") == "3006 4"


@pytest.mark.parametrize("kind", ["none", "fluid", "rigid"])
def test_a_march_into_an_enemy_stack_ends_there_under_any_kind_of_zone(kind):
    units = {"3002": "8-Corps", "3004": "Osman"}
    state = play(stage(units, "Movement", options={"zoc.kind": kind}), "select 8-Corps")
    assert "3004" in offered(state, "march") and "3006" not in offered(state, "march")


@pytest.mark.parametrize(
    "patch",
    [
        replace_rule(stock.stack_size)(lambda game, unit: 60),
        replace_rule(stock.has_room)(lambda game, units, hex: not game.stack(hex)),
    ],
)
def test_free_stacking_still_asks_a_patched_rule_for_room(patch):
    state = stage({"3002": "8-Corps", "3003": "9-Corps"}, "Movement", **patched(patch))
    assert refusal(play(state, "stack 3002"), "march 3003") == "base.stacking"


def test_a_force_gives_battle_only_if_all_its_units_may_attack():
    @wrap_rule(stock.may_attack)
    def no_horses(inner, game, unit, target):
        return unit.type != "cavalry" and inner(game, unit, target)

    state = stage(DUEL | {PLAIN: "8-Corps Cossacks-1"}, "Combat", **patched(no_horses))
    assert offered(play(state, "select 8-Corps"), "battle") == {FIELD}
    assert offered(play(state, "join Cossacks-1"), "battle") == set()


def test_a_patched_supply_trace_reaches_attrition_and_recovery():
    fed = patched(replace_rule(stock.in_supply)(lambda game, unit: True))
    for rest, rolls, needs in (({}, 1, 4), (fed, 0, 6)):
        state = stage({PLAIN: "8-Corps"}, "Attrition", dice=[10], **rest)
        assert len(facts(state, "foraged", "hex")) == rolls
        state = play(stage({PLAIN: "8-Corps!"}, "Reorganization", dice=[10], **rest), "end")
        assert facts(state, "recovery", "needs") == [needs]


def test_the_set_up_and_mobilization_place_units_by_the_shared_rule():
    @wrap_rule(stock.place)
    async def weakened(inner, game, unit, hex, cited, verb):
        await inner(game, unit, hex, cited, verb)
        game.change_steps(unit, 1)

    state = hexwar.load("rtw", **patched(weakened)).start("small", 1)
    assert set(map(state.game.steps, state.game.units())) == {1}
    state = stage({}, "Mobilization", "turkey", boxes={"pool": "Nizam-1"}, **patched(weakened))
    assert look(play(state, "mobilize Nizam-1; place 3523"), "Nizam-1") == "3523 1"


def hungry(units, side="russia", **rest):
    return set(
        map(str, facts(stage(units, "Attrition", side, dice=[10] * 3, **rest), "foraged", "hex"))
    )


def test_the_stock_supply_line_has_any_length_but_does_not_cross_the_danube():
    units = {"5913": "3-Div", PLAIN: "8-Corps"}
    assert hungry(units) == {"5913", PLAIN}
    assert hungry(units, **borrowing("supply", "stock")) == {PLAIN}


def test_an_enemy_fortress_blocks_the_stock_supply_line():
    def ring(game):
        for hex in game.board["3002"].neighbours:
            set_walls(game, hex, 1)

    assert hungry({"3002": "8-Corps"}, **borrowing("supply", "stock")) == set()
    assert hungry({"3002": "8-Corps"}, prepare=ring, **borrowing("supply", "stock")) == {"3002"}


@pytest.mark.parametrize(("slot", "why"), [("movement", "railways"), ("victory", "objectives")])
def test_movement_and_victory_are_not_borrowed(slot, why):
    with pytest.raises(hexwar.NotApplicable, match=why):
        hexwar.load("rtw", **borrowing(slot, "stock"))


def test_its_supply_is_not_lent():
    with pytest.raises(hexwar.NotApplicable, match="railways"):
        hexwar.load("crusader_scs", **borrowing("supply", "rtw"))


def test_a_borrowed_retreat_does_not_cross_the_danube():
    state = fight(
        {"2415": "8-Corps", "2414": "Nizam-1"}, ["0", "10-P-H"], **borrowing("retreat", "stock")
    )
    assert refusal(state, "retreat 2413") == "base.danube"


def test_the_terrain_chart_may_have_fractions_and_refuses_a_cost_of_nothing():
    def costing(cost):
        return [Variant("roads", edits=[Edit(file="terrain.csv", row="clear", set={"cost": cost})])]

    state = play(stage({"3002": "8-Corps"}, "Movement", variants=costing("3/2")), "stack 3002")
    assert farthest(state, "march") == 2
    with pytest.raises(hexwar.HexwarError, match=r'terrain\.csv.*column "cost"'):
        hexwar.load("rtw", costing("0"))
