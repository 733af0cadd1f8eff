import shutil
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
from hexwar_core.gamefile.definition import STOCK_FILE
from hexwar_core.lab.odds import combat_systems, repeats
from hexwar_core.lab.odds.enumeration import Walk
from hexwar_core.lab.odds.staged_position import StagedWalk
from hexwar_core.loader.registry import Registry
from hexwar_core.match.setup import Setup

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
    found = hexwar.odds(game, position=SIDI_REZEGH)
    walk = StagedWalk(Setup.of(game, position=SIDI_REZEGH).load())
    for seed in range(250):
        state = game.position(
            SIDI_REZEGH["units"], phase="Combat", seed=seed,
            prepare=lambda table: table.__setitem__(AIR_POINTS.of("allied"), 1),
        )  # fmt: skip
        for action in SIDI_REZEGH["actions"]:
            state.apply(action)
        while state.decision != "target":
            state.apply(state.legal_actions()[0])
        seen[walk.consequence(state.game._position).result] += 1
    assert sum(found.outcomes.values()) == 1
    assert set(seen) <= set(found.outcomes)
    for result, chance in found.outcomes.items():
        assert abs(seen[result] - 250 * chance) < 3.5 * sqrt(250 * chance * (1 - chance))
    assert sum(row["chance"] for row in found.rows if row["hex_taken"]) == sum(
        chance for result, chance in found.outcomes.items() if "cleared" in result
    )
    assert any("+1 air" in line for line in found.log)


def test_the_whole_table_is_the_data_files_table():
    game = hexwar.load("crusader_scs")
    sheet, ways = game._data.sheet("combat.csv", "roll"), {n: 6 - abs(n - 7) for n in range(2, 13)}
    printed = {column: Counter() for column in sheet.headings[1:]}
    for row in sheet:
        for column, results in printed.items():
            results[row[column]] += Fraction(ways[row.integer("roll")], 36)
    assert hexwar.odds(game, table=True).table == printed


def test_a_percentile_shot_is_linear_and_breaks_even_between_notches(duel):
    found = hexwar.odds(duel, 3, 4, goal="hit", free="shift", chance=Fraction(3, 4))
    form = found.closed_forms["hit"]
    assert sympy.expand(form.pieces[1].expression) == sympy.sympify("2/5 + shift/10")
    assert (form.break_even.at, form.break_even.root) == (4, Fraction(7, 2))


def test_two_hits_at_even_chances_take_four_attempts(duel):
    chain = hexwar.odds(duel, position=DUEL, goal="cleared", repeat=True).attempts
    assert (chain.ever, chain.expected, chain.states) == (1, 4, 2)
    assert chain.formula.subs("n", 20) == 1 - Fraction(21, 2**20)
    assert chain.within[:4] == [0, Fraction(1, 4), Fraction(1, 2), Fraction(11, 16)]
    assert hexwar.odds(duel, 1, 4, goal="hit", repeat=True).attempts.expected == 5
    assert hexwar.odds(duel, 1, 9, goal="hit", repeat=True).attempts.expected is None


def test_a_chain_that_can_be_lost_gives_the_gamblers_ruin():
    half = Fraction(1, 2)
    moves = {n: {n - 1: half, n + 1: half} for n in (1, 2, 3)} | {0: {0: Fraction(1)}}
    chain = repeats.attempts(moves, 1, 4)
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


def test_the_same_fight_follows_the_games_own_table_and_its_changes(cli):
    codes = ["AR", "-", "-", "DR", "DR", "DE"]
    edits = [f"combat.csv:{roll}:2:1={code}" for roll, code in enumerate(codes, 1)]
    edits += [f"combat.csv:{roll}:1:2=-" for roll in range(1, 7)]
    cli("new", "valley")
    shutil.copy(STOCK_FILE.with_name("combat.csv"), "valley/data")
    found = hexwar.combat(hexwar.load("valley", edits))
    even = {row.ground: row.exact for row in found.same_fight if row.ratio == "2:1"}
    # Cover shifts 2:1 to 1:2, and a surrounded force that must retreat is destroyed.
    assert [each["takes_hex"] for each in even.values()] == [Fraction(1, 2), 0, Fraction(1, 2)]
    assert [each["defender_loss"] for each in even.values()] == [Fraction(1, 6), 0, Fraction(1, 2)]


def test_a_game_files_own_fight_has_like_units_at_every_ratio(cli):
    cli("new", "valley")
    game = hexwar.load("valley")
    for ratio in combat_systems.RATIOS:
        table, _ = combat_systems.stage(game, ratio)
        assert {unit.type for unit in table.units()} == {"infantry"}


def test_the_odds_of_a_recorded_attack_are_those_of_the_moves_that_were_made(duel, tmp_path):
    hexwar.play(duel, seed=1, record=tmp_path / "g.jsonl")
    found = hexwar.odds(duel, position=tmp_path / "g.jsonl", at=0, goal="defender_loss == 1")
    assert found.chance == Fraction(1, 2)
