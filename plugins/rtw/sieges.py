"""Fortresses, bombardment and the honours of war."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from hexwar_core.api import RETREAT, EventType, Hex, HexSet, Offers, rule, stock

from .components import Force, Game
from .counters import Counter, is_artillery, is_fleet, is_riverine
from .demoralization import break_ranks, demoralize
from .ground import FORTRESS, WALLS, WORKS, mobility, room_for
from .markers import SIEGE_CODES, codes, draw_marker, live_codes
from .morale import shake, total
from .totals import one_of, steady

BATTERED = EventType("battered", "the fortress of {hex} has {left} {left:step|steps} left", 2)
FELL = EventType("fortress_fell", "the fortress of {hex} falls", 2)
LEVELLED = EventType("levelled", "the works in {hex} are levelled", 2)
HONOURED = EventType("honours", "{hex} yields with the honours of war", 2)
SHELLED = EventType(
    "shelled", "{side:title} draws {marker}, of which {codes} {count:counts|count}", 2
)


@dataclass(frozen=True, kw_only=True)
class Attack(stock.Combat[Counter]):
    """A battle or a bombardment, from one hex on one hex.

    Attributes:
        invested: Whether the target is an invested fortress.
        markers: The operations markers of the attacker and the defender.
        strengths: The CF with which each began.
    """

    invested: bool = False
    markers: tuple[str, str] = ("", "")
    strengths: tuple[int, int] = (0, 0)

    @property
    def origin(self) -> Hex:
        return self.origins[0]


def walls(game: Game, hex: Hex) -> int:
    return game[WALLS.of(hex.label)]


def set_walls(game: Game, hex: Hex, steps: int) -> None:
    game[WALLS.of(hex.label)] = steps
    game.mark(hex, FORTRESS, steps > 0)


@rule(
    "base.siege",
    "A fortress bars the enemy until it loses its last step, which may demoralize the garrison",
    ruling="One with no garrison does not fire.",
)
async def breach(game: Game, attack: Attack, steps: int, *, overwhelming: bool) -> None:
    left = max(0, walls(game, attack.target) - steps)
    set_walls(game, attack.target, left)
    game.emit(BATTERED if left else FELL, "base.siege", hex=attack.target, left=left)
    if not left and overwhelming:
        await demoralize(game, stock.survivors(game, attack.defenders), "base.siege")


def by_element(units: Force) -> list[list[Counter]]:
    """Troops and riverines, which go their separate ways."""
    groups = [[unit for unit in units if is_riverine(unit) == afloat] for afloat in (False, True)]
    return [group for group in groups if group]


def _offering(havens: HexSet) -> Offers:
    return [RETREAT.among(havens)]


def _threatens_works(game: Game, attack: Attack) -> bool:
    """A fleet's B1, B2 and H demoralize troops outside a fortress instead (36.3)."""
    return attack.target in game.marked(WORKS) and not any(map(is_fleet, attack.attackers))


def grants_honours(game: Game, attack: Attack, live: Collection[str]) -> bool:
    if "H" not in live:
        return False
    if left := walls(game, attack.target):
        return not game.options.honours_need_siege or attack.invested or left == 1
    return _threatens_works(game, attack)


@rule(
    "20.3c",
    "Honours of War demoralizes nobody, and all defenders retreat to the first available hex",
    provenance="rulebook",
    ruling=(
        "The fortress or the works are lost, and the combat ends. The errata quote only part of "
        "the result, so see `honours_need_siege`."
    ),
)
async def honours_of_war(game: Game, attack: Attack) -> None:
    hex = attack.target
    game.emit(HONOURED, "20.3c", hex=hex)
    if steps := walls(game, hex):
        await breach(game, attack, steps, overwhelming=False)
    for units in by_element(stock.survivors(game, attack.defenders)):
        rings = mobility(game, units, crossing=False).rings(hex, game.board.all)[1:]
        havens = next(filter(None, (room_for(game, units, ring) for ring in rings)), None)
        if havens is None:
            await stock.surrender(game, units, "20.3c")
        else:
            choice = await game.choose(
                units[0].side, "retreat", partial(_offering, havens),
                rule="20.3c", units=tuple(units), origin=hex, hexes=1,
            )  # fmt: skip
            stock.go(game, units, (hex, choice.hex), "20.3c", stock.RETREATED)


@rule(
    "36.2d",
    "Riverines attack, defend and take losses like land units, and fire as siege artillery",
    provenance="rulebook",
)
def ready_guns(game: Game, units: Force) -> list[Counter]:
    return list(filter(is_artillery, steady(game, stock.survivors(game, units))))


@rule(
    "base.guns",
    "B1 and B2 take fortress steps or level works; a fortress's CB demoralizes one firing gun",
)
async def batter(game: Game, attack: Attack, live: Collection[str]) -> None:
    hex, fortified = attack.target, walls(game, attack.target) > 0
    effects = game.charts.effects
    steps = effects.b1_steps * ("B1" in live) + effects.b2_steps * ("B2" in live)
    if steps and fortified:
        await breach(game, attack, steps, overwhelming=True)
    elif steps and _threatens_works(game, attack):
        game.mark(hex, WORKS, False)
        game.emit(LEVELLED, "base.guns", hex=hex)
    guns = ready_guns(game, attack.attackers)
    if "CB" in live and fortified and guns:
        shake(game, [await one_of(game, guns, "own demoralization", "base.guns")], "base.guns")


@rule(
    "36.3",
    "Fleets only bombard; B1, B2 and H then demoralize riverines and troops outside a fortress",
    provenance="rulebook",
    ruling="Any class is exposed, and 14.6a holds: the total hit is at most the fleet's CF.",
)
async def shell_the_shore(game: Game, attack: Attack, live: Collection[str]) -> list[Counter]:
    """Returns the units that were exposed."""
    fleets = list(filter(is_fleet, steady(game, attack.attackers)))
    if not fleets or not {"B1", "B2", "H"} & set(live):
        return []
    garrison = stock.survivors(game, attack.defenders)
    exposed = list(filter(is_riverine, garrison)) if walls(game, attack.target) else garrison
    await break_ranks(game, exposed, garrison, total(game, fleets), "36.3")
    return exposed


@rule(
    "14.2",
    "In a bombardment only the attacker draws, and only H, B1, B2 and CB count",
    provenance="rulebook",
)
async def bombard(game: Game, attack: Attack) -> None:
    side = attack.attackers[0].side
    chit = await draw_marker(game, side, attack.origin, attack.target)
    counted = tuple(code for code in codes(game, chit) if code in SIEGE_CODES)
    game.emit(SHELLED, "14.2", side=side, marker=str(chit), codes=counted, count=len(counted) or 1)
    live = live_codes(game, counted, attack.attackers)
    if grants_honours(game, attack, live):
        await honours_of_war(game, attack)
        return
    shelled = await shell_the_shore(game, attack, live)
    # One marker demoralizes a unit once, though the walls fall as well.
    others = tuple(unit for unit in attack.defenders if unit not in shelled)
    await batter(game, replace(attack, defenders=others), live)
