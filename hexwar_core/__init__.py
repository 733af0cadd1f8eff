"""hexwar: write hex wargames as plugins, play them headless, and compare rule variants.

These are the names for running games. Those for writing one are in `hexwar_core.api`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hexwar_core.adapters.encoding import Encoder
    from hexwar_core.adapters.making import env, gym_env
    from hexwar_core.bots.base import Delegate
    from hexwar_core.checks.conformance import check
    from hexwar_core.engine.actions import Action
    from hexwar_core.engine.chance import CHANCE
    from hexwar_core.engine.odds import branches
    from hexwar_core.engine.pieces import Result
    from hexwar_core.engine.state import State, View
    from hexwar_core.errors import HexwarError, IllegalAction, NotApplicable, RuleError
    from hexwar_core.lab.experiments.compare import compare
    from hexwar_core.lab.experiments.simulate import simulate
    from hexwar_core.lab.experiments.sweep import sweep
    from hexwar_core.lab.experiments.tournament import tournament
    from hexwar_core.lab.odds.attack import odds
    from hexwar_core.lab.odds.combat_systems import combat
    from hexwar_core.lab.reports.comparison import Comparison
    from hexwar_core.lab.reports.simulation import Simulation
    from hexwar_core.lab.reports.sweep import Sweep
    from hexwar_core.lab.reports.tournament import Tournament
    from hexwar_core.loader.loading import load
    from hexwar_core.match.outcome import Outcome
    from hexwar_core.match.play import play
    from hexwar_core.plugin.game import Game
    from hexwar_core.plugin.variants import Variant

__all__ = [
    "CHANCE",
    "Action",
    "Comparison",
    "Delegate",
    "Encoder",
    "Game",
    "HexwarError",
    "IllegalAction",
    "NotApplicable",
    "Outcome",
    "Result",
    "RuleError",
    "Simulation",
    "State",
    "Sweep",
    "Tournament",
    "Variant",
    "View",
    "branches",
    "check",
    "combat",
    "compare",
    "env",
    "gym_env",
    "load",
    "odds",
    "play",
    "simulate",
    "sweep",
    "tournament",
]

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "adapters.encoding": ("Encoder",),
    "adapters.making": ("env", "gym_env"),
    "bots.base": ("Delegate",),
    "engine.actions": ("Action",),
    "engine.chance": ("CHANCE",),
    "engine.odds": ("branches",),
    "engine.pieces": ("Result",),
    "engine.state": ("State", "View"),
    "errors": ("HexwarError", "IllegalAction", "NotApplicable", "RuleError"),
    "lab.experiments.compare": ("compare",),
    "checks.conformance": ("check",),
    "lab.odds.combat_systems": ("combat",),
    "lab.odds.attack": ("odds",),
    "match.outcome": ("Outcome",),
    "match.play": ("play",),
    "lab.experiments.simulate": ("simulate",),
    "lab.experiments.sweep": ("sweep",),
    "lab.experiments.tournament": ("tournament",),
    "lab.reports.comparison": ("Comparison",),
    "lab.reports.simulation": ("Simulation",),
    "lab.reports.sweep": ("Sweep",),
    "lab.reports.tournament": ("Tournament",),
    "plugin.game": ("Game",),
    "loader.loading": ("load",),
    "plugin.variants": ("Variant",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            value = globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
