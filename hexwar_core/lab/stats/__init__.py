"""Statistics, as pure functions of the results of games."""
