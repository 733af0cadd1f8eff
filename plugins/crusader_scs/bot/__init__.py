"""The heuristic bot."""

from hexwar_core.api import HeuristicBot


class CrusaderBot(HeuristicBot):
    pass
