"""What a record stores so that it can be drawn with no rule code."""

from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any

from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.secrets import censor
from hexwar_core.plugin.game import Game
from hexwar_core.records.format import Record
from hexwar_core.render.painter import OBJECTIVES, objectives, weight
from hexwar_core.render.scenes import REFEREE, Onlooker, Scene, merge
from hexwar_core.render.style import style_or_default
from hexwar_core.render.terrain import CROSSINGS

_NO_VIEW = {"Fault": "The game's `Secrets.censor` failed, so this view is out of date."}


def display(game: Game, scenario: str) -> dict[str, Any]:
    """The header's `display`."""
    style, played = style_or_default(game), game.scenario(scenario)
    regions = dict(game.board.regions)
    if OBJECTIVES in regions or played.victory_hexes:
        regions[OBJECTIVES] = objectives(game, played.name)
    drawn = [name for name in (OBJECTIVES, *CROSSINGS, *style.regions) if name in regions]
    return {
        "scenario": played.title,
        "turns": [played.first_turn, played.last_turn],
        "teams": [list(team) for team in dict.fromkeys(map(game.team, game.sides))],
        "secrets": game._secrets is not None,
        "reconstructed": game._data.is_reconstructed,
        "style": style.model_dump(exclude_defaults=True),
        "regions": {name: [hex.label for hex in regions[name]] for name in drawn},
        "weights": [weight(unit) for unit in game.units],
    }


class SceneTracker:
    """Called with the game in play, it gives the patch to each viewer's scene."""

    def __init__(self, game: Game, record: Record | None = None) -> None:
        """`record` is one to go on with."""
        self._game, drawn = game, style_or_default(game).hex_markers
        viewers = (REFEREE, *(game.sides if game._secrets else ()))
        self._onlookers = {each: Onlooker(game.board, game.units, drawn) for each in viewers}
        self._phase = None if record is None else _phase(record.position())
        for entry in record.entries if record else ():
            for viewer, patch in entry.lines[-1].get("shown", {}).items():
                if viewer in self._onlookers:
                    merge(self._onlookers[viewer].scene, patch)

    def __call__(self, game: Play[Any]) -> dict[str, Scene]:
        shown, secrets, phase = {}, self._game._secrets, _phase(game._position)
        for viewer, onlooker in self._onlookers.items():
            seen = game._copy()
            if secrets is not None and viewer != REFEREE:
                try:
                    censor(seen, secrets, viewer)
                except Exception:  # a fault here would not have stopped an unrecorded game
                    shown[viewer] = onlooker.replace("status", _NO_VIEW)
                    continue
            table = onlooker.look(seen._position)
            # The referee's table is in the record's own changes.
            patch = ({} if viewer == REFEREE else table) | onlooker.faces(seen)
            patch |= onlooker.replace("status", _read(self._game._status, seen, str))
            if "status" in patch or phase != self._phase:
                score = _read(self._game._definition.score, seen, _points)
                patch |= onlooker.replace("score", score)
            if patch:
                shown[viewer] = patch
        self._phase = phase
        return shown


def _phase(position: Position) -> tuple[object, ...]:
    return position.turn, position.side, position.phase, position.result is None


def _points(value: Any) -> float | None:
    return round(float(value), 3) if isfinite(value) else None


def _read(
    hook: Callable[[Any], Mapping[str, Any]] | None, game: Play[Any], plain: Callable[[Any], Any]
) -> dict[str, Any]:
    try:
        return {str(key): plain(value) for key, value in hook(game).items()} if hook else {}
    except Exception:  # half way through a set-up, say, there may be nothing to report
        return {}
