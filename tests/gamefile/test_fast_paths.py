"""The stock phases skip rules that no variant has changed. Asking them must give the same game."""

from random import Random

import pytest

from hexwar_core import Variant
from hexwar_core.api import stock, wrap_rule

GROUND = {"woods": "0404 0505", "fort": "0405 0603 0306", "lake": "0504"}
HEXSIDES = "hex,neighbour,feature\n" + "".join(
    f"0{column}0{row},0{column + 1}0{row},{('cliff', 'river', 'wall')[(row + column) % 3]}\n"
    for column in (2, 4, 6)
    for row in range(1, 9)
)
TERRAIN = """terrain,kind,move,attack
clear,hex,1,
woods,hex,2,
fort,hex,1,0
lake,hex,no,
river,hexside,1,
wall,hexside,1,0
cliff,hexside,no,
"""
COUNTERS = "id,side,attack,defence,move,steps,where\n" + "".join(
    f"u{n},{('red', 'blue')[n % 2]},{n % 5},2,{n % 3},2,within 3 of 0505\n" for n in range(18)
)
SUPPLY = '[supply]\nsources = { red = "0101", blue = "0909" }\nmove = 0\n'


def unchanged(rule):
    return wrap_rule(rule)(lambda inner, *arguments: inner(*arguments))


@pytest.mark.parametrize("seed", range(6))
def test_legal_actions_are_those_of_the_rules_asked_one_by_one(sandbox, seed):
    rules = (stock.allowance, stock.may_attack, stock.must_attack)
    asked = Variant("asked", patches=[unchanged(rule) for rule in rules])
    sheets = {"ground": GROUND, "hexsides": HEXSIDES, "terrain": TERRAIN, "counters": COUNTERS}
    quick, slow = (
        sandbox(SUPPLY, combat="several_defenders = true", variants=variants, **sheets).start(
            seed=seed
        )
        for variants in ((), [asked])
    )
    rng, kinds = Random(seed), set()
    while slow.result is None:
        kinds.add(slow.decision)
        assert quick.legal_actions() == slow.legal_actions()
        action = str(rng.choice(slow.legal_actions()))
        quick.apply(action)
        slow.apply(action)
    assert {"mover", "target", "attackers"} <= kinds
