"""State, the sequence of play, rules, decisions, chance, views, events and records."""
