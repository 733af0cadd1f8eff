"""A toy whose course is known: red scores 1, -1 or nothing on each of four turns.

The option `plot` says how. Rule 3 never fires, the cook never does anything, and the table's
second column is never read.
"""

from typing import Literal

from hexwar_core import api
from hexwar_core.api import D6, END, Var, Verb, rule

PUSH = Verb("push")
LEAD = Var("lead", 0)
TABLE = api.ResultsTable(["low", "high"], [0, 9], {n: [n, 6] for n in range(1, 7)}, D6)


class Options(api.Options):
    plot: Literal["first roll", "last roll", "see-saw", "walkover"] = "first roll"


def set_up(game):
    for id, hex in (("R", "0101"), ("cook", "0301"), ("B", "0201")):
        game.enter(game.unit(id), game.board[hex], None)


@rule("1", "The dice say who gains")
async def gain(game):
    luck = 1 if (await TABLE.resolve(game, 0, "climb")).result > 3 else -1
    return {
        "first roll": luck * (game.turn == 1),
        "last roll": luck * (game.turn == 4),
        "see-saw": (1, -2, 2, -2)[game.turn - 1],
        "walkover": 1,
    }[game.options.plot]


@rule("3", "There is a bonus on turn 9")
def late_bonus(game):
    return int(game.turn == 9)


@rule("2", "Red pushes, and on the last turn blue's unit falls")
async def push(game):
    await game.choose("red", "effort", lambda: [PUSH, END])
    game[LEAD] += await gain(game) + late_bonus(game)
    game.move([game.unit("R")], game.board["0101"], "2")
    if game.turn == 4:
        game.destroy(game.unit("B"), "2")
        game.emit(api.FOUGHT, None, side="red", hex=game.board["0201"], success=True)


def score(game):
    return {"red": game[LEAD], "blue": 0}


def judge(game):
    winner = "red" if game[LEAD] > 0 else "blue"
    game.finish(api.Result(winner, f"{winner} wins", score(game)))


def load(data, options):
    sides = {"R": "red", "cook": "red", "B": "blue"}
    return api.Components(
        board=api.Board(api.Layout(), {(column, 1): "clear" for column in (1, 2, 3)}),
        units=[api.Unit(id=id, name=id, side=side) for id, side in sides.items()],
        scenarios=[api.Scenario(name="climb", last_turn=4)],
    )


@api.hookimpl
def hexwar_game():
    return api.GameDefinition(
        name="climb",
        title="The climb",
        sides=("red", "blue"),
        scenarios=("climb",),
        sequence=api.InOrder(
            api.Phase("Set-up", set_up), api.Turns(api.Phase("Push", push)), judge
        ),
        load=load,
        options=Options,
        score=score,
    )
