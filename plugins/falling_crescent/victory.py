"""Chapter 13, and the victory conditions of the four scenarios."""

from hexwar_core.api import (
    DESTROYED,
    DONE,
    EventType,
    HexSet,
    Part,
    Result,
    Var,
    Verb,
    override,
    rule,
    step_id,
    stock,
)

from .cards import hand, tabled
from .casualties import CAPTIVE, EXITED, LIBERATED, OVERSTACKED, SURRENDERED
from .components import Game, Units
from .counters import BRITISH, TURKISH, Counter
from .places import ARABS_FIRST, controlled_by
from .railways import CONVERTED, cuts, railhead
from .scenarios import arab_side, special_rules
from .units import disordered, forces, lawrence_is_dead
from .zones import british_zones, is_cut_off_from_north

AGREE = Verb("agree")
VERDICT = EventType("verdict", "{what}: {text}")

_ARAB_TURNS_WEST = Var("arab_turns_west", 0, secret=True)
_RAIDED: Var[tuple[str, ...]] = Var("raided_objectives", (), secret=True)
_RAID_RANGE = 2


def _real(game: Game, army: str) -> Units:
    return forces(game, army) & game.such_that(Counter.is_real)


def _occupied(game: Game, army: str, *, steady: bool = True, supplied: bool = True) -> HexSet:
    units = _real(game, army) - disordered(game) if steady else _real(game, army)
    return game.hexes_of(game.group(u for u in units if not supplied or stock.in_supply(game, u)))


def _price(game: Game, unit: Counter) -> int:
    """What the Turks have earned from one Allied unit."""
    numbers, where = game.charts.numbers, game.where(unit)
    if unit.is_dummy():
        return 0
    lost_steps = unit.steps - game.steps(unit)
    if where == OVERSTACKED:
        return numbers.vp_overstacked + numbers.vp_cavalry_step * lost_steps * unit.is_swift()
    if unit.is_swift():
        return numbers.vp_cavalry_step * lost_steps
    if where != DESTROYED:
        return 0
    if unit.id == "Lawrence":
        return numbers.vp_lawrence
    return numbers.vp_arab if unit.is_arab() else numbers.vp_infantry


@override(stock.score)
@rule(
    "13.1.1",
    "The Turks score for Allied losses and escapes, and the British for prisoners and rails",
    ruling=(
        "The list without a heading is the Turks'. The exit turns are the last two, 3 and 5 "
        "October. Lawrence is worth 15, not 18, and Kemal 5 besides his 3 as a prisoner."
    ),
)
def score(game: Game, side: str) -> int:
    numbers, arabs = game.charts.numbers, arab_side(game)
    if side == TURKISH:
        return (
            sum(_price(game, unit) for unit in game.such_that(Counter.is_allied))
            + numbers.vp_liberated * game[LIBERATED]
            + numbers.vp_arab_west * game[_ARAB_TURNS_WEST.of(arabs)]
            + numbers.vp_exited * len(game.in_box(EXITED))
        )
    return (
        numbers.vp_kemal * (game.where(game.unit("Kemal")) in (DESTROYED, CAPTIVE, SURRENDERED))
        + numbers.vp_surrendered * len(game.in_box(SURRENDERED))
        + numbers.vp_converted * len(game.marked(CONVERTED))
        + numbers.vp_arabs_first * game[ARABS_FIRST.of(arabs)]
    )


def towns(game: Game, army: str) -> HexSet:
    occupied = game.hexes_of(_real(game, BRITISH) | _real(game, TURKISH))
    vacant = controlled_by(game, army) - occupied
    return game.board.regions["victory_towns"] & (_occupied(game, army, supplied=False) | vacant)


@rule("13.1", "A tactical victory needs three of the five towns and more points")
def tactical_winner(game: Game) -> str | None:
    lead = stock.score(game, BRITISH) - stock.score(game, TURKISH)
    army = BRITISH if lead > 0 else TURKISH
    return army if lead and len(towns(game, army)) >= game.charts.numbers.towns_needed else None


@rule("13.2", "A strategic victory needs a supplied unit in good order in both hexes of Damascus")
def strategic_winner(game: Game) -> str | None:
    damascus = game.board.regions["damascus"]
    return next((army for army in (BRITISH, TURKISH) if damascus <= _occupied(game, army)), None)


@rule(
    "13.3",
    "The British need both victories, and the Turks only the strategic one",
    ruling="Any other ending is a draw. With `agreed_end`, the players may stop after any turn.",
)
def _campaign(game: Game) -> tuple[str | None, str]:
    tactical, strategic = tactical_winner(game), strategic_winner(game)
    if strategic == TURKISH or strategic == tactical == BRITISH:
        return strategic, f"{str(strategic).title()} overall victory"
    won = [(strategic, "strategic"), (tactical, "tactical")]
    parts = " and ".join(f"a {army.title()} {kind} victory" for army, kind in won if army)
    return None, f"Draw, with {parts}" if parts else "Draw"


@rule(
    "12.1.3",
    "The British need Von Sanders and towns; the Turks must save him and lose few prisoners",
    ruling=(
        "He is ringed if no path to the north edge avoids British units and zones. Aircraft cannot "
        "kill him. Every unit in the surrendered pile counts as a prisoner."
    ),
)
def _dash(game: Game) -> tuple[bool, bool]:
    sanders = game.unit("Von-Sanders")
    captured = not game.on_map(sanders)
    ringed = not captured and is_cut_off_from_north(game, sanders)
    held = len(_occupied(game, BRITISH) & game.board.regions["samakh_towns"])
    british = (ringed and held >= 3) or (captured and held >= 2)
    prisoners = len(game.in_box(CAPTIVE) | game.in_box(SURRENDERED))
    return british, not (captured or ringed) and prisoners <= game.charts.numbers.prisoner_limit


def _note_raids(game: Game) -> None:
    board, arabs = game.board, game.hexes_of(_real(game, BRITISH))
    damascus, key = board.regions["damascus"], _RAIDED.of(arab_side(game))
    areas = {
        "Haifa": board.within(board["Haifa"], _RAID_RANGE),
        "Samakh": board.within(board["Samakh"], _RAID_RANGE),
        "Damascus": board.within(damascus, _RAID_RANGE),
        "Damascus itself": damascus,
        "Deraa": board.set([board["Deraa"]]),
    }
    game[key] = tuple(sorted({*game[key], *(name for name, area in areas.items() if area & arabs)}))


@rule(
    "12.3.3",
    "The Arabs need six cuts and four objectives; the Turks must deny them and kill Lawrence",
)
def _raid(game: Game) -> tuple[bool, bool]:
    numbers, reached = game.charts.numbers, game[_RAIDED.of(arab_side(game))]
    northern = [hex for hex in cuts(game) if hex.row < game.board["Deraa"].row]
    wrecked = len(cuts(game)) >= numbers.raid_cuts and len(northern) >= numbers.raid_northern_cuts
    # Damascus itself is a fifth name on the list, and so stands in for any one that is missing.
    british = wrecked and len(reached) >= 4
    return british, not british and lawrence_is_dead(game)


@rule(
    "12.4.3",
    "The British must close the north and hold five towns; the Turks exit ten units",
    ruling="Either hex of Damascus will do.",
)
def _race(game: Game) -> tuple[bool, bool]:
    regions, held = game.board.regions, _occupied(game, BRITISH, steady=False)
    closed = regions["north_exits"] <= british_zones(game) | game.hexes_of(_real(game, BRITISH))
    british = closed and regions["race_towns"] <= held and bool(regions["damascus"] & held)
    return british, not british and len(game.in_box(EXITED)) >= game.charts.numbers.race_exits


def _gates(game: Game) -> tuple[bool, bool]:
    """Our own small scenario has no draw: the Turks win unless the British win strategically."""
    british = strategic_winner(game) == BRITISH
    return british, not british


_SCENARIOS = {
    "samakh": (_dash, "12.1.3"),
    "without_lawrence": (_dash, "12.1.3"),
    "lawrence_alone": (_raid, "12.3.3"),
    "damascus": (_race, "12.4.3"),
    "small": (_gates, "13.2"),
}
"""For each scenario, whether the British and the Turks have met their conditions, and its rule."""


@override(stock.final_result)
def final_result(game: Game) -> Result:
    if special_rules(game) not in _SCENARIOS:
        return stock.result_for(game, *_campaign(game))
    british, turkish = _SCENARIOS[special_rules(game)][0](game)
    winner = TURKISH if turkish else BRITISH if british else None
    return stock.result_for(game, winner, f"{winner.title()} victory" if winner else "Draw")


@override(stock.log_score)
def log_score(game: Game) -> None:
    if special_rules(game) in _SCENARIOS:
        cited, level = _SCENARIOS[special_rules(game)][1], stock.final_result(game).level
        game.emit(VERDICT, cited, what="By the scenario's rules", text=level)
    else:
        tactical, strategic = tactical_winner(game) or "nobody", strategic_winner(game) or "nobody"
        game.emit(VERDICT, "13.1", what="Tactical victory", text=tactical.title())
        game.emit(VERDICT, "13.2", what="Strategic victory", text=strategic.title())
    game.emit(VERDICT, "13.1", what="Victory towns in British hands", text=towns(game, BRITISH))


VICTORY = Part(
    "victory",
    _campaign,
    about="Points for losses and prisoners, three of five towns, and both hexes of Damascus",
    not_lent="its objectives are towns of its own map",
    not_borrowed="another game's objectives are not on its map",
)


@step_id("end_turn")
async def end_turn(game: Game) -> None:
    if special_rules(game) == "lawrence_alone":
        _note_raids(game)
    else:
        west = (
            _real(game, BRITISH)
            & game.such_that(Counter.is_arab)
            & game.units_in(game.charts.land.west)
        )
        game[_ARAB_TURNS_WEST.of(arab_side(game))] += len(west)
    stock.stop_if_won(game, "turn")
    if game.options.agreed_end and game.turn < game.scenario.last_turn:
        for side in game.sides:
            choice = await game.choose(side, "stop", lambda: [DONE, AGREE], rule="13.3")
            if choice.verb is DONE:
                return
        stock.judge(game)


def status(game: Game) -> dict[str, str]:
    points = stock.scores(game)
    lines = {
        "Date": game.charts.dates.get(game.turn, "after 5 October"),
        "Points": f"British {points[BRITISH]}, Turkish {points[TURKISH]}",
        "Prisoners": f"{len(game.in_box(CAPTIVE))} held, {len(game.in_box(SURRENDERED))} scored",
        "Railhead": str(railhead(game)),
    }
    for side in game.sides:
        cards = {"hand": hand(game, side), "table": tabled(game, side)}
        lines |= {f"{side.title()} {where}": ", ".join(t) for where, t in cards.items() if t}
    return lines
