"""A game file's sequence of play, and the bookkeeping that any sequence on its rules gets."""

from collections.abc import Sequence
from itertools import groupby

from hexwar_core.engine.sequence import InOrder, Node, Phase, PlayerTurns, Repeat, Step, Turns, When
from hexwar_core.gamefile import attacks, conditions, forces, victory
from hexwar_core.gamefile.components import Game
from hexwar_core.gamefile.mechanisms.activation import Stage
from hexwar_core.gamefile.mechanisms.base import Mechanism
from hexwar_core.gamefile.settings import PhaseSettings, Settings
from hexwar_core.rules import deployment
from hexwar_core.rules.attacks import attack
from hexwar_core.rules.movement import move
from hexwar_core.rules.supply import check_supply
from hexwar_core.rules.victory import judge

_STEPS: dict[str, list[Node | Step]] = {
    "supply": [check_supply],
    "replacement": [Repeat(forces.replace_step)],
    "reinforcement": [Repeat(deployment.arrive)],
    "movement": [Repeat(move)],
    "combat": [Repeat(attack), Repeat(attacks.resolve_declared)],
    "recovery": [forces.recover],
}
_END_OF_TURN = Phase("End of turn", victory.end_turn)


def _phase(settings: PhaseSettings) -> Node:
    cited = "move" if settings.kind == "movement" else None
    phase = Phase(settings.title, *_STEPS[settings.kind], rule=cited)
    words = [f"{' or '.join(settings.sides)} plays"] if settings.sides else []
    if not (words := words + settings.in_words()):
        return phase

    def plays(game: Game) -> bool:
        is_own = game.side in (settings.sides or game.sides)
        return is_own and conditions.conditions_hold(game, settings)

    plays.__name__ = " and ".join(words)
    return When(plays, phase)


def sequence_of(settings: Settings, mechanisms: Sequence[Mechanism]) -> Node:
    """Each side plays a stage's phases in turn, unless a mechanism says who does."""
    ways = {each.stage: each for each in mechanisms if isinstance(each, Stage)}
    stages = []
    for stage, group in groupby(settings.phases, lambda phase: phase.stage):
        phases = list(map(_phase, group))
        stages.append(ways[stage].node(phases) if stage in ways else PlayerTurns(*phases))
    weather = [Phase("Weather", conditions.set_weather)] if settings.weather else []
    return InOrder(
        PlayerTurns(Phase("Set-up", Repeat(deployment.set_up)), order=deployment.set_up_order),
        Turns(*weather, *stages, _END_OF_TURN),
        Phase("Victory", judge),
    )


def with_bookkeeping(node: Node, in_turn: bool = False) -> Node:
    """Add the steps that fill the turn track, test for sudden death and score each turn."""
    if isinstance(node, Repeat):
        return node
    children: list[Node | Step] = [
        with_bookkeeping(child, in_turn or isinstance(node, Turns))
        if isinstance(child, Node)
        else child
        for child in node.children
    ]
    if isinstance(node, Turns):
        ends = any(getattr(child, "children", ()) == _END_OF_TURN.children for child in children)
        turns = node.with_children(children if ends else [*children, _END_OF_TURN])
        return InOrder(forces.fill_turn_track, turns)
    if isinstance(node, Phase) and in_turn and victory.end_turn not in children:
        children.append(victory.end_phase)
    return node.with_children(children)
