"""Choices that a code variant adds, which no hint describes."""

from collections import Counter
from fractions import Fraction

import pytest

import hexwar_core as hexwar
from hexwar_core.api import (
    DONE,
    EventType,
    Marker,
    Modifier,
    Var,
    Verb,
    stock,
    wrap_rule,
)
from toys import RACE

from .kit import CLASSIC, HEAD, army, attacked, counters, player_turn

BOLD, PLAN, DIG = Verb("bold"), Verb("plan"), Verb("dig", "unit")
IS_BOLD, PLANNED, DUG = Var("is_bold", False, "phase"), Var("planned", 0), Marker("dug")
OFFERED = EventType("offered", "{taken} {worth}")

FIELD = (
    '[stacking]\nlimit = 2\n[[victory.objective]]\nwhere = "0503 0507"\npoints = 3',
    {
        "head": HEAD.format(turns=8),
        "table": CLASSIC,
        "counters": counters(**army("red", 9), **army("blue", 9)),
    },
)


@pytest.fixture(params=["crusader_scs", "game file"])
def load(request, sandbox):
    """Gives a game with a variant, and the scenario and seeds that meet enough offers."""

    def with_variant(*patches):
        declares = [BOLD, PLAN, DIG, DUG]
        variant = hexwar.Variant("new", "", patches=patches, declares=declares)
        if request.param == "game file":
            return sandbox(FIELD[0], variants=[variant], **FIELD[1]), None, range(4)
        return hexwar.load("crusader_scs", [variant]), "small", range(3)

    return with_variant


def offers(game, scenario, seeds):
    """How often an offer of each worth was taken, and how often it was made."""
    taken, made = Counter(), Counter()
    for seed in seeds:
        for event in hexwar.play(game, scenario, seed).state.events:
            if event.kind == "offered":
                made[event.facts["worth"]] += 1
                taken[event.facts["worth"]] += event.facts["taken"]
    return taken, made


def bold_attack(columns, order):
    """Before each attack its side may be bold, which shifts it by `columns(combat)`."""

    @wrap_rule(stock.fight)
    async def ask(inner, game, combat):
        choice = await game.choose(combat.side, "boldness", lambda: order)
        game[IS_BOLD] = choice.verb is BOLD
        game.emit(OFFERED, None, taken=choice.verb is BOLD, worth=columns(combat))
        await inner(game, combat)
        game[IS_BOLD] = False

    @wrap_rule(stock.shifts)
    def shift(inner, game, combat):
        return [*inner(game, combat), Modifier(columns(combat) * game[IS_BOLD], "bold", None)]

    return ask, shift


@pytest.mark.parametrize("order", [[DONE, BOLD], [BOLD, DONE]], ids=["last", "first"])
@pytest.mark.parametrize(("columns", "least", "most"), [(3, 0.9, 1), (-3, 0, 0.05)])
def test_it_takes_three_columns_and_refuses_to_lose_them(load, order, columns, least, most):
    taken, made = offers(*load(*bold_attack(lambda combat: columns, order)))
    assert made[columns] >= 15
    assert least <= taken[columns] / made[columns] <= most


def test_it_judges_a_choice_that_helps_only_on_some_hexes(load):
    taken, made = offers(*load(*bold_attack(lambda c: 3 if c.target.row % 2 else -3, [BOLD, DONE])))
    assert min(made[3], made[-3]) >= 5
    assert taken[3] / made[3] >= 0.6 and taken[-3] / made[-3] <= 0.15


@pytest.mark.parametrize("order", [[DONE, BOLD], [BOLD, DONE]], ids=["last", "first"])
def test_a_choice_inside_the_roll_does_not_frighten_it_off_attacking(load, order):
    @wrap_rule(stock.roll_dice)
    async def ask(inner, game, table, column, shifts, modifiers, combat):
        is_bold = (await game.choose(combat.side, "boldness", lambda: order)).verb is BOLD
        game.emit(OFFERED, None, taken=is_bold, worth=-3)
        shifts = [*shifts, Modifier(-3 * is_bold, "bold", None)]
        return await inner(game, table, column, shifts, modifiers, combat)

    taken, made = offers(*load(ask))
    assert made[-3] >= 15 and taken[-3] / made[-3] <= 0.05


@pytest.mark.parametrize(("columns", "least", "most"), [(3, 0.75, 1), (-3, 0, 0.25)])
def test_it_judges_a_choice_that_pays_next_turn(load, columns, least, most):
    asked = Var("asked", False, "turn")

    @wrap_rule(stock.attack)
    async def ask(inner, game):
        side = game.side
        if not game[asked.of(side)] and game.turn < game.scenario.last_turn:
            game[asked.of(side)] = True
            choice = await game.choose(side, "planning", lambda: [PLAN, DONE])
            game.emit(OFFERED, None, taken=choice.verb is PLAN, worth=columns)
            if choice.verb is PLAN:
                game[PLANNED.of(side)] |= 1 << game.turn + 1
            return True
        return await inner(game)

    @wrap_rule(stock.shifts)
    def shift(inner, game, combat):
        is_planned = game[PLANNED.of(combat.side)] >> game.turn & 1
        return [*inner(game, combat), Modifier(columns * is_planned, "planned", None)]

    game, scenario, seeds = load(ask, shift)
    taken, made = offers(game, scenario, seeds[:2])
    assert least <= taken[columns] / made[columns] <= most


def digging(factor):
    """A unit may dig in and not move. Its defence is then multiplied, until it moves."""

    @wrap_rule(stock.mover_offers)
    def offer(inner, game):
        return [*inner(game), DIG.among(stock.movers(game) - game.marked(DUG))]

    @wrap_rule(stock.give_order)
    async def dig(inner, game, choice):
        if choice.verb is DIG:
            game.mark(choice.argument, stock.SELECTED)
            game.emit(OFFERED, None, taken=True, worth=factor)
        if choice.argument is not None:
            game.mark(choice.argument, DUG, choice.verb is DIG)
        return await inner(game, choice)

    @wrap_rule(stock.defence_strength)
    def cover(inner, game, unit, combat):
        return inner(game, unit, combat) * (factor if game.has(unit, DUG) else 1)

    return offer, dig, cover


def test_it_digs_in_if_that_helps_and_not_if_it_harms(load):
    game, scenario, seeds = load(*digging(2))
    assert offers(game, scenario, seeds[:2])[0][2] >= 4
    game, scenario, seeds = load(*digging(Fraction(1, 2)))
    assert not offers(game, scenario, seeds[:2])[0]


def test_an_option_and_a_patch_that_do_the_same_give_the_same_games():
    @wrap_rule("scs.table")
    async def two_columns_left(inner, game, column, shifts, *rest):
        return await inner(game, column, [*shifts, Modifier(-2, "house rule", None)], *rest)

    patched = hexwar.load("crusader_scs", [hexwar.Variant("left", "", patches=[two_columns_left])])
    games = hexwar.load("crusader_scs", options={"combat.shift": -2}), patched
    for seed in range(4):
        assert len({hexwar.play(game, "small", seed).digest for game in games}) == 1


@pytest.mark.parametrize("donor", ["falling_crescent", "rtw"])
def test_it_plans_with_a_borrowed_table(sandbox, donor):
    """At home every attack destroys the attacker, so only the donor's table makes one worth it."""
    table, units = "roll,1:1,2:1\n1-10,AE,AE\n", {"r1": "0302", "r2": "0303", "tank": "0304"}
    for options, attacks in (({}, False), ({"rules.combat": donor}, True)):
        game = sandbox(
            '[victory]\nlosses = 0\n[[victory.objective]]\nwhere = "0504"',
            table=table,
            options=options,
        )
        state = game.position(units | {"b2": "0504"}, turn=3)
        assert bool(attacked(player_turn(game, state))) == attacks


def test_a_game_written_from_scratch_is_not_played_at_random():
    """A dash averages two and a half hexes and a walk one, so a player that tries them dashes."""
    game = hexwar.load(RACE)
    results = [hexwar.play(game, seed=n, bots={"tortoise": "random"}).winner for n in range(40)]
    assert results.count("hare") >= 25 > 12 >= results.count("tortoise")
