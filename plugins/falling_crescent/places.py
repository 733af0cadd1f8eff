"""Taking towns and airfields, and putting a unit in a hex with all that follows from it."""

from collections.abc import Callable, Sequence

from hexwar_core.api import (
    DONE,
    EventType,
    Hex,
    HexMarker,
    HexSet,
    StagingRules,
    Var,
    Verb,
    capture,
    give,
    held_by,
    local_rule,
    override,
    rule,
    stock,
)

from .components import Game
from .counters import (
    BRITISH,
    DEPLOYING,
    ENTRAINED,
    FOR_AZRAK,
    REPAIRING,
    RETURNING,
    RISING,
    TURKISH,
    Counter,
)
from .fog import ARABS, stacks_are_closed
from .ground import bank_after
from .land import EAST
from .scenarios import arab_side, is_dash, special_rules
from .units import enemy, ground_hexes, set_bank

CLAIM = Verb("claim")
BY_RAIL = EventType("railed", "{units} goes by rail from {origin} to {hex}")
ALARM = EventType("alarm", "Von Sanders is alarmed, and may move from now on", 2)
TOWN_TAKEN = EventType("town_taken", "{side:title} takes the town of {hex}", 2)

_TOWN_LOST = HexMarker("town_lost")
"""A victory town that a leader has taken from the side that still holds its airfield."""
CLAIMABLE = HexMarker("claimable")
_ENTERED_BY = {kind: HexMarker(f"entered_by_{kind}", secret=True) for kind in ("troops", "leader")}
REGULARS_IN_DAMASCUS = Var("regulars_in_damascus", False)
ARABS_FIRST = Var("arabs_first", False, secret=True)
SANDERS_ALARMED = Var("sanders_alarmed", False)
UPRISING = Var[Hex | None]("uprising", None)
"""The town whose fall set off the uprising."""
_UPRISING_LOST = Var("uprising_lost", False, secret=True)
_ALARM_RANGE = 2


def give_first_holdings(game: Game) -> None:
    """A scenario file names the holders of its own objectives."""
    hexes = game.charts.key_hexes - game.board.set(game.scenario.victory_hexes)
    bases = (field.hex for field in game.charts.airfields.values() if field.first_owner == BRITISH)
    british = game.board.set(bases) | _overrun(game)
    give(game, TURKISH, hexes - british)
    give(game, BRITISH, hexes & british)


def _overrun(game: Game) -> HexSet:
    """The country that has fallen before a late scenario begins."""
    regions, rules = game.board.regions, special_rules(game)
    south = game.board.all - regions["north_of_huleh"]
    if rules == "damascus":
        return regions["race_british"] | ((south & game.charts.land.west) - regions["race_turks"])
    return south if rules == "small" else game.board.none


@rule("3.1", "A ground unit other than a leader captures an airfield, and destroys its aircraft")
def take(game: Game, army: str, hexes: HexSet, *, airfields: bool = True) -> None:
    for field in game.charts.airfields.values():
        if field.hex not in hexes:
            continue
        hexes -= game.board.set([field.hex])
        holds = field.hex in held_by(game, army)
        if field.hex in game.board.regions["victory_towns"]:
            if (holds or not airfields) and field.hex not in controlled_by(game, army):
                game.emit(TOWN_TAKEN, "13.1", side=army, hex=field.hex)
            game.mark(field.hex, _TOWN_LOST, not (holds or airfields))
        if airfields and not holds:
            capture(game, army, game.board.set([field.hex]), "3.1")
            for plane in game.in_box(field.name):
                game.destroy(plane, "3.1")
    capture(game, army, hexes, "13.1")


def controlled_by(game: Game, army: str) -> HexSet:
    """The towns that an army was the last to pass through (13.1)."""
    held, lost = held_by(game, army), game.marked(_TOWN_LOST)
    return (held - lost) | (lost - held)


def _restless_towns(game: Game) -> HexSet:
    """Where Arabs may yet set off the uprising."""
    is_due = game[UPRISING] is None and not game.scenario.is_from_file
    return game.board.regions["uprising_towns"] if is_due else game.board.none


def prizes(game: Game, unit: Counter) -> HexSet:
    """The hexes that it would change something to pass through."""
    found = game.charts.key_hexes & (held_by(game, enemy(unit.army)) | game.marked(_TOWN_LOST))
    return found | _restless_towns(game) if unit.is_arab() else found


def _alarm_zone(game: Game) -> HexSet:
    if not is_dash(game) or game[SANDERS_ALARMED]:
        return game.board.none
    return game.board.within(game.hexes_of(game.such_that(Counter.is_von_sanders)), _ALARM_RANGE)


def pitfalls(game: Game, unit: Counter) -> HexSet:
    """The hexes that a unit may want to go round (11.1.1, 12.1.3, 13.1.1)."""
    found, regions = _alarm_zone(game), game.board.regions
    if not unit.is_arab():
        return found if unit.army == BRITISH else game.board.none
    found |= _restless_towns(game)
    return found if game[REGULARS_IN_DAMASCUS] else found | regions["damascus"]


def _passed(game: Game, unit: Counter, hexes: HexSet) -> None:
    in_damascus = hexes & game.board.regions["damascus"]
    if unit.is_regular() and in_damascus:
        game[REGULARS_IN_DAMASCUS] = True
    if unit.is_arab():
        found = hexes & prizes(game, unit)
        game.mark(found, CLAIMABLE)
        if not unit.is_dummy():
            game.mark(found, _ENTERED_BY["leader" if unit.is_leader() else "troops"].of(unit.side))
            if in_damascus and not game[REGULARS_IN_DAMASCUS]:
                game[ARABS_FIRST.of(unit.side)] = True
    elif hexes & game.charts.key_hexes and (found := hexes & prizes(game, unit)):
        found -= ground_hexes(game, enemy(unit.army))  # A breakout slips past their garrisons.
        take(game, unit.army, found, airfields=not unit.is_leader())
    if unit.army == BRITISH and hexes & _alarm_zone(game):
        game[SANDERS_ALARMED] = True
        game.emit(ALARM, "12.1.3")


@override(stock.take_hexes)
def take_hexes(game: Game, units: Sequence[Counter], hexes: Sequence[Hex]) -> None:
    for unit in units:
        if not unit.is_ship():
            _passed(game, unit, game.board.set(hexes))


def _settle(game: Game, unit: Counter, side: str) -> None:
    set_bank(game, unit, side)
    game.mark(unit, REPAIRING, False)
    if unit.is_arab():
        ARABS.issue(game)


@local_rule(stock.go)
def along_its_bank(
    inner: Callable[..., None],
    game: Game,
    units: Sequence[Counter],
    path: stock.Path,
    cited: str,
    event: EventType = stock.MOVED,
) -> None:
    """A unit keeps to its bank of the Jordan, and leaves its train unless it goes by rail."""
    banks = [bank_after(game, unit, path) for unit in units]
    if event is not BY_RAIL:
        game.mark(units, ENTRAINED, False)
    inner(game, units, path, cited, event)
    for unit, side in zip(units, banks, strict=True):
        _settle(game, unit, side)


@override(stock.place)
async def place(game: Game, unit: Counter, hex: Hex, cited: str, verb: str) -> None:
    """In a hex of the Jordan it is on the east bank, unless the caller then sets another."""
    for marker in (FOR_AZRAK, RETURNING, RISING, DEPLOYING):
        game.mark(unit, marker, False)
    unseen = game.phase == "Set-up" and stacks_are_closed(game) and game.options.fog.enabled
    game.enter(unit, hex, cited, verb, seen_by=game.team(unit.side) if unseen else None)
    stock.take_hexes(game, [unit], [hex])
    _settle(game, unit, EAST)


@override(stock.arrival_hexes)
def arrival_hexes(game: Game, unit: Counter, area: HexSet) -> HexSet:
    """A reinforcement may be overstacked as it enters."""
    return area & stock.entry(game, unit)


async def bring_on(
    game: Game, unit: Counter, area: HexSet, cited: str, verb: str = "arrives"
) -> None:
    hexes = stock.arrival_hexes(game, unit, game.board.all.only(area, cited, "is not an entry hex"))
    hex = await stock.choose_place(game, unit, "arrival", lambda: hexes, cited)
    await stock.place(game, unit, hex, cited, verb)


async def _offer_uprising(game: Game, hex: Hex, entered: bool) -> None:
    """The irregulars may be refused, and are then lost (11.1.1), so a dummy is asked too."""
    side = arab_side(game)
    able = entered and game[UPRISING] is None and not game[_UPRISING_LOST.of(side)]
    choice = await game.choose(
        side, "claim", lambda: [CLAIM if able else None, DONE],
        rule="11.1.1", always_ask=True, hex=hex,
    )  # fmt: skip
    if choice.verb is CLAIM:
        game[UPRISING] = hex
    elif able:
        game[_UPRISING_LOST.of(side)] = True


async def claim(game: Game) -> bool:
    """Settle a hex that a face-down counter has entered, in a step of its own as it tells of it."""
    if not game.marked(CLAIMABLE):
        return False
    side, hex = arab_side(game), game.marked(CLAIMABLE)[0]
    troops, leader = (hex in game.marked(marker.of(side)) for marker in _ENTERED_BY.values())
    if hex in game.board.regions["uprising_towns"]:
        await _offer_uprising(game, hex, troops or leader)
    elif troops or leader:
        take(game, BRITISH, game.board.set([hex]), airfields=troops)
    game.mark(hex, CLAIMABLE, False)
    for marker in _ENTERED_BY.values():
        game.mark(hex, marker.of(side), False)
    return True


def _may_stand(game: Game, unit: Counter, hex: Hex) -> bool:
    if unit.is_ship():
        return hex in game.charts.land.sailing.passable
    return unit.is_air() or hex in game.charts.land.dry


def _occupy(game: Game, unit: Counter) -> None:
    if unit.is_ground() and unit.is_real():
        hexes = game.board.set([game.hex(unit)]) & prizes(game, unit) & game.charts.key_hexes
        take(game, unit.army, hexes, airfields=not unit.is_leader())


STAGING = StagingRules(may_stand=_may_stand, occupy=_occupy)
