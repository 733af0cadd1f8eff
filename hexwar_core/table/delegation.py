"""The decisions that people have left to the bot."""

from hexwar_core.bots.base import Bot
from hexwar_core.bots.lookup import assign, seat
from hexwar_core.bots.seats import unseat
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import State
from hexwar_core.errors import BotError, MalformedAction
from hexwar_core.match.loop import ask
from hexwar_core.match.match import Match
from hexwar_core.prompts.questions import Span, span_now
from hexwar_core.table.sidecar import ONE_ANSWER, Sidecar


class Delegation:
    """Each person has the game's default bot at hand, which sees only that person's view."""

    def __init__(self, match: Match, sidecar: Sidecar) -> None:
        self._match, self._sidecar = match, sidecar
        self._bots: dict[str, Bot] = {}
        self._spans: dict[str, tuple[Span, object]] = {}

    def hand_over(self, side: str, span: Span | None, state: State) -> None:
        """With no span, the person takes over again."""
        self._spans.pop(side, None)
        if span is not None:
            self._spans[side] = span, span_now(span, state.game)

    def span(self, side: str, state: State) -> Span | None:
        """How much of a side's play the bot has now."""
        span, began = self._spans.get(side, (None, None))
        if span is not None and began != span_now(span, state.game):
            del self._spans[side]
            return None
        return span

    def covers(self, state: State) -> bool:
        """Whether the pending decision is the bot's. The last chance to undo is never passed."""
        side = str(state.to_act)
        kinds = self._sidecar.left_to_bot[side]
        if self.span(side, state) or state.decision in kinds:
            return True
        return ONE_ANSWER in kinds and len(state.legal_actions()) == 1 and not state.can_undo

    def choice(self, state: State) -> Action | None:
        """What the bot would do, or `None` if it fails. That must not end a person's game."""
        game, side, legal = self._match.game, str(state.to_act), state.legal_actions()
        if len(legal) == 1:
            return legal[0]
        if side not in self._bots:
            self._bots |= seat(game, {side: assign(game, None)[side]}, self._match._bot_seed)
        try:
            action = game.action(str(ask(self._bots[side], state)))
        except (BotError, MalformedAction):
            return None
        return action if action in legal else None

    def close(self) -> None:
        unseat(self._bots)
