"""Leaders in danger: casualty checks, evading and escaping."""

from hexwar_core.api import RETREAT, EventType, Hex, rule, stock

from .components import Game
from .ground import defender_in, lone_leader_hexes, unit_hexes
from .offmap import leave_for_the_box
from .pieces import DICE, HELMET, Piece
from .verbs import EXIT

WITHDRAWN = "withdrawn"
"""The box of leaders who have left by a baseline with no off-map box behind it."""

CHECKED = EventType("casualty_check", "{leader} is checked with {faces}, and {fate}", 2)
CROSSED = EventType("crossed", "{unit} rolls {faces} as {leader} rides through", 2)
EVADED = EventType("evaded", "{units} {units:evades|evade} to {hex}", 2)
WITHDREW = EventType("withdrew", "{unit} quits the field", 2)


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
    seat, near = game.charts.seats[side], game.board.within(start, leader.troop.retreat)
    open_ = stock.entry(game, leader) | unit_hexes(game, game.opponent(side))
    open_ -= lone_leader_hexes(game, game.opponent(side))
    safest: dict[Hex | None, stock.Path] = {}

    def risk(path: stock.Path) -> int:
        return sum(unit.troop.melee for unit in enemies_on(game, leader, path))

    def consider(end: Hex | None, path: stock.Path) -> None:
        safest[end] = min(safest.get(end, path), path, key=risk)

    front: dict[Hex, stock.Path] = {start: (start,)}
    for _ in range(leader.troop.retreat):
        for hex, path in front.items():
            if hex in seat.baseline:
                consider(None, path)
            for step in seat.behind[hex]:
                if step in open_:
                    consider(step, (*path, step))
        front = {step: safest[step] for hex in front for step in seat.behind[hex] if step in open_}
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
    if await is_cut_down(game, leader, path):
        await stock.eliminate(game, leader, "base.leader_escape")
    elif choice.verb is RETREAT:
        stock.go(game, [leader], path, cited, EVADED)
    elif game.charts.armies[leader.side].has_box:
        await leave_for_the_box(game, [leader], evading=True)
    else:
        game.put(leader, WITHDRAWN)
        game.emit(WITHDREW, cited, unit=leader)
    return None


@rule(
    "base.leader_escape",
    "An evading leader may cross enemy units; each rolls its melee dice, and a helmet kills him",
    ruling="He takes the path with the fewest dice against him, and cannot cross a lone leader.",
)
async def is_cut_down(game: Game, leader: Piece, path: stock.Path) -> bool:
    for unit in enemies_on(game, leader, path):
        faces = await DICE.roll(game, unit.troop.melee, "escape", unit, leader)
        game.emit(CROSSED, "base.leader_escape", unit=unit, leader=leader, faces=faces)
        if HELMET in faces:
            return True
    return False
