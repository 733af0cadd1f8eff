"""Helpers for staging positions in the sandbox of the game file's tests."""

from hexwar_core.bots.lookup import assign, seat

HEAD = 'version = 1\nname = "sandbox"\nsides = ["red", "blue"]\nturns = {turns}\n'

CLASSIC = """roll,1:2,1:1,2:1,3:1,4:1
1-2,AE,AR,AR,DR,DR
3-4,AE,AR,DR,DR,DR
5-6,AR,-,DR,DR,DE
7-8,AR,DR,DR,DE,DE
9-10,DR,DR,DE,DE,DE
"""


def counters(**units):
    """A counter sheet. Each keyword is an id, with its `side type attack defence move [range]`."""
    rows = ["id,side,type,attack,defence,move,range,where"]
    for number, (id, text) in enumerate(units.items()):
        side, type, attack, defence, move, *range_ = text.split()
        home = f"{1 + number // 9 if side == 'red' else 9 - number // 9:02}{1 + number % 9:02}"
        rows.append(",".join([id, side, type, attack, defence, move, "".join(range_), home]))
    return "\n".join(rows) + "\n"


def army(side, count, values="infantry 3 3 3"):
    return {f"{side[0]}{number}": f"{side} {values}" for number in range(1, count + 1)}


def play_until(game, state, stop, seed=0, bots=None):
    """Let bots play every side, until the game ends or `stop(state)` holds."""
    players = seat(game, assign(game, bots), seed)
    while state.result is None and not stop(state):
        view = state.view(state.to_act)
        state.apply(players[view.side].choose(view, view.legal_actions()))
    return state


def player_turn(game, state, seed=0):
    """Play the player turn that is under way."""
    side = state.game.side
    return play_until(game, state, lambda now: now.game.side != side, seed)


def moves(game, state, seed=0):
    """Play the phase that is under way."""
    moment = state.game.side, state.phase
    return play_until(game, state, lambda now: (now.game.side, now.phase) != moment, seed)


def hex_of(state, id):
    return state.game.hex(state.game.unit(id))


def attacked(state):
    return [str(event.facts["hex"]) for event in state.events if event.kind == "fought"]
