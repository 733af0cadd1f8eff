"""The combat phase: who attacks whom, and the roll."""

from collections.abc import Sequence
from dataclasses import replace

from hexwar_core.engine import events
from hexwar_core.engine.actions import Offers
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import HexMarker, Marker, UnitSet, Var
from hexwar_core.engine.rules import is_changed, rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import DONE, END, JOIN, RESOLVE, TARGET
from hexwar_core.gamefile.aftermath import apply_result
from hexwar_core.gamefile.components import Combat, Counter, Game
from hexwar_core.gamefile.contacts import Contacts
from hexwar_core.gamefile.ground import own_units
from hexwar_core.gamefile.odds import (
    DEFENDED,
    assess,
    attack_strength,
    defence_strength,
    ground_between,
    support_strength,
)
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.outcomes import Outcome

COMMITTED = Marker("committed", until="phase")
_ATTACKED = HexMarker("attacked", until="phase")
_Declaration = tuple[tuple[Hex, ...], tuple[Counter, ...], tuple[Counter, ...]]
_DECLARED: Var[tuple[_Declaration, ...]] = Var("declared", (), until="phase")

_DECLARES = EventType("declared", "{units} will attack {hexes}")
_LAPSED = EventType("lapsed", "The attack on {hexes} lapses: the two sides no longer touch")
_ATTACKS = EventType(
    "attacked",
    "{units} {units:attacks|attack} {defenders} in {hexes}: {attack} to {defence}, {base}",
)
_COUNTS = EventType("counted", "{unit} counts as {strength}, not {printed}", 2)
_SUPPORTS = EventType("supported", "{strength} of the {force} is support from {units}", 2)
_SHIFTED = EventType("shifted", "{shifts}: {column}", 2)
_READ = EventType("result", "roll {roll}{modifiers} at {column}: {result}", 2)


@rule("combat.contact", "A unit may attack an adjacent hex, unless terrain forbids it")
def may_attack(game: Game, unit: Counter, target: Hex) -> bool:
    """Whether a unit may attack a hex beside it."""
    origin = game.hex(unit)
    if not all(terrain.attack for terrain in ground_between(game, origin, target)):
        return False
    crosses = game.charts.mobility[unit.type, ()].connects(origin, target)
    feature = game.board.hexside(origin, target)
    walled = feature is not None and game.charts.terrain[feature].move is None and not crosses
    return unit.attack[game.steps(unit) - 1] > 0 and not walled


@rule(
    "combat.compulsory",
    "In compulsory combat every unit in contact attacks, and every hex in contact is attacked",
    ruling="Terrain that keeps zones of control out leaves the attack from it optional.",
)
def must_attack(game: Game, unit: Counter, target: Hex) -> bool:
    """Whether this contact binds the unit to attack some hex, and the hex to be attacked."""
    compulsory = game.options.combat.mode == "compulsory"
    return compulsory and game.charts.zoc_reach.connects(target, game.hex(unit))


def open_targets(game: Game) -> HexSet:
    hexes = game.board.all.only(game.enemy_hexes(game.side), "combat", "holds no enemy unit")
    hexes = hexes.unless(game.marked(_ATTACKED), "combat", "has already been attacked")
    fresh = game.hexes_of(game.units() - game.marked(DEFENDED))
    return hexes.only(fresh, "combat", "holds only units that have been attacked")


def _ready(game: Game) -> UnitSet[Counter]:
    return own_units(game, "combat").unless(game.marked(COMMITTED), "combat", "has already fought")


def _has_duties(game: Game) -> bool:
    return game.options.combat.mode == "compulsory" or is_changed(game, must_attack)


def contacts(game: Game, near: HexSet | None = None) -> Contacts[Counter, Hex]:
    """The attacks left to make: all, or those of the units beside `near`.

    A duty stays even when the contact that set it is used up.
    """
    ready, targets, enemy = _ready(game), open_targets(game), game.enemy_hexes(game.side)
    edges, bound_units, bound_hexes = {}, set(), set()
    front = game.board.within(enemy if near is None else near, 1)
    for unit in own_units(game, "combat") & game.units_in(front):
        hexes = [h for h in game.hex(unit).neighbours if h in enemy and may_attack(game, unit, h)]
        binding = [hex for hex in hexes if must_attack(game, unit, hex)]
        bound_hexes.update(binding)
        if unit in ready and (left := frozenset(hex for hex in hexes if hex in targets)):
            edges[unit] = left
            bound_units.update([unit] if binding else [])
    in_reach = frozenset(hex for hexes in edges.values() for hex in hexes)
    return Contacts(edges, frozenset(bound_units), in_reach & bound_hexes)


def _may_lack_attack(unit: Counter) -> bool:
    return not all(unit.attack)


def _first_targets(game: Game) -> HexSet:
    """Where no duty binds, the stock rule needs asking only about odd units and odd ground."""
    board, ready = game.board, _ready(game)
    doubtful = (game.such_that(_may_lack_attack) | game.units_in(game.charts.awkward)) & ready
    hexes, near = open_targets(game), board.within(game.hexes_of(ready - doubtful), 1)
    for unit in doubtful & game.units_in(board.within(hexes - near, 1)) if doubtful else ():
        around = game.hex(unit).neighbours
        near |= board.set(hex for hex in around if hex in hexes and may_attack(game, unit, hex))
    return hexes.only(near, "combat.contact", "touches no unit that can attack it")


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
    hexes = open_targets(game).unless(game.board.set(chosen), "combat", "is already a target")
    reason = "does not touch every attacker" if chosen else "touches no unit that can attack it"
    hexes = hexes.only(game.board.set(near), "combat.contact", reason)
    fine = game.board.set(hex for hex in hexes if graph.can_finish([*chosen, hex], units))
    return hexes.only(fine, "combat.compulsory", "would leave a compulsory attack impossible")


async def _muster(game: Game, first: Hex) -> _Declaration:
    """The targets, attackers and supporters of one combat, chosen one at a time."""
    mode, targets = game.options.combat.mode, [first]
    several = mode == "compulsory" or game.charts.settings.combat.several_defenders
    attackers: list[Counter] = []
    guns: list[Counter] = []

    def offers() -> Offers:
        graph = contacts(game, None if _has_duties(game) else game.board.set(targets))
        beside, ranged = game.group(graph.beside(targets)), supporters(game, game.side, targets)
        units = _ready(game).unless(game.group(attackers + guns), "combat", "has already joined")
        units = units.only(beside | ranged, "combat.contact", "cannot attack every target")
        needed = [u for u in units & beside if not graph.can_finish(targets, [*attackers, u])]
        units = units.unless(game.group(needed), "combat.compulsory", "must attack another hex")
        finish = RESOLVE if mode == "optional" else DONE
        return [
            JOIN.among(units),
            TARGET.among(_targets(game, graph, targets, attackers)) if several else None,
            finish if graph.is_complete(targets, attackers) else None,
        ]

    while True:
        choice = await game.choose(
            game.side,
            "attackers",
            offers,
            rule="combat.compulsory" if mode == "compulsory" else "combat",
            targets=tuple(targets),
            attackers=tuple(attackers),
            supporters=tuple(guns),
        )
        if choice.verb is TARGET:
            targets.append(choice.hex)
        elif choice.verb is JOIN:
            adjacent = game.hex(choice.argument) in first.neighbours
            (attackers if adjacent else guns).append(choice.argument)
        else:
            return tuple(targets), tuple(attackers), tuple(guns)


@step_id("attack")
@rule("combat", "Each unit may attack once in a phase, and each hex may be attacked once")
async def attack(game: Game) -> bool:
    """A step to `Repeat`. It fights one combat, or declares it if combat is not optional."""
    mode = game.options.combat.mode

    def offers() -> Offers:
        if not _has_duties(game) and not is_changed(game, may_attack):
            return [TARGET.among(_first_targets(game)), END]
        graph = contacts(game)
        bound = graph.bound_units or graph.bound_hexes
        return [TARGET.among(_targets(game, graph, (), ())), None if bound else END]

    cited = "combat.compulsory" if mode == "compulsory" else "combat"
    choice = await game.choose(game.side, "target", offers, rule=cited, always_ask=True)
    if choice.verb is END:
        return False
    targets, attackers, guns = await _muster(game, choice.hex)
    game.mark(attackers + guns, COMMITTED)
    game.mark(targets, _ATTACKED)
    if mode == "optional":
        await fight(game, combat_for(game, targets, attackers, guns))
    else:
        game[_DECLARED] += ((targets, attackers, guns),)
        cited = "combat.declared" if mode == "declared" else cited
        game.emit(_DECLARES, cited, units=attackers, hexes=targets)
    return True


def combat_for(
    game: Game, targets: Sequence[Hex], attackers: Sequence[Counter], guns: Sequence[Counter] = ()
) -> Combat:
    defenders = tuple(unit for hex in targets for unit in game.stack(hex))
    return Combat(tuple(targets), tuple(attackers), defenders, tuple(guns))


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
        for unit in filter(game.on_map, units)
        if all(hex in game.hex(unit).neighbours and may_attack(game, unit, hex) for hex in targets)
    ]
    if targets and attackers:
        await fight(game, combat_for(game, targets, attackers, list(filter(game.on_map, guns))))
    else:
        game.emit(_LAPSED, "combat.declared", hexes=hexes)
    return True


async def _with_defensive_support(game: Game, combat: Combat) -> Combat:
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


def _tell_strengths(game: Game, combat: Combat) -> None:
    """Account for totals that are not the sum of the counters in contact."""
    for force, units, counted in (
        ("attack", combat.attackers, attack_strength),
        ("defence", combat.defenders, defence_strength),
    ):
        for unit in units:
            printed = getattr(unit, force)[game.steps(unit) - 1]
            if (strength := counted(game, unit, combat)) != printed:
                game.emit(_COUNTS, f"combat.{force}", unit=unit, strength=strength, printed=printed)
        side = units[0].side
        if guns := tuple(unit for unit in combat.supporters if unit.side == side):
            lent = sum(support_strength(game, unit, combat) for unit in guns)
            game.emit(
                _SUPPORTS, "combat.support", units=guns, side=side, strength=lent, force=force
            )


@rule("combat.roll", "The dice and the column give the result")
async def roll_result(game: Game, combat: Combat) -> Outcome:
    """Work out the odds, roll, tell of it, and return the table's cell."""
    odds = assess(game, combat)
    how = await game.charts.table.resolve(
        game,
        odds.column,
        "combat",
        min(combat.targets),
        shifts=odds.shifts,
        modifiers=odds.modifiers,
    )
    sides = {"units": combat.attackers, "defenders": combat.defenders, "hexes": combat.targets}
    totals = {"attack": odds.attack, "defence": odds.defence, "base": how.base}
    game.emit(_ATTACKS, "combat", seen_by=None, **sides, **totals)
    _tell_strengths(game, combat)
    if how.shifts:
        game.emit(_SHIFTED, None, shifts=", ".join(map(str, how.shifts)), column=how.column)
    added = "".join(f", {modifier}" for modifier in how.modifiers)
    game.emit(
        _READ,
        "combat.roll",
        roll=how.roll,
        modifiers=added,
        column=how.column,
        result=how.result.code,
    )
    return how.result


@rule("combat.fight", "A combat is supported, rolled and applied")
async def fight(game: Game, combat: Combat) -> None:
    """One whole combat. Wrap it to do something before or after."""
    side = combat.attackers[0].side
    before = [(game.hex(unit), game.steps(unit)) for unit in combat.defenders]
    combat = await _with_defensive_support(game, combat)
    outcome = await roll_result(game, combat)
    game.mark(combat.defenders, DEFENDED)
    await apply_result(game, combat, outcome)
    success = before != [(game.where(unit), game.steps(unit)) for unit in combat.defenders]
    game.emit(events.FOUGHT, "combat.fight", side=side, hex=combat.targets[0], success=success)
