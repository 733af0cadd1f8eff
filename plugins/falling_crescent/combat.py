"""The three combat phases: declaring an attack, or pledging one."""

from collections.abc import Sequence
from functools import partial

from hexwar_core.api import (
    END,
    JOIN,
    RESOLVE,
    TARGET,
    EventType,
    Hex,
    Offers,
    Verb,
    override,
    rule,
    stock,
)

from . import battle, titles
from .artillery import THREATENED
from .attackers import PLEDGED, can_complete, is_strong_enough, joiners, may_resolve, targets
from .cards import PLAY
from .components import Game
from .counters import ATTACKED, Counter
from .fog import show, unseen
from .ground import lawrence_is_dead
from .movement import ENDED, acting_side, in_turn, interrupt
from .odds import Battle
from .units import guns

THREATEN = Verb("threaten", "hex")
ATTACKS = EventType("attacked", "{units} {units:attacks|attack} {defenders} in {hexes}")
DECLARED = EventType("declared", "{unit} is pledged to attack {hex}")

_TOO_WEAK = "would leave the attack below the table"
_keeps_a_pledge = partial(is_strong_enough, with_guns=False)
"""Guns do not count towards a pledge, since they may fire elsewhere first."""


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
        able = able.only(useful, "7.4.1", _TOO_WEAK)
    if joined:
        near = (
            stock.open_targets(game) & game.board.within(game.hex(joined[0]), 1)
        ) - game.board.set(hexes)
        more = game.board.set(h for h in near if all(stock.may_attack(game, u, h) for u in joined))
        weak = game.board.set(h for h in more if not can_complete(game, side, [*hexes, h], joined))
        more = more.unless(weak, "7.4.1", _TOO_WEAK)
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
    battle.begin(game, combat)


def _pledge_offers(game: Game, side: str, hex: Hex, joined: Sequence[Counter]) -> Offers:
    able = joiners(game, side, [hex], joined)
    useful = (u for u in able if can_complete(game, side, [hex], [*joined, u], _keeps_a_pledge))
    return [JOIN.among(able.only(game.group(useful), "7.4.1", _TOO_WEAK))]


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
    if game[battle.STAGE]:
        await battle.next_stage(game)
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
