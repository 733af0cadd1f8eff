"""What is still to come in a turn, read from the sequence of play."""

from hexwar_core.rules.parts import Game


def enemy_plays_again(game: Game, side: str) -> bool:
    """Whether an enemy may still have a phase before the game ends."""
    position, machine = game._position, game._ruleset._machine
    if game.turn < game.scenario.last_turn or position.side not in game.team(side):
        return True
    now = [phase for phase in machine.phases if phase.pc <= position.pc][-1:]
    later = [p.players for p in machine.phases if p.pc > position.pc and p.in_turn and p.players]
    # The next player and the next turn are two jumps back. A third is a loop, as of activations.
    loops = sum(0 < each.target <= position.pc for each in machine.program[position.pc :])
    return (
        loops > 2
        or any(each not in game.team(side) for each in position.waiting)
        or any(players is not phase.players for players in later for phase in now)
    )


def attacks_follow(game: Game) -> bool:
    """Whether a combat phase comes later in this turn. A game with its own kind always has one."""
    program = game._ruleset._machine.program
    places = [n for n, each in enumerate(program) if each.path.split("#")[0].endswith("/attack")]
    return not places or places[-1] > game._position.pc
