"""The part for combat: each side draws a marker and fires, and the losses say who won."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from hexwar_core.api import (
    AnyGame,
    EventType,
    Hex,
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
from .markers import Chit, Figures, FireOptions, read_figures
from .totals import largest_group, largest_total, one_of

Force = Sequence[Any]

RETURNED = EventType("returned", "{marker} goes back into the cup", None)
READ_AS = EventType("read_as", "{code} is read as {meaning}", 2)
VOID = EventType("void", "{code} has no effect: every unit that it needs is demoralized", 2)
FIRED = EventType(
    "fired", "{side:title} draws {marker}{modifiers}: {percent}% of {strength} CF is {loss}", 2
)
DRAWN = EventType("stalemate", "stalemate: {who} for victory", 2)
WON = EventType("won", "{side:title} wins a {size} victory, of size {points}", 2)

POINTS_A_NOTCH = 10
SIZES = MINOR, TACTICAL, DECISIVE = "minor", "tactical", "decisive"
SIEGE_CODES = ("H", "B1", "B2", "CB")
_NEEDS = {**dict.fromkeys(SIEGE_CODES, "guns"), "CD": "cavalry", "M": "machine guns"}
_CLASS_TRAITS = ("class irregular", "class reserve", "class professional", "class elite")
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
        steady_at_first: The firers that were in good order as the battle began.
    """

    combat: Any
    attacking: bool
    strength: Points
    chit: Chit
    printed: Sequence[str]
    live: Sequence[str]
    steady_at_first: Force

    @property
    def firers(self) -> Force:
        return tuple(self.combat.attackers if self.attacking else self.combat.defenders)

    @property
    def enemies(self) -> Force:
        return tuple(self.combat.defenders if self.attacking else self.combat.attackers)


class Toll(NamedTuple):
    """What a battle did to one side, in CF. It is `routed` if all its survivors are demoralized."""

    start: Points
    lost: Points
    demoralized: Points
    routed: bool


def _total(game: AnyGame, units: Force) -> Points:
    return sum(stock.printed_strength(game, unit) for unit in units)


def _steady(game: AnyGame, units: Force) -> list[Any]:
    shaken = stock.with_trait(game, "disordered")
    return [unit for unit in units if unit not in shaken]


def _having(game: AnyGame, trait: str, units: Force) -> list[Any]:
    return [unit for unit in stock.survivors(game, units) if unit in stock.with_trait(game, trait)]


def toll(game: AnyGame, units: Force, start: Points) -> Toll:
    left = stock.survivors(game, units)
    fit, strength = _steady(game, left), _total(game, left)
    return Toll(start, start - strength, strength - _total(game, fit), bool(left) and not fit)


@rule("14.4", "A combat marker returns to the cup once it is applied", provenance="rulebook")
async def draw_marker(game: AnyGame, side: str, *where: Hex) -> Chit:
    chit = await COMBAT.data(game).cup.draw(game, "combat marker", side, *where)
    game.emit(RETURNED, cite(game, draw_marker), marker=str(chit))
    return chit


@rule("markers.cd", "Cd on a combat marker means CD", provenance="rulebook")
def codes(game: AnyGame, chit: Chit) -> list[str]:
    for code in chit.printed:
        if not code.isupper():
            game.emit(READ_AS, cite(game, codes), code=code, meaning=code.upper())
    return [code.upper() for code in chit.printed]


@rule(
    "21.3c",
    "A result that needs a type of unit is void if all firers of that type are demoralized",
    provenance="rulebook",
    ruling="B1, B2, CB and H need artillery, CD cavalry, and M a mitrailleuse.",
)
def live_codes(game: AnyGame, printed: Iterable[str], firers: Force) -> list[str]:
    live = []
    for code in printed:
        needed = _having(game, _NEEDS[code], firers)
        if _steady(game, needed):
            live.append(code)
        elif needed:
            game.emit(VOID, cite(game, live_codes), code=code)
    return live


@rule(
    "21.3",
    "One demoralized unit, even of 0 CF or from this very battle, costs its side 20 points",
    provenance="rulebook",
    idle=Modifier(0, "demoralized", "21.3"),
)
def disorder(game: AnyGame, any_demoralized: bool) -> Modifier:
    points = -COMBAT.data(game).demoralized_fire * any_demoralized
    return Modifier(points, "demoralized", cite(game, disorder))


@rule("base.notches", "Each notch moves the attacker's fire by ten points")
def fire_modifiers(game: AnyGame, volley: Volley) -> list[Modifier]:
    guns = COMBAT.data(game).mitrailleuse_fire * ("M" in volley.live)
    found = [
        disorder(game, len(_steady(game, volley.firers)) < len(volley.firers)),
        Modifier(guns, "mitrailleuse", cite(game, percentage)),
    ]
    if volley.attacking:
        notches = [*stock.all_shifts(game, volley.combat), *stock.modifiers(game, volley.combat)]
        found += [each._replace(amount=POINTS_A_NOTCH * each.amount) for each in notches]
    return [modifier for modifier in found if modifier.amount]


@rule(
    "15.3",
    "The loss is a percentage of the firer's current CF, and its owner spreads it",
    provenance="rulebook",
    ruling="It rounds up. Rough ground takes 10 points off, and M adds only with a mitrailleuse.",
)
def percentage(game: AnyGame, chit: Chit, modifiers: Iterable[Modifier]) -> int:
    return max(0, chit.percent + sum([modifier.amount for modifier in modifiers]))


def share_of(percent: int, strength: Points) -> int:
    return ceil(Fraction(percent * strength, 100))


@rule(
    "base.class",
    "A class letter exposes that class and those below; works or a fortress raise a class by one",
    ruling="See `class_cascade`.",
)
def exposes(game: AnyGame, letter: str, rank: int, sheltered: bool = False) -> bool:
    if not letter:
        return False
    rank, named = min(rank + sheltered, len(CLASSES) - 1), CLASSES.index(letter)
    return rank <= named if COMBAT.settings(game).class_cascade else rank == named


def of_exposed_classes(game: AnyGame, volley: Volley, sheltered: bool) -> list[Any]:
    ranks = {
        unit: rank
        for rank, trait in enumerate(_CLASS_TRAITS)
        for unit in _having(game, trait, volley.enemies)
    }
    letter = volley.chit.letter
    return [u for u in volley.enemies if u in ranks and exposes(game, letter, ranks[u], sheltered)]


@rule("base.exposure", "A marker's class letter exposes the enemy's survivors of those classes")
def exposed_to(game: AnyGame, volley: Volley) -> list[Any]:
    return of_exposed_classes(game, volley, sheltered=False)


@rule(
    "21.5",
    "A demoralized unit that combat demoralizes again, even by B1 or B2, surrenders",
    provenance="rulebook",
)
async def demoralize(game: AnyGame, units: Force, cited: str) -> None:
    broken = _having(game, "disordered", units)
    if fresh := _steady(game, units):
        stock.disorder(game, fresh, "disrupted", cited)
    await stock.surrender(game, broken, cite(game, demoralize))


@rule(
    "14.6a",
    "The exposed units with the largest total CF not above the firer's are demoralized",
    provenance="rulebook",
    ruling=(
        "The owner breaks ties. Example 15.3 takes less than the largest total: see `demoralise`. "
        "Exposed units of 0 CF are hit once no good-order CF remains."
    ),
)
async def break_ranks(game: AnyGame, exposed: Force, force: Force, cap: int, cited: str) -> None:
    hit, asking = [], cite(game, break_ranks)
    if COMBAT.settings(game).demoralise == "cavalry_first":
        hit = await largest_group(game, _having(game, "cavalry", exposed), cap, asking)
    rest = [unit for unit in exposed if unit not in hit]
    hit += await largest_group(game, rest, cap - ceil(_total(game, hit)), asking)
    if not _total(game, [unit for unit in _steady(game, force) if unit not in hit]):
        hit += [unit for unit in exposed if not stock.printed_strength(game, unit)]
    await demoralize(game, hit, cited)


@rule(
    "15.3",
    "CD demoralizes one of the firer's own cavalry units",
    provenance="rulebook",
    ruling="If all are demoralized already it does nothing; see `cd_surrenders`.",
)
async def cavalry_disorder(game: AnyGame, firers: Force, steady_at_first: Force) -> None:
    horse, cited = _having(game, "cavalry", firers), cite(game, cavalry_disorder)
    if fit := _steady(game, horse):
        unit = await one_of(game, fit, "own demoralization", cited)
        stock.disorder(game, [unit], "disrupted", cited)
    elif COMBAT.settings(game).cd_surrenders and (
        blown := [u for u in horse if u in steady_at_first]
    ):
        cited = cite(game, demoralize)
        await stock.surrender(game, [await one_of(game, blown, "own demoralization", cited)], cited)


@rule("base.effects", "After the loss, the marker's letter and codes take effect")
async def take_effect(game: AnyGame, volley: Volley) -> bool:
    """Returns whether the battle ends here."""
    targets, cited = stock.survivors(game, volley.enemies), cite(game, break_ranks)
    await break_ranks(game, exposed_to(game, volley), targets, int(volley.strength), cited)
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
    "17.2",
    "If both sides qualify it is a stalemate, with no retreat or advance",
    provenance="rulebook",
    ruling="If neither does nobody wins, but a vacated hex may be entered.",
)
def is_stalemate(game: AnyGame, attacker_qualifies: bool, defender_qualifies: bool) -> bool:
    return attacker_qualifies and defender_qualifies


@rule(
    "18.4",
    "A victory's size is the loser's lost and demoralized CF: 9 is Tactical and 11 Decisive",
    provenance="rulebook",
    ruling="Tactical is 5 to 9 and moves 2 National Will; Decisive is 10 or more and moves 4.",
    idle=MINOR,
)
def victory_size(game: AnyGame, loser: Toll) -> str:
    points, figures = loser.lost + loser.demoralized, COMBAT.data(game)
    if points >= figures.decisive_size:
        return DECISIVE
    return TACTICAL if points >= figures.tactical_size else MINOR


def _judge(game: AnyGame, side: str, ours: Toll, theirs: Toll) -> stock.Outcome:
    """The loser retreats a hex, or two after a Decisive defeat. The code is the victory's size."""
    won, lost = qualifies(game, ours, theirs), qualifies(game, theirs, ours)
    if is_stalemate(game, won, lost):
        game.emit(DRAWN, cite(game, is_stalemate), who="both sides qualify")
        return stock.Outcome("stalemate", stalemate=True)
    if not (won or lost):
        if theirs.start:
            game.emit(DRAWN, cite(game, qualifies), who="neither side qualifies")
        return stock.Outcome("no victory")
    winner, loser = (side, theirs) if won else (game.opponent(side), ours)
    size, points = victory_size(game, loser), loser.lost + loser.demoralized
    game.emit(WON, cite(game, qualifies), side=winner, size=size, points=points)
    beaten = stock.Fate(retreat=2 if size == DECISIVE else 1)
    return stock.Outcome(size, defender=beaten) if won else stock.Outcome(size, attacker=beaten)


@override(stock.roll_result)
@rule(
    "base.battle",
    "Each side that has CF draws a marker and fires, and the losses decide who retreats",
)
async def exchange_fire(game: AnyGame, combat: stock.Combat[Any]) -> stock.Outcome:
    attack, defence = stock.attack_total(game, combat), stock.defence_total(game, combat)
    stock.announce(game, combat, attack, defence, "")
    forces = combat.attackers, combat.defenders
    starts, steady = [_total(game, force) for force in forces], _steady(game, sum(forces, ()))
    first = attacker_fires_first(game, combat)
    if await _fire(game, combat, first, steady) or await _fire(game, combat, not first, steady):
        return stock.Outcome("ended early")
    return _judge(game, combat.side, *map(partial(toll, game), forces, starts))


@override(stock.forecast)
def forecast(game: AnyGame, combat: stock.Combat[Any]) -> dict[stock.Outcome, Fraction]:
    """Two draws and the choices between them go too many ways to walk."""
    return stock.sampled_forecast(game, combat, _SAMPLES)


@override(stock.bare_odds)
async def bare_odds(game: AnyGame, attack: Points, defence: Points, shift: int) -> tuple[str, str]:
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
    outcome = _judge(game, game.sides[0], ours, theirs)
    verdict = f"{outcome.winner} wins" if outcome.winner else outcome.code
    return f"{attack} CF to {defence}", f"{verdict}, A{ours.lost} D{theirs.lost}"


COMBAT: Part[Figures, FireOptions] = Part(
    "combat",
    exchange_fire,
    load=read_figures,
    options=FireOptions,
    traits={
        "class professional": "a marker's class letter demoralizes nobody (14.6a)",
        "disordered": "no unit is demoralized (21.3, 21.5)",
        "cavalry": "CD has no effect (15.3)",
        "machine guns": "M has no effect (15.3)",
    },
)

lose_steps = numbered(
    stock.lose_steps, "base.losses", "The owner spreads a loss as he likes, one CF at a time"
)

LOSSES = Part("losses", lose_steps)
