"""Falling back: ignoring flags, retreating and evading."""

from typing import NamedTuple

from hexwar_core.api import RETREAT, EventType, Hex, Modifier, Offers, rule

from .components import Game
from .ground import leader_in, lone_leader_hexes, room_for, shelter, with_leader
from .leaders import EVADED, Path
from .offmap import leave_for_the_box
from .pieces import Piece
from .tokens import has_token, spend_token
from .verbs import EXIT, IGNORE

RETREATED = EventType("retreated", "{units} {units:retreats|retreat} to {hex}", 2)
BOLSTERED = EventType("bolstered", "{unit} ignores {flags} {flags:flag|flags}: {reasons}", 2)


class Ways(NamedTuple):
    """The best that a unit falling back can do.

    Attributes:
        paths: The path to each hex in which it may stop.
        may_exit: It may go on into the off-map box.
        short: The hexes that it cannot complete, whichever way it goes.
    """

    paths: dict[Hex, Path]
    may_exit: bool
    short: int


@rule(
    "base.flags",
    "Each hex of a retreat is a row nearer the baseline; pieces, rivers and edges block it, and a "
    "lone friendly leader ends it",
    ruling="A unit that has a leader is blocked by another. The path that loses least is required.",
)
def ways_back(game: Game, unit: Piece, distance: int) -> Ways:
    side, start = unit.side, game.hex(unit)
    seat, rallying = game.charts.seats[side], lone_leader_hexes(game, side)
    open_ = room_for(game, with_leader(game, unit), game.board.within(start, distance))
    ends: dict[Hex, Path] = {}
    front: dict[Hex, Path] = {start: (start,)}
    may_exit = False
    for done in range(distance):
        may_exit |= game.charts.armies[side].has_box and any(h in seat.baseline for h in front)
        onward = {
            step: (*path, step)
            for hex, path in front.items()
            for step in seat.behind[hex]
            if step in open_
        }
        if not onward:
            if ends or may_exit:
                return Ways(ends, may_exit, 0)
            return Ways(front if done else {}, False, distance - done)
        ends |= {hex: path for hex, path in onward.items() if hex in rallying}
        front = {hex: path for hex, path in onward.items() if hex not in rallying}
    return Ways(ends | front, may_exit, 0)


async def fall_back(game: Game, unit: Piece, ways: Ways, *, evading: bool) -> None:
    if not ways.paths and not ways.may_exit:
        return
    kind, cited = ("evasion", "base.evade") if evading else ("retreat", "base.flags")
    party = with_leader(game, unit)

    def offers() -> Offers:
        hexes = room_for(game, party, game.board.all).only(
            game.board.set(ways.paths), cited, f"is not where this {kind} can end"
        )
        return [RETREAT.among(hexes), EXIT if ways.may_exit else None]

    choice = await game.choose(unit.side, kind, offers, rule=cited, unit=unit)
    if choice.verb is EXIT:
        await leave_for_the_box(game, party, evading=evading)
    else:
        event = EVADED if evading else RETREATED
        game.move(party, choice.hex, cited, path=ways.paths[choice.hex], event=event)


@rule(
    "base.bolster",
    "A unit may ignore a flag for each of: its leader, two friends beside it, its own rating and "
    "shelter",
)
def steadiness(game: Game, unit: Piece, attacked_from: Hex) -> list[Modifier]:
    hex = game.hex(unit)
    friends = len(game.board.ring(hex, 1) & game.occupied(unit.side))
    cover = shelter(game, unit, attacked_from)
    reasons = [
        Modifier(unit.troop.ignore_flags, "its own steadiness", None),
        Modifier(leader_in(game, hex) is not None, "its leader", None),
        Modifier(friends >= game.charts.numbers.supporting_friends, "support", None),
        Modifier(bool(cover), f"the {cover}", None),
    ]
    return [reason for reason in reasons if reason.amount]


@rule("base.bravery", "For a token, a unit ignores one more flag", ruling="Once for each roll.")
async def flags_heeded(game: Game, unit: Piece, flags: int, attacked_from: Hex) -> int:
    side, reasons = unit.side, steadiness(game, unit, attacked_from)
    free = sum(reason.amount for reason in reasons)
    most = min(flags, free + has_token(game, side))
    choice = await game.choose(
        side, "flags", lambda: [IGNORE.among(range(most + 1))],
        rule="base.bolster", unit=unit, flags=flags, free=free,
    )  # fmt: skip
    ignored: int = choice.argument
    why = [reason.reason for reason in reasons for _ in range(reason.amount)][:ignored]
    if ignored > free:
        spend_token(game, side, "Bravery", "base.bravery")
        why.append("Bravery")
    if ignored:
        reasons_given = tuple(dict.fromkeys(why))
        game.emit(BOLSTERED, "base.bolster", unit=unit, flags=ignored, reasons=reasons_given)
    return flags - ignored
