"""REACT: flee or fight (K17 to K20), and the opportunity fire that shares its exchange."""

from functools import partial

from hexwar_core.api import MOVE, EventType, Hex, Var, Verb, rule

from .casualties import resolve, take_toll, tell_volleys, toll_of
from .components import Game
from .contact import AMBUSHED, FOES, Reaction, reactions, set_reactions
from .counters import Piece
from .driving import Leg, end_leg, leg_of, order_leg, start_leg, tell_leg
from .gunnery import REACT_B, REACT_C, Shot, able_to_fire, best_weapon, give_away, volley_of
from .legs import HALTED, REVERSE, Bill, bill, escapes, leg_ends, leg_offers
from .plotting import opportunity_shots
from .sightings import is_hidden, look_out, lose_sight, reporters
from .storm import make_contact

FLEE, DASH, FIGHT, STAND = Verb("flee"), Verb("dash"), Verb("fight"), Verb("stand")

OWED: Var[tuple[tuple[Piece, str, Hex | tuple[Hex, ...], bool], ...]] = Var("owed", (), secret=True)
"""A side's A and B moves still to make: each unit, its choice, and where it is fleeing from.

For a unit out of radio touch, the referee's route and gear stand in place of that hex.
"""

CHOSE = EventType("react", "REACT: {unit} sees {enemy} at range {range}, and {choice}")
NO_REPORT = EventType("no_report", "{unit} never reports what it saw", 2)

_WORDS = {
    FLEE.name: "flees (A)",
    DASH.name: "fires and moves (B)",
    FIGHT.name: "stands and fires (C)",
    STAND.name: "stands",
}
_MANNERS = {DASH.name: REACT_B, FIGHT.name: REACT_C}


def undecided(game: Game, side: str) -> Reaction | None:
    return next((reaction for reaction in reactions(game, side) if not reaction.choice), None)


def _glimpse(enemy: Piece | str) -> Piece | str:
    return f"{'an' if enemy[0] in 'aeiou' else 'a'} {enemy}" if isinstance(enemy, str) else enemy


@rule(
    "K17",
    "A unit may flee out of sight (A), fire and move (B), or stand and fire (C)",
    provenance="rulebook",
    ruling=(
        "A needs a way out of sight and B one hex, from the unit's movement for the turn; C ends "
        "that movement. A unit with no shot may stand. The choice is made knowing only the range "
        "and rough type. The mover faces the nearest enemy that it has met and has a shot at."
    ),
)
def choices(game: Game, unit: Piece, foe: Piece) -> tuple[Verb, ...]:
    armed = unit in able_to_fire(game, game.units(unit.side)) and best_weapon(game, unit, foe)
    open_ = (
        (FLEE, any(escapes(game, unit, game.hex(foe)))),
        (DASH, armed and leg_ends(game, unit)),
        (FIGHT, armed),
        (STAND, not armed),
    )
    return tuple(verb for verb, allowed in open_ if allowed)


async def choose_reaction(game: Game, side: str) -> None:
    reaction = undecided(game, side)
    assert reaction is not None
    verbs = choices(game, reaction.unit, dict(game[FOES])[side])
    choice = await game.choose(
        side, "react", lambda: verbs, rule="K17", secret=True, unit=reaction.unit,
        enemy=_glimpse(reaction.enemy), range=reaction.range, can_flee=FLEE in verbs,
    )  # fmt: skip
    made = reaction._replace(choice=choice.verb.name)
    set_reactions(game, side, [made if r == reaction else r for r in reactions(game, side)])


def _react_shots(game: Game, everyone: list[Reaction]) -> list[Shot]:
    fleeing, shots = [r.unit for r in everyone if r.choice == FLEE.name], []
    for unit, _, _, choice in everyone:
        foe = dict(game[FOES])[unit.side]
        if choice in _MANNERS and (weapon := best_weapon(game, unit, foe)):
            shots.append(Shot(unit, foe, weapon, _MANNERS[choice], foe in fleeing))
    return shots


@rule(
    "K18",
    "A unit destroyed in a REACT reports nothing, unless a friend also sees that enemy",
    provenance="rulebook",
    ruling="Its owner learns of the loss, but of no sighting and not how its own shot fell.",
)
def silenced(game: Game, doomed: list[Piece]) -> list[Piece]:
    return doomed if game[FOES] else []


@rule(
    "K19",
    "Units that fight or cannot get away are put on the table, if both survive",
    provenance="rulebook",
    ruling="Each is shown to the side whose survivors see it, so a lone survivor stays hidden.",
)
def report(game: Game, side: str, silent: list[Piece]) -> bool:
    return look_out(game, side, "K19" if game[FOES] else "B6", silent)


async def exchange_fire(game: Game, phasing: str) -> None:
    """Resolve the REACT or the opportunity fire that is under way."""
    order, ambushed = (phasing, game.opponent(phasing)), game[AMBUSHED]
    everyone = [reaction for side in order for reaction in reactions(game, side)]
    reacting = [reaction.unit for reaction in everyone]
    plotted = opportunity_shots(game, ambushed) if ambushed else []
    shots = [*_react_shots(game, everyone), *(s for s in plotted if s.firer not in reacting)]
    volleys = [await resolve(game, volley_of(game, shot)) for shot in shots]
    toll = await toll_of(game, volleys)
    silent = silenced(game, toll.doomed)
    under_way = [leg for side in order if (leg := leg_of(game, side))]
    for leg in under_way if shots else ():
        tell_leg(game, leg)
    if shots or len(game[FOES]) > 1:
        make_contact(game)
    for shot in shots:
        give_away(game, shot.firer)
    for unit, enemy, distance, choice in everyone:
        game.emit(
            CHOSE, "K17", seen_by=[unit.side], unit=unit, enemy=_glimpse(enemy), range=distance,
            choice=_WORDS[choice],
        )  # fmt: skip
    alarmed = [side for side in order if report(game, side, silent)]
    tell_volleys(game, shots, volleys)
    foes = dict(game[FOES])
    threats = {side: game.hex(foe) for side, foe in foes.items()}
    mute = [unit for unit, *_ in everyone if unit in silent and is_hidden(game, foes[unit.side])]
    await take_toll(game, toll, "B8")
    for unit in mute:
        game.emit(NO_REPORT, "K18", seen_by=[unit.side], unit=unit)
    for leg in under_way:
        if not leg.fleeing and (shots or leg.unit.side in alarmed):
            end_leg(game, leg)
    for reaction in everyone:
        if game.on_map(reaction.unit):
            _follow_through(game, reaction, threats[reaction.unit.side])
    game[FOES], game[AMBUSHED] = (), None
    for side in order:
        set_reactions(game, side, [])
        lose_sight(game, side)


def _follow_through(game: Game, reaction: Reaction, threat: Hex) -> None:
    unit, side = reaction.unit, reaction.unit.side
    game[OWED.of(side)] = tuple(move for move in game[OWED.of(side)] if move[0] is not unit)
    if reaction.choice in (FIGHT.name, STAND.name):
        game.mark(unit, HALTED.of(side))
    elif reaction.choice == DASH.name:
        game[OWED.of(side)] += ((unit, DASH.name, (), False),)
    elif unit in reporters(game, side):
        game[OWED.of(side)] += ((unit, FLEE.name, threat, False),)
    elif way := min(escapes(game, unit, threat), default=None):
        game[OWED.of(side)] += ((unit, FLEE.name, way.route, way.backwards),)


async def _flee(game: Game, unit: Piece, threat: Hex) -> None:
    ways = {way.hex: (way.route, way.backwards) for way in escapes(game, unit, threat)}

    def bills(hex: Hex) -> Bill | None:
        return bill(game, unit, *ways[hex]) if hex in ways else None

    reason = "is not a first hex out of sight that the unit can reach"
    if cover := game.board.all.only(game.board.set(ways), "K17", reason):
        action = await game.choose(
            unit.side, "flight", lambda: [MOVE.among(cover, bills)],
            rule="K17", secret=True, unit=unit, threat=threat,
        )  # fmt: skip
        start_leg(game, Leg(unit, *ways[action.hex], fleeing=True))


@rule(
    "K17",
    "A and B moves follow the shots, the mover's first",
    provenance="rulebook",
    ruling=(
        "B is one straight leg. A ends in the first hex out of the sight of the enemy's hex; the "
        "referee takes the cheapest for a unit that is out of radio touch."
    ),
)
async def make_owed_move(game: Game, side: str) -> None:
    (unit, choice, threat, backwards), *rest = game[OWED.of(side)]
    if not game.on_map(unit):
        pass
    elif isinstance(threat, Hex):
        await _flee(game, unit, threat)
    elif choice == FLEE.name:
        start_leg(game, Leg(unit, threat, backwards, fleeing=True))
    elif ends := leg_ends(game, unit):
        offers = partial(leg_offers, game, unit, ends)
        action = await game.choose(side, "dash", offers, rule="K17", secret=True, unit=unit)
        order_leg(game, unit, action.hex, action.verb is REVERSE)
    game[OWED.of(side)] = tuple(rest)
