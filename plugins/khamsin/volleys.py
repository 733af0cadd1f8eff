"""Simultaneous fire: every shot is rolled, then seen and told, and only then takes effect."""

from collections.abc import Sequence

from hexwar_core.api import EventType, stock

from .casualties import NO_TEST, Effect, effect_of, resolve
from .components import Game
from .counters import Piece
from .gunnery import OPPORTUNITY, REACT_B, REACT_C, Shot, note_fire, shots_fired, to_hit, volley_of
from .hearing import is_alert
from .hits import one_shot
from .sightings import witnesses

FIRED = EventType("fired", "{firer} fires {weapon} at {target}, range {range}, needing {test}")
ALERT = EventType("alert", "{firer} heard the engines, so takes no REACT penalty", 2)
SHOT = EventType("shot", "{account}", 2)
UNDER_FIRE = EventType("under_fire", "{target} comes under fire from an unseen enemy")
UNDER_ATTACK = EventType("under_attack", "{target} is attacked by {enemy}")

_RULES = {OPPORTUNITY: "B6", REACT_B: "K17", REACT_C: "K17"}


async def roll_shots(game: Game, combat: stock.Combat[Piece], shots: Sequence[Shot]) -> Effect:
    rounds = [shot for shot in shots for _ in range(shots_fired(game, shot))]
    rolls = [(shot.target, await one_shot(game, shot)) for shot in rounds]
    return effect_of(game, combat, rolls, test=to_hit(game, shots[0]) if shots else NO_TEST)


async def roll_volleys(game: Game, shots: Sequence[Shot]) -> list[Effect]:
    return [await resolve(game, volley_of(game, shot)) for shot in shots]


def keep_odds_secret(
    game: Game, combat: stock.Combat[Piece], audience: Sequence[str], cited: str
) -> Sequence[str]:
    """Those of an audience that may be told what an attack needs, and what it rolls.

    A notch may be owed to a hidden unit. So where a house rule gives any, even one of 0, the enemy
    is told only that it is attacked.
    """
    enemy = game.opponent(combat.side)
    if enemy not in audience or not game.options.fog.enabled or not stock.shifts(game, combat):
        return audience
    target, attacker = combat.defenders[0], combat.attackers[0]
    game.emit(UNDER_ATTACK, cited, seen_by=[enemy], target=target, enemy=attacker)
    return [side for side in audience if side != enemy]


def tell_volleys(game: Game, shots: Sequence[Shot], volleys: Sequence[Effect]) -> None:
    """Tell each volley to the sides that know both units, and do its book-keeping."""
    for shot, volley in zip(shots, volleys, strict=True):
        if game.listening(FIRED) or game.listening(SHOT):
            _tell(game, shot, volley)
        note_fire(game, shot)


def _tell(game: Game, shot: Shot, volley: Effect) -> None:
    firer, target, weapon, manner, _ = shot
    cited = _RULES.get(manner, "B7")
    watching = [side for side in witnesses(game, firer) if side in witnesses(game, target)]
    audience = keep_odds_secret(game, volley_of(game, shot), watching, cited)
    game.emit(
        FIRED, cited, seen_by=audience, firer=firer, target=target, weapon=weapon.name,
        range=game.hex(firer).distance(game.hex(target)), manner=manner, test=str(volley.test),
        needs=volley.test.needs, shots=len(volley.harms),
    )  # fmt: skip
    if manner in (REACT_B, REACT_C) and is_alert(game, firer):
        game.emit(ALERT, "K26", seen_by=audience, firer=firer)
    for _, rolled in volley.harms:
        game.emit(SHOT, None, seen_by=audience, account=rolled.account, outcome=rolled.outcome)
    if target.side not in watching:
        game.emit(UNDER_FIRE, cited, seen_by=[target.side], target=target)
