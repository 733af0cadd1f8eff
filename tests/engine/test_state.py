"""The public contract of a state and its views."""

import copy
import json
import pickle
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core import CHANCE, HexwarError, IllegalAction, RuleError
from hexwar_core.api import Variant, wrap_rule
from toys import RACE, SKIRMISH, play, texts

FACING = {"Guard": "0302", "Scouts": "0401", "Militia": "0402"}


def look(state):
    view = state.view("red").to_dict()
    return state.digest(), view, texts(state), list(map(str, state.events)), state.decisions


def finish(state, seed=0):
    rng = Random(seed)
    while state.result is None:
        state.apply(rng.choice(state.legal_actions()))
    return state


def rolls(state, purpose):
    return [e.facts["outcome"] for e in state.events if e.facts.get("purpose") == purpose]


def test_a_game_is_played_to_its_result():
    game = hexwar.load(RACE, variants=[], options={}, data=None)
    state = game.start(game.scenarios[0], seed=7)
    assert (game.sides, state.to_act, state.result) == (("hare", "tortoise"), "hare", None)
    while state.result is None:
        state.apply(state.legal_actions()[0])
    assert state.result == hexwar.Result(None, "Dead heat", {"hare": 4, "tortoise": 4})
    assert (state.to_act, len(state.legal_actions()), state.decisions) == (None, 0, 6)
    assert state.clone().digest() == pickle.loads(pickle.dumps(state)).digest() == state.digest()
    with pytest.raises(IllegalAction, match="the game is over"):
        state.apply("walk")


def test_every_public_name_can_be_imported():
    for module in (hexwar, hexwar.api):
        assert all(getattr(module, name) is not None for name in module.__all__)


def test_a_decision_with_one_answer_answers_itself_but_ending_a_phase_does_not(skirmish):
    state = skirmish.position({"Guard": "0302", "Militia": "0402"}, phase="Combat", dice=[6])
    state.apply("target 0402")
    assert (state.decisions, state.game.steps(skirmish.unit("Militia"))) == (1, 1)
    assert (state.phase, texts(state)) == ("Combat", ["end"])


def test_manual_chance_offers_each_face_with_its_probability(skirmish):
    state = skirmish.start(chance="manual")
    outcomes = [(str(action), chance) for action, chance in state.chance_outcomes()]
    assert outcomes == [(f"roll {face}", Fraction(1, 6)) for face in range(1, 7)]
    assert state.to_act == CHANCE
    for wrong in ("roll 7", "end"):
        with pytest.raises(IllegalAction, match="weather roll is due"):
            state.apply(wrong)
    state.apply(state.legal_actions()[3])
    assert (state.to_act, rolls(state, "weather"), state.chance_outcomes()) == ("red", [4], [])


def test_branches_give_a_combats_exact_odds(skirmish):
    state = skirmish.position(FACING, phase="Combat", chance="manual")
    before = look(play(state, "target 0402", "join Guard", "resolve"))
    steps = Counter()
    for leaf, chance in hexwar.branches(state):
        steps[tuple(leaf.game.steps(skirmish.unit(id)) for id in ("Guard", "Militia"))] += chance
    assert steps == {(1, 2): Fraction(1, 6), (2, 2): Fraction(1, 6), (2, 1): Fraction(4, 6)}
    assert look(state) == before


def test_seeded_dice_are_fair(skirmish):
    counts = Counter(rolls(skirmish.start(seed=seed), "weather")[0] for seed in range(600))
    assert sum((counts[face] - 100) ** 2 / 100 for face in range(1, 7)) < 20.5  # chi-square, 0.1%


def test_two_variants_on_one_seed_share_their_dice_after_play_differs(skirmish):
    muddy, weathers, combats = hexwar.load(SKIRMISH, ["muddy"]), set(), 0
    for seed in range(12):
        one, other = finish(skirmish.start(seed=seed), seed), finish(muddy.start(seed=seed), 99)
        assert rolls(one, "weather") == rolls(other, "weather")
        weathers.add(tuple(rolls(one, "weather")))
        combats += len(rolls(one, "combat")) != len(rolls(other, "combat"))
    assert len(weathers) > 6 and combats


@pytest.mark.parametrize(
    "twin_of", [hexwar.State.clone, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_in_mid_step_goes_its_own_way_with_the_same_dice(skirmish, twin_of):
    state = play(skirmish.position(FACING, phase="Combat", seed=3), "target 0402", "join Guard")
    before, twin = look(state), twin_of(state)
    assert look(twin) == before
    finish(twin)
    assert look(state) == before
    assert look(finish(state)) == look(twin)


def test_the_digest_covers_a_half_made_decision(skirmish):
    moves = [(), ("select Guard",), ("select Scouts",), ("select Guard", "move 0302")]
    assert len({play(skirmish.start(seed=1), *each).digest() for each in moves}) == 4


def test_undo_walks_back_through_a_players_own_decisions(skirmish):
    state, seen = skirmish.start(seed=1), []
    for action in ("select Guard", "move 0302", "select Scouts", "move 0401", "end"):
        seen.append(look(state))
        state.apply(action)
    state = pickle.loads(pickle.dumps(state))
    while seen:
        state.undo()
        assert look(state) == seen.pop()
    assert not state.can_undo


@pytest.mark.parametrize(
    "actions", [(), ("end",), ("target 0402", "join Guard", "resolve")], ids=["start", "foe", "die"]
)
def test_undo_stops_at_the_start_another_player_and_a_die(skirmish, actions):
    state = play(skirmish.position(FACING, phase="Combat", dice=[6]), *actions)
    before = look(state)
    with pytest.raises(IllegalAction, match="nothing to undo"):
        state.undo()
    assert look(state) == before


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("move 0601", '0601 is too far, by rule 3.2. The nearest legal action is "move 0301"'),
        ("move 0402", "0402 holds an enemy unit, by rule 3.1"),
        ("move 0304", "0304 is prohibited terrain"),
        ("end", 'not among red\'s choices for "destination"'),
        ("mvoe 0302", 'Did you mean "move"'),
        ("move 9302", "Unknown hex"),
        ("select Gaurd", 'Did you mean "Guard"'),
        ("move", "needs a hex"),
        ("end now", "takes nothing"),
        ("", "Unknown verb"),
        (3, "not an action"),
    ],
)
def test_a_refused_action_says_why_and_changes_nothing(skirmish, action, message):
    state = play(skirmish.start(seed=1), "select Guard")
    before = look(state)
    with pytest.raises(IllegalAction, match=message):
        state.apply(action)
    assert look(state) == before and state.can_undo


def test_a_crashing_rule_leaves_the_state_as_it_was(skirmish):
    @wrap_rule("4.10")
    async def crash(inner, game, attack, *rest):
        how = await inner(game, attack, *rest)
        if attack == 4:
            game.destroy(game.unit("Militia"), None)
            raise KeyError("oops")
        return how

    game = hexwar.load(SKIRMISH, [Variant("crash", patches=[crash])])
    state, sound = (
        play(each.position(FACING, phase="Combat", dice=[5]), "target 0402", "join Guard")
        for each in (game, skirmish)
    )
    with pytest.raises(RuleError, match="Combat/attack failed: KeyError: 'oops'"):
        state.apply("resolve")
    assert look(state) == look(sound)
    assert look(play(state, "join Scouts")) == look(play(sound, "join Scouts"))


def test_a_view_does_not_change_as_play_goes_on(skirmish):
    state = play(skirmish.position(FACING, phase="Combat"), "target 0402", "join Guard")
    view, fresh = state.view("red"), state.clone().view("red")
    finish(state)
    assert (view.to_dict(), view.to_text()) == (fresh.to_dict(), fresh.to_text())
    assert list(map(str, view.legal_actions())) == ["join Scouts", "resolve"]
    assert (view.to_dict()["context"], view.events) == ({"target": "0402"}, fresh.events)


def test_a_view_shows_no_seed_no_future_die_and_no_event_of_the_other_side(skirmish):
    one, other = (skirmish.position(FACING, seed=seed).view("blue") for seed in (123456, 654321))
    assert json.dumps(one.to_dict()) == json.dumps(other.to_dict())
    assert len(one.legal_actions()) == 0
    futures = [[look(finish(v.sample(Random(n)))) for n in range(4)] for v in (one, other)]
    assert futures[0] == futures[1]
    assert len({tuple(rolls(finish(one.sample(Random(n))), "weather")) for n in range(6)}) > 1
    heard = [e.text for e in skirmish.start(seed=1).view("blue").events if e.kind == "whispered"]
    assert heard == ["Blue whispers a password (2)"]


def test_explain_follows_actions_in_a_row_and_changes_nothing(skirmish):
    state = skirmish.start(seed=1)
    before = look(state)
    good, bad = (state.explain(f"select Guard; move {hex}") for hex in ("Mill", "0601"))
    assert (good.legal, good.rule, bad.legal, bad.rule) == (True, "3.1", False, "3.2")
    assert "has moved" in str(state.explain("select Guard; move 0302; select Guard"))
    assert look(state) == before


def test_a_staged_position_holds_only_what_it_is_given(skirmish):
    units = {"Militia": "0402 reduced shaken"}
    state = skirmish.position(units, phase="combat", side="blue", turn=2, dice=[5])
    game, militia = state.game, skirmish.unit("Militia")
    assert (state.turn, state.phase, state.to_act) == (2, "Combat", "blue")
    assert list(game.units()) == [militia]
    assert (game.steps(militia), game.markers(militia)) == (1, ["shaken"])
    assert (play(state, "end").turn, rolls(state, "weather")) == (3, [5])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"units": {"Gaurd": "0101"}}, 'Did you mean "Guard"'),
        ({"units": {"Guard": "0101 shakn"}}, 'Did you mean "shaken"'),
        ({"units": {"Scouts": "0101 reduced"}}, "one step"),
        ({"units": {"Guard": "0101", "Guns": "0101"}}, "the enemy holds"),
        ({"phase": "Combt"}, 'Did you mean "Combat"'),
        ({"side": "bleu"}, 'Did you mean "blue"'),
        ({"turn": 4}, "turns 1 to 3"),
        ({"phase": "Weather", "dice": [7]}, 'cannot be "7"'),
        ({"chance": "manul"}, '"seeded" or "manual"'),
    ],
)
def test_a_position_that_cannot_be_staged_is_refused(skirmish, arguments, message):
    with pytest.raises(HexwarError, match=message):
        skirmish.position(**arguments)


def test_an_action_has_one_text_and_one_id_in_every_state_and_every_load(skirmish):
    other, ids, rng = hexwar.load(SKIRMISH, ["muddy"]), {}, Random(1)
    state = skirmish.start(seed=1)
    while state.result is None:
        for action in state.legal_actions():
            id = skirmish.action_id(action)
            assert 0 <= id < skirmish.action_count and ids.setdefault(id, action) == action
            assert other.action_id(action) == other.action_id(f" {str(action).upper()} ") == id
        state.apply(pickle.loads(pickle.dumps(rng.choice(state.legal_actions()))))
    assert len(ids) > 15


def test_a_game_keeps_only_the_events_that_are_asked_for(skirmish):
    whole, lean = (finish(skirmish.start(seed=1, events=kept)) for kept in (None, ["moved"]))
    assert lean.digest() == whole.digest()
    assert lean.events == [event for event in whole.events if event.kind == "moved"] != []
