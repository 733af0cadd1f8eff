"""The heuristic bot. It works from its side's view alone."""
