"""Completing a side's view into a whole game, for `View.sample`.

Everything here works on a table from which the other side's secrets have been wiped.
"""

from random import Random

from hexwar_core.api import DESTROYED, HIDDEN, OUT, Hex, HexSet, Verb, narrow, stock

from .artillery import beaten_zone, is_in_action
from .components import Game, entry_turn, taking_part
from .contact import AMBUSHED, FOES, draw_in, reactions, set_reactions
from .counters import (
    ABOARD,
    BRITISH,
    BROKEN_DOWN,
    DIRECTIONS,
    EMPLACED,
    FACING,
    HAS_FIRED,
    IMMOBILISED,
    MOVED,
    PINNED,
    SQUAD,
    Piece,
    is_crew,
    is_vehicle,
)
from .fire import ORDERS, declarations, note_targets
from .gunnery import BOMBARD, MISSIONS, REGISTERED, ROUNDS, WATCHES, able_to_fire
from .hammada import CROSSED, JOLTED, ROCKS, found, is_public
from .hearing import NOISES, OLD_NOISES
from .legs import open_hexes
from .movement import DICE, FINISHED
from .react import choices
from .sight import enemies, in_sight, is_seen, seen_by
from .sightings import GLIMPSED, LAST_SEEN, OUT_OF_SIGHT, UNSEEN, on_table, reporters, unseen
from .storm import FIRST_MOVER, clock, move_cap, storm
from .transport import CARGO, cargo, party, stow
from .victory import TAKEN, can_hold

_PHASES = ("Briefing", "Set-up", "Weather", "Plotting", "Movement", "Fire orders")
_MISHAP = 0.03
"""The chance that a hidden unit is guessed to be pinned, or to have broken down."""
_PLOTS = 0.3
_HEXES_TO_A_PATCH, _PATCH_RADIUS = 300, 2
_SEXTANT = 30
"""The spread of a sextant to either side, in degrees."""


def guess_all(game: Game, side: str, rng: Random) -> None:
    enemy, hidden = game.opponent(side), game.in_box(HIDDEN)
    game.mark(hidden, UNSEEN.of(side))
    _guess_hammada(game, side, rng)
    for unit in game.marked(OUT_OF_SIGHT.of(side)) - game.marked(IMMOBILISED):
        game.mark(unit, EMPLACED if is_crew(unit) else BROKEN_DOWN)
    for unit in hidden:
        game.put(
            unit, stock.ARRIVING if game.scenario.is_from_file and entry_turn(game, unit) else OUT
        )
    if game.options.fog.enabled:
        game.mark([unit for unit in taking_part(game) if unit.side == side], UNSEEN.of(enemy))
        game.mark(game.units(side) | game.in_box(DESTROYED), UNSEEN.of(enemy), False)
    pool = [unit for unit in hidden if unit in taking_part(game) and _has_come(game, unit)]
    rng.shuffle(pool)
    _pair_loads(game, enemy, pool)
    foe = _place_foe(game, side, pool, rng)
    _scatter(game, side, pool, rng)
    _guess_knowledge(game, side)
    _guess_orders(game, enemy, rng)
    if foe is not None:
        _guess_reaction(game, side, foe, rng)


def _is_past(game: Game, phase: str, side: str, first: str) -> bool:
    """Whether a side has had its part of a phase that `first` plays first."""
    if game.phase == phase:
        return side == first != game.side
    return game.phase not in _PHASES[: _PHASES.index(phase)]


def _has_come(game: Game, unit: Piece) -> bool:
    if not (arrives := entry_turn(game, unit)):
        return _is_past(game, "Set-up", unit.side, stock.set_up_order(game)[0])
    moved = _is_past(game, "Movement", unit.side, game[FIRST_MOVER])
    moving = game.phase == "Movement" and game.side == unit.side
    return arrives < game.turn + (moved or moving)


def _guess_hammada(game: Game, side: str, rng: Random) -> None:
    """Patches round the hexes found, and others anywhere. The referee's chart is not read."""
    rocks, hard_pan = found(game, side), game.charts.hard_pan
    if is_public(game) and rocks:
        game.mark(rocks, ROCKS.of(game.opponent(side)))
    else:
        clear = game.marked(CROSSED.of(side)) - rocks
        centres = [*rocks, *rng.sample(list(hard_pan), len(hard_pan) // _HEXES_TO_A_PATCH)]
        rocks |= (game.board.within(game.board.set(centres), _PATCH_RADIUS) & hard_pan) - clear
    game.mark(rocks, ROCKS)


def _set_down(game: Game, unit: Piece, hex: Hex, rng: Random) -> None:
    for each in party(game, unit):
        game.put(each, hex)
    FACING.turn(game, unit, None if unit.kind == SQUAD else rng.randrange(6))
    game.mark(unit, EMPLACED, is_crew(unit))


def _room(game: Game, unit: Piece, hexes: HexSet) -> HexSet:
    return open_hexes(game, unit, hexes) - game.enemy_hexes(unit.side)


def _pair_loads(game: Game, enemy: str, pool: list[Piece]) -> None:
    """Find a truck for each passenger on the table: one in its hex, or else a hidden one."""
    for unit in game.units(enemy) & game.marked(ABOARD):
        trucks = [
            u for u in (*game.stack(game.hex(unit)), *pool) if u.carrier and not cargo(game, u)
        ]
        if trucks:
            game[CARGO.of(trucks[0])] = unit
            if trucks[0] in pool:
                pool.remove(trucks[0])
                game.put(trucks[0], game.hex(unit))


def _place_foe(game: Game, side: str, pool: list[Piece], rng: Random) -> Piece | None:
    """The enemy that the side's units are reacting to: of the type and at the ranges glimpsed."""
    mine = reactions(game, side)
    if not mine:
        return None
    if isinstance(foe := mine[0].enemy, Piece):
        return foe
    spare = [*pool, *(unseen(game, side) - game.units() - game.in_box(DESTROYED))]
    # A truck that was guessed under a passenger may be the only one of its kind.
    unit = next(u for u in (*spare, *(game.units() & unseen(game, side))) if u.kind == foe)
    hexes = game.board.all
    for reaction in mine:
        start = game.hex(reaction.unit)
        hexes &= in_sight(game, start, game.board.ring(start, reaction.range))
    if unit in pool:
        pool.remove(unit)
    _set_down(game, unit, rng.choice(list(narrow(hexes, _room(game, unit, hexes)))), rng)
    game.mark(
        unit, HAS_FIRED, mine[0].range > game.charts.numbers.concealed_beyond and is_crew(unit)
    )
    return unit


def _likely_area(game: Game, unit: Piece, side: str) -> HexSet:
    speed = min(unit.points, move_cap(game))
    for seen, hex, turn in game[LAST_SEEN.of(side)]:
        if seen is unit:
            return game.board.within(hex, speed * (game.turn - turn))
    moves = game.turn - max(entry_turn(game, unit), game.scenario.first_turn)
    moves += _is_past(game, "Movement", unit.side, game[FIRST_MOVER])
    return game.board.within(taking_part(game)[unit], speed * max(0, moves))


def _scatter(game: Game, side: str, pool: list[Piece], rng: Random) -> None:
    """Put the other hidden units where the side cannot see, some of them where it heard engines."""
    watched = close = game.board.none
    for hex in game.hexes_of(reporters(game, side)):
        watched |= in_sight(game, hex, game.board.all - watched)
        close |= game.charts.survey.circle(hex, game.charts.numbers.concealed_beyond)
    noises = [n for n in game[NOISES.of(side)] or game[OLD_NOISES.of(side)] if game.on_map(n[0])]
    sources = list({way: unit for unit, way in noises}.items())
    for unit in sorted(pool, key=is_crew):
        trucks = (u for u in game.units() & unseen(game, side) if u.id == unit.rides_in)
        if (truck := next(trucks, None)) and not cargo(game, truck):
            stow(game, truck, unit)
            continue
        cover = game.board.all - (watched & close if is_crew(unit) else watched)
        hexes = narrow(_room(game, unit, cover), _likely_area(game, unit, side))
        if is_vehicle(unit) and sources:
            hexes = narrow(hexes, _earshot(game, *sources.pop()))
        if not hexes:
            game.put(unit, DESTROYED, 0)
            continue
        _set_down(game, unit, hexes[rng.randrange(len(hexes))], rng)
        game.mark(unit, PINNED, clock(game) > 0 and rng.random() < _MISHAP)
        game.mark(unit, BROKEN_DOWN, is_vehicle(unit) and game.turn > 1 and rng.random() < _MISHAP)


def _earshot(game: Game, way: str, listener: Piece) -> HexSet:
    start, in_arc = game.hex(listener), game.charts.compass.in_arc
    near = game.charts.survey.circle(start, storm(game).hearing) - game.board.set([start])
    return game.board.set(h for h in near if in_arc(start, DIRECTIONS.index(way), h, _SEXTANT))


def _guess_knowledge(game: Game, side: str) -> None:
    """The enemy knows what it sees now. The town is held as the side believes or has guessed."""
    enemy = game.opponent(side)
    if game.options.fog.enabled:
        able, waiting = reporters(game, enemy), game.phase in _PHASES[:2]
        unnoticed = [u for u in game.units(side) if waiting or not is_seen(game, u, able)]
        game.mark(unnoticed, UNSEEN.of(enemy))
        game[GLIMPSED] = bool(on_table(game, side))
    game.mark(game.marked(TAKEN.of(side)), TAKEN)
    for unit in game.units_in(game.charts.town) - game.marked(ABOARD):
        if can_hold(unit):
            game.mark(game.hex(unit), TAKEN, unit.side == BRITISH)
    game.mark(game.marked(TAKEN), TAKEN.of(enemy))


def _guess_orders(game: Game, enemy: str, rng: Random) -> None:
    first = game.sides[0]
    for gun in [unit for unit in taking_part(game) if unit.side == enemy and unit.artillery]:
        dice = range(2 * game.options.boxes_per_gun * (game.phase != _PHASES[0]))
        game[ROUNDS.of(gun)] = sum(rng.randint(1, 6) for _ in dice)
    if game.phase == "Movement" and game.side == enemy:
        game.mark(game.marked(MOVED) & game.units(enemy), FINISHED.of(enemy))
    ready = able_to_fire(game, game.units(enemy))
    for unit in ready - game.marked(MOVED) if _is_past(game, "Plotting", enemy, first) else ():
        if rng.random() < _PLOTS:
            game[WATCHES.of(enemy)] += ((unit, rng.choice(DIRECTIONS)),)
    if game.phase == "Fire orders" and game.side == enemy:
        note_targets(game)
    for unit in ready if _is_past(game, "Fire orders", enemy, first) else ():
        offers = [
            o for o in declarations(game, unit) if o and not isinstance(o, Verb) and o.arguments
        ]
        if offers:
            verb, targets = rng.choice(offers)
            game[ORDERS.of(enemy)] += ((unit, verb.name, rng.choice(list(targets))),)
        elif is_in_action(game, unit) and game.turn > game.scenario.first_turn:
            _guess_mission(game, unit, rng)


def _guess_mission(game: Game, gun: Piece, rng: Random) -> None:
    if targets := list(game.enemy_hexes(gun.side)):
        game[REGISTERED.of(gun)] = aim = rng.choice(targets)
        if aim in beaten_zone(game, gun):
            game[MISSIONS.of(gun.side)] += ((gun, BOMBARD.name, aim),)


def _guess_reaction(game: Game, side: str, foe: Piece, rng: Random) -> None:
    """The foe reacts too if it sees a reacting unit. The phasing side has chosen first."""
    game[FOES] = ((side, foe),)
    game[AMBUSHED] = foe if game.side == foe.side else None
    mine = reactions(game, side)
    if seen := seen_by(game, foe, game.group(reaction.unit for reaction in mine)):
        draw_in(game, [foe], seen[0])
        if game.side == foe.side or all(reaction.choice for reaction in mine):
            choice = rng.choice(choices(game, foe, seen[0])).name
            set_reactions(game, foe.side, [reactions(game, foe.side)[0]._replace(choice=choice)])


def keep_waiting(game: Game, side: str, asked: str, rng: Random) -> None:
    """Give the enemy a reason to be asked, or the referee one to roll, out of turn."""
    enemy = game.opponent(side)
    others, own = list(enemies(game, side)), list(enemies(game, enemy))
    if asked == DICE:
        game[JOLTED.of(enemy)] = rng.choice([u for u in others if is_vehicle(u)] or own)
    elif theirs := reactions(game, enemy):
        set_reactions(game, enemy, [reaction._replace(choice="") for reaction in theirs])
    elif others and own:
        pairs = [(u, seen) for u in others for seen in seen_by(game, u, game.group(own))]
        watcher, target = rng.choice(pairs or [(rng.choice(others), rng.choice(own))])
        draw_in(game, [watcher], target)
