"""The Combat segment. Declaring an attack, in secret, is one step, and resolving it the next."""

from dataclasses import replace

from hexwar_core.api import (
    DONE,
    END,
    FOUGHT,
    JOIN,
    LEAVE,
    SELECT,
    Action,
    EventType,
    Hex,
    HexMarker,
    HexSet,
    Offers,
    Var,
    cite,
    override,
    rule,
    step_id,
    stock,
)

from .charts import STAFF
from .components import Force, Game
from .counters import Counter, is_fleet
from .fog import ask, reveal
from .ground import FORTRESS, WORKS, danube_is_open, enemy_fortresses, over_the_danube, settle
from .morale import total
from .operations import gather_intelligence, intelligence_offers, pick_sponsor, spend, sponsors
from .reorganization import part
from .sieges import Attack, bombard, ready_guns, walls
from .supply import is_invested
from .totals import steady
from .verbs import BATTLE, BOMBARD, PLAY, PROBE, SPY, STACK

FIRED_FROM = HexMarker("fired_from", "phase", secret=True)
DECLARED: Var[tuple[Hex, tuple[Counter, ...], int, bool] | None] = Var("declared", None)
"""The target, the attackers, the draws of a bombardment or 0, and whether it is invested."""

OPENED_FIRE = EventType("bombardment", "{attackers} {attackers:bombards|bombard} {hex}")


@override(stock.open_targets)
def open_targets(game: Game) -> HexSet:
    """A hex may be attacked any number of times, and so may an empty fortress."""
    held = (game.enemy_hexes(game.side) | enemy_fortresses(game, game.side)) & game.charts.map.land
    return game.board.all.only(held, "base.battle", "holds no enemy that can be attacked")


def _next_to(game: Game, force: Force) -> HexSet:
    near = game.board.ring(game.hex(force[0]), 1)
    return stock.open_targets(game).only(near, "base.battle", "is not adjacent")


@override(stock.may_attack)
def may_attack(game: Game, unit: Counter, target: Hex) -> bool:
    """Any unit but a fleet may join a battle, even one of 0 CF."""
    is_cut_off = game.board.hexside(game.hex(unit), target) and not danube_is_open(game)
    return stock.touches(game, unit, target) and not is_fleet(unit) and not is_cut_off


@rule(
    "base.battle",
    "One hex attacks an adjacent one with some good-order CF, and each unit attacks once a turn",
)
def battle_targets(game: Game, force: Force) -> HexSet:
    hexes = _next_to(game, force)
    barred = game.board.set(h for h in hexes for u in force if not stock.may_attack(game, u, h))
    if any(map(is_fleet, force)):
        hexes = hexes.unless(barred, "36.3", "can only be bombarded by a fleet")
    if not total(game, steady(game, force)):
        hexes = hexes.unless(hexes, "base.battle", "cannot be attacked without good-order CF")
    if barred and not danube_is_open(game):
        across = barred & over_the_danube(game, game.hex(force[0]))
        hexes = hexes.unless(across, "base.danube", "lies over the Danube, which is not yet open")
    return hexes.unless(barred, cite(game, stock.may_attack), "cannot be attacked by all the force")


@rule(
    "base.guns",
    "Good-order artillery bombards an adjacent fortress or works, once from each hex",
    ruling="Only the artillery of the force fires, so the rest may still give battle.",
)
def bombardment_targets(game: Game, force: Force) -> HexSet:
    guns, hexes = ready_guns(game, force), _next_to(game, force)
    if not guns or game.hex(force[0]) in game.marked(FIRED_FROM.of(game.side)):
        return hexes.only(game.board.none, "base.guns", "has no fresh artillery to face here")
    if any(map(is_fleet, guns)):
        return hexes
    fortified = game.marked(FORTRESS) | game.marked(WORKS)
    return hexes.only(fortified, "base.guns", "has no fortification")


async def _muster(game: Game, force: list[Counter]) -> tuple[Action, Counter | None]:
    """Let units join and leave, each once, until a target is named. An HQ may staff the guns."""
    stack, settled, sponsor = game.stack(game.hex(force[0])), set[Counter](), None
    ready = stock.ready_units(game)

    def offers() -> Offers:
        shelling = bombardment_targets(game, force)
        if sponsor:
            return [BOMBARD.among(shelling)]
        free = [unit for unit in stack if unit in ready and unit not in settled]
        return [
            DONE,
            JOIN.among([unit for unit in free if unit not in force]),
            LEAVE.among([unit for unit in force if unit in free and len(force) > 1]),
            BATTLE.among(battle_targets(game, force)),
            BOMBARD.among(shelling),
            PLAY.among([STAFF] if shelling and sponsors(game, stack, STAFF) else []),
        ]

    while True:
        choice = await ask(game, game.side, "attack", offers, "14.2", force=tuple(force))
        if choice.verb is PLAY:
            sponsor = await pick_sponsor(game, stack, STAFF)
        elif choice.verb in (JOIN, LEAVE):
            (force.append if choice.verb is JOIN else force.remove)(choice.argument)
            settled.add(choice.argument)
        else:
            return choice, sponsor


async def _declare(game: Game) -> bool:
    side = game.side
    front = game.board.within(stock.open_targets(game), 1) & game.occupied(side)
    if not front:
        return False

    def offers() -> Offers:
        units = game.units_in(front) & stock.ready_units(game)
        troops = game.hexes_of(units - game.such_that(is_fleet))
        return [END, SELECT.among(units), STACK.among(troops), *intelligence_offers(game)]

    choice = await ask(game, side, "combat", offers, "14.2")
    if choice.verb in (SPY, PROBE):
        await gather_intelligence(game, choice)
    if choice.verb not in (SELECT, STACK):
        return choice.verb is not END
    force = [choice.argument]
    if choice.verb is STACK:
        ready = stock.ready_units(game)
        force = [unit for unit in game.stack(choice.hex) if unit in ready and not is_fleet(unit)]
    order, sponsor = await _muster(game, force)
    if order.verb is BOMBARD:
        force = ready_guns(game, force)
        game.mark(game.hex(force[0]), FIRED_FROM.of(side))
    game.mark(force, stock.COMMITTED)
    if sponsor:
        spend(game, sponsor, STAFF, "36.3-staff")
    if order.verb is not DONE:
        reveal(game, [*force, *game.stack(order.hex)])
        shots = (2 if sponsor else 1) if order.verb is BOMBARD else 0
        invested = is_invested(game, order.hex, game.opponent(side))
        game[DECLARED] = order.hex, tuple(force), shots, invested
    return True


@rule(
    "36.3-staff",
    "A Staff marker doubles the bombardment of a fleet or of siege artillery",
    provenance="rulebook",
)
async def open_fire(game: Game, attack: Attack, shots: int) -> None:
    before, hex = stock.standing(game, attack), attack.target
    game.emit(OPENED_FIRE, "14.2", attackers=attack.attackers, hex=attack.target)
    for _ in range(shots):
        if steady(game, stock.survivors(game, attack.attackers)) and (
            walls(game, hex) or any(game.where(u) == hex for u in attack.defenders)
        ):
            await bombard(game, attack)
    settle(game)
    success = stock.standing(game, attack) != before
    game.emit(FOUGHT, None, side=attack.side, hex=attack.target, success=success)


@step_id("combat")
async def combat(game: Game) -> bool:
    if (declared := game[DECLARED]) is None:
        return await _declare(game)
    target, force, shots, invested = declared
    origin = game.hex(force[0])
    present = (*game.stack(origin), *game.stack(target))
    attack = replace(stock.combat_for(game, [target], force), invested=invested)
    await (open_fire(game, attack, shots) if shots else stock.fight(game, attack))
    game[DECLARED] = None
    part(game, present)
    return True
