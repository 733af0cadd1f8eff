"""Reinforcements, emergency groups (1.12) and reconstitution (1.4d)."""

from hexwar_core.api import (
    D6,
    DONE,
    OUT,
    EventType,
    Hex,
    HexSet,
    Var,
    Verb,
    numbered,
    override,
    rule,
    step_id,
    stock,
)

from .components import Charts, Game, opening
from .counters import ALLIED, GERMAN, Counter, is_hq, is_mobile
from .ground import ANY_AREA, IN_TOBRUK, LOST_WITH_TOBRUK, TOBRUK_ENTERED


def _groups(charts: Charts, side: str | None = None) -> list[str]:
    due = [due for due in charts.reinforcements if side in (None, due.unit.side)]
    return sorted({group for each in due for group in each.groups})


CALL = Verb("call", _groups)
CALLED: Var[tuple[str, ...]] = Var("called", ())

EMERGENCY = EventType("emergency", "Group {group} is called: {units} will arrive next turn")
LISTED_DEAD = EventType("listed_dead", "{unit} was destroyed before the scenario opens")
RETURNS = EventType("returns", "roll {roll}: {unit} will return on turn {turn}, {how}", 2)
GONE = EventType("gone", "roll {roll}: {unit} {why}", 2)


arrive = numbered(
    stock.arrive,
    "scs.reinforcements",
    "Reinforcements enter at the start of their Movement Phase, in supply and able to move",
    provenance="public",
    ruling="A unit whose entry hexes all hold enemies waits a turn.",
)


@override(stock.arrival_hexes)
def arrival_hexes(game: Game, unit: Counter, area: HexSet) -> HexSet:
    """Reinforcements may be overstacked as they enter."""
    return stock.entry(game, unit).only(area, "scs.reinforcements", "is not an entry hex")


def schedule_reinforcements(game: Game) -> None:
    for due in opening(game).reinforcements:
        if due.turn is not None and due.turn >= game.turn:
            stock.schedule(game, due.unit, due.turn, due.entry)


@step_id("call_emergency")
@rule(
    "1.12a",
    "At the start of its turn a side may call emergency groups, which arrive a turn later",
)
async def call_emergency(game: Game) -> bool:
    side = game.side
    waiting = [group for group in _groups(game.charts, side) if group not in game[CALLED.of(side)]]
    if not waiting or not opening(game).reinforcements:
        return False
    choice = await game.choose(side, "emergency", lambda: [DONE, CALL.among(waiting)], rule="1.12a")
    if choice.verb is DONE:
        return False
    game[CALLED.of(side)] += (choice.argument,)
    track, units = stock.turn_track(game), []
    for due in opening(game).reinforcements:
        still_to_come = game.where(due.unit) == OUT or track.get(due.unit) == (due.turn, due.entry)
        sooner = due.turn is None or due.turn > game.turn + 1
        if choice.argument in due.groups and still_to_come and sooner:
            stock.schedule(game, due.unit, game.turn + 1, due.entry)
            units.append(due.unit)
    game.emit(EMERGENCY, "1.12a", side=side, group=choice.argument, units=tuple(units))
    return True


@rule(
    "1.4d",
    "A destroyed unit of two steps returns after a die roll's turns, but never on a 1",
    ruling="HQs return too, since scenario 2 lists one that does. See `hq_reconstitutes`.",
)
async def reconstitute(game: Game, unit: Counter, lost_in: Hex) -> None:
    rebuilds = unit.steps > 1 or (is_hq(unit) and game.options.hq_reconstitutes)
    in_tobruk = unit.side == ALLIED and lost_in in game.charts.fortress
    if not rebuilds or not is_mobile(unit):
        return
    if in_tobruk and game[TOBRUK_ENTERED]:
        game.emit(LOST_WITH_TOBRUK, "errata.tobruk", unit=unit)
        return
    roll = await game.roll(D6, "reconstitution", unit)
    if roll == 1:
        game.emit(GONE, "1.4d", roll=roll, unit=unit, why="is gone for good")
    else:
        _put_on_track(game, unit, roll, game.turn + roll, IN_TOBRUK if in_tobruk else ANY_AREA)


@override(stock.eliminate)
async def eliminate(game: Game, unit: Counter, cited: str) -> None:
    lost_in = game.hex(unit)
    game.destroy(unit, cited)
    await reconstitute(game, unit, lost_in)


@rule("1.4d", "It returns reduced, unless it is German")
def returning_steps(game: Game, unit: Counter) -> int:
    return unit.steps if unit.nation == GERMAN and game.options.german_full_strength else 1


@step_id("roll_for_the_dead")
@rule("1.4d", "A scenario's dead are rolled for too, and there a 1 means its first turn")
async def roll_for_the_dead(game: Game) -> None:
    for unit in opening(game).dead_for_reconstitution:
        game.emit(LISTED_DEAD, "1.4d", unit=unit)
        roll = await game.roll(D6, "reconstitution", unit)
        _put_on_track(game, unit, roll, game.scenario.first_turn - 1 + roll, ANY_AREA)


def _put_on_track(game: Game, unit: Counter, roll: int, turn: int, area: str) -> None:
    if turn > game.scenario.last_turn:
        game.emit(GONE, "1.4d", roll=roll, unit=unit, why="will not be back before the end")
        return
    steps = returning_steps(game, unit)
    stock.schedule(game, unit, turn, area, steps)
    how = "at full strength" if steps == unit.steps else "reduced"
    how += ", in Tobruk" if area == IN_TOBRUK else ""
    game.emit(RETURNS, "1.4d", roll=roll, unit=unit, turn=turn, how=how)
