"""What must hold at every decision, and the reference engagement for `hexwar combat`."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from hexwar_core.api import Engagement, HexwarError

from . import battle
from .cards import DECKS, hand_limit, tabled
from .casualties import CAPTIVE, camp_room, prisoners_of
from .components import Game
from .counters import BRITISH, GUARD, PANICKED, TURKISH, Counter
from .odds import Battle
from .railways import HEAVY_CUT, LIGHT_CUT

_ROOM = 2


def invariants(game: Game) -> Iterator[str]:
    for unit in game.such_that(Counter.is_token) & game.units():
        yield f"the token {unit} is in play"
    for unit in game.marked(PANICKED) - game.friends(TURKISH):
        yield f"{unit.name} is in panic"
    for hex in game.marked(LIGHT_CUT) & game.marked(HEAVY_CUT):
        yield f"{hex} has two cuts"
    guarded = 0
    for guard in game.marked(GUARD):
        guarded += (count := len(prisoners_of(game, guard)))
        if not guard.is_regular() or not game.on_map(guard):
            yield f"{guard.name} cannot be a guard"
        if count > game.charts.numbers.prisoners_per_guard:
            yield f"{guard.name} guards {count} prisoners"
    for hex in game.hexes_of(game.marked(GUARD)):
        if camp_room(game, hex) < 0:
            yield f"{hex} holds too many prisoners"
    if not game[battle.STAGE] and guarded != len(game.in_box(CAPTIVE)):
        yield "a prisoner has no guard"
    for side in game.sides:
        if DECKS[side].hand_size(game, side) > hand_limit(game, side):
            yield f"the {side} hand is too large"
        if len(tabled(game, side)) > game.charts.numbers.strategy_cards:
            yield f"the {side} side has too many cards on the table"


def reference(game: Game, ratio: Fraction) -> Engagement:
    """British brigades against two Turkish regiments. Each choice takes its first action."""
    land, board = game.charts.land, game.board
    hard = (board.all - board.terrain("clear")) | land.rivers | land.trenches | land.jordan
    if not (open_ := board.all - board.within(hard | land.north_edge | land.rear_edges, _ROOM)):
        raise HexwarError("The map has no open plain for the reference engagement.")
    target = open_[0]
    foot = [unit for unit in game.counters if unit.type == "infantry"]
    defenders = tuple([u for u in foot if u.nation == TURKISH and u.values[-1] == 2][:2])
    defence = sum(unit.values[-1] for unit in defenders)
    brigades = [unit for unit in foot if unit.nation == BRITISH]
    attackers = min(
        (force for size in (1, 2, 3) for force in combinations(brigades, size)),
        key=lambda force: abs(sum(unit.values[-1] for unit in force) - ratio * defence),
    )
    for unit in defenders:
        game.put(unit, target)
    for unit in attackers:
        game.put(unit, target.neighbours[0])

    async def attack(game: Game) -> None:
        battle.begin(game, Battle((target,), attackers, defenders))
        await battle.fight(game)

    about = (
        "British infantry attacks two Turkish regiments that are out of command on a plain, "
        f"{sum(unit.values[-1] for unit in attackers)} to {defence}, with no guns and no cards."
    )
    return Engagement(about=about, attacker=BRITISH, hex=target, steps=[attack])
