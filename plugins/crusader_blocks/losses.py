"""The losses part: blocks, and the casualty checks and evasions of leaders."""

from collections.abc import Awaitable, Callable, Sequence

from hexwar_core.api import (
    RETREAT,
    EventType,
    Hex,
    Marker,
    Part,
    local_rule,
    numbered,
    override,
    rule,
    stock,
)

from .baseline import to_the_rear
from .blows import FIRST_STRIKE, Blow
from .components import Game
from .ground import defender_in, leader_in, lone_leader_hexes, unit_hexes
from .offmap import leave_for_the_box
from .pieces import DICE, HELMET, Piece, is_leader
from .retreats import EVADED
from .verbs import EXIT
from .victory import UNCOUNTED

_HAD_CHECK = Marker("checked", "phase")
"""Is on a leader who has had his casualty check for the roll under way."""

WITHDRAWN = "withdrawn"
"""The box of leaders who have left by a baseline with no off-map box behind it."""

CHECKED = EventType("casualty_check", "{leader} is checked with {faces}, and {fate}", 2)
CROSSED = EventType("crossed", "{unit} rolls {faces} as {leader} rides through", 2)
WITHDREW = EventType("withdrew", "{unit} quits the field", 2)
REDUCED = EventType("reduced", "{unit} loses a block, and has {left}", 2)

lose_blocks = numbered(stock.lose_steps, "base.hits", "Each hit removes one of the target's blocks")

LOSSES = Part(
    "losses",
    lose_blocks,
    not_lent="it has no rule for sharing a loss among several units",
    not_borrowed="a hex holds one unit, so there is never a choice of who pays",
)


@override(stock.lose_step)
async def lose_block(game: Game, unit: Piece, cited: str) -> None:
    if left := game.steps(unit) - 1:
        game.change_steps(unit, left)
        game.emit(REDUCED, cited, unit=unit, hex=game.hex(unit), left=left)
    else:
        await stock.eliminate(game, unit, cited)


@override(stock.surrender)
async def surrender(game: Game, units: Sequence[Piece], cited: str) -> None:
    """A trapped unit loses its blocks like any other, so that its leader is checked."""
    await stock.pay_steps(game, units, sum(map(game.steps, units)), cited)


@local_rule(stock.take_loss)
async def at_the_leaders_risk(
    inner: Callable[..., Awaitable[None]], game: Game, loss: stock.Loss
) -> None:
    unit = loss.units[0]
    leader = leader_in(game, game.hex(unit))
    await inner(game, loss)
    if leader is None or not loss.owed:
        return
    is_due, is_lost = not game.has(leader, _HAD_CHECK), not game.on_map(unit)
    game.mark(leader, _HAD_CHECK)
    if is_due and await falls(game, leader, is_lost):
        await stock.eliminate(game, leader, "base.leader_casualty")
    elif is_lost:
        await leader_evades(game, leader)


@local_rule(stock.apply_result)
async def on_a_unit_or_a_leader(
    inner: Callable[..., Awaitable[None]], game: Game, blow: Blow, outcome: stock.Outcome
) -> None:
    target = blow.defenders[0]
    if blow.occasion.attack:
        game[UNCOUNTED] = blow.side, blow.target, True
    elif blow.occasion == FIRST_STRIKE:
        game[UNCOUNTED] = target.side, blow.origins[0], False
    if is_leader(target):
        await assail_leader(game, target, outcome.defender.steps)
    else:
        await inner(game, blow, outcome)
    game[UNCOUNTED] = None
    game.mark(game.counters, _HAD_CHECK, on=False)


@rule(
    "base.leader_casualty",
    "When his unit loses blocks a leader falls to two helmets on two dice, or to one on one die "
    "if it is destroyed",
    provenance="public",
    ruling="He is checked once for each combat roll, at its first loss, be that a hit or a flag.",
)
async def falls(game: Game, leader: Piece, unit_is_lost: bool) -> bool:
    numbers = game.charts.numbers
    count = numbers.casualty_dice_unit_lost if unit_is_lost else numbers.casualty_dice
    faces = await DICE.roll(game, count, "leader casualty", leader)
    fell = set(faces) == {HELMET}
    fate = "falls" if fell else "is unhurt"
    game.emit(CHECKED, "base.leader_casualty", leader=leader, faces=faces, fate=fate)
    return fell


@rule(
    "base.lone_leader",
    "A helmet kills a leader who is attacked alone; otherwise he evades",
    ruling="He may be fired on too, with the same result. He gives no momentum.",
)
async def assail_leader(game: Game, leader: Piece, hits: int) -> None:
    if hits:
        await stock.eliminate(game, leader, "base.lone_leader")
    else:
        await leader_evades(game, leader)


def enemies_on(game: Game, leader: Piece, path: stock.Path) -> list[Piece]:
    hostile = unit_hexes(game, game.opponent(leader.side))
    return [defender_in(game, hex) for hex in path if hex in hostile]


def ways_out(game: Game, leader: Piece) -> dict[Hex | None, stock.Path]:
    """The safest path to each hex in which a leader may end an evasion. `None` is off the map."""
    side, start = leader.side, game.hex(leader)
    near = game.board.within(start, leader.troop.retreat)
    open_ = stock.entry(game, leader) | unit_hexes(game, game.opponent(side))
    open_ -= lone_leader_hexes(game, game.opponent(side))
    safest: dict[Hex | None, stock.Path] = {}

    def risk(path: stock.Path) -> int:
        return sum(unit.troop.melee for unit in enemies_on(game, leader, path))

    def consider(end: Hex | None, path: stock.Path) -> None:
        safest[end] = min(safest.get(end, path), path, key=risk)

    front: dict[Hex, stock.Path] = {start: (start,)}
    for _ in range(leader.troop.retreat):
        steps = []
        for hex, path in front.items():
            if not (rows := to_the_rear(game, side, hex)):
                consider(None, path)
            for step in hex.neighbours:
                if step in open_ and to_the_rear(game, side, step) < rows:
                    consider(step, (*path, step))
                    steps.append(step)
        front = {step: safest[step] for step in steps}
    ends = stock.with_room(game, [leader], stock.entry(game, leader) & near)
    return {end: path for end, path in safest.items() if end is None or end in ends}


@rule(
    "base.leader_evade",
    "A leader left alone evades 1 to 3 hexes rearward through friends, or dies if he cannot",
    ruling="Leaving by his own baseline gives no banner. A Crusader leader does not come back.",
)
async def leader_evades(game: Game, leader: Piece) -> None:
    cited, ways = "base.leader_evade", ways_out(game, leader)
    if not ways:
        return await stock.eliminate(game, leader, cited)
    offers = [RETREAT.among(game.board.set(filter(None, ways))), EXIT if None in ways else None]
    choice = await game.choose(
        leader.side, "leader evasion", lambda: offers, rule=cited, leader=leader
    )
    path = ways[choice.argument]
    if choice.verb is EXIT and game.charts.armies[leader.side].has_box:
        await leave_for_the_box(game, [leader], evading=True)
    elif await is_cut_down(game, leader, path):
        await stock.eliminate(game, leader, "base.leader_escape")
    elif choice.verb is RETREAT:
        stock.go(game, [leader], path, cited, EVADED)
    else:
        game.put(leader, WITHDRAWN)
        game.emit(WITHDREW, cited, unit=leader)
    return None


@rule(
    "base.leader_escape",
    "An evading leader may cross enemy units; each rolls its melee dice, and a helmet kills him",
    ruling=(
        "He takes the path with the fewest dice against him, and cannot cross a lone leader. "
        "Nobody rolls at one who makes for the off-map box: see `shaizar.box`."
    ),
)
async def is_cut_down(game: Game, leader: Piece, path: stock.Path) -> bool:
    for unit in enemies_on(game, leader, path):
        faces = await DICE.roll(game, unit.troop.melee, "escape", unit, leader)
        game.emit(CROSSED, "base.leader_escape", unit=unit, leader=leader, faces=faces)
        if HELMET in faces:
            return True
    return False
