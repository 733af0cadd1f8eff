"""The Mobilization segment: reinforcements, replacements, sedition and the secret police."""

from hexwar_core.api import (
    D10,
    DESTROYED,
    END,
    PLACE,
    SELECT,
    TARGET,
    EventType,
    Hex,
    HexSet,
    Offers,
    Var,
    held_by,
    override,
    rule,
    step_id,
    stock,
)

from .charts import SECRET_POLICE, SEDITION
from .components import Game, opening
from .counters import HOLDING, POOL, RUSSIA, Counter, is_guerrilla, is_ship
from .fog import ask, conceal, confide, pick
from .ground import settle
from .operations import headquarters, pick_sponsor, spend, sponsors
from .verbs import HOLD, MOBILIZE, PLAY, REBUILD

LEVIES = Var("levies", 0, "turn")
CALLED: Var[tuple[str, ...]] = Var("called", (), "phase", secret=True)

ASSEMBLED = EventType("assembled", "{unit} assembles in the holding area")
SEARCHED = EventType("searched", "the secret police search {hex} and {outcome}", 2)


@override(stock.place)
async def place(game: Game, unit: Counter, hex: Hex, cited: str, verb: str) -> None:
    """Only a move takes a town, or counts as entering a border hex."""
    conceal(game, [unit])
    game.enter(unit, hex, cited, verb)


async def bring_on(game: Game, unit: Counter, where: Hex | str, steps: int, cited: str) -> None:
    """Put a unit face down in a hex, or in the holding area."""
    if isinstance(where, Hex):
        game.put(unit, POOL, steps)
        await stock.place(game, unit, where, cited, "arrives")
    else:
        conceal(game, [unit])
        game.put(unit, where, 0)
        game.change_steps(unit, steps)
        confide(game, unit.side, ASSEMBLED, cited, unit=unit)


def _regulars(game: Game, box: str) -> list[Counter]:
    own = game.in_box(box) & game.friends(game.side)
    return list(own - game.such_that(is_guerrilla) - game.such_that(is_ship))


@rule(
    "base.mobilization",
    "From turn 3 a side takes a pool unit and one of 0 CF, or rebuilds an eliminated unit",
    ruling=(
        "Guerrillas and ships are never rebuilt. A Levy works before turn 3 too. A side with no "
        "gate in the scenario takes nobody."
    ),
)
def available(game: Game) -> tuple[list[Counter], list[Counter]]:
    """The units that may be mobilized now, and those that may be rebuilt."""
    if not game.charts.map.gates[game.side] & opening(game).hexes:
        return [], []
    called = game[CALLED.of(game.side)]
    has_begun = game.turn >= game.charts.numbers.mobilization_turn
    quota = game.charts.effects.mobilized_units * has_begun + game[LEVIES.of(game.side)]
    left = {kind: quota - called.count("rebuilt") - called.count(kind) for kind in ("cf", "none")}
    fresh = [unit for unit in _regulars(game, POOL) if left["cf" if unit.cf else "none"] > 0]
    return fresh, _regulars(game, DESTROYED) if min(left.values()) > 0 else []


@rule("10.6", "Replacements arrive where reinforcements do", provenance="rulebook")
async def arrive(game: Game, unit: Counter, steps: int, cited: str) -> None:
    capital = game.board.set([game.board["Constantinople"]]) & held_by(game, unit.side)
    where = None
    if hexes := capital & stock.arrival_hexes(game, unit, capital):
        choice = await ask(
            game, unit.side, "arrival", lambda: [HOLD, PLACE.among(hexes)], cited, unit=unit
        )
        where = choice.argument
    await bring_on(game, unit, where or HOLDING, steps, cited)


def pool_guerrillas(game: Game) -> list[Counter]:
    return list(game.in_box(POOL) & game.friends(game.side) & game.such_that(is_guerrilla))


@rule(
    "base.sedition",
    "Sedition raises a pool guerrilla in an empty hex of Turkey off the border; Russia's in Europe",
)
def restless_hexes(game: Game, guerrilla: Counter) -> HexSet:
    board = game.board
    hexes = board.regions["turkey"] - game.charts.map.borders - game.occupied()
    if guerrilla.side == RUSSIA:
        hexes &= board.map_of(board["Constantinople"])
    return stock.arrival_hexes(game, guerrilla, hexes)


async def _sow_sedition(game: Game) -> None:
    hq = await pick_sponsor(game, headquarters(game, game.side), SEDITION)
    unit = pool_guerrillas(game)[0]
    hex = await pick(game, "rising", PLACE, list(restless_hexes(game, unit)), "base.sedition")
    spend(game, hq, SEDITION)
    await bring_on(game, unit, hex, unit.steps, "base.sedition")


def _beats(game: Game) -> dict[Counter, HexSet]:
    """The enemy stacks that each HQ could have searched."""
    reach, enemies = game.charts.numbers.police_range, game.enemy_hexes(game.side)
    return {
        hq: hexes
        for hq in sponsors(game, headquarters(game, game.side), SECRET_POLICE)
        if game.on_map(hq) and (hexes := game.board.within(game.hex(hq), reach) & enemies)
    }


@rule(
    "base.police",
    "Secret Police eliminate an enemy guerrilla within 4 hexes on 1 to 5",
    ruling="They are sent to a stack, and find nothing if it holds no guerrilla.",
)
async def send_police(game: Game) -> None:
    beats = _beats(game)
    hq = await pick(game, "sponsor", SELECT, list(beats), "3.2", marker=SECRET_POLICE)
    hex = await pick(game, "police", TARGET, list(beats[hq]), "base.police")
    roll = await game.roll(D10, "police", hex)
    spend(game, hq, SECRET_POLICE)
    suspect = next(filter(is_guerrilla, game.stack(hex)), None)
    caught = suspect if roll <= game.charts.numbers.police_roll else None
    outcome = f"roll {roll}: " + ("an arrest" if caught else "no arrest")
    game.emit(SEARCHED, "base.police", hex=hex, outcome=outcome)
    if caught:
        game.destroy(caught, "base.police")
        settle(game)


@step_id("mobilize")
async def mobilize(game: Game) -> bool:
    side = game.side

    def offers() -> Offers:
        fresh, fallen = available(game)
        markers = [SECRET_POLICE] if _beats(game) else []
        rebels = sponsors(game, headquarters(game, side), SEDITION) and pool_guerrillas(game)
        if rebels and restless_hexes(game, rebels[0]):
            markers.append(SEDITION)
        return [END, MOBILIZE.among(fresh), REBUILD.among(fallen), PLAY.among(markers)]

    choice = await ask(game, side, "mobilization", offers, "base.mobilization")
    unit = choice.argument
    if choice.verb is MOBILIZE:
        await arrive(game, unit, unit.steps, "base.mobilization")
        game[CALLED.of(side)] += ("cf" if unit.cf else "none",)
    elif choice.verb is REBUILD:
        await arrive(game, unit, max(1, min(unit.steps, game.charts.numbers.rebuilt_cf)), "10.6")
        game[CALLED.of(side)] += ("rebuilt",)
    elif choice.verb is PLAY:
        await (_sow_sedition if choice.argument == SEDITION else send_police)(game)
    return choice.verb is not END
