"""7.5.4: surrender and liberation, which follow a result under any combat table."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from hexwar_core.api import ADVANCED, EventType, Hex, HexSet, Var, local_rule, override, rule, stock

from .casualties import (
    TOOK_PRISONERS,
    assign,
    camp_room,
    can_escort,
    crowded_camps,
    liberate,
    prisoners_in,
    spare_hands,
    take_prisoner,
)
from .components import Game
from .counters import ATTACKED, BEDOUIN, BRITISH, TURKISH, Counter
from .leaders import goes_with_another_attack, leads, spend_inspiration
from .odds import Battle, Force
from .retreats import bars_retreat
from .units import bank, cannot_attack_in_panic, disrupt, ground_hexes, panic, pick, troops
from .zones import beside, zones_for

TRAPPED = EventType("trapped", "{units} {units:has|have} no retreat", 2)


_RINGED: Var[tuple[Force, Force]] = Var("ringed", ((), ()), "phase")
"""While a result is applied, the defenders who would surrender, and those who would take them."""

Harm = Callable[..., Awaitable[None]]


def _can_take(game: Game, captor: Counter) -> int:
    return min(spare_hands(game, captor), camp_room(game, game.hex(captor)))


@rule(
    "7.5.4",
    "Turks with no retreat surrender to regulars, who guard them and escort them off the map",
    ruling=(
        "They do so on any result but BR, which eliminates them, or one unit on EX. Friends inside "
        "the same ring are no way out. Prisoners move with their guard, once a turn. If there is "
        "no hand to spare for them, they are eliminated."
    ),
)
async def surrender(
    game: Game, units: Sequence[Counter], captors: Sequence[Counter], *, step_in: bool
) -> list[Counter]:
    """Have captors take these units, advancing into their hex if it is emptied. Returns guards."""
    hex, waiting, guards = game.hex(units[0]), list(units), []
    while waiting:
        able = [unit for unit in stock.survivors(game, captors) if _can_take(game, unit) > 0]
        if not able:
            break
        guard = await pick(game, BRITISH, "guard", list(filter(can_escort, able)) or able, "7.5.4")
        for _ in range(min(len(waiting), _can_take(game, guard))):
            take_prisoner(game, waiting.pop(0), guard)
        guards.append(guard)
    for unit in waiting:
        await stock.eliminate(game, unit, "7.5.4")
    for guard in guards if step_in else ():
        _step_into(game, guard, hex)
    return guards


def _step_into(game: Game, unit: Counter, hex: Hex) -> bool:
    here = game.hex(unit)
    open_ = stock.next_hexes(game, [unit], (here,), "7.5.4") - crowded_camps(game, unit)
    if able := hex in open_ and stock.has_room(game, [unit], hex):
        stock.go(game, [unit], (here, hex), "7.5.4", ADVANCED)
    return able


def _gaps(game: Game, unit: Counter) -> HexSet:
    """Where the ring around a Turk is open. A gap off the rails counts for the railway gun too."""
    here = game.hex(unit)
    if unit.is_railway_gun():
        around = beside(game, game.group([unit]))[bank(game, unit)] - ground_hexes(game, BRITISH)
    else:
        around = stock.next_hexes(game, [unit], (here,), "7.5.4")
    return game.board.set(hex for hex in around if not bars_retreat(game, unit, (here, hex)))


def encircled(game: Game, battle: Battle, hexes: int) -> list[Counter]:
    """The defenders who are ringed by zones and cannot make a retreat of this length."""
    if not any(map(Counter.is_regular, battle.attackers)):
        return []
    gaps = {unit: _gaps(game, unit) for unit in stock.survivors(game, battle.defenders)}
    if all(found <= game.board.set(battle.targets) for found in gaps.values()):
        return list(gaps)
    return [
        unit
        for unit, found in gaps.items()
        if found <= zones_for(game, unit)[bank(game, unit)]
        and not stock.has_way(
            game, stock.Retreat((unit,), hexes, (game.hex(unit),), battle.origins)
        )
    ]


async def _free_prisoners(
    game: Game, battle: Battle, camps: dict[Hex, tuple[list[Counter], str]], result: stock.Outcome
) -> None:
    """Drive the guards out, and bring an attacker in."""
    rescuers: list[Counter] = []
    for hex, (prisoners, side) in camps.items():
        if not result.defender.retreat:
            guards = [unit for unit in troops(game, hex) if unit.army == BRITISH]
            await stock.retreat_force(game, guards, 1, battle.origins)
        firm = () if result.attacker.retreat else stock.survivors(game, battle.attackers)
        able = [unit for unit in firm if unit not in rescuers]
        if able and not troops(game, hex):
            unit = await pick(game, TURKISH, "rescuer", able, "7.5.4")
            rescuers += [unit] * _step_into(game, unit, hex)
        await liberate(game, prisoners, hex, side)


def _companions(game: Game, battle: Battle) -> list[Counter]:
    """Those who share the attackers' hexes and their fate: Turks in panic, and Von Sanders."""
    return [
        unit
        for unit in game.units_in(game.board.set(battle.origins)) - game.group(battle.attackers)
        if unit.army == battle.attackers[0].army
        and (unit.is_von_sanders() or cannot_attack_in_panic(game, unit))
        and not (leads(unit) and goes_with_another_attack(game, unit))
    ]


def _surrounded(game: Game, battle: Battle, outcome: stock.Outcome) -> list[Counter]:
    """The defenders that would surrender sooner than take this result."""
    hexes = outcome.defender.retreat
    if not hexes:
        return encircled(game, battle, 1)
    ringed = [] if outcome.attacker.retreat else encircled(game, battle, hexes)
    orders = (stock.retreat_of(game, stack, hexes) for stack in stock.stacks(game, ringed))
    return [unit for order in orders if stock.is_doomed(game, order) for unit in order.units]


@local_rule(stock.apply_result)
async def with_prisoners(inner: Harm, game: Game, battle: Battle, outcome: stock.Outcome) -> None:
    """Surrounded defenders surrender in place of a retreat or a loss, and camps are opened."""
    attackers = stock.survivors(game, battle.attackers)
    is_hurt = outcome.defender or outcome.exchange
    spend_inspiration(game, attackers)
    game.mark(companions := _companions(game, battle), ATTACKED)
    camps = {
        hex: (prisoners, bank(game, troops(game, hex)[0]))
        for hex in battle.targets
        if is_hurt and (prisoners := prisoners_in(game, hex))
    }
    for prisoners, _ in camps.values():
        assign(game, prisoners, None)
    ringed = tuple(_surrounded(game, battle, outcome) if is_hurt else ())
    captors = tuple(filter(Counter.is_regular, attackers))
    captives = ringed if outcome.defender.retreat else ()
    if captives:
        game.emit(TRAPPED, "6.5", units=captives)
    game[_RINGED] = ringed, captors
    free = tuple(unit for unit in battle.defenders if unit not in captives)
    exposed = replace(battle, attackers=(*battle.attackers, *companions), defenders=free)
    await inner(game, exposed, outcome)
    game[_RINGED] = (), ()
    for hex in battle.targets:
        if units := [unit for unit in captives if game.where(unit) == hex]:
            game.mark(await surrender(game, units, captors, step_in=True), TOOK_PRISONERS)
    await _free_prisoners(game, battle, camps, outcome)
    if is_hurt and outcome.defender.disorder != "panic":
        disrupt(game, stock.survivors(game, battle.detrained), "7.4.5")


async def _unless_taken(inner: Harm, game: Game, unit: Counter, cited: str) -> None:
    """A surrounded defender that would take a loss is taken prisoner instead."""
    ringed, captors = game[_RINGED]
    if unit in ringed and stock.survivors(game, captors):
        game[_RINGED] = tuple(other for other in ringed if other is not unit), captors
        await surrender(game, [unit], captors, step_in=False)
    else:
        await inner(game, unit, cited)


@local_rule(stock.lose_step)
async def lose_step_or_surrender(inner: Harm, game: Game, unit: Counter, cited: str) -> None:
    await _unless_taken(inner, game, unit, cited)


@local_rule(stock.eliminate)
async def eliminate_or_capture(inner: Harm, game: Game, unit: Counter, cited: str) -> None:
    await _unless_taken(inner, game, unit, cited)


@override(stock.disorder)
def disorder(game: Game, units: Sequence[Counter], kind: str, cited: str) -> None:
    """Only Turks and Germans panic."""
    for unit in units:
        if kind == "panic" and unit.army == TURKISH and unit.nation != BEDOUIN:
            panic(game, unit, cited)
        else:
            disrupt(game, [unit], cited)
