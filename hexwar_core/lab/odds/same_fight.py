"""One and the same fight, for any system whose combat part can be lent."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.play import Play
from hexwar_core.errors import HexwarError, NotApplicable
from hexwar_core.grid.board import Hex
from hexwar_core.loader.borrowing import find_system, is_loan, lender
from hexwar_core.match.setup import Setup, changed_settings
from hexwar_core.plugin.assembly import misfit
from hexwar_core.plugin.definition import Engagement
from hexwar_core.plugin.game import Game
from hexwar_core.rules.attacks import combat_for
from hexwar_core.rules.combat import fight

GROUNDS = ("in the open", "in cover", "surrounded")
ABOUT = (
    "Infantry units of strength 2, with two steps each, attack two such units from one hex. Cover "
    "is two notches against the attack. Surrounded, the defenders have an enemy unit in every "
    "next hex, which does not join in. A force retreats straight back, and any other choice "
    "takes its first action."
)

_ARENA = Path(__file__).with_name("arena")
_SLOTS = ("combat", "losses", "retreat", "zones")
_OPEN, _COVER = "0707", "0907"


def arena_for(game: Game) -> Game:
    """The arena with a game's parts, and with the options, data and patches that reach them."""
    host, own = find_system(str(_ARENA)), Setup.of(game)
    donors = {slot: game.borrowed.get(slot, own.name) for slot in _SLOTS}
    if not all(donors.values()):
        raise NotApplicable("it was made in memory")
    reasons = {slot: misfit(host, lender(donor, slot), slot) for slot, donor in donors.items()}
    if reasons["combat"]:
        raise NotApplicable(reasons["combat"])
    setup = Setup(_ARENA, options={f"rules.{k}": v for k, v in donors.items() if not reasons[k]})
    known = setup.load().settings
    options = {k: v for k, v in changed_settings(game).items() if k in known and not is_loan(k)}
    code = [v for v in game.variants if v.patches or v.off]
    try:
        arena = setup.plus(
            [replace(v, options={}, edits=(), game=None) for v in code], options
        ).load()
    except HexwarError as error:
        raise NotApplicable(f"its variant does not fit another game ({error})") from None
    lent = {
        loan.part.rule: game._assembly.parts[slot].rule
        for slot, loan in arena._assembly.loans.items()
    }
    data = {rule: game._part_data[own] for rule, own in lent.items() if own in game._part_data}
    arena._part_data = {**arena._part_data, **data}
    return arena


def same_fight(ground: str, game: Play[Any], ratio: Fraction) -> Engagement:
    target = game.board[_COVER if ground == "in cover" else _OPEN]
    front, *flanks = sorted(target.neighbours)
    attackers = [game.unit(f"a{n + 1}") for n in range(int(2 * ratio))]
    for unit in attackers:
        game.put(unit, front)
    for id in ("d1", "d2"):
        game.put(game.unit(id), target)
    for n, hex in enumerate(flanks if ground == "surrounded" else (), 1):
        game.put(game.unit(f"s{n}"), hex)

    async def attack(game: Play[Any]) -> None:
        await fight(game, combat_for(game, [target], attackers))

    def away(game: Play[Any], kind: str, actions: Actions) -> Action | None:
        moves = [each for each in actions if kind == "retreat" and isinstance(each.argument, Hex)]
        return max(
            moves, key=lambda m: m.hex.distance(front) + m.hex.distance(target), default=None
        )

    return Engagement(
        about=ABOUT, attacker="attacker", hex=target, steps=[attack], answer=away, force=attackers
    )
