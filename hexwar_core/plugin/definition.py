"""What a plugin provides to define a game."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from hexwar_core.data.folder import DataFolder
from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.pieces import HexMarker, Marker, Scenario, Unit, UnitSet, Var
from hexwar_core.engine.rules import Provenance
from hexwar_core.engine.secrets import Secrets
from hexwar_core.engine.sequence import Node
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.plugin.options import Options
from hexwar_core.plugin.patches import Patch
from hexwar_core.plugin.staging import StagingRules
from hexwar_core.plugin.variants import Variant
from hexwar_core.rules.parts import Part


@dataclass(frozen=True, kw_only=True)
class Components:
    """A game's board, counters, scenarios and charts, once its data has been read.

    Attributes:
        board: The map.
        units: Every counter, newly made for this load.
        scenarios: The first is the default.
        charts: Anything else that the rules need, which they reach as `game.charts`.
    """

    board: Board
    units: Sequence[Unit]
    scenarios: Sequence[Scenario]
    charts: Any = None


@dataclass(frozen=True, kw_only=True)
class Engagement:
    """A game's reference fight at one force ratio, which `hexwar combat` works out exactly.

    Every way that the dice can fall is walked through the game's own combat code. A side's loss is
    the share of its `Unit.strength` that is no longer on the map. The hex is taken if no defender
    is left in it and some attacker survives.

    Equal positions are merged after each step, and after each `async` rule whose arguments and
    value are immutable. So give each attack or volley a step of its own, and let the rule that
    rolls a pool of dice or one shot return what they did (hits, flags, damage), not their faces.
    A unit with no further part to play may be put in the box `OUT`: it keeps its strength, and
    positions that differ only in where it stood become one.

    Attributes:
        about: Who fights whom, and how their decisions are made, in a sentence.
        attacker: The attacking side. It is that side's player turn.
        hex: The defenders' hex.
        steps: `async` functions of the game in play, run in order. They pass on what they must
            through the position: units, markers and variables.
        answer: Given the game in play, a decision's kind and its legal actions, returns an action
            or its text. By default, and where it returns `None`, the first action is taken.
        force: The units that attack; by default all that the attacker has on the map.
    """

    about: str
    attacker: str
    hex: Hex
    steps: Sequence[Callable[[Any], Awaitable[object]]]
    answer: Callable[[Any, str, Actions], Action | str | None] | None = None
    force: Sequence[Unit] = ()


@dataclass(frozen=True, kw_only=True)
class GameDefinition:
    """A game, before any data is read.

    Its rules, overrides, verbs and markers are found at the top level of the plugin's own modules.

    Attributes:
        name: What a person types.
        title: What a person reads.
        sides: The names of the sides, in their usual order of play.
        scenarios: The names of the scenarios that it ships with.
        sequence: The sequence of play. Some step must call `game.finish`.
        bookkeeping: Adds the steps that must run whatever the sequence is, after any patches.
        automata: For each side that the rules play, the rule that answers its decisions. It is
            given the game, the decision's kind, its legal actions and its context.
        load: Reads the components from the data folder, given the options.
        parts: One for each slot that the game has.
        borrows: The donor of each slot that it fills with another game's part, as `rules.SLOT`
            would name it.
        traits: For each trait that it has, a function that gives the units with it now.
        teams: Given the options, the sides in teams that win together. They stand in for `sides`,
            so an option can add a player. A result names a team by its first side.
        data: The data folder.
        options: The model of its options.
        about: A paragraph for `hexwar info`.
        provenance: Where a rule comes from unless it says otherwise.
        no_rule: Numbered sections of the rulebook that state no rule, with their subjects.
        not_applicable: Why a standard option that it does not declare cannot apply.
        prepare: Sets markers and variables before any unit is placed, in a staged position too.
        staging: Where a staged unit may stand, and which hexes it takes.
        secrets: Given the options, what is hidden, or `None` if nothing is.
        status: A few lines for a player, by label, such as the score. It is given a side's view.
        score: Each side's points as they stand, for the replay page's chart. It is given the
            referee's position, and each side's view. By default, the `victory` part's.
        invariants: Yields a sentence for each thing that is wrong with a position. Steps, terrain
            and enemies in one hex are checked anyway, if the game has parts.
        odds: Resolves an attack of one strength on another with a shift, by the game's own combat
            code, and returns the column's heading and the result: an `Outcome`, or just its text.
            By default, the `combat` part's.
        reference: Given a game with no units and a force ratio (1/2, 1, 2, 3, 4 or 5), puts typical
            units in the open with `game.put`, and returns their `Engagement`.
        jitter: By CSV file, the columns of counter values that `compare --jitter` may perturb,
            such as `{"counters.csv": ("attack", "defence")}`. Only reconstructed rows change, each
            by one factor; whole numbers stay whole and at least 1, and blanks and zeros stay.
        declares: The rules, verbs and markers that it takes from other modules than its own.
        patches: Its own changes to those rules and to `sequence`. A variant's go on top of them.
        variants: Its named variants, beside any that `hexwar_variants` gives.
        bots: Its bots by name, beside any that `hexwar_bots` gives.
        evaluate: For the default player's trials and for `search`: given an imagined game and a
            side, how well that side stands, from 0 to 1, beyond its strength and its points.
        objectives: Given a game, the hexes that may decide it, for the default player to look
            into. A map leaves out of its region `objectives` those that this gives only for other
            scenarios.
        search_nodes: The `search` bot's default budget, in simulated decisions for a turn.
        former_steps: For each step that stored records know by another path, that path and
            today's: `{"Movement/march": "Movement/move"}`.
        former_keys: Likewise for markers and variables, each of which may now be several:
            `{"phase:moved": [stock.SELECTED]}`.
        former_defaults: For each option whose default has changed, the earlier one, so that a study
            that left the option alone still opens.
    """

    name: str
    title: str
    sides: Sequence[str]
    scenarios: Sequence[str]
    sequence: Node
    load: Callable[[DataFolder, Any], Components]
    bookkeeping: Callable[[Node], Node] = lambda sequence: sequence
    automata: Mapping[str, Callable[..., Action]] = field(default_factory=dict)
    parts: Sequence[Part[Any, Any]] = ()
    borrows: Mapping[str, str] = field(default_factory=dict)
    traits: Mapping[str, Callable[[Any], UnitSet[Any]]] = field(default_factory=dict)
    teams: Callable[[Any], Sequence[Sequence[str]]] | None = None
    data: Path | None = None
    options: type[Options] = Options
    about: str = ""
    provenance: Provenance = "original"
    no_rule: Mapping[str, str] = field(default_factory=dict)
    not_applicable: Mapping[str, str] = field(default_factory=dict)
    prepare: Callable[[Any], None] | None = None
    staging: StagingRules = field(default_factory=StagingRules)
    secrets: Callable[[Any], Secrets | None] | None = None
    status: Callable[[Any], Mapping[str, str]] | None = None
    invariants: Callable[[Any], Iterable[str]] | None = None
    odds: Callable[[Any, Points, Points, int], Coroutine[Any, Any, tuple[str, Any]]] | None = None
    reference: Callable[[Any, Fraction], Engagement] | None = None
    jitter: Mapping[str, Sequence[str]] = field(default_factory=dict)
    declares: Sequence[object] = ()
    patches: Sequence[Patch] = ()
    variants: Sequence[Variant] = ()
    bots: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    evaluate: Callable[[Any, str], float] | None = None
    objectives: Callable[[Any], HexSet] | None = None
    score: Callable[[Any], Mapping[str, float | Fraction]] | None = None
    search_nodes: int = 1500
    former_steps: Mapping[str, str] = field(default_factory=dict)
    former_keys: Mapping[str, Sequence[Marker | HexMarker | Var[Any]]] = field(default_factory=dict)
    former_defaults: Mapping[str, Any] = field(default_factory=dict)
