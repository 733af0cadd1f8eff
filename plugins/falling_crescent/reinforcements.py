"""11.1 and 11.2: arrivals, the uprising and sickness; and guards and dummies who come back."""

from collections.abc import Sequence
from functools import partial

from hexwar_core.api import (
    D6,
    DESTROYED,
    DONE,
    OUT,
    PLACE,
    SELECT,
    EventType,
    Hex,
    HexSet,
    Marker,
    Offers,
    Var,
    Verb,
    override,
    rule,
    step_id,
    stock,
)

from .cards import card_on_roll, in_effect, roll_on, told
from .casualties import ESCORTING, JUST_LOST, SUBSTITUTES_DUE
from .components import Game, Units
from .counters import (
    BRITISH,
    DEPLOYING,
    ENTRAINED,
    FOR_AZRAK,
    MOVED,
    RETURNING,
    RISING,
    TURKISH,
    WAITING,
    Counter,
)
from .fog import ARABS
from .ground import feuding_hexes, kept_apart, voluntary_entry
from .land import EAST
from .march import LEFT_FROM
from .places import UPRISING, bring_on
from .railways import has_seats, obstacles
from .scenarios import arab_side, set_up_kind, special_rules
from .stacking import ENTERED
from .units import disrupt, ground_hexes, lawrence_is_dead, nearest, set_bank
from .zones import british_zones, either_bank, zones_against

RIDE = Verb("ride", "unit")
ROSE = EventType("uprising", "The country around {hex} rises")
SCATTERED = EventType("scattered", "rolls of {direction} and {distance}", 2)
SICK = EventType("sickness", "{unit} checks for sickness, {roll}: {result}")
DISCORD = EventType("discord", "Without Lawrence, {roll}: the Arabs {result}")
CAME_BACK = EventType("came_back", "{units} comes back on at {hex}")

RISEN = Marker("risen", "phase")
_HAS_RISEN = Var("has_risen", False)
_DECLINED = Var("declined", False, "phase")
_CHECKED = Marker("health_checked", "phase")
_ASKED = Marker("asked", "phase")
ARABS_REFUSE = Var("arabs_refuse", False, "turn")
_REPLACEMENT_RANGE = 5
_COMPASS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
"""Axial steps, clockwise from north."""


def call_up(game: Game, units: Sequence[Counter], marker: Marker) -> None:
    for unit in units:
        game.put(unit, WAITING)
    game.mark(units, marker)
    ARABS.issue(game)


def _group(game: Game, name: str) -> list[Counter]:
    return [] if game.scenario.is_from_file else [u for u in game.in_box(OUT) if u.arrives == name]


@rule(
    "11.1",
    "Arab reinforcements arrive on turn 2, on or beside Azrak",
    ruling="In the alternate set-up, so do all the Arabs who otherwise start on the map.",
)
def call_azrak(game: Game) -> None:
    absent = special_rules(game) == "without_lawrence" or game.scenario.is_from_file
    if game.turn == game.charts.numbers.azrak_turn and not absent:
        column = [u for u in game.charts.historical if u.is_arab() and game.where(u) == OUT]
        call_up(
            game, _group(game, "azrak") + column * (set_up_kind(game) == "alternate"), FOR_AZRAK
        )


def entry_hexes(game: Game, unit: Counter) -> HexSet:
    """Where a waiting Arab may be placed. It rests on markers, which show, not on what it is."""
    board, free = game.board, voluntary_entry(game, unit) - feuding_hexes(game, unit)
    free = stock.with_room(game, [unit], free - kept_apart(game, unit))
    if game.has(unit, FOR_AZRAK):
        return board.within(board["Azrak"], 1) & free or nearest(game, board["Azrak"], free)
    if game.has(unit, DEPLOYING):
        return free & board.regions["race_arabs"]
    hexes = game.hexes_of(game.such_that(Counter.is_arab))
    if special_rules(game) == "lawrence_alone":
        towns = board.set([board["Amman"], board["Deraa"]])
        area = board.within(towns, _REPLACEMENT_RANGE) - either_bank(zones_against(game, BRITISH))
        hexes = area | hexes if unit.type == "dummy" else area
    return hexes & free


@override(stock.places_in_secret)
def places_in_secret(game: Game, unit: Counter) -> bool:
    """Only the dice place the irregulars of the uprising."""
    return game.phase == "Set-up" or (unit.is_arab() and not game.has(unit, RISING))


def _placeable(game: Game, due: Units) -> Offers:
    units = game.group(unit for unit in due if entry_hexes(game, unit))
    return [SELECT.among(units), None if units - game.marked(RETURNING) else DONE]


@step_id("place_arab")
async def place_arab(game: Game) -> bool:
    """The Arabs choose the order, so that it does not tell which counter went where."""
    due = game.in_box(WAITING) - game.marked(RISING) - game.marked(JUST_LOST)
    if game.phase != "Infantry movement" or game[_DECLINED]:
        due -= game.marked(RETURNING)
    if not due:
        return False
    side, offers = arab_side(game), partial(_placeable, game, due)
    choice = await game.choose(side, "arrivals", offers, rule="11.1", secret=True)
    if choice.verb is DONE:
        game[_DECLINED] = True
        return False
    unit = choice.argument
    cited = "12.4.1" if game.has(unit, DEPLOYING) else "11.1"
    if game.has(unit, RETURNING):
        cited = "12.3.3" if special_rules(game) == "lawrence_alone" else "7.5.6"
    await bring_on(game, unit, entry_hexes(game, unit), cited)
    return True


async def _die(game: Game, unit: Counter, purpose: str) -> int:
    card = await card_on_roll(game, [unit], purpose, secret=True)
    roll = await game.roll(D6, purpose)
    card = card or await card_on_roll(game, [unit], purpose, secret=True, roll=roll)
    return min(max(roll + (card[1][0].amount if card else 0), 1), len(D6.faces))


async def _scatter(game: Game, unit: Counter, town: Hex) -> HexSet:
    by_axial = {hex.axial: hex for hex in game.charts.land.dry}
    while True:
        direction = await _die(game, unit, "uprising direction")
        distance = await _die(game, unit, "uprising distance")
        game.emit(SCATTERED, "11.1.1", direction=direction, distance=distance)
        (line, place), (across, along) = town.axial, _COMPASS[direction - 1]
        cells = {n: (line + n * across, place + n * along) for n in range(-60, 61)}
        if target := by_axial.get(cells[distance]):
            row = game.board.set(by_axial[cell] for cell in cells.values() if cell in by_axial)
            return nearest(game, target, row & stock.entry(game, unit))


@rule(
    "11.1.1",
    "When Arabs first enter El Muzerib or Nassib, three irregulars and a dummy appear around it",
    ruling=(
        "The Arabs claim the town, or lose the uprising. A roll into water or off the map is made "
        "again. In the alternate set-up the newcomers appear at Azrak."
    ),
)
async def rise(game: Game) -> bool:
    town = game[UPRISING]
    if town is not None and not game[_HAS_RISEN]:
        game[_HAS_RISEN] = True
        game.emit(ROSE, "11.1.1", hex=town)
        units = _group(game, "uprising")
        call_up(game, units, FOR_AZRAK if set_up_kind(game) == "alternate" else RISING)
        game.mark(units, RISEN)
        return True
    if town is None or not game.marked(RISING):
        return bool(game.marked(FOR_AZRAK)) and await place_arab(game)
    side = arab_side(game)
    choice = await game.choose(
        side, "arrivals", lambda: [SELECT.among(game.marked(RISING))], rule="11.1.1", secret=True
    )
    unit = choice.argument
    await bring_on(game, unit, await _scatter(game, unit, town), "11.1.1")
    return True


@step_id("check_health")
@rule(
    "11.1.2",
    "On the last two turns, each regular north of Lake Huleh is disrupted by sickness on a 5 or 6",
)
async def check_health(game: Game) -> bool:
    if game.turn - game.charts.numbers.sickness_turn not in (0, 1):
        return False
    exposed = game.units_in(game.board.regions["north_of_huleh"]) & game.such_that(
        Counter.is_regular
    )
    if not (due := exposed - game.marked(_CHECKED)):
        return False
    unit = due[0]
    game.mark(unit, _CHECKED)
    outcome = await roll_on(game, "sickness", unit, [unit])
    total = outcome.roll + sum(modifier.amount for modifier in outcome.modifiers)
    dosed = unit.nation == BRITISH and in_effect(game, "Quinine")
    sick = total >= game.charts.card_numbers.quinine_roll if dosed else outcome.result == "D"
    game.emit(SICK, "11.1.2", unit=unit, roll=told(outcome), result="sick" if sick else "well")
    disrupt(game, [unit] * sick, "11.1.2")
    return True


@step_id("roll_for_discord")
@rule("14.0", "Without Lawrence, a 5 or 6 before a movement phase stops the next Arab attacks")
async def roll_for_discord(game: Game) -> None:
    if lawrence_is_dead(game):
        outcome = await roll_on(game, "discord", game.phase, [game.unit("Lawrence")])
        game[ARABS_REFUSE] = refuse = outcome.result == "N"
        result = "will not attack" if refuse else "will fight"
        game.emit(DISCORD, "14.0", roll=told(outcome), result=result)


@step_id("bring_back_guard")
async def bring_back_guard(game: Game) -> bool:
    """7.5.4: a guard may come back where it left, at the start of its next movement phase."""
    due = game.in_box(ESCORTING) - game.marked(_ASKED) - game.marked(MOVED)
    if game.phase == "Cavalry movement":
        due &= game.such_that(Counter.moves_in_either_phase)
    if not due:
        return False
    unit = due[0]
    game.mark(unit, _ASKED)
    hexes = game.board.set(filter(None, [game[LEFT_FROM.of(unit)]])) & stock.entry(game, unit)
    choice = await game.choose(
        BRITISH, "arrival", lambda: [PLACE.among(hexes), DONE], rule="7.5.4", unit=unit
    )
    if choice.verb is PLACE:
        game[LEFT_FROM.of(unit)] = None
        game.put(unit, choice.hex)
        stock.go(game, [unit], (choice.hex, choice.hex), "7.5.4", CAME_BACK)
        set_bank(game, unit, EAST)
        game.mark(choice.hex, ENTERED)
    return True


@step_id("bring_substitute")
@rule(
    "7.5.8",
    "While Yilderim Officers is in effect, a lost leader is replaced at Damascus",
    ruling=(
        "If the British hold or command Damascus, in the nearest hex that they do not. A generic "
        "leader's counter is used again if he was eliminated, but not if he was captured."
    ),
)
async def bring_substitute(game: Game) -> bool:
    if not game[SUBSTITUTES_DUE]:
        return False
    game[SUBSTITUTES_DUE] -= 1
    spare = (*_group(game, "substitute"), *game.in_box(DESTROYED))
    if unit := next((u for u in spare if u.arrives == "substitute"), None):
        game.put(unit, OUT, unit.steps)
        free = stock.entry(game, unit) - british_zones(game)
        await bring_on(game, unit, nearest(game, game.board.regions["damascus"], free), "7.5.8")
    return True


@step_id("bring_maan")
@rule(
    "11.2",
    "The Ma'an Detachment enters on the Hejaz Railway from turn 10, on foot or entrained",
    ruling="A unit is placed in the entry hex, and then has its whole move.",
)
async def bring_maan(game: Game) -> bool:
    absent = game.turn < game.charts.numbers.maan_turn or special_rules(game) == "small"
    if absent or not (due := _group(game, "maan")):
        return False
    station = game.board.regions["hejaz_entry"]
    edge = game.charts.land.south_edge - ground_hexes(game, BRITISH) - british_zones(game)

    def offers() -> Offers:
        open_ = station & edge and not station & obstacles(game, TURKISH)
        riders = [unit for unit in due if open_ and has_seats(game, unit)]
        walkers = [unit for unit in due if edge & stock.entry(game, unit)]
        return [DONE, SELECT.among(game.group(walkers)), RIDE.among(game.group(riders))]

    choice = await game.choose(TURKISH, "reinforcement", offers, rule="11.2")
    if choice.verb is DONE:
        return False
    unit, by_rail = choice.argument, choice.verb is RIDE
    hexes = nearest(game, station, edge & stock.entry(game, unit))
    await bring_on(game, unit, hexes, "11.2", "arrives by train" if by_rail else "arrives")
    game.mark(unit, ENTRAINED, by_rail)
    return True
