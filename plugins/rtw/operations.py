"""Operations markers, and strategic intelligence."""

from hexwar_core.api import (
    SELECT,
    Action,
    Dice,
    EventType,
    Hex,
    Marker,
    Offers,
    Var,
    rule,
)

from .charts import STAFF
from .components import Force, Game
from .counters import HOLDING, Counter, is_hq
from .fog import concealed, pick, reveal, witnesses
from .verbs import PROBE, SPY

USED: Var[tuple[str, ...]] = Var("markers_used", (), secret=True)
SPENT = Var("spent", 0)
DISGRACED = Marker("disgraced")

PLAYED = EventType("operation", "{hq} plays {marker:title}")
SPIED = EventType("spied", "intelligence finds {units} in {place}", 2)


def in_play(game: Game, side: str) -> list[Counter]:
    """A side's units on the map and in its holding area."""
    return [*game.units(side), *(game.in_box(HOLDING) & game.friends(side))]


def headquarters(game: Game, side: str) -> list[Counter]:
    return [
        hq
        for hq in game.such_that(is_hq)
        if hq.side == side and (game.on_map(hq) or game.where(hq) == HOLDING)
    ]


def beside(game: Game, unit: Counter) -> Force:
    """The friendly units in the same hex or holding area, the unit included."""
    place = game.where(unit)
    if isinstance(place, Hex):
        return game.stack(place)
    return [other for other in game.in_box(place) if other.side == unit.side]


def stock(game: Game, side: str, marker: str) -> int:
    return game.charts.operations[side].get(marker, 0) - game[USED.of(side)].count(marker)


@rule(
    "3.2",
    "An operations marker is chosen, not drawn, from a limited stock; an HQ uses only so many",
    provenance="rulebook",
    ruling="An HQ may play its rating in markers between two of its Reorganization segments.",
)
def sponsors(game: Game, units: Force, marker: str) -> list[Counter]:
    """The HQs among these units that could play a marker now."""
    able = [unit for unit in units if unit.rating and unit.rating > game[SPENT.of(unit)]]
    return able if able and stock(game, able[0].side, marker) > 0 else []


async def pick_sponsor(game: Game, units: Force, marker: str) -> Counter:
    return await pick(game, "sponsor", SELECT, sponsors(game, units, marker), "3.2", marker=marker)


def spend(game: Game, hq: Counter, marker: str, cited: str = "3.2") -> None:
    game[USED.of(hq.side)] += (marker,)
    game[SPENT.of(hq)] += 1
    game.emit(PLAYED, cited, seen_by=witnesses(game, [hq]), hq=hq, marker=marker)


@rule("base.refresh", "In Reorganization a side takes its operations markers back")
def refresh(game: Game) -> bool:
    game[USED.of(game.side)] = ()
    for hq in game.such_that(is_hq):
        if hq.side == game.side:
            game[SPENT.of(hq)] = hq.rating if game.has(hq, DISGRACED) else 0
            game.mark(hq, DISGRACED, False)
    return True


def _unseen_in_holding(game: Game, side: str) -> list[Counter]:
    return [unit for unit in game.in_box(HOLDING) & concealed(game) if unit.side == side]


def intelligence_offers(game: Game) -> Offers:
    side = game.side
    if not game.options.fog.enabled or not sponsors(game, headquarters(game, side), STAFF):
        return []
    unknown = game.hexes_of(concealed(game)) - game.occupied(side)
    # That the enemy's area is empty is a secret, so it can always be probed.
    areas = [owner for owner in game.sides if owner != side or _unseen_in_holding(game, side)]
    return [
        SPY.among(game.board.all.only(unknown, "33.2", "holds no hidden enemy")),
        PROBE.among(areas),
    ]


@rule(
    "33.2",
    "An HQ anywhere may reveal all units in a hex, or one unit in either holding area",
    provenance="rulebook",
    ruling=(
        "It costs a Staff marker, in Movement or Combat. The unit is drawn by lot. A holding "
        "area has only its owner's units, so probing one's own shows one to the enemy."
    ),
)
async def gather_intelligence(game: Game, order: Action) -> None:
    hq = await pick_sponsor(game, headquarters(game, game.side), STAFF)
    found: Force = game.stack(order.hex) if order.verb is SPY else ()
    place = order.argument if order.verb is SPY else f"{order.argument.title()}'s holding area"
    if order.verb is PROBE and (waiting := _unseen_in_holding(game, order.argument)):
        lots = Dice({unit.id: 1 for unit in waiting})
        found = [game.unit(await game.roll(lots, "intelligence", game.side, seen_by=()))]
    spend(game, hq, STAFF)
    reveal(game, found)
    game.emit(SPIED, "33.2", units=tuple(found), place=place)
