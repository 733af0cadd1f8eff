"""Artillery: registering, and firing at a hex."""

from hexwar_core.api import D6, Action, EventType, Hex, HexSet, Offers, RollUnder, rule, stock

from .casualties import Effect, effect_of, resolve
from .components import Game
from .counters import ABOARD, EMPLACED, REFEREE, Piece, has_radio
from .gunnery import BOMBARD, MISSIONS, REGISTER, REGISTERED, notches
from .hits import NO_EFFECT, PIN, Rolled, hit_soft
from .sight import cab_hides, in_sight
from .sightings import targets_in, witnesses

MISSION = EventType("mission", "{unit} will {verb} {hex}")
NOW_REGISTERED = EventType("registered", "{unit} has registered on {hex}")
BARRAGE = EventType("barrage", "{unit} bombards {hex}, needing {test}, and rolls {roll}: {fall}")
INCOMING = EventType("incoming", "Shells fall on {hex}")
SHELLED = EventType("shelled", "{unit}: {account}", 2)


class Barrage(stock.Combat[Piece]):
    """Indirect fire. Its defenders are those that the gun's side knows to be in the hex."""


def barrage_on(game: Game, gun: Piece, aim: Hex) -> Barrage:
    return Barrage((aim,), (gun,), targets_in(game, gun.side, [aim]), origins=(game.hex(gun),))


def is_in_action(game: Game, unit: Piece) -> bool:
    return unit.artillery and unit.radio and game.has(unit, EMPLACED)


@rule("B9", "An emplaced 25-pounder spends a turn registering on a hex that a radio's owner sees")
def observed(game: Game, side: str) -> HexSet:
    seen, observers = game.board.none, game.units(side) & game.such_that(has_radio)
    # Portees look last, so that few hexes are left to test against their cabs.
    for unit in sorted(observers - game.marked(ABOARD), key=lambda unit: unit.cab):
        hexes = in_sight(game, game.hex(unit), game.board.all - seen)
        hidden = [hex for hex in hexes if cab_hides(game, unit, hex)] if unit.cab else ()
        seen |= hexes - game.board.set(hidden)
    return game.board.all.only(seen, "B9", "is not seen by a friend with a radio")


@rule("B9", "On later turns it may fire within 3 of that hex, at a range of 6 or more")
def beaten_zone(game: Game, gun: Piece) -> HexSet:
    board, numbers, mark = game.board, game.charts.numbers, game[REGISTERED.of(gun)]
    if mark is None:
        return board.all.only(board.none, "K16", "cannot be bombarded until the gun has registered")
    zone = board.within(mark, numbers.barrage_spread)
    too_near = board.within(game.hex(gun), max(0, numbers.barrage_least_range - 1))
    return board.all.only(zone, "B9", "is too far from the registered hex").unless(
        too_near, "B9", "is too near the gun"
    )


@rule(
    "B9",
    "A barrage lands true on 50 or less, else one hex off; it hits soft units and may pin armour",
    ruling="It harms friends too.",
)
async def barrage_effect(game: Game, gun: Piece, aim: Hex) -> Effect:
    assert gun.weapon is not None
    numbers, combat, victims = game.charts.numbers, barrage_on(game, gun, aim), []
    test = RollUnder(numbers.barrage_lands_true, notches(game, combat))
    true, roll = await test.roll(game, "barrage", gun, seen_by=REFEREE)
    fall: Hex | None = aim
    if not true:
        face = await game.roll(D6, "scatter", gun, seen_by=REFEREE)
        fall = game.charts.compass.ahead(aim, face - 1)
    for unit in game.stack(fall) if fall else ():
        if unit.armour is not None:
            pins = RollUnder(numbers.barrage_pins_armour)
            pinned, face = await pins.roll(game, "effect", gun, unit, seen_by=REFEREE)
            outcome = PIN if pinned else NO_EFFECT
            account = f"effect {face} against {pins.needs}: {outcome}"
            victims.append((unit, Rolled(outcome, account)))
        elif not game.has(unit, ABOARD):
            victims.append((unit, await hit_soft(game, gun, gun.weapon, unit)))
    return effect_of(game, combat, victims, test=test, roll=roll, fall=fall)


def missions(game: Game, gun: Piece) -> Offers:
    if not is_in_action(game, gun):
        return []
    return [REGISTER.among(observed(game, gun.side)), BOMBARD.among(beaten_zone(game, gun))]


def order_mission(game: Game, gun: Piece, choice: Action) -> None:
    game[MISSIONS.of(gun.side)] += ((gun, choice.verb.name, choice.hex),)
    verb = "register on" if choice.verb is REGISTER else "bombard"
    game.emit(MISSION, "B9", seen_by=[gun.side], unit=gun, verb=verb, hex=choice.hex)


async def roll_barrages(game: Game) -> list[Effect]:
    return [
        await resolve(game, barrage_on(game, gun, hex))
        for side in game.sides
        for gun, verb, hex in game[MISSIONS.of(side)]
        if verb == BOMBARD.name
    ]


def tell_barrage(game: Game, barrage: Effect) -> None:
    gun, aim, fall = barrage.by, barrage.hex, barrage.fall
    words = "on target" if fall == aim else f"it falls on {fall}" if fall else "off the table"
    game.emit(
        BARRAGE, "B9", seen_by=[gun.side], unit=gun, hex=aim, test=str(barrage.test),
        roll=barrage.roll, fall=words,
    )  # fmt: skip
    enemy = game.opponent(gun.side)
    if fall and in_sight(game, fall, game.occupied(enemy)):
        game.emit(INCOMING, "B9", seen_by=[enemy], hex=fall)
    for unit, rolled in barrage.harms:
        audience = witnesses(game, unit)
        game.emit(SHELLED, None, seen_by=audience, unit=unit, account=rolled.account)


def complete_registrations(game: Game) -> None:
    for side in game.sides:
        for gun, verb, hex in game[MISSIONS.of(side)]:
            if verb == REGISTER.name:
                game[REGISTERED.of(gun)] = hex
                game.emit(NOW_REGISTERED, "B9", seen_by=[side], unit=gun, hex=hex)
