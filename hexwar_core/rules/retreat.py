"""The slot `retreat`: who falls back with whom, by which hexes, and what befalls the trapped."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.events import RETREATED, EventType
from hexwar_core.engine.pieces import Var
from hexwar_core.engine.rules import rule
from hexwar_core.engine.verbs import LEAVE, RETREAT
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.ground import Path, go, next_hexes
from hexwar_core.rules.losses import pay_steps
from hexwar_core.rules.parts import Game, cite
from hexwar_core.rules.stacking import has_room
from hexwar_core.rules.units import owner, surrender, survivors

CORNERED = EventType("cornered", "{units} {units:has|have} no retreat", 2)

GROUND_GIVEN = Var("ground_given", 0, until="phase")
"""`GROUND_GIVEN.of(side)` is the length of that side's retreat in the combat under way."""

_ENEMY: Var[tuple[Hex, ...]] = Var("retreating_from", (), until="phase")
_GATHERED: Var[tuple[tuple[Any, int], ...] | None] = Var("retreating", None, until="phase")

_OVERSHOOT = 6
"""How far past its length a retreat may go to find room."""


@dataclass(frozen=True)
class Retreat:
    """Units that are falling back together. A *way* is their `path` with more hexes added.

    Attributes:
        units: The units, which share a hex.
        hexes: The length of the whole retreat.
        path: The hexes from where they fought to where they are, both included.
        enemy: The hexes from which the enemy fought, if there was a combat.
        event: What the log calls it.
        cited: The rule that gives it, if that is not the rule of retreat.
    """

    units: tuple[Any, ...]
    hexes: int
    path: Path
    enemy: tuple[Hex, ...] = ()
    event: EventType = RETREATED
    cited: str = ""

    @property
    def origin(self) -> Hex:
        """Where the retreat began."""
        return self.path[0]

    @property
    def left(self) -> int:
        """The hexes that are still to go."""
        return max(0, self.hexes + 1 - len(self.path))

    def ahead(self, way: Path) -> Path:
        """The part of a way that starts in the units' hex."""
        return way[len(self.path) - 1 :]


def retreat_of(game: Game, units: Iterable[Any], hexes: int) -> Retreat:
    """A retreat that would begin now."""
    force = tuple(units)
    return Retreat(force, hexes, (game.hex(force[0]),), game[_ENEMY])


def open_hexes(game: Game, order: Retreat, way: Path) -> HexSet:
    """The hexes that terrain and enemy units leave open at the end of a way."""
    return next_hexes(game, order.units, order.ahead(way), cite(game, retreat))


def farther_hexes(game: Game, order: Retreat, way: Path) -> HexSet:
    """Those of them that are farther from where the retreat began."""
    behind = game.board.within(order.origin, order.origin.distance(way[-1]))
    return open_hexes(game, order, way).unless(behind, cite(game, retreat), "is no farther away")


@rule("retreat.hexes", "Each hex is farther from where the unit fought", slot="retreat")
def retreat_hexes(game: Game, order: Retreat, way: Path) -> HexSet:
    """The hexes by which a way may go on."""
    return farther_hexes(game, order, way)


@rule("retreat.stop", "A retreat goes its full length, and on until there is room", slot="retreat")
def may_stop(game: Game, order: Retreat, way: Path) -> bool:
    """Whether the retreat ends at the end of this way."""
    return len(way) > order.hexes and has_room(game, order.units, way[-1])


@rule("retreat.leap", "The way is chosen a hex at a time", slot="retreat")
def goes_at_once(game: Game, order: Retreat) -> bool:
    """Whether only the last hex is chosen, because all ways to a hex come to the same."""
    return False


def every_way(game: Game, order: Retreat, way: Path = ()) -> Iterator[Path]:
    """Each way by which a retreat could be finished; if it goes at once, one to each hex."""
    return _ways(game, order, way or order.path, set() if goes_at_once(game, order) else None)


def _ways(game: Game, order: Retreat, way: Path, met: set[Hex] | None) -> Iterator[Path]:
    if met is not None:
        met.add(way[-1])
    if len(way) > 1 and may_stop(game, order, way):
        yield way
    elif len(way) <= order.hexes + _OVERSHOOT:
        for hex in retreat_hexes(game, order, way):
            if met is None or hex not in met:
                yield from _ways(game, order, (*way, hex), met)


def has_way(game: Game, order: Retreat) -> bool:
    """Whether a retreat can be finished."""
    return any(every_way(game, order))


@rule("retreat.best", "Any way will do", slot="retreat")
def best_ways(game: Game, order: Retreat, ways: Sequence[Path]) -> Sequence[Path]:
    """Those of the possible ways that the retreat must choose from."""
    return ways


def retreat_ways(game: Game, order: Retreat) -> Sequence[Path]:
    """The ways that the rules allow."""
    ways = list(every_way(game, order))
    return (ways and best_ways(game, order, ways)) or ways


def preferring(ways: Sequence[Path], preferred: Iterable[Path]) -> Sequence[Path]:
    """The preferred ways if there are any, and otherwise all."""
    return list(preferred) or ways


@rule("retreat.split", "Units that set out together stay together", slot="retreat")
def may_split(game: Game, order: Retreat) -> bool:
    """Whether a unit may be left behind, to go on by a way of its own."""
    return False


@rule("retreat.chooser", "The owner chooses the way", slot="retreat")
def retreat_chooser(game: Game, units: Sequence[Any]) -> str:
    """The side that chooses where some units retreat."""
    return owner(game, units)


@rule("retreat.enter", "Entering a hex in a retreat costs nothing", slot="retreat")
async def on_entering(game: Game, order: Retreat) -> None:
    """Is awaited each time that the units have entered a hex that was chosen."""


@rule("retreat.penalty", "A force with no retreat is eliminated", slot="retreat")
def penalty(game: Game, order: Retreat) -> int:
    """The steps that units with no retreat lose. If that is all that they have, they surrender."""
    return sum(map(game.steps, order.units))


def is_doomed(game: Game, order: Retreat) -> bool:
    """Whether having no retreat would cost these units all their steps."""
    return penalty(game, order) >= sum(map(game.steps, order.units))


async def pay_penalty(game: Game, order: Retreat) -> None:
    """Make units suffer for having no retreat."""
    cited = cite(game, penalty)
    game.emit(CORNERED, cited, units=order.units)
    if is_doomed(game, order):
        await surrender(game, order.units, cited)
    else:
        await pay_steps(game, order.units, penalty(game, order), cited)


@rule("retreat.cornered", "A force with no retreat pays the penalty", slot="retreat")
async def cornered(game: Game, order: Retreat) -> None:
    """Is awaited for units that cannot finish their retreat."""
    await pay_penalty(game, order)


def _offers(game: Game, order: Retreat) -> Offers:
    cited, place = cite(game, retreat), len(order.path)
    ways = list(every_way(game, order))
    best = (ways and best_ways(game, order, ways)) or ways
    hexes = (
        retreat_hexes(game, order, order.path)
        .only(game.board.set(way[place] for way in ways), cited, "leaves no way to finish")
        .only(game.board.set(way[place] for way in best), cited, "is not on the best way")
    )
    splits = len(order.units) > 1 and may_split(game, order)
    return [RETREAT.among(hexes), LEAVE.among(order.units) if splits else None]


async def _leap(game: Game, order: Retreat) -> None:
    cited = order.cited or cite(game, retreat)
    ways = {way[-1]: way for way in retreat_ways(game, order)}
    if not ways:
        return await cornered(game, order)
    ends = game.board.all.only(game.board.set(ways), cited, "is not where this retreat can end")
    choice = await game.choose(
        retreat_chooser(game, order.units), "retreat", lambda: [RETREAT.among(ends)],
        rule=cited, units=order.units, origin=order.origin, hexes=order.left,
    )  # fmt: skip
    go(game, order.units, order.ahead(ways[choice.hex]), cited, order.event)
    if (order := _regrouped(game, replace(order, path=ways[choice.hex]))).units:
        await on_entering(game, order)
    return None


def _can_go_on(game: Game, order: Retreat) -> bool:
    if may_split(game, order):
        return any(has_way(game, replace(order, units=(unit,))) for unit in order.units)
    return has_way(game, order)


@rule("retreat.stack", "Units fall back hex by hex, until they may stop or cannot go on")
async def fall_back(game: Game, order: Retreat) -> None:
    """Retreat units that share a hex."""
    if order.units and goes_at_once(game, order):
        await _leap(game, order)
        return
    cited, left_behind = order.cited or cite(game, retreat), dict[Path, tuple[Any, ...]]()
    while order.units and not (len(order.path) > 1 and may_stop(game, order, order.path)):
        if not _can_go_on(game, order):
            await cornered(game, order)
            break
        choice = await game.choose(
            retreat_chooser(game, order.units), "retreat", partial(_offers, game, order),
            rule=cited, units=order.units, origin=order.origin, hexes=order.left,
        )  # fmt: skip
        if choice.verb is LEAVE:
            left_behind[order.path] = (*left_behind.get(order.path, ()), choice.argument)
            order = replace(order, units=tuple(u for u in order.units if u is not choice.argument))
            continue
        go(game, order.units, (order.path[-1], choice.hex), cited, order.event)
        order = _regrouped(game, replace(order, path=(*order.path, choice.hex)))
        if order.units:
            await on_entering(game, order)
        order = _regrouped(game, order)
    for path, units in left_behind.items():
        await fall_back(game, _regrouped(game, replace(order, units=units, path=path)))


def _regrouped(game: Game, order: Retreat) -> Retreat:
    return replace(order, units=tuple(survivors(game, order.units)))


@rule("retreat", "A unit retreats hex by hex, each farther from where it fought", slot="retreat")
async def retreat(game: Game, unit: Any, hexes: int) -> None:
    """Retreat one unit. One that goes with its stack waits until each has had this order."""
    if (gathered := game[_GATHERED]) is None:
        await fall_back(game, retreat_of(game, [unit], hexes))
    else:
        game[_GATHERED] = (*gathered, (unit, hexes))


async def _retreat_together(game: Game, units: Sequence[Any], hexes: int) -> None:
    game[_GATHERED] = () if len(units) > 1 else None
    for unit in units:
        if game.on_map(unit):
            await retreat(game, unit, hexes)
    gathered, game[_GATHERED] = game[_GATHERED], None
    lengths = dict(gathered or ())
    for length in sorted(set(lengths.values()) - {0}):
        if going := [unit for unit in survivors(game, lengths) if lengths[unit] == length]:
            await fall_back(game, retreat_of(game, going, length))


@rule("retreat.length", "A force retreats as far as its result says", slot="retreat")
async def retreat_length(game: Game, units: Sequence[Any], hexes: int) -> int:
    """How many hexes a force gives up. It may first pay for the others."""
    return hexes


@rule("retreat.groups", "Units retreat one at a time", slot="retreat")
def retreat_groups(game: Game, units: Sequence[Any], hexes: int) -> Iterable[Sequence[Any]]:
    """A force as groups that retreat together, in order. Each group shares a hex."""
    return [[unit] for unit in units]


@rule("retreat.force", "A beaten force retreats, group by group")
async def retreat_force(
    game: Game, units: Sequence[Any], hexes: int, enemy: Sequence[Hex] = ()
) -> None:
    """Retreat all that is left of a force, from an enemy who fought from these hexes."""
    game[_ENEMY], length = tuple(enemy), hexes
    if force := survivors(game, units):
        length = await retreat_length(game, force, hexes)
    for group in retreat_groups(game, survivors(game, units), length) if length else ():
        await _retreat_together(game, group, length)
    game[_ENEMY] = ()
    if units:
        game[GROUND_GIVEN.of(units[0].side)] = length if survivors(game, units) else hexes
