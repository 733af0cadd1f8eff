"""What the bot thinks an attack, a card or an air strike is worth."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hexwar_core.api import D6, Action, Actions, Hex, HexSet, is_borrowed, stock

from ..air import MISSION, squadrons
from ..battle import current, guns_in_range
from ..cards import LEFT, LOWER, RAISE, RIGHT, chart_modifiers, hand
from ..casualties import prisoners_in
from ..combat import joiners
from ..components import Game
from ..counters import BRITISH, PANICKED, TURKISH, Counter
from ..leaders import leads
from ..morale import REAR_GUARD
from ..odds import Battle
from ..results import encircled
from ..scenarios import is_preliminary
from ..tables import CAVALRY, COMBAT, INFANTRY, RESULTS, may_use_cavalry_table, odds_column
from ..units import enemy, face_value, ground_hexes, regular_hexes, troops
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

_OUTCOMES = {
    "strike": {"-": 0, "D": 1, "P": 3, "E": 3},
    "panic": {"-": 3, "P": 0},
    "railcut": {"-": 0, "L": 1, "H": 2},
    "water": {"-": 2, "N": 1, "W": 1, "H": 0},
}
_WORTH_A_CARD = 1.9
_SIEGE = 7
_FOR_THE_SIEGE = (
    "Stand Fast", "Rally", "Rearguard", "Hot Fire", "Drawn Swords", "Hurricane Barrage",
)  # fmt: skip
_LASTING = ("Fouled Wells", "Staff Work", "Yilderim Officers", "Air Supremacy", "Quinine")
"""The strategy cards that are worth a place on the table, best first."""

_HITS = {"-": 0, "D": 2, "P": 3, "E": 4}
_ASSAULT = 6
"""A stack within this many hexes of regulars may be attacked this turn."""
_CONSIDERED = 8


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
    scores = (fate.steps or fate.steps_each) and all(map(Counter.is_swift, battle.defenders))
    bounty = _CAVALRY_STEP if scores else 0
    if hexes:
        return (_CAPTURE if hexes in at.trapped else _WORTH[result]) + at.prize + bounty
    costly = result in _COSTLY and all(map(Counter.is_swift, battle.attackers))
    cost = _WORTH[result] * (1.5 if costly else 1)
    return cost - at.risk if repulse else cost + at.prize / 4 + bounty


def _defence(game: Game, battle: Battle) -> int:
    unseen = sum(map(Counter.is_token, battle.defenders)) + sum(map(game.face_down, battle.targets))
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
    able = [unit for unit in joiners(game, side, [hex], joined) if not unit.is_leader()]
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
            leaders = filter(Counter.is_leader, joiners(game, side, [hex], [*joined, *fighters]))
            force = (*fighters, *leaders)
            plans.append((best_table(game, replace(battle, attackers=(*joined, *force)))[0], force))
    return max(plans, key=lambda plan: plan[0])


def is_besieged(game: Game) -> bool:
    city = game.board.regions["damascus"]
    regulars = regular_hexes(game)
    return bool(game.board.within(city, _SIEGE) & regulars and city & ground_hexes(game, TURKISH))


def _is_kept(game: Game, title: str) -> bool:
    """At the gates of Damascus, the British keep what is strongest on the roll."""
    card = game.charts.cards[title]
    return is_besieged(game) and (card.modifier > 1 or title in _FOR_THE_SIEGE)


def wants_new_hand(game: Game, side: str) -> bool:
    return not any(_is_kept(game, title) for title in hand(game, side))


def title_to_play(game: Game, side: str, titles: list[str]) -> str | None:
    """Which title to play between moves, if any."""
    for title in titles:
        card = game.charts.cards[title]
        waits = side == BRITISH and is_preliminary(game) and card.nation != "arab"
        kept = side != TURKISH and card.modifier > 1 and is_besieged(game)
        if card.is_strategy or not (waits or kept):
            return title
    return None


def least_useful(titles: list[str]) -> str:
    return max(titles, key=lambda t: _LASTING.index(t) if t in _LASTING else len(_LASTING))


def best_on_roll(game: Game, actions: Actions, table: str, column: int, roll: int) -> Action | None:
    """The card that mends a roll by more than a card is worth, or else the pass."""
    if table == REAR_GUARD:
        saves = (action for action in actions if action.verb is LOWER and roll == max(D6.faces))
        return next(saves, None)
    price = _WORTH_A_CARD
    if table in (INFANTRY, CAVALRY) and not is_borrowed(game, "combat"):
        fight = current(game)
        at = stakes(game, fight)
        gains = {result: worth(fight, result, at) for result in RESULTS}
    elif table in _OUTCOMES:
        gains = dict(_OUTCOMES[table])
        price *= 2 if game.side != TURKISH and is_besieged(game) else 1
    else:
        return None
    chart = COMBAT.data(game).get(table) or game.charts.tables[table]

    def value(action: Action) -> float:
        if (card := game.charts.cards.get(action.argument)) is None:
            return gains[str(chart.cell(column, roll))]
        die = card.modifier * ((action.verb is RAISE) - (action.verb is LOWER))
        shift = card.shift * ((action.verb is RIGHT) - (action.verb is LEFT))
        return gains[str(chart.cell(column + shift, roll + die))] - price

    return max(actions, key=value)


def _strike_worth(game: Game, hex: Hex, army: str, assaulted: HexSet) -> int:
    units = [u for u in troops(game, hex) if u.army != army and not game.has(u, PANICKED)]
    value = sum(face_value(game, unit) + 1 for unit in units if not unit.is_wagon())
    city = game.board.regions["damascus"]
    if hex not in assaulted:
        # Those on the road to Damascus are slowed, but those who have arrived soon recover.
        return value * (hex not in game.board.within(city, 1))
    weight = 6 if hex in city else 3 if hex in game.charts.key_hexes else 2
    return value * weight


def strike_targets(game: Game, army: str) -> tuple[tuple[int, int], ...]:
    """The index and the worth of the hexes that are best to strike."""
    assaulted = game.board.within(regular_hexes(game), _ASSAULT)
    assaulted = game.board.all if army == TURKISH else assaulted
    found = [(_strike_worth(game, h, army, assaulted), h) for h in ground_hexes(game, enemy(army))]
    return tuple((hex.index, worth) for worth, hex in sorted(found, reverse=True) if worth)


def _harm(game: Game, hex: Hex, strength: int) -> int:
    table = game.charts.tables["strike"]
    if not strength:
        return 0
    column, sheltered = table.clamp(table.column_for(strength)), hex in game.charts.land.shelter
    cover = sum(each.amount for each in chart_modifiers(game, "strike", {"cover": sheltered}))
    return sum(_HITS[table.cell(column, roll + cover)] for roll in table.dice.faces)


def best_target(
    game: Game, plane: Counter, hexes: HexSet, worths: tuple[tuple[int, int], ...]
) -> Hex:
    """The hex where one more aircraft does the most."""
    raids: dict[Hex | None, int] = {}
    for other in squadrons(game, plane.army):
        hex = game[MISSION.of(other)]
        raids[hex] = raids.get(hex, 0) + other.values[-1]
    known = dict(worths)
    best = sorted((hex for hex in hexes if hex in known), key=lambda hex: -known[hex])

    def gain(hex: Hex) -> int:
        sent = raids.get(hex, 0)
        return known[hex] * (_harm(game, hex, sent + plane.values[-1]) - _harm(game, hex, sent))

    return max(best[:_CONSIDERED], key=gain, default=hexes[0])


def best_interception(game: Game, plane: Counter, raided: HexSet) -> Hex:
    """The raid on the strongest stack, with each flight over a different hex while that pays."""
    covered = [game[MISSION.of(other)] for other in squadrons(game, plane.army)]
    return max(
        raided, key=lambda h: _strike_worth(game, h, enemy(plane.army), raided) >> covered.count(h)
    )
