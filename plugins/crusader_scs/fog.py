"""With `fog.enabled`, a player sees only the top unit of an enemy stack."""

from hexwar_core.api import TopUnitOnly, UnitSet, rule, stock

from .components import Game
from .counters import DG, REVEALED, UNSUPPLIED, Counter, is_rommel
from .options import CrusaderOptions

_BELOW_FIGHTERS = 1 << 20


def _depth(unit: Counter) -> int:
    rank = 2 if is_rommel(unit) else 0 if unit.attack[-1] else 1
    return rank * _BELOW_FIGHTERS + unit.index


@rule(
    "scs.fog",
    "Under `fog.enabled`, only the top unit of an enemy stack may be seen",
    provenance="public",
    ruling=(
        "A unit that can attack goes on top. Rommel is always seen, and so is a unit that gives "
        "a stack with a DG top its zone. A combat or a loss shows the units until the phase ends."
    ),
)
def face_up(game: Game) -> UnitSet[Counter]:
    exerting = stock.exerting_zones(game)
    weak_tops = game.hexes_of(game.marked(DG) | (game.reduced() - exerting))
    under = [
        min(able, key=_depth)
        for hex in weak_tops
        if (able := [unit for unit in game.stack(hex) if unit in exerting])
    ]
    return game.marked(REVEALED) | game.such_that(is_rommel) | game.group(under)


def in_confidence(game: Game, side: str) -> list[str] | None:
    """Who may read a line of the log that gives away what kind of unit it is about."""
    return [side] if game.options.fog.enabled else None


def secrets(options: CrusaderOptions) -> TopUnitOnly | None:
    return TopUnitOnly(_depth, face_up, (DG, UNSUPPLIED)) if options.fog.enabled else None
