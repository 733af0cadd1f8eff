"""The three combat phases: who may attack what (7.1, 8.1), and declaring or pledging it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from hexwar_core.api import (
    END,
    JOIN,
    RESOLVE,
    TARGET,
    EventType,
    Hex,
    HexSet,
    Marker,
    Offers,
    Verb,
    override,
    rule,
    stock,
)

from . import titles
from .battle import STAGE, THREATENED, begin, guns_in_range, next_stage
from .cards import PLAY
from .components import Game, Units
from .counters import ATTACKED, ENTRAINED, RECONNOITRED, TURKISH, Counter
from .fog import show, unseen
from .ground import feuds_with
from .leaders import in_command, unless_solitary
from .movement import ENDED, acting_side, in_turn, interrupt
from .odds import DEFENDED, Battle, is_on_table
from .reinforcements import ARABS_REFUSE
from .scenarios import must_wait, not_yet_at_war
from .units import (
    cannot_attack_in_panic,
    enemy,
    forces,
    guns,
    lawrence_is_dead,
    on_west_bank,
    troops,
)
from .zones import touches

PLEDGED = Marker("pledged", "phase")
"""Its copy `of` a hex's label is on each unit that is pledged to attack that hex."""

THREATEN = Verb("threaten", "hex")
ATTACKS = EventType("attacked", "{units} {units:attacks|attack} {defenders} in {hexes}")
DECLARED = EventType("declared", "{unit} is pledged to attack {hex}")

_TOO_WEAK = "would leave the attack below the table"


@rule("7.4.6", "Turkish units with a strength in brackets only defend")
def _only_defend(game: Game) -> Units:
    return game.such_that(Counter.is_bracketed) - game.such_that(Counter.is_leader)


@override(stock.ready_units)
@rule("8.1", "Cavalry attacks in either British phase, once a turn, and not if it reconnoitres")
def ready_units(game: Game) -> Units:
    """Leaders are among them."""
    units = (
        game.counters.only(forces(game, game.side), "7.1", "is not yours to use")
        .unless(game.marked(ATTACKED), "7.1", "has attacked this turn")
        .unless(guns(game), "7.4.7", "can only support")
        .unless(_only_defend(game), "7.4.6", "cannot attack")
        .unless(game.marked(ENTRAINED), "7.4.5", "is entrained")
        .unless(game.such_that(Counter.is_dummy), "7.5.6", "is a dummy")
        .unless(not_yet_at_war(game, game.side), "11.3", "may not fight yet")
        .unless(game.marked(RECONNOITRED), "5.4.2", "has reconnoitred")
    )
    if game[ARABS_REFUSE]:
        units = units.unless(game.such_that(Counter.is_arab), "14.0", "will not attack")
    if game.phase == "Cavalry combat":
        riders = game.such_that(Counter.moves_in_either_phase)
        units = units.only(riders, "8.1", "is not a cavalry-type unit")
    return units


@override(stock.may_attack)
def may_attack(game: Game, unit: Counter, target: Hex) -> bool:
    defenders = troops(game, target)
    if unit.is_arab() and any(map(Counter.is_von_sanders, defenders)):
        return False
    return touches(game, unit, defenders)


def _pledged_elsewhere(game: Game, targets: Sequence[Hex]) -> Units:
    units = game.group(())
    for hex in game.marked(THREATENED):
        if hex not in targets and hex in stock.open_targets(game):
            units |= game.marked(PLEDGED.of(hex.label))
    return units


def joiners(game: Game, side: str, targets: Sequence[Hex], joined: Sequence[Counter]) -> Units:
    units = stock.ready_units(game).only(game.units(side), "7.1", "is not yours to use")
    touching = units = units.unless(game.group(joined), "7.1", "has joined already")
    for hex in targets:
        touching = game.group(stock.able_to_attack(game, touching, hex))
    units = units.only(touching, "7.1", "cannot reach every hex that is attacked")
    units = units.unless(_pledged_elsewhere(game, targets), "7.4.7", "is pledged to another attack")
    units = unless_solitary(game, units, joined)
    if side != TURKISH:
        feuding = game.group(unit for unit in units if feuds_with(game, unit, joined))
        return units.unless(feuding, "14.0", "will not fight beside another tribe")
    fleeing = game.group(u for u in units if not u.is_leader() and cannot_attack_in_panic(game, u))
    units = units.unless(fleeing, "7.4.3", "is in panic")
    led = game.group(unit for unit in units if in_command(game, [*joined, unit]))
    return units.only(led, "7.2", "is out of command")


@override(stock.open_targets)
@rule(
    "7.1",
    "A hex is attacked as a whole, and no unit is attacked twice in a phase",
    ruling="So a unit that has retreated shields the hex that it is in. See `retreats_shield`.",
)
def open_to_attack(game: Game) -> HexSet:
    foes = forces(game, enemy(game.side))
    hexes = game.board.all.only(game.hexes_of(foes), "7.1", "holds no enemy unit")
    if game.side == TURKISH and must_wait(game, TURKISH):
        hexes = hexes.only(game.hexes_of(foes - on_west_bank(game)), "11.3", "is on the west bank")
    if game.options.retreats_shield:
        spent = game.hexes_of(game.marked(DEFENDED))
        return hexes.unless(spent, "7.1", "holds a unit that has been attacked")
    return hexes.only(game.hexes_of(foes - game.marked(DEFENDED)), "7.1", "has been attacked")


@rule(
    "charts",
    "No attack is declared at odds below the table",
    provenance="reconstructed",
    ruling=(
        "The side that declares must reach the infantry table with its own units and its guns in "
        "range, against the defenders that it can see, and must then commit enough of those guns. "
        "If hidden units, fire or guns then lower the odds, the first column is used."
    ),
    idle=True,
)
def is_strong_enough(
    game: Game, targets: Sequence[Hex], joined: Sequence[Counter], *, with_guns: bool = True
) -> bool:
    side = joined[0].side
    hidden = unseen(game, side)
    seen = tuple(unit for hex in targets for unit in troops(game, hex) if unit not in hidden)
    battle = Battle(tuple(targets), tuple(joined), seen)
    if is_on_table(game, battle):
        return True
    barrage = tuple(guns_in_range(game, battle, side, ())) if with_guns else ()
    return bool(barrage) and is_on_table(game, replace(battle, supporters=barrage))


_keeps_a_pledge = partial(is_strong_enough, with_guns=False)
"""Guns do not count towards a pledge, since they may fire elsewhere first."""


def may_resolve(game: Game, targets: Sequence[Hex], joined: Sequence[Counter]) -> bool:
    """Units keep their pledge whatever the odds have become."""
    if len(targets) == 1 and targets[0] in game.marked(THREATENED):
        pledged = game.marked(PLEDGED.of(targets[0].label))
        if pledged and pledged <= game.group(joined):
            return True
    return is_strong_enough(game, targets, joined)


def can_complete(
    game: Game,
    side: str,
    targets: Sequence[Hex],
    joined: Sequence[Counter],
    suffices: Callable[[Game, Sequence[Hex], Sequence[Counter]], bool] = may_resolve,
) -> bool:
    """Whether these units, with others that can yet join them, make an attack."""
    if joined and suffices(game, targets, joined):
        return True
    able = list(joiners(game, side, targets, joined))
    # Only a feud lets one unit shut another out, so without one they may all join at once.
    tried = (
        [[u] for u in able]
        if lawrence_is_dead(game) and any(map(Counter.is_arab, able))
        else [able]
    )
    return any(can_complete(game, side, targets, [*joined, *us], suffices) for us in tried if us)


def targets(game: Game, side: str) -> HexSet:
    open_, near = stock.open_targets(game), stock.targets_in_contact(game)
    able = game.board.set(hex for hex in near if can_complete(game, side, [hex], ()))
    weak = game.board.set(h for h in near if h not in able and joiners(game, side, [h], ()))
    hexes = open_.unless(weak, "charts", "is too strong to attack: the odds are below the table")
    return hexes.only(able, "7.2" if side == TURKISH else "7.1", "has no unit able to attack it")


@override(stock.target_offers)
def target_offers(game: Game) -> Offers:
    side = in_turn(game)
    hexes = targets(game, side)
    suspects = guns(game) | unseen(game, side)
    batteries = (hexes & game.hexes_of(suspects - game.friends(side))) - game.marked(THREATENED)
    free = game.board.set(
        h for h in batteries if can_complete(game, side, [h], (), _keeps_a_pledge)
    )
    return [
        None if hexes & game.marked(THREATENED) else END,
        TARGET.among(hexes),
        THREATEN.among(free),
        PLAY.among(titles.playable(game, side)),
    ]


@override(stock.attacker_offers)
def attacker_offers(game: Game, combat: Battle) -> Offers:
    """The side that declares an attack adds units and hexes, and must reach the table."""
    side, hexes, joined = in_turn(game), combat.targets, combat.attackers
    able, more = joiners(game, side, hexes, joined), game.board.none
    complete = bool(joined) and may_resolve(game, hexes, joined)
    if not complete and lawrence_is_dead(game):
        useful = game.group(u for u in able if can_complete(game, side, hexes, [*joined, u]))
        able = able.only(useful, "charts", _TOO_WEAK)
    if joined:
        near = stock.open_targets(game) & game.board.within(game.hex(joined[0]), 1)
        near -= game.board.set(hexes)
        more = game.board.set(h for h in near if all(stock.may_attack(game, u, h) for u in joined))
        weak = game.board.set(h for h in more if not can_complete(game, side, [*hexes, h], joined))
        more = more.unless(weak, "charts", _TOO_WEAK)
    return [RESOLVE if complete else None, JOIN.among(able), TARGET.among(more)]


def _offers(game: Game, side: str, combat: Battle) -> Offers:
    """An ally may only add units of its own."""
    if side == in_turn(game):
        return stock.attacker_offers(game, combat)
    return [RESOLVE, JOIN.among(joiners(game, side, combat.targets, combat.attackers))]


async def _declare(game: Game, leader: str, hex: Hex) -> None:
    combat = stock.combat_for(game, [hex], ())
    # What may be declared rests on hidden attackers and guns, so a lack of choice must not show.
    near = game.units_in(game.board.within(hex, game.charts.numbers.artillery_range + 2))
    hides = bool(unseen(game, game.opponent(leader)) & near)
    for side in sorted(game.team(leader), key=lambda side: side != leader):
        while side == leader or game.occupied(side) & game.board.within(hex, 1):
            choice = await game.choose(
                side, "attackers", partial(_offers, game, side, combat), rule="7.1",
                always_ask=hides, targets=combat.targets, attackers=combat.attackers, supporters=(),
            )  # fmt: skip
            if choice.verb is RESOLVE:
                break
            if choice.verb is JOIN:
                combat = stock.joined_by(game, combat, choice.argument)
            else:
                combat = stock.combat_for(game, [*combat.targets, choice.hex], combat.attackers)
    await stock.launch(game, combat)


@override(stock.launch)
async def launch(game: Game, combat: Battle) -> None:
    """Both forces are shown, and the battle's stages follow as steps of their own."""
    units, hexes = combat.attackers, combat.targets
    show(game, game.units_in(game.board.set([*hexes, *map(game.hex, units)])))
    game.mark(units, ATTACKED)
    game.emit(ATTACKS, "7.1", units=units, defenders=combat.defenders, hexes=hexes)
    begin(game, combat)


def _pledge_offers(game: Game, side: str, hex: Hex, joined: Sequence[Counter]) -> Offers:
    able = joiners(game, side, [hex], joined)
    useful = (u for u in able if can_complete(game, side, [hex], [*joined, u], _keeps_a_pledge))
    return [JOIN.among(able.only(game.group(useful), "charts", _TOO_WEAK))]


@rule(
    "7.4.7",
    "An attack may be declared beforehand, so that the guns in that hex cannot support others",
    ruling=(
        "Units that reach the table by themselves are pledged to it. They attack nothing else "
        "until that hex has been attacked."
    ),
)
async def _threaten(game: Game, side: str, hex: Hex) -> None:
    joined: list[Counter] = []
    while not (joined and _keeps_a_pledge(game, [hex], joined)):
        offers = partial(_pledge_offers, game, side, hex, joined)
        choice = await game.choose(side, "pledge", offers, rule="7.4.7", always_ask=True, hex=hex)
        joined.append(choice.argument)
    game.mark(joined, PLEDGED.of(hex.label))
    game.mark(hex, THREATENED)
    for unit in joined:
        game.emit(DECLARED, "7.4.7", unit=unit, hex=hex)


@override(stock.attack)
async def next_attack(game: Game) -> bool:
    if game[STAGE]:
        await next_stage(game)
        return True
    if await interrupt(game):
        return True
    if (side := acting_side(game)) is None:
        return False
    offers = partial(stock.target_offers, game)
    choice = await game.choose(side, "target", offers, rule="7.1", always_ask=True)
    if choice.verb is END:
        game[ENDED.of(side)] = True
    elif choice.verb is PLAY:
        await titles.play(game, side, choice.argument)
    elif choice.verb is THREATEN:
        await _threaten(game, side, choice.hex)
    else:
        await _declare(game, side, choice.hex)
    return True


attack = stock.attack
"""The step. Its override asks each ally in turn, and fights a battle over several steps."""
