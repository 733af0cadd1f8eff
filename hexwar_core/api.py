"""All that a game, a variant or a bot imports from hexwar.

An author needs these names first:

| To | Use |
|---|---|
| Define a game | `hookimpl`, and `classic_game` or `GameDefinition` with `Components` |
| State its sequence of play | `InOrder`, `Turns`, `PlayerTurns`, `Phase`, `Repeat` |
| Use the shared rules, and say where the game differs | `stock`, `Part`, `override`, `local_rule` |
| Number a rule, and log what it does | `rule`, `EventType` |
| Remember something | `Marker`, `Var` |
| Write a variant | `wrap_rule`, `replace_rule`, `Modifier` |
"""

from hexwar_core import stock
from hexwar_core.bots.base import Bot, Delegate
from hexwar_core.bots.player.claims import Temper
from hexwar_core.bots.player.columns import Campaigner
from hexwar_core.bots.player.duels import Duelist, Post
from hexwar_core.bots.player.hints import Errand, Role
from hexwar_core.bots.player.maps import Numbers, distances, gaps, indices
from hexwar_core.bots.player.odds import Toll
from hexwar_core.bots.player.player import Player
from hexwar_core.bots.player.sandbox import copy_of, patched
from hexwar_core.bots.player.values import Values
from hexwar_core.bots.player.weights import Weights
from hexwar_core.bots.toolkit import (
    Choice,
    DistanceMap,
    HeuristicBot,
    ThreatMap,
    best_action,
    narrow,
)
from hexwar_core.data.charts import read_scenarios, read_table
from hexwar_core.data.edits import Edit
from hexwar_core.data.figures import read_number, read_numbers
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.maps import hex_in, read_board, zone_in
from hexwar_core.data.sheets import Row, Sheet
from hexwar_core.data.terrain_chart import TerrainChart
from hexwar_core.engine.actions import Action, Actions, Offers, Verb
from hexwar_core.engine.caching import cached, cached_briefly
from hexwar_core.engine.chance import D6, TWO_D6, Dice, dice
from hexwar_core.engine.events import ADVANCED, FOUGHT, Event, EventType
from hexwar_core.engine.odds import sampled_outcomes
from hexwar_core.engine.pieces import (
    DESTROYED,
    HIDDEN,
    OUT,
    HexMarker,
    Marker,
    Result,
    Scenario,
    Unit,
    UnitSet,
    Var,
)
from hexwar_core.engine.play import Play
from hexwar_core.engine.rules import rule
from hexwar_core.engine.secrets import Secrets
from hexwar_core.engine.sequence import (
    InOrder,
    Phase,
    PlayerTurns,
    Repeat,
    Turns,
    When,
    While,
    step_id,
)
from hexwar_core.engine.state import View
from hexwar_core.engine.verbs import (
    DONE,
    END,
    JOIN,
    LEAVE,
    LOSE,
    MOVE,
    PLACE,
    RESOLVE,
    RETREAT,
    SELECT,
    TARGET,
    TRADE,
)
from hexwar_core.errors import HexwarError, NotApplicable
from hexwar_core.gamefile.definition import classic_game
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.facing import Compass
from hexwar_core.grid.layout import Layout
from hexwar_core.grid.mobility import Costs, Mobility, Points, Reach
from hexwar_core.grid.rows import Rows
from hexwar_core.grid.sight import Sight
from hexwar_core.plugin.definition import Components, Engagement, GameDefinition
from hexwar_core.plugin.donors import donor
from hexwar_core.plugin.hooks import hookimpl
from hexwar_core.plugin.options import (
    CombatOptions,
    FogOptions,
    OddsOptions,
    OptionGroup,
    Options,
    StackingOptions,
    SupplyOptions,
    ZocOptions,
)
from hexwar_core.plugin.patches import InsertPhase, RemovePhase, replace_rule, wrap_rule
from hexwar_core.plugin.staging import StagingRules
from hexwar_core.plugin.variants import Variant
from hexwar_core.rules.control import capture, give, held_by
from hexwar_core.rules.decks import Deck, HiddenHands
from hexwar_core.rules.deployment import Deployment
from hexwar_core.rules.dice.cups import ChitCup, draw_without_replacement
from hexwar_core.rules.dice.percentile import D10, D100, RollUnder
from hexwar_core.rules.dice.pools import DicePool
from hexwar_core.rules.dice.tables import Modifier, Resolution, ResultsTable
from hexwar_core.rules.facing import Facing
from hexwar_core.rules.fog.concealment import TopUnitOnly, UnseenUnits
from hexwar_core.rules.fog.facedown import FaceDown
from hexwar_core.rules.fog.hidden_stacks import HiddenStacks
from hexwar_core.rules.parts import (
    AnyGame,
    Part,
    cite,
    is_borrowed,
    is_patched,
    local_rule,
    numbered,
    override,
)
from hexwar_core.rules.tracing import trace_network, trace_range

__all__ = [
    "ADVANCED",
    "D6",
    "D10",
    "D100",
    "DESTROYED",
    "DONE",
    "END",
    "FOUGHT",
    "HIDDEN",
    "JOIN",
    "LEAVE",
    "LOSE",
    "MOVE",
    "OUT",
    "PLACE",
    "RESOLVE",
    "RETREAT",
    "SELECT",
    "TARGET",
    "TRADE",
    "TWO_D6",
    "Action",
    "Actions",
    "AnyGame",
    "Board",
    "Bot",
    "Campaigner",
    "ChitCup",
    "Choice",
    "CombatOptions",
    "Compass",
    "Components",
    "Costs",
    "DataFolder",
    "Deck",
    "Delegate",
    "Deployment",
    "Dice",
    "DicePool",
    "DistanceMap",
    "Duelist",
    "Edit",
    "Engagement",
    "Errand",
    "Event",
    "EventType",
    "FaceDown",
    "Facing",
    "FogOptions",
    "GameDefinition",
    "HeuristicBot",
    "Hex",
    "HexMarker",
    "HexSet",
    "HexwarError",
    "HiddenHands",
    "HiddenStacks",
    "InOrder",
    "InsertPhase",
    "Layout",
    "Marker",
    "Mobility",
    "Modifier",
    "NotApplicable",
    "Numbers",
    "OddsOptions",
    "Offers",
    "OptionGroup",
    "Options",
    "Part",
    "Phase",
    "Play",
    "Player",
    "PlayerTurns",
    "Points",
    "Post",
    "Reach",
    "RemovePhase",
    "Repeat",
    "Resolution",
    "Result",
    "ResultsTable",
    "Role",
    "RollUnder",
    "Row",
    "Rows",
    "Scenario",
    "Secrets",
    "Sheet",
    "Sight",
    "StackingOptions",
    "StagingRules",
    "SupplyOptions",
    "Temper",
    "TerrainChart",
    "ThreatMap",
    "Toll",
    "TopUnitOnly",
    "Turns",
    "Unit",
    "UnitSet",
    "UnseenUnits",
    "Values",
    "Var",
    "Variant",
    "Verb",
    "View",
    "Weights",
    "When",
    "While",
    "ZocOptions",
    "best_action",
    "cached",
    "cached_briefly",
    "capture",
    "cite",
    "classic_game",
    "copy_of",
    "dice",
    "distances",
    "donor",
    "draw_without_replacement",
    "gaps",
    "give",
    "held_by",
    "hex_in",
    "hookimpl",
    "indices",
    "is_borrowed",
    "is_patched",
    "local_rule",
    "narrow",
    "numbered",
    "override",
    "patched",
    "read_board",
    "read_number",
    "read_numbers",
    "read_scenarios",
    "read_table",
    "replace_rule",
    "rule",
    "sampled_outcomes",
    "step_id",
    "stock",
    "trace_network",
    "trace_range",
    "wrap_rule",
    "zone_in",
]
