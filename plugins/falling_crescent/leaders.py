"""7.4.2 and 7.2: leaders, and command. A comment gives the number of each clause of 7.4.2."""

from collections.abc import Callable, Sequence

from hexwar_core.api import Hex, HexMarker, Points, Var, cached, rule, stock

from .cards import helps
from .components import Game, Units
from .counters import ATTACKED, PANICKED, TURKISH, Counter
from .units import cannot_attack_in_panic, disordered, forces, in_good_order, troops
from .zones import Places, in_reach_of, is_in, touches

ATATURK = Var("ataturk", False, "phase")
_INSPIRED = HexMarker("inspired", "phase")
"""Is on each hex that has had Kemal's bonus in this phase."""

Stack = Sequence[Counter]
Strength = Callable[[Counter], Points]
Leaders = Callable[[Game, Stack], Stack]


def leads(unit: Counter) -> bool:
    return unit.is_leader() and not unit.is_von_sanders()


@rule("7.3.3", "A leader adds no more than the strength of the units with him")
def _capped(game: Game, bonus: Points, led: Points) -> Points:
    return min(bonus, led)


@rule(
    "7.4.2",
    "A leader adds his bracketed strength to that of the units with him",
    ruling="A disrupted leader adds half. Von Sanders fights as a unit of strength 1.",
)
def bonus(game: Game, leader: Counter, value: Points, led: dict[Counter, Points]) -> Points:
    return _capped(game, value, sum(led[unit] for unit in followers(game, leader, list(led))))


@rule("7.4.2", "Only one leader in a stack adds his bonus")  # 1
def stack_total(game: Game, stack: Stack, leaders: Stack, strength: Strength) -> Points:
    led = {unit: strength(unit) for unit in stack if not leads(unit)}
    best = max((bonus(game, leader, strength(leader), led) for leader in leaders), default=0)
    return best + sum(led.values())


@rule("7.4.2", "Leaders in different hexes all count")  # 2
def force_total(game: Game, force: Stack, leaders: Leaders, strength: Strength) -> Points:
    stacks = stock.stacks(game, force)
    return sum(stack_total(game, stack, leaders(game, stack), strength) for stack in stacks)


@rule("7.4.2", "Leaders help a defence as they do an attack")  # 3
def defending(game: Game, stack: Stack) -> Stack:
    return list(filter(leads, stack))


@rule("7.4.2", "A leader does not attack by himself")  # 4
def unless_solitary(game: Game, units: Units, attackers: Stack) -> Units:
    solitary = game.such_that(Counter.is_leader) - game.units_in(
        game.hexes_of(game.group(attackers))
    )
    return units.unless(solitary, "7.4.2", "has no attacking unit with him")


@rule("7.4.2", "Leaders who are attacked by themselves are eliminated")  # 4
async def eliminate_if_alone(game: Game, hex: Hex) -> None:
    if all(map(leads, stack := troops(game, hex))):
        for leader in stack:
            await stock.eliminate(game, leader, "7.4.2")


@rule("7.4.2", "Turks and Germans lead each other, and Arabs lead only Arabs")  # 5 and 6
def followers(game: Game, leader: Counter, stack: Stack) -> Stack:
    return [unit for unit in stack if not leads(unit) and unit.is_arab() == leader.is_arab()]


@rule("7.4.2", "A Turk in panic adds nothing to an attack and gives no command; a German does")
def is_ignored(game: Game, leader: Counter) -> bool:  # 7 and 8
    return game.has(leader, PANICKED) and not leader.is_german()


@rule(
    "7.4.2",
    "He shares the result of one attack from his hex",
    ruling="It is the one that he joins, or else the last that can be made.",
)
def goes_with_another_attack(game: Game, leader: Counter) -> bool:  # 7
    return game.has(leader, ATTACKED) or any(
        unit.type in ("infantry", "cavalry")
        and not (game.has(unit, ATTACKED) or cannot_attack_in_panic(game, unit))
        for unit in troops(game, game.hex(leader))
    )


@rule("7.4.2", "A leader in panic who counts at all adds half, rounded up")  # 8 and 9
def is_halved(game: Game, leader: Counter) -> bool:
    return game.has(leader, PANICKED)


@rule("7.4.2", "He does not modify the roll of an attack, and nor does a disrupted one")  # 8
def modifies_attack(game: Game, leader: Counter) -> bool:
    return in_good_order(game, leader)


@rule("7.4.2", "In defence he neither modifies the roll nor shifts the column")  # 9
def modifies_defence(game: Game, leader: Counter) -> bool:
    return not game.has(leader, PANICKED)


def attacking(game: Game, stack: Stack) -> Stack:
    """The leaders of an attacking stack. The card Ataturk Combat lends Kemal once to each hex."""
    leaders = [unit for unit in stack if leads(unit) and not is_ignored(game, unit)]
    if (kemal := inspired_by(game, stack[0])) is None:
        return leaders
    others = [leader for leader in leaders if leader is not kemal]
    return others if game.hex(stack[0]) in game.marked(_INSPIRED) else [*others, kemal]


def with_followers(game: Game, force: Stack, leaders: Leaders) -> Stack:
    """The leaders of a force who have somebody to lead."""
    return [
        leader
        for stack in stock.stacks(game, force)
        for leader in leaders(game, stack)
        if followers(game, leader, stack)
    ]


def inspired_by(game: Game, unit: Counter) -> Counter | None:
    """Kemal, if the card Ataturk Combat extends his leadership to this unit."""
    if not game[ATATURK] or unit.army != TURKISH:
        return None
    kemal = game.unit("Kemal")
    if not game.on_map(kemal) or is_ignored(game, kemal):
        return None
    return kemal if game.hex(kemal) == game.hex(unit) or touches(game, unit, [kemal]) else None


def spend_inspiration(game: Game, attackers: Stack) -> None:
    inspired = (unit for unit in attackers if game[ATATURK] or unit.id == "Kemal")
    game.mark(game.board.set(map(game.hex, inspired)), _INSPIRED)


def near_hqs(game: Game, reach: int, extra: int) -> Places:
    """The places within reach of an HQ in good order, which Staff Work extends by `extra`."""
    able = (forces(game, TURKISH) & game.such_that(Counter.is_hq)) - disordered(game)
    near = in_reach_of(game, able, reach)
    if not (staffed := game.group(hq for hq in able if helps(game, "Staff Work", hq))):
        return near
    far = in_reach_of(game, staffed, reach + extra)
    return {side: near[side] | far[side] for side in near}


@cached
@rule("7.2.1", "An HQ in good order commands an attack if any attacker is within six hexes")
def commanded_by_hq(game: Game) -> Places:
    extra = game.charts.card_numbers.extra_command_range
    return near_hqs(game, game.charts.numbers.command_range, extra)


@rule("7.2.2", "A leader commands the units in his own hex, unless he is a Turk in panic")
def commanded_by_leader(game: Game, unit: Counter) -> bool:
    return inspired_by(game, unit) is not None or any(
        other.is_leader() and not is_ignored(game, other) for other in troops(game, game.hex(unit))
    )


@rule("7.2", "Turks attack only under command")
def in_command(game: Game, units: Sequence[Counter]) -> bool:
    if all(commanded_by_leader(game, unit) for unit in units):
        return True
    reach = commanded_by_hq(game)
    return any(is_in(game, unit, reach) for unit in units)
