"""`Knowledge`: what one side knows, as data, text and a censored copy of the game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from hexwar_core.engine.actions import Actions
from hexwar_core.engine.chance import CHANCE
from hexwar_core.engine.events import Event, events_after
from hexwar_core.engine.formatting import copied, masked, plain, say, title_case
from hexwar_core.engine.pieces import HIDDEN, OUT, Result, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Decision
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.secrets import censor
from hexwar_core.grid.board import Hex

_LISTED_ARGUMENTS = 40


class Knowledge:
    """All of `View` but `sample`, which makes a `State` and so is defined beside it."""

    __slots__ = (
        "_answers", "_checkpoint", "_game", "_hidden", "_legal", "_log", "_position", "_request",
        "_ruleset", "_scenario", "decisions", "side",
    )  # fmt: skip

    def __init__(self, runner: Runner, side: str, decisions: int) -> None:
        game, request = runner.game, runner.request
        self.side, self.decisions = side, decisions
        self._ruleset, self._scenario, self._log = game._ruleset, game.scenario, game._log
        self._checkpoint, self._answers, self._request = runner.checkpoint, runner.answers, request
        self._position = game._position.copy()
        self._game: Play[Any] | None = None
        mine = isinstance(request, Decision) and request.side == side
        self._legal = runner.actions() if mine else Actions(self._ruleset._book, ())
        secrets = self._ruleset._secrets
        self._hidden = 0 if secrets is None else secrets.hidden(game, side).bits

    @property
    def game(self) -> Play[Any]:
        """A private copy of the game with the secrets taken out, to pass to the game's rules.

        Its `board`, `charts` and counters are the loaded game's own, and must not be changed.
        """
        if self._game is None:
            self._position.detach(self.side)
            self._game = Play(self._ruleset, self._scenario, self._position)
            if self._ruleset._secrets is not None:
                censor(self._game, self._ruleset._secrets, self.side)
        return self._game

    @property
    def to_act(self) -> str | None:
        """The side that must decide; `CHANCE` if a manual die is due; `None` at the end."""
        if isinstance(self._request, Decision):
            return self._request.side
        return None if self._request is None else CHANCE

    @property
    def decision(self) -> str | None:
        """The kind of the pending decision, unless it is another side's secret."""
        request = self._request
        return (
            request.kind
            if isinstance(request, Decision) and request.is_seen_by(self.side)
            else None
        )

    @property
    def context(self) -> Mapping[str, Any]:
        """What the pending decision is about: the target, the attackers so far, and the like."""
        request, hidden, facts = self._request, self._hidden, {}
        if isinstance(request, Decision) and request.context and request.is_seen_by(self.side):
            for name, fact in request.context.items():
                facts[name] = masked(copied(fact), hidden) if hidden else copied(fact)
        return facts

    @property
    def result(self) -> Result | None:
        """How the game ended, or `None` while it goes on."""
        return self._position.result and self.game._position.result

    @property
    def events(self) -> list[Event]:
        """What this side has seen happen."""
        seen = filter(None, (event.seen(self.side) for event in events_after(self._log)))
        return [Event(event.type, event.rule, copied(event.facts)) for event in seen]

    def legal_actions(self) -> Actions:
        """What this side may do; nothing if it is not to act."""
        return self._legal

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON data."""
        game, status = self.game, self._ruleset._status
        position, board = game._position, game.board
        return {
            "game": self._ruleset.name,
            "scenario": game.scenario.name,
            "side": self.side,
            "turn": game.turn,
            "phase": game.phase,
            "phasing": position.side,
            "to_act": self.to_act,
            "decision": self.decision,
            "context": plain(self.context),
            "status": dict(status(game)) if status else {},
            "units": [
                self._describe(unit)
                for unit in game.counters
                if game.where(unit) not in (OUT, HIDDEN)
            ],
            "face_down": {hex.label: count for hex, count in sorted(position.face_down.items())},
            "hex_markers": {
                key: plain(board.from_bits(bits))
                for key, bits in sorted(position.hex_marks.items())
            },
            "vars": plain(dict(sorted(position.vars.items()))),
            "result": position.result and asdict(position.result),
        }

    def _describe(self, unit: Unit) -> dict[str, Any]:
        game = self.game
        at, steps, marks = game.where(unit), game.steps(unit), game._position.marks
        return {
            "id": unit.id,
            "name": unit.name,
            "side": unit.side,
            "hex": at.label if isinstance(at, Hex) else None,
            "box": None if isinstance(at, Hex) else at,
            "steps": steps,
            "values": unit.face(steps, game.markers(unit)),
            "markers": sorted(key for key in marks if marks[key] >> unit.index & 1),
        }

    def to_text(self, *, units: bool = True) -> str:
        """The view in words, ending with the question. `units=False` leaves out the stacks."""
        game, status = self.game, self._ruleset._status
        phasing = f"{title_case(game._position.side)} " if game._position.side else ""
        lines = [f"Turn {game.turn} of {game.scenario.last_turn}, {phasing}{game.phase}"]
        lines += [f"{name}: {text}" for name, text in (status(game) if status else {}).items()]
        for side in game.sides if units else ():
            lines.append(f"{title_case(side)} units:")
            lines += [f"  {say(hex)}: {self.stack_text(hex)}" for hex in game.occupied(side)]
        if self.result is not None:
            return "\n".join([*lines, f"Result: {self.result.level}"])
        lines.append(f"{title_case(str(self.to_act))} to choose: {self.decision or 'in secret'}")
        lines += [f"  {name}: {say(fact)}" for name, fact in self.context.items()]
        for verb in self._legal.verbs:
            arguments = [str(a) for a in self._legal.arguments(verb) if a is not None]
            if not units and len(arguments) > _LISTED_ARGUMENTS:
                arguments[_LISTED_ARGUMENTS:] = [f"and {len(arguments) - _LISTED_ARGUMENTS} more"]
            lines.append(f"> {verb} {' | '.join(arguments)}".rstrip())
        return "\n".join(lines)

    def _repr_svg_(self) -> str | None:
        return self._ruleset._draw(self.game, self.side)

    def stack_text(self, hex: Hex) -> str:
        """The units in a hex, with their values and markers."""
        game, parts = self.game, []
        for unit in game.stack(hex):
            markers = game.markers(unit)
            parts.append(
                " ".join([unit.id, unit.face(game.steps(unit), markers), *markers]).strip()
            )
        if count := game.face_down(hex):
            parts.append(f"{count} hidden")
        return ", ".join(parts)
