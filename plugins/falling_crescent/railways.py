"""4.8: who may ride, and cutting and converting the line."""

from functools import partial

from hexwar_core.api import (
    END,
    EventType,
    Hex,
    HexMarker,
    HexSet,
    Marker,
    Modifier,
    Offers,
    Var,
    Verb,
    rule,
    step_id,
)

from .cards import in_effect, offer_title, roll_on, told
from .casualties import prisoners_of
from .components import Game, Units
from .counters import (
    BEDOUIN,
    BRITISH,
    ENTRAINED,
    TURKISH,
    Counter,
    is_arab,
    is_dummy,
    is_engineer,
    is_ground,
    is_mounted,
    is_railway_gun,
    is_staff,
)
from .fog import unseen
from .ground import frozen
from .network import CONVERTED, HEAVY_CUT, LIGHT_CUT, LINE, broken, cut_level, own_rails, set_cut
from .units import arab_side, disordered, forces, ground_hexes, is_preliminary, troops
from .zones import beside, either_bank

CUT = Verb("cut", "hex")
TRIED = EventType("cut_tried", "The railway at {hex} is attacked: {result}")
WORKED = EventType("cut_roll", "{roll}", 2)

RODE = Marker("rode", "phase")
RAILHEAD = Var[Hex | None]("railhead", None)
_TRIED = HexMarker("cut_tried", "phase")
_DONE_CUTTING = Var("done_cutting", False, "phase")
_WORDS = {"-": "no damage", "L": "light damage", "H": "heavy damage"}


@rule("4.8", "Cavalry, horse artillery, armoured cars, Bedouin and Arabs never go by rail")
def rides(game: Game, unit: Counter) -> bool:
    return is_ground(unit) and not (is_mounted(unit) or is_arab(unit) or unit.nation == BEDOUIN)


@rule(
    "4.8.5",
    "Six units a turn may go by rail, counting those still entrained but no leader or HQ",
    ruling="Prisoners and the railway gun count.",
)
def has_seats(game: Game, unit: Counter) -> bool:
    aboard = (game.marked(ENTRAINED) | game.marked(RODE)) & game.friends(unit.side)
    riders = [each for each in aboard | game.group([unit]) if not is_staff(each)]
    load = len(riders) + sum(len(prisoners_of(game, each)) for each in riders)
    extra = 2 * (unit.army == TURKISH and in_effect(game, "Railway Troops"))
    return is_staff(unit) or load <= game.charts.numbers.rail_capacity + extra


def carries_prisoners(game: Game) -> bool:
    return game.turn >= game.charts.numbers.prisoner_trains_turn


def may_entrain(game: Game, unit: Counter) -> bool:
    hex = game.hex(unit)
    if hex not in own_rails(game, unit.army) or not rides(game, unit) or is_railway_gun(unit):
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
    engineers = (game.such_that(is_engineer) & game.units()) - frozen(game, BRITISH)[0]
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


def _barred(game: Game) -> Units:
    """Regulars before the offensive. Scenario 4's late divisions are kept only from moving."""
    return frozen(game, BRITISH)[0] if is_preliminary(game) else game.group(())


def _sites(game: Game, side: str) -> HexSet:
    """Where a side has any counter on a line that could be cut."""
    own = (forces(game, BRITISH) & game.units(side)) - _barred(game)
    line = own_rails(game, TURKISH) - game.marked(HEAVY_CUT) - game.marked(_TRIED)
    return game.hexes_of(own) & line


def _wreckers(game: Game, side: str, hex: Hex) -> list[Counter]:
    waiting = _barred(game)
    return [u for u in troops(game, hex) if u.side == side and not is_dummy(u) and u not in waiting]


def _offers(game: Game, side: str) -> Offers:
    sites = game.board.all.only(_sites(game, side), "4.8.6", "is not a railway that can be cut")
    able = game.board.set(hex for hex in sites if _wreckers(game, side, hex))
    return [END, CUT.among(sites.only(able, "4.8.6", "holds no unit that may try"))]


@step_id("cut_rails")
@rule(
    "4.8.6",
    "After each British movement phase, each occupied Turkish rail hex may be attacked once",
    ruling="Dummies cannot try, nor use a card. A light cut on a light cut makes a heavy one.",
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
    titles = ["Gun Cotton"] if any(map(is_arab, stack)) else []
    real = any(is_arab(unit) and not is_dummy(unit) for unit in stack)
    if await offer_title(game, arab_side(game), titles, "card", able=real, hex=hex):
        set_cut(game, hex, 2, "4.8.6")
        return
    expert = any(is_engineer(unit) or unit.id == "Lawrence" for unit in stack)
    watched = hex in either_bank(beside(game, forces(game, TURKISH) - disordered(game)))
    modifiers = [
        Modifier(int(expert), "Lawrence or engineers", "4.8.6"),
        Modifier(-watched, "the enemy is near", "4.8.6"),
    ]
    secret = bool(unseen(game, TURKISH) & game.group(stack))
    outcome = await roll_on(game, "railcut", hex, units, modifiers=modifiers, secret=secret)
    game.emit(TRIED, "4.8.6", hex=hex, result=_WORDS[outcome.result])
    game.emit(WORKED, None, seen_by=game.team(BRITISH) if secret else None, roll=told(outcome))
    if outcome.result != "-":
        set_cut(game, hex, cut_level(game, hex) + "-LH".index(outcome.result), "4.8.6")
