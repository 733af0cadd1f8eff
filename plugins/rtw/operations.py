"""Operations markers, and strategic intelligence."""

from hexwar_core.api import SELECT, Action, Dice, EventType, Hex, Marker, Offers, UnitSet, Var, rule

from .charts import STAFF
from .components import Force, Game
from .counters import ENEMY, HOLDING, Counter, is_hq
from .fog import FACE_DOWN, concealed, pick, reveal, witnesses
from .verbs import PROBE, SPY

USED: Var[tuple[str, ...]] = Var("markers_used", (), secret=True)
SPENT = Var("spent", 0)
DISGRACED = Marker("disgraced")

PLAYED = EventType("operation", "{hq} plays {marker:title}")
SPIED = EventType("spied", "intelligence finds {units} in {place}", 2)


def waiting(game: Game, side: str) -> UnitSet[Counter]:
    """The units in a side's holding area."""
    return game.in_box(HOLDING) & game.friends(side)


def in_play(game: Game, side: str) -> UnitSet[Counter]:
    """A side's units on the map and in its holding area."""
    return game.units(side) | waiting(game, side)


def headquarters(game: Game, side: str) -> list[Counter]:
    return list(in_play(game, side) & game.such_that(is_hq))


def beside(game: Game, unit: Counter) -> Force:
    """The friendly units in the same hex or holding area, the unit included."""
    place = game.where(unit)
    if isinstance(place, Hex):
        return game.stack(place)
    return list(game.in_box(place) & game.friends(unit.side))


def markers_left(game: Game, side: str, marker: str) -> int:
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
    return able if able and markers_left(game, able[0].side, marker) > 0 else []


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


def intelligence_offers(game: Game) -> Offers:
    """What the phasing side may find out."""
    side = game.side
    if not game.options.fog.enabled or not sponsors(game, headquarters(game, side), STAFF):
        return []
    unknown = game.hexes_of(game.marked(FACE_DOWN[ENEMY[side]]))
    hexes = game.board.all.only(unknown, "33.2", "holds no hidden enemy")
    # That the enemy's area is empty is a secret, so it can always be probed.
    return [SPY.among(hexes), PROBE.among([ENEMY[side]])]


@rule(
    "33.2",
    "An HQ anywhere may reveal all units in a hex, or one unit in a holding area",
    provenance="rulebook",
    ruling=(
        "It costs a Staff marker, in Movement or Combat. The unit is drawn by lot. No enemy can "
        "enter a side's own holding area, so there is nothing to reveal in it."
    ),
)
async def gather_intelligence(game: Game, order: Action) -> None:
    hq = await pick_sponsor(game, headquarters(game, game.side), STAFF)
    found: Force = game.stack(order.hex) if order.verb is SPY else ()
    place = order.argument if order.verb is SPY else f"{order.argument.title()}'s holding area"
    if order.verb is PROBE and (unseen := waiting(game, order.argument) & concealed(game)):
        lots = Dice({unit.id: 1 for unit in unseen})
        found = [game.unit(await game.roll(lots, "intelligence", game.side, seen_by=()))]
    spend(game, hq, STAFF)
    reveal(game, found)
    game.emit(SPIED, "33.2", units=tuple(found), place=place)
