"""What follows a combat roll: step losses, retreat and advance."""

from collections.abc import Callable, Sequence

from hexwar_core.api import Advances, Hex, HexSet, Losses, Retreats, rule

from .charts import Effect
from .components import Game
from .counters import Counter, is_mobile
from .ground import MOVEMENT
from .reinforcements import reconstitute
from .units import exploit_capable

LOSSES = Losses(destroyed=reconstitute)


@rule(
    "scs.losses",
    "The strongest unit loses the first step, and no unit loses a second until all have lost one",
    provenance="reconstructed",
    ruling="Steps paid during a retreat are spread afresh, and need not start with the strongest.",
)
async def take_losses(
    game: Game, units: Sequence[Counter], steps: int, printed: Callable[[Game, Counter], int]
) -> list[Counter]:
    return await LOSSES.take(game, units, steps, "scs.losses", first=lambda u: printed(game, u))


@rule("1.4e", "A unit that cannot move is destroyed if it has to retreat")
async def abandon_immobile(game: Game, units: Sequence[Counter]) -> list[Counter]:
    for unit in units:
        if not is_mobile(unit):
            await LOSSES.destroy(game, unit, "1.4e")
    return [unit for unit in units if is_mobile(unit)]


def _rearward(game: Game, side: str, here: Hex) -> HexSet:
    sources = [hex for source in game.charts.sources if source.side == side for hex in source.hexes]
    far = {hex: min(map(hex.distance, sources), default=0) for hex in (here, *here.neighbours)}
    return game.board.set(hex for hex in here.neighbours if far[hex] < far[here])


RETREATS = Retreats(
    MOVEMENT,
    LOSSES,
    "scs.retreat",
    may_trade=True,
    zone_steps=1,
    rearward=_rearward,
    before_leaving=abandon_immobile,
)
ADVANCES = Advances(MOVEMENT, "scs.advance")


@rule(
    "scs.retreat",
    "A retreat costs a step for each enemy zone entered, and for each hex not retreated",
    provenance="reconstructed",
    ruling=(
        "The rear is the side's nearest supply source. A stack need not head there through an "
        "enemy zone. With no room at the end, it retreats further."
    ),
)
async def retreat(game: Game, units: Sequence[Counter], hexes: int) -> int:
    return await RETREATS.carry_out(game, units, hexes)


async def suffer(
    game: Game, units: Sequence[Counter], effect: Effect, printed: Callable[[Game, Counter], int]
) -> int:
    """Apply one side's result, and return the length of the retreat for the advance."""
    survivors = await take_losses(game, units, effect.steps, printed)
    retreated = await retreat(game, survivors, effect.retreat)
    return retreated if any(map(game.on_map, units)) else effect.retreat


@rule(
    "scs.advance",
    "Attackers may enter an emptied hex, and exploit-capable ones go on as far as the retreat",
    provenance="reconstructed",
)
async def advance(
    game: Game, units: Sequence[Counter], target: Hex, retreat_length: int, *, compulsory: bool
) -> None:
    fast = exploit_capable(game)
    lengths = {u: max(1, retreat_length) if u in fast else 1 for u in units if is_mobile(u)}
    await ADVANCES.carry_out(game, target, lengths, compulsory=compulsory)
