"""A decision as the page's controls need it, and the answers to what a player points at."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from hexwar_core.engine.actions import Action, Verb
from hexwar_core.engine.formatting import say
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.state import State
from hexwar_core.grid.board import Hex
from hexwar_core.grid.facing import Compass
from hexwar_core.prompts import trials
from hexwar_core.prompts.forecasts import forecast
from hexwar_core.prompts.questions import Question, named_in
from hexwar_core.replay.sprites import Gallery


class Controls(Question):
    """Everything here is made from one side's view."""

    def to_dict(self, gallery: Gallery) -> dict[str, Any]:
        game, named = self.view.game, list(named_in(self.view))
        offered = (self.legal.arguments(v) for v in self.legal.verbs if v.takes == "unit")
        units = [each for group in (named, *offered) for each in group if isinstance(each, Unit)]
        return {
            "kind": self.kind,
            "text": self.text,
            "rule": self.rule,
            "offers": [self._offer(verb) for verb in self.legal.verbs],
            "units": list(dict.fromkeys(each.id for each in named if isinstance(each, Unit))),
            "hexes": [each.label for each in named if isinstance(each, Hex)],
            "off_map": {
                unit.id: gallery.look(unit.id, game.steps(unit) or unit.steps, (), None)
                for unit in units
                if not game.on_map(unit)
            },
        }

    def _offer(self, verb: Verb) -> dict[str, Any]:
        arguments = list(self.legal.arguments(verb))
        offer = {"verb": verb.name, "label": self.label(verb)}
        if verb.takes in ("hex", "unit"):
            return offer | {"takes": verb.takes, "arguments": list(map(str, arguments))}
        compass = Compass(self.view.game.board)
        angles = {name: compass.angle(number) for number, name in enumerate(compass.names)}
        buttons = [
            {
                "action": str(self.legal.find(verb, each)),
                "word": each if isinstance(each, str) else None,
                "label": self.label(verb, each),
                "about": self.style.glossary.get(each) if isinstance(each, str) else None,
                "angle": angles.get(each),
            }
            for each in arguments
        ]
        return offer | {"buttons": buttons}

    @cached_property
    def _trial(self) -> State | None:
        return trials.guess(self.view)

    def preview(self, actions: Sequence[Action]) -> dict[str, Any]:
        """Why the first action is refused, or else its path and the attack that they lead to.

        With no actions, it gives the cost of each move and the forecast as things stand.
        """
        if actions and actions[0] not in self.legal:
            return {
                "refusal": self.refusal(actions[0]),
                "cited": bool(self.legal.why_not(actions[0])),
            }
        chances, found = forecast(self, actions), dict[str, Any]()
        moves = [verb for verb in self.legal.verbs if verb.takes == "hex"]
        if self.view.context and moves and self._trial is not None:
            if actions:
                steps = trials.path(self._trial, str(actions[0])) or ()
                found["path"] = [[s.hex.label, say(round(float(s.cost), 2)), s.why] for s in steps]
            else:
                found["costs"] = {verb.name: self._costs(self._trial, verb) for verb in moves}
        return found | {"forecast": chances and asdict(chances)}

    def _costs(self, trial: State, verb: Verb) -> dict[str, float]:
        costs = trials.costs(trial, verb) or {}
        return {hex.label: round(float(points), 1) for hex, points in costs.items()}
