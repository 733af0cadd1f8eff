"""The house rules in Crusader and in a game file, and a house rule of one's own in every host."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Modifier, Variant, stock, wrap_rule
from parts.hosts import FILE, C, F, R, field
from parts.test_borrowed_rules import DRIVEN_BACK, finish
from toys import RACE

each_host = pytest.mark.parametrize("host", [C, F, R, FILE])


@each_host
@pytest.mark.parametrize(("is_opposite", "notches"), [(True, 1), (False, 0)])
def test_concentric(host, is_opposite, notches):
    at = field(host, ["concentric"])
    first, second = at.units(at.attacker)[:2]
    beside = at.around[0]
    other = (
        at.opposite(beside)
        if is_opposite
        else next(h for h in at.around if h.distance(beside) == 2 and h != at.opposite(beside))
    )
    game = at.stage({first: beside, second: other, at.units(at.defender)[0]: at.hex}).game
    shifts = stock.shifts(game, stock.combat_for(game, [at.hex], [first]))
    assert sum(each.amount for each in shifts if each.rule == "concentric") == notches


@each_host
@pytest.mark.parametrize("donor", [None, C, F, R, "stock"])
def test_stand_fast(host, donor):
    at = field(host, ["stand_fast"], **({"retreat": donor} if donor else {}))
    # No Turkish unit in Falling Crescent has a second step.
    ours, theirs = (at.attacker, at.defender) if host == F else (at.defender, at.attacker)
    unit, ring = at.units(ours)[0], at.units(theirs)
    ring = [each for each in at.game.units if each.side == theirs] if host == FILE else ring
    places = dict(zip(ring, at.around, strict=False)) | {unit: at.hex}
    game = finish(at.stage(places, lambda game: stock.retreat_force(game, [unit], 2))).game
    assert (game.where(unit), game.steps(unit)) == (at.hex, unit.steps - 1)


@each_host
@pytest.mark.parametrize("variants", [[], ["no_advance"]])
def test_no_advance(host, variants):
    at = field(host, [DRIVEN_BACK, *variants])
    unit = at.units(at.attacker)[0]
    game = finish(at.fight({unit: at.around[0], at.units(at.defender)[0]: at.hex})).game
    assert (game.hex(unit) == at.around[0]) == bool(variants)


@wrap_rule("retreat")
async def first_unit_stands(inner, game, unit, hexes):
    if unit is not game.stack(game.hex(unit))[0]:
        await inner(game, unit, hexes)


@each_host
def test_one_patch_of_a_units_retreat_works_whether_or_not_stacks_go_together(host):
    at = field(host, [Variant("firm", patches=[first_unit_stands])])
    stack = sorted(at.units(at.defender)[:2], key=lambda unit: unit.index)
    state = at.stage(dict.fromkeys(stack, at.hex), lambda g: stock.retreat_force(g, stack, 1))
    assert [finish(state).game.hex(unit) == at.hex for unit in stack] == [True, False]


@pytest.mark.parametrize("host", [C, F, R])
def test_one_patch_of_the_notches_moves_every_forecast(host):
    harder = wrap_rule("combat.shifts")(lambda inner, g, c: [*inner(g, c), Modifier(-2, "", None)])

    def harm(variants):
        at = field(host, variants)
        units, enemy = at.units(at.attacker)[:2], at.units(at.defender)[0 if host == R else -1]
        game = at.stage(dict.fromkeys(units, at.around[0]) | {enemy: at.hex}).game
        found = stock.forecast(game, stock.combat_for(game, [at.hex], units))
        return sum(
            p * (o.defender.steps + o.defender.steps_each + o.defender.retreat)
            for o, p in found.items()
        )

    assert harm([Variant("harder", patches=[harder])]) < harm([])


@pytest.mark.parametrize("name", ["concentric", "stand_fast", "no_advance"])
def test_a_game_without_the_slot_says_that_the_rule_does_not_apply(name):
    with pytest.raises(hexwar.NotApplicable):
        hexwar.load(RACE, [name])
