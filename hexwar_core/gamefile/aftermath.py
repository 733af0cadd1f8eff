"""What a result does: losses, exchanges, retreats and the advance."""

from collections.abc import Callable, Sequence

from hexwar_core.engine.rules import rule
from hexwar_core.engine.verbs import LOSE
from hexwar_core.gamefile.components import Combat, Counter, Game
from hexwar_core.gamefile.ground import MOVEMENT, blocking_zones
from hexwar_core.grid.board import HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.mechanics.advances import Advances
from hexwar_core.mechanics.losses import Losses
from hexwar_core.mechanics.retreats import Retreats
from hexwar_core.rules.outcomes import Outcome


def _chooser(who: Callable[[Game], str]) -> Callable[[Game, str], str]:
    return lambda game, side: side if who(game) == "owner" else game.opponent(side)


_LOSSES = Losses(chooser=_chooser(lambda game: game.charts.settings.combat.loss_chooser))
_RETREAT_CHOOSER = _chooser(lambda game: game.charts.settings.retreat.chooser)
_ADVANCES = Advances(MOVEMENT, "advance")


@rule("combat.losses", "A force loses steps one at a time, from any of its units")
async def lose_steps(game: Game, units: Sequence[Counter], steps: int) -> None:
    """Take steps from a force."""
    await _LOSSES.take(game, units, steps, "combat.losses", spread=False)


def _printed(game: Game, units: Sequence[Counter], value: str) -> Points:
    return sum(getattr(unit, value)[game.steps(unit) - 1] for unit in units if game.on_map(unit))


@rule(
    "combat.exchange",
    "One force is destroyed, and the other loses at least as much printed strength",
)
async def exchange(game: Game, combat: Combat, share: Points) -> None:
    """An exchange, in which the survivor pays this share of the loser's strength."""
    attack = _printed(game, combat.attackers, "attack")
    defence = _printed(game, combat.defenders, "defence")
    if game.charts.settings.combat.exchange == "weaker" and attack < defence:
        losers, payers, value, left = combat.attackers, combat.defenders, "defence", defence
        left -= attack * share
    else:
        losers, payers, value, left = combat.defenders, combat.attackers, "attack", attack
        left -= defence * share
    for unit in losers:
        game.destroy(unit, "combat.exchange")
    while (alive := game.group(filter(game.on_map, payers))) and (
        owed := _printed(game, payers, value) - left
    ) > 0:
        choice = await game.choose(
            _LOSSES.chooser(game, payers[0].side),
            "exchange",
            lambda: [LOSE.among(alive)],
            rule="combat.exchange",
            strength=owed,
        )
        game.lose_step(choice.argument, "combat.exchange")


def _barred(game: Game, side: str) -> HexSet:
    barred = game.charts.settings.retreat.zoc == "barred"
    return blocking_zones(game, side) if barred else game.board.none


@rule("retreat", "A unit retreats hex by hex, each farther from where it fought")
async def retreat(game: Game, unit: Counter, hexes: int) -> None:
    """Retreat one unit."""
    settings = game.charts.settings.retreat
    retreats = Retreats(
        MOVEMENT,
        _LOSSES,
        "retreat",
        zone_steps=int(settings.zoc == "step"),
        chooser=_RETREAT_CHOOSER,
        barred=_barred,
        costly=blocking_zones,
        cornered=settings.blocked,
        displace=settings.displace,
    )
    await retreats.carry_out(game, [unit], hexes)


@rule("advance", "Attackers that stood their ground may advance into a hex that was emptied")
def advance_length(game: Game, unit: Counter, combat: Combat) -> int:
    """How many hexes a unit may advance."""
    return game.charts.settings.combat.advance if unit.move else 0


@rule("combat.result", "Losses come first, then retreats, the defender's first, then the advance")
async def apply_result(game: Game, combat: Combat, outcome: Outcome) -> None:
    """Carry out a cell of the table."""
    stood = {unit: game.hex(unit) for unit in combat.attackers}
    fates = ((combat.defenders, outcome.defender), (combat.attackers, outcome.attacker))
    if outcome.exchange:
        await exchange(game, combat, outcome.exchange)
    for force, fate in fates:
        alive = list(filter(game.on_map, force))
        if fate.destroyed:
            for unit in alive:
                game.destroy(unit, "combat.result")
        elif fate.steps and alive:
            await lose_steps(game, alive, fate.steps)
    for force, fate in fates:
        for unit in force if fate.retreat else ():
            if game.on_map(unit):
                await retreat(game, unit, fate.retreat)
    for target in combat.targets:
        lengths = {
            unit: length
            for unit, hex in stood.items()
            if game.where(unit) == hex and (length := advance_length(game, unit, combat))
        }
        if not game.stack(target):
            await _ADVANCES.carry_out(game, target, lengths)
