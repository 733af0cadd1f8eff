"""Rommel (3.0)."""

from collections.abc import Callable, Iterable, Sequence

from hexwar_core.api import (
    DONE,
    MOVE,
    Deployment,
    EventType,
    Hex,
    HexSet,
    UnitSet,
    Verb,
    local_rule,
    rule,
    step_id,
    stock,
)

from .components import Game
from .counters import AXIS, Counter, is_rommel
from .ground import troops

FLY = Verb("fly", "hex")

ALOFT = "aloft"
"""His box while no Axis stack is on the map."""

FLEW = EventType("flew", "{units} flies from {origin} to {hex}")
FOLLOWED = EventType("followed", "{units} goes along to {hex}", 2)
DISPLACED = EventType("displaced", "{units} escapes to {hex}", 2)


def rommel_in(game: Game, hexes: Iterable[Hex]) -> bool:
    rommel = game.charts.rommel
    return rommel is not None and game.where(rommel) in tuple(hexes)


def with_rommel(game: Game) -> UnitSet[Counter]:
    """Rommel and the units in his hex."""
    rommel = game.charts.rommel
    return game.group(game.stack(game.hex(rommel)) if rommel and game.on_map(rommel) else ())


def _axis_stacks(game: Game) -> HexSet:
    return game.hexes_of(game.units(AXIS) - game.such_that(is_rommel))


def _in_company(game: Game, hexes: HexSet) -> HexSet:
    return hexes.only(_axis_stacks(game), "3.0c", "holds no Axis unit for him to join")


@local_rule(stock.set_up_hexes)
def not_alone(inner: Callable[..., HexSet], game: Game, deployment: Deployment[Counter]) -> HexSet:
    """Rommel may not end the set-up alone, any more than another phase."""
    hexes = inner(game, deployment)
    return (_in_company(game, hexes) or hexes) if is_rommel(deployment.unit) else hexes


@rule("3.0a", "Once a phase Rommel rides with a unit, or flies up to 40 hexes over anything")
async def fly(game: Game, rommel: Counter) -> None:
    def landing_grounds() -> HexSet:
        here = game.hex(rommel)
        return (
            _in_company(game, game.board.all)
            .only(game.board.within(here, rommel.move), "3.0a", "is beyond his aircraft's range")
            .unless(game.board.set([here]), "3.0a", "is where he already is")
        )

    choice = await game.choose(
        AXIS, "flight", lambda: [FLY.among(landing_grounds()), DONE], rule="3.0a", always_ask=True
    )
    if choice.verb is FLY:
        game.move([rommel], choice.hex, "3.0a", event=FLEW)


@rule("3.0b", "After a combat he stays, retreats or advances with any unit of his stack")
async def follow(game: Game, companions: Sequence[Counter]) -> None:
    """`companions` is his stack as it was before the combat."""
    rommel = game.charts.rommel
    if rommel is None or rommel not in companions:
        return
    hexes = game.hexes_of(game.group(companions) - game.such_that(is_rommel))
    if not hexes:
        await escape(game, rommel, _axis_stacks(game))
        return
    choice = await game.choose(AXIS, "escort", lambda: [MOVE.among(hexes)], rule="3.0b")
    if choice.hex != game.hex(rommel):
        game.move([rommel], choice.hex, "3.0b", event=FOLLOWED)


@step_id("rejoin")
@rule(
    "3.0c",
    "If his stack is destroyed he goes to any other, and he never ends a phase alone",
    ruling="If his stack merely moves off without him, he joins a nearest one.",
)
async def rejoin(game: Game) -> None:
    rommel = game.charts.rommel
    if rommel is None:
        return
    if game.where(rommel) == ALOFT:
        await escape(game, rommel, _axis_stacks(game))
    elif game.on_map(rommel) and not troops(game, here := game.hex(rommel)):
        stacks = _axis_stacks(game)
        least = min(map(here.distance, stacks), default=0)
        await escape(game, rommel, game.board.set(h for h in stacks if here.distance(h) == least))


async def escape(game: Game, rommel: Counter, hexes: HexSet) -> None:
    if not hexes:
        game.put(rommel, ALOFT)
        return
    choice = await game.choose(AXIS, "escape", lambda: [FLY.among(hexes)], rule="3.0c")
    if game.on_map(rommel):
        game.move([rommel], choice.hex, "3.0c", event=DISPLACED)
    else:
        game.enter(rommel, choice.hex, "3.0c", "lands")
