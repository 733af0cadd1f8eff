"""When a card is worth playing. A hand refills every turn, so few are worth keeping."""

from hexwar_core.api import D6, Action, Actions, is_borrowed

from .. import battle
from ..cards import LEFT, LOWER, RAISE, RIGHT, hand
from ..components import Game
from ..counters import BRITISH, TURKISH
from ..panics import REAR_GUARD
from ..tables import CAVALRY, COMBAT, INFANTRY, RESULTS
from ..units import ground_hexes, is_preliminary, regular_hexes
from . import judgement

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
        fight = battle.current(game)
        at = judgement.stakes(game, fight)
        gains = {result: judgement.worth(fight, result, at) for result in RESULTS}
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
