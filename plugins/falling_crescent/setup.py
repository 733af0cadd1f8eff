"""11.3 and the scenarios' deployments. The Turks always set up first."""

from collections.abc import Iterator
from functools import partial

from hexwar_core.api import (
    OUT,
    Deployment,
    Hex,
    HexMarker,
    HexSet,
    Offers,
    Verb,
    cached,
    override,
    rule,
    step_id,
    stock,
)

from .components import Game, Start
from .counters import ARAB, BRITISH, DEPLOYING, TURKISH, Counter
from .land import BANKS, EAST, WEST, northing
from .march import BANK
from .morale import test_stack
from .places import give_first_holdings
from .railways import CONVERTED, LIGHT_CUT, cuts, lay_rails_to, set_cut
from .reinforcements import call_up, place_arab
from .scenarios import arab_side, is_dash, set_up_kind, special_rules
from .units import forces, set_bank, troops

LIGHT, HEAVY = Verb("light", "hex"), Verb("heavy", "hex")
_TESTED = HexMarker("deployed", "phase")
_GAP = 2
"""How many hexes south of the trenches the British start."""
_CUTS_ON_EACH_LINE, _LIGHT_CUTS = 3, 2


@override(stock.set_up_order)
def order(game: Game) -> list[str]:
    return [side for side in (TURKISH, BRITISH, ARAB) if side in game.sides]


@rule("12.1.1", "Scenario 1 uses the historical set-up, with Von Sanders at Nazareth")
def _sanders_plays(game: Game) -> bool:
    return is_dash(game)


@rule("12.2.1", "Scenario 2 has no Arabs, and all British aircraft are at Ramle")
def _without_arabs(game: Game) -> bool:
    return special_rules(game) == "without_lawrence"


@rule("12.3.1", "Scenario 3 has no British regulars", ruling="Nor ships. The aircraft stay.")
def _without_regulars(game: Game) -> bool:
    return special_rules(game) == "lawrence_alone"


@cached
def starts(game: Game) -> dict[Counter, Start]:
    """The units that this scenario sets up."""
    if game.scenario.is_from_file:
        return {}

    def plays(unit: Counter) -> bool:
        if unit.is_arab():
            return not _without_arabs(game) and set_up_kind(game) != "alternate"
        if unit.is_von_sanders():
            return _sanders_plays(game)
        return unit.army == TURKISH or unit.is_air() or not _without_regulars(game)

    sheets = {"damascus": game.charts.race, "small": game.charts.small}
    listed = sheets.get(set_up_kind(game), game.charts.historical)
    return {unit: start for unit, start in listed.items() if plays(unit)}


def prepare(game: Game) -> None:
    give_first_holdings(game)
    home = next(f.name for f in game.charts.airfields.values() if f.first_owner == BRITISH)
    for unit, start in starts(game).items():
        if unit.is_air():
            game.put(unit, home if _without_arabs(game) and unit.army == BRITISH else start.where)
        elif (
            unit.is_engineer() and set_up_kind(game) == "damascus" and isinstance(start.where, Hex)
        ):
            lay_rails_to(game, start.where)


def _mans_trench(game: Game, unit: Counter, start: Start) -> bool:
    """Whether a unit may be one of those that every front trench hex needs."""
    if set_up_kind(game) == "modified":
        return isinstance(start.where, Hex) and start.where in _front(game) and not unit.is_gun()
    if set_up_kind(game) == "alternate":
        return unit.type == "infantry"
    return not unit.is_railway_gun()


def _front(game: Game) -> HexSet:
    return game.board.regions["front_line"]


def _south_of_the_line_beyond_jordan(game: Game) -> HexSet:
    land, end = game.charts.land, max(_front(game), key=lambda hex: hex.column)
    limit = northing(end) + 2 * _GAP
    return land.east & land.dry & game.board.set(h for h in land.east if northing(h) >= limit)


@rule(
    "11.3",
    "Each of the four set-ups gives a unit a fixed hex or a zone",
    ruling=(
        "Only the front trench must be manned. In the modified set-up each of its hexes keeps a "
        "unit. A closed stack shows its top unit, or all if one is in disorder or on the east bank "
        "of a Jordan hex. In scenario 2 it also shows what halts cavalry. "
        "Beyond the Jordan, the trench line counts as running due east from its end. No Turk "
        "may take a hex that is listed for the Arabs."
    ),
)
def _zone(game: Game, unit: Counter, start: Start) -> HexSet | None:
    """Where a unit may set up, or `None` if its hex is fixed."""
    kind, regions, front = set_up_kind(game), game.board.regions, _front(game)
    if kind == "damascus":
        return _race_zone(game, unit, start)
    if kind in ("historical", "small") or unit.is_arab() or unit.is_ship():
        return None
    if unit.army == BRITISH:
        roams = unit.is_british_mounted() and not unit.is_gun()
        if kind == "alternate":
            return regions["british_ground"] | _south_of_the_line_beyond_jordan(game)
        return regions["british_ground"] if kind == "free" or roams else None
    behind = regions["turkish_ground"]
    if kind == "alternate":
        return behind | front if unit.type == "infantry" else behind
    if kind == "free":
        return behind | front
    if _mans_trench(game, unit, start):
        return front
    beside = game.board.within(front, 1) & (behind | front)
    return (
        beside if unit.is_gun() and isinstance(start.where, Hex) and start.where in beside else None
    )


@rule(
    "12.4.1",
    "Scenario 4 deploys the Turks north of Galilee and Deraa, and the British south of Nazareth",
    ruling=(
        "The forces are ours. Beirut and Damascus keep their garrisons. The British hold Haifa, "
        "and the towns and airfields of their zone. Their railhead is at the engineers' listed hex."
    ),
)
def _race_zone(game: Game, unit: Counter, start: Start) -> HexSet | None:
    allied = "race_arabs" if unit.is_arab() else "race_british"
    name = "race_turks" if unit.army == TURKISH else allied
    return None if start.fixed else game.board.regions[name]


@override(stock.deployments)
@cached
def deployments(game: Game, side: str) -> list[Deployment[Counter]]:
    """Fixed hexes come first, and then the units that may be needed in the trenches."""
    fixed, free = [], []
    for unit, start in starts(game).items():
        if unit.side != side or not isinstance(start.where, Hex):
            continue
        steps = max(1, unit.steps - start.reduced)
        if (zone := _zone(game, unit, start)) is None:
            fixed.append(Deployment(unit, game.board.set([start.where]), steps, overstacked=True))
        else:
            free.append(Deployment(unit, zone, steps))
    return fixed + sorted(free, key=lambda each: not _is_needed_in_trench(game, each.unit))


def _is_needed_in_trench(game: Game, unit: Counter) -> bool:
    return unit.army == TURKISH and _mans_trench(game, unit, starts(game)[unit])


def _due(game: Game) -> Iterator[Deployment[Counter]]:
    return (each for each in stock.deployments(game, game.side) if game.where(each.unit) == OUT)


@override(stock.next_deployment)
def next_deployment(game: Game) -> Deployment[Counter] | None:
    return next(_due(game), None)


def call_up_arabs(game: Game) -> None:
    """Arabs who have a zone wait to be placed last, in an order that tells the Turks nothing."""
    for each in _due(game):
        if each.unit.is_arab() and not each.overstacked:
            call_up(game, [each.unit], DEPLOYING)


@step_id("deploy_arab")
async def deploy_arab(game: Game) -> bool:
    return game.side == arab_side(game) and await place_arab(game)


def _arab_camps(game: Game) -> HexSet:
    fixed = (each for each in stock.deployments(game, arab_side(game)) if each.overstacked)
    return game.board.set(each.zone[0] for each in fixed if each.unit.is_arab())


def _cited(game: Game) -> str:
    return "12.4.1" if set_up_kind(game) == "damascus" else "11.3"


@override(stock.set_up_hexes)
def set_up_hexes(game: Game, deployment: Deployment[Counter]) -> HexSet:
    unit, kind, north = deployment.unit, set_up_kind(game), game.board.regions["north_of_deraa"]
    cited = _cited(game)
    hexes = stock.entry(game, unit).only(deployment.zone, cited, "is outside its set-up zone")
    if unit.army == TURKISH:
        hexes = hexes.unless(_arab_camps(game), cited, "is where Arabs set up")
        if kind == "free" and len(game.units_in(north)) >= game.charts.numbers.free_rear_units:
            hexes = hexes.unless(north, "11.3", "would put too many units north of Deraa")
    if kind != "damascus" and _is_needed_in_trench(game, unit):
        least = min(2 if kind == "free" else 1, stock.limit_for(game, unit))
        count = len if kind == "free" else partial(stock.load, game)
        short = {hex: least - count(game.stack(hex)) for hex in _front(game)}
        spare = sum(_is_needed_in_trench(game, each.unit) for each in _due(game))
        if spare <= sum(n for n in short.values() if n > 0):
            needy = game.board.set(hex for hex, n in short.items() if n > 0)
            hexes = hexes.only(needy, "11.3", "would leave a trench hex short")
    return stock.with_room(game, [unit], hexes) or hexes


async def _bank(game: Game, unit: Counter, zone: HexSet, hex: Hex) -> str:
    """In a Jordan hex, either bank that the unit's zone reaches. The front holds the west one."""
    land = game.charts.land
    if hex not in land.jordan or hex in _front(game):
        return WEST
    beside = game.board.within(hex, 1) & zone
    sides = [side for side, far in zip(BANKS, (land.west, land.east), strict=True) if beside & far]
    if len(sides) < len(BANKS):
        return sides[0] if sides else WEST
    choice = await game.choose(
        unit.side, "bank", lambda: [BANK.among(sides)], rule="4.5", secret=True, hex=hex
    )
    return str(choice.argument)


@override(stock.deploy)
async def deploy(game: Game, deployment: Deployment[Counter]) -> None:
    unit, hex = deployment.unit, deployment.zone[0]
    if not deployment.overstacked:
        offers = partial(stock.set_up_hexes, game, deployment)
        hex = await stock.choose_place(game, unit, "set-up", offers, _cited(game))
    side = EAST if unit.is_arab() else await _bank(game, unit, deployment.zone, hex)
    game.put(unit, OUT, deployment.steps)
    await stock.place(game, unit, hex, _cited(game), "sets up")
    set_bank(game, unit, side)


def _cut_offers(game: Game) -> Offers:
    rails, done = game.charts.land.rails - game.marked(CONVERTED), cuts(game)
    lines = [rails & game.board.regions[name] for name in ("race_cuts_south", "race_cuts_north")]
    line = next(line for line in lines if len(line & done) < _CUTS_ON_EACH_LINE) - done
    left, light = 2 * _CUTS_ON_EACH_LINE - len(done), _LIGHT_CUTS - len(game.marked(LIGHT_CUT))
    return [LIGHT.among(line) if light else None, HEAVY.among(line) if left > light else None]


@step_id("open_the_race")
@rule(
    "12.4.3",
    "Scenario 4 opens with panic tests and six rail cuts, two of them light",
    ruling="Units in panic may exit between 2301 and 2901 on any turn, and count towards the ten.",
)
async def open_the_race(game: Game) -> bool:
    if special_rules(game) != "damascus":
        return False
    if game.side == TURKISH:
        for hex in game.hexes_of(forces(game, TURKISH)) - game.marked(_TESTED):
            game.mark(hex, _TESTED)
            if not any(map(Counter.is_staff, troops(game, hex))):
                await test_stack(game, troops(game, hex))
                return True
    elif game.side == BRITISH and len(cuts(game)) < 2 * _CUTS_ON_EACH_LINE:
        choice = await game.choose(
            BRITISH, "opening cut", partial(_cut_offers, game), rule="12.4.3"
        )
        set_cut(game, choice.hex, 1 if choice.verb is LIGHT else 2, "12.4.3")
        return True
    return False
