from collections import Counter, deque
from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.api import D6, HeuristicBot
from hexwar_core.bots.search import SearchBot
from hexwar_core.bots.search.copying import fork
from hexwar_core.bots.search.rollouts import Simulator
from hexwar_core.engine.requests import Roll
from toys import RACE, race, race_with

GAMES = ("crusader_scs", "crusader_blocks", "falling_crescent", "khamsin", "rtw")
WITH_SECRETS = [(name, {"fog.enabled": True} if name == "crusader_scs" else {}) for name in GAMES]


class Walker(HeuristicBot):
    def on_pace(self, game, actions):
        return actions.find(race.WALK)


class Dasher(HeuristicBot):
    def on_pace(self, game, actions):
        return actions.find(race.DASH)


def choice(view, nodes, seed=1):
    bot = SearchBot(nodes)
    bot.begin(view.side, seed)
    return str(bot.choose(view, view.legal_actions())), bot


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
    assert {choice(state.view("tortoise"), 500, seed)[0] for seed in range(10)} == {best}


@pytest.mark.parametrize(("liking", "best"), [(1, "dash"), (-1, "walk")])
def test_far_from_the_end_it_follows_the_games_own_evaluation(liking, best):
    def evaluate(game, side):
        return 0.5 + liking * game.hex(game.unit(side)).column / 60

    game = race_with(bots={"heuristic": Walker}, evaluate=evaluate)
    assert choice(game.start(seed=1).view("hare"), 10**7)[0] == best


def test_imagined_dice_cover_their_range_evenly():
    simulator = Simulator({})
    simulator.look(hexwar.load(RACE).start(seed=1).view("hare"), Random(1), None)
    for number in range(20):
        rolls = Counter(world._roll(Roll(D6, "", (number,))) for world in simulator.first(64))
        assert sorted(rolls) == [1, 2, 3, 4, 5, 6] and set(rolls.values()) <= {10, 11}


@pytest.mark.parametrize("name", GAMES)
def test_rollouts_change_no_real_die_or_card(name):
    """The same actions with no search at all must meet the same luck."""
    game = hexwar.load(name)
    searched, plain = game.start("small", 5), game.start("small", 5)
    bots = {side: SearchBot(100) for side in game.sides}
    while searched.result is None:
        view = searched.view(searched.to_act)
        action = bots[view.side].choose(view, view.legal_actions())
        searched.apply(action)
        plain.apply(str(action))
    spent = sum(bot._simulator.nodes for bot in bots.values())
    assert 300 < spent <= 100 * (len(bots) + searched.decisions / 4)
    assert [event.to_dict() for event in searched.events] == [e.to_dict() for e in plain.events]
    assert searched.digest() == plain.digest()


@pytest.mark.parametrize(("name", "options"), WITH_SECRETS)
def test_its_thoughts_are_the_same_in_states_that_differ_only_in_secrets(name, options):
    game, compared, rng = hexwar.load(name, options=options), 0, Random(2)
    scenario = {"falling_crescent": "lawrence_alone", "crusader_scs": "nov29"}.get(name, "small")
    state = game.start(scenario, 3)
    while compared < 2:
        assert state.result is None
        view = state.view(state.to_act)
        other = view.sample(rng)
        if state.decisions % 7 == 6 and other.digest() != state.digest():
            thoughts = []
            for each in (view, other.view(view.side)):
                bot = SearchBot(300)
                bot.begin(view.side, 1)
                bot._released = 1001  # so that it searches at once
                action = bot.choose(each, each.legal_actions())
                thoughts.append((action, bot._simulator.nodes, list(bot._line.worths.values())))
            assert thoughts[0] == thoughts[1]
            compared += bool(thoughts[0][2])
        state.apply(rng.choice(state.legal_actions()))


@pytest.mark.parametrize("name", GAMES)
def test_with_no_nodes_it_is_the_heuristic(name):
    game = hexwar.load(name)
    plays = [hexwar.play(game, "small", 2, bots=bot) for bot in ("search:nodes=0", "heuristic")]
    assert plays[0].digest == plays[1].digest


def test_a_fork_has_plans_of_its_own_and_shares_what_lasts():
    class Staff:
        lasting = ("maps",)

        def __init__(self):
            self.maps, self.orders = {}, {"guard": ["0101"]}

    bot = Walker()
    bot.staff, bot.board = Staff(), hexwar.load(RACE).board
    copy = fork(bot)
    copy.staff.orders["guard"].clear()
    assert bot.staff.orders == {"guard": ["0101"]}
    assert copy.staff.maps is bot.staff.maps and copy.board is bot.board


def test_a_bot_that_forks_itself_is_not_copied():
    class Counting(Walker):
        def __init__(self):
            self.asked = deque()  # which a plain copy would share

        def fork(self):
            return Counting()

        def on_pace(self, game, actions):
            self.asked.append(game.turn)
            return actions.find(race.WALK)

    game = race_with(bots={"heuristic": Counting})
    _, bot = choice(game.position({"hare": "1001", "tortoise": "2002"}, turn=3).view("hare"), 500)
    assert bot._simulator.nodes > 20 and len(bot._line.bot.asked) <= 1


def test_it_plays_a_new_game_and_its_record_resumes_to_the_same_end(cli, tmp_path):
    cli("new", "demo")
    whole = cli("play", "demo", "--seed", 1, "--bot", "search:nodes=60", "--record", "a", "--json")
    lines = (tmp_path / "a").read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "b").write_text("".join(lines[: len(lines) // 2]), encoding="utf-8")
    assert cli("play", "demo", "--resume", "b", "--json").json == whole.json


def test_a_batch_does_not_depend_on_its_workers(cli):
    flags = ("--bot", "hare=search:nodes=200", "-n", 30, "--json", "--workers")
    one, two = (cli("simulate", RACE, *flags, workers).json for workers in (1, 2))
    assert one["metrics"] == two["metrics"] and not one["failed"]


@pytest.mark.parametrize("spec", ["search:", "search:500", "search:nodes=-1", "search:depth=3"])
def test_a_bad_budget_is_explained(cli, spec):
    assert "search:nodes=500" in cli("play", RACE, "--bot", spec).refusal
