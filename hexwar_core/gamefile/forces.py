"""Set-up, reinforcements and replacements."""

from collections.abc import Callable, Sequence

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import DESTROYED, Marker, Var
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import END, SELECT
from hexwar_core.gamefile.components import Counter, Game, plan
from hexwar_core.gamefile.parts import blocking_zones
from hexwar_core.grid.board import HexSet
from hexwar_core.rules import deployment, stacking
from hexwar_core.rules.control import held_by
from hexwar_core.rules.deployment import Deployment
from hexwar_core.rules.ground import entry
from hexwar_core.rules.parts import local_rule, override
from hexwar_core.rules.supply import UNSUPPLIED
from hexwar_core.rules.zones import zones_against

REBUILT = Var("rebuilt", 0)
"""`REBUILT.of(unit)` counts its returns, since each death still scores."""

_SPENT = Var("replacements", 0, until="phase")
_REFITTED = Marker("refitted", until="phase")
_RESTORED = EventType("restored", "{unit} regains a step")


@override(deployment.set_up_order)
def set_up_order(game: Game) -> Sequence[str]:
    return game.charts.settings.setup_order or game.sides


@override(deployment.deployments)
def deployments(game: Game, side: str) -> Sequence[Deployment[Counter]]:
    return plan(game).deployments.get(side, ())


@override(deployment.entry_area)
def entry_area(game: Game, unit: Counter, name: str) -> HexSet:
    return game.charts.zones[name]


def _clear_of_zones(game: Game, unit: Counter, hexes: HexSet, cited: str) -> HexSet:
    zones = blocking_zones(game, unit.side, game.charts.settings)
    return hexes.unless(zones, cited, "is in an enemy zone of control")


@local_rule(deployment.arrival_hexes)
def outside_enemy_zones(
    inner: Callable[..., HexSet], game: Game, unit: Counter, area: HexSet
) -> HexSet:
    return _clear_of_zones(game, unit, inner(game, unit, area), "reinforcement")


def fill_turn_track(game: Game) -> None:
    """A step that puts the scenario's reinforcements on the turn track."""
    for due in plan(game).arrivals:
        deployment.schedule(game, due.unit, due.turn, due.where, due.steps)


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
    hexes = entry(game, unit).only(hexes, "replacement", "is not a replacement hex")
    hexes = _clear_of_zones(game, unit, hexes, "replacement")
    for enemy in (side for side in game.sides if side not in game.team(unit.side)):
        hexes = hexes.unless(held_by(game, enemy), "replacement", "is held by the enemy")
    first_step = min(unit.stacking, stacking.limit_for(game, unit))
    roomy = game.board.set(hex for hex in hexes if stacking.room(game, unit, hex) >= first_step)
    return hexes.only(roomy, "stacking", "would be overstacked")


def _has_room_to_grow(game: Game, unit: Counter) -> bool:
    hex, by_steps = game.hex(unit), game.charts.settings.stacking.by == "steps"
    alone = len(game.stack(hex)) == 1
    return not by_steps or alone or stacking.room(game, unit, hex) >= unit.stacking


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
        engaged = game.units_in(zones_against(game, side))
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
        hex = await deployment.choose_place(
            game, unit, "arrival", lambda: _depots(game, unit), cited
        )
        game[REBUILT.of(unit)] += 1
        game.put(unit, DESTROYED, 1)
        await deployment.place(game, unit, hex, cited, "is rebuilt")
    game.mark(unit, _REFITTED)
    game[_SPENT] += 1
    return True


@step_id("recover")
@rule("recovery", "Units recover from their states")
async def recover(game: Game) -> None:
    """A step, which each state that has a way to recover wraps."""
