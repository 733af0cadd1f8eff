"""What a side cannot tell, sampling, and undo."""

from random import Random

import pytest

from hexwar_core import IllegalAction
from hexwar_core.bots.lookup import assign, seat
from khamsin.hammada import ROCKS
from khamsin.referee import invariants
from khamsin.sight import is_seen
from khamsin.sightings import on_table, reporters, unwatched
from staging import play, where

from .helpers import KILL, MISS, alike, facts, loaded, log, pass_until, shown, stage, status


@pytest.mark.rule("K3")
def test_an_unseen_enemy_changes_nothing_wherever_it_is():
    enemies = [{}, {"PzII": "0622"}, {"PzII": "0610 pinned"}, {"Breda": "0623 emplaced"}]
    states = [stage({"Stuart-1": "0630", **enemy}) for enemy in enemies]
    for action in ("select Stuart-1", "move 0629", "done"):
        alike("british", *states)
        states = [play(state, action) for state in states]
    alike("british", *[pass_until(state, "Fire orders") for state in states])


@pytest.mark.rule("K3", "K25")
def test_moving_unseen_and_unheard_adds_nothing_to_the_other_log():
    units = {"Rifles-1": "0630 emplaced", "PzII": "1414", "Opel-1": "0610"}
    still = stage(units, side="axis", loads={"Opel-1": "Pak38"}, turn=6, dice=[99])
    busy = play(
        still.clone(), "select PzII; move 1413; select Opel-1; unload 0610; face S; move 0612"
    )
    assert log(busy, "axis") != log(still, "axis")
    alike("british", still, busy)
    alike("british", play(still, "end"), play(busy, "done; end"))


@pytest.mark.rule("K3", "B4")
def test_being_watched_by_a_concealed_squad_leaves_no_trace():
    alone = play(stage({"Stuart-1": "0632"}, turn=11), "select Stuart-1; move 0627")
    watched = stage({"Stuart-1": "0632", "Fucilieri-1": "0620 emplaced"}, turn=11)
    play(watched, "select Stuart-1; move 0627; stand")
    assert shown(watched, "axis") == {"Stuart-1": "0627"}
    alike("british", alone, watched)


@pytest.mark.rule("K3", "B12")
def test_taking_a_town_hex_unseen_is_not_announced():
    still = stage({"Stuart-1": "2821", "PzII": "0610"})
    alike("axis", still, play(still.clone(), "select Stuart-1; move 2819; done"))


@pytest.mark.rule("K11", "K13")
@pytest.mark.parametrize("options", [{}, {"fog.enabled": False}])
def test_plots_and_declarations_are_secret(options):
    units = {"Stuart-1": "0630", "25pdr-1": "0631 emplaced", "PzII": "0625"}
    plots = ("end", "select Stuart-1; watch S; end", "select 25pdr-1; watch N; end")
    states = [
        play(stage(units, "Plotting", shown=True, options=options, rounds=rounds), plot)
        for rounds, plot in enumerate(plots)
    ]
    alike("axis", *states)
    states = [pass_until(state, "Fire orders") for state in states]
    play(states[0], "select Stuart-1; rapid PzII")
    play(states[1], "select 25pdr-1; register 0625")
    alike("axis", *[play(state, "end") for state in states])


@pytest.mark.rule("K8")
def test_unfound_hammada_changes_nothing():
    def rocky(game):
        game.mark(game.board.within(game.board["0625"], 2), ROCKS)

    states = [stage({"Stuart-1": "0630"}, prepare=each) for each in (None, rocky)]
    alike("british", *[play(state, "select Stuart-1") for state in states])
    alike("british", *[play(state, "move 0628") for state in states])


@pytest.mark.rule("K17")
def test_the_choice_of_the_first_to_react_is_secret():
    state = play(stage({"Stuart-1": "0631", "PzII": "0625"}), "select Stuart-1; move 0630")
    alike("axis", *[play(state.clone(), choice) for choice in ("flee", "dash", "fight")])


@pytest.mark.rule("K3", "K20")
def test_where_a_sighted_tank_goes_once_out_of_sight_is_secret():
    start = stage({"Stuart-1": "0630", "PzII": "0626"}, side="axis", shown=True)
    orders = ("move 0618", "move 0624", "move 0623; move 0722; face S")
    states = [play(start.clone(), f"select PzII; {order}") for order in orders]
    alike("british", *states)
    alike("british", *[pass_until(state, "Plotting") for state in states])
    assert status(states[0], "british")["Last seen"] == "PzII at 0625 on turn 1"


@pytest.mark.rule("K3", "K20")
def test_where_a_fleeing_unit_hides_is_secret():
    start = stage({"Stuart-1": "0631", "PzII": "0625"}, dice=[MISS])
    play(start, "select Stuart-1; move 0630; flee; fight")
    states = [play(start.clone(), f"move {hex}; done; end") for hex in ("0631", "0730", "0530")]
    alike("axis", *states)


@pytest.mark.rule("K3", "B5")
def test_what_a_unit_does_once_its_watcher_has_left_is_secret():
    start = stage({"Stuart-1": "0630", "Opel-1": "0625"}, shown=True, loads={"Opel-1": "Pak38"})
    play(start, "select Stuart-1; move 0633; done; end")
    orders = ("end", "select Opel-1; move 0620; done; end", "select Opel-1; unload 0625; face S")
    alike("british", *[pass_until(play(start.clone(), each), "Plotting") for each in orders])


@pytest.mark.rule("K3", "K21")
def test_only_the_place_of_a_gun_that_is_out_of_sight_is_known():
    units = {"Stuart-1": "0630", "Pak38": "0625 emplaced", "Opel-1": "0624"}
    start = play(stage(units, shown=True), "select Stuart-1; move 0636; done; end")
    limbered = play(start.clone(), "select Opel-1; move 0625; load Pak38")
    assert shown(limbered, "british") == {"Pak38": "0625"}
    alike("british", start, limbered)
    sample_and_play_on(limbered)


@pytest.mark.rule("K3", "K21")
def test_a_repair_out_of_sight_is_secret():
    units = {"Stuart-1": "0630", "PzII": "0625 broken_down"}
    states = [
        play(stage(units, shown=True, dice=[roll, 2]), "select Stuart-1; move 0634")
        for roll in (20, 21)
    ]
    alike("british", *[pass_until(state, "Plotting") for state in states])


@pytest.mark.rule("K8")
def test_neither_a_view_nor_its_samples_nor_the_bot_follow_the_referees_chart():
    """The second chart has a patch in 0622 to 0624, on the tank's way to the town."""
    states = [stage({"Stuart-1": "0427"}, variants=each) for each in ((), ["other hammada"])]
    alike("british", *[play(state, "select Stuart-1; move 0526") for state in states])
    states = [stage({"Stuart-1": "0326"}, variants=each) for each in ((), ["other hammada"])]
    orders = []
    for state, game in zip(states, (loaded(), loaded(variants=["other hammada"])), strict=True):
        bot = seat(game, assign(game, "heuristic"), 1)["british"]
        state.apply(bot.choose(state.view("british"), state.legal_actions()))
        orders.append(str(bot.choose(state.view("british"), state.legal_actions())))
    assert orders[0] == orders[1] and orders[0].startswith("move")


@pytest.mark.rule("K3")
def test_the_referee_logs_a_move_once_though_the_enemy_sees_only_part_of_it():
    state = stage({"Stuart-1": "0630", "PzII": "0627"}, side="axis", shown=True)
    play(state, "select PzII; move 0626; move 0620")
    assert list(map(str, facts(state, "moved", "hex"))) == ["0626", "0620"]
    paths = [e.facts["path"] for e in state.view("british").events if "path" in e.facts]
    assert [list(map(str, path)) for path in paths] == [["0627", "0626"], ["0626", "0625"]]


@pytest.mark.rule("K3", "B5")
@pytest.mark.parametrize(("scenario", "seed"), [("small", 1), ("small", 2), ("relief", 3)])
def test_in_whole_games_no_enemy_is_followed_out_of_sight(game, scenario, seed):
    """But for one that a unit has just run into."""
    state, rng, followed = game.start(scenario, seed), Random(seed), 0
    bots = seat(game, assign(game, "heuristic"), seed)
    while side := state.to_act:
        table, legal = state.game, state.legal_actions()
        for each in table.sides if state.decision in ("mover", "destination", "plot") else ():
            adjacent = table.board.within(table.occupied(each), 1)
            for unit in on_table(table, each) - unwatched(table, each):
                assert is_seen(table, unit, reporters(table, each)) or table.hex(unit) in adjacent
                followed += 1
        by_chance = rng.random() < 0.2
        state.apply(rng.choice(legal) if by_chance else bots[side].choose(state.view(side), legal))
    assert followed


def sample_and_play_on(state):
    for side in state.game.sides:
        twin = state.view(side).sample(rng := Random(2))
        assert twin.view(side).to_dict() == state.view(side).to_dict()
        assert twin.view(side).legal_actions() == state.view(side).legal_actions()
        assert not list(invariants(twin.game))
        onward = twin.clone()
        for _ in range(15):
            onward.apply(rng.choice(onward.legal_actions()))


@pytest.mark.rule("K17")
def test_sampling_at_every_moment_of_a_react():
    state = stage(
        {"Stuart-1": "0632", "PzIIIG-1": "0625", "Schuetzen-1": "0725 emplaced"}, chance="manual"
    )
    play(state, "select Stuart-1; move 0628")
    foes = {
        (foe.id, str(twin.game.hex(foe)))
        for twin in (state.view("british").sample(Random(seed)) for seed in range(8))
        for foe in twin.game.units("axis")
        if foe.kind == "tank" and twin.game.hex(foe).distance(twin.game.board["0630"]) == 5
    }
    assert len(foes) >= 6
    for action in ("dash", "fight", "stand", "roll 100", "roll 1", "roll 5", "roll 1"):
        sample_and_play_on(state)
        state.apply(action)
    assert state.decision == "dash"
    sample_and_play_on(state)


def test_sampling_at_every_moment_of_a_combat():
    state = stage({"Stuart-1": "0630", "PzII": "0625"}, "Fire orders", chance="manual")
    orders = ["select Stuart-1", "fire PzII", "end", "select PzII", "fire Stuart-1", "end"]
    for action in (*orders, *(f"roll {roll}" for roll in (*KILL, MISS))):
        sample_and_play_on(state)
        state.apply(action)
    assert where(state, "PzII") == "destroyed"


def test_a_sample_keeps_the_hammada_that_was_found_and_the_ground_that_was_crossed():
    state = play(stage({"Stuart-1": "1530"}, dice=[1]), "select Stuart-1; move 1527")
    layouts = {state.view("british").sample(Random(seed)).game.marked(ROCKS) for seed in range(6)}
    board = state.game.board
    assert len(layouts) == 6
    assert all(board["1527"] in rocks and board["1528"] not in rocks for rocks in layouts)


def test_undo_takes_back_an_order_but_not_a_step_a_sighting_or_a_roll():
    state = stage({"Stuart-1": "0630", "Portee-1": "1530", "Opel-1": "1526"}, dice=[1])
    before = state.digest()
    play(state, "select Stuart-1").undo()
    assert state.digest() == before
    # Even an empty hex tells its visitor that nothing is there.
    assert not play(state.clone(), "select Stuart-1; move 0629").can_undo
    sighting = play(state.clone(), "select Portee-1; face NE")
    assert (sighting.to_act, sighting.decision, sighting.can_undo) == ("british", "react", False)
    rolled = stage({"Stuart-1": "1528"}, dice=[1], options={"fog.enabled": False})
    with pytest.raises(IllegalAction):
        play(rolled, "select Stuart-1; move 1527").undo()


@pytest.mark.rule("B12")
def test_a_town_hex_is_taken_once_and_after_the_move_though_the_enemy_learns_later():
    state = stage({"Matilda": "2820", "PzII": "2826"}, turn=10)
    play(state, "select Matilda; move 2819; done")
    kinds = [event.kind for event in state.events]
    assert kinds.index("moved") < kinds.index("captured")
    pass_until(state, "Plotting", turn=12)
    kinds = [event.kind for event in state.events]
    assert (kinds.count("captured"), kinds.count("loss_seen")) == (1, 1)
