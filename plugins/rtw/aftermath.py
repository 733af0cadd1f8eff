"""After a battle: victory and its size, retreat and advance."""

from typing import NamedTuple

from hexwar_core.api import ADVANCED, DONE, JOIN, EventType, Hex, HexSet, Offers, rule

from .components import Force, Game
from .counters import Counter, is_fleet, is_riverine
from .fire import Attack
from .ground import MOVEMENT, clear_harbour, in_good_order, mobility, patrolled, room_for
from .morale import steady, surrender, survivors, total
from .sieges import FELL_BACK, by_element, choose_retreat, walls
from .verbs import ALL
from .will import change_will

WON = EventType("won", "{side:title} wins a {size} victory, of size {points}", 2)
KEPT_BACK = EventType("kept_back", "an enemy riverine bars the crossing", 2)

MINOR, TACTICAL, DECISIVE = "minor", "tactical", "decisive"


class Toll(NamedTuple):
    """What a battle did to one side, in CF."""

    start: int
    lost: int
    demoralized: int
    routed: bool
    """It has survivors, and all of them are demoralized."""


def toll(game: Game, units: Force, start: int) -> Toll:
    left = survivors(game, units)
    fit, strength = steady(game, left), total(game, left)
    return Toll(start, start - strength, strength - total(game, fit), bool(left) and not fit)


@rule(
    "17.1",
    "A side qualifies for victory if the enemy lost over twice as much and a fifth of his CF, "
    "or if all his survivors are demoralized",
    provenance="rulebook",
    ruling="Surrendered CF count as lost. A side that was wiped out can still win.",
)
def qualifies(game: Game, own: Toll, enemy: Toll) -> bool:
    heavy = 100 * enemy.lost >= game.charts.numbers.victory_loss_percent * enemy.start
    margin = enemy.lost - 2 * own.lost + game.options.victory_ratio_inclusive
    return (enemy.lost > 0 and heavy and margin > 0) or enemy.routed


@rule(
    "17.2",
    "If both sides qualify it is a stalemate, with no retreat or advance",
    provenance="rulebook",
    ruling="If neither does nobody wins, but a vacated hex may be entered.",
)
def is_stalemate(game: Game, attacker_qualifies: bool, defender_qualifies: bool) -> bool:
    return attacker_qualifies and defender_qualifies


@rule(
    "18.4",
    "A victory's size is the loser's lost and demoralized CF: 9 is Tactical and 11 Decisive",
    provenance="rulebook",
    ruling="Tactical is 5 to 9 and moves 2 National Will; Decisive is 10 or more and moves 4.",
    idle=MINOR,
)
def victory_size(game: Game, loser: Toll) -> str:
    points, numbers = loser.lost + loser.demoralized, game.charts.numbers
    if points >= numbers.decisive_size:
        return DECISIVE
    return TACTICAL if points >= numbers.tactical_size else MINOR


def announce(game: Game, winner: str, loser: Toll) -> str:
    size = victory_size(game, loser)
    game.emit(WON, "17.1", side=winner, size=size, points=loser.lost + loser.demoralized)
    return size


def reward(game: Game, winner: str, size: str) -> None:
    numbers = game.charts.numbers
    if will := {TACTICAL: numbers.tactical_will, DECISIVE: numbers.decisive_will}.get(size):
        changes = {winner: will, game.opponent(winner): -will}
        change_will(game, changes, f"a {size} battle", "18.4")


def _ways_back(game: Game, units: Force, start: Hex, enemy: Hex, length: int) -> HexSet:
    """The first steps of a retreat that can go its whole length."""
    steps = room_for(game, units, mobility(game, units, crossing=False).beside(start))
    farther = game.board.set(
        hex
        for hex in steps
        if enemy.distance(hex) > enemy.distance(start)
        and (length == 1 or _ways_back(game, units, hex, enemy, length - 1))
    )
    return steps.only(farther, "17.3", "does not lead away from the enemy")


@rule(
    "17.3",
    "The loser retreats",
    provenance="rulebook",
    ruling=(
        "One hex, or two after a Decisive defeat, each farther from the enemy and never over the "
        "Danube; units that cannot surrender. Losers in a fortress or across the Danube from the "
        "hex that they attacked stay."
    ),
)
async def retreat(game: Game, losers: Force, enemy: Hex, length: int) -> None:
    for units in by_element(survivors(game, losers)):
        for left in range(length, 0, -1):
            if not (units := survivors(game, units)):
                break
            start = game.hex(units[0])
            if not (ways := _ways_back(game, units, start, enemy, left)):
                surrender(game, units, "17.3")
                break
            hex = await choose_retreat(game, units, ways, "17.3")
            MOVEMENT.go(game, units, (start, hex), "17.3", FELL_BACK)


def _could_enter(game: Game, units: Force, target: Hex) -> bool:
    limit = game.options.stacking_limit
    afloat = any(map(is_riverine, units)) and target not in game.charts.map.banks
    reached = all(mobility(game, [unit]).connects(game.hex(unit), target) for unit in units)
    return reached and not afloat and (not limit or len(units) <= limit)


@rule(
    "17.7",
    "After all retreats and surrenders, attackers that are still adjacent may enter a vacated hex",
    provenance="rulebook",
)
async def advance(game: Game, attack: Attack) -> None:
    origin, target = attack.origin, attack.target
    if walls(game, target) or not all(map(is_fleet, game.stack(target))):
        return
    able = [u for u in survivors(game, attack.attackers) if _could_enter(game, [u], target)]
    going: list[Counter] = []

    def offers() -> Offers:
        rest = [u for u in able if u not in going and _could_enter(game, [*going, u], target)]
        return [ALL if _could_enter(game, able, target) else None, JOIN.among(rest), DONE]

    while len(going) < len(able):
        choice = await game.choose(
            able[0].side, "advance", offers, rule="17.7", target=target, going=tuple(going)
        )
        if choice.verb is DONE:
            break
        going += [choice.argument] if choice.verb is JOIN else [u for u in able if u not in going]
    if not going:
        return
    patrols = patrolled(game, going[0].side, in_good_order(game))
    if game.board.hexside(origin, target) and target in patrols:
        game.emit(KEPT_BACK, "base.danube")
    else:
        clear_harbour(game, target)
        MOVEMENT.go(game, going, (origin, target), "17.7", ADVANCED)
