"""The player's weights, which are tuned, and its plans, which `search` and `exploit` vary."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import Field


@dataclass(frozen=True)
class Weights:
    """How the player trades one thing for another. A typical unit is worth 1.

    A *prize* is a hex, or a group of hexes, that scores or gives supply.

    Attributes:
        points: The share of an army that all the victory points are worth, early in the game.
        late: How many times more they are worth in the last turn.
        rise: How steeply their worth rises. The higher it is, the later the player turns to them.
        decisive: The share of an army that an outright victory is worth.
        supply: What its own source is worth, as a share of the units that it feeds.
        raid: Likewise for an enemy's source.
        relief: What `supply` is multiplied by for a source that the enemy has cut off.
        dry: The share of a unit's worth that a turn out of supply costs.
        feed: The share of its worth that a leader gains by bringing it supply.
        leader: What a leader's worth as a giver of supply is multiplied by, on its own side.
        daring: What the gains of its attacks are multiplied by. It lowers the odds that it seeks.
        risk: How much of an expected loss to the enemy's next attack it counts.
        losses: How much of an expected loss in its own attack it counts.
        scarce: How much more its units count, and the enemy's less, as it is outnumbered.
        hold: The share of a prize that it reckons to lose if the enemy clears the hex.
        garrison: The share of a prize that each unit in it puts at risk by attacking.
        focus: The share of the enemies in reach that it expects to attack one hex.
        guard: Likewise if the hex is a prize.
        second: The share of an enemy's strength that counts where only a second move takes it.
        wary: How much of the danger in a post it counts, as it gathers for an attack.
        hurry: How many times stronger `pull` is in the last turn.
        pull: The share of a unit's worth that a full move towards its prize gains.
        keen: What is added to that, as a share of what the unit would earn there.
        keep: What `need` is multiplied by for a prize that it holds.
        need: How much each enemy near a prize counts, when the army is shared out.
        enough: The odds beyond which a prize needs no more units.
        decay: What is left of a unit's use to a prize for each turn of marching.
        near: The share of a prize's worth that clearing the hexes around it has.
        use: What it costs to tie a typical unit to an attack or a garrison.
        line: The share of a prize's worth that a line across the way to it has.
        work: The share of its worth that a gun or a leader gains by being where it can work.
        escort: How much of the danger to a slow gun or a supply leader the troops count.
        together: The share of its worth that a unit gains by joining a stack in danger.
        company: The share of its worth that a gun or a leader gains by an escort.
        capture: The share of their worth that trapped defenders add, where prisoners score.
        gather: How much a unit that sets up or arrives prefers a hex that has troops in it.
    """

    points: float = 0.2
    late: float = 6.0
    decisive: float = 1.0
    supply: float = 0.45
    raid: float = 0.11
    relief: float = 4.0
    dry: float = 0.3
    feed: float = 0.5
    daring: float = 1.0
    risk: float = 0.5
    losses: float = 1.0
    scarce: float = 0.0
    hold: float = 1.0
    garrison: float = 0.0
    focus: float = 0.25
    guard: float = 0.95
    second: float = 0.2
    wary: float = 0.4
    hurry: float = 2.5
    pull: float = 0.12
    keen: float = 0.6
    keep: float = 0.5
    need: float = 1.3
    enough: float = 2.0
    decay: float = 0.62
    near: float = 0.28
    use: float = 0.04
    line: float = 1.0
    work: float = 0.4
    escort: float = 1.0
    together: float = 0.12
    company: float = 0.25
    capture: float = 0.0
    rise: float = 1.5
    leader: float = 1.0
    gather: float = 0.0

    def scaled(self, **factors: float) -> Self:
        """These weights, with some multiplied."""
        return replace(self, **{name: getattr(self, name) * by for name, by in factors.items()})


_STEADY = {"points", "late", "rise", "decisive", "decay", "daring"}
VARIED = Weights.__dataclass_fields__.keys() - _STEADY
"""The weights that a plan's `variation` may halve or double."""


@dataclass(frozen=True)
class Plan:
    """A departure from the player's own judgement. A prize is named by its first hex's label.

    Attributes:
        rush: A prize or hex that some of the nearest troops make for, whatever the danger.
        share: Their share of the army.
        favour: Prizes that it rates three times as high.
        abandon: Prizes that it neither attacks nor defends.
        still: Whether it moves nothing that it does not have to.
        daring: What the worth of its attacks is multiplied by, and its risks divided by.
        spare: Hexes that it does not attack.
        variation: A number that picks other weights by chance, and other ratings of the prizes.
    """

    rush: str = ""
    share: Annotated[float, Field(gt=0, le=1)] = 0.25
    favour: tuple[str, ...] = ()
    abandon: tuple[str, ...] = ()
    still: bool = False
    daring: Annotated[float, Field(ge=0.01, le=100)] = 1.0
    spare: tuple[str, ...] = ()
    variation: int = 0
