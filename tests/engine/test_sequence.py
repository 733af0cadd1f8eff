import json
from fractions import Fraction

import pytest

import hexwar_core as hexwar
from hexwar_core import RuleError
from hexwar_core.api import InOrder, Phase, PlayerTurns, Repeat, Result, Turns, Var, When
from toys import race_with


def stop(game):
    game.finish(Result(None, "Over", {}))


def test_the_tree_runs_in_the_order_that_it_reads():
    told, count = [], Var("count", 0, until="phase")

    def note(game):
        told.append(f"{game.turn} {game.phase}")

    def twice(game):
        told.append(f"{game.turn} {game.side}")
        game[count] += 1
        return game[count] < 2

    def order(game):
        return {1: game.sides, 2: game.sides[::-1], 3: ()}[game.turn]

    turn = Turns(
        When(lambda game: game.turn != 2, Phase("Dawn", note)),
        PlayerTurns(Phase("Day", Repeat(twice)), order=order),
    )
    state = race_with(sequence=InOrder(turn, Phase("End", note, stop, note))).start()
    assert state.result.level == "Over"
    assert ", ".join(told) == (
        "1 Dawn, 1 hare, 1 hare, 1 tortoise, 1 tortoise, "
        "2 tortoise, 2 tortoise, 2 hare, 2 hare, 3 Dawn, 3 End"
    )


def test_a_variable_lasts_for_its_phase_its_turn_or_the_game():
    told, counts = [], [Var("n", 0, until=until) for until in ("phase", "turn", "game")]

    def tick(game):
        for count in counts:
            game[count] += 1
        told.append("".join(str(game[count]) for count in counts))

    race_with(sequence=InOrder(Turns(Phase("A", tick, tick), Phase("B", tick)), stop)).start()
    assert told[:6] == ["111", "222", "133", "114", "225", "136"]


def test_a_sequence_that_never_finishes_the_game_says_so():
    with pytest.raises(RuleError, match="ran out"):
        race_with(sequence=Turns(Phase("Idle"))).start()


def test_scores_may_be_fractions():
    def halves(game):
        game.finish(Result("hare", "Close", {"hare": Fraction(3, 2), "tortoise": 1}))

    outcome = hexwar.play(race_with(sequence=InOrder(halves)))
    assert json.dumps(outcome.to_dict()["scores"]) == '{"hare": 1.5, "tortoise": 1}'
