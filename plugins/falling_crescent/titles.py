"""The cards that a player plays for their titles between moves and attacks in his own turn."""

from collections.abc import Callable
from functools import partial

from hexwar_core.api import (
    DONE,
    SELECT,
    TARGET,
    EventType,
    Hex,
    HexSet,
    Offers,
    Var,
    held_by,
    rule,
    step_id,
)

from .air import in_range
from .cards import EFFECTS, PLAY, hand, has_cards, lay_on_table, play_title
from .casualties import remove_dummy
from .components import Game, Units
from .counters import BRITISH, PANICKED, TURKISH, Counter
from .fog import show, turn_down, unseen
from .leaders import ATATURK
from .march import HURRIED, LORRIES, NIGHT_RIDE
from .morale import ABANDONED, rally
from .railways import cut_level, cuts, set_cut
from .supply import STORES
from .units import disordered, disrupt, forces, ground_hexes, have_moved, pick, troops
from .zones import british_zones

SCOUTED = EventType("scouted", "the scouts find {units} in {hex}", 2)
RALLIED = EventType("rallied", "{units} {units:rallies|rally}", 2)

_PASSED = Var("passed", False, "phase")
_FOR_THE_TURN = ("Water for All", "Chasseurs", "Desert Ride")
_MOVEMENT = ("Infantry movement", "Cavalry movement", "Movement")


def _is_british_infantry(unit: Counter) -> bool:
    return unit.nation == BRITISH and unit.type in ("infantry", "machine_gun", "engineer")


def _is_british_horse(unit: Counter) -> bool:
    return unit.nation == BRITISH and unit.is_british_mounted()


def _unmoved(game: Game, test: Callable[[Counter], bool]) -> Units:
    return (game.such_that(test) & game.units()) - have_moved(game)


def _turks(game: Game) -> Units:
    return forces(game, TURKISH) - game.such_that(Counter.is_german)


def _marchers(game: Game, title: str) -> Units:
    if title == "Forced March":
        return _unmoved(game, _is_british_infantry) - game.marked(HURRIED)
    return _turks(game) - have_moved(game) - disordered(game) - game.marked(HURRIED)


def _within_air_range(game: Game) -> HexSet:
    hexes = game.board.none
    for field in game.charts.airfields.values():
        if field.hex in held_by(game, BRITISH):
            hexes |= in_range(game, field.hex)
    return hexes


def _exposed_hqs(game: Game) -> Units:
    """An HQ in a closed stack is safe, since the card would otherwise give it away (11.3)."""
    hqs = game.units_in(_within_air_range(game)) & game.such_that(Counter.is_hq)
    return hqs - disordered(game) - unseen(game, BRITISH)


def _subjects(game: Game, title: str) -> Units:
    """The units that a title played on one stack can affect."""
    if title == "Night Ride":
        return _unmoved(game, _is_british_horse)
    if title == "Lorries":
        return _unmoved(game, Counter.is_german) - disordered(game)
    if title == "Rally":
        return (_turks(game) & game.marked(PANICKED)) - game.marked(ABANDONED)
    return game.such_that(Counter.is_arab) if title == "Bedouin Scouts" else _turks(game)


def _sites(game: Game, title: str) -> HexSet:
    if title == "Labour Gangs":
        return cuts(game) - british_zones(game) - ground_hexes(game, BRITISH)
    hexes = game.hexes_of(_subjects(game, title))
    return hexes - british_zones(game) if title == "Rally" else hexes


def _is_playable(game: Game, title: str) -> bool:
    moving = game.phase in _MOVEMENT
    if game.charts.cards[title].is_strategy:
        return True
    match title:
        case "Water for All" | "Chasseurs" | "Desert Ride":
            return moving and title not in game[EFFECTS]
        case "Forced March" | "Hard March":
            return moving and game.phase != "Cavalry movement" and bool(_marchers(game, title))
        case "Night Ride" | "Lorries":
            return moving and bool(_sites(game, title))
        case "Lines Down":
            return bool(_exposed_hqs(game))
        case "Ataturk Combat":
            return game.phase == "Combat" and game.on_map(game.unit("Kemal")) and not game[ATATURK]
        case "Rally":
            return game.phase == "Recovery" and bool(_sites(game, title))
        case "Hidden Stores" | "Labour Gangs" | "Bedouin Scouts":
            return bool(_sites(game, title))
    return False


def playable(game: Game, side: str) -> list[str]:
    return [title for title in dict.fromkeys(hand(game, side)) if _is_playable(game, title)]


def _hurry_offers(game: Game, title: str, first: bool) -> Offers:
    return [SELECT.among(_marchers(game, title)), None if first else DONE]


async def _hurry(game: Game, side: str, title: str) -> None:
    for count in range(game.charts.card_numbers.hurried_units):
        offers = partial(_hurry_offers, game, title, count == 0)
        choice = await game.choose(side, "card unit", offers, rule="10.3.1", card=title)
        if choice.verb is DONE:
            return
        game.mark(choice.argument, HURRIED)


def _play_on_hex(game: Game, title: str, hex: Hex) -> None:
    units = tuple(unit for unit in troops(game, hex) if unit in _subjects(game, title))
    if title == "Labour Gangs":
        set_cut(game, hex, cut_level(game, hex) - 1, "cards")
    elif title == "Rally":
        game.mark(units, PANICKED, False)
        game.emit(RALLIED, "cards", units=units)
        rally(game)
    elif title == "Bedouin Scouts":
        show(game, units)
        game.emit(SCOUTED, "cards", units=units, hex=hex)
        for unit in filter(Counter.is_dummy, units):
            remove_dummy(game, unit)
        turn_down(game)
    else:
        game.mark(units, {"Night Ride": NIGHT_RIDE, "Lorries": LORRIES}.get(title, STORES))


@rule(
    "cards",
    "What a title does is ours, but for the gist of the ten that the rulebook names",
    provenance="reconstructed",
    ruling="The figures are in card_numbers.csv and modifiers.csv.",
)
async def play(game: Game, side: str, title: str) -> None:
    play_title(game, title)
    if game.charts.cards[title].is_strategy:
        await lay_on_table(game, title)
    elif title in _FOR_THE_TURN:
        game[EFFECTS] += (title,)
    elif title == "Ataturk Combat":
        game[ATATURK] = True
    elif title in ("Forced March", "Hard March"):
        await _hurry(game, side, title)
    elif title == "Lines Down":
        victim = await pick(game, side, "victim", list(_exposed_hqs(game)), "10.3.1")
        disrupt(game, [victim], "cards")
    else:
        choice = await game.choose(
            side, "card hex", lambda: [TARGET.among(_sites(game, title))], rule="10.3.1", card=title
        )
        _play_on_hex(game, title, choice.hex)


@step_id("play_cards")
async def play_cards(game: Game) -> bool:
    """A chance to play titles in a phase that has no other."""
    team = game.team(game.side)
    side = next((s for s in team if has_cards(game, s) and not game[_PASSED.of(s)]), None)
    if side is None:
        return False
    choice = await game.choose(
        side, "cards", lambda: [DONE, PLAY.among(playable(game, side))],
        rule="10.3.1", always_ask=True,
    )  # fmt: skip
    if choice.verb is DONE:
        game[_PASSED.of(side)] = True
    else:
        await play(game, side, choice.argument)
    return True
