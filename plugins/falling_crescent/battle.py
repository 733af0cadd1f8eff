"""7.4: a declared attack, stage by stage: cards and machine guns, artillery, and the roll.

Each stage is a step of its own, and shows face-down units only as it ends. So whatever a stage
depends on was in plain sight when it began.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from hexwar_core.api import (
    DONE,
    FOUGHT,
    JOIN,
    TARGET,
    EventType,
    HexMarker,
    HexSet,
    Marker,
    Modifier,
    Offers,
    Points,
    Resolution,
    ResultsTable,
    Var,
    cite,
    is_borrowed,
    override,
    rule,
    stock,
)

from .cards import (
    PLAY,
    chart_modifiers,
    has_cards,
    held,
    holder,
    offer_title,
    play_title,
    roll_on,
    roll_with_cards,
    serves,
    told,
)
from .casualties import remove_dummy
from .components import Game, Units
from .counters import ATTACKED, BRITISH, DISRUPTED, ENTRAINED, PANICKED, TURKISH, Counter
from .fog import pick_victim, show, turn_down, unseen
from .leaders import eliminate_if_alone
from .odds import DEFENDED, FIRED_MG, Battle, is_on_table
from .reinforcements import ARABS_REFUSE
from .retreats import break_off
from .scenarios import not_yet_at_war
from .supply import STORES
from .tables import CAVALRY, INFANTRY
from .units import disordered, disrupt, enemy, guns, troops
from .zones import touches

ODDS = EventType("odds", "{attack} to {defence}{column:colon}{table}", 2)
CALLED_OFF = EventType("called_off", "{why}, and there is no battle", 2)

_BATTLE: Var[tuple[Any, ...]] = Var("battle", (), "phase")
STAGE = Var("stage", 0, "phase")
"""The number of the stage that comes next, from 1, or 0 between battles."""

FIRE = EventType("suppression", "{units} {units:fires|fire} on {hex}, {roll}: {result}", 2)
MELT_AWAY = "Melt Away"

SUPPORT = EventType("support", "{units} {units:supports|support} the {what}", 2)

THREATENED = HexMarker("threatened", "phase")
_FIRED = Marker("fired", "phase")
_LONG_RANGE = {"Fire Control": False, "Naval Support": True, "Some Fire Control": False}
"""Each card that extends the range, and whether it does so for ships."""


def current(game: Game) -> Battle:
    targets, attackers, defenders, barrage, support, titles, table = game[_BATTLE]
    return Battle(targets, attackers, defenders, barrage + support, titles, table)


def _keep(game: Game, battle: Battle) -> None:
    forces = battle.attackers, battle.defenders, battle.barrage, battle.support
    game[_BATTLE] = (battle.targets, *forces, battle.titles, battle.table)


def begin(game: Game, battle: Battle) -> None:
    _keep(game, battle)
    game[STAGE] = 1


def _finish(game: Game) -> None:
    battle = current(game)
    game.mark(stock.survivors(game, battle.defenders), DEFENDED)
    game[_BATTLE], game[STAGE] = (), 0
    turn_down(game)


async def _walk_over(game: Game, why: str, cited: str) -> None:
    battle = current(game)
    game.emit(CALLED_OFF, cited, why=why)
    game.emit(FOUGHT, cited, side=battle.side, hex=battle.target, success=True)
    empty = stock.emptied(game, battle.side, game.board.set(battle.targets))
    stood = {unit: game.hex(unit) for unit in battle.attackers}
    await stock.advance_into(game, battle, battle.attackers, empty)
    await break_off(game, battle, stood)
    _finish(game)


async def _unmask(game: Game) -> None:
    """Remove the dummies that have been shown, and leaders who were caught alone."""
    battle = current(game)
    hexes = game.board.set([*battle.targets, *map(game.hex, battle.attackers)])
    for unit in filter(Counter.is_dummy, game.units_in(hexes)):
        remove_dummy(game, unit)
    for hex in battle.targets:
        await eliminate_if_alone(game, hex)
    _keep(game, replace(battle, defenders=tuple(stock.survivors(game, battle.defenders))))
    if not current(game).defenders:
        await _walk_over(game, "nobody is left to defend", "7.4")


@rule(
    "7.4",
    "Before the roll, machine guns with the right card may disrupt a unit in an adjacent hex",
    ruling="The owner picks the unit; see `firer_picks`. Only guns that the enemy can see fire.",
)
async def _silence(game: Game, battle: Battle, title: str) -> None:
    crews, hexes = _field_of_fire(game, battle, title)
    side = crews[0].side
    choice = await game.choose(side, "suppress", lambda: [TARGET.among(hexes)], rule="7.4")
    hex = choice.hex
    crews = [crew for crew in crews if touches(game, crew, troops(game, hex))]
    cover = chart_modifiers(game, "suppression", {"cover": hex in game.charts.land.shelter})
    outcome = await roll_on(
        game, "suppression", hex, crews if crews[0].army == game.side else (),
        strength=len(crews), modifiers=cover,
    )  # fmt: skip
    game.mark(crews, FIRED_MG)
    result = "a hit" if outcome.result == "D" else "no effect"
    game.emit(FIRE, "7.4", units=tuple(crews), hex=hex, roll=told(outcome), result=result)
    exposed = [
        u for u in troops(game, hex) if not game.has(u, DISRUPTED) and not u.is_von_sanders()
    ]
    if outcome.result == "D" and exposed:
        chooser = side if game.options.firer_picks else stock.owner(game, exposed)
        disrupt(game, [await pick_victim(game, chooser, exposed, "7.4")], "7.4")


def _field_of_fire(game: Game, battle: Battle, title: str) -> tuple[list[Counter], HexSet]:
    """The guns at the battle that a card serves, in it or not, and the enemy hexes they touch."""
    foes = battle.attackers if title == "Hot Fire" else battle.defenders
    near = game.units_in(game.board.within(game.board.set(battle.targets), 1))
    near -= game.marked(PANICKED) | unseen(game, foes[0].side) | not_yet_at_war(game, BRITISH)
    crews = [unit for unit in near if unit.is_machine_gun() and serves(game, title, [unit])]
    touched = (foe for foe in foes if any(touches(game, crew, [foe]) for crew in crews))
    return crews, game.hexes_of(game.group(touched))


def _opening_titles(game: Game, battle: Battle, army: str) -> list[str]:
    """The titles that an army could use now, as far as its enemy can see."""
    if army == battle.attackers[0].army:
        foot = [unit for unit in battle.attackers if unit.type == "infantry"]
        able = {
            "Cover Fire": bool(_field_of_fire(game, battle, "Cover Fire")[1]),
            "Roof Overhead": bool(_field_of_fire(game, battle, "Roof Overhead")[1]),
            "Armenian Legion": serves(game, "Armenian Legion", foot),
            "Counterstroke": serves(game, "Counterstroke", foot),
        }
    else:
        steady = [unit for unit in battle.defenders if not game.has(unit, PANICKED)]
        hexes = game.charts.card_numbers.melt_away_hexes
        able = {
            "Hot Fire": army == TURKISH and bool(_field_of_fire(game, battle, "Hot Fire")[1]),
            "Rearguard": serves(game, "Rearguard", steady),
            "Hidden Stores": serves(game, "Hidden Stores", battle.defenders),
            "Melt Away": all(
                u.is_arab() and stock.has_way(game, stock.retreat_of(game, [u], hexes))
                for u in battle.defenders
            ),
        }
    return [title for title, can in able.items() if can and title not in battle.titles]


async def _play(game: Game, battle: Battle, title: str) -> None:
    if title in ("Hot Fire", "Cover Fire", "Roof Overhead"):
        await _silence(game, battle, title)
    elif title == "Hidden Stores":
        turks = [unit for unit in battle.defenders if serves(game, title, [unit])]
        game.mark([unit for unit in turks if game.hex(unit) == game.hex(turks[0])], STORES)
    elif title == MELT_AWAY:
        for unit in battle.defenders:
            await stock.retreat(game, unit, game.charts.card_numbers.melt_away_hexes)


async def _open_with_cards(game: Game) -> None:
    """The attackers play their titles, and then the defenders."""
    battle = current(game)
    attacking = battle.attackers[0].army
    for side in (*game.team(attacking), *game.team(enemy(attacking))):
        while MELT_AWAY not in battle.titles:
            titles = _opening_titles(game, battle, TURKISH if side == TURKISH else BRITISH)
            titles = [t for t in titles if t in game.charts.cards and holder(game, t) == side]
            title = await offer_title(game, side, titles, "battle card")
            if title is None:
                break
            battle = replace(battle, titles=(*battle.titles, title))
            await _play(game, battle, title)
    _keep(game, battle)
    if MELT_AWAY in battle.titles:
        await _walk_over(game, "the Arabs melt away", "cards")


@rule(
    "7.4.7",
    "Artillery and ships in good order support a battle within two hexes, once in each phase",
    ruling=(
        "A gun that has been attacked, or whose hex an attack is declared on, gives no support. "
        "Horse artillery also only supports, and once in the British turn."
    ),
)
def guns_in_range(game: Game, battle: Battle, side: str, titles: Sequence[str]) -> Units:
    able = (guns(game) & game.units(side)) - disordered(game) - game.marked(_FIRED)
    able -= game.marked(DEFENDED) | game.marked(ENTRAINED) | game.group(battle.defenders)
    if side in game.team(game.side):
        able -= game.marked(ATTACKED) | not_yet_at_war(game, game.side)
    reach, targets = game.charts.numbers.artillery_range, battle.targets

    def can_fire(gun: Counter) -> bool:
        hex = game.hex(gun)
        if (distance := min(map(hex.distance, targets))) > reach + 1:
            return False
        longer = any(
            _LONG_RANGE.get(title) == gun.is_ship() and serves(game, title, [gun])
            for title in titles
        )
        if (hex in game.marked(THREATENED) and not gun.is_ship()) or _refuses(game, battle, gun):
            return False
        return distance <= reach + longer

    return game.group(filter(can_fire, able))


def _refuses(game: Game, battle: Battle, gun: Counter) -> bool:
    """Arab guns join no attack that Arabs may not make (12.1.3, 14.0)."""
    barred = game[ARABS_REFUSE] or any(map(Counter.is_von_sanders, battle.defenders))
    return gun.is_arab() and game.side == BRITISH and barred


def _support_offers(game: Game, side: str, battle: Battle, joined: Sequence[Counter]) -> Offers:
    able = guns_in_range(game, battle, side, battle.titles)
    longer = [
        title
        for title in held(game, side, list(_LONG_RANGE))
        if guns_in_range(game, battle, side, [*battle.titles, title]) != able
    ]
    able -= game.group(joined)
    declared = bool(able) and side == battle.attackers[0].side
    needed = declared and not is_on_table(game, replace(battle, supporters=tuple(joined)))
    return [None if needed else DONE, JOIN.among(able), PLAY.among(longer)]


def _might_support(game: Game, battle: Battle, side: str) -> bool:
    """Whether the enemy could think that a side has guns to bring to bear."""
    titles = tuple(_LONG_RANGE) if has_cards(game, side) else battle.titles
    hidden = unseen(game, game.opponent(side)) & game.units(side)
    near = game.board.within(
        game.board.set(battle.targets), game.charts.numbers.artillery_range + 1
    )
    return bool(game.hexes_of(hidden) & near or guns_in_range(game, battle, side, titles))


async def _commit_guns(game: Game, *, attacking: bool) -> None:
    battle, joined = current(game), list[Counter]()
    army = (battle.attackers if attacking else battle.defenders)[0].army
    for side in game.team(army):
        while _might_support(game, battle, side):
            offers = partial(_support_offers, game, side, battle, joined)
            choice = await game.choose(side, "support", offers, rule="7.4.7", always_ask=True)
            if choice.verb is DONE:
                break
            if choice.verb is JOIN:
                joined.append(choice.argument)
            else:
                play_title(game, choice.argument)
                battle = replace(battle, titles=(*battle.titles, choice.argument))
    if fire := tuple(joined):
        show(game, fire)
        game.mark(fire, _FIRED)
        game.mark([g for g in fire if attacking and g.type == "horse_artillery"], ATTACKED)
        game.emit(SUPPORT, "7.4.7", units=fire, what="attack" if attacking else "defence")
    _keep(game, replace(battle, supporters=battle.supporters + fire))


@rule("7.4.5", "Entrained units detrain to defend, and so are disrupted by any adverse result")
def _detrain(game: Game, battle: Battle) -> list[Counter]:
    units = [unit for unit in battle.defenders if game.has(unit, ENTRAINED)]
    game.mark(units, ENTRAINED, False)
    return units


@override(stock.commit_support)
async def play_table_cards(game: Game, combat: Battle) -> Battle:
    """Once the table is chosen, the British may add a card, and the defenders detrain."""
    _keep(game, combat := replace(combat, table=game[stock.TABLE] or INFANTRY))
    able = {
        "Hurricane Barrage": any(gun.nation == BRITISH for gun in combat.barrage),
        "Drawn Swords": combat.table == CAVALRY
        and any(unit.nation == BRITISH for unit in combat.attackers),
    }
    for title in [title for title, can in able.items() if can]:
        if await offer_title(game, BRITISH, [title], "battle card"):
            _keep(game, combat := replace(combat, titles=(*combat.titles, title)))
    return replace(combat, detrained=tuple(_detrain(game, combat)), is_fought=True)


@override(stock.announce)
def announce(game: Game, combat: Battle, attack: Points, defence: Points, odds: str) -> None:
    """The two forces were named when the attack was declared."""
    table = "" if is_borrowed(game, "combat") else f" on the {combat.table} table"
    cited = "8.3" if combat.table == CAVALRY else cite(game, stock.column)
    game.emit(ODDS, cited, attack=attack, defence=defence, column=odds, table=table)


@override(stock.roll_dice)
async def roll_dice(
    game: Game,
    table: ResultsTable[stock.Outcome],
    column: int,
    shifts: Sequence[Modifier],
    modifiers: Sequence[Modifier],
    combat: Battle | None,
) -> Resolution[stock.Outcome]:
    """Cards may be played on the roll, which a forecast leaves out."""
    if combat is None or not combat.is_fought:
        return await table.resolve(game, column, INFANTRY, shifts=shifts, modifiers=modifiers)
    served = [u for u in (*combat.attackers, *combat.barrage) if not game.has(u, PANICKED)]
    name, hex = combat.table, combat.target
    return await roll_with_cards(game, name, table, hex, served, column, shifts, modifiers)


async def fight(game: Game) -> None:
    await stock.fight(game, current(game))
    _finish(game)


_STAGES = (
    _unmask,
    _open_with_cards,
    partial(_commit_guns, attacking=True),
    partial(_commit_guns, attacking=False),
    fight,
)
"""Stored records hold a stage's place in this list."""


async def next_stage(game: Game) -> None:
    stage = _STAGES[game[STAGE] - 1]
    game[STAGE] += 1
    await stage(game)
