"""What players type, besides the verbs that every game has."""

from hexwar_core.api import Verb

from .charts import EVENTS, OPERATIONS
from .counters import SIDES

TAKE = Verb("take", EVENTS)
PLAY = Verb("play", (*OPERATIONS, *EVENTS))
MOBILIZE = Verb("mobilize", "unit")
REBUILD = Verb("rebuild", "unit")
HOLD = Verb("hold")
ARMY = Verb("army", "unit")
RALLY = Verb("rally", "unit")
STACK = Verb("stack", "hex")
ALL = Verb("all")
MARCH = Verb("march", "hex")
FORCE = Verb("force", "hex")
RAIL = Verb("rail", "hex")
SAIL = Verb("sail", "hex")
ENTRENCH = Verb("entrench")
DROP = Verb("drop", "unit")
SPY = Verb("spy", "hex")
PROBE = Verb("probe", SIDES)
BATTLE = Verb("battle", "hex")
BOMBARD = Verb("bombard", "hex")
