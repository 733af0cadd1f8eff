"""7.4: the cards that open a battle, and the machine gun fire that some of them allow."""

from collections.abc import Sequence
from dataclasses import replace

from hexwar_core.api import TARGET, EventType, Hex, Modifier, rule, stock

from .cards import holder, offer_title, roll_on, serves, told
from .components import Game
from .counters import (
    BRITISH,
    DISRUPTED,
    PANICKED,
    TURKISH,
    Counter,
    is_arab,
    is_machine_gun,
    is_von_sanders,
)
from .odds import FIRED_MG, Battle
from .supply import STORES
from .units import disrupt, enemy, pick, troops
from .zones import touches

FIRE = EventType("suppression", "{units} {units:fires|fire} on {hex}, {roll}: {result}", 2)
MELT_AWAY = "Melt Away"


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
    crews = [crew for crew in crews if touches(game, crew, troops(game, hex))]
    cover = hex in game.charts.land.shelter
    outcome = await roll_on(
        game, "suppression", hex, crews if crews[0].army == game.side else (),
        strength=len(crews), modifiers=[Modifier(-cover, "cover", "7.4")],
    )  # fmt: skip
    game.mark(crews, FIRED_MG)
    result = "a hit" if outcome.result == "D" else "no effect"
    game.emit(FIRE, "7.4", units=tuple(crews), hex=hex, roll=told(outcome), result=result)
    exposed = [u for u in troops(game, hex) if not game.has(u, DISRUPTED) and not is_von_sanders(u)]
    if outcome.result == "D" and exposed:
        chooser = side if game.options.firer_picks else stock.owner(game, exposed)
        disrupt(game, [await pick(game, chooser, "victim", exposed, "7.4")], "7.4")


def _hot_fire(game: Game, battle: Battle) -> tuple[list[Counter], list[Hex]]:
    near = game.units_in(game.board.within(game.board.set(battle.targets), 1))
    guns = filter(is_machine_gun, near - game.marked(PANICKED))
    crews = [crew for crew in guns if serves(game, "Hot Fire", [crew])]
    hexes = sorted(set(map(game.hex, battle.attackers)))
    return crews, [h for h in hexes if any(touches(game, crew, troops(game, h)) for crew in crews)]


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
        steady = [unit for unit in battle.defenders if not game.has(unit, PANICKED)]
        able = {
            "Hot Fire": army == TURKISH and bool(_hot_fire(game, battle)[1]),
            "Rearguard": serves(game, "Rearguard", steady),
            "Hidden Stores": serves(game, "Hidden Stores", battle.defenders),
            "Melt Away": all(
                is_arab(u) and stock.has_way(game, stock.retreat_of(game, [u], 2))
                for u in battle.defenders
            ),
        }
    return [title for title, can in able.items() if can and title not in battle.titles]


async def _play(game: Game, battle: Battle, title: str) -> None:
    if title == "Hot Fire":
        await _suppress(game, *_hot_fire(game, battle))
    elif title in ("Cover Fire", "Roof Overhead"):
        manned = [hex for hex in battle.targets if troops(game, hex)]
        await _suppress(game, _crews(game, battle, title), manned)
    elif title == "Hidden Stores":
        turks = [unit for unit in battle.defenders if serves(game, title, [unit])]
        game.mark([unit for unit in turks if game.hex(unit) == game.hex(turks[0])], STORES)
    elif title == MELT_AWAY:
        for unit in battle.defenders:
            await stock.retreat(game, unit, 2)


async def open_with_cards(game: Game, battle: Battle) -> Battle:
    """The attackers play their titles, and then the defenders."""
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
    return battle
