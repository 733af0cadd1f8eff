"""7.1 and 8.1: the three combat phases, and declaring an attack."""

from collections.abc import Sequence
from functools import partial

from hexwar_core.api import (
    END,
    JOIN,
    RESOLVE,
    TARGET,
    EventType,
    Hex,
    HexSet,
    Marker,
    Offers,
    Verb,
    rule,
)

from . import battle, titles
from .battle import THREATENED
from .cards import PLAY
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
from .fog import show, unseen
from .ground import feuds_with, frozen
from .movement import ENDED, acting_side, interrupt
from .odds import DEFENDED, Battle, cannot_attack_in_panic
from .reinforcements import ARABS_REFUSE
from .supply import in_command
from .units import enemy, forces, guns, is_preliminary, troops
from .zones import beside, either_bank, is_in, touches

THREATEN = Verb("threaten", "hex")
ATTACKS = EventType("attacked", "{units} {units:attacks|attack} {defenders} in {hexes}")
DECLARED = EventType("declared", "{unit} is pledged to attack {hex}")

_PLEDGED = Marker("pledged", "phase")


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


def ready(game: Game, side: str) -> Units:
    """A side's units that may yet take part in an attack, leaders included."""
    units = (
        game.counters.only(forces(game, game.side) & game.units(side), "7.1", "is not yours to use")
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


def _fighters(game: Game, side: str) -> Units:
    units = ready(game, side) - game.such_that(is_leader)
    if side != TURKISH:
        return units
    near = game.units_in(either_bank(beside(game, forces(game, enemy(game.side)))))
    return game.group(unit for unit in units & near if not cannot_attack_in_panic(game, unit))


def _can_reach(game: Game, unit: Counter, hex: Hex) -> bool:
    defenders = troops(game, hex)
    if is_arab(unit) and any(map(is_von_sanders, defenders)):
        return False
    if game.has(unit, _PLEDGED):
        owed = game.marked(THREATENED) & open_to_attack(game)
        if owed and hex not in owed:
            return False
    return touches(game, unit, defenders)


def joiners(game: Game, side: str, targets: Sequence[Hex], joined: Sequence[Counter]) -> Units:
    near = game.units_in(game.board.set(targets[0].neighbours))
    units = ready(game, side).unless(game.group(joined), "7.1", "has joined already")
    touching = game.group(u for u in units & near if all(_can_reach(game, u, h) for h in targets))
    units = units.only(touching, "7.1", "cannot reach every hex that is attacked")
    hexes = set(map(game.hex, joined))
    idle = game.group(unit for unit in units if is_leader(unit) and game.hex(unit) not in hexes)
    units = units.unless(idle, "7.4.2", "has no attacking unit with him")
    if side != TURKISH:
        feuding = game.group(unit for unit in units if feuds_with(game, unit, joined))
        return units.unless(feuding, "14.0", "will not fight beside another tribe")
    fleeing = game.group(u for u in units if not is_leader(u) and cannot_attack_in_panic(game, u))
    units = units.unless(fleeing, "7.4.3", "is in panic")
    led = game.group(unit for unit in units if in_command(game, [*joined, unit]))
    return units.only(led, "7.2", "is out of command")


@rule(
    "7.1",
    "Attacks are optional; a unit attacks once a turn and is attacked once a phase, by whole hexes",
    ruling=(
        "A unit that has been attacked and has joined fresh ones adds nothing to their defence, "
        "but shares the result. An attack that proves to be below the table's odds is spent."
    ),
)
def open_to_attack(game: Game) -> HexSet:
    foes = forces(game, enemy(game.side))
    hexes = game.board.all.only(game.hexes_of(foes), "7.1", "holds no enemy unit")
    return hexes.only(game.hexes_of(foes - game.marked(DEFENDED)), "7.1", "has been attacked")


def targets(game: Game, side: str) -> HexSet:
    fighters = _fighters(game, side)
    reach, open_ = beside(game, fighters), open_to_attack(game)
    near = [
        h for h in open_ & either_bank(reach) if any(is_in(game, u, reach) for u in troops(game, h))
    ]
    able = game.board.set(hex for hex in near if joiners(game, side, [hex], ()))
    return open_.only(able, "7.2" if side == TURKISH else "7.1", "has no unit able to attack it")


def _offers(game: Game, side: str) -> Offers:
    hexes = targets(game, side)
    suspects = guns(game) | unseen(game, side)
    batteries = (hexes & game.hexes_of(suspects - game.friends(side))) - game.marked(THREATENED)
    free = game.board.set(
        h for h in batteries if joiners(game, side, [h], ()) - game.marked(_PLEDGED)
    )
    return [
        None if hexes & game.marked(THREATENED) else END,
        TARGET.among(hexes),
        THREATEN.among(free),
        PLAY.among(titles.playable(game, side)),
    ]


def _declaration_offers(
    game: Game, side: str, hexes: Sequence[Hex], joined: Sequence[Counter], leads: bool
) -> Offers:
    more = game.board.none
    if joined and leads:
        near = (open_to_attack(game) & game.board.set(game.hex(joined[0]).neighbours)) - (
            game.board.set(hexes)
        )
        more = game.board.set(h for h in near if all(_can_reach(game, unit, h) for unit in joined))
    able = joiners(game, side, hexes, joined)
    return [RESOLVE if joined else None, JOIN.among(able), TARGET.among(more)]


async def _declare(game: Game, leader: str, hex: Hex) -> None:
    hexes, joined = [hex], list[Counter]()
    for side in sorted(game.team(leader), key=lambda side: side != leader):
        while side == leader or game.occupied(side) & game.board.within(hex, 1):
            offers = partial(_declaration_offers, game, side, hexes, joined, side == leader)
            hides = bool(
                unseen(game, game.opponent(side)) & game.units_in(game.board.within(hex, 1))
            )
            choice = await game.choose(
                side, "attackers", offers, rule="7.1", always_ask=hides and side != TURKISH,
                targets=tuple(hexes), attackers=tuple(joined),
            )  # fmt: skip
            if choice.verb is RESOLVE:
                break
            (joined if choice.verb is JOIN else hexes).append(choice.argument)
    defenders = tuple(unit for hex in hexes for unit in troops(game, hex))
    show(game, game.units_in(game.board.set([*hexes, *map(game.hex, joined)])))
    game.mark(joined, ATTACKED)
    game.emit(ATTACKS, "7.1", units=tuple(joined), defenders=defenders, hexes=tuple(hexes))
    battle.begin(game, Battle(tuple(hexes), tuple(joined), defenders))


async def _threaten(game: Game, side: str, hex: Hex) -> None:
    """7.4.7: declare an attack to come, so that the guns in a hex cannot support others."""
    able = joiners(game, side, [hex], ()) - game.marked(_PLEDGED)
    choice = await game.choose(
        side, "pledge", lambda: [JOIN.among(able)], rule="7.4.7", always_ask=True, hex=hex
    )
    game.mark(choice.argument, _PLEDGED)
    game.mark(hex, THREATENED)
    game.emit(DECLARED, "7.4.7", unit=choice.argument, hex=hex)


async def attack(game: Game) -> bool:
    if game[battle.STAGE]:
        await battle.next_stage(game)
        return True
    if await interrupt(game):
        return True
    if (side := acting_side(game)) is None:
        return False
    offers = partial(_offers, game, side)
    choice = await game.choose(side, "attack", offers, rule="7.1", always_ask=True)
    if choice.verb is END:
        game[ENDED.of(side)] = True
    elif choice.verb is PLAY:
        await titles.play(game, side, choice.argument)
    elif choice.verb is THREATEN:
        await _threaten(game, side, choice.hex)
    else:
        await _declare(game, side, choice.hex)
    return True
