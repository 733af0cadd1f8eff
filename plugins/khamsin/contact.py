"""What a step brings about: noises, sightings, a REACT or opportunity fire."""

from typing import NamedTuple

from hexwar_core.api import Var, rule

from .components import Game
from .counters import ABOARD, FIRE_USED, Piece
from .gunnery import REACTED, best_weapon
from .hearing import make_noise
from .legs import can_move
from .plotting import opportunity_shots
from .sight import in_sight, notices
from .sightings import (
    GLIMPSED,
    deliver_reports,
    is_hidden,
    keep_for_later,
    put_on_table,
    reporters,
    unwatched,
)
from .storm import clock, has_cleared
from .transport import party
from .victory import occupy

REACTIONS: Var[tuple[tuple[Piece, "Piece | str", int, str], ...]] = Var(
    "reactions", (), secret=True
)
"""A side's units in the REACT under way, each as the fields of a `Reaction`."""
FOES: Var[tuple[tuple[str, Piece], ...]] = Var("foes", (), secret=True)
"""The enemy unit that each side is reacting to."""
AMBUSHED: Var[Piece | None] = Var("ambushed", None, secret=True)
"""The unit whose step has drawn opportunity fire."""


class Reaction(NamedTuple):
    """`enemy` is only a rough type unless it is on the table. `choice` is empty until made."""

    unit: Piece
    enemy: Piece | str
    range: int
    choice: str = ""


class Encounter(NamedTuple):
    """The enemies that a unit sees, and those that see it."""

    seen: list[Piece]
    seers: list[Piece]


NOTHING = Encounter([], [])


def reactions(game: Game, side: str) -> list[Reaction]:
    return [Reaction(*fields) for fields in game[REACTIONS.of(side)]]


def set_reactions(game: Game, side: str, entries: list[Reaction]) -> None:
    game[REACTIONS.of(side)] = tuple((r.unit, r.enemy, r.range, r.choice) for r in entries)


def is_under_way(game: Game) -> bool:
    """Whether a REACT or opportunity fire waits to be resolved."""
    return bool(game[FOES] or game[AMBUSHED])


def encounter(game: Game, unit: Piece) -> Encounter:
    """Empty if all in sight of each other have been sighted already."""
    enemy = game.opponent(unit.side)
    if not (hexes := in_sight(game, game.hex(unit), game.occupied(enemy))):
        return NOTHING
    if not is_hidden(game, unit) and not hexes & game.hexes_of(unwatched(game, unit.side)):
        return NOTHING
    near = [other for hex in hexes for other in game.stack(hex)]
    seen = [other for other in near if notices(game, unit, other)]
    return Encounter(seen, [other for other in near if notices(game, other, unit)])


@rule(
    "K17",
    "REACT applies only in map turns, when enemies come into sight",
    provenance="rulebook",
    ruling=(
        "A step must give sight between two units, one of them hidden, before the storm clears "
        "(see `react_until`). A unit reacts to each new enemy that it sees, but fires once a turn."
    ),
)
def start_react(game: Game, mover: Piece, before: Encounter, now: Encounter) -> bool:
    if has_cleared(game) or (game.options.react_until == "first_contact" and clock(game)):
        return False
    hidden = is_hidden(game, mover)

    def fresh(units: list[Piece], old: list[Piece]) -> list[Piece]:
        new = [unit for unit in units if unit not in old and not game.has(unit, ABOARD)]
        return [unit for unit in new if hidden or is_hidden(game, unit)]

    startled = fresh(now.seers, before.seers)
    met = [u for u in now.seen if u in startled or u in fresh(now.seen, before.seen)]
    watchers = [shot.firer for shot in opportunity_shots(game, mover)] if met or startled else []
    others = [unit for unit in now.seers if unit not in watchers and _has_a_choice(game, unit)]
    if not met and not any(unit in startled or unit in met for unit in others):
        return False
    if met:
        draw_in(game, [mover], _nearest_foe(game, mover, met))
    if others:
        draw_in(game, others, mover)
    if watchers:
        game[AMBUSHED] = mover
    game[GLIMPSED] = True
    return True


def _has_a_choice(game: Game, unit: Piece) -> bool:
    return can_move(game, unit) or not game.has(unit, FIRE_USED)


def _nearest_foe(game: Game, mover: Piece, met: list[Piece]) -> Piece:
    """One that the mover has a shot at comes first, and an armed one breaks a tie."""
    hex, targets = game.hex(mover), [unit for unit in met if best_weapon(game, mover, unit)]
    return min(targets or met, key=lambda u: (hex.distance(game.hex(u)), not u.weapon, u.index))


def draw_in(game: Game, units: list[Piece], foe: Piece) -> None:
    """Have some units of one side react to an enemy."""
    side, hex = units[0].side, game.hex(foe)
    glimpse = foe.kind if is_hidden(game, foe) else foe
    set_reactions(game, side, [Reaction(u, glimpse, hex.distance(game.hex(u))) for u in units])
    game.mark(units, REACTED.of(side))
    game[FOES] += ((side, foe),)


def _exchange_sightings(game: Game, mover: Piece, now: Encounter) -> bool:
    side, enemy = mover.side, game.opponent(mover.side)
    if now.seers and is_hidden(game, mover):
        able = reporters(game, enemy)
        if any(unit in able for unit in now.seers):
            put_on_table(game, enemy, party(game, mover), "K3")
        for scout in now.seers:
            keep_for_later(game, scout, party(game, mover))
    if not mover.radio:
        able = reporters(game, side)
        deliver_reports(game, side, able)
        if mover not in able:
            keep_for_later(game, mover, now.seen)
            return False
    return bool(now.seen) and put_on_table(game, side, now.seen, "K3")


def after_step(game: Game, mover: Piece, before: Encounter, now: Encounter) -> bool:
    """See to all that follows from a step, and say whether the mover's side has met something."""
    game.reveal()
    make_noise(game, mover)
    if now is not NOTHING and start_react(game, mover, before, now):
        occupy(game, mover)
        return bool(game[REACTIONS.of(mover.side)])
    news = (now is not NOTHING or not mover.radio) and _exchange_sightings(game, mover, now)
    occupy(game, mover)
    is_unseen = now is NOTHING and is_hidden(game, mover)
    if not is_unseen and opportunity_shots(game, mover):
        game[AMBUSHED] = mover
    return news
