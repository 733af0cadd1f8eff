from collections import Counter
from fractions import Fraction
from math import comb, sqrt
from random import Random

import pytest
import sympy

import hexwar_core as hexwar
from hexwar_core.api import D6, Var, dice, rule
from hexwar_core.engine.actions import Actions
from hexwar_core.engine.odds import outcomes
from hexwar_core.engine.requests import Roll
from hexwar_core.engine.rules import rule_info
from hexwar_core.lab.odds import combat_systems, formulas
from hexwar_core.lab.odds.enumeration import Walk
from hexwar_core.lab.odds.staged_position import StagedWalk
from hexwar_core.loader.registry import Registry

D20, D100 = dice(1, 20), dice(1, 100)
DUEL = {"phase": "Combat", "units": {"R": "0202", "B": "0302"}, "actions": ["target 0302"]}
SIDI_REZEGH = {
    "phase": "Combat",
    "units": {"18-NZ": "27.22", "19-NZ": "27.22", "1-155-Inf": "27.23", "2-155-Inf": "27.23 DG"},
    "variables": {"air": {"allied": 1}},
    "actions": ["target 27.23", "join 18-NZ", "join 19-NZ", "air 1"],
}
TALLY, LIMIT = Var("tally", 0), Var("limit", 0)


@rule("a", "Every use of a number")
async def fussy(game, bonus):
    first, second = await game.roll(D20, "a"), await game.roll(D20, "b")
    if not isinstance(first, int) or Fraction(3, 2) * first - bonus >= second or first in (2, 3):
        return f"{first // 5:02}"
    return "abc"[second % 3] + {True: "x", False: "y"}[max(first, 7) == 7]


@rule("b", "Reads one variable and writes another")
async def count(game):
    if await game.roll(D6, "c") > game[LIMIT]:
        game[TALLY] += 1


@rule("c", "Changes its argument")
async def note(game, found):
    found.append(await game.roll(D6, "d") > 4)


@rule("d", "Nests the others")
async def twice(game):
    await count(game)
    game[LIMIT] += 2
    await count(game)


async def tangle(game):
    found = []
    await twice(game)
    await note(game, found)
    await count(game)
    return game[TALLY], game[LIMIT], *found


@pytest.fixture
def walk(duel):
    game = hexwar.load(duel)
    game._ledger += map(rule_info, (fussy, count, note, twice))
    return Walk(game, game.scenario())


@pytest.mark.parametrize("procedure", [lambda game: fussy(game, 4), tangle])
def test_merging_gives_the_same_odds_as_listing_every_roll(walk, duel, procedure):
    found = Counter()
    for value, _, chance in walk.endings(walk.blank, procedure):
        found[value] += chance
    game = hexwar.load(duel)
    assert found == outcomes(game._blank(game.scenario(), 1), procedure)


def test_eight_percentile_shots_are_walked_in_256_ways(walk):
    async def volley(game):
        return sum([await game.roll(D100, "shot") + 10 <= 45 for _ in range(8)])

    found = {value: chance for value, _, chance in walk.endings(walk.blank, volley)}
    hit = Fraction(35, 100)
    assert found == {k: comb(8, k) * hit**k * (1 - hit) ** (8 - k) for k in range(9)}
    assert walk._ways == 256


def test_combat_gives_the_binomial_figures(hexwar_says, duel):
    rows = {row["ratio"]: row for row in hexwar_says("combat", duel, "--json")["rows"]}
    assert list(rows) == ["1:2", "1:1", "2:1", "3:1", "4:1", "5:1"]
    # Four even blows: none lands 1 time in 16, one 4 times, and two or more 11 times.
    assert rows["2:1"]["exact"] == {
        "attacker_loss": "0/1",
        "defender_loss": "13/16",
        "takes_hex": "11/16",
    }
    assert rows["2:1"]["defender_spread"] == pytest.approx(sqrt(12 / 16 - (13 / 16) ** 2))
    assert "from 2:1 in duel" in hexwar.combat(duel).to_html()


def fight_once(game, ratio, rng):
    """The engagement played straight through with real dice, as no walk does."""
    table, engagement = combat_systems.stage(game, ratio)
    defenders = [unit for unit in table.units() if unit.side != engagement.attacker]
    full = sum(unit.strength(table.steps(unit)) for unit in defenders)
    for step in engagement.steps:
        steps, reply = step(table).__await__(), None
        try:
            while request := steps.send(reply):
                if isinstance(request, Roll):
                    reply = request.dice.pick(rng.getrandbits(64))
                    continue
                legal = Actions(game._book, request.offers())
                given = engagement.answer and engagement.answer(table, request.kind, legal)
                reply = game.action(str(given or legal[0]))
        except StopIteration:
            pass
    return 1 - sum(u.strength(table.steps(u)) for u in defenders if table.on_map(u)) / full


@pytest.mark.parametrize("name", [d.name for d in Registry().installed() if d.reference])
def test_each_games_exact_loss_agrees_with_real_dice(name):
    game, rng, ratio = hexwar.load(name), Random(1), Fraction(2)
    exact, played = (
        combat_systems.fight(game, ratio),
        [fight_once(game, ratio, rng) for _ in range(200)],
    )
    assert abs(sum(played) / 200 - exact.defender_loss) < 3.5 * exact.defender_spread / sqrt(200)


def test_a_staged_positions_odds_agree_with_the_frequencies_in_real_play():
    from crusader_scs.air import AIR_POINTS

    game, seen = hexwar.load("crusader_scs"), Counter()
    found, walk = hexwar.odds(game, position=SIDI_REZEGH), StagedWalk(game, SIDI_REZEGH)
    for seed in range(250):
        state = game.position(
            SIDI_REZEGH["units"], phase="Combat", seed=seed,
            prepare=lambda table: table.__setitem__(AIR_POINTS.of("allied"), 1),
        )  # fmt: skip
        for action in SIDI_REZEGH["actions"]:
            state.apply(action)
        while state.decision != "target":
            state.apply(state.legal_actions()[0])
        seen[walk.describe(state.game._position)] += 1
    assert sum(found.outcomes.values()) == 1
    assert set(seen) <= set(found.outcomes)
    for result, chance in found.outcomes.items():
        assert abs(seen[result] - 250 * chance) < 3.5 * sqrt(250 * chance * (1 - chance))
    assert any("+1 air" in line for line in found.log)


def test_the_whole_table_is_the_data_files_table():
    game = hexwar.load("crusader_scs")
    sheet, ways = game._data.sheet("combat.csv", "roll"), {n: 6 - abs(n - 7) for n in range(2, 13)}
    printed = {column: Counter() for column in sheet.headings[1:]}
    for row in sheet:
        for column, results in printed.items():
            results[row[column]] += Fraction(ways[row.integer("roll")], 36)
    assert hexwar.odds(game, table=True).table == printed


@pytest.mark.parametrize("free", ["shift", "roll"])
def test_closed_forms_equal_the_walked_odds(free):
    game, goal = hexwar.load("crusader_scs"), "defender:r"
    formula = hexwar.odds(game, 6, 3, goal=goal, free=free).closed_forms[goal].formula
    for value in (-2, 1, 3):
        chance = hexwar.odds(game, 6, 3, goal=goal, **{free: value}).chance
        assert formula.subs(free, value) == chance


def test_a_percentile_shot_is_linear_and_breaks_even_between_notches(duel):
    found = hexwar.odds(duel, 3, 4, goal="hit", free="shift", chance=Fraction(3, 4))
    form = found.closed_forms["hit"]
    assert sympy.expand(form.pieces[1].expression) == sympy.sympify("2/5 + shift/10")
    assert (form.break_even.at, form.break_even.root) == (4, Fraction(7, 2))


def test_forms_that_are_found_hold_beyond_the_points_that_they_were_found_from():
    def two_hits(n):
        return 1 - Fraction(2, 3) ** n - n * Fraction(1, 3) * Fraction(2, 3) ** (n - 1)

    (piece,) = formulas.closed_form({n: two_hits(n) for n in range(1, 10)}, "n", 1).pieces
    assert piece.expression.subs("n", 30) == two_hits(30)


def test_pieces_are_exact_for_any_table():
    rng = Random(5)
    for _ in range(8):
        chances = {n: Fraction(rng.choice((0, 0, 1, 2, 4)), 4) for n in range(-4, 6)}
        formula = formulas.closed_form(chances, "m", 1).formula
        assert {n: formula.subs("m", n) for n in chances} == chances


def test_two_hits_at_even_chances_take_four_attempts(duel):
    chain = hexwar.odds(duel, position=DUEL, goal="cleared", repeat=True).attempts
    assert (chain.ever, chain.expected, chain.states) == (1, 4, 2)
    assert chain.within[:4] == [0, Fraction(1, 4), Fraction(1, 2), Fraction(11, 16)]
    assert hexwar.odds(duel, 1, 4, goal="hit", repeat=True).attempts.expected == 5
    assert hexwar.odds(duel, 1, 9, goal="hit", repeat=True).attempts.expected is None


def test_a_chain_that_can_be_lost_gives_the_gamblers_ruin():
    half = Fraction(1, 2)
    moves = {n: {n - 1: half, n + 1: half} for n in (1, 2, 3)} | {0: {0: Fraction(1)}}
    chain = formulas.attempts(moves, 1, 4)
    assert (chain.ever, chain.expected) == (Fraction(1, 4), Fraction(4**2 - 1**2, 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('actions = ["target 0101"]', "not legal"),
        ('actions = ["shoot 0302"]', "shoot"),
        ("actions = []", "no die is rolled"),
        ('acton = ["end"]', 'Did you mean "actions"'),
        ("variables = { air = 1 }", 'Unknown variable "air"'),
    ],
)
def test_a_bad_position_names_its_file_and_fault(hexwar_says, duel, tmp_path, text, message):
    (file := tmp_path / "p.toml").write_text(f'{text}\n[units]\nR = "0202"\nB = "0302"\n')
    said = hexwar_says("odds", duel, "--position", file, status=2)
    assert said.startswith(str(file))
    assert message in said


def test_bare_odds_print_only_the_column_and_fractions(hexwar_says, duel):
    found = hexwar_says("odds", duel, "--attack", 5, "--defend", 4, "--shift", 1, "--json")
    assert found == {"column": "70%", "outcomes": {"hit": "7/10", "miss": "3/10"}}
