"""A patch reaches every use of its rule, and the shared procedures ask about every unit."""

import pytest

import hexwar_core as hexwar
from gamefile.kit import write
from hexwar_core.api import Variant, replace_rule, rule, stock, wrap_rule
from parts.hosts import FILE, C, F, R, field
from staging import offered


def test_units_whose_attack_is_patched_away_are_offered_no_attack():
    units = {"7-Hus": "27.22", "27-MG": "27.23"}
    unarmed = replace_rule("1.4b")(lambda game, unit, *more: 0)
    plain, patched = (hexwar.load(C, v) for v in ([], [Variant("unarmed", patches=[unarmed])]))
    assert offered(plain.position(units, phase="Combat"), "target") == {"27.23"}
    assert not offered(patched.position(units, phase="Combat"), "target")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("donor", [C, R])
def test_a_stack_does_not_retreat_where_one_of_its_units_may_not_go(tmp_path, donor, order):
    folder = write(tmp_path / "game", "stacking.limit = 2", ground={"woods": "0504"})
    game = hexwar.load(folder, options={"rules.retreat": donor})
    staged = game.position({"r1": "0505", "tank": "0505"}).game
    retreat = stock.retreat_of(staged, [game.unit("r1"), game.unit("tank")][::order], 1)
    open_hexes = stock.retreat_hexes(staged, retreat, retreat.path)
    assert set(map(str, open_hexes)) == {"0506", "0404", "0405", "0604", "0605"}


@wrap_rule(stock.may_attack)
def two_hexes(inner, game, unit, target):
    return inner(game, unit, target) or game.hex(unit).distance(target) == 2


@pytest.mark.parametrize(
    ("host", "phase"), [(C, "Combat"), (F, "Infantry combat"), (FILE, "Combat")]
)
def test_a_patch_of_contact_reaches_two_hexes(host, phase):
    at = field(host, [Variant("long arms", patches=[two_hexes])])
    start = next(hex for hex in at.around[0].neighbours if hex.distance(at.hex) == 2)
    units = {at.units(at.attacker)[0].id: str(start), at.units(at.defender)[-1].id: str(at.hex)}
    state = at.game.position(units, phase=phase, side=at.attacker, turn=4)
    assert offered(state, "target") == {str(at.hex)}
    state.apply(f"target {at.hex}")
    while not any(event.kind == "fought" for event in state.events):
        state.apply(state.legal_actions()[0])


@wrap_rule(stock.fight)
async def guns_alone(inner, game, combat):
    await inner(game, stock.Combat(combat.targets, (), combat.defenders, combat.attackers))


def test_a_combat_with_no_attacker_says_what_a_combat_needs():
    at = field(FILE, [Variant("guns alone", patches=[guns_alone])])
    with pytest.raises(hexwar.HexwarError, match="at least one attacker"):
        at.fight({at.units(at.attacker)[0]: at.around[0], at.units(at.defender)[0]: at.hex})


@rule("A", "An async rule")
async def waits(game):
    return 1


@rule("B", "A rule that is idle when it says yes", idle=True)
def forbids(game):
    return False


@rule("Z", "A rule that is always idle")
def rests(game):
    return 0


@wrap_rule(stock.move_unit)
async def asking(inner, game, unit):
    await waits(game)
    forbids(game)
    rests(game)
    return await inner(game, unit)


def test_check_sees_that_a_variants_own_rules_have_fired(tmp_path):
    variant = Variant("mine", patches=[asking], declares=[waits, forbids, rests])
    report = hexwar.check(hexwar.load(write(tmp_path / "game"), [variant]), 1, workers=1)
    assert {"A", "B", "Z"} & set(report.never_fired) == {"Z"}


@pytest.mark.parametrize("name", [C, F, R, "crusader_blocks", "khamsin"])
def test_a_patch_of_the_destinations_holds_in_every_game(name):
    nowhere = wrap_rule("move.hexes")(lambda inner, game, unit: game.board.none)

    def moves(variants):
        played = hexwar.play(hexwar.load(name, variants), "small", seed=1, bots="random")
        return [event for event in played.state.events if event.kind == "moved"]

    assert len(moves([Variant("rooted", patches=[nowhere])])) < len(moves([])) / 4


def test_a_rule_that_the_host_still_uses_can_be_patched_under_a_borrowed_part():
    same = wrap_rule("6.3")(lambda inner, *given: inner(*given))
    assert hexwar.load(F, [Variant("same", patches=[same])], {"rules.supply": "stock"})
