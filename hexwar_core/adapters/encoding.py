"""`Encoder`: a view as arrays of a fixed shape, and actions as numbers."""

from __future__ import annotations

from numbers import Integral
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from hexwar_core.adapters.crop import Crop, crop_to, whole
from hexwar_core.adapters.observer import FEW, Observation, Observer
from hexwar_core.adapters.vocabulary import Vocabulary
from hexwar_core.bots.player.maps import flags
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import View
from hexwar_core.errors import HexwarError, MalformedAction
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex
from hexwar_core.loader.loading import load
from hexwar_core.loader.variant_game import VariantGame, actions_of, baseline_of
from hexwar_core.match.setup import with_scenario
from hexwar_core.plugin.game import Game


class Encoder:
    """Turns one game's views into arrays, and its actions into numbers and back.

    It needs numpy alone, so a trained policy can play without the extra `rl`.

    Attributes:
        planes: The name of each plane of `observe(view)["planes"]`.
        units: The id of the unit in each row of `observe(view)["units"]`.
        unit_columns: The name of each column of `observe(view)["units"]`.
        features: The name of each entry of `observe(view)["features"]`.
        shapes: The shape of each of those three arrays.
        verbs: The names of the game's verbs.
        action_verbs: For each action id, its verb's place in `verbs`.
        action_cells: For each action id, the row and column of its hex, or -1 and -1.
        action_units: For each action id, its unit's row of `"units"`, or -1.
    """

    def __init__(self, game: Game | str | Path | View, scenario: str | None = None) -> None:
        """Make the encoder of a game, which is loaded, a name or a path.

        With a `scenario` it is cropped to that, as in an environment, and otherwise it covers the
        whole game. A bot gives its view, which stands for both the game and the scenario.
        """
        if isinstance(game, View):
            scenario = scenario or game._scenario.name
            game = cast("Game", game._ruleset)
        game = with_scenario(game if isinstance(game, Game) else load(game), scenario)
        baseline = baseline_of(game)
        if scenario is None:
            crop = whole(baseline)
        else:
            name = game.scenario(scenario).name
            crop = crop_to(baseline, name) if name in baseline.scenarios else whole(baseline)
        self.__setstate__((game, crop))

    def __getstate__(self) -> tuple[Game, Crop]:
        return self._game, self._crop

    def __setstate__(self, state: tuple[Game, Crop]) -> None:
        self._game, self._crop = game, crop = state
        self._names = names = Vocabulary(baseline_of(game), crop)
        self.planes, self.features = tuple(names.planes), tuple(names.features)
        self.units, self.unit_columns = crop.units, tuple(names.columns)
        self.shapes = {
            "planes": (len(self.planes), len(crop.rows), len(crop.columns)),
            "units": (len(self.units), len(self.unit_columns)),
            "features": (len(self.features),),
        }
        self._hexes = {self.cell(hex): hex for hex in game.board.all if crop.holds(hex)}
        self._observers = {side: Observer(game, side, crop, names) for side in game.sides}
        self._number_the_actions()
        self._describe_the_actions()

    def __deepcopy__(self, memo: object) -> Encoder:
        return self

    def cell(self, hex: Hex) -> tuple[int, int]:
        """A hex's row and column in every plane. One beyond the window gets the nearest cell."""
        return self._crop.cell(hex)

    def hex(self, row: int, column: int) -> Hex | None:
        """The hex at a place in the planes, if the map has one there."""
        return self._hexes.get((row, column))

    def action(self, id: int | np.integer[Any]) -> Action:
        """The action with this id. `game.action_id` goes the other way."""
        number: object = id.item() if isinstance(id, np.ndarray) and id.size == 1 else id
        count = len(self._actions)
        if not isinstance(number, Integral) or not 0 <= (place := int(number)) < count:
            raise MalformedAction(f"An action is a whole number from 0 to {count - 1}, not {id!r}.")
        verb, argument = self._actions[place]
        if place in self._removed:
            return Action(verb, argument)
        return self._game._book.get(verb, argument)

    def mask(self, view: View) -> NDArray[np.int8]:
        """For each action id, 1 if the view's side may take it now."""
        self._require_own(view)
        marks = bytearray(len(self._actions))
        mask = np.frombuffer(marks, np.int8)
        for verb, arguments, count in view.legal_actions()._groups:
            if count > FEW and type(arguments) is BitSet and verb.takes == "hex":
                by_bit = self._hex_ids[verb.name]
                mask[by_bit[flags(arguments.bits, len(by_bit))]] = 1
            elif count:
                ids, takes_a_unit = self._ids[verb.name], verb.takes == "unit"
                for each in arguments:
                    marks[ids[each.id if takes_a_unit else each]] = 1
        return mask

    def observe(self, view: View) -> Observation:
        """The view as `planes`, `units` and `features`, in arrays that nothing else holds."""
        self._require_own(view)
        return self._observers[view.side].observe(view)

    def _require_own(self, view: View) -> None:
        game, other = self._game, view._ruleset
        if other is not game and (other.name, other._book.size) != (game.name, game._book.size):
            raise HexwarError(f"This encoder is for {game!r}, and the view is of another.")

    def _number_the_actions(self) -> None:
        game, own = self._game, actions_of(self._game)
        ids = game.ids if isinstance(game, VariantGame) else range(len(own))
        by_id = dict(enumerate(actions_of(baseline_of(game)))) | dict(zip(ids, own, strict=True))
        self._actions = list(by_id.values())
        self._removed = by_id.keys() - ids
        # By name, so that they also serve the views of another load of the game.
        self._ids: dict[str, dict[Any, int]] = {}
        for id, (verb, each) in zip(ids, own, strict=True):
            self._ids.setdefault(verb.name, {})[each.id if verb.takes == "unit" else each] = id
        self._hex_ids = {
            verb.name: np.array([self._ids[verb.name].get(hex, 0) for hex in game.board._table])
            for verb in game._book._arguments
            if verb.takes == "hex"
        }

    def _describe_the_actions(self) -> None:
        self.verbs = tuple(dict.fromkeys(verb.name for verb, _ in self._actions))
        verbs, rows = _places(self.verbs), _places(self.units)
        cells = {hex.label: self.cell(hex) for hex in self._game.board.all}
        self.action_verbs = np.array([verbs[verb.name] for verb, _ in self._actions])
        self.action_cells = np.full((len(self._actions), 2), -1)
        self.action_units = np.full(len(self._actions), -1)
        for id, (verb, argument) in enumerate(self._actions):
            if verb.takes == "hex":
                self.action_cells[id] = cells.get(argument.label, -1)
            elif verb.takes == "unit":
                self.action_units[id] = rows.get(argument.id, -1)


def _places(names: tuple[str, ...]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}
