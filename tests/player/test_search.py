from collections import Counter
from random import Random
from statistics import fmean

import pytest

import hexwar_core as hexwar
from hexwar_core.api import D6, Player
from hexwar_core.bots.player.player import player_of
from hexwar_core.bots.player.values import Prize
from hexwar_core.bots.player.weights import Plan
from hexwar_core.bots.player.worlds import Worlds
from hexwar_core.bots.search import SearchBot, prospects
from hexwar_core.engine.chance import Dice
from hexwar_core.engine.requests import Roll
from toys import RACE, race, race_with

GAMES = ("crusader_scs", "crusader_blocks", "falling_crescent", "khamsin", "rtw")


class Walker(Player):
    def on_pace(self, game, actions):
        return actions.find(race.WALK)


class Dasher(Player):
    def on_pace(self, game, actions):
        return actions.find(race.DASH)


def choice(view, bot, seed=1):
    bot.begin(view.side, seed)
    return str(bot.choose(view, view.legal_actions()))


@pytest.mark.parametrize(
    ("heuristic", "tortoise", "best"),
    [
        (Walker, "0802", "dash"),  # a walk loses; a dash of 3 to 5 wins, and one of 2 draws
        (Dasher, "1002", "walk"),  # a walk wins; a dash of 0 only draws
        (Walker, "1002", "walk"),
        (Dasher, "0802", "dash"),
    ],
)
def test_it_finds_the_best_last_move_whatever_the_heuristic_says(heuristic, tortoise, best):
    game = race_with(bots={"heuristic": heuristic})
    state = game.position({"hare": "1001", "tortoise": tortoise}, side="tortoise", turn=3)
    assert {choice(state.view("tortoise"), SearchBot(), seed) for seed in range(10)} == {best}


@pytest.mark.parametrize(("liking", "best"), [(1, "dash"), (-1, "walk")])
def test_far_from_the_end_it_follows_the_games_own_evaluation(liking, best):
    def evaluate(game, side):
        return 0.5 + liking * game.hex(game.unit(side)).column / 60

    game = race_with(bots={"heuristic": Walker}, evaluate=evaluate)
    assert choice(game.start(seed=1).view("hare"), SearchBot()) == best


def test_in_the_last_turn_it_spends_its_larger_budget():
    game = hexwar.load("crusader_scs")
    state = game.position({"7-Hus": "20.12", "19-Inf": "20.14"}, phase="Movement", turn=11)
    choice(state.view("allied"), bot := SearchBot(nodes=500))
    assert 500 < bot.nodes <= 4 * 500


def test_with_a_budget_of_one_rollout_it_keeps_its_own_plan():
    game = hexwar.load("crusader_scs")
    state = game.position({"7-Hus": "20.12", "19-Inf": "20.14"}, phase="Movement", turn=5)
    bot, plain = SearchBot(nodes=1), player_of(game)
    assert choice(state.view("allied"), bot) == choice(state.view("allied"), plain)
    assert 0 < bot.nodes < 20


def allied_values(units, **plan):
    game = hexwar.load("crusader_scs")
    view = game.position(units, phase="Movement", turn=5).view("allied")
    player = player_of(game)
    player.begin("allied", 1)
    player.look_at(view)
    player.adopt(Plan(**plan))
    return player.values, view.game


def test_a_prize_counts_for_the_forces_near_it_before_it_scores():
    def worth(hex):
        return prospects(*allied_values({"7-Hus": "36.09", "19-Inf": hex}))

    assert worth("19.32") < worth("19.29") < worth("05.05")  # in Tobruk, near it, and far off


def test_a_source_of_supply_is_no_prospect():
    """A source's price is set to turn an army round, and would drown every loss in a rollout."""
    values, game = allied_values({"7-Hus": "20.12", "19-Inf": "20.14"})
    before = prospects(values, game)
    values.prizes.append(Prize("20.12", game.board.set([game.board["20.12"]]), 999, "axis"))
    assert prospects(values, game) == before


def test_a_variation_at_most_halves_or_doubles_a_weight():
    units = {"7-Hus": "20.12", "19-Inf": "20.14"}
    own, one, two = (allied_values(units, variation=n)[0].weights for n in range(3))
    assert own == player_of(hexwar.load("crusader_scs")).weights and own != one != two
    assert all(0.5 <= getattr(one, name) / getattr(own, name) <= 2 for name in ("risk", "pull"))
    assert (one.points, one.late) == (own.points, own.late)


def test_an_error_in_the_player_is_not_swallowed():
    class Faulty(Walker):
        def on_pace(self, game, actions):
            return 1 // (2 - game.turn) and actions.find(race.WALK)

    with pytest.raises(ZeroDivisionError):
        game = race_with(bots={"heuristic": Faulty})
        choice(
            game.position({"hare": "1001", "tortoise": "1002"}, turn=2).view("hare"), SearchBot()
        )


def test_imagined_dice_cover_their_range_evenly():
    worlds = Worlds(hexwar.load(RACE).start(seed=1).view("hare"), 1)
    for number in range(5):
        rolls = Counter(worlds[n]._roll(Roll(D6, "", (number,))) for n in range(64))
        assert sorted(rolls) == [1, 2, 3, 4, 5, 6] and set(rolls.values()) <= {10, 11}


def test_narrowed_dice_keep_their_mean_and_lose_their_extremes():
    worlds = Worlds(hexwar.load(RACE).start(seed=1).view("hare"), 1, spread=0.4)
    rolls = [worlds[n]._roll(Roll(D6, "", (0,))) for n in range(64)]
    assert set(rolls) == {2, 3, 4, 5} and fmean(rolls) == pytest.approx(3.5, abs=0.05)


def test_dice_with_symbols_are_never_narrowed():
    worlds = Worlds(hexwar.load(RACE).start(seed=1).view("hare"), 1, spread=0.4)
    die = Dice(dict.fromkeys(["sword", "flag", "helmet", "bow"], 1))
    rolls = Counter(worlds[n]._roll(Roll(die, "", (0,))) for n in range(64))
    assert rolls == dict.fromkeys(die.faces, 16)


@pytest.mark.parametrize("name", GAMES)
def test_rollouts_change_no_real_die_or_card(name):
    """The same actions with no search at all must meet the same luck."""
    game = hexwar.load(name)
    searched, plain = game.start("small", 5), game.start("small", 5)
    bots = {side: SearchBot(700) for side in game.sides}
    while searched.result is None and searched.turn < game.scenario("small").first_turn + 2:
        view = searched.view(searched.to_act)
        action = bots[view.side].choose(view, view.legal_actions())
        searched.apply(action)
        plain.apply(str(action))
    assert sum(bot.nodes for bot in bots.values()) > 100
    assert [event.to_dict() for event in searched.events] == [e.to_dict() for e in plain.events]
    assert searched.digest() == plain.digest()


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("bot", ["heuristic", "search"])
def test_it_chooses_alike_in_states_that_differ_only_in_secrets(name, bot):
    game = hexwar.load(name, options={"fog.enabled": True} if name == "crusader_scs" else {})
    scenario = {"falling_crescent": "lawrence_alone", "crusader_scs": "nov29"}.get(name, "small")
    state, rng, left = game.start(scenario, 3), Random(2), 12 if bot == "heuristic" else 1
    make = game._bots["heuristic"] if bot == "heuristic" else lambda: SearchBot(1500)
    while left:
        view = state.view(state.to_act)
        is_due = state.decisions % 5 == 4 and (bot == "heuristic" or view.decision == "mover")
        if is_due and (other := view.sample(rng)).digest() != state.digest():
            assert choice(view, make()) == choice(other.view(view.side), make())
            left -= 1
        state.apply(rng.choice(state.legal_actions()))


@pytest.mark.parametrize("name", GAMES)
def test_with_no_nodes_it_is_the_heuristic(name):
    game = hexwar.load(name)
    plays = [hexwar.play(game, "small", 2, bots=bot) for bot in ("search:nodes=0", "heuristic")]
    assert plays[0].digest == plays[1].digest


def test_it_plays_a_new_game_and_its_record_resumes_to_the_same_end(cli, tmp_path):
    cli("new", "demo")
    seated = f"{hexwar.load('demo').sides[0]}=search:nodes=1"
    whole = cli("play", "demo", "--seed", 1, "--bot", seated, "--record", "a", "--json")
    lines = (tmp_path / "a").read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "b").write_text("".join(lines[: len(lines) // 2]), encoding="utf-8")
    assert cli("play", "demo", "--resume", "b", "--json").json == whole.json


def test_a_batch_does_not_depend_on_its_workers(cli):
    flags = ("--bot", "hare=search:nodes=200", "-n", 10, "--json", "--workers")
    one, two = (cli("simulate", RACE, *flags, workers).json for workers in (1, 2))
    assert one["metrics"] == two["metrics"] and not one["failed"]
