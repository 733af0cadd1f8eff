"""The loop that asks each player for a decision, until the game ends."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from hexwar_core.bots.base import Bot, RandomBot
from hexwar_core.bots.forfeits import Forfeit, fault_of
from hexwar_core.bots.human import Human, Quit, Undo
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import State
from hexwar_core.errors import BotError, EndlessGame, HexwarError, IllegalAction, RuleError
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import crash_text, is_from_a_rule

DECISION_LIMIT = 200_000
"""A game that asks for more decisions than this is taken to be endless."""


def ask(bot: Bot, state: State) -> Action | str:
    """Put the pending decision to a bot, which sees only its own view."""
    if type(bot) is RandomBot:  # making a view would take a tenth of a random game's time
        return bot.pick(state._answered.get(str(state.to_act), 0), state.legal_actions())
    view = state.view(str(state.to_act))
    try:
        choice: Any = bot.choose(view, view.legal_actions())
    except (Undo, Quit):
        raise
    except (Forfeit, SystemExit) as error:
        what = str(error) if isinstance(error, Forfeit) else "it called exit()."
        raise BotError(fault_of(view.side, f'failed on "{view.decision}": {what}')) from None
    except Exception as error:
        # If the fault is the game's, the bot does not forfeit.
        excuse = f"The rules failed while the {view.side} bot looked ahead."
        if isinstance(error, RuleError) and not isinstance(error, BotError):
            raise BotError(f"{excuse} {error}") from error.__cause__ or error
        default = cast("Game", state.game._ruleset)._bots["heuristic"]
        if is_from_a_rule(error, default.__module__):
            raise BotError(f"{excuse} {crash_text(error)}") from error
        what = f'failed on "{view.decision}": {crash_text(error)}'
        raise BotError(fault_of(view.side, what)) from error
    return choice  # type: ignore[no-any-return]


def run(
    state: State,
    players: Mapping[str, Bot],
    after: Callable[[State, bool], None] | None = None,
    limit: int = DECISION_LIMIT,
    taken: list[Action | str] | None = None,
) -> None:
    """Play to the end, or until a person quits. `after` is told whether each move was an undo.

    Each action that was played is added to `taken`.
    """
    refused: IllegalAction | None = None
    while (side := state.to_act) is not None:
        if state.decisions >= limit:
            raise EndlessGame(f"The game has not ended after {limit:,} decisions.")
        player, undone = players[side], False
        try:
            try:
                state.apply(choice := ask(player, state))
                if not isinstance(player, Human):
                    state._undo = None  # a bot takes nothing back, so old positions can be freed
                if taken is not None:
                    taken.append(choice)
            except Undo:
                state.undo()
                undone = True
        except IllegalAction as error:
            if not isinstance(player, Human):
                reason = fault_of(side, f"made an illegal choice. {error}")
                raise IllegalAction(reason, error.rule) from None
            player.refused(error)
            refused = error
            continue
        except Quit as quitting:
            if refused is not None and quitting.input_ended:
                raise HexwarError("The input ended after an action that was refused.") from None
            return
        refused = None
        if after is not None:
            after(state, undone)
