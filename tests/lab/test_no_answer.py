"""A comparison knows when it has no answer, and counts only what changed the play."""

from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.api import D6, END, InsertPhase, Phase, Var, Verb, wrap_rule
from hexwar_core.lab.stats.differences import Contrast, Judge
from hexwar_core.lab.stats.samples import ArmKey, Sample

FILE_GAME = Path(__file__).parents[1] / "gamefile" / "version_1"
COUNT, PRAY = Var("count", 0), Verb("pray")


def tally(game):
    game[COUNT] += 1


@wrap_rule("2")
async def praying(inner, game, side):
    choice = await game.choose(side, "prayer", lambda: [END, PRAY])
    return await inner(game, side) + (choice.verb is PRAY)


@wrap_rule("2")
async def sixes_count_seven(inner, game, side):
    roll = await inner(game, side)
    return roll + (roll == max(D6.faces))


class First:
    def choose(self, view, actions):
        return actions[0]


class Last:
    def choose(self, view, actions):
        return actions[-1]


@pytest.mark.parametrize(
    "variant", ["combat.shift=0", "game.toml:retreat.zoc=@", "game.toml:turns=@"]
)
def test_an_arm_that_is_the_baseline_is_not_played(variant):
    settings, played = hexwar.load(FILE_GAME).charts.settings, []
    own = settings.turns if "turns" in variant else settings.retreat.zoc
    arm = variant.replace("@", str(own))
    found = hexwar.compare(FILE_GAME, arm, 5, progress=lambda *game: played.append(game))
    assert {row.verdict for row in (*found.primary, *found.rows)} == {"not applicable"}
    assert not played


def test_bookkeeping_changes_no_game(duel):
    variant = hexwar.Variant("books", patches=[InsertPhase(Phase("Tally", tally), after="Combat")])
    found = hexwar.compare(duel, variant, 20, workers=1)
    assert found.games_dataframe().groupby("seed").digest.nunique().eq(2).all()
    assert found.arms[1].changed == 0


@pytest.mark.parametrize(("bot", "taken"), [(First, 0), (Last, 20)])
def test_a_new_choice_is_counted_as_offered_and_as_taken(duel, tmp_path, bot, taken):
    variant = hexwar.Variant("faith", patches=[praying], declares=[PRAY])
    for _ in ("played", "read again"):
        found = hexwar.compare(duel, variant, 10, bots=bot, workers=1, out=tmp_path)
        arm = found.to_dict()["arms"][1]
        assert arm["choices"] == [{"verb": "pray", "offered": 20, "taken": taken}]
        assert (arm["changed"], "never taken" in found.finding) == (bool(taken), not taken)


def test_a_patch_fires_only_when_it_makes_a_difference(duel):
    found = hexwar.compare(duel, hexwar.Variant("7", patches=[sixes_count_seven]), 30, workers=1)
    sixes = [[*hexwar.play(duel, seed=seed).scores.values()].count(6) for seed in range(1, 31)]
    assert found.arms[1].fired == pytest.approx(sum(sixes) / 30)
    assert found.arms[1].changed == pytest.approx(sum(map(bool, sixes)) / 30)


def test_seven_wins_against_none_in_forty_is_clear_among_three_variants():
    def arm(name, wins):
        rows = [{"win_rate.a": int(seed < wins), "draw_rate": 0} for seed in range(40)]
        return Sample(ArmKey("g", name), {"a": "a", "b": "b"}, {}, [], rows)

    arms = [arm("baseline", 0), arm("x", 7), arm("y", 0), arm("z", 1)]
    judge = Judge([Contrast(each.key, []) for each in arms[1:]], {each.key: each for each in arms})
    assert [row.verdict for row in judge.answers()] == ["higher", "unclear", "unclear"]


def test_an_unclear_answer_is_settled_by_the_games_that_it_asks_for(duel):
    (small,) = hexwar.compare(duel, "bonus=1", 10, workers=1).primary
    assert small.verdict == "unclear"
    assert hexwar.compare(duel, "bonus=1", small.needed, workers=1).primary[0].verdict == "higher"


def test_points_that_do_not_decide_the_game_get_a_warning(duel):
    @wrap_rule("3")
    def backwards(inner, game):
        game.finish(hexwar.Result("hare", "hare wins", {"hare": 0, "tortoise": 1}))

    odd = hexwar.load(Path(duel).with_name("race.py"), [hexwar.Variant("b", patches=[backwards])])
    assert "fewer points" in hexwar.simulate(odd, 2, bots="random", workers=1).warning
    assert "fewer points" not in hexwar.simulate(duel, 20, workers=1).warning
