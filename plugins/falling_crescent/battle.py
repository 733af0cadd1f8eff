"""7.4: a declared attack, stage by stage.

Each stage is a step of its own, and shows face-down units only as it ends. So whatever a stage
depends on was in plain sight when it began.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from hexwar_core.api import (
    DONE,
    FOUGHT,
    JOIN,
    TARGET,
    EventType,
    Hex,
    HexMarker,
    Marker,
    Modifier,
    Offers,
    Points,
    Var,
    Verb,
    rule,
)

from . import results
from .cards import (
    PLAY,
    has_cards,
    held,
    holder,
    offer_title,
    play_title,
    roll_on,
    serves,
)
from .cards import told as told_roll
from .casualties import eliminate, remove_dummy
from .components import CAVALRY, INFANTRY, Game, Units
from .counters import (
    ATTACKED,
    BRITISH,
    DISRUPTED,
    ENTRAINED,
    PANICKED,
    TURKISH,
    Counter,
    is_arab,
    is_dummy,
    is_machine_gun,
    is_ship,
    is_von_sanders,
)
from .fog import show, turn_down, unseen
from .ground import frozen
from .odds import (
    DEFENDED,
    FIRED_MG,
    INSPIRED,
    Battle,
    attack_total,
    cannot_attack_in_panic,
    column_shifts,
    defence_total,
    die_modifiers,
    leads,
    may_use_cavalry_table,
    odds_column,
    option_shift,
)
from .reinforcements import ARABS_REFUSE
from .retreats import advance, retreat, retreat_ways
from .supply import ATATURK, STORES
from .units import (
    disordered,
    disrupt,
    enemy,
    guns,
    is_preliminary,
    owner_of,
    pick,
    troops,
)

TABLE = Verb("table", (INFANTRY, CAVALRY))
FIRE = EventType("suppression", "{units} {units:fires|fire} on {hex}, {roll}: {result}", 2)
SUPPORT = EventType("support", "{units} {units:supports|support} the {what}", 2)
ODDS = EventType("odds", "{attack} to {defence}: {column} on the {table} table", 2)
MODIFIED = EventType("modified", "{what}: {modifiers}", 2)
RESULT = EventType("result", "roll {roll} at {column}: {result}", 2)
CALLED_OFF = EventType("called_off", "{why}, and there is no battle", 2)

_BATTLE: Var[tuple[Any, ...]] = Var("battle", (), "phase")
STAGE = Var("stage", 0, "phase")
THREATENED = HexMarker("threatened", "phase")
_FIRED = Marker("fired", "phase")
_LONG_RANGE = {"Fire Control": False, "Naval Support": True, "Some Fire Control": False}
"""Each card that extends the range, and whether it does so for ships."""


def current(game: Game) -> Battle:
    return Battle(*game[_BATTLE])


def _keep(game: Game, battle: Battle) -> None:
    game[_BATTLE] = tuple(battle)


def begin(game: Game, battle: Battle) -> None:
    _keep(game, battle)
    game[STAGE] = 1


def _finish(game: Game) -> None:
    battle = current(game)
    game.mark(results.alive(game, battle.defenders), DEFENDED)
    game[_BATTLE], game[STAGE] = (), 0
    turn_down(game)


def _call_off(game: Game, why: str, cited: str, *, success: bool) -> None:
    battle = current(game)
    game.emit(CALLED_OFF, cited, why=why)
    game.emit(FOUGHT, cited, side=battle.attackers[0].side, hex=battle.targets[0], success=success)


async def _walk_over(game: Game, why: str, cited: str) -> None:
    battle = current(game)
    _call_off(game, why, cited, success=True)
    empty = game.board.set(hex for hex in battle.targets if not troops(game, hex))
    await advance(game, battle.attackers, empty)
    _finish(game)


async def _unmask(game: Game) -> None:
    """Remove the dummies that have been shown, and leaders who were caught alone."""
    battle = current(game)
    hexes = game.board.set([*battle.targets, *map(game.hex, battle.attackers)])
    for unit in filter(is_dummy, game.units_in(hexes)):
        remove_dummy(game, unit)
    for hex in battle.targets:
        if all(map(leads, lone := troops(game, hex))):
            for unit in lone:
                eliminate(game, unit, "7.4.2")
    _keep(game, battle._replace(defenders=tuple(results.alive(game, battle.defenders))))
    if not current(game).defenders:
        await _walk_over(game, "nobody is left to defend", "7.4.2")


@rule(
    "7.4",
    "Before the roll, machine guns with the right card may disrupt a unit in an adjacent hex",
    ruling=(
        "The owner picks the unit; see `firer_picks`. A Turkish machine gun adds to the defence "
        "only if it has no other troops with it; see `mg_defends_unless_fired`."
    ),
)
async def _suppress(game: Game, crews: Sequence[Counter], hexes: Sequence[Hex]) -> None:
    side = crews[0].side
    choice = await game.choose(
        side, "suppress", lambda: [TARGET.among(game.board.set(hexes))], rule="7.4"
    )
    hex = choice.hex
    crews = [crew for crew in crews if game.hex(crew) in hex.neighbours]
    cover = hex.terrain in ("town", "mountain") or hex in game.charts.land.trenches
    outcome = await roll_on(
        game, "suppression", hex, crews if crews[0].army == game.side else (),
        strength=len(crews), modifiers=[Modifier(-cover, "cover", "7.4")],
    )  # fmt: skip
    game.mark(crews, FIRED_MG)
    result = "a hit" if outcome.result == "D" else "no effect"
    game.emit(FIRE, "7.4", units=tuple(crews), hex=hex, roll=told_roll(outcome), result=result)
    exposed = [u for u in troops(game, hex) if not game.has(u, DISRUPTED) and not is_von_sanders(u)]
    if outcome.result == "D" and exposed:
        chooser = side if game.options.firer_picks else owner_of(game, exposed)
        disrupt(game, [await pick(game, chooser, "victim", exposed, "7.4")], "7.4")


def _hot_fire(game: Game, battle: Battle) -> tuple[list[Counter], list[Hex]]:
    near = game.units_in(game.board.within(game.board.set(battle.targets), 1))
    crews = [u for u in near - game.marked(PANICKED) if is_machine_gun(u) and u.army == TURKISH]
    hexes = sorted(set(map(game.hex, battle.attackers)))
    return crews, [hex for hex in hexes if any(game.hex(crew) in hex.neighbours for crew in crews)]


def _crews(game: Game, battle: Battle, title: str) -> list[Counter]:
    return [u for u in battle.attackers if is_machine_gun(u) and serves(game, title, [u])]


def _opening_titles(game: Game, battle: Battle, army: str) -> list[str]:
    """The titles that an army could use now, as far as its enemy can see."""
    if army == battle.attackers[0].army:
        foot = [unit for unit in battle.attackers if unit.type == "infantry"]
        able = {
            "Cover Fire": bool(_crews(game, battle, "Cover Fire")),
            "Roof Overhead": bool(_crews(game, battle, "Roof Overhead")),
            "Armenian Legion": serves(game, "Armenian Legion", foot),
            "Counterstroke": serves(game, "Counterstroke", foot),
        }
    else:
        able = {
            "Hot Fire": army == TURKISH and bool(_hot_fire(game, battle)[1]),
            "Rearguard": serves(game, "Rearguard", battle.defenders),
            "Hidden Stores": serves(game, "Hidden Stores", battle.defenders),
            "Melt Away": all(is_arab(u) and retreat_ways(game, u, 2) for u in battle.defenders),
        }
    return [title for title, can in able.items() if can and title not in battle.titles]


async def _play_opening(game: Game, battle: Battle, title: str) -> None:
    _keep(game, battle._replace(titles=(*battle.titles, title)))
    if title == "Hot Fire":
        await _suppress(game, *_hot_fire(game, battle))
    elif title in ("Cover Fire", "Roof Overhead"):
        await _suppress(game, _crews(game, battle, title), battle.targets)
    elif title == "Hidden Stores":
        turks = [unit for unit in battle.defenders if serves(game, title, [unit])]
        game.mark([unit for unit in turks if game.hex(unit) == game.hex(turks[0])], STORES)
    elif title == "Melt Away":
        for unit in battle.defenders:
            await retreat(game, unit, 2)
        await _walk_over(game, "the Arabs melt away", "10.3.1")


async def _open_with_cards(game: Game) -> None:
    attacking = current(game).attackers[0].army
    for side in (*game.team(attacking), *game.team(enemy(attacking))):
        while game[STAGE]:
            battle = current(game)
            titles = _opening_titles(game, battle, TURKISH if side == TURKISH else BRITISH)
            titles = [t for t in titles if t in game.charts.cards and holder(game, t) == side]
            title = await offer_title(game, side, titles, "battle card")
            if title is None:
                break
            await _play_opening(game, battle, title)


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
        able -= game.marked(ATTACKED)
        able -= frozen(game, game.side)[0] if is_preliminary(game) else game.group(())
    reach, targets = game.charts.numbers.artillery_range, battle.targets

    def can_fire(gun: Counter) -> bool:
        hex = game.hex(gun)
        longer = any(
            _LONG_RANGE.get(title) == is_ship(gun) and serves(game, title, [gun])
            for title in titles
        )
        if (hex in game.marked(THREATENED) and not is_ship(gun)) or _refuses(game, battle, gun):
            return False
        return min(map(hex.distance, targets)) <= reach + longer

    return game.group(filter(can_fire, able))


def _refuses(game: Game, battle: Battle, gun: Counter) -> bool:
    """Arab guns join no attack that Arabs may not make (12.1.3, 14.0)."""
    barred = game[ARABS_REFUSE] or any(map(is_von_sanders, battle.defenders))
    return is_arab(gun) and game.side == BRITISH and barred


def _support_offers(game: Game, side: str, battle: Battle, joined: Sequence[Counter]) -> Offers:
    able = guns_in_range(game, battle, side, battle.titles)
    longer = [
        title
        for title in held(game, side, list(_LONG_RANGE))
        if guns_in_range(game, battle, side, [*battle.titles, title]) != able
    ]
    return [DONE, JOIN.among(able - game.group(joined)), PLAY.among(longer)]


def _might_support(game: Game, battle: Battle, side: str) -> bool:
    """Whether the enemy could think that a side has guns to bring to bear."""
    titles = tuple(_LONG_RANGE) if has_cards(game, side) else battle.titles
    hidden = unseen(game, game.opponent(side)) & game.units(side)
    near = game.board.within(
        game.board.set(battle.targets), game.charts.numbers.artillery_range + 1
    )
    return bool(game.hexes_of(hidden) & near or guns_in_range(game, battle, side, titles))


async def _commit_guns(game: Game, attacking: bool) -> None:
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
                battle = battle._replace(titles=(*battle.titles, choice.argument))
    fire = tuple(joined)
    _keep(game, battle._replace(barrage=fire) if attacking else battle._replace(support=fire))
    if joined:
        show(game, joined)
        game.mark(joined, _FIRED)
        game.mark([g for g in joined if attacking and g.type == "horse_artillery"], ATTACKED)
        game.emit(SUPPORT, "7.4.7", units=fire, what="attack" if attacking else "defence")


@rule("7.4.5", "Entrained units detrain to defend, and any adverse result also disrupts them")
def _detrain(game: Game, battle: Battle) -> list[Counter]:
    units = [unit for unit in battle.defenders if game.has(unit, ENTRAINED)]
    game.mark(units, ENTRAINED, False)
    return units


def _companions(game: Game, battle: Battle) -> list[Counter]:
    """Those who share the attackers' hexes and their fate: Turks in panic, and Von Sanders."""
    stacks = game.units_in(game.board.set(map(game.hex, battle.attackers)))
    return [
        unit
        for unit in stacks - game.group(battle.attackers) - game.marked(ATTACKED)
        if unit.army == battle.attackers[0].army
        and (is_von_sanders(unit) or cannot_attack_in_panic(game, unit))
        and not (leads(unit) and _may_attack_again(game, game.hex(unit)))
    ]


def _may_attack_again(game: Game, hex: Hex) -> bool:
    """A leader in panic who did not join this attack goes with a later one, if there can be one."""
    return any(
        unit.type in ("infantry", "cavalry")
        and not (game.has(unit, ATTACKED) or cannot_attack_in_panic(game, unit))
        for unit in troops(game, hex)
    )


async def _choose_table(game: Game, battle: Battle) -> Battle:
    if may_use_cavalry_table(game, battle):
        tables = TABLE.among((INFANTRY, CAVALRY))
        choice = await game.choose(BRITISH, "table", lambda: [tables], rule="8.3")
        _keep(game, battle := battle._replace(table=choice.argument))
    able = {
        "Hurricane Barrage": any(gun.nation == BRITISH for gun in battle.barrage),
        "Drawn Swords": battle.table == CAVALRY
        and any(unit.nation == BRITISH for unit in battle.attackers),
    }
    for title in [title for title, can in able.items() if can]:
        if await offer_title(game, BRITISH, [title], "battle card"):
            _keep(game, battle := battle._replace(titles=(*battle.titles, title)))
    return battle


async def roll_and_apply(game: Game) -> None:
    battle = await _choose_table(game, current(game))
    detrained = _detrain(game, battle)
    attack, defence = attack_total(game, battle), defence_total(game, battle)
    column = odds_column(game, battle.table, attack, defence)
    if column < 0:
        _call_off(game, f"{attack} to {defence} is below the table", "7.4.1", success=False)
        _finish(game)
        return
    cited = "8.3" if battle.table == CAVALRY else "7.4.1"
    heading = game.charts.tables[battle.table].headings[column]
    game.emit(ODDS, cited, attack=attack, defence=defence, column=heading, table=battle.table)
    outcome = await roll_on(
        game, battle.table, battle.targets[0], (*battle.attackers, *battle.barrage), column=column,
        shifts=column_shifts(game, battle), modifiers=die_modifiers(game, battle),
    )  # fmt: skip
    for what, modifiers in (("columns", outcome.shifts), ("die", outcome.modifiers)):
        if modifiers:
            total, words = sum(m.amount for m in modifiers), ", ".join(map(str, modifiers))
            game.emit(MODIFIED, None, what=what, modifiers=words, total=total)
    game.emit(RESULT, "7.5", roll=outcome.roll, column=outcome.column, result=outcome.result)
    if game[ATATURK]:
        game.mark(map(game.hex, battle.attackers), INSPIRED)
    companions = _companions(game, battle)
    game.mark(companions, ATTACKED)
    await results.apply(game, battle, outcome.result, companions, detrained)
    _finish(game)


async def next_stage(game: Game) -> None:
    stage = game[STAGE]
    game[STAGE] += 1
    if stage == 1:
        await _unmask(game)
    elif stage == 2:
        await _open_with_cards(game)
    elif stage in (3, 4):
        await _commit_guns(game, attacking=stage == 3)
    else:
        await roll_and_apply(game)


async def bare_odds(game: Game, attack: Points, defence: Points, shift: int) -> tuple[str, str]:
    """For `hexwar odds`: two strengths on the infantry table."""
    column = odds_column(game, INFANTRY, attack, defence)
    if column < 0:
        return "none", "no attack"
    shifts = [Modifier(shift, "shift", None), option_shift(game)]
    outcome = await game.charts.tables[INFANTRY].resolve(game, column, INFANTRY, shifts=shifts)
    return outcome.column, outcome.result
