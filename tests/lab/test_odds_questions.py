"""`odds` and `combat` answer the question that was asked, or refuse it."""

from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import hexwar_core as hexwar

ATTACK = {
    "phase": "Combat",
    "units": {"18-NZ": "27.22", "1-155-Inf": "27.23"},
    "actions": ["target 27.23"],
}


@pytest.fixture(scope="module")
def crusader():
    return hexwar.load("crusader_scs")


@pytest.fixture
def classic(cli):
    """Gives a classic game whose table has these six results on every column."""

    def write(*results):
        cli("new", "valley")
        table, file = Path("valley/data/combat.csv"), Path("valley/data/game.toml")
        rows = [f"{roll},{result},{result}" for roll, result in enumerate(results, 1)]
        table.write_text("\n".join(["roll,1:1,2:1", *rows]))
        own = '[combat]\nresults = { REPULSE = "AR" }'
        file.write_text(file.read_text().replace("[combat]", own))
        return hexwar.load("valley")

    return write


def test_a_formula_is_undefined_where_it_was_not_derived(crusader):
    found = hexwar.odds(crusader, 10, 4, goal="r", free="roll", over=range(5))
    printed = sympy.sympify(found.to_dict()["closed_forms"]["r"]["formula"])
    for formula in (found.closed_forms["r"].formula, printed):
        assert formula.subs("roll", 0) == found.chance
        assert all(formula.subs("roll", value) is sympy.nan for value in (-1, 5, 15, 2.5))


def test_no_break_even_point_is_claimed_at_the_edge_of_the_range(duel):
    # The shot hits 50% of the time, and ten points more for each notch.
    def point(over):
        found = hexwar.odds(duel, 4, 4, goal="hit", free="shift", over=over, chance=Fraction(7, 10))
        return found.closed_forms["hit"].break_even.at

    assert [point(over) for over in (range(6), range(4, 9), range(-3, 1))] == [2, None, None]


@pytest.mark.parametrize("kind", [float, Decimal, str])
def test_decimals_are_read_as_the_command_reads_them(cli, crusader, kind):
    flags = ["--attack", "7.5", "--defend", "2.5", "--shift", -1, "--roll", 1, "--chance", "0.9"]
    printed = cli("odds", "crusader_scs", *flags, "--goal", "D", "--free", "roll", "--json").json
    attack, defend, shift, roll, chance = map(kind, ("7.5", "2.5", "-1", "1", "0.9"))
    found = hexwar.odds(
        crusader, attack, defend, shift, roll=roll, goal="D", free="roll", chance=chance
    )
    assert found.to_dict() == printed
    assert found.closed_forms["D"].break_even.chance == Fraction(9, 10)


@pytest.mark.parametrize(
    "wrong",
    [
        {"attack": float("nan")},
        {"attack": True},
        {"defend": [4]},
        {"shift": 0.5},
        {"roll": None},
        {"chance": "most"},
        {"over": (0, 5)},
        {"goal": 5},
    ],
    ids=str,
)
def test_an_argument_of_the_wrong_kind_is_named(duel, wrong):
    with pytest.raises(hexwar.HexwarError, match=next(iter(wrong))):
        hexwar.odds(duel, **{"attack": 4, "defend": 4, "free": "shift"} | wrong)


@pytest.mark.parametrize(
    ("game", "asked"),
    [
        ("crusader_scs", {"attack": 10, "defend": 4, "goal": "r", "free": "attack"}),
        ("crusader_scs", {"attack": 1, "defend": 3, "goal": "*r*"}),
        ("crusader_scs", {"position": ATTACK, "goal": "loses"}),
        ("falling_crescent", {"attack": 4, "defend": 4, "goal": "R"}),
        ("rtw", {"attack": 4, "defend": 2, "goal": "2"}),
    ],
)
def test_a_goal_that_would_count_either_forces_losses_is_refused(game, asked):
    with pytest.raises(hexwar.HexwarError, match="defender:"):
        hexwar.odds(game, **asked)


def test_the_defenders_retreats_grow_with_the_attack(crusader):
    found = hexwar.odds(crusader, 10, 4, goal="defender:r", free="attack")
    chances = [found.closed_forms["defender:r"].formula.subs("attack", n) for n in range(1, 21)]
    assert chances == sorted(chances) and chances[0] < chances[-1]


@pytest.mark.parametrize(
    ("results", "defender", "attacker", "either"),
    [
        (("AR", "A1R/D1", "DR2", "A1/DR", "DE", "-"), 2, 2, 4),
        (("1R/-", "-/1R", "1/R", "E/0", "1/1", "-"), 2, 1, 3),
        (("REPULSE", "DR", "DE", "EX", "-", "-"), 1, 0, 2),
    ],
)
def test_a_goal_picks_a_forces_part_of_a_game_files_codes(
    classic, results, defender, attacker, either
):
    game = classic(*results)
    for role, faces in {"defender": defender, "attacker": attacker, "either": either}.items():
        if faces:
            assert hexwar.odds(game, 1, 1, goal=f"{role}:R").chance == Fraction(faces, 6)
    with pytest.raises(hexwar.HexwarError, match="defender:R"):
        hexwar.odds(game, 1, 1, goal="R")


def test_in_a_position_the_attacker_is_the_side_that_moves(crusader):
    def chance(goal):
        return hexwar.odds(crusader, position=ATTACK, goal=goal).chance

    assert chance("attacker:loses") == chance("allied loses")
    assert chance("defender:loses") == chance("axis loses") != chance("allied loses")


def test_a_number_in_a_goal_matches_whole():
    found = hexwar.odds("crusader_blocks", 11, 1, goal="1 flag")
    assert found.chance == found.outcomes["1 flag"] and "11 flags" in found.outcomes


@pytest.mark.parametrize("goals", [["retreat"], ["D2", "retreat"], [""]])
def test_a_goal_that_matches_no_result_is_refused_with_the_results(crusader, goals):
    with pytest.raises(hexwar.HexwarError, match="D2r1"):
        hexwar.odds(crusader, 10, 4, goal=goals)


def test_a_result_of_another_column_has_no_chance(crusader):
    assert hexwar.odds(crusader, 1, 3, goal="D4r5").chance == 0


def test_a_table_tells_apart_shifts_that_share_a_heading():
    table = hexwar.odds("rtw", 8, 4, table=True).table
    assert hexwar.odds("rtw", 8, 4).outcomes in table.values()


@pytest.mark.parametrize("command", [["combat"], ["odds", "--attack", 4, "--defend", 4]])
def test_the_changes_in_force_head_the_output_and_the_page(cli, duel, command):
    Path("my_data").mkdir()
    counters = Path(duel).with_name("duel_data") / "counters.csv"
    Path("my_data/counters.csv").write_bytes(counters.read_bytes())
    changes = ["--variant", "nothing", "--set", "turns.delta=1", "--data", "my_data"]
    first_line = cli(*command, duel, *changes, "--html", "page.html").out.splitlines()[0]
    heading = Path("page.html").read_text(encoding="utf-8").partition("<h1")[2].partition("</h1")[0]
    for top in (first_line, heading):
        assert all(name in top for name in ("nothing", "turns.delta=1", "my_data"))


def test_combat_tells_a_game_from_its_variant(duel):
    found = hexwar.combat([duel, hexwar.load(duel, "nothing")])
    assert len({row.game for row in found.rows}) == 2
    assert found.command == ""
