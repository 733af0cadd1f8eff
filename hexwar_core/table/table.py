"""A match whose people are browsers.

One thread plays the match and answers every request, so the game needs no lock. The web server's
thread only puts requests in `Table.inbox`.
"""

import json
from collections import deque
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from hashlib import blake2b
from pathlib import Path
from queue import Empty, Queue
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from hexwar_core.bots.human import Human, Undo
from hexwar_core.engine.actions import Action
from hexwar_core.engine.requests import Roll
from hexwar_core.engine.state import State, View
from hexwar_core.errors import HexwarError, IllegalAction
from hexwar_core.match.match import Match
from hexwar_core.prompts.forecasts import forecast
from hexwar_core.prompts.questions import Span
from hexwar_core.render.scenes import REFEREE
from hexwar_core.render.style import style_of
from hexwar_core.table import own_dice
from hexwar_core.table.controls import Controls
from hexwar_core.table.delegation import Delegation
from hexwar_core.table.feeds import Client, Feed, Feeds
from hexwar_core.table.sidecar import Rolling, Sidecar

_Word = Annotated[str, Field(max_length=200)]
_STALE = "The game has moved on since that click, so nothing was done."


class Request(BaseModel):
    """A message from a browser. `docs/table.md` describes each type."""

    type: Literal["sit", "act", "undo", "preview", "hint", "hand over", "leave", "note"]
    id: _Word = ""
    ticket: _Word = ""
    side: _Word | None = None
    actions: list[_Word] = Field([], max_length=60)
    sure: bool = False
    follows: bool = False
    span: Span | None = None
    kinds: list[_Word] = Field([], max_length=100)
    text: str = Field("", max_length=2000)


class Table(Human):
    """It is the player of every side that a person plays."""

    def __init__(self, match: Match, path: Path, sidecar: Sidecar) -> None:
        self.inbox: Queue[tuple[Client, Request]] = Queue(maxsize=500)
        self.match, self.sidecar, self.path = match, sidecar, path
        self.style, self._delegation = style_of(match.game), Delegation(match, sidecar)
        self._clients: list[Client] = []
        self._done: deque[str] = deque(maxlen=1000)
        self._state: State
        self._feeds: Feeds | None = None
        self._recorded, self._logged = -1, 0
        self._asked: Controls | None = None
        self._rolling: tuple[State, Roll] | None = None
        self._dice: list[Any] = []
        self._chosen: str | None = None
        self._batch: list[Action] = []
        self._gestures: list[int] = []
        self._undo_to: int | None = None

    def play(self) -> None:
        """Play the match to its end."""
        match = self.match
        match.players |= dict.fromkeys(match.people, self)
        if self.sidecar.own_dice:
            own_dice.ask_for_dice(match, self._roll)
        with closing(self._delegation):
            match.play(self.path, self._watch)

    def linger(self) -> None:
        """Go on showing the game once it is over."""
        while True:
            self._serve(wait=True)

    def _watch(self, state: State) -> None:
        self._state, self._asked, self._chosen, self._dice = state, None, None, []
        self._recorded, self._logged = state.decisions, state.game._log[2] if state.game._log else 0
        if self._feeds is None:
            self._feeds = Feeds(self.path, state)
        else:
            self._feeds.catch_up(state)
        if self._batch and not state.can_undo:
            self._batch = []
        people = self.match.people
        # A bot's secret answer to a person's move must not show even as a pause between messages.
        is_unseen = getattr(state._runner.request, "secret", False)
        if state.to_act not in people and not (is_unseen and state.game._position.side in people):
            self._serve(wait=False)

    def choose(self, view: View, actions: Sequence[Action]) -> str:
        self._chosen = str(self._next_action(view))
        return self._chosen

    def refused(self, error: HexwarError) -> None:
        raise error  # every action was checked

    def _next_action(self, view: View) -> Action:
        state, rolling = self._state, self.sidecar.rolling
        if rolling.at == state.decisions and rolling.action in view.legal_actions():
            return self.match.game.action(str(rolling.action))
        while True:
            if self._undo_to is not None and state.decisions > self._undo_to and state.can_undo:
                raise Undo
            self._undo_to = None
            while self._batch:
                if (action := self._batch.pop(0)) in view.legal_actions():
                    return action
            if self._asked is None and self._delegation.covers(state):
                self._serve(wait=False)
                if self._delegation.covers(state) and (choice := self._delegation.choice(state)):
                    return choice
            self._asked = self._asked or Controls(view, self.style)
            self._serve(wait=True)

    def _roll(self, state: State, roll: Roll) -> Any:
        """Each typed die is saved at once, since the record takes a decision only when whole."""
        if self.sidecar.rolling.at != self._recorded:
            self.sidecar.rolling = Rolling(at=self._recorded, action=self._chosen)
        typed, number = self.sidecar.rolling.dice, len(self._dice)
        if number < len(typed) and typed[number] not in roll.dice.faces:
            del typed[number:]
        self.sidecar.save()
        self._rolling, self._asked = (state, roll), None
        while len(typed) <= number:
            self._serve(wait=True)
        self._rolling = None
        self._dice.append(typed[number])
        return typed[number]

    def _serve(self, wait: bool) -> None:
        """Bring every browser up to date, and handle a request if there is one."""
        self._clients = [client for client in self._clients if not client.is_gone]
        for client in self._clients:
            feed = self._feed(client)
            client.update(feed, self._status(client, feed))
        with suppress(Empty):
            # Windows cannot interrupt an endless wait.
            self._handle(*self.inbox.get(wait, timeout=1))

    def _sides(self, client: Client) -> tuple[str, ...]:
        """The sides that a browser plays now. People with secrets take turns at a shared one."""
        if len(client.seats) == 1 or not self.match.viewer.is_restricted:
            return client.seats
        return (client.side,) if client.side in client.seats else ()

    def _feed(self, client: Client) -> Feed | None:
        if self._feeds is None or not (sides := self._sides(client)):
            return None
        sees_all = sides == self.match.people and (len(sides) > 1 or not self.match.viewer.sides)
        return self._feeds.of(REFEREE if sees_all else sides[0])

    def _status(self, client: Client, feed: Feed | None) -> dict[str, Any]:
        sides, question, can_undo = self._sides(client), None, False
        to_act = self._state.to_act if self._feeds and not self._rolling else client.seats[0]
        if self._rolling and sides:
            question = own_dice.roll_question(*self._rolling, sides[0], self._logged)
            question["number"], to_act = len(self._dice), sides[0]
        elif self._asked and feed and to_act in sides:
            question, can_undo = self._asked.to_dict(feed.gallery), self._state.can_undo
        spans = (self._delegation.span(side, self._state) for side in sides if self._feeds)
        acts = [frame.get("act") for frame in feed.reel.frames] if feed and question else []
        return {
            "seats": client.seats,
            "sides": sides,
            "to_act": to_act,
            "question": question,
            # It is made of what this seat has seen, so it tells nothing and outlasts the server.
            "ticket": question and blake2b(json.dumps([acts, question]).encode()).hexdigest()[:32],
            "undo": can_undo,
            "handed": next(filter(None, spans), None),
            "left": self.sidecar.left_to_bot[(sides or client.seats)[0]],
        }

    def _handle(self, client: Client, request: Request) -> None:
        if request.type == "sit":
            client.side = client.side or request.side
            self._clients += [client] * (client not in self._clients)
            return
        reply = {} if request.id in self._done else self._reply(client, request)
        if not reply and request.id:
            self._done.append(request.id)
        if request.type == "preview":
            client.send(json.dumps({"reply": request.id, **reply}))
        else:
            client.reply = {"reply": request.id, **reply}

    def _reply(self, client: Client, request: Request) -> dict[str, Any]:
        """Nothing, if the request was carried out."""
        is_setting = request.type in ("hand over", "leave", "note")
        if (request.span or not is_setting) and request.ticket != client.ticket:
            return {"refusal": _STALE}
        if is_setting and self._feeds:
            return self._arrange(client, request)
        if self._rolling and request.type == "act":
            if (face := own_dice.read_roll(self._rolling[1], " ".join(request.actions))) is None:
                return {"refusal": "The dice cannot show that."}
            self.sidecar.rolling.dice.append(face)
            return {}
        if (asked := self._asked) is None:
            return {"refusal": _STALE}
        try:
            return self._decide(asked, request)
        except IllegalAction as error:
            return {"refusal": str(error)}

    def _decide(self, asked: Controls, request: Request) -> dict[str, Any]:
        state, actions = self._state, [self.match.game.action(text) for text in request.actions]
        if request.type == "preview":
            return {"preview": asked.preview(actions)}
        if request.type == "hint":
            choice = self._delegation.choice(state)
            hint = choice and [str(choice), asked.describe(choice)]
            return {"hint": hint} if hint else {"refusal": "The bot has no idea here."}
        self._gestures = [count for count in self._gestures if count < state.decisions]
        if request.type == "undo":
            self._undo_to = max(self._gestures, default=state.decisions - 1)
            return {} if state.can_undo else {"refusal": "There is nothing that you may undo."}
        if not actions or actions[0] not in asked.legal:
            return {"refusal": asked.refusal(actions[0]) if actions else "No action was named."}
        if not request.sure and (chances := forecast(asked, actions)) and chances.commits:
            return {"confirm": asdict(chances)}
        self._batch = actions
        self._gestures += [] if request.follows else [state.decisions]
        return {}

    def _arrange(self, client: Client, request: Request) -> dict[str, Any]:
        """A player's settings and notes, which need not wait for that player's turn."""
        state, sides = self._state, self._sides(client)
        if request.span:
            sides = tuple(side for side in sides if side == state.to_act)
            self._gestures.append(state.decisions)
        for side in sides:
            if request.type == "leave":
                self.sidecar.left_to_bot[side] = request.kinds
            elif request.type == "hand over":
                self._delegation.hand_over(side, request.span, state)
        if text := request.text or (request.span and f"The bot plays this {request.span}."):
            where = {"at": state.decisions, "turn": state.turn, "phase": state.phase}
            self.sidecar.notes.append({"sides": sides, **where, "text": text})
        self.sidecar.save()
        self._asked = None
        return {}
