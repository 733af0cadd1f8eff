"""The scenario's limits on fighting: the running skirmish, Darken the Sky and the crossbows."""

from hexwar_core.api import EventType, rule, step_id

from .components import Game
from .pieces import CRUSADER, DICE, Piece
from .turn import ARMY_ACTION, ATTACKERS, RESTRICTED

SKIRMISH = EventType("skirmish", "the skirmish roll is {face}: {who} may melee")


@step_id("skirmish_roll")
@rule(
    "shaizar.skirmish",
    "Each turn opens with a die: sword or helmet, or flag for the Crusader, leaves melee free",
    provenance="rulebook",
    ruling="Objectives are scored before the roll.",
)
async def skirmish_roll(game: Game) -> None:
    (face,) = await DICE.roll(game, 1, "skirmish", game.side)
    game[RESTRICTED] = restricted = face not in game.charts.armies[game.side].free_melee_on
    limit = game.charts.numbers.skirmish_attackers
    who = f"only {limit} unit{'s' * (limit != 1)}" if restricted else "every ordered unit"
    game.emit(SKIRMISH, "shaizar.skirmish", face=face, who=who, restricted=restricted)


@rule(
    "shaizar.skirmish",
    "Otherwise only one ordered unit may melee, with any momentum combat that follows",
    provenance="rulebook",
    ruling=(
        "The first to declare is that unit, even if its target evades. Fire, battle back, Parthian "
        "shots, First Strike and Ambush are never limited, and no card lifts the limit."
    ),
)
def melee_is_barred(game: Game) -> bool:
    return game[RESTRICTED] and len(game[ATTACKERS]) >= game.charts.numbers.skirmish_attackers


@rule(
    "shaizar.darken",
    "The card Darken the Sky gives each unit one shot, not two",
    provenance="rulebook",
    ruling="It binds both sides, and a Counter Attack's copy. The army action keeps two shots.",
)
def darkened_shots(game: Game, printed: int) -> int:
    if game[ARMY_ACTION]:
        return min(printed, game.options.darken_action_shots)
    return min(printed, game.charts.numbers.darken_card_shots)


@rule("shaizar.crossbows", "Crusader crossbowmen fire 3 hexes at most", provenance="rulebook")
def range_lost(game: Game, unit: Piece) -> int:
    if unit.side == CRUSADER and unit.troop.code == "MXB":
        return max(0, unit.troop.range - game.charts.numbers.crossbow_range)
    return 0
