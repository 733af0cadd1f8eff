"""A game file's combat phase: terrain, guns at range, and declared and compulsory attacks."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.caching import cached
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import UnitSet, Var
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import DONE, END, JOIN, RESOLVE, TARGET
from hexwar_core.gamefile.components import Combat, Counter, Game
from hexwar_core.gamefile.contacts import Contacts
from hexwar_core.gamefile.ground import of_the_phase
from hexwar_core.gamefile.strengths import DEFENDED, ground_between
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import attacks, battle
from hexwar_core.rules.attacks import COMMITTED, combat_for
from hexwar_core.rules.combat import fight
from hexwar_core.rules.outcomes import Outcome
from hexwar_core.rules.parts import local_rule, override
from hexwar_core.rules.units import printed_attack, survivors

_Declaration = tuple[tuple[Hex, ...], tuple[Counter, ...], tuple[Counter, ...]]
_DECLARED: Var[tuple[_Declaration, ...]] = Var("declared", (), until="phase")

_DECLARES = EventType("declared", "{units} will attack {hexes}")
_LAPSED = EventType("lapsed", "The attack on {hexes} lapses: the two sides no longer touch")


@override(attacks.may_attack)
def may_attack(game: Game, unit: Counter, target: Hex) -> bool:
    origin = game.hex(unit)
    if target not in origin.neighbours or not printed_attack(game, unit):
        return False
    if not all(terrain.attack for terrain in ground_between(game, origin, target)):
        return False
    crosses = game.charts.mobility[unit.type, ()].connects(origin, target)
    feature = game.board.hexside(origin, target)
    return feature is None or game.charts.terrain[feature].move is not None or crosses


@rule(
    "combat.compulsory",
    "In compulsory combat every unit in contact attacks, and every hex in contact is attacked",
    ruling="Terrain that keeps zones of control out leaves the attack from it optional.",
)
def must_attack(game: Game, unit: Counter, target: Hex) -> bool:
    """Whether this contact binds the unit to attack some hex, and the hex to be attacked."""
    compulsory = game.options.combat.mode == "compulsory"
    return compulsory and game.charts.zoc_reach.connects(target, game.hex(unit))


@override(attacks.obligation)
def obligation(game: Game) -> str | None:
    return "combat.compulsory" if game.options.combat.mode == "compulsory" else None


@local_rule(attacks.open_targets)
def with_fresh_defenders(inner: Callable[[Game], HexSet], game: Game) -> HexSet:
    fresh = game.hexes_of(game.units() - game.marked(DEFENDED))
    return inner(game).only(fresh, "combat", "holds only units that have been attacked")


@local_rule(attacks.ready_units)
def within_the_phase(inner: Callable[[Game], UnitSet[Counter]], game: Game) -> UnitSet[Counter]:
    return of_the_phase(game, inner(game), "combat")


@cached
def _in_contact(game: Game, enemy: HexSet) -> list[tuple[Counter, list[Hex], list[Hex]]]:
    """Each unit near these enemies, with the hexes that it may attack and those that bind it."""
    far, found = attacks.attack_range(game), []
    front = game.units(game.side) & game.units_in(game.board.within(enemy, far))
    for unit in of_the_phase(game, front, "combat"):
        here = game.hex(unit)
        near = here.neighbours if far == 1 else game.board.within(here, far)
        hexes = [hex for hex in near if hex in enemy and attacks.may_attack(game, unit, hex)]
        found.append((unit, hexes, [hex for hex in hexes if must_attack(game, unit, hex)]))
    return found


def contacts(game: Game, targets: Sequence[Hex] = ()) -> Contacts[Counter, Hex]:
    """The attacks left to make. A duty stays even when the contact that set it is used up.

    If no attack is compulsory, a combat for some `targets` hangs only on the units near them.
    """
    enemy = game.enemy_hexes(game.side)
    if targets and not attacks.obligation(game):
        enemy &= game.board.within(targets[0], 2 * attacks.attack_range(game))
    ready, open_ = attacks.ready_units(game), attacks.open_targets(game)
    edges, bound_units, bound_hexes = {}, set(), set()
    for unit, hexes, binding in _in_contact(game, enemy):
        bound_hexes.update(binding)
        if unit in ready and (left := frozenset(hex for hex in hexes if hex in open_)):
            edges[unit] = left
            bound_units.update([unit] if binding else [])
    in_reach = frozenset(hex for hexes in edges.values() for hex in hexes)
    return Contacts(edges, frozenset(bound_units), in_reach & bound_hexes)


def _is_ranged(unit: Counter) -> bool:
    return unit.range > 1 and unit.support > 0


@rule("combat.range", "A ranged unit with no enemy beside it may support one combat in range")
def supporters(game: Game, side: str, targets: Sequence[Hex]) -> UnitSet[Counter]:
    """A side's units that could still support a combat for these hexes."""
    units = (game.units(side) & game.such_that(_is_ranged)) - game.marked(COMMITTED)
    if not units:
        return units
    engaged = game.board.within(game.enemy_hexes(side), 1) | game.board.set(targets)
    return game.group(
        unit
        for unit in units - game.marked(DEFENDED)
        if game.hex(unit) not in engaged
        and min(map(game.hex(unit).distance, targets)) <= unit.range
    )


def _targets(
    game: Game, graph: Contacts[Counter, Hex], chosen: Sequence[Hex], units: Sequence[Counter]
) -> HexSet:
    near = {hex for unit in graph.beside(chosen) for hex in graph.edges[unit]}
    for unit in units:
        near &= graph.edges[unit]
    hexes = attacks.open_targets(game).unless(
        game.board.set(chosen), "combat", "is already a target"
    )
    reason = (
        "does not touch every attacker"
        if chosen
        else "is not in reach and sight of a unit that can attack it"
    )
    hexes = hexes.only(game.board.set(near), "combat.contact", reason)
    fine = game.board.set(hex for hex in hexes if graph.can_finish([*chosen, hex], units))
    return hexes.only(fine, "combat.compulsory", "would leave a compulsory attack impossible")


@override(attacks.target_offers)
def target_offers(game: Game) -> Offers:
    if not attacks.obligation(game):
        return [TARGET.among(attacks.targets_in_contact(game)), END]
    graph = contacts(game)
    bound = graph.bound_units or graph.bound_hexes
    return [TARGET.among(_targets(game, graph, (), ())), None if bound else END]


@override(attacks.attacker_offers)
def attacker_offers(game: Game, combat: Combat) -> Offers:
    graph, targets, attackers = contacts(game, combat.targets), combat.targets, combat.attackers
    beside, ranged = game.group(graph.beside(targets)), supporters(game, game.side, targets)
    joined, mode = game.group(attackers + combat.supporters), game.options.combat.mode
    units = attacks.ready_units(game).unless(joined, "combat", "has already joined")
    units = units.only(beside | ranged, "combat.contact", "cannot attack every target")
    needed = [u for u in units & beside if not graph.can_finish(targets, [*attackers, u])]
    units = units.unless(game.group(needed), "combat.compulsory", "must attack another hex")
    several = mode == "compulsory" or game.charts.settings.combat.several_defenders
    finish = RESOLVE if mode == "optional" else DONE
    return [
        JOIN.among(units),
        TARGET.among(_targets(game, graph, targets, attackers)) if several else None,
        finish if graph.is_complete(targets, attackers) else None,
    ]


@override(attacks.joined_by)
def joined_by(game: Game, combat: Combat, unit: Counter) -> Combat:
    if attacks.may_attack(game, unit, combat.targets[0]):
        return replace(combat, attackers=(*combat.attackers, unit))
    return replace(combat, supporters=(*combat.supporters, unit))


@override(attacks.launch)
async def launch(game: Game, combat: Combat) -> None:
    if game.options.combat.mode == "optional":
        return await fight(game, combat)
    game[_DECLARED] += ((combat.targets, combat.attackers, combat.supporters),)
    cited = attacks.obligation(game) or "combat.declared"
    return game.emit(_DECLARES, cited, units=combat.attackers, hexes=combat.targets)


@step_id("resolve_declared")
@rule(
    "combat.declared",
    "Declared attacks are all fought, in the order that the attacker likes",
    ruling="A unit that an earlier result pushed out of contact drops out of its attack.",
)
async def resolve_declared(game: Game) -> bool:
    """A step to `Repeat`, after `attack`."""
    waiting = {declared[0][0]: declared for declared in game[_DECLARED]}
    if not waiting:
        return False
    choice = await game.choose(
        game.side,
        "next combat",
        lambda: [TARGET.among(game.board.set(waiting))],
        rule="combat.declared",
    )
    hexes, units, guns = waiting.pop(choice.hex)
    game[_DECLARED] = tuple(waiting.values())
    targets = [hex for hex in hexes if hex in game.enemy_hexes(game.side)]
    attackers = [
        unit
        for unit in survivors(game, units)
        if all(attacks.may_attack(game, unit, hex) for hex in targets)
    ]
    if targets and attackers:
        await fight(game, combat_for(game, targets, attackers, survivors(game, guns)))
    else:
        game.emit(_LAPSED, "combat.declared", hexes=hexes)
    return True


@override(battle.commit_support)
async def commit_support(game: Game, combat: Combat) -> Combat:
    side = combat.defenders[0].side
    while game.charts.settings.combat.defensive_support:
        choice = await game.choose(
            side,
            "support",
            lambda: [JOIN.among(supporters(game, side, combat.targets)), DONE],  # noqa: B023
            rule="combat.range",
            targets=combat.targets,
            attackers=combat.attackers,
            supporters=combat.supporters,
        )
        if choice.verb is DONE:
            break
        game.mark(choice.argument, COMMITTED)
        combat = replace(combat, supporters=(*combat.supporters, choice.argument))
    return combat


@override(battle.after_combat)
async def after_combat(game: Game, combat: Combat, outcome: Outcome) -> None:
    game.mark(survivors(game, combat.defenders), DEFENDED)
