import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.lab.experiments.jitter import jittered
from hexwar_core.lab.stats.differences import Difference, confirmations
from hexwar_core.lab.stats.samples import estimate
from hexwar_core.loader.registry import Registry


def rows_of(found, variant):
    return {row.metric: row for row in found.rows if row.variant == variant}


@pytest.fixture(scope="module")
def found(duel):
    variants = ["nothing", "unused=true", "bonus=1", "combat.shift=1", "zoc.kind=none"]
    return hexwar.compare(duel, variants, 400, workers=1)


@pytest.fixture
def other_game(duel, tmp_path):
    """The same rules under another name, with no `combat.shift`."""
    text = (
        Path(duel)
        .read_text()
        .replace('name="duel",\n        title', 'name="other",\n        title')
    )
    text = text.replace("    combat: CombatOptions = CombatOptions()\n", "")
    (tmp_path / "other.py").write_text(text.replace(" + game.options.combat.shift", ""))
    shutil.copytree(Path(duel).parent / "duel_data", tmp_path / "duel_data")
    return tmp_path / "other.py"


@pytest.mark.parametrize("variant", ["nothing", "unused=true"])
def test_a_variant_that_changes_nothing_gives_exactly_zero(found, variant):
    rows = rows_of(found, variant).values()
    assert {(row.difference, row.verdict) for row in rows} == {(0, "unclear")}
    assert next(arm.changed for arm in found.arms if arm.variant == variant) == 0


def test_known_effects_are_found_and_covered(found):
    bonus, shift = rows_of(found, "bonus=1"), rows_of(found, "combat.shift=1")
    # A point turns the six ties of two dice into wins, and a notch adds one face that hits.
    for row in (bonus["win_rate.red"], shift["attack_success"]):
        assert row.verdict == "higher"
        assert row.low < 1 / 6 < row.high
    assert bonus["win_rate.blue"].verdict == "lower"
    assert (bonus["margin"].difference, shift["margin"].difference) == (1, 0)


def test_intervals_widen_with_the_number_of_verdicts(found, duel):
    alone = rows_of(hexwar.compare(duel, "bonus=1", 400, workers=1), "bonus=1")["win_rate.red"]
    among = rows_of(found, "bonus=1")["win_rate.red"]
    # The normal quantiles for 0.005 shared among 36 rows, and for 0.01 among 9.
    assert (among.high - among.low) / (alone.high - alone.low) == pytest.approx(3.810 / 3.261, 1e-3)


def test_a_variants_uses_count_effects_and_options_read(found):
    arms = {arm.variant: arm for arm in found.arms}
    assert [arms[v].fired for v in ("nothing", "bonus=1", "combat.shift=1")] == [0, 1, 2]
    assert (arms["unused=true"].fired, arms["unused=true"].changed) == (None, 0)
    assert (arms["bonus=1"].changed, sum(arms["baseline"].levels.values())) == (1, 400)


def test_the_known_win_rate_is_covered(duel):
    batch = hexwar.simulate(duel, 4000, workers=1)
    parts = [batch.rows[start : start + 40] for start in range(0, 4000, 40)]
    for name, truth in (("win_rate.red", 15 / 36), ("attack_success", 1 / 2)):
        covered = sum(e.low <= truth <= e.high for e in (estimate(name, part) for part in parts))
        # Fewer than 89 of 100 would happen by chance 4 times in 1,000.
        assert covered >= 89
    assert hexwar.play(duel, seed=batch.rows[7]["seed"]).digest == batch.rows[7]["digest"]


def test_several_games_share_a_table_and_an_option_may_not_apply(hexwar_says, duel, other_game):
    words = ["--variant", "combat.shift=2", "--variant", "nothing", "-n", 60, "--workers", 1]
    rows = hexwar_says("compare", duel, other_game, *words, "--json")["rows"]
    success = {
        (r["game"], r["variant"]): r["verdict"] for r in rows if r["metric"] == "attack_success"
    }
    assert success == {
        ("duel", "combat.shift=2"): "higher",
        ("duel", "nothing"): "unclear",
        ("other", "combat.shift=2"): "not applicable",
        ("other", "nothing"): "not applicable",
    }


def test_the_reported_command_gives_the_same_result(hexwar_says, duel):
    words = ["--variant", "bonus=1,combat.shift=1", "--set", "head_start=1", "--bot", "red=random"]
    first = hexwar_says(
        "compare", duel, *words, "--base", "nothing", "-n", 30, "--seed", 5, "--json"
    )
    assert hexwar_says(*shlex.split(first["command"])[1:], "--workers", 1, "--json") == first
    assert first["bots"] == {"duel": {"red": "random", "blue": "heuristic"}}


def test_a_loaded_game_keeps_its_own_options_in_every_arm(duel):
    game = hexwar.load(duel, options={"head_start": 10})
    row = rows_of(hexwar.compare(game, [{"bonus": 20}], 20, workers=1), "bonus=20")["win_rate.red"]
    assert (row.baseline, row.value) == (0, 1)


def test_precision_stops_at_the_first_look_that_is_narrow_enough(duel):
    remarks = []
    found = hexwar.compare(duel, "bonus=1", precision=0.03, workers=1, notify=remarks.append)
    (answer,) = found.primary
    # 11 pairs in 36 gain half a win, so the variance is 0.053, and about 280 pairs are enough.
    assert 0.027 < (answer.high - answer.low) / 2 <= 0.03 and 230 < found.n < 350
    assert "50" in remarks[0]
    short = hexwar.compare(duel, "bonus=1", 60, precision=0.01, workers=1)
    assert short.n == 60 and "precision" in short.notes[0]


def test_a_users_metric_gets_a_row(hexwar_says, duel, tmp_path):
    (tmp_path / "mine.py").write_text(
        "def wiped_out(state):\n    return any(e.kind == 'eliminated' for e in state.events)\n"
        "def broken(state):\n    return 'many'\n"
    )
    words = ["compare", duel, "--variant", "combat.shift=3", "-n", 50, "--workers", 2, "--metric"]
    row = hexwar_says(*words, f"{tmp_path}/mine.py:wiped_out", "--json")["rows"][-1]
    assert (row["metric"], row["value"], row["verdict"]) == ("wiped_out", 1, "higher")
    assert "'many'" in hexwar_says(*words, f"{tmp_path}/mine.py:broken", status=2)
    assert "wiped_out" in hexwar_says(*words, f"{tmp_path}/mine.py:wiped", status=2)


def test_jitter_changes_only_reconstructed_values_within_a_fifth(duel):
    game = hexwar.load(duel)
    draws = [hexwar.load(duel, [v]) for n in range(30) if (v := jittered([game], n))]
    blue = [draw.unit("B").attack for draw in draws]
    assert {draw.unit("C").attack for draw in draws} == {30}
    assert 24 <= min(blue) < 28 < 32 < max(blue) <= 36


def test_jitter_leaves_a_variants_own_edit_and_repeats_the_finding(duel, tmp_path):
    edit = '[[edit]]\nfile = "counters.csv"\nrow = "R"\nset = { attack = 6 }\n'
    (tmp_path / "strong.toml").write_text(edit)
    found = hexwar.compare(
        duel, tmp_path / "strong.toml", 60, jitter=2, confirm_with=["random"], workers=1
    )
    again = {row.repeat: row.value for row in found.repeats if row.metric == "attack_success"}
    assert again == {"jitter 1": 1, "jitter 2": 1, "bot random": 1}


@pytest.mark.parametrize("name", [d.name for d in Registry().installed() if d.jitter])
def test_each_games_jittered_data_loads_and_differs(name):
    game = hexwar.load(name)
    assert hexwar.load(name, [jittered([game], 1)]).fingerprint != game.fingerprint


def test_results_become_dataframes(found):
    assert found.to_dataframe().shape == (5 * 10, 15)
    assert found.games_dataframe().groupby("variant").size().tolist() == [400] * 5


def test_a_users_names_stay_text_in_pages_and_sheets(hexwar_says, duel, tmp_path):
    names, words = ["<script>alert(1)</script> $x^$", "=1+1"], []
    for number, name in enumerate(names):
        (tmp_path / f"{number}.toml").write_text(f"name = '{name}'\n[options.combat]\nshift = 1\n")
        words += ["--variant", tmp_path / f"{number}.toml"]
    words += ["-n", 20, "--workers", 1, "--out", tmp_path / "s", "--html", tmp_path / "r.html"]
    first, page = hexwar_says("compare", duel, *words, "--json"), (tmp_path / "r.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt; $x^$" in page
    assert not re.search(r'(src|href)="(?!#|data:)|url\([^#]', page)
    for wanted in ("<svg", "reconstructed", "heuristic", "hexwar compare"):
        assert wanted in page
    for sheet in ("games.csv", "combats.csv"):
        rows = csv.DictReader((tmp_path / "s" / sheet).read_text("utf-8-sig").splitlines())
        assert {row["variant"] for row in rows} == {"baseline", names[0], "'=1+1"}
    assert hexwar_says("compare", duel, *words[:-2], "--json") == first


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--variant", "bonsu=1"], '"bonus"'),
        (["--variant", "bonus=1", "--variant", "bonus=1"], "bonus=1"),
        (["--variant", "bonus=1", "--precision", 3], "precision"),
        (["--variant", "bonus=1", "-n", 0], "0"),
        (["--variant", "bonus=1", "--set", "bonus=2"], "bonus"),
        (["--variant", "bonus=1", "--bot", "human"], "person"),
        (["--variant", "bonus=1", "--bot", "green=random"], "green"),
        (["--variant", "bonus=1", "--html", "/no/such/r.html"], "r.html"),
    ],
)
def test_bad_input_is_refused_before_any_game(hexwar_says, duel, words, message):
    assert message in hexwar_says("compare", duel, *words, status=2)


def test_a_comparison_with_nothing_to_play_or_one_pair_still_reports(duel):
    assert "not applicable" in hexwar.compare(duel, "zoc.kind=none", 5).to_html()
    one = hexwar.compare(duel, "bonus=9", 1, workers=1)
    assert {row.verdict for row in one.rows} == {"unclear"} and "bonus=9" in one.to_html()


def test_a_second_bot_confirms_a_finding_or_does_not(duel, hexwar_says, tmp_path):
    # A bot that never attacks gains nothing from a shift, but a bonus helps it all the same.
    (tmp_path / "my.py").write_text("class Meek:\n    def choose(self, v, a): return 'end'\n")
    words = ["compare", duel, "--variant", "combat.shift=2,bonus=3", "-n", 80, "--workers", 1]
    found = hexwar_says(*words, "--confirm-with", f"{tmp_path}/my.py:Meek", "--json")
    status = {each["metric"]: each["status"] for each in found["confirmations"]}
    rows = [found["primary"][0], *found["rows"]]
    assert set(status) == {row["metric"] for row in rows if row["verdict"] != "unclear"}
    assert (status["win_rate.red"], status["losses.blue"]) == ("holds", "not confirmed")
    assert "--confirm-with" in found["command"]
    assert "heuristic" in hexwar_says(*words, "--confirm-with", "heuristic", status=2)


def test_a_finding_that_turns_round_is_called_reversed():
    first = Difference("g", "v", "margin", verdict="higher")
    second = Difference("g", "v", "margin", verdict="lower", repeat="bot b")
    assert [each.status for each in confirmations([first, second])] == ["reversed"]


def test_the_primary_metric_gets_the_power_and_the_rest_are_exploratory(found, duel):
    answer = next(row for row in found.primary if row.variant == "bonus=1")
    # Six ties in 36 become wins, and five losses become ties.
    assert answer.low < 11 / 72 < answer.high and not answer.exploratory
    assert all(row.exploratory for row in found.rows)
    rows = [
        rows_of(
            hexwar.compare(duel, "combat.shift=1", 60, primary=name, workers=1), "combat.shift=1"
        )
        for name in ("attack_success", "margin")
    ]
    asked, unasked = (each["attack_success"] for each in rows)
    assert (asked.exploratory, unasked.exploratory) == (False, True)
    assert unasked.low < asked.low < asked.high < unasked.high
    with pytest.raises(hexwar.HexwarError, match="win_share"):
        hexwar.compare(duel, "bonus=1", primary="winshare")


def test_two_variants_get_their_direct_difference(duel):
    (row,) = hexwar.compare(duel, ["bonus=1", "bonus=3"], 50, primary="margin", workers=1).between
    assert (row.variant, row.against, row.difference) == ("bonus=3", "bonus=1", 2)


def test_a_finding_is_tried_again_on_other_data_and_the_changed_cells_are_named(duel, cli):
    hexwar.load(duel)._data.export(Path("mine"))
    sheet = Path("mine/counters.csv")
    sheet.write_text(sheet.read_text().replace(",3,", ",6,"))
    found = hexwar.compare(
        duel, "combat.shift=2", 80, primary="attack_success", confirm_data="mine", workers=1
    )
    # A strength of 6 always hits, so a shift adds nothing.
    assert (found.confirmations[0].status, found.between[0].verdict) == ("not confirmed", "lower")
    files = cli("info", duel, "--data", "mine", "--json").json["data"]
    assert [file["changes"] for file in files] == [["R, attack: 3 to 6"]]


def test_with_a_fixed_bot_seed_only_the_dice_vary(duel):
    def attacks(**more):
        return hexwar.simulate(duel, 12, bots="random", workers=1, **more).to_dataframe().combats

    assert (attacks().nunique(), attacks(bot_seed=5).nunique()) == (3, 1)


def test_two_copies_of_one_game_are_refused_by_their_paths(cli):
    cli("new", "valley")
    shutil.copytree("valley", "copy")
    said = cli("compare", "./valley", "./copy", "--variant", "charge=0").refusal
    assert './valley and ./copy are both the game "valley"' in said
