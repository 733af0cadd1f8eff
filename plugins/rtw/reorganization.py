"""The Reorganization segment: armies and recovery."""

from hexwar_core.api import (
    D10,
    DONE,
    END,
    JOIN,
    EventType,
    Marker,
    Offers,
    Var,
    rule,
    step_id,
    stock,
)

from .charts import STAFF
from .components import Force, Game
from .counters import DEMORALIZED, Counter, is_guerrilla, is_hq, is_ship
from .fog import ask, confide, only, witnesses
from .operations import beside, headquarters, spend, sponsors
from .verbs import ALL, ARMY, RALLY

COMMANDER: Var[Counter | None] = Var("army", None, secret=True)
FORMED = Marker("formed", "phase")

ASSIGNED = EventType("army", "{hq} takes command of {units}")
RALLIED = EventType("rallied", "{units} {units:recovers|recover}", 2)
TESTED = EventType("recovery", "{unit} needs {needs} or less, rolls {roll} and {outcome}")


def army_of(game: Game, hq: Counter) -> list[Counter]:
    """An HQ and the units with it that answer to it, directly or through another HQ."""
    army = [hq]
    for leader in army:
        if is_hq(leader):
            army += [u for u in beside(game, hq) if game[COMMANDER.of(u)] is leader]
    return army


def has_army(game: Game, hq: Counter) -> bool:
    stack = game.stack(game.hex(hq))
    return len(stack) > 1 and hq in [game[COMMANDER.of(u)] for u in stack if u is not hq]


def part(game: Game, units: Force) -> None:
    """A unit that no longer stands with its HQ leaves the army."""
    for unit in units:
        hq = game[COMMANDER.of(unit)]
        if hq is not None and game.where(hq) != game.where(unit):
            game[COMMANDER.of(unit)] = None


@rule(
    "base.army",
    "An HQ forms an army from units in its hex; only the Czar and the Sultan command other HQs",
    ruling="Ships join no army.",
)
def recruits(game: Game, hq: Counter) -> list[Counter]:
    return [
        unit
        for unit in beside(game, hq)
        if unit is not hq and not is_ship(unit) and (not is_hq(unit) or "sovereign" in hq.special)
    ]


async def _form_army(game: Game, hq: Counter) -> None:
    able, army = recruits(game, hq), list[Counter]()

    def offers() -> Offers:
        return [DONE, ALL, JOIN.among([unit for unit in able if unit not in army])]

    while len(army) < len(able):
        choice = await ask(game, hq.side, "army", offers, "base.army", hq=hq, army=tuple(army))
        if choice.verb is DONE:
            break
        army += [choice.argument] if choice.verb is JOIN else [u for u in able if u not in army]
    for unit in able:
        if unit in army or game[COMMANDER.of(unit)] is hq:
            game[COMMANDER.of(unit)] = hq if unit in army else None
    game.mark(hq, FORMED)
    confide(game, hq.side, ASSIGNED, "base.army", hq=hq, units=tuple(army))


def may_recover(game: Game, units: Force) -> list[Counter]:
    """The demoralized among them, but for guerrillas on a border."""
    borders = game.charts.map.borders
    return [
        unit
        for unit in units
        if game.has(unit, DEMORALIZED)
        and not (is_guerrilla(unit) and game.on_map(unit) and game.hex(unit) in borders)
    ]


@step_id("reorganize")
async def reorganize(game: Game) -> bool:
    side = game.side

    def offers() -> Offers:
        hqs = headquarters(game, side)
        free = [hq for hq in hqs if game.on_map(hq) and not game.has(hq, FORMED)]
        needed = [hq for hq in sponsors(game, hqs, STAFF) if may_recover(game, beside(game, hq))]
        return [END, ARMY.among([hq for hq in free if recruits(game, hq)]), RALLY.among(needed)]

    choice = await ask(game, side, "reorganization", offers, "base.army")
    if choice.verb is ARMY:
        await _form_army(game, choice.argument)
    elif choice.verb is RALLY:
        units = tuple(may_recover(game, beside(game, choice.argument)))
        spend(game, choice.argument, STAFF)
        game.mark(units, DEMORALIZED, False)
        game.emit(RALLIED, "base.recovery", seen_by=witnesses(game, units), units=units)
    return choice.verb is not END


def _recovery_number(game: Game, unit: Counter) -> int:
    numbers = game.charts.numbers
    hungry = game.on_map(unit) and not stock.in_supply(game, unit)
    bonus = numbers.hq_recovery * any(map(is_hq, beside(game, unit)))
    return game.charts.recovery[unit.rank] + bonus - numbers.unsupplied_recovery * hungry


@step_id("roll_recovery")
@rule(
    "base.recovery",
    "A demoralized unit recovers on a roll by class: easier with an HQ, harder out of supply",
    ruling="A guerrilla does not recover in a border hex, even by a Staff marker.",
)
async def roll_recovery(game: Game) -> None:
    side = game.side
    units = may_recover(game, [unit for unit in game.marked(DEMORALIZED) if unit.side == side])
    for unit, needs in [(unit, _recovery_number(game, unit)) for unit in units]:
        roll = await game.roll(D10, "recovery", unit, seen_by=only(game, side))
        game.mark(unit, DEMORALIZED, roll > needs)
        outcome = "stays demoralized" if roll > needs else "recovers"
        confide(
            game, side, TESTED, "base.recovery", unit=unit, needs=needs, roll=roll, outcome=outcome
        )
