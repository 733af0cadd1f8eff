"""Chapter 3: air missions. An aircraft stays in its airfield's box, and a mission is a variable."""

from collections.abc import Sequence

from hexwar_core.api import (
    END,
    LOSE,
    SELECT,
    TARGET,
    EventType,
    Hex,
    HexMarker,
    HexSet,
    Marker,
    Offers,
    Var,
    Verb,
    held_by,
    rule,
    step_id,
    stock,
)

from .cards import chart_modifiers, in_effect, offer_title, roll_on, told
from .components import Airfield, Game, Units
from .counters import BRITISH, PANICKED, TURKISH, Counter
from .fog import pick_victim
from .railways import INTERDICTED, LINE, own_rails
from .scenarios import is_dash, is_preliminary, must_wait, set_up_kind
from .units import disrupt, enemy, ground_hexes, panic, pick, troops

TRANSFER = Verb("transfer", lambda charts: list(charts.airfields))
LAND = Verb("land", lambda charts: list(charts.airfields))

SENT = EventType("sent", "{unit} {errand} {hex}")
BASED = EventType("based", "{unit} {verb} {base}")
INTERCEPTION = EventType("interception", "Interception over {hex}, {roll}: {result}")
STRIKE = EventType("strike", "Air strike of {strength} on {hex}, {roll}: {result}")

MISSION = Var[Hex | None]("mission", None, "phase")
RAIDED = HexMarker("raided", "phase")
_USED = Marker("flown", "phase")
_TRANSFERRED = Marker("transferred", "turn")
_FIGHTS = {
    "-": "the raid goes on",
    "X": "an interceptor is lost",
    "A": "the raid turns back",
    "K": "the raid turns back with a loss",
}
_HITS = {"-": "no effect", "D": "disruption", "P": "panic", "E": "a unit is destroyed"}


def squadrons(game: Game, army: str) -> Units:
    planes = game.group(())
    for name in game.charts.airfields:
        planes |= game.in_box(name)
    return planes & game.friends(army)


def base_of(game: Game, plane: Counter) -> Airfield:
    return game.charts.airfields[str(game.where(plane))]


def over(game: Game, army: str, hex: Hex) -> list[Counter]:
    return [plane for plane in squadrons(game, army) if game[MISSION.of(plane)] == hex]


@rule("3.2", "An aircraft flies thirty hexes, and lands at any friendly field within thirty more")
def in_range(game: Game, origin: Hex) -> HexSet:
    return game.board.within(origin, game.charts.numbers.air_range)


def _fields_with_room(game: Game, plane: Counter) -> list[Airfield]:
    def has_room(field: Airfield) -> bool:
        others = game.in_box(field.name) - game.group([plane])
        return field.capacity is None or len(others) < field.capacity

    held = held_by(game, plane.army)
    return [f for f in game.charts.airfields.values() if f.hex in held and has_room(f)]


@rule(
    "3.6",
    "The Turks strike only Arabs east of the Jordan on turns 1 and 2, and can only disrupt",
    ruling="In the free set-up they strike any unit on any turn.",
)
def _turkish_targets(game: Game) -> HexSet:
    if set_up_kind(game) == "free":
        return ground_hexes(game, BRITISH)
    return game.hexes_of(game.such_that(Counter.is_arab)) - game.charts.land.west


def _targets(game: Game, plane: Counter) -> HexSet:
    if plane.army == TURKISH:
        hexes = game.board.all.only(_turkish_targets(game), "3.6", "holds no unit to strike")
    else:
        worth = ground_hexes(game, TURKISH) | own_rails(game, TURKISH)
        hexes = game.board.all.only(worth, "3.4", "holds no Turkish unit or railway")
    return hexes.only(in_range(game, base_of(game, plane).hex), "3.2", "is out of range")


@rule(
    "3.3",
    "Instead of a mission, an aircraft may transfer to any friendly field with room",
    ruling="It cannot intercept for the rest of that game turn.",
)
def _transfers(game: Game, plane: Counter) -> list[str]:
    return [f.name for f in _fields_with_room(game, plane) if f.name != game.where(plane)]


def lift_interdiction(game: Game) -> None:
    if game.side == BRITISH:
        game.mark(game.marked(INTERDICTED), INTERDICTED, False)


def _only_intercepts(game: Game, army: str) -> bool:
    """The British before they are freed, and the Turks after turn 2 (3.7, 11.3)."""
    if army == BRITISH:
        return must_wait(game, BRITISH)
    return not is_preliminary(game) and set_up_kind(game) != "free"


@step_id("assign_mission")
async def assign_mission(game: Game) -> bool:
    idle = squadrons(game, game.side) - game.marked(_USED)
    if not idle or _only_intercepts(game, game.side):
        return False

    def able() -> Offers:
        planes = (p for p in idle if _transfers(game, p) or _targets(game, p))
        return [END, SELECT.among(game.group(planes))]

    choice = await game.choose(game.side, "air mission", able, rule="3.4")
    if choice.verb is END:
        return False
    plane = choice.argument
    choice = await game.choose(
        game.side,
        "air target",
        lambda: [TARGET.among(_targets(game, plane)), TRANSFER.among(_transfers(game, plane))],
        rule="3.4",
        unit=plane,
    )
    game.mark(plane, _USED)
    if choice.verb is TRANSFER:
        game.put(plane, choice.argument)
        game.mark(plane, _TRANSFERRED)
        game.emit(BASED, "3.3", unit=plane, verb="transfers to", base=choice.argument)
    else:
        game[MISSION.of(plane)] = choice.hex
        game.mark(choice.hex, RAIDED)
        game.emit(SENT, "3.4", unit=plane, errand="sets out for", hex=choice.hex)
    return True


@rule("3.7", "Before turn 3 the British fly only interceptions, and only from Azrak")
def _raids_in_reach(game: Game, plane: Counter) -> HexSet:
    base = base_of(game, plane)
    grounded = (
        plane.army == BRITISH and must_wait(game, BRITISH) and base.hex != game.board["Azrak"]
    )
    spent = game.has(plane, _USED) or game.has(plane, _TRANSFERRED)
    if grounded or spent or plane.type == "bomber":
        return game.board.none
    return game.marked(RAIDED).only(in_range(game, base.hex), "3.2", "is out of range")


@step_id("assign_interceptor")
async def assign_interceptor(game: Game) -> bool:
    if not game.marked(RAIDED):
        return False
    army = enemy(game.side)

    def able() -> Offers:
        planes = (plane for plane in squadrons(game, army) if _raids_in_reach(game, plane))
        return [END, SELECT.among(game.group(planes))]

    choice = await game.choose(army, "interception", able, rule="3.4")
    if choice.verb is END:
        return False
    plane = choice.argument
    choice = await game.choose(
        army, "intercept", lambda: [TARGET.among(_raids_in_reach(game, plane))],
        rule="3.4", unit=plane,
    )  # fmt: skip
    game.mark(plane, _USED)
    game[MISSION.of(plane)] = choice.hex
    game.emit(SENT, "3.4", unit=plane, errand="climbs to intercept over", hex=choice.hex)
    return True


async def _loss(game: Game, units: Sequence[Counter], cited: str) -> Counter:
    return await pick(game, stock.owner(game, units), "loss", units, cited, LOSE)


@rule(
    "3.4",
    "Missions are placed, then interceptors, and one die decides each contested hex",
    ruling="The Handley Page never intercepts.",
)
async def _turned_back(game: Game, hex: Hex, raid: Sequence[Counter]) -> bool:
    army = enemy(game.side)
    fighters = over(game, army, hex)
    if not fighters:
        return False
    titles = ["Last Fighters"] if army == TURKISH else []
    conditions = {
        "more interceptors": len(fighters) > len(raid),
        "twice the raiders": len(raid) >= 2 * len(fighters),
        "Air Supremacy": army == TURKISH and in_effect(game, "Air Supremacy"),
        "Last Fighters": await offer_title(game, army, titles, "reaction", hex=hex),
    }
    modifiers = chart_modifiers(game, "interception", conditions)
    outcome = await roll_on(game, f"{army}_interception", hex, modifiers=modifiers)
    game.emit(INTERCEPTION, "3.4", hex=hex, roll=told(outcome), result=_FIGHTS[outcome.result])
    if outcome.result in "XK":
        lost = await _loss(game, fighters if outcome.result == "X" else raid, "3.4")
        game[MISSION.of(lost)] = None
        game.destroy(lost, "3.4")
    return outcome.result in "AK"


@rule(
    "3.5",
    "A strike rolls under its total strength, at -1 with the Handley Page",
    ruling="Low is good, so the -1 helps; see `hp_penalty`.",
)
async def _strike(game: Game, hex: Hex, raid: Sequence[Counter]) -> None:
    army, strength = game.side, sum(plane.values[-1] for plane in raid)
    units = [unit for unit in troops(game, hex) if unit.army != army]
    bomber = any(plane.type == "bomber" for plane in raid)
    modifiers = chart_modifiers(game, "strike", {"Handley Page": bomber})
    if game.options.hp_penalty:
        modifiers = [each._replace(amount=-each.amount) for each in modifiers]
    conditions = {
        "panic below": any(game.has(unit, PANICKED) for unit in units),
        "cover": hex in game.charts.land.shelter,
    }
    modifiers += chart_modifiers(game, "strike", conditions)
    outcome = await roll_on(game, "strike", hex, raid, strength=strength, modifiers=modifiers)
    result = "D" if army == TURKISH and outcome.result != "-" else outcome.result
    cited = "3.6" if army == TURKISH else "3.5"
    game.emit(STRIKE, cited, strength=strength, hex=hex, roll=told(outcome), result=_HITS[result])
    if result == "-":
        return
    if army == BRITISH and hex in own_rails(game, TURKISH):
        game.mark(hex, INTERDICTED)
        game.emit(LINE, "4.8.4", hex=hex, state="is interdicted")
    # 12.1.3: only the regulars' combat can take Von Sanders.
    if result == "E" and (exposed := [unit for unit in units if not unit.is_von_sanders()]):
        units.remove(lost := await _loss(game, exposed, cited))
        await stock.eliminate(game, lost, cited)
    steady = [u for u in units if u.is_von_sanders() or (u.is_german() and is_dash(game))]
    nervous = [unit for unit in units if unit not in steady and not game.has(unit, PANICKED)]
    if result in "EP" and nervous:
        units.remove(victim := await pick_victim(game, army, nervous, cited))
        panic(game, victim, cited)
    disrupt(game, units, cited)


@step_id("resolve_raid")
async def resolve_raid(game: Game) -> bool:
    if not game.marked(RAIDED):
        return False
    hex = game.marked(RAIDED)[0]
    game.mark(hex, RAIDED, False)
    if not await _turned_back(game, hex, raid := over(game, game.side, hex)):
        await _strike(game, hex, raid)
    return True


@step_id("land_aircraft")
async def land_aircraft(game: Game) -> bool:
    flying = [(p, hex) for p in game.marked(_USED) if (hex := game[MISSION.of(p)]) is not None]
    if not flying:
        return False
    plane, hex = flying[0]
    names = [f.name for f in _fields_with_room(game, plane) if f.hex in in_range(game, hex)]
    choice = await game.choose(
        plane.side, "landing", lambda: [LAND.among(names)], rule="3.2", unit=plane
    )
    game[MISSION.of(plane)] = None
    if choice.argument != game.where(plane):
        game.put(plane, choice.argument)
        game.emit(BASED, "3.2", unit=plane, verb="lands at", base=choice.argument)
    return True
