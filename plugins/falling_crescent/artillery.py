"""7.4.7: artillery support."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from hexwar_core.api import DONE, JOIN, EventType, HexMarker, Marker, Offers, rule

from .cards import PLAY, has_cards, held, play_title, serves
from .components import Game, Units
from .counters import ATTACKED, BRITISH, ENTRAINED, Counter, is_arab, is_ship, is_von_sanders
from .fog import show, unseen
from .ground import frozen
from .odds import DEFENDED, Battle, is_on_table
from .reinforcements import ARABS_REFUSE
from .units import disordered, guns, is_preliminary

SUPPORT = EventType("support", "{units} {units:supports|support} the {what}", 2)

THREATENED = HexMarker("threatened", "phase")
_FIRED = Marker("fired", "phase")
_LONG_RANGE = {"Fire Control": False, "Naval Support": True, "Some Fire Control": False}
"""Each card that extends the range, and whether it does so for ships."""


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
        if (distance := min(map(hex.distance, targets))) > reach + 1:
            return False
        longer = any(
            _LONG_RANGE.get(title) == is_ship(gun) and serves(game, title, [gun])
            for title in titles
        )
        if (hex in game.marked(THREATENED) and not is_ship(gun)) or _refuses(game, battle, gun):
            return False
        return distance <= reach + longer

    return game.group(filter(can_fire, able))


def _refuses(game: Game, battle: Battle, gun: Counter) -> bool:
    """Arab guns join no attack that Arabs may not make (12.1.3, 14.0)."""
    barred = game[ARABS_REFUSE] or any(map(is_von_sanders, battle.defenders))
    return is_arab(gun) and game.side == BRITISH and barred


def _offers(game: Game, side: str, battle: Battle, joined: Sequence[Counter]) -> Offers:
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


async def commit_guns(game: Game, battle: Battle, *, attacking: bool) -> Battle:
    joined = list[Counter]()
    army = (battle.attackers if attacking else battle.defenders)[0].army
    for side in game.team(army):
        while _might_support(game, battle, side):
            offers = partial(_offers, game, side, battle, joined)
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
    return replace(battle, supporters=battle.supporters + fire)
