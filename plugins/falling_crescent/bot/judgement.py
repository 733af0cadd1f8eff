"""What the bot thinks an attack is worth."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hexwar_core.api import Hex, stock

from ..artillery import guns_in_range
from ..attackers import joiners
from ..casualties import prisoners_in
from ..components import Game
from ..counters import BRITISH, Counter, is_leader, is_swift, is_token
from ..leaders import leads
from ..odds import Battle
from ..results import encircled
from ..tables import CAVALRY, COMBAT, INFANTRY, RESULTS, may_use_cavalry_table, odds_column
from ..units import enemy, face_value, troops
from .routes import UNSEEN_STRENGTH, touching, turns_left

_WORTH = {
    "AE": -12.0, "1A": -6.0, "AR2": -1.5, "AR": -0.7, "EX": -2.5, "BR": 0.3, "DR": 1.5,
    "DR2": 2.5, "1DE": 2.5, "DP": 4.0, "DE": 3.0,
}  # fmt: skip
"""Panic is worth more than a kill, since only prisoners score."""
_CAPTURE = 9.0
_TOWN, _DAMASCUS, _OUTWORK = 5, 20, 4
_STORMING = {1: 200, 2: 40, 3: 20, 4: 10}
"""What Damascus is worth to the British by the turns left. Early on, they wait for infantry."""
_FREED, _CAVALRY_STEP = 3, 4
_COSTLY = ("AE", "1A", "EX")
_TOP_ODDS = 6


class Stakes(NamedTuple):
    """`trapped` holds the lengths of retreat that would make the defenders surrender.

    `prize` is what the defenders' hex is worth, and `risk` what it costs to be driven back.
    """

    prize: float
    risk: float
    trapped: tuple[int, ...]


def stakes(game: Game, battle: Battle) -> Stakes:
    board, land, hexes = game.board, game.charts.land, game.board.set(battle.targets)
    city, british = board.regions["damascus"], battle.attackers[0].army == BRITISH
    if hexes & city:
        prize = _STORMING.get(turns_left(game), _TOWN)
        prize = prize if british else max(prize, _DAMASCUS)
    elif hexes & game.charts.key_hexes or (british and hexes & (land.trenches | land.crossings)):
        prize = _TOWN
    else:
        prize = _OUTWORK * bool(hexes & board.within(city, 1))
    prize += _FREED * sum(len(prisoners_in(game, hex)) for hex in hexes)
    far = bool(encircled(game, battle, 2))
    near = far and bool(encircled(game, battle, 1))
    sally = any(game.hex(unit) in city for unit in battle.attackers)
    return Stakes(prize, _DAMASCUS * sally, (1, 2) if near else (2,) if far else ())


def worth(battle: Battle, result: str, at: Stakes) -> float:
    repulse, hexes = RESULTS[result].attacker.retreat, RESULTS[result].defender.retreat
    if result == "BR":
        return _WORTH[result] + (1 in at.trapped) * (_WORTH["DE"] + at.prize / 2) - at.risk / 2
    # A step of cavalry scores 10 points for the Turks, and one of infantry none.
    fate = RESULTS[result].defender
    scores = (fate.steps or fate.steps_each) and all(map(is_swift, battle.defenders))
    bounty = _CAVALRY_STEP if scores else 0
    if hexes:
        return (_CAPTURE if hexes in at.trapped else _WORTH[result]) + at.prize + bounty
    costly = result in _COSTLY and all(map(is_swift, battle.attackers))
    cost = _WORTH[result] * (1.5 if costly else 1)
    return cost - at.risk if repulse else cost + at.prize / 4 + bounty


def _defence(game: Game, battle: Battle) -> int:
    unseen = sum(map(is_token, battle.defenders)) + sum(map(game.face_down, battle.targets))
    return int(stock.defence_total(game, battle)) + UNSEEN_STRENGTH * unseen


def _expected(game: Game, battle: Battle, attack: int, defence: int, at: Stakes) -> float:
    column = odds_column(game, battle.table, attack, defence)
    if column < 0:
        return _WORTH["AR"]
    table = COMBAT.data(game)[battle.table]
    column += sum(shift.amount for shift in stock.all_shifts(game, battle))
    modifier = sum(each.amount for each in stock.modifiers(game, battle))
    total = sum(
        weight * worth(battle, table.cell(column, roll + modifier).code, at)
        for roll, weight in zip(table.dice.faces, table.dice.weights, strict=True)
    )
    return total / sum(table.dice.weights)


def best_table(game: Game, battle: Battle) -> tuple[float, str]:
    attack, defence = int(stock.attack_total(game, battle)), _defence(game, battle)
    tables = [INFANTRY, CAVALRY] if may_use_cavalry_table(game, battle) else [INFANTRY]
    at = stakes(game, battle)
    return max((_expected(game, replace(battle, table=t), attack, defence, at), t) for t in tables)


def _needed(game: Game, able: Sequence[Counter], hex: Hex, strength: int) -> list[Counter]:
    """Leave out those who have another stack to attack, once the rest have strength enough."""
    others = stock.open_targets(game) - game.board.set([hex])
    busy = game.units_in(touching(game, others))
    force = [unit for unit in able if unit not in busy]
    for unit in sorted(able, key=lambda unit: -face_value(game, unit)):
        if unit in busy and sum(face_value(game, each) for each in force) < strength:
            force.append(unit)
    return force


def plan_attack(
    game: Game, side: str, hex: Hex, joined: Sequence[Counter] = ()
) -> tuple[float, Sequence[Counter]]:
    """What an attack on a hex is worth, and who of this side should join it."""
    able = [unit for unit in joiners(game, side, [hex], joined) if not is_leader(unit)]
    city = game.board.regions["damascus"]
    if not able:
        return 0, ()
    battle = Battle((hex,), (*joined, *able), tuple(troops(game, hex)))
    if all(map(leads, battle.defenders)):
        return _CAPTURE, able[:1]
    army = able[0].army
    guns = (gun for own in (side, enemy(army)) for gun in guns_in_range(game, battle, own, ()))
    battle = replace(battle, supporters=tuple(guns))
    if hex not in city:
        fire = sum(face_value(game, gun) for gun in battle.barrage)
        able = _needed(game, able, hex, max(1, _TOP_ODDS * _defence(game, battle) - fire))
    plans = []
    for fighters in dict.fromkeys([tuple(able), tuple(u for u in able if game.hex(u) not in city)]):
        if fighters:
            leaders = filter(is_leader, joiners(game, side, [hex], [*joined, *fighters]))
            force = (*fighters, *leaders)
            plans.append((best_table(game, replace(battle, attackers=(*joined, *force)))[0], force))
    return max(plans, key=lambda plan: plan[0])
