"""Set-up, reinforcements and replacements."""

from collections.abc import Sequence

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import DESTROYED, Marker, Var
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import END, PLACE, SELECT
from hexwar_core.gamefile.components import Counter, Game, plan
from hexwar_core.gamefile.conditions import UNSUPPLIED
from hexwar_core.gamefile.ground import MOVEMENT, STACKING, ZONES, take_hexes
from hexwar_core.grid.board import HexSet
from hexwar_core.mechanics.placement import Arrivals

REBUILT = Var("rebuilt", 0)
"""`REBUILT.of(unit)` counts its returns, since each death still scores."""

_SPENT = Var("replacements", 0, until="phase")
_REFITTED = Marker("refitted", until="phase")
_RESTORED = EventType("restored", "{unit} regains a step")

ARRIVALS = Arrivals(MOVEMENT, lambda game, unit, where: game.charts.zones[where], "reinforcement")


def set_up_order(game: Game) -> Sequence[str]:
    return game.charts.settings.setup_order or game.sides


@step_id("set_up")
@rule("setup", "Each unit starts in its hex, or where its owner likes in its zone")
async def set_up(game: Game) -> bool:
    """A step to `Repeat`."""
    placed = await plan(game).setup.place_next(game, MOVEMENT, set_up_order(game), "setup")
    if placed is not None:
        take_hexes(game, [placed.unit], [game.hex(placed.unit)])
    return placed is not None


def fill_turn_track(game: Game) -> None:
    """A step that puts the scenario's reinforcements on the turn track."""
    for due in plan(game).arrivals:
        ARRIVALS.schedule(game, due.unit, due.turn, due.where, due.steps)


@step_id("arrive")
@rule("reinforcement", "A reinforcement enters in its area on its turn, or waits until it can")
async def arrive(game: Game) -> bool:
    """A step to `Repeat`."""
    return await ARRIVALS.bring_next(game)


@rule("replacement.steps", "A side has so many replacement steps a turn, and cannot save them")
def replacement_steps(game: Game, side: str) -> int:
    """The steps that a side may replace in this phase."""
    return sum(
        each.steps
        for each in game.charts.settings.replacement
        if each.side == side and (not each.turns or game.turn in each.turns)
    )


def _depots(game: Game, unit: Counter) -> HexSet:
    hexes = game.board.none
    for each in game.charts.settings.replacement:
        if each.side == unit.side and each.where:
            hexes |= game.charts.zones[each.where]
    hexes = game.board.all.only(hexes, "replacement", "is not a replacement hex")
    return MOVEMENT.entry(game, unit, hexes).only(
        game.board.set(h for h in hexes if STACKING.room(game, h) >= _first_step(game, unit)),
        "stacking",
        "would be overstacked",
    )


def _first_step(game: Game, unit: Counter) -> int:
    return min(unit.stacking, STACKING.limit(game))


def _has_room_to_grow(game: Game, unit: Counter) -> bool:
    hex, by_steps = game.hex(unit), game.charts.settings.stacking.by == "steps"
    return not by_steps or len(game.stack(hex)) == 1 or STACKING.room(game, hex) >= unit.stacking


@step_id("replace_step")
@rule(
    "replacement",
    "A step restores a supplied unit outside enemy zones, or brings a destroyed one back",
)
async def replace_step(game: Game) -> bool:
    """A step to `Repeat`."""
    side, cited = game.side, "replacement"
    left = replacement_steps(game, side) - game[_SPENT]
    if left <= 0:
        return False

    def offers() -> Offers:
        worn, dead = game.reduced() & game.units(side), game.in_box(DESTROYED)
        units = game.counters.only(game.friends(side), cited, "is not yours")
        units = units.only(worn | dead, cited, "has lost no step")
        units = units.unless(game.marked(_REFITTED), cited, "has had a step this turn")
        units = units.unless(game.marked(UNSUPPLIED), cited, "is out of supply")
        engaged = game.units_in(ZONES.against(game, side))
        units = units.unless(engaged, cited, "is in an enemy zone of control")
        fit = [u for u in units if (_depots(game, u) if u in dead else _has_room_to_grow(game, u))]
        return [SELECT.among(units.only(game.group(fit), cited, "has no hex with room")), END]

    choice = await game.choose(side, "replacement", offers, rule=cited, steps=left)
    if choice.verb is END:
        return False
    unit: Counter = choice.argument
    if game.on_map(unit):
        game.change_steps(unit, game.steps(unit) + 1)
        game.emit(_RESTORED, cited, unit=unit)
    else:
        choice = await game.choose(
            side, "arrival", lambda: [PLACE.among(_depots(game, unit))], rule=cited, unit=unit
        )
        game[REBUILT.of(unit)] += 1
        game.put(unit, DESTROYED, 1)
        game.enter(unit, choice.hex, cited, "is rebuilt")
        take_hexes(game, [unit], [choice.hex])
    game.mark(unit, _REFITTED)
    game[_SPENT] += 1
    return True
