"""The parts for combat and losses: each side draws a marker and fires, and one may win."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from hexwar_core.api import (
    AnyGame,
    EventType,
    HexwarError,
    Modifier,
    Part,
    Points,
    cite,
    numbered,
    override,
    rule,
    stock,
)

from .counters import CLASSES
from .demoralization import break_ranks, cavalry_disorder, exposed_by, exposes
from .markers import COMBAT, SIEGE_CODES, Chit, codes, draw_marker, live_codes, log_void, percentage
from .totals import Force, largest_total, steady, strength_of

DRAWN = EventType("stalemate", "{result}: {who} for victory", 2)
WON = EventType("won", "{side:title} wins a {size} victory, of size {points}", 2)

LEVELS = MINOR, TACTICAL, DECISIVE = "minor", "tactical", "decisive"


class Toll(NamedTuple):
    """What a battle did to one side, in CF. It is `routed` if all its survivors are demoralized."""

    start: Points
    lost: Points
    demoralized: Points
    routed: bool


def toll(game: AnyGame, units: Force, start: Points) -> Toll:
    left = stock.survivors(game, units)
    fit, strength = steady(game, left), strength_of(game, left)
    return Toll(start, start - strength, strength - strength_of(game, fit), bool(left) and not fit)


@rule(
    "17.1",
    "A side qualifies for victory if the enemy lost over twice as much and a fifth of his CF, "
    "or if all his survivors are demoralized",
    provenance="rulebook",
    ruling="Surrendered CF count as lost. A side that was wiped out can still win.",
)
def qualifies(game: AnyGame, own: Toll, enemy: Toll) -> bool:
    heavy = 100 * enemy.lost >= COMBAT.data(game).victory_loss_percent * enemy.start
    margin = enemy.lost - 2 * own.lost
    wide = margin >= 0 if COMBAT.settings(game).victory_ratio_inclusive else margin > 0
    return (enemy.lost > 0 and heavy and wide) or enemy.routed


@rule(
    "18.4",
    "A victory's size is the loser's lost and demoralized CF: 9 is Tactical and 11 Decisive",
    provenance="rulebook",
)
def victory_size(game: AnyGame, lost: Points, demoralized: Points) -> Points:
    return lost + demoralized


@rule(
    "base.levels",
    "From size 5 a victory is Tactical and moves 2 National Will; from 10, Decisive and 4",
    ruling="The loser retreats one hex, or two after a Decisive defeat.",
    idle=MINOR,
)
def victory_level(game: AnyGame, size: Points) -> str:
    figures = COMBAT.data(game)
    if size >= figures.decisive_size:
        return DECISIVE
    return TACTICAL if size >= figures.tactical_size else MINOR


@rule(
    "17.2",
    "If both sides qualify it is a stalemate, with no retreat or advance",
    provenance="rulebook",
    ruling="If neither does nobody wins, but a vacated hex may be entered.",
)
def judge_battle(game: AnyGame, side: str, ours: Toll, theirs: Toll) -> stock.Outcome:
    """The outcome's code is the level of the victory."""
    won, lost = qualifies(game, ours, theirs), qualifies(game, theirs, ours)
    if won and lost:
        game.emit(DRAWN, cite(game, judge_battle), result="stalemate", who="both sides qualify")
        return stock.Outcome("stalemate", stalemate=True)
    if not (won or lost):
        if theirs.start:
            game.emit(
                DRAWN, cite(game, qualifies), result="no victory", who="neither side qualifies"
            )
        return stock.Outcome("no victory")
    winner, loser = (side, theirs) if won else (game.opponent(side), ours)
    size, figures = victory_size(game, loser.lost, loser.demoralized), COMBAT.data(game)
    level = victory_level(game, size)
    game.emit(WON, cite(game, qualifies), side=winner, size=level, points=size)
    beaten = stock.Fate(retreat=figures.decisive_retreat if level == DECISIVE else figures.retreat)
    return stock.Outcome(level, defender=beaten) if won else stock.Outcome(level, attacker=beaten)


FIRED = EventType(
    "fired", "{side:title} draws {marker}{modifiers}: {percent}% of {strength} CF is {loss}", 2
)

POINTS_A_NOTCH = 10
HONOURS = stock.Outcome("honours of war")
_SAMPLES = 30


@dataclass(frozen=True)
class Volley:
    """One side's fire.

    Attributes:
        combat: The combat, with only the units that were left as the marker was drawn.
        attacking: Whether the attacker fires.
        strength: The strength that fires.
        chit: The marker.
        printed: Its codes, but for the siege codes of a defender.
        live: Those of them that have effect.
        steady_at_first: The units that were in good order as the battle began.
        sheltered: Whether its targets count as a class higher.
    """

    combat: Any
    attacking: bool
    strength: Points
    chit: Chit
    printed: Sequence[str]
    live: Sequence[str]
    steady_at_first: Force
    sheltered: bool = False

    @property
    def firers(self) -> Force:
        return tuple(self.combat.attackers if self.attacking else self.combat.defenders)

    @property
    def enemies(self) -> Force:
        return tuple(self.combat.defenders if self.attacking else self.combat.attackers)


@rule(
    "21.3",
    "One demoralized unit, even of 0 CF or from this very battle, costs its side 20 points",
    provenance="rulebook",
    idle=Modifier(0, "demoralized", "21.3"),
)
def disorder(game: AnyGame, any_demoralized: bool) -> Modifier:
    points = -COMBAT.data(game).demoralized_fire * any_demoralized
    return Modifier(points, "demoralized", cite(game, disorder))


@rule("base.battle", "Fire is modified by disorder, a mitrailleuse, and ten points a notch")
def fire_modifiers(game: AnyGame, volley: Volley) -> list[Modifier]:
    guns = COMBAT.data(game).mitrailleuse_fire * ("M" in volley.live)
    found = [
        disorder(game, len(steady(game, volley.firers)) < len(volley.firers)),
        Modifier(guns, "mitrailleuse", cite(game, fire_modifiers)),
    ]
    if volley.attacking:
        notches = [*stock.all_shifts(game, volley.combat), *stock.modifiers(game, volley.combat)]
        found += [each._replace(amount=POINTS_A_NOTCH * each.amount) for each in notches]
    return [modifier for modifier in found if modifier.amount]


def share_of(percent: int, strength: Points) -> int:
    return ceil(Fraction(percent * strength, 100))


@rule("15.3", "After the loss, the marker's letter and codes take effect", provenance="rulebook")
async def take_effect(game: AnyGame, volley: Volley) -> bool:
    """Returns whether the battle ends here, as only the honours of war make it."""
    targets, cited = stock.survivors(game, volley.enemies), cite(game, break_ranks)
    exposed = exposed_by(game, volley.chit.letter, targets, volley.sheltered)
    await break_ranks(game, exposed, targets, int(volley.strength), cited)
    if "CD" in volley.printed:
        await cavalry_disorder(game, volley.firers, volley.steady_at_first)
    return False


async def _fire(game: AnyGame, combat: Any, attacking: bool, steady_at_first: Force) -> bool:
    ours, theirs = (tuple(stock.survivors(game, f)) for f in (combat.attackers, combat.defenders))
    now, firers = replace(combat, attackers=ours, defenders=theirs), ours if attacking else theirs
    total = stock.attack_total if attacking else stock.defence_total
    if not ours or not firers or not (strength := total(game, now)):
        return False
    side = firers[0].side
    chit = await draw_marker(game, side, combat.origins[0], combat.target)
    printed = [code for code in codes(game, chit) if attacking or code not in SIEGE_CODES]
    live = live_codes(game, printed, firers)
    volley = Volley(now, attacking, strength, chit, printed, live, steady_at_first)
    modifiers = fire_modifiers(game, volley)
    loss = share_of(percent := percentage(game, chit, modifiers), strength)
    game.emit(
        FIRED, cite(game, percentage), side=side, marker=str(chit), percent=percent, loss=loss,
        modifiers="".join(f", {modifier}" for modifier in modifiers), strength=strength,
    )  # fmt: skip
    log_void(game, [code for code in printed if code not in live], firers)
    await stock.lose_strength(game, volley.enemies, loss)
    return await take_effect(game, volley)


@rule(
    "14.2",
    "In a battle, which may storm a fortress, both sides draw, in order of Tactical Superiority",
    provenance="rulebook",
    ruling="The defender has it, unless only the attacker bought it.",
)
def attacker_fires_first(game: AnyGame, combat: Any) -> bool:
    return False


@override(stock.roll_result)
@rule(
    "base.battle",
    "Each side that has CF draws a marker and fires, and the losses decide who retreats",
)
async def exchange_fire(game: AnyGame, combat: stock.Combat[Any]) -> stock.Outcome:
    attack, defence = stock.attack_total(game, combat), stock.defence_total(game, combat)
    stock.announce(game, combat, attack, defence, "")
    forces = combat.attackers, combat.defenders
    starts, fit = [strength_of(game, force) for force in forces], steady(game, sum(forces, ()))
    first = attacker_fires_first(game, combat)
    if await _fire(game, combat, first, fit) or await _fire(game, combat, not first, fit):
        return HONOURS
    return judge_battle(game, combat.side, *map(partial(toll, game), forces, starts))


@override(stock.forecast)
def forecast(game: AnyGame, combat: stock.Combat[Any]) -> dict[stock.Outcome, Fraction]:
    """Two draws and the choices between them go too many ways to walk."""
    return stock.sampled_forecast(game, combat, _SAMPLES)


@override(stock.bare_odds)
async def bare_odds(
    game: AnyGame, attack: Points, defence: Points, shift: int
) -> tuple[str, stock.Outcome]:
    """One Professional unit attacks another in clear terrain, and the defender fires first."""
    if attack != int(attack) or defence != int(defence):
        raise HexwarError("Strengths in this system are whole numbers of CF.")
    start = int(attack), int(defence)
    left, shaken = list(start), [False, False]
    edge = Modifier(POINTS_A_NOTCH * (shift + stock.standard_shift(game).amount), "shift", None)
    for firer, target in ((1, 0), (0, 1)):
        if left[firer]:
            chit = await draw_marker(game, game.sides[firer])
            modifiers = [disorder(game, shaken[firer]), *([] if firer else [edge])]
            loss = share_of(percentage(game, chit, modifiers), left[firer])
            left[target] = max(0, left[target] - loss)
            fits = largest_total([left[target]], left[firer]) > 0
            shaken[target] = fits and exposes(game, chit.letter, CLASSES.index("P"))
    ours, theirs = (
        Toll(start[n], start[n] - left[n], left[n] * shaken[n], shaken[n]) for n in (0, 1)
    )
    outcome = judge_battle(game, game.sides[0], ours, theirs)
    verdict = f"{outcome.winner} wins" if outcome.winner else outcome.code
    attacker = replace(outcome.attacker, steps=int(ours.lost), destroyed=not left[0])
    defender = replace(outcome.defender, steps=int(theirs.lost), destroyed=not left[1])
    code = f"{verdict}, A{ours.lost} D{theirs.lost}"
    return f"{attack} CF to {defence}", stock.Outcome(code, attacker, defender)


lose_steps = numbered(
    stock.lose_steps, "15.3", "The owner spreads a loss, one CF at a time", provenance="rulebook"
)

LOSSES = Part("losses", lose_steps)
