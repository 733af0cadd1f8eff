"""Simultaneous fire: every shot is rolled, then seen and told, and only then takes effect."""

from collections.abc import Sequence
from typing import NamedTuple

from hexwar_core.api import EventType, RollUnder

from .casualties import Attack
from .components import Game
from .gunnery import OPPORTUNITY, REACT_B, REACT_C, Shot, note_fire, shots_fired, to_hit
from .hearing import is_alert
from .hits import Rolled, one_shot
from .sightings import witnesses

FIRED = EventType("fired", "{firer} fires {weapon} at {target}, range {range}, needing {test}")
ALERT = EventType("alert", "{firer} heard the engines, so takes no REACT penalty", 2)
SHOT = EventType("shot", "{account}", 2)
UNDER_FIRE = EventType("under_fire", "{target} comes under fire from an unseen enemy")

_RULES = {OPPORTUNITY: "B6", REACT_B: "K17", REACT_C: "K17"}


class Volley(NamedTuple):
    shot: Shot
    test: RollUnder
    rolls: tuple[Rolled, ...]


async def roll_volleys(game: Game, shots: Sequence[Shot]) -> list[Volley]:
    volleys = []
    for shot in shots:
        rolls = [await one_shot(game, shot) for _ in range(shots_fired(game, shot))]
        volleys.append(Volley(shot, to_hit(game, shot), tuple(rolls)))
    return volleys


def attacks_of(game: Game, volleys: Sequence[Volley]) -> list[Attack]:
    return [
        Attack(shot.firer, game.hex(shot.target), tuple((shot.target, r.outcome) for r in rolls))
        for shot, _, rolls in volleys
    ]


def tell_volleys(game: Game, volleys: Sequence[Volley]) -> None:
    """Tell each volley to the sides that know both units, and do its book-keeping."""
    for volley in volleys:
        if game.listening(FIRED) or game.listening(SHOT):
            _tell(game, volley)
        note_fire(game, volley.shot)


def _tell(game: Game, volley: Volley) -> None:
    firer, target, weapon, manner, _ = volley.shot
    cited = _RULES.get(manner, "B7")
    audience = [side for side in witnesses(game, firer) if side in witnesses(game, target)]
    game.emit(
        FIRED, cited, seen_by=audience, firer=firer, target=target, weapon=weapon.name,
        range=game.hex(firer).distance(game.hex(target)), manner=manner, test=str(volley.test),
        needs=volley.test.needs, shots=len(volley.rolls),
    )  # fmt: skip
    if manner in (REACT_B, REACT_C) and is_alert(game, firer):
        game.emit(ALERT, "K26", seen_by=audience, firer=firer)
    for rolled in volley.rolls:
        game.emit(SHOT, None, seen_by=audience, account=rolled.account, outcome=rolled.outcome)
    if target.side not in audience:
        game.emit(UNDER_FIRE, cited, seen_by=[target.side], target=target)
