"""The Political segment: markers and their events."""

from collections.abc import Awaitable, Callable
from functools import partial

from hexwar_core.api import (
    D6,
    D10,
    DESTROYED,
    DONE,
    END,
    OUT,
    PLACE,
    SELECT,
    TARGET,
    Deck,
    EventType,
    Hex,
    HexSet,
    Offers,
    held_by,
    rule,
    step_id,
    stock,
)

from .components import Game, opening
from .counters import DEMORALIZED, RUSSIA, SIDES, SURRENDERED, Counter, is_hq
from .fog import ask, confide, pick
from .ground import settle
from .mobilization import LEVIES, bring_on, pool_guerrillas, restless_hexes
from .operations import DISGRACED
from .supply import WASTING, waste_away
from .verbs import PLAY, TAKE
from .will import WILL, change_will

CANVASSED = EventType(
    "political_roll", "{side:title}, at {level} Will, needs {needs} or less and rolls {roll}"
)
CHOSE = EventType("chose_marker", "Russia chooses the {marker:title} marker")
PROCLAIMED = EventType("political_event", "{side:title} plays {marker:title}")
INTRIGUED = EventType("intrigue", "{hq} will get no markers at the next refresh", 2)

_RULE = "base.events"


def _contents(side: str, game: Game) -> dict[str, int]:
    without = opening(game).without_markers
    return {name: n for name, n in game.charts.politics[side].items() if name not in without}


CUPS = {side: Deck(f"politics_{side}", partial(_contents, side), "7.2") for side in SIDES}


@rule("base.will", "National Will is High from 45, and Low under 20")
def will_level(game: Game, side: str) -> str:
    will, numbers = game[WILL.of(side)], game.charts.numbers
    if will >= numbers.high_will:
        return "High"
    return "Average" if will >= numbers.average_will else "Low"


@step_id("roll_for_marker")
@rule(
    "7.2",
    "A side gains a political marker on 1-3 at High National Will, 1-2 at Average and 1 at Low",
    provenance="rulebook",
    ruling="The die has ten sides; see `political_die`. A played marker does not go back.",
)
async def roll_for_marker(game: Game) -> None:
    side, numbers = game.side, game.charts.numbers
    level = will_level(game, side)
    needs = {
        "High": numbers.political_high,
        "Average": numbers.political_average,
        "Low": numbers.political_low,
    }[level]
    roll = await game.roll(D6 if game.options.political_die == 6 else D10, "politics", side)
    game.emit(CANVASSED, "7.2", side=side, level=level, needs=needs, roll=roll)
    if roll <= needs and CUPS[side].pile(game):
        await CUPS[side].draw(game, side)


@step_id("choose_opening_marker")
@rule(
    "s1.2",
    "In scenario 1 Russia chooses a political marker, and may play it before the start or hold it",
    provenance="rulebook",
)
async def choose_opening_marker(game: Game) -> None:
    cup = CUPS[RUSSIA]
    if markers := sorted(cup.pile(game)):
        choice = await ask(game, RUSSIA, "opening marker", lambda: [TAKE.among(markers)], "s1.2")
        cup.give(game, RUSSIA, choice.argument)
        confide(game, RUSSIA, CHOSE, "s1.2", marker=choice.argument)


def _proclaim(game: Game, marker: str) -> None:
    """Turn a marker face up, once its owner has made every choice that it needs."""
    CUPS[game.side].discard(game, game.side, marker)
    game.emit(PROCLAIMED, _RULE, side=game.side, marker=marker)


def _enemy_stacks(game: Game) -> HexSet:
    return game.enemy_hexes(game.side) & game.charts.map.land


def _in_contact(game: Game) -> HexSet:
    return _enemy_stacks(game) & game.board.within(game.occupied(game.side), 1)


def _enemy_hqs(game: Game) -> list[Counter]:
    """Pooled ones too: the list is the scenario's less the public losses, so it tells nothing."""
    gone = (OUT, DESTROYED, SURRENDERED)
    return [
        hq for hq in game.such_that(is_hq) if hq.side != game.side and game.where(hq) not in gone
    ]


def _rumanians(game: Game) -> list[Counter]:
    return [unit for unit in game.in_box(OUT) if unit.nation == "rumanian"]


def _muster(game: Game) -> HexSet:
    """The towns where the Rumanian army could appear."""
    towns, army = held_by(game, game.side), _rumanians(game)
    towns &= game.board.map_of(game.board["Craiova"])
    return stock.entry(game, army[0]) & towns if army else game.board.none


async def _morale(game: Game) -> None:
    hex = await pick(game, "morale", TARGET, list(_in_contact(game)), _RULE)
    _proclaim(game, "morale")
    await stock.surrender(
        game, [unit for unit in game.stack(hex) if game.has(unit, DEMORALIZED)], _RULE
    )
    settle(game)


async def _fervour(game: Game) -> None:
    _proclaim(game, "fervour")
    change_will(game, {game.side: game.charts.numbers.fervour_will}, "fervour", _RULE)


async def _levy(game: Game) -> None:
    _proclaim(game, "levy")
    game[LEVIES.of(game.side)] += game.charts.effects.levy_units


async def _typhus(game: Game) -> None:
    hex = await pick(game, "typhus", TARGET, list(_enemy_stacks(game)), _RULE)
    _proclaim(game, "typhus")
    game[WASTING] = ((hex, _RULE),) * game.charts.effects.typhus_cf


async def _rising(game: Game) -> None:
    rebels, places = pool_guerrillas(game)[: game.charts.effects.rising_guerrillas], list[Hex]()

    def offers() -> Offers:
        free = restless_hexes(game, rebels[0]) - game.board.set(places)
        return [PLACE.among(free), DONE if places else None]

    for _ in rebels:
        choice = await ask(game, game.side, "rising", offers, _RULE)
        if choice.verb is DONE:
            break
        places.append(choice.hex)
    _proclaim(game, "rising")
    for unit, hex in zip(rebels, places, strict=False):
        await bring_on(game, unit, hex, unit.steps, _RULE)


async def _intrigue(game: Game) -> None:
    hq = await pick(game, "intrigue", SELECT, _enemy_hqs(game), _RULE)
    _proclaim(game, "intrigue")
    game.mark(hq, DISGRACED)
    game.emit(INTRIGUED, _RULE, hq=hq)


async def _rumania(game: Game) -> None:
    _proclaim(game, "rumania")
    hex = min(_muster(game), key=game.board["Craiova"].distance)
    for unit in _rumanians(game):
        await bring_on(game, unit, hex, unit.steps, _RULE)


async def _british_fleet(game: Game) -> None:
    _proclaim(game, "british_fleet")
    numbers, alarmed = game.charts.numbers, game.board["Adrianople"] in held_by(game, RUSSIA)
    loss = numbers.british_alarm_will if alarmed else numbers.british_will
    change_will(game, {RUSSIA: -loss}, "the British fleet", _RULE)


def _may_rise(game: Game) -> bool:
    return any(restless_hexes(game, unit) for unit in pool_guerrillas(game)[:1])


_EVENTS: dict[str, tuple[Callable[[Game], Awaitable[None]], Callable[[Game], object] | None]] = {
    "morale": (_morale, _in_contact),
    "fervour": (_fervour, None),
    "levy": (_levy, None),
    "typhus": (_typhus, _enemy_stacks),
    "rising": (_rising, _may_rise),
    "intrigue": (_intrigue, _enemy_hqs),
    "rumania": (_rumania, _muster),
    "british_fleet": (_british_fleet, None),
}
"""What each marker does, and what it needs to be playable."""


@step_id("play_marker")
@rule("base.events", "A side plays any of its political markers, or holds them as long as it likes")
async def play_marker(game: Game) -> bool:
    side = game.side
    if await waste_away(game):
        return True
    if not CUPS[side].hand_size(game, side):
        return False

    def offers() -> Offers:
        held = dict.fromkeys(CUPS[side].hand(game, side))
        return [END, PLAY.among([m for m in held if not (needs := _EVENTS[m][1]) or needs(game)])]

    choice = await ask(game, side, "politics", offers, _RULE)
    if choice.verb is PLAY:
        await _EVENTS[choice.argument][0](game)
    return choice.verb is PLAY
