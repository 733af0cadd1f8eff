"""Declared fire and close assault."""

from hexwar_core.api import (
    END,
    SELECT,
    EventType,
    Marker,
    Offers,
    RollUnder,
    UnitSet,
    Var,
    Verb,
    rule,
    step_id,
    stock,
)

from .artillery import (
    complete_registrations,
    is_in_action,
    missions,
    order_mission,
    roll_barrages,
    tell_barrage,
)
from .casualties import (
    UNDER_FIRE,
    Effect,
    effect_of,
    keep_odds_secret,
    resolve,
    take_toll,
    tell_volleys,
    toll_of,
)
from .components import Game
from .counters import PINNED, REFEREE, SQUAD, Piece, Weapon
from .gunnery import (
    AIMED,
    BOMBARD,
    MISSIONS,
    RAPID,
    REGISTER,
    Shot,
    able_to_fire,
    can_hit,
    give_away,
    lacks_rounds,
    may_fire_rapidly,
    notches,
    volley_of,
)
from .hits import DESTROY, Rolled
from .plotting import own_units
from .sight import cab_hides, enemies, in_line, notices, seen_by
from .sightings import look_around, on_table, witnesses

FIRE, FIRE_RAPID = Verb("fire", "unit"), Verb("rapid", "unit")
MG, MG_RAPID = Verb("mg", "unit"), Verb("burst", "unit")
ASSAULT = Verb("assault", "unit")

ORDERS: Var[tuple[tuple[Piece, str, Piece], ...]] = Var("orders", (), until="turn", secret=True)
"""A side's declarations: each unit, the name of its verb, and the target."""
HAS_TARGET = Marker("has_target", until="phase", secret=True)

DECLARED = EventType("declared", "{unit} will {verb} {target}", None)
ASSAULTED = EventType("assault", "{unit} assaults {target}, needing {test}, and rolls {roll}")


class Assault(stock.Combat[Piece]):
    """One squad's attack on an adjacent enemy."""


def assault_on(game: Game, unit: Piece, target: Piece) -> Assault:
    return Assault((game.hex(target),), (unit,), (target,), origins=(game.hex(unit),))


def shot_of(firer: Piece, verb: str, target: Piece) -> Shot:
    weapon = firer.machine_gun if verb in (MG.name, MG_RAPID.name) else firer.weapon
    assert weapon is not None
    return Shot(firer, target, weapon, RAPID if verb in (FIRE_RAPID.name, MG_RAPID.name) else AIMED)


def may_assault(game: Game, unit: Piece, target: Piece) -> bool:
    able = unit.kind == SQUAD and not game.has(unit, PINNED)
    return able and game.hex(unit).distance(game.hex(target)) == 1


def note_targets(game: Game) -> None:
    """Worked out once, since nothing moves while fire is declared."""
    side = game.side
    shown = enemies(game, side) & on_table(game, side)
    ready = able_to_fire(game, game.units(side))
    game.mark([unit for unit in ready if is_in_action(game, unit)], HAS_TARGET.of(side))
    for unit in ready if shown else ():
        arms = [weapon for weapon in (unit.weapon, unit.machine_gun) if weapon]
        if any(
            stock.may_attack(game, unit, game.hex(target))
            for target in in_line(game, unit, shown)
            if notices(game, unit, target)
            if may_assault(game, unit, target) or any(can_hit(game, unit, w, target) for w in arms)
        ):
            game.mark(unit, HAS_TARGET.of(side))


def declarations(game: Game, unit: Piece) -> Offers:
    shown, everyone, none = on_table(game, unit.side), game.counters, game.group(())
    targets = everyone.only(shown, "K3", "is not an enemy on the table")
    if unit.cab:
        blind = [target for target in targets if cab_hides(game, unit, game.hex(target))]
        targets = targets.unless(game.group(blind), "K14", "is hidden by the cab")
    targets = targets.only(game.group(seen_by(game, unit, targets)), "B4", "is out of sight")
    targets = targets.only(enemies(game, unit.side), "B3", "is aboard a truck")
    allowed = [target for target in targets if stock.may_attack(game, unit, game.hex(target))]
    targets = targets.only(game.group(allowed), "B7", "is out of range, or may not be attacked")

    def offers(weapon: Weapon | None, single: Verb, rapid: Verb) -> Offers:
        if weapon is None:
            return []
        spent = game.group([target for target in targets if lacks_rounds(game, unit, target)])
        hittable = game.group([t for t in targets if can_hit(game, unit, weapon, t)])
        aimed = targets.unless(
            spent, "K15", "is armoured, and the gun has no anti-tank round"
        ).only(hittable, "B7", "is out of range, or proof against this weapon")
        steady = everyone if may_fire_rapidly(game, unit, weapon) else none
        hurried = aimed.only(steady, "B7", "cannot be given rapid fire by this unit now")
        return [single.among(aimed), rapid.among(hurried)]

    close = game.group([target for target in targets if may_assault(game, unit, target)])
    return [
        *offers(unit.weapon, FIRE, FIRE_RAPID),
        *offers(unit.machine_gun, MG, MG_RAPID),
        ASSAULT.among(
            targets.only(close, "B10", "can be assaulted only by an unpinned squad next to it")
        ),
    ]


def _undeclared(game: Game, side: str) -> UnitSet[Piece]:
    declared = game.group(
        [order[0] for order in (*game[ORDERS.of(side)], *game[MISSIONS.of(side)])]
    )
    return (
        able_to_fire(game, own_units(game, side))
        .unless(declared, "B7", "has its target already")
        .only(game.marked(HAS_TARGET.of(side)), "B7", "sees no enemy that it can attack")
    )


@step_id("declare_fire")
@rule("B7", "A unit fires once a turn, at one target, with its gun or its machine gun")
async def declare_fire(game: Game) -> bool:
    side = game.side
    choice = await game.choose(
        side, "fire", lambda: [END, SELECT.among(_undeclared(game, side))], rule="B7", secret=True
    )
    if choice.verb is END:
        return False
    unit: Piece = choice.argument
    choice = await game.choose(
        side, "target", lambda: [*declarations(game, unit), *missions(game, unit)],
        rule="B7", secret=True, unit=unit,
    )  # fmt: skip
    if choice.verb in (REGISTER, BOMBARD):
        order_mission(game, unit, choice)
        return True
    game[ORDERS.of(side)] += ((unit, choice.verb.name, choice.argument),)
    game.emit(
        DECLARED, "B7", seen_by=[side], unit=unit, verb=choice.verb.name, target=choice.argument
    )
    return True


@step_id("resolve_fire")
@rule(
    "K13",
    "All but movement is simultaneous",
    provenance="rulebook",
    ruling="Orders are secret. Every shot, barrage and assault is rolled before any takes effect.",
)
async def resolve_fire(game: Game) -> None:
    orders = [order for side in game.sides for order in game[ORDERS.of(side)]]
    shots = [shot_of(*order) for order in orders if order[1] != ASSAULT.name]
    assaults = [assault_on(game, unit, foe) for unit, verb, foe in orders if verb == ASSAULT.name]
    volleys = [await resolve(game, volley_of(game, shot)) for shot in shots]
    barrages = await roll_barrages(game)
    melees = [await resolve(game, assault) for assault in assaults]
    toll = await toll_of(game, [*volleys, *barrages, *melees])
    for attack in toll.attacks:
        give_away(game, attack.by)
    if toll.attacks:
        look_around(game)
    tell_volleys(game, shots, volleys)
    for barrage in barrages:
        tell_barrage(game, barrage)
    for assault, melee in zip(assaults, melees, strict=True):
        tell_assault(game, assault, melee)
    complete_registrations(game)
    await take_toll(game, toll, "B8")


def assault_test(game: Game, assault: Assault) -> RollUnder:
    numbers, target = game.charts.numbers, assault.defenders[0]
    number = numbers.assault_armour if target.armour else numbers.assault_soft
    bonus = numbers.assault_pinned_bonus * game.has(target, PINNED)
    return RollUnder(number + bonus, notches(game, assault))


@rule(
    "B10",
    "An unpinned squad may assault an adjacent enemy instead of firing, and is lost on 81 or more",
    ruling="It destroys on 40 or less (armour 25), or 25 more if the target is pinned already.",
)
async def roll_assault(game: Game, assault: Assault) -> Effect:
    test = assault_test(game, assault)
    won, roll = await test.roll(game, "assault", *assault.attackers, seen_by=REFEREE)
    total = roll + sum(modifier.amount for modifier in test.modifiers)
    lost = total >= game.charts.numbers.assault_fails_from
    losers = assault.defenders if won else assault.attackers if lost else ()
    harms = [(unit, Rolled(DESTROY, "")) for unit in losers]
    return effect_of(game, assault, harms, test=test, roll=roll)


def tell_assault(game: Game, assault: Assault, effect: Effect) -> None:
    target = assault.defenders[0]
    audience = keep_odds_secret(game, assault, witnesses(game, effect.by), "B10")
    game.emit(
        ASSAULTED, "B10", seen_by=audience, unit=effect.by, target=target, test=str(effect.test),
        roll=effect.roll,
    )  # fmt: skip
    if target.side not in witnesses(game, effect.by):
        game.emit(UNDER_FIRE, "B10", seen_by=[target.side], target=target)
