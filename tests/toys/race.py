"""A whole game in one file: two runners walk a hex, or dash as far as a die lets them."""

from hexwar_core.api import (
    D6,
    Board,
    Components,
    GameDefinition,
    InOrder,
    Layout,
    Phase,
    PlayerTurns,
    Result,
    Scenario,
    Turns,
    Unit,
    Verb,
    hookimpl,
    rule,
)

WALK, DASH = Verb("walk"), Verb("dash")
LENGTH = 30


@rule("1", "Each runner starts in the first hex of a lane")
def line_up(game):
    for lane, side in enumerate(game.sides, 1):
        game.enter(game.unit(side), game.board[f"01{lane:02}"], "1")


@rule("2", "A runner walks one hex, or dashes one die less one")
async def run(game):
    runner = game.unit(game.side)
    choice = await game.choose(game.side, "pace", lambda: [WALK, DASH], rule="2")
    hexes = 1 if choice.verb is WALK else await game.roll(D6, "dash", runner) - 1
    here = game.hex(runner)
    game.move([runner], game.board[f"{here.column + hexes:02}{here.row:02}"], "2")


@rule("3", "The runner in front wins")
def judge(game):
    scores = {side: game.hex(game.unit(side)).column for side in game.sides}
    winner = None if len(set(scores.values())) == 1 else max(scores, key=scores.get)
    game.finish(Result(winner, f"{winner} wins" if winner else "Dead heat", scores), "3")


def load(data, options):
    lanes = {(column, row): "clear" for column in range(1, LENGTH + 1) for row in (1, 2)}
    return Components(
        board=Board(Layout(), lanes),
        units=[Unit(id=side, name=side.title(), side=side) for side in ("hare", "tortoise")],
        scenarios=[Scenario(name="sprint", last_turn=3)],
    )


@hookimpl
def hexwar_game():
    return GameDefinition(
        name="race",
        title="The race",
        sides=("hare", "tortoise"),
        scenarios=("sprint",),
        sequence=InOrder(line_up, Turns(PlayerTurns(Phase("Running", run))), judge),
        load=load,
    )
