"""The verbs that every game has. A game declares more of its own with `Verb`."""

from hexwar_core.engine.actions import Verb

SELECT = Verb("select", "unit")
JOIN = Verb("join", "unit")
LEAVE = Verb("leave", "unit")
LOSE = Verb("lose", "unit")
PLACE = Verb("place", "hex")
MOVE = Verb("move", "hex")
TARGET = Verb("target", "hex")
RETREAT = Verb("retreat", "hex")
TRADE = Verb("trade", range(13))
RESOLVE = Verb("resolve")
DONE = Verb("done")
END = Verb("end")

STANDARD_VERBS = (
    SELECT,
    JOIN,
    LEAVE,
    LOSE,
    PLACE,
    MOVE,
    TARGET,
    RETREAT,
    TRADE,
    RESOLVE,
    DONE,
    END,
)
