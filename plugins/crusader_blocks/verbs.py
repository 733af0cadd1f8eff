"""The game's own verbs. The core supplies select, move, target, retreat, place, join and so on."""

from hexwar_core.api import Verb

PLAY = Verb("play", lambda charts: list(charts.cards))
DISCARD = Verb("discard", lambda charts: list(charts.cards))
ORDER = Verb("order", "unit")
SINGLE = Verb("single", "unit")
LEAD = Verb("lead", "unit")
RALLY = Verb("rally", "unit")
INSPIRE = Verb(
    "inspire", lambda charts: sorted({name for a in charts.armies.values() for name in a.actions})
)
THROUGH = Verb("through", "hex")
STAND = Verb("stand")
EVADE = Verb("evade")
STRIKE = Verb("strike")
SPEND = Verb("spend")
IGNORE = Verb("ignore", lambda charts: range(charts.most_flags_ignored + 1))
EXIT = Verb("exit")
PASS = Verb("pass")
