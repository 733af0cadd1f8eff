"""4.8 and 9.2.2: whose the railways are, who may ride, and cutting, mending and converting."""

from functools import partial

from hexwar_core.api import (
    END,
    EventType,
    Hex,
    HexMarker,
    HexSet,
    Marker,
    Offers,
    Var,
    Verb,
    cached,
    rule,
    step_id,
)

from .cards import chart_modifiers, helps, offer_title, roll_on, told
from .casualties import prisoners_of
from .components import Game
from .counters import BEDOUIN, BRITISH, ENTRAINED, REPAIRING, TURKISH, Counter
from .fog import unseen
from .scenarios import arab_side, frozen, not_yet_at_war
from .units import disordered, enemy, forces, ground_hexes, troops
from .zones import beside, either_bank, zones_against

LIGHT_CUT, HEAVY_CUT = HexMarker("light_cut"), HexMarker("heavy_cut")
INTERDICTED, CONVERTED = HexMarker("interdicted"), HexMarker("converted")
LINE = EventType("line", "the railway at {hex} {state}", 2)
_STATES = ("is whole again", "has a light cut", "has a heavy cut")

CUT = Verb("cut", "hex")
TRIED = EventType("cut_tried", "The railway at {hex} is attacked: {result}")
WORKED = EventType("cut_roll", "{roll}", 2)

RODE = Marker("rode", "phase")
RAILHEAD = Var[Hex | None]("railhead", None)
_TRIED = HexMarker("cut_tried", "phase")
_DONE_CUTTING = Var("done_cutting", False, "phase")
_WORDS = {"-": "no damage", "L": "light damage", "H": "heavy damage"}


@rule("4.8.1", "The British own the rails south of 0445 west of the Jordan, and the Turks the rest")
def own_rails(game: Game, army: str) -> HexSet:
    british = game.charts.land.british_rails | game.marked(CONVERTED)
    return british if army == BRITISH else game.charts.land.rails - british


def cuts(game: Game) -> HexSet:
    return game.marked(LIGHT_CUT) | game.marked(HEAVY_CUT)


def cut_level(game: Game, hex: Hex) -> int:
    return 2 if hex in game.marked(HEAVY_CUT) else int(hex in game.marked(LIGHT_CUT))


def set_cut(game: Game, hex: Hex, level: int, cited: str) -> None:
    level = min(max(level, 0), 2)
    game.mark(hex, LIGHT_CUT, level == 1)
    game.mark(hex, HEAVY_CUT, level == 2)
    game.emit(LINE, cited, hex=hex, state=_STATES[level])


def broken(game: Game) -> HexSet:
    return cuts(game) | game.marked(INTERDICTED)


@cached
@rule(
    "4.8.4",
    "Enemy units and zones, cuts and interdiction stop trains, which unload before them",
    ruling=(
        "A friendly unit does not clear a zone for a train, but a train may load in a zone and "
        "leave it. A train goes up to an obstacle only with a point left to unload. The railway "
        "gun only halts."
    ),
)
def obstacles(game: Game, army: str) -> HexSet:
    zones = either_bank(zones_against(game, army))
    return (broken(game) | ground_hexes(game, enemy(army)) | zones) & game.charts.land.rails


@rule("4.8", "Cavalry, horse artillery, armoured cars, Bedouin and Arabs never go by rail")
def rides(game: Game, unit: Counter) -> bool:
    return unit.is_ground() and not (unit.is_mounted() or unit.is_arab() or unit.nation == BEDOUIN)


@rule(
    "4.8.5",
    "Six units a turn may go by rail, counting those still entrained but no leader or HQ",
    ruling="Prisoners and the railway gun count.",
)
def has_seats(game: Game, unit: Counter) -> bool:
    aboard = (game.marked(ENTRAINED) | game.marked(RODE)) & game.friends(unit.side)
    riders = [each for each in aboard | game.group([unit]) if not each.is_staff()]
    load = len(riders) + sum(len(prisoners_of(game, each)) for each in riders)
    helped = sum(helps(game, "Railway Troops", each) for each in riders)
    extra = min(helped, game.charts.card_numbers.extra_seats)
    return unit.is_staff() or load <= game.charts.numbers.rail_capacity + extra


def carries_prisoners(game: Game) -> bool:
    return game.turn >= game.charts.numbers.prisoner_trains_turn


def may_entrain(game: Game, unit: Counter) -> bool:
    hex = game.hex(unit)
    if hex not in own_rails(game, unit.army) or not rides(game, unit) or unit.is_railway_gun():
        return False
    if prisoners_of(game, unit) and not carries_prisoners(game):
        return False
    return hex not in broken(game) and has_seats(game, unit)


def railhead(game: Game) -> Hex:
    return game[RAILHEAD] or game.board.regions["first_railhead"][0]


@rule(
    "4.8.2",
    "Engineers convert Turkish rails beyond the railhead: two hexes a turn together, one alone",
    ruling=(
        "The line is converted up to the hex in which they end the Infantry Movement phase, if "
        "that is near enough to the railhead. A cut in it is mended."
    ),
)
def convert_rails(game: Game) -> None:
    engineers = (game.such_that(Counter.is_engineer) & game.units()) - frozen(game, BRITISH)[0]
    free = own_rails(game, TURKISH) - ground_hexes(game, TURKISH)
    lines: list[tuple[Hex, ...]] = []
    for hex in game.hexes_of(engineers) & free:
        rate = min(2, sum(unit in engineers for unit in game.stack(hex)))
        reach = game.charts.land.railway.reach(railhead(game), rate, free)
        lines += [reach.path(hex)[1:]] if hex in reach.hexes else []
    for hex in max(lines, key=len, default=()):
        game.mark(hex, CONVERTED)
        game.mark(hex, LIGHT_CUT, False)
        game.mark(hex, HEAVY_CUT, False)
        game[RAILHEAD] = hex
        game.emit(LINE, "4.8.2", hex=hex, state="is converted")


def lay_rails_to(game: Game, hex: Hex) -> None:
    """Start a scenario with the line converted as far as a hex, if that is on Turkish rails."""
    rails = own_rails(game, TURKISH)
    reach = game.charts.land.railway.reach(railhead(game), len(rails), rails)
    if hex in reach.hexes & rails:
        game.mark(reach.path(hex)[1:], CONVERTED)
        game[RAILHEAD] = hex


def _sites(game: Game, side: str) -> HexSet:
    """Where a side has any counter on a line that could be cut."""
    own = (forces(game, BRITISH) & game.units(side)) - not_yet_at_war(game, BRITISH)
    line = own_rails(game, TURKISH) - game.marked(HEAVY_CUT) - game.marked(_TRIED)
    return game.hexes_of(own) & line


def _wreckers(game: Game, side: str, hex: Hex) -> list[Counter]:
    waiting = not_yet_at_war(game, BRITISH)
    return [
        u for u in troops(game, hex) if u.side == side and not u.is_dummy() and u not in waiting
    ]


def _offers(game: Game, side: str) -> Offers:
    sites = game.board.all.only(_sites(game, side), "4.8.6", "is not a railway that can be cut")
    able = game.board.set(hex for hex in sites if _wreckers(game, side, hex))
    return [END, CUT.among(sites.only(able, "4.8.6", "holds no unit that may try"))]


@step_id("cut_rails")
@rule(
    "4.8.6",
    "After each British movement phase, each occupied Turkish rail hex may be attacked once",
    ruling="Dummies cannot try, nor use a card.",
)
async def cut_rails(game: Game) -> bool:
    team = game.team(game.side)
    side = next((s for s in team if not game[_DONE_CUTTING.of(s)] and _sites(game, s)), None)
    if side is None:
        return False
    offers = partial(_offers, game, side)
    choice = await game.choose(side, "rail cut", offers, rule="4.8.6", always_ask=True)
    if choice.verb is END:
        game[_DONE_CUTTING.of(side)] = True
    else:
        await _attempt(game, choice.hex, _wreckers(game, side, choice.hex))
    return True


async def _attempt(game: Game, hex: Hex, units: list[Counter]) -> None:
    game.mark(hex, _TRIED)
    stack = troops(game, hex)
    titles = ["Gun Cotton"] if any(map(Counter.is_arab, stack)) else []
    real = any(unit.is_arab() and not unit.is_dummy() for unit in stack)
    if await offer_title(game, arab_side(game), titles, "card", able=real, hex=hex):
        set_cut(game, hex, 2, "cards")
        return
    expert = any(unit.is_engineer() or unit.id == "Lawrence" for unit in stack)
    watched = hex in either_bank(beside(game, forces(game, TURKISH) - disordered(game)))
    conditions = {"Lawrence or engineers": expert, "the enemy is near": watched}
    modifiers = chart_modifiers(game, "railcut", conditions)
    secret = bool(unseen(game, TURKISH) & game.group(stack))
    outcome = await roll_on(game, "railcut", hex, units, modifiers=modifiers, secret=secret)
    game.emit(TRIED, "4.8.6", hex=hex, result=_WORDS[outcome.result])
    game.emit(WORKED, None, seen_by=game.team(BRITISH) if secret else None, roll=told(outcome))
    if outcome.result != "-":
        set_cut(game, hex, cut_level(game, hex) + "-LH".index(outcome.result), "4.8.6")


def start_repairs(game: Game) -> None:
    if game.side != BRITISH:
        able = forces(game, TURKISH) - game.such_that(Counter.is_staff) - disordered(game)
        game.mark(able & game.units_in(cuts(game)), REPAIRING)


@rule(
    "9.2.2",
    "Each unit that spends the whole Turkish turn in good order on a cut mends it by a level",
    ruling="Any unit but a leader or an HQ.",
)
def repair(game: Game) -> None:
    workers = game.marked(REPAIRING) & game.units()
    for hex in game.hexes_of(workers) & cuts(game):
        gang = sum(unit in workers for unit in game.stack(hex))
        set_cut(game, hex, cut_level(game, hex) - gang, "9.2.2")
