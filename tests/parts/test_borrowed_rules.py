"""Each donor's rule is at work in each host, in the same staged position."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Variant, replace_rule, stock
from parts.hosts import FILE, C, F, R, field
from staging import offered

STOCK = "stock"
PAIRS = [(h, d) for h in (C, F, R, FILE) for d in (C, F, R, STOCK) if h != d]
each_pair = pytest.mark.parametrize(("host", "donor"), PAIRS)
ROOT = Path(hexwar.__file__).parents[1]
TABLES = {
    C: ROOT / "plugins/crusader_scs/data/combat.csv",
    F: ROOT / "plugins/falling_crescent/data/infantry_combat.csv",
    STOCK: ROOT / "hexwar_core/gamefile/stock_game/combat.csv",
}


def event(state, kind):
    return next(each for each in state.events if each.kind == kind)


def finish(state):
    while state.phase == "Trial":
        state.apply(state.legal_actions()[0])
    return state


@each_pair
def test_only_crusaders_zones_let_a_unit_go_on_for_two_more_points(host, donor):
    at = field(host, zones=donor)
    unit, enemy = at.units(at.attacker)[0], at.units(at.defender)[0]
    start = next(h for h in at.around[0].neighbours if h.distance(at.hex) == 2)
    game = at.stage({unit: start, enemy: at.hex}).game
    costs, zones = stock.mobility(game, unit), stock.zones_for(game, unit)
    assert zones == game.board.set(at.around)
    through = stock.entry(game, unit) & game.board.set([*at.around, start])
    reach = stock.past_zones(game, costs, start, 30, through, zones)
    assert (zones <= reach.hexes) == (donor == C)
    assert reach.cost(at.around[0]) == costs.cost(start, at.around[0]) + 2 * (donor == C)


@each_pair
def test_only_falling_crescents_zones_let_cavalry_ride_past_infantry(host, donor):
    at = field(host, zones=donor)
    horse, foot = at.units(at.attacker, "fast", "guns")[0], at.units(at.defender, "line")[0]
    game = at.stage({horse: at.around[0], foot: at.hex}).game
    assert bool(stock.zones_for(game, horse)) == (donor != F)


@each_pair
def test_guns_have_no_zone_in_the_russo_turkish_war(host, donor):
    at = field(host, zones=donor)
    gun = at.units(at.defender, "guns")[0]
    game = at.stage({gun: at.hex}).game
    has_zone = {R: False, C: stock.printed_attack(game, gun) > 0}.get(donor, True)
    assert bool(stock.zones_against(game, at.attacker)) == has_zone


@pytest.mark.parametrize(("host", "donor"), [pair for pair in PAIRS if pair[1] != R])
def test_an_attack_is_read_on_the_donors_table(host, donor):
    at = field(host, combat=donor)
    places = {at.units(at.attacker)[0]: at.around[0], at.units(at.defender)[0]: at.hex}
    state = finish(at.fight(places, dice=[4]))
    read = event(state, "result")
    roll = 4 + sum(int(part.split()[0]) for part in read.facts["modifiers"].split(", ")[1:])
    with TABLES[donor].open(encoding="utf-8") as file:
        rows = {int(row["roll"]): row for row in csv.DictReader(file)}
    assert read.facts["result"] == rows[roll][read.facts["column"]]
    assert read.rule.startswith(f"{donor}/")


@pytest.mark.parametrize("host", [C, F, FILE])
def test_under_the_russo_turkish_wars_fire_the_defender_shoots_first(host):
    at = field(host, combat=R)
    unit, enemy = at.units(at.attacker)[0], at.units(at.defender)[0]
    state = at.fight({unit: at.around[0], enemy: at.hex}, chance="manual")
    defence = stock.defence_total(state.game, stock.combat_for(state.game, [at.hex], [unit]))
    state.apply(next(a for a in state.legal_actions() if a.argument.startswith("40")))
    fired = event(state, "fired")
    assert (fired.facts["side"], fired.rule) == (at.defender, "rtw/15.3")
    assert fired.facts["loss"] == -(-4 * defence // 10)


@each_pair
def test_the_option_combat_shift_reaches_a_borrowed_system(host, donor):
    def expected_loss(shift):
        game = hexwar.load(
            field(host).game._source, options={"rules.combat": donor, "combat.shift": shift}
        )
        _, results = game.odds(8, 4)
        return results

    assert expected_loss(-2) != expected_loss(0) != expected_loss(2)


@each_pair
def test_only_crusaders_losses_start_with_the_strongest_and_are_spread(host, donor):
    at = field(host, losses=donor)
    units = at.units(at.defender)
    strong, weak = units[0], min(units, key=lambda unit: unit.strength(unit.steps))
    state = at.stage(
        {strong: at.hex, weak: at.hex}, lambda game: stock.lose_steps(game, [strong, weak], 1)
    )
    if donor == C:
        assert state.game.steps(strong) == strong.steps - 1 and state.phase != "Trial"
    else:
        assert offered(state, "lose") == {strong.id, weak.id}
        assert state.view(at.defender).context == {"steps": 1}


def ringed(at, variants=()):
    """One defender between two attackers, whose zones cover every way out."""
    first, second = at.units(at.attacker)[:2]
    unit = at.units(at.defender)[0]
    places = {first: at.around[0], second: at.opposite(at.around[0]), unit: at.hex}
    return unit, at.stage(places, lambda game: stock.retreat_force(game, [unit], 1))


@each_pair
def test_a_ring_of_zones_costs_a_step_or_the_unit_or_nothing(host, donor):
    unit, state = ringed(at := field(host, retreat=donor))
    game = finish(state).game
    lost = {C: 1, R: 0}.get(donor, unit.steps)
    assert game.where(unit) != at.hex
    assert game.on_map(unit) * game.steps(unit) == unit.steps - lost
    assert any(str(each.rule).startswith(f"{donor}/") for each in state.events)


@each_pair
def test_a_stack_retreats_together_or_singly(host, donor):
    at = field(host, retreat=donor)
    stack = at.units(at.defender)[:2]
    state = at.stage(dict.fromkeys(stack, at.hex), lambda g: stock.retreat_force(g, stack, 1))
    assert (state.decision == "retreat length") == (donor == C)
    if donor == C:
        state.apply("trade 0")
    context = state.view(at.defender).context
    assert (state.decision, set(context)) == ("retreat", {"units", "origin", "hexes"})
    assert len(context["units"]) == (2 if donor in (C, R) else 1)


@replace_rule(stock.roll_result)
async def two_hexes_back(game, combat):
    return stock.Outcome("DR2", defender=stock.Fate(retreat=2))


DRIVEN_BACK = Variant("driven back", patches=[two_hexes_back])


@each_pair
@pytest.mark.parametrize("is_fast", [False, True])
def test_who_may_advance_a_second_hex(host, donor, is_fast):
    at = field(host, [DRIVEN_BACK], advance=donor)
    unit = at.units(at.attacker, "fast", "guns")[0] if is_fast else at.units(at.attacker)[0]
    state = at.fight({unit: at.around[0], at.units(at.defender)[0]: at.hex})
    while state.decision != "advance":
        state.apply(state.legal_actions()[0])
    assert state.view(at.attacker).context == {"target": at.hex}
    state.apply(f"select {unit}")
    assert (state.decision == "advance further") == (donor == F or (donor == C and is_fast))


def test_a_local_rule_holds_under_a_borrowed_part():
    """1.4e: Crusader's fixed guns are destroyed if they must retreat, whoever's retreat it is."""
    at = field(C, retreat=R)
    gun = next(u for u in at.game.units if not u.move and not u.moving_move and u.side == "axis")
    state = at.stage({gun: at.hex}, lambda game: stock.retreat_force(game, [gun], 1))
    assert event(state, "eliminated").rule == "1.4e"


@each_pair
def test_a_forecast_adds_up_and_changes_nothing(host, donor):
    at = field(host, combat=donor)
    unit, enemy = at.units(at.attacker)[0], at.units(at.defender)[0]
    state = at.stage({unit: at.around[0], enemy: at.hex})
    before = state.digest()
    found = stock.forecast(state.game, stock.combat_for(state.game, [at.hex], [unit]))
    assert sum(found.values()) == 1 and len(found) > 1 and state.digest() == before


def test_a_forecast_has_the_tables_exact_chances():
    at = field(FILE, combat=STOCK)
    unit, enemy = at.game.unit("r1"), at.game.unit("b2")
    game = at.stage({unit: at.around[0], enemy: at.hex}).game
    found = stock.forecast(game, stock.combat_for(game, [at.hex], [unit]))
    sixths = {"AR": 1, "A1/D1": 1, "DR": 2, "D1R": 2}  # the 2:1 column
    assert {o.code: p for o, p in found.items()} == {k: Fraction(n, 6) for k, n in sixths.items()}
