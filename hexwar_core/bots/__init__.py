"""Players: random, search, a person, an outside program, and parts for heuristic bots."""
