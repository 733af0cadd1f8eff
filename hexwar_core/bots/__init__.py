"""Players: random, a person at the terminal, and the toolkit for heuristic bots."""
