"""Banners, the three objectives and the end of the game."""

from hexwar_core.api import FOUGHT, EventType, Hex, Part, Result, Var, override, rule, stock

from .components import Game, Small, small_battle
from .ground import touching_enemy, units
from .pieces import CRUSADER, SELJUK, Piece, is_mounted

BANNERS = Var("banners", 0)
OBJECTIVES: Var[tuple[str, ...]] = Var("objectives", ())
UNCOUNTED: Var[tuple[str, Hex, bool] | None] = Var("attack", None, "phase")
"""The side, hex and success of the attack under way, for the metrics if a banner cuts it short."""

BANNER = EventType("banner", "{side:title} takes a banner, and has {banners}", 2)
OBJECTIVE = EventType("objective", "{side:title} scores {objective}")


def plays_for_banners(game: Game) -> bool:
    """A scenario file is played for its own hexes instead."""
    return not game.scenario.is_from_file


@override(stock.score)
def banners(game: Game, side: str) -> int:
    return game[BANNERS.of(side)]


@rule(
    "shaizar.victory",
    "Six banners and a lead of two win; if both sides reach seven it is a draw",
    provenance="rulebook",
    ruling="Banners are taken one at a time, a unit's before its leader's.",
)
def verdict(game: Game) -> Result | None:
    numbers = game.charts.numbers
    (low, _), (high, leader) = sorted((stock.score(game, side), side) for side in game.sides)
    if low >= numbers.banners_to_draw:
        return stock.result_for(game, None, "Draw")
    if high >= numbers.banners_to_win and high - low >= max(1, numbers.winning_lead):
        return stock.result_for(game, leader, f"{leader.title()} victory")
    return None


@rule(
    "small.victory",
    "In `small`, four banners win at once; after the last turn, the side with more does",
    provenance="original",
    ruling="`small.toml` has the number of banners, and the side that wins a tie.",
)
def small_verdict(game: Game, small: Small, *, time_is_up: bool) -> Result | None:
    leader = max(game.sides, key=lambda side: (stock.score(game, side), side == small.wins_a_tie))
    if time_is_up or stock.score(game, leader) >= small.banners_to_win:
        return stock.result_for(game, leader, f"{leader.title()} victory")
    return None


VICTORY = Part(
    "victory",
    verdict,
    not_lent="its objectives are hexes of its own map",
    not_borrowed="another game's objectives are not on its map",
)


@override(stock.outright_result)
def outright_result(game: Game, when: str) -> Result | None:
    small = small_battle(game)
    return small_verdict(game, small, time_is_up=False) if small else verdict(game)


def _take_banner(game: Game, side: str, cited: str) -> None:
    game[BANNERS.of(side)] += 1
    game.emit(BANNER, cited, side=side, banners=game[BANNERS.of(side)])
    if result := stock.outright_result(game, "phase"):
        if attack := game[UNCOUNTED]:
            game.emit(FOUGHT, None, side=attack[0], hex=attack[1], success=attack[2])
        game.finish(result, "small.victory" if small_battle(game) else "shaizar.victory")


@rule(
    "base.banners",
    "Each enemy unit or leader destroyed is a banner, and the deciding one ends the game at once",
    provenance="public",
)
def eliminate(game: Game, piece: Piece, cited: str) -> None:
    game.destroy(piece, cited)
    if plays_for_banners(game):
        _take_banner(game, game.opponent(piece.side), "base.banners")


@override(stock.eliminate)
async def for_a_banner(game: Game, unit: Piece, cited: str) -> None:
    eliminate(game, unit, cited)


@rule(
    "shaizar.watering",
    "Two mounted Crusader units beside the Orontes, with no Seljuk unit beside either, score once",
    provenance="rulebook",
    ruling="Any two will do, beside either river hex. A leader neither scores nor denies it.",
)
def watering_the_horses(game: Game) -> bool:
    horses = game.hexes_of(units(game, CRUSADER) & game.such_that(is_mounted))
    bank = game.board.within(game.board.regions["orontes"], 1) - touching_enemy(game, CRUSADER)
    return len(horses & bank) >= game.charts.numbers.watering_units


def _units_in(game: Game, side: str, region: str) -> int:
    return len(game.hexes_of(units(game, side)) & game.board.regions[region])


@rule("shaizar.blockade", "Four Crusader units in row K score once", provenance="rulebook")
def breaking_the_blockade(game: Game) -> bool:
    return _units_in(game, CRUSADER, "blockade") >= game.charts.numbers.blockade_units


@rule("shaizar.breaching", "Three Seljuk units in rows A to C score once", provenance="rulebook")
def breaching_the_march(game: Game) -> bool:
    return _units_in(game, SELJUK, "march") >= game.charts.numbers.breaching_units


WATERING = "Watering the Horses"
BLOCKADE = "Breaking the Blockade"
BREACHING = "Breaching the March"
_OBJECTIVES = (
    (CRUSADER, WATERING, watering_the_horses, "shaizar.watering"),
    (CRUSADER, BLOCKADE, breaking_the_blockade, "shaizar.blockade"),
    (SELJUK, BREACHING, breaching_the_march, "shaizar.breaching"),
)


def score_objectives(game: Game) -> None:
    for side, name, is_met, cited in _OBJECTIVES if plays_for_banners(game) else ():
        if side == game.side and name not in game[OBJECTIVES.of(side)] and is_met(game):
            game[OBJECTIVES.of(side)] += (name,)
            game.emit(OBJECTIVE, cited, side=side, objective=name)
            _take_banner(game, side, cited)


@override(stock.final_result)
@rule(
    "base.turn_limit",
    "A battle still undecided after the last turn is a draw",
    ruling="The scenario has no last turn. This safeguard comes after 100, plus `turns.delta`.",
)
def final_result(game: Game) -> Result:
    small = small_battle(game)
    result = small and small_verdict(game, small, time_is_up=True)
    return result or stock.result_for(game, None, "Draw by the turn limit")


@override(stock.judge)
@rule("base.turn_limit", "The battle is called off after the last turn")
def call_off(game: Game) -> None:
    game.finish(stock.verdict(game), "small.victory" if small_battle(game) else "base.turn_limit")
