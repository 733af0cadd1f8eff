"""7.1 and 8.1: who may attack what."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hexwar_core.api import Hex, HexSet, Marker, override, rule, stock

from .artillery import THREATENED, guns_in_range
from .components import Game, Units
from .counters import (
    ATTACKED,
    ENTRAINED,
    RECONNOITRED,
    TURKISH,
    Counter,
    is_arab,
    is_bracketed,
    is_dummy,
    is_leader,
    is_von_sanders,
    moves_in_either_phase,
)
from .fog import unseen
from .ground import feuds_with, frozen, lawrence_is_dead, west_is_quiet
from .leaders import unless_solitary
from .odds import DEFENDED, Battle, is_on_table
from .reinforcements import ARABS_REFUSE
from .supply import in_command
from .units import cannot_attack_in_panic, enemy, forces, guns, is_preliminary, on_west_bank, troops
from .zones import touches

PLEDGED = Marker("pledged", "phase")
"""Its copy `of` a hex's label is on each unit that is pledged to attack that hex."""


@rule("7.4.6", "Turkish units with a strength in brackets only defend")
def _only_defend(game: Game) -> Units:
    return game.such_that(is_bracketed) - game.such_that(is_leader)


@rule(
    "8.1",
    "Cavalry attacks in either British phase, once a turn, and not if it reconnoitres",
)
def _in_this_phase(game: Game, units: Units) -> Units:
    units = units.unless(game.marked(RECONNOITRED), "5.4.2", "has reconnoitred")
    if game.phase != "Cavalry combat":
        return units
    return units.only(game.such_that(moves_in_either_phase), "8.1", "is not a cavalry-type unit")


@override(stock.ready_units)
def ready_units(game: Game) -> Units:
    """Leaders are among them."""
    units = (
        game.counters.only(forces(game, game.side), "7.1", "is not yours to use")
        .unless(game.marked(ATTACKED), "7.1", "has attacked this turn")
        .unless(guns(game), "7.4.7", "can only support")
        .unless(_only_defend(game), "7.4.6", "cannot attack")
        .unless(game.marked(ENTRAINED), "7.4.5", "is entrained")
        .unless(game.such_that(is_dummy), "7.5.6", "is a dummy")
    )
    if is_preliminary(game):
        units = units.unless(frozen(game, game.side)[0], "11.3", "may not fight yet")
    if game[ARABS_REFUSE]:
        units = units.unless(game.such_that(is_arab), "14.0", "will not attack")
    return _in_this_phase(game, units)


@override(stock.may_attack)
def may_attack(game: Game, unit: Counter, target: Hex) -> bool:
    defenders = troops(game, target)
    if is_arab(unit) and any(map(is_von_sanders, defenders)):
        return False
    return touches(game, unit, defenders)


def _pledged_elsewhere(game: Game, targets: Sequence[Hex]) -> Units:
    units = game.group(())
    for hex in game.marked(THREATENED):
        if hex not in targets and hex in stock.open_targets(game):
            units |= game.marked(PLEDGED.of(hex.label))
    return units


def joiners(game: Game, side: str, targets: Sequence[Hex], joined: Sequence[Counter]) -> Units:
    units = stock.ready_units(game).only(game.units(side), "7.1", "is not yours to use")
    touching = units = units.unless(game.group(joined), "7.1", "has joined already")
    for hex in targets:
        touching = game.group(stock.able_to_attack(game, touching, hex))
    units = units.only(touching, "7.1", "cannot reach every hex that is attacked")
    units = units.unless(_pledged_elsewhere(game, targets), "7.4.7", "is pledged to another attack")
    units = unless_solitary(game, units, joined)
    if side != TURKISH:
        feuding = game.group(unit for unit in units if feuds_with(game, unit, joined))
        return units.unless(feuding, "14.0", "will not fight beside another tribe")
    fleeing = game.group(u for u in units if not is_leader(u) and cannot_attack_in_panic(game, u))
    units = units.unless(fleeing, "7.4.3", "is in panic")
    led = game.group(unit for unit in units if in_command(game, [*joined, unit]))
    return units.only(led, "7.2", "is out of command")


@override(stock.open_targets)
@rule(
    "7.1",
    "An enemy hex may be attacked, as a whole, if any unit in it has not been in this phase",
    ruling=(
        "A unit that has been attacked and has joined fresh ones adds nothing to their defence, "
        "but shares the result."
    ),
)
def open_to_attack(game: Game) -> HexSet:
    foes = forces(game, enemy(game.side))
    hexes = game.board.all.only(game.hexes_of(foes), "7.1", "holds no enemy unit")
    if game.side == TURKISH and west_is_quiet(game):
        hexes = hexes.only(game.hexes_of(foes - on_west_bank(game)), "11.3", "is on the west bank")
    return hexes.only(game.hexes_of(foes - game.marked(DEFENDED)), "7.1", "has been attacked")


@rule(
    "7.4.1",
    "No attack is declared at odds below the table",
    ruling=(
        "The side that declares must reach the infantry table with its own units and its guns in "
        "range, against the defenders that it can see, and must then commit enough of those guns. "
        "If hidden units, fire or guns then lower the odds, the first column is used."
    ),
    idle=True,
)
def is_strong_enough(
    game: Game, targets: Sequence[Hex], joined: Sequence[Counter], *, with_guns: bool = True
) -> bool:
    side = joined[0].side
    hidden = unseen(game, side)
    seen = tuple(unit for hex in targets for unit in troops(game, hex) if unit not in hidden)
    battle = Battle(tuple(targets), tuple(joined), seen)
    if is_on_table(game, battle):
        return True
    barrage = tuple(guns_in_range(game, battle, side, ())) if with_guns else ()
    return bool(barrage) and is_on_table(game, replace(battle, supporters=barrage))


def may_resolve(game: Game, targets: Sequence[Hex], joined: Sequence[Counter]) -> bool:
    """Units keep their pledge whatever the odds have become."""
    if len(targets) == 1 and targets[0] in game.marked(THREATENED):
        pledged = game.marked(PLEDGED.of(targets[0].label))
        if pledged and pledged <= game.group(joined):
            return True
    return is_strong_enough(game, targets, joined)


def can_complete(
    game: Game,
    side: str,
    targets: Sequence[Hex],
    joined: Sequence[Counter],
    suffices: Callable[[Game, Sequence[Hex], Sequence[Counter]], bool] = may_resolve,
) -> bool:
    """Whether these units, with others that can yet join them, make an attack."""
    if joined and suffices(game, targets, joined):
        return True
    able = list(joiners(game, side, targets, joined))
    # Only a feud lets one unit shut another out, so without one they may all join at once.
    tried = [[u] for u in able] if lawrence_is_dead(game) and any(map(is_arab, able)) else [able]
    return any(can_complete(game, side, targets, [*joined, *us], suffices) for us in tried if us)


def targets(game: Game, side: str) -> HexSet:
    open_, near = stock.open_targets(game), stock.targets_in_contact(game)
    able = game.board.set(hex for hex in near if can_complete(game, side, [hex], ()))
    weak = game.board.set(h for h in near if h not in able and joiners(game, side, [h], ()))
    hexes = open_.unless(weak, "7.4.1", "is too strong to attack: the odds are below the table")
    return hexes.only(able, "7.2" if side == TURKISH else "7.1", "has no unit able to attack it")
